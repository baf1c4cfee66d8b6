"""The period that a question is about.

The date grammar reads deadlines, so it gives the last day of the next such period. A question needs both
ends, and may mean the past.
"""

import re
from datetime import date, timedelta

from obsigate.language.dates import find_dates, symbols

Period = tuple[date | None, date | None]  # Both days are included. None leaves that end open.

DAY = timedelta(days=1)
_LAST_DAYS = re.compile(
    r"(?i)\b(?:(?:in|over|for|during|from|of) )?the (?:last|past) (\w+ (?:days|weeks|months))"
)
_DERNIERS_JOURS = re.compile(r"(?i)\b(?:ces|des|les) (\w+) derni[eè]re?s (jours|semaines|mois)")
_SINGLE_DAY = {"weekday", "dom", "ordinal", "iso", "numeric", "days_away"}
_SAYS_WHICH = {"this", "current", "next", "year", "days_away"}  # so it cannot mean an earlier one


def with_readable_periods(question: str) -> str:
    """ "In the last 7 days" becomes "since 7 days ago", which the grammar knows."""
    return _DERNIERS_JOURS.sub(r"depuis il y a \1 \2", _LAST_DAYS.sub(r"since \1 ago", question))


def period_of(written: str, before: str, today: date, *, is_past: bool) -> Period:
    """`written` is a date's own words, and `before` the folded words that precede them."""
    found = symbols.read(written)
    is_past |= before.endswith(("since", "depuis"))
    if ends := _two_ends(found):
        last = _days(ends[1], today, is_past)[1]
        return last and _days(ends[0], last, is_past=True)[0], last
    first, last = _days(written, today, is_past)
    if first is None or last is None:
        return None, None
    if before.endswith(("since", "depuis")):
        return first, today
    if before.endswith(("after", "apres")):
        return last + DAY, None
    if before.endswith(("a partir de", "a partir du", "starting")):
        return first, None
    if before.endswith(("before", "avant")):  # of a month: any other date has that word among its own
        return None, first - DAY
    roles = {role for symbol in found for role in symbol.tags}
    if "within" in roles and roles & {"day", "week", "fortnight"} and roles & {"number", "one"}:
        return today, last
    opening = found[0].tags.keys() | (found[1].tags.keys() if found[0].text == "due" and found[1:] else set())
    is_on_the_day = found[0].text in ("pour", "pr", "due", "due on", "echeance")
    is_limit = opening & {"by", "before", "to", "latest"} and not is_on_the_day
    return (None, _day(written, today, is_past)) if is_limit else (first, last)


def _two_ends(found: list[symbols.Symbol]) -> tuple[str, str] | None:
    """Of "between Monday and Thursday" or « du 14 au 20 octobre »."""
    start = next((n for n, each in enumerate(found[:2]) if "from" in each.tags), len(found))
    for middle in range(start + 2, len(found) - 1):
        if found[middle].tags.keys() & {"and", "to"}:
            first, last = (
                ("le " if "dom" in end[0].tags else "") + " ".join(each.text for each in end)
                for end in (found[start + 1 : middle], found[middle + 1 :])
            )
            return first, last
    return None


def _days(written: str, today: date, is_past: bool) -> Period:
    day = _day(written, today, is_past)
    return _whole(written, day) if day else (None, None)


def _day(written: str, today: date, is_past: bool) -> date | None:
    """For the past, the words are read as of earlier and earlier weeks, until their period has begun."""
    may_go_back = is_past and not any(_SAYS_WHICH & each.tags.keys() for each in symbols.read(written))
    for weeks in range(54):
        day = next((each.day for each in find_dates(written, today - timedelta(weeks=weeks))), None)
        if day is None or not may_go_back or _whole(written, day)[0] <= today:
            break
    return day


def _whole(written: str, day: date) -> tuple[date, date]:
    """The week, month or other period that the words name, and for which the grammar gave `day`."""
    roles = {role for symbol in symbols.read(written) for role in symbol.tags}
    if roles & _SINGLE_DAY:
        return day, day
    if "weekend" in roles:
        return day - DAY, day
    if roles & {"week", "end_of_week"}:
        return (monday := day - day.weekday() * DAY), monday + 6 * DAY
    if roles & {"month", "a_month", "end_of_month"}:
        return day.replace(day=1), day
    if roles & {"quarter", "quarter_number"}:
        return day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1), day
    return (day.replace(month=1, day=1) if "a_year" in roles else day), day
