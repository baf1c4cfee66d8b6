"""The ways of naming a day, as patterns of roles, each with how to work the day out.

A rule returns None when the words turn out not to be a date, and raises ValueError for an impossible one.
"""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from obsigate.language.dates import days
from obsigate.language.dates.symbols import Phrase, numbers_in
from obsigate.language.text import ENGLISH, FRENCH, listed


class Reading(NamedTuple):
    """What a rule makes of a phrase."""

    day: date | None
    ambiguous: bool = False
    needs_introduction: bool = False  # a date only after a word such as "by", or on its own
    is_period: bool = False
    delay: timedelta | None = None
    not_before: date | None = None  # for vague words, such as "mid-January"


Rule = Callable[[Phrase], Reading | None]
RULES: dict[str, Rule] = {}

UNITS = ("day", "workday", "week", "eight_days", "fortnight", "a_month", "quarter", "a_year")
PERIODS = ("week", "weekend", "a_month", "quarter", "a_year")
UNIT, PERIOD = f"(?:{'|'.join(UNITS)})", f"(?:{'|'.join(PERIODS)})"
_WEEKDAY = "(?:weekday | short_weekday dot?)"
_ON_WEEKDAY = f"(?:the? this? {_WEEKDAY} next? dot? comma?)? the?"
WHICH = "(?:next|coming|following|last|previous|current)"


def rule(*patterns: str) -> Callable[[Rule], Rule]:
    def register(resolve: Rule) -> Rule:
        RULES.update(dict.fromkeys(patterns, resolve))
        return resolve

    return register


@rule("vague")
def _vague(_: Phrase) -> Reading:
    return Reading(None)


@rule("the? days_away weeks_later?", "this (?:morning|evening|clock)", "tonight")
def _near_day(phrase: Phrase) -> Reading:
    return Reading(
        phrase.today + timedelta(sum(phrase.values("days_away")), weeks=sum(phrase.values("weeks_later")))
    )


@rule(f"(?:the|this)? coming? {_WEEKDAY} coming?")
def _weekday(phrase: Phrase) -> Reading | None:
    if "short_weekday" in phrase and not _is_short_weekday(phrase):
        return None
    if "the" in phrase and "coming" not in phrase:  # « le vendredi », "the Friday before"
        return Reading(None)
    same_day = _named_weekday(phrase) == phrase.today.weekday()
    if same_day and "this" in phrase and "coming" not in phrase:
        return Reading(phrase.today, ambiguous=True)
    day = days.next_weekday(phrase.today, _named_weekday(phrase))
    return Reading(day, ambiguous=same_day)


_BEFORE_NOUNS = listed("( mon ton son notre votre leur nouveau i he she we they just")


def _is_short_weekday(phrase: Phrase) -> bool:
    """Sam, « mon », « la mer » and "sat" are usually something else."""
    text, word = phrase.text, phrase.word("short_weekday")
    if phrase.role("the", "this") and text.word(phrase.start) != "this":
        return False
    timed = text.has(phrase.end, "clock", "morning", "evening", "latest", "number")
    is_last = "dot" in phrase or not text.word(phrase.end).isalpha()
    if word in ("sam", "mar"):
        is_lower = text.written[text.symbols[phrase.start].start].islower() and text.language == "fr"
        return phrase.end - phrase.start == len(text.symbols) or (is_lower and "dot" in phrase)
    if word in ("wed", "ven", "lun") or (word == "mon" and text.language == "en"):
        return True
    if phrase.start == 0 or text.has(phrase.start - 1, "by", "on", "before") or "this" in phrase:
        return timed or is_last or text.has(phrase.end, "at")
    # Shorthand ends a clause with its day: "keys back sat", « relecture jeu. »
    before = phrase.start - 1
    is_noun = text.has(before, "of", "at", "in", "number") or text.word(before) in _BEFORE_NOUNS
    return not is_noun and word != "sun" and (is_last or text.has(phrase.end, "clock"))


def _named_weekday(phrase: Phrase) -> int:
    return phrase.values("weekday", "short_weekday")[0]


