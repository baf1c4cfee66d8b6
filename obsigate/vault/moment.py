"""Reading the day out of a name written with a Moment.js format, in French or English."""

import re
from datetime import date, timedelta
from functools import cache

from obsigate.language.text import fold

_MONTHS = {
    name: number
    for names in (
        "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
        "janv fevr mars avr mai juin juil aout sept oct nov dec",
        "january february march april may june july august september october november december",
        "jan feb mar apr may jun jul aug sep oct nov dec",
    )
    for number, name in enumerate(names.split(), 1)
}
_WEEKDAYS = {
    name[:length]: number
    for names in (
        "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "monday tuesday wednesday thursday friday saturday sunday",
    )
    for number, name in enumerate(names.split(), 1)
    for length in (None, 3, 2)
}
_ORDINAL = "(?:er|e|st|nd|rd|th)?"
# For each token: the part of the date that it gives, and its pattern.
_TOKENS = {
    "YYYY": ("year", r"(\d{4})"),
    "YY": ("year", r"(\d\d)"),
    **dict.fromkeys(("MMMM", "MMM"), ("month", rf"({'|'.join(_MONTHS)})\.?")),
    "MM": ("month", r"(\d\d)"),
    "M": ("month", r"(\d\d?)"),
    **dict.fromkeys(("DDDD", "DDD"), ("day of year", r"(\d{1,3})")),
    "DD": ("day", r"(\d\d)"),
    "Do": ("day", rf"(\d\d?){_ORDINAL}"),
    "D": ("day", r"(\d\d?)"),
    **dict.fromkeys(("dddd", "ddd", "dd"), ("weekday", rf"({'|'.join(_WEEKDAYS)})\.?")),
    **dict.fromkeys(("d", "E"), ("weekday", r"(\d)")),
    "GGGG": ("week year", r"(\d{4})"),
    **dict.fromkeys(("WW", "W"), ("week", r"(\d\d?)")),
    "gggg": ("", r"(\d{4})"),
    **dict.fromkeys(("ww", "w", "e", "Q", "HH", "H", "hh", "h", "mm", "ss"), ("", r"(\d\d?)")),
}
_TOKEN = re.compile(rf"\[([^\[\]]*)\]|{'|'.join(_TOKENS)}|.")


def parse_day(name: str, moment_format: str) -> date | None:
    pattern, parts = _compile(moment_format)
    found = pattern.fullmatch(fold(name))
    if not found:
        return None
    numbers = {
        part: int(text) if text.isdecimal() else (_MONTHS if part == "month" else _WEEKDAYS)[text]
        for part, text in zip(parts, found.groups(), strict=True)
    }
    try:
        return _day(numbers)
    except (KeyError, ValueError, OverflowError):
        return None


def _day(numbers: dict[str, int]) -> date:
    year = numbers["year"] if "year" in numbers else numbers["week year"]
    if year < 100:
        year += 1900 if year > 68 else 2000
    if "day" in numbers:
        return date(year, numbers["month"], numbers["day"])
    if "day of year" in numbers:
        return date(year, 1, 1) + timedelta(numbers["day of year"] - 1)
    return date.fromisocalendar(numbers.get("week year", year), numbers["week"], numbers["weekday"] or 7)


@cache
def _compile(moment_format: str) -> tuple[re.Pattern[str], list[str]]:
    pattern, parts = "", []
    for token in _TOKEN.finditer(moment_format):
        if token[0] in _TOKENS:
            parts.append(_TOKENS[token[0]][0])
            pattern += _TOKENS[token[0]][1]
        else:
            pattern += re.escape(fold(token[0] if token[1] is None else token[1]))
    return re.compile(pattern), parts
