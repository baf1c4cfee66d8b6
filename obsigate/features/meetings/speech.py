"""Telling speech from typed notes, and cutting it into turns that keep their line numbers.

A speaker's label is known by its shape. Once a few believable labels show which shape a transcript uses,
every line of that shape starts a turn, however odd its label.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from obsigate.features.meetings.formats import Caption, find_captions
from obsigate.language.links import replace_links
from obsigate.language.names import PARTICLES, is_plainly_a_person
from obsigate.language.reader.model import Turn
from obsigate.language.text import ENGLISH, FRENCH, fold, lexicon, words
from obsigate.vault.markers import split_lines

IsPerson = Callable[[str], bool]
Holder = Literal["transcript", "meeting", "note"]  # what kind of file the text is

_TITLE = re.compile(
    r"(?:(?:full|raw|meeting|audio|call|zoom|teams|meet|otter|interview|standup) )*"
    r"(?:transcript(?:ion)?s?|verbatim|captions)"
    r"(?: (?:complete|integrale|brute|audio|de la reunion|of the meeting|\d+))*"
)

_CLOCK = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z| ?[AaPp][Mm]\b)?"
_SPELLED = r"(?:\d+ (?:hours?|heures?|minutes?|seconde?s?)(?![a-z]) ?){1,3}"
_STAMP = rf"(?:{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?|{_SPELLED}(?:{_CLOCK})?)"
_TIME = rf"[\[(@]?{_STAMP}[\])]?"
_WHO = r"(?P<who>[^\s:\[\]!?][^:\[\]!?]{0,70}?)(?: ?\[[^\[\]:]{1,40}\])?"
_BETWEEN = r"\s{0,9}(?:[-–—|·•,]\s{1,9})?"
_SAID = r"\s*(?P<said>.*)"
# The first that fits a line is its shape.
_SHAPES = {
    name: re.compile(pattern)
    for name, pattern in {
        "name, time": rf"{_WHO}:?\s{_BETWEEN}{_TIME}:?(?P<said>)",
        "chat": rf"{_TIME}\s\s?(?:From|De)\s\s?{_WHO}(?:\s\s?(?:[Tt]o|[àÀ])\s[^:]{{1,80}})?\s?:{_SAID}",
        "cells": rf"\s?{_TIME}\s?\|\s?{_WHO}\s?\|\s*(?P<said>[^|]*)\|?",
        "name, time, words": rf"{_WHO}(?:\s{{2,9}}|\t){_CLOCK}\s{_SAID}",
        "[name]": rf"(?:{_TIME}\s{{0,9}})?\[{_WHO}(?: {_STAMP})?\](?!\():?\s{{0,9}}(?:{_TIME}:?)?{_SAID}",
        "name: words": rf"(?:{_TIME}{_BETWEEN})?(?!{_STAMP}){_WHO}(?: ?{_TIME})?\s?:(?![/:\d]){_SAID}",
        "time, name": rf"{_TIME}\s{_BETWEEN}{_WHO}(?P<said>)",
        "(name)": rf"\({_WHO}\)(?P<said>)",
        "name": rf"{_WHO}(?<![.,;…])(?P<said>)",
    }.items()
}
_TIMED_SHAPES = ("name, time", "chat", "name, time, words", "time, name")
_LONE_TIME = re.compile(f"{_TIME}:?")
_LEADING_TIME = re.compile(rf"^{_TIME}\s{_BETWEEN}")
_FROM_THE_SOFTWARE = re.compile(
    r".{0,60} (?:(?:started|stopped)|a (?:commencé|démarré|arrêté) la) transcription"
    r"|(?:Transcription|Meeting) ended after .*"
    r"|(?:La )?(?:transcription|réunion) (?:s.est )?terminée après .*"
    r"|.{1,200}(?: [-–] Transcript(?:ion)?|-Meeting (?:Recording|Transcript)|-Enregistrement de la réunion)"
    rf"|(?:\d\d? \w+|\w+ \d\d?,) \d{{4}}, {_CLOCK}|(?:\d+h )?\d+m \d+s"
    r"|This editable transcript was .*|Cette transcription modifiable .*",
    re.IGNORECASE,
)
_ANONYMOUS = re.compile(
    r"(?:speaker|spk|intervenante?|locuteur|locutrice|orateur|participante?|voix|voice|guest|invitee?|personne"
    r"|person|s) ?(?:\d+|\b[a-z])|unknown(?: speaker| user)?|unidentified speaker|inconnue?"
)
# What recorders call the user's microphone, and everybody else.
MY_SIDE, OTHER_SIDE = lexicon("me you moi vous"), lexicon("them eux guest invite")
_NOT_NAMES = (FRENCH | ENGLISH | lexicon("a ok okay yes yeah no oui non ouais action todo decision")) - {"he"}
_PRONOUNS = lexicon(
    "i you we me my our us je j tu t vous nous moi m mon ma mes notre thanks merci yes oui ok okay"
)
_AFFILIATION = re.compile(r"\s[|–—-]\s|\s[(\[]")

_OPENING = re.compile(r"[\s>]*+(?:(#{1,6})\s+|(\[![\w-]+\][-+]?\s*)|((?:[-*+•–—▪◦]|\d\d?[.)])\s+|\|))?")
_MARKUP = re.compile(r"\*+|__|==(?!>)|~~[^~]*~~|\s\^[\w-]+$|</?(?:details|summary)>| - WATCH: \S+$")
_NEXT_LABEL = re.compile(r"(?<=[.!?…])\s{1,9}(?=([^\s:.!?][^:.!?]{0,40}?) ?: )")
_SOUND = re.compile(r"[\[(](?:musi[cq]|laugh|rire|applau|inaudible|crosstalk|silence)\w{0,12}[\])]", re.I)
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f\u200d]")
_RULE = re.compile(r"[-=_ ]*")
_FINISHED = re.compile(r"[.!?…:][\"»”)\s]*$")
_LONGEST_TURN = 2000
_LONGEST_CHAT = 12  # turns
_SIGN_OF_A_RECORDER = re.compile(r"transcri|verbatim|caption|-->|speaker|intervenant|locut", re.IGNORECASE)


class Split(NamedTuple):
    typed: str  # on the same line numbers, with the speech left blank
    turns: list[Turn]


class _Label(NamedTuple):
    shape: str
    who: str
    said: str


@dataclass
class _Piece:
    """A line, or one speaker's part of it."""

    number: int
    text: str
    form: Literal["text", "item", "heading", "cue", "timing"] = "text"
    level: int = 0  # of a heading
    label: _Label | None = None
    voice: str | None = None  # the speaker that the markup of a cue names
    follows_a_gap: bool = False


