"""Finding each clause's subject, and so where its verbs start."""

from obsigate.language.reader.clauses import (
    PREPOSITIONS,
    PRONOUNS,
    Clause,
    cut,
    is_finite,
    is_modal,
    only_opens,
)
from obsigate.language.reader.lexicon import Lexicon
from obsigate.language.reader.parties import Cast, listed
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.reader.verbs import FRAMES, INFINITIVE, Verb, VerbFinder

_LONGEST_SUBJECT = 8


def parse(tokens: list[Token], lexicon: Lexicon, people: Cast) -> list[Clause]:
    clauses = list(cut(tokens, lexicon))
    for clause in clauses:
        _Parser(clause, people).parse()
    return clauses


class _Parser(VerbFinder):
    def __init__(self, clause: Clause, people: Cast) -> None:
        super().__init__(clause)
        self._people = people

    def parse(self) -> None:
        tokens = self._tokens
        start = next((index for index, token in enumerate(tokens) if not only_opens([token])), None)
        if start is None:
            return
        start += tokens[start].key == "moi" and at(tokens, start + 1).is_("i")
        if is_modal(tokens[start]) and at(tokens, start + 1).is_("you", "i", "we", "someone"):
            is_question = not self._is_french or tokens[start + 1].start == tokens[start].end + 1
            if is_question and tokens[start + 1].key != "nous":  # "could you", « peux-tu »
                tokens[start : start + 2] = tokens[start + 1], tokens[start]
        end = self._end_of_subject(start)
        if end is not None and (verb := self._first_verb(end, tokens[start:end])):
            self._clause.subject = tokens[start:end]
            while following := self._next_verb(verb, end):
                verb = following
            self._describe(verb, end)

    def _end_of_subject(self, start: int) -> int | None:
        """`start` if the verb has no subject, and None if there is no verb."""
        first = self._tokens[start]
        is_object = first.key in ("nous", "vous") and self._verb_at(start + 1, INFINITIVE)
        if (first.is_(*PRONOUNS, "someone") and not is_object) or first.key.startswith("s'il"):
            return start + 1
        if (
            first.is_("everyone", "it") or (first.key == "us" and self._at(start + 1).key == "to")
        ) and self._is_predicate(start + 1):
            return start + 1
        if not first.party and self._only_a_person_does(start + 1):
            self._people.guess(first)
        if (end := listed(self._tokens, start)[1]) > start and self._is_predicate(end):
            return end
        if (finite := self._first_finite(start)) is not None:
            return finite
        if self._opens_with_verb(start):
            return start
        return next(filter(self._follows_a_noun, range(start + 1, start + _LONGEST_SUBJECT)), None)

    def _is_predicate(self, index: int) -> bool:
        """Whether what starts here is said of the name before it."""
        if self._at(index).key == "to":
            return bool(self._verb_at(index + 1, INFINITIVE, guess=True))
        if self._at(index).key == "'s":
            return not self._is_possessive(index)
        verb = self._verb_at(index, guess=True)
        if verb is None or not verb.form.is_guess:
            is_a_noun = verb and verb.form.tense == "infinitive" and not self._is_french  # "VAT claim filed"
            is_last = self._at(index + 1) is self._tokens[-1] and self._at(index + 1).key.endswith("ed")
            return verb is not None and not (is_a_noun and is_last)
        if verb.form.tense == "past" and self._at(index - 1).is_("known"):  # "Ann apologised"
            return True
        takes_object = verb.form.tense == "present" and self._at(verb.at + 1).is_("article")
        return takes_object or verb.form.tense == "future" or has(self._tokens[index : verb.at], "me", "thee")

    def _is_possessive(self, index: int) -> bool:
        """ "Ann's answer", and not "Ann's sending it"."""
        following = self._at(index + 1)
        is_verb = following.is_("set_verb") or self._verb_at(index + 1, ("gerund", "participle"), guess=True)
        is_noun = self._at(index - 1).is_content
        return self._at(index).key == "'s" and is_noun and following.is_content and not is_verb

    def _only_a_person_does(self, index: int) -> bool:
        if self._at(index).key == "to":
            return bool(self._verb_at(index + 1, INFINITIVE))
        verb = self._verb_at(
            index + (self._at(index).key in ("is", "'s") and self._at(index + 1).key[:2] == "go")
        )
        if verb is None:
            return False
        form, sense = verb.form, self._sense(verb)
        agrees = any(each.third_person for each in self._at(verb.at).forms)
        hands_over = sense in ("give", "work") and agrees and self._at(verb.at + 1).is_("article", "me")
        return (
            (form.lemma in ("will", "go", "aller", "devoir", "owe") and self._at(verb.at).key != "due")
            or form.tense == "future"
            or has(self._tokens[index : verb.at], "me")
            or sense in ("pledge", "offer", "say", "take")
            or hands_over
        )

    def _first_finite(self, start: int) -> int | None:
        """Where the verb is in "book clubs are fun", whose first word could have been one."""
        first, second = self._at(start), self._at(start + 1)
        is_pronoun = first.is_("clitic", "ne", "not") and not first.is_("article")
        takes_object = first.forms and (second.is_("article", "it", "particle", "me", "him") or second.party)
        if is_finite(first) or is_pronoun or takes_object:
            return None
        for index in range(start + 1, start + _LONGEST_SUBJECT):
            token = self._at(index)
            if (token.key in self._markers and self._at(index + 1).forms) or token.is_("not"):
                break
            before = self._at(index - 1)
            if token.is_("cue:happens") and before.is_content and not before.party:  # "order ships Monday"
                return index
            if is_finite(token) and not (before.is_("article") and not self._is_french):
                while self._at(index - 1).is_("clitic", "ne") and index > start + 1:
                    index -= 1
                return index
        return None

    def _opens_with_verb(self, start: int) -> bool:
        first = self._tokens[start]
        if first.key == self._to and self._verb_at(start + 1, INFINITIVE, guess=self._has_object(start + 1)):
            return True
        verb = self._verb_at(start, guess=True)
        if verb is None or (
            first.is_("article")
            and not is_modal(self._at(verb.at))
            and verb.form.tense not in ("infinitive", "future")
        ):
            return False
        form, following = verb.form, self._at(verb.at + 1)
        if (form.agrees and verb.at == start and not following.is_("article")) or self._is_sent_on(verb.at):
            return False
        if form.is_guess:
            is_plain = form.tense == "future" or (form.tense == "infinitive" and self._is_french)
            has_object = following.is_("article", "him", "me", "known", "particle") and not following.is_(
                "of", "to"
            )
            return is_plain or has_object
        if self._is_french and form.tense == "present" and verb.at == start:  # « Relance client » is a noun
            is_order = following.is_("article", "clitic", "me", "to", "known") and not following.is_("of")
            is_order &= not (following.key == "a" and self._verb_at(verb.at + 2, INFINITIVE))
            return is_order or form.lemma in self._lexicon.helpers or self._sense(verb) in FRAMES
        if self._is_french or form.lemma == "let":
            return True
        is_past = any(each.tense == "past" for each in following.forms[:1])  # "estimate came in"
        is_subject = following.is_("role", "plain") and self._is_assigned(verb.at + 2) and not following.forms
        return not (following.is_("of") or following.key == "'s" or is_past or is_subject)

    def _has_object(self, index: int) -> bool:
        return self._at(index + 1).is_("article", "particle") and not self._is_french

    def _is_assigned(self, index: int) -> bool:
        """Whether "to deliver the boards" starts here."""
        return self._at(index).key == "to" and bool(self._at(index + 1).forms) and self._has_object(index + 1)

    def _is_sent_on(self, index: int) -> bool:
        """In "reports back to Ann" and "back to me" there is a thing or nothing, but no verb."""
        token, following = self._at(index), self._at(index + 1)
        if token.key == "back":
            return not has(self._tokens[index + 1 : index + 4], "particle")
        if following.key not in ("back", "over") or not self._at(index + 2).is_("to"):
            return False
        is_moved = self._sense(Verb(index, token.forms[0])) != "work" if token.forms else False
        return token.key.endswith("s") or not is_moved

    def _follows_a_noun(self, index: int) -> bool:
        token, before = self._at(index), self._at(index - 1)
        if self._is_french and token.text == "a" and self._verb_at(index + 1, ("participle",)):
            return True
        if token.key == self._to:
            return bool(self._verb_at(index + 1, INFINITIVE))
        if (self._is_french and token.is_("me", "thee")) or token.key == "'s":
            return self._is_predicate(index)
        verb = self._verb_at(index, ("present", "future")) if before.is_("role") else None
        if verb and self._at(verb.at + 1).is_("date"):  # « la compta le passe mardi »
            return True
        if not token.forms or before.is_("article", *PREPOSITIONS) or self._is_sent_on(index):
            return False
        if token.forms[0].agrees and self._at(index + 1).is_content:
            return False
        is_personal = self._sense(Verb(index, token.forms[0])) in ("want", "pledge", "say", "owe", "wait")
        takes_object = self._at(index + 1).is_("article", "me", "to", "of", "him") or is_personal
        agrees = before.is_("role") or any(form.third_person for form in token.forms)
        noun = self._at(index - 2) if before.is_("adverb") else before  # "guests mostly want to walk"
        agrees |= is_personal and self._at(index + 1).key == "to" and noun.is_content and noun.key[-1:] == "s"
        if before.is_("role") and token.forms[0].tense == "gerund":
            return True
        return token.forms[0].tense in ("past", "participle") or (takes_object and agrees)
