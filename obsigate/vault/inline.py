"""What a paragraph holds: code, comments, tags, links and Dataview fields."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

_TAG_NAME = r"[^\s\x00-,.:-@\[-^`{-\x7f\u2000-\u200c\u200e-\u206f\u2e00-\u2e7f]+"
TAG = re.compile(rf"#(?<![^\s*~]#)(?![0-9]++(?!{_TAG_NAME}))({_TAG_NAME})")
_WIKILINK = r"\[\[(?P<wiki>(?>(?:[^\[\]\n]|\[(?!\[)|\](?!\])){1,1000}))\]\]"
_MARKDOWN_LINK = (
    r"\[(?P<label>(?>(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*))\]\( *+"
    r"(?:<(?P<angled>[^<>\n]*+)>|(?P<bare>(?>(?:[^\s()]++|\([^\s()]*+\))+)))"
    r'(?: ++"[^"\n]*+")? *+\)'
)
_LINK = re.compile(rf"(?<!\\)(?:{_WIKILINK}|{_MARKDOWN_LINK})")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_OPENER = re.compile(r"\\[`<%]|`+|<!--|%%")
_BACKTICKS = re.compile("`+")
_KEY = r"(?P<key>[^\[\]():\n]{1,100}+)::"
BRACKETED_FIELD = re.compile(
    rf"(?:(?P<square>\[)|\(){_KEY}"
    r"(?P<value>(?>(?:[^\[\]()\n]++|\[\[[^\[\]\n]*+\]\]|\([^()\n]*+\))*))(?(square)\]|\))"
)
_LINE_FIELD = re.compile(rf"\A{_KEY}(?P<value>.*)")
CODE = "(…)"


class Link(NamedTuple):
    target: str  # as written, with its `#heading`, without display text
    embed: bool
    line: int
    text: str | None = None  # the display text
    key: str | None = None  # the property that holds it


class Field(NamedTuple):
    key: str
    value: str
    line: int


def visible(text: str, *, keep_percent_comments: bool = False) -> str:
    """The text on the same lines, without comments and with `CODE` for each piece of code."""
    if "`" not in text and "<!--" not in text and "%%" not in text:
        return text
    runs = defaultdict(list)
    for run in _BACKTICKS.finditer(text):
        runs[run[0]].append(run.end())
    closers = {"<!--": "-->"} if keep_percent_comments else {"<!--": "-->", "%%": "%%"}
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
                CODE * (mark in runs),
                "\n" * text.count("\n", position, end),
            ]
            kept = position = end
    return "".join(pieces) + text[kept:]


def find_tags(text: str) -> list[str]:
    if "#" not in text:
        return []
    return TAG.findall(_LINK.sub(lambda link: link["label"] or "_", text) if "[" in text else text)


@lru_cache(maxsize=1024)
def is_tag(name: str) -> bool:
    return TAG.fullmatch("#" + name) is not None


def find_links(text: str, first_line: int, key: str | None = None) -> Iterator[Link]:
    """Links to files of the vault. Web links are left out."""
    if "[" not in text:
        return
    for line, content in enumerate(text.split("\n"), first_line):
        for link in _LINK.finditer(content):
            if wiki := link["wiki"]:
                target, _, label = wiki[1:].partition("|")
                target = (wiki[0] + target).strip().removesuffix("\\")
            else:
                target, label = link["angled"] or link["bare"] or "", link["label"]
                target = "" if _SCHEME.match(target) else unquote(target)
            if target := unicodedata.normalize("NFC", target.replace("\xa0", " ").strip()):
                yield Link(target, content.endswith("!", 0, link.start()), line, label.strip() or None, key)


def replace_links(text: str, replacement: Callable[[Link], str | None]) -> str:
    """`replacement` gives None for a link that stays as it is."""

    def replaced(written: re.Match[str]) -> str:
        link = next(find_links(written[0], 1), None)
        return (link and replacement(link)) or written[0]

    return _LINK.sub(replaced, text) if "[" in text else text


def find_fields(text: str, first_line: int) -> Iterator[Field]:
    for line, content in enumerate(text.split("\n"), first_line):
        if "::" in content:
            for field in list(BRACKETED_FIELD.finditer(content)) or _LINE_FIELD.finditer(content):
                if key := field["key"].strip(" \t*_"):
                    yield Field(key, field["value"].removeprefix("**").strip(), line)
