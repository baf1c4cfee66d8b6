"""Putting typed lines and voice notes in the inbox."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.base.invocation import expanded
from obsigate.base.settings import Transcription
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import inbox
from obsigate.features.inbox.items import BLOCK
from obsigate.features.models import history
from obsigate.features.models.history import Journal
from obsigate.features.voice import consent, discovery, transcription
from obsigate.features.voice.recording import Recording, estimated_cost
from obsigate.language.masking import mask
from obsigate.language.text import words
from obsigate.operations import checked_text
from obsigate.operations.cards import CardView
from obsigate.operations.runs import RunView
from obsigate.providers.speech import probe
from obsigate.vault.names import AUDIO_EXTENSIONS, is_audio
from obsigate.vault.vault import printable


@dataclass(frozen=True)
class CaptureView:
    text: str
    path: str
    cards: list[CardView]  # none for a plain thought
    refusals: list[str]  # why something asked of another person made no card


def capture(engine: Engine, text: str, origin: str | None = None) -> CaptureView:
    """Add each line of `text` to the inbox. `origin` is `api` or `mcp` for a program."""
    checked_text(text)
    lines = [checked_text(line) for line in text.splitlines() if words(mask(line))]
    if not lines:
        raise BadUsage("inbox.no_words")
    with engine.change() as ws:
        items = {item.id: item for item in (inbox.capture(ws, line, origin) for line in lines)}.values()
    return CaptureView(
        "\n".join(item.text for item in items),
        ws.page_path(BLOCK),
        [CardView.of(ws, card) for item in items for card in inbox.cards_of(ws, item)],
        [ws.t(key, name=name) for item in items for key, name in item.refusals],
    )


@dataclass(frozen=True)
class EstimateView:
    bytes: int
    seconds: float | None
    max_mb: float
    max_minutes: float
    provider: str
    model: str
    cost: float | None
    currency: str


@dataclass(frozen=True)
class VoiceView:
    status: str  # done, or queued for the daemon or the next `sync`
    recorded_at: datetime
    seconds: float | None
    transcript: str | None
    cards: list[CardView]
    run: RunView | None  # none once it has been erased


def estimate(engine: Engine, file: Path) -> EstimateView:
    """Sends and stores nothing."""
    ws = engine.read()
    settings, file = _checked(ws, file, file.name)
    audio = probe(file, settings)
    caps, cost = (settings.max_mb, settings.max_minutes), estimated_cost(ws, settings, audio.seconds)
    return EstimateView(
        audio.size,
        audio.seconds,
        *caps,
        settings.provider,
        settings.model_name,
        cost,
        ws.settings.costs.currency,
    )


def transcribe(engine: Engine, file: Path, *, name: str | None = None) -> VoiceView:
    """`name` is an upload's original name, which may hold its time. The caller may then delete `file`."""
    name = printable(PurePosixPath((name or file.name).replace("\\", "/")).name)[-200:]
    settings, file = _checked(engine.read(), file, name)
    found = transcription.measure(file, settings)
    with engine.change() as ws:
        recording = discovery.receive(ws, file, name, found)
    recording = ws.store[Recording].get(recording.id) or recording
    if not consent.is_given(ws, recording):
        card = consent.card_of(ws, recording)
        raise Problem("voice.needs_consent", name=name, id=card.id if card else "…")
    if failure := recording.failure:
        raise failure
    item = inbox.get(ws, recording.item_id)
    run = history.read(Journal(ws, recording.run_id))
    return VoiceView(
        "done" if recording.status == "done" else "queued",
        recording.recorded_at.astimezone(ws.clock.zone),
        recording.seconds,
        item.transcript if item else recording.transcript,
        [CardView.of(ws, card) for card in (inbox.cards_of(ws, item) if item else [])],
        RunView.of(ws, run) if run else None,
    )


def _checked(ws: Workspace, file: Path, name: str) -> tuple[Transcription, Path]:
    if ws.settings.transcription is None:
        raise BadUsage("voice.no_transcription")
    found = next((each for each in (expanded(file), ws.vault.root / file) if each.is_file()), None)
    if found is None:
        raise NotFound("voice.no_such_file", name=str(file))
    if not is_audio(name):
        raise BadUsage("voice.not_audio", name=name, extensions=" ".join(AUDIO_EXTENSIONS))
    return ws.settings.transcription, found
