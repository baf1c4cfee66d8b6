"""Which words of a sentence name a person."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from obsigate.language.names import name_key
from obsigate.language.promises.lexicon import Lexicon, proper_nouns
from obsigate.language.promises.model import ME, Cast, Party
from obsigate.language.promises.tokens import Word, at, skip
from obsigate.language.text import lexicon

_LONGEST_NAME = 4
_PARTICLES = lexicon("van von der den ben bin el al di da dos del")
_GRAMMAR = (
    "subject",
    "clitic",
    "object",
    "determiner",
    "preposition",
    "and",
    "but",
    "that",
    "date",
    "negation",
)
_GIVEN = {"masculine", "feminine", "given"}
_PLACE = re.compile(
    r"(?:sainte?|st)-.+|.+-(?:sur|en|les?)-.+|.{3,}(?:ville|bourg|burgh?|shire|chester|mouth|land)"
)
_TARGET = re.compile(r"\[\[([^|#\]]*)|\]\(<?([^#>)]*)")
_COMMON_ENDING = re.compile(r".{3,}(?:ing|tion|ment|ness|ity|ism|age|ité|ure|ly|ed)")


def with_names(words: list[Word], cast: Cast, vocabulary: Lexicon) -> list[Word]:
    """The same words, each name being one word with its party."""
    return list(_grouped(list(_named(words, cast, vocabulary))))


def party_of(name: str, cast: Cast) -> Party:
    key = name_key(name)
    mine, first_names = _keys_of(tuple(cast.me))
    return ME if key in mine or (key in first_names and not cast.known(name)) else Party((name,))


@lru_cache(maxsize=4)
def _keys_of(names: tuple[str, ...]) -> tuple[set[str], set[str]]:
    keys = set(map(name_key, names))
    return keys, {key.partition(" ")[0] for key in keys}


def gender(name: str) -> str | None:
    """A guess, good only for choosing between two people."""
    first = name.lower().split()[0]
    listed = proper_nouns()[first] & {"masculine", "feminine"}
    if listed:
        return min(listed)
    ending = name_key(first)
    return (
        None
        if ending.endswith(("i", "y", "u"))
        else "feminine"
        if ending.endswith(("a", "e", "ah"))
        else "masculine"
    )


def _named(words: list[Word], cast: Cast, vocabulary: Lexicon) -> Iterator[Word]:
    index = 0
    while index < len(words):
        word = words[index]
        if word.is_("link", "handle"):
            size, name = 1, _linked(word, cast, vocabulary)
        else:
            size = _known_size(words, index, cast) or _unknown_size(words, index, cast)
            name = " ".join(each.text for each in words[index : index + size])
        if name:
            tags = {"name", "known"} if cast.known(name) or word.is_("kin", "handle") else {"name"}
            if word.is_("title", "link") or proper_nouns()[name.lower().split()[0]] & _GIVEN:
                tags.add("given_name")
            word = Word(name, word.start, words[index + size - 1].end, tags, party=party_of(name, cast))
        yield word
        index += size or 1


def _linked(word: Word, cast: Cast, vocabulary: Lexicon) -> str:
    if word.is_("handle"):
        return word.text[1:]
    target = _TARGET.search(word.text)
    path = (target[1] or unquote(target[2] or "")) if target else ""
    name = path.rstrip("\\").rpartition("/")[2].removesuffix(".md").strip().lstrip("@")
    if word.text[0] == "!" or ":" in path or not name:
        return ""
    parts = [part for part in name.split() if part not in _PARTICLES]
    is_proper = all(
        part[0].isupper()
        and not re.search(r"[\d.]", part)
        and not (vocabulary.classes[part.lower()] - {"kin", "title"})
        and "nobody" not in proper_nouns()[part.lower()]
        for part in parts
    )
    return name if cast.known(name) or (is_proper and 0 < len(parts) < _LONGEST_NAME) else ""


def _known_size(words: list[Word], index: int, cast: Cast) -> int:
    first = words[index]
    if not first.text[0].isalpha() or first.is_("date", "opaque"):
        return 0
    if not first.text[0].isupper() and first.is_(*_GRAMMAR):
        return 0
    if cast.begins and not cast.begins(first.text):
        return 0
    for size in range(min(_LONGEST_NAME - 1, len(words) - index), 0, -1):
        run = words[index : index + size]
        if not all(word.text[0].isalpha() for word in run) or run[-1].is_(*_GRAMMAR):
            continue
        name = " ".join(word.text for word in run)
        is_known = cast.known(name) or (bool(cast.me) and party_of(name, cast) == ME)
        if is_known and (size > 1 or _stands_as_name(words, index)):
            return size + _surname_size(words, index + size) if first.text[0].isupper() else size
    return 0


def _stands_as_name(words: list[Word], index: int) -> bool:
    """Rose, Will and Mark are also a flower and two verbs."""
    word, before, after = words[index], at(words, index - 1), at(words, index + 1)
    if before.is_("determiner") and not before.is_("that", "object") and word.text.islower():
        return False
    if not word.forms or (word.text[0].isupper() and not _opens(words, index)):
        return True
    if before.is_("subject") or (before.text.istitle() and not (before.forms or before.tags)):
        return False
    following = at(words, skip(words, index + 1, "adverb"))
    is_conjugated = bool(following.forms) and (following.is_("set_verb") or not following.form("infinitive"))
    is_object = bool(before.forms) and not before.is_("set_verb", "deliverable") and not after.forms
    is_governed = before.is_("preposition") and not (
        before.is_("infinitive") and after.is_("determiner", "thing")
    )
    return (
        is_conjugated
        or is_object
        or is_governed
        or after.is_("colon", "comma", "and", "clitic", "edge", "infinitive")
    )


def _opens(words: list[Word], index: int) -> bool:
    return at(words, index - 1).is_("edge", "colon", "open", "stop", "hashtag")


def _is_proper(word: Word) -> bool:
    return word.text[0:1].isupper() and not word.text.isupper() and not re.search(r"\d", word.text)


def _surname_size(words: list[Word], index: int) -> int:
    size = 0
    while size < _LONGEST_NAME - 1:
        step = 2 if at(words, index + size).text in _PARTICLES else 1
        word = at(words, index + size + step - 1)
        if not _is_proper(word) or word.is_(*_GRAMMAR, "calendar", "deliverable", "set_verb"):
            break
        size += step
    return size


def _unknown_size(words: list[Word], index: int, cast: Cast) -> int:
    word, before = words[index], at(words, index - 1)
    if word.text.islower() and not word.is_("title", "kin"):
        return 0
    if word.is_("title") and _is_proper(at(words, index + 1)) and not at(words, index + 1).is_(*_GRAMMAR):
        return 2 + _surname_size(words, index + 2)
    if before.is_("determiner") and not before.is_("that"):
        return 0
    if word.is_("kin"):
        return 1
    if not _is_proper(word) or word.tags or (word.forms and before.is_("set_verb")):
        return 0
    if _opens(words, index) and _is_proper(at(words, index + 1)) and cast.known(words[index + 1].text):
        return 0  # "Pinged Ann"
    size = 1 + _surname_size(words, index + 1)
    if _opens(words, index) and not _opens_as_name(
        word, size, at(words, skip(words, index + size, "adverb"))
    ):
        return 0
    is_place = _PLACE.fullmatch(word.key) and not proper_nouns()[word.key] & _GIVEN
    is_listed = any("nobody" in proper_nouns()[each.key] for each in words[index : index + size])
    return 0 if is_place or is_listed else size


def _opens_as_name(word: Word, size: int, after: Word) -> bool:
    """Any first word has a capital: « Croisé Marie », "Long call", "Running will help"."""
    if word.forms or _COMMON_ENDING.fullmatch(word.text) or (size > 1 and word.text.endswith(("é", "er"))):
        return False
    is_verb = bool(after.forms) and not after.is_("deliverable", "event")
    is_pronoun = after.is_("clitic", "negation") and not after.is_("determiner")
    return is_verb or is_pronoun or after.is_("colon", "open", "from", "and") or after.key == "to"


def _joins_two_names(words: list[Word], index: int) -> bool:
    after = at(words, skip(words, index + 3, "adverb"))
    opens_clause = (after.forms or after.is_("clitic")) and not after.is_("determiner", "preposition")
    return words[index + 1].key in ("et", "and", "&") and (not opens_clause or _opens(words, index))


def _grouped(words: list[Word]) -> Iterator[Word]:
    """« Marie et Karim » is one party, unless Karim opens a clause of his own."""
    index = 0
    while index < len(words):
        word = words[index]
        if word.party and (other := at(words, index + 2)).party and _joins_two_names(words, index):
            party = Party(word.party.names + other.party.names)
            text = " ".join(each.text for each in words[index : index + 3])
            word = Word(text, word.start, other.end, {*word.tags, "plural"}, party=party)
            index += 2
        yield word
        index += 1
