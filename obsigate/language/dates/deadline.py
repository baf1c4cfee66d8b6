"""Telling the deadline of a clause from its other dates."""

import re
from datetime import date

from obsigate.language.common_words import Language
from obsigate.language.dates import english, french
from obsigate.language.dates.mentions import DateMention, find_dates
from obsigate.language.text import words


def _either(*lists: str) -> str:
    return f"(?:{'|'.join(' '.join(lists).split()).replace('-', ' ')})"


_EVENT = _either(french.EVENTS, english.EVENTS)
_TOPIC = _either(french.TOPIC_WORDS, english.TOPIC_WORDS)
_NOT_A_VERB_TO_COME = r"(?: (?!(?:to|will|ll|would|d|de|que|qu|and|et|je|il|elle|i|he|she|they)\b)\w+)"
# "The notes from the meeting on Tuesday", « le livre qu'il m'a prêté lundi ».
_DATES_AN_EVENT = rf"\b{_TOPIC} (?:the|la|le|l|our|my|his|her|notre|mon|ma|son|sa|\w+ s)(?: \w+)? {_EVENT}$"
_PAST_VERB = rf"\b(?:(?:qu|que|dont)(?: \w+){{1,3}} {french.PAST}|{english.PAST})"
_PAST_OPENER = _either(french.PAST_OPENERS, english.PAST_OPENERS)
_DATES_THE_PAST = rf"(?:{_PAST_VERB}|^{_PAST_OPENER}(?: with| a| avec)?){_NOT_A_VERB_TO_COME}{{0,2}}$"
# "Told Marie on Monday that…": the day of the telling.
_SAYING = rf"\b{_either(french.SAYING, english.SAYING)}{_NOT_A_VERB_TO_COME}{{0,3}}$"
_WHAT_WAS_SAID = r"(?:that|to|i|he|she|they|we|que|qu|de|d|a)\b"


def find_deadline(text: str, today: date, language: Language | None = None) -> DateMention | None:
    """The one date by which the clause is to be done; None if there is none, or several could be."""
    return deadline_among(find_dates(text, today, language), text, today)


def deadline_among(dates: list[DateMention], text: str, today: date) -> DateMention | None:
    """The same, for a caller who has found the clause's dates already."""
    mentions = [each for each in dates if _may_be_due(each, text, today)]
    days = [each for each in mentions if each.day or not each.time] or mentions
    firm = [each for each in days if each.role == "deadline"] or [each for each in days if each.day] or days
    return firm[0] if len({each.day for each in firm}) == 1 else None


def _may_be_due(mention: DateMention, text: str, today: date) -> bool:
    if mention.past or mention.role != "plain":
        return mention.role == "deadline" and not mention.past
    clause = re.split(r"[,;:(]", text[max(0, mention.start - 80) : mention.start])[-1]
    clause = re.sub(r"\b[àÀ]\b", "au", clause)  # folded, it would read as the verb « a »
    before, after = " ".join(words(clause)), " ".join(words(text[mention.end : mention.end + 20]))
    if re.search(_DATES_AN_EVENT, before):
        return False
    if mention.day and (mention.day - today).days == 1 and not re.search(r"di\b|day\b|\d", mention.words):
        return True  # "tomorrow" is never in the past
    if re.search(_SAYING, before):
        return not (re.match(_WHAT_WAS_SAID, after) or words(mention.words)[-1] in ("morning", "matin"))
    return not re.search(_DATES_THE_PAST, before)


def parse_date(phrase: str, today: date, language: Language | None = None) -> date | None:
    """The day that a phrase names, provided that it says nothing else."""
    phrase = phrase.strip().rstrip(".!")
    mentions = find_dates(phrase, today, language) if len(phrase) <= 200 else []
    if len(mentions) != 1 or words(phrase[: mentions[0].start] + phrase[mentions[0].end :]):
        return None
    return mentions[0].day
