"""Every labelled set, read by the reader and set beside its labels. `benchmarks.language` scores them."""

import gzip
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path

from obsigate.language import reader
from obsigate.language.names import name_key
from obsigate.language.reader import ME, Context, Finding, Segment, Turn
from obsigate.language.text import fold
from obsigate.providers.mail.message import read_mail
from tests.shared_data import DATA

TEXTS = Path(__file__).parent / "texts"
MONDAY = date(2026, 10, 12)
BRUNO = ("Bruno Tremblay",)
EVERYTHING = -99.0  # a floor that shows every claim, however weak
# The sources of real text that were neither read nor learned from.
UNSEEN_MINUTES = ("ouvroir", "tbagrel1", "AmapBio", "spdx", "openjs")
UNSEEN_SPEECH = "TS"
FREE_LICENCES = ("CC0-1.0", "CC-BY-3.0", "CC-BY-4.0", "MIT", "Apache-2.0")


@dataclass
class Label:
    text: str
    fits: Callable[[Finding], bool]
    kind: str = "action"
    owners: list[str] | None = None  # None where the set does not say
    due: list[str | None] | None = None
    lines: set[int] | None = None  # where exactly it is said, if `fits` is looser
    is_mine: bool = False

    def owner_of(self, found: Finding, case: "Case") -> str | None:
        """Whether a finding names the owner of this action, or the other party of this promise."""
        wanted = [
            name_key(name) for name in self.owners or () if name.lower() not in ("all", "everyone", "tous")
        ]
        named = (found.to or "",) if self.kind == "promise" and ME in found.who else found.who
        keys = [name_key(case.names.get(name_key(name), name)) for name in named]
        if self.owners is None or not (wanted or keys):
            return None
        is_right = any(_is_same(key, name) for key in keys for name in wanted)
        return "owner right" if is_right else "owner wrong" if keys else "owner left out"


def _is_same(one: str, other: str) -> bool:
    first, second = one.split(), other.split()
    initials = ["".join(word[0] for word in each) for each in (first, second)]
    shared = set(first).intersection(second) - {"the", "le", "la", "les", "de", "du"}
    return bool(shared) or one in (f"l{other}", f"{other}s") or initials[0] == other or initials[1] == one


@dataclass
class Case:
    group: str
    genre: str
    found: list[Finding]
    labels: list[Label]
    is_judged: Callable[[Finding], bool] = lambda finding: True  # for one that fits no label
    size: float = 1  # in the unit by which false cards are counted
    may_learn: bool = True
    source: str = ""  # who wrote it, where that is known
    names: dict[str, str] = field(default_factory=dict)  # full names, by the key of a short one


Weigh = Callable[[Sequence[Segment], Context], list[Finding]]


class Reader:
    """Gives the actions of a source: the findings to score, or every candidate to learn from."""

    def __init__(self, weigh: Weigh | None = None) -> None:
        self.weigh = weigh or partial(reader.findings, floor=EVERYTHING)

    def __call__(self, source: str | list[Turn], context: Context) -> list[Finding]:
        segments = (
            reader.segments(source, context) if isinstance(source, str) else reader.spoken(source, context)
        )
        return [each for each in self.weigh(segments, context) if each.act in ("promise", "task", "request")]


def rows_of(*files: Path) -> list[dict]:
    texts = (gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)
    return [json.loads(line) for text in texts for line in text.splitlines() if line]


def body_of(text: str) -> str:
    return re.sub(r"\A---\n.*?\n---\n", lambda found: "\n" * found[0].count("\n"), text, flags=re.DOTALL)


def knows(names: list[str]) -> Callable[[str], bool]:
    """As the vault does: by full name, first name or initials."""
    full = [name_key(name) for name in names]
    keys = {*full, *(name.split()[0] for name in full if name)}
    initials = {"".join(part[0] for part in name.split()).upper() for name in full if " " in name}
    return lambda name: name_key(name) in keys or name in initials


