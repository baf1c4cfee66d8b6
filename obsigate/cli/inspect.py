import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from obsigate.cli.console import Console, row
from obsigate.cli.group import Group

if TYPE_CHECKING:
    from obsigate.operations.inspect import NoteView

commands = Group()


@commands.command()
@click.argument("notes", nargs=-1, required=True, metavar="NOTE...", help="A note's path or name.")
def inspect(console: Console, notes: tuple[str, ...]) -> None:
    """Show what is read in notes: properties, tags, headings, links and tasks."""
    from obsigate.operations import inspect

    views = inspect.inspect(console.engine, notes)
    console.show(views, [line for view in views for line in _lines(view)])


def _lines(note: "NoteView") -> Iterator[str]:
    yield row(note.path, note.kind, note.day)
    yield from (f"  {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in note.properties.items())
    if note.tags:
        yield "  " + " ".join(f"#{tag}" for tag in note.tags)
    found = [(heading.line, f"{'#' * heading.level} {heading.text}") for heading in note.headings]
    found += [(task.line, f"[{task.status}] {task.text}  {task.due or ''}".rstrip()) for task in note.tasks]
    found += [
        (link.line, f"{'!' * link.embed}[[{link.target}]] → {link.resolved or '?'}") for link in note.links
    ]
    yield from (f"{line:>5}  {text}" for line, text in sorted(found, key=lambda each: each[0]))
    yield from (f"! {warning}" for warning in note.warnings)
