"""The days, weeks and times written in a note's name, properties and headings."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from obsigate.language.dates import MONTHS, english, find_dates, french, written_day
from obsigate.language.text import fold, lexicon
from obsigate.vault.names import stem
from obsigate.vault.settings import ObsidianSettings

_WEEKDAYS = {
    spellings.partition(",")[0][:length]: number
    for language in (french, english)
    for number, spellings in enumerate(language.WEEKDAYS, 1)
    for length in (None, 3, 2)
}
_ORDINAL = "(?:er|e|st|nd|rd|th)?"
# For each token of a Moment.js format: the part of the date that it gives, and its pattern.
_TOKENS = {
    "YYYY": ("year", r"(\d{4})"),
    "YY": ("year", r"(\d\d)"),
    **dict.fromkeys(("MMMM", "MMM"), ("month", rf"({'|'.join(MONTHS)})\.?")),
    "MM": ("month", r"(\d\d)"),
    "M": ("month", r"(\d\d?)"),
    **dict.fromkeys(("DDDD", "DDD"), ("day of year", r"(\d{1,3})")),
    "DD": ("day", r"(\d\d)"),
    "Do": ("day", rf"(\d\d?){_ORDINAL}"),
    "D": ("day", r"(\d\d?)"),
    **dict.fromkeys(("dddd", "ddd", "dd"), ("weekday", rf"({'|'.join(_WEEKDAYS)})\.?")),
    **dict.fromkeys(("d", "E"), ("weekday", r"(\d)")),
    **dict.fromkeys(("GGGG", "gggg"), ("week year", r"(\d{4})")),
    **dict.fromkeys(("WW", "W", "ww", "w"), ("week", r"(\d\d?)")),
    **dict.fromkeys(("e", "Q", "HH", "H", "hh", "h", "mm", "ss"), ("", r"(\d\d?)")),
}
_TOKEN = re.compile(rf"\[([^\[\]]*)\]|{'|'.join(_TOKENS)}|.")

_DATE_WORDS = {*MONTHS, *_WEEKDAYS, *lexicon("er st nd rd th le du the of")}
_LETTERS = re.compile(r"[^\W\d_]+")
_HAS_YEAR = re.compile(r"\d{4}|\d[/.-]\d\d?[/.-]\d\d")
_WEEK = r"(?:w|wk|week|s|sem|semaine)[-_. ]?(?P<week>\d\d?)"
_WEEK_NAMES = [
    re.compile(rf"(?P<year>20\d\d)(?:[-_. ]\w+)?[-_., ]*{_WEEK}(?!\w)"),
    re.compile(rf"\b{_WEEK}[-_., (]+(?P<year>20\d\d)(?!\d)"),
]
_WEEK_NUMBER = re.compile(r"(?<![a-z])[ws]\d\d?(?!\d)")
_DATED_FOLDERS = re.compile(r"(?:^|/)(?P<year>(?:19|20)\d\d)(?:[-/](?:\d{4}-)?(?P<month>\d\d?)(?!\d)[^/]*)?/")
_ANY_DAY = date(2000, 1, 1)  # for the grammar, when the text gives its own year
_REGIONS = {
    name: region
    for names, region in {
        "ET EST EDT": "America/New_York",
        "CT CST CDT": "America/Chicago",
        "MT MST MDT": "America/Denver",
        "PT PST PDT": "America/Los_Angeles",
        "BST": "Europe/London",
        "CET CEST": "Europe/Paris",
    }.items()
    for name in names.split()
}
_NAMED_ZONE = re.compile(
    rf"(?: \(?|(?<=\d))(?:(?P<name>Z|(?i:utc|gmt)|[A-Z]\w+/[A-Z]\w+|{'|'.join(_REGIONS)})|"
    r"(?<= )(?=[+-]\d{4}))"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?\)?\Z"
)


def day_in(text: str, settings: ObsidianSettings, near: date | None = None) -> date | None:
    """A day in any spelling. One written without its year counts only if it can be placed `near` another."""
    if near is None and not _HAS_YEAR.search(text):
        return None
    return written_day(text, near or _ANY_DAY, "en" if settings.month_first else "fr")


def moment_in(
    text: str, settings: ObsidianSettings, day: date | None = None
) -> tuple[date | None, time | None]:
    """The day and time in a property, in the user's zone. `day` is for a time that stands alone."""
    with suppress(ValueError, OverflowError):
        if re.search(r":|\dT\d", text):
            stamp = datetime.fromisoformat(text.strip())
            local = stamp.astimezone(settings.zone) if stamp.tzinfo else stamp
            return local.date(), local.time()
    named = _NAMED_ZONE.search(text := text.strip()[:200])
    text = text[: named.start()] if named else text
    mentions = find_dates(text, _ANY_DAY) or find_dates(f"à {text}" if "h" in text else "", _ANY_DAY)
    day, hour = day_in(text, settings) or day, next((each.time for each in mentions if each.time), None)
    with suppress(ValueError, OverflowError, ZoneInfoNotFoundError, OSError):
        if named and day and hour:
            local = datetime.combine(day, hour, _zone(named)).astimezone(settings.zone)
            return local.date(), local.time()
    return day, hour


