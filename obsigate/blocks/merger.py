"""diff-match-patch, the library that Obsidian merges with, made quick enough to replay many merges."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from diff_match_patch import diff_match_patch  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel, LCSseq, Levenshtein

FEW_EDITS = 16
LONGEST = 30_000  # characters; past this, the library's own time limit applies
MARGIN = 0.02  # of a score, as a match may start a few characters away from where it is estimated


class Merger(diff_match_patch):  # type: ignore[misc]
    def diff_bisect(self, old: str, new: str, deadline: float) -> Any:
        """Splits two texts where the library would, at a point that it can take seconds to find."""
        if len(old) + len(new) > LONGEST or (count := Indel.distance(old, new)) < FEW_EDITS:
            return super().diff_bisect(old, new, deadline)
        # Of equally short paths, it takes the one that deletes last if the count is odd, else the opposite.
        x, y = _halfway(old, new, count) if count % 2 else _halfway(new, old, count)[::-1]
        return self.diff_bisectSplit(old, new, x, y, deadline)

    def may_prefer(self, patch: Any, text: str, right: int | None, rivals: Iterable[int]) -> bool:
        """Whether a patch might miss the `right` place for one of its `rivals`, all given as shifts.

        The library scores a match by its errors and its distance, and the lowest score wins. Bounds on those
        scores rule out most rivals without its slow search.
        """
        pattern = self.diff_text1(patch.diffs)[: self.Match_MaxBits]
        overshoot = max(patch.start1 - len(text), 0)  # A search cannot start past the end of the text.

        def found(shift: int) -> str:
            return text[max(patch.start1 + shift, 0) : patch.start1 + shift + len(pattern)]

        def score(errors: int, shift: int) -> float:
            return float(errors / len(pattern) + abs(shift + overshoot) / self.Match_Distance)

        to_beat = self.Match_Threshold
        if right is not None:
            to_beat = min(to_beat, score(Levenshtein.distance(pattern, found(right)), right))
        near = (shift for shift in rivals if score(0, shift) <= to_beat + MARGIN)
        return any(score(LCSseq.distance(pattern, found(shift)), shift) <= to_beat + MARGIN for shift in near)


def _halfway(old: str, new: str, count: int) -> tuple[int, int]:
    """How far into each text half of the `count` edits lead, on the shortest path that deletes last."""
    places = defaultdict[str, int](int)
    for at, character in enumerate(old):
        places[character] |= 1 << at
    # Hyyrö's bit-parallel table: bit x of row y is set if old[x] adds nothing in common with new[:y].
    rows = [every := (1 << len(old)) - 1]
    for character in new:
        matched = rows[-1] & places[character]
        rows.append((rows[-1] + matched | rows[-1] - matched) & every)

    x, y, half = len(old), len(new), (count + 1) // 2
    while count > half:
        if x and rows[y] >> x - 1 & 1:
            x, count = x - 1, count - 1
        elif x and old[x - 1] == new[y - 1]:
            x, y = x - 1, y - 1
        else:
            y, count = y - 1, count - 1
    while x < len(old) and y < len(new) and Indel.distance(old[: x + 1], new[: y + 1]) == half:
        x, y = x + 1, y + 1
    return x, y
