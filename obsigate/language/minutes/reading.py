"""From turns to sentences: who speaks, in which language, and under which title."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise

from obsigate.language import sentences
from obsigate.language.common_words import ENGLISH, FRENCH, Language, guess_language
from obsigate.language.minutes.grammar import Grammar, grammar_of
from obsigate.language.minutes.people import Roster, is_anonymous, looks_like_a_name
from obsigate.language.minutes.sentence import Section, Sentence, flatten, mark_all
from obsigate.language.minutes.turn import Turn
from obsigate.language.text import words

_TITLES: tuple[Section, ...] = ("actions", "decisions", "attendees", "aside", "spoken")
_LISTED = ("item", "open", "closed")
_LONGEST_SENTENCE = 600
_FEWEST_WORDS = 4
_CAPITALISED = re.compile(r"(?<![^ ])[A-ZÀ-Ý][a-zà-ÿ]+(?:-[A-ZÀ-Ý][a-zà-ÿ]+)?")
_SEMICOLON = re.compile(r";\s(?![^()]*\))")
_LETTERS_A_STOP = 150  # speech with fewer commas and stops was not punctuated


@dataclass(frozen=True)
class _Title:
    section: Section
    rank: int  # a title ends those of the same or a higher rank
    owner: str | None = None


@dataclass(frozen=True)
class _Placed:
    turn: Turn
    title: _Title
    typed: bool


def read_sentences(turns: Sequence[Turn], roster: Roster, day: date, language: Language) -> list[Sentence]:
    grammar = _grammar(turns, language)
    placed = _place(turns, roster, grammar)
    for each in placed:
        for name in _people_listed(each.turn, each.title):
            roster.admit(name)
    roster.note_words(turn.text for turn in turns)
    found: list[Sentence] = []
    is_raw = _is_unpunctuated(placed)
    for index, each in enumerate(placed):
        answered = found[-1] if found else None
        cutter = grammar if is_raw and not each.typed else None
        for quote, line, opens in _pieces(each.turn, cutter):
            sentence = Sentence(quote, line, index, _grammar_for(quote, grammar), roster, day, opens=opens)
            sentence.form, sentence.typed, sentence.unpunctuated = each.turn.form, each.typed, bool(cutter)
            sentence.section, sentence.section_owner = each.title.section, each.title.owner
            sentence.number, sentence.previous = len(found), found[-1] if found else None
            sentence.answers = answered
            _name_the_speaker(sentence, each.turn)
            found.append(sentence)
    mark_all(found)
    return found


def holds_notes(turns: Sequence[Turn], roster: Roster) -> bool:
    """Whether there is more than titles, attendees and an agenda."""
    placed = _place(turns, roster, _grammar(turns))
    said = (each.turn for each in placed if each.title.section not in ("attendees", "aside"))
    return sum(len(turn.text.split()) for turn in said if turn.form != "heading") >= _FEWEST_WORDS


def spoken_turns(turns: Sequence[Turn], roster: Roster) -> list[Turn]:
    return [
        each.turn for each in _place(turns, roster, _grammar(turns)) if each.turn.speaker or not each.typed
    ]


def _grammar(turns: Sequence[Turn], language: Language = "fr") -> Grammar:
    return grammar_of(guess_language(" ".join(turn.text for turn in turns[:200])) or language)


def _place(turns: Sequence[Turn], roster: Roster, grammar: Grammar) -> list[_Placed]:
    titled = list(_under_titles(turns, grammar, roster))
    said = [turn for turn, title in titled if title.section not in ("attendees", "spoken")]
    spoken = [form for form in ("text", "item") if _is_speech([t for t in said if t.form == form], grammar)]

    def is_typed(turn: Turn, section: Section) -> bool:
        return section in ("actions", "decisions") or (section != "spoken" and turn.form not in spoken)

    return [_Placed(turn, title, is_typed(turn, title.section)) for turn, title in titled]


def _name_the_speaker(sentence: Sentence, turn: Turn) -> None:
    if turn.speaker:
        sentence.voice = sentence.roster.person(turn.speaker) or turn.speaker
        sentence.speaker = None if is_anonymous(turn.speaker) else sentence.voice


def _is_speech(turns: Sequence[Turn], grammar: Grammar) -> bool:
    pieces = [piece for turn in turns[:200] for piece in sentences.split(flatten(turn.text[:2000]))]
    signs = sum(bool(grammar["{speech}"].search(piece)) for piece in pieces)
    signs += sum(
        bool(one.speaker and two.speaker) and one.text.endswith("?") for one, two in pairwise(turns[:200])
    )
    rarest = 12 if turns and turns[0].form == "text" else 4
    return signs >= min(2, len(pieces) / 3) and signs * rarest >= len(pieces) > 0


def _grammar_for(text: str, usual: Grammar) -> Grammar:
    found = words(text)
    own, other = (FRENCH, ENGLISH) if usual.language == "fr" else (ENGLISH, FRENCH)
    if (
        other.isdisjoint(found)
        or sum(map(other.__contains__, found)) < 2 * sum(map(own.__contains__, found)) + 2
    ):
        return usual
    return grammar_of("en" if usual.language == "fr" else "fr")


def _is_unpunctuated(placed: Sequence[_Placed]) -> bool:
    speech = " ".join(each.turn.text for each in placed if not each.typed)
    return sum(map(speech.count, ",.?!")) * _LETTERS_A_STOP < len(speech) - _LETTERS_A_STOP


def _pieces(turn: Turn, cutter: Grammar | None) -> Iterator[tuple[str, int, bool]]:
    """Each sentence, its line, and whether it opens an entry. `cutter` is for speech without punctuation."""
    text, position = turn.text.replace("\n", " "), 0
    for number, whole in enumerate([text] if turn.form == "row" else sentences.split(text)):
        parts = [whole] if turn.form == "row" else _SEMICOLON.split(whole)
        parts = [clause for part in parts for clause in _clauses(part, cutter)] if cutter else parts
        for rank, part in enumerate(chain(*map(_bounded, parts))):
            position = text.find(part, position)
            if quote := " ".join(part.split()):
                yield quote, turn.line + turn.text.count("\n", 0, position), number == 0 or rank > 0


def _clauses(text: str, grammar: Grammar) -> Iterator[str]:
    """Cut before each subject, with the small words and the name that lead up to it."""
    flat, start = _CAPITALISED.sub(lambda name: "P" * len(name[0]), text), 0
    flat = "".join(mark if mark == "P" else letter for mark, letter in zip(flat, flatten(text), strict=True))
    for cut in grammar[" {fresh_start}"].finditer(flat):
        before = flat[max(start, cut.start() - _LONGEST_SENTENCE) : cut.start()]
        if not (grammar[r"{lead}(moi|P+)?"].fullmatch(before) or grammar["{unfinished}"].search(before)):
            yield text[start : cut.start()]
            start = cut.start() + 1
    yield text[start:]


def _bounded(text: str) -> list[str]:
    if len(text) <= _LONGEST_SENTENCE:
        return [text]
    return textwrap.wrap(
        text, _LONGEST_SENTENCE, break_on_hyphens=False, replace_whitespace=False, expand_tabs=False
    )


def _under_titles(turns: Sequence[Turn], grammar: Grammar, roster: Roster) -> Iterator[tuple[Turn, _Title]]:
    titles = [_Title("other", 0)]
    for index, turn in enumerate(turns):
        before, after = turns[max(index - 1, 0)], turns[min(index + 1, len(turns) - 1)]
        rank = turn.depth if turn.form == "heading" else 10 + turn.depth if turn.form in _LISTED else 8
        section = None if turn.speaker else _section_named(turn.text, grammar)
        name = turn.text.strip(" :@")
        owner = roster.person(name) if len(name) < 40 and not turn.speaker else None
        introduces = after.form in _LISTED and (after.depth > turn.depth if turn.form in _LISTED else True)
        is_short = len(turn.text) < 60 and not turn.speaker and turn.text[-1] not in ".!?"
        is_title = turn.form == "heading" or (
            bool(section or owner) and introduces
            if turn.form in _LISTED
            else turn.form == "text" and is_short and bool(section or introduces)
        )
        leaves_list = turn.form == "text" and (before.form in _LISTED or turn.line > before.line + 1)
        has_content = (
            index > 0 and leaves_list and (before.speaker or not _section_named(before.text, grammar))
        )
        if is_title or turn.form in _LISTED or has_content:
            kept = [title for title in titles if title.rank < rank]
            # A line that names a person stays under the plain title above it.
            titles = [title for title in titles if title.rank <= rank] if owner and rank == 8 else kept
            titles = titles or [_Title("other", 0)]
        if is_title:
            inherited = titles[-1].section if owner or titles[-1].rank > 1 else "other"
            titles.append(_Title(section or inherited, rank + bool(owner and rank == 8), owner))
            yield Turn(turn.text, turn.line, form="heading"), titles[-1]
        else:
            yield turn, _line_title(turn, titles[-1], grammar)


def _line_title(turn: Turn, title: _Title, grammar: Grammar) -> _Title:
    label, colon, _ = turn.text.partition(":")
    section = _section_named(label, grammar) if colon and not turn.speaker else None
    if section:
        return _Title(section, title.rank)
    is_no_name = title.section == "attendees" and re.search(r"( [a-zà-ÿ'’]+){3}\.$", turn.text[-80:])
    is_prose = turn.form == "text" and (turn.speaker or len(turn.text) > 80 or is_no_name)
    return _Title("other", title.rank) if is_prose and title.section in ("attendees", "aside") else title


def _section_named(text: str, grammar: Grammar) -> Section | None:
    title = re.sub(r"^[\W\d]+|\(.*\)|\W+$", "", flatten(text)).strip() if len(text) < 60 else ""
    return next((name for name in _TITLES if grammar[f"{{{name}}}"].fullmatch(title)), None)


def _people_listed(turn: Turn, title: _Title) -> list[str]:
    if turn.speaker:
        return [turn.speaker]
    if title.section != "attendees" or turn.form == "heading":
        return []
    names = re.split(r"[,;&]| et | and ", re.sub(r"\([^()]*\)", "", turn.text.rpartition(":")[2]))
    return [name.strip(" .@") for name in names if looks_like_a_name(name.strip(" .@"))]
