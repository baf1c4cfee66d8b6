"""The people page: a few lines for whoever has something to show, a name for the others."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from obsigate.blocks import Block
from obsigate.language.text import fold
from obsigate.people import activity, directory
from obsigate.people.person import Activity, Person
from obsigate.vault.escape import inert
from obsigate.vault.names import stem
from obsigate.workspace import View, Workspace

MOST_PEOPLE = 500  # Those with commitments, then those met last. A longer page is slow on a phone.
MOST_TASKS = 5


@dataclass(frozen=True)
class PersonLines:
    """What another feature adds under people, by person id, for the page at a path."""

    by_person: Callable[[Workspace, str], dict[str, list[str]]]


def render(ws: Workspace, view: View) -> Block:
    added: dict[str, list[str]] = {}
    for part in ws.parts(PersonLines):
        for id, lines in part.by_person(ws, view.path).items():
            added[id] = added.get(id, []) + lines
    links = (view.path, ws.today, ws.vault.settings.link_format, ws.vault.settings.markdown_links)
    stamp = (links, directory.revision(ws), activity.revision(ws), added)
    return ws.cached("people page", stamp, lambda: _block(ws, view.path, added, links))


def task_line(ws: Workspace, task: dict[str, Any], path: str) -> str:
    """One of the user's own tasks, linked and never copied as a second checkbox."""
    text = (
        ws.t("cards.due", line=inert(task["text"]), due=task["due"]) if task["due"] else inert(task["text"])
    )
    return f"{text} ({ws.link(task['path'], path)})"


def birthday(ws: Workspace, written: str) -> str:
    year, month, day = written.rsplit("-", 2)
    spelled = ws.t.day(date(2000, int(month), int(day)))
    return spelled if year == "-" else ws.t("people.with_year", day=spelled, year=year)


def _block(ws: Workspace, path: str, added: dict[str, list[str]], links: object) -> Block:
    query = """SELECT id FROM people LEFT JOIN person_activity ON id = person_id WHERE merged_into IS NULL
        ORDER BY id NOT IN (SELECT value FROM json_each(?)), last_interaction DESC, name LIMIT ?"""
    ids = [id for (id,) in ws.store.execute(query, list(added), MOST_PEOPLE)]
    people = ws.store[Person].where("id IN (SELECT value FROM json_each(?))", ids)
    met = {
        a.person_id: a for a in ws.store[Activity].where("person_id IN (SELECT value FROM json_each(?))", ids)
    }
    entries, names = [], []
    for person in sorted(people, key=lambda person: (fold(person.name), person.path or "")):
        name, facts = _entry(ws, person, met.get(person.id), path, links)
        if lines := facts + added.get(person.id, []):
            entries += [f"### {name}", "", *lines, ""]
        else:
            names.append(f"- {name}")
    if names and entries:
        entries += [f"### {ws.t('people.others')}", ""]
    if hidden := ws.store[Person].count("merged_into IS NULL") - len(people):
        names += ["", ws.t("people.more", count=hidden)]
    return Block([ws.t("people.hint")], outro=entries + names or [ws.t("people.none")])


def _entry(
    ws: Workspace, person: Person, met: Activity | None, path: str, links: object
) -> tuple[str, list[str]]:
    def build() -> tuple[str, list[str]]:
        name = directory.link(ws, person.id, person.name, path)
        if person.frozen:
            return ws.t("people.frozen", name=name), []
        return name, [f"- {line}" for line in (*_facts(ws, person, path), *_activity(ws, met, path))]

    return ws.cached(f"person {person.id}", (person, met, links), build)


def _facts(ws: Workspace, person: Person, path: str) -> list[str]:
    lines = [" · ".join(inert(person.fact(name)) for name in ("role", "org") if person.fact(name))]
    relations: dict[str, list[str]] = {}
    for label, target in person.fact("relations") or []:
        resolved = ws.index.resolve(target, person.path or "")
        relations.setdefault(label, []).append(ws.link(resolved, path) if resolved else inert(stem(target)))
    for label, related in relations.items():
        label = inert(label.replace("_", " "))
        lines.append(ws.t("people.relation", label=label[:1].upper() + label[1:], names=", ".join(related)))
    if person.fact("birthday"):
        lines.append(ws.t("people.birthday", day=birthday(ws, person.fact("birthday"))))
    if person.fact("channel"):
        lines.append(ws.t("people.channel", channel=inert(person.fact("channel"))))
    return list(filter(None, lines))


def _activity(ws: Workspace, met: Activity | None, path: str) -> list[str]:
    if met is None:
        return []
    notes = [
        ws.link(note, path) if day in stem(note) else f"{ws.link(note, path)} ({day})"
        for day, note in met.interactions
    ]
    lines = [ws.t("people.interactions", count=len(notes), notes=", ".join(notes))] if notes else []
    return lines + [ws.t("people.task", task=task_line(ws, task, path)) for task in met.tasks[:MOST_TASKS]]
