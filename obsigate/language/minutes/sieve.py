"""Which sentences of a meeting have the letters that a pattern needs, so that it is not tried on the others.

Most patterns fail on most sentences, and `re` is slow to find that out.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from obsigate.language.minutes.grammar import Grammar

# Letters, the {name} of a pattern, or alternatives that each need all of their parts.
Needs = str | list[list["Needs"]]

_TOKEN = re.compile(
    r"(?:(?P<needed>[\w ',:-]+(?![?*]|\{[\d,])|\{[a-z_]+\})"
    r"|(?P<opening>\((?:\?(?:P<\w+>|<?[=!]|[:>]))?)|(?P<closing>\))|(?P<bar>[|\n])|\[(?:\\.|[^\]])+\]|\\?.)"
    r"(?:(?P<optional>[?*]|\{0?(?:,\d*)?\})|\+|\{[\d,]+\})?[?+]?"
)


class Sieve(dict[str, bytes]):
    """For a pattern of the grammar, a byte for each text: zero where it cannot match any part of it."""

    def __init__(self, grammar: Grammar, texts: Sequence[str]) -> None:
        self._grammar, self._texts = grammar, texts
        self._all = int.from_bytes(b"\1" * len(texts))
        self._known: dict[str, int] = {}
        self._places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place, text in enumerate(texts):
            for pair in pairwise(text):
                self._places[pair].append(place)

    def __missing__(self, source: str) -> bytes:
        self[source] = self._having(_needs(source)).to_bytes(len(self._texts))
        return self[source]

    def _having(self, needs: Needs) -> int:
        """The same bytes as a number, on which `&` and `|` take every text at once."""
        if isinstance(needs, str):
            if needs not in self._known:
                self._known[needs] = self._look_up(needs)
            return self._known[needs]
        found = 0
        for parts in needs:
            left = self._all
            for part in parts:
                left = left and left & self._having(part)
            found |= left
        return found

    def _look_up(self, part: str) -> int:
        if part.startswith("{"):
            return self._having(_needs(self._grammar.sources[part[1:-1]]))
        if len(part) == 1:  # Of single letters, only the marks of names and dates are rare.
            return int.from_bytes([part in text for text in self._texts]) if part.isupper() else self._all
        if len(part) > 2:
            return self._having([[one + two for one, two in pairwise(part)]])
        flags = bytearray(len(self._texts))
        for place in self._places[tuple(part)]:
            flags[place] = 1
        return int.from_bytes(flags)


@cache
def _needs(source: str) -> Needs:
    """Whatever is optional, denied or not plain letters needs nothing."""
    groups: list[list[list[Needs]]] = [[[]]]
    denied = []
    for token in _TOKEN.finditer(source.strip("\n")):
        part: Needs | None = token["needed"]
        if token["opening"]:
            groups.append([[]])
            denied.append(token["opening"].endswith("!"))
        elif token["bar"]:
            groups[-1].append([])
        elif token["closing"]:
            inside = groups.pop()
            part = None if denied.pop() else inside
        if part and not token["optional"]:
            groups[-1][-1].append(part)
    return groups[0]
