"""Recurring dates: "every Tuesday", « tous les mois », « à 9 h le mardi »."""

import re
from datetime import date
from typing import NamedTuple

from obsigate.language.dates import days, english, symbols
from obsigate.language.dates.symbols import Symbol

_EVERY = ("every", "each", "chaque", "tous les", "tous", "toutes", "tt", "tts", "ts")
_UNITS = {"day": "day", "morning": "day", "evening": "day", "workday": "weekday", "week": "week"}
_UNITS |= {"a_month": "month", "a_year": "year"}
_ADVERBS = {"daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annually": "year"}
_ADVERBS |= {"quotidiennement": "day", "mensuellement": "month", "annuellement": "year"}
_IN_A_LIST = (",", "/", "&", "+", "and", "et", "le")
_ALSO_WORDS = ("mon", "sam")  # « tous les mardis, mon frère… »
_SPELLINGS = {"matins": "matin", "soirs": "soir", "weekday": "workday"}


class Repeat(NamedTuple):
    rule: str  # as the Tasks plugin writes it
    first: date | None  # its next day, where the words fix one
    start: int
    end: int


def find_repeat(text: str, today: date) -> Repeat | None:
    found = symbols.read(text)
    for at, symbol in enumerate(found):
        rest = [each for each in found[at + 1 : at + 30] if each.text != "les"]
        if symbol.text in _ADVERBS and at and (not rest or rest[0].tags):  # not "the weekly report"
            if "the" not in found[at - 1].tags:
                return Repeat(f"every {_ADVERBS[symbol.text]}", None, symbol.start, symbol.end)
        elif "weekdays" in symbol.tags:
            start = found[at - 1].start if at and found[at - 1].text == "on" else symbol.start
            return _weekly([symbol, *rest], 1, today, start)
        elif symbol.text in _EVERY and rest and (repeat := _every(symbol, rest, today)):
            return repeat
        elif symbol.text == "le" and rest and "weekday" in rest[0].tags and not _names_one_day(rest[1:]):
            return _weekly(rest, 1, today, symbol.start)
    return None


def _names_one_day(rest: list[Symbol]) -> bool:
    return bool(rest and rest[0].tags.keys() & {"dom", "numeric", "next", "following", "before", "after"})


def _every(opening: Symbol, rest: list[Symbol], today: date) -> Repeat | None:
    count = 2 if rest[0].text == "other" else rest[0].tags.get("number", 1)
    rest = rest[1:] if count > 1 and rest[1:] else rest
    if _weekday(rest[0]) is not None:
        return _weekly(rest, count, today, opening.start)
    name = next((name for role, name in _UNITS.items() if role in _singular(rest[0])), None)
    rule = f"every {name}" if count == 1 else f"every {count} {name}s"
    return Repeat(rule, None, opening.start, rest[0].end) if name else None


def _singular(symbol: Symbol) -> symbols.Tags:
    word = _SPELLINGS.get(symbol.text) or re.sub("(?<=di)s$|(?<=che)s$|(?<=day)s$", "", symbol.text)
    return symbols.lexicon().get((word,), symbol.tags)


def _weekday(symbol: Symbol) -> int | None:
    tags = _singular(symbol)
    return tags.get("weekday", tags.get("short_weekday"))


def _weekly(rest: list[Symbol], count: int, today: date, start: int) -> Repeat:
    """`rest` opens with a weekday, which may be the first of a list."""
    weekdays, end = set[int](), start
    for symbol in rest:
        if (weekday := _weekday(symbol)) is not None and (not weekdays or symbol.text not in _ALSO_WORDS):
            weekdays.add(weekday)
            end = symbol.end
        elif symbol.text not in _IN_A_LIST:
            break
    names = ", ".join(english.WEEKDAYS[each].partition(",")[0].title() for each in sorted(weekdays))
    rule = f"every week on {names}" if count == 1 else f"every {count} weeks on {names}"
    return Repeat(rule, min(days.next_weekday(today, each) for each in weekdays), start, end)
