"""From iCalendar text to the events of a few days."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo, available_timezones

import icalendar
import recurring_ical_events
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from obsigate.language.text import fold
from obsigate.providers.accounts import Address
from obsigate.providers.text import html_to_text

_EVENT = re.compile(
    r"^BEGIN:VEVENT\s*?\n.*?(?:^END:VEVENT\s*?\n|(?=^BEGIN:VEVENT)|(?=^END:VCALENDAR)|\Z)", re.M | re.S | re.I
)
_BOUND = re.compile(r"^DT(?:START|END)\b.*:(\d{8})", re.M | re.I)
_MAY_LAST = re.compile(r"^(?:RRULE|RDATE|RECURRENCE-ID|DURATION(?!:PT\d[HM])|DTEND(?!.*:\d{8}))", re.M | re.I)
_SUMMARY = re.compile(r"^SUMMARY[^:\n]*:(.*)", re.M | re.I)
# Outlook leaves a cancelled or declined meeting confirmed, and says so in its title, in the user's language.
_CALLED_OFF = re.compile(
    r"(?:cancell?ed(?: event)?|declined|(?:evenement )?annulee?|refusee?|abgesagt|abgelehnt|cancelad[ao]"
    r"|annullat[ao]|geannuleerd|annulleret|avlyst|installt|peruutettu|anulowano) ?:"
)
_ADDRESS = re.compile(r"[^\s<>:\"]+@[^\s<>?\"]+")
_HTML = re.compile(r"<(?:br|p|div|ul|ol|a|b|span|html)\b[^<>]*>", re.I)
_RULE = re.compile(r"^[-_~:.*=─—]{10,}[ \t]*$", re.M)
_HOW_TO_JOIN = re.compile(
    r"zoom\.us/|teams\.(?:microsoft|live)\.com|meet\.google\.com|tel\.meet/|webex\.com|/a/users/answer"
    r"|\b(?:meeting id|id de (?:la )?reunion|passcode|password|code secret|mot de passe|pin) ?:"
    r"|\bjoin (?:with |by )?(?:zoom|google meet|phone|the meeting)|inviting you to a scheduled"
)
LONGEST_AGENDA = 2000


@dataclass(frozen=True)
class Occurrence:
    id: str  # the same when the event, or this occurrence of it, is moved
    title: str
    start: datetime  # in the user's time zone; midnight for an all-day event
    end: datetime  # exclusive
    all_day: bool
    location: str
    agenda: str  # the description, without the instructions for joining a call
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
    events: list[Occurrence] = field(default_factory=list)
    malformed: list[str] = field(default_factory=list)  # the titles of unreadable events
    unplaced: list[str] = field(default_factory=list)  # those whose time zone is unknown, given with no hour


def read_events(texts: Sequence[str], days: Days) -> Agenda:
    """Raises ValueError if no text is a whole calendar. A malformed event is skipped and listed."""
    agenda, refused = Agenda(), 0
    for text in texts:
        try:
            calendars = list(_calendars(text))
        except ValueError:
            refused += 1
            continue
        for frame, body in calendars:
            for series in _series(body, days, agenda):
                try:
                    agenda.events += list(_occurrences(frame, series, days))
                except Exception:  # three libraries, each with errors of its own
                    agenda.malformed.append(_text(series[0], "SUMMARY"))
                else:
                    agenda.unplaced += [_text(each, "SUMMARY") for each in series if _has_unknown_zone(each)][
                        :1
                    ]
    if texts and refused == len(texts):
        raise ValueError("not a whole calendar")
    agenda.malformed += [""] * refused
    agenda.events.sort(key=lambda event: (event.start, event.title, event.id))
    return agenda


def _calendars(text: str) -> Iterator[tuple[icalendar.Calendar, str]]:
    """Each calendar, parsed without its events so that icalendar learns its time zones, and its text."""
    *whole, rest = re.split(r"(?im)(?<=^END:VCALENDAR)", text)
    if "BEGIN:" in rest.upper() or not whole:
        raise ValueError("not a whole calendar")
    for body in whole:
        body = _with_known_zones(body[max(0, body.upper().find("BEGIN:VCALENDAR")) :])
        yield icalendar.Calendar.from_ical(_EVENT.sub("", body).encode()), body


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
    """True of most events in an old calendar, which then need not be parsed."""
    bounds = _BOUND.findall(block)
    before = f"{days.first - timedelta(days=2):%Y%m%d}"
    return bool(bounds) and max(bounds) < before and not _MAY_LAST.search(block)


def _occurrences(
    frame: icalendar.Calendar, series: list[icalendar.Component], days: Days
) -> Iterator[Occurrence]:
    calendar = icalendar.Calendar()
    if "X-WR-TIMEZONE" in frame:
        calendar["X-WR-TIMEZONE"] = frame["X-WR-TIMEZONE"]
    for component in series:
        _mend_rules(component)
        calendar.add_component(component)
    recurs = any(key in component for component in series for key in ("RRULE", "RDATE", "RECURRENCE-ID"))
    for event in recurring_ical_events.of(calendar).between(*days.bounds()):
        is_called_off = _CALLED_OFF.match(fold(_text(event, "SUMMARY")))
        if _text(event, "STATUS").upper() not in ("CANCELLED", "CANCELED") and not is_called_off:
            found = _plain(event, days.zone, recurs)
            yield _without_hour(found, event.start.date()) if any(map(_has_unknown_zone, series)) else found


def _has_unknown_zone(event: Any) -> bool:
    start = event["DTSTART"]
    return "TZID" in start.params and isinstance(start.dt, datetime) and start.dt.tzinfo is None


def _without_hour(event: Occurrence, day: date) -> Occurrence:
    start = datetime.combine(day, time(), event.start.tzinfo)
    return replace(event, start=start, end=start + timedelta(days=1), all_day=True)


def _mend_rules(event: Any) -> None:
    """UNTIL must be in UTC when the start has a zone. Programs also write a bare day, or a local time."""
    start = event["DTSTART"].dt
    for rule in _all(event, "RRULE"):
        if rule["FREQ"][0] in ("SECONDLY", "MINUTELY"):
            raise ValueError("too frequent to unfold")
        if "UNTIL" in rule and isinstance(start, datetime):
            until = rule["UNTIL"][0]
            until = until if isinstance(until, datetime) else datetime.combine(until, time(23, 59, 59))
            if start.tzinfo and not until.tzinfo and until.year < 9999:
                until = until.replace(tzinfo=start.tzinfo).astimezone(UTC)
            rule["UNTIL"] = [until]


def _plain(event: Any, zone: tzinfo, recurs: bool) -> Occurrence:
    people = [
        one
        for one in _all(event, "ORGANIZER") + _all(event, "ATTENDEE")
        if one.params.get("CUTYPE", "").upper() not in ("ROOM", "RESOURCE")
        and not one.lower().endswith("calendar.google.com")  # a shared calendar, given as organiser
    ]
    declined = [_address(one) for one in people if one.params.get("PARTSTAT", "").upper() == "DECLINED"]
    coming = {who.email or who.name: who for who in map(_address, people) if who not in declined}
    occurrence = f"/{event['RECURRENCE-ID'].dt.isoformat()}" if recurs else ""
    return Occurrence(
        id=f"{event['UID']}{occurrence}",
        title=_text(event, "SUMMARY"),
        start=_moment(event.start, zone),
        end=_moment(event.end, zone),
        all_day=not isinstance(event.start, datetime),
        location=_text(event, "LOCATION"),
        agenda=_agenda(str(next(iter(_all(event, "DESCRIPTION")), ""))),
        attendees=tuple(coming.values()),
        declined=tuple(who.email for who in declined),
    )


def _agenda(description: str) -> str:
    """Call services add their instructions between two rules, or as a paragraph after the user's text."""
    text = html_to_text(description) if _HTML.search(description) else description
    typed, *added = _RULE.split(text)
    lines = [line for line in typed.splitlines() if not _HOW_TO_JOIN.search(fold(line))]
    lines += [line for part in added if not _HOW_TO_JOIN.search(fold(part)) for line in part.splitlines()]
    text = "\n".join(line.rstrip() for line in lines if line.strip())
    return text if len(text) <= LONGEST_AGENDA else text[:LONGEST_AGENDA].rpartition(" ")[0] + "…"


