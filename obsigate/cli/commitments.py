from enum import StrEnum
from typing import Annotated

import typer

from obsigate.cli.console import console_of, group, row

commands = group("What you owe, and what you are owed.")
COLUMNS = ("id", "status", "direction", "person", "due", "text")


class Direction(StrEnum):
    je_dois = "je_dois"
    on_me_doit = "on_me_doit"


class Ending(StrEnum):
    done = "done"
    dropped = "dropped"


@commands.command("list")
def list_commitments(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Closed ones too.")] = False,
    person: Annotated[str | None, typer.Option(help="Only those with this person.")] = None,
) -> None:
    """List open commitments, overdue first."""
    from obsigate.operations import commitments

    console = console_of(context)
    console.table(
        commitments.list_commitments(console.engine, everything=everything, person=person), *COLUMNS
    )


@commands.command()
def add(
    context: typer.Context,
    text: str,
    person: Annotated[str, typer.Option(help="The other person.")],
    direction: Annotated[Direction, typer.Option(help="je_dois: you owe it.")] = Direction.je_dois,
    due: Annotated[str | None, typer.Option(help="An ISO date, or a day in words.")] = None,
) -> None:
    """Record a commitment."""
    from obsigate.operations import commitments

    console = console_of(context)
    console.table([commitments.add(console.engine, text, person, direction.value, due)], *COLUMNS)


@commands.command()
def close(
    context: typer.Context,
    id: str,
    status: Annotated[Ending, typer.Option(help="How it ended.")] = Ending.done,
    reason: Annotated[str | None, typer.Option(help="Why, in your own words.")] = None,
) -> None:
    """Close a commitment as done or dropped."""
    from obsigate.operations import commitments

    console = console_of(context)
    console.table([commitments.close(console.engine, id, status.value, reason)], *COLUMNS)


@commands.command()
def reopen(context: typer.Context, id: str) -> None:
    """Open a closed commitment again."""
    from obsigate.operations import commitments

    console = console_of(context)
    console.table([commitments.reopen(console.engine, id)], *COLUMNS)


@commands.command()
def move(
    context: typer.Context,
    id: str,
    due: Annotated[str, typer.Argument(help="An ISO date, a day in words, or `none`.")],
) -> None:
    """Change a commitment's due date."""
    from obsigate.operations import commitments

    console = console_of(context)
    console.table([commitments.move(console.engine, id, None if due == "none" else due)], *COLUMNS)


@commands.command()
def followup(
    context: typer.Context,
    id: str,
    offer: Annotated[bool, typer.Option("--offer", help="Propose a follow-up card now.")] = False,
) -> None:
    """Show a commitment's state and its last follow-up."""
    from obsigate.operations import followups

    console = console_of(context)
    found = (followups.offer if offer else followups.show)(console.engine, id)
    lines = [
        row(*(getattr(found, name) for name in COLUMNS)),
        console.t(f"followups.state.{found.followup_state}", day=found.next_followup),
    ]
    if last := found.last_followup:
        lines += [console.t(f"followups.last.{last.status}", day=last.date), "", last.text]
    console.show([found], lines)