@rule(
    f"the? (?:next|following) {_WEEKDAY}",
    "the? weekday (?:next|following) (?!a_month|a_year)",
    "short_weekday dot? next",
)
def _next_weekday(phrase: Phrase) -> Reading:
    day = days.next_weekday(phrase.today, _named_weekday(phrase))
    this_week = day <= days.in_week(phrase.today, days.SUNDAY)
    if "following" in phrase:  # following what? Only on its own does it count from today.
        alone = phrase.end - phrase.start == len(phrase.text.symbols)
        return Reading(day + timedelta(7 * this_week) if alone else None, this_week)
    is_tomorrow = (day - phrase.today).days == 1
    return Reading(day + timedelta(7 * is_tomorrow), ambiguous=this_week or is_tomorrow)


@rule("this? (?:last|previous) weekday", "weekday (?:last|previous)")
def _last_weekday(phrase: Phrase) -> Reading:
    return Reading(days.next_weekday(phrase.today - timedelta(8), _named_weekday(phrase)))


@rule("weekday weeks_later", "weekday week (?!number|of)")
def _weekday_weeks_later(phrase: Phrase) -> Reading:
    first = days.next_weekday(phrase.today - timedelta(1), _named_weekday(phrase))
    weeks = sum(phrase.values("weeks_later")) or 1
    return Reading(first + timedelta(weeks=weeks), ambiguous=phrase.word("weeks_later") == "after next")


_THAT_WEEK = f"the? (?:this week | {WHICH} week | week (?:{WHICH}|weeks_later))"


@rule(f"the? {_WEEKDAY} comma? (?:of|in)? {_THAT_WEEK}", f"{_THAT_WEEK} comma? on? the? weekday (?!the? dom)")
def _weekday_of_week(phrase: Phrase) -> Reading:
    return Reading(days.in_week(phrase.today, _named_weekday(phrase), periods_away(phrase)))


def periods_away(phrase: Phrase) -> int:
    if "weeks_later" in phrase:
        return 2
    return bool(phrase.role("next", "coming", "following")) - bool(phrase.role("last", "previous"))


@rule("the? iso", f"{_WEEKDAY} comma? iso")
def _iso(phrase: Phrase) -> Reading:
    return Reading(date(*numbers_in(phrase.word("iso"))))


@rule(f"{_ON_WEEKDAY} numeric", f"(?:le | {_WEEKDAY}) dotted")
def _numeric(phrase: Phrase) -> Reading | None:
    first, second, *year = numbers_in(written := phrase.word("numeric", "dotted"))
    is_fraction = not year and (
        (len(written) == 3 and phrase.text.has(phrase.end, "of")) or written == "24/7"
    )
    if is_fraction or min(first, second) > 12:
        return None
    clear = bool(year or phrase.role("the", "le", "weekday")) or (len(written) == 5 and first > 12)
    # Shorthand ends a line with its date. It is no score if both parts have two digits, or somebody says it.
    is_told = phrase.text.word(phrase.start - 1) in ("says", "said", "now", "dit", "annonce")
    clear |= (len(written) == 5 or is_told) and first != second and not phrase.text.word(phrase.end).isalnum()
    orders = [(second, first)] if phrase.text.language == "fr" else [(second, first), (first, second)]
    options = [dated(phrase, month, day, year) for month, day in dict.fromkeys(orders) if month <= 12]
    options = [day for day in options or [dated(phrase, first, second, year)] if _agrees(phrase, day)]
    if len(options) < 2:
        return Reading(options[0] if options else None, needs_introduction=not clear)
    if phrase.text.language != "fr":  # either side of the Atlantic: only one reading may be plausible
        options = [day for day in options if 0 <= (day - phrase.today).days <= 120]
        return Reading(options[0] if len(options) == 1 else None, True, not clear)
    return Reading(options[0], True, not clear)


def dated(phrase: Phrase, month: int, day: int, year: list[int]) -> date:
    if year:
        return date(year[0] if year[0] > 99 else 2000 + year[0], month, day)
    return days.without_year(phrase.today, month, day)


def _agrees(phrase: Phrase, day: date) -> bool:
    return phrase.values("weekday", "short_weekday") in ([], [day.weekday()])


_ANOTHER_YEAR = f"comma? (?:of|in|within)? the? (?:year | {WHICH} a_year | a_year {WHICH})"


