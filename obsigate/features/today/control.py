"""The control center: what can be taken back, what needs attention, and how each part is doing."""

import json
import re
from dataclasses import replace

from obsigate.base.settings import CalendarSource, MailSource
from obsigate.blocks import OPEN, YES, Answer, Block, Item
from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.core.cards.card import RESTORABLE
from obsigate.core.cards.wording import sections
from obsigate.core.parts import ControlSection, Subject, View
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, insights
from obsigate.features.commitments import Commitment
from obsigate.features.insights import Adjustment, in_words, standing, tuning
from obsigate.features.today import notifications
from obsigate.features.today.week import bar_chart
from obsigate.store import new_id
from obsigate.vault.escape import inert

MOST_WARNINGS = 20
LATEST_REJECTIONS = 3
_DELETED, _SHOW_ALL = "control:deleted", "control:show all"
_ASKING = ("cards", "today", "insights", "control")  # the pages whose boxes are not the user's tasks


def render(ws: Workspace, view: View) -> Block:
    added = ws.parts(ControlSection)
    items = _boxes(ws, view)
    items += [item for section in added if section.items for item in section.items(ws, view)]
    parts = [
        ("control.warnings", _warnings(ws)),
        ("control.detectors", _detectors(ws)),
        ("control.notifications", _notifications(ws)),
        *((section.title, section.lines(ws, view.path)) for section in added),
        ("control.capabilities", _capabilities(ws)),
    ]
    return Block([ws.t("control.hint")], items, sections((ws.t(title), lines) for title, lines in parts))


