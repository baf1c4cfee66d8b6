"""The briefing, the cards, the ledger and questions about them."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from obsigate import operations
from obsigate.base.errors import BadUsage
from obsigate.cli.console import CARD_COLUMNS, Console, HelpSection

if TYPE_CHECKING:
    from obsigate.features.answers.digest import Digest
    from obsigate.features.commitments.commitment import Ending
    from obsigate.language.reader import Direction

commands = HelpSection("Every day")
COMMITMENT_COLUMNS = ("id", "status", "direction", "person", "due", "text")


@commands.command()
def brief(console: Console) -> None:
    """Print today's briefing, with the evening review from 18:00."""
    briefing = operations.briefing.brief(console.engine)
    console.show(briefing, briefing.text)


@commands.command()
@click.argument("text", nargs=-1, required=True, help="What to note, or - to read it from standard input.")
def capture(console: Console, text: tuple[str, ...]) -> None:
    """Add a line to the inbox, and show the cards that it makes."""
    written = _piped_text() if text == ("-",) else " ".join(text)
    captured = operations.inbox.capture(console.engine, written)
    cards = [console.line(card, *CARD_COLUMNS) for card in captured.cards]
    outcome = [*cards, *captured.refusals] or [console.t("inbox.plain_thought")]
    console.show(captured, [console.t("inbox.captured", path=captured.path), *outcome])


def _piped_text() -> str:
    """UTF-8, like the vault. Windows would decode it in the computer's own code page."""
    longest = operations.LONGEST_TEXT
    if len(data := sys.stdin.buffer.read(4 * longest + 1)) > 4 * longest:
        raise BadUsage("commands.text_too_long", limit=longest)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadUsage("commands.not_utf8") from None


cards_group = commands.subgroup("cards", "List, approve or reject the questions that wait for your answer.")


@cards_group.command("list")
@click.option("--all", "everything", is_flag=True, help="Settled ones too.")
def list_cards(console: Console, everything: bool) -> None:
    """List every pending card, shown on the page or not."""
    console.table(operations.cards.list_cards(console.engine, everything=everything), *CARD_COLUMNS)


@cards_group.command()
@click.argument("id")
def approve(console: Console, id: str) -> None:
    """Say yes to a card, or to one option of a choice."""
    console.table([operations.cards.approve(console.engine, id)], *CARD_COLUMNS)


@cards_group.command()
@click.argument("id")
def reject(console: Console, id: str) -> None:
    """Say no. The question is not asked again."""
    console.table([operations.cards.reject(console.engine, id)], *CARD_COLUMNS)


@cards_group.command()
@click.argument("id")
def undo(console: Console, id: str) -> None:
    """Take back an answer. A result that you have changed stays."""
    console.table([operations.cards.undo(console.engine, id)], *CARD_COLUMNS)


commitments_group = commands.subgroup(
    "commitments", "List, add, move or close what you owe and what you are owed."
)


@commitments_group.command("list")
@click.option("--all", "everything", is_flag=True, help="Closed ones too.")
@click.option("--person", help="Only those with this person.")
@click.option("--project", help="Only those of this project.")
def list_commitments(console: Console, everything: bool, person: str | None, project: str | None) -> None:
    """List open commitments, overdue first."""
    found = operations.commitments.list_commitments(
        console.engine, everything=everything, person=person, project=project
    )
    console.table(found, *COMMITMENT_COLUMNS)


@commitments_group.command()
@click.argument("text")
@click.option("--person", required=True, help="The other person.")
@click.option(
    "--direction",
    type=click.Choice(("je_dois", "on_me_doit")),
    default="je_dois",
    help="je_dois: you owe it. on_me_doit: it is owed to you.",
)
@click.option("--due", help="An ISO date, or a day in words.")
def add(console: Console, text: str, person: str, direction: "Direction", due: str | None) -> None:
    """Record a commitment."""
    added = operations.commitments.add(console.engine, text, person, direction, due)
    console.table([added], *COMMITMENT_COLUMNS)
    if "•" in added.text and "•" not in text:
        click.echo(console.t("commands.contact_not_kept"), err=True)


@commitments_group.command()
@click.argument("id")
@click.option("--status", type=click.Choice(("done", "dropped")), default="done", help="How it ended.")
@click.option("--reason", help="Why, in your own words.")
def close(console: Console, id: str, status: "Ending", reason: str | None) -> None:
    """Close a commitment as done or dropped."""
    console.table([operations.commitments.close(console.engine, id, status, reason)], *COMMITMENT_COLUMNS)


