"""Setting ObsiGate up, running it, and removing it."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from obsigate import operations
from obsigate.base.errors import Problem
from obsigate.base.i18n import LANGUAGES, Catalogue, Language
from obsigate.base.invocation import Options, obsigate_command
from obsigate.cli.console import PATH, Console, HelpSection

if TYPE_CHECKING:
    from obsigate.core.setup import Setup
    from obsigate.operations.service import ServiceView
    from obsigate.operations.vault import NoteCounts, WarningView

commands = HelpSection("Set up and run")
MOST_WARNINGS = 10
SIGNS = {"ok": "✓", "warning": "!", "failure": "✗"}


@commands.command()
@click.argument("folder", type=PATH, default="obsigate-demo", metavar="[DIR]")
@click.option("--language", type=click.Choice(LANGUAGES), default="fr", help="Of its notes and pages.")
def demo(console: Console, folder: Path, language: Language) -> None:
    """Lay out a small vault to play with."""
    options = console.options
    console.setup, new = operations.demo.prepare(options, folder, language)
    report, t = operations.demo.lay_out(console.setup, new=new), console.t
    shared: list[str | Path] = ["--vault", Path(report.vault)]
    shared += ["--config", Path(report.config)] if options.config else []
    shared += ["--state-dir", Path(report.state)] if options.state_dir else []
    shared += ["--now", options.now.isoformat()] if options.now else []
    text = t(
        "start.demo.what_to_try",
        daily=report.daily_note,
        **{name: obsigate_command(*shared, name) for name in ("run", "sync", "brief")},
    )
    console.show(report, [t("start.demo.ready" if new else "start.demo.kept", path=report.vault), "", text])


@commands.command()
@click.argument("vault", type=PATH)
@click.option("--name", help="Your name, as your notes write it.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of the pages. By default fr.")
@click.option("--take-over", is_flag=True, help="Adopt the pages of another installation.")
def init(console: Console, vault: Path, name: str | None, language: Language | None, take_over: bool) -> None:
    """Look at a vault, and write its settings file."""
    from obsigate.core import backups

    console.options = replace(console.options, vault=vault)
    config = operations.init.settings_file(console.options)
    if created := not config.exists():
        if sys.stdin.isatty() and not console.options.json:
            language = language or _ask_language()
            name = name or click.prompt(Catalogue(language)("start.ask_name"), "", show_default=False)
        operations.init.create_settings(console.options, config, language or "fr", name)
    if take_over:
        backups.allow_fresh_start(console.setup.state)
    report = operations.init.look_at(
        console.engine, created=created, take_over=take_over, progress=console.progress
    )
    t, shared = console.t, operations.init.arguments_for(console.options, console.setup)
    lines = [t("start.vault", path=report.vault), _recognised(t, report.recognised)]
    lines += [t("start.no_people")] if not report.recognised.people else []
    lines += ["", report.why_no_finds or t("start.finds")]
    lines += [f"  • {find.text}" + (f" ({find.path})" if find.path else "") for find in report.finds]
    lines += [*_warnings(console, report.warnings), ""]
    lines += [t("start.settings_written" if created else "start.settings_kept", path=report.config)]
    lines += [t("start.flags_ignored")] if (name or language) and not created else []
    lines += [t("start.no_name")] if not console.setup.settings.me.name else []
    lines += [t("start.taken_over" if take_over else "start.untouched"), ""]
    steps = {"preview": ["sync", "--dry-run"], "run": ["run"], "service": ["service", "install"]}
    lines += [t("start.next", **{key: obsigate_command(*shared, *words) for key, words in steps.items()})]
    console.show(report, lines)


@commands.command()
def status(console: Console) -> None:
    """Say whether the daemon runs, and what waits for you."""
    found, t = operations.vault.status(console.engine), console.t
    last = found.last_pass
    waiting = (t(f"start.open.{what}", count=getattr(found, what)) for what in t.entry("start.open"))
    lines = [
        t("start.running" if found.running else "start.stopped"),
        *([t("start.last_pass", time=f"{last:%Y-%m-%d %H:%M}")] if last else []),
        " · ".join(waiting),
        "",
        t("start.vault", path=found.vault),
        _recognised(t, found.recognised),
        t("start.config", path=found.config) if found.config else t("start.no_config"),
        t("start.state", path=found.state),
    ]
    console.show(found, [*lines, *_warnings(console, found.warnings)])


def _ask_language() -> Language:
    while (answer := click.prompt("Langue / language (fr, en)", "fr").strip().lower()) not in LANGUAGES:
        pass
    return "fr" if answer == "fr" else "en"


def _recognised(t: Catalogue, found: "NoteCounts") -> str:
    return "  " + " · ".join(t(f"start.kinds.{kind}", count=count) for kind, count in asdict(found).items())


def _warnings(console: Console, warnings: list["WarningView"]) -> Iterator[str]:
    yield from (f"! {warning.message}" for warning in warnings[:MOST_WARNINGS])
    if len(warnings) > MOST_WARNINGS:
        yield console.t("start.more_warnings", count=len(warnings) - MOST_WARNINGS)


@commands.command()
def run(console: Console) -> None:
    """Keep the vault's pages up to date until stopped."""
    from obsigate.engine.daemon import Daemon
    from obsigate.features.registry import all_features

    Daemon(console.options, console.setup, all_features, console.progress, _api_beside_daemon).run()


