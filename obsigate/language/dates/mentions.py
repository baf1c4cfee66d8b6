"""Finding the dates of a text, with their times and introductions, and telling which one is its deadline."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from datetime import time as Time
from functools import cache
from typing import Literal

from obsigate.base.i18n import Language
from obsigate.language.dates import days, english, french, periods, symbols  # noqa: F401 - it adds to RULES
from obsigate.language.dates.grammar import RULES, UNIT, UNITS, Reading
from obsigate.language.dates.symbols import Phrase, Text, any_of, compiled, letters_of, spell
from obsigate.language.text import ENGLISH, words

# `deadline`: "by Friday". `plain`: "on Friday". `other`: "since Friday", "Friday's meeting".
Role = Literal["deadline", "plain", "other"]

MAX_LENGTH = 20_000  # of a text searched at once; give a longer one sentence by sentence


@dataclass(frozen=True)
class DateMention:
    start: int  # offsets in the text, introducing words included
    end: int
    words: str
    day: date | None  # None for vague words, an impossible date, or a time alone
    time: Time | None = None
    ambiguous: bool = False
    past: bool = False
    role: Role = "plain"
    delay: timedelta | None = None  # "in 20 minutes": from the moment of writing, which only the caller knows
    not_before: date | None = None  # the earliest day that vague words can mean, if they tell


@dataclass
class _Span:
    """A mention being built; positions count symbols."""

    start: int
    end: int
    reading: Reading
    phrases: list[Phrase]


_INTRODUCTION = "(?:latest | by colon?)? (?:by|before|on|in|at)"
_OFFSET = f"(?:number|one|the) {UNIT} (?:before|after|on) | one week | the (?:eve|morrow) of"
_OFFSET += " | the? (?:week|weekend) of | the? week_of"

_WHICH_PERIOD = "the? (?:this|next)? (?:week|a_month|a_year) | week_of"

# Times of day.
_TIME_ROLES = ("clock", "number", "morning", "evening", "day", "close", "filler")  # no time without one

_PART = "(?:morning|evening)"
_HOURS = "number hour (?:minutes | number (?!month))?"
_CLOCK = f"(?:minutes_first number | clock | {_HOURS} | number number? (?={_PART}))"
_SAID_CLOCK = f"(?:{_CLOCK} minutes? (?:(?:of|in the)? {_PART})?)"
_BARE_HOUR = "at number number? (?=$|comma|dot|on|to|days_away|tonight|this|next|weekday|and|in|latest)"
_PART_OF_DAY = f"(?:(?:in|at)? the? (?:(?:early|end) of? the? (?:{_PART}|day) | {_PART}) | (?:at|by)? close)"
_AT_CLOCK = f"(?:at|by|before|on|of)? the? {_SAID_CLOCK} (?:(?:to|dash) {_SAID_CLOCK})?"
_TIME = f"(?:filler? (?:{_AT_CLOCK} | {_BARE_HOUR} | {_PART_OF_DAY}))"

_TIME_AFTER_DAY = f"(?:comma (?=at|clock))? (?:{_TIME} {_TIME}? | filler)"
_TIME_BEFORE_DAY = f"{_TIME} (?:on|of|comma)? | filler"
_TIME_ALONE = f"(?:at|by|before) {_SAID_CLOCK} | {_BARE_HOUR} | clock {_PART}? | number meridiem | by close"


def find_dates(text: str, today: date, language: Language | None = None) -> list[DateMention]:
    """Every date of a text written on `today`, in order. `language` only settles day and month in "3/4"."""
    if len(text) > MAX_LENGTH:
        return []
    found = symbols.read(text)
    source = Text(found, spell(found), today, text, language)
    mentions, floor = [], 0
    for span in _with_lone_times(source, _joined(source, _days(source))):
        if mention := _mention(source, span, floor):
            mentions.append(mention)
            floor = span.end
    return mentions


@cache
def _any_rule() -> re.Pattern[str]:
    return any_of(RULES)


def _days(text: Text) -> Iterator[_Span]:
    """The leftmost, then longest, phrases that a rule accepts, with their time of day."""
    if not _any_rule().search(text.letters):  # as in most sentences
        return
    matches = [
        (match, rule) for pattern, rule in RULES.items() for match in compiled(pattern).finditer(text.letters)
    ]
    floor = 0
    for match, resolve in sorted(matches, key=lambda each: (each[0].start(), -each[0].end())):
        if match.start() < floor:
            continue
        phrase = Phrase(text, match)
        try:
            reading = resolve(phrase)
        except (ValueError, OverflowError):
            reading = Reading(None)
        if reading:
            span = _Span(
                phrase.start, phrase.end, reading, [phrase] if phrase.role("this", "tonight") else []
            )
            _apply_offset(text, span, floor)
            _add_times(text, span, floor)
            floor = span.end
            yield span


def _apply_offset(text: Text, span: _Span, floor: int) -> None:
    """ "A week from Friday", « la veille du 15 », "the week of 19 October"."""
    offset, day = text.ending(_OFFSET, span.start, floor), span.reading.day
    if offset is None or day is None or not date(1900, 1, 1) < day < date(3000, 1, 1):
        return
    if "week_of" in offset:
        day = days.period_end(day, "week", 0)
    elif "of" in offset and (unit := offset.role("week", "weekend")):
        if not text.has(span.start, "dom", "month", "the", "numeric", "iso", "weekday", "holiday"):
            return
        day = days.period_end(day, unit, 0)
    else:
        count = sum(offset.values("number")) or 1
        if "on" in offset and (offset.word("on") != "on" or "week" not in offset or "the" in offset):
            return
        day = days.shift(
            day, min(count, 400) * (-1 if offset.role("before", "eve") else 1), offset.role(*UNITS) or "day"
        )
    vague = "the" in offset and offset.role("before", "after") and "day" not in offset
    span.start, span.reading = offset.start, Reading(None if vague else day, span.reading.ambiguous)


def _add_times(text: Text, span: _Span, floor: int) -> None:
    around = text.letters[max(0, span.start - 30) : span.start] + text.letters[span.end : span.end + 30]
    if letters_of(*_TIME_ROLES).isdisjoint(around):
        return
    if after := text.starting(_TIME_AFTER_DAY, span.end):
        span.end = after.end
        span.phrases.append(after)
    before = text.ending(_TIME_BEFORE_DAY, span.start, floor)
    # « Le train de 9 h demain », « le dîner de demain »: these words belong to what precedes.
    if (
        before
        and not text.has(before.start, "of")
        and not ("of" in before and before.word("evening") == "soiree")
    ):
        span.start = before.start
        span.phrases.append(before)


def time_of(phrases: list[Phrase]) -> Time | None:
    """The time that the phrases around a day state together, such as « demain soir » and « à 8 h »."""
    evening = any(
        phrase.role("evening", "tonight") or phrase.word("meridiem")[:1] == "p" for phrase in phrases
    )
    morning = any("morning" in phrase or phrase.word("meridiem")[:1] == "a" for phrase in phrases)
    phrase = next((each for each in phrases if each.role("clock", "number")), None)
    if phrase is None:
        return None
    if phrase.role("to", "dash") and phrase.role("morning", "evening") == "morning":  # "11am-1pm"
        evening = False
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
    if minutes < 5 * 60 and any(each.word("evening") in ("night", "nuit") for each in phrases):
        return None  # "tomorrow night at 1" is on the day after
    if 60 <= minutes < 12 * 60 and (evening or office_hours):
        minutes += 12 * 60
    elif minutes // 60 == 12 and any(each.word("morning", "meridiem") in ("am", "a.m") for each in phrases):
        minutes -= 12 * 60
    return Time(*divmod(minutes, 60)) if 0 <= minutes < 24 * 60 else None


def _joined(text: Text, spans: Iterator[_Span]) -> list[_Span]:
    """One mention for "Thursday or Friday", « du 3 au 5 mars » and "tomorrow, 13 October"."""
    joined: list[_Span] = []
    for span in spans:
        if not (joined and (_place(text, joined[-1], span) or _join(text, joined[-1], span))):
            joined.append(span)
    return joined


def _place(text: Text, day: _Span, period: _Span) -> bool:
    """One mention for "Thursday noon next week". Any day but a weekday must lie in that period already."""
    named, first, last = text.starting(_WHICH_PERIOD, period.start), day.reading.day, period.reading.day
    is_next_to = compiled("(?:of|in)?").fullmatch(text.letters, day.end, period.start)
    if not (named and is_next_to and first and last) or text.has(period.end, "possessive"):
        return False
    unit = named.role("a_month", "a_year") or "week"
    if days.period_end(first, unit, 0) != days.period_end(last, unit, 0):
        is_weekday = unit == "week" and text.has(day.start, "weekday", "short_weekday")
        day.reading = Reading(days.in_week(last, first.weekday()) if is_weekday else None)
    day.end = period.end
    return True


def _join(text: Text, first: _Span, second: _Span) -> bool:
    link = compiled("comma? (?:or (?:on|by)? | to | dash | and)? (?:by|on)?").fullmatch(
        text.letters, first.end, second.start
    )
    if link is None:
        return False
    kind = Phrase(text, link).role("or", "to", "dash", "and")
    one, other = first.reading.day, second.reading.day
    opened = text.has(first.start - 1, "from")
    if kind == "and" and not opened:
        return False
    if kind:
        first.start -= opened and kind != "or"
        first.reading = Reading(other if one and other and one <= other else None, ambiguous=kind == "or")
    elif first.end == second.start and text.has(first.start, "close"):  # "EOD Friday"
        first.reading = second.reading
    elif one == other or (one is None and text.has(first.start, "vague")):
        first.reading = second.reading._replace(needs_introduction=False)
    elif first.end == second.start and text.has(second.start, "within", "number"):  # "Friday in two weeks"
        first.reading = Reading(None, ambiguous=True)
    else:
        return False
    # Each of two alternatives has its own time of day.
    phrases = second.phrases if kind == "or" else [*second.phrases, *first.phrases][:4]
    first.end, first.phrases = second.end, phrases
    return True


def _with_lone_times(text: Text, spans: list[_Span]) -> Iterator[_Span]:
    position = 0
    for span in [*spans, None]:
        stop = span.start if span else len(text.letters)
        has_time = not letters_of(*_TIME_ROLES).isdisjoint(text.letters[position:stop])
        for match in compiled(_TIME_ALONE).finditer(text.letters, position, stop) if has_time else ():
            phrase = Phrase(text, match)
            # A bare number after « à » or « sur » is anything but a time.
            if phrase.role("clock", "hour", "morning", "evening", "meridiem") or phrase.word("at") == "at":
                is_today = phrase.role("by", "before") and not spans
                yield _Span(phrase.start, phrase.end, Reading(text.today if is_today else None), [phrase])
        if span:
            yield span
            position = span.end


def _mention(text: Text, span: _Span, floor: int) -> DateMention | None:
    reading, core = span.reading, span.start
    introduction = text.ending(_INTRODUCTION, span.start, floor)
    if introduction and text.word(span.start - 1) == "sur":
        introduction = None
    alone = span.end - span.start == len(text.symbols)
    if reading.needs_introduction and not (introduction or alone):
        return None
    if reading.is_period and introduction and "before" in introduction:
        is_weekend = any(text.has(index, "weekend") for index in range(span.start, span.end))
        reading = reading._replace(
            day=reading.day and days.in_week(reading.day, days.FRIDAY) if is_weekend else None
        )
    span.start = introduction.start if introduction else span.start
    if closing := text.starting("comma? latest", span.end):
        span.end = closing.end
    is_firm = bool(closing) or any(
        text.has(index, "by", "before", "within")
        for index in {span.start, core, core - 1}
        if index >= span.start
    )
    role: Role = "other" if _belongs_elsewhere(text, span, core) else "deadline" if is_firm else "plain"
    start, end = text.symbols[span.start].start, text.symbols[span.end - 1].end
    past = reading.day is not None and reading.day < text.today
    clock = time_of(span.phrases)
    quote = text.written[start:end]
    return DateMention(
        start,
        end,
        quote,
        reading.day,
        clock,
        reading.ambiguous,
        past,
        role,
        reading.delay,
        reading.not_before,
    )


def _belongs_elsewhere(text: Text, span: _Span, core: int) -> bool:
    if text.has(span.end, "possessive", "earliest") or (span.start == core and text.has(core - 1, "owner")):
        return True
    if span.start == core and (text.has(core - 1, "of", "not_due") or text.word(core - 1) == "un"):
        return True
    following = text.word(span.end)
    is_noun = following.isalpha() and following not in ENGLISH and not text.symbols[span.end].tags
    return text.word(core) == "the" and is_noun and not text.has(core + 1, "end", "days_away")


# Deadlines.


def _either(*lists: str) -> str:
    return f"(?:{'|'.join(' '.join(lists).split()).replace('-', ' ')})"


_EVENT = _either(french.EVENTS, english.EVENTS)
_TOPIC = _either(french.TOPIC_WORDS, english.TOPIC_WORDS)
_NOT_A_VERB_TO_COME = r"(?: (?!(?:to|will|ll|would|d|de|que|qu|and|et|je|il|elle|i|he|she|they)\b)\w+)"
# "The notes from the meeting on Tuesday", « le livre qu'il m'a prêté lundi ».
_DATES_AN_EVENT = rf"\b{_TOPIC} (?:the|la|le|l|our|my|his|her|notre|mon|ma|son|sa|\w+ s)(?: \w+)? {_EVENT}$"
_PAST_VERB = rf"\b(?:(?:qu|que|dont)(?: \w+){{1,3}} {french.PAST}|{english.PAST})"
_PAST_OPENER = _either(french.PAST_OPENERS, english.PAST_OPENERS)
_DATES_THE_PAST = rf"(?:{_PAST_VERB}|^{_PAST_OPENER}(?: with| a| avec)?){_NOT_A_VERB_TO_COME}{{0,2}}$"
# "Told Marie on Monday that…": the day of the telling.
_SAYING = rf"\b{_either(french.SAYING, english.SAYING)}{_NOT_A_VERB_TO_COME}{{0,3}}$"
_WHAT_WAS_SAID = r"(?:that|to|i|he|she|they|we|que|qu|de|d|a)\b"


def find_deadline(text: str, today: date, language: Language | None = None) -> DateMention | None:
    """The one date by which the clause is to be done; None if there is none, or several could be."""
    return deadline_among(find_dates(text, today, language), text, today)


def deadline_among(dates: list[DateMention], text: str, today: date) -> DateMention | None:
    """As `find_deadline`, for a caller that has found the clause's dates already."""
    mentions = [each for each in dates if _may_be_due(each, text, today)]
    days = [each for each in mentions if each.day or not each.time] or mentions
    firm = [each for each in days if each.role == "deadline"] or [each for each in days if each.day] or days
    return firm[0] if len({each.day for each in firm}) == 1 else None