@commitments_group.command()
@click.argument("id")
def reopen(console: Console, id: str) -> None:
    """Open a closed commitment again."""
    console.table([operations.commitments.reopen(console.engine, id)], *COMMITMENT_COLUMNS)


@commitments_group.command()
@click.argument("id")
@click.argument("due", help="An ISO date, a day in words, or `none`.")
def move(console: Console, id: str, due: str) -> None:
    """Change a commitment's due date."""
    console.table(
        [operations.commitments.move(console.engine, id, None if due == "none" else due)], *COMMITMENT_COLUMNS
    )


@commitments_group.command()
@click.argument("id")
@click.option("--offer", is_flag=True, help="Propose a follow-up card now.")
def followup(console: Console, id: str, offer: bool) -> None:
    """Show a commitment's state and its last follow-up."""
    operation = operations.commitments.offer_followup if offer else operations.commitments.show_followup
    found = operation(console.engine, id)
    lines = [
        console.line(found, *COMMITMENT_COLUMNS),
        console.t(f"followups.state.{found.followup_state}", day=found.next_followup),
    ]
    if last := found.last_followup:
        lines += [console.t(f"followups.last.{last.status}", day=last.date), "", last.text]
    console.show([found], lines)


tasks_group = commands.subgroup("tasks", "List the tasks in your notes.")


@tasks_group.command("list")
@click.option("--all", "everything", is_flag=True, help="Closed ones too.")
def list_tasks(console: Console, everything: bool) -> None:
    """List open tasks, due soonest first."""
    console.table(operations.vault.list_tasks(console.engine, everything=everything), "due", "text", "path")


insights_group = commands.subgroup("insights", "List what deserves a look, and act on it or dismiss it.")


@insights_group.command("list")
def list_insights(console: Console) -> None:
    """Run every detector, and list the open insights."""
    console.table(
        operations.briefing.list_insights(console.engine), "id", "detector", "object", "evidence", "action"
    )


@insights_group.command()
@click.argument("id")
def act(console: Console, id: str) -> None:
    """Take an insight's action, as a tick does."""
    console.table(
        [operations.briefing.act_on_insight(console.engine, id)], "id", "status", "object", "action"
    )


@insights_group.command()
@click.argument("id")
def dismiss(console: Console, id: str) -> None:
    """Say no. Its detector never raises that object again."""
    console.table([operations.briefing.dismiss_insight(console.engine, id)], "id", "status", "object")


@commands.command("context")
@click.argument("topic")
def show_context(console: Console, topic: str) -> None:
    """Gather the people, commitments, decisions, notes and signals that bear on a topic."""
    digest = operations.briefing.context(console.engine, topic)
    console.show(digest, _digest_lines(console, digest))


@commands.command()
@click.argument("question")
def ask(console: Console, question: str) -> None:
    """Answer from the ledger or your notes, with sources. Anything but a list needs a model."""

    def tell(sentence: str) -> None:
        if not console.options.json:
            console.show(None, sentence)
            sys.stdout.flush()

    view = operations.briefing.ask(console.engine, question, tell)
    if view.from_ledger and view.answer:
        listed = (f"  {_sourced(each.text, each.ref)}" for each in view.citations)
        return console.show(view, [view.answer.partition("\n")[0], *listed, *view.context.warnings])
    sources = ["", *(f"[{each.number}] {_sourced(each.text, each.ref)}" for each in view.citations)]
    return console.show(view, sources if view.answer else _digest_lines(console, view.context))


def _digest_lines(console: Console, digest: "Digest") -> Iterator[str]:
    for name, entries in digest.sections().items():
        if entries:
            yield console.t(f"context.sections.{name}")
            yield from (f"  {_sourced(entry.text, entry.ref or entry.id)}" for entry in entries)
    if not digest.entries() and not digest.maybe:
        yield console.t("context.nothing")
        if not console.engine.ws.settings.search.meaning:
            yield console.t("search.only_keywords")
    if digest.maybe:
        yield console.t("context.maybe")
        yield from (f"  {_sourced(entry.text, entry.ref)}" for entry in digest.maybe)
    yield from (f"! {warning}" for warning in digest.warnings)


def _sourced(text: str, ref: str | None) -> str:
    return f"{text} — {ref}" if ref else text
