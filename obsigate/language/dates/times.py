"""Times of day."""

from datetime import time

from obsigate.language.dates.symbols import Phrase

ROLES = ("clock", "number", "morning", "evening", "day", "close", "filler")  # no time without one

_PART = "(?:morning|evening)"
_HOURS = "number hour (?:minutes | number (?!month))?"
_CLOCK = f"(?:minutes_first number | clock | {_HOURS} | number number? (?={_PART}))"
_SAID_CLOCK = f"(?:{_CLOCK} minutes? (?:(?:of|in the)? {_PART})?)"
_BARE_HOUR = "at number number? (?=$|comma|dot|on|to|days_away|tonight|this|next|weekday|and|in|latest)"
_PART_OF_DAY = f"(?:(?:in|at)? the? (?:(?:early|end) of? the? (?:{_PART}|day) | {_PART}) | (?:at|by)? close)"
_AT_CLOCK = f"(?:at|by|before|on|of)? the? {_SAID_CLOCK} (?:(?:to|dash) {_SAID_CLOCK})?"
_ONE = f"(?:filler? (?:{_AT_CLOCK} | {_BARE_HOUR} | {_PART_OF_DAY}))"

AFTER_DAY = f"(?:comma (?=at|clock))? (?:{_ONE} {_ONE}? | filler)"
BEFORE_DAY = f"{_ONE} (?:on|of|comma)? | filler"
ALONE = f"(?:at|by|before) {_SAID_CLOCK} | {_BARE_HOUR} | clock {_PART}? | number meridiem | by close"


def time_of(phrases: list[Phrase]) -> time | None:
    """The time that the phrases around a day state together, such as « demain soir » and « à 8 h »."""
    evening = any(
        phrase.role("evening", "tonight") or phrase.word("meridiem")[:1] == "p" for phrase in phrases
    )
    morning = any("morning" in phrase or phrase.word("meridiem")[:1] == "a" for phrase in phrases)
    phrase = next((each for each in phrases if each.role("clock", "number")), None)
    if phrase is None:
        return None
    if phrase.role("clock", "number") == "clock":
        minutes = phrase["clock"]
    else:
        hours, *rest = phrase.values("number")
        minutes = hours * 60 + (0 if phrase.role("to", "dash") else sum(rest[:1]))
    minutes += sum(phrase.values("minutes", "minutes_first")[:1])
    # Nobody means three in the morning by "at 3"; « à 3 h » is on a 24-hour clock.
    twelve_hour = phrase.word("hour") in ("", "o ' clock") and "h" not in phrase.word("clock")
    office_hours = (
        twelve_hour and not morning and minutes < 7 * 60 and not phrase.word("clock").startswith("0")
    )
    if 60 <= minutes < 12 * 60 and (evening or office_hours):
        minutes += 12 * 60
    elif minutes // 60 == 12 and any(each.word("morning", "meridiem") in ("am", "a.m") for each in phrases):
        minutes -= 12 * 60
    return time(*divmod(minutes, 60)) if 0 <= minutes < 24 * 60 else None
