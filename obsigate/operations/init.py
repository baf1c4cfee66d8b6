"""A first look at a vault: what is recognised in it, and its first settings file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice, zip_longest
from pathlib import Path

from obsigate.base.errors import BadUsage, Problem
from obsigate.base.i18n import Language
from obsigate.base.invocation import Options, expanded
from obsigate.core.cards import Card, kind_of
from obsigate.core.cards.wording import with_due
from obsigate.core.setup import (
    FILE_NAME,
    Setup,
    load_setup,
    locate,
    usual_config,
    vault_named_in,
    write_settings,
)
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.engine.files import Files
from obsigate.engine.pages import is_kept_elsewhere
from obsigate.features import people
from obsigate.features.people import activity
from obsigate.operations import recovery
from obsigate.operations.vault import NoteCounts, WarningView, recognised
from obsigate.store.store import FILE_NAME as STORE
from obsigate.vault.escape import plain_text
from obsigate.vault.index.refresh import Progress

LONGEST_NAME = 200
FINDS_SHOWN = 3


@dataclass(frozen=True)
class Find:
    """Something found in the vault, shown as a sample of what the pages will hold."""

    text: str
    path: str | None  # of the note that it comes from


@dataclass(frozen=True)
class InitReport:
    vault: str
    config: str
    state: str
    created: bool  # false: the settings file was there, and is untouched
    recognised: NoteCounts
    warnings: list[WarningView]
    finds: list[Find]
    why_no_finds: str | None


def settings_file(options: Options) -> Path:
    """The file that holds this vault's settings, or should."""
    assert options.vault
    if not expanded(options.vault).is_dir():
        raise Problem("settings.vault_missing", path=str(options.vault))
    vault, state, config = locate(options)
    if config != usual_config() or options.config:
        return config
    if not config.exists():
        return state / FILE_NAME if options.state_dir else config
    named = vault_named_in(config) or vault
    has_moved = not named.exists() and (state / STORE).exists()
    return config if named == vault or has_moved else state / FILE_NAME


def create_settings(options: Options, config: Path, language: Language, name: str | None) -> None:
    name = " ".join((name or "").split()) or None
    if name and not (name.isprintable() and len(name) <= LONGEST_NAME):
        raise BadUsage("start.bad_name", limit=LONGEST_NAME)
    write_settings(config, locate(options)[0], language, name)


def look_at(engine: Engine, *, created: bool, take_over: bool, progress: Progress | None) -> InitReport:
    """Writes nothing in the vault, unless it is to be taken over."""
    with engine.locked():
        ws = engine.read()
        ws.index.refresh(None, progress)
        if not take_over:
            is_kept_elsewhere(ws, Files(ws))  # which leaves a warning
    if take_over:
        recovery.take_over(engine)
    warnings = [WarningView(alert.path, alert.message) for alert in ws.warnings.standing()]
    with engine.rehearsal():
        finds = list(islice(_finds(ws), FINDS_SHOWN))
    setup = engine.setup
    return InitReport(
        str(setup.settings.vault),
        str(setup.config.absolute()),
        str(setup.state),
        created,
        recognised(ws),
        warnings,
        finds,
        None if finds else _why_no_finds(ws),
    )


def _finds(ws: Workspace) -> Iterator[Find]:
    """What the first pages would show: one find of each sort, then a second of each."""
    sure = "status = 'pending' AND NOT maybe AND kind IN (SELECT value FROM json_each(?))"
    order = "ORDER BY origin_day DESC, due IS NULL, rowid LIMIT 3"
    sorts = (
        ["commitment", "choice", "delegation", "task"],
        ["setup", "person"],
        ["decision", "insight", "minutes"],
    )
    asked = [[_asked(ws, card) for card in ws.store[Card].where(f"{sure} {order}", kinds)] for kinds in sorts]
    for row in zip_longest(asked[0], asked[1], _tasks_due(ws), _last_met(ws), asked[2]):
        yield from filter(None, row)


def _asked(ws: Workspace, card: Card) -> Find:
    line = kind_of(ws, card).line(ws, card, ws.page_path("cards"))
    return Find(plain_text(line).replace("*", ""), None if card.kind == "setup" else card.origin_ref)


def _tasks_due(ws: Workspace) -> list[Find]:
    month = timedelta(days=30)
    tasks = ws.index.tasks(open=True, due_since=ws.today - month, due_until=ws.today + month)
    return [
        Find(with_due(ws, ws.t("people.task", task=plain_text(task.description)), task.due), task.path)
        for task in sorted(tasks, key=lambda task: abs((task.due or ws.today) - ws.today))[:FINDS_SHOWN]
    ]


def _last_met(ws: Workspace) -> list[Find]:
    ids = activity.last_met_between(ws, date.min, ws.today)[: -FINDS_SHOWN - 1 : -1]
    return [
        Find(ws.t("start.last_met", name=person.name, day=day), path)
        for person in filter(None, (people.get(ws, id) for id in ids))
        for day, path in activity.of(ws, person).interactions[:1]
    ]


def _why_no_finds(ws: Workspace) -> str:
    days = ws.settings.detection.lookback_days
    dated = [note.day for note in ws.index.notes(until=ws.today) if note.kind and note.day]
    if not dated:
        return ws.t("start.no_finds.undated" if recognised(ws).notes else "start.no_finds.empty")
    reason = "old" if dated[-1] < ws.lookback_start else "quiet"
    return ws.t(f"start.no_finds.{reason}", last=dated[-1].isoformat(), days=days)


def arguments_for(options: Options, setup: Setup) -> list[str | Path]:
    """The options with which a later command finds this vault, its state and its settings again."""
    arguments: list[str | Path] = ["--config", setup.config] if options.config else []
    arguments += ["--state-dir", setup.state] if options.state_dir else []
    try:
        found = load_setup(replace(options, vault=None)).settings.vault
    except Problem:
        found = None
    return arguments if found == setup.settings.vault else ["--vault", setup.settings.vault, *arguments]
