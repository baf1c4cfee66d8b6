"""What the detector is told, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from obsigate.language.dates import DateMention

Direction = Literal["je_dois", "on_me_doit"]


@dataclass(frozen=True)
class Cast:
    """The people around a text."""

    known: Callable[[str], bool]  # whether a name is a known person's
    me: tuple[str, ...] = ()  # the user's names
    speaker: str | None = None  # who says "I", when it is not the user
    addressee: str | None = None  # who "you" is; the user, by default, when somebody else speaks
    topic: str | None = None  # the person whose note this is
    before: str = ""  # the preceding text, for pronouns
    begins: Callable[[str], bool] | None = None  # whether a word may begin a known name, to ask `known` less

    @property
    def is_message(self) -> bool:
        return bool(self.speaker or self.addressee)


@dataclass(frozen=True)
class Promise:
    direction: Direction
    person: str  # as written; for a link, its target
    action: str
    deadline: DateMention | None  # has a day; its offsets count in `quote`
    quote: str


@dataclass(frozen=True)
class Party:
    """One side of a promise: the user, named people, or somebody who has no name."""

    names: tuple[str, ...] = ()
    is_me: bool = False


ME = Party(is_me=True)
STRANGER = Party()
