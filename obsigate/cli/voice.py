import sys
from pathlib import Path
from typing import Annotated

import typer

from obsigate.cli.console import console_of, group

commands = group("Voice notes.")


@commands.command()
def transcribe(
    context: typer.Context,
    file: Path,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only tell its length and cost.")] = False,
) -> None:
    """Turn an audio file into an inbox item. The file itself is left as it is."""
    from obsigate.operations import voice
    from obsigate.voice.estimate import in_words

    console = console_of(context)
    estimate, ws = voice.estimate(console.engine, file), console.engine.ws
    assert ws.settings.transcription
    figures = in_words(ws, ws.settings.transcription, estimate.bytes, estimate.seconds)
    if dry_run:
        console.show(estimate, figures)
        return
    print(figures, file=sys.stderr, flush=True)
    note = voice.transcribe(console.engine, file)
    cards = (f"{card.id}  {card.kind}  {card.due or ''}  {card.text}" for card in note.cards)
    console.show(note, [note.transcript or console.t(f"voice.{note.status}"), *cards])
