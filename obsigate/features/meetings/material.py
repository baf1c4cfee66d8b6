"""All that a meeting left: its note, and the transcripts and recordings that the note links to."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from obsigate.base.errors import Problem
from obsigate.core.cards import Card
from obsigate.core.workspace import Part, Workspace
from obsigate.features import findings, people
from obsigate.features.meetings import speech
from obsigate.features.meetings.formats import transcript_text
from obsigate.features.meetings.meeting import Meeting, own_text, without_ours
from obsigate.language import reader
from obsigate.language.masking import mask
from obsigate.language.reader import ME, Context, Finding, Segment, Turn
from obsigate.language.text import fold, words
from obsigate.store import digest
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import file_name, is_audio, is_note
from obsigate.vault.vault import read_bytes

CAPTIONS = (".vtt", ".srt", ".sbv")
SUFFIXES = (*CAPTIONS, ".txt", ".docx")
MOST_CHARACTERS = 1_500_000  # over a day of talk
DIGEST_FORMAT = "2:"
_NAMED_A_TRANSCRIPT = re.compile(r"transcri|verbatim|caption")
_NOT_WORDS = re.compile(r"📅 ?[\d-]+|\[due:: [\d-]+\]|✅ ?[\d-]+|\[.\]")
_FEWEST_WORDS = 4
_NOTED = ("text", "actions", "decisions")


@dataclass(frozen=True)
class Transcripts(Part):
    """The transcripts of the recordings in a meeting note, each with the path of its recording."""

    of: Callable[[Workspace, str], Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Record:
    """One file's account of the meeting."""

    file: str | None  # None is the meeting's note
    typed: list[Segment]
    turns: list[Turn]
    context: Context

    @cached_property
    def spoken_lines(self) -> set[int]:
        return {turn.line + more for turn in self.turns for more in range(turn.text.count("\n") + 1)}

    @cached_property
    def segments(self) -> list[Segment]:
        """What was said or noted in the meeting: not its agenda, attendees or preparation."""
        noted = [each for each in self.typed if each.role in _NOTED and each.box != "closed"]
        return sorted([*noted, *reader.spoken(self.turns, self.context)], key=lambda segment: segment.line)

    def findings(self) -> list[Finding]:
        return [*reader.findings(self.typed, self.context), *reader.read_speech(self.turns, self.context)]


@dataclass
class Material:
    sources: list[Record] = field(default_factory=list)
    recordings: list[str] = field(default_factory=list)  # those that have no transcript
    problems: list[Problem] = field(default_factory=list)

    @property
    def digest(self) -> str:
        """Of the words alone: ticking or dating a checkbox, or adding a blank line, changes nothing."""
        texts = [one.text for each in self.sources for one in each.typed]
        texts += [turn.text for each in self.sources for turn in each.turns]
        said = _NOT_WORDS.sub("", "\n".join(texts))
        return DIGEST_FORMAT + digest(" ".join([*said.split(), *self.recordings]))

    @property
    def holds_notes(self) -> bool:
        return sum(len(one.text.split()) for each in self.sources for one in each.segments) >= _FEWEST_WORDS

    @property
    def is_spoken(self) -> bool:
        return any(each.turns for each in self.sources)

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(t.speaker for each in self.sources for t in each.turns if t.speaker))


def gather(ws: Workspace, meeting: Meeting, path: str) -> Material:
    own, name = _in_its_note(ws, meeting, path), _speaker_names(ws, meeting, path)
    is_person = _person_test(ws)
    material, elsewhere = Material(), replace(own.context, writer=None)

    def named(turns: list[Turn]) -> list[Turn]:
        return [Turn(mask(each.text), each.line, each.speaker and name(mask(each.speaker))) for each in turns]

    def add(file: str, typed: str, turns: list[Turn]) -> None:
        material.sources.append(Record(file, reader.segments(typed, elsewhere), named(turns), elsewhere))

    material.sources.append(replace(own, turns=named(own.turns)))
    supplied = {file: text for part in ws.parts(Transcripts) for file, text in part.of(ws, path)}
    # Each file, and whether it surely is a transcript.
    transcripts = {file: True for file in meeting.linked if _is_named_a_transcript(file)}
    for file in meeting.linked:
        if is_audio(file) and file not in supplied:
            beside = _beside(ws, file)
            transcripts |= dict.fromkeys(beside[:1], True)
            material.recordings += [] if beside else [file]
        elif file.lower().endswith(SUFFIXES):
            transcripts.setdefault(file, False)
    for file, is_sure in transcripts.items():
        try:
            rest, turns = speech.split(_text_of(ws, file), is_person, "transcript" if is_sure else "meeting")
        except Problem as problem:
            material.problems.append(problem)
            continue
        if is_sure and not turns:
            material.problems.append(Problem("meetings.transcript_empty", path=file))
        elif is_sure or sum(len(turn.text) for turn in turns) > len(rest.strip()):  # else it is a document
            add(file, mask(rest), turns)
    for file, text in supplied.items():
        add(file, "", [Turn(line, number) for number, line in enumerate(text.split("\n"), 1) if line])
    material.problems += _missing(ws, path)
    return material


