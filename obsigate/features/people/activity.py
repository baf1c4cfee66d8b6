"""When the user last dealt with each person, and which of their open tasks name them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import pairwise
from statistics import median_low
from typing import Any, ClassVar, Literal, NamedTuple

from obsigate.core.workspace import Part, Workspace
from obsigate.features.people import directory
from obsigate.features.people.attendees import meant
from obsigate.features.people.directory import Activity, Person
from obsigate.language.links import find_links
from obsigate.language.names import mention_keys, name_key, name_parts
from obsigate.language.text import words
from obsigate.store import new_id
from obsigate.vault.index import IndexedTask, Mention

INTERACTIONS_KEPT = 3
TASKS_KEPT = 20
FEWEST_GAPS, SHORTEST_HABIT = 3, 21  # four contacts, over three weeks
_GAPS_READ = 8
_MENTIONS_READ = (8, 200)  # for each interaction wanted: a few first, as they are nearly always enough
_WRITTEN_WORD = re.compile(r"[\w'’.\u0300-\u036f-]+")
_WITH_DUPLICATES = "SELECT ?1 UNION ALL SELECT id FROM people WHERE merged_into = ?1"


@dataclass
class ContactDay:
    TABLE: ClassVar[str] = "contact_days"
    id: str
    person_id: str
    day: date
    source: str


@dataclass(frozen=True)
class NamesChanged(Part):
    """Hears that people came, went or changed. It is given a test of whether a text may name one of them."""

    run: Callable[[Workspace, Callable[[str], bool]], None]


class Keys(NamedTuple):
    sure: list[str]  # the names that can only mean this person
    shared: list[str]  # their own name if others bear it too: it then counts only as a link


def record_contact(ws: Workspace, person: Person, day: date, source: Literal["mail", "calendar"]) -> None:
    """Count a mail or a past event as an interaction. Only its day is kept, and only once."""
    id = f"{person.id}:{day}:{source}"
    if day <= ws.today and not person.frozen and not ws.store[ContactDay].get(id):
        ws.store[ContactDay].put(ContactDay(id, person.id, day, source))
        if _update(ws, [person]):
            ws.store.remember("people:activity", new_id())


def contact_days(ws: Workspace, person: Person, count: int) -> list[ContactDay]:
    """Newest first."""
    condition = f"person_id IN ({_WITH_DUPLICATES}) AND day <= ?2 ORDER BY day DESC, source LIMIT ?3"
    return ws.store[ContactDay].where(condition, person.id, ws.today, count)


def of(ws: Workspace, person: Person) -> Activity:
    return of_all(ws, [person])[person.id]


def of_all(ws: Workspace, people: list[Person]) -> dict[str, Activity]:
    """By person's id."""
    ids = [person.id for person in people]
    stored = ws.store[Activity].where("person_id IN (SELECT value FROM json_each(?))", ids)
    return {id: Activity(id, None, [], []) for id in ids} | {each.person_id: each for each in stored}


def interactions(ws: Workspace, person: Person, count: int, until: date | None = None) -> list[Mention]:
    """The newest notes that tell of something with this person, one sentence of each."""
    return _interactions(ws, person, keys_of(ws, person), count, until or ws.today)


def _interactions(ws: Workspace, person: Person, keys: Keys, count: int, until: date) -> list[Mention]:
    notes: dict[str, Mention] = {}
    for limit in _MENTIONS_READ:
        found = ws.index.mentions(keys.sure, until, limit * count)
        linked = ws.index.mentions(keys.shared, until, limit * count)
        enough = max(len(found), len(linked)) < limit * count
        found += [mention for mention in linked if _links_to(ws, mention.sentence, mention.path, person)]
        found += _by_initials(ws, keys.sure, until, limit * count)
        notes = {}
        for mention in sorted(found, key=lambda mention: mention.day, reverse=True):
            if mention.path not in notes and _is_contact(ws, mention, person):
                notes[mention.path] = mention
                if len(notes) == count:
                    return list(notes.values())
        if enough:
            break
    return list(notes.values())


def _is_contact(ws: Workspace, mention: Mention, person: Person) -> bool:
    from obsigate.language.contact import is_contact

    if not (mention.happened or is_contact(mention.sentence, mention.day)):
        return False
    first_name = (name_parts(person.name) or [person.name])[0]
    is_first_name_alone = name_key(first_name) in mention_keys(mention.sentence)
    # The meeting may list a stranger who has the same first name.
    return not is_first_name_alone or bool(meant(ws, first_name, mention.path))


def _by_initials(ws: Workspace, keys: list[str], until: date, limit: int) -> list[Mention]:
    """Capitals are seldom a person, so they count only among attendees, or just after "call" or "with"."""
    from obsigate.language import reader

    def is_them(mention: Mention, letters: str) -> bool:
        before, found, _ = mention.sentence.partition(letters)
        previous = reader.tokenize(before, mention.day)[0][-1:]
        return bool(found) and (mention.happened or any(token.is_("cue:contact") for token in previous))

    initials = [key[1:].upper() for key in keys if key.startswith(directory.INITIALS)]
    return [
        mention
        for letters in initials
        for mention in ws.index.mentions([letters.lower()], until, limit)
        if is_them(mention, letters) and len(directory.matches(ws, letters)) == 1
    ]


def usual_gap(ws: Workspace, person: Person) -> int | None:
    """The days between two contacts, if the last ones came regularly."""
    has_notes = len(of(ws, person).interactions) == INTERACTIONS_KEPT
    if not (has_notes or contact_days(ws, person, 1)):
        return None
    days = {each.day for each in interactions(ws, person, _GAPS_READ)}
    days |= {each.day for each in contact_days(ws, person, _GAPS_READ)}
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted(days)[-_GAPS_READ:])]
    if len(gaps) < FEWEST_GAPS or sum(gaps) < SHORTEST_HABIT:
        return None
    usual = median_low(gaps)
    return usual if max(gaps) <= 3 * max(usual, 7) else None


