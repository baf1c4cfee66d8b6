"""Keeping, recovering, exporting and erasing data."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from obsigate import operations
from obsigate.cli.console import PATH, Console, HelpSection

if TYPE_CHECKING:
    from obsigate.core.erasures import Scope
    from obsigate.operations.privacy import ErasureView

commands = HelpSection("Your data")
MOST_LISTED = 50
YES = click.option("--yes", is_flag=True, help="Do not ask for confirmation.")


@commands.command()
@click.argument("file", type=PATH, required=False)
def backup(console: Console, file: Path | None) -> None:
    """Copy the store of decisions, by default beside the daily backups."""
    made = operations.recovery.back_up(console.engine, file)
    console.show(made, console.t("state.backed_up", path=made.path))


@commands.command()
@click.argument("file", type=PATH, required=False)
def restore(console: Console, file: Path | None) -> None:
    """Go back to a backup, by default the latest. The store in use is kept aside."""
    done = operations.recovery.restore(console.setup, file)
    aside = [console.t("state.kept_aside", path=done.replaced)] if done.replaced else []
    console.show(done, [console.t("state.restored", path=done.path), *aside])


history_group = commands.subgroup(
    "history", "List or recover what notes held before ObsiGate wrote to them, for 30 days."
)


@history_group.command("list")
@click.argument("note", required=False)
def list_versions(console: Console, note: str | None) -> None:
    """List the kept versions of one note, or of all."""
    console.table(operations.recovery.list_versions(console.engine, note), "id", "replaced_at", "path")


@history_group.command()
@click.argument("id")
@click.option("--to", type=PATH, help="Copy it to this new file, and leave the note alone.")
def recover(console: Console, id: str, to: Path | None) -> None:
    """Put a version back in its note."""
    version = operations.recovery.recover_version(console.engine, id, to)
    console.show(version, console.t("commands.wrote", path=to or version.path))


key_group = commands.subgroup(
    "key", "Show or reset the key that encrypts contact details and kept versions of notes."
)


@key_group.command()
def show(console: Console) -> None:
    """Print the key, to keep with a backup or give to a service."""
    found = operations.recovery.show_key(console.engine)
    console.show(found, found.key)


@key_group.command()
@YES
def reset(console: Console, yes: bool) -> None:
    """Give up a lost key, with what it encrypted. Cards, commitments and people stay."""
    engine = console.engine
    if not yes:
        console.confirm(console.t("keys.confirm"))
    done = operations.recovery.reset_key(engine)
    console.show(done, console.t("keys.reset", count=done.dropped))


@commands.command()
@click.option("--contacts", is_flag=True, help="With addresses and phone numbers.")
def export(console: Console, contacts: bool) -> None:
    """Print everything that ObsiGate knows, as JSON."""
    console.options = replace(console.options, json=True)
    console.show(operations.privacy.export(console.engine, with_contacts=contacts), "")


erase_group = commands.subgroup(
    "erase", "Erase for good, after a preview. What you wrote in your notes is never changed."
)


@erase_group.command()
@click.argument("name")
@YES
def person(console: Console, name: str, yes: bool) -> None:
    """Erase one person, with their commitments and cards."""
    _erase(console, "person", yes, name)


@erase_group.command()
@YES
def people(console: Console, yes: bool) -> None:
    """Erase everyone, with all commitments."""
    _erase(console, "people", yes)


@erase_group.command()
@YES
def signals(console: Console, yes: bool) -> None:
    """Erase every signal."""
    _erase(console, "signals", yes)


@erase_group.command()
@YES
def runs(console: Console, yes: bool) -> None:
    """Erase every run and its journal."""
    _erase(console, "runs", yes)


def _erase(console: Console, scope: "Scope", yes: bool, name: str = "") -> None:
    if not yes:
        preview = operations.privacy.preview_erasure(console.engine, scope, name)
        console.show(preview, _in_words(console, preview))
        if console.options.json:
            return
        console.confirm(console.t("privacy.confirm"))
    done = operations.privacy.erase(console.engine, scope, name)
    console.show(done, _in_words(console, done))


def _in_words(console: Console, view: "ErasureView") -> list[str]:
    t = console.t
    counts = ", ".join(t(f"privacy.counts.{name}", count=count) for name, count in view.removed.items())
    lines = [t("privacy.done" if view.done else "privacy.preview", counts=counts or t("privacy.no_record"))]
    for title, paths in (("privacy.notes_left", view.notes), ("privacy.backups_left", view.backups)):
        lines += [t(title), *(f"  {path}" for path in paths[:MOST_LISTED])] if paths else []
        lines += [t("privacy.more", count=len(paths) - MOST_LISTED)] if len(paths) > MOST_LISTED else []
    return lines
