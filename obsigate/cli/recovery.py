from pathlib import Path
from typing import Annotated

import typer

from obsigate.cli.console import console_of, group

commands = group()
history = group("What notes held before ObsiGate wrote to them, for 30 days.")


@commands.command()
def backup(context: typer.Context, file: Annotated[Path | None, typer.Argument()] = None) -> None:
    """Copy the store of decisions, by default beside the daily backups."""
    from obsigate.operations import recovery

    console = console_of(context)
    made = recovery.back_up(console.engine, file)
    console.show(made, console.t("state.backed_up", path=made.path))


@commands.command()
def restore(context: typer.Context, file: Annotated[Path | None, typer.Argument()] = None) -> None:
    """Go back to a backup, by default the latest. The store in use is kept aside."""
    from obsigate.operations import recovery

    console = console_of(context)
    done = recovery.restore(console.setup, file)
    aside = [console.t("state.kept_aside", path=done.replaced)] if done.replaced else []
    console.show(done, [console.t("state.restored", path=done.path), *aside])


@history.command("list")
def list_versions(context: typer.Context, note: Annotated[str | None, typer.Argument()] = None) -> None:
    """List the kept versions of one note, or of all."""
    from obsigate.operations import recovery

    console = console_of(context)
    console.table(recovery.list_versions(console.engine, note), "id", "replaced_at", "path")


@history.command()
def recover(
    context: typer.Context,
    id: str,
    to: Annotated[
        Path | None, typer.Option(help="Copy it to this new file, and leave the note alone.")
    ] = None,
) -> None:
    """Put a version back in its note."""
    from obsigate.operations import recovery

    console = console_of(context)
    version = recovery.recover_version(console.engine, id, to)
    console.show(version, console.t("commands.wrote", path=to or version.path))
