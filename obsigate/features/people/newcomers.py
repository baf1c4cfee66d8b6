"""The `person` cards: a note for someone new, notes for several at once, or another name for someone."""

from dataclasses import replace
from datetime import timedelta

from obsigate.core import cards
from obsigate.core.cards import GONE, Card, CardData, CardKind, Origin
from obsigate.core.cards.wording import read_back
from obsigate.core.parts import Step
from obsigate.core.workspace import Feature, Workspace
from obsigate.features.people import directory, strangers, upkeep
from obsigate.features.people.directory import Person
from obsigate.language.masking import MARK
from obsigate.language.names import name_key
from obsigate.language.text import words
from obsigate.store import digest, new_id
from obsigate.vault.escape import inert

DETECTOR = "recurring_names"
QUIET_AFTER_A_NO = timedelta(days=30)
FEWEST_TOGETHER, MOST_TOGETHER = 3, 12


class _Group(CardData, total=False):
    asked: list[str]  # the key of each name's own card, so that a name taken out is not asked again


def offer(ws: Workspace, name: str, cause: Card) -> list[Card]:
    """The question to ask about the stranger whom `cause` names, if there is one."""
    if not strangers.may_be_someone(ws, name, cause.origin_ref or ""):
        return []
    if alias := _alias_card(ws, name, cause):
        return [alias]
    is_vouched_for = cause.origin_type == "mail" or strangers.attended(ws, name, cause.origin_ref or "")
    return [person_card(name, cause)] if is_vouched_for or strangers.is_likely_someone(name) else []


def person_card(name: str, cause: Card) -> Card:
    """Offer to create a note for `name`, from the same origin as `cause`."""
    data: CardData = {"source": cause.data["source"]} if "source" in cause.data else {}
    blank = replace(cause, direction=None, due=None, person_id=None, gist={}, data=data)
    return replace(blank, id=new_id(), kind="person", text=name, person=name, key=_key(name))


def is_not_on_another_card(ws: Workspace, card: Card) -> bool:
    """False for a name that a card for several people has listed, or a short form of a pending one."""
    if not card.key.startswith("person:"):
        return True
    in_a_group = "kind = 'person' AND instr(json_extract(data, '$.asked'), ?)"
    waiting = ws.store[Card].where("kind = 'person' AND status = 'pending'")
    is_short = any(strangers.is_short_for(card.text, name) for each in waiting for name in names_on(each))
    return not (is_short or ws.store[Card].count(in_a_group, card.key))


def propose(ws: Workspace) -> None:
    """Look for strangers once a day. They share one card with those whom this pass's cards name."""
    unseen = "kind = 'person' AND status = 'pending' AND shown_on IS NULL AND origin_type != 'mail'"
    met = ws.store[Card].where(f"{unseen} AND key LIKE 'person:%' AND NOT edited ORDER BY rowid")
    found = _discovered(ws) if (ws.new_day or ws.changes.everything) and _may_ask_more(ws) else []
    singles = [card for card in found if "variant" not in card.data and not _is_short(card, met)]
    gathered = [*met, *singles[: max(0, MOST_TOGETHER - len(met))]]
    while len(_in_full(gathered[:MOST_TOGETHER])) >= FEWEST_TOGETHER:
        group, gathered = gathered[:MOST_TOGETHER], gathered[MOST_TOGETHER:]
        cards.propose(ws, _group_card(group))
        for card in (card for card in group if card in met):
            cards.expire(ws, card, GONE)
    for card in [card for card in gathered if card in met and _is_short(card, met)]:
        cards.expire(ws, card, GONE)
        gathered.remove(card)
        met.remove(card)
    alone = [card for card in gathered if not any(_is_short(each, [card]) for each in met)]
    for card in (*alone, *[card for card in found if "variant" in card.data][:FEWEST_TOGETHER]):
        cards.propose(ws, card)


def _is_short(card: Card, others: list[Card]) -> bool:
    return any(strangers.is_short_for(card.text, other.text) for other in others)


def _in_full(members: list[Card]) -> list[str]:
    """Their names, without Lena when Lena Vogel is among them."""
    return [card.text for card in members if not _is_short(card, members)]


def _key(name: str) -> str:
    return f"person:{digest(name_key(name))}"


def _may_ask_more(ws: Workspace) -> bool:
    group = "kind = 'person' AND json_extract(data, '$.variant') = 'group'"
    is_fresh = "status = 'pending' OR (status = 'rejected' AND decided_at > ?)"
    return not ws.store[Card].count(f"{group} AND ({is_fresh})", ws.now - QUIET_AFTER_A_NO)