def split(text: str, is_person: IsPerson, holder: Holder = "meeting") -> Split:
    """In a transcript, or under a heading that says so, everything is speech, with a label or not."""
    if holder == "note" and not _may_hold_a_transcript(text):
        return Split(text, [])
    source = [
        line.rstrip("\r\n") for line in split_lines(unicodedata.normalize("NFC", text.lstrip("\ufeff")))
    ]
    cues = find_captions(
        source, lambda id: _is_a_speaker(id, is_person) or (" " in id and looks_like_a_name(id))
    )
    lines, noise = _lines(source, cues, is_person)
    turns: list[Turn] = []
    spoken = set(cues)
    for section, is_all_speech in _sections(lines, holder == "transcript"):
        speech = list(_speech(section, is_person, is_all_speech))
        if holder == "note" and not is_all_speech and _is_a_chat(speech):
            continue
        for line, turn in speech:
            spoken.add(line.number)
            _append(turns, turn, line)
    spoken |= noise if turns else set()
    return Split("\n".join("" if n in spoken else line for n, line in enumerate(source, 1)), turns)


def _may_hold_a_transcript(text: str) -> bool:
    """A quick test that rules out most notes: each turn has a colon, after its name or in its time."""
    return text.count(":") > _LONGEST_CHAT or bool(_SIGN_OF_A_RECORDER.search(text))


