"""Looking at what ObsiGate reads, scores and spends."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from obsigate import operations
from obsigate.base.errors import BadUsage, Problem
from obsigate.cli.console import Console, HelpSection, row

if TYPE_CHECKING:
    from obsigate.features.signals.signal import Stream
    from obsigate.operations.runs import RunView
    from obsigate.operations.signals import IntakeReport
    from obsigate.operations.vault import NoteView

commands = HelpSection("See how it works")
SIGNAL_COLUMNS = ("id", "score", "stream", "text", "reasons")
STREAM = click.Choice(("produced", "received", "context"))
MOST_LISTED = 100  # line numbers, in a message


@commands.command()
@click.argument("notes", nargs=-1, required=True, metavar="NOTE...", help="A note's path or name.")
def inspect(console: Console, notes: tuple[str, ...]) -> None:
    """Show what is read in notes: properties, tags, headings, links and tasks."""
    views = operations.vault.inspect(console.engine, notes)
    console.show(views, [line for view in views for line in _note_lines(view)])


def _note_lines(note: "NoteView") -> Iterator[str]:
    yield row(note.path, note.kind, note.day)
    yield from (f"  {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in note.properties.items())
    if note.tags:
        yield "  " + " ".join(f"#{tag}" for tag in note.tags)
    found = [(heading.line, f"{'#' * heading.level} {heading.text}") for heading in note.headings]
    found += [(task.line, f"[{task.status}] {task.text}  {task.due or ''}".rstrip()) for task in note.tasks]
    found += [
        (link.line, f"{'!' * link.embed}[[{link.target}]] → {link.resolved or '?'}") for link in note.links
    ]
    yield from (f"{line:>5}  {text}" for line, text in sorted(found, key=lambda each: each[0]))
    yield from (f"! {warning}" for warning in note.warnings)


detectors_group = commands.subgroup("detectors", "List, reset or resume what finds insights.")


@detectors_group.command("list")
def list_detectors(console: Console) -> None:
    """List each detector's state, threshold and counts."""
    views = operations.briefing.list_detectors(console.engine)
    console.show(views, [f"{view.name:24}{_detector_line(console, view)}" for view in views])


@detectors_group.command()
@click.argument("name")
def reset(console: Console, name: str) -> None:
    """Put a raised threshold back."""
    view = operations.briefing.reset_detector(console.engine, name)
    console.show([view], _detector_line(console, view))


@detectors_group.command()
@click.argument("name")
def resume(console: Console, name: str) -> None:
    """Start a suspended detector again."""
    view = operations.briefing.resume_detector(console.engine, name)
    console.show([view], _detector_line(console, view))


def _detector_line(console: Console, view: "operations.briefing.DetectorView") -> str:
    from obsigate.features.insights import in_words

    return in_words(console.t, view)


signals_group = commands.subgroup(
    "signals", "List or add what you wrote, received or have around you, scored from 0 to 10."
)


@signals_group.command("list")
@click.option("--stream", type=STREAM, help="Only this stream.")
@click.option("--limit", type=click.IntRange(1, 1_000_000_000), help="At most this many.")
def list_signals(console: Console, stream: "Stream | None", limit: int | None) -> None:
    """List signals with their reasons, highest score first."""
    console.table(
        operations.signals.list_signals(console.engine, stream=stream, limit=limit), *SIGNAL_COLUMNS
    )


@signals_group.command()
@click.argument("text", default="-", help="Without it, JSON Lines are read from standard input.")
@click.option("--stream", type=STREAM, help="By default the kind's own, else produced.")
@click.option("--kind", help="Such as wish, order, event, place or sleep.")
def add(console: Console, text: str, stream: "Stream | None", kind: str | None) -> None:
    """Take in a signal, or a batch of them."""
    if text != "-":
        console.table(operations.signals.add(console.engine, text, stream, kind), *SIGNAL_COLUMNS)
    elif kind or sys.stdin.isatty():
        raise BadUsage("signals.text_needed")
    else:
        lines = operations.signals.read_lines(sys.stdin.buffer)
        _report(console, operations.signals.take(console.engine, lines, stream))


def _report(console: Console, report: "IntakeReport") -> None:
    for key, lines in (("signals.repeated", report.repeated), ("signals.ignored", report.ignored)):
        if lines:
            numbers = ", ".join(map(str, lines[:MOST_LISTED])) + "…" * (len(lines) > MOST_LISTED)
            print(console.t(key, count=len(lines), lines=numbers), file=sys.stderr)
    if report.refused:
        causes = (
            console.t("signals.line", line=each.line, cause=each.message)
            for each in report.refused[:MOST_LISTED]
        )
        raise Problem(
            "signals.lines_refused",
            count=len(report.refused),
            kept=len(report.signals),
            causes="\n".join(causes),
        )
    console.table(report.signals, *SIGNAL_COLUMNS)


runs_group = commands.subgroup(
    "runs", "List transcriptions, model calls, preps and write-ups, with their cost."
)


@runs_group.command("list")
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, help="How many.")
def list_runs(console: Console, limit: int) -> None:
    """List the latest runs, and this month's cost."""
    from obsigate.features.models.costs import this_month

    found = operations.runs.list_runs(console.engine, limit=limit)
    console.show(found, [*(_run_line(console, run) for run in found), this_month(console.engine.ws)])


@runs_group.command()
@click.argument("id")
def show(console: Console, id: str) -> None:
    """Print a run's journal: what was sent and received, masked."""
    run = operations.runs.show(console.engine, id)
    console.show(
        run, [_run_line(console, run), *(json.dumps(event, ensure_ascii=False) for event in run.events)]
    )


def _run_line(console: Console, run: "RunView") -> str:
    from obsigate.features.models.costs import money

    cost = money(console.t, run.cost, run.currency)
    return (
        f"{run.id}  {run.started_at:%Y-%m-%d %H:%M}  {run.kind:13}  {run.status:7}  {cost}  {run.ref or ''}"
    )