def _zone(named: re.Match[str]) -> tzinfo:
    """People write EST all year round, so a region's name stands for its clock on that day."""
    name = named["name"] or ""
    if name in _REGIONS or "/" in name:
        return ZoneInfo(_REGIONS.get(name, name))
    offset = timedelta(hours=int(named["hours"] or 0), minutes=int(named["minutes"] or 0))
    return timezone(-offset if named["sign"] == "-" else offset)


def is_only_a_date(name: str, besides: frozenset[str] = frozenset()) -> bool:
    """Whether a name that holds a day says nothing more: `2026_10_12`, `2026-10-12-Monday`."""
    name = _WEEK_NUMBER.sub("", fold(name))
    return sum(map(str.isdigit, name)) <= 8 and {*_LETTERS.findall(name)} <= _DATE_WORDS | besides


def day_of_path(path: str, settings: ObsidianSettings) -> date | None:
    """The day in a note's name, with the year and the month of its folders if it lacks them."""
    name, folders = stem(path), _DATED_FOLDERS.search(path)
    if not folders:
        return day_in(name, settings)
    year, month = folders["year"], folders["month"]
    if month and (day := re.match(r"\d\d?(?![-_. ]?\d)", name)) and is_only_a_date(name):
        name = f"{year}-{month:0>2}-{day[0]:0>2}"
    elif re.match(rf"{year[2:]}([-_.]?)(?:0\d|1[012])\1[0-3]\d(?!\d)", name):
        name = year[:2] + name
    return day_in(name, settings, date(int(year), 12, 31))


def week_in(name: str) -> date | None:
    """The Monday of `2026-W42` or « Semaine 42 2026 »."""
    for pattern in _WEEK_NAMES:
        if found := pattern.search(name.lower()):
            with suppress(ValueError):
                return date.fromisocalendar(int(found["year"]), int(found["week"]), 1)
    return None


def parse_day(name: str, moment_format: str) -> date | None:
    """A name written in a Moment.js format, in French or English. A week gives its Monday."""
    pattern, parts = _compile(moment_format)
    found = pattern.fullmatch(fold(name))
    if not found:
        return None
    numbers = {
        part: int(text) if text.isdecimal() else (MONTHS if part == "month" else _WEEKDAYS)[text]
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
    return date.fromisocalendar(
        numbers.get("week year", year), numbers["week"], numbers.get("weekday", 1) or 7
    )


def _compile(moment_format: str) -> tuple[re.Pattern[str], list[str]]:
    pattern, parts = "", []
    for token in _TOKEN.finditer(moment_format):
        if token[0] in _TOKENS:
            parts.append(_TOKENS[token[0]][0])
            pattern += _TOKENS[token[0]][1]
        else:
            pattern += re.escape(fold(token[0] if token[1] is None else token[1]))
    return re.compile(pattern), parts
