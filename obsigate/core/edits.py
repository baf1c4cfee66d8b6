"""Changes to the user's own notes. Each is recorded with its decision, and retried until it holds."""

import json
import re
from dataclasses import dataclass
from posixpath import join
from typing import ClassVar

from obsigate.core.locations import free_path
from obsigate.core.workspace import Workspace
from obsigate.store import new_id
from obsigate.vault.escape import harmless_line
from obsigate.vault.markers import newline_of, split_lines
from obsigate.vault.writer import stamp

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_OWN_ID = re.compile(r"( \^og-[a-z0-9]+)$")


@dataclass
class NoteEdit:
    TABLE: ClassVar[str] = "note_edits"
    id: str
    path: str
    sealed: bytes  # it may quote a line that holds a contact detail


@dataclass
class LastWrite:
    TABLE: ClassVar[str] = "last_writes"
    path: str
    stamp: str

    @property
    def modified(self) -> float:
        return int(self.stamp.split(":")[2]) / 1e9


def is_as_we_wrote_it(ws: Workspace, path: str) -> bool:
    last = ws.store[LastWrite].get(path)
    return last is not None and last.stamp == stamp(ws.vault.file(path))


def append(ws: Workspace, path: str, *lines: str) -> None:
    """Add lines at the end of a note, unless it holds them already."""
    _record(ws, path, "append", _text(lines))


def replace_line(ws: Workspace, path: str, old: str, new: str) -> None:
    """Replace a line, unless the user has changed it meanwhile."""
    _record(ws, path, "replace", old, new)


def remove(ws: Workspace, path: str, *lines: str) -> None:
    """Take back what `append` added, unless the user has changed it."""
    _record(ws, path, "replace", _text(lines), None)


def remove_exactly(ws: Workspace, path: str, *lines: str) -> None:
    """Remove lines given exactly as the note has them. `remove` first escapes them as `append` did."""
    _record(ws, path, "replace", "\n".join(lines), None)


def create(ws: Workspace, folder: str, name: str, text: str, *, may_exist: bool = False) -> str:
    """Returns the note's path. With `may_exist`, a note that is already there is taken, and left as it is."""
    path = free_path(ws.index, join(folder, name), may_exist=may_exist)
    if not ws.index.note(path):
        _record(ws, path, "create", text)
    return path


def uncreate(ws: Workspace, path: str, text: str) -> None:
    """Delete a note that `create` made, unless the user has changed it."""
    _record(ws, path, "uncreate", text)


def is_pending(ws: Workspace, path: str) -> bool:
    return ws.store[NoteEdit].count("path = ?", path) > 0


def waiting(ws: Workspace) -> dict[str, str]:
    """The path of each edit that has yet to be made, by its id."""
    return {edit.id: edit.path for edit in ws.store[NoteEdit].where()}


def read(ws: Workspace, edit: NoteEdit) -> tuple[str, str, str | None]:
    action, text, new = json.loads(ws.store.cipher.open(edit.sealed))
    return action, text, new


def applied(note: str | None, action: str, text: str, new: str | None) -> str | None:
    """A note after an edit, where None stands for no note. Applying an edit twice changes nothing more."""
    if action == "create":
        return text if note is None else note
    if action == "uncreate":
        return None if note == text else note
    if note is None:
        return text + "\n" if action == "append" else None
    bom, body = ("\ufeff", note[1:]) if note.startswith("\ufeff") else ("", note)
    lines, wanted = split_lines(body), text.split("\n")
    bare = [line.rstrip("\r\n") for line in lines]
    at = next(
        (n for n, line in enumerate(bare) if line == wanted[0] and bare[n : n + len(wanted)] == wanted), None
    )
    newline = newline_of(body)
    if action == "append":
        return note if at is not None else note + _addition(body, bare, wanted, newline)
    if at is None:
        return note
    end = at + len(wanted)
    if new is not None:
        return bom + "".join([*lines[:at], new + lines[end - 1][len(bare[end - 1]) :], *lines[end:]])
    if end < len(lines):
        return bom + "".join(lines[:at] + lines[end:])
    has_blank_above = at and not bare[at - 1]  # which `append` added
    rest = "".join(lines[: at - 1] if has_blank_above else lines[:at])
    return bom + (rest if body.endswith(("\n", "\r")) else rest.removesuffix(newline))


def _addition(body: str, bare: list[str], added: list[str], newline: str) -> str:
    joins_a_list = bare and _LIST_ITEM.match(bare[-1]) and _LIST_ITEM.match(added[0])
    text = newline.join(added if not bare or joins_a_list else ["", *added])
    return text + newline if not body or body.endswith(("\n", "\r")) else newline + text


def _text(lines: tuple[str, ...]) -> str:
    """Escape the lines, but keep an item's id at their end. It is ours, as `inert` breaks any other."""
    parts = (_OWN_ID.split(line) for line in lines)
    return "\n".join(harmless_line(words) + "".join(id) for words, *id in parts)


def _record(ws: Workspace, path: str, action: str, text: str, new: str | None = None) -> None:
    sealed = ws.store.cipher.seal(json.dumps([action, text, new]).encode())
    ws.store[NoteEdit].put(NoteEdit(new_id(), path, sealed))
