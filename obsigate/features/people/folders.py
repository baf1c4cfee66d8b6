"""The `setup` cards: are the notes of this folder people, or meetings? Are these scattered notes people?"""

from collections import Counter
from datetime import date, timedelta
from functools import partial
from posixpath import dirname

from obsigate.core import cards
from obsigate.core.cards import GONE, Card, CardData, CardKind, Origin
from obsigate.core.workspace import Workspace
from obsigate.features.people import directory
from obsigate.features.people.attendees import attendees, recent_meetings
from obsigate.language.links import find_links
from obsigate.language.names import name_key, name_parts
from obsigate.store import digest
from obsigate.vault.escape import inert
from obsigate.vault.index import Kind, LikelyFolder
from obsigate.vault.names import stem

AT_A_TIME = 3
MOST_NOTES = 12  # on one card
_NAMED_WITHIN = timedelta(days=90)
_VARIANTS: dict[Kind, str] = {"person": "people_folder", "meeting": "meetings_folder"}


class _Setup(CardData, total=False):
    folder: str
    count: int  # of its notes
    paths: list[str]  # on a card about single notes
    asked: list[str]  # their digests, so that a note taken out is not asked about again


def propose(ws: Workspace) -> None:
    """Once a day. A card goes when its folder no longer looks that way."""
    if not (ws.new_day or ws.changes.everything):
        return
    listed = _notes_of_attendees(ws)
    folders = [*_attendees_folders(ws, listed), *ws.index.likely_folders()]
    likely = {card.key: card for card in map(_card, folders)}
    pending = "kind = 'setup' AND status = 'pending' AND key LIKE 'folder:%'"
    for card in ws.store[Card].where(pending):
        if card.key not in likely:
            cards.expire(ws, card, GONE)
    for card in likely.values():
        if ws.store[Card].count(pending) < AT_A_TIME:
            cards.propose(ws, card)
    refused = {card.key for card in ws.store[Card].where("kind = 'setup' AND status = 'rejected'")}
    _propose_notes(ws, listed, {each.folder for each in folders if _card(each).key not in refused})


def _notes_of_attendees(ws: Workspace) -> set[str]:
    """The notes that meetings list as attendees, although nothing marks them as people."""
    found = set()
    for meeting in recent_meetings(ws, date.min):
        for each in attendees(ws, meeting.path):
            note = None if each.matches else ws.index.note(ws.index.resolve(each.name, meeting.path) or "")
            if note and note.kind is None and not note.day:
                found.add(note.path)
    return found


def _attendees_folders(ws: Workspace, listed: set[str]) -> list[LikelyFolder]:
    """The folders where a third of the notes or more are listed as attendees."""
    found = []
    for folder, count in Counter(map(dirname, sorted(listed))).items():
        if folder and count > 1 and 3 * count >= len(paths := ws.index.files([".md"], folder)):
            found.append(LikelyFolder(folder, "person", paths))
    return found


def _propose_notes(ws: Workspace, listed: set[str], folders: set[str]) -> None:
    """One card for notes outside those folders that seem to be of attendees, or of people in daily notes."""
    earlier = ws.store[Card].where("kind = 'setup' AND key LIKE 'notes:%'")
    if any(card.status == "pending" for card in earlier):
        return
    asked = {each for card in earlier for each in card.data_as(_Setup).get("asked", [])}
    named = ws.index.mention_keys_dated(ws.today - _NAMED_WITHIN, ws.today, journal=True)

    def is_named(path: str) -> bool:
        first = name_key(name_parts(stem(path))[0])
        short = named.intersection((first, first[:3], first[:4]))  # Bea, Nico
        return name_key(stem(path)) in named or not all(directory.is_known(ws, each) for each in short)

    paths = [
        path
        for path in (*sorted(listed), *filter(is_named, ws.index.likely_people()))
        if dirname(path) not in folders and digest(path) not in asked
        if not (directory.is_me(ws, stem(path)) or ws.erased.is_name(stem(path)))
    ]
    if paths := list(dict.fromkeys(paths))[:MOST_NOTES]:
        data = _Setup(variant="people_notes", paths=paths, asked=list(map(digest, paths)))
        text, key = ", ".join(map(stem, paths)), f"notes:{digest(paths[0])}"
        cards.propose(ws, cards.draft("setup", text, Origin("consolidation", paths[0]), key=key, data=data))


def _card(likely: LikelyFolder) -> Card:
    data = _Setup(variant=_VARIANTS[likely.kind], folder=likely.folder, count=len(likely.paths))
    key = f"folder:{likely.kind}:{digest(likely.folder)}"
    return cards.draft("setup", likely.folder, Origin("consolidation", likely.paths[0]), key=key, data=data)


def _line(ws: Workspace, card: Card, path: str) -> str:
    return ws.t(f"people.{card.data['variant']}.question", folder=inert(card.text))


def _details(ws: Workspace, card: Card, path: str) -> list[str]:
    example = ws.link(card.origin_ref or "", path)
    count = card.data_as(_Setup)["count"]
    return ["- " + ws.t(f"people.{card.data['variant']}.details", count=count, example=example)]


def _notes_line(ws: Workspace, card: Card, path: str) -> str:
    links = ", ".join(ws.link(each, path) for each in card.data_as(_Setup)["paths"])
    return ws.t("people.people_notes.question", notes=links)


def _edit_notes(ws: Workspace, card: Card, line: str) -> bool:
    linked = (ws.index.resolve(link.target, ws.page_path("cards")) for link in find_links(line))
    card.data_as(_Setup)["paths"] = paths = list(dict.fromkeys(filter(None, linked)))
    card.text = ", ".join(map(stem, paths))
    return bool(paths)


def _read_as(kind: Kind | None, ws: Workspace, card: Card) -> None:
    for place in card.data_as(_Setup).get("paths") or [card.data_as(_Setup)["folder"]]:
        ws.set_folder_kind(place, kind)


def _undo(ws: Workspace, card: Card) -> bool:
    _read_as(None, ws, card)
    return True


KINDS = [
    *(
        CardKind("setup", _line, partial(_read_as, kind), _undo, details=_details, variant=variant)
        for kind, variant in _VARIANTS.items()
    ),
    CardKind(
        "setup",
        _notes_line,
        partial(_read_as, "person"),
        _undo,
        _edit_notes,
        lambda ws, card, path: ["- " + ws.t("people.people_notes.details")],
        variant="people_notes",
    ),
]
