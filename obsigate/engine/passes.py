"""One pass: scan, gestures, steps, write. It runs under the lock, and costs what changed."""

import logging
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING

from obsigate import __version__
from obsigate.base.errors import Problem
from obsigate.core.backups import back_up_daily
from obsigate.core.failures import LOCAL, Alert, as_problem
from obsigate.core.parts import Cleanup, Step
from obsigate.core.renames import follow_renames
from obsigate.core.workspace import Workspace
from obsigate.engine.files import KEEP_BYTES, Files, SavedBytes, write_edits
from obsigate.engine.gestures import apply_gestures
from obsigate.engine.pages import current_pages, is_kept_elsewhere
from obsigate.engine.publish import publish
from obsigate.store import digest
from obsigate.store.store import is_store_failure

if TYPE_CHECKING:
    from obsigate.vault.index.refresh import Progress

ROUNDS = 4  # at most. One write can change another page, which must link to a new task or prep note.

log = logging.getLogger(__name__)


class Pass:
    def __init__(self, ws: Workspace, *, tidy: bool = False, dry_run: bool = False) -> None:
        self.ws = ws
        self.files = Files(ws, dry_run=dry_run)
        self._tidy = tidy
        self._dry_run = ws.dry_run = dry_run
        self._pages: dict[str, str] = {}

    def scan(self, hints: Iterable[str] | None = None, progress: "Progress | None" = None) -> None:
        self.ws.index.refresh(hints, progress)

    def has_nothing_new(self) -> bool:
        """Whether the notes, the pages and the settings are as `conclude` left them, and no timer is due."""
        ws, last = self.ws, self.ws.store.recall("settled")
        if not last or last["blocked"] or self._tidy or last["stamp"] != self._stamp():
            return False
        if ws.occasion == "sync" and last.get("daemon"):  # The daemon leaves some detectors for the night.
            return False
        if not last["from"] <= ws.now.timestamp() < last["until"]:
            return False
        try:
            return all(digest(self.files.read(path)) == known for path, known in last["pages"].items())
        except Problem:
            return False

    def read_gestures(self) -> None:
        ws = self.ws
        last_day = ws.store.recall("last_day")
        ws.last_day = date.fromisoformat(last_day) if last_day else None
        ws.new_day = ws.last_day != ws.today
        if ws.new_day and not self._dry_run:
            _start_the_day(ws)
        with ws.store.transaction():
            ws.unsettle()
            ws.store.remember("clock", asdict(ws.clock_record))
            self.run_steps(early=True)
            apply_gestures(ws, self.files)

    def settle(self) -> None:
        """Run the steps and write the pages, again and again until that changes nothing."""
        ws = self.ws
        for round in range(ROUNDS):
            with ws.store.transaction():
                if round:
                    self.run_steps(early=True)
                self.run_steps(early=False)
            before = (ws.index.cursor, ws.warnings.standing())
            written = len(self.files.written)
            try:
                self._write()
            finally:
                if paths := [] if self._dry_run else self.files.written[written:]:
                    log.info("Wrote %s", ", ".join(paths))
            ws.new_day = ws.gestured = self._tidy = False
            ws.last_day = ws.today
            ws.occasion = "daemon" if ws.occasion == "daemon" else "command"  # so that timers fire only once
            if paths:
                ws.index.refresh(paths)
            if before == (ws.index.cursor, ws.warnings.standing()):
                break
        if not self._dry_run and self.files.retry_in is None:
            self._clean_up()

    def conclude(self) -> None:
        """Record that nothing is left to do until something changes or a timer is due."""
        ws = self.ws
        if self.files.retry_in is None:
            # Mending a page or freeing a disk may leave no trace in the index, so the next pass looks again.
            blocked = ws.store[Alert].count("about LIKE 'page:%' OR about = 'note edits'") > 0
            if blocked:
                ws.wake_at(ws.retries.failed("writes", ws.now, LOCAL))
            else:
                ws.retries.clear("writes")
            period = {"from": ws.now.timestamp(), "until": ws.next_pass.timestamp(), "blocked": blocked}
            state = {"stamp": self._stamp(), "pages": self._pages, "daemon": ws.occasion == "daemon"}
            ws.store.remember("settled", state | period)

    def _clean_up(self) -> None:
        for cleanup in self.ws.parts(Cleanup):
            problems = []
            try:
                cleanup.run(self.ws)
            except Problem as problem:
                problems.append(problem)
            self.ws.warnings.report(f"cleanup:{cleanup.name}", *problems)

    def _stamp(self) -> list[str]:
        ws = self.ws
        # The control center lists a new conflict copy, although no note has changed.
        problems = [(problem.key, problem.path) for problem in ws.index.problems()]
        return [__version__, ws.index.cursor, digest(f"{ws.settings!r}{problems}")]

    def run_steps(self, *, early: bool) -> None:
        ws, bookmark = self.ws, "cursor:early" if early else "cursor"
        since = ws.store.recall(bookmark)
        ws.changes = ws.index.changes(since)
        if early and ws.changes.renamed:
            follow_renames(ws, ws.changes.renamed)
            ws.changes = ws.index.changes(since)
        failed = False
        for step in ws.parts(Step):
            if step.early == early and (ws.new_day or not step.daily):
                finished = False
                with ws.warnings.guard(f"step:{step.name}"), ws.index.steady():
                    step.run(ws)
                    finished = True
                failed |= not finished
        if not failed:  # Otherwise the same changes are offered again.
            ws.store.remember(bookmark, ws.index.cursor)
        if not early:
            ws.store.remember("last_day", ws.today.isoformat())

    def _write(self) -> None:
        ws = self.ws
        if is_kept_elsewhere(ws, self.files):
            return
        with ws.store.transaction(), ws.index.steady():  # Each write commits what must be stored before it.
            self._publish()
        write_edits(ws, self.files)

    def _publish(self) -> None:
        ws, self._pages = self.ws, {}
        pages = current_pages(ws)
        for page in pages:
            problems = []
            try:
                path, content = publish(ws, self.files, page, tidy=self._tidy)
                self._pages[path] = content
            except Exception as error:
                if is_store_failure(error):
                    raise
                problems.append(problem := as_problem(error))
                self.files.unwritten[problem.path or page.block] = problem
            ws.warnings.report(f"page:{page.block}", *problems)
        ws.warnings.keep_only("page:", [page.block for page in pages])
        ws.warnings.keep_only("copies:", [page.block for page in pages])


def _start_the_day(ws: Workspace) -> None:
    """Back the store up, and delete old saved bytes and expired warnings."""
    with ws.store.transaction():
        ws.store[SavedBytes].delete_where("at < ?", ws.ago(KEEP_BYTES))
        ws.store[Alert].delete_where("until < ?", ws.trusted_now)
    try:
        if ws.last_day:
            back_up_daily(ws)
        ws.warnings.report("backup")
    except Problem as problem:
        ws.warnings.report("backup", problem)
