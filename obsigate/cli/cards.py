from typing import Annotated

import typer

from obsigate.cli.console import console_of, group

commands = group("Questions that wait for your answer.")
COLUMNS = ("id", "status", "kind", "direction", "person", "due", "text")


@commands.command("list")
def list_cards(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Settled ones too.")] = False,
) -> None:
    """List every pending card, shown on the page or not."""
    from obsigate.operations import cards

    console = console_of(context)
    console.table(cards.list_cards(console.engine, everything=everything), *COLUMNS)


@commands.command()
def approve(context: typer.Context, id: str) -> None:
    """Say yes to a card, or to one option of a choice."""
    from obsigate.operations import cards

    console = console_of(context)
    console.table([cards.approve(console.engine, id)], *COLUMNS)


@commands.command()
def reject(context: typer.Context, id: str) -> None:
    """Say no. The question is not asked again."""
    from obsigate.operations import cards

    console = console_of(context)
    console.table([cards.reject(console.engine, id)], *COLUMNS)


@commands.command()
def undo(context: typer.Context, id: str) -> None:
    """Take back an answer. A result that you have changed stays."""
    from obsigate.operations import cards

    console = console_of(context)
    console.table([cards.undo(console.engine, id)], *COLUMNS)
