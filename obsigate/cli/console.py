"""Groups of commands, and the console that gives each command its settings, its engine and its output."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from datetime import date, time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from obsigate.base.errors import BadUsage, Problem
from obsigate.base.i18n import Catalogue, Language
from obsigate.base.invocation import Options

if TYPE_CHECKING:
    from obsigate.core.setup import Setup
    from obsigate.engine.engine import Engine

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
PATH = click.Path(path_type=Path)
CARD_COLUMNS = ("id", "status", "kind", "direction", "person", "due", "text")


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        assert self.callback
        return self.callback(ctx.obj, **ctx.params)


class Group(click.Group):
    """Each of its commands is handed the console as its first argument."""

    command_class = _Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.describe(formatter, "Commands")

    def describe(self, formatter: click.HelpFormatter, heading: str) -> None:
        """With whole descriptions, which click would cut short."""
        with formatter.section(heading):
            formatter.write_dl([(name, command.help or "") for name, command in self.commands.items()])


class HelpSection(Group):
    """Top-level commands that `--help` lists under one heading."""

    def subgroup(self, name: str, description: str) -> Group:
        self.add_command(group := Group(name, help=description))
        return group


class Console:
    def __init__(self, options: Options, on_failure: Callable[[str], None] | None = None) -> None:
        """`on_failure` is given a failure's message, in place of standard error."""
        self.options = options
        self._on_failure = on_failure

    @cached_property
    def setup(self) -> "Setup":
        from obsigate.core.setup import load_setup

        return load_setup(self.options)

    @cached_property
    def engine(self) -> "Engine":
        from obsigate.engine.engine import Engine
        from obsigate.features.registry import all_features

        return Engine(self.setup, all_features)

    @property
    def t(self) -> Catalogue:
        """In the language of the settings, even if they cannot be used. English if there are none."""
        if "setup" in vars(self):
            return Catalogue(self.setup.settings.language)
        from obsigate.core.setup import language_of, usual_config

        config = self.options.config or usual_config()
        return Catalogue(language_of(config) if config.is_file() else "en")

    def show(self, data: object, text: str | Iterable[str]) -> None:
        """Print `data` with --json, else `text`."""
        if self.options.json:
            print(json.dumps(data, default=_as_json, ensure_ascii=False, indent=2))
        else:
            print(_CONTROL.sub(" ", text if isinstance(text, str) else "\n".join(text)))

    def table(self, data: Any, *columns: str) -> None:
        """Print a view, or a list of views, as aligned columns."""
        rows = [
            [self.cell(view, name) for name in columns]
            for view in (data if isinstance(data, list) else [data])
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = (
            "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True) if width)
            for cells in rows
        )
        self.show(data, [line.rstrip() for line in lines] or [self.t("commands.nothing")])

    def cell(self, view: object, name: str) -> str:
        value = getattr(view, name)
        if name == "direction" and value:
            return self.t(f"commands.direction.{value}")
        return ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)

    def line(self, view: object, *columns: str) -> str:
        return row(*(self.cell(view, name) for name in columns))

    def confirm(self, question: str) -> None:
        """Raises unless the user answers yes. With --json there is nobody to ask."""
        answer = ""
        if not self.options.json:
            print(question, self.t("commands.yes_or_no"), end=" ", flush=True)
            answer = sys.stdin.readline().strip().lower()
        if answer not in ("y", "yes", "o", "oui"):
            raise Problem("commands.not_confirmed")

    def fail(self, problem: Problem, language: Language | None = None) -> int:
        from obsigate.language.masking import mask

        message = mask(problem.message(language or self.t.language))
        if self.options.json:
            self.show({"error": {"code": problem.code, "message": message}}, "")
        elif self._on_failure:
            self._on_failure(message)
        else:
            print(_CONTROL.sub(" ", message), file=sys.stderr)
        return 2 if isinstance(problem, BadUsage) else 1

    def progress(self, done: int, total: int, key: str = "commands.indexing", step: int = 1000) -> None:
        """Show on standard error how far a long job is. Outside a terminal, only at each `step`."""
        on_terminal = sys.stderr.isatty()
        if total >= step and (on_terminal or done == total or done % step == 0):
            end = "\r" if on_terminal and done < total else "\n"
            print(self.t(key, done=done, total=total), end=end, file=sys.stderr, flush=True)

    def close(self) -> None:
        if "engine" in vars(self):
            self.engine.ws.close()


def row(*values: object) -> str:
    """One unaligned line, without its empty cells."""
    return "  ".join(str(value) for value in values if value)


def _as_json(value: Any) -> object:
    return value.isoformat() if isinstance(value, date | time) else asdict(value)
