"""Tying a card to its person, the `choice` card when several fit, and the card that adds to their note."""

from dataclasses import replace

from obsigate.core import cards, edits
from obsigate.core.cards import GONE, Card, CardData, CardKind, Origin, expire, kind_of
from obsigate.core.cards.wording import read_back
from obsigate.core.workspace import Workspace
from obsigate.features.people import directory, newcomers, upkeep
from obsigate.features.people.attendees import who_is
from obsigate.features.people.directory import Person
from obsigate.language.text import fold
from obsigate.store import digest
from obsigate.vault.escape import inert


class _WhichPerson(CardData, total=False):
    written: str | None  # the name before an option was ticked


def attach(ws: Workspace, card: Card) -> list[Card]:
    """The cards to propose for a draft whose `person` is as the source wrote it."""
    if not card.person:
        return [card]
    who = who_is(ws, card.person, card.origin_ref or "")
    name, found = who.name, list(who.matches)
    if not found:
        return [replace(card, person=name), *newcomers.offer(ws, name, card)]
    if len(found) == 1:
        return [replace(card, person=found[0].name, person_id=found[0].id)]
    options = [[_label(person, found), person.id] for person in found if not person.frozen]
    data: CardData = {**card.data, "kind": card.kind, "options": options}
    return [replace(card, kind="choice", person=name, data=data)]


def rename(
    ws: Workspace, written: str, person_id: str | None, name: str | None
) -> tuple[str | None, str | None]:
    """The id and name of the person in a line that the user has edited."""
    found = directory.matches(ws, written)
    if person_id and any(person.id == getattr(directory.get(ws, person_id), "id", None) for person in found):
        return person_id, name
    return (found[0].id, found[0].name) if len(found) == 1 else (None, directory.as_name(written))


def follow_in_cards(ws: Workspace) -> None:
    """Cards take a person's new name. Those about someone frozen, dead or now known need no answer."""
    if ws.store.recall("people:cards") == directory.revision(ws):
        return
    ws.store.remember("people:cards", directory.revision(ws))
    for card in ws.store[Card].where("status = 'pending' AND (person_id IS NOT NULL OR kind = 'person')"):
        person = directory.get(ws, card.person_id)
        is_moot = person and (person.frozen or (person.died and card.kind == "followup"))
        if is_moot or (card.kind == "person" and _is_answered(ws, card)):
            expire(ws, card, GONE)
        elif person and (card.person, card.person_id) != (person.name, person.id):
            card.person, card.person_id = person.name, person.id
            ws.store[Card].put(card)


def _is_answered(ws: Workspace, card: Card) -> bool:
    found = (directory.matches(ws, name) for name in newcomers.names_on(card))
    return card.result_id is None and all(any(person.path for person in each) for each in found)


def _label(person: Person, namesakes: list[Person]) -> str:
    is_unique = sum(other.name == person.name for other in namesakes) == 1
    return person.name if is_unique else f"{person.name} ({person.path or person.id})"


def _held_back(card: Card) -> Card:
    """The card that a `choice` would be if its person were known."""
    return replace(card, kind=card.data["kind"])


def _choice_line(ws: Workspace, card: Card, path: str) -> str:
    return kind_of(ws, _held_back(card)).line(ws, _held_back(card), path)


def _choose(ws: Workspace, card: Card) -> str | None:
    card.data_as(_WhichPerson)["written"] = card.data_as(_WhichPerson).get("written", card.person)
    if person := directory.get(ws, card.data["chosen"]):
        card.person, card.person_id = person.name, person.id
    held = _held_back(card)
    result = kind_of(ws, held).approve(ws, held)
    card.data = held.data
    return result


def _unchoose(ws: Workspace, card: Card) -> bool:
    removed = kind_of(ws, _held_back(card)).undo(ws, _held_back(card))
    if removed:
        card.person, card.person_id = card.data_as(_WhichPerson).pop("written", card.person), None
    return removed


def _edit_choice(ws: Workspace, card: Card, line: str) -> bool:
    """Typing the full name answers the question too."""
    kind, asked = kind_of(ws, _held_back(card)), card.person
    if not kind.edit or not kind.edit(ws, card, line):
        return False
    if card.person != asked:
        card.kind = card.data.pop("kind")
    return True


def _choice_result(ws: Workspace, card: Card, path: str) -> str | None:
    result = kind_of(ws, _held_back(card)).result
    return result(ws, _held_back(card), path) if result else None


CHOICE = CardKind(
    "choice",
    _choice_line,
    _choose,
    _unchoose,
    _edit_choice,
    details=lambda ws, card, path: [
        "- "
        + ws.t("people.which", name=inert(card.data_as(_WhichPerson).get("written") or card.person or ""))
    ],
    result=_choice_result,
)


class _Addition(CardData, total=False):
    line: str  # as it was written in their note


def ask_to_add(ws: Workspace, origin: Origin, person: Person, text: str) -> Card:
    """The card by which a program asks to add a line to someone's note."""
    card = cards.draft("confirm", text, origin, person=person.name, data={"variant": "addition"})
    card.person_id, card.key = person.id, f"addition:{person.id}:{ws.today}:{digest(fold(card.text))}"
    return cards.propose(ws, card)


def _addition_line(ws: Workspace, card: Card, path: str) -> str:
    person = directory.link(ws, card.person_id, card.person, path)
    return ws.t("requests.addition", person=person, text=inert(card.text))


def _edit_addition(ws: Workspace, card: Card, line: str) -> bool:
    fields = read_back("requests.addition", line)
    if fields is None or len(found := directory.matches(ws, fields["person"])) != 1:
        return False
    card.text, card.person, card.person_id = fields["text"], found[0].name, found[0].id
    return True


def _approve_addition(ws: Workspace, card: Card) -> str:
    person = directory.get(ws, card.person_id) or directory.named(ws, card.person or "")
    _, card.data_as(_Addition)["line"] = upkeep.add_line(ws, person, card.text)
    return person.id


def _undo_addition(ws: Workspace, card: Card) -> bool:
    if (person := directory.get(ws, card.result_id)) and person.path:
        edits.remove(ws, person.path, card.data_as(_Addition)["line"])
    return True


ADDITION = CardKind(
    "confirm", _addition_line, _approve_addition, _undo_addition, _edit_addition, variant="addition"
)
