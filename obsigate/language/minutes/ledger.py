"""Following each action through a meeting: asked, accepted, handed over, moved, withdrawn."""

from dataclasses import replace

from obsigate.language.gate import ME
from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.antecedents import Context, antecedent, contexts, in_context, is_vague
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.matching import NEAR, Memory, is_replacement, takes_over
from obsigate.language.minutes.parties import addressee
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.subjects import Heard
from obsigate.language.minutes.undertakings import undertaking

_RECENT = 8  # actions


class Ledger:
    def __init__(self, voices: set[str | None]) -> None:
        self.entries: list[Entry] = []
        self._voices = voices - {None}
        self._memory = Memory()
        self._focus: Entry | None = None  # what "it", "yes" or a lone date refers to

    def hear(self, sentence: Sentence, acts: list[Act]) -> Heard:
        heard: dict[Entry, list[Act]] = {}
        if self._focus and (self._focus.distance(sentence) > NEAR or sentence.form == "heading"):
            self._focus = None
        for act in sorted(acts, key=lambda act: act.start):
            if act.kind in ("commit", "request", "need"):
                entry = self._state(act)
            else:
                entry = self._memory.answered_by(act, self._put_to(sentence) or self._own(act) or self._focus)
                entry = entry if entry and _answer(entry, act) else self._dated_answer(act)
            if entry:
                entry.last, self._focus = sentence, entry
                entry.note(act)
                heard.setdefault(entry, []).append(act)
        if (
            not heard
            and all(act.kind in ("commit", "need", "date", "yes") for act in acts)
            and (implied := undertaking(sentence))
            and (entry := self._state(implied) if implied.points_back else self._open(implied))
        ):
            entry.last, self._focus, heard[entry] = sentence, entry, [implied]
            entry.note(implied)
        if self._focus and not heard and _hedges(self._focus, sentence):
            self._focus.kept, self._focus.declined = False, True
        if self._focus and not heard and _changes_subject(self._focus, sentence):
            self._focus = None
        return heard

    def _put_to(self, sentence: Sentence) -> Entry | None:
        """When several people were asked in a row, each answers their own request."""
        waiting = (
            each for each in reversed(self.entries[-NEAR:]) if each.asked and each.distance(sentence) <= NEAR
        )
        same_turn = (each for each in waiting if self._focus and each.source.turn == self._focus.source.turn)
        return next((each for each in same_turn if sentence.voice and each.owner == sentence.speaker), None)

    def _own(self, act: Act) -> Entry | None:
        """People move their own dates, rather than one that somebody else has given."""
        focus, speaker = self._focus, act.sentence.speaker
        if act.kind != "date" or not (act.sentence.voice and speaker and focus and focus.due and focus.taken):
            return None
        if speaker in (focus.owner, focus.source.speaker) or focus.distance(act.sentence) <= 1:
            return None
        recent = reversed(self.entries[-_RECENT:])
        return next((each for each in recent if each.kept and each.owner == speaker), None)

    def _state(self, act: Act) -> Entry | None:
        if act.kind == "request" and not act.owner:
            act.owner = self._only_other(act.sentence)
        entry = self._memory.same_as(act, self._focus) or self._claimed(act)
        if entry is None:
            entry = None if act.only_if_known else self._open(act)
        elif act.kind == "need":
            if entry.declined:
                entry.owner, entry.kept, entry.declined, entry.taken = None, True, False, False
            entry.due = entry.due or act.due
        elif act.only_if_known and act.objects and act.verb and not _may_change_hands(entry, act):
            return None
        else:
            self._hand_over(entry, act)
        if entry and (act.kind == "request" or not (act.firm or act.only_if_known)):
            entry.asked = act.sentence
        return entry

    def _dated_answer(self, act: Act) -> Entry | None:
        """ "It'll be ready on Friday", or "Say Monday" after "Ann, how long to redo the plans?"."""
        sentence, question = act.sentence, act.sentence.answers
        if act.kind != "date" or not (act.due and sentence.speaker):
            return None
        if sentence.says("handing_in"):
            return self._open(replace(act, kind="commit", owner=sentence.speaker))
        if not (question and question.is_question):
            return None
        is_put_to_them = addressee(question) == sentence.speaker or question.says("you")
        if not (
            is_put_to_them and question.nouns and (question.says("how_soon") or act.due.role == "deadline")
        ):
            return None
        text = question.text.strip(" ?")
        return self._open(
            replace(act, kind="commit", owner=sentence.speaker, text=text, objects=question.topic())
        )

    def _claimed(self, act: Act) -> Entry | None:
        """ "I'll take them", just after an action was brought up again."""
        context = antecedent(act) if act.kind != "need" and act.owner and act.is_bare else None
        entry = self._memory.named_in(context.sentence) if context else None
        # After "the banners need a better photo", it is the photo that is taken on.
        is_all = context and entry and all(noun & entry.topic for noun in context.sentence.nouns)
        return entry if is_all else None

    def _only_other(self, sentence: Sentence) -> str | None:
        others = self._voices - {sentence.voice}
        other = others.pop() if sentence.voice and len(others) == 1 else None
        return other if other in (None, ME) else sentence.roster.present(other or "")

    def _open(self, act: Act) -> Entry | None:
        if act.kind == "need" and not (act.topic or act.sentence.is_question or act.points_back):
            return None
        if self._focus and not (act.topic or act.due or _is_interrupted(self._focus, act)):
            return None  # "I'll take a look" at what somebody else has just promised
        if last := self._same_breath(act):
            last.text, last.due = (
                f"{last.text}, {act.text}" if act.objects else last.text,
                last.due or act.due,
            )
            last.verbs, last.objects = last.verbs | act.verb, last.objects | act.objects
            self._memory.add(last, act.topic)
            return last
        floor = self.entries[-1].last.number if self.entries else -1
        context = antecedent(act, floor) if is_vague(act) else None
        if context and (last := self._carried_on(act, context)):
            self._hand_over(last, act)
            return last
        objects = act.objects
        if context and len(objects) < 3:
            objects |= context.topic
        if not (objects or act.verb):
            return None
        entry = Entry(
            in_context(act, context, floor),
            act.verb,
            objects,
            act.sentence,
            act.sentence,
            act.owner,
            act.due,
            act.firm,
            act.kind == "commit",
        )
        entry.start, entry.is_work, entry.points_back = act.start, act.is_work, act.points_back
        entry.stands_alone, entry.context = act.stands_alone, context and context.sentence
        self.entries.append(entry)
        self._memory.add(entry, entry.topic)
        return entry

    def _same_breath(self, act: Act) -> Entry | None:
        """One person's promises in one sentence are one action, unless a date sets them apart."""
        last = self.entries[-1] if self.entries else None
        if not (last and last.kept and last.taken and last.opened is act.sentence) or (last.due and act.due):
            return None
        if act.due and act.stands_alone and last.stands_alone:
            return None
        is_theirs = act.kind == "commit" and act.firm and act.owner == last.owner
        return last if is_theirs or (act.kind == "need" and not act.objects) else None

    def _carried_on(self, act: Act, context: Context) -> Entry | None:
        """ "I'll draw the plan tonight and put it in your trays" is one action."""
        last = self.entries[-1] if self.entries else None
        if not (last and last.kept and act.kind == "commit" and act.owner and act.owner == last.owner):
            return None
        is_same_verb = bool(act.verb & last.verbs) and not context.sentence.is_question
        is_about_it = is_same_verb or context.sentence.number <= last.last.number
        return (
            last
            if is_about_it and (act.points_back or not act.objects) and last.distance(act.sentence) <= 3
            else None
        )

    def _hand_over(self, entry: Entry, act: Act) -> None:
        was_vague = not (entry.owner or entry.taken or entry.asked or entry.declined)
        says_more = entry.was_asked and act.objects and not act.objects & entry.objects
        is_plain = (was_vague or says_more) and act.objects and not act.points_back
        lacked_a_verb = entry.context and not entry.verbs and act.kind == "commit"
        if (is_plain or lacked_a_verb) and act.verb and not act.only_if_known:
            self._memory.add(entry, act.topic - entry.topic)
            entry.text = act.text if act.objects & entry.objects else f"{act.text} ({entry.text})"
            entry.source, entry.verbs, entry.objects = (
                act.sentence,
                entry.verbs | act.verb,
                entry.objects | act.objects,
            )
        entry.keeper = (
            entry.owner if act.kind == "request" and entry.taken and entry.owner != act.owner else None
        )
        # An unlabelled "I'll do it" answers for whoever was asked, and is otherwise nobody's.
        if act.owner or entry.declined or (act.kind == "commit" and is_replacement(act)):
            entry.owner = act.owner
        entry.due = act.due or entry.due
        is_answer = act.kind == "commit" and (entry.is_up_for_taking or is_replacement(act))
        entry.kept, entry.declined = entry.kept or act.firm or is_answer, False
        if act.kind == "commit":
            entry.asked, entry.taken = None, True