def _discovered(ws: Workspace) -> list[Card]:
    """Cards for the strangers who keep coming back and were never asked about, the most frequent first."""
    found: dict[str, Card] = {}
    for _, name, origin in strangers.regulars(ws):
        if ws.erased.is_name(name):
            continue
        cause = cards.draft("person", name, origin, detector=DETECTOR)
        card = _alias_card(ws, name, cause) or person_card(name, cause)
        if is_not_on_another_card(ws, card) and not ws.store[Card].count("key = ?", card.key):
            found.setdefault(card.key, card)
    return list(found.values())


def _alias_card(ws: Workspace, name: str, cause: Card) -> Card | None:
    """For a misspelt or shortened name, when only one person is close and the user has not said no."""
    if (person := strangers.close_to(ws, name)) is None:
        return None
    card = replace(person_card(name, cause), person=person.name, person_id=person.id)
    card.key, card.data["variant"] = f"alias:{digest(name_key(name))}:{person.id}", "alias"
    return None if ws.store[Card].count("key = ? AND status = 'rejected'", card.key) else card


def _group_card(members: list[Card]) -> Card:
    first = members[0]
    origin = Origin("consolidation", first.origin_ref, first.origin_line, day=first.origin_day)
    data = _Group(variant="group", asked=[card.key for card in members])
    text = ", ".join(_in_full(members))
    return cards.draft("person", text, origin, detector=DETECTOR, key=new_id(), data=data)


def names_on(card: Card) -> list[str]:
    names = card.text.split(",") if card.data.get("variant") == "group" else [card.text]
    return [name.strip() for name in names if words(name) and MARK not in name]


def _add(ws: Workspace, card: Card) -> str | None:
    added = []
    for name in names_on(card):
        same = [each for each in directory.matches(ws, name) if name_key(each.name) == name_key(name)]
        added.append(person := same[0] if same else Person(name=name, card_id=card.id))
        if card.data.get("note", True) and not person.path:
            upkeep.create_note(ws, person)
        directory.save(ws, person)
    return added[0].id if added else None


def _remove(ws: Workspace, card: Card) -> bool:
    """Take back the people that the card added, except those whose note the user has written in."""
    removed = [
        upkeep.remove_if_blank(ws, person) for person in ws.store[Person].where("card_id = ?", card.id)
    ]
    return any(removed) or not removed


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    if fields := read_back("people.card", line):
        card.text = card.person = directory.as_name(fields["name"])
    return fields is not None


def _edit_group(ws: Workspace, card: Card, line: str) -> bool:
    if fields := read_back("people.group", line):
        card.text = ", ".join(directory.as_name(name) for name in fields["text"].split(",") if words(name))
    return fields is not None


def _note_of(ws: Workspace, card: Card, path: str) -> str | None:
    person = directory.get(ws, card.result_id)
    return ws.link(person.path, path) if person and person.path else None


def _group_details(ws: Workspace, card: Card, path: str) -> list[str]:
    last = (ws.index.mentions([name_key(name)], card.origin_day or ws.today, 1) for name in names_on(card))
    sources = dict.fromkeys(filter(None, [card.origin_ref, *(each.path for found in last for each in found)]))
    links = [ws.link(source, path) for source in sources if ws.index.note(source)][:3]
    return ["- " + ws.t("people.group_hint") + (f" ({', '.join(links)})" if links else "")]


def _alias_line(ws: Workspace, card: Card, path: str) -> str:
    return ws.t(
        "people.alias", name=inert(card.text), person=directory.link(ws, card.person_id, card.person, path)
    )


def _add_alias(ws: Workspace, card: Card) -> str:
    person = directory.get(ws, card.person_id) or directory.named(ws, card.person or "")
    person.given["aliases"] = list(dict.fromkeys([*person.given.get("aliases", []), card.text]))
    directory.save(ws, person)
    return person.id


def _remove_alias(ws: Workspace, card: Card) -> bool:
    if person := directory.get(ws, card.result_id):
        person.given["aliases"] = [name for name in person.given.get("aliases", []) if name != card.text]
        directory.save(ws, person)
    return True


PERSON = CardKind(
    "person",
    lambda ws, card, path: ws.t("people.card", name=inert(card.text)),
    _add,
    _remove,
    _edit,
    result=_note_of,
)
GROUP = CardKind(
    "person",
    lambda ws, card, path: ws.t("people.group", text=inert(card.text)),
    _add,
    _remove,
    _edit_group,
    _group_details,
    lambda ws, card, path: ws.page_link("people", path),
    variant="group",
)
ALIAS = CardKind("person", _alias_line, _add_alias, _remove_alias, variant="alias")

# A feature of its own, so that it runs after those that propose cards, and gathers the strangers they name.
FEATURE = Feature(Step("newcomers", propose))
