"""An insight as a card: its line and page, what a tick does, and the words that the user may type on it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest

from obsigate.base.errors import Problem
from obsigate.blocks import Block
from obsigate.core import cards
from obsigate.core.cards import Card, CardData, CardKind
from obsigate.core.cards.card import GONE
from obsigate.core.cards.queue import item
from obsigate.core.cards.wording import split_due, with_due
from obsigate.core.parts import View
from obsigate.core.workspace import Workspace
from obsigate.features import followups, people, tasks
from obsigate.features.insights import postponed
from obsigate.features.insights.detector import detectors
from obsigate.language.links import LINK_PATTERN
from obsigate.language.text import fold
from obsigate.vault.escape import as_typed, inert
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import stem
from obsigate.vault.tasks import REMINDER

KIND = "insight"
_TOKEN = re.compile(rf"({LINK_PATTERN})|\w+|[^\s*_]")


class InsightData(CardData, total=False):
    object: str
    state: str
    threshold: int
    action: str  # a name in `ACTIONS`
    task: str
    typed: str  # the words that the user gave to the task instead
    in_note: bool  # whether the task goes to the note that the insight is about
    days: int  # the cadence that a tick sets
    removed: tuple[int, str]  # where a reminder stood in its line, and its text


@dataclass(frozen=True)
class Action:
    apply: Callable[[Workspace, Card], str | None]
    undo: Callable[[Workspace, Card], bool]
    result: Callable[[Workspace, Card, str], str | None]


def data_of(card: Card) -> InsightData:
    return card.data_as(InsightData)


def _add_task(ws: Workspace, card: Card) -> str:
    source = card.origin_ref
    note = source if data_of(card).get("in_note") else None
    link = ws.link(source, note or ws.page_path("tasks")) if source else ""
    words = data_of(card)["task"] or ws.t(f"insights.{card.detector}.task", label=card.text, link=link)
    return tasks.add(ws, card, data_of(card).get("typed") or words, due=card.due, note=note)


def _offer_follow_up(ws: Workspace, card: Card) -> str | None:
    offered = followups.offer_by_id(ws, data_of(card)["object"])
    return offered.id if offered else None


def _withdraw_follow_up(ws: Workspace, card: Card) -> bool:
    offered = ws.store[Card].get(card.result_id)
    return offered is None or cards.expire(ws, offered, GONE).status == "expired"


def _snoozed(ws: Workspace, card: Card) -> IndexedTask | None:
    history = ws.store[postponed.History].get(data_of(card)["object"])
    return postponed.open_task(ws, history) if history else None


def _drop_reminder(ws: Workspace, card: Card) -> str:
    def without_reminder(line: str) -> str:
        found = REMINDER.search(line)
        if found is None:
            return line
        start = len(line[: found.start()].rstrip())
        data_of(card)["removed"] = (start, line[start : found.end()])
        return line[:start] + line[found.end() :]

    task = _snoozed(ws, card)
    if not (task and task.reminder and tasks.rewrite(ws, task, without_reminder)):
        raise Problem("insights.task_changed", task=card.text)
    return str(data_of(card)["object"])


def _restore_reminder(ws: Workspace, card: Card) -> bool:
    task, (start, reminder) = _snoozed(ws, card), data_of(card)["removed"]
    if task is None or task.reminder:
        return task is not None

    def with_reminder(line: str) -> str:
        at = start if line[start : start + 1] == " " else len(line.rstrip())
        return f"{line[:at]}{reminder}{line[at:]}"

    return tasks.rewrite(ws, task, with_reminder)


def _set_cadence(ws: Workspace, card: Card) -> str | None:
    if person := people.get(ws, card.person_id):
        people.set_cadence(ws, person, data_of(card)["days"])
    return card.person_id


def _unset_cadence(ws: Workspace, card: Card) -> bool:
    if person := people.get(ws, card.person_id):
        people.set_cadence(ws, person, None)
    return True


ACTIONS = {
    "task": Action(
        _add_task,
        lambda ws, card: tasks.remove(ws, card.result_id),
        lambda ws, card, path: tasks.link(ws, card.result_id, path),
    ),
    "follow_up": Action(
        _offer_follow_up,
        _withdraw_follow_up,
        lambda ws, card, path: ws.page_link("cards", path) if card.result_id else None,
    ),
    "set_cadence": Action(_set_cadence, _unset_cadence, lambda ws, card, path: None),
    "drop_reminder": Action(_drop_reminder, _restore_reminder, lambda ws, card, path: None),
}


# Its line


def pending(ws: Workspace) -> list[Card]:
    return ws.store[Card].where("status = 'pending' AND kind = ? ORDER BY rowid", KIND)


def still_open(ws: Workspace) -> list[Card]:
    """Most pressing first."""
    order = list(detectors(ws))
    shown = [card for card in pending(ws) if card.is_open and card.detector in order]
    return sorted(shown, key=lambda card: order.index(card.detector or ""))


def headline(ws: Workspace, card: Card, path: str) -> str:
    """The object, its link and the evidence."""
    label, note = inert(card.text), card.origin_ref
    if note and stem(note) == card.text:
        label = f"**{ws.link(note, path)}**"
    else:
        label = f"**{label}** ({ws.link(note, path)})" if note else f"**{label}**"
    return ws.t("insights.headline", object=label, evidence=inert(card.origin_quote or ""))


def action(ws: Workspace, card: Card) -> str:
    """What a tick will do."""
    if typed := data_of(card).get("typed"):
        return with_due(ws, f"{ws.t('insights.typed')} {inert(typed)}", card.due)
    name = data_of(card)["action"]
    return ws.t(f"insights.{card.detector}.action" if name == "task" else f"insights.actions.{name}")


def _line(ws: Workspace, card: Card, path: str) -> str:
    """The user's own words are left plain, as they are read back."""
    offer = action(ws, card) if data_of(card).get("typed") else f"*{action(ws, card)}*"
    return f"{headline(ws, card, path)}. {offer}"


