"""More rules of the grammar: days that are named by a delay, a period or a holiday."""

from datetime import date, timedelta

from obsigate.language.dates import days
from obsigate.language.dates.grammar import (
    PERIOD,
    PERIODS,
    UNIT,
    UNITS,
    WHICH,
    Reading,
    dated,
    periods_away,
    rule,
)
from obsigate.language.dates.symbols import Phrase

_THAT_MONTH = f"(?:month year? | the? (?:this a_month | {WHICH} a_month | a_month {WHICH}?))"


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
    first = dated(phrase, phrase["month"], 28, phrase.values("year"))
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


_THAT_PERIOD = f"the? (?:this coming? {PERIOD} | {WHICH} {PERIOD} | {PERIOD} (?:{WHICH}|weeks_later))"


@rule(
    f"(?:the? (?:end|early) (?:of|dash)?)? {_THAT_PERIOD}",
    f"(?:the|this)? (?:end|early) (?:of|dash)? the? {PERIOD} {WHICH}?",
    "in the (?:week|a_month) (?!of)",
    "the weekend (?!of)",
)
def _period(phrase: Phrase) -> Reading:
    unit, away = phrase.role(*PERIODS), periods_away(phrase)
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
    return Reading(days.month_end(dated(phrase, month, 28, phrase.values("year"))))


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
