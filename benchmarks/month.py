"""Lives a month of daily notes through the product, as someone who answers every card each evening.

    python -m benchmarks.month [FILE...] [--errors] [--held-out]
    python -m benchmarks.month FILE --day 2026-10-07 --keep FOLDER     leaves that morning's vault in FOLDER

In a month's text, `=== DATE` starts a day, and marks end a line: §O1 I owe, §I2 owed to me, §T3 my own to-do,
§D1 says matter 1 again, and §U1:done, §U1:moved or §U1:cancelled changes it. §U1:either counts neither way,
and nor does an offer to give a date, from a §D line, to a matter that had none.
"""

import argparse
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path

from obsigate.language.dates import find_dates
from tests.harness import Home
from tests.shared_data import DATA

MONTHS = Path(__file__).parent / "texts" / "months"
MORNING, EVENING = time(8), time(19)
PAGES = {"fr": ("Approbations", "Engagements"), "en": ("Approvals", "Commitments")}
OPENING = ("commitment", "delegation", "task", "maybe", "choice", "clarify")
REPORT = (
    "{followed} of {changes to kept matters} changes to kept matters followed ({changes} changes in all); "
    "{wrong offers} wrong offers in {offers}; "
    "of these, as maybes: {followed as maybes} followed, {wrong maybes} wrong; {duplicates} duplicates; "
    "{matters missed} of {matters} matters missed; {false cards} false cards; {maybes} maybes in {days} days"
)
MARK = re.compile(r" *§([A-Z])(\d*)(?::(\w+))?")
_ITEM = re.compile(r"^- (?:\[(.)\] )?.*\^og-(\w+)$", re.MULTILINE)


@dataclass
class Month:
    name: str
    language: str
    me: str
    people: list[str]
    days: dict[date, list[str]]  # lines, with their marks


def load(file: Path) -> Month:
    text, key = file.read_text("utf-8"), MONTHS / f"{file.stem}.key"
    if key.exists():
        rows = key.read_text("utf-8").splitlines()
        marks = {int(number): each for number, *each in (row.split() for row in rows if row[0] != "#")}
        lines = [
            MARK.sub("", line) + "".join(f" §{mark}" for mark in marks[number])
            if number in marks
            else re.sub(r"§([OIT])", rf"§\g<1>{number}", line)
            for number, line in enumerate(text.split("\n"), 1)
        ]
        text = "\n".join([*(row for row in rows if row[0] == "#"), *lines])
    return parse(file.stem, text)


def parse(name: str, text: str) -> Month:
    head, *days = re.split(r"^=== (\S+).*\n", text, flags=re.MULTILINE)
    said = dict(re.findall(r"# (me|people): (.*)", head))
    notes = {
        date.fromisoformat(day): each.split("\n") for day, each in zip(days[::2], days[1::2], strict=True)
    }
    language = "en" if name.startswith("en") else "fr"
    return Month(name, language, said.get("me", "Nadia"), said.get("people", "").split(", "), notes)


