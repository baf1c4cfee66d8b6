"""From a text to its promises, a sentence at a time."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Self

from obsigate.language import sentences
from obsigate.language.common_words import guess_language
from obsigate.language.promises import readings, roles, stance, tokens, wording
from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.debts import Debt
from obsigate.language.promises.ledger import Ledger
from obsigate.language.promises.model import ME, Cast, Direction, Promise
from obsigate.language.promises.names import with_names
from obsigate.language.promises.parser import parse
from obsigate.language.promises.references import Scene
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood

LONGEST_SENTENCE = 1000
_CONTEXT, _SENTENCES_OF_CONTEXT = 600, 4
_QUOTED_OR_TICKED = re.compile(r"\s*+(?:>|(?:[-*+]|\d+[.)])\s++\[[xX-]\])")
_MARKER = re.compile(r"\A(?:(?:[-*+•]|#{1,6}|\d{1,2}[.)])\s+)?(?:\[.\]\s+)?")


def find_promises(text: str, today: date, cast: Cast) -> list[Promise]:
    """The promises between the user and somebody else in a text written on `today`, in order."""
    said = list(prose_sentences(text))
    reading = _Reading(text, today, cast).of(said)
    if cast.before and reading.scene.looked_back:
        context = list(prose_sentences(cast.before[-_CONTEXT:]))[-_SENTENCES_OF_CONTEXT:]
        reading = _Reading(text, today, cast).of(context).of(said)
    return list(dict.fromkeys(reading.ledger.promises))


def prose_sentences(text: str) -> Iterator[str]:
    """Without their bullet; quotations, ticked boxes and over-long sentences are left out."""
    for line in text.lstrip("\ufeff").splitlines():
        if not _QUOTED_OR_TICKED.match(line):
            found = sentences.split(unicodedata.normalize("NFC", line))
            yield from (_MARKER.sub("", each) for each in found if len(each) <= LONGEST_SENTENCE)


class _Reading:
    def __init__(self, text: str, today: date, cast: Cast) -> None:
        self.ledger = Ledger()
        self._today, self._cast = today, cast
        self._language = guess_language(text) or "fr"
        self.scene = Scene(cast, has_enclosure=cast.is_message and tokens.mentions(text, "enclosed"))
        self._thing = ""  # what "it" stands for
        self._latent: Debt | None = None

    def of(self, said: list[str]) -> Self:
        self.ledger = Ledger()
        for sentence in said:
            self._add(sentence)
        return self

    def _add(self, sentence: str) -> None:
        words, lexicon = tokens.read(sentence, self._today, self._language)
        words = with_names(words, self._cast, lexicon)
        self.scene.next_sentence()
        self.ledger.next_sentence()
        is_real, earlier = stance.is_real(words), self._latent
        for clause in parse(sentence, words, lexicon):
            self.scene.resolve(clause)
            if is_real:
                stance.weigh(clause, self.scene)
                self._read(clause, words)
            self._thing = wording.thing_in(clause) or self._thing
            if clause.next is None:
                self.scene.lead_in = stance.lead_in(clause, self.scene)
        if self._latent is earlier:
            self._latent = None

    def _read(self, clause: Clause, sentence: list[Word]) -> None:
        latent = self._latent
        if latent and readings.confirms(clause, latent, self.scene):
            self._latent = None
            self._record(replace(latent, timing=clause))
        elif self.ledger.awaits_date_from(clause):
            self.ledger.date_last(wording.deadline(clause, self._today), clause.sentence)
        elif debt := readings.debt_in(clause, self.scene):
            self._record(debt)
        elif debt := readings.latent_debt_in(clause, self.scene):
            self._latent = debt
            if clause.mood is Mood.WAS_DUE and has(sentence, "cue:silence"):
                self._record(debt)
        else:
            self.ledger.settle(clause)
            self._read_quotation(clause, sentence)

    def _record(self, debt: Debt) -> None:
        if (debt.debtor == ME) == (debt.creditor == ME):
            return
        direction: Direction = "je_dois" if debt.debtor == ME else "on_me_doit"
        other = debt.creditor if debt.debtor == ME else debt.debtor
        if self.scene.writer == ME and self.scene.reader not in (None, other):
            return  # what I tell my correspondent of my other affairs
        source = debt.clause
        if debt.timing and has(debt.timing.words, "date"):
            source = debt.timing
        deadline = wording.deadline(source, self._today)
        action = wording.action(debt, self._thing)
        self.scene.looked_back |= not self._thing and roles.has_pronoun_object(debt.clause)
        for name in other.names:
            self.ledger.record(debt, Promise(direction, name, action, deadline, source.sentence))

    def _read_quotation(self, clause: Clause, sentence: list[Word]) -> None:
        """Words that were said to the user, or by them: "You'll have it on Friday," Ann told me."""
        quotations = [word for word in sentence if word.is_("quotation")]
        speaks = (
            clause.sense in ("say", "pledge", "reach") and clause.mood is Mood.PAST and not clause.negated
        )
        if not speaks or len(quotations) != 1 or not clause.is_asserted:
            return
        role = roles.recipient(clause)
        is_inverted = clause.lemma == "say" and not clause.subject and not has(clause.rest[:1], "to")
        if clause.actor == ME and role and len(role.party.names) == 1 and not is_inverted:
            self._quote(quotations[0], clause, replace(self._cast, addressee=role.party.names[0]))
        speakers = clause.actor.names if clause.actor and (role is None or role.party == ME) else ()
        if role and is_inverted:  # "…," said Ann
            speakers = role.party.names
        for name in speakers:
            if self._cast.known(name) or (role and role.party == ME):
                self._quote(quotations[0], clause, replace(self._cast, speaker=name, addressee=None))

    def _quote(self, quotation: Word, clause: Clause, cast: Cast) -> None:
        found = find_promises(quotation.text[1:-1], self._today, replace(cast, before=""))
        self.ledger.promises += [_within(promise, clause.sentence) for promise in found]


def _within(promise: Promise, sentence: str) -> Promise:
    due, shift = promise.deadline, sentence.replace("’", "'").replace("_", " ").find(promise.quote)
    due = due and replace(due, start=due.start + shift, end=due.end + shift)
    return replace(promise, deadline=due, quote=sentence)
