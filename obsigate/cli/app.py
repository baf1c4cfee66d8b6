"""The list of commands, the options that they share, and how a failure is told."""

import sqlite3
from copy import copy
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.models import TyperInfo

from obsigate import __version__
from obsigate.cli import (
    cards,
    commitments,
    inbox,
    insights,
    inspect,
    keys,
    meetings,
    people,
    privacy,
    recovery,
    runs,
    servers,
    signals,
    start,
    today,
    upkeep,
    vault,
    voice,
)
from obsigate.cli import context as topics
from obsigate.cli.console import Console, group
from obsigate.errors import BadUsage, Problem, system_problem
from obsigate.options import Options

app = group("Keeps track of the people, promises and meetings in an Obsidian vault.")
app.add_typer(start.commands)
app.add_typer(vault.commands)
app.add_typer(inspect.commands)
app.add_typer(inbox.commands)
app.add_typer(cards.commands, name="cards")
app.add_typer(commitments.commands, name="commitments")
app.add_typer(people.commands, name="people")
app.add_typer(today.commands)
app.add_typer(insights.commands, name="insights")
app.add_typer(insights.detectors, name="detectors")
app.add_typer(recovery.commands)
app.add_typer(recovery.history, name="history")
app.add_typer(privacy.commands)
app.add_typer(privacy.erase, name="erase")
app.add_typer(servers.commands)
app.add_typer(keys.commands, name="key")
app.add_typer(vault.tasks, name="tasks")
app.add_typer(meetings.commands, name="meetings")
app.add_typer(voice.commands, name="voice")
app.add_typer(runs.commands, name="runs")
app.add_typer(signals.commands, name="signals")
app.add_typer(topics.commands)
app.add_typer(upkeep.commands)
app.add_typer(upkeep.service, name="service")

_WITH_VALUE = ("--vault", "--config", "--state-dir", "--now")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"obsigate {__version__}")
        raise typer.Exit


@app.callback()
def _share_options(
    context: typer.Context,
    vault: Annotated[Path | None, typer.Option(envvar="OBSIGATE_VAULT", help="The vault's folder.")] = None,
    config: Annotated[Path | None, typer.Option(envvar="OBSIGATE_CONFIG", help="The settings file.")] = None,
    state_dir: Annotated[
        Path | None, typer.Option(envvar="OBSIGATE_STATE_DIR", help="Where state is kept.")
    ] = None,
    now: Annotated[
        datetime | None,
        typer.Option(
            envvar="OBSIGATE_NOW", parser=datetime.fromisoformat, metavar="TIME", help="Act at this ISO time."
        ),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON only.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    context.obj.options = Options(vault, config, state_dir, now, json)


def run(arguments: list[str]) -> int:
    """Returns the exit status: 0, 1 for a failure, 2 for wrong usage or settings."""
    shared, own = _split(arguments)
    console = Console(Options(json="--json" in shared))
    try:
        line = [*shared, *own] or ["--help"]
        return int(
            _command(own[0] if own else "").main(line, "obsigate", standalone_mode=False, obj=console) or 0
        )
    except typer.Abort:
        return 1
    except typer.TyperException as error:
        return console.fail(BadUsage("commands.usage", cause=error.format_message()))
    except Problem as problem:
        return console.fail(problem)
    except OSError as error:
        return console.fail(system_problem(error))
    except sqlite3.DatabaseError as error:
        from obsigate.store.store import store_problem

        return console.fail(store_problem(console.setup.state, error))
    finally:
        console.close()


@cache
def _command(name: str) -> Any:
    """With only the group that answers to `name`, if any does: building them all is slow."""
    narrowed = copy(app)
    narrowed.registered_groups = [each for each in app.registered_groups if name in _names(each)]
    return typer.main.get_command(narrowed if narrowed.registered_groups else app)


def _names(added: TyperInfo) -> list[str]:
    if isinstance(added.name, str):
        return [added.name]
    commands = added.typer_instance.registered_commands if added.typer_instance else []
    return [each.name or each.callback.__name__ for each in commands if each.callback]


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Shared options may stand anywhere on the line."""
    shared, own, rest = list[str](), list[str](), iter(arguments)
    for argument in rest:
        if argument == "--":
            own += [argument, *rest]
        elif argument in _WITH_VALUE and (value := next(rest, None)) is not None:
            shared += [argument, value]
        elif argument == "--json" or argument.partition("=")[0] in _WITH_VALUE:
            shared.append(argument)
        else:
            own.append(argument)
    return shared, own
