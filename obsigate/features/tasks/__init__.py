"""Tasks are lines in the user's notes, in the vault's own format. The store knows those that it wrote."""

from obsigate.blocks import Block
from obsigate.core.parts import Follows, Holds, Page, Step
from obsigate.core.workspace import Feature
from obsigate.features.tasks import lines, mirrors
from obsigate.features.tasks.lines import (
    WrittenTask,
    add,
    awaited,
    can_move,
    cancel,
    card_of,
    complete,
    is_unwritten,
    link,
    locate,
    move,
    remove,
    rewrite,
    written_ids,
    written_on,
)
from obsigate.features.tasks.mirrors import mirror, mirrored

FEATURE = Feature(
    lines.TASK,
    mirrors.SUBJECT,
    Follows("tasks.path", "mirrored_tasks.path", "cards.data.note"),
    Holds(mirrors.MirroredTask, erasure="row", source="path"),
    Step("tasks gone", lines.report_losses),
    Step("mirrored tasks", mirrors.clear_old_marks),
    Page("tasks", lambda ws, view: Block([ws.t("tasks.hint")])),
    Holds(lines.WrittenTask, "tasks", "id card_id path line"),
)
