"""Who a meeting's note says was there, however the list is written."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from itertools import islice

from obsigate.base.errors import Problem
from obsigate.core.workspace import Workspace
from obsigate.features.people import correspondents, directory
from obsigate.features.people.directory import Person
from obsigate.language import attendance
from obsigate.language.links import whole_link
from obsigate.language.masking import find_contacts, mask
from obsigate.language.names import name_key, names_a_thing
from obsigate.language.text import words
from obsigate.vault.index import IndexedNote

MOST_ATTENDEES = 100
_RECENT_MEETINGS = 30


@dataclass(frozen=True)
class Attendee:
    name: str
    matches: tuple[Person, ...] = ()
    line: int | None = field(default=None, compare=False)  # of the note
    handles: tuple[str, ...] = field(default=(), compare=False)  # as `name_key` gives them

    @property
    def person(self) -> Person | None:
        return self.matches[0] if len(self.matches) == 1 else None

    @property
    def key(self) -> str:
        return self.person.id if self.person else name_key(self.name)


def attendees(ws: Workspace, path: str) -> list[Attendee]:
    """The people whom a note lists as attendees, or else names in its title. The user is left out."""
    titles = {" ".join(words(each)) for each in ws.settings.recognition.meeting.attendees}
    with suppress(Problem):  # The index reports a note that cannot be read.
        note, known = ws.vault.note(path), partial(directory.answers_to, ws)
        entries = [each for each in note.attendance(titles) if not each.is_absent]
        entries = entries or attendance.in_title(note.name)
        written = ((name, entry.line) for entry in entries for name in attendance.split(entry, known))
        return _distinct(_attendee(ws, name, path, line) for name, line in islice(written, MOST_ATTENDEES))
    return []


def as_attendees(ws: Workspace, names: Iterable[str], source: str = "") -> list[Attendee]:
    """Attendees from bare names, where there is no list to read."""
    return _distinct(_attendee(ws, name, source, None) for name in list(names)[:MOST_ATTENDEES])


def recent_meetings(ws: Workspace, since: date) -> list[IndexedNote]:
    """The latest first, those of the coming week included."""
    return ws.index.notes("meeting", since, ws.today + timedelta(weeks=1))[: -_RECENT_MEETINGS - 1 : -1]


def meant(ws: Workspace, written: str, source: str) -> list[Person]:
    return list(who_is(ws, written, source).matches)


def who_is(ws: Workspace, written: str, source: str) -> Attendee:
    """Whom a name means. In a meeting's note "Yann" is the Yann who was there, even if he is a stranger."""
    key, found = name_key(written), directory.matches(ws, written, source)
    anyone = Attendee(directory.as_name(written), tuple(found))
    note = ws.index.note(source) if " " not in written.strip() and not whole_link(written) else None
    present = attendees(ws, source) if note and note.kind == "meeting" else []
    if by_handle := [each for each in present if key in each.handles]:
        return by_handle[0]
    known = tuple(each.person for each in present if each.person and each.person in found)
    strangers = [each for each in present if not each.matches and key in name_key(each.name).split()]
    if not strangers:
        return Attendee(anyone.name, known) if known else anyone
    # If two attendees have that name, it is tied to neither.
    return strangers[0] if len(strangers) == 1 and not known else Attendee(anyone.name)


def _distinct(found: Iterable[Attendee | None]) -> list[Attendee]:
    by_key: dict[str, Attendee] = {}
    for attendee in filter(None, found):
        by_key.setdefault(attendee.key, attendee)
    return list(by_key.values())


def _is_a_name(name: str, written: str) -> bool:
    is_placeholder = name.islower() and written.endswith(("...", "…"))
    if len(name.split()) > 5 or not any(map(str.isalpha, name)) or is_placeholder:
        return False
    return " " not in name or not names_a_thing(name)


def _attendee(ws: Workspace, written: str, source: str, line: int | None) -> Attendee | None:
    """None for the user, for a room, a team or a robot, and for words that are no name."""
    address = next((each.value.casefold() for each in find_contacts(written) if each.kind == "email"), "")
    if address in correspondents.my_addresses(ws):
        return None
    name, handles = attendance.bare(written), attendance.handles(written)
    if whole_link(name) or not address:
        matches = directory.matches(ws, name, source)
    else:
        name = correspondents.name_of(name, address)
        matches = correspondents.identify(ws, name, address)
    # "Zed Quill (@kvasir)" is whoever has that handle.
    if not matches and handles:
        matches = directory.matches(ws, handles[0])
    shown = matches[0].name if len(matches) == 1 else directory.as_name(name)
    if not shown and address:
        shown = ws.t("people.nameless")
    elif not matches and not _is_a_name(shown, written):
        return None
    is_me = directory.is_me(ws, name) or directory.is_me(ws, shown)
    return None if is_me else Attendee(mask(shown), tuple(matches), line, tuple(map(name_key, handles)))
