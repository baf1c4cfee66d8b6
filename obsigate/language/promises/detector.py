"""From a text to its promises, a sentence at a time."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from obsigate.language import sentences
from obsigate.language.common_words import guess_language
from obsigate.language.promises import roles, tokens, wording
from obsigate.language.promises.clauses import Clause, parse
from obsigate.language.promises.debts import Debt
from obsigate.language.promises.model import ME, Cast, Promise
from obsigate.language.promises.names import with_names
from obsigate.language.promises.readings import Reader
from obsigate.language.promises.references import Scene
from obsigate.language.promises.tokens import has
from obsigate.language.promises.verb_group import Mood

LONGEST_SENTENCE = 1000
_CONTEXT = 600
_NOT_SAID = re.compile(r"\s*(?:>|(?:[-*+]|\d+[.)])\s+\[[xX-]\])")
_MARKER = re.compile(r"(?:(?:[-*+•]|#{1,6}|\d{1,2}[.)])\s+)?(?:\[.\]\s+)?")


def find_promises(text: str, today: date, cast: Cast) -> list[Promise]:
    """The promises between the user and somebody else in a text written on `today`, in order."""
    reading = _Reading(today, cast, text)
    for sentence in _sentences(cast.before[-_CONTEXT:]):
        reading.add(sentence)
    reading.promises.clear()
    for sentence in _sentences(text):
        reading.add(sentence)
    return list(dict.fromkeys(reading.promises))


def _sentences(text: str) -> Iterator[str]:
    for line in text.lstrip("\ufeff").splitlines():
        if not _NOT_SAID.match(line):
            for sentence in sentences.split(unicodedata.normalize("NFC", line)):
                marker = _MARKER.match(sentence)
                if len(sentence) <= LONGEST_SENTENCE:
                    yield sentence[marker.end() if marker else 0 :]


class _Reading:
    def __init__(self, today: date, cast: Cast, text: str) -> None:
        self.promises: list[Promise] = []
        self._today, self._cast = today, cast
        self._language = guess_language(text) or "fr"
        self._scene = Scene(cast)
        self._thing = ""  # what "it" stands for
        self._age = 0  # sentences since the last promise

    def add(self, sentence: str) -> None:
        words, lexicon = tokens.read(sentence, self._today, self._language)
        clauses = parse(with_names(words, self._cast, lexicon), lexicon)
        self._scene.next_sentence()
        self._age += 1
        reader = Reader(self._scene, lexicon)
        is_real = not has(words, "cue:fiction") and not _is_question(words, clauses)
        for clause in clauses:
            self._scene.resolve(clause)
            debt = reader.read(clause) if is_real else None
            if debt and not _is_conditional(clause):
                due = wording.deadline(debt, sentence, self._today, lexicon)
                if clause.mood is Mood.WAS_DUE:
                    due = None
                self._record(
                    debt, Promise("je_dois", "", wording.action(debt, sentence, self._thing), due, sentence)
                )
            elif has(clause.words, "cue:done") and self._age <= 1:
                del self.promises[-1:]
                self._age = 2
            elif is_real:
                self._quoted(clause, clauses, sentence)
            self._thing = wording.thing_in(clause, sentence) or self._thing

    def _record(self, debt: Debt, promise: Promise) -> None:
        if (debt.debtor == ME) == (debt.creditor == ME):
            return
        other = debt.creditor if debt.debtor == ME else debt.debtor
        for name in other.names:
            promise = replace(
                promise, direction="je_dois" if debt.debtor == ME else "on_me_doit", person=name
            )
            last = self.promises[-1] if self.promises and self._age <= 1 else None
            if last and _repeats(last, promise, debt):
                is_same_quote = last.quote == promise.quote
                if promise.deadline:
                    self.promises[-1] = (
                        replace(last, deadline=promise.deadline)
                        if is_same_quote
                        else replace(promise, action=last.action)
                    )
            else:
                self.promises.append(promise)
            self._age = 0

    def _quoted(self, clause: Clause, clauses: list[Clause], sentence: str) -> None:
        """Words said to the user: "You'll have it on Friday," Ann told me."""
        quotations = [word for each in clauses for word in each.words if word.is_("quotation")]
        role = roles.recipient(clause)
        speaks = (
            clause.sense in ("say", "pledge", "reach") and clause.mood is Mood.PAST and not clause.negated
        )
        if not (speaks and len(quotations) == 1 and clause.actor and role and role.party == ME):
            return
        for name in clause.actor.names:
            cast = replace(self._cast, speaker=name, addressee=None, before="")
            shift = quotations[0].start + 1
            for promise in find_promises(quotations[0].text[1:-1], self._today, cast):
                due = promise.deadline
                shift = sentence.find(promise.quote)
                due = due and replace(due, start=due.start + shift, end=due.end + shift)
                self.promises.append(replace(promise, deadline=due, quote=sentence))


def _repeats(last: Promise, promise: Promise, debt: Debt) -> bool:
    """ "I'll write it up and send it on Friday" is one promise."""
    if (last.direction, last.person) != (promise.direction, promise.person):
        return False
    clause = debt.clause
    has_own_object = bool(roles.direct_object(clause, debt.omitted)) and not roles.has_pronoun_object(clause)
    if last.deadline and promise.deadline and last.deadline.day != promise.deadline.day:
        return False
    return not has_own_object


def _is_question(words: list[tokens.Word], clauses: list[Clause]) -> bool:
    asks_agreement = has(words[-4:], "cue:tag") and has(words[-6:], "comma", "colon")
    return has(words, "question") and not asks_agreement


def _is_conditional(clause: Clause) -> bool:
    """Whether an "if" hangs over the clause; "let you know if" is no condition."""
    before: Clause | None = clause.previous
    while before and before.next and before.next.link not in ("stop", "but"):
        if before.link == "if":
            return True
        before = before.previous
    after = clause.next
    while after and after.link in ("that", "which", "who", "if", "when"):
        if after.link == "if":
            governor = after.previous
            asks = (
                governor is not None
                and governor.sense in ("ask", "say", "reach")
                and governor.group is not None
            )
            return not (asks and governor and governor.group and governor.group.lemma in _WHETHER)
        after = after.next
    return False


_WHETHER = ("ask", "let", "tell", "confirm", "demander", "dire", "redire", "confirmer")
