"""The English words of dates. Lower case; commas separate spellings, and a hyphen reads as a space."""

from obsigate.language.text import listed

WEEKDAYS = [
    "monday", "tuesday, tues, tue", "wednesday, weds, wensday", "thursday, thurs, thur, thu", "friday, fri",
    "saturday", "sunday",
]  # fmt: skip
SHORT_WEEKDAYS = ["mon", "", "wed", "", "", "sat", "sun"]
MONTHS = [
    "january, jan", "february, feb", "march, mar", "april, apr", "may", "june, jun", "july, jul",
    "august, aug", "september, sept, sep", "october, oct", "november, nov", "december, dec",
]  # fmt: skip

_TO_NINETEEN = listed("""
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen
""")
_TO_TWENTIETH = listed("""
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
""")
NUMBERS = dict(enumerate(_TO_NINETEEN, 1))
for _tens, _word in {
    20: "twenty",
    30: "thirty",
    40: "forty",
    50: "fifty",
    60: "sixty",
    70: "seventy",
}.items():
    NUMBERS |= {_tens: _word} | {
        _tens + units: f"{_word} {_TO_NINETEEN[units - 1]}" for units in range(1, 10)
    }
ORDINALS = dict(enumerate(_TO_TWENTIETH, 1)) | {30: "thirtieth", 31: "thirty first"}
ORDINALS |= {20 + units: f"twenty {_TO_TWENTIETH[units - 1]}" for units in range(1, 10)}

DAYS_AWAY = {
    -2: "day before yesterday",
    -1: "yesterday, last night",
    0: "today, 2day, tdy, later today, eod, cob, eob, end of day, end of the day, end of play, "
    "close of business, close of play, end of business",
    1: "tomorrow, tmrw, tmr, tmw, tomoz, tomo, tomorow, tommorow, tommorrow, 2moro, 2morrow",
    2: "day after tomorrow, day after tmrw",
}
HOLIDAYS = {
    101: "new year's day, new years day, new year's, new years",
    214: "valentine's day, valentines day, valentine's",
    317: "st patrick's day, saint patrick's day",
    701: "canada day",
    704: "independence day",
    1031: "halloween",
    1224: "christmas eve, xmas eve",
    1225: "christmas, xmas, christmas day, xmas day",
    1226: "boxing day",
    1231: "new year's eve, new years eve, nye",
}
# By the day of the year from which to look for their weekday.
FLOATING = {(901, 0): "labor day", (1123, 4): "black friday", (1127, 0): "cyber monday"}
DAYS_FROM_EASTER = {-2: "good friday", 0: "easter, easter sunday", 1: "easter monday"}
CLOCKS = {12 * 60: "noon, midday, 12 noon", 0: "midnight"}
MINUTES: dict[int, str] = {}
MINUTES_FIRST = {30: "half past", 15: "quarter past, a quarter past", -15: "quarter to, a quarter to"}
WEEKS_LATER = {1: "after next"}

WORDS = {
    "the": "the",
    "of": "of",
    "one": "a, an",
    "this": "this",
    "current": "current",
    "next": "next, nxt",
    "coming": "coming, upcoming",
    "following": "following",
    "last": "last",
    "previous": "previous, past",
    "end": "end, late",
    "early": "early, mid, middle, beginning, start",
    "day": "day, days",
    "workday": "working day, working days, business day, business days, workday, workdays, work days",
    "week": "week, weeks, wk, wks",
    "fortnight": "fortnight",
    "weekend": "weekend",
    "a_month": "month, months, mth",
    "quarter": "quarter",
    "a_year": "year, years, yr",
    "hour": "hour, hours, hrs, o'clock, oclock",
    "minute": "minute, minutes, mins",
    "half_hour": "half an hour, a half hour",
    "morning": "morning, am, a.m, first thing",
    "evening": "evening, afternoon, night, pm, p.m, arvo, eve",
    "meridiem": "am, a.m, pm, p.m",
    "tonight": "tonight, tonite, 2nite",
    "filler": "early, late, later, lunch, lunchtime, sharp, sometime, some time",
    "close": "eod, cob, eob, end of day, end of the day, end of play, close of business, close of play",
    "end_of_week": "eow, week's end",
    "end_of_month": "eom, month end, month's end",
    "end_of_quarter": "eoq, quarter end",
    "end_of_year": "eoy, year end, year's end",
    "within": "in, within, within the next, in the next, over the next",
    "in": "in, during, within, over",
    "from_now": "from now, from right now, hence, 's time, ' time",
    "since_then": "ago",
    "by": "by, due, due by, due on, no later than, not later than, deadline, in time for",
    "before": "before, b4, ahead of",
    "on": "on, for, until, till, til, come",
    "at": "at, around, @",
    "latest": "at the latest, latest, at the very latest, without fail",
    "earliest": "at the earliest, onwards, onward, or later",
    "week_of": "w/c, week commencing, week starting, week beginning",
    "or": "or, or maybe, or else",
    "to": "to, through, thru, until, till",
    "from": "from, between",
    "and": "and",
    "after": "after, from",
    "not_due": "since, after, from, every, each, about, re, regarding, dated, starting, as of, except, not, "
    "not before, not until, not on, not by, no earlier than, not earlier than, instead of, rather than",
    "owner": "my, our, your, his, their",
    "possessive": "'s",
    "new_year": "in the new year, early in the new year, after new year, after the new year",
    "vague": "soon, asap, shortly, at some point, eventually, one of these days, in a few days, in a bit, "
    "in a couple of days, in a few weeks, in a couple of weeks, in the next few days, in the coming days, "
    "in the coming weeks, as soon as possible, in due course, when i can, in a day or two, in a week or two, "
    "in a week or so, thanksgiving",  # Canada and the United States keep it six weeks apart
}

# What tells that a date belongs to something else than the deadline.
EVENTS = """
    meeting call appointment session workshop party birthday wedding dinner lunch concert game match
    class training conference offsite trip flight exam interview demo launch talk presentation standup
    visit
"""
TOPIC_WORDS = "of from for about before after"
PAST = (
    r"(?:i|he|she|we|they|you|that|which) (?:\w{2,}[^e ]ed|lent|took|gave|sent|saw|met|left|made"
    r"|bought|wrote|spoke|had|got|paid|found|broke)"
)
PAST_OPENERS = "met saw called spoke talked lent borrowed chased emailed had got gave sent"
SAYING = "promised told said agreed confirmed asked offered"
