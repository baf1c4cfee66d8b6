"""Erasing people, signals or runs.

An erasure is recorded first, as fingerprints, and every pass honours that record. So neither a crash nor a
restore can leave one half done.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from obsigate.base.errors import NotFound
from obsigate.core import backups, erasures
from obsigate.core.cards import Card
from obsigate.core.cards.proposals import sentence_of
from obsigate.core.erasures import Erasure, Scope, Tombstone, mark
from obsigate.core.workspace import Workspace
from obsigate.features import people, signals
from obsigate.features.mail import threads
from obsigate.features.models import history
from obsigate.features.people import Person, correspondents, directory
from obsigate.features.privacy import notes, sweep
from obsigate.language.fingerprints import Form, fingerprint, forms_of
from obsigate.language.names import name_key
from obsigate.store import digest

_APPLIED = "privacy:applied"
_NAMING, _EDITED, _BLOCKS = "privacy:notes", "privacy:edited", "privacy:blocks"


def plan(ws: Workspace, scope: Scope, name: str = "") -> Erasure:
    if scope == "signals":
        tombstones = [Tombstone(marks=[mark(signal.key) for signal in signals.every(ws)])]
    elif scope == "runs":
        tombstones = [Tombstone(ids=history.all_ids(ws))]
    else:
        tombstones = _of_people(ws, name if scope == "person" else None)
    return Erasure(scope, ws.now.isoformat(timespec="seconds"), tombstones)


def _of_people(ws: Workspace, name: str | None) -> list[Tombstone]:
    """Everyone if `name` is None. Someone who has no record is found by the name on their cards."""
    cards: dict[str, list[Card]] = defaultdict(list)
    for card in ws.store[Card].where("person IS NOT NULL"):
        person = people.get(ws, card.person_id)
        cards[person.id if person else name_key(card.person or "")].append(card)
    everyone = people.everyone(ws)
    if name is None:
        known = [_of_person(ws, person, cards.pop(person.id, []), set()) for person in everyone]
        return known + [_tombstone(ws, [each[0].person or ""], each) for each in cards.values()]
    try:
        person = people.named(ws, name)
    except NotFound:
        tombstone = _tombstone(ws, [name], cards[name_key(name)])
        if cards[name_key(name)] or ws.erased.is_name(name) or _has_left_traces(ws, tombstone):
            return [tombstone]
        raise
    others = {fingerprint(other.name) for other in everyone if other.id != person.id}
    return [_of_person(ws, person, cards[person.id], others)]


def _has_left_traces(ws: Workspace, tombstone: Tombstone) -> bool:
    """Whether backups or kept versions name someone who has no record, as after their note is deleted."""
    erased = ws.erased_by(Erasure("person", "", [Tombstone(_fullest(tombstone.names))]))
    backed_up = (directory.names_in_backup(file) for file in backups.automatic(ws.state))
    if any(erased.is_name(name) for names in backed_up for name in names):
        return True
    with ws.store.transaction(commit=False):
        return sweep.remove_traces(ws, erased)


def _of_person(ws: Workspace, person: Person, cards: list[Card], namesakes: set[str]) -> Tombstone:
    same = directory.with_duplicates(ws, person)
    tombstone = _tombstone(ws, (name for each in same for name in (each.name, *each.aliases)), cards)
    tombstone.names = {name: form for name, form in tombstone.names.items() if name not in namesakes}
    tombstone.ids = [each.id for each in same]
    tombstone.marks += [mark(each.path) for each in same if each.path]
    tombstone.marks += map(mark, correspondents.addresses(ws, person))
    return tombstone


def _tombstone(ws: Workspace, names: Iterable[str], cards: list[Card]) -> Tombstone:
    forms = {fingerprint(written): form for name in names for written, form in forms_of(name).items()}
    marks = {mark(sentence_of(card)) for card in cards}
    mails = (threads.thread_of(ws, card.id) for card in cards)
    marks |= {mark(thread.address) for thread in mails if thread and thread.address}
    return Tombstone(forms, sorted(marks))


def apply_new(ws: Workspace) -> None:
    """Applies the recorded erasures that this store has not been through, as after a restore."""
    known, applied = ws.erased.erasures, ws.store.recall(_APPLIED, [])
    if new := [each for each in known if each.id not in applied]:
        for erasure in new:
            sweep.apply(ws, erasure)
        ws.store.remember(erasures.BOOKMARK, [asdict(each) for each in known])
        ws.store.remember(_APPLIED, [each.id for each in known])
        ws.store.remember(_NAMING, None)
        erasures.ask_for_purge(ws.store, *(each.scope for each in new))


def follow_notes(ws: Workspace) -> None:
    """Clears erased names from our blocks, and from the state once the user's notes no longer hold them."""
    if not (erased := ws.erased).has_people:
        return
    known = ws.store.recall(_NAMING)
    is_whole = known is None or ws.changes.everything
    changed = {*(notes.every_file(ws) if is_whole else ws.changes.changed), *_with_changed_blocks(ws)}
    before = set(known or [])
    looked_at = before if is_whole else before & set(map(digest, [*changed, *ws.changes.removed]))
    naming = set()
    for path in sorted(changed):
        if erased.is_in(text := notes.text_of(ws, path)) or erased.is_in(path) or erased.knows(path):
            naming.add(digest(path))
            notes.clear_blocks(ws, erased, path, text)
    ws.store.remember(_NAMING, sorted(before - looked_at | naming))
    # A purge is slow. If the edited notes still hold the name, it waits for the next day.
    if looked_at - naming or (ws.new_day and ws.store.recall(_EDITED)):
        erasures.ask_for_purge(ws.store, "traces" if sweep.remove_traces(ws, erased) else "notes")
        ws.store.remember(_EDITED, False)
    elif looked_at:
        ws.store.remember(_EDITED, True)


def finish(ws: Workspace) -> None:
    """Purges the bytes of what has been erased. It is tried again at each pass until it succeeds."""
    if (reasons := ws.store.recall(erasures.TO_PURGE)) and sweep.purge(ws, reasons):
        ws.store.remember(erasures.TO_PURGE, None)


def still_naming(ws: Workspace) -> set[str]:
    """The digests of the paths of the files that still name an erased person."""
    return set(ws.store.recall(_NAMING) or []) if ws.erased.has_people else set()


def welcome_back(ws: Workspace, name: str) -> None:
    """Lets an erased person be known again. What was erased stays so, even in a restored backup."""
    wanted = _fullest({fingerprint(written): form for written, form in forms_of(name).items()}).keys()
    known = erasures.recorded(ws.store)
    theirs = [
        t for each in known for t in each.tombstones if not t.lifted and wanted & _fullest(t.names).keys()
    ]
    for tombstone in theirs:
        tombstone.lifted = True
    if theirs:
        erasures.record(ws.state, known)
        ws.store.remember(erasures.BOOKMARK, [asdict(each) for each in known])
        ws.store.remember("cursor:early", None)  # So that their note is read again.
        ws.drop_caches()


def _fullest(names: dict[str, Form]) -> dict[str, Form]:
    """The full names, or all the names of someone who has none."""
    return {name: form for name, form in names.items() if form == "full"} or names


def _with_changed_blocks(ws: Workspace) -> list[str]:
    seen = set(ws.store.recall(_BLOCKS, []))
    current = {digest(f"{path} {content}")[:8]: path for path, content in ws.index.with_blocks().items()}
    ws.store.remember(_BLOCKS, sorted(current))
    return [path for stamp, path in current.items() if stamp not in seen]