def _api_beside_daemon(options: Options, setup: "Setup") -> AbstractContextManager[object]:
    if not setup.settings.api.enabled:
        return nullcontext()
    from obsigate.server.serving import serving

    return serving(options, setup, setup.settings.api)


@commands.command()
@click.option("--dry-run", is_flag=True, help="Say what would be written.")
@click.option("--tidy", is_flag=True, help="Clear settled lines and sort the rest.")
def sync(console: Console, dry_run: bool, tidy: bool) -> None:
    """Bring the vault's pages up to date once, then stop."""
    encoding = partial(console.progress, key="search.encoding", step=100)
    report = operations.vault.sync(
        console.engine, tidy=tidy, dry_run=dry_run, progress=console.progress, encoding=encoding
    )
    written = [
        console.t("commands.would_write" if dry_run else "commands.wrote", path=path)
        for path in report.written
    ]
    lines = [
        console.t("commands.notes", count=report.notes),
        *(written or [console.t("commands.up_to_date")]),
    ]
    console.show(report, [*lines, *(f"! {warning.message}" for warning in report.warnings)])


@commands.command()
def doctor(console: Console) -> int:
    """Check settings, vault, state, pages and providers, and give the remedies."""
    doctor = operations.doctor.Doctor(console.options)
    checks, t = doctor.examine(), doctor.t
    failed = [check.name for check in checks if check.status == "failure"]
    warned = sum(check.status == "warning" for check in checks)
    verdict = t("doctor.failed", count=len(failed)) if failed else t("doctor.warned", count=warned)
    labels = [t.entry("doctor.names").get(check.name, check.name) for check in checks]
    width = max(map(len, labels))
    lines = [
        f"{SIGNS[c.status]} {label:{width}}  {c.message}" for c, label in zip(checks, labels, strict=True)
    ]
    error = {"error": {"code": "unhealthy", "message": verdict}} if failed else {}
    console.show({"checks": checks, **error}, [*lines, "", verdict if failed or warned else t("doctor.well")])
    return 2 if "settings" in failed else 1 if failed else 0


@commands.command()
@click.option("--dry-run", is_flag=True, help="Say what would be written.")
def uninstall(console: Console, dry_run: bool) -> None:
    """Stop the service, and remove markers and ids from the vault. All text stays."""
    report, t = operations.service.uninstall(console.engine, dry_run=dry_run), console.t
    lines = [t("commands.would_write" if dry_run else "commands.wrote", path=path) for path in report.written]
    lines = lines or [t("service.nothing_marked")]
    if not dry_run:
        lines += [t("service.removed")] * report.service_removed
        lines += ["", t("service.uninstalled", state=report.state)]
    console.show(report, lines)


service_group = commands.subgroup("service", "Keep ObsiGate running from the moment you log in.")


@service_group.command()
def install(console: Console) -> None:
    """Start the daemon now, and at each login."""
    setup = console.setup
    found = operations.service.install(setup)
    if not found.running:
        raise Problem("service.idle", log=found.log)
    console.show(found, [*_service_lines(console, found), *operations.service.advice_on_variables(setup)])


@service_group.command("status")
def service_status(console: Console) -> None:
    """Say whether the service is installed and running."""
    found = operations.service.status(_state(console))
    console.show(found, _service_lines(console, found))


@service_group.command()
def remove(console: Console) -> None:
    """Stop the service and remove it. The vault is left as it is."""
    was_installed = operations.service.status(state := _state(console)).installed
    found = operations.service.remove(state)
    console.show(found, console.t("service.removed") if was_installed else _service_lines(console, found))


def _state(console: Console) -> Path:
    """Wrong settings must not keep anyone from stopping the service."""
    from obsigate.core.setup import lenient_setup

    console.setup = lenient_setup(console.options)
    return console.setup.state


def _service_lines(console: Console, found: "ServiceView") -> list[str]:
    if not found.installed:
        return [console.t("service.not_installed"), *[console.t("service.by_hand")] * found.running]
    state = "service.running" if found.running else "service.idle"
    return [console.t(state, log=found.log), console.t("service.file", path=found.file)]