def _address(attendee: Any) -> Address:
    # iCloud puts an account path in the value, and the address in a parameter.
    email = _ADDRESS.search(unquote(str(attendee.params.get("EMAIL", attendee)))[:500].lower())
    name = attendee.params.get("CN", "")
    name = " ".join((name if isinstance(name, str) else ", ".join(name)).split())
    return Address("" if "@" in name else name, email[0] if email else "")


def _all(event: Any, key: str) -> list[Any]:
    values = event.get(key, [])
    return values if isinstance(values, list) else [values]


def _text(event: Any, key: str) -> str:
    return " ".join(str(next(iter(_all(event, key)), "")).split())[:200]


def _moment(value: date, zone: tzinfo) -> datetime:
    if not isinstance(value, datetime):
        return datetime.combine(value, time(), zone)
    return value.astimezone(zone) if value.tzinfo else value.replace(tzinfo=zone)


# Time zones as Outlook and others name them, rewritten to names that icalendar knows

_DEFINITION = re.compile(r"^BEGIN:VTIMEZONE\b.*?(?:^END:VTIMEZONE|\Z)", re.M | re.S | re.I)
_DEFINED_NAME = re.compile(r"^TZID:([^\r\n]*)", re.M | re.I)
_USED_NAME = re.compile(r';TZID="?([^\r\n"]{1,200}?)"?(?=(?:;[\w-]+=[\w-]+)*:\d{8})', re.I)
_OFFSET = re.compile(r"\(?(?:UTC|GMT) ?(?:([+-]\d\d?)[:.]?(\d\d)?)?\)?", re.I)


