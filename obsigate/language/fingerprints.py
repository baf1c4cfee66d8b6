"""Matching a list of names against any text, to leave out frozen people and to hide erased ones.

The names are given as fingerprints, so that an erased one need not be stored. `names.find_names` would miss
too much here: it reads prose only, and needs capitals, while a name may also be in code, a path or a URL.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2s
from typing import Literal
from urllib.parse import unquote

from obsigate.language.links import LINK_PATTERN
from obsigate.language.masking import MARK
from obsigate.language.names import is_nobody, is_title, name_key, name_parts, without_remark
from obsigate.language.text import fold, lexicon

Form = Literal["full", "first", "last"]

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af"  # scripts whose words run together
_WORD = rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+"  # slow to compile, so left to its first use
_WITHIN_A_NAME = re.compile(r"[ \u00a0,._'’‐-]{0,2}")
_JOINED = (" ", "\u00a0", "-", "‐")
_ALSO_DATES = lexicon("""
    january february march april may june july august janvier mars avril mai juin
    monday tuesday wednesday thursday friday saturday sunday summer autumn winter easter noel toussaint
""")
_ALSO_VERBS = lexicon("will may mark bill grant chase sue pat page hope")
_ALSO_THINGS = lexicon("price park bank book church hall king lane law post sun case cook court field green")
_ARTICLES = lexicon("le la les un une du au the")
_BEFORE_A_TOWN = _ARTICLES | lexicon("in at to near à de vers")
_OBJECT = re.compile(r" (?:the|an?|my|our|your|their|this|that|all|it|them|you|I|we|they)\b")
_BEFORE_A_PERSON = re.compile(
    r"(?:[\[@/]|\b(?:with|(?<!\d )to|tell|told|ask|asked|call|called|email|ping|meet|met|saw|send|sent"
    r"|give|owe|promised|thank|hi|dear|mr|mrs|ms|dr|mme|avec|à|chez|appeler|vu|voir|bonjour)\.? )$",
    re.IGNORECASE,
)
_AFTER_A_PERSON = re.compile(
    r"['’]s\b|\.md| ?:| (?:will|to|said|says|owes|promised|sent|asked|wants|called|va|doit|a dit|m['’e])\b"
)


def fingerprint(name: str) -> str:
    """The same whatever the case and accents."""
    return " ".join(map(_of_word, re.findall(_WORD, unicodedata.normalize("NFC", name))))


def forms_of(name: str) -> dict[str, Form]:
    """The ways in which a note may write this name."""
    parts = name_parts(name)
    if len(parts) < 2:
        return dict.fromkeys(parts, "first")
    short: dict[str, Form] = {parts[-1]: "last", parts[0]: "first"}
    whole = (" ".join(parts), " ".join([*parts[1:], parts[0]]))
    return {word: form for word, form in short.items() if len(word) > 1} | dict.fromkeys(whole, "full")


class NameList:
    """A full name matches in any case. A first name or a surname must be capitalised, and stand alone."""

    def __init__(self, names: Iterable[tuple[str, Form]], is_taken: Callable[[str], bool]) -> None:
        """`is_taken` says whether someone else bears a name, which then never matches."""
        self._is_taken = is_taken
        self._by_first_word: dict[str, list[tuple[list[str], Form]]] = defaultdict(list)
        self.names = sorted({each for each in names if each[0]}, key=lambda each: (-len(each[0]), each))
        for name, form in self.names:
            self._by_first_word[name.partition(" ")[0]].append((name.split(), form))

    @staticmethod
    def in_any_case(fingerprints: Iterable[str]) -> "NameList":
        """A list in which every name matches, whoever else bears it. It can be used from any thread."""
        return NameList(((each, "full") for each in fingerprints), lambda name: False)

    def is_in(self, text: str, *, any_case: bool = False) -> bool:
        return bool(self._by_first_word) and any(self._spans(_plain(unquote(text)), any_case))

    def is_name(self, name: str) -> bool:
        """Whether this is a listed name and nothing else. With one more word, it is someone else's."""
        name = _plain(without_remark(name))
        found = list(self._spans(name, True)) if self._by_first_word else []
        others = (w[0] for w in re.finditer(_WORD, name) if not any(a <= w.start() < b for a, b in found))
        return len(found) == 1 and all(len(word) == 1 or is_title(word) for word in others)

    def hide(self, text: str) -> str:
        if not self.is_in(text):
            return text
        text = _plain(re.sub(LINK_PATTERN, lambda link: MARK if self.is_in(link[0]) else link[0], text))
        text = text if any(self._spans(text, False)) or not self.is_in(text) else _plain(unquote(text))
        kept, position = [], 0
        for start, end in self._spans(text, False):
            kept.append(text[position:start])
            position = end
        return MARK.join([*kept, text[position:]])

    def _spans(self, text: str, any_case: bool) -> Iterator[tuple[int, int]]:
        if self._by_first_word.keys().isdisjoint(map(_of_word, set(re.findall(_WORD, text)))):
            return
        words, at = list(re.finditer(_WORD, text)), 0
        while at < len(words):
            length = self._length_at(words, at, any_case)
            if length > 0:
                yield words[at].start(), words[at + length - 1].end()
            at += abs(length) or 1

    def _length_at(self, words: Sequence[re.Match[str]], at: int, any_case: bool) -> int:
        """The number of words in the name that starts there. Negative if that name is someone else's."""
        for name, form in self._by_first_word.get(_of_word(words[at][0]), ()):
            end = at + len(name)
            if [_of_word(word[0]) for word in words[at:end]] != name:
                continue
            if not all(_WITHIN_A_NAME.fullmatch(_gap(words, n)) for n in range(at + 1, end)):
                continue
            if self._is_taken(words[at].string[words[at].start() : words[end - 1].end()]):
                return -len(name)
            if form == "full" or any_case or self._stands_alone(words, at, end, form):
                return len(name)
        return 0

    def _stands_alone(self, words: Sequence[re.Match[str]], at: int, end: int, form: Form) -> bool:
        first = words[at]
        if first[0][0].islower() and not first.string.endswith(("@", "#"), 0, first.start()):
            return False
        if _is_ordinary_word(first, form):
            return False
        is_continued = end < len(words) and _is_name(words[end]) and _gap(words, end) in _JOINED
        if is_continued and (form == "first" or (at and words[at - 1][0].lower() in _ARTICLES)):
            return False  # Marie Curie, le Petit Robert
        if not (at and _is_name(words[at - 1]) and _gap(words, at) in _JOINED) or is_title(words[at - 1][0]):
            return True
        is_double = _gap(words, at).strip() or self._is_taken(f"{words[at - 1][0]} {first[0]}")
        return form == "first" and not is_double


