"""Following each action through a meeting: asked, accepted, handed over, moved, withdrawn."""

from collections import defaultdict
from dataclasses import dataclass

from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.sentence import Sentence

_NEAR = 4  # turns
_RECALLED = 30  # earlier actions that one word may bring back


@dataclass(eq=False)
class Entry:
    text: str
    topic: frozenset[str]
    objects: frozenset[str]
    source: Sentence
    last: Sentence
    owner: str | None = None
    due: DateMention | None = None
    kept: bool = True
    asked: Sentence | None = None
    """The request, as long as it waits for an answer."""
    declined: bool = False
    taken: bool = False


class Ledger:
    def __init__(self, voices: set[str | None]) -> None:
        self.entries: list[Entry] = []
        self._voices = voices - {None}
        self._by_word: dict[str, list[Entry]] = defaultdict(list)
        self._focus: Entry | None = None  # what "it", "yes" or a lone date refers to

    def hear(self, sentence: Sentence, acts: list[Act]) -> None:
        focus = self._focus
        if focus and (_distance(focus, sentence) > _NEAR or (not acts and _changes_subject(focus, sentence))):
            self._focus = None
        for act in sorted(acts, key=lambda act: act.start):
            if act.kind in ("commit", "request", "need"):
                self._state(act)
            elif entry := self._about(act) if act.objects else self._focus:
                self._answer(entry, act)

    def _state(self, act: Act) -> None:
        if act.kind == "request" and not act.owner and len(self._voices) == 2 and act.sentence.voice:
            other = next(iter(self._voices - {act.sentence.voice}))
            act.owner = other and (other if other == "me" else act.sentence.roster.present(other))
        entry = self._same(act)
        if entry is None:
            if act.only_if_known or (entry := self._open(act)) is None:
                return
        elif act.kind == "need":
            if entry.declined:
                entry.owner, entry.kept, entry.declined, entry.taken = None, True, False, False
            entry.due = entry.due or act.due
        else:
            self._hand_over(entry, act)
        if act.kind == "request" or not act.firm:
            entry.asked = act.sentence
        entry.last, self._focus = act.sentence, entry

    def _open(self, act: Act) -> Entry | None:
        text, objects, sentence = act.text, act.objects, act.sentence
        if not objects or (
            act.points_back and len(objects) < 2 and sentence.marked[act.start : act.end].count(",") == 0
        ):
            context = _context(act)
            if context is None and not act.verb:
                return None
            if context and (act.points_back or not act.verb):
                text = f"{text} ({context[0]})" if act.verb or objects else context[0]
                objects |= context[1]
        entry = Entry(text, objects | act.verb, objects, sentence, sentence, act.owner, act.due, act.firm)
        entry.taken = act.kind == "commit"
        self.entries.append(entry)
        self._index(entry, entry.topic)
        return entry

    def _index(self, entry: Entry, words: frozenset[str]) -> None:
        for word in words:
            self._by_word[word].append(entry)

    def _hand_over(self, entry: Entry, act: Act) -> None:
        if (
            act.verb
            and act.objects
            and not act.only_if_known
            and not (entry.owner or entry.taken or entry.asked or entry.declined)
        ):
            shares_object = bool(act.objects & entry.objects)
            entry.text, entry.source = (
                act.text if shares_object else f"{act.text} ({entry.text})",
                act.sentence,
            )
            self._index(entry, act.topic - entry.topic)
            entry.topic, entry.objects = entry.topic | act.topic, entry.objects | act.objects
        # An unlabelled "I'll do it" is the answer of whoever was asked, and otherwise nobody's.
        if act.owner or entry.declined or (act.kind == "commit" and _is_replacement(act)):
            entry.owner = act.owner
        entry.due = act.due or entry.due
        entry.kept = entry.kept or act.firm or entry.declined
        entry.declined = False
        if act.kind == "commit":
            entry.asked, entry.taken = None, True

    def _same(self, act: Act) -> Entry | None:
        """The earlier action that this one repeats, accepts or takes over."""
        focus = self._focus
        is_free = focus is not None and (focus.asked is not None or focus.declined or not focus.taken)
        if focus and (not act.objects or act.points_back):
            is_own = act.owner == focus.owner and act.kind == "commit"
            if (
                act.verb <= focus.topic
                or act.objects & focus.objects
                or (act.kind != "need" and (is_free or (is_own and not act.objects)))
            ):
                if not act.objects or act.topic & focus.topic or is_free:
                    return None if _points_elsewhere(act, focus) else focus
        if not act.objects:
            return self._about(act, _context(act)) if not act.verb else None
        for entry in self._candidates(act.topic):
            shared, objects = entry.topic & act.topic, entry.objects & act.objects
            is_near = _distance(entry, act.sentence) <= _NEAR
            is_open = entry.asked is not None or entry.declined or not entry.taken
            smaller = min(len(entry.objects), len(act.objects))
            same_verb = not act.verb or act.verb <= entry.topic or entry.topic == entry.objects
            if entry.source is act.sentence or (
                act.sentence.typed
                and is_near
                and not _is_replacement(act)
                and entry.topic != act.topic
                and (
                    entry.owner or not act.owner or act.sentence.section == entry.source.section == "actions"
                )
            ):
                continue
            if (
                is_near
                and is_open
                and act.kind != "need"
                and (
                    objects
                    or (
                        shared
                        and not act.sentence.typed
                        and (entry.asked is None or entry.owner == act.owner)
                    )
                )
            ):
                if entry.owner in (None, act.owner) or entry.declined or act.owner is None or same_verb:
                    return entry
            if objects and (_is_replacement(act) or act.only_if_known) and 2 * len(objects) >= smaller:
                return entry
            is_other_person = entry.owner and act.owner and entry.owner != act.owner and not entry.declined
            if is_other_person:
                if (
                    same_verb
                    and len(objects) == smaller
                    and (len(objects) > 1 or not act.verb or entry.objects == act.objects)
                    and not _names_differ(entry, act)
                ):
                    return entry
            elif objects and (same_verb or len(objects) > 1) and 3 * len(objects) >= 2 * smaller:
                return entry
            elif (
                objects
                and same_verb
                and act.owner == entry.owner
                and act.due
                and entry.due
                and act.due.day == entry.due.day
            ):
                return entry
        return None

    def _candidates(self, topic: frozenset[str]) -> list[Entry]:
        found = dict.fromkeys(entry for word in sorted(topic) for entry in self._by_word[word][-_RECALLED:])
        return sorted(found, key=lambda entry: (-len(entry.topic & topic), -entry.last.turn))

    def _about(self, act: Act, context: tuple[str, frozenset[str]] | None = None) -> Entry | None:
        topic = context[1] if context else act.objects
        for entry in self._candidates(topic):
            is_theirs = act.kind != "no" or entry.owner == act.owner
            enough = 2 * len(entry.topic & topic) >= min(len(topic), 4 if context else len(topic))
            if is_theirs and enough and (entry.objects & topic or entry is self._focus):
                return entry
        return None

    def _answer(self, entry: Entry, act: Act) -> None:
        sentence, asked = act.sentence, entry.asked
        is_reply = (
            asked is not None
            and asked is not sentence
            and (asked.voice != sentence.voice or not sentence.voice)
        )
        is_concerned = (
            not sentence.voice
            or entry.owner in (None, sentence.speaker)
            or (asked is not None and asked.speaker == entry.owner)
        )
        if act.kind == "drop":
            if not act.only_if_known or act.objects or _distance(entry, sentence) <= 1:
                entry.kept, entry.asked, entry.declined = False, None, False
        elif act.kind == "date":
            if (
                entry.source is sentence
                and entry.due
                and not sentence.grammar[r"{postponed}|\b(non?|pardon|sorry)\b"].search(sentence.marked)
            ):
                return
            entry.due = act.due
            if entry.declined and is_concerned:
                entry.kept, entry.declined = True, False
            if is_reply and is_concerned:
                self._accept(entry, sentence)
        elif act.kind == "not_then":
            if not (entry.due and act.due and entry.due.day == act.due.day and is_concerned):
                return
            entry.due = None
        elif act.kind == "yes":
            if not (is_reply and is_concerned):
                return
            self._accept(entry, sentence)
        elif (is_reply and is_concerned and _distance(entry, sentence) <= 2) or (
            act.only_if_known and act.owner == entry.owner and (act.objects or entry.source is not sentence)
        ):
            entry.kept, entry.asked, entry.declined = False, None, True
        else:
            return
        entry.last, self._focus = sentence, entry

    @staticmethod
    def _accept(entry: Entry, sentence: Sentence) -> None:
        entry.owner = entry.owner or sentence.speaker
        entry.kept, entry.taken, entry.asked = True, True, None


