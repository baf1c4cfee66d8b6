"""Running operations for a server.

An Engine can only be used from one thread. So one thread runs the operations that may change something, in
turn, and another runs those that only read.
"""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Concatenate, Generic, ParamSpec, Self, TypeVar

from pydantic import BaseModel

from obsigate.base.errors import Problem, system_problem
from obsigate.base.invocation import Options
from obsigate.core.failures import as_problem
from obsigate.core.setup import Setup
from obsigate.engine.engine import Engine
from obsigate.engine.process import SettingsFile, is_running
from obsigate.features.registry import all_features
from obsigate.language.masking import mask
from obsigate.operations.privacy import masked
from obsigate.store.store import store_problem

T = TypeVar("T")
P = ParamSpec("P")

LONGEST_PAGE = 500

log = logging.getLogger(__name__)


class Page(BaseModel, Generic[T]):
    """Part of a list."""

    items: list[T]
    total: int
    next_offset: int | None


def page(everything: list[T], limit: int, offset: int) -> Page[T]:
    end = offset + limit
    following = end if end < len(everything) else None
    return Page(items=everything[offset:end], total=len(everything), next_offset=following)


class Dispatcher:
    """Every answer is masked, and every failure is a Problem."""

    def __init__(self, options: Options, setup: Setup, *, message_ids: bool = False) -> None:
        self.setup = setup
        self._message_ids = message_ids
        self._settings_file = SettingsFile(options, setup)
        self._clock = setup.clock(running=True)
        self._changes, self._reads = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._own = threading.local()
        self._work_is_left = threading.Event()
        self._is_closed = False

    def __enter__(self) -> Self:
        self._reads.submit(self._engine).result()  # A store that cannot be opened is reported at once.
        threading.Thread(target=self._finish_left_work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._work_is_left.set()
        for queue in (self._changes, self._reads):
            queue.submit(self._close_engine)
            queue.shutdown()

    async def run(
        self, operation: Callable[Concatenate[Engine, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        queued = self._changes.submit(self._change, lambda engine: operation(engine, *args, **kwargs))
        return await asyncio.wrap_future(queued)

    async def read(self, operation: Callable[[Engine], T]) -> T:
        """For an operation that takes no lock, and so need not wait for changes."""
        return await asyncio.wrap_future(self._reads.submit(self._call, operation))

    def explain(self, problem: Problem) -> str:
        return mask(problem.message(self.setup.settings.language))

    def _change(self, operation: Callable[[Engine], T]) -> T:
        self._follow_settings()
        try:
            return self._call(operation)
        finally:
            with suppress(Problem, sqlite3.Error):
                if not self._engine().ws.store.recall("settled"):
                    self._work_is_left.set()

    def _call(self, operation: Callable[[Engine], T]) -> T:
        try:
            return masked(operation(self._engine()), message_ids=self._message_ids)
        except Problem:
            raise
        except sqlite3.DatabaseError as error:
            raise store_problem(self.setup.state, error) from error
        except OSError as error:
            raise system_problem(error) from error
        except Exception as error:
            raise as_problem(error) from error

    def _engine(self) -> Engine:
        engine: Engine | None = getattr(self._own, "engine", None)
        if engine is None or engine.setup is not self.setup:
            self._close_engine()
            engine = self._own.engine = Engine(self.setup, all_features, patient=False, clock=self._clock)
        return engine

    def _close_engine(self) -> None:
        if engine := vars(self._own).pop("engine", None):
            engine.ws.close()

    def _follow_settings(self) -> None:
        """As in the daemon, an invalid file leaves the last good settings running."""
        with suppress(Problem):
            if setup := self._settings_file.reloaded():
                self.setup, self._clock.zone = setup, setup.clock().zone

    def _finish_left_work(self) -> None:
        """Requests do not wait for slow jobs or busy files. With no daemon, this thread sees to those."""
        while self._work_is_left.wait() and not self._is_closed:
            self._work_is_left.clear()
            try:
                if not is_running(self.setup.state):
                    with Engine(self.setup, all_features, clock=self._clock) as engine:
                        engine.current()
            except Exception as error:
                log.error("%s", self.explain(as_problem(error)))
