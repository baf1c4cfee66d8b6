"""Which earlier action a clause is about. Two actions are better than one with the wrong owner."""

from collections import defaultdict

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.antecedents import Context, contexts
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.sentence import Sentence

NEAR = 4  # turns
_LEAD_IN = len("de mon cote, ")
_RECALLED = 8  # earlier actions that one word may bring back


class Memory:
    def __init__(self) -> None:
        self._by_word: dict[str, list[Entry]] = defaultdict(list)

    def add(self, entry: Entry, words: frozenset[str]) -> None:
        for word in words:
            self._by_word[word].append(entry)

    def same_as(self, act: Act, focus: Entry | None) -> Entry | None:
        """The action that a promise, a request or a need repeats, accepts or takes over."""
        if act.points_back or not act.objects:
            entry = self._referent(act, focus)
            if entry or not act.objects:
                return entry
        entry = next((entry for entry in self._recall(act.topic) if _is_same(entry, act)), None)
        return entry or (focus if focus and (_volunteers_for(focus, act) or _says_how(focus, act)) else None)

    def answered_by(self, act: Act, focus: Entry | None) -> Entry | None:
        """The action that a yes, a no, a retraction or a date is about."""
        if act.objects:
            return self._named(act.objects, act, focus)
        if act.kind in ("yes", "not_then", "not_now", "redirect"):
            return focus
        sentence = act.sentence
        aside = [each.topic for each in contexts(act) if each.sentence.turn == sentence.turn][:1]
        aside += [sentence.topic(act.end)] if act.kind == "drop" else []
        named = (self._named(topic, act, focus, loosely=True) for topic in aside)
        # In notes, each line has its own subject; in speech, the words around a retraction give its reason.
        is_about_something_else = (
            sentence.typed and sentence.topic(0, act.start) and focus and focus.last is not sentence
        )
        return next(filter(None, named), None) or (None if is_about_something_else else focus)

    def named_in(self, sentence: Sentence) -> Entry | None:
        """The action of an earlier turn whose object the sentence names, if any."""
        topic = sentence.topic()
        found = [
            entry
            for noun in sentence.nouns
            for word in sorted(noun)
            for entry in self._by_word[word][-_RECALLED:]
            if entry.kept and entry.source.turn != sentence.turn
            if noun & entry.objects and (noun <= entry.topic or entry.objects <= noun)
        ]
        return max(
            found, key=lambda each: (each.taken, len(each.topic & topic), each.last.number), default=None
        )

    def _recall(self, topic: frozenset[str]) -> list[Entry]:
        found = dict.fromkeys(entry for word in sorted(topic) for entry in self._by_word[word][-_RECALLED:])
        return sorted(found, key=lambda entry: (-len(entry.topic & topic), -entry.last.number))

    def _named(
        self, topic: frozenset[str], act: Act, focus: Entry | None, loosely: bool = False
    ) -> Entry | None:
        for entry in self._recall(topic):
            size = min(len(topic), 2 * len(entry.objects) if loosely or entry is focus else len(topic))
            is_theirs = act.kind != "no" or act.owner in (None, entry.owner)
            if (
                is_theirs
                and 3 * len(entry.topic & topic) >= size
                and (entry.objects & topic or entry is focus or (act.kind == "drop" and topic == entry.verbs))
            ):
                return entry
        return None

    def _referent(self, act: Act, focus: Entry | None) -> Entry | None:
        """What "I'll do it" or « je l'envoie jeudi » stands for, if that is an action already."""
        context = next(contexts(act), None)
        is_newer = context is not None and (focus is None or context.sentence.number > focus.last.number)
        if context and is_newer:
            entry = self._named(context.topic, act, focus, loosely=True)
            if entry and (
                context.sentence.turn == act.sentence.turn or not focus or not focus.is_up_for_taking
            ):
                return entry if _continues(entry, act) else None
        if focus is None or (context and is_newer and not _outweighs(focus, context, act)):
            return None
        return focus if _continues(focus, act) else None


def is_replacement(act: Act) -> bool:
    return act.hands_over or bool(act.sentence.grammar[r"\b{instead}\b"].search(act.sentence.marked))


def _outweighs(focus: Entry, context: Context, act: Act) -> bool:
    """Whether the action in focus is still the subject, although something else was said since."""
    if (
        context.sentence is act.sentence
        and context.sentence.things & context.topic
        and not (
            context.topic & focus.topic
            or is_replacement(act)
            or focus.asked
            or focus.declined
            or act.owner == focus.owner
        )
    ):
        return False  # « Les contrats, je les fais. »
    is_addressee = focus.asked is not None and act.owner == focus.owner
    if context.topic & focus.topic or is_addressee or focus.declined or is_replacement(act):
        return True
    if act.verb and act.verb <= focus.verbs and not context.names_a_thing:
        return True
    if focus.asked and focus.owner:
        return focus.distance(act.sentence) <= 2
    if focus.is_up_for_taking:
        if act.kind == "need":
            return not act.text and not act.sentence.is_question  # "we'll see who"
        if context.sentence is act.sentence:
            is_another_line = act.sentence.typed and act.sentence.turn != focus.last.turn
            return not (act.verb or is_another_line) and focus.distance(act.sentence) <= 1
        return focus.distance(act.sentence) <= 2 or not context.names_a_thing
    excuse = act.sentence.grammar["{unavailable}"].search(context.sentence.marked)
    return not act.verb and (
        bool(excuse) or (act.owner == focus.owner and context.sentence.turn == focus.last.turn)
    )


