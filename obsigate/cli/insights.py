import typer

from obsigate.cli.console import console_of, group

commands = group("What deserves a look.")
detectors = group("What finds insights, and how well each is received.")
COLUMNS = ("id", "detector", "object", "evidence")


@commands.command("list")
def list_insights(context: typer.Context) -> None:
    """Run every detector, and list the open insights."""
    from obsigate.operations import insights

    console = console_of(context)
    console.table(insights.list_insights(console.engine), *COLUMNS, "action")


@commands.command()
def act(context: typer.Context, id: str) -> None:
    """Take an insight's action, as a tick does."""
    from obsigate.operations import insights

    console = console_of(context)
    console.table([insights.act(console.engine, id)], "id", "status", "object", "action")


@commands.command()
def dismiss(context: typer.Context, id: str) -> None:
    """Say no. Its detector never raises that object again."""
    from obsigate.operations import insights

    console = console_of(context)
    console.table([insights.dismiss(console.engine, id)], "id", "status", "object")


@detectors.command("list")
def list_detectors(context: typer.Context) -> None:
    """List each detector's state, threshold and counts."""
    from obsigate.insights.standing import in_words
    from obsigate.operations import insights

    console = console_of(context)
    views = insights.list_detectors(console.engine)
    console.show(views, [f"{view.name:24}{in_words(console.t, view)}" for view in views])


@detectors.command()
def reset(context: typer.Context, name: str) -> None:
    """Put a raised threshold back."""
    from obsigate.insights.standing import in_words
    from obsigate.operations import insights

    console = console_of(context)
    view = insights.reset(console.engine, name)
    console.show([view], in_words(console.t, view))


@detectors.command()
def resume(context: typer.Context, name: str) -> None:
    """Start a suspended detector again."""
    from obsigate.insights.standing import in_words
    from obsigate.operations import insights

    console = console_of(context)
    view = insights.resume(console.engine, name)
    console.show([view], in_words(console.t, view))
