"""Second thoughts about an action, in words that `ledger` did not follow.

People take work off each other and move dates in endless ways. What is plain is applied. What only may be a
change costs the action its owner or its date: a question is better than a wrong answer.
"""

import re

from obsigate.language.dates import DateMention
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.parties import addressee
from obsigate.language.minutes.sentence import Sentence, flatten

_SIGNS = ("in_the_end", "claiming", "owning", "yielding", "someone_else", "more_time")


def may_revise(sentence: Sentence) -> bool:
    if sentence.form in ("heading", "row", "closed") or sentence.section in ("aside", "attendees"):
        return False
    return bool(sentence.dates) or "P" in sentence.marked or sentence.says(*_SIGNS)


def revise_owner(entry: Entry, sentence: Sentence, is_named: bool) -> bool:
    """Returns whether the sentence puts the owner in question. `is_named`: the action has just been named."""
    grammar, marked = sentence.grammar, sentence.marked
    if entry.owner is None or entry.source is sentence:
        return False
    is_owner = sentence.speaker == entry.owner
    others = _others(entry, sentence)
    is_claimed = sentence.says("claiming") or (is_named and sentence.says("owning"))
    if not is_owner and sentence.voice and is_claimed:
        heir = sentence.speaker
    elif others and is_named and sentence.says("naming_an_heir"):
        heir = others.pop() if len(others) == 1 else None
    elif (
        (others and is_owner and entry.asked and not entry.taken)  # "That's more Rose's area."
        or (others and sentence.says("handing_over", "in_the_end"))
        or (is_owner and sentence.says("yielding"))
        or (is_named and sentence.says("someone_else"))
    ):
        heir = None
    else:
        return False
    if heir is None or sentence.is_question or grammar.is_conditional(marked):
        entry.put_in_question(sentence, heir)
    else:
        entry.give_to(heir)
    return True


def final_owner(sentence: Sentence, owner: str | None) -> str | None:
    """One sentence may tell a whole hand-over: "first given to Sam, but Ann does it in the end"."""
    turn = sentence.grammar[r"\b({in_the_end})\b"].search(sentence.marked) if owner else None
    start = max(sentence.marked.rfind(stop, 0, turn.start()) for stop in ",;") + 1 if turn else 0
    names = [(name.start(), sentence.person_in(*name.span())) for name in re.finditer("P+", sentence.marked)]
    before, after = ({who for at, who in names if (at >= start) == late} for late in (False, True))
    is_addressed = sentence.voice is not None  # "Ann, could you do it instead of Sam?"
    if is_addressed or owner not in before or not after or owner in after:
        return owner
    heir = sentence.grammar["{heir}"].match(sentence.marked[start:])
    return after.pop() if heir and len(after) == 1 else None


def revise_date(entry: Entry, sentence: Sentence, is_named: bool) -> bool:
    """Returns whether the sentence puts the date in question."""
    if entry.due is None or entry.source is sentence or not (sentence.dates or is_named):
        return False
    grammar, marked = sentence.grammar, sentence.marked
    dates = [each for each in sentence.dates if not each.past and (each.day or not each.time)]
    new = [
        each
        for each in dates
        if each.day != entry.due.day and (each.role != "other" or sentence.says("not_then"))
    ]
    is_moved = grammar["{postponed}"].search(marked) or (sentence.says("slipping") and not sentence.topic())
    if new and is_moved and (is_named or sentence.speaker == entry.owner):
        entry.due = new[0] if len(new) == 1 and _is_plain(new[0], entry, sentence) else None
    elif recalls_the_date(entry, sentence) or (is_named and _may_be_late(entry, sentence, bool(new))):
        entry.due = None
    else:
        return False
    return True


def recalls_the_date(entry: Entry, sentence: Sentence) -> bool:
    """ "I'm out on Wednesday", from or about whoever has something to do that day."""
    same = [each for each in sentence.dates if entry.due and each.day == entry.due.day]
    return (
        bool(same)
        and (sentence.speaker == entry.owner or entry.owner in _people(sentence))
        and (
            sentence.says("not_then", "second_thought")
            or bool(sentence.grammar["{elsewhere}"].search(flatten(sentence.text)))
        )
    )


def _may_be_late(entry: Entry, sentence: Sentence, has_new_date: bool) -> bool:
    if sentence.says("more_time"):
        return True
    is_owner = sentence.voice is not None and sentence.speaker == entry.owner
    return has_new_date and (
        (is_owner and sentence.says("intent")) or sentence.says("not_then", "second_thought", "needed")
    )


def _is_plain(new: DateMention, entry: Entry, sentence: Sentence) -> bool:
    """In "the fair has moved to the 20th", what moves is only a word of "book a stand at the fair"."""
    is_theirs = sentence.speaker == entry.owner or 2 * len(sentence.topic() & entry.objects) > len(
        entry.objects
    )
    is_denied = sentence.grammar["{not_then}"].search(sentence.marked, new.end)
    return bool(new.day) and new.role != "other" and is_theirs and not (sentence.is_question or is_denied)


def _people(sentence: Sentence) -> set[str | None]:
    return {sentence.person_in(*name.span()) for name in re.finditer("P+", sentence.marked)}


def _others(entry: Entry, sentence: Sentence) -> set[str | None]:
    """Those who are spoken of, and have no part in the action so far."""
    if sentence.says("in_the_end") and (asked := addressee(sentence)):
        return set() if asked == entry.owner else {asked}
    called = sentence.grammar[r"^{lead}P+,|, P+\W*$|\b(merci|thanks|thank you)\W*P+"].finditer(
        sentence.marked
    )
    return _people(sentence) - {entry.owner} - {sentence.person_in(*each.span()) for each in called}
