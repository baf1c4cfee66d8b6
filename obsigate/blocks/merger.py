"""diff-match-patch, the library that Obsidian merges with, made quick enough to replay many merges."""

from typing import Any

from diff_match_patch import diff_match_patch  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel

FEW_EDITS = 16
LONGEST = 50_000  # characters; past this, the library's own time limit applies


class Merger(diff_match_patch):  # type: ignore[misc]
    def diff_bisect(self, old: str, new: str, deadline: float) -> Any:
        """Splits two texts halfway through their differences, a point that Python takes seconds to find."""
        if len(old) + len(new) > LONGEST or (count := Indel.distance(old, new)) < FEW_EDITS:
            return super().diff_bisect(old, new, deadline)
        # Of equally short paths, the library takes one outermost if the count is odd, and else the other.
        edits = Indel.editops(old, new) if count % 2 else Indel.editops(new, old).inverse()
        _, in_old, in_new = edits.as_list()[(count + 1) // 2]
        return self.diff_bisectSplit(old, new, in_old, in_new, deadline)
