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
UNIT, _PERIOD = f"(?:{'|'.join(UNITS)})", f"(?:{'|'.join(PERIODS)})"
_WEEKDAY = "(?:weekday | short_weekday dot?)"
_ON_WEEKDAY = f"(?:the? this? {_WEEKDAY} next? dot? comma?)? the?"
_WHICH = "(?:next|coming|following|last|previous|current)"
_THAT_MONTH = f"(?:month year? | the? (?:this a_month | {_WHICH} a_month | a_month {_WHICH}?))"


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


_THAT_WEEK = f"the? (?:this week | {_WHICH} week | week (?:{_WHICH}|weeks_later))"


@rule(f"the? {_WEEKDAY} comma? (?:of|in)? {_THAT_WEEK}", f"{_THAT_WEEK} comma? on? the? weekday (?!the? dom)")
def _weekday_of_week(phrase: Phrase) -> Reading:
    return Reading(days.in_week(phrase.today, _named_weekday(phrase), _periods_away(phrase)))


def _periods_away(phrase: Phrase) -> int:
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
    options = [_dated(phrase, month, day, year) for month, day in dict.fromkeys(orders) if month <= 12]
    options = [day for day in options or [_dated(phrase, first, second, year)] if _agrees(phrase, day)]
    if len(options) < 2:
        return Reading(options[0] if options else None, needs_introduction=not clear)
    if phrase.text.language != "fr":  # either side of the Atlantic: only one reading may be plausible
        options = [day for day in options if 0 <= (day - phrase.today).days <= 120]
        return Reading(options[0] if len(options) == 1 else None, True, not clear)
    return Reading(options[0], True, not clear)


def _dated(phrase: Phrase, month: int, day: int, year: list[int]) -> date:
    if year:
        return date(year[0] if year[0] > 99 else 2000 + year[0], month, day)
    return days.without_year(phrase.today, month, day)


def _agrees(phrase: Phrase, day: date) -> bool:
    return phrase.values("weekday", "short_weekday") in ([], [day.weekday()])


_ANOTHER_YEAR = f"comma? (?:of|in|within)? the? (?:year | {_WHICH} a_year | a_year {_WHICH})"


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
    day = _dated(phrase, phrase["month"], phrase["dom"], year)
    return Reading(day if _agrees(phrase, day) else None)


@rule(
    "(?:from|the) dom (?:to|dash|or|and) the? dom of? month year?",
    "month dom dash dom (?!hour|morning|evening)",
)
def _range_of_days(phrase: Phrase) -> Reading:
    return Reading(
        _dated(phrase, phrase["month"], phrase.values("dom")[1], phrase.values("year")), ambiguous=True
    )


@rule("le? dom dom year", "le dom dom dom? $")
def _spaced_numbers(phrase: Phrase) -> Reading | None:
    day, month, *year = phrase.values("dom", "year")
    return Reading(_dated(phrase, month, day, year)) if month <= 12 and phrase.word("dom").isdigit() else None


_RELATIVE_MONTH = f"the? (?:this a_month | {_WHICH} a_month | a_month {_WHICH})"


@rule(f"(?:{_WEEKDAY} comma?)? the? dom (?:of|day of)? {_RELATIVE_MONTH}")
def _day_of_relative_month(phrase: Phrase) -> Reading:
    day = days.month_end(phrase.today, _periods_away(phrase)).replace(day=phrase["dom"])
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


@rule(f"the? (?:ordinal|last) (?:weekday|day|workday) (?:of|in) {_THAT_MONTH}")
def _nth_of_month(phrase: Phrase) -> Reading:
    def pick(end: date) -> date:
        month = [end.replace(day=number) for number in range(1, end.day + 1)]
        wanted = phrase.values("weekday") or range(5 if "workday" in phrase else 7)
        matching = [day for day in month if day.weekday() in wanted]
        if rank > len(matching):
            raise ValueError(rank)
        return matching[rank - 1]

    rank = sum(phrase.values("ordinal"))
    if "month" in phrase:
        return Reading(pick(_end_of_named_month(phrase)))
    day = pick(days.month_end(phrase.today, bool(phrase.role("next", "coming", "following"))))
    return Reading(day if day >= phrase.today else None)


