"""The time of a pass, which `--now` can set to replay a day."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

DAY = 24 * 3600
LARGEST_STEP = 2 * DAY  # A longer gap between two passes counts as a jump of the clock.


class Clock:
    def __init__(self, timezone: str | None, start: datetime | None = None, *, running: bool = False) -> None:
        """Without `start` this is the real time. With it, the clock stays there, or runs on from there."""
        self.zone = ZoneInfo(timezone) if timezone else _system_zone()
        if start and start.tzinfo is None:
            start = start.replace(tzinfo=self.zone)
        self._stopped_at = None if running else start
        self._offset = start - datetime.now(UTC) if start else timedelta()

    def now(self) -> datetime:
        return (self._stopped_at or datetime.now(UTC) + self._offset).astimezone(self.zone)


def _system_zone() -> tzinfo:
    from tzlocal import get_localzone

    return get_localzone()


@dataclass(frozen=True)
class ClockRecord:
    """A long gap between passes may be a holiday or a wrong clock, so the new time must hold for a day."""

    trusted: float = 0  # the last time that was trusted
    jumped_to: float | None = None  # the first time seen after such a gap

    def updated(self, now: float) -> "ClockRecord":
        if not self.trusted or abs(now - self.trusted) <= LARGEST_STEP:
            return ClockRecord(now)
        if self.jumped_to is None or now < self.jumped_to:
            return ClockRecord(self.trusted, now)
        return ClockRecord(self.jumped_to).updated(now) if now - self.jumped_to >= DAY else self
