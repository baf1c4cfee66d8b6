"""Whether a clause speaks of something that is still to be done."""

from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.references import Scene
from obsigate.language.promises.tokens import has
from obsigate.language.promises.verb_group import Mood


def is_dated(clause: Clause) -> bool:
    """By a date, a word such as "shortly", or a clause such as "once I have it"."""
    dates = [word.date for word in clause.words if word.date and word.date.role != "other"]
    return (
        any(not each.past and (each.day or not each.time) for each in dates)
        or has(clause.words, "later")
        or _is_beside(clause, "once")
    )


def has_deadline(clause: Clause) -> bool:
    return any(word.date and (word.date.role == "deadline" or word.is_("due")) for word in clause.words)


def is_ahead(clause: Clause, scene: Scene) -> bool:
    is_mine, is_message = clause.actor == scene.writer, scene.cast.is_message
    is_reported = clause.frame is not None
    match clause.mood:
        case Mood.FUTURE:
            return True
        case Mood.DUTY:
            return not is_message or (is_mine and (bool(clause.clitics) or has(clause.rest, "second")))
        case Mood.WOULD:
            # « Je t'enverrais » is often a misspelt future.
            is_misspelt = clause.group is not None and clause.group.verb.key.endswith("rais")
            return is_reported or (is_misspelt and is_dated(clause))
        case Mood.ABLE:
            return is_dated(clause) and (is_reported or (is_mine and is_message))
        case Mood.SHOULD:
            return is_dated(clause) and (not is_mine or is_message or clause.sense == "receive")
        case Mood.IMPERFECT:
            # « Il m'a dit qu'il le postait demain ».
            return is_reported and is_dated(clause) and not has(clause.words, "elapsed")
        case Mood.BARE:
            return is_reported or (not is_message and clause.sense in ("give", "reach"))
        case Mood.PRESENT | Mood.ONGOING:
            return _is_present_for_future(clause, scene)
    return False


def _is_present_for_future(clause: Clause, scene: Scene) -> bool:
    group = clause.group
    if group is None or group.passive or any(word.date and word.date.past for word in clause.words):
        return False
    is_mine = clause.actor == scene.writer
    if scene.cast.is_message and has(clause.words, "cue:passed_on"):
        return is_dated(clause) and not has(clause.words, "elapsed")
    if scene.cast.is_message and clause.is_("performed"):
        # « Je vous écris », "I'm following up": the message is the deed.
        is_opening = has(clause.rest, "about", "on", "event") or not (
            clause.link == "and" or is_dated(clause)
        )
        return not is_opening or (is_dated(clause) and not has(clause.rest, "event"))
    if is_dated(clause) and not is_mine and has(clause.words, "elapsed"):
        # A diary tells the day in the present: « Marie m'appelle ce matin ».
        return has(clause.rest, "deliverable") or has(clause.clitics, "thing") or clause.mood is Mood.ONGOING
    if is_dated(clause) or clause.frame:
        return True
    if scene.cast.is_message and (
        has(clause.rest, "opaque") or (clause.next and clause.next.link == "colon")
    ):
        return False  # « Je t'envoie le lien : https://… »
    if (
        _is_beside(clause, "when")
        or scene.has_enclosure
        or (clause.mood is Mood.PRESENT and not _is_french(clause))
    ):
        return False
    if clause.is_("lasting") or not (clause.subject or _is_french(clause)):
        return False  # « j'aide Tom », "writing to Ann calms me"
    if is_mine:
        is_work = clause.sense == "work" and (bool(clause.clitics) or has(clause.rest, "deliverable"))
        return is_work or clause.sense in ("give", "reach")
    previous = clause.previous
    is_narrated = previous and previous.mood is Mood.PRESENT and previous.sense in ("give", "reach")
    return clause.sense in ("give", "work") and has(clause.rest, "deliverable") and not is_narrated


def _is_french(clause: Clause) -> bool:
    return clause.lexicon.language == "fr"


def _is_beside(clause: Clause, link: str) -> bool:
    return any(each and each.link == link for each in (clause.previous, clause.next))