@rule(f"the? (?:ordinal|first|last) week (?:of|in) {_THAT_MONTH}")
def _week_of_month(phrase: Phrase) -> Reading:
    """A week belongs to the month of its Wednesday."""
    ahead = bool(phrase.role("next", "coming", "following"))
    end = _end_of_named_month(phrase) if "month" in phrase else days.month_end(phrase.today, ahead)
    month = (end.replace(day=number) for number in range(1, end.day + 1))
    fridays = [min(days.in_week(day, days.FRIDAY), end) for day in month if day.weekday() == 2]
    rank = 1 if "first" in phrase else sum(phrase.values("ordinal"))
    return Reading(fridays[rank - 1] if rank <= len(fridays) else None, ambiguous=True, is_period=True)


def _end_of_named_month(phrase: Phrase) -> date:
    first = _dated(phrase, phrase["month"], 28, phrase.values("year"))
    return days.month_end(first)


@rule(f"within the? (?:number|one)? {UNIT} from_now?", f"(?:number|one) {UNIT} from_now")
def _in_so_long(phrase: Phrase) -> Reading | None:
    unit, count = phrase.role(*UNITS), sum(phrase.values("number")) or 1
    if not phrase.role("number", "one") and unit not in ("eight_days", "fortnight"):
        return None
    if phrase.text.starting("and one | minutes | or number | of", phrase.end) and phrase.text.word(
        phrase.end
    ) not in ("de", "d'"):
        return Reading(None)  # "in a week and a half"
    if phrase.text.has(phrase.end, "following") or phrase.text.word(phrase.end) in ("after", "apres"):
        return Reading(None)  # "within 30 days after signature"
    # « Huit jours » and « quinze jours » also mean one and two weeks.
    idiom = unit == "eight_days" or (phrase.word("day") == "jours" and count in (8, 15))
    return Reading(days.shift(phrase.today, count, unit), ambiguous=idiom)


@rule("within (?:(?:number|one|the) (?:hour (?:minutes | number minute?)? | minute) | half_hour)")
def _in_hours(phrase: Phrase) -> Reading | None:
    count, *more = phrase.values("number") or [1]
    if "hour" not in phrase:
        return Reading(phrase.today, delay=timedelta(minutes=30 if "half_hour" in phrase else count))
    if count <= 4:
        minutes = sum([*more, *phrase.values("minutes")])
        return Reading(phrase.today, delay=timedelta(hours=count, minutes=minutes))
    if count % 24 == 0:
        return Reading(phrase.today + timedelta(hours=count))
    return None if phrase.text.has(phrase.start, "by") else Reading(None)  # « d'ici 17 h » is a time


@rule(f"ago number {UNIT}", f"(?:number|one) {UNIT} since_then")
def _so_long_ago(phrase: Phrase) -> Reading:
    return Reading(days.shift(phrase.today, -(sum(phrase.values("number")) or 1), phrase.role(*UNITS)))


@rule("number weekdays from_now")
def _weekdays_from_now(phrase: Phrase) -> Reading:
    return Reading(
        days.next_weekday(phrase.today, phrase["weekdays"]) + timedelta(weeks=phrase["number"] - 1)
    )


_THAT_PERIOD = f"the? (?:this coming? {_PERIOD} | {_WHICH} {_PERIOD} | {_PERIOD} (?:{_WHICH}|weeks_later))"


