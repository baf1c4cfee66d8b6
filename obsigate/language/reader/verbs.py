"""Following "will have to send" to the verb that matters, and giving the clause its mood."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from obsigate.language.reader.clauses import (
    PRONOUNS,
    Clause,
    Mood,
)
from obsigate.language.reader.morphology import Form, guessed_forms
from obsigate.language.reader.tokens import Token, at, has

FORGETTING = ("forget", "miss", "oublier", "rater")
FRAMES = ("pledge", "offer", "ask", "remind", "wait", "take", "want")
_MOODS: dict[str, Mood] = {
    "future": "future",
    "conditional": "would",
    "infinitive": "bare",
    "gerund": "progressive",
    "imperfect": "past",
    "past": "past",
    "participle": "past",
}
_AFTER_WOULD: dict[str, Mood] = {"duty": "should", "future": "would", "can": "can"}
_AFTER_PAST: dict[str, Mood] = {"future": "would", "duty": "was_due"}
_ONESELF = ("se", "s'", "me", "m'", "te", "t'", "nous", "vous")
INFINITIVE = ("infinitive",)


class Verb(NamedTuple):
    at: int
    form: Form
    mood: Mood = "none"


class VerbFinder:
    def __init__(self, clause: Clause) -> None:
        self._clause, self._tokens = clause, list(clause.tokens)
        self._lexicon, self._is_french = clause.lexicon, clause.lexicon.language == "fr"
        self._to = "a" if self._is_french else "to"
        self._markers = ("a", "de", "d'") if self._is_french else ("to",)  # before an infinitive

    def _at(self, index: int) -> Token:
        return at(self._tokens, index)

    def _verb_at(self, index: int, tenses: Sequence[str] = (), *, guess: bool = False) -> Verb | None:
        """The verb that comes next, after any adverbs and pronouns, if it can have one of these tenses."""
        while (token := self._at(index)).is_("adverb", "not", "ne", "date", "filler", "clitic"):
            if token.is_("article") and guess and not self._at(index + 1).forms:
                break
            index += 1
        forms = token.forms
        if not forms and guess and token.tags == {"word"} and (token.text[index == 0 :].islower()):
            forms = guessed_forms(token.text.lower(), self._lexicon.language)
        return next((Verb(index, form) for form in forms if not tenses or form.tense in tenses), None)

    def _sense(self, verb: Verb) -> str:
        following = ["" if token.party else token.key for token in self._tokens[verb.at + 1 : verb.at + 7]]
        sense = self._lexicon.sense(verb.form.lemma, following)
        if sense == "idiom" and self._ends_in_a_document(verb):  # "send the packing list"
            sense = self._lexicon.sense(verb.form.lemma, [])
        is_reflexive = any(token.key in _ONESELF for token in self._tokens[max(0, verb.at - 4) : verb.at])
        # « Il se charge du dossier », but « il charge le camion » and « en charge du dossier ».
        is_plain = sense == "take" and self._is_french and verb.form.lemma != "prendre" and not is_reflexive
        return "other" if is_plain else sense

    def _ends_in_a_document(self, verb: Verb) -> bool:
        """Whether the word that makes an idiom only describes the next one."""
        rest = self._tokens[verb.at + 1 : verb.at + 7]
        return any(
            following.is_("cue:deliverable") and self._lexicon.sense(verb.form.lemma, [token.key]) == "idiom"
            for token, following in pairwise(rest)
        )

    def _first_verb(self, index: int, subject: list[Token]) -> Verb | None:
        if self._at(index).key == self._to and (verb := self._verb_at(index + 1, INFINITIVE, guess=True)):
            if self._is_french:
                return verb._replace(mood="pending")
            is_person = subject and (subject[-1].party or subject[-1].is_("everyone", "role", "me"))
            return verb._replace(
                mood="assigned"
                if is_person
                else "pending"
                if subject
                else "assigned"
                if self._clause.link == "colon"
                else "wish"
            )
        if not subject:
            is_told = self._at(index).key in ("dit", "promis", "fait", "pris", "mis", "ecrit")
            tenses: Sequence[str] = ("participle",) if is_told else INFINITIVE
        elif not self._is_french:
            tenses = ("present", "past", "conditional", "gerund")
        elif (
            subject[-1].party
            or subject[-1].is_(*PRONOUNS)
            or self._at(index).is_("clitic")
            or subject[-1].is_("role")
            or self._at(index + 1).is_("article", "to", "of")
        ):
            tenses = ("present", "future", "conditional", "imperfect", "subjunctive")
        else:  # « devis envoye », without its accent
            tenses = ("participle", "future")
        verb = self._verb_at(index, tenses, guess=True) or self._verb_at(index, guess=True)
        if verb is None:
            return None
        mood = _MOODS.get(verb.form.tense, "present")
        return verb._replace(mood="future" if verb.form.lemma == "will" and mood != "would" else mood)

    def _next_verb(self, verb: Verb, start: int) -> Verb | None:
        lemma = verb.form.lemma
        after = verb.at + 1
        while self._at(after).is_("adverb", "not", "date", "filler"):
            after += 1
        if lemma == "mind" and (gerund := self._verb_at(after, ("gerund",))):
            return gerund._replace(mood="can")
        if lemma == "let":
            return self._after_let(after)
        if lemma in ("be", "have", "être", "avoir") and (following := self._after_auxiliary(verb, after)):
            return following
        if lemma in self._lexicon.helpers and (following := self._after_helper(verb, after, start)):
            return following
        return None if self._clause.frame else self._after_frame(verb)

    def _after_let(self, after: int) -> Verb | None:
        pronoun, verb = self._at(after), self._verb_at(after + 1, INFINITIVE)
        if pronoun.key not in ("me", "'s", "us") or verb is None or verb.form.lemma in ("know", "have"):
            return None
        pronoun.tags.add("i" if pronoun.key == "me" else "we")
        self._clause.subject = [pronoun]
        return verb._replace(mood="future")

    def _after_auxiliary(self, verb: Verb, after: int) -> Verb | None:
        token, is_be = self._at(after), verb.form.lemma in ("be", "être")
        if token.forms and token.is_("set_verb"):  # "is supposed to", « est d'accord pour »
            mood = "future" if token.forms[0].lemma == "will" else "present"
            return Verb(after, token.forms[0], "past" if verb.mood == "past" else cast(Mood, mood))
        if is_be and token.key == self._to and (following := self._verb_at(after + 1, INFINITIVE)):
            is_person = not self._is_french and has(self._clause.subject, *PRONOUNS, "known")
            if not (self._is_french or is_person or following.form.lemma == "be"):  # "the aim is to save"
                return None
            return following._replace(
                mood="past" if verb.mood == "past" else "assigned" if is_person else "pending"
            )
        if verb.form.lemma == "be" and (following := self._verb_at(after, ("gerund",), guess=True)):
            return following._replace(mood="progressive" if verb.mood == "present" else verb.mood)
        following = self._verb_at(after, ("participle",), guess=True)
        if following is None or (following.at > after and token.is_("article")):
            return None
        if not is_be and verb.mood in ("future", "would"):  # "will have finished", "will have revised plans"
            return None if self._at(following.at + 1).is_content else following._replace(mood=verb.mood)
        self._clause.is_passive = is_be and verb.mood not in ("present", "past")
        return following._replace(
            mood=verb.mood if self._clause.is_passive or verb.mood == "should" else "past"
        )

    def _after_helper(self, verb: Verb, after: int, start: int) -> Verb | None:
        lemma = verb.form.lemma
        has_marker = self._at(after).key in self._markers
        if lemma == "need" and (gerund := self._verb_at(after, ("gerund",))):  # "the tap needs fixing"
            return gerund._replace(mood="pending")
        is_direct = (
            lemma not in ("avoir", "rester")
            if self._is_french
            else lemma in ("will", "must", "can", "might", "do")
        )
        may_guess = lemma != "do" and (has_marker or lemma not in ("passer", "repasser"))
        following = self._verb_at(after + has_marker, INFINITIVE, guess=may_guess)
        if following is None or not (has_marker or is_direct):
            return None
        if lemma == "venir" and not has_marker and self._sense(following) == "contact":  # a visit
            return None
        is_denied = has(self._tokens[start : following.at], "not")
        return following._replace(mood=_helped(verb, self._lexicon.helpers[lemma], has_marker, is_denied))

    def _after_frame(self, verb: Verb) -> Verb | None:
        """ "Promised Ann to call", « demandé à Tom de venir », "have Sam check it"."""
        sense, causes = (
            self._sense(verb),
            verb.form.lemma in ("have", "get") and bool(self._at(verb.at + 1).party),
        )
        if verb.form.lemma == "rappeler" and self._at(verb.at - 1).is_("me") and verb.mood == "bare":
            sense = "remind"  # « me rappeler de… »
        if sense not in FRAMES and not causes:
            return None
        holds_marker = self._at(verb.at).is_("set_verb") or (causes and verb.form.lemma == "have")
        for marker in range(verb.at + 1, verb.at + 7):
            key = self._at(marker).key
            if key in self._markers or (key == "pour" and sense == "offer"):
                tenses = INFINITIVE if causes else ("infinitive", "gerund")
                following = self._verb_at(marker + 1, tenses, guess=key != "a" and not causes)
            else:
                following = (
                    self._verb_at(marker, INFINITIVE) if holds_marker and marker < verb.at + 3 else None
                )
            if following and (
                self._is_french or not following.form.is_guess or self._at(following.at + 1).is_("article")
            ):
                self._clause.frame = "ask" if causes else sense
                self._clause.framed += self._tokens[verb.at + 1 : marker]
                return following._replace(mood=verb.mood)
        return None

    def _describe(self, verb: Verb, start: int) -> None:
        clause, tokens = self._clause, self._tokens
        helping = tokens[start : verb.at]
        near = verb.at
        while near > start and tokens[near - 1].is_("clitic", "adverb"):
            near -= 1
        clause.verb, clause.form, clause.mood = tokens[verb.at], verb.form, verb.mood
        clause.sense, clause.rest = self._sense(verb), tokens[verb.at + 1 :]
        clause.clitics = [token for token in tokens[near : verb.at] if token.is_("clitic")]
        clause.framed += [token for token in tokens[start:near] if token.is_("clitic")]
        is_denied = has([*helping, *clause.rest[:1]], "not") or (
            has(helping, "ne") and any(token.is_("not") or token.key == "plus" for token in clause.rest[:2])
        )
        if (is_denied and verb.form.lemma in FORGETTING and not clause.subject) or (
            verb.form.lemma == "penser" and verb.mood in ("bare", "duty") and self._at(verb.at + 1).is_("to")
        ):
            clause.mood, clause.sense = "remember", "work"
        is_only_late = any(
            token.date and token.key.startswith(("until", "till", "avant")) for token in clause.rest
        )
        clause.is_negated = is_denied and clause.mood != "remember" and not is_only_late


def _helped(helper: Verb, meaning: str, has_marker: bool, is_denied: bool) -> Mood:
    """The mood of a verb, from that of its helper and the helper's own meaning."""
    mood, lemma = helper.mood, helper.form.lemma
    if meaning == "forget":
        return "remember" if is_denied else "was_due"
    if meaning == "same":
        return "past" if lemma == "venir" and has_marker else mood
    if meaning == "remember":
        return "remember" if lemma == "remember" or has_marker else "wish"
    if mood == "past":
        return (
            "plan"
            if meaning == "plan" and helper.form.tense == "participle"
            else _AFTER_PAST.get(meaning, mood)
        )
    if mood == "would":
        return _AFTER_WOULD.get(meaning, "wish")
    is_movement = lemma in ("aller", "go") and mood not in ("present", "progressive")
    return (
        mood
        if is_movement or mood in ("wish", "should") or (meaning, mood) == ("can", "future")
        else cast(Mood, meaning)
    )
