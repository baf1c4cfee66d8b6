"""What deserves a look. An insight is a card with a detector, on a page of its own, and never notifies."""

from obsigate.core.cards import Observer
from obsigate.core.parts import Follows, Holds, Page, Step
from obsigate.core.workspace import Feature
from obsigate.features.commitments.detection import PromiseFilter
from obsigate.features.insights import idle, insight, owed, postponed, tuning
from obsigate.features.insights.detector import KIND
from obsigate.features.insights.insight import action, headline, still_open
from obsigate.features.insights.postponed import carried_over
from obsigate.features.insights.tuning import Adjustment, DetectorView, in_words, standing

# Most pressing first.
DETECTORS = (
    owed.COMMITMENT_OVERDUE,
    owed.WAITING_TOO_LONG,
    idle.PROJECT_NO_NEXT_ACTION,
    postponed.TASK_POSTPONED,
    postponed.REMINDER_SNOOZED,
    owed.KEEP_IN_TOUCH,
    idle.INBOX_AGING,
    idle.STALE_TODO_NOTE,
    idle.HABIT_BROKEN,
)

FEATURE = Feature(
    *DETECTORS,
    insight.INSIGHT,
    tuning.SUSPEND,
    PromiseFilter(tuning.admit_promises),
    Observer(tuning.follow_card),
    Follows("emissions.object", "note_ages.path", "task_histories.path"),
    Step("user activity", tuning.notice_activity),
    Step("note ages", idle.follow),
    Step("task histories", postponed.follow),
    Step("insights", insight.detect),
    Page("insights", insight.render),
    Holds(tuning.Emission, "insight_outcomes", "card_id detector outcome"),
    Holds(Adjustment, "adjustments", "id detector change day undone"),
    Holds(postponed.History, "task_histories", "id path daily due scheduled reminder postponed snoozed"),
    Holds("note_ages"),
)
