"""Runs: transcriptions, model calls, preps and write-ups.

Jobs cannot use the store, so each run is written to a journal of JSON Lines. A pass sums it up as a `Run`.
"""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, ClassVar

from obsigate.core.erasures import Erased, strings_in
from obsigate.core.failures import as_problem
from obsigate.core.workspace import Workspace
from obsigate.language.masking import mask_strictly
from obsigate.store import new_id

KEPT = timedelta(days=90)
PRESUMED_DEAD = timedelta(hours=6)

Event = dict[str, Any]


def folder(ws: Workspace) -> Path:
    return ws.state / "runs"


def unread(ws: Workspace) -> Path:
    """Holds an empty file for each journal that has grown since the store last read it."""
    return folder(ws) / "unread"


@dataclass(frozen=True)
class Journal:
    """Masked as it is written. Slow work may write here, from any thread."""

    ws: Workspace  # only for what never changes: its folder, clock and settings
    id: str = field(default_factory=new_id)

    @property
    def file(self) -> Path:
        return folder(self.ws) / f"{self.id}.jsonl"

    def write(self, event: str, **fields: object) -> None:
        at = self.ws.clock.now().isoformat(timespec="seconds")
        line = json.dumps({"at": at, "event": event, **_masked(fields)}, ensure_ascii=False)
        for each in (folder(self.ws), unread(self.ws)):
            each.mkdir(0o700, exist_ok=True)
        self.file.touch(0o600)
        with self.file.open("ab") as file:
            file.write(f"{line}\n".encode(errors="replace"))
        (unread(self.ws) / self.id).touch(0o600)

    @contextmanager
    def attempt(self, kind: str, ref: str | None, model: str | None = None) -> Iterator[None]:
        """A run that is tried again has several attempts in one journal."""
        self.write("start", kind=kind, ref=ref, model=model)
        try:
            yield
        except Exception as error:
            problem = as_problem(error)
            message = problem.message(self.ws.settings.language)
            self.write("end", status="failed", code=problem.code, error=message)
            raise problem from error.__cause__ if error is problem else error
        except BaseException:
            self.write("end", status="interrupted")
            raise
        self.write("end", status="ok")

    def events(self) -> list[Event]:
        """A line that a crash cut short is passed over."""
        events = []
        with suppress(FileNotFoundError):
            for line in self.file.read_bytes().splitlines():
                with suppress(ValueError):
                    events.append(json.loads(line))
        return events


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each) for each in value]
    return value if value is None or isinstance(value, int | float) else mask_strictly(str(value))


@dataclass
class Run:
    TABLE: ClassVar[str] = "runs"
    id: str
    kind: str
    ref: str | None
    status: str  # queued, running, ok, failed or interrupted
    started_at: datetime
    updated_at: datetime
    model: str | None
    usage: dict[str, float]
    cost: float | None  # unknown if that of any call is
    charged: float  # what counts towards the cap
    counts: dict[str, int]
    error: str | None


@dataclass(frozen=True)
class Month:
    runs: int
    cost: float  # of the runs whose cost is known
    unknown: int  # how many are not
    charged: float


def record(ws: Workspace, kind: str, ref: str | None, **counts: int) -> str:
    """A run that is over at once and costs nothing. Returns its id."""
    journal = Journal(ws)
    if not ws.dry_run:
        with journal.attempt(kind, ref):
            journal.write("counts", counts=counts)
        _store(ws, journal)
    return journal.id


def read(journal: Journal) -> Run | None:
    events = journal.events()
    starts = [event for event in events if event["event"] in ("queued", "start")]
    if not starts:
        return None
    calls = [event for event in events if event["event"] == "call"]
    last = [event for event in events if event["event"] in ("queued", "start", "end")][-1]
    costs = [call["cost"] for call in calls]
    return Run(
        id=journal.id,
        kind=starts[-1]["kind"],
        ref=starts[-1]["ref"],
        status={"queued": "queued", "start": "running"}.get(last["event"]) or last["status"],
        started_at=datetime.fromisoformat(starts[0]["at"]),
        updated_at=datetime.fromisoformat(events[-1]["at"]),
        model=starts[-1].get("model"),
        usage=_sum(calls, "usage"),
        cost=None if None in costs else round(sum(costs), 8),
        charged=sum(call["charged"] for call in calls),
        counts=_sum(events, "counts"),
        error=last.get("error"),
    )