def _may_be_due(mention: DateMention, text: str, today: date) -> bool:
    if mention.past or mention.role != "plain":
        return mention.role == "deadline" and not mention.past
    clause = re.split(r"[,;:(]", text[max(0, mention.start - 80) : mention.start])[-1]
    clause = re.sub(r"\b[àÀ]\b", "au", clause)  # folded, it would read as the verb « a »
    before, after = " ".join(words(clause)), " ".join(words(text[mention.end : mention.end + 20]))
    if re.search(_DATES_AN_EVENT, before):
        return False
    if mention.day and (mention.day - today).days == 1 and not re.search(r"di\b|day\b|\d", mention.words):
        return True  # "tomorrow" is never in the past
    if re.search(_SAYING, before):
        return not (re.match(_WHAT_WAS_SAID, after) or words(mention.words)[-1] in ("morning", "matin"))
    return not re.search(_DATES_THE_PAST, before)


def parse_date(phrase: str, today: date, language: Language | None = None) -> date | None:
    """The day that a phrase names, provided that it says nothing else."""
    phrase = phrase.strip().rstrip(".!")
    mentions = find_dates(phrase, today, language) if len(phrase) <= 200 else []
    if len(mentions) != 1 or words(phrase[: mentions[0].start] + phrase[mentions[0].end :]):
        return None
    return mentions[0].day
