"""Second thoughts that are plain enough to apply: they name one action, and say what becomes of it."""

import re

from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard, Subject, may_be_the_same


def revise(sentence: Sentence, heard: Heard, subject: Subject) -> None:
    new = [each for each in heard if each.opened is sentence]
    earlier = [each for each in subject.named or subject.implied if each.kept and each not in heard]
    for each in new:  # « Tu me remplaces pour le pressoir ? » is no action of its own.
        if any(_is_an_echo(other, each, other in subject.named) for other in earlier):
            each.kept = False
    if len(earlier) > 1 and not subject.named:
        earlier = [each for each in earlier if each.owner == sentence.speaker][-1:]
    if len(earlier) != 1 or sentence.is_question or sentence.is_conditional:
        return
    entry, is_named = earlier[0], bool(subject.named)
    if sentence.number < entry.last.number or any(each.kept or each not in new for each in heard):
        return
    if _withdraws(entry, sentence, subject):
        entry.kept = False
    elif is_named:
        _revise_owner(entry, sentence)
        _revise_date(entry, sentence)


def _is_an_echo(earlier: Entry, new: Entry, is_named: bool) -> bool:
    if new.context:
        return not new.verbs and new.context.is_personal and new.owner != earlier.owner
    is_within = new.objects <= earlier.topic or (not new.is_work and len(new.objects - earlier.topic) < 3)
    return is_named and is_within and may_be_the_same(earlier, new) and bool(new.objects & earlier.objects)


def _withdraws(entry: Entry, sentence: Sentence, subject: Subject) -> bool:
    is_named = bool(subject.named)
    if any(each != entry.owner for each in sentence.people) or any(not each.past for each in sentence.dates):
        return False
    is_owner = sentence.voice is not None and sentence.speaker == entry.owner
    if sentence.says("drop"):
        is_at_hand = sentence.turn - entry.last.turn <= 3 or sentence.says("renouncing")
        return is_named or (is_owner and is_at_hand and not sentence.says("already"))
    denied = sentence.grammar["{no_more}"].finditer(sentence.marked)
    if any(sentence.topic(*each.span()) & entry.objects for each in denied):
        return is_owner or sentence.typed
    is_about_it = is_named or len(sentence.topic() - entry.topic) < 2 + subject.reopened
    return is_owner and sentence.says("renouncing") and is_about_it


def _revise_owner(entry: Entry, sentence: Sentence) -> None:
    others = [each for each in sentence.spoken_of if each != entry.owner]
    if sentence.voice and not others and sentence.says("claiming"):
        entry.owner = sentence.speaker
    elif (
        len(others) == 1
        and (heir := sentence.grammar["{naming_an_heir}"].search(sentence.marked))
        and sentence.person_in(*heir.span()) == others[0]
    ):
        entry.owner = others[0]
    else:
        return
    entry.owner_said, entry.owner_doubt = sentence, None


def _revise_date(entry: Entry, sentence: Sentence) -> None:
    """In "the fair has moved to the 20th", what moves is only a word of "book a stand at the fair"."""
    is_theirs = entry.owner in (sentence.speaker, *sentence.people) or 2 * len(
        sentence.topic() & entry.objects
    ) > len(entry.objects)
    moved = sentence.grammar[r"\b{moved_until}D"].search(sentence.marked)
    due = sentence.dates[-1] if sentence.dates else None
    if is_theirs and moved and due and due.start == moved.end() - 1 and due.day and not due.past:
        entry.due, entry.due_said, entry.due_doubt = due, sentence, None


def final_owner(sentence: Sentence, owner: str | None) -> str | None:
    """One sentence may tell a whole hand-over: "first given to Sam, but Ann does it in the end"."""
    turn = sentence.pattern(r"\b{in_the_end}\b").search(sentence.marked) if owner else None
    start = max(sentence.marked.rfind(stop, 0, turn.start()) for stop in ",;") + 1 if turn else 0
    names = [(name.start(), sentence.person_in(*name.span())) for name in re.finditer("P+", sentence.marked)]
    before, after = ({who for at, who in names if (at >= start) == late} for late in (False, True))
    is_addressed = sentence.voice is not None  # "Ann, could you do it instead of Sam?"
    if is_addressed or owner not in before or not after or owner in after:
        return owner
    heir = sentence.grammar["{heir}"].match(sentence.marked[start:])
    return after.pop() if heir and len(after) == 1 else None
