"""The next text of a block: our lines afresh, and every line of the user's where it was."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, starmap, zip_longest

from obsigate.blocks.lines import Line, as_shown, fingerprints, landmark, read_line, without_links
from obsigate.blocks.markers import DiskBlock
from obsigate.blocks.model import LATER, NO, OPEN, YES, Block, Item, Revision, with_options
from obsigate.vault.escape import guarded

INDENT = "    "
_TOP = ""  # the anchor of the user's lines that stand above all of ours

Unit = Sequence[Line]  # an item with its children, a line of prose, or nothing for an empty line


@dataclass(frozen=True)
class Layout:
    lines: list[str]
    revision: Revision

    def reads_like(self, disk: DiskBlock) -> bool:
        """True when only the form differs. Writing then would undo what Linter does, at each of its runs."""
        return _meaning([read_line(line) for line in self.lines]) == _meaning(disk.lines)


@dataclass(frozen=True)
class Past:
    """What tells our lines on disk from the user's."""

    base: Revision  # the revision that the marker names; empty when that is unknown
    others: Sequence[Revision] = ()  # where to look for a line that the base does not have
    absorbed: Collection[str] = ()  # fingerprints of the edits that the store has taken in


def lay_out(block: Block, items: Sequence[Item], disk: DiskBlock, past: Past) -> Layout:
    """Shows `items`, which are some of the block's, in that order."""
    marks = {line.id: line.mark for line in disk.lines if line.mark not in (OPEN, YES, NO, LATER, None)}
    units = _units(block, [_in_progress(item, marks.get(item.id)) for item in items])
    revision = _revision(items, units)
    top: Sequence[str] = ()
    below: dict[int, list[str]] = {}
    if not _is_as_written(disk, past.base):
        every_item = [*items, *(item for item in block.items if item.id not in revision.items)]
        everything = _revision(every_item, _units(block, every_item))
        ranks = dict(_anchors(units))
        our_prose = _our_prose(disk.lines, units, past, everything)
        theirs = _users_lines(disk, ranks, our_prose, past, everything)
        top, below = theirs.pop(_TOP, ()), {ranks[anchor]: run for anchor, run in theirs.items()}

    lines = list(top)
    for rank, ours in enumerate(units):
        for line in ours:
            lines.append(line.raw)
        if rank in below:
            lines += below[rank]
        elif not ours and (not lines or lines[-1].strip()):
            lines.append("")
    return Layout(lines, revision)


def _is_as_written(disk: DiskBlock, base: Revision) -> bool:
    """The usual case: the user has typed nothing in the block, so there is no line of theirs to keep."""
    heads = ((line, base.items.get(line.id)) for line in disk.lines if line.id)
    if not all(shown and shown.text == fingerprints(line.text)[0] for line, shown in heads):
        return False
    return [line.fingerprint for line in disk.lines if not line.id and line.raw.strip()] == list(base.lines)


def _in_progress(item: Item, mark: str | None) -> Item:
    """A status of the user's own, such as [/], may be the first click on the way to a tick."""
    return replace(item, mark=mark) if mark and item.mark == OPEN else item


def _units(block: Block, items: Sequence[Item]) -> list[Unit]:
    units = starmap(_unit, zip_longest(items, items[1:]))
    return [(), *map(_prose, block.intro), (), *units, (), *map(_prose, block.outro), ()]


def _unit(item: Item, following: Item | None) -> Unit:
    below = [*map(guarded, item.children), *map(_head, item.options)]
    if following and below and not item.options:
        below[-1] += landmark(following.id)
    return [read_line(_head(item)), *(read_line(INDENT + text) for text in below)]


def _prose(text: str) -> Unit:
    return (line,) if (line := read_line(guarded(text))).raw.strip() else ()


def _anchors(units: Sequence[Unit]) -> Iterator[tuple[str, int]]:
    """A lasting name for each unit, and its rank. A line of the user's stays under the unit above it."""
    occurrences = Counter[str]()
    for rank, head in ((rank, unit[0]) for rank, unit in enumerate(units) if unit):
        occurrences[head.fingerprint] += not head.id
        yield head.id or f"{head.fingerprint}:{occurrences[head.fingerprint]}", rank


