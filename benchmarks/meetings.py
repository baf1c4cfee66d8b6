"""Scores the offline minutes on model-labelled meetings, or times the command on a two-hour transcript.

    python -m benchmarks.meetings [tuning|blind|shared|FILE.jsonl] [--misses]
    python -m benchmarks.meetings --time

An action is found when its text holds one of the label's keywords. Misses are never shown for `blind`, so
that the rules cannot be fitted to them.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import date
from itertools import product
from pathlib import Path

from obsigate.language.minutes import Minutes, Roster, extract
from obsigate.language.names import name_key
from obsigate.language.text import fold
from obsigate.meetings.transcripts import read_turns
from tests.shared_data import DATA

TEXTS = Path(__file__).parent / "texts"
ME = "Bruno Tremblay"
DAY = date(2026, 10, 12)
WORDS_IN_TWO_HOURS = 20_000


def meetings(name: str) -> list[dict]:
    folder = DATA / "language" if name == "shared" else TEXTS / name
    files = [Path(name)] if name.endswith(".jsonl") else sorted(folder.glob("meetings*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]


def people(name: str) -> dict[str, list[str]]:
    folder = DATA / "language" if name == "shared" else TEXTS
    return {each["name"]: each["aliases"] for each in json.loads((folder / "people.json").read_text("utf-8"))}


def write_up(meeting: dict, known: dict[str, list[str]]) -> Minutes:
    names = {name_key(spelling): [name] for name, aliases in known.items() for spelling in (name, *aliases)}
    attendees = {name: known.get(name, []) for name in meeting["attendees"]}
    roster = Roster([ME], attendees, lambda name: names.get(name_key(name), []))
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


def score(name: str, show_misses: bool = False, step: int = 1) -> Counter:
    counts, known = Counter(), people(name)
    for meeting in meetings(name)[::step]:
        for outcome, each, label in outcomes(meeting, write_up(meeting, known)):
            counts[outcome] += 1
            if outcome == "action found":
                counts.update({"owner stated": bool(label["owner"]), "date stated": None not in label["due"]})
            if show_misses and not outcome.endswith("found"):
                told = each and (each.text, getattr(each, "owner", ""), each.source.quote)
                print(meeting["id"], outcome, told or "", label or "")
    return counts


def two_hours(language: str, whole: int) -> str:
    """Distinct meetings end to end, so that no cache flatters it. After the first `whole` of them, the
    lines that hold an action's keyword are left out, as no real meeting has hundreds of actions."""
    found = [each for each in meetings("tuning") if each["lang"] == language]
    read = [(read_turns(each["transcript"], bool), each["actions"]) for each in found]
    cues, length = [], 0
    for rank, (turns, actions) in enumerate(sorted(read, key=lambda each: not each[0][-1].speaker)):
        keywords = [word for action in actions for word in action["keywords"] if rank >= whole]
        for turn in turns if length < WORDS_IN_TWO_HOURS else ():
            if not any(word in turn.text.lower() for word in keywords):
                cues.append(f"00:00:01.000 --> 00:00:02.000\n<v {turn.speaker or ME}>{turn.text}\n")
                length += len(turn.text.split())
    return "WEBVTT\n\n" + "\n".join(cues)


def time_the_command(transcript: str, language: str, folder: Path) -> tuple[float, float, int]:
    """The seconds of processor and of clock that a whole process takes, in a vault that is up to date."""
    vault, config = folder / "vault", folder / "config.yaml"
    (vault / "People").mkdir(parents=True)
    for name, aliases in people("tuning").items():
        (vault / "People" / f"{name}.md").write_text(f"---\naliases: {json.dumps(aliases)}\n---\n", "utf-8")
    (vault / "Review.md").write_text(f"---\ntype: meeting\ndate: {DAY}\n---\n[[Review.vtt]]\n", "utf-8")
    (vault / "Review.vtt").write_text(transcript, "utf-8")
    config.write_text(f"language: {language}\nme: {{name: {ME}}}\nquiet_seconds: 0\n")
    options = ["--vault", vault, "--config", config, "--state-dir", folder / "state", "--now", f"{DAY}T18:00"]
    for command in (["sync"], ["meetings", "minutes", "Review.md", "--json"]):
        processor, clock = sum(os.times()[2:4]), time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "obsigate", *options, *command], check=True, capture_output=True
        )
    return (
        sum(os.times()[2:4]) - processor,
        time.perf_counter() - clock,
        len(json.loads(done.stdout)["actions"]),
    )


def print_times() -> None:
    for language, whole in product(("fr", "en"), (5, sys.maxsize)):
        transcript = two_hours(language, whole)
        with tempfile.TemporaryDirectory() as folder:
            runs = [time_the_command(transcript, language, Path(folder, str(run))) for run in range(3)]
        processor, clock, actions = map(statistics.median, zip(*runs, strict=True))
        length = sum(len(each.text.split()) for each in read_turns(transcript, bool))
        print(
            f"{language}, {length} words, {actions} actions: {processor:.2f} s of CPU, {clock:.2f} s in all"
        )


def print_scores(name: str, show_misses: bool) -> None:
    counts = score(name, show_misses)
    for kind in ("action", "decision"):
        found, extra, missed = (counts[f"{kind} {each}"] for each in ("found", "extra", "missed"))
        precision, recall = found / max(found + extra, 1), found / (found + missed)
        print(f"{name}, {found + missed} {kind}s: precision {precision:.2f}, recall {recall:.2f}")
    for part in ("owner", "date"):
        wrong, left_out, stated = (counts[f"{part} {each}"] for each in ("wrong", "left out", "stated"))
        print(f"{part}s: {wrong} wrong, {left_out} of {stated} left out ({left_out / stated:.0%})")


def main() -> None:
    name = next((each for each in sys.argv[1:] if not each.startswith("-")), "tuning")
    if "--time" in sys.argv:
        print_times()
    else:
        print_scores(name, "--misses" in sys.argv and name != "blind")


if __name__ == "__main__":
    main()
