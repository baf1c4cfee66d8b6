from obsigate.blocks import Block
from obsigate.tasks import kind, lines
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(
    kind.TASK,
    Step("tasks follow notes", lines.follow_notes, early=True),
    Page("tasks", lambda ws, view: Block([ws.t("tasks.hint")])),
)