def recent(ws: Workspace, limit: int) -> list[Run]:
    """Newest first, with those under way."""
    stored = ws.store[Run].where("1 ORDER BY updated_at DESC, rowid DESC LIMIT ?", limit)
    runs = {run.id: run for run in [*reversed(stored), *_fresh(ws)]}
    return sorted(runs.values(), key=lambda run: run.updated_at)[::-1][:limit]


def month(ws: Workspace) -> Month:
    """The calendar month so far."""
    first, fresh = ws.at(ws.today.replace(day=1)), _fresh(ws)
    query = """SELECT count(*), total(cost), count(*) - count(cost), total(charged) FROM runs
        WHERE updated_at >= ? AND id NOT IN (SELECT value FROM json_each(?))"""
    rows = [ws.store.execute(query, first, [run.id for run in fresh]).fetchone()]
    rows += [(1, run.cost or 0, run.cost is None, run.charged) for run in fresh if run.updated_at >= first]
    count, cost, unknown, charged = map(sum, zip(*rows, strict=True))
    erased = ws.store.recall("runs:erased", {}).get(f"{ws.today:%Y-%m}", 0)
    return Month(count, round(cost + erased, 8), unknown, charged + erased)


def collect(ws: Workspace) -> None:
    """Store what journals have gained, also those that a crash left behind."""
    for marker in [] if ws.dry_run else list(unread(ws).glob("*")):
        marker.unlink(missing_ok=True)  # first, so that a line written meanwhile is not missed
        _store(ws, Journal(ws, marker.name))


def clear_out(ws: Workspace) -> None:
    silent = "UPDATE runs SET status = 'interrupted' WHERE status = 'running' AND updated_at < ?"
    ws.store.execute(silent, ws.now - PRESUMED_DEAD)
    for run in [] if ws.dry_run else ws.store[Run].where("updated_at < ?", ws.ago(KEPT)):
        Journal(ws, run.id).file.unlink(missing_ok=True)
        ws.store[Run].delete(run.id)


def forget(ws: Workspace, *ids: str) -> None:
    """Delete some runs. What they cost still counts towards the cap."""
    collect(ws)
    before = month(ws).charged
    for id in ids:
        if not ws.dry_run:
            Journal(ws, id).file.unlink(missing_ok=True)
        ws.store[Run].delete(id)
    ws.store.remember("runs:erased", {})
    ws.store.remember("runs:erased", {f"{ws.today:%Y-%m}": before - month(ws).charged})


def forget_all(ws: Workspace, *ids: str) -> None:
    """Deletes these runs with their journals, and any other row that a restored store holds."""
    forget(ws, *ids)
    ws.store[Run].delete_where("1")


def all_ids(ws: Workspace) -> list[str]:
    """Of every run, stored or only journalled."""
    return sorted(
        {file.stem for file in folder(ws).glob("*.jsonl")} | {run.id for run in ws.store[Run].where()}
    )


def model_runs_on(ws: Workspace, ref: str | None) -> list[str]:
    return [run.id for run in ws.store[Run].where("ref = ? AND model NOT NULL", ref)]


def forget_erased(ws: Workspace, erased: Erased) -> None:
    named = {id for id in all_ids(ws) if any(map(erased.is_in, strings_in(Journal(ws, id).events())))}
    named |= {run.id for run in ws.store[Run].where() if erased.is_in(f"{run.ref}\n{run.error}")}
    if named:
        forget(ws, *named)


def _fresh(ws: Workspace) -> list[Run]:
    """The runs whose journal has grown since the store last read it."""
    return [run for marker in unread(ws).glob("*") if (run := read(Journal(ws, marker.name)))]


def _store(ws: Workspace, journal: Journal) -> None:
    if run := read(journal):
        ws.store[Run].put(run)


def _sum(events: list[Event], name: str) -> Event:
    total: Counter[str] = Counter()
    for event in events:
        total.update(event.get(name, {}))
    return dict(total)