def shorthand(part: str, read: Reader) -> Iterator[Case]:
    """§O is owed by the writer, §I to them, and §T is their own to-do. Any other mark counts neither way."""
    files = sorted((TEXTS / "shorthand" / part).glob("*.txt"))
    files += [
        f for f in sorted((TEXTS / "months").glob("*.txt")) if ("held_out" in f.name) == (part == "held_out")
    ]
    files += [DATA / "language" / "month.fr.txt"] * (part == "tuning" and DATA.is_dir())
    for file in files:
        head, *days = re.split(r"^=== (\S+).*\n", file.read_text("utf-8"), flags=re.MULTILINE)
        said = dict(re.findall(r"# (me|people): (.*)", head))
        language = "en" if file.name.startswith("en") else "fr"
        context = Context(
            MONDAY,
            language=language,
            me=(said.get("me", "Nadia"),),
            known=knows(said.get("people", "").split(", ")),
        )
        for day, text in zip(map(date.fromisoformat, days[::2]), days[1::2], strict=True):
            lines = text.split("\n")
            marks = [
                (number, mark)
                for number, line in enumerate(lines, 1)
                for mark in re.findall(r"§([A-Z])\d*(?::(\S+))?", line)
            ]
            found = read(re.sub(r" *§\S+", "", text), replace(context, today=day, day=day))
            labels = [_marked(lines[at - 1], at, *mark) for at, mark in marks if mark[0] in "OIT"]
            ordinary = {number for number, line in enumerate(lines, 1) if line.strip() and "§" not in line}
            found = [each for each in found if not each.is_checkbox and (each.direction or each.who == (ME,))]
            yield Case(
                f"shorthand, {language}",
                "note",
                found,
                labels,
                lambda each, o=ordinary: each.line in o,
                len(ordinary),
                source=file.stem,
            )


def _marked(text: str, line: int, mark: str, party: str) -> Label:
    wanted = {"O": ("je_dois",), "I": ("on_me_doit",), "T": (None, "je_dois")}[mark]
    return Label(
        text,
        lambda each: each.line == line and each.direction in wanted,
        "to-do" if mark == "T" else "promise",
        [party.replace("_", " ")] if party and mark != "T" else None,
        lines={line},
        is_mine=mark != "I",
    )


def own_minutes(part: str, read: Reader) -> Iterator[Case]:
    """§A marks an action, with its owners after a colon."""
    for file in sorted((TEXTS / "minutes").glob("*.txt")) if part == "tuning" else ():
        head, _, marked = file.read_text("utf-8").partition("\n")
        day, text = date.fromisoformat(head.split()[1]), re.sub(r" *§\S+", "", marked)
        lines = list(enumerate(marked.split("\n"), 1))
        actions = [
            {"line": at, "owners": owners.replace("_", " ").split(",") if owners else []}
            for at, line in lines
            for owners in re.findall(r"§A(?::(\S+))?", line)
        ]
        row = {"text": text, "lang": file.name[:2], "date": day.isoformat(), "actions": actions}
        case = _minutes(row | {"either": [at for at, line in lines if "§E" in line]}, read)
        yield replace(case, group=f"own minutes, {row['lang']}", source=file.stem)


def own_mail(part: str, read: Reader) -> Iterator[Case]:
    """One sentence a line. §P marks the sender's promise, and §R a request."""
    for file in sorted((TEXTS / "mails").glob("*.txt")) if part == "tuning" else ():
        _, *mails = re.split(r"^=== (\S+).*\n", file.read_text("utf-8"), flags=re.MULTILINE)
        for day, marked in zip(map(date.fromisoformat, mails[::2]), mails[1::2], strict=True):
            context = Context(day, day, "mail", file.name[:2], writer="Sender", addressee=ME)
            found, lines = (
                read(re.sub(r" *§\S+", "", marked), context),
                list(enumerate(marked.split("\n"), 1)),
            )
            ordinary = {at for at, line in lines if "§" not in line}
            for kind, mark in (("promises", "§P"), ("requests", "§R")):
                labels = [
                    Label(line, lambda each, at=at: each.line == at) for at, line in lines if mark in line
                ]
                kept = _of_kind(found, kind)
                yield Case(
                    f"own mail, {kind}",
                    "mail",
                    kept,
                    labels,
                    lambda each, o=ordinary: each.line in o,
                    source=file.stem,
                )