def _may_change_hands(entry: Entry, act: Act) -> bool:
    return entry.is_up_for_taking or act.owner == entry.owner or takes_over(act)


def _answer(entry: Entry, act: Act) -> bool:
    """Returns whether the reply was about this action."""
    sentence, asked = act.sentence, entry.asked
    is_concerned = not sentence.voice or entry.owner in (None, sentence.speaker)
    is_reply = (
        asked is not None and asked is not sentence and (asked.voice != sentence.voice or not asked.voice)
    )
    approves = is_reply and (is_concerned or (asked is not None and asked.speaker == entry.owner))
    match act.kind:
        case "drop" if not act.only_if_known or act.objects or entry.distance(sentence) <= 1:
            entry.kept, entry.asked, entry.declined = False, None, False
        case "not_now" if (
            not entry.taken and entry.distance(sentence) <= 1 and not _is_interrupted(entry, act)
        ):
            entry.kept, entry.asked = False, None
        case "date" if _may_move(entry, act):
            entry.due = act.due
            if is_concerned and (
                entry.declined or is_reply or (asked and asked.turn == sentence.turn and entry.taken)
            ):
                _accept(entry, sentence)
        case "not_then" if is_concerned and entry.due and act.due and entry.due.day == act.due.day:
            entry.due = None
        case "yes" if approves and (entry.owner or entry.distance(sentence) <= 1):
            _accept(entry, sentence)
        case "redirect" if (entry.declined or entry.asked) and entry.distance(sentence) <= 2:
            if not entry.declined and entry.owner not in (None, sentence.speaker):
                return False  # The floor is being given to someone else.
            entry.owner, entry.asked, entry.kept, entry.declined = act.owner, sentence, False, False
        case "no" if approves and asked and _does_not_mind(asked, act):
            _accept(entry, sentence)
        case "no" if approves and entry.keeper:
            entry.owner, entry.asked, entry.keeper = entry.keeper, None, None
        case "no" if (approves and entry.distance(sentence) <= 2) or _backs_out(entry, act):
            entry.kept, entry.asked, entry.declined = False, None, True
        case _:
            return False
    return True


