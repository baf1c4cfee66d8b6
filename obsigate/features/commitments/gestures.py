"""Reading the commitments page back: gestures, typed lines, and what a restored store has lost."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from obsigate.base.errors import Problem
from obsigate.blocks import NO, YES, Answer, Gesture, Item
from obsigate.blocks.lines import Line, read_line
from obsigate.blocks.markers import find_block
from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from obsigate.core.cards.decisions import LATER
from obsigate.core.parts import Subject
from obsigate.core.workspace import Workspace
from obsigate.features.commitments import page, wording
from obsigate.features.commitments.commitment import Commitment, close, find, reopen, save
from obsigate.features.commitments.detection import PROMISES
from obsigate.features.commitments.kinds import ask_before_dropping
from obsigate.language.links import find_links
from obsigate.language.masking import mask
from obsigate.vault.markdown import TAG
from obsigate.vault.tasks import split_planning

MOST_DROPS_AT_ONCE = 5


def _item(ws: Workspace, id: str, path: str) -> Item | None:
    commitment = ws.store[Commitment].get(id)
    return page.item(ws, commitment, path) if commitment else None


def _answer(ws: Workspace, id: str, answer: Answer) -> None:
    commitment = find(ws, id)
    if answer == "undo":
        reopen(ws, commitment)
    elif answer == "later":
        save(ws, replace(reopen(ws, commitment), later_until=ws.today + LATER))
    else:
        close(ws, commitment, "done" if answer == "yes" else "dropped")


def _edit(ws: Workspace, id: str, line: str, *, mirror: bool = False) -> bool:
    commitment = find(ws, id)
    line, planning = _split_planning(ws, line, commitment.text)
    edited = replace(commitment, planning=planning or (commitment.planning if mirror else ""))
    if not wording.read(ws, edited, line):
        return False
    if edited != commitment:
        save(ws, replace(edited, changed=True))
    return True


def _split_planning(ws: Workspace, line: str, known: str) -> tuple[str, str]:
    """The tags that the user adds are kept with their Tasks fields, apart from the `known` words."""
    line, planning = split_planning(line)
    ours = {*known.split(), ws.vault.settings.global_filter}
    tags = [word for word in line.split(" ") if TAG.fullmatch(word) and word not in ours]
    return " ".join(word for word in line.split(" ") if word not in tags), " ".join([*tags, planning]).strip()


def typed(ws: Workspace, line: str, path: str) -> Item | None:
    """A checkbox that names a person is a commitment: typing it is its approval."""
    card = cards.draft("commitment", "", cards.Origin("command"))
    words, planning = _split_planning(ws, line, "")
    with suppress(Problem):  # With an impossible date it stays as typed, until that is corrected.
        if not wording.read_typed(ws, card, words, planning) or ws.erased.is_name(card.person or ""):
            return None
        same = "status = 'open' AND person = ? AND text = ? AND direction = ? AND due IS ?"
        if known := ws.store[Commitment].first(same, card.person, card.text, card.direction, card.due):
            return page.item(ws, known, path)
        made = find(ws, cards.record(ws, card).result_id or "")
        return page.item(ws, ws.store[Commitment].put(replace(made, planning=planning)), path)
    return None


def _screen(ws: Workspace, gestures: list[Gesture]) -> list[Gesture]:
    drops = [gesture.id for gesture in gestures if gesture.answer == "no"]
    if len(drops) <= MOST_DROPS_AT_ONCE:
        return gestures
    ask_before_dropping(ws, drops)
    return [gesture for gesture in gestures if gesture.answer != "no"]


SUBJECT = Subject(page.AT_HOME, _item, _answer, _edit, _screen)
MIRROR = Subject(page.MIRRORED, _item, _answer, partial(_edit, mirror=True), _screen)


# Recovery: the page may show open commitments that the store does not know.


def adopt(ws: Workspace) -> None:
    """The user approved each of them once, and typed the command that brings them back."""
    path = ws.page_path("commitments")
    if not ws.vault.file(path).exists():
        return
    lines = find_block(ws.vault.text(path), "commitments", path).lines
    for line, below in pairwise([*lines, read_line("")]):
        if line.id and line.mark not in (YES, NO, None) and not ws.store[Commitment].get(line.id):
            with suppress(Problem):  # A line that cannot be read stays on the page as text.
                _adopt(ws, line, _origin(ws, below, path))


def _adopt(ws: Workspace, line: Line, origin: Origin) -> None:
    card = cards.draft("commitment", "", origin, detector=PROMISES if origin.ref else None)
    words, planning = split_planning(mask(line.text))
    if not wording.read(ws, card, words) or not card.direction or ws.erased.is_name(card.person or ""):
        return
    # The card of a backup from before the tick, else a new one: the sentence must not be proposed anew.
    asked = ws.store[Card].first(
        "status = 'pending' AND text = ? AND person = ? AND id NOT IN (SELECT card_id FROM commitments)",
        *(card.text, card.person),
    )
    if asked and asked.kind in ("commitment", "delegation"):
        asked.due, asked.data["commitment_id"] = card.due, str(line.id)
        cards.approve(ws, asked, reason="command")
    else:
        card.data["commitment_id"] = str(line.id)
        cards.record(ws, card)
    ws.store.execute("UPDATE commitments SET planning = ? WHERE id = ?", planning, line.id)


def _origin(ws: Workspace, below: Line, page: str) -> Origin:
    """The first note that the line under a commitment links to."""
    is_child = below.id is None and below.raw[:1].isspace()
    for link in find_links(below.text if is_child else ""):
        if note := ws.index.note(ws.index.resolve(link.target, page) or ""):
            return Origin("meeting" if note.kind == "meeting" else "note", note.path, day=note.day)
    return Origin("command")