def _of_kind(found: list[Finding], kind: str) -> list[Finding]:
    if kind == "requests":
        return [each for each in found if each.act == "request"]
    return [each for each in found if each.act == "promise" and each.who == ("Sender",)]


def minutes(part: str, read: Reader) -> Iterator[Case]:
    for row in rows_of(DATA / "real" / "minutes.jsonl.gz"):
        if row["actions"] is None or row["source"].startswith(UNSEEN_MINUTES) != (part == "held_out"):
            continue
        yield replace(_minutes(row, read), may_learn=row["licence"] in FREE_LICENCES, source=row["source"])


def _minutes(row: dict, read: Reader) -> Case:
    day, lines = date.fromisoformat(row["date"]), row["text"].split("\n")
    found = read(body_of(row["text"]), Context(day, day, "meeting", row["lang"], me=("Zed Reader",)))
    labels = [
        Label(
            lines[each["line"] - 1],
            lambda found, at=each["line"]: at in _lines_of(found, lines),
            "action",
            each["owners"],
            [each["due"]] if "due" in each else None,
        )
        for each in row["actions"]
    ]
    taken = {*row["either"], *(each["line"] for each in row["actions"])}
    judged = {each for each in found if taken.isdisjoint(_lines_of(each, lines))}
    return Case(f"real minutes, {row['lang']}", "meeting", found, labels, judged.__contains__)


def _lines_of(finding: Finding, lines: list[str]) -> range:
    """A sentence may be wrapped over several."""
    end, last_word = finding.line, finding.quote.split()[-1]
    while end < min(len(lines), finding.line + 4) and last_word not in lines[end - 1]:
        end += 1
    return range(finding.line, (end if last_word in lines[end - 1] else finding.line) + 1)


def speech(part: str, read: Reader) -> Iterator[Case]:
    for meeting in rows_of(DATA / "real" / "ami.jsonl.gz"):
        if meeting["id"].startswith(UNSEEN_SPEECH) != (part == "held_out"):
            continue
        rows, context = meeting["rows"], Context(MONDAY, MONDAY, "speech", "en", BRUNO)
        turns = [Turn(row["text"], line, row["who"]) for line, row in enumerate(rows)]
        found = read(turns, context)
        labels = []
        for action, text in meeting["actions"].items():
            times = [row["at"] for row in rows if action in row.get("actions", ())]
            near = {line for line, row in enumerate(rows) if any(abs(row["at"] - at) <= 20 for at in times)}
            said = {line for line, row in enumerate(rows) if action in row.get("actions", ())}
            labels += [Label(text, lambda each, near=near: each.line in near, lines=said)] * bool(times)
        yield Case(
            "real speech",
            "speech",
            found,
            labels,
            size=rows[-1]["at"] / 3600,
            source=meeting["id"][:6],
        )


def real_mail(part: str, read: Reader) -> Iterator[Case]:
    mails = rows_of(DATA / "real" / "enron.jsonl.gz")
    for row in rows_of(TEXTS / "enron.labels.jsonl"):
        if row["part"] == part:
            mail = mails[row["row"]]
            day = parsedate_to_datetime(mail["date"]).date()
            found = read(
                own_text(mail["body"]), Context(day, day, "mail", "en", writer="Sender", addressee=ME)
            )
            said = {
                kind: [" ".join(mail["body"][a:b].split()) for a, b in row[kind]]
                for kind in ("promises", "requests", "either")
            }
            for kind in ("promises", "requests"):
                labels = [
                    Label(text, lambda each, text=text: _overlap(each.quote, text)) for text in said[kind]
                ]
                kept = _of_kind(found, kind)
                judged = {
                    each for each in kept if not any(_overlap(each.quote, text) for text in said["either"])
                }
                yield Case(f"real mail, {kind}", "mail", kept, labels, judged.__contains__, may_learn=False)


