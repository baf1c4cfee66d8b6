"""A proposed appointment: words that invite to meet, and a day to come."""

import re
from dataclasses import dataclass
from datetime import date, time

from obsigate.language import sentences
from obsigate.language.dates import DateMention, find_dates
from obsigate.language.text import fold

_MEETING = (
    r"(?:rendez-vous|rdv|reunion|rencontre|entretien|visio\w*|(?:un|notre|le) (?:\w+ )?(?:point"
    r"|appel|echange)"
    r"|dejeuner|diner|souper|cafe|verre|visite|creneau"
    r"|meeting|appointment|interview|(?:a|our|the) (?:\w+ )?(?:call|chat|visit|catch-up|slot)"
    r"|lunch|dinner|breakfast|coffee|drinks?)"
)
_MEET = (
    r"(?:(?:se |s'|nous |vous |te )(?:(?:re)?voi[rte]|(?:re)?voyions|(?:retrouv|rencontr|parl|appel"
    r"|reuni|cal)\w+)"
    r"|(?:dejeun|din|soup)(?:e|er|ons)|en (?:parler|discuter)"
    r"|meet|catch up|get together|talk|speak|chat)"
)
_TOGETHER = rf"\b(?:{_MEET}|{_MEETING})\b"
_INVITATION = re.compile(
    # Any suggestion, provided that it is to meet.
    r"\b(?:je (?:te |vous )?(?:propose|suggere)\w*|nous (?:vous )?proposons|on (?:pourrait|peut)"
    r"|et si (?:on|nous)"
    r"|(?:pourrait|peut)-on|(?:pourrions|pouvons)[- ]nous|nous pourrions|que (?:dir|di"
    r"|pens)\w+[- ](?:tu|vous)"
    r"|ca (?:te|vous) (?:dit|dirait|tente)|je (?:t'|vous )(?:invite|convie) a (?:une?|notre|dejeuner|diner)"
    r"|serait-il possible|(?:can|could|shall|should) we|we could|let's|(?:how|what) about|fancy"
    r"|i(?:'d like to| would like to|'d)? (?:suggest|propose)|would you like|(?:do you )?want to grab"
    r"|j'aimerais|je (?:souhaiterais|voudrais)|(?:auriez|avez|aurais|as)[- ](?:vous|tu)(?=.*\?)"
    r"|dispo\w*(?=.*\?)"
    r"|i(?:'d| would) (?:like|love) to|(?:do|would) you have(?=.*\?)"
    r"|(?:can|could) you (?:make|do|join|attend)"
    r"|i(?:'ve| have) (?:booked|scheduled|set up))"
    rf"(?=.{{0,60}}{_TOGETHER})"
    rf"|^on (?:{_MEET}|(?:se )?(?:prend|fait|cale) (?:un |une )?{_MEETING})"
    r"|\b(?:retrouv|voy|rencontr|appel)ons-nous"
    r"|\b(?:(?:es|serais|seras)[- ]tu|(?:etes|seriez|serez)[- ]vous) (?:dispo\w*|libres?)\b"
    r"|\b(?:tu (?:es|serais)|t'es|vous (?:etes|seriez)) (?:dispo\w*|libres?)\b(?=.*\?)"
    r"|\b(?:are you|would you be|will you be) (?:free|available)\b"
    rf"|^(?:rendez-vous|rdv|lunch|coffee|dinner|dejeuner|cafe)\b(?=.*\?)"
)
# "The slides for our call on Friday" is about a meeting that is already settled.
_SETTLED = re.compile(
    r"\b(?:for|before|after|at|during|of|about|from|pour|avant|apres|pendant|lors de|a|de|sur) "
    rf"(?=(?:the|our|la|le|notre|votre) )(?:\w+ )?{_MEETING}"
)
# These need an hour.
_SUMMONS = re.compile(
    r"^(?:rendez-vous|rdv)\b|\b(?:p(?:ouv|ourri)ez[- ]vous|(?:peux|pourrais)[- ]tu) (?:passer|venir)\b"
    r"|\b(?:can|could) you (?:come|stop by|drop by|pop in)\b|\bje (?:vous |t')attend(?:s|rai)\b"
)
# These may be about a delivery as well: they need an hour, or a meeting in the same sentence.
_SUGGESTION = re.compile(
    r"\b(?:(?:te|vous) (?:convien\w+|irait|va)\b.*\?|je (?:te|vous) propose (?!d[e'])|(?:how|what) about"
    r"|(?:does|would|will) .{1,60} (?:work|suit)\b.*\?)"
)
_REFUSAL = re.compile(r"\b(?:pas(?! mal)|impossible|annul\w+|not|cannot|cancel\w*)\b|n't\b")
_CLAUSE = re.compile(r"[,;]|\b(?:mais|but)\b", re.IGNORECASE)
_OR = re.compile(r" (?:ou|or) ", re.IGNORECASE)
_PERIOD = re.compile(r"\b(?:semaines?|mois|weeks?|week-?end|months?|fin|debut|end|early|courant|mi|mid)\b")
_WEEKDAY = re.compile(
    r"(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)


@dataclass(frozen=True)
class Appointment:
    quote: str
    day: date | None  # None when several days are offered
    time: time | None
    ambiguous: bool
    words: str  # those that give the day


def find_appointment(text: str, today: date) -> Appointment | None:
    """The first appointment that a message written on `today` proposes."""
    for sentence in sentences.split(text):
        offer = ",".join(part for part in _CLAUSE.split(sentence[:500]) if not _REFUSAL.search(fold(part)))
        folded = _SETTLED.sub("", fold(offer)).strip(" ,-")
        invites = _INVITATION.search(folded)
        if not (invites or _SUGGESTION.search(folded) or _SUMMONS.search(folded)):
            continue
        mentions = [found for part in _OR.split(offer) for found in find_dates(part, today)]
        slots = [mention for mention in mentions if _is_slot(mention, today)]
        if slots and (
            invites or slots[0].time or (_SUGGESTION.search(folded) and re.search(_TOGETHER, folded))
        ):
            one_day = len({slot.day for slot in slots}) == 1
            hours = set() if _OR.search(offer) else {mention.time for mention in mentions} - {None}
            hour = hours.pop() if one_day and len(hours) == 1 else None
            day = slots[0].day if one_day else None
            return Appointment(sentence, day, hour, slots[0].ambiguous, slots[0].words)
    return None


def _is_slot(mention: DateMention, today: date) -> bool:
    """One day to come. "Next week" and "by Friday" name no appointment."""
    words = fold(mention.words)
    is_period = _PERIOD.search(words) and not _WEEKDAY.search(words)
    upcoming = mention.day is not None and mention.day >= today and not mention.past
    return upcoming and mention.role == "plain" and not is_period