def _with_known_zones(calendar: str) -> str:
    """Give each custom zone a unique name: icalendar caches zones by name, and Outlook reuses names."""
    renamed: dict[str, str] = {}

    def define(definition: re.Match[str]) -> str:
        named = _DEFINED_NAME.search(definition[0])
        name = named[1].replace("\\", "").strip('" ') if named else ""
        if name in _zones() or name in WINDOWS_TO_OLSON:
            return definition[0]
        renamed[name] = hashlib.sha256(definition[0].encode()).hexdigest()[:16]
        return _DEFINED_NAME.sub(f"TZID:{renamed[name]}", definition[0])

    def use(used: re.Match[str]) -> str:
        name = used[1].replace("\\", "")
        return f';TZID="{renamed.get(name) or _standard_name(name) or name}"'

    return _USED_NAME.sub(use, _DEFINITION.sub(define, calendar))


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())


@cache
def _standard_name(name: str) -> str | None:
    """From a Windows name with a number, an offset, or a label such as "(UTC+01:00) Madrid, Paris"."""
    name = name.removeprefix("tzone://Microsoft/")
    if windows := WINDOWS_TO_OLSON.get(name.rstrip("0123456789 ")):
        return windows
    if not (given := _OFFSET.match(name)):
        return None
    hours, minutes, label = int(given[1] or 0), int(given[2] or 0), name[given.end() :].strip()
    if not label:
        return None if minutes else f"Etc/GMT{-hours:+d}"  # These names reverse the sign.
    offset = timedelta(hours=hours, minutes=-minutes if hours < 0 else minutes)
    cities = {fold(city).strip().replace(" ", "_") for city in re.split("[,/]", label)}
    candidates = [
        WINDOWS_TO_OLSON.get(f"{label.partition(' Time')[0]} Standard Time"),
        *(zone for zone in _zones() if zone.rpartition("/")[2].lower() in cities),
    ]
    return next((zone for zone in candidates if zone and _winter_offset(zone) == offset), None)


def _winter_offset(zone: str) -> timedelta:
    year = datetime.now(ZoneInfo(zone)).year
    return min(ZoneInfo(zone).utcoffset(datetime(year, month, 1)) or timedelta() for month in (1, 7))
