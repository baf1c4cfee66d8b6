"""The lines of a note as its writer sees them. This is looser than Markdown, as people's indentation is."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from obsigate.language.text import fold, legible, lexicon, without_hidden

_QUOTE = re.compile(r"(?>(?:\s*+>)+) ?")
_CALLOUT = re.compile(r"\[!(?P<type>[\w-]+)\][+-]? *")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_BOLD = re.compile(r"(\*\*|__)((?:(?!\1).){1,150})\1\s*:?")
_ITEM = re.compile(r"(?:\\?[-*+•◦▪–]|\d{1,2}[.)])(?:\s+|$)|-(?=[^\W\d])")
_BOX = re.compile(r"\[(.?)\](?:\s+|$)")
_RULE = re.compile(r"([-=_*])(?: ?\1){2,}")
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[\s|:-]*+")
_NOT_PROSE = re.compile(
    r"\[[^\]]+\]:\s+\S+$|(?:- )?(?!(?i:to-?do|action|next))[\w-]{1,40}::(?: |$)"
    r"|:(?:LOGBOOK|END):|(?:CLOCK|SCHEDULED|DEADLINE):"
)
_TRAILING_BREAK = re.compile(r"(?:<br ?/?>|\\)$")
_FULL_STOP = re.compile(r"[.!?:][*_)\s]{0,4}$")
_LABEL = re.compile(r"\w{2,20} ?: ")
_HANGING = lexicon("le la les un une des du de et ou que qui pour avec dans sur par au aux en")
_HANGING |= lexicon("the a and that for with of to in")
_AHEAD = 9  # lines that are looked at for the end of a paragraph
_WRAPPED_AT = 55  # a shorter line was not cut by an editor


@dataclass
class SourceLine:
    number: int
    text: str
    kind: Literal["text", "item", "heading", "bold", "row", "rule"] = "text"
    depth: int = 0  # a heading's level, or an item's indentation
    box: Literal["open", "closed"] | None = None
    is_quoted: bool = False
    after_gap: bool = False


def cut_lines(text: str, *, is_mail: bool = False) -> list[SourceLine]:
    """Code and comments are left out, and a wrapped sentence is one line."""
    text = unicodedata.normalize("NFC", legible(text.replace("\r\n", "\n").replace("\r", "\n")))
    written = without_hidden(text).replace("\xa0", " ").split("\n")
    lines: list[SourceLine] = []
    last, in_callout, in_table, wrapped = "", False, False, list[str]()
    for number, raw in enumerate(written, 1):
        quote = _QUOTE.match(raw)
        body = raw[quote.end() :] if quote else raw
        in_callout = in_callout and bool(quote)
        if quote and (callout := _CALLOUT.match(body)):
            in_callout = callout["type"].lower() not in ("quote", "cite")
            body = f"**{body[callout.end() :] or callout['type']}**"
        if not (stripped := body.strip()) or _NOT_PROSE.match(stripped):
            last, in_table = "", False
            continue
        if _TABLE_RULE.fullmatch(stripped) and last:
            lines[-1].kind, in_table = "row", True
            continue
        line = _line(number, body, in_table)
        line.is_quoted, line.after_gap = line.is_quoted or (bool(quote) and not in_callout), not last
        if (
            line.kind == "rule"
            and last
            and lines[-1].kind == "text"
            and len(last) < 60
            and stripped[0] in "=-"
        ):
            lines[-1].kind, lines[-1].depth = "heading", 1 + (stripped[0] == "-")
        elif last and _goes_on(lines[-1], last, line, is_mail, written[number - 1 : number - 1 + _AHEAD]):
            wrapped.append(line.text)
        else:
            _join(lines, wrapped)
            lines.append(line)
        last = body
    _join(lines, wrapped)
    return lines


def _join(lines: list[SourceLine], wrapped: list[str]) -> None:
    if wrapped:
        lines[-1].text = "\n".join([lines[-1].text, *wrapped])
        wrapped.clear()


def _line(number: int, body: str, in_table: bool) -> SourceLine:
    text = _TRAILING_BREAK.sub("", body.strip()).rstrip()
    indent = len(body[: len(body) - len(body.lstrip())].expandtabs(4))
    if _RULE.fullmatch(text):
        return SourceLine(number, "", "rule")
    if text.startswith("|") or (in_table and "|" in text):
        return SourceLine(number, text, "row")
    item = _ITEM.match(text)
    text = text[item.end() :] if item else text
    if heading := _HEADING.fullmatch(text):
        return SourceLine(
            number, heading[2], "item" if item else "heading", indent if item else len(heading[1])
        )
    if not item and (title := _BOLD.fullmatch(text)):
        return SourceLine(number, title[2], "bold")
    line = SourceLine(number, text, "item" if item else "text", indent)
    if box := _BOX.match(text):
        line.text, line.kind, line.box = (
            text[box.end() :],
            "item",
            "closed" if box[1] in ("x", "X", "-") else "open",
        )
    elif item and text.startswith(">"):
        line.text, line.is_quoted = text.lstrip("> "), True
    return line


def _goes_on(above: SourceLine, last: str, line: SourceLine, is_mail: bool, ahead: list[str]) -> bool:
    """Whether a line is the rest of the one above, which an editor wrapped."""
    if (
        line.kind != "text"
        or above.kind not in ("text", "item")
        or line.is_quoted != above.is_quoted
        or not line.text
    ):
        return False
    end = last.rstrip()
    if is_mail or (above.kind == "item" and line.depth > above.depth and line.text[0].islower()):
        return len(end) >= _WRAPPED_AT or (line.text[0].islower() and not end.endswith((",", ":")))
    if end.rfind("](") > end.rfind(")"):  # in the middle of a link
        return True
    last_word = fold(end.rpartition(" ")[2])
    hangs = end.endswith(",") or last_word in _HANGING
    is_prose = not above.text[:1].islower() and line.text[0].islower() and end[-1] not in ".!?:"
    # Jottings have no full stop, and a wrapped sentence has one further on.
    paragraph = list(takewhile(lambda each: each.strip() and not _ITEM.match(each.lstrip()), ahead)) or [""]
    ends = len(paragraph) == _AHEAD or _FULL_STOP.search(paragraph[-1])
    if _LABEL.match(line.text):
        return False
    is_even = all(len(each) >= _WRAPPED_AT - 15 or _FULL_STOP.search(each) for each in paragraph[:-1])
    return (hangs and len(end) > 30) or (is_prose and bool(ends) and is_even and len(end) >= _WRAPPED_AT)
