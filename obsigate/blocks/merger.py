"""diff-match-patch, the library that Obsidian merges with, made quick enough to replay many merges."""

from collections.abc import Iterable
from typing import Any

from diff_match_patch import diff_match_patch  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel, LCSseq, Levenshtein

FEW_EDITS = 16
LONGEST = 50_000  # characters; past this, the library's own time limit applies
MARGIN = 0.02  # of a score, as a match may start a few characters away from where it is estimated


class Merger(diff_match_patch):  # type: ignore[misc]
    def diff_bisect(self, old: str, new: str, deadline: float) -> Any:
        """Splits two texts halfway through their differences, a point that Python takes seconds to find."""
        if len(old) + len(new) > LONGEST or (count := Indel.distance(old, new)) < FEW_EDITS:
            return super().diff_bisect(old, new, deadline)
        # Of equally short paths, the library takes one outermost if the count is odd, and else the other.
        edits = Indel.editops(old, new) if count % 2 else Indel.editops(new, old).inverse()
        middle = list(edits)[(count + 1) // 2]
        return self.diff_bisectSplit(old, new, middle.src_pos, middle.dest_pos, deadline)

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
