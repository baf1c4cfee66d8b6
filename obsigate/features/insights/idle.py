"""Detectors of what has stopped: a project with no next action, a to-do note, the inbox, a habit."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from typing import ClassVar, Literal, NamedTuple

from obsigate.base.errors import Problem
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, inbox
from obsigate.features.insights.detector import DORMANT, Detector, Observation
from obsigate.features.projects import active_projects, name_of
from obsigate.language.links import find_links, without_links
from obsigate.language.names import is_first_name, name_key
from obsigate.language.reader.tokens import NOTHING, Token, tokenize
from obsigate.language.text import fold, lexicon, words
from obsigate.store import digest
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import stem


@dataclass
class NoteAge:
    TABLE: ClassVar[str] = "note_ages"
    path: str
    digest: str
    day: date
    former_digest: str | None = None  # so that a change which is undone does not count
    former_day: date | None = None


def changed_on(ws: Workspace, note: IndexedNote) -> date:
    """A file's own date is not enough: syncing or restoring a vault resets it."""
    known = ws.store[NoteAge].get(note.path)
    dated = ws.saved_on(note)
    if known is None:
        age = NoteAge(note.path, note.digest, dated)
    elif note.digest == known.digest:
        age = replace(known, day=min(known.day, dated))
    elif note.digest == known.former_digest and known.former_day:
        age = NoteAge(note.path, note.digest, known.former_day)
    else:  # It has changed since the last pass, whatever its file says.
        day = dated if dated >= (ws.last_day or dated) else ws.today
        age = NoteAge(note.path, note.digest, day, known.digest, known.day)
    if age != known:
        ws.store[NoteAge].put(age)
    return age.day


def follow(ws: Workspace) -> None:
    among = "path IN (SELECT value FROM json_each(?))"
    ws.store[NoteAge].delete_where(among, ws.changes.removed)
    for age in ws.store[NoteAge].where(among, ws.changes.changed):
        if note := ws.index.note(age.path):
            changed_on(ws, note)


# An active project with no open task, in which nothing has happened for some days


_OPENING = 1000  # characters of its note, which say what it is about
_OF_ANY_PROJECT = lexicon(
    """project projet new nouveau nouvelle plan note idea idee task tache todo goal objectif action next step
    etape statu active actif cour week semaine day jour work travail meeting reunion"""
)


def _projects(ws: Workspace, days: int) -> list[str]:
    return [note.path for note in sorted(ws.index.notes("project"), key=lambda note: -note.modified)]


def _examine_project(ws: Workspace, path: str, days: int) -> Observation | None:
    project = ws.index.note(path)
    if project is None or project.kind != "project":
        return None
    folder = project.project_folder
    members = filter(None, map(ws.index.note, ws.index.files([".md"], folder))) if folder else [project]
    last = max(changed_on(ws, note) for note in members)
    tasks = ws.index.project_tasks(path)
    done = (task.completed or task.day for task in tasks)
    last = max([last, *(day for day in done if day and day <= ws.today)])
    name = name_of(project)
    last = max([last, *(each.day for each in ws.index.mentions([name_key(name)], ws.today, 1))])
    if any(task.open for task in tasks) or (ws.today - last).days < days:
        return None
    last = max([last, *_busy_days(ws, project, name, max(last, ws.today - DORMANT))])
    if (ws.today - last).days < days:
        return None
    return Observation(
        name,
        ws.t("insights.project_no_next_action.evidence", day=ws.spelled(last)),
        state=last.isoformat(),
        since=last,
        path=path,
        in_note=True,
    )


