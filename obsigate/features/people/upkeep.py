"""Keeping people in step with their notes, and the changes that the user asks for."""

import re
from collections import Counter
from dataclasses import replace
from posixpath import dirname
from typing import Any

from obsigate.base.errors import BadUsage
from obsigate.core import edits
from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features.people import correspondents, directory
from obsigate.features.people.directory import Activity, Person, display_name
from obsigate.language.dates.stamps import parse_birthday
from obsigate.language.links import find_links
from obsigate.language.names import name_key
from obsigate.language.text import lexicon, words
from obsigate.vault.escape import harmless, with_tags
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import safe_name
from obsigate.vault.properties import texts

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
    person.path = edits.create(ws, folder, safe_name(person.name), _new_note(ws))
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
    path = person.path or create_note(ws, person)
    line = ws.t("people.dated_line", day=ws.today, text=with_tags(harmless(text)))
    edits.append(ws, path, line)
    return path, line


def _new_note(ws: Workspace) -> str:
    return f"---\ntype: {ws.settings.recognition.person.types[0]}\n---\n"


def _from_note(
    note: IndexedNote, by_path: dict[str | None, Person], without_note: dict[str, Person]
) -> Person:
    name, profile = _read_note(note)
    if known := by_path.get(note.path) or (without_note and without_note.pop(name_key(name), None)):
        return replace(known, name=name, path=note.path, profile=profile)
    return Person(name=name, path=note.path, profile=profile)


def _is_garbled(ws: Workspace, before: Person | None, now: Person) -> bool:
    """Whether the profile is empty only because its properties no longer parse. It then stays as it was."""
    lost = before is not None and before.profile and not now.profile
    return bool(lost) and any(problem.path == now.path for problem in ws.index.problems())


def _lasting(person: Person) -> dict[str, object]:
    """What is kept of a profile whose note is gone: losing a note must not unfreeze someone."""
    return {"frozen": True} if person.profile.get("frozen") else {}


def _forget_if_unused(ws: Workspace, id: str) -> None:
    person = ws.store[Person].get(id)
    if person is None or person.path or person.card_id or person.given or person.frozen or person.merged_into:
        return
    if not ws.store[Card].count("person_id = ? AND status = 'approved'", id):
        directory.delete(ws, person)


# What a note says of its person, under the property names that people and importers use


_FACTS = {
    key: fact
    for fact, keys in {
        "aliases": "aliases alias nickname nicknames surnom fn",
        "handles": "handle username pseudo github gitlab twitter mastodon bluesky slack discord irc",
        "birthday": "birthday anniversaire birthdate born naissance datedenaissance dateofbirth dob bday",
        "died": "died deceased dead death deathdate dateofdeath deces datededeces decede decedee mort morte",
        "role": "role poste fonction job jobtitle position",
        "org": "org company organisation organization entreprise societe employer",
        "channel": "canalprefere preferredchannel",
        "keep_in_touch": "keepintouch",
        "frozen": "obsigate",
        "inactive": "active actif",
    }.items()
    for key in keys.split()
}
_NOT_RELATIONS = lexicon("type category categories categorie tags up template cover image photo created date")
_NO = ("false", "no", "non")
_DEAD = lexicon("deceased dead died decede decedee defunt defunte")
_PACKED_DAY = re.compile(r"^(\d{4})(\d\d)(\d\d)$")  # as in a vCard
_VCARD_TYPE = re.compile(r"\[[^\[\]]*\]")  # ORG[WORK]


def _read_note(note: IndexedNote) -> tuple[str, dict[str, Any]]:
    """The name and the profile of the person whose note this is."""
    name, properties = display_name(note.name.removesuffix(" (ObsiGate)")), note.properties
    if imported := _as_imported(properties):
        properties, full_name = imported, " ".join(texts(imported.get("FN")))
        # The file's name may have a prefix, or put the surname first.
        if words(full_name) and set(words(full_name)) <= set(words(name)):
            name = full_name
    profile = _read_profile([*properties.items(), *note.fields.items()])
    profile["aliases"] = [alias for alias in profile.get("aliases", []) if alias != name]
    status = [text for key in ("status", "statut") for text in texts(properties.get(key))]
    if "†" in note.name or _DEAD.intersection(words(" ".join([*note.tags, *status]))):
        profile["died"] = True
    return name, {fact: value for fact, value in profile.items() if value}


def _as_imported(properties: dict[str, Any]) -> dict[str, Any] | None:
    """The properties that a contact importer wrote, without their prefix. None for any other note."""
    properties = {key.removesuffix("_1"): value for key, value in properties.items()}
    prefixes = [key[:-4] for key in properties if key.endswith("name") and f"{key[:-4]}id" in properties]
    if not (prefixes or "FN" in properties or "iCloudVCard" in properties):
        return None
    renamed = {"name": "FN", "title": "jobtitle", "TITLE": "jobtitle"}
    bare = {key.removeprefix(prefixes[0] if prefixes else ""): value for key, value in properties.items()}
    return {renamed.get(key, key): value for key, value in bare.items()}


def _read_profile(properties: list[tuple[str, Any]]) -> dict[str, Any]:
    profile: dict[str, Any] = {}
    for key, value in properties:
        plain = "".join(words(_VCARD_TYPE.sub("", key)))
        if value is None or plain in _NOT_RELATIONS:
            continue
        said = [text.strip() for text in texts(value) if text.strip()]
        if (fact := _FACTS.get(plain)) in ("aliases", "handles"):
            profile.setdefault(fact, []).extend(_other_names(plain, said))
        elif fact:
            profile[fact] = profile.get(fact) or _read_fact(fact, value, said)
        elif targets := [link.target for text in said for link in find_links(text) if not link.web]:
            profile.setdefault("relations", []).extend([key, target] for target in targets)
    return profile


def _other_names(key: str, said: list[str]) -> list[str]:
    if _FACTS[key] == "handles":  # @name, @name@server, or the address of a profile
        return [text.rstrip("/)").rpartition("/")[2].lstrip("@").partition("@")[0] for text in said]
    if key.startswith("nickname") or key == "alias":  # vCards and Logseq list them with commas.
        return [name.strip(" []") for text in said for name in text.split(",")]
    return said


def _read_fact(fact: str, value: Any, said: list[str]) -> object:
    match fact:
        case "birthday":
            return parse_birthday(_PACKED_DAY.sub(r"\1-\2-\3", said[0] if said else str(value)))
        case "frozen":
            return not {"frozen", "gele", "gelee"}.isdisjoint(words(" ".join(said)))
        case "inactive":
            return str(value).strip().lower() in _NO
        case "died":  # Only a yes or a year counts: not a blank, a dash or "n/a".
            return bool(re.search(r"(?i)^(?:true|yes|oui)$|\d{4}", str(value).strip()))
        case "org":  # A vCard puts the department after a semicolon.
            said = [text.partition(";")[0] for text in said]
    return ", ".join(said) or (str(value) if isinstance(value, int | float) else None)