def _edit(ws: Workspace, card: Card, line: str) -> bool:
    """Words added to the line become those of the task."""
    _, marker, typed = line.partition(ws.t("insights.typed"))
    if not marker:
        typed = _added(as_typed(_line(ws, card, ws.page_path("insights"))), line)
    typed = typed.strip(" \u00a0:→-–—")
    if data_of(card)["action"] != "task":
        return not typed
    if typed or marker:
        data_of(card)["typed"], card.due = split_due(ws, typed)
    return True


def _added(ours: str, theirs: str) -> str:
    """What stands between the two lines' common start and common end. A renamed link is no change."""
    tokens = list(_TOKEN.finditer(theirs))
    old, new = (
        ["[[" if token[1] else fold(token[0]) for token in each] for each in (_TOKEN.finditer(ours), tokens)
    )
    start = _in_common(old, new)
    end = len(new) - _in_common(old[start:][::-1], new[start:][::-1])
    return theirs[tokens[start].start() : tokens[end - 1].end()] if start < end else ""


def _in_common(old: list[str], new: list[str]) -> int:
    return next((n for n, pair in enumerate(zip_longest(old, new)) if pair[0] != pair[1]), len(old))


INSIGHT = CardKind(
    KIND,
    _line,
    approve=lambda ws, card: ACTIONS[data_of(card)["action"]].apply(ws, card),
    undo=lambda ws, card: ACTIONS[data_of(card)["action"]].undo(ws, card),
    edit=_edit,
    result=lambda ws, card, path: ACTIONS[data_of(card)["action"]].result(ws, card, path),
    queued=False,
)


def render(ws: Workspace, view: View) -> Block:
    shown = [card for id in view.shown if (card := ws.store[Card].get(id))]
    waiting = still_open(ws)
    listed = {card.id: card for card in (*waiting, *shown)}.values()
    items = [replace(item(ws, card, view.path), children=()) for card in listed]
    return Block([ws.t("insights.hint")], items, [] if waiting else [ws.t("insights.none")])
