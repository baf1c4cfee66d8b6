"""Calendar arithmetic."""

from calendar import monthrange
from datetime import date, timedelta

FRIDAY, SUNDAY = 4, 6


def in_week(day: date, weekday: int, weeks: int = 0) -> date:
    return day + timedelta(weekday - day.weekday(), weeks=weeks)


def next_weekday(day: date, weekday: int) -> date:
    """The first such weekday strictly after `day`."""
    return day + timedelta((weekday - day.weekday() - 1) % 7 + 1)


def month_end(day: date, months: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, monthrange(year, month + 1)[1])


def shift(day: date, count: int, unit: str) -> date:
    if unit == "workday":
        step = timedelta(1 if count > 0 else -1)
        for _ in range(abs(count)):
            day += step
            while day.weekday() > FRIDAY:
                day += step
        return day
    if months := {"a_month": 1, "quarter": 3, "a_year": 12}.get(unit):
        end = month_end(day, count * months)
        return end.replace(day=min(day.day, end.day))
    return day + timedelta(count * {"day": 1, "week": 7, "eight_days": 8, "fortnight": 14}[unit])


def period_end(day: date, unit: str, periods: int) -> date:
    """The last day of the period that holds `day`, or of one so many periods away."""
    if unit in ("week", "weekend"):
        return in_week(day, FRIDAY if unit == "week" else SUNDAY, periods)
    months = {"a_month": 1, "quarter": 3, "a_year": 12}[unit]
    return month_end(day, -day.month % months + periods * months)


def without_year(today: date, month: int, day: int) -> date:
    """The next such day, unless one has only just gone by. Raises ValueError if there is none."""
    if (month, day) >= (today.month, today.day):
        just_gone = today.month == 1 and month == 12 and 31 - day + today.day <= 14
        return date(today.year - just_gone, month, day)
    return date(today.year + (today.month - month > 2), month, day)


def easter(year: int) -> date:
    """The Gregorian computus, in Oudin's form."""
    century, golden = year // 100, year % 19
    epact = (century - century // 4 - (8 * century + 13) // 25 + 19 * golden + 15) % 30
    moon = epact - (epact // 28) * (1 - (29 // (epact + 1)) * ((21 - golden) // 11))
    return next_weekday(date(year, 3, 21) + timedelta(moon), SUNDAY)
