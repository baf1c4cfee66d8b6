"""The weekly review: the last seven days and the next seven, by project or organisation. It has no box."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from obsigate.blocks import Block
from obsigate.core.cards import Card, kind_of
from obsigate.core.cards.card import AGED
from obsigate.core.cards.wording import cited, shortened
from obsigate.core.parts import View
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, insights, people, tasks
from obsigate.features.commitments import Commitment
from obsigate.features.projects import active_projects
from obsigate.features.today import day
from obsigate.language.links import without_links
from obsigate.language.text import fold, words
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedTask

PARTS = ("slipped", "coming", "open", "kept", "dropped", "maybes")  # of a group, in the order of the page
BARS = {"kept": ("🟩", "#4caf50"), "slipped": ("🟥", "#e5534b"), "coming": ("🟦", "#4a90d9")}
MOST_LINES, MOST_GROUPS, MOST_BARS, MOST_NAMES = 12, 20, 6, 8
MOST_MAYBES = 10  # the latest
MOST_OPEN = 500  # commitments, those due soonest
_LONGEST_LABEL = 16


class Bullet(NamedTuple):
    group: str  # a project, an organisation, or nothing
    part: str
    day: date  # to sort by
    text: Callable[[], str]  # worked out only if the line is shown
    remark: str


def render(ws: Workspace, view: View) -> Block:
    week = _Week(ws, view.path)
    groups: dict[str, list[Bullet]] = defaultdict(list)
    found = sorted(week.lines(), key=lambda line: line.day)
    joined = _with_their_project({line.group for line in found}, set(week.projects.names))
    for line in found:
        groups[joined.get(line.group, line.group)].append(line)
    intro = [ws.t("week.hint", first=ws.spelled(week.first), last=ws.spelled(week.last))]
    if not groups:
        return Block(intro, outro=[ws.t("week.empty"), *_too_late(ws, view.path)])
    named = sorted(filter(None, groups), key=lambda name: (-len(groups[name]), fold(name)))
    others = [line for name in ("", *named[MOST_GROUPS:]) for line in groups.get(name, [])]
    titled = [(name, groups[name]) for name in named[:MOST_GROUPS]]
    titled += [(ws.t("week.other" if named else "week.all"), others)] if others else []
    outro = [*_chart(ws, titled), *week.who_waits()]
    for title, lines in titled:
        names = [title, *(name for name, project in joined.items() if project == title)]
        outro += ["", f"## {' · '.join(map(week.linked, names))}"]
        for part in PARTS:
            if own := [line for line in lines if line.part == part]:
                bullets = [_bullet(line) if at <= MOST_LINES else "" for at, line in enumerate(own)]
                outro += ["", f"**{ws.t(f'week.parts.{part}')}**", "", *shortened(ws, bullets, MOST_LINES)]
    return Block(intro, outro=[*outro, *_too_late(ws, view.path)])


def _with_their_project(groups: set[str], projects: set[str]) -> dict[str, str]:
    """An organisation shares a group with the one project of the week that is named after it."""
    named = {name: f" {' '.join(words(name))} " for name in sorted(groups) if words(name)}
    bearers = {
        name: [project for project in groups & projects if spaced in named.get(project, "")]
        for name, spaced in named.items()
        if name not in projects
    }
    return {name: found[0] for name, found in bearers.items() if len(found) == 1}


def _too_late(ws: Workspace, path: str) -> list[str]:
    """Says that the oldest tasks are on no page of ours, if there are any."""
    for task in ws.index.tasks(open=True, due_until=ws.today - day.TASKS_SINCE - timedelta(days=1), limit=1):
        return ["", ws.t("week.too_late", days=day.TASKS_SINCE.days, note=ws.link(task.path, path))]
    return []


class _Week:
    def __init__(self, ws: Workspace, path: str) -> None:
        self.ws, self.path = ws, path
        self.first, self.last = ws.today - day.WEEK, ws.today + day.WEEK
        self.projects = active_projects(ws)
        self._note = cache(ws.index.note)
        stamp = (ws.today, self.projects.revision, people.revision(ws))
        self._groups: dict[object, tuple[str | None, str]] = ws.cached("groups of tasks", stamp, dict)
        self.open = commitments.still_open(ws, limit=MOST_OPEN)

    def lines(self) -> Iterator[Bullet]:
        ws = self.ws
        for owed in (*self.open, *commitments.closed_since(ws, self.first)):
            part, when, remark = self._standing(owed)
            group = self.projects.of(owed) or self._organisation(owed.person_id)
            yield Bullet(group, part, when, partial(owed_line, ws, owed, self.path), remark)
        for when, task in day.planned_tasks(ws):
            assert isinstance(task, IndexedTask)
            part, key = ("slipped", late(ws, task)) if when < ws.today else ("coming", "due")
            yield self._task(task, part, when, ws.t(f"week.{key}", day=ws.spelled(when)))
        for card in day.cards_due(ws, self.last):
            line, when = partial(kind_of(ws, card).line, ws, card, self.path), card.due or ws.today
            remark = ws.link(ws.page_path("cards"), self.path, ws.t("week.to_approve"))
            yield Bullet(self._group_of(card), "coming", when, line, remark)
        stamp = (ws.today, ws.index.tasks_revision())
        for task in ws.cached("carried tasks", stamp, partial(insights.carried_over, ws, self.first)):
            since = tasks.written_on(ws, task)
            yield self._task(task, "open", since, ws.t("week.undated", day=ws.spelled(since)))
        yield from self._done_tasks()
        yield from self._maybes()

    def _standing(self, owed: Commitment) -> tuple[str, date, str]:
        """Its part, the day that puts it there, and that day in words."""
        ws, due = self.ws, owed.due
        if closed := commitments.closed_on(ws, owed):
            when = closed
            part, key = ("kept", "closed") if owed.status == "done" else ("dropped", "dropped")
        elif day.has_died(ws, owed):
            part, key, when = "open", "undated", owed.made_on
        elif due and due < ws.today and not owed.later_until:
            part, key, when = "slipped", late(ws, owed), due
        elif due and owed.was_due and owed.was_due < due and (owed.moved_on or date.min) >= self.first:
            return "slipped", due, ws.t("week.moved", was=ws.spelled(owed.was_due), day=ws.spelled(due))
        elif when_next := owed.later_until or due:
            part, key, when = "coming" if when_next <= self.last else "open", "due", when_next
        else:
            part, key, when = "open", "undated", owed.made_on
        return part, when, ws.t(f"week.{key}", day=ws.spelled(when))

    def _task(self, task: IndexedTask, part: str, when: date, remark: str) -> Bullet:
        text = partial(cited, self.ws, task.description, task.path, self.path)
        project, organisation = self._groups_of(task)
        return Bullet(project or organisation, part, when, text, remark)

    def _groups_of(self, task: IndexedTask) -> tuple[str | None, str]:
        """Its project and its organisation. A large vault has hundreds of tasks a week, so they are kept."""
        note = self._note(task.path)
        if (key := (task.description, task.path, note and note.digest)) not in self._groups:
            named = (person.id for person in people.named_in(self.ws, task.description).values())
            self._groups[key] = self.projects.of_text(task.description, task.path), self._organisation(*named)
        return self._groups[key]

    def _done_tasks(self) -> Iterator[Bullet]:
        """Those with a due date, a project or a card: the other boxes of a diary are habits and errands."""
        ws, lines, ticked = self.ws, {}, tasks.done_since(self.ws, self.first)
        for task in commitments.without_our_lines(ws, [*day.recent_tasks(ws), *ticked]):
            done_on = task.completed or ticked.get(task)
            when = done_on or task.day or task.due
            if task.done and when and when >= self.first:
                remark = ws.t("week.done", day=ws.spelled(done_on)) if done_on else ""
                if task.due or task in ticked or self._groups_of(task)[0]:
                    lines[task.description] = self._task(task, "kept", when, remark)
        return iter(lines.values())

    def _maybes(self) -> Iterator[Bullet]:
        """The unanswered maybes, including those that have just expired: nothing else will show them."""
        ws, approvals = self.ws, self.ws.page_path("cards")
        for card in ws.store[Card].where(
            """maybe AND (status = 'pending' AND later_until IS NULL OR reason = ? AND decided_at >= ?)
            ORDER BY origin_day DESC, rowid DESC LIMIT ?""",
            *(AGED, ws.at(self.first), MOST_MAYBES),
        ):
            text = kind_of(ws, card).line(ws, card, self.path)
            if card.origin_quote:
                text = ws.t("cards.quote", quote=ws.carried(card.origin_quote, card.origin_ref, self.path))
            if card.origin_ref and ws.index.note(card.origin_ref):
                text += f" ({ws.link(card.origin_ref, self.path)})"
            remark = (
                ws.link(approvals, self.path, ws.t("week.answer")) if card.is_open else ws.t("week.expired")
            )
            yield Bullet(
                self._group_of(card), "maybes", card.origin_day or ws.today, partial(str, text), remark
            )

    def _group_of(self, card: Card) -> str:
        return self.projects.of_text(card.text, card.origin_ref) or self._organisation(card.person_id)

    def _organisation(self, *person_ids: str | None) -> str:
        found = (people.get(self.ws, id) for id in person_ids)
        names = {without_links(person.fact("org") or "") for person in found if person}
        return names.pop() if len(names) == 1 else ""

    def linked(self, name: str) -> str:
        note = self.ws.index.resolve(name, self.path)
        return self.ws.link(note, self.path) if note else inert(name)

    def who_waits(self) -> list[str]:
        ws, lines = self.ws, []
        for direction in ("je_dois", "on_me_doit"):
            owed = (each for each in self.open if each.direction == direction and each.person)
            counts = Counter((each.person_id, each.person) for each in owed if not day.has_died(ws, each))
            names = [
                people.link(ws, *who, self.path) + (f" ({count})" if count > 1 else "")
                for who, count in counts.most_common()
            ]
            if len(names) > MOST_NAMES + 1:
                names[MOST_NAMES:] = [ws.t("today.more", count=len(names) - MOST_NAMES)]
            lines += ["- " + ws.t(f"week.waiting.{direction}", names=", ".join(names))] if names else []
        return ["", *lines] if lines else []


def late(ws: Workspace, thing: Commitment | IndexedTask) -> str:
    """How to word a date that has passed."""
    return "to_confirm" if changes.is_in_question(ws, thing) else "late"


def owed_line(ws: Workspace, owed: Commitment, path: str) -> str:
    """Who owes what, and its source. The date is for the caller to tell."""
    if owed.status == "open":
        return commitments.summary(ws, replace(owed, due=None), path)
    text = ws.carried(owed.text, owed.source_ref, path)
    person = people.link(ws, owed.person_id, owed.person, path)
    line = ws.t(f"week.over.{owed.direction}", text=text, person=person)
    return line + commitments.source_of(ws, owed, path)


def _bullet(line: Bullet) -> str:
    return f"- {line.text()} — *{line.remark}*" if line.remark else f"- {line.text()}"


def _chart(ws: Workspace, groups: list[tuple[str, list[Bullet]]]) -> list[str]:
    counts = [(title, Counter(line.part for line in lines)) for title, lines in groups]
    totals = sum((count for _, count in counts), Counter[str]())
    legend = " · ".join(
        f"{square}\u00a0{ws.t(f'week.totals.{part}', count=totals[part])}"
        for part, (square, _) in BARS.items()
    )
    stacks = {_label(title): list(accumulate(count[part] for part in BARS)) for title, count in counts}
    stacks = dict(sorted(stacks.items(), key=lambda bar: -bar[1][-1])[:MOST_BARS])
    stacks = {label: stack for label, stack in stacks.items() if stack[-1]}
    return [legend, *bar_chart(stacks, [colour for _, colour in BARS.values()])] if stacks else []


def bar_chart(bars: dict[str, list[int]], colours: list[str], axis: str = "") -> list[str]:
    """Mermaid cannot stack bars, so each bar gives running totals, which are drawn over each other."""
    labels, palette = ", ".join(f'"{label}"' for label in bars), ", ".join(reversed(colours))
    return [
        "",
        "```mermaid",
        "---",
        "config:",
        "  xyChart:",
        "    width: 330",
        f"    height: {max(28 * len(bars) + (50 if axis else 16), 60)}",
        "    plotReservedSpacePercent: 30",
        "    yAxis: {showLabel: false, showTick: false, showAxisLine: false}",
        f'  themeVariables: {{xyChart: {{backgroundColor: transparent, plotColorPalette: "{palette}"}}}}',
        "---",
        "xychart-beta horizontal",
        f"  x-axis [{labels}]",
        f"  y-axis {axis or f'0 --> {max(map(max, bars.values()))}'}",
        *(f"  bar {list(series)}" for series in reversed(list(zip(*bars.values(), strict=True)))),
        "```",
    ]


def _label(title: str) -> str:
    """Letters and digits alone, so that a name cannot be read as Mermaid's own syntax."""
    plain = " ".join(re.findall(r"\w+", title)) or "?"
    return plain if len(plain) <= _LONGEST_LABEL else plain[: _LONGEST_LABEL - 1].rstrip() + "…"
