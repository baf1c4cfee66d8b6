"""Turning a note back into plain Markdown: markers and ids go, every word stays."""

import re
from collections.abc import Collection

_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_MARKER = re.compile(r"<!--\s*obsigate:(begin|end)\s+[a-z0-9-]+(?:\s+\w+=\w+)*\s*-->")
_CODE_MARKER_OR_ID = re.compile(rf"`[^`]*`|{_MARKER.pattern}| ?(?<!\S)\^og-(?P<id>[a-z0-9]{{8}})(?![a-z0-9])")
_LINKED = re.compile(r"#(?:\^|%5[Ee])og-([a-z0-9]{8})")
_FENCE = re.compile(r"[\s>]*(`{3,}(?!.*`)|~{3,})")


def linked_ids(text: str) -> set[str]:
    return set(_LINKED.findall(text))


def released(text: str, linked: Collection[str] = ()) -> str:
    """Code is left alone, and so is an id that a link leads to."""

    def stripped(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("`") or found["id"] in linked else ""

    bom = "\ufeff" * text.startswith("\ufeff")
    lines = _LINES.findall(text.removeprefix(bom))
    code = _fenced(lines)
    dropped = {
        dropped
        for number in range(len(lines))
        if number not in code
        for dropped in _marker_lines(lines, number)
    }
    return bom + "".join(
        line if number in code else _CODE_MARKER_OR_ID.sub(stripped, line)
        for number, line in enumerate(lines)
        if number not in dropped
    )


def _marker_lines(lines: list[str], number: int) -> list[int]:
    """A marker's line, with the blank one that pads it unless that is all that parts two paragraphs."""
    marker = _MARKER.fullmatch(lines[number].strip())
    if not marker:
        return []
    inward = 1 if marker[1] == "begin" else -1
    around = (lines[n] for n in (number + inward, number - inward) if 0 <= n < len(lines))
    return [number] if any(line.strip() for line in around) else [number, number + inward]


def _fenced(lines: list[str]) -> set[int]:
    """A fence that is never closed hides nothing: our own block may stand below it."""
    code: set[int] = set()
    opening, start = "", 0
    for number, line in enumerate(lines):
        if fence := _FENCE.match(line):
            if not opening:
                opening, start = fence[1], number
            elif fence[1].startswith(opening) and not line[fence.end() :].strip():
                code.update(range(start, number + 1))
                opening = ""
    return code
