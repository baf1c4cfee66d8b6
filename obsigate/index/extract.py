"""The rows that a note gives, already masked."""

import json
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from obsigate.index.privacy import private_text, private_value
from obsigate.index.recogniser import Recogniser, plain
from obsigate.index.tables import Extract, Row, fingerprint
from obsigate.language import sentences
from obsigate.language.names import mention_keys
from obsigate.language.text import fold
from obsigate.vault.inline import find_links, visible
from obsigate.vault.names import caseless, stem
from obsigate.vault.note import Note
from obsigate.vault.properties import texts
from obsigate.vault.tasks import Task

Mask = Callable[[str], str]

_MAX_SENTENCE = 500  # characters kept with each name
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def extract(note: Note, recogniser: Recogniser) -> Extract | None:
    """None for a drawing."""
    if "excalidraw-plugin" in note.properties:
        return None
    outside = "".join(note.outside).strip()
    text = private_text(outside)
    # Most notes hold nothing to hide, and then neither do their parts.
    mask: Mask = str if text == outside else private_text
    properties = private_value(note.properties)
    kind, todo, day, *project = recogniser.recognise(note)
    tags = [private_text(tag) for tag in note.tags]
    mentions = _mentions(note, properties, day, recogniser, mask) if day else []
    task_keys = list({row for task in note.tasks for row in _task_keys(task, mask)})
    rows: dict[str, list[Row]] = {
        "notes": [(kind, todo, _iso(day), _to_json(properties), " ".join(tags), *project)],
        "words": [(private_text(note.name), "\n".join([*texts(properties), text]))],
        "blocks": [(name,) for name in note.blocks],
        "tasks": [_task(task, mask) for task in note.tasks],
        "task_keys": task_keys,
        "mentions": mentions,
    }
    keys = {key for key, *_ in mentions} | {key for _, sort, key, _ in task_keys if sort == "name"}
    digest = fingerprint("\0".join([note.frontmatter, *note.outside, *note.blocks]).encode())
    return Extract(digest, rows, keys, project[0], note.problems)


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _task(task: Task, mask: Mask) -> Row:
    dates = (task.due, task.scheduled, task.start, task.created, task.completed, task.reminder)
    return (
        *(task.line, task.status, mask(task.text), mask(task.description), mask(task.raw)),
        *(task.open, task.done, task.tracked, *map(_iso, dates)),
        *(task.recurring, " ".join(map(mask, task.tags)), task.block_id),
    )


def _task_keys(task: Task, mask: Mask) -> Iterator[Row]:
    text = visible(mask(task.description))
    for tag in task.tags:
        yield task.line, "tag", fold(mask(tag)), ""
    for key in mention_keys(text):
        yield task.line, "name", key, ""
    for link in find_links(text, task.line):
        target = link.target.partition("#")[0].strip()
        yield task.line, "link", caseless(stem(target)), target


def _mentions(
    note: Note, properties: dict[str, Any], day: date, recogniser: Recogniser, mask: Mask
) -> list[Row]:
    passages = [*note.prose, *((task.line, visible(task.description)) for task in note.tasks if task.done)]
    found = [
        (line, sentence, mention_keys(sentence))
        for first, passage in passages
        for line, text in enumerate(mask(passage).split("\n"), first)
        for sentence in sentences.split(text)
    ]
    for key, value in properties.items():
        for text in texts(value):
            keys = {key for link in find_links(text, 1) for key in mention_keys(f"[[{link.target}]]")}
            if plain(key) in recogniser.attendee_keys:
                keys |= mention_keys(text) or mention_keys(text.title())
            found.append((note.property_line(key), text, keys))
    written = day.isoformat()
    return [(key, line, written, sentence[:_MAX_SENTENCE]) for line, sentence, keys in found for key in keys]
