"""A strict grammar of French and English dates: no date is better than a wrong one.

`symbols` reads words through the `french` and `english` lexicons, `grammar` and `times` say how symbols
make a day and a time, `mentions` adds the words around them, and `deadline` picks the date that is due.
"""

from obsigate.language.dates import english, french
from obsigate.language.dates.deadline import find_deadline, parse_date
from obsigate.language.dates.mentions import DateMention, find_dates

__all__ = ["MONTHS", "DateMention", "find_dates", "find_deadline", "parse_date"]

MONTHS = {
    spelling: number
    for language in (french, english)
    for number, spellings in enumerate(language.MONTHS, 1)
    for spelling in spellings.split(", ")
}