def read(ws: Workspace, material: Material) -> list[list[Finding]]:
    """What the rules find in each source. Long speech takes seconds, so the last meeting is kept."""
    texts = [(each.typed, each.turns, each.context.day, each.context.attendees) for each in material.sources]
    stamp = (texts, ws.today, people.revision(ws))
    return ws.cached("meeting read", stamp, lambda: [each.findings() for each in material.sources])


def _in_its_note(ws: Workspace, meeting: Meeting, path: str) -> Record:
    """What the note itself holds. In a daily note, only the sections that are meetings, if it has any."""
    source, note = findings.source_of(ws, path), ws.index.note(path)
    attendees = tuple(each.name for each in meeting.participants)
    typed, context = source.text, replace(source.context, attendees=attendees)
    if note and note.kind == "daily":
        segments, turns = reader.segments(typed, context), _turns_in(ws, path, "note")
        sections = [each for each in segments if each.in_meeting]
        return Record(
            None, sections if sections or holds_a_transcript(ws, path) else segments, turns, context
        )
    if context.genre != "meeting":  # It is not marked as a meeting, but the user asked for minutes.
        typed, context = speech.split(typed, _person_test(ws)).typed, replace(context, genre="meeting")
    segments = list(source.segments) if context == source.context else reader.segments(typed, context)
    return Record(None, segments, _turns_in(ws, path, "meeting"), context)


def holds_a_transcript(ws: Workspace, path: str) -> bool:
    """Whether a daily note has one in its text or among its links."""
    is_linked = any(_is_named_a_transcript(link.target) for link in ws.vault.note(path).links)
    return is_linked or bool(_turns_in(ws, path, "note"))


def _turns_in(ws: Workspace, path: str, holder: speech.Holder) -> list[Turn]:
    return speech.split(_text_of(ws, path), _person_test(ws), holder).turns


def without_speech(ws: Workspace, note: IndexedNote, text: str) -> str:
    """The note with its transcript blanked out, for the detection of promises, where "I" is the user."""
    if note.kind == "meeting":
        return speech.split(without_ours(text), _person_test(ws)).typed
    return speech.split(text, _person_test(ws), "note").typed if note.kind == "daily" else text


# Speakers


def _person_test(ws: Workspace) -> speech.IsPerson:
    return cache(lambda name: people.is_me(ws, name) or people.is_known(ws, name))


def _speaker_names(ws: Workspace, meeting: Meeting, path: str) -> Callable[[str], str | None]:
    """Who each label stands for: ME, a full name, or the label itself if nothing says."""
    told = _told_speakers(ws, path)

    @cache
    def name(label: str) -> str | None:
        if not words(label):  # A masked phone number, which cannot tell callers apart.
            return None
        label = told.get(label, label)
        if fold(label) in speech.MY_SIDE or people.is_me(ws, label):
            return ME
        if fold(label) in speech.OTHER_SIDE and len(meeting.participants) == 1:
            return meeting.participants[0].name
        last, comma, first = label.partition(", ")
        return full_name(
            ws, meeting, f"{first} {last}" if comma and speech.looks_like_a_name(label) else label
        )

    return name


def _told_speakers(ws: Workspace, path: str) -> dict[str, str]:
    """By the note's `speaker_map` property, which some recorders write, then by the user's answers."""
    listed = ws.vault.note(path).properties.get("speaker_map")
    entries = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    told = {
        str(each.get("speaker_label")): mask(str(each["name"]))
        for each in entries
        if each.get("name") and each.get("confidence", "high") == "high"
    }
    answered = ws.store[Card].where("origin_ref = ? AND +kind = 'speaker' AND +status = 'approved'", path)
    return told | {card.text: card.data.get("chosen") or card.person or card.text for card in answered}


def full_name(ws: Workspace, meeting: Meeting, written: str) -> str:
    """Attendees come first: "Marie" is the one in the room, however many the vault knows."""
    known = people.meant(ws, written, meeting.path or "")
    parts = set(fold(written).split())
    present = [
        each.name
        for each in meeting.participants
        if each.person in known or parts <= set(fold(each.name).split())
    ]
    found = present or [person.name for person in known]
    return found[0] if len(found) == 1 else written


# Files


def _is_named_a_transcript(file: str) -> bool:
    name = fold(file_name(file))
    return name.endswith(CAPTIONS) or (
        name.endswith((*SUFFIXES, ".md")) and bool(_NAMED_A_TRANSCRIPT.search(name))
    )


def _beside(ws: Workspace, recording: str) -> list[str]:
    name = file_name(recording).rpartition(".")[0]
    endings = (*SUFFIXES, " (transcription).md")
    return [found for ending in endings for found in ws.index.names.bearers(name + ending)]


def _missing(ws: Workspace, path: str) -> Iterator[Problem]:
    for link in ws.vault.note(path).links:
        if _is_named_a_transcript(link.target) and not ws.index.resolve(link.target, path):
            yield Problem("meetings.transcript_missing", path=path, file=link.target)


def _text_of(ws: Workspace, file: str) -> str:
    if is_note(file):
        text = own_text(ws.vault.note(file))
    else:
        text = transcript_text(file, read_bytes(ws.vault.file(file), file))
    if len(text) > MOST_CHARACTERS:
        raise Problem("meetings.too_long", path=file, limit=MOST_CHARACTERS)
    return text
