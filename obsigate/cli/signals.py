import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from obsigate.cli.console import Console, console_of, group
from obsigate.errors import BadUsage, Problem

if TYPE_CHECKING:
    from obsigate.operations.signals import IntakeReport

commands = group("What you wrote, what you received and what is around you, scored from 0 to 10.")
COLUMNS = ("id", "score", "stream", "text", "reasons")
MOST_TOLD = 100  # lines


class Stream(StrEnum):
    produced = "produced"
    received = "received"
    context = "context"


@commands.command("list")
def list_signals(
    context: typer.Context,
    stream: Annotated[Stream | None, typer.Option(help="Only this stream.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="At most this many.")] = None,
) -> None:
    """List signals with their reasons, highest score first."""
    from obsigate.operations import signals

    console = console_of(context)
    console.table(
        signals.list_signals(console.engine, stream=stream.value if stream else None, limit=limit), *COLUMNS
    )


@commands.command()
def add(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="Without it, JSON Lines are read from standard input.")] = "-",
    stream: Annotated[Stream | None, typer.Option(help="By default the kind's own, else produced.")] = None,
    kind: Annotated[str | None, typer.Option(help="Such as wish, order, event, place or sleep.")] = None,
) -> None:
    """Take in a signal, or a batch of them."""
    from obsigate.operations import signals

    console = console_of(context)
    if text != "-":
        console.table(signals.add(console.engine, text, stream.value if stream else None, kind), *COLUMNS)
    elif kind or sys.stdin.isatty():
        raise BadUsage("signals.text_needed")
    else:
        lines = signals.read_lines(sys.stdin.buffer)
        _report(console, signals.take(console.engine, lines, stream.value if stream else None))


def _report(console: Console, report: "IntakeReport") -> None:
    for key, lines in (("signals.repeated", report.repeated), ("signals.ignored", report.ignored)):
        if lines:
            numbers = ", ".join(map(str, lines[:MOST_TOLD])) + "…" * (len(lines) > MOST_TOLD)
            print(console.t(key, count=len(lines), lines=numbers), file=sys.stderr)
    if report.refused:
        causes = (
            console.t("signals.line", line=each.line, cause=each.message)
            for each in report.refused[:MOST_TOLD]
        )
        raise Problem(
            "signals.lines_refused",
            count=len(report.refused),
            kept=len(report.signals),
            causes="\n".join(causes),
        )
    console.table(report.signals, *COLUMNS)
