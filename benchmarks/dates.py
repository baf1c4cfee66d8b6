"""Scores the date grammar on the public phrases of ../shared/data/dates.

    python -m benchmarks.dates [--misses]

The rules were tuned on the even rows only, so `--misses` never shows the odd ones.
"""

import json
import sys
from collections import Counter
from datetime import date

from obsigate.language.dates import find_deadline
from tests.shared_data import DATA


def outcome(row: dict[str, str]) -> str:
    found = find_deadline(row["text"], date.fromisoformat(row["reference"]))
    if found is None or found.day is None:
        return "no date"
    return "right" if found.day.isoformat() == row["expected"] else "wrong"


def main() -> None:
    lines = (DATA / "dates" / "duckling.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    for half, parity in (("tuning (even rows)", 0), ("unseen (odd rows)", 1)):
        for language in ("fr", "en"):
            clear = [row for row in rows[parity::2] if row["lang"] == language and not row["ambiguous"]]
            counts = Counter(map(outcome, clear))
            scores = (
                f"{counts[name]} {name} ({counts[name] / len(clear):.1%})" for name in ("right", "wrong")
            )
            print(f"{half}, {language}: {len(clear)} unambiguous rows, {', '.join(scores)}")
    if "--misses" in sys.argv:
        for row in rows[::2]:
            if not row["ambiguous"] and outcome(row) != "right":
                print(f"{outcome(row)}: {row['text']}")


if __name__ == "__main__":
    main()