def _continues(entry: Entry, act: Act) -> bool:
    """With another verb, "can you review it?" is a new action about the same thing."""
    sentence, same_verb = act.sentence, act.verb <= entry.topic
    if entry.asked and sentence.voice and entry.asked.turn == sentence.turn and act.kind == "commit":
        return same_verb and is_replacement(act)  # "Send it to me and I'll review it."
    if entry.is_up_for_taking:
        return same_verb or (act.kind == "commit" and act.firm)
    if act.kind == "need" or act.owner == entry.owner:
        return (same_verb or (act.kind == "commit" and not act.objects)) and not (
            act.objects and not act.objects & entry.topic and act.kind == "need"
        )
    return same_verb and (bool(act.verb) or takes_over(act))


def takes_over(act: Act) -> bool:
    """ "I'll take a look" leaves an action with its owner; "No, I'll do it" does not."""
    nearby = [act.sentence, *filter(None, [act.sentence.previous])]
    has_reason = any(each.grammar["{unavailable}"].search(each.marked) for each in nearby)
    return (
        is_replacement(act)
        or (act.kind == "request" and act.is_bare and act.owner is not None)
        or has_reason
        or bool(act.sentence.grammar["{stepping_in}"].search(act.sentence.marked))
    )


def _volunteers_for(entry: Entry, act: Act) -> bool:
    """« Qui prévient les clients ? — Je leur écris demain. »"""
    is_next = act.kind == "commit" and entry.distance(act.sentence) == 1 and not act.sentence.typed
    is_open = entry.kept and not (entry.owner or entry.taken)
    refers = entry.last.is_question or act.sentence.grammar[r"\b{them}\b"].search(
        act.sentence.marked, act.start, act.end
    )
    return is_next and is_open and bool(refers)


def _says_how(entry: Entry, act: Act) -> bool:
    """« Tu peux demander l'arrêté ? — Oui, je dépose le dossier d'ici vendredi. »"""
    sentence, asked = act.sentence, entry.source
    is_theirs = (
        act.kind == "commit" and act.owner is not None and act.owner == sentence.speaker == entry.owner
    )
    is_answer = entry.was_asked and asked.voice != sentence.voice and sentence.turn == asked.turn + 1
    is_answer = is_answer or bool(entry.context and not entry.verbs and asked.turn == sentence.turn)
    context = next(contexts(act), None)
    is_direct = context is None or context.sentence.number <= asked.number or not context.names_a_thing
    is_more = entry.moved or sentence.says("besides")
    return (
        is_theirs and is_answer and is_direct and not (entry.declined or is_more or (entry.due and act.due))
    )


def _is_same(entry: Entry, act: Act) -> bool:
    sentence, shared = act.sentence, len(entry.objects & act.objects)
    is_whole = shared > 0 and shared == min(len(entry.objects), len(act.objects))
    same_verb = not act.verb or not entry.verbs or bool(act.verb & entry.topic) or _is_done_again(entry, act)
    is_close = is_whole or shared > 1 or (shared > 0 and not act.verb)
    if is_close and is_replacement(act) and (same_verb or _changes_hands(entry, act)):
        return True
    if entry.source is sentence:
        return False
    if entry.owner and act.owner and entry.owner != act.owner and not entry.declined:
        each_their_own = sentence.typed or sentence.grammar[r"\b{likewise}\b"].search(
            sentence.marked, max(act.start - _LEAD_IN, 0)
        )
        is_plain = shared > 1 or not act.verb or entry.objects == act.objects or entry.asked is not None
        return same_verb and is_whole and is_plain and not each_their_own
    if (
        entry.is_up_for_taking
        and entry.distance(sentence) <= NEAR
        and act.kind != "need"
        and not sentence.typed
    ):
        is_answer = entry.declined or (entry.asked is not None and entry.asked.voice != sentence.voice)
        if is_whole or shared > 1 or (shared and (is_answer or not act.verb)) or entry.verbs & act.objects:
            return True
    return shared > 0 and _repeats(entry, act, shared, same_verb)


def _is_done_again(entry: Entry, act: Act) -> bool:
    """To repaint is to paint, and « réécrire » is « écrire »."""
    return any(
        f"re{one}".startswith(other) or f"re{other}".startswith(one)
        for one in entry.verbs
        for other in act.verb
    )


def _changes_hands(entry: Entry, act: Act) -> bool:
    """ "Actually" opens any sentence; "instead" and « finalement » do correct something."""
    is_said = act.hands_over or act.sentence.grammar[r"\b{in_the_end}\b"].search(act.sentence.marked)
    return act.owner != entry.owner and bool(is_said)


def _repeats(entry: Entry, act: Act, shared: int, same_verb: bool) -> bool:
    """A recap, or a list of actions at the end, says the same thing in fewer or other words."""
    if act.sentence.typed and act.sentence.section == entry.source.section == "actions":
        return entry.topic == act.topic
    smaller, shares_verb = min(len(entry.objects), len(act.objects)), bool(act.verb & entry.topic)
    if act.due and entry.due:
        if act.due.day == entry.due.day and act.owner == entry.owner and same_verb:
            return True
    elif shares_verb and 2 * shared >= smaller and act.owner in (None, entry.owner):
        return True
    is_short = same_verb and (shares_verb or not act.sentence.typed or entry.objects == act.objects)
    return 3 * shared >= 2 * smaller and (shared > 1 or is_short)
