"""Cards on pages: a card's line, what gestures on it do, the approvals page, and expiry."""

import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta

from obsigate.base.errors import NotFound, Problem
from obsigate.blocks import LATER, NO, OPEN, YES, Answer, Block, Gesture, Item
from obsigate.blocks.markers import find_block
from obsigate.core import edits
from obsigate.core.cards import decisions
from obsigate.core.cards.card import AGED, TRUSTED, Card, CardKind, Option, announce, kind_of
from obsigate.core.cards.wording import folded_transcript
from obsigate.core.locations import PageRecord
from obsigate.core.parts import Subject, View
from obsigate.core.workspace import Workspace
from obsigate.language.links import LINK_PATTERN
from obsigate.language.masking import MARK
from obsigate.vault.escape import as_typed, inert

_MARKS = {"pending": OPEN, "approved": YES, "rejected": NO, "expired": None}
_RESULT = re.compile(rf" → {LINK_PATTERN}$")


def item(ws: Workspace, card: Card, path: str, *, mirror: bool = False) -> Item:
    kind = kind_of(ws, card)
    text, mark = kind.line(ws, card, path), LATER if card.later_until else _MARKS[card.status]
    if card.maybe:
        text = ws.t("cards.maybe", text=text)
    if card.status == "expired":
        text = f"~~{text}~~"
    elif card.status == "approved" and kind.result and (link := kind.result(ws, card, path)):
        text += f" → {link}"
    if mirror:
        return Item(card.id, "card", text, mark, card.version, mirror=True, words=card.text)
    children = [*_source(ws, card, path), *(kind.details(ws, card, path) if kind.details else [])]
    if words := card.data.get("two_readings"):
        children.append("- " + ws.t("cards.two_readings", words=inert(words)))
    for words in card.data.get("doubts", []) if card.status == "pending" and not card.edited else []:
        children.append("- " + ws.t("cards.doubt", words=ws.carried(words, card.origin_ref, path)))
    if card.status == "approved" and card.reason == TRUSTED:
        children.append("- " + ws.t("cards.trusted"))
    if transcript := card.data.get("transcript"):
        children += folded_transcript(ws, transcript)
    options = [_option(card, each) for each in decisions.options_of(ws, card)]
    return Item(
        card.id, "card", text, mark, card.version, children, options, words=card.text, source=card.origin_ref
    )


def _source(ws: Workspace, card: Card, path: str) -> list[str]:
    if not card.origin_quote:
        return [f"- {inert(label)}"] if card.is_open and (label := card.data.get("source")) else []
    quote = ws.t("cards.quote", quote=ws.carried(card.origin_quote, card.origin_ref, path))
    if label := card.data.get("source"):
        return [f"- {quote} ({inert(label)})"]
    is_note = card.origin_ref and card.origin_ref.lower().endswith(".md")
    return [f"- {quote} ({ws.link(card.origin_ref or '', path)})" if is_note else f"- {quote}"]


def _option(card: Card, option: Option) -> Item:
    if card.data.get("chosen") == option.value:
        return Item(option.id, "card", inert(option.label), YES, card.version)
    if card.status == "pending":
        return Item(option.id, "card", inert(option.label), OPEN, card.version)
    return Item(option.id, "card", f"~~{inert(option.label)}~~", None, card.version)


def _item_by_id(ws: Workspace, id: str, path: str) -> Item | None:
    try:
        card, option = decisions.find(ws, id)
    except NotFound:
        return None
    return _option(card, option) if option else item(ws, card, path)


def _answer(ws: Workspace, id: str, answer: Answer) -> None:
    card, option = decisions.find(ws, id)
    if card.status == "expired":  # Another answer in the same save has made it pointless.
        return
    if answer == "yes":
        decisions.approve(ws, card, option)
    elif answer == "undo":
        if option is None or option.value == card.data.get("chosen"):
            decisions.undo(ws, card)
    elif answer == "later":
        decisions.postpone(ws, card)
    elif option is None:
        decisions.reject(ws, card)
    elif ws.store[Option].count("card_id = ?", card.id) > 1:
        ws.store[Option].delete(option.id)
        ws.store[Card].put(replace(card, edited=True))


def _edit(ws: Workspace, id: str, line: str) -> bool:
    card, option = decisions.find(ws, id)
    return option is None and decisions.edit(ws, card, _in_our_order(ws, card, _RESULT.sub("", line)))


def _in_our_order(ws: Workspace, card: Card, line: str) -> str:
    """Move a tag, a time or a sign that the user typed before "I owe Ann:" or "Task:" into the text."""
    ours = as_typed(item(ws, card, ws.page_path("cards")).text)
    opening, found, _ = ours.partition(card.text) if card.text else ("", "", "")
    typed, found, rest = line.partition(opening) if opening and found else ("", "", "")
    if not (found and typed.strip()):
        return line
    end = len(card.text) if rest.startswith(card.text) else 0
    return opening + f"{rest[:end]} {typed.strip()}{rest[end:] if end else ' ' + rest}".lstrip()


