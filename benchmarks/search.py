"""Search by keywords and by meaning, with the real encoder. It needs the `meaning` extra.

python -m benchmarks.search [--model NAME] [--calibrate] [--diaries 50] [--notes 50000]
The notes of texts/search.txt stand among the days of eight diaries. `--calibrate` tries thresholds
on one half of the questions; without it, the other half is scored. `--notes` times a query on random vectors.
"""

import argparse
import json
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import psutil

from obsigate.base.invocation import Options
from obsigate.base.settings import Search
from obsigate.core.setup import load_setup
from obsigate.engine.engine import Engine
from obsigate.features.answers import digest, meaning
from obsigate.features.registry import all_features
from obsigate.operations.vault import sync
from obsigate.providers import encoder
from obsigate.providers.vectors import Vectors

TEXTS = Path(__file__).parent / "texts"
KINDS = {"=": "same words", "~": "paraphrase", ">": "other language", "!": "no answer"}
PASSAGES_A_NOTE = 8
DIARIES = (
    *("en-engineering-manager", "en-landlord-parent", "en-phd-student", "en-sales-rep"),
    *("fr-chef-de-produit", "fr-chercheuse", "fr-menuisier", "fr-tresorier-asso"),
)


def lay_out(vault: Path, more: int) -> list[list[tuple[str, str, str]]]:
    """The two halves of the questions, each as its kind, its words and the note that answers it."""
    notes, halves = {}, [[], []]
    for number, section in enumerate((TEXTS / "search.txt").read_text("utf-8").split("\n# ")[1:]):
        path, *lines = section.splitlines()
        notes[path] = "\n".join(line for line in lines if line[0] not in KINDS)
        halves[number % 2] += [(KINDS[line[0]], line[2:], path) for line in lines if line[0] in KINDS]
    diaries = sorted((TEXTS / "shorthand" / "tuning").glob("*.txt"))
    others = [file for file in diaries if file.stem not in DIARIES][::3][:more]
    for file in (*others, *(file for file in diaries if file.stem in DIARIES)):
        for day in re.sub(r" §\S+", "", file.read_text("utf-8")).split("\n=== ")[1:]:
            notes[f"{file.stem}/{day[:10]}.md"] = day.partition("\n")[2]
    for path in [each for each in notes if each.startswith(("Journal/", "Daily/"))]:
        lines = notes.popitem()[1].splitlines()  # In a real day, the answer is one line among many.
        notes[path] = "\n".join([*lines[:3], notes[path], *lines[3:]])
    for path, text in notes.items():
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        (vault / path).write_text(text, "utf-8")
    print(f"{len(notes)} notes")
    return halves


def score(engine: Engine, questions: list[tuple[str, str, str]], search: Search) -> None:
    ws, right = engine.read(), Counter()
    ws.settings = ws.settings.model_copy(update={"search": search})
    for kind, question, path in questions:
        found = digest.search(ws, question)
        right[kind] += not found.notes if kind == "no answer" else path in [each.ref for each in found.notes]
        right["maybe"] += kind != "no answer" and path in [each.ref for each in found.maybe]
    label = f"meaning, {search.threshold:.2f}" if search.meaning else "keywords only"
    counts = (f"{kind} {right[kind]}/{n};" for kind, n in Counter(each[0] for each in questions).items())
    print(f"{label:<15}", *counts, f"only as a maybe {right['maybe']}", flush=True)


def time_a_query(engine: Engine, model: str, notes: int) -> None:
    client, chance = encoder.Encoder(engine.ws.state, model), random.Random(1)
    size = len(client.encode(["a"])[0])
    with Vectors(engine.ws.state) as vectors:
        vectors.queue(f"Synthetic/{n}.md" for n in range(notes))
        for turn, path in vectors.next_waiting(notes):
            vectors.put(turn, path, {f"{n:012}": chance.randbytes(size) for n in range(PASSAGES_A_NOTE)})
    (process,), times = psutil.Process().children(), []
    for _ in range(5):
        start = time.process_time() + sum(process.cpu_times()[:2])
        meaning.search(engine.ws, "How much did the mechanic charge?")
        times.append(time.process_time() + sum(process.cpu_times()[:2]) - start)
    print(
        f"{notes} notes of {PASSAGES_A_NOTE} random vectors: {statistics.median(times):.2f} s of CPU a query"
    )
    print(
        f"encoder {process.memory_info().rss >> 20} MB, caller {psutil.Process().memory_info().rss >> 20} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", default=Search().model)
    parser.add_argument("--calibrate", action="store_true")
    parser.add_argument("--diaries", type=int, default=0, help="how many more, for a larger vault")
    parser.add_argument("--notes", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        vault, config, state = Path(name, "vault"), Path(name, "config.yaml"), Path(name, "state")
        halves = lay_out(vault, options.diaries)
        search = {"meaning": True, "model": options.model}
        config.write_text(json.dumps({"quiet_seconds": 0, "search": search}))
        with Engine(load_setup(Options(vault, config, state, datetime(2027, 1, 4))), all_features) as engine:
            if warnings := sync(engine).warnings:
                raise SystemExit(warnings[0].message)
            questions = halves[0 if options.calibrate else 1]
            score(engine, questions, Search())
            for threshold in (0.3, 0.33, 0.36, 0.39, 0.42) if options.calibrate else [Search().threshold]:
                score(engine, questions, Search(**search, threshold=threshold))
            if options.notes:
                time_a_query(engine, options.model, options.notes)
            encoder.stop(state)


if __name__ == "__main__":
    main()
