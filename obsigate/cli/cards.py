import click

from obsigate.cli.console import Console
from obsigate.cli.group import Group

commands = Group("cards", help="Questions that wait for your answer.")
COLUMNS = ("id", "status", "kind", "direction", "person", "due", "text")


@commands.command("list")
@click.option("--all", "everything", is_flag=True, help="Settled ones too.")
def list_cards(console: Console, everything: bool) -> None:
    """List every pending card, shown on the page or not."""
    from obsigate.operations import cards

    console.table(cards.list_cards(console.engine, everything=everything), *COLUMNS)


@commands.command()
@click.argument("id")
def approve(console: Console, id: str) -> None:
    """Say yes to a card, or to one option of a choice."""
    from obsigate.operations import cards

    console.table([cards.approve(console.engine, id)], *COLUMNS)


@commands.command()
@click.argument("id")
def reject(console: Console, id: str) -> None:
    """Say no. The question is not asked again."""
    from obsigate.operations import cards

    console.table([cards.reject(console.engine, id)], *COLUMNS)


@commands.command()
@click.argument("id")
def undo(console: Console, id: str) -> None:
    """Take back an answer. A result that you have changed stays."""
    from obsigate.operations import cards

    console.table([cards.undo(console.engine, id)], *COLUMNS)
