"""The record of transcriptions, model calls, preps and write-ups."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from obsigate.base.errors import NotFound
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.features import models
from obsigate.features.models import Run, history
from obsigate.features.models.history import Journal
from obsigate.operations import view_of


@dataclass(frozen=True)
class RunView:
    id: str
    kind: str
    ref: str | None
    status: str
    started_at: datetime
    model: str | None
    usage: dict[str, float]
    cost: float | None
    currency: str
    counts: dict[str, int]
    error: str | None

    @classmethod
    def of(cls, ws: Workspace, run: Run, **more: Any) -> Self:
        started_at, currency = run.started_at.astimezone(ws.clock.zone), ws.settings.costs.currency
        return view_of(cls, run, started_at=started_at, currency=currency, **more)


@dataclass(frozen=True)
class RunDetail(RunView):
    events: list[dict[str, Any]]


def list_runs(engine: Engine, *, limit: int = 50) -> list[RunView]:
    """Newest first."""
    ws = engine.read()
    return [RunView.of(ws, run) for run in models.recent(ws, limit)]


def show(engine: Engine, id: str) -> RunDetail:
    ws = engine.read()
    if id.isascii() and id.isalnum() and len(id) < 100:
        journal, stored = Journal(ws, id.lower()), ws.store[Run].get(id.lower())
        if run := stored if stored and stored.status == "interrupted" else history.read(journal) or stored:
            return RunDetail.of(ws, run, events=journal.events())
    raise NotFound("runs.unknown_run", id=id)
