"""One note, read as Obsidian reads it. Each part is worked out when it is first asked for."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from obsigate.base.errors import Problem
from obsigate.language import attendance
from obsigate.language.links import find_links
from obsigate.language.text import legible, words
from obsigate.vault.conventions import ATTENDEE_TAG, FINISHED_LANES
from obsigate.vault.markdown import (
    MAX_NESTING,
    TAG,
    Field,
    Paragraph,
    TooDeep,
    find_fields,
    find_tags,
    is_tag,
    parse_blocks,
    visible,
)
from obsigate.vault.markers import fenced, find_spans
from obsigate.vault.names import stem
from obsigate.vault.properties import load_properties, split_frontmatter, texts
from obsigate.vault.settings import ObsidianSettings
from obsigate.vault.tasks import CHECKBOX, Task, is_task_note, opens_task, parse_task, parse_task_note

_DRAWING = re.compile(r"^#{1,2} Excalidraw Data[ \t]*$", re.MULTILINE)
_BOARD_FORMAT = re.compile(r'"date-format": *"([^"]+)"')  # in a Kanban board's own settings
_FIELD_SIGN = re.compile("::")
_TABLE_ROW = re.compile(r"^[ \t]*+\|.*", re.MULTILINE)


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class LinkOnLine(NamedTuple):
    """A link to a file of the vault."""

    target: str  # as written, with its `#heading`
    embed: bool
    line: int
    text: str | None  # the display text
    key: str | None  # the property that holds it


class Passage(NamedTuple):
    """A paragraph or list item. Its text keeps its line breaks."""

    line: int
    text: str


class Note:
    def __init__(self, path: str, text: str, settings: ObsidianSettings, *, own_blocks: bool = False) -> None:
        self.path = path
        self.name = stem(path)
        self.settings = settings
        self.problems: list[Problem] = []  # grows as the parts are read
        text = text.removeprefix("\ufeff").replace("\0", "\ufffd")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.frontmatter, body = split_frontmatter(text)
        if "Excalidraw Data" in body and (drawing := _DRAWING.search(body)):
            body = body[: drawing.start()]
        managed = list(find_spans(body))
        self.blocks = list(dict.fromkeys(name for name, _, _ in managed))
        self.outside: list[str] = []  # the stretches of text around the managed blocks
        pieces, kept = [], 0
        for _, start, end in managed:
            self.outside.append(body[kept:start])
            pieces += [body[kept:start], "\n" * body.count("\n", start, end)]
            kept = end
        self.outside.append(body[kept:])
        self.body = body if own_blocks else "".join(pieces) + body[kept:]  # on the file's own line numbers

    @cached_property
    def properties(self) -> dict[str, Any]:
        try:
            return load_properties(self.frontmatter, self.path)
        except Problem as problem:
            self.problems.append(problem)
            return {}

    @cached_property
    def property_tags(self) -> list[str]:
        values = (value for key, value in self.properties.items() if key.lower() == "tags")
        names = (text.strip().removeprefix("#") for value in values for text in texts(value))
        return [name for name in names if is_tag(name)]

    @cached_property
    def possible_tags(self) -> list[str]:
        """Found without parsing the body, so they include what stands in code, comments and links."""
        return TAG.findall(self.body)

    @cached_property
    def tags(self) -> list[str]:
        """Without `#`, each once: the properties' first, then the body's."""
        blocks = self._structure if self.possible_tags else []
        in_body = [tag for _, text in _indexed(blocks) for tag in find_tags(text)]
        return list(dict.fromkeys(self.property_tags + in_body))

    def tags_that(self, is_wanted: Callable[[str], object]) -> list[str]:
        """Unlike `tags`, this parses the body only if a wanted tag may be in it."""
        tags = self.tags if any(map(is_wanted, self.possible_tags)) else self.property_tags
        return [tag for tag in tags if is_wanted(tag)]

    @cached_property
    def headings(self) -> list[Heading]:
        return [Heading(block.heading, block.text, block.line) for block in self._structure if block.heading]

    @cached_property
    def property_links(self) -> list[LinkOnLine]:
        return [
            link._replace(line=self.property_line(key))
            for key, value in self.properties.items()
            for text in texts(value)
            for link in _links(text, 1, key)
        ]

    @cached_property
    def links(self) -> list[LinkOnLine]:
        return [
            *self.property_links,
            *(link for line, text in _indexed(self._structure) for link in _links(text, line)),
        ]

    @cached_property
    def tasks(self) -> list[Task]:
        """Every checkbox, and other tools' tasks. `tracked` says which ones the Tasks plugin counts."""
        settings, is_board = self.settings, "kanban-plugin" in self.properties
        if is_board and (board_format := _BOARD_FORMAT.search(self.body)):
            settings = replace(settings, kanban_format=board_format[1])
        tasks, is_finished = [], False
        for block in self._structure if settings.logseq else self._blocks_with(CHECKBOX):
            if block.heading:
                is_finished = is_board and " ".join(words(block.text)[:1]) in FINISHED_LANES
            elif block.item and (task := parse_task(block.text, block.line, self._raw(block), settings)):
                tasks.append(replace(task, open=False, done=True) if is_finished and task.open else task)
        return [self.as_task, *tasks] if self.as_task else tasks

    @cached_property
    def as_task(self) -> Task | None:
        """The note itself, if it is a task of TaskNotes."""
        if not is_task_note(self.properties, self.settings):
            return None
        line = self.property_line(self.settings.task_note_keys.get("status", "status"))
        raw = self.frontmatter.split("\n")[line - 2] if line > 1 else ""
        return parse_task_note(self.name, self.properties, line, raw, self.settings)

    @cached_property
    def fields(self) -> list[Field]:
        """Dataview's inline fields."""
        blocks = self._blocks_with(_FIELD_SIGN)
        return [
            field for block in blocks for field in find_fields(visible(_after_checkbox(block)), block.line)
        ]

    @cached_property
    def prose(self) -> list[Passage]:
        """What the user says in their own voice: no title, quotation, code, comment, table or checkbox."""
        return _passages(
            (block.line, _TABLE_ROW.sub("", block.text) if "|" in block.text else block.text)
            for block in self._own_words()
            if not block.heading
        )

    @cached_property
    def narrative(self) -> list[Passage]:
        """The prose, with titles and tables."""
        return _passages((block.line, block.text) for block in self._own_words())

    def attendance(self, titles: Collection[str] = ()) -> Iterator[attendance.Listed]:
        """Where it says who was there: in its properties, its tags, or under a title such as "Present"."""
        for key, value in self.properties.items():
            if attendance.opens_a_list(key, titles):
                line, is_item = self.property_line(key), isinstance(value, list)
                yield from (attendance.Listed(text, line, is_item) for text in texts(value))
        for tag in self.property_tags:
            if tag.startswith(ATTENDEE_TAG) and "granola_id" in self.properties:
                name = re.sub("[-_]", " ", tag.removeprefix(ATTENDEE_TAG)).title()
                yield attendance.Listed(name, self.property_line("tags"), True)
        lines = legible(self.body).replace("\xa0", " ").split("\n")
        code = fenced(lines)
        yield from attendance.entries(["" if at in code else line for at, line in enumerate(lines)], titles)

    def property_line(self, key: str) -> int:
        return self._property_lines.get(key, 1)

    @cached_property
    def _property_lines(self) -> dict[str, int]:
        lines = reversed(list(enumerate(self.frontmatter.split("\n"), 2)))
        return {text.partition(":")[0].rstrip().strip("\"'"): line for line, text in lines}

    @cached_property
    def _structure(self) -> list[Paragraph]:
        try:
            return parse_blocks(self.body)
        except TooDeep:
            self.problems.append(Problem("vault.too_deep", path=self.path, limit=MAX_NESTING))
            return []

    def _blocks_with(self, sign: re.Pattern[str]) -> list[Paragraph]:
        """Parsing Markdown costs more than all the rest, and most notes hold no task, tag or field."""
        return self._structure if sign.search(self.body) else []

    def _own_words(self) -> Iterator[Paragraph]:
        for block in self._structure:
            if block.quoted:
                continue
            if not (block.item and opens_task(block.text, self.settings)):
                yield block
            elif "\n" in block.text:
                yield from self._below_checkbox(block)

    def _below_checkbox(self, block: Paragraph) -> Iterator[Paragraph]:
        """Markdown joins an unindented line to the task above it. Whoever typed it had left the list."""
        lines = block.text.split("\n")
        for offset in range(1, len(lines)):
            if not self._lines[block.line - 1 + offset][:1].isspace():
                yield Paragraph(block.line + offset, "\n".join(lines[offset:]), 0, False, False)
                return

    def _raw(self, block: Paragraph) -> str:
        return self._lines[block.line - 1]

    @cached_property
    def _lines(self) -> list[str]:
        return self.body.split("\n")


def _links(text: str, first_line: int, key: str | None = None) -> Iterator[LinkOnLine]:
    for line, content in enumerate(text.split("\n"), first_line):
        for link in find_links(content):
            if not link.web:
                yield LinkOnLine(link.target, link.embed, line, link.label, key)


def _indexed(blocks: list[Paragraph]) -> Iterator[tuple[int, str]]:
    """Obsidian finds tags and links in `%%` comments that stay on one line."""
    return ((block.line, visible(block.text, keep_percent_comments=True)) for block in blocks)


def _passages(blocks: Iterable[tuple[int, str]]) -> list[Passage]:
    passages = []
    for line, source in blocks:
        text = legible(visible(source))
        if rest := text.lstrip():
            passages.append(Passage(line + text.count("\n", 0, len(text) - len(rest)), rest.rstrip()))
    return passages


def _after_checkbox(block: Paragraph) -> str:
    checkbox = block.item and CHECKBOX.match(block.text)
    return block.text[checkbox.end() :] if checkbox else block.text
