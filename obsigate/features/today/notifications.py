"""Notifications, within a daily limit. A message holds reminders and the day's counts, and nothing else."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import ClassVar

from obsigate.base.settings import Notifications
from obsigate.core.failures import SERVER
from obsigate.core.workspace import Job, Workspace
from obsigate.features.commitments import Commitment
from obsigate.features.signals import Reminder
from obsigate.features.today import day
from obsigate.language.links import without_links
from obsigate.language.masking import mask
from obsigate.store import new_id
from obsigate.vault.index import IndexedTask

JOB = "notification"
MOST_REMINDERS = 10  # named in one message


@dataclass
class Delivery:
    """A reminder or a briefing that was sent, or was dropped for good."""

    TABLE: ClassVar[str] = "deliveries"
    key: str
    day: date
    message: str | None  # an id shared by all that one message held; None when nothing was sent


def notify(ws: Workspace) -> None:
    settings = ws.settings.notifications
    if ws.new_day:
        ws.store[Delivery].delete_where("day < ?", ws.trusted_today - 2 * day.REMINDERS_SINCE)
    if not settings.is_on:
        ws.store.remember("notifications:since", None)
        ws.warnings.report(f"job:{JOB}")
        return
    reminders = _due_reminders(ws)
    briefing = _briefing(ws, settings.briefing)
    keys = [*(each.key for each in reminders), *([_briefing_key(ws)] if briefing else [])]
    if not keys:
        ws.warnings.report(f"job:{JOB}")
    elif until := _quiet_until(ws, settings):
        ws.wake_at(until)
    elif sent_today(ws) >= settings.per_day:
        _record(ws, keys, None)
    else:
        from obsigate.providers.notifier import send

        title = (
            ws.t("today.notification.reminders", count=len(reminders))
            if reminders
            else ws.t("pages.names.today")
        )
        run = partial(send, settings, title, mask("\n".join([*_lines(ws, reminders), *briefing])))
        ws.start(Job(JOB, run, lambda ws, _: _record(ws, keys, new_id()), back_off=SERVER))


def sent_today(ws: Workspace) -> int:
    query = "SELECT count(DISTINCT message) FROM deliveries WHERE day = ?"
    return int(ws.store.execute(query, ws.today).fetchone()[0])


def _due_reminders(ws: Workspace) -> list[Reminder]:
    """Reminders from before the day on which notifications were turned on are never sent."""
    since = ws.store.recall("notifications:since") or ws.today.isoformat()
    ws.store.remember("notifications:since", since)
    due = []
    for reminder in day.reminders(ws):
        if reminder.at.timestamp() > ws.now.timestamp():
            ws.wake_at(reminder.at)
        elif ws.day_of(reminder.at).isoformat() >= since and not ws.store[Delivery].get(reminder.key):
            due.append(reminder)
    return due


def _briefing_key(ws: Workspace) -> str:
    return f"briefing:{ws.today}"


def _briefing(ws: Workspace, at: time | None) -> list[str]:
    """It counts what is for today, and leaves out all that is overdue. An empty day sends nothing."""
    if at is None or ws.store[Delivery].get(_briefing_key(ws)):
        return []
    ws.wake_at(ws.at(ws.today, at))
    if ws.now.timestamp() < ws.at(ws.today, at).timestamp() or (day.is_evening(ws) and at < day.EVENING):
        return []
    due = [each.thing for each in day.due(ws, ws.today) if each.day == ws.today]
    counts = {
        "commitments": sum(isinstance(each, Commitment) for each in due),
        "tasks": sum(isinstance(each, IndexedTask) and not each.reminder for each in due),
        "meetings": len(day.appointments(ws, ws.today)),
        "birthdays": sum(each.day == ws.today for each in day.birthdays(ws)),
    }
    said = [ws.t(f"today.notification.{name}", count=count) for name, count in counts.items() if count]
    if not said:
        _record(ws, [_briefing_key(ws)], None)
    return [ws.t("today.notification.briefing", counts=", ".join(said))] if said else []


def _quiet_until(ws: Workspace, settings: Notifications) -> datetime | None:
    start, end, now = settings.quiet_from, settings.quiet_until, ws.now.time()
    quiet = start <= now < end if start <= end else not end <= now < start
    return ws.at(ws.today + timedelta(days=now >= end), end) if quiet else None


def _lines(ws: Workspace, reminders: list[Reminder]) -> list[str]:
    lines = [" ".join(without_links(each.text).split())[:200] for each in reminders[-MOST_REMINDERS:]]
    more = len(reminders) - len(lines)
    return [*lines, ws.t("today.notification.more", count=more)] if more else lines


def _record(ws: Workspace, keys: list[str], message: str | None) -> None:
    for key in keys:
        ws.store[Delivery].put(Delivery(key, ws.today, message))
