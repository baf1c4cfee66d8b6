"""How people are reached: who is behind an address, and their contact details, never stored in the clear."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from obsigate.base.errors import Problem
from obsigate.core.workspace import Workspace
from obsigate.features.people import directory
from obsigate.features.people.directory import Person
from obsigate.language.masking import MARK, find_contacts, mask, mask_by_shape
from obsigate.language.names import name_in_address, name_key
from obsigate.language.phones import national_digits
from obsigate.vault.index.privacy import is_contact_key

_REMARK = re.compile(r" *(?:[(\[<|]| - | via ).*")
_LONG_NUMBER = re.compile(r"(?<![\d-])(?!\d{4}-\d\d-\d\d)\d(?:[\s.()/-]{0,2}\d){5}")
_NUMBER = re.compile(r"(?:[^\W\d]+: *)?([+(\d][\d\s.()/-]*)")  # Importers put a label first: "Home: …".


def name_of(shown: str, address: str) -> str:
    """`Lefèvre, Marie (RH)` is Marie Lefèvre. With no name, the one that the address spells out, if any."""
    surname, comma, first = _REMARK.sub("", "" if "@" in shown else shown).strip("\"' ").partition(",")
    is_reversed = comma and len(surname.split()) <= 2 and len(first.split()) == 1 and not first.isupper()
    if name := f"{first.strip()} {surname}" if is_reversed else surname:
        return mask(name)
    return name_in_address(address)


def identify(ws: Workspace, name: str, address: str) -> list[Person]:
    """By the address, else by the name. A first name does not match someone who has another address."""
    named = directory.matches(ws, name) if name else []
    if not address:
        return named
    recorded = {person.id: addresses(ws, person) for person in named}
    # Try the people of that name first: `by_address` reads everybody's note.
    owners = [person for person in named if address in recorded[person.id]]
    return (
        owners
        or by_address(ws, address)
        or [person for person in named if " " in name_key(name) or not recorded[person.id]]
    )


def addresses(ws: Workspace, person: Person) -> list[str]:
    found = find_contacts("\n".join(reveal(ws, person)))
    return [contact.value.casefold() for contact in found if "@" in contact.value]


def my_addresses(ws: Workspace) -> list[str]:
    logins = [getattr(source, "username", "") for source in ws.settings.sources]
    return [address.casefold() for address in (*ws.settings.me.emails, *logins) if "@" in address]


def my_full_names(ws: Workspace) -> set[str]:
    """The user's name and aliases as keys, without the first name alone, which strangers may share."""
    return {name_key(name) for name in (ws.settings.me.name, *ws.settings.me.aliases) if name}


def add_details(ws: Workspace, person: Person, details: list[str]) -> None:
    if details:
        every = dict.fromkeys([*_sealed(ws, person), *details])
        person.contacts = ws.store.cipher.seal(json.dumps(list(every)).encode())
        hold_numbers(ws, [person])


def hold_numbers(ws: Workspace, people: Iterable[Person]) -> None:
    """Give masking the phone numbers of these people that it would not recognise by their shape."""
    ws.hold_numbers({person.id: _odd_numbers(ws, person) for person in people})


def _odd_numbers(ws: Workspace, person: Person) -> set[str]:
    details = _sealed(ws, person)
    with suppress(Problem):
        if person.path and _LONG_NUMBER.search(text := ws.vault.text(person.path)):
            details += [*_in_note(ws, person.path), *(each.value for each in find_contacts(text, ()))]
    numbers = {found[1] for detail in details if (found := _NUMBER.fullmatch(detail))}
    return {
        digits
        for number in numbers
        if (digits := national_digits(number)) and {mask_by_shape(digits), mask_by_shape(number)} != {MARK}
    }


def reveal(ws: Workspace, person: Person) -> list[str]:
    details = []
    for each in directory.with_duplicates(ws, person):
        details += _in_note(ws, each.path) + _sealed(ws, each)
    return list(dict.fromkeys(details))


def by_address(ws: Workspace, address: str) -> list[Person]:
    """Everyone with that e-mail address. Reads every person's note once, so ask only when it matters."""

    def owners() -> dict[str, list[str]]:
        found = defaultdict(list)
        for person in directory.everyone(ws):
            for contact in find_contacts("\n".join(reveal(ws, person))):
                found[contact.value.casefold()].append(person.id)
        return found

    def edits() -> int:
        return hash(tuple(note.modified for note in ws.index.notes("person")))

    stamp = (directory.revision(ws), ws.cached("edits to people", ws.index.cursor, edits))
    ids = ws.cached("addresses", stamp, owners).get(address.casefold(), [])
    return [person for id in dict.fromkeys(ids) if (person := directory.get(ws, id))]


def _sealed(ws: Workspace, person: Person) -> list[str]:
    return list(json.loads(ws.store.cipher.open(person.contacts))) if person.contacts else []


def _in_note(ws: Workspace, path: str | None) -> list[str]:
    with suppress(Problem):
        if path:
            note = ws.vault.note(path)
            fields = [field.value.strip() for field in note.fields if is_contact_key(field.key)]
            # The importer's raw copy only repeats the other properties.
            properties = {key: value for key, value in note.properties.items() if key != "iCloudVCard"}
            return _values(properties, False) + list(filter(None, fields))
    return []


def _values(value: Any, is_contact: bool) -> list[str]:
    if isinstance(value, dict):
        return [
            found for key, each in value.items() for found in _values(each, is_contact or is_contact_key(key))
        ]
    if isinstance(value, list):
        return [found for each in value for found in _values(each, is_contact)]
    if value is None or isinstance(value, bool):
        return []
    return [str(value)] if is_contact else [contact.value for contact in find_contacts(str(value))]
