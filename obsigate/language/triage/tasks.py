"""Lines that give the user something to do."""

from datetime import date
from typing import NamedTuple

from obsigate.language.dates import DateMention
from obsigate.language.triage import english, french, verbs
from obsigate.language.triage.clause import Clause

OPENERS = f"{french.OPENERS}|{english.OPENERS}|{french.SOFT_LABELS}|{english.SOFT_LABELS}"
POLITE = f"{french.POLITE}|{english.POLITE}"
_LABELS = f"{french.LABELS}|{english.LABELS}|{french.NEW_TASK}|{english.NEW_TASK}"
_REMIND_ME = f"{french.REMIND_ME}|{english.REMIND_ME}|me rappeler|me faire penser"
_MUST = f"{french.MUST}|{english.MUST}"
_DO_NOT_FORGET = f"{french.DO_NOT_FORGET}|{english.DO_NOT_FORGET}"
_HEDGES = f"{french.HEDGES}|{english.HEDGES}"


class Request(NamedTuple):
    """A clause without the words that say that it is something to do."""

    action: Clause
    is_declared: bool = False  # "todo", "remind me": whatever follows is a task
    is_needed: bool = False  # "I have to": a verb follows
    is_reminder: bool = False


def unwrap(clause: Clause) -> Request:
    request = Request(clause)
    while (inner := _unwrap_once(request)) != request:
        request = inner
    return request


def _unwrap_once(request: Request) -> Request:
    clause = request.action.past(OPENERS)
    if clause.opens(f"{french.FOR}|{english.FOR}") and not clause.opens(
        "\\w+ (?:\\w+ ){0,3}(?:for me|pour moi)"
    ):
        if not verbs.may_be_verb(clause.after(f"{french.FOR}|{english.FOR}") or clause):
            return request._replace(action=clause)
    if clause.opens("a faire faire"):
        return request._replace(action=clause.part(2))
    if (rest := clause.after(POLITE)) is not None and verbs.may_be_verb(rest.past(OPENERS)):
        return request._replace(action=rest)
    if (
        not clause.opens("me rappeler (?:le|la|les|ce|cette|mon|ma)")
        and (rest := clause.after(_REMIND_ME)) is not None
    ):
        action = rest.past(f"{french.REMIND_LINK}|{english.REMIND_LINK}")
        return request._replace(action=action, is_declared=True, is_reminder=True)
    if (rest := clause.after(_LABELS)) is not None:
        return request._replace(action=rest, is_declared=True)
    if rest := clause.after(_DO_NOT_FORGET):
        is_firm = verbs.may_be_verb(rest) or not (
            clause.opens("pens\\w+|songer|se") or rest.opens("que|qu'|that|how")
        )
        is_firm = is_firm and not (verbs.is_vague(rest) or is_hedged(rest) or rest.opens("rien"))
        return request._replace(action=rest, is_declared=True) if is_firm else request
    if rest := clause.after(_MUST):
        rest = rest.past(OPENERS)
        if clause.holds("que (?:je|j')|qu'on") and clause.opens("(?:\\w+ ){1,5}(?:que (?:je|j')|qu'on)"):
            rest = verbs.as_infinitive(rest)
        if verbs.may_be_verb(rest) and not rest.opens("i|we|you|they|not|never|ne"):
            return request._replace(action=rest, is_needed=True)
    return request._replace(action=clause)


def is_hedged(clause: Clause) -> bool:
    return clause.holds(_HEDGES)


def find_task(request: Request, deadline: DateMention | None, today: date) -> Clause | None:
    """The action, if the request is one beyond doubt."""
    action = request.action
    if request.is_declared:
        return action or None
    is_dated = bool(deadline and deadline.day)
    if is_hedged(action) and not is_dated:
        return None
    if (verbs.is_vague(action) and not action.opens("let(?: \\S+){1,3} know")) or _is_resolution(action):
        is_for_later = deadline and deadline.day and (deadline.day > today or deadline.role == "deadline")
        return action if is_for_later and not verbs.is_remark(action) else None
    if request.is_needed and len(action.words) == 1 and action.opens("voir|faire|dire|see|go|try|say"):
        return None
    if request.is_needed:
        return None if action.opens("have|avoir|dire que|say|admit|avouer|reconnaitre") else action
    if verbs.opens_with_action(action):
        return verbs.as_infinitive(action) if verbs.is_french_order(action) else action
    return action if _is_thing_to_do(action) or (deadline and _is_appointment(action, deadline)) else None


def _is_resolution(action: Clause) -> bool:
    """ "Read more", « dormir plus » and "stop overthinking" are ways of life."""
    return action.opens(
        "(?:\\w+ ){1,2}(?:more|less|better|plus|moins|mieux)(?=\\W*$| \\w+ment| \\w+ly| and| et| mais| but)"
        "|(?:stop|keep) \\w+ing|arreter d(?:e|')|prendre (?:le|son|du) temps|take (?:it|things|life) \\w+$"
    )


def _is_thing_to_do(action: Clause) -> bool:
    """« Facture à payer », "the gutters need cleaning"."""
    for before, after in action.cuts("a"):
        thing = before.past("j'ai")
        is_thing = 0 < len(thing.words) <= 6 and not thing.holds(f"{french.FINITE}|{french.NOT_THINGS}")
        if (
            is_thing
            and verbs.is_infinitive(after)
            and not (verbs.is_vague(after) or after.opens(french.PASTIMES))
        ):
            return True
    return action.opens(f"{french.LACKING}|{english.LACKING}")


def _is_appointment(action: Clause, deadline: DateMention) -> bool:
    """« Rdv dentiste jeudi 14 h », "rent due Friday": no verb, but nothing vague either."""
    is_fixed = (
        deadline.time
        or deadline.role == "deadline"
        or action.holds(f"{french.APPOINTMENTS}|{english.APPOINTMENTS}")
    )
    is_told = action.holds(f"{french.FINITE}|{english.FINITE}|je|j'|il|elle|on|i|we|he|she|they")
    return bool(deadline.day and is_fixed and not is_told and 0 < len(action.words) <= 6)
