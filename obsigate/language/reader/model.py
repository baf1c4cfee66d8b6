"""What the reader is told, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from operator import call
from typing import Any, Literal

from obsigate.base.i18n import Language
from obsigate.language.dates import DateMention

ME = "me"  # the user, wherever a party is named

# The two thresholds on a finding's score. Under MAYBE, nothing is reported.
SURE, MAYBE = 0.0, -1.8
ALMOST_SURE = SURE - 0.01

Genre = Literal["note", "meeting", "speech", "mail", "inbox"]
Direction = Literal["je_dois", "on_me_doit"]
Role = Literal[
    "text", "actions", "waiting", "decisions", "agenda", "preparation", "earlier", "attendees", "steps"
]
Act = Literal[
    "promise",  # `who` is to do it, for `to` if that is said
    "task",  # the user means to do it for nobody; in a meeting, `who` is empty if nobody owns it
    "request",  # the writer asks `who` to do it
    "question",  # in the inbox only
    "decision",
    "fact",  # a matter left open
    "done",
    "moved",
    "cancelled",
]


def _never(name: str) -> bool:
    return False


@dataclass(frozen=True)
class Context:
    """What is known of a source before it is read."""

    today: date
    day: date | None = None  # when it was written. Without it, dated headings and lines give the day
    genre: Genre = "note"
    language: Language = "fr"  # for a text that does not show its own
    me: tuple[str, ...] = ()  # the user's names
    known: Callable[[str], bool] = _never  # whether a known person answers to a name
    is_page: Callable[[str], bool] = _never  # whether a name is that of a note about something else
    attendees: tuple[str, ...] = ()  # besides those that the text lists
    writer: str | None = ME  # who says "I" outside labelled speech; None for nobody
    addressee: str | None = None  # who "you" is, in a mail
    topic: str | None = None  # the person whose note this is
    since: date | None = None  # lines dated before it are not read
    # Calls a function with its arguments. Give one that keeps results, and only what has changed is read.
    remember: Callable[..., Any] = call


@dataclass(frozen=True)
class Turn:
    """One stretch of speech. Its text holds a line feed for each line of the source that it runs over."""

    text: str
    line: int
    speaker: str | None = None  # the label as written


@dataclass(frozen=True)
class Segment:
    """A line, list item, table row or turn, with what its place in the source says of it."""

    text: str  # without its bullet, checkbox and leading time; a wrapped line keeps its line feeds
    line: int
    day: date | None = None
    speaker: str | None = ME  # who says "I"
    addressee: str | None = None  # who "you" is
    role: Role = "text"
    above: tuple[str, ...] = ()  # its headings, then its parent bullets
    owners: tuple[str, ...] = ()  # given by a heading, a parent bullet or a table's column
    about: str | None = None  # the person whom its note, section or parent bullet is about
    attendees: tuple[str, ...] = ()  # other than the user
    due: str = ""  # a table's cell for the date
    box: Literal["open", "closed"] | None = None
    is_item: bool = False
    depth: int = 0  # how many bullets it stands under
    is_marked: bool = False  # by TODO, ACTION, #todo or the like
    is_quoted: bool = False
    is_timed: bool = False  # it opened with the time of day, as in a log
    has_details: bool = False  # bullets stand under it
    is_among_labels: bool = (
        False  # many lines of its source open with "Name:", as in a record of who said what
    )
    in_meeting: bool = False


@dataclass(frozen=True)
class Finding:
    act: Act
    what: str  # the writer's own words, less the parties and the deadline
    quote: str
    line: int
    who: tuple[str, ...] = ()  # ME, or names as written; a link to a note stays a [[link]]
    to: str | None = None  # the same
    deadline: DateMention | None = None
    day: date | None = None  # when it was written
    score: float = SURE
    repeat: str | None = None  # as the Tasks plugin writes it: "every week on Tuesday"
    speaker: str | None = ME
    is_checkbox: bool = False  # it is a task of the vault already
    is_reminder: bool = False
    evidence: tuple[str, ...] = ()  # what its score adds up, with its `signs`
    signs: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE

    @property
    def direction(self) -> Direction | None:
        """None unless it is between the user and somebody else."""
        if self.act not in ("promise", "request") or not self.who:
            return None
        if ME in self.who:
            return "je_dois" if self.to not in (None, ME) else None
        return "on_me_doit" if self.to in (None, ME) else None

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
