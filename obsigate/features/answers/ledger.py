"""Answers from the ledger itself, with no model: a short list with sources, and only what was asked."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TypeVar

from obsigate.core.cards import Card
from obsigate.core.cards.wording import with_due, with_weekday
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, findings, people, signals
from obsigate.features.answers.digest import LONGEST_ENTRY, Digest, Entry, commitment_entry
from obsigate.features.answers.questions import Question, read_question
from obsigate.features.commitments import Commitment
from obsigate.features.people import Person, activity, frozen_names
from obsigate.features.projects import active_projects
from obsigate.language.links import without_links
from obsigate.language.masking import mask
from obsigate.language.names import name_key
from obsigate.vault.names import stem as note_name

MOST, MOST_TASKS = 20, 10

Owed = TypeVar("Owed", Commitment, Card)


@dataclass(frozen=True)
class Listing:
    heading: str  # how the question was understood, and how many there are
    found: Digest


def read(ws: Workspace, text: str) -> Question | None:
    return read_question(text, findings.context(ws), active_projects(ws).names)


def answer(ws: Workspace, text: str) -> Listing | None:
    """None for a question that is left to a search of the notes, as its topic is not in the ledger."""
    if (question := read(ws, text)) is None:
        return None
    if question.asks == "last_seen":
        section, entries = "people", [_last_seen(ws, each) for each in _people(ws, question)]
    elif question.asks == "decided":
        section, entries = "decisions", _decisions(ws, question)
    else:
        section, entries = "commitments", [commitment_entry(ws, each) for each in _owed(ws, question)]
    frozen = frozen_names(ws)
    entries = [each for each in entries if not frozen.is_in(f"{each.text} {each.ref or ''}")]
    if not entries and (question.topic or section != "commitments" or frozen.is_in(text)):
        return None
    found = Digest(mask(text), [], [], [], [], [], [])
    found.sections()[section].extend(entries[:MOST])
    counts = {"more": len(entries) - MOST, **(_left_aside(ws, question) if section == "commitments" else {})}
    found.warnings.extend(ws.t(f"context.{name}", count=count) for name, count in counts.items() if count > 0)
    found.warnings.extend(_own_tasks(ws, question) if section == "commitments" else [])
    return Listing(_heading(ws, question, len(entries)), found)


def _left_aside(ws: Workspace, question: Question) -> dict[str, int]:
    """How many unapproved or overdue items the list leaves out, so that an empty list does not mislead."""
    pending = ws.store[Card].where("status = 'pending' AND kind IN ('commitment', 'delegation')")
    counts = {"unapproved": len(_asked_for(ws, question, pending))}
    if question.asks == "owed" and question.since and question.until and not question.is_when_made:
        before = replace(question, asks="late", since=None, until=question.since - timedelta(days=1))
        counts["overdue"] = len(_owed(ws, before))
    return counts


def _own_tasks(ws: Workspace, question: Question) -> list[str]:
    """The user's tasks that are due in the period. They are no commitments, so they stand apart."""
    until = ws.today - timedelta(days=1) if question.asks == "late" else question.until
    is_narrow = question.people or question.project or question.topic or question.is_when_made
    if not until or is_narrow or question.direction == "on_me_doit":
        return []
    frozen, due = frozen_names(ws), ws.index.tasks(open=True, due_since=question.since, due_until=until)
    due = sorted(
        (each for each in due if not frozen.is_in(f"{each.text} {each.path}")),
        key=lambda each: each.due or until,
    )
    lines = []
    for task in due[:MOST_TASKS]:
        text = with_due(ws, task.description[:LONGEST_ENTRY], task.due)
        lines.append(mask(ws.t("context.own_task", text=text, note=note_name(task.path))))
    more = len(due) - MOST_TASKS
    return [*lines, ws.t("context.own_tasks", count=more)] if more > 0 else lines


def _heading(ws: Workspace, question: Question, count: int) -> str:
    since, until = question.since, question.until
    period = "day" if since == until else "between" if since and until else "since" if since else "until"
    days = {name: with_weekday(ws, day) for name, day in (("since", since), ("until", until)) if day}
    filters = [
        *(each.name for each in _people(ws, question)),
        *(without_links(name) for name in question.people if not people.matches(ws, name)),
        question.project,
        question.topic,
        ws.t(f"context.periods.{period}", **days) if days else None,
    ]
    what = ws.t(f"context.asks.{question.asks}.{question.direction or 'any'}")
    what += f" ({told})" if (told := ", ".join(filter(None, filters))) else ""
    return mask(ws.t("context.listed" if count else "context.none", what=what))


