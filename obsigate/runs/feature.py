from obsigate.runs import history, wording
from obsigate.runs.calls import warn_of_cap
from obsigate.workspace import Feature, Step
from obsigate.workspace.sections import ControlSection

FEATURE = Feature(
    Step("runs", history.collect),
    Step("old runs", history.clear_out, daily=True),
    Step("cost cap", warn_of_cap),
    ControlSection("runs.title", wording.section),
)
