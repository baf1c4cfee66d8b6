"""Where a tick made on an older version of a page would land.

Obsidian Sync merges by fuzzy matching, which can take one box for another once lines have moved. That merge
is deterministic, so it can be replayed. Either device may do the merging, and the two results can differ.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from obsigate.blocks.model import OPEN

MOST_BOXES = 150  # A page with more open boxes is too slow to replay.

_BOX = re.compile(r"^[ \t]*+[-*+] \[(.)\] [^\r\n]*\^og-([a-z0-9]+)", re.MULTILINE)
_REACH = 500  # characters from its place at which a patch can still apply
_BELOW = 10_000  # characters under the last box that are replayed: they sway how the whole page is compared
_MARK = 0xE000  # Private characters, to tell the tick of each box from the others.


def with_open_boxes(page: str) -> str:
    """As much of a page as a tick on it depends on; nothing if it has no open box, or too many."""
    is_replayed = page.count("[ ]") <= 10 * MOST_BOXES and 0 < len(_open_boxes(page)) <= MOST_BOXES
    return _down_to_the_last_box(page, _BELOW) if is_replayed else ""


def around_boxes(page: str) -> str:
    """Of the versions that have this part in common, one is enough to replay."""
    return _down_to_the_last_box(page, _REACH)


class _Tick(NamedTuple):
    id: str
    at: int
    patch: Any


class Replay:
    """A tick on each box that is open in `versions`, the texts that another device may still show."""

    def __init__(self, versions: Iterable[str]) -> None:
        from obsigate.blocks.merger import Merger

        self._merger, self._versions = Merger(), list(dict.fromkeys(versions))
        ticks = (self._tick(box) for text in self._versions for box in _open_boxes(text))
        # A patch holds more of the text around its box when other boxes look alike.
        distinct = {(tick.id, tick.at, self._merger.diff_text1(tick.patch.diffs)): tick for tick in ticks}
        self._ticks = list(distinct.values())

    def reached(self, page: str) -> Iterator[str]:
        """The boxes of `page` that another box's tick can reach, whichever device merges."""
        yield from self.reached_by_a_patch(page)
        yield from self._reached_in_reverse(page)

    def reached_by_a_patch(self, page: str) -> Iterator[str]:
        """The tick is merged into `page`. This is the quicker half to replay."""
        places = {box[2]: box.start(1) for box in _BOX.finditer(page)}
        for tick in self._ticks:
            rivals = {id: at - tick.at for id, at in places.items()}
            if self._merger.may_prefer(tick.patch, page, rivals.pop(tick.id, None), rivals.values()):
                merged = self._merger.patch_apply([tick.patch], page)[0]
                yield from (id for mark, id in _BOX.findall(merged) if mark == chr(_MARK) and id != tick.id)

    def _tick(self, box: re.Match[str]) -> _Tick:
        version, at = box.string, box.start(1)
        change = [(0, version[:at]), (-1, OPEN), (1, chr(_MARK)), (0, version[at + 1 :])]
        return _Tick(box[2], at, self._merger.patch_make(version, change)[0])

    def _reached_in_reverse(self, page: str) -> Iterator[str]:
        """Our changes are merged into the version that holds the ticks."""
        page = _down_to_the_last_box(page, _BELOW)
        for version in self._versions:
            ticked, owners = list(version), {}
            for number, box in enumerate(_open_boxes(version)):
                ticked[box.start(1)] = mark = chr(_MARK + number)
                owners[mark] = box[2]
            merged = self._merger.patch_apply(self._merger.patch_make(version, page), "".join(ticked))[0]
            yield from (id for mark, id in _BOX.findall(merged) if owners.get(mark, id) != id)


def _open_boxes(page: str) -> list[re.Match[str]]:
    return [box for box in _BOX.finditer(page) if box[1] == OPEN]


def _down_to_the_last_box(page: str, more: int) -> str:
    return page[: max((box.end() + more for box in _BOX.finditer(page)), default=0)]
