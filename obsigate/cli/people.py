"""People, meetings and voice notes."""

import sys
from pathlib import Path

import click

from obsigate import operations
from obsigate.cli.console import CARD_COLUMNS, PATH, Console, HelpSection

commands = HelpSection("People, meetings and voice notes")
COLUMNS = ("id", "name", "aliases", "birthday", "last_interaction")
NOTE = click.argument("note", help="The meeting note's path or name.")


people_group = commands.subgroup("people", "List, show, add, merge or freeze the people in your notes.")


@people_group.command("list")
def list_people(console: Console) -> None:
    """List everyone, without contact details."""
    console.table(operations.people.list_people(console.engine), *COLUMNS)


@people_group.command()
@click.argument("name")
@click.option("--reveal", is_flag=True, help="Show contact details.")
def get(console: Console, name: str, reveal: bool) -> None:
    """Show what is known of one person."""
    person = operations.people.get(console.engine, name, reveal=reveal)
    facts = [person.path, ", ".join(person.aliases), person.role, person.org, person.birthday]
    facts += [f"{relation.label}: {relation.name}" for relation in person.relations]
    facts += [f"{met.date}  {met.path}" for met in person.interactions]
    facts += [console.line(owed, "direction", "person", "due", "text") for owed in person.commitments]
    lines = [f"  {fact}" for fact in (*facts, *(person.contacts or [])) if fact]
    console.show([person], [f"{person.name} ({person.id})", *lines])


@people_group.command()
@click.argument("name")
@click.option("--alias", multiple=True, help="Another name. May be repeated.")
@click.option("--birthday", help="With or without a year.")
@click.option("--role")
@click.option("--org")
@click.option("--email", multiple=True, help="Kept encrypted.")
@click.option("--phone", multiple=True, help="Kept encrypted.")
@click.option("--note", is_flag=True, help="Also create their note.")
def add(
    console: Console,
    name: str,
    alias: tuple[str, ...],
    birthday: str | None,
    role: str | None,
    org: str | None,
    email: tuple[str, ...],
    phone: tuple[str, ...],
    note: bool,
) -> None:
    """Add a person, or add to what is known of one."""
    person = operations.people.add(
        console.engine,
        name,
        aliases=alias,
        birthday=birthday,
        role=role,
        org=org,
        details=[*email, *phone],
        note=note,
    )
    console.table([person], *COLUMNS)


@people_group.command()
@click.argument("name")
@click.argument("text")
def note(console: Console, name: str, text: str) -> None:
    """Append a dated line to a person's note, which is created if need be."""
    console.table([operations.people.add_line(console.engine, name, text)], "id", "name", "path")


@people_group.command()
@click.argument("duplicate")
@click.argument("kept")
def merge(console: Console, duplicate: str, kept: str) -> None:
    """Count DUPLICATE as another name of KEPT. No note is changed."""
    console.table([operations.people.merge(console.engine, duplicate, kept)], *COLUMNS)


@people_group.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Unfreeze.")
def freeze(console: Console, name: str, undo: bool) -> None:
    """Leave a person out of every detection."""
    console.table([operations.people.freeze(console.engine, name, frozen=not undo)], *COLUMNS)


meetings_group = commands.subgroup("meetings", "Prepare meetings, and write them up.")


@meetings_group.command()
@NOTE
def prepare(console: Console, note: str) -> None:
    """Write a meeting's prep note now, whatever its day."""
    prep = operations.meetings.prepare(console.engine, note)
    console.show(prep, console.t("meetings.commands.prepared", path=prep.path))


@meetings_group.command()
@NOTE
def minutes(console: Console, note: str) -> None:
    """Write the minutes into a meeting note, and propose its actions and decisions."""
    found = operations.meetings.minutes(console.engine, note)
    cards = (console.line(card, *CARD_COLUMNS) for card in found.cards)
    told = console.t("meetings.commands.written_up", path=found.path, count=len(found.cards))
    console.show(found, [told, *cards, *found.warnings])


voice_group = commands.subgroup("voice", "Turn a recording into an inbox item.")


@voice_group.command()
@click.argument("file", type=PATH)
@click.option("--dry-run", is_flag=True, help="Only tell its length and cost.")
def transcribe(console: Console, file: Path, dry_run: bool) -> None:
    """Turn an audio file into an inbox item. The file itself is left as it is."""
    from obsigate.features.voice.recording import estimate_in_words

    estimate, ws = operations.inbox.estimate(console.engine, file), console.engine.ws
    assert ws.settings.transcription
    figures = estimate_in_words(ws, ws.settings.transcription, estimate.bytes, estimate.seconds)
    if dry_run:
        console.show(estimate, figures)
        return
    print(figures, file=sys.stderr, flush=True)
    note = operations.inbox.transcribe(console.engine, file)
    cards = (console.line(card, *CARD_COLUMNS) for card in note.cards)
    console.show(note, [note.transcript or console.t(f"voice.{note.status}"), *cards])
