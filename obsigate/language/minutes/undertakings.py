"""Actions that no cue introduces, and that only show by their deadline."""

from obsigate.language.minutes.acts import Act, deadline, wording
from obsigate.language.minutes.parties import addressee
from obsigate.language.minutes.sentence import Sentence


def undertaking(sentence: Sentence) -> Act | None:
    """ "Give me two weeks and it'll be on your desk", "The plan is with Ann, for the 13th"."""
    if (
        not sentence.coming_dates
        or sentence.form in ("heading", "row", "closed")
        or sentence.section != "other"
    ):
        return None
    if not (sentence.typed or sentence.says("wanting", "delivering")):
        return None
    marked = sentence.marked
    due = deadline(sentence, 0, len(marked))
    if due not in sentence.coming_dates or sentence.is_question or sentence.is_conditional:
        return None
    if sentence.says("away", "doubt", "decided", "not_then", "housekeeping"):
        return None
    is_firm = due is not None and due.role == "deadline"
    act = Act(
        "need", sentence, 0, len(marked), wording(sentence, 0, len(marked), due), sentence.topic(), due=due
    )
    act.body = len(marked)
    act.points_back = sentence.points_back and len(act.objects) < 2
    if sentence.voice and sentence.says("wanting"):
        act.kind, act.owner = "request", addressee(sentence)
    elif sentence.voice and sentence.says("delivering") and (is_firm or sentence.says("personal")):
        act.kind, act.owner = "commit", sentence.speaker
    elif not (is_firm and sentence.typed and (sentence.says("personal") or sentence.people)) or sentence.says(
        "awaiting"
    ):
        return None
    return act if act.objects or act.owner else None