@rule(
    f"(?:the? (?:end|early) (?:of|dash)?)? {_THAT_PERIOD}",
    f"(?:the|this)? (?:end|early) (?:of|dash)? the? {_PERIOD} {_WHICH}?",
    "in the (?:week|a_month) (?!of)",
    "the weekend (?!of)",
)
def _period(phrase: Phrase) -> Reading:
    unit, away = phrase.role(*PERIODS), _periods_away(phrase)
    if away >= 0 and "early" in phrase and unit == "a_year" and (away or phrase.today.month > 9):
        return Reading(None, not_before=date(phrase.today.year + 1, 1, 1))
    if away >= 0 and ("early" in phrase or "following" in phrase or phrase.text.word(phrase.end) == "of"):
        return Reading(None)
    day = days.period_end(phrase.today, unit, away)
    if away == 0 and day < phrase.today:  # "this week", said at the weekend
        return Reading(None, ambiguous=True)
    unsure = unit == "weekend" and away == 1 and phrase.today.weekday() <= days.FRIDAY
    return Reading(
        day,
        unsure,
        needs_introduction=unit == "weekend" and phrase.end - phrase.start == 2 and "the" in phrase,
        is_period="end" not in phrase,
    )


@rule("new_year")
def _new_year(phrase: Phrase) -> Reading:
    return Reading(None, not_before=date(phrase.today.year + (phrase.today.month > 3), 1, 1))


@rule("the? week number (?!hour|minute|day|month|of)")
def _numbered_week(phrase: Phrase) -> Reading | None:
    year, week, _ = phrase.today.isocalendar()
    if not 0 <= (phrase["number"] - week) % 52 <= 12:  # "week 3" is more often that of a course
        return None
    friday = date.fromisocalendar(year + (phrase["number"] < week), phrase["number"], 5)
    return Reading(friday, needs_introduction=phrase.word("week") != "sem", is_period=True)


@rule("the? (?:end_of_week|end_of_month|end_of_quarter|end_of_year)")
def _abbreviated_end(phrase: Phrase) -> Reading:
    units = {
        "end_of_week": "week",
        "end_of_month": "a_month",
        "end_of_quarter": "quarter",
        "end_of_year": "a_year",
    }
    day = days.period_end(phrase.today, units[phrase.role(*units)], 0)
    return Reading(day if day >= phrase.today else None)


@rule("the? (?:end|early) (?:of|dash)? (?:a_month of)? month year?", "in (?:a_month of)? month (?!dom) year?")
def _month(phrase: Phrase) -> Reading | None:
    if "in" in phrase and phrase.word("month") == "sept":
        return None
    end = _end_of_named_month(phrase)
    if "early" in phrase:
        return Reading(None, not_before=end.replace(day=10 if phrase.word("early").startswith("mi") else 1))
    return Reading(end)


@rule("(?:on|by) month (?!dom|dot dom|the|possessive) year?")
def _until_month(phrase: Phrase) -> Reading | None:
    """ "For Jan" and "by April" may name somebody, and so may "until June calls"."""
    word, following = phrase.word("on", "by"), phrase.text.word(phrase.end)
    is_a_name = phrase.word("month") in ("jan", "april", "may", "june", "jun", "august", "mar", "sept")
    is_until = word.startswith(("until", "til", "jusqu"))
    if not (is_until or word == "by" or word.endswith("ici")) or (
        is_a_name and (following.isalpha() or not is_until)
    ):
        return None
    return Reading(_end_of_named_month(phrase), ambiguous=True)


@rule("the? end of? (?:quarter_number year? | year)")
def _numbered_period(phrase: Phrase) -> Reading:
    month = 3 * sum(phrase.values("quarter_number")) or 12
    return Reading(days.month_end(_dated(phrase, month, 28, phrase.values("year"))))


@rule("(?:the? day of)? the? (?:floating|holiday|easter) year?")
def _holiday(phrase: Phrase) -> Reading:
    def of(year: int) -> date:
        if "easter" in phrase:
            return days.easter(year) + timedelta(phrase["easter"])
        day = date(year, *divmod(phrase.tag("holiday"), 100))
        return days.next_weekday(day - timedelta(1), phrase["floating"]) if "floating" in phrase else day

    day = of(phrase.today.year)
    day = of(phrase["year"]) if "year" in phrase else day if day >= phrase.today else of(day.year + 1)
    return Reading(day, needs_introduction=True)
