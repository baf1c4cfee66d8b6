"""Detectors of what is owed to people or by them: an overdue commitment, a long wait, a lapse in contact."""

import re
from datetime import date, timedelta

from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, followups, people, tasks
from obsigate.features.commitments import Commitment
from obsigate.features.insights.detector import DORMANT, Detector, Observation
from obsigate.features.people import activity
from obsigate.language.dates import find_dates
from obsigate.language.text import fold
from obsigate.store import digest
from obsigate.vault.index import IndexedTask
from obsigate.vault.names import is_note

_TASK = "task:"


def _open(ws: Workspace, id: str) -> Commitment | None:
    """One that the user has put off until later is not open."""
    owed = commitments.get(ws, id)
    return owed if owed and owed.status == "open" and not owed.later_until else None


def _has_a_card(ws: Workspace, owed: Commitment) -> bool:
    """One that asks to close or change it, or a follow-up for this date."""
    offered = (card.due for card in followups.history(ws, owed) if card.status != "expired")
    return owed.due in offered or changes.is_in_question(ws, owed)


def _finding(ws: Workspace, commitment: Commitment, evidence: str, since: date) -> Observation:
    source = commitment.source_ref if commitment.source != "connector" else None
    mine = commitment.direction == "je_dois"
    return Observation(
        commitment.text,
        evidence,
        state=f"{commitment.direction} {commitment.due}",
        since=since,
        path=source if source and is_note(source) else ws.page_path("commitments"),
        action="task" if mine else "follow_up",
        task=ws.t("insights.commitment_overdue.task", label=commitment.text, person=commitment.person)
        if mine
        else "",
        person_id=commitment.person_id,
        is_asked=_has_a_card(ws, commitment),
    )


def _overdue(ws: Workspace, days: int) -> list[str]:
    return [each.id for each in commitments.due_by(ws, ws.today - timedelta(days=days))]


def _examine_overdue(ws: Workspace, id: str, days: int) -> Observation | None:
    late = _open(ws, id)
    if late is None or late.due is None or (ws.today - late.due).days < days:
        return None
    evidence = ws.t(
        f"insights.commitment_overdue.{late.direction}", person=late.person, day=ws.spelled(late.due)
    )
    return _finding(ws, late, evidence, max(late.due, late.made_on))


COMMITMENT_OVERDUE = Detector("commitment_overdue", 2, _overdue, _examine_overdue)


def _awaited(ws: Workspace, days: int) -> list[str]:
    old = commitments.awaited_with_no_date(ws, ws.today - DORMANT, ws.today - timedelta(days=days))
    return [*(each.id for each in old), *_tasks(ws)]


def _tasks(ws: Workspace) -> dict[str, IndexedTask]:
    return {_TASK + digest(task.description): task for task in tasks.awaited(ws) if not task.due}


def _examine_task(ws: Workspace, task: IndexedTask | None, days: int) -> Observation | None:
    if task is None or (ws.today - (since := tasks.written_on(ws, task))).days < days:
        return None
    label = " ".join(word for word in task.description.split() if not word.startswith("#"))
    evidence = ws.t("insights.waiting_too_long.tagged", day=ws.spelled(since))
    is_asked = changes.is_in_question(ws, task)
    return Observation(label or task.description, evidence, "waiting", since, task.path, is_asked=is_asked)


def _examine_awaited(ws: Workspace, id: str, days: int) -> Observation | None:
    if id.startswith(_TASK):
        return _examine_task(ws, _tasks(ws).get(id), days)
    awaited = _open(ws, id)
    if awaited is None or awaited.due or awaited.direction != "on_me_doit":
        return None
    card = ws.store[Card].get(awaited.card_id)
    said = find_dates((card and card.origin_quote) or awaited.text, awaited.made_on)
    since = max([awaited.made_on, *filter(None, (each.not_before for each in said))])
    if (ws.today - since).days < days:  # What is promised for "mid-January" is not awaited in December.
        return None
    evidence = ws.t("insights.waiting_too_long.evidence", person=awaited.person, day=ws.spelled(since))
    return _finding(ws, awaited, evidence, since)


