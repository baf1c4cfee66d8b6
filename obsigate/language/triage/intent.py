from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

from obsigate.language.dates import DateMention
from obsigate.language.promises import Direction


@dataclass(frozen=True)
class Intent:
    kind: Literal["task", "commitment", "delegation", "question"]
    action: str  # the user's own words, without the deadline and the asking
    quote: str
    person: str | None = None  # as written, whether known or not
    direction: Direction | None = None
    deadline: DateMention | None = None
    is_reminder: bool = False

    def due(self, written: datetime | date) -> tuple[date | None, time | None]:
        """The day and the time. "In 20 minutes" and "at five" need to know when they were written."""
        if self.deadline is None:
            return None, None
        day, clock, delay = self.deadline.day, self.deadline.time, self.deadline.delay
        if isinstance(written, datetime):
            if delay:
                moment = datetime.fromtimestamp(written.timestamp() + delay.total_seconds(), written.tzinfo)
                return moment.date(), time(moment.hour, moment.minute)
            if self.is_reminder and not day and clock and clock > written.time():
                return written.date(), clock
        return day, clock if day else None
