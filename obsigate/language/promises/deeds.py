"""Clauses that announce an action for somebody: « je lui envoie le devis », "Ann will call me"."""

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.debts import Debt, of_deed
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.references import Scene
from obsigate.language.promises.roles import Role
from obsigate.language.promises.timing import has_deadline, is_ahead, is_dated
from obsigate.language.promises.tokens import at, has
from obsigate.language.promises.verb_group import Mood

DEEDS = ("give", "reach", "work", "unknown")


def announced(clause: Clause, scene: Scene) -> Debt | None:
    actor, frame, role = clause.actor, clause.frame, beneficiary(clause)
    if scene.cast.is_message and role and role.party == scene.reader and _is_staff(clause):
        actor = scene.writer
    is_request = scene.cast.is_message and actor == scene.reader and not frame
    if roles.is_reflexive(clause):
        return None
    if not is_ahead(clause, scene) or (is_request and not has(clause.words, "cue:agreed")):
        return None
    if frame and frame.giver == actor and frame.taker:
        return _reported(clause, frame.taker, scene, is_solemn=frame.sense != "say")
    if role:
        return of_deed(actor, role.party, clause, role) if _serves(clause, role) else None
    return of_deed(actor, _understood(clause, scene), clause, None)


def _is_staff(clause: Clause) -> bool:
    """The writer answers for « mon assistante » and "our team"."""
    return has(clause.subject[:1], "first") and has(clause.subject[1:], "stranger")


def _reported(clause: Clause, hearer: Party, scene: Scene, *, is_solemn: bool) -> Debt | None:
    """What somebody told a hearer that they would do. Unless they promised, it must be a service."""
    role = beneficiary(clause)
    if is_solemn or (role and role.party == hearer):
        return of_deed(clause.actor, hearer, clause, role)
    if role and role.party != STRANGER:
        # "I told Ann I'd call Bob" binds me to Ann; "Ann said she'd call Bob" binds her to nobody.
        is_mine = clause.actor == scene.writer
        return of_deed(clause.actor, hearer, clause, role) if is_mine else None
    is_job = clause.actor == scene.writer and clause.sense == "work" and is_dated(clause)
    is_job &= bool(roles.direct_object(clause)) and not has(clause.rest, "first")
    return of_deed(clause.actor, hearer, clause, role) if is_job or is_service(clause) else None


def beneficiary(clause: Clause) -> Role | None:
    """Who receives, else who the action is for, else whose thing it is."""
    role = roles.recipient(clause)
    if role and role.words and clause.sense not in ("give", "reach"):
        first = role.words[0]
        following = [word for word in clause.rest if word.start >= first.end]
        is_possessive = first.is_("possessive") and not has(following[:1], "determiner")
        role = None if is_possessive or first.is_("with", "at") else role
    role = role or roles.governed(clause.rest, "for")
    owner = roles.owner(clause.rest)
    if role or owner is None or owner.party == clause.actor:
        return role
    is_looked_after = is_dated(clause) and not has(clause.rest, "artwork")
    is_work = has(clause.rest, "deliverable") and not has(clause.rest, "artwork")
    if (clause.is_("moving") and not clause.is_("settles")) or not has(
        clause.rest, "known", "possessive", "genitive"
    ):
        return owner if is_work else None
    return owner if clause.sense in ("give", "reach") or is_work or is_looked_after else None


def is_service(clause: Clause) -> bool:
    """Whether an action that names nobody is of the kind that one does for somebody else."""
    if clause.sense not in DEEDS or roles.governed(clause.rest, "to"):
        return False
    if _is_handed(clause):
        return True
    is_own = any(
        word.is_("possessive") and word.party in (clause.actor, STRANGER) for word in clause.rest[:2]
    )
    if clause.sense == "reach":
        return not roles.direct_object(clause) or has(clause.rest, "particle")
    return not is_own and (has_deadline(clause) or (clause.sense == "give" and _has_object(clause, None)))


def _is_handed(clause: Clause) -> bool:
    near_verb = [*roles.direct_object(clause), *clause.rest[:4]]
    return has(near_verb, "deliverable") or roles.has_pronoun_object(clause)


