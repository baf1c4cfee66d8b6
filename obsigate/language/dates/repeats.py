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
_SPELLINGS = {"matins": "matin", "soirs": "soir", "weekday": "workday"}


class Repeat(NamedTuple):
    rule: str  # as the Tasks plugin writes it
    first: date | None  # its next day, where the words fix one
    start: int
    end: int


def find_repeat(text: str, today: date) -> Repeat | None:
    found = symbols.read(text)
    for at, symbol in enumerate(found):
        rest = [each for each in found[at + 1 : at + 5] if each.text != "les"]
        if symbol.text in _ADVERBS and at and (not rest or rest[0].tags):  # not "the weekly report"
            if "the" not in found[at - 1].tags:
                return Repeat(f"every {_ADVERBS[symbol.text]}", None, symbol.start, symbol.end)
        elif "weekdays" in symbol.tags:
            start = found[at - 1].start if at and found[at - 1].text == "on" else symbol.start
            return _weekly(symbol.tags["weekdays"], 1, today, start, symbol.end)
        elif symbol.text in _EVERY and rest and (repeat := _every(symbol, rest, today)):
            return repeat
        elif symbol.text == "le" and rest and "weekday" in rest[0].tags and not _names_one_day(rest[1:]):
            return _weekly(rest[0].tags["weekday"], 1, today, symbol.start, rest[0].end)
    return None


def _names_one_day(rest: list[Symbol]) -> bool:
    return bool(rest and rest[0].tags.keys() & {"dom", "numeric", "next", "following", "before", "after"})


def _every(opening: Symbol, rest: list[Symbol], today: date) -> Repeat | None:
    count = 2 if rest[0].text == "other" else rest[0].tags.get("number", 1)
    unit = rest[1] if count > 1 and rest[1:] else rest[0]
    singular = _SPELLINGS.get(unit.text) or re.sub("(?<=di)s$|(?<=che)s$", "", unit.text)
    tags = symbols.lexicon().get((singular,), unit.tags)
    if (weekday := tags.get("weekday", tags.get("short_weekday"))) is not None:
        return _weekly(weekday, count, today, opening.start, unit.end)
    name = next((name for role, name in _UNITS.items() if role in tags), None)
    rule = f"every {name}" if count == 1 else f"every {count} {name}s"
    return Repeat(rule, None, opening.start, unit.end) if name else None


def _weekly(weekday: int, count: int, today: date, start: int, end: int) -> Repeat:
    name = english.WEEKDAYS[weekday].partition(",")[0].title()
    rule = f"every week on {name}" if count == 1 else f"every {count} weeks on {name}"
    return Repeat(rule, days.next_weekday(today, weekday), start, end)
