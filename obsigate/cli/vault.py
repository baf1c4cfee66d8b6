from typing import Annotated

import typer

from obsigate.cli.console import console_of, group
from obsigate.cli.servers import api_beside_daemon

commands = group()
tasks = group("The tasks in your notes.")


@commands.command()
def run(context: typer.Context) -> None:
    """Keep the vault's pages up to date until stopped."""
    from obsigate.engine.daemon import Daemon

    console = console_of(context)
    Daemon(console.options, console.setup, console.progress, api_beside_daemon).run()


@commands.command()
def sync(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be written.")] = False,
    tidy: Annotated[bool, typer.Option("--tidy", help="Clear settled lines and sort the rest.")] = False,
) -> None:
    """Run one whole pass."""
    from obsigate.operations import vault

    console = console_of(context)
    report = vault.sync(console.engine, tidy=tidy, dry_run=dry_run, progress=console.progress)
    written = [
        console.t("commands.would_write" if dry_run else "commands.wrote", path=path)
        for path in report.written
    ]
    lines = [
        console.t("commands.notes", count=report.notes),
        *(written or [console.t("commands.up_to_date")]),
    ]
    console.show(report, [*lines, *(f"! {warning.message}" for warning in report.warnings)])


@tasks.command("list")
def list_tasks(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Closed ones too.")] = False,
) -> None:
    """List open tasks, due soonest first."""
    from obsigate.operations import vault

    console = console_of(context)
    console.table(vault.list_tasks(console.engine, everything=everything), "due", "text", "path")