def _is_ordinary_word(word: re.Match[str], form: Form) -> bool:
    """As in "the May invoice" and "Mark the date". Only the words around it tell a month from a person."""
    text, name = word.string, fold(word[0])
    before, after = text[max(word.start() - 20, 0) : word.start()], text[word.end() : word.end() + 20]
    if name in _ALSO_VERBS and _OBJECT.match(after) and not before.rstrip()[-1:].isalnum():
        return True
    if text == word[0] or _AFTER_A_PERSON.match(after):
        return False
    last = before.lower().split()[-1] if before.endswith(" ") and before.strip() else ""
    if is_nobody(name) and last in _BEFORE_A_TOWN and (form == "last" or last not in ("to", "à", "de")):
        return True
    if name in _ALSO_THINGS:
        return last in _ARTICLES
    return name in _ALSO_DATES and not _BEFORE_A_PERSON.search(before)


@lru_cache(maxsize=100_000)
def _of_word(word: str) -> str:
    return blake2s((name_key(word) or word).encode(errors="replace"), digest_size=6).hexdigest()


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _gap(words: Sequence[re.Match[str]], before: int) -> str:
    return words[before].string[words[before - 1].end() : words[before].start()]


def _is_name(word: re.Match[str]) -> bool:
    return len(word[0]) > 1 and word[0][0].isupper()
