from obsigate import meetings
from obsigate.assist import detection, minutes, reading, triage
from obsigate.workspace import Feature, Step

FEATURE = Feature(
    Step("model readings follow notes", reading.follow_notes, early=True),
    Step("model triage", triage.triage),
    Step("model detection", detection.detect),
    Step("model minutes", minutes.improve),
    Step("old model readings", reading.forget_old, daily=True),
    meetings.WrittenUp(minutes.notice),
)
