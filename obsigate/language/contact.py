"""Whether a sentence tells of being in touch with the people it names."""

import re
from datetime import date
from functools import lru_cache
from itertools import takewhile

from obsigate.language.reader import Context
from obsigate.language.reader.clauses import Clause
from obsigate.language.reader.parser import parse
from obsigate.language.reader.parties import Cast
from obsigate.language.reader.tokens import Token, at, has, tokenize
from obsigate.language.text import fold

_HOUR = r"\d\d?(?:[:.]\d\d|h\d{0,2}| ?[ap]m)(?: ?[ap]m)?"
_TIME_OF_A_LOG = re.compile(rf"^[\W_]*{_HOUR}(?: ?[-–] ?{_HOUR})?[\W_]*? ", re.IGNORECASE)
_ABBREVIATED = re.compile(r"^(t[ée]l|d[ée]j|rdv)\.", re.IGNORECASE)
_NOT_YET = re.compile(
    r"\W*(?:to-?do|a faire|reminder|rappel(?= ?:)|prepa?|idea|idee"
    r"|(?:still )?waiting|(?:j'|en )?atten[dt][se])\b"
)
_MISSED = re.compile(
    r"\b(?:no|pas de|sans|aucune?) (?:news|word|answer|reply|nouvelles?|reponse)\b|voicemail|\bvm\b|repondeur"
    r"|(?:n't|\bnot|\bnever|\bpas|\bjamais)(?: encore| yet| pu)? (?:call|answer|repl|hear|see|show|c[oa]me"
    r"|reach|r?appel|repond|vue?\b|venu|joi)"
    r"|\b(?:cancell?ed|postponed|annulee?|reportee?)\W*$"
    r"|^\W*(?:lunch|dinner|coffee|call|meeting|dej|diner|rdv|point|reunion)[^,;:]{0,40}"
    r"\b(?:moved|postponed|pushed|rescheduled|reportee?|decalee?|deplacee?) (?:to|a|au) "
)
_BOUGHT = re.compile(r"\b(?:bought|ordered|achete|commande)\b.* (?:for|pour) ")


@lru_cache(maxsize=4096)  # Asked for each person in a sentence, and for their habits in each pass.
def is_contact(sentence: str, day: date) -> bool:
    """A call jotted down on `day` as "call Ann" is one.

    A plan for later is not, nor a call that failed, a present bought for someone or work done for them.
    """
    sentence = _ABBREVIATED.sub(r"\1", _TIME_OF_A_LOG.sub("", sentence[:1000]))
    if _NOT_YET.match(folded := fold(sentence)) or _MISSED.search(folded):
        return False
    tokens, lexicon = tokenize(sentence, day)
    cast = Cast(Context(day))
    tokens = cast.mark(sentence, tokens)
    clauses = parse(tokens, lexicon, cast)
    if not clauses or (_is_done_alone(folded, tokens, clauses[0]) and not has(tokens, "cue:contact")):
        return False
    if any(clause.mood == "past" for clause in clauses):
        return True
    first = clauses[0]
    # A day that follows "about" is the matter of the call, not its own.
    own = takewhile(lambda token: token.key not in ("about", "re", "sur", "pour", "for"), first.tokens)
    days = [token.date.day for token in own if token.date and token.date.day]
    if days and min(days) > day:
        return False
    opening = first.tokens[0]
    is_noun = opening.is_("cue:contact") or (opening.is_("cue:message") and has(first.tokens, "from", "of"))
    return is_noun or first.mood in ("none", "present", "progressive")


def _is_done_alone(folded: str, tokens: list[Token], first: Clause) -> bool:
    if first.sense == "give":
        return False
    is_only_whose = all(
        at(tokens, index - 1).is_("of", "for") or at(tokens, index + 1).key == "'s"
        for index, token in enumerate(tokens)
        if token.party
    )
    is_mine = not first.subject or has(first.subject, "i", "we")
    is_my_work = is_mine and first.sense == "work" and is_only_whose
    # A thing and whom it is for, with no verb: "scarf for Ann".
    is_for_them = first.mood == "none" and any(
        token.party and at(first.tokens, index - 1).is_("for") for index, token in enumerate(first.tokens)
    )
    is_for_them = is_for_them and not has(tokens, "with", "cue:event", "cue:message")
    return is_my_work or is_for_them or has(tokens, "cue:gift") or _BOUGHT.search(folded) is not None
