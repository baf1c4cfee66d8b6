"""An open commitment or task, as the words by which a later line may speak of it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, lru_cache

from obsigate.base.i18n import Language
from obsigate.language.names import initials, is_nickname, name_key
from obsigate.language.reader.likeness import (
    groups,
    hands_over,
    is_past,
    is_same_word,
    is_synonym,
    is_thing,
    is_vague,
    mark_cues,
    meanings,
    roots,
    senses,
    spellings,
    telling_words,
    vocabulary,
)
from obsigate.language.reader.model import ME, Context, Segment
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.parties import Cast
from obsigate.language.reader.tokens import NOTHING, Token, at, tokenize
from obsigate.language.text import (
    fold,
    guess_language,
    lexicon,
    words,
)

LONGEST = 300  # characters of a matter that are read
MOST_NEAR = 12  # matters that are tried for one sentence

_ARTICLES = lexicon("the le la les l de du")
_DAYS = lexicon("date dates dispo dispos disponibilites availability creneau creneaux slot slots rdv")
_KINDS = {
    "a booking": ("book",),
    "a thing to get": ("buy", "fetch", "find"),
    "a reading": ("read", "approve", "sign"),
    "a meeting": ("meet",),
}
_LEADING = lexicon("need must will have get go remember devoir falloir aller penser passer faire")


@dataclass(frozen=True, eq=False)
class Matter:
    text: str
    since: date
    context: Context
    names: tuple[str, ...] = ()  # of the other party. A task has none, and may name people in its text
    is_mine: bool = True  # the user is to do it
    due: date | None = None
    source: str = ""  # the sentence that it was taken from
    until: date | None = None  # when it was closed

    @cached_property
    def _read(self) -> tuple[list[Token], Language]:
        text, usual = self.text[:LONGEST], guess_language(self.source[:LONGEST]) or self.context.language
        tokens, found = tokenize(text, None, usual)
        mark_cues(tokens := Cast(self.context).mark(text, tokens))
        return tokens, found.language

    @property
    def tokens(self) -> list[Token]:
        return self._read[0]

    @property
    def language(self) -> Language:
        return self._read[1]

    # What is to be done

    @cached_property
    def verbs(self) -> list[Token]:
        """There may be none: « le devis » and "window schedule" only name the thing."""
        tokens, language = self._read
        is_an_order = language == "en" and not self.names and len(tokens) > 1  # "file accounts"
        is_an_order = is_an_order and any(form.tense == "infinitive" for form in tokens[0].forms)
        return [t for n, t in enumerate(tokens) if (is_an_order and not n) or _is_verb(tokens, n, language)]

    @cached_property
    def deeds(self) -> frozenset[str]:
        """The stems of its verbs, and of those that stand for them."""
        own = frozenset[str]().union(*map(roots, self.verbs))
        return own.union(*(family for family in vocabulary().families.values() if family & own))

    def has_verb(self, *families: str) -> bool:
        return any(roots(verb) & vocabulary().families[each] for verb in self.verbs for each in families)

    @property
    def is_an_answer(self) -> bool:
        is_its_name = not self.verbs and is_synonym(self.head, "answer")
        return is_its_name or (self.has_verb("write") and not self.has_verb("make"))

    def is_answered_by(self, letter: str) -> bool:
        """Whether a letter from whoever owes it is itself what was promised."""
        return self.is_an_answer and (self.is_named_in(letter) or not self.things)

    def is_named_in(self, text: str) -> bool:
        said = set(words(text))
        return any(is_same_word(term, word) for thing in self.things for term in thing for word in said)

    @property
    def is_a_contact(self) -> bool:
        return self.is_an_answer or self.has_verb("call") or self.head in ("call", "callback", "rappel")

    @property
    def is_handed_over(self) -> bool:
        return any(map(hands_over, self.verbs))

    @cached_property
    def kind(self) -> str:
        """What it takes to end it."""
        if self.has_verb("pay") and not self.has_verb("submit"):
            return "money"
        if self.has_verb("decide"):
            return "a decision"
        if self.is_a_contact and not self.has_verb("make"):
            return "a call or an answer"
        if self.is_handed_over or (self.names and (not self.verbs or self.has_verb("make", "buy", "do"))):
            return "a thing to hand over"
        found = (kind for kind, families in _KINDS.items() if self.has_verb(*families))
        return next(found, "work" if self.verbs else "a bare task")

    @property
    def is_settled_by_a_day(self) -> bool:
        """ "Dentist on the 20th" ends "book the dentist", and does not move it."""
        is_a_call_for_one = self.has_verb("call") and not self.people
        is_about_days = not _DAYS.isdisjoint(words(self.text[:LONGEST]))
        return self.kind in ("a booking", "a decision") or is_a_call_for_one or is_about_days

    @property
    def is_money(self) -> bool:
        return self.has_verb("pay") or any(is_synonym(term, "pay") for term in self.terms)

    @property
    def is_a_price(self) -> bool:
        return any(is_synonym(term, "quote") for term in self.terms)

    # Its things

    @cached_property
    def groups(self) -> list[list[Token]]:
        """The words of each thing. If its text names none (« promis pour lundi »), its sentence is used."""
        tokens = self.tokens
        verbs = [*self.verbs, *(t for n, t in enumerate(tokens) if _is_conjugated(t, at(tokens, n - 1)))]
        own = list(groups([NOTHING if t in verbs or self.is_party(t) else t for t in tokens]))
        if self.verbs or not self.source or not all(is_vague(token.key) for group in own for token in group):
            return own
        said = Cast(self.context).mark(
            text := self.source[:LONGEST], tokenize(text, self.since, self.language)[0]
        )
        return list(groups([NOTHING if t.forms or self.is_party(t) else t for t in said]))

    @cached_property
    def things(self) -> list[list[str]]:
        """The words of each thing that it names. The first is the thing itself."""
        return [[word for token in group for word in spellings(token)] for group in self.groups]

    @cached_property
    def steps(self) -> list[list[str]]:
        """The words of each thing to do, as in "call the dentist, pay the fine"."""
        tokens = self.tokens
        opening = [
            verb.start for verb in self.verbs if at(tokens, tokens.index(verb) - 1).is_("comma", "stop")
        ]
        found = defaultdict[int, list[str]](list)
        for group, thing in zip(self.groups, self.things, strict=True):
            found[bisect_left(opening, group[0].start)] += thing
        return list(found.values()) if len(self.verbs) > 1 and not self.names else []

    @cached_property
    def head(self) -> str:
        """The word for its kind of thing: "deck" in "pitch deck", « devis » in « devis toit »."""
        first = [word for word in next(iter(self.things), []) if not word.isdigit() and not is_vague(word)]
        return first[0 if self.language == "fr" else -1] if first else ""

    @cached_property
    def complements(self) -> dict[str, list[str]]:
        """Its other things, by the word that brings each in: "to Lisbon"."""
        tokens, found = self.tokens, dict[str, list[str]]()
        for group, thing in zip(self.groups[1:], self.things[1:], strict=True):
            before = reversed(tokens[: tokens.index(group[0]) if group[0] in tokens else 0])
            found[next((token.key for token in before if not token.is_("article")), "")] = thing
        return found

    @cached_property
    def terms(self) -> list[str]:
        """The words of its things, and its verb if a noun can be made of it: "renewal"."""
        verbs = vocabulary().verbs
        named = [
            fold(verb.forms[0].lemma if verb.forms else verb.key)
            for verb in self.verbs
            if roots(verb).isdisjoint(verbs["do"] | verbs["receive"] | vocabulary().wishes)
        ]
        joined = [each.replace("-", "") for each in re.findall(r"\b\w{1,2}-\w+", fold(self.text[:LONGEST]))]
        return [*(word for thing in self.things for word in thing), *named, *joined]  # "xray"

    @cached_property
    def acronyms(self) -> dict[str, list[str]]:
        """Each run of two to four words, by its first letters: « BDC »."""
        said = words(self.text[:LONGEST])
        runs = [said[start : start + count] for count in (2, 3, 4) for start in range(len(said) - count + 1)]
        runs += [[word for word in run if word not in _ARTICLES] for run in runs if run[1] in ("de", "du")]
        return {initials(run): run for run in runs if len(run) > 1 and len(run[0]) > 2 and len(run[-1]) > 2}

    def terms_like(self, token: Token) -> list[str]:
        """Those of its terms that a word may stand for."""
        last = fold(token.text.removesuffix("s")).rpartition(" ")[2]
        if token.text.removesuffix("s")[-1:].isupper() and last in self.acronyms:
            return self.acronyms[last]
        if len(token.key) < 5 and (token.forms or token.is_("role", "plain")):  # "Man" is not "manual".
            return [term for term in self.terms if stem(term) == stem(token.key)]
        said = spellings(token)
        return [term for term in self.terms if any(is_same_word(term, word) for word in said)]

    def terms_for(self, token: Token) -> list[str]:
        """The same, or else those of which it is another name."""
        return self.terms_like(token) or [term for term in self.terms if is_synonym(term, token.key)]

    @cached_property
    def background(self) -> frozenset[str]:
        """The stems of its text and its sentence. A later line may repeat them, and still be about it."""
        return frozenset(map(stem, words(f"{self.text[:LONGEST]} {self.source[:LONGEST]}")))

    # Its people

    @cached_property
    def people(self) -> list[list[str]]:
        named = (token.party for token in self.tokens if token.is_("known") and token.party != ME)
        return [said for name in self.names or named if name and (said := _name_words(name))]

    def is_party(self, token: Token) -> bool:
        """Whether a word names the other party, who may be "the print shop"."""
        if token.party:
            return self.answers_to(token.party)
        return token.is_content and not token.forms and any(token.key in each for each in self.people)

    def answers_to(self, name: str) -> bool:
        """By first name, surname or initials. « Marie Dupont » is not Marie Lefèvre."""
        said = _name_words(name) if self.people else []
        return bool(said) and any(
            all(word in full or (len(word) == 1 and word in initials(full)) for word in said)
            or (name.isupper() and len(full) > 1 and "".join(said) in initials(full))
            or (len(full) == 1 and full[0] in said)
            or (len(said) == 1 and is_nickname(said[0], full[0]) and not self.context.known(name))
            for full in self.people
        )


class Matters:
    """Many matters, of which a sentence can only speak of a few."""

    def __init__(self, matters: Sequence[Matter]) -> None:
        self._all = matters
        self._terms = defaultdict[str, defaultdict[str, list[Matter]]](lambda: defaultdict(list))
        self._others = defaultdict[str, list[Matter]](list)  # by initials, names and meanings
        for matter in matters:
            for term in matter.terms:
                self._terms[term[0]][term].append(matter)
            alike = (meaning for term in matter.terms for meaning in meanings(term))
            names = (word for name in matter.people for word in (*name, initials(name)))
            for key in (*alike, *matter.acronyms, *names):
                self._others[key].append(matter)
        self._by_word, self._by_name = cache(self._with_word), cache(self._with_name)

    def concerning(self, segments: Sequence[Segment]) -> list[Segment]:
        """Those that share a word with a matter, and those that may go on about it with a pronoun."""

        def shares(each: Segment) -> bool:
            said = (each.text, *each.above[-1:], each.about, each.speaker, each.addressee, *each.owners)
            return any(map(self._by_word, telling_words(" ".join(filter(None, said)))))

        found = [bool(self._all) and shares(each) for each in segments]
        return [each for index, each in enumerate(segments) if any(found[max(index - 1, 0) : index + 1])]

    def near(self, tokens: Sequence[Token], names: Iterable[str]) -> list[Matter]:
        found = [
            self._by_word(word)
            for token in tokens
            if token.is_content or is_thing(token)
            for word in spellings(token)
        ]
        found += [self._by_name(name) for name in (*names, *(token.party for token in tokens if token.party))]
        shared = Counter(matter for each in found for matter in dict.fromkeys(each))
        return [matter for matter, _ in shared.most_common(MOST_NEAR)]

    def _with_word(self, word: str) -> list[Matter]:
        alike = [each for term, each in self._terms.get(word[:1], {}).items() if is_same_word(term, word)]
        return [
            matter
            for each in (
                *alike,
                *(self._others.get(key, []) for key in (word, word.removesuffix("s"), *meanings(word))),
            )
            for matter in each
        ]

    def _with_name(self, name: str) -> list[Matter]:
        return [matter for matter in self._all if matter.answers_to(name)]


def _is_conjugated(token: Token, before: Token) -> bool:
    """A matter may be a whole sentence, whose verbs name nothing."""
    if not token.forms or before.is_("article", "of"):
        return False
    return before.is_("i", "we", "he", "clitic") or bool(senses(token) & {"say", "pledge", "want", "arrive"})


def _is_verb(tokens: Sequence[Token], index: int, language: Language) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    is_told = token.is_("change:told") and index > 0
    if not token.is_("word") or not token.is_content or token.party or is_past(token) or is_told:
        return False
    is_first = all(
        not each.is_content or each.party or _LEADING & {form.lemma for form in each.forms}
        for each in tokens[:index]
    )
    takes_object = after.is_("article", "me", "him", "it", "particle", "known") and not after.is_("of")
    if language == "en":
        opens = (is_first and not before.is_("article")) or before.is_("to", "mark", "and")
        is_noun = token.is_("cue:deliverable", "plain") or not token.forms or (after is NOTHING and index > 0)
        return opens and (takes_object or not is_noun)
    if before.is_("article") and not before.is_("clitic"):
        return False
    if token.forms:
        is_plain = any(form.tense in ("infinitive", "future") for form in token.forms)
        is_plain |= all(form.tense == "subjunctive" for form in token.forms)
        return (
            is_plain
            or before.is_("i")
            or (is_first and not before.is_("article") and (takes_object or before.is_("clitic")))
        )
    return is_first and token.key.endswith(("er", "ir")) and not (token.is_("plain") or before.is_("article"))


@lru_cache(maxsize=1024)
def _name_words(name: str) -> list[str]:
    key = name_key(name.strip("[]").rpartition("/")[2].removesuffix(".md"))
    return [word for word in key.split() if word not in _ARTICLES]
