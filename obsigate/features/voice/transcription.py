"""Measuring audio, then transcribing it, in jobs. One voice note and one meeting are handled at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

from obsigate.base.errors import Problem
from obsigate.base.settings import Transcription
from obsigate.core import cards
from obsigate.core.failures import COSTLY, as_problem
from obsigate.core.workspace import Job, Workspace
from obsigate.features import inbox
from obsigate.features.models import history
from obsigate.features.models.costs import Meter
from obsigate.features.voice import consent
from obsigate.features.voice.recording import (
    Recording,
    digest_of,
    estimated_cost,
    meter_for,
    parts_file,
    recorded_at,
    stamp_of,
    transcribe_in_parts,
)
from obsigate.language import sentences
from obsigate.language.text import ENGLISH, FRENCH, lexicon, words
from obsigate.providers import speech
from obsigate.store import digest
from obsigate.vault.writer import NotYet, wait_for_quiet

_MAY_BE_BILLED = ("timeout", "malformed")

T = TypeVar("T")


@dataclass(frozen=True)
class Measures:
    stamp: str
    digest: str
    size: int
    seconds: float | None
    created: datetime | None


def start(ws: Workspace) -> None:
    if (settings := ws.settings.transcription) is None:
        return
    if ws.store.recall("voice:settings") != (current := digest(repr(settings))):
        ws.store.remember("voice:settings", current)
        ws.store.execute("UPDATE recordings SET retry_at = NULL, failures = 0")  # New settings may fix them.
    busy = set()
    for recording in ws.store[Recording].where("status IN ('new', 'measured') ORDER BY rowid"):
        queue = (recording.status, recording.note is None)
        begin = _start_measuring if recording.status == "new" else _start_transcribing
        if recording.retry_at and COSTLY.is_waiting(recording.retry_at, ws.now):
            ws.wake_at(recording.retry_at)
        elif queue not in busy and begin(ws, settings, recording):
            busy.add(queue)


def measure(file: Path, settings: Transcription, quiet: float = 0) -> Measures:
    before = stamp_of(file)
    try:
        try:
            wait_for_quiet(file, quiet)
        except NotYet as wait:
            time.sleep(wait.seconds)
        audio = speech.probe(file, settings)
        found = Measures(before, digest_of(file), audio.size, audio.seconds, speech.created(file))
    except OSError as error:
        raise Problem("speech.unreadable", cause=error.strerror) from error
    if stamp_of(file) != before:
        raise Problem("speech.cut_short")
    return found


def _store_measures(ws: Workspace, recording: Recording, found: Measures) -> None:
    is_other_audio = recording.digest not in (None, found.digest)
    if is_other_audio and (card := consent.card_of(ws, recording)) and card.status == "approved":
        cards.undo(ws, card)  # The consent was for the audio that the file held before.
    recording.stamp, recording.digest = found.stamp, found.digest
    recording.size, recording.seconds = found.size, found.seconds
    if found.created:
        recording.recorded_at = recorded_at(ws, recording.name, recording.file(ws), found.created)
    twin = with_same_audio(ws, recording)
    if twin and twin.is_settled and not (twin.path or recording.copy):
        ws.store[Recording].delete(recording.id)  # It was only moved or touched.
        twin.path, twin.name, twin.stamp = recording.path, recording.name, recording.stamp
        ws.store[Recording].put(twin)
        return
    recording.become(ws, "duplicate" if twin else "measured")
    consent.ask(ws, recording)


def with_same_audio(ws: Workspace, recording: Recording) -> Recording | None:
    """Another recording with the same bytes. A meeting's recording is never a duplicate of a voice note."""
    return ws.store[Recording].first(
        "digest = ? AND id != ? AND status != 'duplicate' AND (note NOT NULL OR ?) ORDER BY note IS NULL",
        *(recording.digest, recording.id, recording.note is None),
    )


def _start_measuring(ws: Workspace, settings: Transcription, recording: Recording) -> bool:
    file, quiet = recording.file(ws), 0 if recording.copy else ws.settings.quiet_seconds
    _start_job(ws, recording, lambda: measure(file, settings, quiet), _store_measures)
    return True


