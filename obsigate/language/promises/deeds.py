"""Clauses that announce an action for somebody: « je lui envoie le devis », "Ann will call me"."""

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.debts import Debt, Frame
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.references import Scene
from obsigate.language.promises.roles import Role
from obsigate.language.promises.tokens import has
from obsigate.language.promises.verb_group import Mood

DEEDS = ("give", "reach", "work", "unknown")


def deed(clause: Clause, scene: Scene, frame: Frame | None) -> Debt | None:
    actor = clause.actor
    if actor is None or not is_ahead(clause, scene, frame):
        return None
    role = beneficiary(clause)
    is_reported = frame is not None and frame.giver in (actor, None)
    if (
        is_reported
        and frame
        and frame.taker
        and not (role and scene.writer in (actor, role.party) and role.party.names)
    ):
        if (
            role
            and role.party not in (frame.taker, STRANGER)
            and clause.sense != "work"
            and actor != scene.writer
        ):
            return None
        is_enough = role or clause.sense != "unknown" or _has_object(clause, role)
        return Debt(actor, frame.taker, clause, _only(role, frame.taker)) if is_enough else None
    if is_reported and frame and frame.taker and actor == scene.writer:
        return Debt(actor, frame.taker, clause, _only(role, frame.taker))
    if role:
        return Debt(actor, role.party, clause, role.words) if _serves(clause, role) else None
    creditor = _understood(clause, scene)
    return creditor and Debt(actor, creditor, clause)


def beneficiary(clause: Clause) -> Role | None:
    role = roles.recipient(clause)
    if role and clause.sense in ("work", "unknown", "other"):
        first = role.words[0] if role.words else None
        if first and first.is_("with"):
            role = None
        elif first and first.is_("possessive") and not has(clause.rest[1:2], "determiner"):
            role = None
    role = role or roles.governed(clause.rest, "for")
    owner = roles.owner(clause.rest)
    if role is None and owner and owner.party != clause.actor:
        is_returned = clause.sense in ("give", "reach") or has(clause.rest, "deliverable")
        return owner if is_returned or is_dated(clause) else None
    return role


def is_dated(clause: Clause) -> bool:
    dates = [word.date for word in clause.words if word.date and word.date.role != "other"]
    waits = clause.next is not None and clause.next.link == "when" and has(clause.next.front, "later")
    return any(not each.past for each in dates) or has(clause.words, "later") or waits


def is_ahead(clause: Clause, scene: Scene, frame: Frame | None) -> bool:
    """Whether the clause speaks of something that is still to be done."""
    is_mine, is_message = clause.actor == scene.writer, scene.cast.is_message
    match clause.mood:
        case Mood.FUTURE:
            return True
        case Mood.DUTY:
            return is_mine or not is_message
        case Mood.WOULD:
            # « Je t'enverrais » is often a misspelt future.
            return frame is not None or (is_mine and is_dated(clause) and _ends_with(clause, "rais"))
        case Mood.ABLE:
            return is_dated(clause) and (frame is not None or (is_mine and is_message))
        case Mood.SHOULD:
            return is_dated(clause) and (not is_mine or is_message)
        case Mood.BARE:
            return frame is not None or (not is_message and clause.sense in ("give", "reach"))
        case Mood.WAS_DUE:
            return clause.next is not None and (
                clause.next.negated or has(clause.next.words, "still", "negation")
            )
        case Mood.PRESENT | Mood.ONGOING:
            return _is_present_for_future(clause, scene, frame)
    return False


def _is_present_for_future(clause: Clause, scene: Scene, frame: Frame | None) -> bool:
    if (
        clause.group is None
        or clause.group.passive
        or any(word.date and word.date.past for word in clause.words)
    ):
        return False
    if is_dated(clause) or frame:
        return True
    if any(each and each.link == "when" for each in (clause.previous, clause.next)):
        return False
    if clause.mood is Mood.PRESENT and not clause.clitics:
        return False
    if clause.actor == scene.writer:
        return clause.sense != "unknown"
    return clause.sense in ("give", "work") and has(clause.rest, "deliverable")


def _ends_with(clause: Clause, ending: str) -> bool:
    return clause.group is not None and clause.group.verb.key.endswith(ending)


def _has_object(clause: Clause, role: Role | None) -> bool:
    return bool(roles.direct_object(clause, role.words if role else ())) or roles.has_pronoun_object(clause)


def _serves(clause: Clause, role: Role) -> bool:
    """Whether the verb does something for that person: "get me the keys", not "get me"."""
    if clause.sense == "reach":
        return True
    if clause.sense == "unknown":
        is_concrete = is_dated(clause) or has(clause.rest, "deliverable")
        return (
            is_concrete
            and _has_object(clause, role)
            and (bool(role.words) or has(clause.rest, "deliverable"))
        )
    return _has_object(clause, role) or (
        clause.sense == "give" and (is_dated(clause) or bool(clause.clitics))
    )


def _understood(clause: Clause, scene: Scene) -> Party | None:
    """Who an action is for when nobody is named: the reader of a mail, or the person just met."""
    is_handed = has(roles.direct_object(clause), "deliverable") or roles.has_pronoun_object(clause)
    if clause.mood is Mood.BARE or has(clause.clitics, "reflexive"):
        return None
    if scene.cast.is_message:
        is_for_reader = is_handed or (
            clause.sense != "work" and not roles.direct_object(clause) and is_dated(clause)
        )
        is_for_reader |= clause.sense == "give" and is_dated(clause)
        is_for_reader &= clause.sense != "unknown" or (is_handed and is_dated(clause))
        return scene.reader if clause.actor == scene.writer and is_for_reader else None
    if clause.sense != "give" or not is_handed or has(clause.rest, "to"):
        return None
    return scene.in_focus() if clause.actor == scene.writer else scene.writer


def _only(role: Role | None, party: Party) -> list:  # type: ignore[type-arg]
    return list(role.words) if role and role.party == party else []
