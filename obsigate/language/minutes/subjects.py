"""Which actions a sentence may be about. It errs on the side of too many, as it mostly serves to doubt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.sentence import Sentence

Heard = Mapping[Entry, Sequence[Act]]  # what the clauses of a sentence did to each action

_LINGERS = 4  # turns
_RECENT = 80  # sentences; beyond them, one word in common is a coincidence
_RECALLED = 8  # earlier actions that one word may bring back


class Subject(NamedTuple):
    named: list[Entry]  # by one of their own words
    implied: list[Entry]  # by a pronoun, or by saying nothing else
    plain: list[Entry]  # those since which nothing else has come up
    reopened: bool  # somebody has just gone back to them, which is seldom for nothing


class Subjects:
    """To be shown every sentence, in order."""

    def __init__(self) -> None:
        self._by_word: dict[str, list[Entry]] = defaultdict(list)
        self._by_owner: dict[str | None, list[Entry]] = defaultdict(list)
        self._words: dict[Entry, frozenset[str]] = {}
        self._entries: list[Entry] = []
        self._in_the_air: list[Entry] = []
        self._plain: list[Entry] = []
        self._since: Sentence | None = None
        self._reopened: Sentence | None = None

    def of(self, sentence: Sentence, heard: Heard) -> Subject:
        new = [each for each in heard if each.opened is sentence]
        named = self._named(sentence, new)
        if not (heard or named or self._is_alive(sentence)):
            self._in_the_air, self._plain, self._reopened = [], [], None
            return Subject([], [], [], False)
        is_fresh = any(each.stands_alone and (each.is_work or not sentence.says("delay")) for each in new)
        if is_fresh or not self._lingers(sentence) or (not named and self._moves_on(sentence)):
            self._in_the_air, self._reopened = [], None
        is_free = not (named or is_fresh)
        pending = self._in_the_air if self._in_the_air and is_free and self._is_open(sentence) else []
        hindered = self._put_off(sentence) + self._hindered(sentence) if is_free else []
        hindered = [each for each in hindered if each not in heard]
        is_recalled = any(each not in self._plain or each.owner != sentence.speaker for each in named)
        is_hindered = hindered and not (new and sentence.has_a_subject)
        if is_recalled or is_hindered or (is_free and sentence.goes_back):
            self._reopened = sentence
        is_reopened = self._is_reopened(sentence, 2)
        implied = dict.fromkeys([*pending, *hindered])
        rivals = [each for each in new if not is_reopened or _is_elsewhere(each)]
        alike = [each for each in implied if all(may_be_the_same(each, one) for one in rivals)]
        is_about_its_own = self._plain and sentence.points_back and sentence.has_a_subject
        plain = named or ([] if is_about_its_own else self._plain)
        found = Subject(named, alike, plain, is_reopened)
        self._follow(sentence, heard, found)
        for each in new:
            self._remember(each)
        return found

    def _is_alive(self, sentence: Sentence) -> bool:
        """Most of a long meeting is far from any action."""
        if self._lingers(sentence):
            return True
        owners = {each.owner for each in self.recent(sentence) if each.kept}
        return bool(owners) and (
            not owners.isdisjoint([sentence.speaker, *sentence.people]) or sentence.says("delay")
        )

    def _is_open(self, sentence: Sentence) -> bool:
        return sentence.goes_back or self._is_reopened(sentence, 0) or not sentence.has_a_subject

    def _follow(self, sentence: Sentence, heard: Heard, subject: Subject) -> None:
        if heard or subject.named or self._reopened is sentence:
            is_clear = any(each.is_solid and each.opened is not sentence for each in heard)
            self._in_the_air = [
                *dict.fromkeys([*subject.named, *heard, *([] if is_clear else subject.implied)])
            ]
            self._since = sentence
        if heard or subject.named or (len(sentence.topic()) > 1 and not sentence.says("unavailable")):
            self._plain = [*heard] or subject.named

    def _lingers(self, sentence: Sentence) -> bool:
        if self._since is None or sentence.form == "heading":
            return False
        turns = sentence.turn - self._since.turn
        if sentence.typed and not sentence.voice:
            goes_on = sentence.says("in_the_end", "he") or not sentence.topic()
            return turns <= (2 if sentence.goes_back else 0) + goes_on
        return turns <= _LINGERS and sentence.number - self._since.number <= 4 * _LINGERS

    def _moves_on(self, sentence: Sentence) -> bool:
        is_later = self._since is not None and sentence.turn > self._since.turn
        if not is_later or sentence.goes_back or self._is_reopened(sentence, 1):
            return False
        return sentence.has_a_subject and (sentence.is_question or not sentence.is_personal)

    def _is_reopened(self, sentence: Sentence, turns: int) -> bool:
        return self._reopened is not None and sentence.turn - self._reopened.turn <= turns

    def _remember(self, entry: Entry) -> None:
        self._words[entry] = entry.topic | entry.occasion
        self._entries.append(entry)
        self._by_owner[entry.owner].append(entry)
        for word in self._words[entry]:
            self._by_word[word].append(entry)

    def _named(self, sentence: Sentence, new: list[Entry]) -> list[Entry]:
        topic, shared = sentence.topic(), {}
        if self._by_word.keys().isdisjoint(topic):
            return []
        for entry in (
            each for word in sorted(topic & self._by_word.keys()) for each in self._by_word[word][-_RECALLED:]
        ):
            is_recent = sentence.number - entry.opened.number < _RECENT
            if is_recent or 2 * len(topic & entry.objects) > len(entry.objects):
                words = (topic & entry.objects) | (sentence.things & self._words[entry])
                if words := words.difference(
                    *(each.topic for each in new if not may_be_the_same(entry, each))
                ):
                    shared[entry] = words
        return [entry for entry, words in shared.items() if not any(words < each for each in shared.values())]

    def _put_off(self, sentence: Sentence) -> list[Entry]:
        """A delay that names nothing is about the last action, or about them all."""
        if not sentence.says("delay", "letting_go"):
            return []
        if sentence.says("everything"):
            return self.recent(sentence)
        return self.recent(sentence, _RECALLED)[-1:] if sentence.coming_dates else []

    def recent(self, sentence: Sentence, reach: int = _RECENT) -> list[Entry]:
        return [each for each in self._entries[-_RECALLED:] if sentence.number - each.opened.number <= reach]

    def _hindered(self, sentence: Sentence) -> list[Entry]:
        """ "I'm off on Wednesday" may be about whatever the speaker, or whoever is named, has to do."""
        is_a_change = sentence.says("in_the_end", "not_them")
        answered = sentence.answers.speaker if is_a_change and sentence.answers else None
        people = dict.fromkeys(filter(None, [sentence.speaker, *sentence.people, answered]))
        theirs = [each for person in people for each in self._by_owner[person][-2:] if each.kept]
        theirs = [each for each in theirs if sentence.number - each.opened.number < _RECENT]
        if theirs and (is_a_change or sentence.says("letting_go", "drop", "inability", "their_one")):
            return list({each.owner: each for each in theirs}.values())
        if not theirs or sentence.says("away"):
            return theirs
        days = {each.day for each in sentence.coming_dates}
        is_at_hand = any(each.is_solid and each in theirs for each in self._in_the_air)
        if not is_at_hand and (days or sentence.says("day_number")) and self._is_open(sentence):
            return theirs
        return [each for each in theirs if each.due and each.due.day in days]


def _is_elsewhere(new: Entry) -> bool:
    return new.context is not None and new.context.has_a_subject and not new.context.is_personal


def may_be_the_same(earlier: Entry, new: Entry) -> bool:
    """To review the contract is not to draft it, nor is the safety report the budget report."""
    said = new.opened
    if earlier.owner_doubt or said.says("in_the_end", "delay", "handing_over", "returning"):
        return True
    if said.says("likewise") and not new.points_back:
        return False
    has_another_verb = bool(new.verbs) and not new.verbs & earlier.topic
    if new.context:
        is_about_it = new.context.is_personal or bool(new.context.topic() & earlier.topic)
        if has_another_verb:
            return bool(said.things & earlier.objects) and not said.says("following_up")
        return is_about_it or bool(new.verbs)
    head = next((noun for noun in said.nouns if noun & new.objects), None)
    if (earlier.objects and earlier.objects <= new.objects) or (head and head <= earlier.objects):
        return not (has_another_verb and said.says("following_up"))
    return not (has_another_verb and new.is_work) and 2 * len(new.objects & earlier.topic) > len(
        new.objects
    ) - (not new.verbs)