def _screen(ws: Workspace, gestures: list[Gesture]) -> list[Gesture]:
    """A card and its options take one answer, so gestures that contradict each other are dropped."""
    options = {g.id: option.card_id for g in gestures if (option := ws.store[Option].get(g.id))}
    refused = {gesture.id for gesture in gestures if gesture.answer == "no"}
    ticks = Counter(options[g.id] for g in gestures if g.id in options and g.answer == "yes")
    undecided = {card_id for card_id, count in ticks.items() if count > 1}
    for card_id in undecided:
        ws.warnings.notice(Problem("cards.several_options", id=card_id))
    kept = [gesture for gesture in gestures if options.get(gesture.id) not in refused | undecided]
    return [replace(g, answer=None) if g.id in ticks and g.answer == "yes" else g for g in kept]


SUBJECT = Subject("card", _item_by_id, _answer, _edit, _screen)


OPEN_AT_ONCE = 20
MAYBES_AT_ONCE = 5
TRUSTED_STAY = timedelta(days=1)
EXPIRY = timedelta(days=30)
MAYBE_EXPIRY = timedelta(weeks=1)

_OPEN_BOX = "- [ ] "
_QUEUED = "kind NOT IN (SELECT value FROM json_each(?))"
_WAITING = f"status = 'pending' AND later_until IS NULL AND {_QUEUED}"
SOONEST_FIRST = "ORDER BY due IS NULL, due, rowid"
_SURE_FIRST = "ORDER BY maybe, due IS NULL, due, rowid"
_AMONG = "id IN (SELECT value FROM json_each(?))"


def waiting(ws: Workspace) -> int:
    return ws.store[Card].count(_WAITING, _unqueued(ws))


def render(ws: Workspace, view: View) -> Block:
    cards = ws.store[Card]
    shown = cards.where(_AMONG, list(view.shown))
    new = _next_in_turn(ws, shown)
    for card in (card for card in (*new, *shown) if card.is_open and not card.shown_on):
        cards.put(replace(card, shown_on=ws.kept_from.date()))
    chosen = cards.where(f"{_AMONG} {_SURE_FIRST}", [card.id for card in (*shown, *new)])
    total, visible = waiting(ws), sum(card.is_open for card in chosen)
    outro = [ws.t("cards.more", count=total - visible)] if total > visible else []
    items = {card.id: item(ws, card, view.path) for card in chosen}
    for card in cards.where(
        "reason = ? AND decided_at > ? ORDER BY decided_at", TRUSTED, ws.now - TRUSTED_STAY
    ):
        items[card.id] = replace(item(ws, card, view.path), pinned=True)
    return Block([ws.t("cards.hint")], list(items.values()), outro if total else [ws.t("cards.none")])


def _next_in_turn(ws: Workspace, shown: list[Card]) -> list[Card]:
    """Maybes only take the room that the sure cards leave."""

    def soonest(maybe: bool, most: int) -> list[Card]:
        return ws.store[Card].where(
            f"{_WAITING} AND maybe = ? AND NOT {_AMONG} {SOONEST_FIRST} LIMIT ?",
            *(_unqueued(ws), maybe, [card.id for card in shown], max(most, 0)),
        )

    still_open = [card for card in shown if card.is_open]
    room, room_for_maybes = OPEN_AT_ONCE - len(still_open), MAYBES_AT_ONCE - sum(c.maybe for c in still_open)
    sure = soonest(False, room)
    return sure + soonest(True, min(room - len(sure), room_for_maybes))


def age(ws: Workspace) -> None:
    """Bring back postponed cards, and expire those shown for too long, but never before their due date."""
    # A card that expired "in the future" did so under a wrong clock, and comes back.
    for card in ws.store[Card].where("reason = ? AND decided_at > ? AND text != ?", AGED, ws.now, MARK):
        announce(
            ws, decisions.save(ws, replace(card, status="pending", reason=None, decided_at=None)), "revived"
        )
    for card in ws.store[Card].where("status = 'pending' AND later_until <= ?", ws.trusted_today):
        decisions.save(ws, replace(card, later_until=None, created_at=ws.now, shown_on=None))
    for card in ws.store[Card].where(
        f"{_WAITING} AND shown_on <= iif(maybe, ?, ?) AND (due IS NULL OR due < ?)",
        *(_unqueued(ws), ws.trusted_today - MAYBE_EXPIRY, ws.trusted_today - EXPIRY, ws.trusted_today),
    ):
        decisions.expire(ws, card, AGED)


def _unqueued(ws: Workspace) -> list[str]:
    return [kind.name for kind in ws.parts(CardKind) if not kind.queued]


def retire_unknown(ws: Workspace) -> None:
    """After a restore or a take-over, cards that the store has never known lose their box."""
    path = ws.page_path("cards")
    if not ws.vault.file(path).exists():
        return
    block = find_block(ws.vault.text(path), "cards", path)
    is_ours = block.installation in (ws.store.installation, *ws.store.recall("taken_over", []))
    page = ws.store[PageRecord].get("cards")
    not_cards = (None, page and page.tidy_id)
    for line in block.lines if is_ours else ():
        if line.id not in not_cards and line.raw.startswith(_OPEN_BOX) and not ws.store[Card].get(line.id):
            edits.replace_line(ws, path, line.raw, "- " + line.raw.removeprefix(_OPEN_BOX))