WAITING_TOO_LONG = Detector("waiting_too_long", 14, _awaited, _examine_awaited)


# A person not contacted for longer than their `keep_in_touch`, or than usual. The threshold multiplies that

_SHORTEST_SILENCE, _LONGEST_SILENCE = timedelta(days=30), timedelta(days=365)
_OFFERED = (7, 14, 21, 30, 60, 90)  # days
_PERIODS = {
    1: "d day days daily j jour jours quotidien",
    7: "w week weeks weekly s sem semaine semaines hebdo hebdomadaire",
    14: "fortnight fortnightly biweekly quinzaine",
    30: "m mo month months monthly mois mensuel mensuelle",
    91: "quarter quarters quarterly trimestre trimestres trimestriel trimestrielle",
    182: "semiannual semiannually semestre semestriel semestrielle",
    365: "y year years yearly annual annually an ans annee annees annuel annuelle",
}
_DAYS = {word: days for days, words in _PERIODS.items() for word in words.split()}
_NUMBERS = {
    word: number
    for words in ("one two three four five six", "un deux trois quatre cinq six")
    for number, word in enumerate(words.split(), 1)
} | {"une": 1, "other": 2, "quinze": 15}
_CADENCE = re.compile(
    r"(?:every|each|once (?:a|per|every)|tous les|toutes les|chaque|une fois par)? ?"
    rf"(\d{{1,4}}|(?:{'|'.join(_NUMBERS)})\b)? ?([a-z]+)?"
)


def cadence(written: object) -> int | None:
    """In days, from `30`, `2 weeks` or `tous les trois mois`. None when it cannot be read."""
    found = _CADENCE.fullmatch(" ".join(fold(str(written)).split()))
    if not found or not any(found.groups()):
        return None
    number, unit = found[1] or "1", found[2] or "d"
    return (_NUMBERS.get(number) or int(number)) * _DAYS.get(unit, 0) or None


def _to_keep_in_touch_with(ws: Workspace, periods: int) -> list[str]:
    """Those with a cadence, then those who have gone quiet and may have been met regularly before."""
    quiet = activity.last_met_between(ws, ws.today - _LONGEST_SILENCE, ws.today - _SHORTEST_SILENCE)
    return list(dict.fromkeys([*activity.with_a_cadence(ws), *reversed(quiet)]))


def _examine_contact(ws: Workspace, id: str, periods: int) -> Observation | None:
    person = people.get(ws, id)
    if person is None or not person.active:
        return None
    days, last = cadence(person.fact("keep_in_touch")), activity.of(ws, person).last_interaction
    if last and not person.fact("keep_in_touch"):
        return _lapsed_habit(ws, person, last, periods)
    if days is None or last is None or (ws.today - last).days <= days * periods:
        return None
    return Observation(
        person.name,
        ws.t("insights.keep_in_touch.evidence", day=ws.spelled(last), count=days),
        state=last.isoformat(),
        since=last + timedelta(days=days),  # A yearly cadence is not dormant after three months.
        path=person.path,
        task="" if person.path else ws.t("insights.keep_in_touch.task", link=person.name),
        person_id=person.id,
    )


def _lapsed_habit(ws: Workspace, person: people.Person, last: date, periods: int) -> Observation | None:
    """Someone met regularly, and then no more. A tick makes the old rhythm their cadence."""
    gap = activity.usual_gap(ws, person)
    silence = max(timedelta(days=3 * periods * (gap or 0)), _SHORTEST_SILENCE)
    if gap is None or gap > max(_OFFERED) or ws.today - last <= silence:
        return None
    days = min(_OFFERED, key=lambda offered: abs(offered - gap))
    return Observation(
        person.name,
        ws.t("insights.keep_in_touch.lapsed", day=ws.spelled(last), count=days),
        state="habit",  # It is offered once for each person.
        since=last + silence,
        path=person.path,
        action="set_cadence",
        person_id=person.id,
        days=days,
    )


KEEP_IN_TOUCH = Detector("keep_in_touch", 1, _to_keep_in_touch_with, _examine_contact, nightly=True)
