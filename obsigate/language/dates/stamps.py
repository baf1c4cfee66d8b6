"""Dates that look back: the day that a title, a file name or a line is dated with, and a birthday."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from obsigate.base.i18n import Language
from obsigate.language.dates import symbols
from obsigate.language.dates.mentions import DateMention, find_dates
from obsigate.language.dates.symbols import MONTHS
from obsigate.language.text import fold

_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./ ]?)(\d\d)\2(\d\d)(?=(?:\d{4}|\d{6})?(?!\d))")
_AHEAD = timedelta(days=45)  # a day with no year may be that of a meeting to come
_OPENING = re.compile(r"[\W_]{0,6}")
_CLOSING = re.compile(r"\.?[\]*_)]*+\s*+(?:[:–—|-][*_]*+(?:\s+|$)|$)")


def written_day(text: str, today: date, language: Language | None = None) -> date | None:
    """The day in "Oct 9, 2026 - 1 on 1", « CR du 9 octobre » or `minutes_20261009`. Never "Friday" alone."""
    return next((day for day, _, _ in _days(text[:200], today, language)), None)


def leading_day(text: str, today: date, language: Language | None = None) -> tuple[date | None, str]:
    """The day that opens a line of a log, and the rest of that line."""
    opening = _OPENING.match(text)
    for day, start, end in _days(text[:40], today, language):
        if opening and start <= opening.end():
            if closing := _CLOSING.match(text, end):
                return day, text[closing.end() :]
            if _YEAR_FIRST.match(text, start):
                return day, text[end:].lstrip("]*_) :")
    return None, text


def _days(text: str, today: date, language: Language | None) -> Iterator[tuple[date, int, int]]:
    if not any(map(str.isdigit, text)):
        return
    for found in _YEAR_FIRST.finditer(text):
        with suppress(ValueError):
            yield date(int(found[1]), int(found[3]), int(found[4])), *found.span()
    text = text.replace("_", " ")
    mentions = find_dates(text, today, language) or _short_date(text, today, language)
    if mentions and not mentions[0].day:  # "Monday 2 March" contradicts itself if it is read as next year's
        mentions = find_dates(text, today - timedelta(days=300), language)
    for mention in mentions:
        roles = {role for symbol in symbols.read(mention.words) for role in symbol.tags}
        is_whole = roles & {"numeric", "iso"} or {"dom", "month"} <= roles
        if (day := mention.day) and is_whole and mention.role != "deadline":
            has_year = "year" in roles or re.search(r"\d[/.-]\d\d?[/.-]\d\d", mention.words)
            if not has_year and day > today + _AHEAD and (day.month, day.day) != (2, 29):
                day = day.replace(year=day.year - 1)
            yield day, mention.start, mention.end


def _short_date(text: str, today: date, language: Language | None) -> list[DateMention]:
    """`9/10` is a date where it opens a title, although it needs an introduction in a sentence."""
    opening = re.match(r"\d\d?/\d\d?(?![\d/])", text)
    return find_dates(opening[0], today, language) if opening else []


_ISO_BIRTHDAY = re.compile(
    r"(?:(\d{4})(?:[-/.]|(?=\d{4}\b))|--|[x?y]{4}-)(\d\d?)[-/.]?(\d\d?)(?:[t ]\d\d:.*)?"
)
_PLACEHOLDER_YEARS = (0, 1, 1604, 1900)  # what address books write for "unknown"


def parse_birthday(value: object) -> str | None:
    """An ISO date, or `--MM-DD` without a year. Numbers are read day first unless that is impossible."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    fields = _birthday_fields(fold(str(value)[:60]).strip("[]\"' "))
    if fields is None:
        return None
    year, month, day = fields
    try:
        written = date(year or 2000, month, day).isoformat()
    except ValueError:
        return None
    return written if year else "-" + written[4:]


def _birthday_fields(text: str) -> tuple[int | None, int, int] | None:
    if iso := _ISO_BIRTHDAY.fullmatch(text):
        year = int(iso[1] or 0)
        return None if year in _PLACEHOLDER_YEARS else year, int(iso[2]), int(iso[3])
    parts = re.findall(r"\d+|[a-z]+", text.replace("premier", "1"))
    numbers = [int(part) for part in parts if part.isdigit()]
    months = [MONTHS[part] for part in parts if part in MONTHS]
    if months:
        numbers.insert(1, months[-1])
    if len(numbers) not in (2, 3):
        return None
    day, month, *years = numbers
    # « 03-14 » is an ISO date without its year.
    if not months and (month > 12 or (re.fullmatch(r"\d\d-\d\d", text) and day <= 12)):
        day, month = month, day
    return years[0] if years and years[0] > 1000 else None, month, day
