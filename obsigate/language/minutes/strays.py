"""A hand-over or a new date in other words than the action's own: "the deck", and later "the slides".

Nothing ties it to one action, so it casts doubt on each that it could be about.
"""

from collections.abc import Sequence

from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard, Subject


def weigh_stray_change(sentence: Sentence, heard: Heard, subject: Subject, recent: Sequence[Entry]) -> None:
    is_tied = any(each.opened is not sentence and each.is_solid for each in heard) or any(
        sentence.topic() & each.objects for each in subject.named
    )
    if is_tied or not (earlier := [each for each in recent if each.kept and each not in heard]):
        return
    is_at_hand = bool(subject.plain) and not sentence.has_a_subject
    is_known = any(each.owner_doubt and each.owner_doubt.turn == sentence.turn and each.owner_doubt is not sentence for each in subject.implied)
    if sentence.says("handing_over") and not (is_at_hand or is_known):
        for each in _relieved(sentence, heard, earlier):
            each.owner_doubt = each.owner_doubt or sentence
    if sentence.says("new_date") and not is_at_hand and not sentence.is_past:
        for each in _moved(sentence, earlier):
            each.due_doubt = each.due_doubt or sentence


def _relieved(sentence: Sentence, heard: Heard, earlier: list[Entry]) -> list[Entry]:
    heirs = {each.owner for each in heard}
    if heir := sentence.grammar["{heir_named}"].search(sentence.marked):
        heirs.add(sentence.person_in(*group(heir, "who") or heir.span()))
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
