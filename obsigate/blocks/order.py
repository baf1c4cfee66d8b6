"""Where items go. An open checkbox never moves on its own, or a merged tick could land on another."""

from collections.abc import Sequence
from typing import Literal

from obsigate.blocks.model import OPEN, Item, Revision

Clearing = Literal["nothing", "tail", "all"]


def arrange(
    wanted: Sequence[Item], on_disk: Sequence[str], latest: Revision, clearing: Clearing
) -> list[Item]:
    if clearing == "all":
        return [item for item in wanted if item.live]
    by_id = {item.id: item for item in wanted}
    # A settled line that only an old copy of the page brings back stays gone.
    items = [by_id[id] for id in on_disk if id in by_id and (by_id[id].live or id in latest.items)]
    while clearing == "tail" and items and _was_seen_settled(items[-1], latest):
        items.pop()
    present = set(on_disk)
    return items + [item for item in wanted if item.live and item.id not in present]


def _was_seen_settled(item: Item, latest: Revision) -> bool:
    return not (item.live or item.lingers) and latest.items[item.id].mark != OPEN
