"""When a file is renamed, every stored mention of its path follows. Features only say where they keep one."""

import re
from functools import partial
from os.path import commonprefix
from pathlib import PurePosixPath

from obsigate.core.parts import Follows
from obsigate.core.workspace import Workspace
from obsigate.store.table import map_cell, map_strings


def follow_renames(ws: Workspace, files: dict[str, str]) -> None:
    """`files` gives the new path of each old one. A row stays as it is if its path is unique and taken."""
    in_columns, in_bookmarks = partial(_renamed, files), partial(_renamed, files | _folders(ws, files))
    kinds = ws.folder_kinds()
    # Only cells that hold what all the old paths start with are decoded. JSON would escape a quote in it.
    opening = re.split(r'["\\]', commonprefix(list(files)))[0]  # noqa: RUF071
    for part in ws.parts(Follows):
        for table, column in (declared.split(".") for declared in part.columns):
            cells = ws.store.rows(f"SELECT rowid, {column} FROM {table} WHERE instr({column}, ?)", opening)
            changed = ((new, row) for row, cell in cells if (new := map_cell(cell, in_columns)) != cell)
            ws.store.execute_many(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE rowid = ?", changed)
        for name in part.bookmarks:
            ws.store.remember(name, map_strings(ws.store.recall(name), in_bookmarks))
    if ws.folder_kinds() != kinds:  # Until the notes are read again, their people would seem to be gone.
        ws.index.refresh()


def _renamed(new_paths: dict[str, str], text: str) -> str:
    path, line_end, rest = text.partition("\n")
    return new_paths.get(path, path) + line_end + rest


def _folders(ws: Workspace, files: dict[str, str]) -> dict[str, str]:
    """The index only knows files. A folder was renamed if they have moved with it, and no note is left."""
    moved: dict[str, str] = {}
    for old, new in files.items():
        for folder in map(str, PurePosixPath(old).parents[:-1]):
            if new.endswith(inside := old.removeprefix(folder)):
                moved.setdefault(folder, new.removesuffix(inside))
    return {old: new for old, new in moved.items() if not ws.index.files([".md"], old)}
