"""What follows a failure: a warning for the user, and a longer wait before each new try."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from obsigate.base.errors import Problem
from obsigate.base.i18n import Language
from obsigate.language.masking import mask
from obsigate.store import Store, digest
from obsigate.store.store import is_store_failure

NOTICES_LAST = timedelta(days=7)

log = logging.getLogger(__name__)


@dataclass
class Alert:
    TABLE: ClassVar[str] = "warnings"
    key: str
    about: str
    path: str | None
    message: str
    until: datetime | None = None


class Warnings:
    def __init__(
        self,
        store: Store,
        language: Language,
        now: Callable[[], datetime],
        of_notes: Callable[[], Iterable[Problem]],
    ) -> None:
        self._store, self._language, self._now, self._of_notes = store, language, now, of_notes
        self._table = store[Alert]
        self.noticed: list[Alert] = []

    def report(self, about: str, *problems: Problem) -> None:
        """Replace the lasting warnings about one thing. With no problem, they are cleared."""
        known = {key for (key,) in self._store.rows("SELECT key FROM warnings WHERE about = ?", about)}
        alerts = {alert.key: alert for alert in (self._alert(about, problem) for problem in problems)}
        for key in known - alerts.keys():
            self._table.delete(key)
        for key in alerts.keys() - known:
            log.warning("%s", self._table.put(alerts[key]).message)

    def topics(self) -> list[str]:
        return [about for (about,) in self._store.rows("SELECT DISTINCT about FROM warnings")]

    def keep_only(self, prefix: str, names: Collection[str]) -> None:
        """Clear the warnings about `prefix` + a name, except for these names."""
        for alert in self._table.where("instr(about, ?) = 1", prefix):
            if alert.about.removeprefix(prefix) not in names:
                self._table.delete(alert.key)

    def notice(self, problem: Problem) -> None:
        """Tell of something that happened once. It is shown for a week."""
        alert = self._alert("notice", problem)
        alert.until = self._now() + NOTICES_LAST
        if all(other.key != alert.key for other in self.noticed):
            self.noticed.append(self._table.put(alert))
            log.warning("%s", alert.message)

    @contextmanager
    def guard(self, about: str) -> Iterator[None]:
        """A failure inside is rolled back and reported, and the pass goes on."""
        try:
            with self._store.transaction():
                yield
        except Exception as error:
            if is_store_failure(error):
                raise
            self.report(about, as_problem(error))
        else:
            self.report(about)

    def standing(self) -> list[Alert]:
        """The warnings that last until their cause is gone."""
        unreadable = [self._alert("note", problem) for problem in self._of_notes()]
        alerts = [*self._table.where("until IS NULL ORDER BY path, key"), *unreadable]
        return list({alert.message: alert for alert in alerts}.values())

    def recent_notices(self) -> list[Alert]:
        return self._table.where("until > ? ORDER BY until DESC, key", self._now())

    def _alert(self, about: str, problem: Problem) -> Alert:
        message = mask(problem.message(self._language))
        return Alert(digest(f"{about}\n{message}"), about, problem.path, message)


def as_problem(error: Exception, path: str | None = None) -> Problem:
    if isinstance(error, Problem):
        return error
    log.error("Unexpected failure", exc_info=error)
    return Problem("state.internal", path=path, place=path or "ObsiGate", cause=type(error).__name__)


@dataclass(frozen=True)
class BackOff:
    first: timedelta
    longest: timedelta
    factor: int = 2

    def after(self, failures: int) -> timedelta:
        """The wait grows with each failure in a row."""
        return self.first * min(float(self.factor ** min(failures - 1, 20)), self.longest / self.first)

    def is_waiting(self, retry_at: datetime | None, now: datetime) -> bool:
        """A time further ahead than the longest wait was set under a wrong clock, and does not count."""
        return retry_at is not None and now < retry_at <= now.astimezone(UTC) + self.longest


LOCAL = BackOff(timedelta(seconds=2), timedelta(minutes=1))  # a locked file, a full disk
SERVER = BackOff(timedelta(minutes=1), timedelta(minutes=30))  # a try costs nothing, so `sync` never waits
COSTLY = BackOff(timedelta(minutes=1), timedelta(hours=6))  # a try may be billed
BILLED = BackOff(timedelta(hours=1), timedelta(weeks=1), 24)  # the last try was billed, and of no use

FORGOTTEN_AFTER = timedelta(days=1)


@dataclass
class FailedWork:
    TABLE: ClassVar[str] = "job_failures"
    key: str
    count: int
    retry_at: datetime


class Retries:
    def __init__(self, store: Store) -> None:
        self._failures = store[FailedWork]

    def failed(self, key: str, now: datetime, back_off: BackOff) -> datetime:
        """Returns when to try again."""
        last = self._failures.get(key)
        count = last.count + 1 if last and now - last.retry_at < FORGOTTEN_AFTER else 1
        return self._failures.put(
            FailedWork(key, count, now.astimezone(UTC) + back_off.after(count))
        ).retry_at

    def next_try(self, key: str, now: datetime) -> datetime | None:
        """When failed work may run again. A time too far ahead came from a wrong clock, and becomes now."""
        if (failure := self._failures.get(key)) is None:
            return None
        return now if failure.retry_at > now.astimezone(UTC) + COSTLY.longest else failure.retry_at

    def clear(self, key: str) -> None:
        self._failures.delete(key)

    def clear_all(self) -> None:
        self._failures.delete_where("1")
