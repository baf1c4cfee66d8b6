"""What the command line, the HTTP API and the MCP server can do.

Each operation takes an Engine and returns views: plain dataclasses, whose fields are the keys of the JSON.
"""

from contextlib import suppress
from dataclasses import fields
from datetime import date, datetime
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from obsigate.base.errors import BadUsage

V = TypeVar("V")

LONGEST_TEXT = 10_000

if TYPE_CHECKING:
    from obsigate.core.workspace import Workspace
    from obsigate.operations import (
        briefing,
        cards,
        commitments,
        demo,
        doctor,
        inbox,
        init,
        meetings,
        people,
        privacy,
        recovery,
        runs,
        service,
        signals,
        vault,
    )
else:

    def __getattr__(name: str) -> object:
        """`operations.cards` imports that module at its first use, so that `--help` imports none."""
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")


def view_of(view: type[V], record: object, /, **others: Any) -> V:
    """A view whose fields are `others`, or else the record's attributes of the same name."""
    names = (field.name for field in fields(view) if field.name not in others)  # type: ignore[arg-type]
    return view(**{name: getattr(record, name) for name in names}, **others)


def checked_day(ws: "Workspace", written: str | date | None) -> date | None:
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


def checked_text(written: str) -> str:
    """What a caller typed, as one line. It is refused if it is empty or too long."""
    if len(written) > LONGEST_TEXT:
        raise BadUsage("commands.text_too_long", limit=LONGEST_TEXT)
    if line := " ".join(written.encode(errors="replace").decode().split()):
        return line
    raise BadUsage("commands.empty_text")
