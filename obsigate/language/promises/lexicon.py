"""A language's words, loaded from `vocabulary/` on first use."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from obsigate.language.common_words import Language
from obsigate.language.promises.morphology import Form, english_forms, french_forms, guessed_forms, sound
from obsigate.language.text import fold

# Elisions and contractions are words of their own: « j'ai », "I'll", "don't".
WORD = (
    r"(?i:\b(?:[cdjlmnst]|qu|lorsqu|puisqu|jusqu)'(?=[^\W\d]|\[)(?![st]\b)"
    r"|(?<=[\w\]])'(?:s|ll|d|m|re|ve)\b|n't\b|(?:can|won|shan)'t\b|[a-z]{1,9}(?=n't\b)|w/f?)"
    r"|\w++(?>(?:(?:-|(?<=\d)[.,:/](?=\d)|'(?!(?i:s|ll|d|m|re|ve)\b))\w++)*)"
)
_PIECE = re.compile(rf"{WORD}|\S")
LONGEST_PHRASE = 6
_NO_TAGS = frozenset[str]()


def _read(*path: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("vocabulary", *path).read_text(encoding="utf-8"))


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in listing.split(",")]


def _spaced(phrase: str) -> str:
    """A phrase as its words are cut in running text, where an apostrophe has a word on each side."""
    if phrase.replace(" ", "").isalpha() and "x" not in (pieces := phrase.split()):
        return " ".join(pieces)
    padded = "x" * phrase.startswith("'") + phrase + "x" * phrase.endswith("'")
    return " ".join(piece for piece in _PIECE.findall(padded) if piece != "x")


def _by_lemma(classes: dict[str, str]) -> dict[str, set[str]]:
    found = defaultdict[str, set[str]](set)
    for name, listing in classes.items():
        for lemma in _entries(listing):
            found[lemma].add(name)
    return dict(found)


class _Table:
    """Phrases and their tags. A phrase is found without its accents, unless that spells another one."""

    def __init__(self, classes: dict[str, str]) -> None:
        exact, folded = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for tag, listing in classes.items():
            for phrase in map(_spaced, _entries(listing)):
                exact[phrase].add(tag)
                folded[fold(phrase)].add(tag)
        self._tags = {phrase: frozenset(tags) for phrase, tags in (folded | exact).items()}
        self._exact = set(exact)
        self.openings = {phrase.split()[0] for phrase in folded if " " in phrase}

    def __getitem__(self, phrase: str) -> frozenset[str]:
        if tags := self._tags.get(phrase):
            return tags
        plain = phrase.lower() if phrase.isascii() else fold(phrase)
        if plain not in self._tags or (plain in self._exact and phrase.endswith(("é", "û"))):  # « livré »
            return _NO_TAGS
        return self._tags[plain]


class Lexicon:
    def __init__(self, language: Language) -> None:
        words, verbs = _read(language, "words.toml"), _read(language, "verbs.toml")
        self.language = language
        self.classes = _Table(words["classes"] | {"set_verb": ",".join(verbs["forms"])})
        self.cues = _Table(words["cues"])
        self.spellings: dict[str, str] = words["spellings"]
        self._helpers, self._kinds = _by_lemma(verbs["helpers"]), _by_lemma(verbs["kinds"])
        self._senses = defaultdict[str, list[tuple[str, list[set[str]]]]](list)
        for sense, listing in verbs["classes"].items():
            for lemma, *needs in map(str.split, _entries(listing)):
                self._senses[lemma].append((sense, [set(fold(need).split("|")) for need in needs]))
        self._forms = defaultdict[str, tuple[Form, ...]](tuple)
        for spelling, form in self._conjugated(verbs):
            for key in {spelling, fold(spelling)}:
                self._forms[key] += (form,)
        for spelling, meaning in verbs["forms"].items():
            lemma, tense = meaning.split()
            for key in {_spaced(spelling), fold(_spaced(spelling))}:
                self._forms[key] = (Form(lemma, tense, spelling in ("is", "has", "'s")),)

    @cached_property
    def sounds(self) -> dict[str, tuple[Form, ...]]:
        sounds = defaultdict[str, tuple[Form, ...]](tuple)
        for spelling, forms in self._forms.items():
            sounds[sound(spelling)] += forms
        return sounds

    def _conjugated(self, verbs: dict[str, Any]) -> Iterator[tuple[str, Form]]:
        lemmas = dict.fromkeys([*self._senses, *self._helpers])
        if self.language == "fr":
            return (each for lemma in lemmas for each in french_forms(lemma, verbs["conjugation"]))
        irregular = {base: pasts for base, *pasts in map(str.split, _entries(verbs["irregular"]["verbs"]))}
        return (each for lemma in lemmas for each in english_forms(lemma, irregular))

    def forms(self, word: str) -> tuple[Form, ...]:
        if word == "à":
            return ()
        return self._forms.get(word) or self._forms.get(fold(word), ())

    def guess(self, word: str) -> tuple[Form, ...]:
        """An unknown word in a verb's place: a misspelt verb, or a new one."""
        key = fold(word)
        swaps = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(1, min(len(key), 20) - 1))
        swapped = next((self._forms[each] for each in swaps if each in self._forms), ())
        alike = self.sounds.get(sound(key), ()) if self.language == "fr" and key == word else ()
        return alike or swapped or guessed_forms(word, self.language)

    def helps(self, lemma: str) -> set[str]:
        """The moods that a verb can give to the next one."""
        return self._helpers.get(lemma, set())

    def kinds(self, lemma: str) -> set[str]:
        return self._kinds.get(lemma, set())

    def sense(self, lemma: str, following: Sequence[str]) -> str:
        """The class of a verb, given the words after it; `unknown` for a verb that is not listed."""
        fitting = [
            (sense == "idiom", len(needs), sense != "other", sense)
            for sense, needs in self._senses.get(lemma, ())
            if _in_order(needs, following)
        ]
        if fitting:
            return max(fitting)[-1]
        return "other" if lemma in self._helpers else "unknown"


def _in_order(needs: list[set[str]], following: Sequence[str]) -> bool:
    remaining = iter(following)
    return all(any(word in need for word in remaining) for need in needs)


def load_all() -> object:
    return lexicon_of("fr").sounds, lexicon_of("en"), proper_nouns()


@cache
def lexicon_of(language: Language) -> Lexicon:
    return Lexicon(language)


@cache
def proper_nouns() -> _Table:
    return _Table(_read("names.toml")["classes"])
