"""Telling a verb by its ending, and giving it back in the infinitive."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from obsigate.language.minutes.grammar import Grammar
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.text import fold

Tense = Literal["base", "future", "present"]

_FRENCH_INFINITIVE = re.compile(
    r"\w+(?:(?<!i)er|fier|(?<![oa])ir|[nru]dre|[ea]ttre|clure|uire|crire|suivre|traire)"
    r"|(?:re|de)?(?:faire|lire|dire)|\w*voir|etre"
)
_FRENCH_FUTURE = re.compile(r"(\w+r)(?:ai|as|a|ons|ez|ont|ait)")
_NOT_A_BASE_FORM = re.compile(r"\w+(?:[^e]ed|[^sui]s)|\w{3,}ing")


@dataclass(frozen=True)
class Verb:
    start: int
    end: int
    infinitive: str
    grammar: Grammar

    def is_in(self, *classes: str) -> bool:
        return fold(self.infinitive) in self.grammar.words(*classes)

    @property
    def is_known(self) -> bool:
        return self.is_in("errands", "work")


def verb_at(sentence: Sentence, position: int, tense: Tense) -> Verb | None:
    """The verb that follows `position` and its object pronouns, provided that it is in that tense."""
    grammar = sentence.grammar
    found = grammar[
        r" ?{clitics}(?P<word>[a-z]+(-(?!(moi|nous|lui|leur|les?|la|tu|vous)\b)[a-z]+)?)\b"
    ].match(sentence.marked, position)
    if not found:
        return None
    start, end = found.span(found.lastindex or 0)
    word, written = sentence.marked[start:end], sentence.text[start:end].lower()
    infinitive = (_french if grammar.language == "fr" else _english)(word, written, tense, grammar)
    return Verb(start, end, infinitive, grammar) if infinitive else None


def is_idle(verb: Verb, sentence: Sentence, position: int) -> bool:
    """Whether it is a verb of state, opinion or talk, alone or with the word beside it."""
    idle, name = verb.grammar.words("idle"), fold(verb.infinitive)
    after = re.findall(r"[a-z]+|[A-Z]", sentence.marked[verb.end : verb.end + 20].replace("qu'", "que "))
    beside = [*after[:1], "+".join(after[:2]), *sentence.marked[position : verb.start].split()]
    return name in idle or any(f"{name}+{word}" in idle for word in beside)


def _english(word: str, written: str, tense: Tense, grammar: Grammar) -> str | None:
    known = grammar.words("errands", "work", "light")
    if tense != "base":
        return next((base for base in _candidates(word, tense, grammar) if base in known), None)
    if word in known:
        return word
    if word.endswith("ing"):  # "would you mind writing"
        return _english(word, written, "future", grammar)
    return None if word in grammar.stop_words or _NOT_A_BASE_FORM.fullmatch(word) else word


def _french(word: str, written: str, tense: Tense, grammar: Grammar) -> str | None:
    known = _french_verbs(grammar)
    if tense == "base":
        is_verb = _FRENCH_INFINITIVE.fullmatch(word) and word not in grammar.words("not_verbs")
        return written if is_verb or word in grammar.words("ier_verbs", "work", "errands") else None
    if tense == "present":
        if written.endswith(("é", "és", "ée", "ées")) or word in grammar.stop_words - {"fais", "fait"}:
            return None
        found = next(
            filter(None, (known.get(_key(base)) for base in _candidates(word, tense, grammar))), None
        )
        return found or (written + "r" if len(word) > 4 and word.endswith("e") else None)
    future = _FRENCH_FUTURE.fullmatch(word)
    # « Il prépare » and « préparez » also have an r before their ending.
    if not future or any(_key(future[1] + ending) in known for ending in ("er", "ir")):
        return None
    found = next(
        filter(None, (known.get(_key(base)) for base in _candidates(future[1], tense, grammar))), None
    )
    stem = written[: len(future[1])]
    return found or (stem if stem.endswith(("er", "ir")) else stem + "e" if stem[-2] in "dt" else None)


def _candidates(word: str, tense: Tense, grammar: Grammar) -> list[str]:
    return [word.removesuffix(old) + new for old, new in grammar.endings(tense) if word.endswith(old)]


@cache
def _french_verbs(grammar: Grammar) -> dict[str, str]:
    spelt = grammar.words("errands", "work", "light", "ier_verbs", "idle").values()
    return {_key(fold(verb)): verb for entry in spelt for verb in entry.split("+")[:1]}


def _key(verb: str) -> str:
    """The same for « appeler » and « appeller », « envoyer » and « envoier »."""
    return re.sub(r"(l|t)\1(?=er$)", r"\1", verb).replace("yer", "ier")
