"""Keeping people in step with their notes, and the changes that the user asks for."""

from collections import Counter
from dataclasses import replace
from posixpath import dirname

from obsigate.base.errors import BadUsage
from obsigate.core import edits
from obsigate.core.cards import Card
from obsigate.core.locations import free_path
from obsigate.core.workspace import Workspace
from obsigate.features.people import correspondents, directory
from obsigate.features.people.person import Activity, Person, read_note
from obsigate.language.names import name_key
from obsigate.vault.escape import harmless, with_tags
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import safe_name

_RULES = 3  # Raise it when profiles or names are read differently, to have everyone read again.


def follow_notes(ws: Workspace) -> None:
    people = ws.store[Person]
    if people.count("path IN (SELECT value FROM json_each(?))", ws.changes.renamed):
        directory.revise(ws)
    is_upgrade = ws.store.recall("people:rules") != _RULES
    if is_upgrade:
        directory.save(ws, *people.where())
        ws.store.remember("people:rules", _RULES)
    if ws.changes.everything or is_upgrade:
        notes = {note.path: note for note in ws.index.notes("person")}
        known = people.where("path IS NOT NULL")
    else:
        changed = filter(None, map(ws.index.note, ws.changes.changed))
        notes = {note.path: note for note in changed if note.kind == "person"}
        known = people.where(
            "path IN (SELECT value FROM json_each(?))", ws.changes.changed + ws.changes.removed
        )
    if erased := ws.erased:
        notes = {path: note for path, note in notes.items() if not erased.is_person(note.name, path)}
    by_path = {person.path: person for person in known}
    left = [p for p in known if p.path not in notes and not edits.is_pending(ws, p.path or "")]
    directory.save(ws, *(replace(person, path=None, profile=_lasting(person)) for person in left))
    without_note = {name_key(person.name): person for person in people.where("path IS NULL")} if notes else {}
    read = ((by_path.get(path), _from_note(note, by_path, without_note)) for path, note in notes.items())
    directory.save(ws, *(now for before, now in read if now != before and not _is_garbled(ws, before, now)))
    if notes:
        among = "path IN (SELECT value FROM json_each(?))"
        reachable = [path for path, note in notes.items() if note.has_contacts]
        condition = f"{among} OR ({among} AND id IN (SELECT value FROM json_each(?)))"
        holders = ws.owners_of_held_numbers()
        correspondents.hold_numbers(ws, people.where(condition, reachable, list(notes), holders))
    for person in left:
        _forget_if_unused(ws, person.id)


def create_note(ws: Workspace, person: Person) -> str:
    """Give a person a note, beside the others. Returns its path."""
    paths = (path for (path,) in ws.store.execute("SELECT path FROM people WHERE path IS NOT NULL"))
    folders = Counter(map(dirname, paths)).most_common(1)
    folder = folders[0][0] if folders else ws.t("people.folder")
    person.path = free_path(ws.index, "/".join(filter(None, (folder, safe_name(person.name)))))
    edits.create(ws, person.path, _new_note(ws))
    directory.save(ws, person)
    return person.path


def remove_if_blank(ws: Workspace, person: Person) -> bool:
    """Take back a person and the note made for them, unless the user has written in it."""
    file = ws.vault.file(person.path) if person.path else None
    if file and file.exists() and file.read_bytes() != _new_note(ws).encode():
        return False
    if person.path:
        edits.uncreate(ws, person.path, _new_note(ws))
    directory.delete(ws, person)
    return True


def merge(ws: Workspace, duplicate: Person, kept: Person) -> Person:
    """Both notes stay as they are. The duplicate's names and facts now count for the person who is kept."""
    if duplicate.id == kept.id:
        return kept
    aliases = [*kept.given.get("aliases", []), duplicate.name, *duplicate.aliases]
    kept.given = duplicate.given | duplicate.profile | kept.given | {"aliases": list(dict.fromkeys(aliases))}
    kept.given.pop("inactive", None)
    duplicate.merged_into = kept.id
    ws.store.execute("UPDATE people SET merged_into = ? WHERE merged_into = ?", kept.id, duplicate.id)
    ws.store[Activity].delete(duplicate.id)
    directory.save(ws, kept, duplicate)
    return kept


def freeze(ws: Workspace, person: Person, frozen: bool) -> Person:
    if not frozen and person.path and person.profile.get("frozen"):
        raise BadUsage("people.frozen_in_note", path=person.path)
    person.given["frozen"] = frozen
    if not frozen:
        person.profile.pop("frozen", None)
    directory.save(ws, person)
    return person


def set_cadence(ws: Workspace, person: Person, days: int | None) -> None:
    """A `keep_in_touch` property in their note comes first. None takes it back."""
    person.given = {fact: value for fact, value in person.given.items() if fact != "keep_in_touch"}
    person.given |= {"keep_in_touch": str(days)} if days else {}
    directory.save(ws, person)


def add_line(ws: Workspace, person: Person, text: str) -> tuple[str, str]:
    """Append a dated line to their note, creating it if need be. Returns the path and the line."""
    path, line = (
        person.path or create_note(ws, person),
        ws.t("people.dated_line", day=ws.today, text=with_tags(harmless(text))),
    )
    edits.append(ws, path, line)
    return path, line


def _new_note(ws: Workspace) -> str:
    return f"---\ntype: {ws.settings.recognition.person.types[0]}\n---\n"


def _from_note(
    note: IndexedNote, by_path: dict[str | None, Person], without_note: dict[str, Person]
) -> Person:
    name, profile = read_note(note)
    if known := by_path.get(note.path) or (without_note and without_note.pop(name_key(name), None)):
        return replace(known, name=name, path=note.path, profile=profile)
    return Person(name=name, path=note.path, profile=profile)


def _is_garbled(ws: Workspace, before: Person | None, now: Person) -> bool:
    """Properties that no longer parse count as unchanged."""
    lost = before is not None and before.profile and not now.profile
    return bool(lost) and any(problem.path == now.path for problem in ws.index.problems())


def _lasting(person: Person) -> dict[str, object]:
    """Losing a note, or moving it in two steps, must not unfreeze someone."""
    return {"frozen": True} if person.profile.get("frozen") else {}


def _forget_if_unused(ws: Workspace, id: str) -> None:
    person = ws.store[Person].get(id)
    if person is None or person.path or person.card_id or person.given or person.frozen or person.merged_into:
        return
    if not ws.store[Card].count("person_id = ? AND status = 'approved'", id):
        directory.delete(ws, person)
