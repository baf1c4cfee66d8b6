"""Cutting a sentence into clauses, which notes and speech often run together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from obsigate.language.reader.lexicon import Lexicon
from obsigate.language.reader.morphology import Form
from obsigate.language.reader.parties import listed
from obsigate.language.reader.tokens import NOTHING, Token, at, has

# bare: an infinitive or an order. assigned: "Omar to check". pending: « devis à envoyer ». none: no verb.
Mood = Literal[
    "future", "duty", "should", "plan", "remember", "can", "attempt", "wish", "would", "past", "was_due",
    "present", "progressive", "bare", "assigned", "pending", "none",
]  # fmt: skip

PRONOUNS = ("i", "we", "you", "he")
PREPOSITIONS = ("to", "for", "with", "of", "from", "place", "preposition")
_LINKS = (
    "comma",
    "stop",
    "colon",
    "arrow",
    "dash",
    "open",
    "close",
    "question",
    "and",
    "but",
    "that",
    "which",
    "when",
    "if",
)
_MODALS = ("will", "must", "can", "do", "aller", "devoir", "pouvoir")
_NO_FORM = Form("", "")


@dataclass(slots=True, eq=False)
class Clause:
    tokens: list[Token]
    lexicon: Lexicon
    link: str  # what parts it from the clause before: a mark, a conjunction, or "" for nothing
    subject: list[Token] = field(default_factory=list)
    verb: Token = NOTHING
    form: Form = _NO_FORM
    sense: str = ""
    mood: Mood = "none"
    is_negated: bool = False
    is_passive: bool = False
    clitics: list[Token] = field(default_factory=list)  # French pronouns before the verb
    rest: list[Token] = field(default_factory=list)  # all that follows the verb
    # In "promised Ann to call", `frame` is the sense of "promised", and `framed` holds "Ann".
    frame: str = ""
    framed: list[Token] = field(default_factory=list)

    @property
    def is_dependent(self) -> bool:
        return self.link in ("that", "which", "when", "if")


def tokens_of(clauses: Sequence[Clause]) -> list[Token]:
    return [token for clause in clauses for token in clause.tokens]


def is_modal(token: Token) -> bool:
    is_conjugated = token.key not in ("aller", "devoir", "pouvoir", "done", "doing")
    return is_conjugated and any(form.lemma in _MODALS and form.tense != "participle" for form in token.forms)


def is_finite(token: Token) -> bool:
    """Whether a word can only be a conjugated verb."""
    if token.key in ("be", "'s", "a", "as", "been", "being", "having", "etre", "avoir", "ete", "eu"):
        return False
    return is_modal(token) or any(
        form.lemma in ("be", "have", "might", "être", "avoir")
        or form.tense in ("future", "conditional", "imperfect")
        for form in token.forms
    )


def only_opens(words: Sequence[Token]) -> bool:
    return all(word.is_("filler", "adverb", "date", "mark", "tag", "url") for word in words)


def cut(tokens: list[Token], lexicon: Lexicon) -> Iterator[Clause]:
    clause, index = Clause([], lexicon, "start"), 0
    while index < len(tokens):
        token, words = tokens[index], clause.tokens
        link = next((tag for tag in _LINKS if tag in token.tags), None)
        if end := _end_of_names(tokens, index, words):
            words += tokens[index:end]
            index = end - 1
        elif end := _end_of_aside(tokens, index, words):
            if not any(word.party for word in words):  # in "sales (Ann) will call", it is Ann
                words[:] = [each for each in tokens[index:end] if each.party] or words
            index = end
        elif link and _parts_clauses(link, tokens, index, lexicon):
            words += [token] * (link == "question")
            if words:
                yield clause
            elif clause.link in ("if", "when", "colon", "arrow") or link in ("and", "but"):
                link = clause.link
            clause = Clause([token] if token.key.startswith("s'il") else [], lexicon, link)
        elif not only_opens(words) and _starts_clause(tokens, index, words, lexicon):
            yield clause
            clause = Clause([token], lexicon, "")
        elif not token.is_("dot"):
            words.append(token)
        index += 1
    if clause.tokens:
        yield clause


def _end_of_names(tokens: list[Token], start: int, before: list[Token]) -> int | None:
    """A list of names stays whole. "I'll call Ann, Tom will pay" holds none."""
    end = listed(tokens, start)[1] if tokens[start].party else start
    opens_another = is_finite(at(tokens, end)) or at(tokens, end).is_("clitic")
    return end if end > start + 1 and (only_opens(before) or not opens_another) else None


def _end_of_aside(tokens: list[Token], start: int, before: list[Token]) -> int | None:
    """A few words in brackets between a subject and its verb."""
    if not tokens[start].is_("open") or not 0 < len(before) < 4:
        return None
    end = next((index for index in range(start, start + 6) if at(tokens, index).is_("close")), None)
    following = at(tokens, end + 1) if end else NOTHING
    is_subject = before[-1].party or before[-1].is_("role") or not any(word.forms for word in before)
    return end if is_subject and (following.forms or following.is_("me", "to", "colon")) else None


def _parts_clauses(link: str, tokens: list[Token], index: int, lexicon: Lexicon) -> bool:
    following = at(tokens, index + 1)
    if link == "colon":
        return at(tokens, index - 1).key not in ("re", "cf")
    if link == "that":
        if lexicon.language == "fr":  # not the « que » of « ne… que »
            return not (following.is_("date", "to") or following.key.isdigit())
        senses = {lexicon.sense(form.lemma, ()) for form in at(tokens, index - 1).forms}
        return following.is_(*PRONOUNS) or bool(senses & {"say", "know", "pledge"} and following.is_content)
    if link not in ("and", "but") or not index or tokens[index].key in ("mais", "but", "so", "donc"):
        return True
    while following.is_("adverb", "filler", "date", "clitic") and not following.is_(*PRONOUNS):
        index += 1
        following = at(tokens, index + 1)
    after = at(tokens, index + 2)
    if following.party:
        return bool(after.forms) or after.is_("clitic", "to")
    # "Salt and pepper" stays whole, and so does "the plan and budget for June".
    is_noun = lexicon.language == "en" and after.is_("mark", "of", "for", "date")
    return (
        following.is_(*PRONOUNS, "it", "if")
        or following.key == "moi"
        or bool(following.forms and not is_noun)
    )


def _starts_clause(tokens: list[Token], index: int, before: list[Token], lexicon: Lexicon) -> bool:
    token, last, following = tokens[index], before[-1], at(tokens, index + 1)
    if last.is_(*PREPOSITIONS) or [word.key for word in before] == ["moi"]:
        return False
    if token.is_(*PRONOUNS):
        is_inverted = is_modal(last) and only_opens(before[:-1])
        if token.is_("thee", "me"):
            return lexicon.language == "en" and is_modal(following) and not is_inverted
        return not is_inverted and (lexicon.language == "en" or following.is_("word"))
    if token.key in ("faut", "faudra", "faudrait") or (
        token.key in ("rappelle", "remind") and following.is_("me")
    ):
        return not last.is_("he", "ne", "clitic", "you")
    if is_modal(token) and at(tokens, index - 1).is_("dot") and not last.party:
        return True
    has_said = any(word.key in ("said", "says", "told", "confirmed", "promised") for word in before[-2:])
    if (token.party or token.is_("it")) and is_modal(following):
        return not is_modal(last) and (has_said or any(map(is_finite, before)) or has(before, *PRONOUNS))
    return has_said and token.is_("article") and any(map(is_modal, tokens[index + 1 : index + 5]))
