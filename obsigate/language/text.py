"""Comparing words without case, accents or typographic variants, and telling French from English."""

import re
import unicodedata
from itertools import pairwise

from obsigate.base.i18n import Language

# Soft hyphens, zero-width spaces and direction marks. Joiners stay, as emoji and Persian need them.
_UNSEEN = "\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff"
DEBRIS = re.compile(rf"[\x00-\x08\x0e-\x1f\x7f{_UNSEEN}](?:(?<=\x1b)\[[\d;]{{0,20}}m)?")
_ACCENTS = re.compile(f"[\u0300-\u036f\ufe0e\ufe0f{_UNSEEN}]")
_VARIANTS = str.maketrans({"’": "'", "‘": "'", "ʼ": "'", "œ": "oe", "æ": "ae", "‐": "-"})
_WORD = re.compile(r"[^\W_]+")
_HIDDEN = re.compile(
    r"^[ \t>]*+(?:[-*] )?(?P<fence>```|~~~)[^`\n]*\n.*?(?:^[ \t>]*+(?P=fence)[^\n]*|\Z)|<!--.*?(?:-->|\Z)"
    r"|^%%(?![^\n]*%%).*?(?:%%|\Z)|%%[^\n]{0,2000}?%%|<%.*?(?:%>|\Z)",
    re.MULTILINE | re.DOTALL,
)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return bare if bare.isascii() else bare.translate(_VARIANTS)


def legible(text: str) -> str:
    """Without the invisible characters that come with text copied from a page, a chat or a terminal."""
    return text if text.replace("\n", "").replace("\t", "").isprintable() else DEBRIS.sub("", text)


def without_hidden(text: str) -> str:
    """Without fenced code, comments and Templater commands, on the same line numbers."""
    return _HIDDEN.sub(blank, text)


def blank(found: re.Match[str]) -> str:
    """To replace a match and keep the line numbers."""
    return "\n" * found[0].count("\n")


def words(text: str) -> list[str]:
    """The folded words of a text, without punctuation or emoji."""
    return _WORD.findall(fold(text))


def lexicon(entries: str) -> frozenset[str]:
    """A set of words, written as running text."""
    return frozenset(entries.split())


def listed(entries: str) -> list[str]:
    """The same, when the order matters."""
    return entries.split()


# The most common small words of each language.
FRENCH = lexicon("""
    je j tu il elle nous vous ils elles le la les l un une des du de d et ou mais donc que qu qui quoi ne pas
    pour avec dans sur chez par sans sous vers au aux ce cet cette ces ca c mon ma mes sa ses notre votre nos
    vos leur lui moi est sont ai avons suis etait sera fait faut vais va dois doit tres en si quand apres
    avant demain hier aujourd merci bonjour lundi mardi mercredi jeudi vendredi samedi dimanche
""")
ENGLISH = lexicon("""
    i you he she we they it the and but that which who what not for with in at by from to of about this these
    those my your his her our their him them us is are was were be been have has had do does did would should
    could very if when after before tomorrow yesterday today thanks hello
    monday tuesday wednesday thursday friday saturday sunday
""")
_MONDAY = re.compile(r"\b[Mm]on\b(?!\s+[^\W\d])")  # The French « mon » comes before a word.


def guess_language(text: str) -> Language | None:
    """None when nothing tips the balance."""
    found = words(_MONDAY.sub("", text[:5000]))
    balance = sum((word in FRENCH) - (word in ENGLISH) for word in found)
    return None if balance == 0 else "fr" if balance > 0 else "en"


_WHOSE = {"his": {"him"}, "her": {"her"}}
_WHOSE |= {word: {"me"} for word in listed("my our mon ma mes notre nos")}
_WHOSE |= {word: {"him", "her"} for word in listed("your their son sa ses leur leurs ton ta tes votre vos")}
_MARKED_LETTER = re.compile(r"(?<![\w'’])([A-Z]|[a-z](?=[+#]))([+#]*+)(?![\w'’])")


def differ_in_a_mark(one: str, other: str) -> bool:
    """As C, C++ and C# do, which are all the same to `words`."""
    first, second = ([(fold(a), {b}) for a, b in _MARKED_LETTER.findall(each)] for each in (one, other))
    return _contradict(first, second)


def differ_in_owner(one: str, other: str) -> bool:
    """As "my CV" and "her CV" do. "The CV" may be either."""
    first, second = (
        [(thing, _WHOSE[word]) for word, thing in pairwise(words(each)) if word in _WHOSE]
        for each in (one, other)
    )
    return _contradict(first, second)


def is_first_person(sentence: str) -> bool:
    return not {"i", "we", "je", "j", "nous"}.isdisjoint(words(sentence))


def _contradict(first: list[tuple[str, set[str]]], second: list[tuple[str, set[str]]]) -> bool:
    """Whether both speak of a thing, and agree on none of its qualities."""
    shared = dict(first).keys() & dict(second).keys()
    ours, theirs = ({(thing, each) for thing, said in side for each in said} for side in (first, second))
    return bool(shared - {thing for thing, _ in ours & theirs})
