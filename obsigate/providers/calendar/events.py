"""From iCalendar text to the events of a few days."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

import icalendar
import recurring_ical_events

from obsigate.providers.accounts import Address

_EVENT = re.compile(
    r"^BEGIN:VEVENT\s*?\n.*?(?:^END:VEVENT\s*?\n|(?=^BEGIN:VEVENT)|(?=^END:VCALENDAR)|\Z)", re.M | re.S | re.I
)
_BOUND = re.compile(r"^DT(?:START|END)\b.*:(\d{8})", re.M | re.I)
_MAY_LAST = re.compile(r"^(?:RRULE|RDATE|RECURRENCE-ID|DURATION(?!:PT\d[HM])|DTEND(?!.*:\d{8}))", re.M | re.I)
_SUMMARY = re.compile(r"^SUMMARY[^:\n]*:(.*)", re.M | re.I)


@dataclass(frozen=True)
class Event:
    id: str  # the same when the event, or this occurrence of it, is moved
    title: str
    start: datetime  # in the user's time zone; midnight for an all-day event
    end: datetime  # exclusive
    all_day: bool
    location: str
    attendees: tuple[Address, ...]  # the organiser too; neither rooms nor those who declined
    declined: tuple[str, ...]  # addresses


@dataclass(frozen=True)
class Days:
    first: date
    last: date
    zone: tzinfo

    def bounds(self) -> tuple[datetime, datetime]:
        return _moment(self.first, self.zone), _moment(self.last + timedelta(days=1), self.zone)


@dataclass
class Agenda:
    events: list[Event] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)  # the titles of unreadable events


def read_events(texts: Iterable[str], days: Days) -> Agenda:
    """Raises ValueError if a text is no whole calendar. A malformed event costs only itself."""
    agenda = Agenda()
    for text in texts:
        for frame, body in _calendars(text):
            for series in _series(body, days, agenda):
                try:
                    agenda.events += list(_occurrences(frame, series, days))
                except Exception:  # three libraries, each with errors of its own
                    agenda.malformed.append(_text(series[0], "SUMMARY"))
    agenda.events.sort(key=lambda event: (event.start, event.title, event.id))
    return agenda


def _calendars(text: str) -> Iterator[tuple[icalendar.Calendar, str]]:
    """Each calendar without its events, which registers its time zones, and its whole text."""
    *whole, rest = re.split(r"(?im)(?<=^END:VCALENDAR)", text)
    if rest.strip() or not whole:
        raise ValueError("not a whole calendar")
    for body in whole:
        frame = icalendar.Calendar.from_ical(_EVENT.sub("", body).strip().encode())
        yield frame, body


def _series(text: str, days: Days, agenda: Agenda) -> Iterable[list[icalendar.Component]]:
    """Events grouped with their exceptions."""
    by_uid: dict[str, list[icalendar.Component]] = defaultdict(list)
    for block in _EVENT.findall(text):
        if _is_long_past(block, days):
            continue
        try:
            event = icalendar.Event.from_ical(block.encode())
            if "UID" not in event:
                event.add("UID", f"{event.get('SUMMARY')} {event.decoded('DTSTART')}")
            by_uid[str(event["UID"])].append(event)
        except Exception:
            title = _SUMMARY.search(block)
            agenda.malformed.append(title[1].strip()[:200] if title else "")
    return by_uid.values()


def _is_long_past(block: str, days: Days) -> bool:
    """Most of a ten-year calendar, known without the cost of parsing it."""
    bounds = _BOUND.findall(block)
    before = f"{days.first - timedelta(days=2):%Y%m%d}"
    return bool(bounds) and max(bounds) < before and not _MAY_LAST.search(block)


def _occurrences(frame: icalendar.Calendar, series: list[icalendar.Component], days: Days) -> Iterator[Event]:
    calendar = icalendar.Calendar()
    if "X-WR-TIMEZONE" in frame:
        calendar["X-WR-TIMEZONE"] = frame["X-WR-TIMEZONE"]
    for component in series:
        _check(component)
        calendar.add_component(component)
    recurs = any(key in component for component in series for key in ("RRULE", "RDATE", "RECURRENCE-ID"))
    for event in recurring_ical_events.of(calendar).between(*days.bounds()):
        if _text(event, "STATUS").upper() != "CANCELLED":
            yield _plain(event, days.zone, recurs)


def _check(event: Any) -> None:
    start = event["DTSTART"]
    if "TZID" in start.params and isinstance(start.dt, datetime) and start.dt.tzinfo is None:
        raise ValueError("unknown time zone: any hour shown would be a guess")
    if any(rule["FREQ"][0] in ("SECONDLY", "MINUTELY") for rule in _all(event, "RRULE")):
        raise ValueError("too frequent to unfold")


def _plain(event: Any, zone: tzinfo, recurs: bool) -> Event:
    people = [
        one
        for one in _all(event, "ORGANIZER") + _all(event, "ATTENDEE")
        if one.params.get("CUTYPE", "").upper() not in ("ROOM", "RESOURCE")
        and not one.lower().endswith("calendar.google.com")  # a shared calendar, given as organiser
    ]
    declined = [_address(one) for one in people if one.params.get("PARTSTAT", "").upper() == "DECLINED"]
    coming = {who.email or who.name: who for who in map(_address, people) if who not in declined}
    occurrence = f"/{event['RECURRENCE-ID'].dt.isoformat()}" if recurs else ""
    return Event(
        id=f"{event['UID']}{occurrence}",
        title=_text(event, "SUMMARY"),
        start=_moment(event.start, zone),
        end=_moment(event.end, zone),
        all_day=not isinstance(event.start, datetime),
        location=_text(event, "LOCATION"),
        attendees=tuple(coming.values()),
        declined=tuple(who.email for who in declined),
    )


def _address(attendee: Any) -> Address:
    # iCloud puts an account path in the value, and the address in a parameter.
    email = str(attendee.params.get("EMAIL", attendee)).strip().lower().removeprefix("mailto:")
    name = attendee.params.get("CN", "")
    name = " ".join((name if isinstance(name, str) else ", ".join(name)).split())
    return Address("" if "@" in name else name, email if "@" in email else "")


def _all(event: Any, key: str) -> list[Any]:
    values = event.get(key, [])
    return values if isinstance(values, list) else [values]


def _text(event: Any, key: str) -> str:
    return " ".join(str(next(iter(_all(event, key)), "")).split())[:200]


def _moment(value: date, zone: tzinfo) -> datetime:
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)