def with_a_cadence(ws: Workspace) -> list[str]:
    """Their ids, the longest unseen first."""
    query = """SELECT id FROM people JOIN person_activity ON id = person_id
        WHERE merged_into IS NULL AND instr(profile || given, '"keep_in_touch":') ORDER BY last_interaction"""
    return [id for (id,) in ws.store.rows(query)]


def last_met_between(ws: Workspace, first: date, last: date) -> list[str]:
    """The ids of those people, the longest unseen first."""
    found = ws.store[Activity].where(
        "last_interaction BETWEEN ? AND ? ORDER BY last_interaction", first, last
    )
    return [each.person_id for each in found]


def tasks_naming_anyone(ws: Workspace) -> list[dict[str, Any]]:
    return [task for each in ws.store[Activity].where("tasks != '[]'") for task in each.tasks]


def _open_tasks(ws: Workspace, person: Person, keys: Keys) -> list[IndexedTask]:
    """The user's own open tasks that name this person, due soonest first."""
    tasks = set(ws.index.tasks(open=True, keys=keys.sure)) if keys.sure else set()
    if keys.shared and person.path:
        tasks |= set(ws.index.tasks(open=True, linked=person.path))
    return sorted(
        tasks,
        key=lambda task: (task.due or date.max, -(task.day or date.min).toordinal(), task.path, task.line),
    )


def refresh(ws: Workspace) -> None:
    keys = ws.index.mention_keys_changed(ws.store.recall("people:cursor"))
    if ws.changes.everything:  # Whoever no note, mail or event mentions has no activity to look for.
        ws.store[Activity].delete_where("1")
        ws.store.execute("DELETE FROM touched_names")
        directory.touch_names(ws, *{each.person_id for each in ws.store[ContactDay].where()})
    elif ws.new_day and ws.last_day:
        keys |= ws.index.mention_keys_dated(*sorted((ws.last_day, ws.today)))
    touched = {key for (key,) in ws.store.rows("SELECT key FROM touched_names")}
    for part in ws.parts(NamesChanged) if touched else ():
        part.run(ws, partial(_may_name, {word for key in touched for word in _long_words(key)}))
    keys |= touched
    ws.store.execute("DELETE FROM touched_names")
    ws.store.remember("people:cursor", ws.index.cursor)
    keys |= {directory.INITIALS + key for key in keys if len(key) <= 4}
    named = "id IN (SELECT person_id FROM person_names WHERE key IN (SELECT value FROM json_each(?)))"
    found = ws.store[Person].where(named, list(keys))
    people = (directory.get(ws, each.id) if each.merged_into else each for each in found)
    if _update(ws, list(filter(None, people))) or ws.changes.everything:
        ws.store.remember("people:activity", new_id())


def _long_words(key: str) -> list[str]:
    """Those of `marie l` or `^ml`. An initial alone is in every text."""
    return [word for word in words(key) if len(word) > 1] or words(key)


def _may_name(name_words: set[str], text: str) -> bool:
    """However the name is written: in another script, or cut up as in "O'Neil" and "J.-P."."""
    keys = {name_key(each) for each in set(_WRITTEN_WORD.findall(text))}
    spellings = (each for key in keys for each in (*key.split(), key.replace(" ", "")))
    return not name_words.isdisjoint([*words(text), *spellings])


def revision(ws: Workspace) -> str:
    return str(ws.store.recall("people:activity"))


def _update(ws: Workspace, people: list[Person]) -> bool:
    """Whether anything has changed."""
    before = of_all(ws, people)
    changed = [now for person in people if (now := _worked_out(ws, person)) != before[person.id]]
    ws.store[Activity].put_all(changed)
    return bool(changed)


def _worked_out(ws: Workspace, person: Person) -> Activity:
    if person.frozen or directory.is_me(ws, person.name):
        return Activity(person.id, None, [], [])
    keys = keys_of(ws, person)
    met = _interactions(ws, person, keys, INTERACTIONS_KEPT, ws.today)
    days = [mention.day for mention in met] + [each.day for each in contact_days(ws, person, 1)]
    return Activity(
        person.id,
        max(days, default=None),
        [[mention.day.isoformat(), mention.path] for mention in met],
        [as_row(task) for task in _open_tasks(ws, person, keys)[:TASKS_KEPT]],
    )


def as_row(task: IndexedTask) -> dict[str, object]:
    return {"path": task.path, "text": task.description, "due": task.due and task.due.isoformat()}


def keys_of(ws: Workspace, person: Person) -> Keys:
    mine = set(map(name_key, directory.my_names(ws)))
    sure = [key for key in _own_names(ws, person.id) if key not in mine]
    return Keys(sure, [] if name_key(person.name) in sure else [name_key(person.name)])


def _own_names(ws: Workspace, id: str) -> list[str]:
    rows = ws.store.execute(
        """WITH same AS (SELECT ?1 AS id UNION SELECT id FROM people WHERE merged_into = ?1)
        SELECT key FROM person_names AS own WHERE person_id IN same AND rank != ?2 AND NOT EXISTS (
            SELECT 1 FROM person_names AS other
            WHERE other.key = own.key AND other.rank != ?2 AND other.person_id NOT IN same)""",
        *(id, directory.SURNAME),
    )
    return [key for (key,) in rows]


def _links_to(ws: Workspace, text: str, source: str, person: Person) -> bool:
    targets = (ws.index.resolve(link.target, source) for link in find_links(text))
    return person.path is not None and person.path in targets
