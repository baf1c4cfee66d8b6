"""Cutting a source into segments, each with what its place says of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from obsigate.language.dates import leading_day, written_day
from obsigate.language.reader.lines import SourceLine, cut_lines
from obsigate.language.reader.model import ME, Context, Segment
from obsigate.language.reader.titles import Titles, column

_TIME = r"\d\d?(?:[:h.]\d\d(?::\d\d)?|h)(?: ?[aApP][mM])?|\d\d? ?[aApP][mM]"
_LEADING_TIME = re.compile(
    rf"[*_\[(]{{0,3}}(?:{_TIME})(?: ?[-–—] ?(?:{_TIME}))?[*_\])]{{0,3}}(?: ?[-–—:|])? +"
)
_STAMP = rf"[\[(]?(?:[\d/.-]{{3,10}},? )?(?:{_TIME})[\])]?"
_NAME = r"[*_]{0,2}(?P<name>[^\W\d_][\w .'’-]{0,40}?)[*_]{0,2}"
# Chat as it is pasted: a name and a time, in either order.
_CHAT = (
    re.compile(rf"(?=\[|[\d/.]{{6}}){_STAMP}(?: -)? {_NAME} ?: +"),
    re.compile(rf"{_NAME},? +(?=\[){_STAMP} ?:? *"),
    re.compile(rf"(?:{_STAMP} )?<(?!(?:b|i|u|p|br|em|li|sub|sup|div|span|mark|strong)>){_NAME}> "),
    re.compile(rf"(?=\*\*){_NAME} +{_STAMP} ?:? *"),
    re.compile(rf"{_NAME}(?: +[—-])?(?:  +| (?=\d\d?:\d\d [AP]M)| Today at ){_STAMP}$"),
)
_INLINE_TITLE = re.compile(r"([^:\n]{1,60})::?[*_]*\s+(?=\S)")
_SHORT_LABEL = re.compile(r"[*_@]{0,3}\w{1,15}(?: \w{1,15})?[*_]{0,2} ?:[*_]{0,2} ")
# Marks that need no colon. Those that do are titles.
_OPEN_MARK = re.compile(
    r"^[*_\[(]{0,3}(?:NOW|LATER|DOING|NEXT|ACTION|(?i:to-?do)|(?i:action|ai)(?=\]))\b"
    r"[*_\])]{0,3}(?: [-–—])? +"
    r"|(?<!\w)#(?i:todo|action|task|tâche|afaire)\b:?"
)
_WAITING_MARK = re.compile(r"^WAIT(?:ING)? (?!(?i:on|for)\b)|(?<!\w)#(?i:waiting(?:-?for)?|attente)\b")
_STILL_OPEN = re.compile(
    r"(?i)(?:[-–—→>:,(]) ?(?:pas (?:encore )?fait|non fait|en cours|reportée?|not (?:yet )?done"
    r"|ongoing|in progress|outstanding|carried (?:over|forward))\b"
)
_CLOSED_MARK = re.compile(r"(?:DONE|CANCELL?ED|FAIT)\b|~~.*~~\W*$|[✅✔☑]|.*[(\[](?i:done|fait)[)\]]\W*$")
_DONE = re.compile(
    r"(?i)\W*(?:[✅✔☑]|(?:x|ok|yes|oui)\W*$|(?:done|faite?|closed|completed?|terminée?|cancell?ed|annulée?)\b)"
)
_CELL_EDGE = re.compile(r"(?<!\\)\|(?![^\[\]|]{0,200}\]\])")
# A scope ends at the next line of the same or a lower rank. A heading's rank is its level.
_BOLD, _LABEL, _ITEM = 7, 8, 10


@dataclass
class _Scope:
    rank: int
    shared: Segment  # what every segment inside it has
    has_items: bool = False
    has_text: bool = False
    parent: int | None = None  # which segment opened it


def segments(text: str, context: Context) -> list[Segment]:
    """`text` is Markdown or plain text, with blank lines in place of its properties."""
    return _Layout(context).of(cut_lines(text, is_mail=context.genre == "mail"))


class _Layout:
    def __init__(self, context: Context) -> None:
        self._context, self._titles = context, Titles(context)
        root = Segment("", 0, context.day, context.writer, context.addressee, about=context.topic)
        self._scopes = [_Scope(-1, replace(root, in_meeting=context.genre == "meeting"))]
        self._found: list[Segment] = []
        self._voices: list[str] = []  # the last two who spoke in a pasted chat
        self._voice: str | None = None  # whose name stands alone above these lines
        self._above = ""  # the last line that was no quotation

    def of(self, lines: list[SourceLine]) -> list[Segment]:
        for is_table, group in groupby(lines, lambda line: line.kind == "row"):
            run = list(group)
            if is_table:
                self._close(_ITEM)
                self._found += filter(self._is_recent, self._rows(run))
            else:
                for line, following in zip(run, [*run[1:], None], strict=True):
                    self._add(line, following)
        attendees = self._titles.attendees
        labels = sum(bool(_SHORT_LABEL.match(each.text)) for each in self._found)
        is_record = labels > max(8, len(self._found) / 4)
        return [replace(each, attendees=attendees, is_among_labels=is_record) for each in self._found]

    def _is_recent(self, segment: Segment) -> bool:
        return not (self._context.since and segment.day and segment.day < self._context.since)

    def _close(self, rank: int) -> _Scope:
        while self._scopes[-1].rank >= rank:
            self._scopes.pop()
        return self._scopes[-1]

    def _add(self, line: SourceLine, following: SourceLine | None) -> None:
        is_parent = (
            following is not None
            and following.kind == "item"
            and (line.kind == "text" or following.depth > line.depth)
        )
        is_label = line.kind == "text" and (is_parent or line.text.rstrip("*_ ").endswith(":"))
        rank = self._rank(line, is_label)
        scope = self._close(rank)
        if line.kind == "rule":
            return
        if line.kind in ("heading", "bold") or self._is_a_day(line):
            self._voice, self._above = None, ""
            self._open_section(min(rank, _BOLD), line.text)
            if line.kind != "bold" or len(line.text.split()) < 5:
                return
        scope.has_items, scope.has_text = scope.has_items or line.kind == "item", True
        segment = self._dated(line, scope)
        if self._is_recent(segment):
            segment = self._unmarked(self._voiced(line, segment))
        if not self._is_recent(segment) or self._titles.takes_attendees(segment):
            segment = replace(segment, text="")
        if scope.parent is not None and _DONE.match(segment.text):
            self._found[scope.parent] = replace(self._found[scope.parent], box="closed")
        if (
            (is_parent or is_label)
            and line.kind != "bold"
            and self._open_list(max(rank, _LABEL), segment, scope)
        ):
            return
        if segment.text:
            self._found.append(replace(segment, has_details=True) if is_parent else segment)

    def _rank(self, line: SourceLine, is_label: bool) -> int:
        if line.kind != "text":
            return {"heading": line.depth, "item": _ITEM + line.depth}.get(line.kind, _BOLD)
        label = next((each for each in self._scopes if each.rank == _LABEL), None)
        is_over = label and not line.depth and (label.has_items or (line.after_gap and label.has_text))
        return _LABEL if is_label or is_over else _ITEM

    def _is_a_day(self, line: SourceLine) -> bool:
        if line.kind != "text" or len(line.text) > 40 or self._context.genre == "mail":
            return False
        day, rest = leading_day(line.text, self._context.today, self._context.language)
        return day is not None and not rest.strip()

    def _open_section(self, rank: int, title: str) -> None:
        outer = self._close(rank).shared
        day: date | None = self._context.day or written_day(
            title, self._context.today, self._context.language
        )
        inner = replace(outer, day=day or outer.day)
        inner = self._titles.under_heading(title, inner) if self._is_recent(inner) else inner
        self._scopes.append(_Scope(rank, replace(inner, above=(*outer.above, title))))

    def _open_list(self, rank: int, parent: Segment, scope: _Scope) -> bool:
        """True if the line is only a title for what follows, and says nothing itself."""
        outer = replace(scope.shared, day=parent.day)
        titled = self._titles.under(parent.text, outer)
        inner = titled or self._titles.under_line(parent, outer)
        role = "earlier" if parent.box == "closed" else inner.role
        inner = replace(
            inner, role=role, above=(*outer.above, parent.text), depth=outer.depth + parent.is_item
        )
        self._scopes.append(
            _Scope(rank, inner, parent=len(self._found) if parent.text and not titled else None)
        )
        return titled is not None

    def _dated(self, line: SourceLine, scope: _Scope) -> Segment:
        day, text = None, line.text
        if self._context.day is None and self._context.genre == "note":
            day, text = leading_day(text, self._context.today, self._context.language)
        is_item = line.kind == "item"
        return replace(
            scope.shared,
            text=text,
            line=line.number,
            day=day or scope.shared.day,
            box=line.box,
            is_item=is_item,
        )

    def _voiced(self, line: SourceLine, segment: Segment) -> Segment:
        """Pasted chat and quoted mail are somebody else's words."""
        if line.after_gap or line.kind == "item":
            self._voice = None
        voice, text = self._voice, segment.text
        if found := next(
            (each for shape in _CHAT if (each := shape.match(text)) and len(each["name"].split()) <= 4), None
        ):
            voice, text = self._titles.cast.speaker(found["name"].strip()), text[found.end() :]
            self._voice = None if text else voice
            self._voices = [*(each for each in self._voices if each != voice), voice][-2:]
        if voice:
            addressee = ME if voice != ME else self._voices[0] if self._voices[1:] else segment.about
            return replace(segment, text=text, speaker=voice, addressee=addressee, is_quoted=True)
        if not line.is_quoted:
            self._above = text
            return segment
        if self._context.genre == "mail":
            return replace(segment, text="")
        return replace(segment, speaker=self._titles.sender_in(self._above), addressee=ME, is_quoted=True)

    def _unmarked(self, segment: Segment) -> Segment:
        """Without its leading time, and with its TODO or "Action:" turned into context."""
        text = segment.text
        if stamp := _LEADING_TIME.match(text):
            text, segment = text[stamp.end() :], replace(segment, is_timed=True)
        if (said := _SHORT_LABEL.match(text)) and text.startswith("ACTION", said.end()):
            text = text[said.end() :]
        if _CLOSED_MARK.match(text):
            return replace(segment, text=text, box="closed")
        label = _INLINE_TITLE.match(text)
        if label and (titled := self._titles.with_role(label[1], segment, is_inline=True)):
            return replace(titled, text=text[label.end() :], is_marked=titled.role == "actions")
        if segment.role == "earlier" and segment.box != "closed" and _STILL_OPEN.search(text):
            return replace(segment, text=text, role="actions")
        if _WAITING_MARK.search(text):
            return replace(segment, text=_WAITING_MARK.sub("", text).strip(), role="waiting")
        unmarked = _OPEN_MARK.sub("", text).strip()
        return replace(segment, text=unmarked or text, is_marked=unmarked not in ("", text.strip()))

    def _rows(self, rows: list[SourceLine]) -> Iterator[Segment]:
        shared = self._scopes[-1].shared
        head, *body = [_cells(row.text, rows[0].text) for row in rows]
        roles = [column(name) for name in head]
        is_plan = shared.role == "actions" or (
            "owner" in roles and bool({"due", "actions", "what"} & set(roles))
        )
        if not (is_plan or "owner" in roles):
            return
        for row, cells in zip(rows[1:], body, strict=True):
            columns = list(zip(roles, cells, strict=False))
            by_role = dict(reversed(columns))
            free = [
                cell for role, cell in columns if role is None and cell and not cell.strip("#.").isdigit()
            ]
            text = by_role.get("actions") or by_role.get("what") or " : ".join(free[:1] if is_plan else free)
            owners = self._titles.owners_in(by_role.get("owner", ""))
            if text and text.lower() not in map(str.lower, head):
                yield replace(
                    shared,
                    text=text,
                    line=row.number,
                    role="actions" if is_plan and shared.role != "earlier" else shared.role,
                    owners=owners or shared.owners,
                    due=by_role.get("due", ""),
                    box="closed" if _DONE.match(by_role.get("status", "")) else None,
                    is_item=True,
                )


def _cells(row: str, head: str) -> list[str]:
    cells = [cell.strip() for cell in _CELL_EDGE.split(row)]
    return cells[1:] if head.startswith("|") and row.startswith("|") else cells
