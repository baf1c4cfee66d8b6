from obsigate.cli.console import Console
from obsigate.cli.group import Group

commands = Group()


@commands.command()
def brief(console: Console) -> None:
    """Print today's briefing, with the evening review from 18:00."""
    from obsigate.operations import today

    briefing = today.brief(console.engine)
    console.show(briefing, briefing.text)
