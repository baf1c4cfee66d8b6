"""Today's page and `brief`: the day's meetings, what is due, then the rest of the briefing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby, islice
from textwrap import shorten

from obsigate.blocks import Block, Item
from obsigate.blocks.lines import landmark
from obsigate.core.cards import Card, kind_of, queue
from obsigate.core.cards.decisions import options_of
from obsigate.core.cards.wording import cited, shortened, weekday
from obsigate.core.parts import Subject, TodaySection, View
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, followups, insights, meetings, people, signals, tasks
from obsigate.features.commitments import Commitment
from obsigate.features.today import day
from obsigate.features.today.day import Due
from obsigate.language.links import without_links
from obsigate.language.names import name_parts
from obsigate.vault.escape import as_typed, inert
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import stem

MOST_LATE, MOST_IN_A_DAY = 10, 25  # boxes
LATE_ON_TOP = 3  # More would push today off a phone's first screen.
ON_THE_FIRST_SCREEN, MOST_NAMED = 6, 4  # boxes
MOST_BIRTHDAYS = 7
TOP_INSIGHTS = 3
_REMARK = re.compile(r" — ([*_])[^—]*\1(?=[^—·]*$)")


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    lines: list[str]


def render(ws: Workspace, view: View) -> Block:
    ws.wake_at(ws.at(ws.today, day.EVENING))
    due = day.due(ws, day.day_ahead(ws))
    chosen = _that_fit(ws, due, _on_the_page(ws, view))
    boxes = {(item := _box(ws, each, view.path)).id: (each.day, item) for each in chosen}
    former = [old for id in view.shown if id not in boxes and (old := _no_longer_due(ws, id, view.path))]
    ordered = list(boxes.values())
    if sum(when < ws.today for when, _ in ordered) + len(former) > LATE_ON_TOP:
        ordered.sort(key=lambda box: box[0], reverse=True)
        shown = [*(item for _, item in ordered), *former]
    else:
        shown = [*former, *(item for _, item in ordered)]

    agenda, rest = _agenda(ws, view.path), _other_sections(ws, view.path, due)
    intro = [_heading(ws), *(line for section in agenda for line in ("", *section.lines)), ""]
    outro = _as_lines(rest)
    if hidden := len(due) - len(chosen):
        outro = [ws.t("today.elsewhere", count=hidden, page=ws.page_link("week", view.path)), *outro]
    if not due:
        return Block(intro if agenda else [*intro, _calm(ws)], shown, outro)
    hint = ws.t("today.hint")
    current = {id for id, (when, _) in boxes.items() if when == day.day_ahead(ws)}
    if day.is_evening(ws) and not (agenda or current):
        intro += [_calm(ws), ""]

    def intro_for(placed: Sequence[Item]) -> list[str]:
        """A box cannot always move up safely. What is for the day is then named on the first screen."""
        is_crowded = any(item.id not in current for item in placed[:ON_THE_FIRST_SCREEN])
        below = [item for item in placed[ON_THE_FIRST_SCREEN:] if item.id in current]
        # Kept short: the further this line shifts the boxes, the less surely a merge finds them.
        named = [_in_brief(ws, item) for item in below[:MOST_NAMED]]
        things = " · ".join(named + ["…"] * (len(below) > MOST_NAMED))
        pointer = [ws.t("today.below", things=things), ""] if below and is_crowded else []
        return [*intro, *pointer, hint + landmark(placed[0].id) if placed else hint]

    return Block([*intro, hint], shown, outro, keeps_order=True, intro_for=intro_for)


def _in_brief(ws: Workspace, item: Item) -> str:
    words, owed = shorten(without_links(item.words), 32, placeholder="…"), commitments.get(ws, item.id)
    who = next(iter(name_parts(owed.person)), "") if owed else ""
    return inert(f"{words} ({who})" if who and who not in words else words)


def briefing(ws: Workspace) -> tuple[list[Section], str]:
    """What the page holds, in sections and as one text, with no checkbox."""
    path, due = ws.page_path("today"), day.due(ws, day.day_ahead(ws))
    names = ("overdue", "commitments", "tasks", "reminders", "owing", "awaiting", "tasks_tomorrow", "cards")
    lines: dict[str, list[str]] = {name: [] for name in names}
    chosen = _that_fit(ws, due)
    for each in chosen:
        lines[_section_of(ws, each)].append(f"- {_summary(ws, each, path)}{_remark(ws, each, path)}")
    if hidden := len(due) - len(chosen):
        more = ws.t("today.elsewhere", count=hidden, page=ws.page_link("week", path))
        lines[_section_of(ws, next(each for each in due if each not in chosen))].append(f"- {more}")
    rest = _other_sections(ws, path, due)
    rest = [replace(section, lines=lines.pop(section.name, []) + section.lines) for section in rest]
    agenda = _agenda(ws, path)
    sections = [*agenda, *_titled(ws, lines), *rest]
    calm = [] if due or agenda else ["", _calm(ws)]
    return sections, "\n".join([_heading(ws), *calm, *_as_lines(sections)])


def _heading(ws: Workspace) -> str:
    when = ws.t.day(day.day_ahead(ws), weekday=True)
    return "## " + (ws.t("today.evening", day=when) if day.is_evening(ws) else when[0].upper() + when[1:])


def _calm(ws: Workspace) -> str:
    return ws.t("today.calm_tomorrow" if day.is_evening(ws) else "today.calm")


# What is due


def _that_fit(ws: Workspace, due: list[Due], shown: Collection[str] = ()) -> list[Due]:
    """As many as a page can take. The longest overdue are left out, unless they have a box already."""
    late = [each for each in due if each.day < ws.today]
    days = groupby(due[len(late) :], key=lambda each: each.day)
    chosen = [*late[-MOST_LATE:], *(each for _, same in days for each in islice(same, MOST_IN_A_DAY))]
    others = (each for each in due if _key(each) in shown and each not in chosen)
    return sorted([*islice(others, len(shown)), *chosen], key=lambda each: each.day)


def _key(due: Due) -> str:
    return due.thing.description if isinstance(due.thing, IndexedTask) else due.thing.id


def _on_the_page(ws: Workspace, view: View) -> set[str]:
    """The keys of the lines that the page shows now."""
    return {task.words if (task := tasks.mirrored(ws, id, view.path)) else id for id in view.shown}


def _section_of(ws: Workspace, due: Due) -> str:
    if due.day < ws.today:
        return "overdue"
    match due.thing:
        case Commitment() if due.day == ws.today:
            return "commitments"
        case Commitment(direction=direction):
            return "owing" if direction == "je_dois" else "awaiting"
        case IndexedTask(reminder=at) if due.day == ws.today:
            return "reminders" if at and at.date() == ws.today else "tasks"
        case IndexedTask():
            return "tasks_tomorrow"
    return "cards"


def _summary(ws: Workspace, due: Due, path: str) -> str:
    match due.thing:
        case Commitment() as owed:
            return commitments.summary(ws, owed, path)
        case IndexedTask() as task:
            return cited(ws, task.description, task.path, path, task.due)
        case card:
            return queue.item(ws, card, path, mirror=True).text


def _box(ws: Workspace, due: Due, path: str) -> Item:
    match due.thing:
        case Commitment() as owed:
            item = replace(commitments.item(ws, owed, path, mirror=True), subject=COMMITMENT.name)
        case IndexedTask() as task:
            item = tasks.mirror(ws, task, path)
        case card:
            item = replace(queue.item(ws, card, path, mirror=True), subject=CARD.name)
            if options_of(ws, card):  # Only the approvals page has its options.
                item = replace(item, mark=None, pinned=True)
    return replace(item, text=item.text + _remark(ws, due, path)) if item.live else item


def _no_longer_due(ws: Workspace, id: str, path: str) -> Item | None:
    """A line that the page still shows although it is not due: ticked if it is done, else without its box."""
    if owed := commitments.get(ws, id):
        item = replace(commitments.item(ws, owed, path, mirror=True), subject=COMMITMENT.name)
    elif card := ws.store[Card].get(id):
        item = replace(queue.item(ws, card, path, mirror=True), subject=CARD.name)
        if card.status in ("approved", "rejected"):  # Here, a ticked box would read as done.
            why = ws.t(f"today.{card.status}")
            item = replace(item, text=f"~~{kind_of(ws, card).line(ws, card, path)}~~ — *{why}*", mark=None)
    elif task := tasks.mirrored(ws, id, path):
        item = task
    else:
        return None
    if not item.live:
        return item
    why = ws.t("today.unanswered" if item.subject == CARD.name else "today.not_today")
    return replace(item, text=f"{item.text} — *{why}*", mark=None, pinned=False)


def _remark(ws: Workspace, due: Due, path: str) -> str:
    """The remark in italics that ends a line: that it is late, its hour, or its follow-up."""
    thing = due.thing
    said = [ws.t("today.late")] if due.day < ws.today else []
    if isinstance(thing, Card):
        said.append(ws.link(ws.page_path("cards"), path, ws.t("today.to_approve")))
    elif changes.is_in_question(ws, thing):
        said = [ws.link(ws.page_path("cards"), path, ws.t("today.to_confirm"))]
    elif isinstance(thing, IndexedTask):
        if at := thing.reminder:
            when = f"{at:%H:%M}" if at.date() == ws.today else f"{_short_day(ws, at.date())} {at:%H:%M}"
            said.append(ws.t("today.reminder", when=when))
        elif said and not thing.due:
            said = [ws.t("today.planned", day=_short_day(ws, due.day))]
        said += [ws.t("today.repeats")] if thing.recurring else []
    elif said and followups.is_owed(thing):
        said += _follow_up(ws, thing, path)
    return f" — *{', '.join(said)}*" if said else ""


def _follow_up(ws: Workspace, owed: Commitment, path: str) -> list[str]:
    for card in followups.history(ws, owed):
        if card.is_open:
            return [ws.link(ws.page_path("cards"), path, ws.t("today.follow_up"))]
        if card.status == "approved" and card.decided_at:
            return [ws.t("today.followed_up", day=_short_day(ws, ws.day_of(card.decided_at)))]
    planned = followups.due_on(ws, owed)
    return [ws.t("today.follow_up_on", day=_short_day(ws, planned))] if planned else []


def _short_day(ws: Workspace, when: date) -> str:
    """A day in its shortest clear form: today, tomorrow, a weekday, or else the date."""
    ahead, named = (when - ws.today).days, ws.t.entry("today.near_days")
    if 0 <= ahead < len(named):
        return str(named[ahead])
    return weekday(ws, when) if abs(ahead) < 7 else ws.spelled(when)


def _without_remark(name: str, subject: Subject) -> Subject:
    """The same subject, except that an edited line is read without the remark that this page added."""

    def edit(ws: Workspace, id: str, line: str) -> bool:
        return bool(subject.edit and subject.edit(ws, id, _REMARK.sub("", line)))

    return replace(subject, name=name, edit=edit)


COMMITMENT = _without_remark("due commitment", commitments.MIRROR)
CARD = _without_remark("due card", queue.SUBJECT)


# The lines with no checkbox


def _agenda(ws: Workspace, path: str) -> list[Section]:
    lines = [f"- {_meeting(ws, each, path)}" for each in day.appointments(ws, day.day_ahead(ws))]
    return _titled(ws, {"tomorrow" if day.is_evening(ws) else "meetings": lines})


def _meeting(ws: Workspace, meeting: meetings.Meeting, path: str) -> str:
    title = inert(meeting.title.replace(str(day.day_ahead(ws)), "").strip(" -–_")) or ws.t("today.untitled")
    if meeting.path:
        title = ws.link(meeting.path, path, None if title == stem(meeting.path) else title)
    prep = (note := meetings.prep_path(ws, meeting)) and ws.link(note, path, ws.t("today.prep"))
    return " · ".join(filter(None, (f"{meeting.start:%H:%M}" if meeting.start else None, title, prep)))


def _other_sections(ws: Workspace, path: str, due: list[Due]) -> list[Section]:
    reminders = [
        f"- {each.at.astimezone(ws.clock.zone):%H:%M} · {cited(ws, each.text, each.path, path)}"
        for each in signals.reached(ws)
    ]
    birthdays = [f"- {_birthday(ws, each, path)}" for each in day.birthdays(ws)]
    told = {words for each in due for words in _wordings(each)}  # What is due is not told again below.
    added = [
        Section(
            part.name, ws.t(part.title), [line for line in part.lines(ws, path) if not _tells(line, told)]
        )
        for part in ws.parts(TodaySection)
    ]
    others = [card for card in insights.still_open(ws) if card.text not in told]
    waiting, page = queue.waiting(ws), ws.page_link("cards", path)
    last = {
        "cards": ["- " + ws.t("today.waiting", count=waiting, page=page)] if waiting else [],
        "insights": [f"- {insights.headline(ws, card, path)}" for card in others[:TOP_INSIGHTS]],
    }
    first = _titled(ws, {"reminders": reminders, "birthdays": shortened(ws, birthdays, MOST_BIRTHDAYS)})
    return [*first, *(section for section in added if section.lines), *_titled(ws, last)]


def _wordings(due: Due) -> list[str]:
    """A commitment also stands for the user's tasks that say the same."""
    if isinstance(due.thing, IndexedTask):
        return [due.thing.description]
    return [due.thing.text, *(due.thing.tasks if isinstance(due.thing, Commitment) else ())]


def _tells(line: str, told: set[str]) -> bool:
    return as_typed(line).removeprefix("- ").startswith(tuple(f"{words} (" for words in told))


def _birthday(ws: Workspace, birthday: day.Birthday, path: str) -> str:
    line = (
        f"{people.link(ws, birthday.person.id, birthday.person.name, path)}, {_short_day(ws, birthday.day)}"
    )
    return ws.t("today.age", line=line, count=birthday.age) if birthday.age else line


def _titled(ws: Workspace, lines: dict[str, list[str]]) -> list[Section]:
    return [Section(name, ws.t(f"today.sections.{name}"), each) for name, each in lines.items() if each]


def _as_lines(sections: Sequence[Section]) -> list[str]:
    return [line for section in sections for line in ("", f"### {section.title}", "", *section.lines)]