def _has_object(clause: Clause, role: Role | None) -> bool:
    phrase = roles.direct_object(clause, role.words if role else ())
    if (clause.lexicon.language == "fr" or clause.lemma == "find") and clause.subject:
        # In a full sentence a noun has its article: « me trouver maigri » has no object.
        is_noun = has(phrase, "determiner", "deliverable", "link", "quotation") or any(
            w.text[:1].isdigit() for w in phrase
        )
        phrase = phrase if is_noun or has(clause.rest, "thing") else []
    return bool(phrase) or roles.has_pronoun_object(clause)


def _serves(clause: Clause, role: Role) -> bool:
    """Whether the verb does something for that person: "get me the keys", but not "get me"."""
    if _may_be_place(clause, role):
        return False
    if clause.sense == "reach":
        # Not "call me a snob".
        return not (clause.lemma == "call" and at(clause.rest, 1).key in ("a", "an"))
    if clause.lexicon.language == "fr" and clause.is_("public") and has(role.words[:1], "name"):
        return False  # « présenter Tom », « laisser Tom choisir »: he receives nothing
    if has(clause.rest, "gift") and clause.sense != "give":
        return False
    if clause.sense == "unknown":
        return _has_object(clause, role) and (is_dated(clause) or has(clause.rest, "deliverable"))
    if _has_object(clause, role):
        return True
    # « Je lui apporte jeudi », « Rose vient me chercher demain ».
    if clause.clitics:
        return is_dated(clause) or clause.sense == "give"
    return clause.sense == "give" and is_dated(clause) and not clause.is_("moving")


def _may_be_place(clause: Clause, role: Role) -> bool:
    """As in « déposer la voiture à Vannes », or a procedure: "send the logs to Datadog"."""
    if clause.clitics or has(clause.rest, "known", "given_name") or not has(clause.rest, "name"):
        return False
    if clause.mood is Mood.BARE and not is_dated(clause):
        return True
    is_personal = has(clause.rest, "deliverable", "third", "sign") or roles.has_pronoun_object(clause)
    return clause.is_("carries") and has(role.words[:1], "to") and not is_personal


def _understood(clause: Clause, scene: Scene) -> Party | None:
    """Who an action is for when nobody is named."""
    if clause.mood is Mood.BARE:
        return None
    if scene.cast.is_message:
        return scene.reader if clause.actor == scene.writer and _is_for_reader(clause) else None
    if not is_service(clause) or has(clause.rest, "to") or clause.is_("public"):
        return None
    if clause.is_("repays") and not roles.direct_object(clause) and clause.previous:
        return scene.in_focus() if clause.actor == scene.writer else scene.writer
    is_handed = _is_handed(clause) and (
        clause.sense == "give" or (clause.sense == "reach" and clause.is_("settles"))
    )
    if clause.actor == scene.writer:
        # The person just met, unless this is a chore of my own.
        is_chore = clause.mood is Mood.DUTY and not roles.has_pronoun_object(clause)
        return scene.in_focus() if is_handed and not is_chore else None
    is_outsider = has(clause.subject, "name") and (
        has(clause.subject, "plural") or not has(clause.subject, "known")
    )
    is_their_chore = clause.mood is Mood.DUTY and (
        clause.link != "to" and (not has(clause.subject, "known") or has(clause.rest[:1], "third"))
    )
    is_reply = clause.is_("replies") and is_dated(clause)
    return scene.writer if (is_handed or is_reply) and not (is_outsider or is_their_chore) else None


def _is_for_reader(clause: Clause) -> bool:
    if clause.is_("lasting") and clause.is_("public") and not roles.has_pronoun_object(clause):
        return False  # "I'm presenting the results"
    if clause.sense == "unknown":
        return _is_handed(clause) and is_service(clause) and is_dated(clause)
    if is_service(clause) and (_is_handed(clause) or clause.is_("replies")):
        return True
    has_no_object = not any(map(roles.is_content, clause.rest))
    return (
        is_dated(clause)
        and not (has_no_object and clause.is_("moving"))
        and (has_no_object or is_service(clause))
    )
