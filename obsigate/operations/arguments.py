"""Checking what a caller typed."""

from contextlib import suppress
from datetime import date, datetime

from obsigate.base.errors import BadUsage
from obsigate.core.workspace import Workspace

LONGEST_TEXT = 10_000


def day(ws: Workspace, written: str | date | None) -> date | None:
    """An ISO date or time, or a day in words such as « vendredi »."""
    from obsigate.language.dates import parse_date

    if written is None or isinstance(written, date):
        return written
    with suppress(ValueError, OverflowError):
        if (moment := datetime.fromisoformat(written)).tzinfo:
            return ws.day_of(moment)
    if found := parse_date(written, ws.today, ws.settings.language):
        return found
    raise BadUsage("commands.bad_date", date=written[:80])


def text(written: str) -> str:
    """One line, neither empty nor endless."""
    if len(written) > LONGEST_TEXT:
        raise BadUsage("commands.text_too_long", limit=LONGEST_TEXT)
    if line := " ".join(written.encode(errors="replace").decode().split()):
        return line
    raise BadUsage("commands.empty_text")
