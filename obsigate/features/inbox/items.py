"""The inbox's lines as items: what is stored of each, and knowing it again when it is moved or reworded.

The lines themselves are the user's, and are never changed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from difflib import SequenceMatcher
from itertools import takewhile
from typing import ClassVar, NamedTuple, NotRequired, TypedDict

from obsigate.blocks import Block
from obsigate.blocks.markers import find_block
from obsigate.core import edits
from obsigate.core.cards import Card, Origin, expire
from obsigate.core.cards.card import GONE
from obsigate.core.parts import View
from obsigate.core.workspace import Part, Workspace
from obsigate.language.dates import find_dates, written_day
from obsigate.language.links import Link, replace_links
from obsigate.language.text import ENGLISH, FRENCH, words
from obsigate.store import new_id
from obsigate.vault.escape import as_typed, inert
from obsigate.vault.index.privacy import private_text
from obsigate.vault.markdown import CODE
from obsigate.vault.names import is_audio
from obsigate.vault.note import Note

BLOCK = DETECTOR = "inbox"


class Ask(TypedDict):
    """One thing that a line asks for. It is part of the export's format."""

    kind: str  # a card's, or `question`
    action: str
    quote: str | None
    person: str | None  # as written
    direction: str | None
    due: str | None
    time: str | None
    two_readings: str | None
    repeat: NotRequired[str | None]
    maybe: NotRequired[bool]


@dataclass(kw_only=True)
class InboxItem:
    TABLE: ClassVar[str] = "inbox_items"
    id: str = field(default_factory=new_id)
    text: str  # masked, without its bullet
    line: int | None = None  # None until a captured line is written
    first_seen: date
    written_at: datetime  # what its dates count from
    transcript: str | None = None  # of a voice note, whose line is only a summary
    asks: list[Ask] = field(default_factory=list)
    suggested: list[Ask] = field(default_factory=list)  # by a model; used when the rules are not sure
    read_with: str = ""  # a digest of who was known when it was last read; empty until then
    refusals: list[list[str]] = field(default_factory=list)  # [catalogue key, name]
    gone_at: datetime | None = None
    origin: str | None = None  # `api` or `mcp`, when the words are a program's

    @property
    def words(self) -> str:
        return self.transcript or self.text


def get(ws: Workspace, id: str | None) -> InboxItem | None:
    return ws.store[InboxItem].get(id)


def present(ws: Workspace) -> list[InboxItem]:
    return ws.store[InboxItem].where("gone_at IS NULL ORDER BY line IS NULL, line, rowid")


def origin_of(ws: Workspace, item: InboxItem, path: str) -> Origin:
    return Origin(
        "voice" if item.transcript else item.origin or BLOCK,
        path,
        item.line,
        item.text,
        ws.day_of(item.written_at),
    )


def cards_of(ws: Workspace, item: InboxItem) -> list[Card]:
    return ws.store[Card].where(
        "origin_ref = ? AND json_extract(data, '$.item') = ? ORDER BY rowid", ws.page_path(BLOCK), item.id
    )


def decided_ids(ws: Workspace) -> set[str]:
    query = """SELECT json_extract(data, '$.item') FROM cards
        WHERE origin_ref = ? AND +detector = ? AND status IN ('approved', 'rejected')"""
    return {id for (id,) in ws.store.rows(query, ws.page_path(BLOCK), BLOCK)}


def untriaged(ws: Workspace, since: date) -> list[InboxItem]:
    """The lines there since that day or before, on which the user has decided nothing. Oldest first."""
    old = ws.store[InboxItem].where("gone_at IS NULL AND first_seen <= ? ORDER BY first_seen, line", since)
    decided = decided_ids(ws) if old else set()
    news = "origin_ref = ? AND +kind IN ('confirm', 'change') AND +status IN ('approved', 'rejected')"
    told = [card.origin_quote for card in ws.store[Card].where(news, ws.page_path(BLOCK))] if old else []
    return [
        item
        for item in old
        if not (
            item.id in decided or _questions_in(item) or any(each and each in item.words for each in told)
        )
    ]


