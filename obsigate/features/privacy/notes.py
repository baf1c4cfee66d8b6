"""The files of the vault that still name an erased person, and the lines of ours among them."""

from contextlib import suppress

from obsigate.base.errors import Problem
from obsigate.blocks.lines import Line
from obsigate.blocks.markers import DiskBlock, find_block
from obsigate.core import edits
from obsigate.core.erasures import Erased, mark
from obsigate.core.parts import Subject
from obsigate.core.tables import lines_of_revision
from obsigate.core.workspace import Workspace
from obsigate.vault.markers import find_spans
from obsigate.vault.names import is_note


def every_file(ws: Workspace) -> list[str]:
    return ws.index.changes(None).changed


def text_of(ws: Workspace, path: str) -> str:
    """Empty for an attachment, and for a note that cannot be read."""
    with suppress(Problem):
        return ws.vault.text(path) if is_note(path) else ""
    return ""


def is_named_by_user(ws: Workspace, erased: Erased, path: str, text: str) -> bool:
    """Whether the user's own text, in or outside our blocks, names an erased person."""
    for block in _blocks(path, text):
        written = lines_of_revision(ws, block.revision)
        theirs = (line for line in block.lines if not (line.id or line.fingerprint in written))
        if any(erased.is_in(line.raw) for line in theirs):
            return True
        text = text.replace(block.newline.join(line.raw for line in block.lines), "")
    return erased.is_in(text) or ((erased.is_in(path) or erased.knows(path)) and not _is_all_ours(path, text))


def marks_of_lines(ws: Workspace, erased: Erased, path: str, text: str) -> list[str]:
    """Fingerprints of our lines about them, to know these again on an old copy of a page."""
    entries = (entry for block in _blocks(path, text) for entry in _our_entries(ws, erased, block))
    return [mark(line.fingerprint) for entry in entries for line in entry if not line.id]


def clear_blocks(ws: Workspace, erased: Erased, path: str, text: str) -> None:
    """Remove our lines about them from blocks that are not written again, such as minutes or old preps."""
    blocks = _blocks(path, text)
    if erased.is_in(path) and _is_all_ours(path, text):
        written = lines_of_revision(ws, blocks[0].revision)
        if all(line.fingerprint in written for line in blocks[0].lines if line.text):
            edits.uncreate(ws, path, text)
            return
    for entry in (entry for block in blocks for entry in _our_entries(ws, erased, block)):
        id = entry[0].id
        if not (id and any(subject.item(ws, id, path) for subject in ws.parts(Subject))):
            edits.remove_exactly(ws, path, *(line.raw for line in entry))


def _our_entries(ws: Workspace, erased: Erased, block: DiskBlock) -> list[list[Line]]:
    """Each line of ours that names them, with those indented below it."""
    written, entries, depth = lines_of_revision(ws, block.revision), list[list[Line]](), None
    for line in block.lines:
        indent, fingerprint = len(line.raw) - len(line.raw.lstrip()), line.fingerprint
        if not (line.id or fingerprint in written or erased.knows(fingerprint)):
            depth = None
        elif depth is not None and indent > depth:
            entries[-1].append(line)
        elif (depth := indent if erased.is_in(line.raw) else None) is not None:
            entries.append([line])
    return entries


def _blocks(path: str, text: str) -> list[DiskBlock]:
    with suppress(Problem):  # Damaged markers: none of it is ours to change.
        return [find_block(text, span.name, path) for span in find_spans(text)]
    return []


def _is_all_ours(path: str, text: str) -> bool:
    blocks = _blocks(path, text)
    return len(blocks) == 1 and not (blocks[0].before + blocks[0].after).strip("\ufeff \t\r\n")
