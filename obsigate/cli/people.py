from typing import Annotated

import typer

from obsigate.cli.console import console_of, group

commands = group("The people in your notes.")
COLUMNS = ("id", "name", "aliases", "birthday", "last_interaction")


@commands.command("list")
def list_people(context: typer.Context) -> None:
    """List everyone, without contact details."""
    from obsigate.operations import people

    console = console_of(context)
    console.table(people.list_people(console.engine), *COLUMNS)


@commands.command()
def get(
    context: typer.Context,
    name: str,
    reveal: Annotated[bool, typer.Option("--reveal", help="Show contact details.")] = False,
) -> None:
    """Show what is known of one person."""
    from obsigate.operations import people

    console = console_of(context)
    person = people.get(console.engine, name, reveal=reveal)
    facts = [person.path, ", ".join(person.aliases), person.role, person.org, person.birthday]
    facts += [f"{relation.label}: {relation.name}" for relation in person.relations]
    facts += [f"{met.date}  {met.path}" for met in person.interactions]
    facts += [f"{owed.direction}  {owed.text}  {owed.due or ''}".rstrip() for owed in person.commitments]
    lines = [f"  {fact}" for fact in (*facts, *(person.contacts or [])) if fact]
    console.show([person], [f"{person.name} ({person.id})", *lines])


@commands.command()
def add(
    context: typer.Context,
    name: str,
    alias: Annotated[list[str] | None, typer.Option(help="Another name. May be repeated.")] = None,
    birthday: Annotated[str | None, typer.Option(help="With or without a year.")] = None,
    role: str | None = None,
    org: str | None = None,
    email: Annotated[list[str] | None, typer.Option(help="Kept encrypted.")] = None,
    phone: Annotated[list[str] | None, typer.Option(help="Kept encrypted.")] = None,
    note: Annotated[bool, typer.Option("--note", help="Also create their note.")] = False,
) -> None:
    """Add a person, or add to what is known of one."""
    from obsigate.operations import people

    console, details = console_of(context), [*(email or []), *(phone or [])]
    person = people.add(
        console.engine,
        name,
        aliases=alias or (),
        birthday=birthday,
        role=role,
        org=org,
        details=details,
        note=note,
    )
    console.table([person], *COLUMNS)


@commands.command()
def note(context: typer.Context, name: str, text: str) -> None:
    """Append a dated line to a person's note, which is created if need be."""
    from obsigate.operations import people

    console = console_of(context)
    console.table([people.add_line(console.engine, name, text)], "id", "name", "path")
    console.tell_if_masked(text)


@commands.command()
def merge(context: typer.Context, duplicate: str, kept: str) -> None:
    """Count DUPLICATE as another name of KEPT. No note is changed."""
    from obsigate.operations import people

    console = console_of(context)
    console.table([people.merge(console.engine, duplicate, kept)], *COLUMNS)


@commands.command()
def freeze(
    context: typer.Context,
    name: str,
    undo: Annotated[bool, typer.Option("--undo", help="Unfreeze.")] = False,
) -> None:
    """Leave a person out of every detection."""
    from obsigate.operations import people

    console = console_of(context)
    console.table([people.freeze(console.engine, name, frozen=not undo)], *COLUMNS)
