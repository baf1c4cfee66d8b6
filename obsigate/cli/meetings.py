import click

from obsigate.cli.console import Console, row
from obsigate.cli.group import Group

commands = Group("meetings", help="Prepare meetings, and write them up.")
NOTE = click.argument("note", help="The meeting note's path or name.")


@commands.command()
@NOTE
def prepare(console: Console, note: str) -> None:
    """Write a meeting's prep note now, whatever its day."""
    from obsigate.operations import meetings

    prep = meetings.prepare(console.engine, note)
    console.show(prep, console.t("meetings.commands.prepared", path=prep.path))


@commands.command()
@NOTE
def minutes(console: Console, note: str) -> None:
    """Write the minutes into a meeting note, and propose its actions and decisions."""
    from obsigate.operations import meetings

    found = meetings.minutes(console.engine, note)
    cards = (row(card.id, card.kind, card.person, card.due, card.text) for card in found.cards)
    told = console.t("meetings.commands.written_up", path=found.path, count=len(found.cards))
    console.show(found, [told, *cards, *found.warnings])
