"""A small vault to play with. It has its own settings and state, and a history replayed over two weeks."""

import os
import re
import secrets
import tomllib
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from pathlib import Path

from obsigate.base.clock import Clock
from obsigate.base.errors import Problem
from obsigate.base.i18n import Catalogue, Language
from obsigate.base.invocation import Options, expanded
from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.core.setup import FILE_NAME, Setup, load_setup, locate, write_settings
from obsigate.engine.engine import Engine
from obsigate.engine.process import only_daemon
from obsigate.features.registry import all_features
from obsigate.store.private import write_private
from obsigate.vault import writer

MARK = "demo.txt"  # in the state folder, with the path of its vault
_PACKAGE = Path(__file__).parents[1]
_DAY = re.compile(r"\{(iso|words|weekday|birthday|sliding)([+-]\d+)\}")
DAYS_AGO = (15, 8, 3, 0)  # the days of the replayed passes, as some detectors only count changes they see


@dataclass(frozen=True)
class DemoReport:
    vault: str
    config: str
    state: str
    created: bool  # false: this demo was there already, and is kept as the user left it
    pages: list[str]
    daily_note: str | None


def prepare(options: Options, folder: Path, language: Language) -> tuple[Setup, bool]:
    """The demo's own settings, whatever `--config` says, and whether the demo is a new one."""
    vault = expanded(folder).resolve()
    if vault.exists() and not vault.is_dir():
        raise Problem("start.demo.folder_taken", path=str(vault))
    is_empty = not vault.exists() or not any(vault.iterdir())
    if not is_empty and not options.state_dir and not any(vault.glob(".obsidian/")):
        raise Problem("start.demo.folder_taken", path=str(vault))
    vault.mkdir(parents=True, exist_ok=True)
    state = locate(replace(options, vault=vault))[1]
    is_demo = (state / MARK).exists() and (state / MARK).read_text("utf-8") == str(vault)
    if not is_demo and not is_empty:
        raise Problem("start.demo.folder_taken", path=str(vault))
    files = [state / FILE_NAME, *state.glob("*.sqlite3*"), *state.glob("backups/*.sqlite3")]
    if not is_demo and any(file.exists() for file in files):
        raise Problem("start.demo.state_taken", path=str(state))
    if is_empty:
        with only_daemon(state):
            for file in files:  # of a demo whose folder was deleted
                file.unlink(missing_ok=True)
            (state / MARK).write_text(str(vault), "utf-8")
            if not (state / "key").exists():  # A demo leaves nothing in the system's keyring.
                write_private(state / "key", secrets.token_urlsafe(32))
            write_settings(state / FILE_NAME, vault, language, story(language, date.min).owner)
    return load_setup(Options(vault, state / FILE_NAME, state, options.now)), is_empty


def lay_out(setup: Setup, *, new: bool) -> DemoReport:
    if new:
        replay(setup)
    with Engine(setup, all_features) as engine:
        engine.sync()
        ws = engine.read()
        dailies = ws.index.notes("daily", until=ws.today)
        return DemoReport(
            str(setup.settings.vault),
            str(setup.config),
            str(setup.state),
            new,
            ws.index.files([".md"], setup.settings.folder),
            dailies[-1].path if dailies else None,
        )


@dataclass(frozen=True)
class Story:
    """The demo's notes, as they stood on each day. vault_fixtures/README.md gives their format."""

    owner: str
    today: date
    language: Language
    folder: Path
    first_days: dict[str, int]

    def write(self, vault: Path, since: date, now: datetime) -> None:
        """Add the notes of the days after `since`, and bring sliding dates up to `now`."""
        for fixture in sorted(file for file in self.folder.rglob("*") if file.is_file()):
            name, template = fixture.relative_to(self.folder).as_posix(), fixture.read_text("utf-8")
            if name == "story.toml" or (day := self._first_day(name)) > now.date():
                continue
            if day > since or "{sliding" in template:
                file = vault / self._dated(name, now.date())
                old = file.read_bytes() if file.exists() else None
                writer.write(
                    file, old, self._dated(template, now.date()).encode(), quiet=0, keep=lambda _: None
                )
                os.utime(file, (moment := (now - (now.date() - day)).timestamp(), moment))

    def _first_day(self, name: str) -> date:
        dated = _DAY.search(name)
        offset = min(int(dated[2]), 0) if dated else self.first_days.get(name, -40)
        return self.today + timedelta(days=offset)

    def _dated(self, text: str, replayed: date) -> str:
        def written(found: re.Match[str]) -> str:
            day = (replayed if found[1] == "sliding" else self.today) + timedelta(days=int(found[2]))
            if found[1] == "words":
                return Catalogue(self.language).day(day)
            if found[1] == "weekday":
                return str(Catalogue(self.language).entry("calendar.weekdays")[day.weekday()])
            return f"1988-{day:%m-%d}" if found[1] == "birthday" else day.isoformat()  # a leap year

        return _DAY.sub(written, text)


def story(language: Language, today: date) -> Story:
    # Inside the package once installed, beside it in a checkout.
    folder = next(
        f for root in (_PACKAGE, _PACKAGE.parent) if (f := root / "vault_fixtures" / language).is_dir()
    )
    told = tomllib.loads((folder / "story.toml").read_text("utf-8"))
    return Story(told["owner"], today, language, folder, told["first_days"])


def replay(setup: Setup) -> None:
    """Run real passes on a few past days, and answer their cards."""
    settings = setup.settings.model_copy(update={"quiet_seconds": 0})
    now, since = Clock(settings.timezone, setup.now).now(), date.min
    told = story(settings.language, now.date())
    for days in DAYS_AGO:
        then = now - timedelta(days=days)
        told.write(settings.vault, since, then)
        since = then.date()
        with Engine(replace(setup, settings=settings, now=then), all_features) as engine:
            engine.sync()
            if days:
                _answer_as_the_owner(engine)


def _answer_as_the_owner(engine: Engine) -> None:
    """Approve every sure card but the inbox's. Twice, as approving minutes makes more cards."""
    for _ in range(2):
        with engine.change() as ws:
            asked = "status = 'pending' AND kind != 'insight' AND origin_type != 'inbox' ORDER BY rowid"
            for card in ws.store[Card].where(asked):
                (cards.reject if card.maybe else cards.approve)(ws, card)
    engine.sync(tidy=True)