def questions(ws: Workspace) -> list[tuple[int, str]]:
    """Each question in the inbox, with its line."""
    asking = ws.store[InboxItem].where("gone_at IS NULL AND instr(asks, '\"question\"') ORDER BY line")
    return [(item.line, question) for item in asking if item.line for question in _questions_in(item)]


def _questions_in(item: InboxItem) -> list[str]:
    return [ask["action"] for ask in item.asks if ask["kind"] == "question"]


# The block in the page. It says little and seldom changes, as the user may be typing just below

LONGEST_QUOTE = 120


@dataclass(frozen=True)
class Remarks(Part):
    """Another feature's lines in the block, each with its bullet and no checkbox."""

    lines: Callable[[Workspace, str], list[str]]


def render(ws: Workspace, view: View) -> Block:
    refusals = [
        "- "
        + ws.t("inbox.refused", line=inert(item.text[:LONGEST_QUOTE]), reason=ws.t(key, name=inert(name)))
        for item in ws.store[InboxItem].where("refusals != '[]' AND gone_at IS NULL ORDER BY line")
        for key, name in item.refusals
    ]
    hint = ws.t("inbox.hint", approvals=ws.page_link("cards", view.path))
    remarks = [line for part in ws.parts(Remarks) for line in part.lines(ws, view.path)]
    return Block([hint], outro=[*refusals, *remarks])


# Reading the page

# A line that comes back later than this was written anew, as « acheter du lait » is every week.
MAY_RETURN = timedelta(days=1)
LONGEST_LINE = 50_000
MOST_REWORDED = 50  # lines in one save; beyond, the page was replaced rather than edited

BULLET = re.compile(r"\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)*")
VOICE_NOTE = re.compile(r"^\W{0,9}🎙.*[( ]20\d\d-\d\d-\d\d \d\d:\d\d\)\s*$")
# Markdown would read the lines below a quotation as more of it, and those above a rule as a title.
_QUOTE_OR_RULE = re.compile(r"^(?:[ \t]*+>.*| {0,3}(?:-++|=++)[ \t]*+)$", re.MULTILINE)


class TypedLine(NamedTuple):
    number: int
    text: str
    day: date | None  # of the heading above it


def clean(text: str) -> str:
    return private_text(" ".join(as_typed(text).split()))


def fingerprint(text: str) -> tuple[str, ...]:
    return tuple(words(text))


def follow_lines(ws: Workspace, path: str) -> None:
    """Match the stored items to the page's lines: first by equal words, then as rewordings."""
    if (lines := _read(ws, path)) is None:
        return
    table = ws.store[InboxItem]
    for item in table.where("gone_at < ?", ws.ago(MAY_RETURN)):
        forget(ws, item)
    known: dict[tuple[str, ...], list[InboxItem]] = defaultdict(list)
    for item in table.where("1 ORDER BY gone_at IS NOT NULL, line IS NULL, line"):
        known[fingerprint(item.text)].append(item)
    unknown = []
    for line in lines:
        if same := known[fingerprint(line.text)]:
            _move(ws, same.pop(0), line)
        else:
            unknown.append(line)
    is_writing = edits.is_pending(ws, path)
    left = [
        item
        for same in known.values()
        for item in same
        if not (item.gone_at or (is_writing and not item.line))
    ]
    moment, decided = _last_saved(ws, path), decided_ids(ws)
    settled = {item.id for item in left if item.id in decided and item.first_seen < ws.today}
    for line in unknown:
        is_edit = len(left) * len(unknown) <= MOST_REWORDED**2
        earlier = _earlier_wording(line, left, settled) if is_edit else None
        if earlier:
            left.remove(earlier)
            is_dated_anew = not earlier.transcript and _dates(ws, earlier.text) != _dates(ws, line.text)
            _move(ws, replace(earlier, written_at=moment) if is_dated_anew else earlier, line)
        else:
            written = ws.at(line.day, time.max) if line.day and line.day < moment.date() else moment
            item = InboxItem(text=line.text, line=line.number, first_seen=ws.today, written_at=written)
            table.put(_as_recorded(ws, path, item) if VOICE_NOTE.search(line.text) else item)
    for item in left:
        table.put(replace(item, gone_at=ws.kept_from))


