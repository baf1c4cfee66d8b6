"""Finding the words that introduce a promise, a request or a need."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from obsigate.language.minutes.grammar import CuePatterns, Grammar, group
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.verbs import Tense, Verb, verb_at

# The cues of the grammar, the surest first, with the tense of the verb that must follow.
TENSES: dict[str, Tense | None] = {
    "take": None,
    "charge": None,
    "ask": "base",
    "ask_that": "present",
    "ask_would": "conditional",
    "order": "base",
    "need_that": "present",
    "need": "base",
    "call": "base",
    "will": "base",
    "can": "base",
    "meant": "base",
    "suggest": "base",
    "given": None,
    "owing": None,
    "future": "future",
    "ongoing": "gerund",
    "present": "present",
    "call_present": "present",
    "pending": None,
    "passive": None,
    "pending_typed": None,
    "imperative": "imperative",
}
WHOLE_CLAUSE = ("given", "pending", "passive", "pending_typed")  # the action's words come before these


@dataclass(frozen=True)
class Cue:
    name: str
    start: int
    end: int
    who: tuple[int, int] | None
    participle: tuple[int, int] | None
    verb: Verb | None

    def overlaps(self, other: "Cue") -> bool:
        return all(
            one.start < (two.verb.end if two.verb else two.end) for one, two in ((self, other), (other, self))
        )


def find_cues(sentence: Sentence) -> list[Cue]:
    found: list[Cue] = []
    for name, first, last in _matches(sentence):
        tense = TENSES[name]
        verb = verb_at(sentence, last.end(), tense) if tense else None
        if tense and not (verb and (verb.is_known or tense != "imperative")):
            continue
        cue = Cue(name, first.start(), last.end(), group(first, "who"), group(last, "verb"), verb)
        if not any(map(cue.overlaps, found)) and not _is_embedded(sentence, cue):
            found.append(cue)
    return sorted(found, key=lambda cue: cue.start)


def _matches(sentence: Sentence) -> Iterator[tuple[str, re.Match[str], re.Match[str]]]:
    """Each cue, with the matches that open and close it."""
    grammar, marked, sieve, number = sentence.grammar, sentence.marked, sentence.sieve, sentence.number
    subjects = None
    for name, (opening, anywhere, predicate) in _patterns(grammar, sentence.typed):
        if opening and sieve[opening][number] and (match := grammar[opening].match(marked)):
            yield name, match, match
        if anywhere and sieve[anywhere][number]:
            for match in grammar[anywhere].finditer(marked):
                yield name, match, match
        if predicate and sieve[predicate][number]:
            if subjects is None:
                subjects = list(grammar[r"(?<![\w-]){subject}"].finditer(marked))
            for subject in subjects:
                if match := grammar[predicate].match(marked, subject.end()):
                    yield name, subject, match


@cache
def _patterns(grammar: Grammar, typed: bool) -> list[tuple[str, CuePatterns]]:
    unused = "imperative" if typed else "pending_typed"
    return [(name, grammar.cue(name)) for name in TENSES if name != unused]


def _is_embedded(sentence: Sentence, cue: Cue) -> bool:
    """As in "the day when I'll send it"; but "she said that she would send it" does promise."""
    before, grammar = sentence.marked[max(0, cue.start - 40) : cue.start], sentence.grammar
    if cue.name == "pending_typed" and sentence.is_past:
        return True
    if not before or cue.name in WHOLE_CLAUSE:
        return False
    if cue.name == "ask":
        return bool(grammar[r"\b{asking} $"].search(before))
    return bool(grammar["{embedding}"].search(before) and not grammar["{reporting}"].search(before))