def query_filters(ws: Workspace) -> tuple[str, str]:
    """The lines that keep our boxes out of a query of Tasks, and of Dataview."""
    paths = [ws.page_path(block) for block in _ASKING]
    pattern = "|".join(re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", path) for path in paths)
    listed = ", ".join(json.dumps(path, ensure_ascii=False) for path in paths)
    return f"path regex does not match /^({pattern})$/", f"WHERE !econtains(list({listed}), file.path)"


def _warnings(ws: Workspace) -> list[str]:
    alerts = [*ws.warnings.standing(), *ws.warnings.recent_notices()]
    messages = list(dict.fromkeys(alert.message for alert in alerts))
    more = len(messages) - MOST_WARNINGS
    lines = [f"- {inert(message)}" for message in messages[:MOST_WARNINGS]]
    return [*lines, "- " + ws.t("control.more_warnings", count=more)] if more > 0 else lines


def _detectors(ws: Workspace) -> list[str]:
    views = {ws.t(f"insights.{name}.title"): standing(ws, name) for name in tuning.default_thresholds(ws)}
    rates = {title: [round(view.rate * 100)] for title, view in views.items() if view.rate is not None}
    chart = bar_chart(rates, ["#4a90d9"], f'"{ws.t("control.rate")}" 0 --> 100') if rates else []
    return [*(f"- **{title}** · {in_words(ws.t, view)}" for title, view in views.items()), *chart]


def _notifications(ws: Workspace) -> list[str]:
    settings = ws.settings.notifications
    if not settings.is_on:
        return []
    lines = [ws.t("control.budget", count=notifications.sent_today(ws), most=settings.per_day)]
    if settings.quiet_from != settings.quiet_until:
        lines.append(ws.t("control.quiet", start=settings.quiet_from, end=settings.quiet_until))
    return [f"- {line}" for line in lines]


def _capabilities(ws: Workspace) -> list[str]:
    """The capabilities that are off, each with the setting that turns it on."""
    settings = ws.settings
    mail, calendar = (
        any(isinstance(source, kind) for source in settings.sources) for kind in (MailSource, CalendarSource)
    )
    capabilities = (
        ("llm", "llm", settings.llm is not None),
        ("transcription", "transcription", settings.transcription is not None),
        ("mail", "sources (type: imap, mailbox)", mail),
        ("calendar", "sources (type: ics, caldav)", calendar),
        ("notifications", "notifications.url", settings.notifications.is_on),
    )
    return [
        "- " + ws.t("control.off", title=ws.t(f"control.capability.{name}"), setting=setting)
        for name, setting, is_on in capabilities
        if not is_on
    ]


# The boxes: undoing an adjustment, and restoring what was rejected


def _boxes(ws: Workspace, view: View) -> list[Item]:
    """Every open box shows up in the user's task queries, so older rejections get one only on request."""
    since = ws.today - RESTORABLE
    rejected = ws.store[Card].where("status = 'rejected' AND decided_at >= ? ORDER BY rowid", ws.at(since))
    refused = [(each.decided_at or ws.now, _box_id(each.id)) for each in rejected]
    closed = commitments.closed_since(ws, since)
    refused += [(each.closed_at or ws.now, _box_id(each.id)) for each in closed if each.status == "dropped"]
    every = [id for _, id in sorted(refused, key=lambda each: each[0])]
    adjusted = [adjustment.id for adjustment in tuning.adjustments(ws)]
    deleted = set(ws.store.recall(_DELETED, [])) & {*every, *adjusted}
    ws.store.remember(_DELETED, sorted(deleted))

    show_all_id, shows_all = _show_all(ws)
    asking = [show_all_id] if len(every) > LATEST_REJECTIONS else []
    restorable = every if shows_all else every[-LATEST_REJECTIONS:]
    offered = [id for id in (*adjusted, *asking, *restorable) if id not in deleted]
    items = (_item(ws, id, view.path, id in offered) for id in dict.fromkeys([*offered, *view.shown]))
    return [
        item if item.id in offered or not item.live else replace(item, mark=None) for item in items if item
    ]


def _show_all(ws: Workspace) -> tuple[str, bool]:
    """The id of the box that shows every rejection, and whether it is ticked. A tick lasts for its day."""
    id, ticked_on = ws.store.recall(_SHOW_ALL) or (new_id(), None)
    if ticked_on not in (None, ws.today.isoformat()):
        id, ticked_on = new_id(), None
    ws.store.remember(_SHOW_ALL, [id, ticked_on])
    return id, ticked_on is not None


def _box_id(id: str) -> str:
    """A restore box needs an id of its own. Reversing the item's id gives one, and gives the item's back."""
    return id[::-1]


def _find(ws: Workspace, id: str) -> Adjustment | Card | Commitment | None:
    return tuning.adjustment(ws, id) or ws.store[Card].get(_box_id(id)) or commitments.get(ws, _box_id(id))


def _item(ws: Workspace, id: str, path: str, has_a_box: bool = True) -> Item | None:
    show_all_id, shows_all = _show_all(ws)
    if id == show_all_id:
        return Item(id, SUBJECT.name, ws.t("control.show_all"), YES if shows_all else OPEN, mirror=True)
    match thing := _find(ws, id):
        case Adjustment():
            return Item(
                id, SUBJECT.name, _adjustment(ws, thing), YES if thing.undone else OPEN, thing.version
            )
        case Card():
            line = insights.headline if thing.kind == insights.KIND else cards.kind_of(ws, thing).line
            text, refused = line(ws, thing, path), thing.status == "rejected"
        case Commitment():
            text = commitments.item(ws, thing, path, mirror=True).text
            refused = thing.status == "dropped"
        case None:
            return None
    text = ws.t("control.rejected" if refused and not has_a_box else "control.restore", line=text)
    return Item(id, SUBJECT.name, text, OPEN if refused else YES, thing.version)


def _adjustment(ws: Workspace, adjustment: Adjustment) -> str:
    name = adjustment.detector
    if (default := tuning.default_thresholds(ws).get(name)) is None:
        return name
    return ws.t(
        f"control.{adjustment.change}",
        title=ws.t(f"insights.{name}.title"),
        default=ws.t(f"insights.{name}.threshold", count=default),
        raised=tuning.raised(default),
        day=ws.spelled(adjustment.day),
        count=adjustment.accepted,
        sample=tuning.SAMPLE,
    )


def _answer(ws: Workspace, id: str, answer: Answer) -> None:
    if id == _show_all(ws)[0]:
        ws.store.remember(_SHOW_ALL, [id, ws.today.isoformat() if answer == "yes" else None])
        return
    if answer == "no":  # The user only wants the line gone.
        ws.store.remember(_DELETED, [*ws.store.recall(_DELETED, []), id])
        return
    ws.store.remember(_DELETED, [other for other in ws.store.recall(_DELETED, []) if other != id])
    match _find(ws, id), answer:
        case Adjustment() as adjustment, "yes" | "undo" if adjustment.undone != (answer == "yes"):
            tuning.set_undone(ws, adjustment, answer == "yes")
        case Card(status="rejected") as card, "yes":
            cards.undo(ws, card)
        case Card(status="pending") as card, "undo":
            cards.reject(ws, card)
        case Commitment(status="dropped") as commitment, "yes":
            commitments.reopen(ws, commitment)
        case Commitment(status="open") as commitment, "undo":
            commitments.close(ws, commitment, "dropped")


SUBJECT = Subject("second thought", _item, _answer)