def _start_transcribing(ws: Workspace, settings: Transcription, recording: Recording) -> bool:
    """False if it waits for consent, or if the monthly cap refuses it."""
    if not consent.is_given(ws, recording):
        return False
    meter, cost = meter_for(ws, settings, recording), estimated_cost(ws, settings, recording.seconds)
    paid = run.charged if (run := history.read(meter.journal)) else 0
    refusal = meter.refusal(cost and max(cost - paid, 0))
    if refusal or recording.problem.get("key", "").startswith("runs."):  # refused now, or last time
        recording.problem = {}
        if refusal:
            recording.fail(refusal)
        ws.store[Recording].put(recording)
    if refusal is None:
        file, kept = recording.file(ws), parts_file(ws, settings, recording)
        _start_job(ws, recording, lambda: _transcribe(recording, file, kept, settings, meter), _deliver)
    return refusal is None


def _transcribe(recording: Recording, file: Path, kept: Path, settings: Transcription, meter: Meter) -> str:
    if stamp_of(file) != recording.stamp:
        raise Problem("speech.cut_short")
    with meter.journal.attempt("transcription", recording.path or recording.name, settings.model_name):
        with meter.reporting_timeouts("audio"):
            text = transcribe_in_parts(file, kept, settings, meter.report)
        if not text:
            raise Problem("voice.silent")
    return text


def _deliver(ws: Workspace, recording: Recording, text: str) -> None:
    if recording.note:
        recording.transcript = text
    else:
        item = inbox.receive_voice(ws, one_line(text), text, recording.recorded_at, recording.path)
        recording.item_id = item.id
    recording.become(ws, "done")
    if consent.is_given(ws, recording):
        consent.deliver(ws, recording)


def _start_job(
    ws: Workspace, asked: Recording, work: Callable[[], T], done: Callable[[Workspace, Recording, T], None]
) -> None:
    """The job returns a failure and does not raise it: each recording reports and retries its own."""

    def run() -> T | Problem:
        try:
            return work()
        except Exception as error:
            return as_problem(error, asked.path)

    def hand_back(ws: Workspace, result: T | Problem) -> None:
        recording = ws.store[Recording].get(asked.id)
        if recording and recording.status == "refused":
            consent.erase(ws, recording)  # The job may have logged more since it was first erased.
        elif recording is None or recording.status != asked.status:
            return
        elif isinstance(result, Problem):
            _fail(ws, recording, result)
        else:
            done(ws, recording, result)

    ws.start(Job(f"voice:{asked.status}:{asked.id}", run, hand_back))


def _fail(ws: Workspace, recording: Recording, problem: Problem) -> None:
    settings = ws.settings.transcription
    is_free = settings is not None and estimated_cost(ws, settings, 60) == 0
    if problem.code == "stopped":
        return
    if problem.code == "silent":
        recording.become(ws, "silent")
    elif problem.code in _MAY_BE_BILLED and not is_free:
        recording.become(ws, "held")
        consent.ask_again(ws, recording)
    else:
        if problem.code == "cut_short":
            recording.become(ws, "new")
        recording.failures += 1
        recording.retry_at = ws.now + COSTLY.after(recording.failures)
    recording.fail(problem)
    ws.store[Recording].put(recording)


# A voice note in one line, in its own words


LONGEST = 100
_OPENING = lexicon(
    "bon alors euh voila ok okay so um uh well right hello hi salut bonjour note vocale voice memo"
)


def one_line(transcript: str) -> str:
    """The first sentence that says something: people start with "okay, so"."""
    telling = (
        sentence
        for sentence in sentences.split(transcript[:2000])
        if len(set(words(sentence)) - FRENCH - ENGLISH - _OPENING) > 1
    )
    sentence = next(telling, transcript[:2000])
    short = shorten(sentence, LONGEST, placeholder="…")
    return sentence[: LONGEST - 1] + "…" if short == "…" else short  # a script without spaces
