"""From what the reader, a model or a program found, to the card that asks about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache, partial
from operator import call

from obsigate.core.cards import Card, CardData, Origin, draft
from obsigate.core.workspace import Part, Workspace
from obsigate.features import people
from obsigate.features.projects import active_projects
from obsigate.language import reader
from obsigate.language.links import find_links
from obsigate.language.masking import held_numbers, mask
from obsigate.language.reader import ME, Context, Finding, Segment
from obsigate.vault.index import IndexedNote
from obsigate.vault.tasks import as_checkboxes

RECENT = timedelta(days=30)  # A log is laid out at least this far back, so that one layout serves all.
NOTES_KEPT = 100  # A new card is set against a month of notes.
SEGMENTS_KEPT = 400  # enough for the note that is being typed; each takes about 30 kB
_NOTES = ("note", "meeting")


@dataclass(frozen=True)
class Speech(Part):
    """Blanks the transcript in a note's text, where "I" is not the user. Line numbers stay."""

    typed: Callable[[Workspace, IndexedNote, str], str]


@dataclass(frozen=True)
class TypedNote:
    """What the user typed in a note, masked. Every feature that reads the note is given the same one."""

    text: str
    context: Context

    @cached_property
    def segments(self) -> Sequence[Segment]:
        return reader.segments(self.text, self.context)


