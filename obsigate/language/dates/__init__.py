"""A strict grammar of French and English dates: no date is better than a wrong one.

`symbols` reads words through the `french` and `english` lexicons, and `grammar` says how symbols make a day.
`mentions` adds the time and the words around it, and picks the date that is due. `stamps` reads the day that
a title or a line is dated with, and `repeats` reads "every Tuesday".
"""

from obsigate.language.dates.mentions import DateMention, find_dates, find_deadline, parse_date
from obsigate.language.dates.repeats import Repeat, find_repeat
from obsigate.language.dates.stamps import leading_day, written_day
from obsigate.language.dates.symbols import MONTHS
