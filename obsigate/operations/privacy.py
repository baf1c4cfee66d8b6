"""Export, erasure, and masking what is handed to another program."""

import re
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from obsigate import __version__
from obsigate.core import backups, erasures
from obsigate.core.erasures import Erasure, Scope
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features.mail import threads
from obsigate.features.models.history import Journal
from obsigate.features.people import Person, correspondents
from obsigate.features.privacy import notes, sweep
from obsigate.features.privacy.erasure import apply_new, finish, plan, still_naming
from obsigate.features.privacy.export import export_tables
from obsigate.language.masking import mask
from obsigate.operations import checked_text, recovery
from obsigate.store import digest

T = TypeVar("T")

EXPORT_FORMAT = 1
_REFERENCES = ("ref", "source_ref", "origin_ref")
_MESSAGE_ID = re.compile(r"<[^<>\s]+>")


@dataclass(frozen=True)
class ErasureView:
    scope: Scope
    done: bool  # False for a preview
    removed: dict[str, int]
    notes: list[str]  # the user's own files that still name them
    backups: list[str]  # manual ones, which are left as they are


def export(engine: Engine, *, with_contacts: bool = False) -> dict[str, Any]:
    ws = engine.current()
    with ws.store.transaction(commit=False):  # one snapshot, whatever the daemon does meanwhile
        data = export_tables(ws)
        for run in data["runs"]:
            run["events"] = Journal(ws, run["id"]).events()
        data["versions"] = [asdict(each) for each in recovery.list_versions(engine)]
        data["erasures"] = [{"scope": e.scope, "at": e.at, "removed": e.removed} for e in ws.erased.erasures]
        data = masked(data, message_ids=True)
        data["mail_threads"] = _mail_threads(ws) if with_contacts else None
        for row in data["people"]:
            person = ws.store[Person].get(row["id"]) if with_contacts else None
            row["contacts"] = person and correspondents.reveal(ws, person)
    about = {"format": EXPORT_FORMAT, "version": __version__, "exported_at": ws.now.replace(microsecond=0)}
    return about | data


def preview_erasure(engine: Engine, scope: Scope, name: str = "") -> ErasureView:
    engine.current()
    with engine.locked():
        return masked(_plan(engine.read(), scope, name)[1])


def erase(engine: Engine, scope: Scope, name: str = "") -> ErasureView:
    """Once it is recorded, an erasure is carried out by the next pass, even after a crash."""
    engine.current()
    with engine.locked():
        ws = engine.read()
        erasure, view = _plan(ws, scope, name)
        erasures.record(ws.state, [*erasures.recorded(ws.store), erasure])
        ws.drop_caches()
        with engine.read().store.transaction():
            apply_new(ws)
    ws = engine.current()
    with engine.locked():  # A page that is still busy must not hold back the rest.
        finish(ws)
    if scope in ("person", "people"):
        left, erased = still_naming(ws), ws.erased_by(erasure)
        paths = (path for path in notes.every_file(ws) if digest(path) in left)
        named = {path for path in paths if erased.is_in(notes.text_of(ws, path))}
        view = replace(view, notes=sorted(named.union(view.notes)))
    return masked(replace(view, done=True))


def _plan(ws: Workspace, scope: Scope, name: str) -> tuple[Erasure, ErasureView]:
    """Try the erasure and roll it back, to learn what it would remove."""
    if ws.store.cipher.place:
        ws.store.cipher.key()  # Without it, neither pages nor kept versions could be cleared.
    ws.dry_run, untouched = True, []
    erasure = plan(ws, scope, checked_text(name) if scope == "person" else "")
    with ws.store.transaction(commit=False):
        erasure.removed = sweep.apply(ws, erasure)
        erased = ws.erased_by(erasure)
        for path in notes.every_file(ws) if erased.has_people else []:
            text = notes.text_of(ws, path)
            if erased.is_in(text) or erased.is_in(path) or erased.knows(path):
                erasure.tombstones[0].marks += notes.marks_of_lines(ws, erased, path, text)
                untouched += [path] if notes.is_named_by_user(ws, erased, path, text) else []
    if automatic := backups.automatic(ws.state):
        erasure.removed["backups"] = len(automatic)
    manual = sorted(set(backups.folder_of(ws.state).glob("*")) - set(automatic))
    return erasure, ErasureView(scope, False, erasure.removed, untouched, list(map(str, manual)))


def _mail_threads(ws: Workspace) -> list[dict[str, Any]]:
    found = (
        (row.card_id, threads.thread_of(ws, row.card_id)) for row in ws.store[threads.SealedThread].where()
    )
    return [
        {"card_id": id, "person": each.person, "address": each.address, "subject": each.subject}
        for id, each in found
        if each
    ]


def masked(value: T, *, message_ids: bool = False) -> T:
    """A view without contact details. What is stored is masked already, but the name of a file is not.

    A Message-ID looks like an address, so it is masked too unless `message_ids` is set.
    """

    def visit(each: Any, name: object = None) -> Any:
        if isinstance(each, str):
            return each if message_ids and name in _REFERENCES and _MESSAGE_ID.fullmatch(each) else mask(each)
        if isinstance(each, list | tuple):
            return [visit(item) for item in each]
        if isinstance(each, dict):
            return {visit(key): visit(item, key) for key, item in each.items()}
        if isinstance(each, BaseModel):
            return each.model_copy(update={key: visit(item, key) for key, item in each})
        if is_dataclass(each) and not isinstance(each, type):
            return replace(each, **{f.name: visit(getattr(each, f.name), f.name) for f in fields(each)})
        return each

    result: T = visit(value)
    return result
