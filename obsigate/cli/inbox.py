import sys
from typing import Annotated

import typer

from obsigate.cli.console import console_of, group, row

commands = group()


@commands.command()
def capture(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="What to note, or - to read it from standard input.")],
) -> None:
    """Add a line to the inbox, and show the cards that it makes."""
    from obsigate.operations import arguments, inbox

    console = console_of(context)
    written = sys.stdin.read(arguments.LONGEST_TEXT + 1) if text == ["-"] else " ".join(text)
    captured = inbox.capture(console.engine, written)
    console.tell_if_masked(written)
    cards = [
        row(card.id, card.status, card.kind, card.person, card.due, card.text) for card in captured.cards
    ]
    outcome = [*cards, *captured.refusals] or [console.t("inbox.plain_thought")]
    console.show(captured, [console.t("inbox.captured", path=captured.path), *outcome])
