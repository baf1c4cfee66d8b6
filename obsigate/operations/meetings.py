"""Preparing a meeting, and writing it up."""

from dataclasses import dataclass
from datetime import date

from obsigate.base.errors import NotFound
from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import meetings
from obsigate.features.meetings import prep
from obsigate.features.meetings.meeting import content_of
from obsigate.features.meetings.offers import write_up_as_asked
from obsigate.features.meetings.prep import prep_block
from obsigate.operations.cards import CardView
from obsigate.operations.vault import note_path


@dataclass(frozen=True)
class PrepView:
    meeting: str
    path: str


@dataclass(frozen=True)
class PrepText:
    meeting: str
    text: str  # Markdown


@dataclass(frozen=True)
class ActionView:
    text: str
    owner: str | None
    due: date | None


@dataclass(frozen=True)
class MinutesView:
    path: str
    summary: list[str]
    decisions: list[str]
    actions: list[ActionView]
    cards: list[CardView]
    warnings: list[str]


def prepare(engine: Engine, note: str) -> PrepView:
    with engine.change() as ws:
        path = _meeting_note(ws, note)
        written = prep.prepare(ws, meetings.with_note(ws, path))
    engine.require_written(written)
    return PrepView(path, written)


def prep_text(engine: Engine, note: str) -> PrepText:
    """What the prep note would say, without writing it."""
    ws = engine.current()
    path = _meeting_note(ws, note)
    return PrepText(path, "\n".join(prep_block(ws, meetings.with_note(ws, path), path).outro))


def minutes(engine: Engine, note: str) -> MinutesView:
    with engine.change() as ws:
        path = _meeting_note(ws, note)
        write_up_as_asked(ws, path)
        noticed = [alert.message for alert in ws.warnings.noticed]
    engine.require_written(path)
    content = content_of(ws, path)  # A model may have added to it since.
    pending = ws.store[Card].where("origin_ref = ? AND +status = 'pending' ORDER BY rowid", path)
    cards = [card for card in pending if card.kind not in ("minutes", "confirm", "followup")]
    return MinutesView(
        path,
        [each.text for each in content.summary],
        [each.text for each in content.decisions],
        [
            ActionView(each.text, each.owner, date.fromisoformat(each.due) if each.due else None)
            for each in content.actions
        ],
        [CardView.of(ws, card) for card in cards],
        noticed + [alert.message for alert in ws.warnings.standing() if alert.path == path],
    )


def _meeting_note(ws: Workspace, written: str) -> str:
    path = note_path(ws, written)
    if ws.index.note(path) is None:
        ws.vault.file(path)  # A path that leaves the vault is refused as such.
        raise NotFound("meetings.not_a_note", path=path)
    return path
