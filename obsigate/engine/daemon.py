"""The same pass as `sync`, run on file events and timers until a signal comes."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from datetime import datetime, timedelta
from pathlib import Path
from queue import SimpleQueue

import schedule
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from obsigate.base.errors import Problem
from obsigate.base.invocation import Options
from obsigate.core.failures import LOCAL, as_problem
from obsigate.core.setup import Setup
from obsigate.core.workspace import Features
from obsigate.engine.engine import ClaimedJob, Engine
from obsigate.engine.process import SettingsFile, logging_to, only_daemon
from obsigate.vault.index.refresh import Progress

HEARTBEAT_SECONDS = 1
RESCAN_SECONDS = 600
POLL_SECONDS = 10
GARBAGE_BATCH = 20_000  # new objects between two collections; commands set it higher, but here memory counts
BURST_SECONDS = 0.1  # Events this close together make one batch.
LONGEST_BURST = 5.0  # seconds
PATIENCE_IN_BULK = 6  # Both limits are multiplied by this while many files change.
MOST_HINTS = 2000  # Past that, a whole scan is as quick.

# Not `opened` nor `closed`: reading a note would then call for another pass.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,  # a note that can be read again
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,  # It names the root, which stands for the whole vault.
]

# What runs beside the daemon, such as the HTTP server. It is started again when the settings change.
Companion = Callable[[Options, Setup], AbstractContextManager[object]]

log = logging.getLogger(__name__)


class Daemon:
    """Timers and file events only ask for a pass. The loop runs one for all that has been asked."""

    def __init__(
        self,
        options: Options,
        setup: Setup,
        features: Features,
        progress: Progress | None = None,
        companion: Companion = lambda *_: nullcontext(),
    ) -> None:
        self._options = options
        self._setup = setup
        self._features = features
        self._progress = progress
        self._companion = companion
        self._clock = setup.clock(running=True)
        self._settings_file = SettingsFile(options, setup)
        self._timers = schedule.Scheduler()
        self._wake = threading.Event()
        self._finished: SimpleQueue[ClaimedJob] = SimpleQueue()
        self._stopping = self._wants_pass = self._wants_whole_scan = False
        self._failures, self._last_failure = 0, ""

    def run(self) -> None:
        with only_daemon(self._setup.state), logging_to(self._setup.state), ExitStack() as stack:
            self._open(self._setup)
            stack.callback(self._close)
            if threading.current_thread() is threading.main_thread():
                for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
                    if hasattr(signal, name):
                        signal.signal(getattr(signal, name), lambda *_: self.stop())
            gc.set_threshold(GARBAGE_BATCH)
            self._every(HEARTBEAT_SECONDS, self._follow_settings)
            self._every(HEARTBEAT_SECONDS, self._check_due_work)
            log.info("Watching %s", self._setup.settings.vault)
            while not self._stopping:
                self._turn()
                self._wake.wait(min(max(self._timers.idle_seconds or 0, 0), HEARTBEAT_SECONDS))
            self._engine.ws.warnings.report("watcher")
            log.info("Stopped")

    def stop(self) -> None:
        """The pass under way ends first. Slow work is dropped, and asked for again at the next start."""
        self._stopping = True

    def _turn(self) -> None:
        self._wake.clear()
        self._reset_timers_if_the_clock_went_back()
        self._timers.run_pending()
        self._guarded(self._pass_if_wanted)

    def _pass_if_wanted(self) -> None:
        self._keep_watching()
        hints = self._watcher.take()
        if hints is None or hints or self._wants_pass or not self._finished.empty():
            self._pass(None if self._wants_whole_scan else hints)

    def _pass(self, hints: Collection[str] | None) -> None:
        finished = [self._finished.get() for _ in range(self._finished.qsize())]
        self._wants_pass = self._wants_whole_scan = False
        self._timers.clear("retry")
        outcome = self._engine.run_pass("daemon", hints, finished=finished, progress=self._progress)
        self._failures, self._last_failure = 0, ""
        if outcome.retry_in is not None:
            self._retry_in(outcome.retry_in + 0.02)
        for claimed in outcome.jobs:
            threading.Thread(target=self._work, args=[claimed], daemon=True).start()

    def _work(self, claimed: ClaimedJob) -> None:
        self._finished.put(claimed.run())
        self._wake.set()

    def _guarded(self, work: Callable[[], object]) -> None:
        """No failure stops the daemon. It is logged once, and the whole vault is looked at again later."""
        try:
            work()
        except Exception as error:
            message = as_problem(error).message(self._setup.settings.language)
            if message != self._last_failure:
                log.error("%s", message)
            self._failures, self._last_failure = self._failures + 1, message
            self._wants_pass, self._wants_whole_scan = False, True
            self._retry_in(LOCAL.after(self._failures).total_seconds())

    # Timers

    def _every(self, seconds: float, work: Callable[[], object], *tags: str) -> None:
        # schedule takes fractions of a second, though its types say otherwise.
        self._timers.every(seconds).seconds.do(self._guarded, work).tag(*tags)  # type: ignore[arg-type]

    def _retry_in(self, seconds: float) -> None:
        """The next pass, whatever asks for it, cancels this timer."""
        self._timers.clear("retry")
        self._every(seconds, self._ask_for_pass, "retry")

    def _ask_for_pass(self, *, whole_scan: bool = False) -> None:
        self._wants_pass = True
        self._wants_whole_scan |= whole_scan

    def _check_due_work(self) -> None:
        """Read from the store each time: a command may have left work, and the computer may have slept."""
        if not self._timers.get_jobs("retry"):
            settled = self._engine.ws.store.recall("settled")
            if not settled or not settled["from"] <= self._clock.now().timestamp() < settled["until"]:
                self._ask_for_pass()

    def _reset_timers_if_the_clock_went_back(self) -> None:
        """schedule counts in local time, so it would stand still for an hour when summer time ends."""
        for timer in self._timers.jobs:
            if timer.next_run and timer.next_run > datetime.now() + timedelta(seconds=timer.interval):
                timer.next_run = datetime.now()

    # File events, and whole scans where they fail

    def _keep_watching(self) -> None:
        """At the start, and when the vault's folder comes back."""
        is_polling = self._timers.get_jobs("poll")
        if is_polling or self._watcher.is_watching or not self._setup.settings.vault.is_dir():
            return
        self._watcher.stop()
        self._ask_for_pass(whole_scan=True)
        try:
            self._watcher.start()
        except OSError as error:
            self._fall_back_on_polling(error.strerror or type(error).__name__)

    def _rescan(self) -> None:
        """Look for changes that gave no file event, as on a network drive, and poll if there are any."""
        ws, must_look = self._engine.ws, True
        with suppress(Problem), self._engine.locked():  # The pass that follows reports any problem.
            ws.index.catch_up()
            before = ws.index.cursor
            ws.index.refresh()
            found, must_look = ws.index.changes(before), ws.index.cursor != before
            if found.changed and not found.everything and self._watcher.take() == set():
                self._fall_back_on_polling(ws.t("state.missed_event", path=found.changed[0]))
        if must_look:
            self._ask_for_pass(whole_scan=True)

    def _fall_back_on_polling(self, cause: str) -> None:
        problem = Problem("state.polling", cause=cause, seconds=POLL_SECONDS)
        self._engine.ws.warnings.report("watcher", problem)
        self._poll(POLL_SECONDS)

    def _poll(self, seconds: float) -> None:
        self._timers.clear("scan")
        self._every(seconds, lambda: self._ask_for_pass(whole_scan=True), "scan", "poll")
        self._ask_for_pass(whole_scan=True)

    # What depends on the settings

    def _open(self, setup: Setup) -> None:
        self._setup, self._engine = setup, Engine(setup, self._features, clock=self._clock)
        self._watcher = Watcher(setup.settings.vault, self._wake)
        self._companions = ExitStack()
        warnings = self._engine.ws.warnings
        warnings.report("watcher")
        warnings.report("settings")
        if setup.settings.poll_seconds:
            self._poll(setup.settings.poll_seconds)
        else:
            self._every(RESCAN_SECONDS, self._rescan, "scan")
        try:
            self._companions.enter_context(self._companion(self._options, setup))
            warnings.report("companion")
        except Problem as problem:
            warnings.report("companion", problem)
        self._engine.ws.unsettle()

    def _close(self) -> None:
        self._timers.clear("scan")
        self._companions.close()
        self._watcher.stop()
        self._engine.ws.close()

    def _follow_settings(self) -> None:
        """An invalid file leaves the last good settings running."""
        try:
            setup = self._settings_file.reloaded()
        except Problem as problem:
            self._engine.ws.warnings.report("settings", problem)
            self._engine.ws.unsettle()
            return
        if setup:
            self._clock.zone = setup.clock().zone
            self._close()
            self._open(setup)
            log.info("Settings reloaded")


