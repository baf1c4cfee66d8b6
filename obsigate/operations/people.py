"""Looking people up, and changing what is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from obsigate.base.errors import BadUsage
from obsigate.core import cards
from obsigate.engine.engine import Engine
from obsigate.features import commitments, people
from obsigate.features.people import Activity, Person, activity, correspondents, directory, upkeep
from obsigate.features.privacy.erasure import welcome_back
from obsigate.language.dates.stamps import parse_birthday
from obsigate.language.masking import mask
from obsigate.language.text import words
from obsigate.operations import checked_text, view_of
from obsigate.operations.commitments import CommitmentView


@dataclass(frozen=True)
class PersonView:
    id: str
    name: str
    aliases: list[str]
    birthday: str | None
    last_interaction: date | None
    path: str | None
    role: str | None
    org: str | None
    active: bool
    frozen: bool

    @classmethod
    def of(cls, person: Person, met: Activity | None, **more: Any) -> Self:
        facts = {name: person.fact(name) for name in ("birthday", "role", "org")}
        return view_of(cls, person, last_interaction=met and met.last_interaction, **facts, **more)


@dataclass(frozen=True)
class Relation:
    label: str
    name: str


@dataclass(frozen=True)
class Interaction:
    date: date
    path: str


@dataclass(frozen=True)
class PersonDetails(PersonView):
    relations: list[Relation]
    interactions: list[Interaction]
    commitments: list[CommitmentView]
    contacts: list[str] | None  # only when revealed


def list_people(engine: Engine) -> list[PersonView]:
    ws = engine.current()
    met = {each.person_id: each for each in ws.store[Activity].where()}
    return [PersonView.of(person, met.get(person.id)) for person in people.everyone(ws)]


def get(engine: Engine, name: str, *, reveal: bool = False) -> PersonDetails:
    ws = engine.current()
    person = people.named(ws, name)
    met = activity.of(ws, person)
    return PersonDetails.of(
        person,
        met,
        relations=[
            Relation(label, directory.as_name(f"[[{to}]]")) for label, to in person.fact("relations") or []
        ],
        interactions=[Interaction(date.fromisoformat(day), path) for day, path in met.interactions],
        commitments=[view_of(CommitmentView, each) for each in commitments.still_open(ws, person.id)],
        contacts=correspondents.reveal(ws, person) if reveal else None,
    )


def add(
    engine: Engine,
    name: str,
    *,
    aliases: Sequence[str] = (),
    birthday: str | None = None,
    role: str | None = None,
    org: str | None = None,
    details: Sequence[str] = (),
    note: bool = False,
) -> PersonView:
    """Adding someone who is known already adds to what is known. `details` are addresses and numbers."""
    if not words(checked_text(name)):
        raise BadUsage("commands.empty_text")
    if birthday and not parse_birthday(birthday):
        raise BadUsage("people.bad_birthday", date=birthday)
    with engine.locked():
        welcome_back(engine.read(), name)
    with engine.change() as ws:
        data: cards.CardData = {} if note else {"note": None}
        card = cards.draft("person", checked_text(name), cards.Origin("command"), person=name, data=data)
        person = people.named(ws, cards.record(ws, card).result_id or "")
        named = (mask(checked_text(alias)) for alias in aliases if alias.strip())
        every_alias = list(dict.fromkeys([*person.given.get("aliases", []), *named]))
        facts = {"aliases": every_alias, "role": role and mask(role), "org": org and mask(org)}
        person.given |= {fact: value for fact, value in facts.items() if value}
        person.given |= {"birthday": parse_birthday(birthday)} if birthday else {}
        correspondents.add_details(ws, person, list(details))
        directory.save(ws, person)
    return _after_the_pass(engine, person)


def add_line(engine: Engine, name: str, text: str) -> PersonView:
    with engine.change() as ws:
        upkeep.add_line(ws, person := people.named(ws, name), checked_text(text))
    return _after_the_pass(engine, person)


def merge(engine: Engine, duplicate: str, kept: str) -> PersonView:
    with engine.change() as ws:
        person = upkeep.merge(ws, people.named(ws, duplicate), people.named(ws, kept))
    return _after_the_pass(engine, person)


def freeze(engine: Engine, name: str, *, frozen: bool = True) -> PersonView:
    with engine.change() as ws:
        person = upkeep.freeze(ws, people.named(ws, name), frozen)
    return _after_the_pass(engine, person)


def _after_the_pass(engine: Engine, person: Person) -> PersonView:
    return PersonView.of(people.get(engine.ws, person.id) or person, activity.of(engine.ws, person))
