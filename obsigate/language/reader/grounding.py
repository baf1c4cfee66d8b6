"""Grounding: a model may point at the source, but every word, name and date that passes is the source's."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from obsigate.language import sentences
from obsigate.language.dates import find_deadline
from obsigate.language.links import find_links, without_links
from obsigate.language.names import name_key
from obsigate.language.reader.model import MAYBE, ME, SURE, Act, Context, Finding, Segment
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.tokens import Token, has, stem_of, tokenize
from obsigate.language.text import fold, lexicon, words

_WORD = re.compile(r"[^\W_]+")
_CLAUSE_BREAK = re.compile(r"[;,] |\b(?:et|mais|puis|and|but|then)\b", re.IGNORECASE)
_MYSELF = lexicon("me moi i je myself")
_NO_REFUSAL = re.compile(
    r"\b(?:pas (?:\w+ ){0,2}oubli\w+|oubli\w+ pas|pas de (?:souci|probleme)|manquerai pas"
    r"|(?:pas encore|(?:toujours|tjs) pas)|(?:t|not|never) forget|not (?:yet|later)|still \w+ t)\b"
)


class Dropped(StrEnum):
    QUOTE = "quote"  # not in the source
    OWNER = "owner"  # neither named nor the one who speaks
    PERSON = "person"  # the other party is not named
    DOUBT = "doubt"  # the source denies it


@dataclass(frozen=True)
class Assertion:
    """What a model says. It is never asked for a date."""

    act: Act
    quote: str
    what: str = ""
    who: str | None = None
    to: str | None = None


class Quoted(NamedTuple):
    segment: Segment
    line: int
    sentence: str
    clause: str  # the quote, widened so that it cannot leave out a "not"


def ground(
    claim: Assertion, segments: Sequence[Segment], context: Context, before: str = ""
) -> Finding | Dropped:
    """The finding that a claim amounts to. It is only a maybe if the source is less sure than the claim.

    `before` is the text just above, where "she" or « lui » may be named.
    """
    verdicts = [_judged(claim, quoted, context, before) for quoted in locate(claim.quote, segments)]
    findings = (each for each in verdicts if isinstance(each, Finding))
    return next(findings, verdicts[0] if verdicts else Dropped.QUOTE)


def locate(quote: str, segments: Sequence[Segment]) -> Iterator[Quoted]:
    """Each segment that holds a quote, whatever its case, accents, punctuation and link marks."""
    wanted = words(without_links(quote))
    for segment in segments if wanted else ():
        text = unicodedata.normalize("NFC", without_links(segment.text))
        found = list(_WORD.finditer(text))
        folded = [fold(word[0]) for word in found]
        first = next((at for at in range(len(folded)) if folded[at : at + len(wanted)] == wanted), None)
        if first is not None and (len(wanted) > 1 or len(folded) == 1):
            yield _widened(segment, text, found[first].start(), found[first + len(wanted) - 1].end())


def is_grounded(text: str, source: str) -> bool:
    """Whether a text only uses the source's words, in their order, and adds or drops no "not"."""
    known = map(_forms, tokenize(source)[0])
    said = [token for token in tokenize(text)[0] if token.is_content]
    in_order = all(any(_forms(token) & other for other in known) for token in said)
    return bool(said) and in_order and _is_denied(text) == _is_denied(source)


def _forms(token: Token) -> set[str]:
    """A name or a number must be the same. Other words may be inflected."""
    is_name = token.start > 0 and token.text[0].isupper()
    return {token.key} if is_name else {token.key, stem(token.text), stem_of(token)}


def _widened(segment: Segment, text: str, start: int, end: int) -> Quoted:
    line, text = segment.line + text.count("\n", 0, start), text.replace("\n", " ")
    opening = closing = 0
    for sentence in sentences.split(text):
        at = text.index(sentence, closing)
        opening, closing = at if at <= start else opening, at + len(sentence)
        if closing >= end:
            break
    breaks = list(_CLAUSE_BREAK.finditer(text, opening, closing))
    left = max((each.end() for each in breaks if each.end() <= start), default=opening)
    right = min((each.start() for each in breaks if each.start() >= end), default=closing)
    return Quoted(segment, line, " ".join(text[opening:closing].split()), text[left:right].strip(" ."))


