"""Reading gestures, by comparing the block on disk with the revision that it was made from.

Ordinary typing can part an item's words from its id, so the lines are first mended.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import takewhile

from obsigate.blocks.lines import ID, Line, fingerprints, read_line
from obsigate.blocks.markers import DiskBlock
from obsigate.blocks.model import LATER, NO, OPEN, YES, Answer, Gesture, Item, Revision, Shown
from obsigate.language.links import whole_link
from obsigate.language.text import words

# When copies of a line disagree, the first of these wins.
_ANSWERS: dict[str | None, Answer | None] = {YES: "yes", NO: "no", LATER: "later", OPEN: None}
_SETTLED = (YES, NO, None)  # Deleting such a line is only tidying.
_REST_OF_AN_ID = re.compile(r"\s\^(?:og?-?)?$")
MOST_COMPARISONS = 10_000  # of missing items with new lines; past that, every missing item is in doubt


def read_gestures(disk: DiskBlock, base: Revision, just_deleted: Mapping[str, Shown]) -> list[Gesture]:
    """`just_deleted` holds the items whose return is still an undo."""
    copies: dict[str, list[Line]] = defaultdict(list)
    for line in disk.lines:
        if line.id:
            copies[line.id].append(line)

    gestures: list[Gesture | None] = []
    for id, shown in base.items.items():
        if id in copies:
            gestures.append(change_of(id, shown, copies[id]))
        elif not (shown.mark in _SETTLED or shown.mirror):
            gestures.append(Gesture(id, shown.subject, shown.version, answer="no", deleted=True))
    for id, shown in just_deleted.items():
        if id in copies and id not in base.items:
            gestures.append(change_of(id, shown._replace(mark=NO), copies[id]))
    return [gesture for gesture in gestures if gesture]


def change_of(id: str, shown: Shown, copies: list[Line]) -> Gesture | None:
    """What the user did to an item that we had `shown`, judging by the lines that now bear its id."""
    marks = {line.mark for line in copies}
    mark = next((mark for mark in _ANSWERS if mark in marks and mark != shown.mark), shown.mark)
    if shown.mark is None or (shown.mark in marks and shown.mark != OPEN):
        mark = shown.mark  # A line with no box decides nothing, and one unticked copy is no undo.
    text = _new_text(shown, copies) if shown.mark is not None else None
    if mark == shown.mark and text is None:
        return None
    return Gesture(
        id,
        shown.subject,
        shown.version,
        undo=mark != shown.mark and shown.mark != OPEN,
        text=text,
        answer=_ANSWERS[mark] if mark != shown.mark else None,
        only_links_changed=text is not None and fingerprints(text)[1] == shown.text_without_links,
        day=shown.day,
    )


def _new_text(shown: Shown, copies: list[Line]) -> str | None:
    """Copies that disagree are no edit, nor is a line outside a list. Their words stay, as the user's own."""
    copies = [line for line in copies if line.is_listed]
    texts = {fingerprints(line.text)[0] for line in copies}
    return copies[0].text if len(texts) == 1 and texts != {shown.text} else None


@dataclass
class Mended:
    lines: list[Line]  # each item's line has its id again
    doubtful: dict[str, Line] = field(default_factory=dict)  # a missing item, and a line that may be it


def mend(
    lines: Sequence[Line],
    shown: Mapping[str, Shown],
    find: Callable[[str], Item | None],
    is_new: Callable[[Line], bool],
) -> Mended:
    """Gives items back the ids that they lost: by joining split lines, then by their text, then their words.

    Only a line that `is_new` can be an item's: the others are ours, or were the user's all along.
    """
    mended = Mended(_rejoined(lines, shown, find, is_new))
    present = {line.id for line in mended.lines}
    missing = {id: each for id, each in shown.items() if id not in present}
    loose = {
        at: line
        for at, line in enumerate(mended.lines if missing else ())
        if line.text and (_is_cut_id(line.id, shown) if line.id else is_new(line))
    }
    for at, line in list(loose.items()):
        if joined := [id for id in map(str.lower, ID.findall(line.raw)) if id in shown]:
            mended.doubtful |= {id: line for id in joined if missing.pop(id, None)}
            del loose[at]
    for at, id in _identical(loose, missing).items():
        mended.lines[at] = _as_item(loose.pop(at), id)
        del missing[id]
    if len(loose) * len(missing) > MOST_COMPARISONS:
        mended.doubtful |= dict.fromkeys(missing, read_line(""))
    elif loose:
        _match_by_words(mended, loose, [item for id in missing if (item := find(id))])
    return mended


def resemblance(item: Item, text: str) -> tuple[float, float]:
    """How much of the item's own words a text holds, and how much of its whole line."""
    own = words(item.words or item.text)
    telling = [word for word in own if len(word) > 3 or word.isdigit()]
    found = set(words(text))
    return _share(telling or own, found), _share(words(item.text), found)


def with_what_follows(lines: Mapping[int, Line]) -> Iterator[Line]:
    """Each of these numbered lines, with the words of the next two, as Enter may have split it."""
    for at, line in lines.items():
        following = takewhile(bool, map(lines.get, (at + 1, at + 2)))
        yield replace(line, text=" ".join(each.text for each in (line, *following) if each))


def _share(wanted: Sequence[str], found: set[str]) -> float:
    return len(found.intersection(wanted)) / max(len(set(wanted)), 1)


def _is_same(own: float, whole: float) -> bool:
    return (own >= 0.5 and whole >= 0.75) or (own == 1 and whole >= 0.3)


