"""People as they are stored, and going from a name to a person. In doubt a name matches nobody."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar

from obsigate.base.errors import BadUsage, NotFound
from obsigate.core import backups
from obsigate.core.workspace import Workspace
from obsigate.language.fingerprints import Form, NameList, fingerprint, forms_of
from obsigate.language.links import find_links
from obsigate.language.names import mention_keys, name_key, name_parts, without_remark
from obsigate.language.text import lexicon
from obsigate.store import new_id
from obsigate.vault.conventions import NAMESPACE
from obsigate.vault.escape import inert
from obsigate.vault.names import stem

GIVEN, SHORTENED, SURNAME = range(3)  # a name's rank; a surname matches only if nothing else does
# Initials and guessed handles are stored with a prefix, so that "Eva" does not match E. V. A.
INITIALS, HANDLE = "^", "@"
_ME = ("me", "moi", "you", "myself", "moi meme", "vous")
_AMONG = "person_id IN (SELECT value FROM json_each(?))"
_ABBREVIATIONS = lexicon("""
    ag ai all am api be ca ceo cfo ci cr cse cto cv daf dg dr drh dsi eu fyi hq hr ia id it ml mr na nb ok pdg
    pm po pr ps pv qa rd rdv rh sav si tba tbc tbd ue ui uk un us ux vp