def _busy_days(ws: Workspace, project: IndexedNote, name: str, since: date) -> Iterator[date]:
    """The days of what concerns it without a link. What is still owed for a project is its next action."""
    projects = active_projects(ws)
    stamp = (project.digest, projects.names)
    topic = ws.cached(f"words of {project.path}", stamp, partial(_topic, ws, project, name, projects.names))
    for owed in (*commitments.still_open(ws), *commitments.closed_since(ws, since)):
        its_project = projects.of(owed)
        if its_project == name or (not its_project and topic.is_in(_singulars(f"{owed.text} {owed.person}"))):
            yield commitments.closed_on(ws, owed) or ws.today
    for note in ws.index.notes("meeting", since, ws.today):
        if note.day and (projects.of_text("", note.path) == name or topic.is_in(_singulars(note.name))):
            yield note.day
    read: dict[str, list[set[str]]] = ws.cached("lines of daily notes", ws.today, dict)
    for note in ws.index.notes("daily", since, ws.today):
        if note.digest not in read:
            with suppress(Problem):
                read[note.digest] = list(map(_singulars, ws.vault.note(note.path).body.splitlines()))
        if note.day and any(map(topic.is_in, read.get(note.digest, ()))):
            yield note.day


class ProjectWords(NamedTuple):
    """The words by which a line is about a project: one of its name, or two of its note."""

    of_name: set[str]
    of_note: set[str]

    def is_in(self, line: set[str]) -> bool:
        return bool(line & self.of_name) or len(line & self.of_note) > 1


def _topic(ws: Workspace, project: IndexedNote, name: str, projects: list[str]) -> ProjectWords:
    """A word that two projects' names share is a weak sign of either. Of the note, verbs are left out."""
    text = " ".join(link.shown for link in find_links(str(project.properties))) + " "
    with suppress(Problem):
        text += ws.vault.note(project.path).body
    own, others = _telling(name), _singulars(" ".join(each for each in projects if each != name))
    return ProjectWords(own - others, own | _telling(without_links(text[:_OPENING]), verbs=False))


def _telling(text: str, *, verbs: bool = True) -> set[str]:
    tokens = tokenize(text)[0]
    if not verbs:  # A person's two names are one sign.
        tokens = [each for last, each in pairwise([NOTHING, *tokens]) if not _is_a_surname(last, each)]
    kept = (each.text for each in tokens if each.is_content and (verbs or not each.forms))
    return {word for word in _singulars(" ".join(kept)) if len(word) > 2 and word.isalpha()} - _OF_ANY_PROJECT


def _is_a_surname(last: Token, word: Token) -> bool:
    return word.text.istitle() and is_first_name(last.text)


def _singulars(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text)}


PROJECT_NO_NEXT_ACTION = Detector("project_no_next_action", 7, _projects, _examine_project, nightly=True)


# A to-do note that has not changed for more than some days


def _is_a_list(note: IndexedNote) -> bool:
    """A daily note is meant to be left behind, whatever its headings say."""
    return note.todo and note.kind != "daily"


def _lists(ws: Workspace, days: int) -> list[str]:
    notes = sorted(filter(_is_a_list, ws.index.todo_notes()), key=lambda note: -note.modified)
    return [note.path for note in notes]


def _examine_list(ws: Workspace, path: str, days: int) -> Observation | None:
    note = ws.index.note(path)
    if note is None or not _is_a_list(note):
        return None
    changed = changed_on(ws, note)
    tasks = ws.index.tasks(path=path, open=True)
    is_planned = tasks and all(task.due or task.scheduled or task.start or task.recurring for task in tasks)
    if (ws.today - changed).days <= days or is_planned:  # Dated tasks show on Today anyway.
        return None
    evidence = ws.t("insights.stale_todo_note.evidence", day=ws.spelled(changed))
    return Observation(note.name, evidence, state=note.digest, since=changed, path=path)


STALE_TODO_NOTE = Detector("stale_todo_note", 21, _lists, _examine_list, nightly=True)


# Lines that have stood in the inbox for some days with no decision


def _examine_inbox(ws: Workspace, _: str, days: int) -> Observation | None:
    waiting = inbox.untriaged(ws, ws.today - timedelta(days=days))
    if not waiting:
        return None
    page = ws.page_path("inbox")
    evidence = ws.t(
        "insights.inbox_aging.evidence", count=len(waiting), day=ws.spelled(waiting[0].first_seen)
    )
    return Observation(stem(page), evidence, state=waiting[0].id, since=waiting[-1].first_seen, path=page)


