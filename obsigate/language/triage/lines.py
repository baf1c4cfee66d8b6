"""From a line, typed or spoken, to its intents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from obsigate.language import sentences
from obsigate.language.common_words import Language
from obsigate.language.dates import DateMention
from obsigate.language.promises import Cast, Direction, find_promises
from obsigate.language.triage import english, french, tasks, verbs
from obsigate.language.triage.clause import Clause
from obsigate.language.triage.deadline import CORRECTIONS, corrected, split_deadline
from obsigate.language.triage.delegation import find_handovers, find_obligation
from obsigate.language.triage.intent import Intent
from obsigate.language.triage.place import split_place

LONGEST_TEXT = 50_000
LONGEST_SENTENCE = 1000

_DECORATION = re.compile(
    r"^(?:\d{1,2}[.)] |\d\d?[:h]\d\d (?:[-–:] )?|#(?!to-?do\b)[\w/-]+ |[^\w\[@«“\"'>`📍])+"
    r"|\*\*|==|[📅📆🗓⏰]\ufe0f? ?| \^[\w-]+$"
)
_TODO_TAG = re.compile(r"(?<!\S)#(?:to-?do|task|t[aâ]che|[aà]-?faire)\b", re.IGNORECASE)
_HESITATION = re.compile(rf"(?:, )?\b(?:{french.HESITATIONS}|{english.HESITATIONS})\b[,.…]*", re.IGNORECASE)
_CLOSERS = re.compile(rf"(?:(?:, | )(?:{french.CLOSERS}|{english.CLOSERS}))*[ .!…]*$")
_NOT_THE_USERS_WORDS = re.compile(r"[>`]|[«“\"].*[»”\"](?:\W+[^«“\"]{0,40})?$")
# Where speech runs on into a new request.
_RESTART = re.compile(
    rf"(?:[,;]| (?:{french.CONNECTORS}|{english.CONNECTORS})) (?=(?:{french.RESTARTS}|{english.RESTARTS})\b)"
    r"|(?<!\byou)(?<!\bplease) (?=remind me to|rappelle[ -]moi|fais[ -]moi penser)|; "
)
_LABEL_END = re.compile(r" ?(?::|[-–—]+>?|→|,) ")
_MUSINGS = f"{french.MUSINGS}|{english.MUSINGS}"
_ERRANDS = f"{french.ERRANDS}|{english.ERRANDS}"
_DOUBT = "si|s'il|if|unless|whether|pretend|reve|dream(?:t|ed)"


def triage(text: str, today: date, cast: Cast, language: Language | None = None) -> list[Intent]:
    """What a line written on `today` asks for, in order; nothing for a plain thought."""
    intents: list[Intent] = []
    is_fresh = False  # whether the last intent comes from the last sentence
    for sentence in sentences.split(text) if len(text) <= LONGEST_TEXT else []:
        if len(sentence) <= LONGEST_SENTENCE:
            read = _Sentence(sentence, today, cast, language)
            amended = read.amend(intents[-1]) if is_fresh else None
            found = read.intents() if amended is None else amended
            intents[len(intents) - (amended is not None) :] = found
            is_fresh = bool(found)
            cast = replace(cast, before=sentence)
    return list(dict.fromkeys(intents))


class _Sentence:
    def __init__(self, quote: str, today: date, cast: Cast, language: Language | None) -> None:
        self.quote, self.today, self.cast, self.language = quote, today, cast, language
        text, tags = _TODO_TAG.subn("", Clause.of(quote).text)
        text = _HESITATION.sub("", _DECORATION.sub("", text.strip()))
        self.whole = corrected(Clause.of(f"todo {text}" if tags else text), today)

    def intents(self) -> list[Intent]:
        if _NOT_THE_USERS_WORDS.match(self.whole.text) or self.whole.past(tasks.OPENERS).opens(_MUSINGS):
            return []
        if placed := self._placed():
            return placed
        found: list[Intent] = []
        for before, piece in self._pieces():
            found += self._read(piece, before)
        return found or self._question() or self._after_label()

    def amend(self, last: Intent) -> list[Intent] | None:
        """What « ah non, laisse tomber » or "By Friday." makes of the request before it."""
        if Clause(self.whole.text.rstrip(".!")).opens(f"{french.RETRACTIONS}|{english.RETRACTIONS}"):
            return []
        rest, deadline = self._undated(self.whole.past(f"{CORRECTIONS}|{tasks.OPENERS}"))
        if rest or deadline is None:
            return None
        if last.deadline and not deadline.day:
            deadline = replace(last.deadline, time=deadline.time or last.deadline.time)
        return [replace(last, deadline=deadline, quote=f"{last.quote} {self.quote}"[-LONGEST_SENTENCE:])]

    def _placed(self) -> list[Intent]:
        request, place = split_place(Clause(self.whole.text.rstrip(".!"))) or (Clause(""), "")
        found = self._read(request) if request else []
        return [replace(each, action=f"{each.action} {place}") for each in found if each.kind == "task"]

    def _pieces(self) -> Iterator[tuple[str, Clause]]:
        start = 0
        for cut in _RESTART.finditer(self.whole.plain):
            piece = self.whole.part(start, cut.start())
            if tasks.unwrap(self._undated(piece)[0]).action and not piece.holds(_DOUBT):
                yield self.whole.text[:start], piece
                start = cut.end()
        yield self.whole.text[:start], self.whole.part(start)

    def _read(self, piece: Clause, before: str = "") -> list[Intent]:
        closers = _CLOSERS.search(piece.plain.rstrip(" ?"))
        clause, deadline = self._undated(piece.part(0, closers.start() if closers else None))
        request = tasks.unwrap(clause)
        if piece.text.endswith("?") and not (request.is_declared or clause.holds(tasks.POLITE)):
            return []
        is_open = not request.is_reminder and not tasks.is_hedged(request.action.part(0, 12))
        if is_open and (handovers := find_handovers(request.action, self.cast.known)):
            return [self._intent("delegation", each.action, deadline, each.person) for each in handovers]
        if is_open and (handover := find_obligation(request.action, self.cast.known, bool(deadline))):
            return [self._intent("delegation", handover.action, deadline, person=handover.person)]
        if self._may_be_promise(request) and (promises := self._promises(piece, before)):
            return promises
        if not request.is_declared and self._is_about_somebody(request.action):
            return []
        action = tasks.find_task(request, deadline, self.today)
        return [self._intent("task", action, deadline, is_reminder=request.is_reminder)] if action else []

    def _may_be_promise(self, request: tasks.Request) -> bool:
        """A bare "send Ann the quote", or "I must call Ann", binds the user to nobody."""
        if self.whole.holds(f"{french.PLEDGES}|{english.PLEDGES}"):
            return True
        if request.is_needed:
            return request.is_planned or not request.action.opens(f"{french.CONTACTING}|{english.CONTACTING}")
        is_order = verbs.opens_with_action(request.action) and not self._is_about_somebody(request.action)
        return not (request.is_declared or is_order)

    def _undated(self, clause: Clause) -> tuple[Clause, DateMention | None]:
        return split_deadline(clause, self.today, self.language)

    def _promises(self, piece: Clause, before: str) -> list[Intent]:
        cast = replace(self.cast, before=f"{self.cast.before}\n{before}")
        piece = piece.past(f"(?:{french.REMIND_ME}|{english.REMIND_ME}) (?:that|que|qu')")
        return [
            Intent("commitment", each.action, self.quote, each.person, each.direction, each.deadline)
            for each in find_promises(piece.text, self.today, cast)
        ]

    def _is_about_somebody(self, clause: Clause) -> bool:
        """ "Mark loves jazz", unlike "mark the essays"."""
        is_verb = clause.word(0) in english.NOUNS_TOO and clause.word(1) in english.DETERMINERS
        return self.cast.known(clause.word(0)) and not is_verb

    def _question(self) -> list[Intent]:
        clause = self.whole.past(tasks.OPENERS)
        is_doubt = verbs.opens_with_action(clause) or tasks.is_hedged(clause.part(0, 14))
        if clause.text.endswith("?") and len(clause.words) > 1 and not is_doubt:
            return [Intent("question", clause.text, self.quote)]
        return []

    def _after_label(self) -> list[Intent]:
        """« Voiture : prendre rendez-vous », "tap is leaking, call the plumber"."""
        cut = _LABEL_END.search(self.whole.text)
        if cut is None or self.whole.text.endswith("?") or tasks.is_hedged(self.whole):
            return []
        label, rest = self.whole.part(0, cut.start()), self.whole.part(cut.end())
        if label.holds(f"{_DOUBT}|{_MUSINGS}|{french.WISDOM}|{english.WISDOM}") or len(label.words) > 10:
            return []
        is_definite = rest.holds("le|la|les|l'|au|the|my|en|it|them") or rest.opens(_ERRANDS)
        if len(rest.words) <= 2 and rest.opens(_ERRANDS):  # "dentist - reschedule"
            rest = Clause(f"todo {rest.text}")
        found = [each for each in self._read(rest) if "," not in cut[0] or is_definite or each.deadline]
        # Without what comes before, « en racheter » or "fix it" would mean nothing.
        return [
            replace(each, action=self.whole.text[: cut.end()] + each.action) if each.kind == "task" else each
            for each in found
        ]

    def _intent(
        self,
        kind: Literal["task", "delegation"],
        action: Clause,
        deadline: DateMention | None,
        person: str | None = None,
        is_reminder: bool = False,
    ) -> Intent:
        direction: Direction | None = "on_me_doit" if person else None
        words = action.text.rstrip(" .!?…")
        return Intent(kind, words, self.quote, person, direction, deadline, is_reminder)