def forget(ws: Workspace, item: InboxItem) -> None:
    """Delete an item. Its cards are detached from it, so that the same words can get a card again."""
    for card in cards_of(ws, item):
        expire(ws, card, GONE)
        ws.store[Card].put(replace(card, key=card.key or f"{BLOCK}:{card.id}", gist={}, detector=None))
    ws.store[InboxItem].delete(item.id)


def _read(ws: Workspace, path: str) -> list[TypedLine] | None:
    """None for a page that is missing or empty, which decides nothing. A damaged one raises a Problem."""
    text = ws.vault.text(path) if ws.vault.file(path).exists() else ""
    find_block(text, BLOCK, path)
    body = _QUOTE_OR_RULE.sub("", Note(path, text, ws.vault.settings).body)
    return list(_lines(Note(path, body, ws.vault.settings), ws.today)) if text.strip() else None


def _lines(note: Note, today: date) -> Iterator[TypedLine]:
    raw, headings, day = note.body.split("\n"), list(reversed(note.headings)), None
    for passage in note.prose:
        while headings and headings[-1].line < passage.line:
            day = _day_in(headings.pop().text, today)
        for number, text in enumerate(passage.text.split("\n"), passage.line):
            text = BULLET.sub("", raw[number - 1], count=1) if CODE in text else text
            text = clean(replace_links(text[:LONGEST_LINE], _unless_a_recording))
            if words(text):
                yield TypedLine(number, text, day)


def _day_in(heading: str, today: date) -> date | None:
    day = written_day(heading, today)
    return day if day and day.year >= 2000 else None


def _as_recorded(ws: Workspace, path: str, item: InboxItem) -> InboxItem:
    """A voice note that the store has forgotten gets its time and its transcript back from the page."""
    below = (line.strip() for line in ws.vault.note(path).body.split("\n")[item.line :])
    _title, *said = [line[1:] for line in takewhile(lambda line: line.startswith(">"), below)] or [""]
    with suppress(ValueError):
        item.written_at = datetime.fromisoformat(item.text[-17:-1]).replace(tzinfo=ws.clock.zone)
    return replace(item, transcript=clean(" ".join(said)) or item.text.rpartition(" (")[0])


def _move(ws: Workspace, item: InboxItem, line: TypedLine) -> None:
    moved = replace(item, text=line.text, line=line.number, gone_at=None)
    if moved.words != item.words:
        moved.read_with, moved.suggested = "", []
    if moved != item:
        ws.store[InboxItem].put(moved)


def _earlier_wording(line: TypedLine, gone: list[InboxItem], settled: set[str]) -> InboxItem | None:
    """The item that this line rewords: with words added or removed, a typo mended, or another date.

    A line `settled` on an earlier day is more often cleared than reworded. So it can only be extended at its
    end or have a typo mended, or a new task that looks like it would get no card.
    """
    new = _content(line.text)
    for item in gone:
        old = _content(item.text)
        is_alike = old and new and (old <= new or new <= old or len(old & new) >= 0.7 * len(old | new))
        if line.text.startswith(item.text) or (is_alike and item.id not in settled):
            return item
        if len(old - new) == len(new - old) == 1:
            (before,), (after,) = old - new, new - old
            if before.isalpha() and SequenceMatcher(None, before[:40], after[:40]).ratio() > 0.8:
                return item
    return None


def _content(text: str) -> set[str]:
    """The words that matter. Weekdays and "tomorrow" are left out with the small words."""
    return {word for word in words(text) if word not in FRENCH and word not in ENGLISH}


def _dates(ws: Workspace, text: str) -> list[tuple[object, ...]]:
    return [(each.day, each.time, each.delay) for each in find_dates(text, ws.today)]


def _last_saved(ws: Workspace, path: str) -> datetime:
    """The time to give a new line. One written while ObsiGate was off dates from the file's last save."""
    saved = datetime.fromtimestamp(ws.vault.file(path).stat().st_mtime, ws.clock.zone)
    return saved if ws.last_day and ws.last_day <= saved.date() and saved < ws.now else ws.now


def _unless_a_recording(link: Link) -> str | None:
    """Blank out embedded audio: it becomes an item only once it is transcribed."""
    return "" if link.embed and is_audio(link.target) else None