def _is_a_chat(speech: list[tuple[_Piece, Turn]]) -> bool:
    """A few messages pasted into a note, which the reader takes with the rest of it."""
    turns = sum(1 for _ in groupby(turn.speaker for _, turn in speech))
    return turns <= _LONGEST_CHAT and not any(
        line.form == "cue" or is_anonymous(turn.speaker or "") for line, turn in speech
    )


def is_anonymous(label: str) -> bool:
    """For a label such as "Speaker 2", which tells voices apart but names nobody."""
    plain = " ".join(words(label))
    return plain in OTHER_SIDE or bool(_ANONYMOUS.fullmatch(plain))


def looks_like_a_name(label: str) -> bool:
    parts = [part for part in label.replace(",", " ").split() if part not in PARTICLES]
    return 0 < len(parts) <= 4 and all(
        part[0].isalpha() and not part[0].islower() and fold(part) not in _NOT_NAMES for part in parts
    )


# Lines and their labels


def _lines(
    source: list[str], cues: dict[int, list[Caption]], is_person: IsPerson
) -> tuple[list[_Piece], set[int]]:
    """The lines that say something, and the numbers of those that only the meeting software wrote."""
    lines: list[_Piece] = []
    noise = set()
    for number, written in enumerate(source, 1):
        read = _cue_line(cues[number], number) if number in cues else _typed_line(written, number, is_person)
        for line in read:
            line.follows_a_gap = number > 1 and not source[number - 2].strip("> \t")
            last = lines[-1] if lines else None
            if line.form != "cue" and _LONE_TIME.fullmatch(line.text):
                noise.add(number)
                if last and last.label and last.label.shape == "name" and last.form == "text":
                    last.voice = last.label.who  # A name above a time may be a label; see `_shapes_in_use`.
            elif line.form != "cue" and _FROM_THE_SOFTWARE.fullmatch(" ".join(line.text.split())):
                noise.add(number)
            else:
                line.label = None if line.voice else _label(line.text)
                while lines and _announces(lines[-1], line):
                    noise.add(lines.pop().number)
                lines.append(line)
    return lines, noise


def _cue_line(captions: list[Caption], number: int) -> Iterator[_Piece]:
    for text, voice in captions:
        if text is None:
            yield _Piece(number, "", "timing", voice=voice)
        elif (said := _SOUND.sub("", text).strip()) or voice:
            yield _Piece(number, said.lstrip("-—–> "), "cue", voice=voice)


def _typed_line(written: str, number: int, is_person: IsPerson) -> list[_Piece]:
    opening = _OPENING.match(written)
    assert opening
    text = replace_links(written[opening.end() :], lambda link: "" if link.embed else link.shown)
    text = _SOUND.sub("", _MARKUP.sub("", text.rstrip())).strip()
    if opening[1] or opening[2] or (not opening[3] and _is_a_title(text)):
        return [_Piece(number, text, "heading", len(opening[1] or "#######"))]
    if _RULE.fullmatch(text):
        return []
    # Pasted turns may share a line. It is not cut at a lone first name, which may be someone addressed.
    cuts = [
        found.end()
        for found in _NEXT_LABEL.finditer(text)
        if _is_a_speaker(found[1], is_person if " " in found[1] else lambda name: False)
    ]
    pieces = (text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)]))
    return [_Piece(number, piece, "item" if opening[3] else "text") for piece in pieces]


def _is_a_title(text: str) -> bool:
    return bool(_TITLE.fullmatch(" ".join(words(text))))


def _label(text: str) -> _Label | None:
    for shape, pattern in _SHAPES.items():
        if found := pattern.fullmatch(text):
            who = _EMOJI.sub("", found["who"]).strip().lstrip("@")
            last_word = who.rpartition(" ")[2]
            # "See you at 10:30" is a sentence.
            runs_on = " " in who and last_word.islower() and fold(last_word) in _NOT_NAMES
            if who and not runs_on and len(who.split()) <= 8 and who not in ("x", "X"):
                return _Label(shape, who, found["said"])
    return None


