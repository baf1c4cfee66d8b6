"""Whether the writer stands behind a clause, and whose words it reports."""

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, Frame
from obsigate.language.promises.references import Scene
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood

SAID = (Mood.PAST, Mood.PRESENT, Mood.IMPERFECT, Mood.ONGOING)
_REPORTING = ("say", "pledge", "agree", "offer")


def is_real(sentence: list[Word]) -> bool:
    """Neither a question nor something imagined. « …jeudi, ça te va ? » only asks for agreement."""
    asks_agreement = has(sentence[-5:], "cue:tag") and has(sentence[-6:], "comma", "colon")
    return not has(sentence, "cue:fiction") and (asks_agreement or not has(sentence, "question"))


def weigh(clause: Clause, scene: Scene) -> None:
    """Completes a clause with what it takes from the one before."""
    _inherit_mood(clause)
    clause.is_asserted = _is_asserted(clause) and not _is_conditional(clause)
    clause.is_asserted &= not has(clause.words, "hedge", "habit", "cue:enclosed")
    clause.frame = _frame(clause, scene)


def _inherit_mood(clause: Clause) -> None:
    """As in "I will write it and send it", or « il faut que je rende »."""
    previous, group = clause.previous, clause.group
    if group is None or previous is None or previous.group is None:
        return
    if clause.link == "that" and previous.group.lemma == "falloir":
        group.mood = Mood.DUTY if previous.mood in (Mood.PRESENT, Mood.FUTURE) else Mood.UNSURE
    elif clause.link == "and" and not clause.subject and group.mood is Mood.BARE:
        group.mood, group.negated = previous.group.mood, group.negated or previous.group.negated


def _is_asserted(clause: Clause) -> bool:
    previous = clause.previous
    after = clause.next
    is_commented = after and (
        after.link == "predicate" or (after.link == "comma" and has(after.words, "habit"))
    )
    is_subject = clause.mood in (Mood.BARE, Mood.ONGOING) and not clause.subject and is_commented
    if clause.link in ("if", "when", "once", "predicate") or is_subject:
        return False
    if clause.link == "because" and clause.sense == "pledge":
        return bool(roles.direct_object(clause))  # not « comme je vous l'avais promis »
    if previous is None or clause.link not in ("that", "which", "and"):
        return True
    if clause.link == "and":
        return previous.is_asserted or (bool(clause.subject) and previous.link != "that")
    if previous.sense == "ensure":
        return previous.is_asserted and not previous.negated and previous.mood in (Mood.FUTURE, Mood.DUTY)
    if previous.sense in (*_REPORTING, "know") and clause.link == "that":
        is_said = previous.mood in (*SAID, Mood.ABLE) or previous.sense == "know"
        is_reminder = "fail" in previous.lexicon.helps(previous.lemma)  # "don't forget that"
        return previous.is_asserted and is_said and previous.negated == is_reminder
    # A relative clause, "the draft that I promised Ann", unless the draft has just been handed over.
    has_antecedent = clause.link == "which" or any(map(roles.is_content, previous.rest))
    if has(previous.rest[-4:], "deliverable") and clause.mood in (Mood.DUTY, Mood.FUTURE):
        return previous.is_asserted  # « le devis que Marie doit m'envoyer »
    is_open = previous.mood is not Mood.PAST or previous.negated
    return has_antecedent and is_open and clause.sense in ("pledge", "owe", "say")


def _is_conditional(clause: Clause) -> bool:
    before = clause
    while before.previous and before.link not in ("stop", "but"):
        before = before.previous
        if before.link == "if" and not _is_indirect_question(before):
            return True
    after = clause.next
    while after and after.link in ("that", "which", "who", "when", "once"):
        after = after.next
    return after is not None and after.link == "if" and not _is_indirect_question(after)


def _is_indirect_question(clause: Clause) -> bool:
    """In "I'll let you know if it fits", "if" sets no condition."""
    governor = clause.previous
    return governor is not None and governor.is_("whether") and governor.mood is not Mood.BARE


def _frame(clause: Clause, scene: Scene) -> Frame | None:
    previous = clause.previous
    opening = previous.rest if previous and previous.group is None else clause.front
    if source := roles.governed(opening[:2], "according"):
        return Frame(source.party, scene.writer, "say")
    if previous is None:
        scene.looked_back |= clause.mood is Mood.BARE
        return scene.lead_in if clause.mood is Mood.BARE else None
    if clause.link == "and" and previous.frame:
        frame = previous.frame
        return frame.for_(clause.actor) if frame.sense == "agree" or not clause.subject else None
    if clause.link == "that" and previous.sense == "ensure" and clause.actor != previous.actor:
        return Frame(previous.actor, clause.actor, "ensure")
    is_introduced = clause.link in ("that", "colon") or (
        clause.link == "comma" and (previous.sense == "pledge" or previous.is_("assures"))
    )
    introduced = _frame_set_by(previous, scene) if is_introduced else None
    return introduced.for_(clause.actor) if introduced else None


def _frame_set_by(clause: Clause, scene: Scene) -> Frame | None:
    if (
        clause.sense not in _REPORTING
        or clause.mood not in SAID
        or clause.negated
        or roles.is_reflexive(clause)
    ):
        return None
    role = roles.recipient(clause) or roles.governed(clause.rest, "with")
    giver = scene.writer if clause.is_impersonal else clause.actor
    return Frame(giver, role.party if role else scene.facing(giver), clause.sense)


def lead_in(last: Clause, scene: Scene) -> Frame | None:
    """What binds the infinitives of a list, once a sentence that ends with this clause has been read."""
    if not last.sentence.endswith(":"):
        return scene.lead_in if last.mood is Mood.BARE else None
    if scene.cast.is_message and has(last.words, "cue:my_side"):
        return Frame(scene.writer, scene.reader, "pledge")
    is_mine = last.is_asserted and last.sense == "pledge" and last.actor == scene.writer
    return _frame_set_by(last, scene) if is_mine else None
