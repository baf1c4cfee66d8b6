"""The optional model as a second reader; and every run, with its journal, its cost and the monthly cap."""

from obsigate.core.parts import ControlSection, Follows, Forgets, Holds, Step
from obsigate.core.workspace import Feature
from obsigate.features.models import costs, detection, history, reading
from obsigate.features.models.calls import Model, ask_model, model, warn_of_cap
from obsigate.features.models.history import Journal, Month, Run, month, recent, record
from obsigate.features.models.reading import ReadSegment, ToRead, findings_in, has_read, to_read_again

FEATURE = Feature(
    Holds(reading.ReadSegment, "model_readings", "ref day findings", source="ref"),
    Holds(
        history.Run,
        "runs",
        "id kind ref status started_at updated_at model usage cost counts error",
        counted_as="runs",
    ),
    Forgets(history.forget_erased),
    Follows("model_readings.ref", bookmarks=[detection.WAITING]),
    Step("model triage", detection.read_inbox),
    Step("model detection", detection.read_notes),
    Step("unread by the model", reading.warn_of_unread),
    Step("old model readings", reading.forget_old, daily=True),
    Step("runs", history.collect),
    Step("old runs", history.clear_out, daily=True),
    Step("cost cap", warn_of_cap),
    ControlSection("runs.title", costs.section),
)
