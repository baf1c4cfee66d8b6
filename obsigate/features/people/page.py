"""The people page: a few lines for whoever has something to show, a name for the others."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from obsigate.blocks import Block
from obsigate.core.cards.wording import cited, with_weekday
from obsigate.core.parts import View
from obsigate.core.workspace import Part, Workspace
from obsigate.features.people import activity, directory
from obsigate.features.people.directory import Activity, Person
from obsigate.language.text import fold, words
from obsigate.vault.escape import inert
from obsigate.vault.names import stem

MOST_PEOPLE = 250  # Those with commitments, then those met last. A longer page is slow on a phone.
MOST_TASKS = 5


@dataclass(frozen=True)
class PersonLines(Part):
    """What another feature adds under people, by person id, for the page at a path."""

    by_person: Callable[[Workspace, str], dict[str, list[str]]]
    # The words of the user's tasks that those lines already stand for.
    tasks: Callable[[Workspace], set[str]] = lambda ws: set()


def render(ws: Workspace, view: View) -> Block:
    added: dict[str, list[str]] = {}
    for part in ws.parts(PersonLines):
        for id, lines in part.by_person(ws, view.path).items():
            added[id] = added.get(id, []) + lines
    covered = {text for part in ws.parts(PersonLines) for text in part.tasks(ws)}
    revisions = (ws.index.names.revision, directory.revision(ws), activity.revision(ws))
    return ws.cached(
        "people page",
        (view.path, ws.today, revisions, added, covered),
        lambda: _block(ws, view.path, added, covered),
    )


def task_line(ws: Workspace, task: dict[str, Any], path: str) -> str:
    """One of the user's own tasks, linked and never copied as a second checkbox."""
    return cited(ws, task["text"], task["path"], path, task["due"] and date.fromisoformat(task["due"]))


def _birthday(ws: Workspace, written: str) -> str:
    year, month, day = written.rsplit("-", 2)
    spelled = ws.t.day(date(2000, int(month), int(day)))
    return spelled if year == "-" else ws.t("people.with_year", day=spelled, year=year)


def _block(ws: Workspace, path: str, added: dict[str, list[str]], covered: set[str]) -> Block:
    table, shown = ws.store[Person], _chosen(ws, list(added))
    met, entries, names = activity.of_all(ws, shown), [], []
    for each in met.values():
        each.tasks = [task for task in each.tasks if task["text"] not in covered]
    for person in sorted(shown, key=lambda person: (fold(person.name), person.path or "")):
        name, facts = directory.link_to(ws, person, path), []
        if person.frozen:
            name = ws.t("people.frozen", name=name)
        else:
            told = (*_facts(ws, person, path), *_activity(ws, person, met[person.id], path))
            facts = [f"- {line}" for line in told]
        if lines := facts + added.get(person.id, []):
            entries += [f"### {name}", "", *lines, ""]
        else:
            names.append(f"- {name}")
    if names and entries:
        entries += [f"### {ws.t('people.others')}", ""]
    if hidden := table.count() - table.count("merged_into NOT NULL") - len(shown):
        names += ["", ws.t("people.more", count=hidden)]
    return Block([ws.t("people.hint")], outro=entries + names or [ws.t("people.none")])


def _chosen(ws: Workspace, first: list[str]) -> list[Person]:
    """Those in `first`, then those met last, then by name. The inner limits spare sorting everyone."""
    condition = """+merged_into IS NULL AND id IN (
            SELECT value FROM json_each(?1)
            UNION SELECT * FROM (SELECT person_id FROM person_activity WHERE last_interaction NOT NULL
                ORDER BY last_interaction DESC LIMIT 2 * ?2)
            UNION SELECT * FROM (SELECT id FROM people ORDER BY name COLLATE NOCASE LIMIT 2 * ?2))
        ORDER BY id NOT IN (SELECT value FROM json_each(?1)),
        (SELECT last_interaction FROM person_activity WHERE person_id = id) DESC, name LIMIT ?2"""
    return ws.store[Person].where(condition, first, MOST_PEOPLE)


def _facts(ws: Workspace, person: Person, path: str) -> list[str]:
    lines = [" · ".join(map(inert, person.position))]
    relations: dict[str, list[str]] = {}
    for label, target in person.fact("relations") or []:
        resolved = ws.index.resolve(target, person.path or "")
        relations.setdefault(label, []).append(ws.link(resolved, path) if resolved else inert(stem(target)))
    for label, related in relations.items():
        label = inert(label.replace("_", " "))
        lines.append(ws.t("people.relation", label=label[:1].upper() + label[1:], names=", ".join(related)))
    if person.fact("birthday"):
        day = _birthday(ws, person.fact("birthday"))
        lines.append(ws.t("people.born" if person.died else "people.birthday", day=day))
    if person.fact("channel"):
        lines.append(ws.t("people.channel", channel=inert(person.fact("channel"))))
    return list(filter(None, lines))


def _activity(ws: Workspace, person: Person, met: Activity, path: str) -> list[str]:
    notes = [
        ws.link(note, path)
        + ("" if words(day) == words(stem(note))[:3] else f" ({with_weekday(ws, date.fromisoformat(day))})")
        for day, note in met.interactions
    ]
    lines = [ws.t("people.interactions", count=len(notes), notes=", ".join(notes))] if notes else []
    if met.last_interaction and met.last_interaction.isoformat() not in [day for day, _ in met.interactions]:
        for last in activity.contact_days(ws, person, 1):
            lines.insert(0, ws.t(f"people.last_contact.{last.source}", day=with_weekday(ws, last.day)))
    return lines + [ws.t("people.task", task=task_line(ws, task, path)) for task in met.tasks[:MOST_TASKS]]