def _opens_alike(item: Item, text: str) -> bool:
    """Whether `text` starts like the item's line, up to the second of the item's own words."""
    opening = " ".join(words(item.words)[:2])
    before, found, _ = " ".join(words(item.text)).partition(opening) if opening else ("", "", "")
    return bool(found) and f"{' '.join(words(text))} ".startswith(f"{before}{found} ")


def _is_cut_id(id: str, shown: Mapping[str, Shown]) -> bool:
    return len(id) < 8 and id not in shown


def _as_item(line: Line, id: str) -> Line:
    return replace(line, id=id, text=_REST_OF_AN_ID.sub("", line.text))


def _identical(loose: Mapping[int, Line], missing: Mapping[str, Shown]) -> dict[int, str]:
    """The missing item whose exact text each line has, by line number."""
    ids: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for id in reversed(list(missing)):
        ids[missing[id].text, missing[id].mark is None].append(id)
    found = {}
    for at, line in loose.items():
        if same := ids[fingerprints(_as_item(line, "").text)[0], line.mark is None]:
            found[at] = same.pop()
    return found


def _match_by_words(mended: Mended, loose: dict[int, Line], items: list[Item]) -> None:
    """A box that is plainly one item becomes its line. A weaker match only puts the item in doubt."""
    scores = {(item.id, at): resemblance(item, line.text) for item in items for at, line in loose.items()}
    ties = Counter((at, score) for (_, at), score in scores.items())
    marks, taken = {item.id: item.mark for item in items}, set[str]()
    best_first = sorted(scores.items(), key=lambda each: each[1], reverse=True)
    for (id, at), score in best_first:
        is_sure = _is_same(*score) and ties[at, score] == 1
        if not is_sure or id in taken or at not in loose or loose[at].mark is None:
            continue
        # A line that would answer for the item, or undo its answer, must hold all of its words.
        if score[0] == 1 or marks[id] == loose[at].mark:
            mended.lines[at] = _as_item(loose.pop(at), id)
            taken.add(id)
    for (id, at), (own, whole) in best_first:
        if id not in taken and at in loose and (own > 0.5 or whole >= 0.75):
            mended.doubtful.setdefault(id, loose[at])
    for line in with_what_follows(loose):
        for item in (item for item in items if item.id not in taken):
            if resemblance(item, line.text)[0] == 1 or (line.mark and _opens_alike(item, line.text)):
                mended.doubtful.setdefault(item.id, line)
    # A plugin that turns a task into a note may give that note any name.
    links = [line for line in loose.values() if whole_link(line.text)]
    still_open = [item.id for item in items if item.id not in taken and item.mark == OPEN]
    if len(links) == len(still_open) == 1:
        mended.doubtful.setdefault(still_open[0], links[0])


def _rejoined(
    lines: Sequence[Line],
    shown: Mapping[str, Shown],
    find: Callable[[str], Item | None],
    is_new: Callable[[Line], bool],
) -> list[Line]:
    """Enter before the end of a line carries the id down to the next, where the user goes on typing."""
    result: list[Line] = []
    above: list[int] = []  # the new boxes since the last id
    for line in lines:
        was = shown.get(line.id or "")
        is_changed = above and was and fingerprints(line.text)[0] != was.text
        item = find(line.id or "") if is_changed else None
        for at in reversed(above):
            if was and item and (parts := _parts(item, was, result[at], line)):
                text, remark = parts
                mark = line.mark if not remark and result[at].mark == OPEN and line.mark else result[at].mark
                result[at] = replace(result[at], id=line.id, text=text, mark=mark)
                result += _without_id(line, remark)
                break
        else:
            result.append(line)
        if line.id:
            above = []
        elif line.text and line.mark is not None and is_new(line):
            above.append(len(result) - 1)
    return result


def _parts(item: Item, was: Shown, upper: Line, lower: Line) -> tuple[str, str] | None:
    """The item's words and the remark typed after the break, if the two lines were one."""
    joined = f"{upper.text} {lower.text}"
    if fingerprints(upper.text)[0] == was.text:
        return upper.text, lower.text
    if fingerprints(joined)[0] == was.text:
        return joined, ""
    whole = read_line(f"- {item.text}").text
    rest = whole.removeprefix(upper.text).strip() if whole.startswith(upper.text) else ""
    if rest and lower.text.endswith(rest):
        return whole, lower.text.removesuffix(rest).strip()
    # The line was edited as well. Of the three readings, the closest to what we wrote wins.
    readings = {lower.text: None, upper.text: (upper.text, lower.text), joined: (joined, "")}
    ours, end = words(whole), words(lower.text)
    start = ours[: -len(end)]
    if len(start) >= 2 and start + end == ours and set(start) <= set(words(upper.text)):
        del readings[lower.text]  # It has lost its beginning to the line above.
    closest = max(readings, key=lambda text: SequenceMatcher(None, words(text), ours).ratio())
    return readings[closest] if _is_same(*resemblance(item, closest)) else None


def _without_id(line: Line, remark: str) -> list[Line]:
    """The lower line once its id has gone back up. An empty box stays: the cursor is in it."""
    if remark == line.text:
        return [read_line(ID.sub("", line.raw).rstrip() + " " * (not remark))]
    indent = line.raw[: len(line.raw) - len(line.raw.lstrip())]
    return (
        [read_line(f"{indent}- {'' if line.mark is None else f'[{line.mark}] '}{remark}")] if remark else []
    )