def _is_interrupted(entry: Entry, act: Act) -> bool:
    context = next(contexts(act), None)
    return context is not None and context.sentence.number > entry.last.number


def _may_move(entry: Entry, act: Act) -> bool:
    """A lone date may be about anything that came up since, unless it is the owner's or a correction."""
    sentence = act.sentence
    if sentence.pattern("{postponed}").search(sentence.marked) or sentence.says("correction"):
        return True
    if entry.source is sentence:
        return entry.due is None
    context = next(contexts(act), None)
    is_unrelated = context is not None and context.names_a_thing and not context.topic & entry.topic
    is_party = sentence.voice is not None and sentence.speaker in (
        entry.owner,
        entry.asked and entry.asked.speaker,
    )
    return is_party or not (is_unrelated and _is_interrupted(entry, act))


def _hedges(entry: Entry, sentence: Sentence) -> bool:
    """ "I don't have the rights" is not a yes, though one may still follow."""
    is_answer = entry.asked and entry.asked.turn + 1 == sentence.turn and entry.asked.voice != sentence.voice
    is_asked = sentence.voice is not None and entry.owner in (None, sentence.speaker) and not entry.taken
    is_asked = is_asked and (entry.owner is not None or entry.source.says("you"))
    return bool(is_answer) and is_asked and not sentence.is_question and sentence.says("reluctance")


def _does_not_mind(asked: Sentence, act: Act) -> bool:
    """A bare "no" to "do you mind…?" is a yes."""
    is_bare = act.end - act.start <= len("nope") and not act.sentence.grammar[r", {lead}{no}"].search(
        act.sentence.marked
    )
    return is_bare and bool(asked.grammar["{minding}"].search(asked.marked))


def _backs_out(entry: Entry, act: Act) -> bool:
    is_owner = entry.taken and entry.owner == (act.owner or act.sentence.speaker)
    is_sure = act.only_if_known or is_replacement(act)
    return is_owner and is_sure and entry.source is not act.sentence


def _accept(entry: Entry, sentence: Sentence) -> None:
    entry.give_to(entry.owner or (sentence.speaker if sentence.voice else None))


def _changes_subject(focus: Entry, sentence: Sentence) -> bool:
    if sentence.typed and not sentence.voice:
        return sentence.turn != focus.last.turn and not sentence.topic() & focus.topic
    if not sentence.is_question or (sentence.voice and sentence.speaker == focus.owner and focus.asked):
        return False
    is_about_it = sentence.topic() & focus.topic or sentence.grammar["{about_it}"].search(sentence.marked)
    return (
        bool(sentence.topic()) and not is_about_it and (sentence.turn != focus.last.turn or not focus.asked)
    )
