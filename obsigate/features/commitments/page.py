"""The commitments page, and a commitment wherever else it is shown."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from obsigate.blocks import LATER, NO, OPEN, YES, Block, Item, bare_id
from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.core.cards.wording import weekday, with_due
from obsigate.core.locations import moved_to
from obsigate.core.parts import View
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.features.commitments import wording
from obsigate.features.commitments.commitment import (
    TASK_PREFIX,
    Commitment,
    still_open,
    task_key,
    tasks_of,
    with_tasks,
)
from obsigate.features.people import activity
from obsigate.features.people.page import task_line
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import is_note
from obsigate.vault.tasks import WAITING_TAGS, task_fields

AT_HOME, MIRRORED = "commitment", "mirrored commitment"
MOST_TASKS = 30
TAGS = (*WAITING_TAGS, "promised", "promis", "promesse")
_MARKS = {"open": OPEN, "done": YES, "dropped": NO, "withdrawn": None}


def summary(ws: Workspace, commitment: Commitment, path: str) -> str:
    """The commitment and a link to where it comes from, as text for the page at `path`."""
    line = with_due(ws, wording.write(ws, commitment, path), commitment.due)
    return line + (source_of(ws, commitment, path) or f" ({ws.page_link('commitments', path)})")


def item(ws: Workspace, commitment: Commitment, path: str, *, mirror: bool = False) -> Item:
    """A `mirror` carries no Tasks field, so that the user's queries list the commitment once."""
    is_users = not mirror and commitment.source != "connector"
    text = wording.beside_a_box(ws, commitment, path, live_tags=is_users)
    if commitment.status == "withdrawn":
        text = f"~~{text}~~"
    elif mirror:
        text = with_due(ws, text, commitment.due)
    else:
        day = f"{wording.APART}{weekday(ws, commitment.due)}" if commitment.due else ""
        fields = task_fields(ws.vault.settings, commitment.due, commitment.planning)
        text = f"{text}{day} {fields}".rstrip()
    return Item(
        commitment.id,
        MIRRORED if mirror else AT_HOME,
        text,
        LATER if commitment.later_until else _MARKS[commitment.status],
        commitment.version,
        [] if mirror else _details(ws, commitment, path),
        mirror=mirror,
        words=commitment.text,
        source=commitment.source_ref,
    )


def _details(ws: Workspace, commitment: Commitment, path: str) -> list[str]:
    """Never empty: a line below each commitment carries the landmark that a merge finds the next one by."""
    repeats, notes = cards.repeats_of(ws, commitment.card_id), [t.path for t in tasks_of(ws, commitment)]
    others = _other_sources(ws, repeats, notes, commitment.source_ref, path)
    if named := list(filter(None, [_first_source(ws, commitment, path), *others])):
        origin = ws.t("commitments.sources", count=len(named), sources=", ".join(named))
    else:
        origin = ws.t("commitments.added_on", day=ws.spelled(commitment.made_on))
    return [f"- {each}" for each in (origin, inert(commitment.reason or "")) if each]


def render(ws: Workspace, view: View) -> Block:
    shown = ws.store[Commitment].where(
        """status = 'open' OR id IN (SELECT value FROM json_each(?))
        ORDER BY direction, due IS NULL, due, rowid""",
        list(view.shown),
    )
    repeated = cards.repeated(ws)
    outro = _own_tasks(ws, view.path, repeated)
    if all(commitment.status != "open" for commitment in shown):
        outro = [ws.t("commitments.none"), "", *outro]
    links = (view.path, ws.index.names.revision, people.revision(ws))
    items = [
        item(ws, each, view.path)
        if each.tasks or each.card_id in repeated
        else ws.cached(f"item {each.id}", (each, links), partial(item, ws, each, view.path))
        for each in shown
    ]
    return Block([ws.t("commitments.hint")], items, outro)


def by_person(ws: Workspace, path: str) -> dict[str, list[str]]:
    def line(commitment: Commitment) -> str:
        text = ws.carried(commitment.text, commitment.source_ref, path)
        short = ws.t(f"commitments.short.{commitment.direction}", text=text)
        return f"- {with_due(ws, short, commitment.due)} ({_note(ws, commitment, path) or home})"

    lines, home = defaultdict(list), ws.page_link("commitments", path)
    links = (path, home, ws.index.names.revision)
    for each in still_open(ws):
        if each.person_id:
            stamp = (each.text, each.source_ref, each.direction, each.due, links)
            lines[each.person_id].append(ws.cached(f"short line {each.id}", stamp, partial(line, each)))
    return lines


