"""Tasks are lines in the user's notes, in the vault's own format. The store knows those that it wrote."""

from obsigate.blocks import Block
from obsigate.core.parts import Follows, Holds, Page, Step
from obsigate.core.workspace import Feature
from obsigate.features.tasks import lines
from obsigate.features.tasks.lines import (
    TASK,
    WrittenTask,
    add,
    awaited,
    can_move,
    cancel,
    card_of,
    complete,
    done_since,
    is_unwritten,
    link_to_result,
    locate,
    mirror,
    mirrored,
    move,
    rewrite,
    take_back,
    written_ids,
    written_on,
)

FEATURE = Feature(
    lines.TASK,
    lines.SUBJECT,
    Follows("tasks.path", "mirrored_tasks.path"),
    Holds(lines.MirroredTask, erasure="row", source="path"),
    Step("tasks gone", lines.report_losses),
    Step("mirrored tasks", lines.clear_old_marks),
    Page("tasks", lambda ws, view: Block([ws.t("tasks.hint")])),
    Holds(lines.WrittenTask, "tasks", "id card_id path line"),
)
