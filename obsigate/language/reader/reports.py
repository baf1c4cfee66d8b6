"""What a clause reports, whatever it is about: deeds that took place, who did them, and days to come."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from obsigate.language.dates import MONTHS, parse_date
from obsigate.language.reader.clauses import Clause, is_modal
from obsigate.language.reader.deeds import AUXILIARIES, Deed, DeedFinder
from obsigate.language.reader.likeness import (
    is_french,
    is_past,
    is_thing,
    mark_cues,
    may_be_past,
    roots,
    vocabulary,
)
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import NOTHING, Token, at, has
from obsigate.language.text import fold

_AHEAD = ("future", "duty", "should", "plan", "remember", "can", "attempt", "wish", "would", "was_due")
_DENIALS = ("not", "ne", "change:without", "change:nothing")
_SHARE = re.compile(
    r"\b(\d+) ?(?:/|(?:\w+ )?(?:of|sur) )(\d+)\b|^(?:one|two|three|some) of "
)  # "2 of 3 are in"
_AMOUNT = re.compile(r"[€$£]|euros?|eur|balles|quid|grand|dollars|pounds|ht|ttc|[\d.,]+k|\d\d+e")
_SOON = re.compile(r"(?!pour|for).*(?:demain|prochain|tomorrow|tmrw|next)")
_DAY_OF_MONTH = re.compile(
    r"(?:(?:au|du|le|to|till|til|until|→|->) (?:the )?(\d\d?)(?:er)?|(\d\d?)(?:st|nd|rd|th))$"
)
_TO_A_MONTH = re.compile(r"\b(?:to|a) (\w+)$")
_SO = re.compile(r"(?:\b(?:so|hence|donc|dc|du coup)|→|[-=]>) *$")
_WEEKDAY = re.compile(r"^\D*\b(?:mon|tue|wed|thu|fri|sat|sun|lun|mar|mer|jeu|ven|sam|dim)[a-z]*$")
_SPAN = r"((?:\d+ ?|[a-z]+ )(?:sem|semaines?|j|jours?|mois|h|w|wks?|weeks?|d|days?|months?)\b)"
_DELAY = re.compile(rf"\b(?:de?'?|by|back|pushed|slipped|delayed) ?{_SPAN}")
_MORE = re.compile(
    rf"\b(?:another|extra|encore|demande|needs|wants|asks for|asked for) {_SPAN}"
    rf"|\b{_SPAN} (?:de plus|de retard|de rab|de delai|suppl\w+|more|late|extension|longer)"
)
_ONE_MORE = re.compile(r"(?:another|one more|an extra|(\w+) more) (?=week|wk|day|month)")
_SIGNS = {"done": "do", "came": "arrive", "thanks": "thank", "enclosed": "give", "praised": "praise"}
_LAST_WORDS = {"done_last": "ok", "left_last": "leave"}


class Report(DeedFinder):
    """One clause."""

    def __init__(self, clause: Clause, scene: Scene) -> None:
        super().__init__(clause, scene)
        self.day = scene.segment.day or scene.cast.context.today
        self.text = mark_cues(self.tokens)
        self.things = list(filter(is_thing, self.tokens))
        self.has_figure = any(token.key[0].isdigit() for token in self.things)
        self.has_amount = any(_AMOUNT.fullmatch(token.key) for token in self.tokens)
        self.nouns = list(filter(self._is_noun, self.things))

    def says(self, *cues: str) -> bool:
        return has(self.tokens, *(f"change:{cue}" for cue in cues))

    def _is_noun(self, token: Token) -> bool:
        if any(tag.startswith("change:") for tag in token.tags):
            return False
        before = at(self.tokens, self.tokens.index(token) - 1)
        if may_be_past(token) and not token.is_("cue:deliverable", "cue:event"):
            is_listed = is_past(token) and bool(token.forms)  # « Ciné » only looks like a participle.
            return not is_listed and (before.is_("article", "of") and not before.is_("it", "him"))
        clause = self.clause
        if token is clause.verb and token.forms:  # "Order arrived", but not "order the pizza".
            has_object = has(clause.rest[:1], "article", "me", "him", "particle")
            has_object |= has(clause.rest[:1], "known") and not (
                is_french(token) and clause.mood == "present"
            )
            is_infinitive = is_french(token) and clause.mood == "bare"
            is_bare = clause.mood in ("bare", "present") and not (is_infinitive or has_object)
            return not clause.subject and (is_bare or token.is_("cue:deliverable"))
        is_a_lemma = token.forms and is_french(token) and token.key == fold(token.forms[0].lemma)
        return not is_a_lemma or token.is_("cue:event", "plain")

    @cached_property
    def core(self) -> list[Token]:
        """Its words, but for those that say where, when or how, or what a thing is like."""
        for index, token in enumerate(self.tokens[1:], 1):
            is_a_place = token.is_("place", "preposition", "with", "for", "to") and token.key not in (
                "des",
                "a",
            )
            is_a_copula = token is self.clause.verb and self.clause.form.lemma in ("be", "être")
            if is_a_copula or token.text == "à" or (is_a_place and not at(self.tokens, index + 1).party):
                return self.tokens[:index]
        return self.tokens

    @cached_property
    def is_supposed(self) -> bool:
        """In a question, a condition, or what somebody only thinks."""
        before = self.scene.before(self.clause)[-1:]
        is_thought = self.clause.link in ("that", "") and any(_is_wish(each.verb) for each in before)
        conditions = [each for each in self.scene.clauses if each.link == "if"]
        is_conditional = self.clause in conditions or (bool(conditions) and self.clause.mood != "past")
        is_awaited = self.clause.link == "when" or self.text.startswith("une fois")
        is_granted = self.clause.link in ("if", "when") and has(self.scene.tokens, "change:agreed")
        is_open = (is_thought and not self.date_word) or is_conditional or is_awaited
        return (is_open and not is_granted) or has(self.tokens, "question")

    @property
    def is_doubted(self) -> bool:
        """A likely day is still news, and a likely ending is none."""
        before = self.scene.before(self.clause)[-1:]
        is_thought = self.clause.link in ("that", "") and any(_is_wish(each.verb) for each in before)
        return is_thought or has(self.tokens, "cue:doubt")

    @cached_property
    def is_ahead(self) -> bool:
        is_dated = any(token.date and (token.date.day or self.day) > self.day for token in self.tokens)
        is_meant = self.clause.mood in _AHEAD or any(
            self._wishes(token)
            for token in self.tokens
            if token is not self.clause.verb or self.clause.mood != "past"
        )
        return is_dated or (is_meant and not self.says("enclosed"))  # « Vous trouverez ci-joint »

    @cached_property
    def is_denied(self) -> bool:
        is_praise = any(
            token.is_("not") and token.is_("change:praised") for token in self.tokens
        )  # "not bad"
        return (self.clause.is_negated or has(self.tokens, *_DENIALS)) and not is_praise

    @property
    def is_a_consequence(self) -> bool:
        """ "…, so no slides", « pas de slides du coup »."""
        before = self.scene.text[: self.tokens[0].start].lower()
        return bool(_SO.search(before)) or self.tokens[-1].key in ("then", "du coup", "alors", "donc")

    @cached_property
    def is_awaiting(self) -> bool:
        return has(self.tokens, "cue:waiting", "change:awaited") or self.clause.sense == "wait"

    @cached_property
    def calls_off(self) -> bool:
        """Neither "it was not cancelled" nor "we should cancel it" does."""
        tokens, clause = self.tokens, self.clause
        cue = next((n for n, token in enumerate(tokens) if token.is_("change:cancelled")), None)
        if cue is None or any(t.is_("not") and not t.is_("change:cancelled") for t in tokens[: cue + 2]):
            return False
        if tokens[cue].key in ("another", "next", "l'") and at(tokens, cue - 1).is_("for"):
            return False  # "Renewed for another year"
        is_wished = clause.mood in ("should", "wish", "can") and not is_modal(tokens[cue])
        is_wished &= not (clause.mood == "can" and has(clause.subject, "known"))  # "Ann can drop it."
        return clause.is_negated or not (is_wished or tokens[cue].key in ("cancel", "annuler"))

    # Deeds

    @cached_property
    def deeds(self) -> list[Deed]:
        """A clause that tells of no deed may still show the thing to be there: "figures on the drive"."""
        is_soon = any(token.date and _SOON.match(token.key) for token in self.tokens)
        share = _SHARE.search(" ".join(token.key for token in self.tokens if not token.date))
        is_partial = self.says("unreal") or (share and (not share[1] or int(share[1]) < int(share[2])))
        if (
            self.is_supposed
            or self.is_doubted
            or is_soon
            or is_partial
            or (self.clause.sense == "owe" and self.clause.mood != "past")
        ):
            return []
        # A denial reaches the verb just before it, and all that follows.
        end = next((n - 2 for n, token in enumerate(self.tokens) if token.is_(*_DENIALS)), len(self.tokens))
        verbs = [self.deed_of(self.tokens[index]) for index in range(end) if self._took_place(index)]
        if self.is_denied:
            return verbs
        if self.scene.segment.box == "closed" and not (verbs or self.says("cancelled")):
            is_order = self.clause.mood == "bare" and self.clause.verb.forms
            return [self.deed_of(self.clause.verb) if is_order else Deed(NOTHING, "do", self.scene.speaker)]
        return [*verbs, *self._signs()] or list(self._state())

    def _state(self) -> Iterator[Deed]:
        clause = self.clause
        verb = NOTHING if clause.verb in self.nouns or not clause.verb.forms else clause.verb
        if self.is_ahead or self.is_awaiting or self.day_given(None) not in (None, self.day):
            return
        if may_be_past(verb) and clause.mood == "bare":  # "Put it in the post."
            yield self.deed_of(verb, "perhaps an order")
        is_present = clause.mood == "present" or verb.key == "have"
        if verb.forms and (not is_present or clause.sense in ("owe", "want", "pledge", "ask")):
            yield from [Deed(NOTHING, f"unclear, {clause.mood}")] * (clause.mood in ("past", "progressive"))
            return
        people = [(at(self.tokens, n - 1), token.party) for n, token in enumerate(self.tokens) if token.party]
        if senders := [name for before, name in people if before.key == "from"]:
            yield Deed(NOTHING, "points", senders[0])
        elif to := [name for before, name in people if before.is_("to", "with")]:
            yield Deed(NOTHING, "give" if self.says("earlier") else "is with", to=frozenset(to))
        elif clause.link == "arrow" and len(people) == len(self.tokens):
            yield Deed(NOTHING, "points", to=frozenset(name for _, name in people))
        elif verb.forms and clause.form.lemma not in ("be", "être"):
            has_it = clause.form.lemma in AUXILIARIES and has(clause.rest[:3], "article")
            yield self.deed_of(
                verb, "hold" if has_it else "present" if self.kind_of(verb) == "state" else "going on"
            )
        elif has(self.tokens, "place", "to"):
            yield Deed(NOTHING, "is somewhere")
        else:
            yield Deed(NOTHING, "a figure" if self.has_figure else "is so" if verb.forms else "no verb")

    def _wishes(self, token: Token) -> bool:
        """Neither "claim" in "tax claim filed" does, nor « vont » in « les bottes vont bien »."""
        is_plain = token is self.clause.verb and self.clause.sense == "life"
        return _is_wish(token) and token not in self.clause.subject and not is_plain

    def _took_place(self, index: int) -> bool:
        """Not a verb that is an adjective ("the signed lease"), a wish, or in the present."""
        token, before = self.tokens[index], self.tokens[:index]
        last = next((each for each in reversed(before) if not each.is_("adverb", "date", "filler")), NOTHING)
        if not may_be_past(token):
            is_achieved = any(each.is_("change:achieved") for each in before[-3:])
            is_coined = (
                at(self.tokens, index + 1).key == "'d" and is_thing(token) and not token.party
            )  # "intro'd"
            return is_coined or (
                is_achieved and any(f.tense in ("infinitive", "gerund") for f in token.forms)
            )
        is_in_a_name = (
            last.is_("of") or last.key == "compte" or (last.is_("article") and not last.is_("him", "it"))
        )
        if is_in_a_name or self.says("called_off") or any(map(self._wishes, before)):
            return False
        is_opening = last is NOTHING and self.clause.link == "start" and is_french(token)
        if (
            is_opening
            and re.search("[^é]es?$", token.text)
            and not at(self.tokens, index + 1).is_("clitic", "to")
        ):
            return False  # « Remise de chèques » and « affiche : » are nouns.
        if is_past(token) or AUXILIARIES & {form.lemma for form in last.forms}:
            return True
        is_dated = has(self.tokens, "date") and not (token.key == "fait" and is_thing(last))
        if is_dated or token.is_("cue:deliverable", "plain"):
            return False
        if not is_french(token):  # "Read the draft" is an order.
            return not last.is_("to") and (last is not NOTHING or not token.forms)
        is_present = last.is_("i", "we", "he", "clitic") or (last.party and not any(map(is_thing, before)))
        return not is_present and (self.scene.text.isascii() or not token.key.endswith(("e", "es")))

    def _signs(self) -> Iterator[Deed]:
        """With no verb in the past: « ci-joint le devis », « pneus ok », "Ann has the deck"."""
        is_letter = self.scene.genre == "mail" or self.scene.segment.is_quoted
        for cue, kind in _SIGNS.items():
            word = next((token for token in self.tokens if token.is_(f"change:{cue}")), None)
            if word and (is_letter if cue == "enclosed" else not self.is_ahead):
                deed = self.deed_of(word, kind := "receive" if is_letter and cue == "thanks" else kind)
                doer = deed.doer or (self.scene.speaker if cue in ("enclosed", "thanks") else None)
                yield Deed(word, kind, None if cue == "done" else doer, source=deed.source)
        if any(
            token.date and not token.date.past and token.date.day != self.day for token in self.scene.tokens
        ):
            return
        for index, token in enumerate(self.tokens if not self.is_ahead else ()):
            if token.is_("change:across") and (self.clause.mood == "none" or self.clause.verb in self.nouns):
                yield Deed(token, "leave", None, *self.complements(index))
            if any(
                form.tense == "gerund" and form.lemma in vocabulary().classes["use"] for form in token.forms
            ):
                yield self.deed_of(token)  # Whoever is reading a thing has it.
            kinds = [kind for cue, kind in _LAST_WORDS.items() if token.is_(f"change:{cue}")]
            if kinds and self._is_last_word(index):
                yield Deed(token, kinds[0], None, *self.complements(index))
            elif holder := self._holder(index):
                yield Deed(token, "hold", holder)

    def _is_last_word(self, index: int) -> bool:
        """« Pneus ok » and "price in", but not « ok pour jeudi » nor "call in"."""
        before = [token for token in self.tokens[:index] if not token.is_("adverb")]
        after = [
            token for token in self.tokens[index + 1 :] if not token.is_("adverb", "filler", "date", "mark")
        ]
        after = [token for token in after if not token.is_("change:done_last", "change:left_last")]
        ends = (
            not after
            or after[0].party
            or (
                (after[0].is_("from", "to") or (self.tokens[index].key == "back" and after[0].is_("with")))
                and at(after, 1).party
            )
        )
        if not before:
            return bool(ends) and self.clause.link in ("colon", "arrow", "dash")
        is_a_verb = self.clause.mood == "past" and (
            self.clause.subject or sum(not t.party for t in before) == 1
        )
        is_particle = is_a_verb or at(before, 1).is_("article")
        is_sent = self.clause.link == "arrow" and before[-1].party  # « devis → Inès ok »
        return bool(ends and (is_sent or any(map(is_thing, before)))) and not is_particle

    def _holder(self, index: int) -> str | None:
        """Who has the thing now: "Ann has the deck", « le plan est chez Tom »."""
        token, before = self.tokens[index], at(self.tokens, index - 1)
        index += at(self.tokens, index + 1).is_("adverb")
        after = at(self.tokens, index + 1)
        lemmas = {form.lemma for form in token.forms if form.tense == "present"}
        if (
            lemmas & {"have", "avoir"}
            and after.is_("article", "it")
            and after.key not in ("a", "an", "un", "une")
        ):
            return self.name(before)
        return (
            self.name(at(self.tokens, index + 2))
            if lemmas & {"be", "être"} and after.key in ("with", "chez")
            else None
        )

    # Days

    @cached_property
    def is_moving(self) -> bool:
        return self.says("moved", "postponed", "told") or self.clause.link == "arrow"

    @property
    def puts_off(self) -> bool:
        """ "Now" and "in the end" only do so beside a date."""
        return self.says("postponed") or (self.says("moved") and has(self.scene.tokens, "date"))

    @cached_property
    def date_word(self) -> Token | None:
        """The last day to come that the clause gives. It may only be a number: « décalé au 21 »."""
        for index, token in reversed(list(enumerate(self.tokens))):
            if token.date and token.date.day and not token.date.past:
                return token
            if self._day_of_month(index):
                return token
        return None

    @property
    def has_a_bare_weekday(self) -> bool:
        return bool(self.date_word and _WEEKDAY.search(self.date_word.key))

    def day_given(self, due: date | None) -> date | None:
        if word := self.date_word:
            return word.date.day if word.date else self._day_of_month(self.tokens.index(word))
        if self.is_moving and (month := _TO_A_MONTH.search(self.text)) and month[1] in MONTHS:
            return parse_date(f"in {month[1]}", self.day) or parse_date(f"en {month[1]}", self.day)
        said = _ONE_MORE.sub(lambda found: f"another {found[1] or 'a'} ", self.text)
        delay = (self.is_moving and _DELAY.search(said)) or _MORE.search(said)
        is_bought = self.clause.form.lemma in ("pay", "book", "renew", "sign")  # "Paid for another year"
        if not (delay and due) or is_bought:
            return None
        span = delay[delay.lastindex or 0]
        return parse_date(f"in {span}", due) or parse_date(f"dans {span}", due)

    def _day_of_month(self, index: int) -> date | None:
        opening = ["→"] if self.clause.link == "arrow" else []
        found = _DAY_OF_MONTH.search(" ".join([*opening, *(token.key for token in self.tokens[: index + 1])]))
        is_counted = is_thing(after := at(self.tokens, index + 1)) and not after.is_(
            "change:moved", "change:postponed"
        )
        if not found or is_counted or (found[1] and not self.is_moving):
            return None
        return parse_date(f"le {found[1] or found[2]}", self.day)


def _is_wish(token: Token) -> bool:
    if token.is_("plain", "cue:deliverable"):
        return False
    is_ahead = any(form.tense in ("future", "conditional") for form in token.forms)
    return is_ahead or (bool(token.forms) and bool(roots(token) & vocabulary().wishes))
