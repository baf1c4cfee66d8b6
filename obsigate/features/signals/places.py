"""Reminders by place. One is an open task that names a place, and it fires once."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import ClassVar

from obsigate.core.workspace import Workspace
from obsigate.features.signals.signal import Signal
from obsigate.language.dates import symbols
from obsigate.language.dates.mentions import time_of
from obsigate.language.dates.symbols import Phrase, Text, spell
from obsigate.language.text import fold, lexicon, words
from obsigate.store import digest

STILL_THERE = timedelta(minutes=30)  # A phone that was offline sends old positions.
_SIGNS = ("📍", "::", "quand j", "que j", "si j", "ant ", "une fois", " I ", " I'", " I’")


@dataclass
class Reached:
    TABLE: ClassVar[str] = "place_reminders"
    key: str
    text: str
    place: str
    path: str
    at: datetime


@dataclass(frozen=True)
class Reminder:
    key: str  # The user is notified once for each key.
    text: str  # plain text
    at: datetime  # with its zone
    path: str | None = None


def fire(ws: Workspace, signals: Iterable[Signal]) -> None:
    fresh = (each for each in signals if each.kind == "place" and abs(ws.now - each.at) <= STILL_THERE)
    here = [(place, each.at) for each in fresh for place in each.detail.splitlines()]
    if not here:
        return
    for task in ws.index.tasks(open=True, containing=_SIGNS):
        clause, key = find_place(task.description), digest(f"{task.description} {task.due}")
        if clause is None or (task.start or ws.today) > ws.today or ws.store[Reached].get(key):
            continue
        for place, at in here:
            if clause.holds(place, at.astimezone(ws.clock.zone)):
                text = task.description[: clause.start].strip(" ,") or task.description
                ws.store[Reached].put(Reached(key, text, place, task.path, ws.now))


def reached(ws: Workspace) -> list[Reminder]:
    """The reminders that fired today."""
    return [
        Reminder(f"place:{each.key}:{ws.today}", f"{each.text} ({each.place})", each.at, each.path)
        for each in ws.store[Reached].where("at >= ? ORDER BY at, text", ws.at(ws.today))
    ]


def rearm(ws: Workspace) -> None:
    """Forget a reminder once its task is closed, so that a new task with the same words can fire."""
    for fired in ws.store[Reached].where():
        if ws.changes.everything or fired.path in ws.changes.changed or fired.path in ws.changes.removed:
            tasks = ws.index.tasks(open=True, containing=[fired.text])
            if paths := [t.path for t in tasks if digest(f"{t.description} {t.due}") == fired.key]:
                ws.store.execute("UPDATE place_reminders SET path = ? WHERE key = ?", paths[0], fired.key)
            else:
                ws.store[Reached].delete(fired.key)


# The clause that gives the place: « quand je passe à la pharmacie en semaine de 9h à 18h »

_OPENING = re.compile(
    r"📍\ufe0f? *|[\[(](?:lieu|place):: *"
    r"|\b(?:quand|lorsque|des que|si|la prochaine fois que) (?:je |j')"
    r"(?:suis|serai|vais|irai|(?:passe|arrive|rentre|retourne)(?:rai)?)(?: de retour)?"
    r" (?:a|au|aux|chez|dans|devant|pres d[eu]|par) "
    r"|\b(?:en (?:arrivant|passant|rentrant)|une fois) (?:a|au|aux|chez|devant|pres d[eu]) "
    r"|\b(?:when(?:ever)?|once|as soon as|if|next time)"
    r" i(?:'m| am| get| arrive| go| pass| stop| come)"
    r"(?: next| back)? (?:(?:at|to|in|by|near) |(?=home\b|the\b))"
)
_CLOCK = "(?:clock | number (?:hour number?)?) meridiem?"
_DAY = "(?:weekday | weekdays | short_weekday)"
# These patterns name roles of the date grammar.
_DAY_SPAN = f"{_DAY} dot? (?:dash|to) {_DAY}"
_TO, _AFTER, _BEFORE = "dash|to|and", "after|not_due|on", "before|to"
_WORKING_DAYS = re.compile(r"\b(?:en semaine|jours? de semaine|weekdays?)\b")
_WEEKEND = re.compile(r"\b(?:week-?ends?|fin de semaine)\b")
_PART_OF_DAY = re.compile(r"\b(matin|apres-midi|soir|morning|afternoon|evening)s?\b")
_PARTS = {"matin": (5, 12), "apres-midi": (12, 18), "soir": (18, 24)}
_PARTS |= {"morning": (5, 12), "afternoon": (12, 18), "evening": (18, 24)}
_INFINITIVE = r"\w{2,}(?:er|ir|re)\b"
_NAME_ENDS = re.compile(
    rf"[,;.!?()#]|\](?!\])(?<!\]\])| (?:de|d'|to|pour) ?(?={_INFINITIVE} )"
    rf"|(?<=\w{{4}}) {_INFINITIVE} (?:mon|ma|mes|une?|des|les?|la) \w|(?<=\w{{4}}) (?:to|for|pour) \w|$"
)
_FILLERS = lexicon("le la les l un une du de d en entre mon ma the a an my on in at from between only")
_SYNONYMS = {"moi": "maison", "home": "maison", "domicile": "maison"}
_NOON, _DAY_LONG = 12 * 60, 24 * 60


@dataclass(frozen=True)
class PlaceClause:
    start: int
    place: str  # as `place_key` gives it
    weekdays: frozenset[int]  # empty for any day
    minutes: tuple[int, int]  # since midnight; the second is excluded, and smaller for a span overnight

    def holds(self, place: str, moment: datetime) -> bool:
        (first, last), minute = self.minutes, moment.hour * 60 + moment.minute
        in_hours = first <= minute < last if first < last else minute >= first or minute < last
        on_day = not self.weekdays or moment.weekday() in self.weekdays
        return in_hours and on_day and f" {self.place} " in f" {place_key(place)} "


def place_key(name: str) -> str:
    return " ".join(_SYNONYMS.get(word, word) for word in words(name) if word not in _FILLERS)


def find_place(text: str) -> PlaceClause | None:
    folded = "".join(fold(each)[:1] or " " for each in text[:1000])  # on the same offsets
    if not (opening := _OPENING.search(folded)):
        return None
    rest = folded[opening.end() :]
    found = symbols.read(rest)
    source = Text(found, spell(found), date.min, rest, None)
    days, hours = list(_days(source)), list(_hours(source))
    first = min([len(rest), *(at for at, _ in (*days, *hours) if at)])
    name = _NAME_ENDS.split(rest[:first], maxsplit=1)[0]
    weekdays = frozenset(day for at, each in days if at for day in each)
    bounds = [each for at, each in hours if at]
    start = next((first for first, _ in bounds if first is not None), 0)
    end = next((last for _, last in bounds if last is not None), _DAY_LONG)
    return PlaceClause(opening.start(), key, weekdays, (start, end)) if (key := place_key(name)) else None


def _days(text: Text) -> Iterator[tuple[int, list[int]]]:
    """Each condition on the day, with its offset."""
    for index, symbol in enumerate(text.symbols):
        # The date grammar gives no symbol for the hyphen in "mon-fri".
        is_hyphenated = text.written.startswith("-", symbol.end)
        if span := text.starting(f"{_DAY} {_DAY}" if is_hyphenated else _DAY_SPAN, index):
            first, last = span.values("weekday", "weekdays", "short_weekday")
            yield symbol.start, [(first + step) % 7 for step in range((last - first) % 7 + 1)]
        elif (day := text.starting(_DAY, index)) and _is_day(text, day):
            yield symbol.start, day.values("weekday", "weekdays", "short_weekday")
        elif "weekday" in (singular := symbols.lexicon().get((symbol.text.removesuffix("s"),), {})):
            yield symbol.start, [singular["weekday"]]  # « les samedis »
    for pattern, days in ((_WORKING_DAYS, [0, 1, 2, 3, 4]), (_WEEKEND, [5, 6])):
        yield from ((each.start(), days) for each in pattern.finditer(text.written))


def _is_day(text: Text, day: Phrase) -> bool:
    """A short weekday may be an ordinary word: « mon sirop », « bord de mer », "chez Sam"."""
    if "short_weekday" not in day:
        return True
    before, after = day.start - 1, day.end + text.has(day.end, "dot")
    is_listed = text.starting("(?:comma|and|dash)? short_weekday", after) or text.ending(
        "short_weekday dot? (?:comma|and|dash)?", day.start, 0
    )
    is_timed = text.has(after, "clock", "number", "morning", "evening", "before", "after", "from", "to")
    ends_the_line = after == len(text.symbols) and not text.has(before, "of", "owner")
    return bool(is_listed) or ends_the_line or (is_timed and not text.has(before, "of"))


def _hours(text: Text) -> Iterator[tuple[int, tuple[int | None, int | None]]]:
    """Each condition on the time, with its offset and bounds. Stated hours come before a part of the day."""
    floor = 0
    for index, symbol in enumerate(text.symbols):
        if index < floor or not (one := text.starting(_CLOCK, index)) or (start := _minutes(one)) is None:
            continue
        other = text.starting(_CLOCK, one.end + 1) if text.starting(_TO, one.end) else None
        if other and (end := _minutes(other)) is not None:
            floor = other.end
            if "meridiem" not in one and "meridiem" in other and start + _NOON < end:  # "7-9pm"
                start += _NOON
            elif not one.role("clock", "hour", "meridiem") and end < start:  # "6 to 9", "9 to 8"
                start, end = (start - _NOON, end) if start >= _NOON else (start, end + _NOON)
            yield symbol.start, (start, end)
        elif (word := text.ending(f"{_BEFORE}|{_AFTER}", index, 0)) and word.word("not_due", "on") != "for":
            is_end = text.has(word.start, "before", "to")
            yield text.symbols[word.start].start, (None, start) if is_end else (start, None)
    for part in _PART_OF_DAY.finditer(text.written):
        first, last = _PARTS[part[1]]
        yield part.start(), (first * 60, last * 60)


def _minutes(clock: Phrase) -> int | None:
    read = time_of([clock])
    return None if read is None else read.hour * 60 + read.minute
