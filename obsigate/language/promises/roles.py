"""The people around a verb: who receives, who benefits, whose thing it is."""

from collections.abc import Sequence
from typing import NamedTuple

from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.tokens import Word, at, has, skip
from obsigate.language.promises.verb_group import ASIDES


class Role(NamedTuple):
    party: Party
    words: Sequence[Word] = ()  # those that only say who, and that an action leaves out


def recipient(clause: Clause, words: list[Word] | None = None) -> Role | None:
    """« lui envoyer », "send Ann", "send it to Ann"."""
    words = clause.rest if words is None else words
    first, after = direct(words), governed(words, "to") or _home(clause, words)
    for word in clause.clitics:
        if word.party and not word.is_("thing") and word.party != clause.actor:
            # « Je lui ai dit, à Yanis ».
            return after if after and word.is_("third") and after.party.names else Role(word.party, [word])
    if (
        first
        and not (after and first.words[0].is_("possessive", "thing"))
        and (first.party != STRANGER or not after)
    ):
        return first
    pronoun = next((word for word in clause.clitics if word.party and word.is_("thing")), None)
    if after is None and pronoun and pronoun.party and clause.sense == "reach":
        return Role(pronoun.party, [pronoun])
    return after


def _home(clause: Clause, words: list[Word]) -> Role | None:
    """Only a thing goes to somebody by being left at their place."""
    place = governed(words, "at")
    return place if place and (direct_object(clause) or has_pronoun_object(clause)) else None


def direct(words: list[Word]) -> Role | None:
    index = skip(words, 0, "particle", *ASIDES)
    return _person_at(words, index, index)


def governed(words: list[Word], *prepositions: str) -> Role | None:
    roles = (_person_at(words, n + 1, n) for n, word in enumerate(words) if word.is_(*prepositions))
    return next((role for role in roles if role), None)


def _person_at(words: list[Word], index: int, start: int) -> Role | None:
    if at(words, index).is_("stranger") and not at(words, index + 1).is_("name"):
        return Role(STRANGER)
    if at(words, index).is_("determiner") and at(words, index + 1).is_("stranger"):
        name = at(words, index + 2)
        return Role(name.party if name.is_("name") and name.party else STRANGER, words[start : index + 3])
    word, after = at(words, index), at(words, index + 1)
    if word.party is None or not word.is_("name", "object"):
        return None
    if (
        word.is_("thing")
        and word.party == STRANGER
        and start == index
        and after.is_("edge", "particle", "date")
    ):
        return None  # "send them back"
    if after.is_("genitive"):
        is_home = at(words, start).is_("at") and not is_content(at(words, index + 2))  # "at Ann's"
        return (
            Role(word.party) if is_home else Role(STRANGER) if at(words, index + 2).is_("stranger") else None
        )
    # "Read her draft", against "send her the draft".
    if word.is_("possessive") and start < index and is_content(after):
        return None
    return Role(word.party, words[start : index + 1])


def owner(words: list[Word]) -> Role | None:
    """ "Ann's draft", « le devis de Marie », "my draft"."""
    for index, word in enumerate(words):
        before, after = at(words, index - 1), at(words, index + 1)
        if word.party is None or has(words[1:index], "about"):
            continue
        if after.is_("stranger") or (before.is_("of") and at(words, index - 2).is_("stranger")):
            return None
        if word.is_("possessive") or (word.is_("name") and (after.is_("genitive") or before.is_("of"))):
            return Role(word.party)
    return None


def is_reflexive(clause: Clause) -> bool:
    """As in "I promised myself" or « je me dis »; « je me suis engagé » is only pronominal."""
    is_own = any(
        word.is_("reflexive") or (word.party == clause.actor and not word.is_("thing"))
        for word in clause.clitics
    )
    is_pronominal = clause.sense in ("offer", "agree") or clause.is_("pronominal")
    return (is_own and not is_pronominal) or has(clause.rest[:1], "reflexive")


def is_content(word: Word) -> bool:
    """A noun, an adjective or a figure, rather than a small word."""
    if word.is_("deliverable", "event", "link", "quotation", "opaque"):
        return True
    small = ("edge", "determiner", "preposition", "particle", "object", "thing", "name", "genitive", "and")
    return not word.is_(*small, *ASIDES)


def direct_object(clause: Clause, without: Sequence[Word] = ()) -> list[Word]:
    """What the verb acts on, up to the first preposition; empty when that is nothing, or a pronoun."""
    words = [word for word in clause.rest if word not in without and not word.is_("particle", *ASIDES)]
    stops = (
        n
        for n, word in enumerate(words)
        if word.is_("preposition") and not (word.is_("of") or word.is_("determiner"))
    )
    phrase = words[: next(stops, len(words))]
    return phrase if any(map(is_content, phrase)) else []


def has_pronoun_object(clause: Clause) -> bool:
    pronouns = [n for n, word in enumerate(clause.rest[:3]) if word.is_("thing") and not word.is_("clitic")]
    return has(clause.clitics, "thing") or any(not is_content(at(clause.rest, n + 1)) for n in pronouns)
