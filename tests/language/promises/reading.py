"""Short forms for the promises of a text written on Monday 12 October 2026."""

from datetime import date

from obsigate.language.names import name_key
from obsigate.language.promises import Cast, find_promises

MONDAY = date(2026, 10, 12)
KNOWN = {
    name_key(name) for name in ("Marie", "Marie Lefèvre", "Karim", "Tom", "Rose", "Will", "Inès", "Дарья")
}


def promises(text, **cast):
    return find_promises(
        text, MONDAY, Cast(lambda name: name_key(name) in KNOWN, ("Bruno Tremblay",), **cast)
    )


def read(text, **cast):
    """As "to Marie 16; from Tom": who, and the day of the deadline."""
    return "; ".join(
        f"{'to' if each.direction == 'je_dois' else 'from'} {each.person}"
        + (f" {each.deadline.day.day}" if each.deadline else "")
        for each in promises(text, **cast)
    )
