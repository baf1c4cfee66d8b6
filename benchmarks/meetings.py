"""Scores the offline minutes on model-labelled meetings, and times a two-hour transcript.

    python -m benchmarks.meetings [tuning|blind|held_out|shared] [--misses]

An action is found when its text holds one of the label's keywords. Misses are never shown for `blind` and
`held_out`, so that the rules cannot be fitted to them.
"""

import json
import sys
import time
from collections import Counter
from datetime import date
from pathlib import Path

from obsigate.language.minutes import Minutes, Roster, extract
from obsigate.language.names import name_key
from obsigate.language.text import fold
from obsigate.meetings.transcripts import read_turns
from tests.shared_data import DATA

TEXTS = Path(__file__).parent / "texts"
DAY = date(2026, 10, 12)
WORDS_IN_TWO_HOURS = 20_000


def meetings(name: str) -> list[dict]:
    folder = DATA / "language" if name == "shared" else TEXTS / name
    files = sorted(folder.glob("meetings*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def people(name: str) -> dict[str, list[str]]:
    folder = DATA / "language" if name == "shared" else TEXTS
    return {each["name"]: each["aliases"] for each in json.loads((folder / "people.json").read_text("utf-8"))}


def write_up(meeting: dict, known: dict[str, list[str]]) -> Minutes:
    names = {name_key(spelling): [name] for name, aliases in known.items() for spelling in (name, *aliases)}
    attendees = {name: known.get(name, []) for name in meeting["attendees"]}
    roster = Roster(["Bruno Tremblay"], attendees, lambda name: names.get(name_key(name), []))
    return extract(read_turns(meeting["transcript"], roster.is_person), roster, DAY, meeting["lang"])


def pair(found: list, labels: list[dict]) -> list[tuple]:
    """Each label with the finding that shares most keywords, then what is left over on either side."""
    scores = [
        (sum(fold(word) in fold(each.text) for word in label["keywords"]), -i, -j)
        for i, each in enumerate(found)
        for j, label in enumerate(labels)
    ]
    pairs: dict[int, int] = {}
    for score, i, j in sorted(scores, reverse=True):
        if score and -i not in pairs and -j not in pairs.values():
            pairs[-i] = -j
    matched = [(each, labels[pairs[i]] if i in pairs else None) for i, each in enumerate(found)]
    return matched + [(None, label) for j, label in enumerate(labels) if j not in pairs.values()]


def outcomes(meeting: dict, minutes: Minutes):
    for kind, found in (("action", minutes.actions), ("decision", minutes.decisions)):
        for each, label in pair(found, meeting[f"{kind}s"]):
            yield f"{kind} {'missed' if each is None else 'extra' if label is None else 'found'}", each, label
            if kind == "action" and each and label:
                if each.owner != label["owner"]:
                    yield "owner wrong" if each.owner else "owner left out", each, label
                if (each.due and each.due.day.isoformat()) not in label["due"]:
                    yield "date wrong" if each.due else "date left out", each, label


def score(name: str, show_misses: bool = False) -> Counter:
    counts, known = Counter(), people(name)
    for meeting in meetings(name):
        for outcome, each, label in outcomes(meeting, write_up(meeting, known)):
            counts[outcome] += 1
            if show_misses and not outcome.endswith("found"):
                told = each and (each.text, getattr(each, "owner", ""), each.source.quote)
                print(meeting["id"], outcome, told or "", label or "")
    return counts


def two_hours() -> float:
    spoken = [each for each in meetings("tuning") if each["transcript"].count(": ") > 7]
    lines = [line for each in spoken if each["lang"] == "fr" for line in each["transcript"].splitlines()]
    lines *= WORDS_IN_TWO_HOURS // len(" ".join(lines).split()) + 1
    cues = (f"00:00:01.000 --> 00:00:02.000\n{line}\n" for line in lines)
    started = time.process_time()
    write_up({**spoken[0], "lang": "fr", "transcript": "WEBVTT\n\n" + "\n".join(cues)}, people("tuning"))
    return time.process_time() - started


def main() -> None:
    name = next((each for each in sys.argv[1:] if not each.startswith("-")), "tuning")
    print(
        f"a two-hour transcript ({WORDS_IN_TWO_HOURS} words), from a cold start: {two_hours():.2f} s of CPU"
    )
    counts = score(name, "--misses" in sys.argv and name in ("tuning", "shared"))
    for kind in ("action", "decision"):
        found, extra, missed = (counts[f"{kind} {each}"] for each in ("found", "extra", "missed"))
        precision, recall = found / max(found + extra, 1), found / (found + missed)
        print(f"{name}, {found + missed} {kind}s: precision {precision:.2f}, recall {recall:.2f}")
    print(
        ", ".join(f"{a} {b}: {counts[f'{a} {b}']}" for a in ("owner", "date") for b in ("wrong", "left out"))
    )


if __name__ == "__main__":
    main()
