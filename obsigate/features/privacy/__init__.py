"""Taking everything out, and erasing for good."""

from obsigate.core.cards import CardFilter
from obsigate.core.parts import Cleanup, ControlSection, Holds, Step
from obsigate.core.workspace import Feature
from obsigate.features.privacy import erasure, quotes, rules

FEATURE = Feature(
    CardFilter(rules.allows_card),
    Step("erasures", erasure.apply_new, early=True),
    Step("erased names in notes", erasure.follow_notes),
    Step("excluded notes", quotes.forget_excluded),
    Cleanup("forgotten quotes", quotes.clear_backups),
    Holds("forgotten_quotes"),
    Cleanup("erased bytes", erasure.finish),
    ControlSection("privacy.title", rules.control_lines),
)