""")


@dataclass(kw_only=True)
class Person:
    TABLE: ClassVar[str] = "people"
    id: str = field(default_factory=new_id)
    name: str
    path: str | None = None  # of their note
    profile: dict[str, Any] = field(default_factory=dict)  # what their note says
    given: dict[str, Any] = field(default_factory=dict)  # the same facts, from commands, cards or merges
    contacts: bytes | None = None  # sealed; those in a note are read there when needed, and never stored
    card_id: str | None = None
    merged_into: str | None = None

    def fact(self, name: str) -> Any:
        """One of role, org, birthday, channel, keep_in_touch and relations ([label, link target] pairs)."""
        return self.profile.get(name) or self.given.get(name)

    @property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys([*self.profile.get("aliases", []), *self.given.get("aliases", [])]))

    @property
    def position(self) -> list[str]:
        """Their role and their organisation, where known."""
        return [self.fact(name) for name in ("role", "org") if self.fact(name)]

    @property
    def frozen(self) -> bool:
        return bool(self.fact("frozen"))

    @property
    def died(self) -> bool:
        return bool(self.fact("died"))

    @property
    def active(self) -> bool:
        """Whether anything may be asked of them, and the user reminded of them."""
        return not (self.fact("inactive") or self.died)


@dataclass
class Activity:
    """The last dealings with a person, and the open tasks that name them. It can be worked out again."""

    TABLE: ClassVar[str] = "person_activity"
    person_id: str
    last_interaction: date | None  # in a note, a mail or a calendar
    interactions: list[list[str]]  # in notes: [day, path], newest first
    tasks: list[dict[str, Any]]  # path, text, due


_DECORATION = re.compile(r"^[\W_]+|[^\w.)]+$")


def display_name(note_name: str) -> str:
    """Without the `@`, emoji or namespace that mark the note."""
    return _DECORATION.sub("", note_name.rpartition(NAMESPACE)[2]) or note_name


def get(ws: Workspace, id: str | None) -> Person | None:
    person = ws.store[Person].get(id) if id else None
    return get(ws, person.merged_into) if person and person.merged_into else person


def is_frozen(ws: Workspace, id: str | None) -> bool:
    person = get(ws, id)
    return person is not None and person.frozen


def is_left_alone(ws: Workspace, id: str | None) -> bool:
    """Whether the user is never to be nudged about this person."""
    person = get(ws, id)
    return person is not None and (person.frozen or person.died)


def everyone(ws: Workspace) -> list[Person]:
    return ws.store[Person].where("merged_into IS NULL ORDER BY name COLLATE NOCASE")


def every_record(ws: Workspace) -> list[Person]:
    """Everyone, with the duplicates that were merged."""
    return ws.store[Person].where()


def names_in_backup(file: Path) -> list[str]:
    return [str(name) for (name,) in backups.rows_of(file, "SELECT name FROM people")]


def of_note(ws: Workspace, path: str) -> Person | None:
    person = ws.store[Person].first("path = ?", path)
    return person and get(ws, person.id)


def with_a_birthday(ws: Workspace) -> list[Person]:
    found = ws.store[Person].where("""merged_into IS NULL AND instr(profile || given, '"birthday":')""")
    return [person for person in found if person.fact("birthday")]


def with_duplicates(ws: Workspace, person: Person) -> list[Person]:
    """The person, then those who were merged into them."""
    return [person, *ws.store[Person].where("merged_into = ?", person.id)]


def matches(ws: Workspace, written: str, source: str = "") -> list[Person]:
    """Everyone whom a name, initials, a handle, or a link in the note at `source` may mean."""
    if link := next(find_links(written), None):
        at, target = partial(ws.store[Person].first, "path = ?"), link.target.partition("#")[0]
        if owner := at(target) or at(ws.index.resolve(target, source)):
            return [get(ws, owner.id) or owner]
    if (found := _answering_to(ws, name_key(as_name(written)))) or link:
        return found
    short = _short_key(written)
    return _answering_to(ws, short) if short and short not in _my_short_keys(ws) else []


def _answering_to(ws: Workspace, key: str) -> list[Person]:
    rows = ws.store.rows("SELECT rank, person_id FROM person_names WHERE key = ?", key)
    ids = [id for rank, id in rows if rank != SURNAME] or [id for _, id in rows]
    people = {person.id: person for id in ids if (person := get(ws, id))}
    return sorted(people.values(), key=lambda person: (person.name, person.path or ""))


def named(ws: Workspace, written: str) -> Person:
    """For commands, which take an id or a name, and must get exactly one person."""
    found = [person] if (person := get(ws, written)) else matches(ws, written)
    exact = [person for person in found if name_key(person.name) == name_key(written)]
    if len(exact or found) == 1:
        return (exact or found)[0]
    if not found:
        raise NotFound("people.unknown_person", name=written)
    raise BadUsage("people.several", name=written, names=", ".join(f"{p.name} ({p.id})" for p in found))


def named_in(ws: Workspace, text: str) -> dict[str, Person]:
    """The people that a text names, by the name used. A name that several share is left out."""
    found = {key: _answering_to(ws, key) for key in sorted(mention_keys(text))}
    return {key: people[0] for key, people in found.items() if len(people) == 1}


def has_name(ws: Workspace, name: str) -> bool:
    return bool(ws.store.rows("SELECT 1 FROM person_names WHERE key = ? LIMIT 1", name_key(name)))


def is_known(ws: Workspace, written: str) -> bool:
    query = "SELECT 1 FROM person_names WHERE key IN (?, ?) LIMIT 1"
    return ws.store.execute(query, name_key(as_name(written)), _short_key(written)).fetchone() is not None


def answers_to(ws: Workspace, written: str) -> bool:
    """Whether the user or someone known is called so, other than by their surname alone."""
    query = "SELECT 1 FROM person_names WHERE key IN (?, ?) AND rank != ? LIMIT 1"
    keys = name_key(as_name(written)), _short_key(written)
    return is_me(ws, written) or ws.store.execute(query, *keys, SURNAME).fetchone() is not None


def keys_starting_with(ws: Workspace, opening: str) -> list[str]:
    query = "SELECT DISTINCT key FROM person_names WHERE key BETWEEN ?1 AND ?1 || '~' AND rank != ?2"
    return [key for (key,) in ws.store.rows(query, opening, SURNAME)]


def as_name(written: str) -> str:
    """A name without the link or `@` around it."""
    link = next(find_links(written), None)
    return display_name((link.name or link.shown) if link else written.strip())


def my_names(ws: Workspace) -> tuple[str, ...]:
    me = ws.settings.me
    return (*([me.name, *me.name.split()[:1]] if me.name else []), *me.aliases)


def is_me(ws: Workspace, written: str) -> bool:
    key = name_key(as_name(written))
    if key in (*_ME, *map(name_key, my_names(ws))):
        return True
    is_short = _short_key(written) in _my_short_keys(ws) or (" " in key and key in _my_keys(ws))
    return is_short and not is_known(ws, written)


def _my_keys(ws: Workspace) -> set[str]:
    return _keys_of_a_name(ws.settings.me.name or "")


@lru_cache(maxsize=1)  # Asked for every person of the vault in a first pass.
def _keys_of_a_name(name: str) -> set[str]:
    return {key for key, rank in _keys(Person(name=name)).items() if rank != SURNAME}


def _my_short_keys(ws: Workspace) -> set[str]:
    return {key for key in _my_keys(ws) if key.startswith((INITIALS, HANDLE))}


def link(ws: Workspace, person_id: str | None, name: str | None, source: str) -> str:
    """A link to their note if they have one, else their name."""
    person = get(ws, person_id)
    return link_to(ws, person, source) if person else inert(name or "")


def link_to(ws: Workspace, person: Person, source: str) -> str:
    return ws.link(person.path, source, person.name) if person.path else inert(person.name)


def revision(ws: Workspace) -> str:
    """Changes whenever a name may resolve differently, or a profile has changed."""
    return str(ws.store.recall("people"))


def revise(ws: Workspace) -> None:
    ws.store.remember("people", new_id())


def save(ws: Workspace, *people: Person) -> None:
    """Store people with the names that they answer to."""
    if not people:
        return
    latest = {person.id: person for person in people}
    ws.store[Person].put_all(people)
    touch_names(ws, *latest)
    ws.store.execute(f"DELETE FROM person_names WHERE {_AMONG}", list(latest))
    rows = [(key, id, rank) for id, person in latest.items() for key, rank in _keys(person).items() if key]
    ws.store.execute_many("INSERT INTO person_names VALUES (?, ?, ?)", sorted(rows))
    touch_names(ws, *latest)
    revise(ws)


def delete(ws: Workspace, person: Person) -> None:
    touch_names(ws, person.id)
    ws.store[Person].delete(person.id)
    revise(ws)


def touch_names(ws: Workspace, *ids: str) -> None:
    """Mark the names of these people, so that `activity.refresh` updates everyone who has one of them."""
    ws.store.execute(
        f"INSERT OR IGNORE INTO touched_names SELECT key FROM person_names WHERE {_AMONG}", list(ids)
    )


def _short_key(written: str) -> str | None:
    """The key of initials (`MLF`, `J.-P.`) or of a handle."""
    written = written.strip()
    letters = name_key(f"x {written.lstrip('@')}")[2:].replace(" ", "")
    if written.isupper() and 2 <= len(letters) <= 4:
        return None if letters in _ABBREVIATIONS else INITIALS + letters
    return HANDLE + letters if written.startswith("@") else None


def _keys(person: Person) -> dict[str, int]:
    """Every way of naming a person, with its rank."""
    parts, keys = name_parts(person.name), {}
    short = list(map(name_key, person.profile.get("handles", [])))
    if len(parts) > 1:
        first, rest = name_key(parts[0]), name_key(" ".join(parts[1:]))
        keys = {rest: SURNAME, name_key(parts[-1]): SURNAME}
        initials = "".join(word[0] for word in first.split())
        short += [first, f"{first} {rest[:1]}", f"{rest} {first}"]
        short += [f"{initials} {rest}", f"{' '.join(initials)} {rest}"]
        short += [f"{first} {name_key(parts[-1])}", (first + rest).replace(" ", "")]
        short += [HANDLE + each.replace(" ", "") for each in (initials + rest, first + rest[:1])]
    capitalised = [part for part in parts if not part.islower()]
    for each in (parts, capitalised, parts[:1], parts[:1] + parts[1:][-1:]):
        if len(letters := [word[0] for word in name_key(" ".join(each)).split()]) > 1:
            short.append(INITIALS + "".join(letters))
    names = (person.name, without_remark(person.name), " ".join(parts), *person.aliases)
    note = [stem(person.path)] if person.path else []
    return keys | dict.fromkeys(short, SHORTENED) | {name_key(each): GIVEN for each in (*names, *note)}


# Frozen people are looked for as erased ones are


def names_someone_frozen(ws: Workspace, text: str) -> bool:
    """A name that someone else also answers to does not count."""
    return _frozen(ws)[0].is_in(text)


def frozen_names(ws: Workspace) -> NameList:
    """For searches and for what a model is sent, where any of their names counts, in any case."""
    return _frozen(ws)[1]


def _frozen(ws: Workspace) -> tuple[NameList, NameList]:
    def is_taken(name: str) -> bool:
        return not all(person.frozen for person in _answering_to(ws, name_key(name)))

    def build() -> tuple[NameList, NameList]:
        found = ws.store[Person].where("instr(profile || given, 'frozen') OR merged_into NOT NULL")
        frozen = [each for each in found if each.frozen or is_frozen(ws, each.id)]
        keys = {key: rank for person in frozen for key, rank in _keys(person).items()}
        forms: dict[str, Form] = {
            fingerprint(key): "last" if rank == SURNAME else "first"
            for key, rank in keys.items()
            if not key.startswith(INITIALS)
        }
        for name in (name for person in frozen for name in (person.name, *person.aliases)):
            forms |= {fingerprint(written): form for written, form in forms_of(name).items()}
        return NameList(forms.items(), is_taken), NameList.in_any_case([*forms, *map(fingerprint, keys)])

    return ws.cached("frozen names", revision(ws), build)
