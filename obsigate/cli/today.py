import typer

from obsigate.cli.console import console_of, group

commands = group()


@commands.command()
def brief(context: typer.Context) -> None:
    """Print today's briefing, with the evening review from 18:00."""
    from obsigate.operations import today

    console = console_of(context)
    briefing = today.brief(console.engine)
    console.show(briefing, briefing.text)
