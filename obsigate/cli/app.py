"""The list of commands, the options that they share, and how a failure is reported."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

import click

from obsigate import __version__
from obsigate.base.errors import BadUsage, Problem, system_problem
from obsigate.base.invocation import Options
from obsigate.cli import daily, data, details, people, servers, start
from obsigate.cli.console import PATH, Console, Group

SECTIONS = [module.commands for module in (start, daily, people, details, servers, data)]
_WITH_VALUE = ("--vault", "--config", "--state-dir", "--now")


def _moment(written: str) -> datetime:
    with suppress(ValueError):
        if 1900 < (moment := datetime.fromisoformat(written)).year < 3000:
            return moment
    raise ValueError("give an ISO time, such as 2026-10-12T09:00.")


class _App(Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section in SECTIONS:
            section.describe(formatter, str(section.name))


@click.group(
    cls=_App,
    commands=[command for section in SECTIONS for command in section.commands.values()],
    no_args_is_help=False,
    context_settings={"show_default": True, "help_option_names": ["-h", "--help"]},
    epilog="Start with `obsigate demo`. Every command has its own --help.",
)
@click.option("--vault", type=PATH, envvar="OBSIGATE_VAULT", show_envvar=True, help="The vault's folder.")
@click.option("--config", type=PATH, envvar="OBSIGATE_CONFIG", show_envvar=True, help="The settings file.")
@click.option(
    "--state-dir", type=PATH, envvar="OBSIGATE_STATE_DIR", show_envvar=True, help="Where state is kept."
)
@click.option(
    "--now",
    type=_moment,
    metavar="TIME",
    envvar="OBSIGATE_NOW",
    show_envvar=True,
    help="Act at this ISO time.",
)
@click.option("--json", is_flag=True, help="Print JSON only.")
@click.version_option(__version__, message="obsigate %(version)s", help="Print the version.")
@click.pass_obj
def app(console: Console, /, **options: Any) -> None:
    """Keeps track of the people, promises and meetings in an Obsidian vault."""
    console.options = Options(**options)


def run(arguments: list[str], on_failure: Callable[[str], None] | None = None) -> int:
    """Returns the exit status: 0, 1 for a failure, 2 for wrong usage or settings."""
    shared, own = _split(arguments)
    console = Console(Options(json="--json" in shared), on_failure)
    try:
        line = [*shared, *own] or ["--help"]
        return int(app.main(line, "obsigate", standalone_mode=False, obj=console) or 0)
    except click.Abort as abort:
        return 130 if isinstance(abort.__cause__, KeyboardInterrupt) else 1
    except click.ClickException as error:
        if isinstance(error, click.exceptions.NoArgsIsHelpError) and not console.options.json:
            error.show()
            return 2
        wrong = BadUsage("commands.usage", cause=error.format_message())
        return console.fail(wrong, "en")  # click's own messages are in English
    except Problem as problem:
        return console.fail(problem)
    except UnicodeEncodeError:  # Python keeps the undecodable bytes of an argument, and SQLite refuses them.
        if not re.search("[\udc80-\udcff]", "".join(arguments)):
            raise
        return console.fail(BadUsage("commands.argument_not_utf8"))
    except OSError as error:
        return console.fail(system_problem(error))
    except sqlite3.DatabaseError as error:
        from obsigate.store.store import store_problem

        return console.fail(store_problem(console.setup.state, error))
    finally:
        console.close()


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
        elif own[:1] == ["capture"] and argument.startswith("- "):
            own.append(f" {argument}")  # A line with its bullet, which click would take for an option.
        else:
            own.append(argument)
    return shared, own
