import typer

from obsigate.cli.console import Yes, console_of, group

commands = group("The key that encrypts contact details and kept versions of notes.")


@commands.command()
def show(context: typer.Context) -> None:
    """Print the key, to keep with a backup or give to a service."""
    from obsigate.operations import keys

    console = console_of(context)
    found = keys.show(console.engine)
    console.show(found, found.key)


@commands.command()
def reset(context: typer.Context, yes: Yes = False) -> None:
    """Give up a lost key, with what it encrypted. Cards, commitments and people stay."""
    from obsigate.operations import keys

    console = console_of(context)
    engine = console.engine
    if not yes:
        console.confirm(console.t("keys.confirm"))
    done = keys.reset(engine)
    console.show(done, console.t("keys.reset", count=done.dropped))