class _Reader:
    """What the vault tells the reader, and the notes and lines that were last read with that knowledge."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self.context = Context(
            ws.today,
            language=ws.settings.language,
            me=people.my_names(ws),
            known=lru_cache(8192)(partial(people.is_known, ws)),  # It is asked of nearly every word.
            is_page=self._is_page,
            remember=lru_cache(SEGMENTS_KEPT)(call),
        )
        self.source = lru_cache(NOTES_KEPT)(self._source)

    def _is_page(self, name: str) -> bool:
        note = self._ws.index.note(self._ws.index.resolve(name, "") or "")
        return note is not None and note.kind != "person" and not self.context.known(name)

    def _source(self, path: str, version: object, text: str, since: date) -> TypedNote:
        """`version` changes with its kind, and with the properties that give its day and attendees."""
        ws, note = self._ws, self._ws.index.note(path)
        text = as_checkboxes(mask(text), ws.vault.settings)
        if note is None:
            return TypedNote(text, self.context)
        day = None if note.kind in ("person", "project", "weekly") else note.day
        known = replace(self.context, day=day, since=None if day else since)
        for part in ws.parts(Speech):
            text = part.typed(ws, note, text)
        if note.kind == "person":
            known = replace(known, topic=f"[[{path}]]")
        elif note.kind == "meeting":
            names = (each.person.name if each.person else each.name for each in people.attendees(ws, path))
            known = replace(known, genre="meeting", attendees=tuple(names))
        return TypedNote(text, known)


def _reader(ws: Workspace) -> _Reader:
    stamp = (ws.today, people.revision(ws), ws.index.names.revision, held_numbers())
    return ws.cached("reader", stamp, partial(_Reader, ws))


def context(ws: Workspace) -> Context:
    """What the vault tells the reader. Callers `replace` in what they know of their source."""
    return _reader(ws).context


def source_of(ws: Workspace, path: str, since: date = date.min) -> TypedNote:
    """A log may leave out its entries from before `since`. Raises a Problem if the note cannot be read."""
    note, text = ws.index.note(path), ws.vault.note(path).body
    since = date.min if note is None or note.kind in ("daily", "meeting") else since
    return _reader(ws).source(path, note and (note.kind, note.digest), text, min(since, ws.today - RECENT))


def cards_for(
    ws: Workspace,
    finding: Finding,
    origin: Origin,
    *,
    detector: str | None = None,
    data: CardData | None = None,
    in_minutes: bool = False,
) -> list[Card]:
    """A card for each party, with an offer of a note for a stranger. Propose or reconcile them."""
    found = drafts_for(ws, finding, origin, detector=detector, data=data, in_minutes=in_minutes)
    return [card for each in found for card in with_people(ws, each)]


def drafts_for(
    ws: Workspace,
    finding: Finding,
    origin: Origin,
    *,
    detector: str | None = None,
    data: CardData | None = None,
    in_minutes: bool = False,
    written: datetime | None = None,
) -> list[Card]:
    """Their `person` is still as the source wrote it. The finding gives the quote, and the day if it has one.

    Minutes list every action of a meeting. Elsewhere, only what concerns the user gets a card.
    """
    origin = replace(origin, quote=finding.quote, day=finding.day or origin.day)
    due, clock = finding.due(written or origin.day or ws.today)
    drafts = []
    for kind, direction, person in _asks(ws, finding, in_minutes, origin.type):
        card = draft(
            kind,
            finding.what.rstrip(". ") if kind == "fact" else finding.what,
            origin,
            direction=direction,
            person=person,
            due=due,
            detector=detector,
            maybe=not finding.is_sure,
            data=data,
        )
        if due and finding.deadline and finding.deadline.ambiguous:
            card.data["two_readings"] = finding.deadline.words
        if kind == "task":
            card.data.setdefault("note", note_named_in(ws, card.text, origin.ref or ""))
            card.data |= {"time": f"{clock:%H:%M}"} if clock else {}
            card.data |= {"repeat": finding.repeat} if finding.repeat else {}
        drafts.append(card)
    return drafts


def with_people(ws: Workspace, card: Card) -> list[Card]:
    """The card with its person resolved, and any card that asks who that is. A maybe offers no new note."""
    if card.kind == "fact":
        found = people.matches(ws, card.person, card.origin_ref or "") if card.person else []
        return [replace(card, person=found[0].name, person_id=found[0].id) if len(found) == 1 else card]
    return [
        each
        for each in people.attach(ws, card)
        if each.kind != "person" or not (card.maybe or ws.index.resolve(each.text, card.origin_ref or ""))
    ]


def _asks(
    ws: Workspace, finding: Finding, in_minutes: bool, source: str
) -> list[tuple[str, str | None, str | None]]:
    """The kind, direction and person of each card."""
    owners = list(dict.fromkeys(ME if people.is_me(ws, name) else name for name in finding.who))
    other = None if finding.to is None or people.is_me(ws, finding.to) else finding.to
    if finding.act == "decision":
        return [("decision", None, None)]
    if finding.act == "fact":
        theirs = [name for name in owners if name != ME]
        return [("fact", "on_me_doit", theirs[0]) if theirs else ("fact", "je_dois", other)]
    if finding.act not in ("promise", "task", "request"):
        return []
    if not owners:
        return (
            [("clarify" if in_minutes or source in _NOTES else "task", None, None)]
            if finding.act == "task"
            else []
        )
    is_delegated = in_minutes or (
        finding.act == "request" and source not in (*_NOTES, "mail") and finding.speaker == ME
    )
    asks: list[tuple[str, str | None, str | None]] = []
    for owner in owners:
        if owner == ME:
            is_owed = other is not None and finding.act != "task"
            asks.append(("commitment", "je_dois", other) if is_owed else ("task", None, None))
        elif in_minutes or other is None:
            asks.append(("delegation" if is_delegated else "commitment", "on_me_doit", owner))
    return asks


def note_named_in(ws: Workspace, text: str, source: str) -> str | None:
    """A linked project, else another linked note, else the one project whose name is written."""
    paths = (ws.index.resolve(link.target, source) for link in find_links(text) if not link.embed)
    notes = [note for path in paths if path and path != source and (note := ws.index.note(path))]
    # A person is whom a task is about, and a daily note when it is due.
    if linked := [note for note in notes if note.kind not in ("person", "daily")]:
        return min(linked, key=lambda note: note.kind != "project").path
    return active_projects(ws).note_written_in(text)
