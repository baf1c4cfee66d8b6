"""Looking for what is wrong, without writing in the vault. Each finding comes with its remedy."""

import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from obsigate.base.errors import Problem, system_problem
from obsigate.base.i18n import Catalogue
from obsigate.base.invocation import Options
from obsigate.base.settings import MailSource, Settings, Source
from obsigate.core.backups import fuller_than, is_sound
from obsigate.core.failures import as_problem
from obsigate.core.setup import Setup, lenient_setup, load_setup
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features.registry import all_features
from obsigate.features.today import query_filters
from obsigate.language.masking import mask
from obsigate.operations import service
from obsigate.providers import model, notifier, speech
from obsigate.providers.calendar.events import Days
from obsigate.providers.calendar.sources import read_source
from obsigate.providers.mail.sources import try_mailbox
from obsigate.store.store import store_problem

Status = Literal["ok", "warning", "failure"]

WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    message: str


class Doctor:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.t = Catalogue("en")
        self.checks: list[Check] = []

    def examine(self) -> list[Check]:
        setup = self._settings()
        if setup is None:
            return self.checks
        with self._check("vault", path=setup.settings.vault):
            _require_vault(setup.settings)
        self._state_and_pages(setup)
        if self._passed("vault"):
            with self._check("watcher", severity="warning"):
                _require_watches(setup.settings)
        if self._passed("settings"):
            self._service(setup)
            self._providers(setup)
        return self.checks

    def _settings(self) -> Setup | None:
        """With wrong settings, the rest is examined under the default ones."""
        setup = None
        with suppress(Problem, OSError):
            setup = lenient_setup(self._options)
            self.t = Catalogue(setup.settings.language)
        config = setup.config if setup and setup.config.exists() else self.t("doctor.defaults")
        with self._check("settings", path=config):
            setup = load_setup(self._options)
            if not setup.settings.me.name:
                self._add("settings", "warning", Problem("doctor.no_name", path=str(setup.config)))
        return setup

    def _state_and_pages(self, setup: Setup) -> None:
        with self._check("state", path=setup.state):
            for name, value in service.read_variables(setup.state).items():
                os.environ.setdefault(name, value)
            try:
                with Engine(setup, all_features) as engine:
                    _require_sound_store(engine.ws)
            except sqlite3.DatabaseError as error:
                raise store_problem(setup.state, error) from error
        if all(map(self._passed, ("settings", "vault", "state"))):
            with self._check("pages"), Engine(setup, all_features) as engine:
                self._pages_and_notes(engine)

    def _pages_and_notes(self, engine: Engine) -> None:
        alerts = engine.sync(dry_run=True).notices
        unread = engine.ws.index.problems()
        conflicts = {problem.path for problem in unread if problem.code == "conflict_copy"}
        for alert in alerts:
            topic = alert.about.partition(":")[0]
            if topic in ("page", "note edits"):
                self._add("pages", "failure", alert.message)
            elif topic == "copies" or (topic == "note" and alert.path in conflicts):
                self._add("conflicts", "warning", alert.message)
            elif topic != "settings":
                self._add("notes" if topic == "note" else "last_pass", "warning", alert.message)
        self._conclude("notes", count=engine.ws.index.counts()["notes"])
        self._conclude("conflicts")
        tasks, dataview = query_filters(engine.ws)
        self._conclude("queries", tasks=tasks, dataview=dataview)

    def _service(self, setup: Setup) -> None:
        with self._check("daemon", severity="warning"):
            found = service.status(setup.state)
            for advice in service.advice_on_variables(setup) if found.installed else []:
                self._add("daemon", "warning", advice)
            if not found.running:
                raise Problem("service.idle" if found.installed else "start.stopped", log=found.log)

    def _providers(self, setup: Setup) -> None:
        """All at once, so that servers that do not answer share one wait."""
        settings, clock = setup.settings, setup.clock()
        today = clock.now().date()
        trials: dict[str, Future[Any]] = {}
        with ThreadPoolExecutor(len(settings.sources) + 3) as pool:
            for source in settings.sources:
                trials[f"sources.{source.name}"] = (
                    pool.submit(try_mailbox, source, today)
                    if isinstance(source, MailSource)
                    else pool.submit(read_source, source, Days(today, today, clock.zone))
                )
            if settings.llm:
                trials["llm"] = pool.submit(model.try_model, settings.llm)
            if settings.transcription:
                trials["transcription"] = pool.submit(speech.try_transcription, settings.transcription)
            if settings.notifications.is_on:
                trials["notifications"] = pool.submit(notifier.targets_of, settings.notifications)
        unread = [f"sources.{each.name}" for each in settings.sources if _gives_no_card(each)]
        for name, trial in trials.items():
            if isinstance(error := trial.exception(), Exception):
                self._add(name, "failure", as_problem(error))
            elif name in unread:
                self._add(name, "ok", self.t("doctor.ok.no_cards"))
            else:
                self._conclude(name)

    @contextmanager
    def _check(self, name: str, severity: Status = "failure", **fields: object) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self._add(name, severity, problem)
        except OSError as error:
            self._add(name, severity, system_problem(error))
        else:
            self._conclude(name, **fields)

    def _conclude(self, name: str, **fields: object) -> None:
        if all(check.name != name for check in self.checks):
            self._add(name, "ok", self.t(f"doctor.ok.{name.partition('.')[0]}", **fields))

    def _add(self, name: str, status: Status, finding: Problem | str) -> None:
        message = mask(finding if isinstance(finding, str) else finding.message(self.t.language))
        # What fails now may also have failed in the last pass.
        self.checks = [
            check for check in self.checks if (check.name, check.message) != ("last_pass", message)
        ]
        self.checks.append(Check(name, status, message))

    def _passed(self, name: str) -> bool:
        return all(check.status != "failure" for check in self.checks if check.name == name)


def _gives_no_card(source: Source) -> bool:
    return isinstance(source, MailSource) and source.memory == "off"


def _require_vault(settings: Settings) -> None:
    if not settings.vault.is_dir():
        raise Problem("settings.vault_missing", path=str(settings.vault))
    own = settings.vault / settings.folder
    folder = next(folder for folder in (own, *own.parents) if folder.exists())
    if not folder.is_dir() or not os.access(folder, os.R_OK | os.W_OK):
        raise Problem("doctor.unwritable", path=str(folder))


def _require_sound_store(ws: Workspace) -> None:
    if not is_sound(ws.store.connection):
        raise Problem("state.corrupt_store", path=str(ws.store.file), cause="quick_check")
    if fuller := fuller_than(ws):
        raise Problem("state.lost_rows", path=str(ws.store.file), backup=str(fuller[-1]))
    if ws.store.cipher.place:
        ws.store.cipher.key()


def _require_watches(settings: Settings) -> None:
    """Linux takes one watch a folder, from an allowance that other programs share."""
    if settings.poll_seconds or not WATCH_LIMIT.exists():
        return
    limit, folders = int(WATCH_LIMIT.read_text("ascii")), sum(1 for _ in os.walk(settings.vault))
    if folders * 2 > limit:
        raise Problem("doctor.few_watches", folders=folders, limit=limit, wanted=max(folders * 4, 524288))