@dataclass
class User:
    """Ticks what the marks say is right, deletes the rest, and mends by hand what was not followed."""

    month: Month
    home: Home
    counts: Counter = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    kept: dict[str, list[dict]] = field(default_factory=dict)  # the approved cards of each matter
    followed: set[tuple[date, int, str]] = field(default_factory=set)
    settled_on: dict[tuple[str, str], date] = field(default_factory=dict)  # by page and item

    def __post_init__(self) -> None:
        self.approvals, self.commitments = (f"Assistant/{name}.md" for name in PAGES[self.month.language])
        self.home.configure(language=self.month.language, me={"name": self.month.me})
        for written in self.month.people:
            name, _, alias = written.removesuffix(")").partition(" (")
            self.home.person(name, **({"aliases": [alias]} if alias else {}))

    def live(self, until: date | None = None) -> None:
        first, last = min(self.month.days), max(self.month.days)
        for day in (first + timedelta(count) for count in range((last - first).days + 2)):
            self.sync(day, MORNING)
            if day == until or day > last:
                return
            if lines := self.month.days.get(day):
                self.home.write(f"Journal/{day}.md", MARK.sub("", "\n".join(lines)))
                self.keep_checkboxes(day)
                self.sync(day, EVENING)
                while sum(map(self.answer, self.open_cards())):
                    self.sync(day, EVENING)
                self.catch_up(day)
                self.sync(day, EVENING)
                self.counts["days"] += 1

    def keep_checkboxes(self, day: date) -> None:
        """A checkbox is a task already, and needs no card."""
        for number, line in enumerate(self.month.days[day], 1):
            if found := re.search(r"[-*+] \[ \] (.*?)(?: 📅 \S+)? *§[OIT](\d+)", line):
                origin = {"ref": f"Journal/{day}.md", "line": number}
                task = {"kind": "checkbox", "text": found[1], "person": None, "due": None, "origin": origin}
                self.kept[found[2]] = [task]

    def sync(self, day: date, moment: time) -> None:
        self.home.now = max(datetime.combine(day, moment), self.home.now + timedelta(minutes=1))
        self.home.json("sync")
        for page in (self.home.vault / "Assistant").glob("*.md"):
            # The lines of the tasks page are the user's own.
            for mark, id in _ITEM.findall(page.read_text("utf-8").partition("<!-- obsigate:end")[0]):
                if mark != " ":
                    self.settled_on.setdefault((page.stem, id), day)

    def open_cards(self) -> list[dict]:
        shown = {id for mark, id in _ITEM.findall(self.home.read(self.approvals)) if mark == " "}
        return [card for card in self.home.cards() if card["id"] in shown]

    def answer(self, card: dict) -> bool:
        day, number, line = self.source_of(card)
        marks = MARK.findall(line)
        if (card["guess"] or card["kind"]) in ("confirm", "change"):
            is_right = self.judge_change(card, day, number, line)
        elif card["kind"] in OPENING:
            matters = [matter for mark, matter, _ in marks if mark in "OITD"]
            own = [
                each for each in matters if all(self.source_of(c)[2] == line for c in self.kept.get(each, []))
            ]
            if is_right := bool(own):
                self.kept.setdefault(min(own, key=lambda each: each in self.kept), []).append(card)
            else:
                is_again = any(matter in self.kept for _, matter, _ in marks)
                self.fault("duplicates" if is_again else "false cards", line, card)
        else:
            is_right = card["kind"] in ("followup", "person")
        if is_right:
            self.home.tick(self.approvals, (card["options"] or [card])[0]["id"])
        else:
            self.home.delete(self.approvals, card["id"])
        self.counts["gestures"] += 1
        self.counts["maybes"] += card["kind"] == "maybe"
        return True

    def judge_change(self, card: dict, day: date, number: int, line: str) -> bool:
        offered = (
            "done" if "confirm" in (card["kind"], card["guess"]) else "moved" if card["due"] else "cancelled"
        )
        for mark, matter, change in MARK.findall(line):
            if mark == "D" and offered == "moved" and not any(c["due"] for c in self.kept.get(matter, [])):
                change = "either"  # It gives a first date to a matter that had none.
            if change in (offered, "either") and any(
                c["text"] == card["text"] for c in self.kept.get(matter, [])
            ):
                self.followed.add((day, number, matter))
                self.counts["offers"] += change != "either"
                self.counts["followed as maybes"] += card["kind"] == "maybe" and change != "either"
                return True
        self.counts["offers"] += 1
        self.counts["wrong maybes"] += card["kind"] == "maybe"
        self.fault("wrong offers", line, card)
        return False

    def catch_up(self, day: date) -> None:
        for number, line in enumerate(self.month.days[day], 1):
            for mark, matter, change in MARK.findall(line):
                if mark in "OIT":
                    self.counts["matters"] += 1
                    if matter not in self.kept:
                        self.fault("matters missed", line)
                elif mark == "U" and change != "either":
                    self.counts["changes"] += 1
                    self.counts["changes to kept matters"] += matter in self.kept
                    if (day, number, matter) in self.followed:
                        self.counts["followed"] += 1
                    elif matter in self.kept:
                        self.fault("not followed", line, self.kept[matter][0])
                        self.by_hand(self.kept[matter][0], change, MARK.sub("", line), day)

    def by_hand(self, card: dict, change: str, line: str, day: date) -> None:
        results = {each["text"]: each["result_id"] for each in self.home.cards("--all") if each["result_id"]}
        id, self.counts["gestures"] = results.get(card["text"]), self.counts["gestures"] + 1
        for path in (path for path in self.home.files() if path.endswith(".md") and id):
            for old in self.home.items(path, f"^og-{id}"):
                due = next((each.day for each in reversed(find_dates(line, day)) if each.day), None)
                if change != "moved":
                    self.home.tick(path, f"^og-{id}", "x" if change == "done" else "-")
                elif due:
                    self.home.replace(path, old, re.sub(r"(?<=📅 )\S+", str(due), old))

    def source_of(self, card: dict) -> tuple[date, int, str]:
        found = re.fullmatch(r"Journal/(.*)\.md", card["origin"]["ref"] or "")
        if not (found and card["origin"]["line"]):
            return date.min, 0, ""
        day, number = date.fromisoformat(found[1]), card["origin"]["line"]
        return day, number, self.month.days[day][number - 1]

    def fault(self, name: str, line: str, card: dict | None = None) -> None:
        self.counts[name] += 1
        about = f"  <{card['kind']}, {card['person']}: {card['text']}, {card['due']}>" if card else ""
        self.errors.append(f"{name}: {line.strip()}{about}")

    def settled_lines_left(self) -> Counter:
        """By page, the lines that were settled more than two days ago."""
        return Counter(
            page
            for (page, id), day in self.settled_on.items()
            if (self.home.now.date() - day).days > 2 and self.home.items(f"Assistant/{page}.md", f"^og-{id}")
        )


def is_unseen(name: str) -> bool:
    return "held_out" in name or "blind" in name


def report(name: str, counts: Counter) -> str:
    gestures = counts["gestures"] / max(counts["days"], 1)
    return f"{name}: {REPORT.format_map(counts)}; {gestures:.1f} gestures a day"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each line that went wrong")
    parser.add_argument("--held-out", action="store_true", help="score the months that are not for tuning")
    parser.add_argument("--day", type=date.fromisoformat, help="stop on the morning of this day")
    parser.add_argument(
        "--keep", type=Path, help="leave the vault, its state and its settings in this folder"
    )
    options = parser.parse_args()
    files = [file for file in sorted(MONTHS.glob("*.txt")) if is_unseen(file.name) == options.held_out]
    files += [DATA / "language" / "month.fr.txt"] * (DATA.is_dir() and not options.held_out)
    total = Counter[str]()
    for month in map(load, options.files or files):
        with tempfile.TemporaryDirectory() as folder:
            home = Home((options.keep or Path(folder)).resolve() / month.name)
            home.now = datetime.combine(min(month.days), time.min)
            user = User(month, home)
            user.live(options.day)
            print(report(month.name, user.counts), flush=True)
            print(
                f"  settled over two days ago, and still shown: {dict(user.settled_lines_left()) or 'none'}"
            )
        if options.errors and not is_unseen(month.name):
            print(*(f"  {error}" for error in sorted(user.errors)), sep="\n")
        if options.keep:
            print("  obsigate sync", *home.arguments)
        total += user.counts
    print(report("all", total))


if __name__ == "__main__":
    main()
