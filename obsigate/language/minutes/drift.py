"""Once something else has come up, a pronoun or a bare date is as likely to be about that."""

from collections.abc import Iterator

from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard, Subject


class Drift:
    """To be shown every sentence, in order."""

    def __init__(self) -> None:
        self._last_said: dict[Entry, Sentence] = {}

    def weigh(self, sentence: Sentence, heard: Heard, subject: Subject) -> None:
        for entry in heard:
            is_named = entry in subject.named and _names_it_surely(entry, sentence)
            if not is_named and self._has_moved_on(entry, sentence):
                if sentence in entry.changed_hands and not entry.was_asked:
                    entry.owner_doubt = sentence
                if sentence in entry.moved:
                    entry.due_doubt = sentence
        about = [each for each in heard if each.opened is sentence or not sentence.things - each.topic]
        self._last_said |= dict.fromkeys([*about, *subject.named], sentence)

    def _has_moved_on(self, entry: Entry, sentence: Sentence) -> bool:
        if entry not in self._last_said:
            return False
        its_own, between = entry.topic | entry.occasion, _between(self._last_said[entry], sentence)
        return any(each.things - its_own or len(each.topic() - its_own) > 3 for each in between)


def _names_it_surely(entry: Entry, sentence: Sentence) -> bool:
    """One word in common, among many others, may be chance unless it is the object."""
    topic = sentence.topic()
    return bool(sentence.things & entry.objects) or len(topic & entry.topic) > 1 or len(topic) < 5


def _between(first: Sentence, last: Sentence) -> Iterator[Sentence]:
    while last.previous and last.previous is not first:
        yield (last := last.previous)