def _announces(before: _Piece, line: _Piece) -> bool:
    """Teams' panel gives a speaker's name or initials, then the name again with the time."""
    if before.form != "text" or line.label is None or line.label.shape != "name, time":
        return False
    return before.text in (line.label.who, "".join(part[0] for part in line.label.who.split()[:2]))


def _sections(lines: list[_Piece], is_transcript: bool) -> Iterator[tuple[list[_Piece], bool]]:
    """The lines between headings, and whether all of them are speech. A label may be written as a heading."""
    section: list[_Piece] = []
    level = None  # of the heading that says "transcript", while its part lasts
    for line in lines:
        is_label = line.label and line.label.shape in _TIMED_SHAPES
        is_title = line.form == "heading" and _is_a_title(line.text)
        is_inside = is_transcript or (level is not None and line.level > level)
        if line.form != "heading" or (not is_title and (is_label or is_inside)):
            section.append(line)
            continue
        yield section, is_transcript or level is not None
        section, level = [], line.level if is_title else None
    yield section, is_transcript or level is not None


def _shapes_in_use(lines: list[_Piece], is_person: IsPerson, is_all_speech: bool) -> dict[str, set[str]]:
    """The shapes that this part's labels have, each with the believable speakers who show it."""
    counts = Counter(line.label[:2] for line in lines if line.label)
    believable = {
        (shape, who)
        for (shape, who), count in counts.items()
        if _is_a_speaker(who, is_person)
        or (
            looks_like_a_name(_own_name(who, is_person))
            and (count > 1 or (shape != "name" and (is_all_speech or is_plainly_a_person(who))))
        )
    }
    said: dict[str, list[tuple[str, str]]] = {}
    for line, after in pairwise([*lines, _Piece(0, "", "heading")]):
        if (label := line.label) and label[:2] in believable and (is_all_speech or line.form != "item"):
            is_followed = after.form in ("text", "cue") and not (
                after.label and after.label[:2] in believable
            )
            if label.said or is_followed:
                said.setdefault(label.shape, []).append((label.who, label.said or after.text))
    surely_speech = is_all_speech or any(line.form == "cue" for line in lines)
    timed_names = {line.voice for line in lines if line.form == "text"}
    found = {
        shape: {who for who, _ in turns}
        for shape, turns in said.items()
        if surely_speech
        or shape.startswith("name, time")
        or any(who in timed_names for who, _ in turns)
        or _is_a_conversation([text for _, text in turns])
    }
    # Among many labels of one shape, a single one of another is somebody being spoken to.
    most = max((len(said[shape]) for shape in found), default=0)
    return {shape: who for shape, who in found.items() if len(said[shape]) > 1 or most == 1}


def _is_a_conversation(said: list[str]) -> bool:
    """Speech has "I" and "you" in it, unlike a typed line such as `Marie: quote by Friday`."""
    return len(said) > 1 and 3 * sum(map(_is_personal, said)) >= len(said)


def _is_personal(text: str) -> bool:
    return not _PRONOUNS.isdisjoint(words(text))


def _is_a_speaker(label: str, is_person: IsPerson) -> bool:
    name = _own_name(label, is_person)
    return is_anonymous(name) or fold(name) in MY_SIDE or is_person(name)


def _own_name(label: str, is_person: IsPerson) -> str:
    """A display name without what follows it: `Marie Roy (Guest)`, `Marie Roy | Acme`."""
    label = " ".join(label.split())
    name, *rest = (part.strip(" )]") for part in _AFFILIATION.split(label))
    is_one_person = rest and not any(map(is_person, [label, *rest])) and (" " in name or "(" in label)
    return name if is_one_person and (is_person(name) or looks_like_a_name(name)) else label


# Turns


