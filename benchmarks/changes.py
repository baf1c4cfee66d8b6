"""Following open matters through later lines, with the reader alone.

    python -m benchmarks.changes [FILE...] [--errors] [--sure]
    python -m benchmarks.changes --learn      writes the weights, and needs the `learn` extra
    python -m benchmarks.changes --crossed    scores each file with weights learned without it

The texts are model-written and model-labelled. Some are months, as `benchmarks.month` describes them. The
others list cases. A matter is `>` owed by the user, `<` owed to them, or `=` a task, with its date after `|`.
The lines below it end it (+), cancel it (x), move it (@MM-DD), hand it over (h) or change nothing (-), on
Monday 2026-10-12. Where `==` cuts a file into ledgers, the matters of a ledger are all open at once.
`--learn` also writes `misread.txt`: the cases that its weights get wrong.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from benchmarks import month
from benchmarks.sets import knows
from obsigate.language import reader
from obsigate.language.dates import find_dates
from obsigate.language.reader import changes
from obsigate.language.reader.matters import Matter
from obsigate.language.reader.sameness import is_repeated

TEXTS = Path(__file__).parent / "texts" / "changes"
MISREAD = TEXTS.parent / "misread.txt"
DAY = date(2026, 10, 12)
ACTS = {"+": "done", "x": "cancelled", "@": "moved", "h": "handed"}
FOLDS = 5
RESTRAINT = 4.5  # how much evidence it takes to move a weight
WRONG = 1.5  # a wrong offer costs more than a miss
NATURAL = 3  # a month or a ledger is more like real notes than a list of hard cases is


@dataclass
class Case:
    """One line, and what it does to each matter: an act, a new date, or "either"."""

    name: str
    segments: list[reader.Segment]
    line: int
    context: reader.Context
    matters: list[Matter]
    wanted: dict[Matter, str | date]
    importance: float = 1

    def is_right(self, change: changes.Change) -> bool | None:
        wanted = self.wanted.get(change.matter)
        if change.line != self.line or wanted == "either" or (change.due and change.due == change.matter.due):
            return None
        return wanted is not None and wanted in (("handed",) if change.heir else (change.act, change.due))


class Example(NamedTuple):
    is_right: bool
    importance: float
    ways: list[frozenset[str]]  # the evidence for each way of reading a line as one change


def cases(file: Path) -> list[Case]:
    text = file.read_text("utf-8")
    if file.suffix == ".key":
        return [case for row in text.splitlines() if row[0] != "#" for case in _diary(*row.split())]
    return list(_days(month.load(file)) if "\n=== " in text else _pairs(file))


def _diary(name: str, *labels: str) -> Iterator[Case]:
    """Only the matter that a label names is judged."""
    text = (TEXTS.parent / "shorthand" / "tuning" / f"{name}.txt").read_text("utf-8")
    lines = [
        re.sub(r"§([OIT])\S*", rf"§\g<1>{number}", re.sub(r" *§[^OIT]\S*", "", line))
        for number, line in enumerate(text.split("\n"), 1)
    ]
    for line, mark, matter in re.findall(r"(\d+)(\D)(\d+)", " ".join(labels)):
        lines[int(line) - 1] += f" §U{matter}:{ACTS.get(mark, 'nothing')}"
    for case in _days(month.parse(name, "\n".join(lines))):
        if case.wanted:
            yield replace(case, wanted=dict.fromkeys(case.matters, "either") | case.wanted, importance=1)


def _pairs(file: Path) -> Iterator[Case]:
    text = file.read_text("utf-8")
    known = knows(re.findall(r"^[<>] ([^\Wa-z][^:]*):", text, re.MULTILINE))
    context = reader.Context(DAY, DAY, language="en" if ".en." in file.name else "fr", known=known)
    importance = NATURAL if "\n==" in text else 1
    for ledger in re.split(r"^==.*" if "\n==" in text else r"^(?=[<>=] )", text, flags=re.MULTILINE):
        lines = [line for line in ledger.splitlines() if line and line[0] != "#"]
        matters = {line: _matter(line, context) for line in lines if line[0] in "<>="}
        for line in lines:
            if line in matters:
                heading = line
                continue
            mark, _, said = line.partition(" ")
            segments = list(reader.segments(said.replace("\\n", "\n").replace("\\t", "\t"), context))
            act = date.fromisoformat(f"2026-{mark[1:]}") if mark[0] == "@" else ACTS.get(mark)
            wanted = {matters[heading]: act} if act else {}
            yield Case(
                f"{heading}   {line}",
                segments,
                segments[-1].line,
                context,
                [*matters.values()],
                wanted,
                importance,
            )


def _matter(line: str, context: reader.Context) -> Matter:
    text, _, due = line[2:].partition(" | ")
    name, _, action = text.partition(": ") if line[0] != "=" else ("", "", text)
    day = date.fromisoformat(f"2026-{due}") if due else None
    return Matter(action, DAY, context, (name,) * bool(name), line[0] != "<", day)


def _days(lived: month.Month) -> Iterator[Case]:
    """The matters are those that the reader finds on the marked lines. Every change is then made by hand."""
    people = [name.removesuffix(")").split(" (") for name in lived.people]
    known, kept = knows([name for each in people for name in each]), dict[str, Matter]()
    for day, lines in lived.days.items():
        context = reader.Context(day, day, language=lived.language, me=(lived.me,), known=known)
        segments = list(reader.segments(month.MARK.sub("", "\n".join(lines)), context))
        found = reader.findings(segments, context)
        for number, line in enumerate(lines, 1):
            marks = month.MARK.findall(line)
            wanted = {
                kept[id]: act or "either"
                for mark, id, act in marks
                if id in kept and not kept[id].until and (mark == "U" or (mark == "D" and not kept[id].due))
            }
            near = [each for each in segments if number - 1 <= each.line <= number]
            if line.strip():
                yield Case(f"{day} {line}", near, number, context, list(kept.values()), wanted, NATURAL)
            said = [each for each in found if each.line == number]
            for (_, id, _), each in zip((mark for mark in marks if mark[0] in "OIT"), said, strict=False):
                if each.direction or each.who == (reader.ME,):
                    kept[id] = _found(each, context, people)
            for id, act in ((id, act) for mark, id, act in marks if mark == "U" and id in kept):
                if act == "moved":
                    due = next((each.day for each in reversed(find_dates(line, day)) if each.day), None)
                    kept[id] = replace(kept[id], due=due or kept[id].due)
                elif act in ("done", "cancelled"):
                    kept[id] = replace(kept[id], until=day)


def _found(finding: reader.Finding, context: reader.Context, people: list[list[str]]) -> Matter:
    if finding.is_checkbox:
        text = re.sub(r" *📅.*", "", finding.quote)
        return Matter(text, context.today, context, due=finding.due(context.today)[0])
    is_mine = finding.direction != "on_me_doit"
    party = finding.direction and (finding.to if is_mine else finding.who[0])
    names = next((each for each in people if party and knows(each)(party)), [party] if party else [])
    due = finding.due(context.today)[0]
    return Matter(finding.what, context.today, context, tuple(names), is_mine, due, finding.quote)


def judge(every: list[Case], *, sure: bool = False) -> tuple[Counter, list[str]]:
    counts, errors = Counter[str](), []
    for case in every:
        found = changes.changes(case.segments, case.context, case.matters)
        last = {each.matter: each for each in found if (each.is_sure or not sure) and each.line == case.line}
        wrong = [each for each in last.values() if case.is_right(each) is False]
        right = [each for each in last.values() if case.is_right(each)]
        wanted = sum(act not in ("either", "nothing") for act in case.wanted.values())
        counts.update(changes=wanted, followed=len(right), wrong=len(wrong), offers=len(right + wrong))
        counts.update(sure=sum(c.is_sure for c in right + wrong), wrong_sure=sum(c.is_sure for c in wrong))
        if wrong or len(right) < wanted:
            said = "; ".join(
                f"{each.due or each.act}{'?' * (not each.is_sure)}: {each.matter.text}" for each in wrong
            )
            errors.append(f"{case.name}   [{said or 'missed'}]")
    return counts, errors


def misread() -> list[str]:
    return [error for file in sorted(TEXTS.glob("*.*.txt")) for error in judge(cases(file))[1]]


def misjudged_repeats() -> list[str]:
    """A line in which the reader finds no promise makes no second item either."""
    people, errors = [["Marie Lefèvre"], ["Karim Haddad"]], []
    context = reader.Context(DAY, DAY, known=knows([name for (name,) in people]))
    for line in (TEXTS.parent / "repeats.txt").read_text("utf-8").splitlines()[1:]:
        said = [_found(each, context, people) for each in reader.read(line.lstrip("=- "), context)]
        if line[0] not in "=-":
            first = said[0]
        elif any(is_repeated(first, each) != (line[0] == "=") for each in said):
            errors.append(line)
    return errors


def examples(every: list[Case]) -> list[Example]:
    found = dict[tuple, Example]()
    for number, case in enumerate(every):
        for _, candidates in changes.candidates(case.segments, case.context, case.matters):
            for each in candidates:
                if (is_right := case.is_right(each.change)) is not None and not each.change.heir:
                    key = is_right, number, each.change.matter, each.change.act
                    found.setdefault(
                        key, Example(is_right, case.importance * (1 if is_right else WRONG), [])
                    ).ways.append(each.evidence)
    return list(found.values())


def learn(every: list[Example]) -> dict[str, float]:
    """A logistic regression. A change is as likely as the best of the ways in which a line may say it."""
    import numpy as np
    from scipy import optimize, sparse, special

    rows = [evidence for each in every for evidence in each.ways]
    names = sorted(name for name, count in Counter(n for row in rows for n in row).items() if count > 2)
    column = {name: index for index, name in enumerate(names)}
    cells = [sorted(column[name] for name in row if name in column) for row in rows]
    ends = np.cumsum([0, *map(len, cells)])
    matrix = sparse.csr_array((np.ones(ends[-1]), np.concatenate(cells), ends), (len(rows), len(names)))
    sizes, is_right = (
        np.array([len(each.ways) for each in every]),
        np.array([each.is_right for each in every]),
    )
    starts, importance = np.cumsum(sizes) - sizes, np.array([each.importance for each in every])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(2 * (matrix @ weights))  # A soft maximum, which has a slope.
        total = np.add.reduceat(odds, starts)
        scores = np.log(total) / 2
        misfit = importance @ (np.logaddexp(0, scores) - is_right * scores)
        slope = matrix.T @ (odds * np.repeat(importance * (special.expit(scores) - is_right) / total, sizes))
        return misfit + RESTRAINT * weights @ weights / 2, slope + RESTRAINT * weights

    fitted = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-7).x
    return {
        name: round(float(weight), 2)
        for name, weight in zip(names, fitted, strict=True)
        if abs(weight) > 0.02
    }


def report(name: str, counts: Counter) -> str:
    said = "{followed} of {changes} followed, {wrong} wrong offers in {offers} ({wrong_sure} in {sure} sure)"
    return f"{name}: {said.format_map(counts)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    for flag in ("--errors", "--sure", "--learn", "--crossed"):
        parser.add_argument(flag, action="store_true")
    options, totals = parser.parse_args(), defaultdict(Counter)
    months = [file for file in sorted(month.MONTHS.glob("*.txt")) if not month.is_unseen(file.name)]
    texts = {file: cases(file) for file in options.files or [*sorted(TEXTS.iterdir()), *months]}
    seen = [examples(each) for each in texts.values() if options.learn or options.crossed]
    if options.learn:
        weights = learn([example for each in seen for example in each])
        changes.WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
        MISREAD.write_text("\n".join(misread()) + "\n", "utf-8")
    folds = [
        learn([example for index, each in enumerate(seen) if index % FOLDS != fold for example in each])
        for fold in range(FOLDS if options.crossed else 0)
    ]
    for number, (file, every) in enumerate(texts.items()):
        if folds:
            changes.weights().clear()
            changes.weights().update(folds[number % FOLDS])
        counts, errors = judge(every, sure=options.sure)
        print(report(file.name, counts))
        if options.errors and not month.is_unseen(file.name):
            print(*(f"  {error}" for error in errors), sep="\n")
        kind = "diaries" if file.suffix == ".key" else "cases" if len(file.suffixes) > 1 else "months"
        totals["months" if month.is_unseen(file.name) else kind] += counts
    print(*(report(f"all {name}", counts) for name, counts in totals.items()), sep="\n")


if __name__ == "__main__":
    main()