@rule(
    f"{_ON_WEEKDAY} dom (?:day? of | dash)? month (?:(?:dot|comma|dash)? year | next)?",
    f"{_ON_WEEKDAY} month dot? the? dom (?!hour|day|week|month) (?:comma? year)?",
)
def _written(phrase: Phrase) -> Reading | None:
    text, month = phrase.text, phrase.word("month")
    month_last = text.word(phrase.end - 1) == month
    is_verb = month == "may" and month_last and text.word(phrase.end) in ("be", "have", "not", "need")
    is_article = phrase.word("dom") in ("un", "une") or (
        not month_last and month in ("mar", "sept", "mai", "mars")
    )
    if is_verb or (is_article and text.language == "fr" and "year" not in phrase):
        return None
    year = phrase.values("year")
    short_year = text.starting("number $", phrase.end)  # "14 April 27"
    if month_last and short_year and 0 <= short_year["number"] - phrase.today.year % 100 <= 5:
        year = [short_year["number"]]
    if not year and text.word(phrase.end) == "'" and re.fullmatch(r"\d\d", text.word(phrase.end + 1)):
        year = [int(text.word(phrase.end + 1))]  # "Oct 16 '27"
    if not year and text.starting(_ANOTHER_YEAR, phrase.end):
        return Reading(None)
    day = dated(phrase, phrase["month"], phrase["dom"], year)
    return Reading(day if _agrees(phrase, day) else None)


@rule(
    "(?:from|the) dom (?:to|dash|or|and) the? dom of? month year?",
    "month dom dash dom (?!hour|morning|evening)",
)
def _range_of_days(phrase: Phrase) -> Reading:
    return Reading(
        dated(phrase, phrase["month"], phrase.values("dom")[1], phrase.values("year")), ambiguous=True
    )


@rule("le? dom dom year", "le dom dom dom? $")
def _spaced_numbers(phrase: Phrase) -> Reading | None:
    day, month, *year = phrase.values("dom", "year")
    return Reading(dated(phrase, month, day, year)) if month <= 12 and phrase.word("dom").isdigit() else None


_RELATIVE_MONTH = f"the? (?:this a_month | {WHICH} a_month | a_month {WHICH})"


@rule(f"(?:{_WEEKDAY} comma?)? the? dom (?:of|day of)? {_RELATIVE_MONTH}")
def _day_of_relative_month(phrase: Phrase) -> Reading:
    day = days.month_end(phrase.today, periods_away(phrase)).replace(day=phrase["dom"])
    return Reading(day if _agrees(phrase, day) else None)


@rule(
    f"the? this? {_WEEKDAY} next? comma? the? dom (?!hour|morning|evening)",
    "le dom (?:of a_month)?",
    "the? ordinal (?:of the a_month)?",
)
def _day_of_month(phrase: Phrase) -> Reading | None:
    number, word = phrase.values("dom", "ordinal")[0], phrase.word("dom", "ordinal")
    day = days.month_end(phrase.today, number < phrase.today.day).replace(day=number)
    named = bool(phrase.role("weekday", "short_weekday"))
    if named and _agrees(phrase, day):
        return Reading(day)
    if (
        word in ("un", "une", "one", "four")  # « le four »
        or word.endswith("eme")
        or _counts_something(phrase)
        or "short_weekday" in phrase
    ):
        return None
    if named:
        return Reading(None)
    if word.isalpha() and not phrase.role("the", "le"):  # "give me a second"
        return None
    is_rank = (word.isalpha() and number <= 3) or not phrase.role("the", "le")
    return None if word[0].isdigit() and word[-1] == "e" else Reading(day, needs_introduction=is_rank)


def _counts_something(phrase: Phrase) -> bool:
    """ "The 3rd floor" and « le 2 pièces » are no dates."""
    text, following = phrase.text, phrase.text.word(phrase.end)
    if following in ("%", "€", "$", "of") or text.has(phrase.end, *UNITS, "hour", "dom", "month", "weekday"):
        return not (following in ("un", "une") or text.has(phrase.end, "one"))
    if not following.isalpha() or following in FRENCH or following in ENGLISH:
        return False
    if following in ("rue", "avenue", "boulevard", "place", "chemin", "bis", "fois", "floor", "time"):
        return True
    announced = "le" in phrase and (phrase.start == 0 or text.has(phrase.start - 1, "before", "within"))
    return not (
        announced or text.symbols[phrase.end].tags or following in ("so", "as", "because", "car", "comme")
    )
