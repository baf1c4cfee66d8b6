"""What a detector says about itself and about one object, and what an insight's card keeps of that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from obsigate.core.cards import Card, CardData
from obsigate.core.workspace import Part, Workspace

KIND = "insight"
DORMANT = timedelta(days=90)


@dataclass(frozen=True)
class Observation:
    """Its words are plain text. They give dates and not ages, so that the line does not change each day."""

    label: str
    evidence: str
    state: str  # an object is raised once for each state
    since: date  # when the object last changed; it is skipped once that is `DORMANT` ago
    path: str | None = None  # the note to link to
    action: str = "task"  # a name in `insight.ACTIONS`
    task: str = ""  # the words of the task that a tick adds, if not the detector's `task` in the catalogue
    person_id: str | None = None
    is_asked: bool = False  # a card asks about it already
    in_note: bool = False  # whether that task goes to the note at `path`
    days: int | None = None  # the cadence that a tick sets


@dataclass(frozen=True)
class Detector(Part):
    """An object is known by a string that lasts: an id, or a note's path, whose renames are followed."""

    name: str
    threshold: int
    objects: Callable[[Workspace, int], Iterable[str]]  # those worth examining, most pressing first
    examine: Callable[[Workspace, str, int], Observation | None]  # run in each pass while its insight is open
    nightly: bool = False  # `objects` costs too much for each of the daemon's passes


def detectors(ws: Workspace) -> dict[str, Detector]:
    return {detector.name: detector for detector in ws.parts(Detector)}


class InsightData(CardData, total=False):
    object: str
    state: str
    threshold: int
    action: str  # a name in `ACTIONS`
    task: str
    typed: str  # the words that the user gave to the task instead
    in_note: bool  # whether the task goes to the note that the insight is about
    days: int  # the cadence that a tick sets
    removed: tuple[int, str]  # where a reminder stood in its line, and its text


def data_of(card: Card) -> InsightData:
    return card.data_as(InsightData)
