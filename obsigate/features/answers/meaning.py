"""Search by meaning: keeping each note's vectors up to date, and finding the passages nearest to a question.

A pass only queues the notes that changed. They are encoded beside the passes, newest first.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import partial

from filelock import FileLock

from obsigate.base.errors import Problem
from obsigate.core.workspace import Job, Workspace
from obsigate.features.people.directory import frozen_names
from obsigate.language import sentences
from obsigate.language.fingerprints import NameList
from obsigate.language.links import without_links
from obsigate.language.masking import mask
from obsigate.language.text import legible, words
from obsigate.providers import encoder
from obsigate.providers.vectors import FILE_NAME, Match, Vectors
from obsigate.store import digest
from obsigate.vault.index.privacy import private_text
from obsigate.vault.markdown import visible

LONGEST_PASSAGE = 400  # characters: the encoder reads about this much
CHARACTERS_READ = 100_000  # of a note
ENCODED_BEFORE_A_SEARCH = 100  # notes; more are left to `sync` or the daemon
DOUBT = 0.15  # how far under the threshold a passage is still worth showing, as a maybe
_NOTES_AT_ONCE, _TEXTS_AT_ONCE, _MATCHES = 16, 64, 20
_RUNNERS_UP, _LEAD = 9, 0.1  # To stand out, the best passage must lead the last runner-up by this much.
_JOB = "meaning"
_WARNING = f"job:{_JOB}"  # the one that the engine raises when the job fails


@dataclass(frozen=True)
class NearPassage:
    path: str
    text: str
    similarity: float


def readable_text(ws: Workspace, path: str) -> str:
    """What a search may see of a note: no contact details, code or comments. Empty if it cannot be read."""
    try:
        return private_text(legible(visible(ws.vault.note(path).body[:CHARACTERS_READ])))
    except Problem:
        return ""


def follow_notes(ws: Workspace) -> None:
    if ws.dry_run:
        return
    if not ws.settings.search.meaning:
        encoder.stop(ws.state)
        (ws.state / FILE_NAME).unlink(missing_ok=True)
        ws.warnings.report(_WARNING)
    elif _queue_changes(ws) and ws.occasion == "daemon":
        ws.start(Job(_JOB, partial(_encode_in_own_thread, ws), lambda ws, _: None))


def catch_up(ws: Workspace, progress: Callable[[int, int], None] | None = None) -> None:
    """Encode every waiting note, as `sync` does after its pass. A failure becomes a lasting warning."""
    before = ws.warnings.standing()
    try:
        encoder.require_library()
        _queue_changes(ws)  # The cache may have been deleted, which does not start a pass.
        _encode_waiting(ws, progress)
    except Problem as problem:
        ws.warnings.report(_WARNING, problem)
    else:
        ws.warnings.report(_WARNING)
    if ws.warnings.standing() != before:
        ws.unsettle()


def _encode_waiting(ws: Workspace, progress: Callable[[int, int], None] | None = None) -> None:
    """Until no note waits. Each batch is kept, so an interruption loses only the one under way."""
    done = 0
    while True:
        with FileLock(ws.state / "vectors.lock", mode=0o600):  # `sync` and the daemon take turns.
            encoded = _encode_batch(ws)
        if not encoded:
            return
        done += encoded
        if progress:
            progress(done, done + count_waiting(ws))


def count_waiting(ws: Workspace) -> int:
    with Vectors(ws.state) as vectors:
        return vectors.count_waiting()


def search(ws: Workspace, question: str) -> list[NearPassage]:
    """The nearest passage of each note that is at all near, best first. It may wait for the model to load."""
    if count_waiting(ws) <= ENCODED_BEFORE_A_SEARCH:
        _encode_waiting(ws)
    return list(_current_passages(ws, _encoder(ws).nearest(mask(question), _MATCHES)))


def is_answered(ws: Workspace, near: Sequence[NearPassage]) -> bool:
    """In a large vault some passage always passes the threshold, so an answer must also stand out."""
    best, *others = sorted((each.similarity for each in near), reverse=True) or [0.0]
    threshold = ws.settings.search.threshold
    stands_out = len(others) < _RUNNERS_UP or best - others[_RUNNERS_UP - 1] >= _LEAD
    return best >= threshold + DOUBT or (best >= threshold and stands_out)


def in_own_thread(ws: Workspace) -> closing[Workspace]:
    """A workspace belongs to one thread, so slow work reads through another."""
    return closing(Workspace(ws.settings, ws.state, ws.clock, ws.features))


def _encode_in_own_thread(ws: Workspace) -> None:
    with in_own_thread(ws) as own:
        _encode_waiting(own)


def _encoder(ws: Workspace) -> encoder.Encoder:
    return encoder.Encoder(ws.state, ws.settings.search.model)


def _queue_changes(ws: Workspace) -> bool:
    """Whether any note waits. What is removed, excluded or erased loses its vectors at once."""
    frozen = frozen_names(ws)
    now = {
        "cursor": ws.index.cursor,
        "model": ws.settings.search.model,
        "erasures": " ".join(each.id for each in ws.erased.erasures if each.scope in ("person", "people")),
        "frozen": digest(str(frozen.names)),
    }
    with Vectors(ws.state) as vectors:
        before = vectors.bookmarks()
        if changed := {name for name in now if now[name] != before.get(name)}:
            changes = ws.index.changes(before["cursor"] if changed == {"cursor"} else None)
            vectors.remove(vectors.paths() - set(changes.changed) if changes.everything else changes.removed)
            if changed & {"model", "erasures"}:
                vectors.remove(vectors.paths())
            vectors.queue(path for _, path in sorted(_with_days(ws, changes.changed)))
            vectors.remember(now)
        return vectors.count_waiting() > 0


def _with_days(ws: Workspace, paths: list[str]) -> Iterator[tuple[date, str]]:
    inbox = ws.page_path("inbox")  # Its questions would answer themselves.
    for path in paths:
        if path != inbox and not _is_erased(ws, path) and (note := ws.index.note(path)):
            yield note.day or ws.saved_on(note), path


def _is_erased(ws: Workspace, text: str) -> bool:
    return (erased := ws.erased).has_people and erased.is_in(text)


def _encode_batch(ws: Workspace) -> int:
    with Vectors(ws.state) as vectors:
        batch = vectors.next_waiting(_NOTES_AT_ONCE)
        known = {key: vector for _, path in batch for key, vector in vectors.of(path).items()}
    frozen = frozen_names(ws)
    passages = {path: _passages(ws, path, frozen) for _, path in batch}
    new = [(key, text) for own in passages.values() for key, (text, _) in own.items() if key not in known]
    for start in range(0, len(new), _TEXTS_AT_ONCE):  # A question gets its turn between two requests.
        keys, texts = zip(*new[start : start + _TEXTS_AT_ONCE], strict=True)
        known.update(zip(keys, _encoder(ws).encode(list(texts)), strict=True))
    with Vectors(ws.state) as vectors:
        for turn, path in batch:
            vectors.put(turn, path, {key: known[key] for key in passages[path]})
    return len(batch)


def _current_passages(ws: Workspace, matches: list[Match]) -> Iterator[NearPassage]:
    """The words come from the note as it is now, so nothing that has been deleted or frozen is found."""
    frozen, least = frozen_names(ws), ws.settings.search.threshold - DOUBT
    for similarity, path, key in matches:
        if similarity >= least and (found := _passages(ws, path, frozen).get(key)):
            yield NearPassage(path, found[1], similarity)


def _passages(ws: Workspace, path: str, frozen: NameList) -> dict[str, tuple[str, str]]:
    """By key: what the encoder reads, which begins with the note's title, and what the user is shown."""
    note = ws.index.note(path)

    def is_private(text: str) -> bool:
        return frozen.is_in(text) or _is_erased(ws, text)

    if note is None or is_private(path):
        return {}
    title = "" if note.kind == "daily" else mask(note.name)
    shown = [each for each in _cut(readable_text(ws, path)) if not is_private(each)]
    pairs = ((f"{title}: {without_links(each)}".removeprefix(": "), each) for each in shown)
    return {digest(read)[:12]: (read, each) for read, each in pairs}


def _cut(text: str) -> Iterator[str]:
    """Each line, and a long one in groups of sentences."""
    for line in text.splitlines():
        passage = ""
        for sentence in sentences.split(line.lstrip("#>-*+ \t")):
            if passage and len(passage) + len(sentence) > LONGEST_PASSAGE:
                yield passage[:LONGEST_PASSAGE]
                passage = ""
            passage = f"{passage} {sentence}".lstrip()
        if len(words(passage)) > 1:
            yield passage[:LONGEST_PASSAGE]
