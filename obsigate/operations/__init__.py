"""What the command line, the HTTP API and the MCP server can do.

Each operation takes an Engine and returns views: plain dataclasses, whose fields are the keys of the JSON.
"""

from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

V = TypeVar("V")

if TYPE_CHECKING:
    from obsigate.operations import (
        arguments,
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
        """A module is imported when a command first uses it, so that `--help` imports none."""
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")


def view_of(view: type[V], record: object, /, **others: Any) -> V:
    """A view whose fields are `others`, or else the record's attributes of the same name."""
    names = (field.name for field in fields(view) if field.name not in others)  # type: ignore[arg-type]
    return view(**{name: getattr(record, name) for name in names}, **others)
