"""The one list of features."""

from importlib import import_module

from obsigate.core.workspace import Feature

# In the order in which their steps run.
_PACKAGES = (
    "core.cards",
    "features.people",
    "features.tasks",
    "features.commitments",
    "features.inbox",
    "features.models",
    "features.calendars",
    "features.mail",
    "features.voice",
    "features.meetings",
    "features.changes",
    "features.people.newcomers",
    "features.followups",
    "features.signals",
    "core.trust",
    "features.insights",
    "features.answers",
    "features.today",
    "features.privacy",
    "core.tables",
)


def all_features() -> list[Feature]:
    """Imported only now, as a pass with nothing new needs none of them."""
    return [import_module(f"obsigate.{name}").FEATURE for name in _PACKAGES]
