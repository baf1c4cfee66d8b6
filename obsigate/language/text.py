"""Comparing words the way people do: without case, accents or typographic variants."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\ufe0e\ufe0f]")
_VARIANTS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "œ": "oe", "æ": "ae", "‐": "-"})
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return bare if bare.isascii() else bare.translate(_VARIANTS)


def words(text: str) -> list[str]:
    """The folded words of a text, without punctuation or emoji."""
    return _WORD.findall(fold(text))


def lexicon(entries: str) -> frozenset[str]:
    """A set of words, written as running text."""
    return frozenset(entries.split())


def listed(entries: str) -> list[str]:
    """The same, when the order matters."""
    return entries.split()
