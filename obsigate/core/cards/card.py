"""A card, and what a feature declares about its kinds of card.

A card is plain data, so any feature can propose another's kind without importing it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, ClassVar, Literal, TypedDict, TypeVar, cast

from obsigate.core.workspace import Part, Workspace
from obsigate.language.masking import mask
from obsigate.store import new_id

if TYPE_CHECKING:
    from obsigate.language.dates import DateMention

Status = Literal["pending", "approved", "rejected", "expired"]
Event = Literal["proposed", "approved", "rejected", "expired", "revived", "undone"]

# The values of `Card.reason`.
GONE = "gone"  # expired because its cause has gone; it returns with that cause
AGED = "aged"  # expired for lack of an answer
REPEAT = "repeat"  # expired because another source had already raised the same matter
TRUSTED = "trust"  # approved without asking

LEFT_OUT = "erased"  # the id of the blank card that `propose` returns for someone frozen or erased
LONGEST_QUOTE = 1000
RESTORABLE = timedelta(days=30)  # how long the control center offers to undo a refusal
_NOT_YET = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Origin:
    type: str  # note, meeting, inbox, voice, mail, consolidation, insight, command, api, mcp
    ref: str | None = None  # a note's path, or a Message-ID
    line: int | None = None
    quote: str | None = None
    day: date | None = None


class CardData(TypedDict, total=False):
    """What several features read on a card. A kind that needs more extends it, and uses `Card.data_as`."""

    variant: str  # tells apart the kinds that share a name
    source: str  # what to call an origin that is no note
    two_readings: str  # the words of its date, if they are ambiguous
    doubts: list[str]  # other sentences of the source that may contradict it
    transcript: str
    options: list[list[str]]  # of a draft: [label, value] pairs to choose from
    chosen: str  # the value of the ticked option
    kind: str  # of the card that is made once a `choice` is answered
    item: str  # the line of the inbox, or the open item, that it is about
    note: str | None  # where its result goes
    time: str  # of a task's reminder, as HH:MM
    repeat: str  # of a task, in the words of the Tasks plugin: "every week"
    asked_by: str
    repeats: str  # the id of the card that first asked it, or the key of the user's task that says it
    commitment_id: str  # the id that its commitment had before a restore


class Gist(TypedDict, total=False):
    """Fingerprints of what a card asks. Empty for a card that has a key."""

    kind: str  # with the direction, in clear
    who: str  # the first name
    name: list[str]
    verb: str
    words: list[str]
    quote: str
    due: str | None


Data = TypeVar("Data", bound=CardData)


@dataclass(kw_only=True)
class Card:
    TABLE: ClassVar[str] = "cards"
    id: str = field(default_factory=new_id)
    kind: str
    maybe: bool = False  # The line is doubtful, and the card is only the best guess at it.
    text: str
    direction: str | None = None
    person: str | None = None
    person_id: str | None = None
    due: date | None = None
    origin_type: str
    origin_ref: str | None = None
    origin_line: int | None = None
    origin_quote: str | None = None
    origin_day: date | None = None
    detector: str | None = None
    data: CardData = field(default_factory=lambda: CardData())
    key: str = ""  # A card is recognised again by its key, or by its gist if it has none.
    gist: Gist = field(default_factory=lambda: Gist())
    status: Status = "pending"
    reason: str | None = None
    result_id: str | None = None
    created_at: datetime = _NOT_YET
    shown_on: date | None = None  # when it came onto the approvals page
    decided_at: datetime | None = None
    later_until: date | None = None
    edited: bool = False
    version: int = 0

    def data_as(self, shape: type[Data]) -> Data:
        return cast(Data, self.data)

    @property
    def asks_for(self) -> str:
        """Its kind, or for a `choice` the kind of the card that its answer makes."""
        return self.data.get("kind", self.kind)

    @property
    def origin(self) -> Origin:
        return Origin(self.origin_type, self.origin_ref, self.origin_line, self.origin_quote, self.origin_day)

    @property
    def is_open(self) -> bool:
        return self.status == "pending" and self.later_until is None

    @property
    def is_gone(self) -> bool:
        return self.status == "expired" and self.reason == GONE


@dataclass
class Option:
    TABLE: ClassVar[str] = "card_options"
    id: str
    card_id: str
    label: str
    value: str


def draft(
    kind: str,
    text: str,
    origin: Origin,
    *,
    direction: str | None = None,
    person: str | None = None,
    due: date | None = None,
    deadline: "DateMention | None" = None,
    detector: str | None = None,
    key: str = "",
    maybe: bool = False,
    data: CardData | None = None,
) -> Card:
    """A card to propose. Its words are masked here; what goes in `data` must be masked already."""
    quote = origin.quote and mask(origin.quote)
    data = data.copy() if data else {}
    if deadline and deadline.day and deadline.ambiguous:
        data.setdefault("two_readings", deadline.words)
    return Card(
        kind=kind,
        maybe=maybe,
        text=mask(text).strip(),
        direction=direction,
        person=person and mask(person),
        due=deadline.day if deadline else due,
        origin_type=origin.type,
        origin_ref=origin.ref,
        origin_line=origin.line,
        origin_quote=quote[:LONGEST_QUOTE] + "…" if quote and len(quote) > LONGEST_QUOTE else quote,
        origin_day=origin.day,
        detector=detector,
        key=key,
        data=data,
    )


@dataclass(frozen=True)
class CardKind(Part):
    """How one kind of card is worded, approved and undone.

    A function that takes a path writes for the page there, and must pass users' text through `inert`.
    """

    name: str
    line: Callable[[Workspace, Card, str], str]
    approve: Callable[[Workspace, Card], str | None]  # returns the id of its result
    undo: Callable[[Workspace, Card], bool] = lambda ws, card: True  # False if the result must stay
    edit: Callable[[Workspace, Card, str], bool] | None = None  # changes the card to match the user's line
    details: Callable[[Workspace, Card, str], list[str]] | None = None  # child lines, with their bullet
    result: Callable[[Workspace, Card, str], str | None] | None = None  # a link to it
    done_on: Callable[[Workspace, Card], date | None] = lambda ws, card: None  # when its result was done
    variant: str | None = None  # for the cards of this name whose data holds this `variant`
    queued: bool = True  # False for cards that have a page of their own, and no expiry
    # The catalogue keys of its wordings. A card that the user retypes in such a wording becomes this kind.
    forms: tuple[str, ...] = ()


@dataclass(frozen=True)
class CardFilter(Part):
    """May refuse any proposal, so that no detector has to repeat the check."""

    allows: Callable[[Workspace, Card], bool]


@dataclass(frozen=True)
class Observer(Part):
    """Is told what happens to any card, inside the same transaction."""

    notice: Callable[[Workspace, Card, Event], None]


def kind_of(ws: Workspace, card: Card) -> CardKind:
    kinds = {(kind.name, kind.variant): kind for kind in ws.parts(CardKind)}
    return kinds.get((card.kind, card.data.get("variant"))) or kinds[card.kind, None]


def announce(ws: Workspace, card: Card, event: Event) -> None:
    for observer in ws.parts(Observer):
        observer.notice(ws, card, event)
