"""Markdown's blocks, from markdown-it's rules, and the code, comments, tags and fields in them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from obsigate.language.links import replace_links

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

MAX_NESTING = 50
_LEVELS = 2 * MAX_NESTING + 2  # a list and its item are one level each
_TAG_NAME = r"[^\s\x00-,.:-@\[-^`{-\x7f\u2000-\u200c\u200e-\u206f\u2e00-\u2e7f]+"
TAG = re.compile(rf"#(?<![^\s*~]#)(?![0-9]++(?!{_TAG_NAME}))({_TAG_NAME})")
# "``*" is "`+", spelt so because a search is several times faster when it starts with a plain character.
_OPENER = re.compile(r"\\[`<%]|``*|<!--|%%|<%")
_BACKTICKS = re.compile("``*")
_KEY = r"(?P<key>[^\[\]():\n]{1,100}+)::"
BRACKETED_FIELD = re.compile(
    rf"(?:(?P<square>\[)|\(){_KEY}"
    r"(?P<value>(?>(?:[^\[\]()\n]++|\[\[[^\[\]\n]*+\]\]|\([^()\n]*+\))*))(?(square)\]|\))"
)
_LINE_FIELD = re.compile(rf"\A{_KEY}(?P<value>.*)")
CODE = "(…)"


class TooDeep(Exception):
    """Lists or quotations are nested past the limit."""


class Paragraph(NamedTuple):
    """A paragraph or a heading."""

    line: int
    text: str
    heading: int  # its level; 0 for a paragraph
    item: bool  # it opens a list item
    quoted: bool


class Field(NamedTuple):
    key: str
    value: str
    line: int


def parse_blocks(body: str) -> list[Paragraph]:
    parser = _parser()
    budget = {"steps": MAX_NESTING * (body.count("\n") + 1)}
    tokens = parser.block.parse(body, parser, budget, []) or []
    blocks, quotes = [], 0
    for position, token in enumerate(tokens):
        kind = token.type
        if kind == "inline" and token.map:
            opening = tokens[position - 1]
            item = position > 1 and tokens[position - 2].type == "list_item_open"
            # An empty child bullet under an item reads as an underline; it does not make the item a title.
            titled = opening.type == "heading_open" and not (item and opening.markup == "-")
            level = int(opening.tag[1]) if titled else 0
            blocks.append(Paragraph(token.map[0] + 1, token.content, level, item, quotes > 0))
        elif token.tag == "blockquote":
            quotes += token.nesting
        if token.level >= _LEVELS - 1:
            raise TooDeep
    return blocks


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _LEVELS}).disable("reference")
    rules = parser.block.ruler
    rules.before("fence", "budget", _limit_steps, {"alt": ["blockquote"]})
    rules.before("heading", "comment", _comment, {"alt": ["paragraph", "blockquote"]})
    return parser


def _limit_steps(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Stop a text that takes quadratic time, as nested quotations look ahead over the same lines."""
    if silent:
        state.env["steps"] -= 1
        if state.env["steps"] < 0:
            raise TooDeep
    return False


def _comment(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """A `%%` that opens a line and is not closed on it hides everything up to the next one."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("%%", first) or state.src.find("%%", first + 2, state.eMarks[start]) >= 0:
        return False
    if not silent:
        line = start + 1
        while line < end and state.src.find("%%", state.bMarks[line], state.eMarks[line]) < 0:
            line += 1
        state.line = min(line + 1, end)
    return True


def visible(text: str, *, keep_percent_comments: bool = False) -> str:
    """The text on the same lines, without comments and with `CODE` for code and Templater commands."""
    runs = defaultdict(list)
    for run in _BACKTICKS.finditer(text):
        runs[run[0]].append(run.end())
    closers = {"<!--": "-->", "<%": "%>"} | ({} if keep_percent_comments else {"%%": "%%"})
    pieces, kept, position = [], 0, 0
    while opener := _OPENER.search(text, position):
        mark, position, end = opener[0], opener.end(), 0
        if mark in runs and (following := bisect_right(runs[mark], position)) < len(runs[mark]):
            end = runs[mark][following]
        elif mark in closers:
            found = text.find(closers[mark], position)
            end = found + len(closers[mark]) if found >= 0 else 0
            if not end:
                del closers[mark]
        if end:
            pieces += [
                text[kept : opener.start()],
                CODE * (mark in runs or mark == "<%"),
                "\n" * text.count("\n", position, end),
            ]
            kept = position = end
    return "".join(pieces) + text[kept:]


def find_tags(text: str) -> list[str]:
    if not TAG.search(text):
        return []
    return TAG.findall(replace_links(text, lambda link: "_"))


def is_tag(name: str) -> bool:
    return TAG.fullmatch("#" + name) is not None


def find_fields(text: str, first_line: int) -> Iterator[Field]:
    for line, content in enumerate(text.split("\n"), first_line):
        if "::" in content:
            for field in list(BRACKETED_FIELD.finditer(content)) or _LINE_FIELD.finditer(content):
                if key := field["key"].strip(" \t*_"):
                    yield Field(key, field["value"].removeprefix("**").strip(), line)
