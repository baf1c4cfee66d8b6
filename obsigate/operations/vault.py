"""One pass over the vault, where things stand, and what is read in a note."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.engine.process import is_running
from obsigate.operations import view_of
from obsigate.vault.index import Kind
from obsigate.vault.index.privacy import private_text, private_value
from obsigate.vault.index.refresh import Progress
from obsigate.vault.vault import printable


@dataclass(frozen=True)
class WarningView:
    path: str | None
    message: str


@dataclass(frozen=True)
class SyncReport:
    notes: int
    written: list[str]
    warnings: list[WarningView]


@dataclass(frozen=True)
class TaskView:
    path: str
    line: int
    status: str
    text: str
    due: date | None
    reminder: datetime | None


def sync(
    engine: Engine,
    *,
    tidy: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
    encoding: Progress | None = None,
) -> SyncReport:
    outcome = engine.sync(tidy=tidy, dry_run=dry_run, progress=progress)
    if engine.ws.settings.search.meaning and not dry_run:
        from obsigate.features.answers import meaning

        meaning.catch_up(engine.read(), encoding)
        outcome.written += engine.run_pass("command").written  # The control center shows a failure.
    alerts = outcome.notices if dry_run else [*engine.ws.warnings.standing(), *outcome.notices]
    warnings = dict.fromkeys(WarningView(alert.path, alert.message) for alert in alerts)
    return SyncReport(engine.ws.index.counts()["notes"], list(dict.fromkeys(outcome.written)), list(warnings))


def list_tasks(engine: Engine, *, everything: bool = False) -> list[TaskView]:
    """The vault's open tasks, due soonest first."""
    tasks = engine.current().index.tasks(open=None if everything else True)
    tasks.sort(key=lambda task: task.due or date.max)
    return [view_of(TaskView, task, text=task.description) for task in tasks]


@dataclass(frozen=True)
class NoteCounts:
    notes: int
    people: int
    daily_notes: int
    meetings: int
    projects: int


@dataclass(frozen=True)
class StatusView:
    vault: str
    config: str | None
    state: str
    running: bool
    last_pass: datetime | None  # the last one that had something to do
    recognised: NoteCounts
    cards: int
    commitments: int
    insights: int
    warnings: list[WarningView]


def recognised(ws: Workspace) -> NoteCounts:
    counts = ws.index.counts()
    return NoteCounts(*(counts[kind] for kind in ("notes", "person", "daily", "meeting", "project")))


def status(engine: Engine) -> StatusView:
    from obsigate.features.commitments import Commitment  # A `sync` with nothing new imports no feature.

    ws, setup = engine.read(), engine.setup
    settled = ws.store.recall("settled")
    warnings = [WarningView(alert.path, alert.message) for alert in ws.warnings.standing()]
    if not ws.vault.root.is_dir():
        warnings.insert(0, WarningView(None, ws.t("settings.vault_missing", path=ws.vault.root)))
    return StatusView(
        vault=str(ws.vault.root),
        config=str(setup.config.absolute()) if setup.config.exists() else None,
        state=str(setup.state),
        running=is_running(setup.state),
        last_pass=datetime.fromtimestamp(int(settled["from"]), ws.clock.zone) if settled else None,
        recognised=recognised(ws),
        cards=ws.store[Card].count("status = 'pending' AND kind != 'insight'"),
        commitments=ws.store[Commitment].count("status = 'open'"),
        insights=ws.store[Card].count("status = 'pending' AND kind = 'insight'"),
        warnings=warnings,
    )


@dataclass(frozen=True)
class HeadingView:
    level: int
    text: str
    line: int


@dataclass(frozen=True)
class LinkView:
    target: str
    resolved: str | None
    embed: bool
    line: int


@dataclass(frozen=True)
class CheckboxView:
    line: int
    status: str
    text: str
    due: date | None


@dataclass(frozen=True)
class NoteView:
    path: str
    kind: Kind | None
    day: date | None
    properties: dict[str, Any]
    tags: list[str]
    headings: list[HeadingView]
    links: list[LinkView]
    tasks: list[CheckboxView]
    warnings: list[str]


def inspect(engine: Engine, notes: Iterable[str]) -> list[NoteView]:
    """Each note is a path or a name, as in a link. Nothing is written to the vault."""
    with engine.locked():
        ws = engine.read()
        ws.index.refresh()
    return [_note_view(ws, note_path(ws, written)) for written in notes]


def note_path(ws: Workspace, written: str) -> str:
    """A note's path in the vault, from its name, its path or its absolute path."""
    file = Path(written)
    if (
        "\0" not in written
        and file.is_absolute()
        and (folder := file.parent.resolve()).is_relative_to(ws.vault.root)
    ):
        file = folder.relative_to(ws.vault.root) / file.name
    path = printable(file.as_posix())
    # Ask the index, as the disk may find a file under another case.
    return path if ws.index.note(path) else ws.index.resolve(path, "") or path


def _note_view(ws: Workspace, path: str) -> NoteView:
    note, indexed = ws.vault.note(path, own_blocks=True), ws.index.note(path)
    return NoteView(
        path=path,
        kind=indexed.kind if indexed else None,
        day=indexed.day if indexed else None,
        properties=private_value(note.properties, keep_keys=True),
        tags=private_value(note.tags),
        headings=[HeadingView(level, private_text(text), line) for level, text, line in note.headings],
        links=[
            LinkView(private_text(link.target), ws.index.resolve(link.target, path), link.embed, link.line)
            for link in note.links
        ],
        tasks=[
            CheckboxView(task.line, task.status, private_text(task.description), task.due)
            for task in note.tasks
        ],
        warnings=[problem.message(ws.settings.language) for problem in note.problems],
    )
