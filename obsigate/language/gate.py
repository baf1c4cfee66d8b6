"""The gate: a model may point at the source, but every word, name and date that passes is the source's."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from obsigate.language import sentences
from obsigate.language.common_words import ENGLISH, FRENCH
from obsigate.language.dates import DateMention, find_dates, find_deadline
from obsigate.language.names import name_key
from obsigate.language.text import fold, lexicon, words

# The user, as a speaker and as an owner.
ME = "me"

_WORD = re.compile(r"[^\W_]+")
_CLAUSE_BREAK = re.compile(r"[;,] |\b(?:et|mais|puis|and|but|then)\b", re.IGNORECASE)
_FIRST_PERSON = lexicon("je j moi m me mon ma mes i my mine")
_NEGATIONS = lexicon("pas jamais aucun aucune not never no t cannot")
_NOT_A_REFUSAL = re.compile(
    r"\b(?:pas (?:\w+ ){0,2}oubli\w+|oubli\w+ pas|pas de (?:souci|probleme)|manquerai pas|pas encore"
    r"|(?:t|not|never) forget|no (?:problem|worries|later)|not (?:yet|later))\b"
)
_CONDITION = re.compile(r"\b(?:si|if|unless|peut etre|maybe|perhaps|might)\b")


class Dropped(StrEnum):
    QUOTE = "quote"  # not in the source
    OWNER = "owner"  # neither named nor the labelled speaker
    PERSON = "person"  # the other party is not named
    DOUBT = "doubt"  # the source denies it, asks it or makes it conditional


@dataclass(frozen=True)
class Line:
    text: str
    speaker: str | None = None


@dataclass(frozen=True)
class Claim:
    """What a model says. It is never asked for a date."""

    quote: str
    action: str
    owner: str | None = None
    other: str | None = None


@dataclass(frozen=True)
class Passed:
    line: int  # an index in the source
    sentence: str
    action: str
    owner: str | None
    other: str | None
    deadline: DateMention | None


@dataclass(frozen=True)
class Quoted:
    line: int
    sentence: str
    clause: str  # the quote, widened so that it cannot leave out a "not"


def check(claim: Claim, source: Sequence[Line], day: date) -> Passed | Dropped:
    quoted = locate(claim.quote, source)
    if quoted is None:
        return Dropped.QUOTE
    if _is_doubtful(quoted):
        return Dropped.DOUBT
    speaker = source[quoted.line].speaker
    owner = claim.owner and _owner(claim.owner, quoted, speaker)
    if claim.owner and not owner:
        return Dropped.OWNER
    other = claim.other and (ME if claim.other == ME == speaker else _named(claim.other, quoted.sentence))
    if claim.other and not other:
        return Dropped.PERSON
    action = claim.action.strip() if is_grounded(claim.action, quoted.sentence) else quoted.clause
    deadline = find_deadline(quoted.clause, day)
    return Passed(quoted.line, quoted.sentence, action, owner or None, other or None, deadline)


def locate(quote: str, source: Sequence[Line]) -> Quoted | None:
    """Find a quote, whatever its case, accents and punctuation. One that two people said is nobody's."""
    wanted = words(quote)
    if len(wanted) < 2:
        return None
    found = [each for index, line in enumerate(source) if (each := _quoted_in(line.text, wanted, index))]
    return found[0] if len({source[each.line].speaker for each in found}) == 1 else None


def is_grounded(text: str, source: str) -> bool:
    """Whether a rewording only uses the source's words, numbers and dates, and adds or drops no "not"."""
    said, known = words(text), set(words(source))
    stems = {word[:3] for word in known if word.isalpha()}
    names = {fold(word) for word in _WORD.findall(text)[1:] if word[0].isupper()}
    inflected = [word for word in said if word not in known and word not in FRENCH and word not in ENGLISH]
    return (
        bool(said)
        and all(word.isalpha() and word[:3] in stems and word not in names for word in inflected)
        and _days(text) <= _days(source)
        and _is_negative(text) == _is_negative(source)
    )


def _days(text: str) -> set[date | None]:
    any_day = date(2026, 1, 1)
    return {mention.day for mention in find_dates(text, any_day)}


def _quoted_in(text: str, wanted: list[str], index: int) -> Quoted | None:
    text = unicodedata.normalize("NFC", text)
    if " ".join(wanted) not in " ".join(words(text)):
        return None
    tokens = list(_WORD.finditer(text))
    folded = [fold(token[0]) for token in tokens]
    first = next((at for at in range(len(folded)) if folded[at : at + len(wanted)] == wanted), None)
    if first is None:
        return None
    start, end = tokens[first].start(), tokens[first + len(wanted) - 1].end()
    opening, closing = _sentences_around(text, start, end)
    breaks = list(_CLAUSE_BREAK.finditer(text, opening, closing))
    left = max((each.end() for each in breaks if each.end() <= start), default=opening)
    right = min((each.start() for each in breaks if each.start() >= end), default=closing)
    return Quoted(index, text[opening:closing], text[left:right].strip(" ."))


def _sentences_around(text: str, start: int, end: int) -> tuple[int, int]:
    opening = closing = 0
    for sentence in sentences.split(text):
        at = text.index(sentence, closing)
        opening, closing = at if at <= start else opening, at + len(sentence)
        if closing >= end:
            break
    return opening, closing


def _is_negative(text: str) -> bool:
    return not _NEGATIONS.isdisjoint(_NOT_A_REFUSAL.sub("", _negation_words(text)).split())


def _negation_words(text: str) -> str:
    """In French, « t' » is a pronoun and not the end of "won't"."""
    return " ".join(words(re.sub(r"\bt'|-t-", " ", fold(text))))


def _is_doubtful(quoted: Quoted) -> bool:
    conditional = _CONDITION.search(" ".join(words(quoted.sentence)))
    return bool(conditional) or quoted.sentence.endswith("?") or _is_negative(quoted.clause)


def _owner(name: str, quoted: Quoted, speaker: str | None) -> str | None:
    if name == ME == speaker:  # the user's own notes often leave out "I"
        return ME
    is_speaker = speaker and set(name_key(name).split() or [""]) <= set(name_key(speaker).split())
    if is_speaker and not _FIRST_PERSON.isdisjoint(words(quoted.sentence)):
        return speaker
    return _named(name, quoted.sentence)


def _named(name: str, sentence: str) -> str | None:
    """As much of a name as the sentence writes: a model does not get to choose which Marie it is."""
    wanted = set(name_key(name).split())
    run: list[re.Match[str]] = []
    for token in _WORD.finditer(sentence):
        if name_key(token[0]) in wanted and (run or not token[0].islower()):
            run.append(token)
        elif run:
            break
    return sentence[run[0].start() : run[-1].end()] if run and name != ME else None
