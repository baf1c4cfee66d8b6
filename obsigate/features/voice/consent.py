"""The two cards that audio can wait for, and the inbox's lines about audio that is not transcribed yet.

One card asks for consent before a meeting is transcribed. The other asks before a failed call is paid again.
"""

from datetime import timedelta

from obsigate.base.errors import Problem
from obsigate.core import cards, edits
from obsigate.core.cards import Card, CardData, CardKind, Event, Origin
from obsigate.core.cards.card import GONE
from obsigate.core.cards.wording import folded_transcript
from obsigate.core.erasures import ask_for_purge
from obsigate.core.workspace import Workspace
from obsigate.features import meetings
from obsigate.features.models import history
from obsigate.features.voice.recording import UNSETTLED, Recording, discard_parts, estimate_in_words
from obsigate.language import sentences
from obsigate.store import new_id
from obsigate.vault.escape import inert


class _About(CardData, total=False):
    recording: str


def card_of(ws: Workspace, recording: Recording) -> Card | None:
    return ws.store[Card].first("key = ?", f"recording:{recording.id}")


def is_given(ws: Workspace, recording: Recording) -> bool:
    card = card_of(ws, recording) if recording.note else None
    return recording.note is None or (card is not None and card.status == "approved")


def ask(ws: Workspace, recording: Recording) -> None:
    """Ask for consent, but only once the audio is measured, so that the card can give the cost."""
    if recording.note and recording.status == "measured":
        origin = Origin("meeting", recording.note, day=ws.day_of(recording.recorded_at))
        data = _About(variant="recording", recording=recording.id)
        cards.propose(
            ws, cards.draft("minutes", recording.name, origin, key=f"recording:{recording.id}", data=data)
        )


def ask_again(ws: Workspace, recording: Recording) -> None:
    key, data = f"recording:{recording.id}:{new_id()}", _About(variant="transcribe", recording=recording.id)
    cards.propose(
        ws, cards.draft("confirm", recording.name, Origin("voice", recording.path), key=key, data=data)
    )


def withdraw(ws: Workspace, recording: Recording) -> None:
    key = f"recording:{recording.id}"
    for card in ws.store[Card].where("status = 'pending' AND instr(key, ?) = 1", key):
        cards.expire(ws, card, GONE)


def deliver(ws: Workspace, recording: Recording) -> None:
    if recording.note and recording.transcript and ws.index.note(recording.note):
        edits.append(ws, recording.note, *folded_transcript(ws, recording.transcript))
        _write_up(ws, recording.note)


def _write_up(ws: Workspace, note: str) -> None:
    """A transcript that has been paid for is kept, whatever happens to the minutes."""
    try:
        with ws.store.transaction():
            meetings.write_up(ws, note)
    except Problem as problem:
        ws.warnings.notice(problem)


def transcripts(ws: Workspace, note: str) -> list[tuple[str, str]]:
    found = ws.store[Recording].where("note = ? AND transcript NOT NULL ORDER BY recorded_at", note)
    return [
        (each.path or note, "\n".join(sentences.split(each.transcript or "")))
        for each in found
        if is_given(ws, each)
    ]


def erase(ws: Workspace, recording: Recording) -> None:
    """Forget a refused recording. Only its digest stays, so as not to ask again."""
    discard_parts(ws, recording)
    runs = history.model_runs_on(ws, recording.note) if recording.transcript else []
    history.forget(ws, recording.run_id, *runs)
    quoting = "origin_ref = ? AND status = 'expired' AND instr(?, origin_quote)"
    ws.store[Card].delete_where(quoting, recording.note, recording.transcript)
    if recording.transcript:
        ask_for_purge(ws.store, "traces")
    recording.transcript, recording.seconds, recording.size = None, None, 0
    recording.become(ws, "refused")


def notice(ws: Workspace, card: Card, event: Event) -> None:
    if not card.key.startswith("recording:") or (recording := _recording(ws, card)) is None:
        return
    if event == "rejected" or (event == "expired" and not card.is_gone and card.kind == "minutes"):
        erase(ws, recording)
    elif event == "undone" and recording.status == "refused":
        recording.become(ws, "new" if card.kind == "minutes" else "held")
    elif event == "undone" and recording.note and recording.transcript:
        _write_up(ws, recording.note)  # The minutes are written again without the transcript.


def _recording(ws: Workspace, card: Card) -> Recording | None:
    return ws.store[Recording].get(card.data_as(_About)["recording"])


