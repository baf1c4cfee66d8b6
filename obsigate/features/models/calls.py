"""The one way to call the language model: as a run, under the cap, without contacts or frozen people."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from obsigate.base.errors import Problem
from obsigate.base.settings import Llm
from obsigate.core.failures import SERVER
from obsigate.core.workspace import Job, Workspace
from obsigate.features.models import history
from obsigate.features.models.costs import Meter
from obsigate.features.models.history import Journal
from obsigate.features.people.directory import frozen_names
from obsigate.language.fingerprints import NameList
from obsigate.providers.endpoint import Temporary
from obsigate.store import digest
from obsigate.vault.index.privacy import private_text

if TYPE_CHECKING:
    from pydantic import BaseModel

Answer = TypeVar("Answer", bound="BaseModel")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Model:
    """Safe to use in a job. A line that names a frozen or erased person is left out of what it sends."""

    settings: Llm
    meter: Meter
    left_out: NameList

    def run(self, kind: str, ref: str | None = None) -> AbstractContextManager[None]:
        """Make the calls inside this `with` block, which journals them as one run."""
        return self.meter.journal.attempt(kind, ref, self.settings.model)

    def ask(self, instructions: str, text: str, schema: type[Answer]) -> Answer:
        from obsigate.providers.model import structured

        with self._sending(instructions, text) as (instructions, text):
            return structured(self.settings, instructions, text, schema, self.meter.report)

    def stream(self, instructions: str, text: str) -> Iterator[str]:
        """The pieces of a free answer, unchecked and unmasked."""
        from obsigate.providers.model import stream

        with self._sending(instructions, text) as (instructions, text):
            yield from stream(self.settings, instructions, text, self.meter.report)

    def count(self, counts: Mapping[str, int]) -> None:
        """Add to the figures that the run shows, such as how many answers were kept and dropped."""
        self.meter.journal.write("counts", counts=dict(counts))

    def _allowed(self, text: str) -> str:
        return "\n".join(line for line in private_text(text).split("\n") if not self.left_out.is_in(line))

    @contextmanager
    def _sending(self, *texts: str) -> Iterator[list[str]]:
        if refusal := self.meter.refusal():
            raise refusal
        sent = [self._allowed(text) for text in texts]
        with self.meter.reporting_timeouts("\n\n".join(sent)):
            yield sent


def model(ws: Workspace) -> Model | None:
    """For one run. None unless the user has set `llm`."""
    if (llm := ws.settings.llm) is None:
        return None
    meter = Meter(Journal(ws), llm.model, ws.settings.costs.prices.get(llm.model), history.month(ws).charged)
    names = (name for name, form in (*frozen_names(ws).names, *ws.erased.names) if form == "full")
    return Model(llm, meter, NameList.in_any_case(names))


def ask_model(
    ws: Workspace,
    kind: str,
    ref: str | None,
    work: Callable[[Model], Result],
    done: Callable[[Workspace, Result | None], None],
    about: str = "",
) -> None:
    """Run `work` in a job, and give its result to `done`. Call this in every pass until that has happened.

    `kind` and `about` name the job: it runs only once at a time, and only once in a command.

    `done` gets None after a failure that may have been billed, and must not ask the same thing again.
    Any other failure is retried with back-off. Nothing happens without a model, or past the cap.
    """
    key, caller = f"model:{kind}:{about}", model(ws)
    if caller is None or caller.meter.refusal():
        ws.warnings.report(f"job:{key}")
        return

    server, timed_out = f"model:silent:{digest(repr(caller.settings))}", threading.Event()
    if ws.must_wait(server):  # Otherwise each note would wait out its own time-out.
        return

    def run() -> Result | None:
        spent_on = caller.meter.journal
        try:
            with caller.run(kind, ref):
                return work(caller)
        except Problem as problem:
            if isinstance(problem, Temporary) and all(each["event"] != "call" for each in spent_on.events()):
                raise
            if problem.code == "timeout":
                timed_out.set()
            return None

    def finish(ws: Workspace, result: Result | None) -> None:
        if timed_out.is_set():
            ws.retries.failed(server, ws.now, SERVER)
        else:
            ws.retries.clear(server)
        done(ws, result)

    ws.start(Job(key, run, finish))


def warn_of_cap(ws: Workspace) -> None:
    caller = model(ws) if ws.settings.costs.monthly_cap is not None else None
    refusal = caller.meter.refusal() if caller else None
    ws.warnings.report("cap", *([refusal] if refusal else []))
