"""Which clauses bind somebody to somebody else: one reading for each class of verb."""

from collections.abc import Callable
from dataclasses import replace

from obsigate.language.promises import deeds, dues, jottings, pledges, roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt, of_deed, of_thing
from obsigate.language.promises.model import STRANGER
from obsigate.language.promises.references import Scene
from obsigate.language.promises.stance import SAID
from obsigate.language.promises.timing import is_ahead, is_dated
from obsigate.language.promises.tokens import has
from obsigate.language.promises.verb_group import Mood

_READINGS: dict[str, Callable[[Clause, Scene], Debt | None]] = {
    **dict.fromkeys(deeds.DEEDS, deeds.announced),
    **dict.fromkeys(("pledge", "offer", "agree"), pledges.pledged),
    "persuade": pledges.obtained,
    "say": pledges.told,
    "owe": dues.owed,
    "await": dues.awaited,
    "ask": dues.needed,
    "receive": dues.received,
    "arrive": dues.arriving,
    "other": dues.arriving,
    "none": jottings.jotted,
}


def debt_in(clause: Clause, scene: Scene) -> Debt | None:
    if not clause.is_asserted or clause.negated or clause.sense not in _READINGS:
        return None
    is_passive = clause.group is not None and clause.group.passive and clause.sense in deeds.DEEDS
    # "Get it", against "get it to Ann" and "get it signed".
    is_hearer = clause.actor == scene.reader or (clause.frame and clause.frame.giver != clause.actor)
    takes = clause.lemma == "get" and is_hearer
    role = roles.recipient(clause) if takes and clause.sense == "give" else None
    is_received = takes and clause.sense == "give" and (role is None or role.party == clause.actor)
    return _READINGS["arrive" if is_passive else "receive" if is_received else clause.sense](clause, scene)


def latent_debt_in(clause: Clause, scene: Scene) -> Debt | None:
    """What is asked for, left undone or overdue. It binds nobody until a later clause `confirms` it."""
    if not clause.is_asserted:
        return None
    if clause.sense == "ask" and clause.mood in SAID and not clause.negated:
        return _requested(clause)
    is_undone = clause.negated and clause.mood is Mood.PAST
    if clause.sense not in deeds.DEEDS or not (is_undone or clause.mood is Mood.WAS_DUE):
        return None
    role = deeds.beneficiary(clause)
    undated = replace(clause, front=[], rest=[word for word in clause.rest if not word.date], tail=[])
    if role is None and clause.actor != scene.writer and clause.sense in ("give", "reach"):
        return of_deed(clause.actor, scene.writer, undated, None)
    return of_deed(clause.actor, role and role.party, undated, role)


def _requested(clause: Clause) -> Debt | None:
    before, inner = infinitive_in(clause)
    role, after = roles.recipient(clause, before), clause.next
    if inner is None and after and after.link in ("if", "that"):
        return of_deed(after.actor, clause.actor, after, deeds.beneficiary(after))
    source = role or roles.owner(clause.rest)
    if inner is None:
        return of_thing(source and source.party, clause.actor, clause, role)
    inner.actor = role and role.party
    return of_deed(inner.actor, clause.actor, inner, deeds.beneficiary(inner))


def confirms(clause: Clause, latent: Debt, scene: Scene) -> bool:
    """As in "…and I said yes", « …je le fais ce soir », "…still waiting"."""
    if latent.clause.mood is Mood.WAS_DUE and has(clause.words, "cue:silence"):
        return True
    if not clause.is_asserted or clause.negated:
        return False
    if clause.sense == "await" and clause.actor == latent.creditor and not roles.direct_object(clause):
        return clause.mood in (Mood.PRESENT, Mood.ONGOING)
    if clause.group is None:
        return has(clause.words[:1], "cue:assent") and clause.link == "colon"
    if clause.actor != latent.debtor and not (clause.actor == STRANGER and clause.group.passive):
        return False
    has_object = bool(roles.direct_object(clause))
    if clause.sense in ("say", "offer", "agree", "pledge", "reach") and clause.mood in SAID:
        is_accepted = has(clause.words, "cue:assent") or (
            clause.sense in ("offer", "agree") and not has_object
        )
        return is_accepted or (
            clause.sense == "say" and is_dated(clause) and not has_object and not clause.next
        )
    stands_for_it = clause.is_("pro_verb") and not has_object
    return stands_for_it and (is_ahead(clause, scene) or clause.lemma == "will")