def tasks_shown(ws: Workspace) -> set[str]:
    return {text for each in with_tasks(ws) if each.person_id for text in each.tasks}


def _note(ws: Workspace, commitment: Commitment, path: str) -> str | None:
    ref = commitment.source_ref
    return ws.link(ref, path) if ref and commitment.source != "connector" and is_note(ref) else None


def source_of(ws: Workspace, commitment: Commitment, path: str) -> str:
    """In brackets after a space, or nothing."""
    return f" ({source})" if (source := _first_source(ws, commitment, path)) else ""


def _first_source(ws: Workspace, commitment: Commitment, path: str) -> str:
    if note := _note(ws, commitment, path):
        return note
    card = ws.store[Card].get(commitment.card_id)
    return inert(card.data.get("source", "")) if card else ""


def _other_sources(
    ws: Workspace, repeats: list[Card], notes: list[str], own: str | None, path: str
) -> list[str]:
    """The places that say the same, apart from its `own` source."""
    said = [*((each.origin_ref, each.origin_day) for each in repeats), *((note, None) for note in notes)]
    named = [
        ws.link(ref, path)
        if is_note(ref)
        else ws.t("commitments.mail_of", day=ws.spelled(day))
        if day
        else ws.t("mail.undated")
        for ref, day in said
        if ref and ref != own
    ]
    return list(dict.fromkeys(named))


def without_our_lines(ws: Workspace, tasks: Iterable[IndexedTask]) -> list[IndexedTask]:
    """Leaves out each task that is a card's or a commitment's own line, outside its block."""
    notes = moved_to(ws.store, "commitments")

    def is_ours(task: IndexedTask) -> bool:
        id = bare_id(task.block_id or "")
        if id and (ws.store[Commitment].get(id) or ws.store[Card].get(id)):
            return True
        return task.path in notes and (task.is_note or task.path == ws.page_path("commitments"))

    return [task for task in tasks if not is_ours(task)]


def _own_tasks(ws: Workspace, path: str, repeated: set[str]) -> list[str]:
    """Those that name a person, have one of our tags, or stand for a promise that was written elsewhere."""
    promised = [
        activity.as_row(task)
        for key in sorted(repeated)
        if key.startswith(TASK_PREFIX)
        for task in ws.index.alike(key.removeprefix(TASK_PREFIX), open=True)
        if any(each.direction for each in cards.repeats_of(ws, key))
    ]
    tagged = [activity.as_row(task) for tag in TAGS for task in ws.index.tasks(open=True, tag=tag)]
    beside = {task for note in moved_to(ws.store, "commitments") for task in ws.index.tasks(path=note)}
    moved = {(task.path, task.description) for task in beside.difference(without_our_lines(ws, beside))}
    moved |= {(task.path, task.description) for each in with_tasks(ws) for task in tasks_of(ws, each)}
    tasks = [task for task in promised + tagged + activity.tasks_naming_anyone(ws) if task["path"] != path]
    tasks = _soonest([task for task in tasks if (task["path"], task["text"]) not in moved])
    lines = []
    for task in tasks[:MOST_TASKS]:
        lines.append(f"- {task_line(ws, task, path)}")
        repeats = cards.repeats_of(ws, key) if (key := task_key(task["text"])) in repeated else []
        if others := _other_sources(ws, repeats, [], task["path"], path):
            lines.append("    - " + ws.t("commitments.also_in", sources=", ".join(others)))
    more = ["", ws.t("commitments.more_tasks")] if len(tasks) > MOST_TASKS else []
    return [f"### {ws.t('commitments.own_tasks')}", "", *lines, *more] if lines else []


def _soonest(tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One more than the page shows, each once. Among undated ones, a later daily note comes first."""
    distinct = {(task["path"], task["text"]): task for task in tasks}
    newest = [task for _, task in sorted(distinct.items(), reverse=True)]
    return sorted(newest, key=lambda task: task["due"] or "9")[: MOST_TASKS + 1]
