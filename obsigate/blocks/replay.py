"""Where a tick made on an older version of a page would land.

Obsidian Sync merges by fuzzy matching, which can take one box for another once lines have moved. That merge
is deterministic, so it can be replayed. Either device may do the merging, and the two results can differ.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from obsigate.blocks.model import OPEN

MOST_BOXES = 150  # A page with more open boxes is too slow to replay.

_BOX = re.compile(r"^[ \t]*+[-*+] \[(.)\] [^\r\n]*\^og-([a-z0-9]+)", re.MULTILINE)
_CONTEXT = 40  # characters around a box that its patch can hold
_REACH = 1000  # characters: how far a patch is looked for, and then the rest of the line where it lands
_MARK = 0xE000  # Private characters, to tell the tick of each box from the others.


def with_open_boxes(page: str) -> str:
    """As much of a page as a tick on it depends on; nothing if it has no open box, or too many."""
    is_replayed = page.count("[ ]") <= 10 * MOST_BOXES and 0 < len(_open_boxes(page)) <= MOST_BOXES
    return _down_to_the_last_box(page) if is_replayed else ""


class _Tick(NamedTuple):
    id: str
    version: str
    at: int

    def around(self, page: str, distance: int = _CONTEXT) -> str:
        return page[max(self.at - distance, 0) : self.at + distance]


class Replay:
    """A tick on each box that is open in `versions`, the texts that another device may still show."""

    def __init__(self, versions: Iterable[str]) -> None:
        from obsigate.blocks.merger import Merger

        self._merger, self._versions = Merger(), list(dict.fromkeys(versions))
        ticks = (_Tick(box[2], text, box.start(1)) for text in self._versions for box in _open_boxes(text))
        self._ticks = {(tick.id, tick.at, tick.around(tick.version)): tick for tick in ticks}.values()
        # Layouts that are tried in a row differ little. Working each out afresh takes seconds on a busy page.
        self._landings: dict[tuple[_Tick, str], str | None] = {}

    def reached(self, page: str) -> set[str]:
        """The boxes of `page` that another box's tick can reach, whichever device merges."""
        return {*self.reached_by_a_patch(page), *self._reached_in_reverse(page)}

    def reached_by_a_patch(self, page: str) -> Iterator[str]:
        """The tick is merged into `page`. This is the quicker half to replay."""
        for tick in self._ticks:
            key = tick, tick.around(page, _REACH)
            if key not in self._landings:
                self._landings[key] = self._lands_on(tick, page)
            if (other := self._landings[key]) and other != tick.id:
                yield other

    def _lands_on(self, tick: _Tick, page: str) -> str | None:
        if tick.around(page) == tick.around(tick.version):  # The merge looks no further.
            box = _BOX.search(page, page.rfind("\n", 0, tick.at) + 1)
            return box[2] if box and box.start(1) == tick.at else None
        before, after = tick.version[: tick.at], tick.version[tick.at + 1 :]
        change = [(0, before), (-1, OPEN), (1, chr(_MARK)), (0, after)]
        merged = self._merger.patch_apply(self._merger.patch_make(tick.version, change), page)[0]
        return next((id for mark, id in _BOX.findall(merged) if mark == chr(_MARK)), None)

    def _reached_in_reverse(self, page: str) -> Iterator[str]:
        """Our changes are merged into the version that holds the ticks."""
        page = _down_to_the_last_box(page)
        for version in self._versions:
            ticked, owners = list(version), {}
            for number, box in enumerate(_open_boxes(version)):
                ticked[box.start(1)] = mark = chr(_MARK + number)
                owners[mark] = box[2]
            merged = self._merger.patch_apply(self._merger.patch_make(version, page), "".join(ticked))[0]
            yield from (id for mark, id in _BOX.findall(merged) if owners.get(mark, id) != id)


def _open_boxes(page: str) -> list[re.Match[str]]:
    return [box for box in _BOX.finditer(page) if box[1] == OPEN]


def _down_to_the_last_box(page: str) -> str:
    return page[: max((box.end() + _CONTEXT for box in _BOX.finditer(page)), default=0)]
