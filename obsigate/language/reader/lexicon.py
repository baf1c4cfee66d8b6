"""A language's words, loaded from `vocabulary/` on first use."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from obsigate.base.i18n import Language
from obsigate.language.reader.morphology import Form, english_forms, french_forms
from obsigate.language.text import fold

# Elisions and contractions are words of their own: « j'ai », "I'll", "don't".
WORD = (
    r"(?i:\bs'ils?\b|\b(?:[cdjlmnst]|qu|lorsqu|puisqu|jusqu)'(?=[^\W\d]|\[)(?![st]\b)"
    r"|(?<=[\w\]])'(?:s|ll|d|m|re|ve)\b|n't\b|\b(?:can|won|shan)'t\b|[a-z]{1,9}(?=n't\b)|\bf/u\b|\bw/(?:f\b)?)"
    r"|[^\W_]++(?>(?:(?:-(?!(?i:moi|toi|lui|leur|nous|vous|tu|les?|la)\b(?!-[A-ZÉ]))|(?<=(?i:rendez))-"
    r"|_(?=[^\W_])|(?<=\d)[.,:/](?=\d)"
    r"|'(?!(?i:s|ll|d|m|re|ve)\b))[^\W_]++)*)"
)
_PIECE = re.compile(rf"{WORD}|[^\s-]")
LONGEST_PHRASE = 5
_SET_VERBS = ("gonna", "censé", "censée", "censés", "sensé", "supposé", "supposée", "redevable")

Phrase = tuple[str, ...]


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "vocabulary" / f"{name}.toml").read_text("utf-8"))


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in listing.split(",")]


def _phrase(entry: str) -> Phrase:
    """As its words are cut in running text, where an apostrophe has a word on each side."""
    padded = "x" * entry.startswith("'") + entry + "x" * entry.endswith("'")
    return tuple(fold(piece) for piece in _PIECE.findall(padded) if piece != "x")


def _tagged(table: dict[str, str], prefix: str = "") -> dict[Phrase, frozenset[str]]:
    tags = defaultdict[Phrase, frozenset[str]](frozenset)
    for tag, listing in table.items():
        for entry in _entries(listing):
            tags[_phrase(entry)] |= {prefix + tag}
    return dict(tags)


class Lexicon:
    def __init__(self, language: Language) -> None:
        words, verbs = _load(f"words.{language}"), _load(f"verbs.{language}")
        self.language = language
        self.spellings: dict[str, list[str]] = {key: each.split() for key, each in words["spellings"].items()}
        self.words = _tagged(words["words"])
        self.cues = _tagged(words["cues"], "cue:")
        self.titles = _tagged(words["titles"])
        self.helpers = {lemma: mood for mood, each in verbs["helpers"].items() for lemma in _entries(each)}
        self._senses = defaultdict[str, list[tuple[str, list[set[str]]]]](list)
        for sense, listing in verbs["senses"].items():
            for lemma, *needs in map(str.split, _entries(listing)):
                self._senses[lemma].append((sense, [set(fold(need).split("|")) for need in needs]))
        self._forms = defaultdict[str, tuple[Form, ...]](tuple)
        conjugated = list(self._conjugated(verbs))
        for spelling, form in conjugated:
            self._forms[spelling] += (form,)
        for spelling, form in conjugated:  # Without its accents, a word is first read as it is spelt.
            if not spelling.isascii():
                self._forms[fold(spelling)] += (form,)
        for spelling, meaning in verbs["forms"].items():
            lemma, tense = meaning.split()
            self._forms[" ".join(_phrase(spelling))] = (Form(lemma, tense, spelling in ("is", "has", "'s")),)
            self._forms[spelling] = self._forms[" ".join(_phrase(spelling))]
            is_set = " " in spelling or spelling in _SET_VERBS
            self.words[_phrase(spelling)] = self.words.get(_phrase(spelling), frozenset()) | (
                {"set_verb"} if is_set else set()
            )
        self.openings = {phrase[:2] for phrase in (*self.words, *self.cues) if len(phrase) > 1}

    def _conjugated(self, verbs: dict[str, Any]) -> Iterator[tuple[str, Form]]:
        lemmas = dict.fromkeys([*self._senses, *self.helpers])
        if self.language == "fr":
            return (each for lemma in lemmas for each in french_forms(lemma, verbs["conjugation"]))
        irregular = {base: pasts for base, *pasts in map(str.split, _entries(verbs["irregular"]["verbs"]))}
        return (each for lemma in lemmas for each in english_forms(lemma, irregular))

    def forms(self, written: str, key: str) -> tuple[Form, ...]:
        if written == "à":
            return ()
        return (not written.isascii() and self._forms.get(written)) or self._forms.get(key, ())

    def sense(self, lemma: str, following: Sequence[str]) -> str:
        """The class of a verb, given the words after it; `unknown` for a verb that is not listed."""
        fitting = [
            (sense == "idiom", len(needs), sense != "other", sense)
            for sense, needs in self._senses.get(lemma, ())
            if _in_order(needs, following)
        ]
        return max(fitting)[-1] if fitting else "other" if lemma in self.helpers else "unknown"


def _in_order(needs: list[set[str]], following: Sequence[str]) -> bool:
    if needs and needs[0].isdisjoint(following[:4]):
        return False
    remaining = iter(following)
    return all(any(word in need for word in remaining) for need in needs)


@cache
def lexicon_of(language: Language) -> Lexicon:
    return Lexicon(language)