INBOX_AGING = Detector("inbox_aging", 7, lambda ws, days: ["inbox"], _examine_inbox)


# A run of days on which a habit was kept, ended by a day on which it was not

Answer = Literal["yes", "no", "blank"]

LONGEST_GAP = timedelta(days=7)  # of unknown days within a streak
_YES = lexicon("true yes y oui o vrai x ok done fait faite ✅ ✔ ☑ ✓")
_NO = lexicon("false no n non faux ❌ ✗ ✘ ✖")
# Yes or no each day, but nothing that anybody sets out to keep up.
_NOT_HABITS = lexicon(
    """publish published draft brouillon private prive share archived pinned holiday holidays vacation
    vacances conge conges ferie sick ill malade migraine headache pain douleur fever fievre nausea nausee
    insomnia insomnie anxiety anxiete period regles alcohol alcool smoked smoking cigarette
    cigarettes tabac rain pluie"""
)


class HabitDay(NamedTuple):
    day: date
    answer: Answer
    label: str
    path: str


def _habits(ws: Workspace) -> dict[str, list[HabitDay]]:
    habits = defaultdict(list)
    read: dict[str, tuple[str, dict[str, HabitDay]]] = ws.cached("habits", ws.today, dict)
    for note in ws.index.notes("daily", ws.today - 2 * DORMANT, ws.today):
        if note.path not in read or read[note.path][0] != note.digest:
            read[note.path] = note.digest, dict(_entries(ws, note))
        for key, entry in read[note.path][1].items():
            habits[key].append(entry)
    return habits


def _entries(ws: Workspace, note: IndexedNote) -> Iterator[tuple[str, HabitDay]]:
    values = [*note.properties.items(), *note.fields.items()]
    values += [each for _, group in values if isinstance(group, dict) for each in group.items()]
    boxes = ws.index.tasks(path=note.path, all_checkboxes=True)
    values += [(box.description, box.done or None) for box in boxes if box.done or box.status == " "]
    for name, value in values:
        answer, key = _answer(value), words(name) or [name]
        if note.day and name and answer and " ".join(key).removeprefix("dg ") not in _NOT_HABITS:
            yield digest(" ".join(key)), HabitDay(note.day, answer, name, note.path)


def _answer(value: object) -> Answer | None:
    """None for a number, or anything else that is not plainly yes or no."""
    written = "" if value is None else fold(str(value)).strip()
    return "yes" if written in _YES else "no" if written in _NO else None if written else "blank"


def _known_days(entries: list[HabitDay], today: date) -> list[HabitDay]:
    """Leave out what is no real miss: today, a blank if the user writes "no", a weekday habit's weekend."""
    writes_no = any(entry.answer == "no" for entry in entries)
    kept = [entry.answer == "yes" for entry in entries if entry.day.weekday() >= 5]
    rests = sum(kept) * 2 < len(kept)
    return [
        entry
        for entry in entries
        if entry.answer == "yes"
        or not (
            entry.day == today
            or (writes_no and entry.answer == "blank")
            or (rests and entry.day.weekday() >= 5)
        )
    ]


def _kept_habits(ws: Workspace, days: int) -> list[str]:
    return [key for key, entries in _habits(ws).items() if sum(e.answer == "yes" for e in entries) >= days]


def _examine_habit(ws: Workspace, key: str, days: int) -> Observation | None:
    streak: list[HabitDay] = []
    miss = None
    for entry in _known_days(_habits(ws).get(key, []), ws.today):
        if entry.answer != "yes":
            miss = miss or entry
        elif miss or (streak and entry.day - streak[-1].day > LONGEST_GAP):
            streak, miss = [entry], None
        else:
            streak.append(entry)
    if miss is None or len(streak) < max(days, 1):
        return None
    last = streak[-1]
    evidence = ws.t("insights.habit_broken.evidence", count=len(streak), day=ws.spelled(last.day))
    return Observation(last.label, evidence, state=last.day.isoformat(), since=last.day, path=miss.path)


HABIT_BROKEN = Detector("habit_broken", 5, _kept_habits, _examine_habit, nightly=True)
