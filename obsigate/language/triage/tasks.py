"""Lines that give the user something to do."""

import re
from datetime import date
from typing import NamedTuple

from obsigate.language.common_words import guess_language
from obsigate.language.dates import DateMention
from obsigate.language.triage import english, french, verbs
from obsigate.language.triage.clause import Clause

OPENERS = f"{french.OPENERS}|{english.OPENERS}|{french.SOFT_LABELS}|{english.SOFT_LABELS}"
POLITE = f"{french.POLITE}|{english.POLITE}"
_LABELS = f"{french.LABELS}|{english.LABELS}|{french.NEW_TASK}|{english.NEW_TASK}"


class Request(NamedTuple):
    """A clause without the words that say that it is something to do."""

    action: Clause
    is_declared: bool = False  # "todo", "remind me": whatever follows is a task
    is_needed: bool = False  # "I have to": a verb follows
    is_planned: bool = False  # "I'll": so does a mere prediction
    is_reminder: bool = False


def unwrap(clause: Clause) -> Request:
    request = Request(clause)
    while (inner := _unwrap_once(request)) != request:
        request = inner
    return request


def _unwrap_once(request: Request) -> Request:
    clause = request.action.past(OPENERS)
    if _is_for_somebody(clause):
        return request._replace(action=clause)
    if (rest := clause.after(POLITE)) and verbs.may_be_verb(rest.past(OPENERS)):
        return request._replace(action=rest)
    if (rest := clause.after(f"{french.REMIND_ME}|{english.REMIND_ME}")) is not None:
        action = rest.past(f"{french.REMIND_LINK}|{english.REMIND_LINK}")
        return request._replace(action=action, is_declared=True, is_reminder=True)
    if (rest := clause.after(_LABELS)) is not None:
        return request._replace(action=rest, is_declared=True)
    if rest := clause.after(f"{french.DO_NOT_FORGET}|{english.DO_NOT_FORGET}"):
        is_vague = verbs.is_vague(rest) or is_hedged(rest) or rest.opens("rien|que|qu'|that|how|who")
        # « Pense à Marie » is no task, unlike « n'oublie pas les clés ».
        is_verb = verbs.is_infinitive(rest) if clause.opens("pens[a-z]+|songer") else verbs.may_be_verb(rest)
        is_firm = not is_vague and (is_verb or clause.holds("oubli[a-z]+|forget"))
        return request._replace(action=rest, is_declared=True) if is_firm else request._replace(action=clause)
    is_planned = not clause.opens(must := f"{french.MUST}|{english.MUST}")
    if rest := clause.after(f"{must}|{french.WILL}|{english.WILL}"):
        rest = rest.past(OPENERS)
        if clause.opens(r"(?:\w+ ){1,5}(?:que (?:je|j')|qu'on)"):
            rest = verbs.as_infinitive(rest)
        if verbs.may_be_verb(rest) and not rest.opens("i|we|you|they|not|never|ne"):
            return request._replace(action=rest, is_needed=True, is_planned=is_planned)
    return request._replace(action=clause)


def _is_for_somebody(clause: Clause) -> bool:
    """In "a reminder for Sam", the label belongs to a delegation."""
    rest = clause.after(f"{french.FOR}|{english.FOR}")
    return bool(rest and not rest.opens("me|moi") and not verbs.may_be_verb(rest))


def is_hedged(clause: Clause) -> bool:
    return clause.holds(f"{french.HEDGES}|{english.HEDGES}")


def find_task(request: Request, deadline: DateMention | None, today: date) -> Clause | None:
    """The action, if the request is one beyond doubt."""
    action = request.action
    if request.is_declared or is_hedged(action):
        return action if action and request.is_declared else None
    # « Ce matin » says when something was felt as often as when it is due.
    is_due = bool(deadline and deadline.day and (deadline.day > today or deadline.role == "deadline"))
    if not is_due and action.holds(f"{french.MOODS}|{english.MOODS}"):
        return None
    if verbs.is_vague(action) or action.opens(f"{french.RESOLUTIONS}|{english.RESOLUTIONS}"):
        is_firm = is_due and not request.is_planned and not verbs.is_remark(action)
        return action if is_firm and (request.is_needed or not action.opens("be|etre|feel")) else None
    if request.is_needed and not request.is_planned:
        return None if action.opens(f"{french.CONCESSIONS}|{english.CONCESSIONS}") else action
    if verbs.opens_with_action(action):
        return verbs.as_infinitive(action) if verbs.is_french_order(action) else action
    return action if _is_thing_to_do(action) or _is_appointment(action, deadline) else None


def _is_thing_to_do(action: Clause) -> bool:
    """« Facture à payer », "the gutters need cleaning"."""
    for before, after in action.cuts("a") if guess_language(action.text) != "en" else ():
        thing = before.past("j'ai(?= (?:le|la|les|mon|ma|mes) | l')")
        is_thing = 0 < len(thing.words) <= 6 and not thing.holds(f"{french.FINITE}|{french.NOT_THINGS}")
        is_chore = verbs.is_infinitive(after) and not (verbs.is_vague(after) or after.opens(french.PASTIMES))
        is_verb = verbs.is_infinitive(thing) and thing.word(0) not in french.MEALS  # « commencer à dessiner »
        if is_thing and is_chore and not is_verb:
            return True
    return action.opens(f"{french.LACKING}|{english.LACKING}")


def _is_appointment(action: Clause, deadline: DateMention | None) -> bool:
    """« Rdv dentiste jeudi », "rent due Friday": no verb, but nothing vague either."""
    if not (deadline and deadline.day and action):
        return False
    is_named = len(action.words) <= 6 and action.holds(f"{french.APPOINTMENTS}|{english.APPOINTMENTS}")
    is_owed = deadline.words.lower().startswith(("by ", "due ", "before ", "avant ", "d'ici", "d’ici"))
    is_fixed = len(action.words) <= (4 if is_owed else 2) and bool(is_owed or deadline.time)
    is_told = action.holds(f"{french.FINITE}|{english.FINITE}|je|j'|il|elle|on|i|we|he|she|they|[a-z]+ed")
    is_over = re.search(r"\w{2}(?:ée?s?|vue?)\b", action.text)  # « annulé », « prévue »
    return (is_named or is_fixed) and not (is_told or is_over)
