"""A CalDAV account. Its calendars are only read; one list mirrors tasks to the phone."""

import hashlib
import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

import icalendar

from obsigate.base.errors import Problem
from obsigate.base.settings import CalDavSource
from obsigate.language.text import fold
from obsigate.providers import accounts
from obsigate.providers.calendar.events import Days

_PREFIX = "obsigate-"
_VERSION = "X-OBSIGATE-VERSION"


def download(source: CalDavSource, days: Days) -> list[str]:
    """Every event that touches these days, with its recurrence not yet expanded."""
    start, end = days.bounds()
    # The server places all-day and floating events in a time zone of its own.
    margin = timedelta(days=1)
    with _principal_of(source) as principal:
        return [
            str(found.data)
            for calendar in _chosen(source, principal.calendars())
            for found in calendar.search(
                start=start - margin, end=end + margin, event=True, post_filter=False
            )
        ]


def _chosen(source: CalDavSource, calendars: list[Any]) -> list[Any]:
    if not source.calendars:
        return [one for one in calendars if "VEVENT" in (one.get_supported_components() or ["VEVENT"])]
    by_name = {fold(_name_of(calendar)): calendar for calendar in calendars}
    for wanted in source.calendars:
        if fold(wanted) not in by_name:
            names = ", ".join(sorted(map(_name_of, calendars)))
            raise Problem("sources.no_calendar", source=source.name, calendar=wanted, calendars=names)
    return [by_name[fold(wanted)] for wanted in source.calendars]


def _name_of(calendar: Any) -> str:
    return str(calendar.get_display_name() or "")


@contextmanager
def _principal_of(source: CalDavSource) -> Iterator[Any]:
    try:
        from caldav.davclient import DAVClient
        from caldav.lib.error import AuthorizationError, DAVError
    except ImportError:
        raise Problem("commands.missing_extra", extra="caldav") from None
    # The library logs whole events, attendees included.
    logging.getLogger("caldav").setLevel(logging.CRITICAL + 1)
    accounts.tls_context(source)  # only to report a bad `ca_file` clearly
    try:
        with DAVClient(
            url=source.url,
            username=source.username,
            password=accounts.secret_of(source),
            auth_type="bearer" if source.uses_token else None,
            timeout=accounts.TIMEOUT_SECONDS,
            ssl_verify_cert=str(source.ca_file) if source.ca_file else True,
            enable_rfc6764=False,
            rate_limit_handle=False,
        ) as client:
            yield client.principal()  # type: ignore[no-untyped-call]
    except AuthorizationError as error:
        raise Problem("sources.login_refused", source=source.name, said=error.reason[:200]) from None
    except OSError as error:
        raise accounts.connection_problem(source.name, error) from None
    except (DAVError, SyntaxError) as error:  # lxml's, on an answer that is not XML
        # The library's own words may hold a private address.
        raise Problem("sources.refused", source=source.name, said=type(error).__name__) from None


@dataclass(frozen=True)
class Todo:
    id: str
    title: str
    due: date | None  # with a time, it gets an alarm

    @property
    def version(self) -> str:
        return hashlib.sha256(f"{self.title}\n{self.due}".encode()).hexdigest()[:16]


def mirror(
    source: CalDavSource, todos: Sequence[Todo], now: datetime, reopened: Collection[str] = ()
) -> list[str]:
    """Makes the list hold these, and returns the ids of those completed there.

    Items that the user added to the list are left alone. One that they reworded stays so until its task
    changes. `reopened` holds the ids that were completed on the phone, then unticked in the vault.
    """
    with _principal_of(source) as principal:
        reminders = _list(principal, source.reminders or "")
        there = {
            uid.removeprefix(_PREFIX): found
            for found in reminders.search(todo=True, include_completed=True, post_filter=False)
            if (uid := str(found.id)).startswith(_PREFIX)
        }
        completed = []
        for todo in todos:
            found = there.pop(todo.id, None)
            if found is None:
                reminders.add_todo(_ical(todo, now))
            elif _is_completed(component := found.get_icalendar_component()) and todo.id not in reopened:
                completed.append(todo.id)
            elif component.get(_VERSION) != todo.version or _is_completed(component):
                found.data = _ical(todo, now)
                found.save()
        for settled in there.values():
            _remove(settled)
    return completed


def _remove(todo: Any) -> None:
    """Nextcloud refuses to delete a name that its trash bin already holds. Ticking it off does as well."""
    from caldav.lib.error import AuthorizationError

    try:
        todo.delete()
    except AuthorizationError:
        if not _is_completed(todo.get_icalendar_component()):
            todo.complete()


def _list(principal: Any, name: str) -> Any:
    for calendar in principal.calendars():
        if fold(_name_of(calendar)) == fold(name):
            return calendar
    return principal.make_calendar(name=name, supported_calendar_component_set=["VTODO"])


def _is_completed(component: Any) -> bool:
    status = str(component.get("STATUS", "")).upper()
    return status == "COMPLETED" or (not status and "COMPLETED" in component)


def _ical(todo: Todo, now: datetime) -> str:
    item = icalendar.Todo()
    item.add("UID", _PREFIX + todo.id)
    item.add("DTSTAMP", now.astimezone(UTC))
    item.add("SUMMARY", todo.title)
    item.add("STATUS", "NEEDS-ACTION")
    item.add(_VERSION, todo.version)
    if isinstance(todo.due, datetime):
        item.add("DUE", todo.due.astimezone(UTC))
        alarm = icalendar.Alarm()
        alarm.add("ACTION", "DISPLAY")
        alarm.add("DESCRIPTION", todo.title)
        alarm.add("TRIGGER", todo.due.astimezone(UTC), parameters={"VALUE": "DATE-TIME"})
        item.add_component(alarm)
    elif todo.due:
        item.add("DUE", todo.due)
    calendar = icalendar.Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//ObsiGate//EN")
    calendar.add_component(item)
    return str(calendar.to_ical().decode())
