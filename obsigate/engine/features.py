"""Every feature, in the order in which their steps run."""

from importlib import import_module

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
    return [import_module(f"obsigate.{name}.feature").FEATURE for name in NAMES]
