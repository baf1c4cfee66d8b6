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
    ("status", "status"),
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
        status = row.marked[slice(*spans.get("status", (0, 0)))].strip()
        if "what" not in spans or len(spans) < 2 or row.grammar["{finished}"].fullmatch(status):
            return None
        owner = _owner(row, row.text[slice(*spans.get("who", (0, 0)))])
        return listed_act(row, *spans["what"], owner, deadline(row, *spans.get("when", spans["what"])))


def _header(row: Sentence, titles: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for name, pattern in _COLUMNS:
        for index, title in enumerate(titles):
            if index not in columns.values() and row.grammar[f"{{{pattern}}}"].fullmatch(title):
                columns.setdefault(name, index)
    return columns


def _owner(row: Sentence, cell: str) -> str | None:
    name = re.split(r"[,/&+(]| et | and ", cell)[0].strip(" @")
    is_name = (
        looks_like_a_name(name)
        and not name.isupper()
        and not row.grammar["{nobody}"].fullmatch(flatten(name))
    )
    return row.roster.person(name) or row.roster.with_initials(name) or (name if is_name else None)
