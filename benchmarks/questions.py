"""How many ledger questions are understood whole: what is asked, of whom, in which project and period.

python -m benchmarks.questions [tuning | held_out] [--errors]
The questions are model-written and model-labelled, and asked on Monday 2026-10-12.
"""

import argparse
import json
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path

from obsigate.base.invocation import Options
from obsigate.core.setup import load_setup
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import people, signals
from obsigate.features.answers import ledger
from obsigate.features.registry import all_features

DIRECTIONS = {"je_dois": "i_owe", "on_me_doit": "owed_to_me", None: None}


def labelled(name: str) -> list[dict]:
    file = Path(__file__).parent / "texts" / "questions" / f"{name}.jsonl"
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def lay_out(vault: Path, rows: list[dict]) -> None:
    for folder, label in (("People", "person"), ("Projects", "project")):
        (vault / folder).mkdir(parents=True)
        for name in {row[label] for row in rows if row[label]}:
            (vault / folder / f"{name}.md").touch()


def wrong_fields(ws: Workspace, row: dict) -> dict[str, object]:
    """What was read, where it is not the label. A topic is right if it shares a word with the label's."""
    question = ledger.read(ws, row["question"])
    if question is None or row["ask"] == "other":
        return {} if question is None and row["ask"] == "other" else {"ask": question and question.asks}
    direction = DIRECTIONS[question.direction]
    named = [each.name for name in question.people for each in people.matches(ws, name)]
    is_on_topic = signals.words_of(question.topic).keys() & signals.words_of(row["topic"] or "").keys()
    read = {
        "ask": direction or "both" if question.asks == "owed" else question.asks,
        "direction": direction if question.asks == "late" else row["direction"],
        "person": ", ".join(named or question.people) or None,
        "project": question.project,
        "from": question.since and str(question.since),
        "to": question.until and str(question.until),
        "topic": row["topic"] if is_on_topic else question.topic or None,
    }
    return {name: value for name, value in read.items() if value != row[name]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", nargs="?", default="tuning", choices=("tuning", "held_out"))
    parser.add_argument("--errors", action="store_true", help="list the misread tuning questions")
    options = parser.parse_args()
    rows = labelled(options.part)
    with tempfile.TemporaryDirectory() as name:
        lay_out(vault := Path(name, "vault"), rows)
        (config := Path(name, "config.yaml")).write_text("quiet_seconds: 0\n")
        setup = load_setup(Options(vault, config, Path(name, "state"), datetime(2026, 10, 12, 10)))
        with Engine(setup, all_features) as engine:
            ws = engine.current()
            results = [(row, wrong_fields(ws, row)) for row in rows]
    for row, wrong in results:
        if wrong and options.errors and options.part == "tuning":
            print(row["question"], wrong)
    print(f"{sum(not wrong for _, wrong in results)} of {len(rows)} understood whole")
    print("Wrong, by field:", dict(Counter(name for _, wrong in results for name in wrong)))


if __name__ == "__main__":
    main()
