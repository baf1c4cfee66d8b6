"""What comes straight after an action, and states none of its own, may be about it whatever its words."""

from collections.abc import Sequence

from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard


def weigh_sequel(sentence: Sentence, heard: Heard, recent: Sequence[Entry]) -> None:
    entry = next((each for each in reversed(recent) if each.opened is not sentence), None)
    if entry is None or not entry.kept or entry in heard or any(each.stands_alone for each in heard):
        return
    if sentence.typed and not sentence.voice:
        _weigh_next_words(entry, sentence)
    elif sentence.voice and not (entry.taken or heard) and 0 < sentence.turn - entry.last.turn <= 2:
        _weigh_unclear_answer(entry, sentence)


def _weigh_next_words(entry: Entry, sentence: Sentence) -> None:
    """The rest of its paragraph, or a next line with no subject of its own."""
    turns, gap = sentence.turn - entry.last.turn, sentence.number - entry.last.number
    if not 0 < gap <= 2 or sentence.form == "heading" or turns > 1:
        return
    if (
        not turns
        and set(sentence.people) - {entry.owner}
        and (sentence.points_back or sentence.says("he", "him"))
    ):
        entry.owner_doubt = entry.owner_doubt or sentence
    days = {each.day for each in sentence.dates if not each.past} - {entry.due.day if entry.due else None}
    if (days or sentence.says("day_number", "timing")) and sentence.says("settling"):
        entry.due_doubt = entry.due_doubt or sentence


def _weigh_unclear_answer(entry: Entry, sentence: Sentence) -> None:
    """Whoever was asked has not said yes."""
    if sentence.speaker == entry.owner:
        if sentence.says("not_then"):
            entry.due_doubt = entry.due_doubt or sentence
    elif sentence.voice != entry.opened.voice and sentence.involves("myself"):
        entry.owner_doubt = entry.owner_doubt or sentence
