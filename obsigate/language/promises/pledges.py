"""Clauses in which somebody gives their word: "promised Ann to read it", « Marie m'a promis le devis »."""

from dataclasses import replace

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt, of_deed, of_thing
from obsigate.language.promises.deeds import announced, beneficiary, is_service
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.references import Scene
from obsigate.language.promises.roles import Role
from obsigate.language.promises.stance import SAID
from obsigate.language.promises.timing import has_deadline, is_dated
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood


def pledged(clause: Clause, scene: Scene) -> Debt | None:
    if clause.mood not in SAID:
        # « Je vous proposerai un calendrier ».
        is_handed = clause.sense == "offer" and bool(roles.direct_object(clause)) and is_dated(clause)
        return announced(replace(clause, sense="give"), scene) if is_handed else None
    before, inner = infinitive_in(clause)
    if inner is None and clause.sense == "offer":  # « d'accord pour relire »
        before, inner = infinitive_in(clause, "for")
    role = roles.recipient(clause, before) or roles.governed(before, "with")
    if roles.is_reflexive(clause):
        return None
    has_object = roles.direct_object(replace(clause, rest=before), role.words if role else ())
    if inner and (clause.sense == "offer" or not has_object):
        return _of_action(clause, inner, role, scene)
    if clause.sense != "pledge" or (
        clause.next and clause.next.link == "that" and not roles.direct_object(clause)
    ):
        return None
    return _of_thing(clause, role, scene)


def obtained(clause: Clause, scene: Scene) -> Debt | None:
    """As in "Ann made me promise to call", « j'ai convaincu Tom de me prêter sa scie »."""
    before, inner = infinitive_in(clause)
    if inner and inner.sense in ("pledge", "offer", "agree"):
        inner = infinitive_in(inner)[1]
    role = roles.recipient(clause, before)
    if clause.mood is not Mood.PAST or inner is None or role is None:
        return None
    inner.actor = role.party
    served = beneficiary(inner)
    is_owed = served.party == clause.actor if served else is_service(inner)
    return of_deed(role.party, clause.actor, inner, served) if is_owed and not inner.negated else None


def told(clause: Clause, scene: Scene) -> Debt | None:
    """Telling is itself a deed in « je dois dire à Rose que… »."""
    if clause.mood in (Mood.DUTY, Mood.FUTURE) and not scene.cast.is_message and has(clause.rest, "name"):
        return announced(replace(clause, sense="reach"), scene)
    # « Pierre m'annonce le devis pour jeudi ».
    role = roles.recipient(clause)
    is_heard = role or has(clause.subject, "known")
    is_announced = (
        is_heard and clause.mood in SAID and has(clause.rest, "deliverable") and has_deadline(clause)
    )
    return _of_thing(clause, role, scene) if is_announced else None


def _of_action(clause: Clause, inner: Clause, role: Role | None, scene: Scene) -> Debt | None:
    giver = inner.actor = clause.actor
    served = beneficiary(inner)
    if inner.negated or inner.sense == "idiom" or has(inner.words, "habit"):
        return None
    if role and (clause.sense == "pledge" or (served and served.party == role.party) or is_service(inner)):
        return of_deed(giver, role.party, inner, served)
    if served and not role:
        return of_deed(giver, served.party, inner, served)
    return of_deed(giver, _unnamed_hearer(clause, scene), inner, None) if is_service(inner) else None


def _of_thing(clause: Clause, role: Role | None, scene: Scene) -> Debt | None:
    giver = clause.actor
    if giver == STRANGER and has(clause.subject[:3], "deliverable"):
        # « Réponse promise à Sophie », "deck promised by Ann".
        agent = roles.governed(clause.rest, "by")
        giver = agent.party if agent else scene.writer
    if clause.mood is not Mood.PRESENT:
        clause = replace(clause, front=[], rest=_without_day_of_saying(clause.rest))
    if role:
        return of_thing(giver, role.party, clause, role)
    is_concrete = is_dated(clause) or has(clause.words, "deliverable") or roles.has_pronoun_object(clause)
    hearer = _unnamed_hearer(replace(clause, actor=giver), scene)
    return of_thing(giver, hearer, clause, None) if is_concrete else None


def _unnamed_hearer(clause: Clause, scene: Scene) -> Party | None:
    """Whoever is known to the user promises to the user; a name from the news promises to the world."""
    is_outsider = has(clause.subject, "name") and not has(clause.subject, "known")
    return None if is_outsider and not has(clause.rest, "deliverable") else scene.facing(clause.actor)


def _without_day_of_saying(words: list[Word]) -> list[Word]:
    """In "promised it this morning" and « promis lundi le devis », the date is that of the promise."""
    contents = [index for index, word in enumerate(words) if roles.is_content(word)]

    def dates_the_saying(index: int, word: Word) -> bool:
        comes_first = bool(contents) and index < contents[0]
        return word.date is not None and word.date.role != "deadline" and (comes_first or word.is_("elapsed"))

    return [word for index, word in enumerate(words) if not dates_the_saying(index, word)]
