"""What commands and the daemon call: a pass under the lock, then the slow jobs that it asked for."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from obsigate.base.clock import Clock
from obsigate.base.errors import Problem
from obsigate.core import edits
from obsigate.core.failures import COSTLY, Alert, as_problem
from obsigate.core.setup import Setup
from obsigate.core.workspace import Features, Job, Occasion, Workspace
from obsigate.engine.passes import Pass
from obsigate.store import digest
from obsigate.store.store import store_problem

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from obsigate.vault.index.refresh import Progress

LOCK_SECONDS = 300
WAITS_FOR_QUIET = 5


def lock_of_passes(state: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(state / "pass.lock", timeout=LOCK_SECONDS, mode=0o600)


@dataclass
class ClaimedJob:
    job: Job[Any]
    lock: "BaseFileLock"  # keeps another process from doing, and paying for, the same work
    result: object = None
    problem: Problem | None = None

    def run(self) -> "ClaimedJob":
        try:
            self.result = self.job.run()
        except Exception as error:
            self.problem = as_problem(error)
        return self


@dataclass
class Outcome:
    written: list[str] = field(default_factory=list)
    notices: list[Alert] = field(default_factory=list)
    jobs: list[ClaimedJob] = field(default_factory=list)
    retry_in: float | None = None
    unwritten: dict[str, Problem] = field(default_factory=dict)


class Engine:
    """For one thread. If `patient`, it runs slow jobs and waits for busy files; if not, a later pass does."""

    def __init__(
        self,
        setup: Setup,
        features: Features,
        *,
        patient: bool = True,
        clock: Clock | None = None,
    ) -> None:
        self.setup = setup
        setup.state.mkdir(0o700, parents=True, exist_ok=True)
        self.ws = Workspace(setup.settings, setup.state, clock or setup.clock(), features)
        self._patient = patient
        self._unwritten: dict[str, Problem] = {}

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return lock_of_passes(self.setup.state)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ws.close()

    def read(self) -> Workspace:
        """The state as the last pass left it. Takes no lock, and must change nothing."""
        self.ws.begin("command")
        return self.ws

    def current(self) -> Workspace:
        """The state after a pass, for a report that must reflect the vault as it is now."""
        self._follow_up(self.run_pass("command"))
        return self.read()

    @contextmanager
    def change(self) -> Iterator[Workspace]:
        """One transaction, after pending gestures and before the pages are brought up to date."""
        with self.locked():
            self.ws.begin("command")
            this_pass = Pass(self.ws)
            this_pass.scan()
            this_pass.read_gestures()
            earlier = edits.waiting(self.ws)
            with self.ws.store.transaction():
                yield self.ws
            asked = [path for id, path in edits.waiting(self.ws).items() if id not in earlier]
            outcome = self._finish(this_pass)
        self._follow_up(outcome)
        for path in asked:
            self.require_written(path)

    def require_written(self, path: str) -> None:
        """Fails if the last pass had to change this note and could not. Later passes try again."""
        problem = self._unwritten.get(path)
        if problem and (self._patient or problem.code != "busy"):
            cause = problem.message(self.ws.settings.language)
            raise Problem("pages.not_written", path=path, cause=cause)

    def sync(
        self, *, tidy: bool = False, dry_run: bool = False, progress: "Progress | None" = None
    ) -> Outcome:
        if not dry_run:
            outcome = self._follow_up(self.run_pass("sync", tidy=tidy, progress=progress))
            for problem in [] if outcome.written else self._unwritten.values():
                if problem.code in ("unwritable", "internal") or (self._patient and problem.code == "busy"):
                    raise problem
            return outcome
        with self.rehearsal(tidy=tidy, progress=progress) as outcome:
            return outcome

    @contextmanager
    def rehearsal(self, *, tidy: bool = False, progress: "Progress | None" = None) -> Iterator[Outcome]:
        """A pass that writes nothing. Until the block ends, the store is as a real one would leave it."""
        with self.locked(), self.ws.store.transaction(commit=False):
            self.ws.begin("sync")
            this_pass = Pass(self.ws, tidy=tidy, dry_run=True)
            this_pass.scan(progress=progress)
            this_pass.read_gestures()
            this_pass.settle()
            yield Outcome(this_pass.files.written, [*self.ws.warnings.standing(), *self.ws.warnings.noticed])

    def run_pass(
        self,
        occasion: Occasion,
        hints: Iterable[str] | None = None,
        *,
        finished: Sequence[ClaimedJob] = (),
        skip_jobs: Iterable[str] = (),
        tidy: bool = False,
        progress: "Progress | None" = None,
    ) -> Outcome:
        """Scans the `hints`, or the whole vault without any."""
        try:
            with self.locked():
                self.ws.begin(occasion)
                this_pass = Pass(self.ws, tidy=tidy)
                this_pass.scan(hints, progress)
                polls = occasion == "sync" and (self.ws.settings.sources or _a_job_has_failed(self.ws))
                if not finished and not polls and this_pass.has_nothing_new():
                    return Outcome()
                this_pass.read_gestures()
                for claimed in finished:
                    with self.ws.store.transaction():
                        _hand_back(self.ws, claimed)
                    claimed.lock.release()
                return self._finish(this_pass, skip_jobs)
        finally:
            for claimed in finished:
                claimed.lock.release()

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import Timeout

        try:
            with self._lock:
                yield
        except Timeout:
            raise Problem("state.busy", path=str(self.setup.state)) from None
        except sqlite3.DatabaseError as error:
            raise store_problem(self.setup.state, error) from error

    def _finish(self, this_pass: Pass, skip_jobs: Iterable[str] = ()) -> Outcome:
        is_sync = self.ws.occasion == "sync"
        this_pass.settle()
        claimed = _claim_jobs(self.ws, set(skip_jobs), is_sync=is_sync) if self._patient else []
        if self.ws.occasion == "daemon" or not self.ws.jobs or (self._patient and not claimed):
            this_pass.conclude()
        files = this_pass.files
        return Outcome(
            files.written, list(self.ws.warnings.noticed), claimed, files.retry_in, files.unwritten
        )

    def _follow_up(self, first: Outcome) -> Outcome:
        """With no daemon to come back later, do the slow work and wait for busy files here."""
        total, last, waits = Outcome(first.written, first.notices), first, 0
        ran: set[str] = set()
        while self._patient and (last.jobs or (last.retry_in is not None and waits < WAITS_FOR_QUIET)):
            _run_together(finished := last.jobs)
            ran |= {claimed.job.key for claimed in finished}
            if not finished:
                waits += 1
                time.sleep((last.retry_in or 0) + 0.02)
            last = self.run_pass("command", finished=finished, skip_jobs=ran)
            total.written += last.written
            total.notices += last.notices
        self._unwritten = last.unwritten
        return total


# Jobs are claimed under the lock, run outside it, and handed back to the next pass.


def _run_together(jobs: Sequence[ClaimedJob]) -> None:
    """In parallel, so that several silent servers cost one time-out. Ctrl-C does not wait for the threads."""
    threads = [threading.Thread(target=claimed.run, daemon=True) for claimed in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _a_job_has_failed(ws: Workspace) -> bool:
    return ws.store[Alert].count("about LIKE 'job:%'") > 0


def _claim_jobs(ws: Workspace, skip: set[str], *, is_sync: bool) -> list[ClaimedJob]:
    """The jobs that this pass asked for, less those that wait for a retry or run elsewhere."""
    from filelock import FileLock, Timeout

    settings = digest(repr(ws.settings))
    if ws.store.recall("job_settings") != settings:  # New settings may cure a failure, so try again now.
        ws.warnings.keep_only("job:", ())
        ws.retries.clear_all()
        ws.store.remember("job_settings", settings)
    claimed = []
    for job in {job.key: job for job in ws.jobs}.values():
        if not (is_sync and job.back_off is not COSTLY) and ws.must_wait(job.key):
            continue
        ws.wake_at(ws.now + COSTLY.first)  # in case its process dies
        if job.key in skip and not job.continues:
            continue
        (ws.state / "jobs").mkdir(0o700, exist_ok=True)
        lock = FileLock(ws.state / "jobs" / f"{digest(job.key)}.lock", thread_local=False, mode=0o600)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            continue
        claimed.append(ClaimedJob(job, lock))
    return claimed


def _hand_back(ws: Workspace, claimed: ClaimedJob) -> None:
    """Give a finished job's result to its feature, or else report the failure and plan another try."""
    job, problem, about = claimed.job, claimed.problem, f"job:{claimed.job.key}"
    if problem is None:
        done = False
        with ws.warnings.guard(about):
            job.done(ws, claimed.result)
            done = True
        if done:
            ws.retries.clear(job.key)
            return
    else:
        with ws.warnings.guard(about):
            if job.failed:
                job.failed(ws, problem)
        ws.warnings.report(about, problem)
    ws.wake_at(ws.retries.failed(job.key, ws.now, job.back_off))
