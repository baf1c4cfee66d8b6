from typing import Annotated

import typer

from obsigate.cli.console import console_of, group, row

commands = group("Prepare meetings, and write them up.")
Note = Annotated[str, typer.Argument(help="The meeting note's path or name.")]


@commands.command()
def prepare(context: typer.Context, note: Note) -> None:
    """Write a meeting's prep note now, whatever its day."""
    from obsigate.operations import meetings

    console = console_of(context)
    prep = meetings.prepare(console.engine, note)
    console.show(prep, console.t("meetings.commands.prepared", path=prep.path))


@commands.command()
def minutes(context: typer.Context, note: Note) -> None:
    """Write the minutes into a meeting note, and propose its actions and decisions."""
    from obsigate.operations import meetings

    console = console_of(context)
    found = meetings.minutes(console.engine, note)
    cards = (row(card.id, card.kind, card.person, card.due, card.text) for card in found.cards)
    told = console.t("meetings.commands.written_up", path=found.path, count=len(found.cards))
    console.show(found, [told, *cards, *found.warnings])
