"""A group of commands, each of which is handed the console as its first argument."""

from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)


class _Command(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        assert self.callback
        return self.callback(ctx.obj, **ctx.params)


class Group(click.Group):
    """One without a name only gathers commands for the top level."""

    command_class = _Command

    def __init__(self, name: str | None = None, **attributes: Any) -> None:
        super().__init__(name, no_args_is_help=False, **attributes)

    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order in which they were added."""
        return list(self.commands)
