"""The promises of a text so far. A later clause may repeat one, date it or settle it."""

from dataclasses import replace

from obsigate.language.dates import DateMention
from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.debts import Debt
from obsigate.language.promises.model import ME, Promise
from obsigate.language.promises.timing import has_deadline, is_dated
from obsigate.language.promises.tokens import has
from obsigate.language.promises.verb_group import Mood


class Ledger:
    def __init__(self) -> None:
        self.promises: list[Promise] = []
        self._last: Debt | None = None  # while it is recent enough to be spoken of again
        self._is_from_this_sentence = False

    def next_sentence(self) -> None:
        if not self._is_from_this_sentence:
            self._last = None
        self._is_from_this_sentence = False

    def record(self, debt: Debt, promise: Promise) -> None:
        if self._repeats(debt, promise):
            self.date_last(promise.deadline, promise.quote)
        elif self._is_prepared_by_last(debt, promise):
            self.promises[-1] = promise
        else:
            self.promises.append(promise)
        self._last, self._is_from_this_sentence = debt, True

    def settle(self, clause: Clause) -> None:
        """Forgets the last promise if the clause says that it was kept or called off."""
        if self._last is None:
            return
        is_enclosed = self._is_from_this_sentence and has(clause.words, "cue:enclosed")
        if (
            has(clause.words, "cue:done")
            or self._is_kept(clause)
            or (is_enclosed and not self.promises[-1].deadline)
        ):
            self.promises.pop()
            self._last = None

    def awaits_date_from(self, clause: Clause) -> bool:
        """As in "…, she wants it by the 22nd"."""
        if not self._is_from_this_sentence or self._last is None or self.promises[-1].deadline:
            return False
        if clause.sense == "arrive" and has(clause.subject, "thing"):  # "…; it's coming on Thursday"
            return (
                clause.is_asserted
                and not clause.negated
                and clause.mood is not Mood.PAST
                and is_dated(clause)
            )
        is_about_it = clause.sense in ("ask", "say", "await", "none") and not roles.direct_object(clause)
        is_due = has_deadline(clause) or (clause.sense == "say" and is_dated(clause) and clause.next is None)
        return is_about_it and is_due and not clause.negated and not has(clause.words, "hedge")

    def date_last(self, deadline: DateMention | None, quote: str) -> None:
        if deadline:
            self.promises[-1] = replace(self.promises[-1], deadline=deadline, quote=quote)

    def _repeats(self, debt: Debt, promise: Promise) -> bool:
        """As in "I'll write it up and send it on Friday", « je te dois 85 €, je te fais le virement »."""
        if self._last is None:
            return False
        last, clause = self.promises[-1], debt.clause
        if (last.direction, last.person) != (promise.direction, promise.person):
            return False
        if last.deadline and promise.deadline and last.deadline.day != promise.deadline.day:
            return roles.has_pronoun_object(clause) and not roles.direct_object(self._last.clause)
        is_same_thing = roles.has_pronoun_object(clause) or not roles.direct_object(clause, debt.omitted)
        is_payment = self._last.clause.sense == "owe" and has(clause.rest, "payment")
        is_outcome = clause.lemma in ("avoir", "have") and self._is_from_this_sentence
        return is_same_thing or is_payment or is_outcome or clause.link in ("that", "which")

    def _is_prepared_by_last(self, debt: Debt, promise: Promise) -> bool:
        """In « je relis le contrat et vous réponds mercredi », the reading is only a step."""
        if self._last is None or not self._is_from_this_sentence or debt.clause.link != "and":
            return False
        last = self.promises[-1]
        is_step = self._last.clause.sense == "work" and not self._last.omitted and last.deadline is None
        return is_step and (last.direction, last.person) == (promise.direction, promise.person)

    def _is_kept(self, clause: Clause) -> bool:
        """As in "…and sent it an hour later", « …et je les ai reçues »."""
        assert self._last
        has_come = clause.mood is Mood.PRESENT and clause.group and clause.group.passive  # « il est arrivé »
        is_past = clause.mood is Mood.PAST or (has_come and clause.sense == "arrive")
        if not is_past or clause.negated or clause.link in ("that", "which", "who", "because"):
            return False
        if clause.sense == "arrive":
            return has(clause.subject, "subject") and self._last.creditor == ME
        if not roles.has_pronoun_object(clause) and roles.direct_object(clause):
            return False
        if clause.actor == self._last.creditor:
            return clause.lemma in ("recevoir", "avoir", "receive", "get")
        is_handed = clause.sense == "give" or clause.is_("settles")
        is_same_deed = clause.lemma == self._last.clause.lemma and self._last.is_deed
        is_word = clause.is_("performed") and not is_same_deed
        is_later = self.promises[-1].deadline is not None and not has(clause.words, "elapsed")
        return clause.actor == self._last.debtor and (is_handed or is_same_deed) and not (is_word or is_later)
