"""The note in which the user says what minutes should hold: one heading for each section, in order."""

import re
from dataclasses import dataclass

from obsigate.base.errors import Problem
from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.core import edits
from obsigate.core.locations import free_path
from obsigate.core.workspace import Workspace
from obsigate.features.meetings.meeting import own_text
from obsigate.vault.index.signs import plain
from obsigate.vault.note import Note

LONGEST_SUMMARY = 8
THEME = "theme"  # the role of a heading that is none of ours
_ROLES = ("participants", "summary", "decisions", "actions", "clarify", "followup")
_LENGTH = re.compile(r"\b(\d{1,2}) (?:phrases?|sentences?|lignes?|lines?|points?|puces?|bullets?)\b")


@dataclass(frozen=True)
class Procedure:
    text: str
    sections: list[list[str]]  # [role, title]
    summary_length: int


def load(ws: Workspace) -> Procedure:
    """It is created at the first write-up, and again if it is deleted."""
    name, path = ws.t("meetings.procedure.name"), ws.store.recall("minutes:procedure")
    if not (path and ws.index.note(path)):
        path = free_path(ws.index, "/".join(filter(None, (ws.settings.folder, name))), may_exist=True)
        ws.store.remember("minutes:procedure", path)
    if ws.index.note(path) is None:
        edits.create(ws, path, ws.t("meetings.procedure.text"))
    else:
        try:
            if (procedure := _read(ws.vault.note(path))).sections:
                return procedure
            ws.warnings.notice(Problem("meetings.empty_procedure", path=path))
        except Problem as problem:
            ws.warnings.notice(problem)
    return _default(ws)


def _default(ws: Workspace) -> Procedure:
    return _read(Note("", ws.t("meetings.procedure.text"), ws.vault.settings))


def follow(ws: Workspace) -> None:
    if moved := ws.changes.renamed.get(ws.store.recall("minutes:procedure")):
        ws.store.remember("minutes:procedure", moved)


def _read(note: Note) -> Procedure:
    roles = {
        plain(title): role
        for language in LANGUAGES
        for role in _ROLES
        for title in Catalogue(language).entry(f"meetings.procedure.titles.{role}")
    }
    text = own_text(note)
    titles = dict.fromkeys(
        heading.text for heading in note.headings if heading.level > 1 or plain(heading.text) in roles
    )
    length = _LENGTH.search(text)
    return Procedure(
        text,
        [[roles.get(plain(title), THEME), title] for title in titles],
        max(int(length[1]), 1) if length else LONGEST_SUMMARY,
    )