def _people(ws: Workspace, question: Question) -> list[Person]:
    return list({each.id: each for name in question.people for each in people.matches(ws, name)}.values())


def _owed(ws: Workspace, question: Question) -> list[Commitment]:
    return _asked_for(ws, question, commitments.still_open(ws))


def _asked_for(ws: Workspace, question: Question, everything: list[Owed]) -> list[Owed]:
    ids, projects = {each.id for each in _people(ws, question)}, active_projects(ws)
    names = [set(name_key(without_links(name)).split()) for name in question.people]

    def is_theirs(owed: Owed) -> bool:
        if owed.person_id:
            return owed.person_id in ids
        return any(name <= set(name_key(owed.person or "").split()) for name in names)

    def made_on(owed: Owed) -> date | None:
        return owed.origin_day if isinstance(owed, Card) else owed.made_on

    def project(owed: Owed) -> str | None:
        return projects.of_text(owed.text, owed.origin_ref) if isinstance(owed, Card) else projects.of(owed)

    return [
        each
        for each in everything
        if question.direction in (None, each.direction)
        and (question.asks != "late" or (each.due and each.due < ws.today))
        and (not question.people or is_theirs(each))
        and _is_within(question, made_on(each) if question.is_when_made else each.due)
        and _is_about(question.topic, f"{each.text} {each.person}")
        and (not question.project or project(each) == question.project)
    ]


def _decisions(ws: Workspace, question: Question) -> list[Entry]:
    """Newest first. One that waits for a tick says so."""
    ids, projects, entries = {each.id for each in _people(ws, question)}, active_projects(ws), []
    topic = " ".join([question.topic, *(name for name in question.people if not people.matches(ws, name))])
    recorded = "kind = 'decision' AND status IN ('approved', 'pending') ORDER BY origin_day DESC, rowid"
    for card in ws.store[Card].where(recorded):
        ref = card.origin_ref or ""
        if (
            _is_within(question, card.origin_day)
            and _is_about(topic, f"{card.text} {note_name(ref)}")
            and (not question.project or projects.of_text(card.text, ref) == question.project)
            and (not ids or ids & _involved(ws, card))
        ):
            text = ws.t(f"context.decision.{card.status}", text=card.text[:LONGEST_ENTRY])
            dated = f"{with_weekday(ws, card.origin_day)} · {text}" if card.origin_day else text
            entries.append(Entry(dated, card.origin_ref, card.id, card.origin_day))
    return entries


def _involved(ws: Workspace, card: Card) -> set[str]:
    ref = card.origin_ref or ""
    present = [each.person for each in people.attendees(ws, ref)] if ws.index.note(ref) else []
    named = people.named_in(ws, f"{card.origin_quote or card.text}. {note_name(ref)}").values()
    return {each.id for each in (*present, *named) if each}


def _last_seen(ws: Workspace, person: Person) -> Entry:
    day = activity.of(ws, person).last_interaction
    if day is None:
        return Entry(ws.t("context.never_seen", name=person.name), person.path, person.id)
    text = ws.t("context.seen", name=person.name, day=with_weekday(ws, day), count=(ws.today - day).days)
    for mention in activity.interactions(ws, person, 1):
        if mention.day == day:
            return Entry(f"{text} · {mention.sentence}"[:LONGEST_ENTRY], mention.path, person.id, day)
    return Entry(f"{text} · {ws.t('context.seen_elsewhere')}", None, person.id, day)


def _is_within(question: Question, day: date | None) -> bool:
    if day is None:
        return not (question.since or question.until)
    return (question.since or date.min) <= day <= (question.until or date.max)


def _is_about(topic: str, text: str) -> bool:
    """Whether the text has one of the topic's rare words, or any of its words if none is rare."""
    wanted = set(signals.words_of(topic))
    wanted = set(filter(signals.is_telling, wanted)) or wanted
    return not wanted or not wanted.isdisjoint(signals.words_of(text))
