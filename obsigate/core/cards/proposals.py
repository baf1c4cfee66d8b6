"""Adding cards to the queue, without ever asking the same thing twice."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from obsigate.base.errors import Problem
from obsigate.core.cards import gist
from obsigate.core.cards.card import GONE, LEFT_OUT, REPEAT, Card, CardFilter, Option, announce, kind_of
from obsigate.core.cards.decisions import expire, save
from obsigate.core.erasures import Erased
from obsigate.core.workspace import Workspace
from obsigate.language.masking import MARK, mask
from obsigate.language.text import words
from obsigate.store import new_id
from obsigate.store.table import map_strings

REPEATS_WITHIN = timedelta(days=30)
_FIRST = "json_extract(data, '$.repeats')"


def propose(ws: Workspace, new: Card) -> Card:
    """Returns the stored card: `new`, or the one that already asked this, whatever its answer was."""
    if (allowed := as_allowed(ws, new)) is None:
        blank = Card(
            id=LEFT_OUT, kind="task", text=MARK, origin_type="erasure", key=LEFT_OUT, status="expired"
        )
        return ws.store[Card].put(blank)
    new.text, new.origin_quote, new.data = allowed.text, allowed.origin_quote, allowed.data
    _with_gist(new)
    others = ws.store[Card].where(
        "origin_ref = ? AND +detector != ? AND +key = ''", new.origin_ref, new.detector
    )
    read = (card for card in map(_with_gist, others) if not card.is_gone and gist.is_read_twice(card, new))
    if (known := next((card for card in read if gist.overlap(card, new)), None)) is None:
        return _add(ws, new)
    return _update(ws, known, new) if known.maybe and known.is_open and not new.maybe else known


def _add(ws: Workspace, new: Card) -> Card:
    known = ws.store[Card].first("key = ?", new.key) if new.key else _same_matter(ws, new)
    if known:
        if _is_revived(known, new) or (known.maybe and not new.maybe and known.is_open):
            return _update(ws, known, new)
        if not new.key and new.origin_ref not in (None, known.origin_ref) and "options" not in new.data:
            keep_as_repeat(ws, replace(new, created_at=ws.now, data=new.data.copy()), known.id)
        return known
    new.created_at = ws.now
    options = new.data.pop("options", [])
    ws.store[Card].put(new)
    _set_options(ws, new, options)
    announce(ws, new, "proposed")
    return new


def keep_as_repeat(ws: Workspace, card: Card, first: str) -> None:
    """Keep a card that repeats a known matter as one more source of the `first`, without asking it."""
    card.data["repeats"] = first
    expire(ws, card, REPEAT)


def ask_on_its_own(ws: Workspace, card: Card) -> None:
    """Undo `keep_as_repeat`."""
    ws.store[Card].delete(card.id)
    card.data.pop("repeats", None)
    _add(ws, replace(card, status="pending", reason=None, decided_at=None, shown_on=None))


def repeats_of(ws: Workspace, id: str) -> list[Card]:
    return ws.store[Card].where(f"+reason = ? AND {_FIRST} = ? ORDER BY origin_day, rowid", REPEAT, id)


def repeated(ws: Workspace) -> set[str]:
    """The ids of the cards that have more than one source."""
    return {id for (id,) in ws.store.rows(f"SELECT {_FIRST} FROM cards WHERE reason = ?", REPEAT)}


def reconcile(ws: Workspace, detector: str | tuple[str, ...], found: Mapping[str, Sequence[Card]]) -> bool:
    """Make a detector's cards match all that it now finds in each source. True if some card expired.

    A card follows its sentence when that is reworded, expires when it goes, and returns with it. Several
    detectors may share their cards, as the rules and a model do: each draft then names its own detector.
    """
    ours = (detector,) if isinstance(detector, str) else detector
    unmatched: list[Card] = []
    orphans: dict[str, Card] = {}
    for ref, drafts in found.items():
        drafts = [
            replace(each, detector=each.detector if each.detector in ours else ours[0], data=each.data.copy())
            for each in drafts
        ]
        drafts = [_with_gist(allowed) for each in drafts if (allowed := as_allowed(ws, each))]
        known = ws.store[Card].where("origin_ref = ? ORDER BY rowid", ref)
        older = [card for card in known if gist.has_old_gist(card)]
        known = list(map(_with_gist, known))
        answered = {card.gist["quote"]: card for card in older if card.status in ("approved", "rejected")}
        pairs = _pair([card for card in known if card.detector in ours], drafts, gist.likeness)
        for card, new in pairs:
            _update(ws, card, new)
        paired = {card.id for pair in pairs for card in pair}
        drafts = [new for new in drafts if new.id not in paired]
        others = [card for card in known if card.detector not in ours and not card.is_gone]
        paired |= {new.id for _, new in _pair(others, drafts, _read_twice)}
        for new in (each for each in drafts if each.id not in paired):
            # A card stored in format 1 may word this sentence differently. Its answer still holds.
            if first := answered.get(new.gist.get("quote", "")):
                keep_as_repeat(ws, replace(new, created_at=ws.now), first.id)
            else:
                unmatched.append(new)
        paired |= {card.id for card in older if card.status == "pending" and _is_still_in_its_note(ws, card)}
        left = [card for card in known if card.detector in ours and card.id not in paired]
        for card in (each for each in left if each.reason == REPEAT):
            ws.store[Card].delete(card.id)
        orphans |= {card.id: card for card in left if card.status == "pending"}
    for new in unmatched:
        card = _add(ws, new)
        if orphans.pop(card.id, None):  # Its sentence has only moved, so a tick on it must still count.
            ws.store[Card].delete_where("id = ? AND reason = ?", new.id, REPEAT)
            _update(ws, card, new)
    for card in orphans.values():
        expire(ws, card, GONE)
        for again in repeats_of(ws, card.id):  # Another source still says it.
            ask_on_its_own(ws, again)
    return bool(orphans)


def _is_still_in_its_note(ws: Workspace, card: Card) -> bool:
    if not (
        card.origin_quote and card.origin_ref and ws.index.note(card.origin_ref) and as_allowed(ws, card)
    ):
        return False
    with suppress(Problem):
        return " ".join(words(card.origin_quote)) in " ".join(
            words(mask(ws.vault.note(card.origin_ref).body))
        )
    return True  # A note that cannot be read counts as unchanged.


def _pair(
    known: list[Card], drafts: list[Card], likeness: Callable[[Card, Card], float]
) -> list[tuple[Card, Card]]:
    """Match cards with drafts one to one, the most alike first: within each sentence, then among the rest."""
    pairs: list[tuple[Card, Card]] = []
    taken: set[str] = set()

    def group_of(card: Card, by_sentence: bool) -> str:
        return card.key or (card.gist.get("quote", "") if by_sentence else "")

    for by_sentence in (True, False):
        groups: defaultdict[object, list[Card]] = defaultdict(list)
        for card in known:
            groups[group_of(card, by_sentence)] += [] if card.id in taken else [card]
        scored = [
            (score, card.origin_line == new.origin_line, card, new)
            for new in drafts
            if new.id not in taken
            for card in groups[group_of(new, by_sentence)]
            if (score := likeness(card, new))
        ]
        for _, _, card, new in sorted(scored, key=lambda each: each[:2], reverse=True):
            if taken.isdisjoint((card.id, new.id)):
                taken |= {card.id, new.id}
                pairs.append((card, new))
    return pairs


def _read_twice(known: Card, new: Card) -> float:
    return gist.likeness(known, new) + 1 if gist.is_read_twice(known, new) else 0


def as_allowed(ws: Workspace, new: Card) -> Card | None:
    """The one place where frozen and erased people are left out."""
    return without_erased(ws.erased, new) if all(f.allows(ws, new) for f in ws.parts(CardFilter)) else None


def _with_gist(card: Card) -> Card:
    if not card.key:
        card.gist = gist.current(card) or gist.gist_of(card)
    return card


def _same_matter(ws: Workspace, new: Card) -> Card | None:
    day = new.origin_day or ws.today
    recent = ws.store[Card].where(  # `+` keeps SQLite on the index of the gist.
        """+key = '' AND reason IS NOT 'repeat' AND json_extract(gist, '$.who') = ?
        AND (instr(gist, ?) OR NOT instr(gist, '"words"'))
        AND (+origin_day BETWEEN ? AND ? OR +origin_day IS NULL AND (created_at > ? OR +status = 'rejected'))
        ORDER BY status = 'expired', rowid DESC""",
        *(new.gist["who"], (new.gist["words"] or [""])[-1]),
        *(day - REPEATS_WITHIN, day + REPEATS_WITHIN, ws.now - REPEATS_WITHIN),
    )
    alike = (card for card in map(_with_gist, recent) if gist.is_same_matter(card, new))
    return next((card for card in alike if not _is_new_occurrence(ws, card, new)), None)


def _is_new_occurrence(ws: Workspace, known: Card, new: Card) -> bool:
    """The same words are a new matter if they were written after the first was done."""
    if known.status != "approved" or not new.origin_day or (new.due and new.due == known.due):
        return False
    return (kind_of(ws, known).done_on(ws, known) or new.origin_day) < new.origin_day


def _update(ws: Workspace, card: Card, new: Card) -> Card:
    """Bring a card up to date with a draft. One that is decided, or that the user edited, keeps its words."""
    before = replace(card)
    revived = _is_revived(card, new)
    card.origin_ref, card.origin_line, card.gist = new.origin_ref, new.origin_line, new.gist
    if revived:
        card.shown_on = None
    if card.status == "pending" or revived:
        card.origin_type, card.origin_day = new.origin_type, new.origin_day
        card.origin_quote = new.origin_quote
        card.detector, card.status, card.reason, card.decided_at = new.detector, "pending", None, None
        if not card.edited:
            _set_options(ws, card, new.data.pop("options", []))
            card.kind, card.text, card.direction, card.due = new.kind, new.text, new.direction, new.due
            card.person, card.person_id, card.data = new.person, new.person_id, new.data
            card.maybe = new.maybe
    if _asks(card) != _asks(before):
        save(ws, card)
    elif card != before:  # No new version, so that a tick made before the source moved still counts.
        ws.store[Card].put(card)
    if revived:
        announce(ws, card, "revived")
    return card


def _is_revived(card: Card, new: Card) -> bool:
    """An expired card is asked again if its sentence is back, or now says more, or is no longer a maybe."""
    if card.reason == REPEAT and card.key:
        return (card.text, card.due) != (new.text, new.due)
    if card.reason == REPEAT:
        return any(card.gist.get(part) != new.gist.get(part) for part in ("words", "due", "who"))
    return card.is_gone or (card.status == "expired" and card.maybe and not new.maybe)


def _asks(card: Card) -> tuple[object, ...]:
    return card.kind, card.text, card.direction, card.person_id or card.person, card.due, card.status


def _set_options(ws: Workspace, card: Card, wanted: Sequence[Sequence[str]]) -> None:
    table = ws.store[Option]
    known = {option.value: option for option in table.where("card_id = ?", card.id)}
    for label, value in wanted:
        if known.pop(value, None) is None:
            table.put(Option(new_id(), card.id, label, value))
    for option in known.values():
        table.delete(option.id)


def without_erased(erased: Erased, card: Card) -> Card | None:
    """None for a card about an erased person. A card about someone else only loses the erased name."""
    if not erased.has_people:
        return card
    if erased.knows(sentence_of(card)) or (not card.person_id and erased.is_name(card.person or "")):
        return None
    text, quote = erased.hide(card.text), card.origin_quote and erased.hide(card.origin_quote)
    if card.person is None and (text != card.text or (card.kind == "insight" and quote != card.origin_quote)):
        return None
    note = {"note": card.data["note"]} if "note" in card.data else {}  # Hiding a name would break the path.
    return replace(card, text=text, origin_quote=quote, data=map_strings(card.data, erased.hide) | note)


def sentence_of(card: Card) -> str:
    """Identifies an erased card whose source has only a first name or a pronoun for the person."""
    return " ".join([str(card.origin_day), *words(card.origin_quote or card.id), "|", *words(card.text)])