def _below(file: str | bytes, depth: int) -> str:
    return "/".join(Path(os.fsdecode(file)).parts[depth:])


class Watcher(events.FileSystemEventHandler):
    """Gathers file events into hints for the next pass. They are never trusted to be complete."""

    def __init__(self, root: Path, wake: threading.Event) -> None:
        self._root = root
        self._wake = wake
        self._lock = threading.Lock()
        self._hints: set[str] = set()
        self._last_event = 0.0
        self._observer: BaseObserver | None = None

    def start(self) -> None:
        """Raises OSError where events are unavailable."""
        observer = Observer()
        observer.schedule(self, str(self._root), recursive=True, event_filter=_CHANGES)
        observer.start()
        self._observer = observer

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    @property
    def is_watching(self) -> bool:
        return self._observer is not None and all(emitter.is_alive() for emitter in self._observer.emitters)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for file in filter(None, (event.src_path, event.dest_path)):
            # By depth: macOS spells the root as the disk does, whatever its case and accents in the settings.
            path = _below(file, len(self._root.parts))
            if path.endswith(".icloud") or "/." not in f"/{path}":
                with self._lock:
                    self._hints.add(path or ".")
                    self._last_event = time.monotonic()
                self._wake.set()

    def take(self) -> set[str] | None:
        """The paths to look at once the burst is over, or None for the whole vault."""
        started = time.monotonic()
        while (left := self._end_of_burst(started) - time.monotonic()) > 0:
            time.sleep(left)
        with self._lock:
            hints, self._hints = self._hints, set()
        return None if len(hints) > MOST_HINTS else hints

    def _end_of_burst(self, started: float) -> float:
        """A sync or a checkout pauses longer between files than an editor does inside one save."""
        patience = PATIENCE_IN_BULK if len(self._hints) > 50 else 1
        return min(self._last_event + patience * BURST_SECONDS, started + patience * LONGEST_BURST)
