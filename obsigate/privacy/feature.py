from obsigate.privacy import section, upkeep
from obsigate.workspace import Feature, Step
from obsigate.workspace.parts import Cleanup
from obsigate.workspace.sections import ControlSection

FEATURE = Feature(
    Step("erasures", upkeep.apply_new, early=True),
    Step("erased names in notes", upkeep.follow_notes),
    Cleanup("erased bytes", upkeep.finish),
    ControlSection("privacy.title", section.lines),
)
