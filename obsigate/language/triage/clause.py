"""A piece of an inbox line, readable both as written and without case or accents."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from obsigate.language.text import fold

_WORD = re.compile(r"!?\[\[[^\[\]]{1,300}\]\]|@?[^\W_]++(?:-[^\W_]++)*(?:'(?:s|t|ll|d|m|re|ve)\b|')?")
_EDGES = " ,;:–—-"
_GAP = "[ ,-]++"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """In a pattern, a space stands for any gap between words, and the match ends with a word."""
    return re.compile(rf"(?:{pattern.replace(' ', _GAP)})(?:(?<!\w)|(?![\w']))")


@dataclass(frozen=True)
class Clause:
    text: str

    @classmethod
    def of(cls, line: str) -> "Clause":
        return cls(" ".join(unicodedata.normalize("NFC", line).split()))

    @cached_property
    def plain(self) -> str:
        """Folded letter for letter, so that positions are those of `text`."""
        return "".join(fold(each)[:1] or " " for each in self.text)

    @cached_property
    def words(self) -> list[str]:
        return _WORD.findall(self.plain)

    def word(self, index: int) -> str:
        return self.words[index] if index < len(self.words) else ""

    def __bool__(self) -> bool:
        return bool(self.words)

    def part(self, start: int, end: int | None = None) -> "Clause":
        return Clause(self.text[start:end].strip(_EDGES))

    def without(self, start: int, end: int) -> "Clause":
        before, after = self.text[:start].rstrip(" ,"), self.text[end:].lstrip()
        joined = before + ("" if after[:1] in ",.)" else " ") + after
        return Clause(joined.replace("()", "").strip(_EDGES))

    def after(self, pattern: str) -> "Clause | None":
        """What follows, if the clause opens with the pattern."""
        match = _compiled(pattern).match(self.plain)
        return self.part(match.end()) if match else None

    def opens(self, pattern: str) -> bool:
        return self.after(pattern) is not None

    def past(self, pattern: str) -> "Clause":
        """Without any number of such openings."""
        clause = self
        while (rest := clause.after(pattern)) is not None and rest != clause:
            clause = rest
        return clause

    def cuts(self, pattern: str) -> Iterator[tuple["Clause", "Clause"]]:
        """What stands before and after each occurrence of the pattern."""
        for match in _compiled(rf"(?<!\w)(?:{pattern})").finditer(self.plain):
            yield self.part(0, match.start()), self.part(match.end())

    def holds(self, pattern: str) -> bool:
        return any(True for _ in self.cuts(pattern))

    def first_words(self, most: int) -> Iterator[tuple[str, "Clause"]]:
        """The first words as written, with what follows them: as many as possible first."""
        ends = [match.end() for match in re.finditer(r"\[\[[^\[\]]{1,300}\]\]|[^ ,:;?!]+", self.text[:400])]
        for end in reversed(ends[:most]):
            if not re.search("[,:;?!]", self.text[:end]):
                yield self.text[:end].rstrip("."), Clause(self.text[end:].lstrip())