def _judged(claim: Assertion, quoted: Quoted, context: Context, before: str) -> Finding | Dropped:
    segment, day = quoted.segment, quoted.segment.day
    denied = [_is_denied(clause) for clause in _CLAUSE_BREAK.split(quoted.clause) if words(clause)]
    may_be_negative = claim.act in ("decision", "cancelled", "fact")
    if all(denied) and not may_be_negative:
        return Dropped.DOUBT
    who, to = (name and _party(name, quoted, context, before) for name in (claim.who, claim.to))
    if claim.who and not who:
        return Dropped.OWNER
    if claim.to and not to:
        return Dropped.PERSON
    clauses = [quoted.clause, *_CLAUSE_BREAK.split(quoted.sentence)]
    is_faithful = any(is_grounded(claim.what, clause) for clause in clauses)
    doubts = {
        "reworded": bool(claim.what) and not is_faithful,
        "partly denied": any(denied) and not may_be_negative and not is_faithful,
        "conditional": has(tokenize(quoted.sentence)[0], "if", "cue:doubt"),
        "question": quoted.sentence.endswith("?") and claim.act != "request",
    }
    deadline = day and (find_deadline(quoted.clause, day) or find_deadline(segment.due, day))
    return Finding(
        claim.act,
        " ".join((claim.what if is_faithful else quoted.clause).split()),
        quoted.sentence,
        quoted.line,
        who=(who,) if who else (),
        to=to or None,
        deadline=deadline or None,
        day=day,
        score=MAYBE if any(doubts.values()) else SURE,
        speaker=segment.speaker,
        is_checkbox=segment.box is not None,
        evidence=("model", *(name for name, holds in doubts.items() if holds)),
    )


def _is_denied(text: str) -> bool:
    return has(tokenize(text)[0], "not") and not _NO_REFUSAL.search(" ".join(words(text)))


def _party(name: str, quoted: Quoted, context: Context, before: str) -> str | None:
    """Whom the source names that the claim may mean. A model does not get to choose which Marie it is."""
    segment, tokens = quoted.segment, tokenize(quoted.sentence)[0]
    is_me = fold(name) in _MYSELF or name_key(name) in map(name_key, context.me)
    if is_me and ME in (segment.speaker, segment.addressee, *segment.owners):
        return ME  # The user's own notes often leave out "I".
    for party, pronouns in ((segment.speaker, ("i", "me", "my")), (segment.addressee, ("you", "thee"))):
        if party and has(tokens, *pronouns) and (named := _named(name, party)):
            return ME if is_me else party if len(named) < len(party) else named
    around = [quoted.sentence, *segment.owners, *reversed(segment.above), segment.about or ""]
    if context.genre != "speech":  # A typed line is short, and says who it is about once.
        around += [without_links(segment.text), *(segment.attendees if len(segment.attendees) == 1 else ())]
    around += [before] if has(tokens, "he", "him") else []
    for spelling in context.me if is_me else [name]:
        if named := next(filter(None, (_named(spelling, without_links(each)) for each in around)), None):
            return ME if is_me else _as_linked(named, segment)
    return None


def _named(name: str, text: str) -> str | None:
    """As much of a name as the text writes. "Rose" is not in "rose", and « la banque » must be whole."""
    wanted = _WORD.findall(without_links(name))
    proper = {name_key(word) for word in wanted if not word.islower()}
    found = list(_WORD.finditer(text))
    keys, whole = [name_key(word[0]) for word in found], list(map(name_key, wanted))
    for at in range(len(found)):
        if (
            whole
            and keys[at : at + len(whole)] == whole
            and not (proper and found[at][0].islower() and len(whole) == 1)
        ):
            return text[found[at].start() : found[at + len(whole) - 1].end()]
    run: list[re.Match[str]] = []
    for word, key in zip(found, keys, strict=True):
        if key in proper and not word[0].islower():
            run.append(word)
        elif run:
            break
    return text[run[0].start() : run[-1].end()] if run else None


def _as_linked(name: str, segment: Segment) -> str:
    """A link says which note is meant."""
    links = (link for text in (segment.text, *segment.owners, *segment.above) for link in find_links(text))
    return next((f"[[{link.target}]]" for link in links if not link.web and link.shown == name), name)