def _require_a_tick(card: Card) -> None:
    if card.reason is not None:  # A reason means that a rule approved it, not the user.
        raise Problem("voice.needs_a_tick", id=card.id)


def _consent_line(ws: Workspace, card: Card, path: str) -> str:
    return ws.t("voice.consent", name=inert(card.text), meeting=ws.link(card.origin_ref or "", path))


def _consent_details(ws: Workspace, card: Card, path: str) -> list[str]:
    lines = [ws.t("voice.inform"), ws.t("voice.read_out"), ws.t("voice.outcome")]
    return [f"- {line}" for line in [*lines, *_figures(ws, card)]] if card.status == "pending" else []


def _again_details(ws: Workspace, card: Card, path: str) -> list[str]:
    lines = [*_figures(ws, card), ws.t("voice.again_refused")]
    return [f"- {line}" for line in lines] if card.status == "pending" else []


def _figures(ws: Workspace, card: Card) -> list[str]:
    recording, settings = _recording(ws, card), ws.settings.transcription
    if recording and recording.size and settings:
        return [estimate_in_words(ws, settings, recording.size, recording.seconds)]
    return []


def _consent(ws: Workspace, card: Card) -> None:
    _require_a_tick(card)
    if recording := _recording(ws, card):
        deliver(ws, recording)


def _take_back(ws: Workspace, card: Card) -> bool:
    """Work under way stops. A transcript leaves the note, and the store too if the answer is then no."""
    if (recording := _recording(ws, card)) and recording.note:
        discard_parts(ws, recording)
        if recording.transcript:
            edits.remove(ws, recording.note, *folded_transcript(ws, recording.transcript))
    return True


def _try_again(ws: Workspace, card: Card) -> None:
    _require_a_tick(card)
    if (recording := _recording(ws, card)) and recording.status == "held":
        recording.become(ws, "new")


CONSENT = CardKind(
    "minutes", _consent_line, _consent, _take_back, details=_consent_details, variant="recording"
)
AGAIN = CardKind(
    "confirm",
    lambda ws, card, path: ws.t("voice.again", name=inert(card.text)),
    _try_again,
    details=_again_details,
    variant="transcribe",
)


# What the inbox says of the audio that is not transcribed, and why

SHOWN = 10
SILENCE_SHOWN_FOR = timedelta(days=7)


def inbox_lines(ws: Workspace, path: str) -> list[str]:
    if (settings := ws.settings.transcription) is None:
        since = ws.now - timedelta(days=ws.settings.detection.lookback_days + 1)
        count = ws.store[Recording].count(f"{UNSETTLED} AND (note IS NULL OR recorded_at > ?)", since)
        return ["- 🎙️ " + ws.t("voice.no_provider", count=count)] if count else []
    told = []
    for recording in _unsettled(ws):
        if failure := recording.failure:
            told.append((recording, inert(_why(ws, recording, failure))))
        elif recording.status == "measured" and is_given(ws, recording):
            figures = estimate_in_words(ws, settings, recording.size, recording.seconds)
            told.append((recording, ws.t("voice.under_way", figures=figures)))
    shown = [
        "- 🎙️ "
        + ws.t("voice.remark", name=ws.link(each.path, path) if each.path else inert(each.name), text=text)
        for each, text in told[:SHOWN]
    ]
    return shown + (["- " + ws.t("voice.more", count=len(told) - SHOWN)] if len(told) > SHOWN else [])


def warn(ws: Workspace) -> None:
    problems = [
        Problem(
            "voice.remark", path=each.path, name=each.path or each.name, text=_why(ws, each, each.failure)
        )
        for each in (_unsettled(ws) if ws.settings.transcription else [])
        if each.failure
    ]
    ws.warnings.report("voice", *problems[:SHOWN])


def _unsettled(ws: Workspace) -> list[Recording]:
    recently_silent = "status = 'silent' AND settled_at > ?"
    since = ws.at(ws.today - SILENCE_SHOWN_FOR)
    return ws.store[Recording].where(f"{UNSETTLED} OR {recently_silent} ORDER BY rowid", since)


def _why(ws: Workspace, recording: Recording, failure: Problem) -> str:
    next_step = (
        "voice.held" if recording.status == "held" else "voice.retried" if recording.retry_at else None
    )
    return " ".join([failure.message(ws.settings.language), *([ws.t(next_step)] if next_step else [])])