def _distance(entry: Entry, sentence: Sentence) -> int:
    """In turns; where nobody is labelled, a paragraph may hold many."""
    if sentence.voice:
        return sentence.turn - entry.last.turn
    return sentence.number - entry.last.number


def _changes_subject(focus: Entry, sentence: Sentence) -> bool:
    if sentence.form == "heading":
        return True
    topic = sentence.topic()
    if sentence.typed and not sentence.voice:
        return sentence.turn != focus.last.turn and not topic & focus.topic
    is_from_owner = sentence.voice is not None and sentence.speaker == focus.owner
    return (
        sentence.is_question
        and len(topic) > (focus.last.turn >= sentence.turn - 1)
        and not topic & focus.topic
        and not is_from_owner
        and focus.last.turn != sentence.turn
    )


def _is_replacement(act: Act) -> bool:
    return bool(act.sentence.grammar[r"\b{instead}\b"].search(act.sentence.marked))


def _names_differ(entry: Entry, act: Act) -> bool:
    """Two people may each have to send their own report."""
    return bool(
        act.sentence.grammar[
            r"\b(aussi|egalement|also|too|as well|mon|ma|mes|son|sa|ses|my|his|her)\b"
        ].search(act.sentence.marked)
    )


def _points_elsewhere(act: Act, focus: Entry) -> bool:
    """Whether something else came up since the action in focus, to which "it" now refers."""
    if focus.asked or focus.declined or _is_replacement(act):
        return False
    before = act.sentence.previous
    if before is None or before.number <= focus.last.number:
        return False
    return focus.taken and len(before.topic()) > 1 and not before.topic() & focus.topic


def _context(act: Act) -> tuple[str, frozenset[str]] | None:
    """The words before a pronoun, which hold what it stands for."""
    sentence = act.sentence
    spans = [(sentence, act.start)]
    earlier = sentence.previous
    while earlier and len(spans) < 4 and sentence.turn - earlier.turn <= 2:
        spans.append((earlier, len(earlier.text)))
        earlier = earlier.previous
    for each, end in spans:
        if topic := each.topic(0, end) if end else None:
            lead = each.grammar["{lead}"].match(each.marked)
            return each.text[lead.end() if lead else 0 : end].strip(" ,.;:!?"), topic
    return None
