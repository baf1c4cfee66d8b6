"""A note's structure, from markdown-it's block rules: the only place where Markdown structure is decided."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock

MAX_NESTING = 50
_LEVELS = 2 * MAX_NESTING + 2  # a list and its item are one level each
_SHORT = 10_000  # characters
_FRESH_START = re.compile(r"(?<=\n\n)(?=[^ \t\n])")
_SPANS_EMPTY_LINES = re.compile(r"```|~~~|%%|<(?:!(?!--.{0,200}-->)|\?|(?i:script|pre|style|textarea))")

# Every rule is tried on every block. One is left out for a text that lacks what it cannot match without.
_NEEDED_BY_RULE = {
    "fence": re.compile("```|~~~"),
    "blockquote": re.compile(">"),
    "html_block": re.compile("<"),
    "comment": re.compile("%%"),
    "lheading": re.compile(r"[-=][ \t]*+$", re.MULTILINE),
    "hr": re.compile(r"[-*_][ \t]*+$", re.MULTILINE),
}


class TooDeep(Exception):
    """Lists or quotations are nested past the limit."""


class Block(NamedTuple):
    """A paragraph or a heading."""

    line: int
    text: str
    heading: int  # its level; 0 for a paragraph
    item: bool  # it opens a list item
    quoted: bool


class Structure(NamedTuple):
    blocks: list[Block]
    fences: list[range]  # line numbers


def parse_structure(body: str) -> Structure:
    return _parse_short(body) if len(body) < _SHORT else _parse_long(body)


def _parse(body: str) -> Structure:
    parser = _parser(tuple(rule for rule, sign in _NEEDED_BY_RULE.items() if not sign.search(body)))
    budget = {"steps": MAX_NESTING * (body.count("\n") + 1)}
    tokens = parser.block.parse(body, parser, budget, []) or []
    blocks, fences, quotes = [], [], 0
    for position, token in enumerate(tokens):
        kind = token.type
        if kind == "inline" and token.map:
            opening = tokens[position - 1]
            item = position > 1 and tokens[position - 2].type == "list_item_open"
            # An empty child bullet under an item reads as an underline; it does not make the item a title.
            titled = opening.type == "heading_open" and not (item and opening.markup == "-")
            level = int(opening.tag[1]) if titled else 0
            blocks.append(Block(token.map[0] + 1, token.content, level, item, quotes > 0))
        elif kind == "fence" and token.map:
            fences.append(range(token.map[0] + 1, token.map[1] + 1))
        elif token.tag == "blockquote":
            quotes += token.nesting
        if token.level >= _LEVELS - 1:
            raise TooDeep
    return Structure(blocks, fences)


# The index, then each feature, reads the notes that have just changed.
_parse_short, _parse_long = lru_cache(maxsize=64)(_parse), lru_cache(maxsize=4)(_parse)


def excerpt(body: str, wanted: re.Pattern[str]) -> str:
    """The body with empty lines in place of the stretches that hold nothing wanted, to parse less.

    An unindented line after an empty one owes nothing to what precedes it, unless code, a comment or
    HTML is open: so nothing is cut after the first sign of those.
    """
    spanning = _SPANS_EMPTY_LINES.search(body)
    end = spanning.start() if spanning else len(body)
    stretches = _FRESH_START.split(body[:end])
    stretches[-1] += body[end:]
    return "".join(text if wanted.search(text) else "\n" * text.count("\n") for text in stretches)


@cache
def _parser(idle_rules: tuple[str, ...]) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": _LEVELS}).disable("reference")
    rules = parser.block.ruler
    rules.before("fence", "budget", _spend, {"alt": ["blockquote"]})
    rules.before("heading", "comment", _comment, {"alt": ["paragraph", "blockquote"]})
    rules.disable(idle_rules)
    return parser


def _spend(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Quotations look ahead over unmarked lines, which a crafted text makes quadratic."""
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
