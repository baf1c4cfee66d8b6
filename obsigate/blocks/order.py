"""Where items go, so that pages clear themselves and a tick never counts for another item."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, product, takewhile

from obsigate.blocks.model import OPEN, YES, Item, Revision, with_options
from obsigate.blocks.replay import MOST_BOXES, Replay

MOST_TRIALS = 40  # layouts, for one write
MOST_MOVED_UP, MOST_PLACES = 5, 4


def arrange(
    wanted: Sequence[Item], on_disk: Sequence[str], latest: Revision
) -> tuple[list[Item], list[Item]]:
    """The items that are on the page, in its order, and the new ones."""
    by_id, present = {item.id: item for item in wanted}, set(on_disk)
    # A settled line that only an old copy of the page brings back stays gone.
    placed = [by_id[id] for id in on_disk if id in by_id and (by_id[id].live or id in latest.items)]
    return placed, [item for item in wanted if item.live and item.id not in present]


class Risks:
    """Compares two layouts of a page by the boxes that another box's tick could reach."""

    def __init__(self, replay: Callable[[], Replay], text_of: Callable[[list[Item]], str]) -> None:
        self._load, self._text_of = replay, text_of
        # Each trial is compared with the same layout, and a replay can take half a second.
        self._reached = cache(lambda page: set(self._replay.reached(page)))

    @cached_property
    def _replay(self) -> Replay:
        return self._load()  # Most writes move no line, and need none.

    def reached_by_a_patch(self, items: list[Item]) -> Iterator[str]:
        return self._replay.reached_by_a_patch(self._text_of(items))

    def is_as_safe(self, tried: list[Item], current: list[Item], *, safer: bool = False) -> bool:
        """No more boxes can be reached, and no more open ones: a stray tick on those would be asked again."""
        still_open, found = {item.id for item in with_options(tried) if item.mark == OPEN}, set()
        current_text = self._text_of(current)
        for id in self._replay.reached(self._text_of(tried)):
            found.add(id)
            before = self._reached(current_text)
            if len(found) > len(before) - safer or len(found & still_open) > len(before & still_open):
                return False
        return True


def cleared(placed: list[Item], new: list[Item], old: Collection[str], risks: Risks) -> list[Item]:
    """New items take the places of `old` settled lines, and the other old lines go, as far as that is safe.

    Starting with the new items last, each change that is no riskier is kept, until none is left to try.
    """
    if sum(item.mark == OPEN for item in placed) + len(new) > MOST_BOXES:
        tail = _below_the_open_boxes(placed, old)
        return [*(item for item in placed if item.id not in tail), *new]

    items, tried = [*placed, *new], set[tuple[str, ...]]()
    waiting = list(new)
    while True:
        for trial, moved in _changes(items, waiting, old, risks):
            if (order := tuple(item.id for item in trial)) in tried:
                continue
            if len(tried) == MOST_TRIALS:
                return items
            tried.add(order)
            if risks.is_as_safe(trial, items, safer=len(trial) == len(items)):
                items, waiting = trial, [item for item in waiting if item not in moved]
                break
        else:
            return items


def _changes(
    items: list[Item], waiting: list[Item], old: Collection[str], risks: Risks
) -> Iterator[tuple[list[Item], list[Item]]]:
    """Layouts to try, the most rewarding first, each with the waiting items to which it gives a place."""

    def changed(places: dict[str, Item | None]) -> tuple[list[Item], list[Item]]:
        moved = {item.id: item for item in places.values() if item}
        kept = (places.get(item.id, item) for item in items if item.id not in moved)
        return list(filter(None, kept)), list(moved.values())

    stale = [item for item in items if item.id in old]
    if stale:
        successors = iter(waiting)
        yield changed({item.id: next(successors, None) for item in stale})
    if tail := _below_the_open_boxes([item for item in items if item not in waiting], old):
        yield changed(dict.fromkeys(tail))
    # A line of the same length shifts the boxes below it the least.
    pairs = product(stale[:MOST_TRIALS], waiting[:MOST_TRIALS])
    for gone, item in sorted(pairs, key=lambda pair: abs(_length(pair[0]) - _length(pair[1]))):
        yield changed({gone.id: item})
    for gone in reversed(stale):
        yield changed({gone.id: None})
    reached = set(risks.reached_by_a_patch(items)) if waiting else ()
    # Even the end of a page can be where another box once stood. New items can push the lines back there.
    if any(item.id in reached for item in waiting):
        others = [item for item in items if item not in waiting]
        for at in range(min(len(others), MOST_PLACES)):
            yield [*others[:at], *waiting, *others[at:]], waiting
    for item in waiting:
        if item.id in reached:
            others = [other for other in items if other is not item]
            for at in reversed(range(len(others))[-MOST_PLACES:]):
                yield [*others[:at], item, *others[at:]], [item]


def _below_the_open_boxes(items: list[Item], old: Collection[str]) -> set[str]:
    return {item.id for item in takewhile(lambda item: item.mark != OPEN, reversed(items)) if item.id in old}


def _length(item: Item) -> int:
    return len(item.text) + sum(map(len, item.children))


def moved_up(items: list[Item], new: list[Item], wanted: Sequence[Item], risks: Risks) -> list[Item]:
    """Each new item goes above those that follow it in `wanted`, or as little below that as is safe."""
    rank = {item.id: at for at, item in enumerate(wanted)}

    def stays_safe(item: Item, tried: list[Item]) -> bool:
        """Also checks that a late tick on the line pushed down cannot land on the new box, once that line
        has been ticked or cleared."""
        pushed = next((other for other in tried[tried.index(item) :] if other not in new), None)
        without = [other for other in tried if other is not pushed]
        ticked = [replace(other, mark=YES) if other is pushed else other for other in tried]
        strays = chain(risks.reached_by_a_patch(without), risks.reached_by_a_patch(ticked))
        return not any(strays) and risks.is_as_safe(tried, items)

    for item in new[:MOST_MOVED_UP]:
        others = [other for other in items if other is not item]
        best = next((at for at, other in enumerate(others) if rank[other.id] > rank[item.id]), len(others))
        places = range(best, min(items.index(item), best + MOST_PLACES))
        trials = ([*others[:at], item, *others[at:]] for at in places)
        items = next((tried for tried in trials if stays_safe(item, tried)), items)
    return items
