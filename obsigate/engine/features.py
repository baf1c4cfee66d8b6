"""Every feature, in the order in which their steps run."""

from importlib import import_module
from importlib.util import find_spec

from obsigate.workspace import Feature

NAMES = (
    "cards",
    "people",
    "tasks",
    "commitments",
    "inbox",
    "runs",
    "calendars",
    "mail",
    "voice",
    "meetings",
    "assist",
    "followups",
    "consolidation",
    "signals",
    "evidence",
    "trust",
    "insights",
    "context",
    "today",
    "privacy",
)


def load() -> list[Feature]:
    present = [
        name for name in NAMES if find_spec(f"obsigate.{name}") and find_spec(f"obsigate.{name}.feature")
    ]
    return [import_module(f"obsigate.{name}.feature").FEATURE for name in present]
