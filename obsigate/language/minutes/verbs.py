"""Telling a verb by its ending, and giving it back in the infinitive."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from obsigate.language.minutes.grammar import Grammar
from obsigate.language.minutes.sentence import Sentence, stem
from obsigate.language.text import fold

Tense = Literal["base", "future", "conditional", "present", "gerund", "participle", "imperative"]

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
        return self.is_in("errands", "work", "light")

    @property
    def is_work(self) -> bool:
        return self.is_in("errands", "work") and not self.is_in("light")

    @property
    def topic(self) -> frozenset[str]:
        return frozenset(() if self.is_in("light") else [stem(fold(self.infinitive))])


def verb_at(sentence: Sentence, position: int, tense: Tense) -> Verb | None:
    """The verb that follows `position` and its object pronouns, provided that it is in that tense."""
    found = sentence.grammar[r" ?{clitics}(?P<word>{word})"].match(sentence.marked, position)
    return _verb(sentence, *found.span(1), tense) if found else None


def participle_at(sentence: Sentence, start: int, end: int) -> Verb | None:
    """The verb of "needs to be sent", "needs sending", « est à envoyer » or « doit être envoyé »."""
    verbs = filter(None, (_verb(sentence, start, end, tense) for tense in ("participle", "base")))
    return next((verb for verb in verbs if verb.is_known or verb.grammar.language == "fr"), None) or (
        Verb(start, end, sentence.marked[start:end], sentence.grammar)
        if sentence.marked[start:end].endswith(("ed", "ing"))
        or (sentence.marked[:start].endswith("etre ") and re.search("ée?s?$", sentence.text[start:end]))
        else None
    )


def is_idle(verb: Verb, sentence: Sentence, position: int) -> bool:
    """Whether it is a verb of state, opinion or talk, alone or with the word beside it."""
    idle, name = verb.grammar.words("idle"), fold(verb.infinitive)
    after = re.findall(r"[a-z]+|[A-Z]+", sentence.marked[verb.end : verb.end + 20].replace("qu'", "que "))
    beside = [*after[:1], "+".join(after[:2]), *sentence.marked[position : verb.start].split()]
    if verb.grammar["{raising}"].match(sentence.marked, verb.start):
        return False
    return name in idle or any(f"{name}+{word}" in idle for word in beside)


def _verb(sentence: Sentence, start: int, end: int, tense: Tense) -> Verb | None:
    infinitive = _infinitive(sentence.text[start:end].lower(), tense, sentence.grammar)
    return Verb(start, end, infinitive, sentence.grammar) if infinitive else None


@lru_cache(maxsize=10_000)
def _infinitive(written: str, tense: Tense, grammar: Grammar) -> str | None:
    return (_french if grammar.language == "fr" else _english)(fold(written), written, tense, grammar)


def _english(word: str, written: str, tense: Tense, grammar: Grammar) -> str | None:
    if (
        tense == "gerund"
        and word.endswith("ing")
        and word not in grammar.stop_words
        and word not in grammar.words("whereabouts")
    ):
        return _known(word, tense, grammar) or word
    if tense not in ("base", "imperative"):
        return _known(word, tense, grammar)
    if word in _verbs(grammar):
        return word
    if word.endswith("ing") and tense == "base":  # "would you mind writing"
        return _known(word, "gerund", grammar)
    return None if word in grammar.stop_words or _NOT_A_BASE_FORM.fullmatch(word) else word


def _french(word: str, written: str, tense: Tense, grammar: Grammar) -> str | None:
    if tense == "base":
        is_verb = _FRENCH_INFINITIVE.fullmatch(word) and word not in grammar.words("not_verbs")
        return written if is_verb or word in grammar.words("ier_verbs", "work", "errands") else None
    if tense == "participle":
        return _known(word.removesuffix("s"), tense, grammar)
    if tense == "conditional":
        root = word[:-3]  # less « ais » or « iez »
        return _french_future(root + "a", written, grammar)
    if tense == "future":
        return _french_future(word, written, grammar)
    is_participle = written.endswith(("é", "és", "ée", "ées")) and not word.endswith(("cree", "crees"))
    if is_participle or (word in grammar.stop_words and word not in ("fais", "fait")):
        return None
    again = _known(word[2:], "present", grammar) if word.startswith("re") else None  # « retransmets »
    return (
        _known(word, "present", grammar)
        or (again and written[:2] + again)
        or (written + "r" if len(word) > 3 and word.endswith("e") else None)
    )


def _french_future(word: str, written: str, grammar: Grammar) -> str | None:
    future = _FRENCH_FUTURE.fullmatch(word)
    # « Préparez » and « ouvrons » also have an r before their ending.
    if not future or any(_key(future[1] + ending) in _verbs(grammar) for ending in ("er", "ir")):
        return None
    root = written[: len(future[1])]
    regular = root if root.endswith(("er", "ir")) else root + "e" if root.endswith(("dr", "ttr")) else None
    return _known(future[1], "future", grammar) or regular


def _known(word: str, tense: Tense, grammar: Grammar) -> str | None:
    for old, new in grammar.endings.get(tense, []):
        if word.endswith(old) and (verb := _verbs(grammar).get(_key(word.removesuffix(old) + new))):
            return verb
    return None


@cache
def _verbs(grammar: Grammar) -> dict[str, str]:
    spelt = grammar.words("errands", "work", "light", "ier_verbs", "idle").values()
    return {_key(fold(verb)): verb for entry in spelt for verb in entry.split("+")[:1]}


def _key(verb: str) -> str:
    """The same for « appeler » and « appeller », « envoyer » and « envoier »."""
    single = verb[:-3] + "er" if verb.endswith(("eller", "etter")) else verb
    return single.replace("yer", "ier")