def _head(item: Item) -> str:
    checkbox = "" if item.mark is None else f"[{item.mark}] "
    return f"- {checkbox}{guarded(item.text)} ^og-{item.id}"


def _revision(items: Sequence[Item], units: list[Unit]) -> Revision:
    lines = list(chain.from_iterable(units))
    heads = {line.id: line for line in lines if line.id}
    shown = {item.id: as_shown(item, heads[item.id]) for item in with_options(items)}
    return Revision(shown, [line.fingerprint for line in lines if not line.id])


def _users_lines(
    disk: DiskBlock, anchors: Collection[str], our_prose: dict[int, str], past: Past, wanted: Revision
) -> dict[str, list[str]]:
    """The user's lines, under the last line of ours above them that is still to be shown."""
    our_texts: dict[str, set[str]] = defaultdict(set)
    for revision in (past.base, *past.others, wanted):
        for id, shown in revision.items.items():
            our_texts[id] |= {shown.text, shown.text_without_links}

    renumbered = {shown.text: id for id, shown in wanted.items.items()}  # as after a take-over

    runs: list[tuple[str, list[str]]] = [(_TOP, [])]
    occurrences: dict[str, int] = defaultdict(int)
    for number, line in enumerate(disk.lines):
        if line.id in our_texts:
            anchor, texts = line.id, fingerprints(line.text)
            typed = line.text and texts[0] not in past.absorbed and our_texts[line.id].isdisjoint(texts)
            run = [f"{INDENT}- {line.text}"] if typed else []
        elif line.id and fingerprints(line.text)[0] in renumbered:
            anchor, run = renumbered[fingerprints(line.text)[0]], []
        elif number in our_prose:
            occurrences[our_prose[number]] += 1
            anchor, run = f"{our_prose[number]}:{occurrences[our_prose[number]]}", []
        else:
            runs[-1][1].append(line.raw)
            continue
        runs.append((anchor if anchor in anchors else runs[-1][0], run))

    theirs: dict[str, list[str]] = defaultdict(list)
    for anchor, run in runs:
        if "".join(run).strip():
            theirs[anchor] += run
    return theirs


def _our_prose(lines: Sequence[Line], units: Sequence[Unit], past: Past, wanted: Revision) -> dict[int, str]:
    """The fingerprint of each line without an id that is ours, by line number."""
    written = Counter(past.base.lines)
    available = written.copy()
    for revision in (*past.others, wanted):
        available |= Counter(revision.lines)
    ours, unmatched = {}, {}
    for number, line in _in_place_first(lines, units):
        if line.id is None and line.raw.strip():
            fingerprint = line.fingerprint
            if available[fingerprint] > 0:
                available[fingerprint] -= 1
                written[fingerprint] -= 1
                ours[number] = fingerprint
            else:
                unmatched[number] = fingerprint
    if not unmatched:
        return ours
    # A line that differs from a missing one by its link targets alone has followed a rename.
    missing = Counter(without_links(fingerprint) for fingerprint in written.elements())
    for number, fingerprint in unmatched.items():
        if missing[without_links(fingerprint)] > 0:
            missing[without_links(fingerprint)] -= 1
            ours[number] = fingerprint
    return ours


def _in_place_first(lines: Sequence[Line], units: Sequence[Unit]) -> list[tuple[int, Line]]:
    """Of identical lines, ours is the one that stands where we would write it. The user's copies stay put."""
    names = enumerate(line.id or line.fingerprint for line in lines)
    in_place = {
        next((number for number, name in names if name == (ours.id or ours.fingerprint)), None)
        for ours in chain.from_iterable(units)
    }
    return sorted(enumerate(lines), key=lambda each: each[0] not in in_place)


def _meaning(lines: Sequence[Line]) -> list[tuple[str | None, str]]:
    return [(line.id, line.fingerprint) for line in lines if line.raw.strip()]
