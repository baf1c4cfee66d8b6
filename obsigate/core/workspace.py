"""The workspace: a vault, its state and the time, as every feature is given them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property
from pathlib import Path
from posixpath import join
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from obsigate.base.clock import Clock, ClockRecord
from obsigate.base.errors import Problem
from obsigate.base.i18n import Catalogue
from obsigate.base.settings import Settings
from obsigate.core import erasures
from obsigate.core.failures import COSTLY, BackOff, Retries, Warnings
from obsigate.core.locations import PageRecord, locate
from obsigate.language import masking
from obsigate.language.links import Link, replace_links
from obsigate.language.names import name_key
from obsigate.store import Store, new_id
from obsigate.vault.escape import inert
from obsigate.vault.vault import Vault
from obsigate.vault.writer import stamp

if TYPE_CHECKING:
    from obsigate.vault.index import Changes, Index, IndexedNote, Kind

T = TypeVar("T")
P = TypeVar("P", bound="Part")
Result = TypeVar("Result")
Occasion = Literal["sync", "daemon", "command"]

FOLDER_KINDS = "folder kinds"  # the bookmark of what the user has approved to be read as people or meetings


class Part:
    """Something that a feature adds. Whoever defines a type of part asks for them all: `ws.parts(Page)`."""


@dataclass(frozen=True)
class KnownNames(Part):
    """Says whether a known person has this name. An erasure never hides a name that someone else has."""

    has: Callable[["Workspace", str], bool]


class Feature:
    """All that a feature adds. Its package exports this as `FEATURE`."""

    def __init__(self, *parts: Part) -> None:
        self.parts = parts


Features = Callable[[], Sequence[Feature]]  # a function, so that a pass with nothing to do imports none


@dataclass(frozen=True)
class Job(Generic[Result]):
    """Slow work. Ask for it in every pass until it is done: two jobs with one key never run at once."""

    key: str
    run: Callable[[], Result]  # in another thread, so it must not touch the workspace
    done: Callable[["Workspace", Result], None]
    failed: Callable[["Workspace", Problem], None] | None = None  # a warning is raised in any case
    back_off: BackOff = COSTLY
    continues: bool = False  # True for the next batch of the same work, which a command then runs at once


class Workspace:
    """One vault with its state, at the moment of one pass."""

    changes: "Changes"  # what the index has seen since the steps last ran

    def __init__(self, settings: Settings, state: Path, clock: Clock, features: Features) -> None:
        self.settings = settings
        self.state = state
        self._erasures_file = state / erasures.FILE_NAME
        self.clock = clock
        self.t = Catalogue(settings.language)
        self.store = Store(state)
        self.warnings = Warnings(
            self.store, settings.language, lambda: self.now, lambda: self.index.problems()
        )
        self.retries = Retries(self.store)
        self.features = cache(features)
        self._parts: dict[type, list[Any]] = {}
        self._cache: dict[str, tuple[object, Any]] = {}
        self._cache_version: str | None = None
        self.begin("command")

    def begin(self, occasion: Occasion) -> None:
        """Start a pass or a command: read the time, and take in what other processes have changed."""
        self.occasion = occasion
        self.now = self.clock.now()
        self.today = self.now.date()
        self.clock_record = ClockRecord(**self.store.recall("clock", {})).updated(self.now.timestamp())
        trusted = datetime.fromtimestamp(self.clock_record.trusted, self.clock.zone)
        # These differ from `now` only after a jump of the clock, which must not make anything expire early.
        self.trusted_now = min(self.now, trusted)  # for deciding what has expired
        self.trusted_today = self.trusted_now.date()
        self.kept_from = max(self.now, trusted)  # for dating what must be kept for some days
        self.new_day = False
        self.gestured = False  # the user has just answered or edited an item
        self.dry_run = False  # the store is rolled back afterwards, but files in the state folder are not
        self.last_day: date | None = None  # of the pass before this one
        self.jobs: list[Job[Any]] = []
        self.next_pass = self.at(self.today + timedelta(days=1))
        self.warnings.noticed.clear()
        if "index" in vars(self):
            self.index.catch_up()
        if self._cache_version != (version := self.store.recall("cache_version")):
            self._cache_version, self._cache = version, {}
        self._mask_held_numbers()

    def hold_numbers(self, by_owner: Mapping[str, Collection[str]]) -> None:
        """Have masking hide someone's numbers everywhere, even those that do not look like a phone's."""
        for owner, numbers in by_owner.items():
            self.store.execute("DELETE FROM held_numbers WHERE owner = ?", owner)
            if numbers:
                sealed = self.store.cipher.seal(" ".join(sorted(numbers)).encode())
                self.store.execute("INSERT INTO held_numbers VALUES (?, ?)", owner, sealed)
        self._mask_held_numbers()

    def owners_of_held_numbers(self) -> list[str]:
        return [owner for (owner,) in self.store.rows("SELECT owner FROM held_numbers")]

    def _mask_held_numbers(self) -> None:
        sealed = self.store.rows("SELECT sealed FROM held_numbers")
        with suppress(Problem):  # A missing key is reported elsewhere, and must not stop `key reset`.
            opened = self.cached("numbers", sealed, lambda: [self.store.cipher.open(n) for (n,) in sealed])
            masking.hold(b" ".join(opened).decode().split())

    def drop_caches(self) -> None:
        """Empty `cached` in every process, after a restore or an erasure has changed the store directly."""
        self._cache_version, self._cache = new_id(), {}
        self.store.remember("cache_version", self._cache_version)
        self.unsettle()

    def unsettle(self) -> None:
        """Have the next pass run in full, in any process, although the vault has not changed."""
        self.store.remember("settled", None)

    @cached_property
    def vault(self) -> Vault:
        is_american = self.settings.language == "en" and str(self.clock.zone).startswith(("America/", "US/"))
        return Vault(self.settings.vault, self.clock.zone, month_first=is_american)

    @cached_property
    def index(self) -> "Index":
        from obsigate.vault.index import Index  # with the parsers, which a short command does not need

        file, settings = self.state / "index.sqlite3", self.settings
        return Index(file, self.vault, settings.recognition, settings.folder, self.folder_kinds)

    def folder_kinds(self) -> dict[str, "Kind"]:
        return dict(self.store.recall(FOLDER_KINDS, {}))

    def set_folder_kind(self, folder: str, kind: "Kind | None") -> None:
        """Have a note or a folder read as people or meetings from the next refresh on. None takes it back."""
        kinds = {**self.folder_kinds(), folder: kind}
        self.store.remember(FOLDER_KINDS, {path: each for path, each in kinds.items() if each})

    @property
    def erased(self) -> erasures.Erased:
        """Who and what must not come back."""
        saved = stamp(self._erasures_file)
        return self.cached("erased", saved, lambda: self.erased_by(*erasures.recorded(self.store)))

    def erased_by(self, *these: erasures.Erasure, even_lifted: bool = False) -> erasures.Erased:
        me = self.settings.me
        mine = {name_key(name) for name in (me.name or "", *(me.name or "").split(), *me.aliases)}

        def is_taken(name: str) -> bool:
            return name_key(name) in mine or any(known.has(self, name) for known in self.parts(KnownNames))

        return erasures.Erased(these, is_taken, even_lifted=even_lifted)

    def parts(self, part_type: type[P]) -> list[P]:
        if part_type not in self._parts:
            every = (part for feature in self.features() for part in feature.parts)
            self._parts[part_type] = [part for part in every if isinstance(part, part_type)]
        return self._parts[part_type]

    def cached(self, name: str, stamp: object, build: Callable[[], T]) -> T:
        """The result of `build`, kept from pass to pass for as long as `stamp` is the same."""
        if name not in self._cache or self._cache[name][0] != stamp:
            self._cache[name] = (stamp, build())
        value: T = self._cache[name][1]
        return value

    @contextmanager
    def at_last_trusted_time(self) -> Iterator[None]:
        """Set the time back to before a jump of the clock, to check that something has really expired."""
        now = self.now
        self.now = datetime.fromtimestamp(self.clock_record.trusted, self.clock.zone)
        self.today = self.now.date()
        try:
            yield
        finally:
            self.now, self.today = now, now.date()

    def ago(self, duration: timedelta) -> datetime:
        """The time that long ago, by the trusted clock. Use it to decide what is old enough to delete."""
        return self.trusted_now - duration

    def at(self, day: date, moment: time = time.min) -> datetime:
        return datetime.combine(day, moment, self.clock.zone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.clock.zone).date()

    def spelled(self, day: date) -> str:
        """A day in words, with its weekday, and with its year if it is months away."""
        words = self.t.day(day, weekday=True)
        return words if abs(day - self.today) < timedelta(days=150) else f"{words} {day.year}"

    def saved_at(self, note: "IndexedNote") -> datetime:
        """When its file was last saved, and never a time in the future."""
        return min(datetime.fromtimestamp(max(note.modified, 0), self.clock.zone), self.now)

    def saved_on(self, note: "IndexedNote") -> date:
        return self.day_of(self.saved_at(note))

    @property
    def lookback_start(self) -> date:
        return self.today - timedelta(days=self.settings.detection.lookback_days)

    @property
    def unread_since(self) -> date:
        """The start of the look-back, or the day of the last pass if that is older."""
        return min(self.lookback_start, self.last_day or self.today)

    def wake_at(self, moment: datetime) -> None:
        """Have a pass run then, even if nothing changes. Each pass must ask again."""
        if self.now.timestamp() < moment.timestamp() < self.next_pass.timestamp():
            self.next_pass = moment

    def must_wait(self, key: str) -> bool:
        """Whether work that has failed is still backing off. A pass will run when that is over."""
        retry_at = self.retries.next_try(key, self.now)
        if retry_at:
            self.wake_at(retry_at)
        return retry_at is not None and retry_at > self.now

    def is_due(self, timer: str, every: timedelta, job: str = "") -> bool:
        """True in each `sync`, and at that interval in the daemon. Intervals missed in sleep count as one.

        If the `job` that it starts has failed, the job's back-off replaces the interval.
        """
        if self.occasion == "daemon" and self.retries.next_try(job, self.now):
            return not self.must_wait(job)
        last, now = self.store.recall(f"timer:{timer}", 0), self.now.timestamp()
        elapsed = not last <= now < last + every.total_seconds()
        due = self.occasion == "sync" or (self.occasion == "daemon" and elapsed)
        if due:
            self.store.remember(f"timer:{timer}", last := now)
        # A command runs no timer. It asks for a pass in a second, so that the daemon runs one that is late.
        self.wake_at(datetime.fromtimestamp(max(last + every.total_seconds(), now + 1), self.clock.zone))
        return due

    def start(self, job: Job[Any]) -> None:
        self.jobs.append(job)

    def page_path(self, block: str, name: str | None = None) -> str:
        usual = join(self.settings.folder, name or self.t(f"pages.names.{block}"))
        return locate(self.index, block, usual, self.store[PageRecord].get(block))

    def link(self, path: str, source: str, text: str | None = None) -> str:
        """A link to the note at `path`, to be written in the note at `source`."""
        return self.index.link(path, source, text)

    def carried(self, text: str, origin: str | None, source: str) -> str:
        """Text taken from the note at `origin`, made inert, with its links rewritten to work at `source`."""

        def moved(link: Link) -> str | None:
            path = None if link.web else self.index.resolve(link.target, origin or source)
            is_same = path == self.index.resolve(link.target, source) and not link.target.startswith(".")
            return self.link(path, source, link.label) if path and not is_same else None

        return inert(replace_links(text, moved))

    def page_link(self, block: str, source: str) -> str:
        # Cached, as a long page asks for it on each line.
        version = (self.index.cursor, self.index.names.revision)
        path = self.cached(f"path of {block}", version, lambda: self.page_path(block))
        return self.link(path, source)

    def close(self) -> None:
        self.store.close()
        if "index" in vars(self):
            self.index.close()
