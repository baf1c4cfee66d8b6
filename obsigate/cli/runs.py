import json
from typing import TYPE_CHECKING, Annotated

import typer

from obsigate.cli.console import Console, console_of, group

if TYPE_CHECKING:
    from obsigate.operations.runs import RunView

commands = group("Transcriptions, model calls, preps and write-ups, with their cost.")


@commands.command("list")
def list_runs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many.")] = 50,
) -> None:
    """List the latest runs, and this month's cost."""
    from obsigate.operations import runs
    from obsigate.runs.wording import this_month

    console = console_of(context)
    found = runs.list_runs(console.engine, limit=limit)
    console.show(found, [*(line(console, run) for run in found), this_month(console.engine.ws)])


@commands.command()
def show(context: typer.Context, id: str) -> None:
    """Print a run's journal: what was sent and received, masked."""
    from obsigate.operations import runs

    console = console_of(context)
    run = runs.show(console.engine, id)
    console.show(run, [line(console, run), *(json.dumps(event, ensure_ascii=False) for event in run.events)])


def line(console: Console, run: "RunView") -> str:
    from obsigate.runs.costs import money

    cost = money(console.t, run.cost, run.currency)
    return (
        f"{run.id}  {run.started_at:%Y-%m-%d %H:%M}  {run.kind:13}  {run.status:7}  {cost}  {run.ref or ''}"
    )
