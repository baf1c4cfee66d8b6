"""Which earlier action a sentence goes back on, beyond what its clauses were understood to do."""

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.matching import NEAR, Memory, nouns
from obsigate.language.minutes.revisions import may_revise, recalls_the_date, revise_date, revise_owner
from obsigate.language.minutes.sentence import Sentence


def review(
    sentence: Sentence, heard: dict[Entry, list[Act]], recent: list[Entry], memory: Memory
) -> Entry | None:
    """Returns the action that was changed. `heard` holds what the clauses did."""
    if not may_revise(sentence):
        return None
    new = [each for each in heard if each.source is sentence and (each.kept or each.owner)]
    states_its_own = any(heard[each][0].objects and not heard[each][0].points_back for each in new)
    if states_its_own and not sentence.says("in_the_end"):
        # "Move the invitations to the 23rd" may be an action, or a new date for one.
        is_a_move = sentence.grammar[r"\b{moving}\b{moved_to}"].search(sentence.marked)
        if is_a_move and not new[0].due and (named := memory.named_in(sentence)):
            named.due = None
        return None
    earlier = [each for each in recent if each.kept and each not in new]
    entry, is_named = _subject(sentence, earlier, new, memory)
    if entry is None or (not is_named and heard.keys() - {entry, *new}):
        return None
    acts = heard.get(entry, [])
    has_owner = any(act.kind in ("commit", "request", "redirect") and act.owner for act in acts)
    changes_hands = not has_owner and revise_owner(entry, sentence, is_named)
    moves = not (new or any(act.due for act in acts)) and revise_date(entry, sentence, is_named)
    for each in new if changes_hands else ():  # It was no new action after all.
        each.kept, entry.due = False, each.due or entry.due
        if each.owner and not entry.owner:
            entry.owner, entry.taken, entry.asked = each.owner, each.taken, each.asked
    return entry if changes_hands or moves else None


def _subject(
    sentence: Sentence, earlier: list[Entry], new: list[Entry], memory: Memory
) -> tuple[Entry | None, bool]:
    """The action that is being talked about, and whether it has just been named."""
    if named := memory.named_in(sentence):
        return named, True
    if new and sentence.says("in_the_end") and (said := sentence.topic() & new[0].objects):
        # "We need chairs. I'll ring the hire company." … "Could you do the chairs instead?"
        return next((each for each in reversed(earlier) if each.occasion & said), None), True
    if dated := [each for each in earlier if recalls_the_date(each, sentence)]:
        return dated[-1], False
    latest = max(earlier, key=lambda each: each.last.number, default=None)
    reach, before = 1 if sentence.voice else 0, sentence.previous
    floor = max(sentence.number - NEAR, latest.last.number if latest else 0)
    while before and before.number > floor and sentence.turn - before.turn <= reach:
        if named := memory.named_in(before):
            return named, len(sentence.topic()) < 3 or not nouns(sentence)
        before = before.previous
    return latest if latest and latest.distance(sentence) <= 2 * reach else None, False
