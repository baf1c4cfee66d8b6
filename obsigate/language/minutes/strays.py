"""A hand-over or a new date in other words than the action's own: "the deck", and later "the slides".

Nothing ties it to one action, so it casts doubt on each that it could be about.
"""

from collections.abc import Sequence

from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard, Subject


def weigh_stray_change(sentence: Sentence, heard: Heard, subject: Subject, recent: Sequence[Entry]) -> None:
    if not sentence.says("returning", "handing_over", "new_date"):
        return
    earlier = [each for each in recent if each.kept and each not in heard]
    if not earlier or _is_accounted_for(sentence, heard, subject):
        return
    is_back = sentence.says("returning")
    if sentence.says("handing_over") or (is_back and sentence.spoken_of):
        for each in _relieved(sentence, heard, earlier):
            each.owner_doubt = each.owner_doubt or sentence
            if sentence.coming_dates:
                each.due_doubt = each.due_doubt or sentence
    is_an_hour = bool(sentence.dates) and not sentence.coming_dates
    if (sentence.says("new_date") or (is_back and sentence.coming_dates)) and not (
        sentence.is_past or is_an_hour
    ):
        for each in _moved(sentence, earlier):
            each.due_doubt = each.due_doubt or sentence


def _is_accounted_for(sentence: Sentence, heard: Heard, subject: Subject) -> bool:
    """Whether it names an action, or its turn has already changed or unsettled the one at hand."""
    if any(sentence.topic() & each.objects for each in subject.named):
        return True
    changes = {
        said
        for each in (*subject.plain, *subject.implied)
        for said in (each.owner_doubt, each.due_doubt, each.owner_said, each.due_said)
        if said and said.turn == sentence.turn and said is not each.opened
    }
    is_new_matter = sentence.has_a_subject or (sentence.typed and not sentence.points_back)
    return bool(changes - {sentence} if is_new_matter else changes)


def _relieved(sentence: Sentence, heard: Heard, earlier: list[Entry]) -> list[Entry]:
    heirs = {each.owner for each in heard}
    if heir := sentence.grammar["{heir_named}"].search(sentence.marked):
        heirs = {sentence.person_in(*group(heir, "who") or heir.span())}
    others = [each for each in earlier if each.owner and each.owner not in heirs]
    before = sentence.previous
    named = {*sentence.people, *(before.people if before and before.turn == sentence.turn else ())}
    if sentence.says("relieving_me"):
        named.add(sentence.speaker or "")
    return [each for each in others if each.owner in named] or others


def _moved(sentence: Sentence, earlier: list[Entry]) -> list[Entry]:
    days = [each.day for each in sentence.coming_dates]
    dated = [each for each in earlier if each.due]
    return (
        [each for each in dated if each.due and each.due.day in days]
        or [each for each in dated if each.owner in sentence.people]
        or dated
    )
