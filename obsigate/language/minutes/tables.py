"""Actions in a table whose header names a column of actions, and one of owners or dates."""

import re

from obsigate.language.minutes.acts import Act, deadline
from obsigate.language.minutes.people import looks_like_a_name
from obsigate.language.minutes.sentence import Sentence, flatten
from obsigate.language.minutes.typed import listed_act

# Each column, and a pattern for its title. "Action" is surer than "Item".
_COLUMNS = [
    ("what", "action_tag"),
    ("who", "owner_label"),
    ("when", "due_label"),
    ("what", "what"),
]


class Table:
    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._last_turn = -2

    def act(self, row: Sentence) -> Act | None:
        cells = [cell.span() for cell in re.finditer(r"(?:^|(?<=\|))[^|]*", row.text)]
        is_header, self._last_turn = row.turn != self._last_turn + 1, row.turn
        if is_header:
            self._columns = _header(row, [flatten(row.text[start:end]).strip(" ?") for start, end in cells])
            return None
        spans = {name: cells[index] for name, index in self._columns.items() if index < len(cells)}
        is_finished = any(
            row.grammar["{finished}"].fullmatch(row.marked[slice(*cell)].strip()) for cell in cells
        )
        if (
            "what" not in spans
            or len(spans) < 2
            or is_finished
            or row.grammar["{housekeeping}"].match(row.marked[slice(*spans["what"])].strip())
        ):
            return None
        owner = _owner(row, row.text[slice(*spans.get("who", (0, 0)))])
        return listed_act(row, *spans["what"], owner, deadline(row, *spans.get("when", spans["what"])))


def _header(row: Sentence, titles: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for name, pattern in _COLUMNS:
        for index, title in enumerate(titles):
            if index not in columns.values() and row.grammar[f"{{{pattern}}}"].fullmatch(title):
                columns.setdefault(name, index)
    others = [index for index, title in enumerate(titles) if title and index not in columns.values()]
    if others and {"who", "when"} <= columns.keys():
        columns.setdefault("what", min(others, key=lambda index: abs(columns["who"] - 0.5 - index)))
    return columns


def _owner(row: Sentence, cell: str) -> str | None:
    name = re.split(r"[,/&+(]| et | and ", cell)[0].strip(" @")
    is_name = (
        looks_like_a_name(name)
        and not name.isupper()
        and not row.grammar["{nobody}"].fullmatch(flatten(name))
    )
    return row.roster.person(name) or row.roster.with_initials(name) or (name if is_name else None)
