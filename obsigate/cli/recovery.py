from pathlib import Path

import click

from obsigate.cli.console import Console
from obsigate.cli.group import PATH, Group

commands = Group()
history = Group("history", help="What notes held before ObsiGate wrote to them, for 30 days.")


@commands.command()
@click.argument("file", type=PATH, required=False)
def backup(console: Console, file: Path | None) -> None:
    """Copy the store of decisions, by default beside the daily backups."""
    from obsigate.operations import recovery

    made = recovery.back_up(console.engine, file)
    console.show(made, console.t("state.backed_up", path=made.path))


@commands.command()
@click.argument("file", type=PATH, required=False)
def restore(console: Console, file: Path | None) -> None:
    """Go back to a backup, by default the latest. The store in use is kept aside."""
    from obsigate.operations import recovery

    done = recovery.restore(console.setup, file)
    aside = [console.t("state.kept_aside", path=done.replaced)] if done.replaced else []
    console.show(done, [console.t("state.restored", path=done.path), *aside])


@history.command("list")
@click.argument("note", required=False)
def list_versions(console: Console, note: str | None) -> None:
    """List the kept versions of one note, or of all."""
    from obsigate.operations import recovery

    console.table(recovery.list_versions(console.engine, note), "id", "replaced_at", "path")


@history.command()
@click.argument("id")
@click.option("--to", type=PATH, help="Copy it to this new file, and leave the note alone.")
def recover(console: Console, id: str, to: Path | None) -> None:
    """Put a version back in its note."""
    from obsigate.operations import recovery

    version = recovery.recover_version(console.engine, id, to)
    console.show(version, console.t("commands.wrote", path=to or version.path))
