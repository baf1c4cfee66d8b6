"""A deed: what kind of thing a word says was done, by whom, and to whom."""

from dataclasses import dataclass

from obsigate.language.reader.clauses import Clause, is_modal
from obsigate.language.reader.lexicon import lexicon_of
from obsigate.language.reader.likeness import (
    is_french,
    is_thing,
    may_be_past,
    roots,
    senses,
    vocabulary,
)
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import NOTHING, Token, at, has

SOMEBODY = "?"  # "he", or nobody at all in « m'a rendu la scie », when the text does not say who
AUXILIARIES = {"avoir", "être", "have", "be"}

_SENSES = {"give": "give", "work": "work", "take": "work", "reach": "serve", "contact": "talk", "say": "talk"}
_SENSES |= dict.fromkeys(("pledge", "offer", "ask", "talk"), "talk")
_SENSES |= dict.fromkeys(("state", "life", "want", "wait", "owe", "know", "believe", "idiom"), "state")


@dataclass(frozen=True)
class Deed:
    word: Token
    kind: str  # a class of verbs, or what stands for one
    doer: str | None = None  # None if it is not said, as in « devis envoyé »
    to: frozenset[str] = frozenset()
    source: frozenset[str] = frozenset()  # from whom, or whose it was
    is_a_verb: bool = False

    @property
    def family(self) -> str:
        if self.is_a_delivery or self.kind in ("do", "finish", "ok"):
            return "an ending"
        if self.kind in ("begin", "talk", "going on"):
            return "a step"
        return "a deed" if self.is_a_verb else "a state"

    @property
    def is_a_delivery(self) -> bool:
        return self.kind in ("give", "receive", "arrive", "leave", "hold", "pay", "points")


class DeedFinder:
    """Who does what to whom in one clause."""

    def __init__(self, clause: Clause, scene: Scene) -> None:
        self.clause, self.scene, self.tokens = clause, scene, clause.tokens

    def deed_of(self, word: Token, kind: str | None = None) -> Deed:
        index = self.tokens.index(word)
        is_a_verb, kind = kind is None, kind or self.kind_of(word)
        return Deed(word, kind, self._doer(index), *self.complements(index), is_a_verb)

    def kind_of(self, verb: Token) -> str:
        if verb.is_("change:cancelled") and not has(self.tokens, "particle", "place", "to", "with"):
            return "begin"  # "We dropped the plan."
        if verb.is_("change:came") or has(self.tokens, "change:across"):
            return "arrive" if verb.is_("change:came") else "give"
        forms = verb.forms or lexicon_of("en").forms(verb.key, verb.key)
        lemmas = set() if verb.is_("change:call", "change:reply") else {form.lemma for form in forms}
        if listed := [kind for kind, verbs in vocabulary().classes.items() if lemmas & verbs]:
            return listed[0]
        if roots(verb) & (vocabulary().families["call"] | vocabulary().families["write"]):
            return "talk"
        said = {self.clause.sense} if verb is self.clause.verb and verb.forms else senses(verb)
        return next((kind for sense, kind in _SENSES.items() if sense in said), "unknown")

    def name(self, token: Token) -> str | None:
        if token.is_("i", "we", "me"):
            return self.scene.speaker
        if token.is_("you", "thee"):
            return self.scene.addressee
        if token.is_("he") or (token.is_("him") and not token.is_("article") and token.key != "them"):
            return next(iter(self.scene.antecedent(self.clause).names), SOMEBODY)
        return token.party if token.is_("known") else token.text if token.is_("role") else None

    def _doer(self, index: int) -> str | None:
        tokens, verb = self.tokens, self.tokens[index]
        for position in range(index, len(tokens)):
            if tokens[position].key in ("par", "by") and (name := self.name(at(tokens, position + 1))):
                return name
        start = index
        while start and _leads_to_verb(tokens[start - 1], is_first=start == 1):
            start -= 1
        lemmas = {form.lemma for token in tokens[start:index] for form in token.forms}
        is_reflexive = any(token.key in ("se", "s'") for token in tokens[start:index])
        is_helped = (
            bool(lemmas & {"avoir", "venir"})
            or is_reflexive
            or not is_french(verb)
            or not may_be_past(verb)
            or verb.is_("change:thanks")
        )
        is_passive = (
            bool(lemmas & {"be", "être"})
            and not is_reflexive
            and not roots(verb) & vocabulary().verbs["arrive"]
        )
        subject = next((token for token in reversed(tokens[:start]) if not token.is_("and")), NOTHING)
        if subject.is_("i", "we", "you", "he"):
            is_served = is_passive and may_be_past(verb) and self.kind_of(verb) in ("pay", "give")
            return None if is_served else self.name(subject)  # "I was paid."
        if verb.is_("mark"):  # ✅
            return None
        if subject is NOTHING or may_be_past(subject):
            return self._unsaid_doer(start, index)
        # In « devis Inès reçu » and "Ann's notes came", the name only says which thing.
        is_label = any(
            is_thing(token) and not token.is_("named") for token in tokens[: tokens.index(subject)]
        )
        has_object = any(is_thing(token) or token.is_("me", "it") for token in tokens[index + 1 :])
        if is_label or is_passive or not is_helped or (subject.is_("role") and not (has_object or lemmas)):
            return None
        return self.name(subject) or (subject.party if subject.is_("named") and has_object else None)

    def _unsaid_doer(self, start: int, index: int) -> str | None:
        if has(self.tokens[start:index], "me") and self.tokens[start].key != "nous":
            return self.scene.speaker if any(token.key == "suis" for token in self.tokens) else SOMEBODY
        if self.clause.link in ("and", "but", "comma") and (shared := self.scene.subject(self.clause).names):
            return shared[0]
        has_object = any(is_thing(token) or token.party for token in self.tokens[index + 1 :])
        is_opening = self.clause.link in ("start", "comma") and self.scene.segment.about is None
        return self.scene.speaker if has_object and is_opening else None

    def complements(self, index: int) -> tuple[frozenset[str], frozenset[str]]:
        tokens = self.tokens
        pronouns = [token for token in tokens[1:index] if token.is_("clitic") and not token.is_("article")]
        roles = {"to": set(map(self.name, pronouns)), "source": set(), "elsewhere": set()}
        role = "to"
        for position, token in enumerate(tokens):
            before = tokens[max(position - 2, 0) : position]
            is_from = any(each.key == "from" for each in before)
            is_pointed = is_from or has(before, "to") or (token.is_("role") and has(before, "of"))
            name = self.name(token) if token.is_("known", "me", "him", "thee") or is_pointed else None
            name = name or (token.party if has(before[-1:], "to") else None)
            if name and (at(tokens, position + 1).key == "'s" or is_from or has(before[-1:], "of")):
                roles["source"].add(name)
            elif name and position > index:
                roles[role].add(name)
            elif position > index and token.is_("to", "with", "of", "from", "for", "place", "preposition"):
                role = (
                    "to"
                    if token.is_("to", "with", "particle")
                    else "source"
                    if token.is_("for")
                    else "elsewhere"
                )
        return frozenset(filter(None, roles["to"])), frozenset(filter(None, roles["source"]))


def _leads_to_verb(token: Token, *, is_first: bool) -> bool:
    """Whether a word can stand between a verb and its subject."""
    if token.is_("i", "he", "you", "we") and (is_first or not token.is_("clitic")):
        return False
    is_helper = is_modal(token) or bool(AUXILIARIES & {form.lemma for form in token.forms})
    return (
        is_helper
        or "say" in senses(token)
        or token.is_("adverb", "date", "filler", "clitic", "change:achieved")
    )
