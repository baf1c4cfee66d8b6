from obsigate.cards import Observer
from obsigate.commitments.detection import PromiseFilter
from obsigate.insights import ages, detection, emissions, histories, kind, page, tuning
from obsigate.insights.detectors import DETECTORS
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(
    *DETECTORS,
    kind.INSIGHT,
    tuning.SUSPEND,
    PromiseFilter(tuning.admit_promises),
    Observer(emissions.follow_card),
    Step("insights follow notes", detection.follow_notes, early=True),
    Step("user activity", emissions.notice_activity),
    Step("note ages", ages.follow),
    Step("task histories", histories.follow),
    Step("insights", detection.detect),
    Page("insights", page.render, tidy_box=True),
)