def _overlap(quote: str, text: str) -> bool:
    return text[:25] in quote or quote[:25] in text


def own_text(body: str, sender: str = "Sender <sender@example.org>") -> str:
    message = EmailMessage()
    message["From"], message["To"] = sender, "reader@example.org"
    message.set_content(body)
    return read_mail(bytes(message)).text


def _tidy(part: str, kind: str) -> Iterator[tuple[dict, Context, dict[str, str]]]:
    people = json.loads((TEXTS / "people.json").read_text("utf-8"))
    names = {name_key(short): each["name"] for each in people for short in (each["name"], *each["aliases"])}
    folders = [TEXTS / name for name in (("tuning",) if part == "tuning" else ("held_out", "blind"))]
    for row in rows_of(*(file for folder in folders for file in sorted(folder.glob(f"{kind}*.jsonl")))):
        yield (
            row,
            Context(MONDAY, MONDAY, "note", row["lang"], BRUNO, lambda name: name_key(name) in names),
            names,
        )


def tidy_notes(part: str, read: Reader) -> Iterator[Case]:
    for kind in ("notes", "ordinary", "mails"):
        for row, context, names in _tidy(part, kind):
            text = row.get("text")
            if kind == "mails":
                sender, receiver = (row[side].partition(" <")[0] for side in ("from", "to"))
                parties = (ME, receiver) if sender in BRUNO else (sender, ME)
                context = replace(context, genre="mail", writer=parties[0], addressee=parties[1])
                text = own_text(row["body"], row["from"])
            found = [each for each in read(text or "", context) if each.direction and each.act == "promise"]
            labels = [
                Label(
                    text or "",
                    lambda found, e=each: found.direction == e["direction"],
                    "promise",
                    [each["person"]],
                    each["due"],
                )
                for each in row["expect"]
            ]
            yield Case(f"tidy {kind}", context.genre, found, labels, names=names)


def inbox(part: str, read: Reader) -> Iterator[Case]:
    for row, context, _ in _tidy(part, "captures"):
        found, expected = read(row["text"], replace(context, genre="inbox")), row["expect"]
        act = {"task": "task", "commitment": "promise", "delegation": "request"}.get(expected["kind"])
        labels = [
            Label(f"{act}: {row['text']}", lambda each, act=act: each.act == act, due=expected["due"])
        ] * bool(act)
        kept = [each for each in found if each.direction or each.who == (ME,)]
        yield Case("tidy inbox", "inbox", kept, labels, lambda each, act=act: act is None)


def tidy_meetings(part: str, read: Reader) -> Iterator[Case]:
    for row, context, names in _tidy(part, "meetings"):
        lines = row["transcript"].split("\n")
        said = [re.fullmatch(r"\W*(\w[\w -]{0,30}?)\W* ?: (.*)", line) for line in lines]
        is_typed = sum(line.lstrip().startswith(("-", "*", "#", "|")) for line in lines) > len(lines) / 4
        context = replace(context, genre="meeting", attendees=tuple(row["attendees"]))
        if is_typed or sum(map(bool, said)) < len(lines) / 2:
            found = read(row["transcript"], context)
        else:
            context = replace(context, genre="speech")
            turns = [Turn(each[2], line, each[1]) for line, each in enumerate(said, 1) if each]
            found = read(turns, context)
        labels = [
            Label(
                str(each),
                lambda found, e=each: any(fold(word) in fold(found.what) for word in e["keywords"]),
                "action",
                [each["owner"]] * bool(each["owner"]),
                each["due"],
            )
            for each in row["actions"]
        ]
        yield Case(f"tidy {context.genre}", context.genre, found, labels, names=names)


OWN_SETS = (shorthand, own_minutes, own_mail, tidy_notes, inbox, tidy_meetings)
REAL_SETS = (minutes, real_mail, speech)


def cases(part: str, only: str = "", read: Reader | None = None) -> Iterator[Case]:
    for each in (*(REAL_SETS if DATA.is_dir() else ()), *OWN_SETS):
        if re.search(only, each.__name__):
            yield from each(part, read or Reader())