def _speech(lines: list[_Piece], is_person: IsPerson, is_all_speech: bool) -> Iterator[tuple[_Piece, Turn]]:
    """Each line that is speech, with who says it."""
    shapes = _shapes_in_use(lines, is_person, is_all_speech)
    counts = Counter(line.label[:2] for line in lines if line.label)
    labels = [line.label if _starts_a_turn(line, shapes, counts, is_all_speech) else None for line in lines]
    last_label = max((line.number for line, label in zip(lines, labels, strict=True) if label), default=0)
    speaker: str | None = None
    is_a_list = False
    label_holds = is_talking = False  # A label on a line of its own holds for all the lines below it.
    for line, label in zip(lines, labels, strict=True):
        text = line.text
        if line.form == "timing" or (line.voice and line.form == "cue"):
            speaker, label_holds = _own_name(line.voice or "", is_person) or None, True
            is_talking = False
        elif label:
            speaker, text = _own_name(label.who, is_person), label.said
            is_talking = line.form != "cue"
            label_holds = not text or line.form == "cue" or label.shape in _TIMED_SHAPES
        elif line.form == "cue":
            speaker = None if _looks_labelled(line, is_person) else speaker
        elif line.form == "heading" or (is_a_list and line.form == "item"):
            is_a_list, is_talking = True, False  # Recorders add "Next steps" to their transcripts.
            continue
        else:
            goes_on = label_holds or not line.follows_a_gap or line.number < last_label
            is_a_note = not label_holds and line.label and line.label.shape == "name: words"
            if not is_all_speech and not (is_talking and goes_on and line.form == "text"):
                is_talking = False
                continue
            if not is_all_speech and is_a_note and not _is_personal(text):
                continue
            is_wrapped = text[:1].islower() and not line.follows_a_gap and not is_a_note
            if not (is_talking and (label_holds or is_wrapped)) or _looks_labelled(line, is_person):
                speaker = None
            text = _LEADING_TIME.sub("", text)
        is_a_list = False
        yield line, Turn(" ".join(text.split()), line.number, speaker)


def _starts_a_turn(
    line: _Piece, shapes: dict[str, set[str]], counts: Counter[tuple[str, str]], is_all_speech: bool
) -> bool:
    label = line.label
    if label is None or label.shape not in shapes or (line.form == "item" and not is_all_speech):
        return False
    if label.who in shapes[label.shape] or label.shape not in ("name", "name: words"):
        return True
    # Ordinary sentences have these two shapes too.
    is_plausible = len(label.who.split()) <= 5 and (_NOT_NAMES - PARTICLES).isdisjoint(words(label.who))
    if label.shape == "name":
        return is_plausible or bool(line.voice)
    return is_plausible and (counts[label[:2]] > 1 or _is_personal(label.said) or not label.said)


def _looks_labelled(line: _Piece, is_person: IsPerson) -> bool:
    """It may be a label of a shape that the rest does not use. In doubt, the words are nobody's."""
    if (label := line.label) is None:
        return False
    if label.shape == "name":
        return bool(line.voice)
    return label.shape != "name: words" or looks_like_a_name(label.who) or is_person(label.who)


def _append(turns: list[Turn], turn: Turn, line: _Piece) -> None:
    """Cues cut sentences anywhere, and someone else may get a word in between the pieces."""
    if not turn.text:
        return
    in_cue, goes_on = line.form == "cue", turn.text[0].islower()
    back = next((n for n in (1, 2) if n <= len(turns) and turns[-n].speaker == turn.speaker), 0)
    if back and _is_unfinished(earlier := turns[-back]) and sum((in_cue, goes_on)) >= back:
        gap = turn.line - earlier.line - earlier.text.count("\n")
        turns[-back] = replace(earlier, text=earlier.text + ("\n" * gap or " ") + turn.text)
    else:
        turns.append(turn)


def _is_unfinished(turn: Turn) -> bool:
    # Without capitals there is no punctuation either, and the end of a line is the only stop.
    return turn.text[0].isupper() and len(turn.text) <= _LONGEST_TURN and not _FINISHED.search(turn.text[-8:])
