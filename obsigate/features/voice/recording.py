"""What is stored of one audio file. Only the copies in the state folder are ever deleted."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import file_digest
from pathlib import Path
from typing import Any, ClassVar, Literal

from obsigate.base.errors import Problem
from obsigate.base.settings import Transcription
from obsigate.core.erasures import Erased
from obsigate.core.workspace import Workspace
from obsigate.features import inbox
from obsigate.features.models import month
from obsigate.features.models.costs import FREE, Meter, cost_of, money
from obsigate.features.models.history import Journal
from obsigate.language.masking import mask
from obsigate.providers import speech
from obsigate.providers.endpoint import Report
from obsigate.providers.speech.audio import MB, can_decode
from obsigate.store import digest, new_id

KEPT_AT_MOST = timedelta(days=180)

# `held` waits for a tick, as trying again may be billed again. A `duplicate` has the bytes of another.
Status = Literal["new", "measured", "held", "done", "silent", "refused", "duplicate"]
UNSETTLED = "status IN ('new', 'measured', 'held')"

_NAMED_TIME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:(?:[ T_-]| at | à )?(\d\d)[-_.:h]?(\d\d)(?:[-_.:m]?\d\d)?)?(?!\d)"
)


@dataclass(kw_only=True)
class Recording:
    TABLE: ClassVar[str] = "recordings"
    id: str = field(default_factory=new_id)
    name: str
    path: str | None = None  # in the vault
    copy: str | None = None  # the name of our copy, for a file from outside the vault
    note: str | None = None  # the meeting that holds it, or once did
    recorded_at: datetime
    status: Status = "new"
    stamp: str = ""  # the file's size and time, to notice a change
    digest: str | None = None
    size: int = 0
    seconds: float | None = None
    run_id: str = field(default_factory=new_id)
    item_id: str | None = None  # of the inbox line that holds a voice note's transcript
    transcript: str | None = None  # a meeting's
    problem: dict[str, Any] = field(default_factory=dict)
    failures: int = 0
    retry_at: datetime | None = None
    settled_at: datetime | None = None

    def file(self, ws: Workspace) -> Path:
        return folder(ws) / self.copy if self.copy else ws.vault.file(self.path or self.name)

    @property
    def failure(self) -> Problem | None:
        return Problem(self.problem["key"], **self.problem["fields"]) if self.problem else None

    def fail(self, problem: Problem) -> None:
        self.problem = {"key": problem.key, "fields": {name: str(v) for name, v in problem.fields.items()}}

    @property
    def is_settled(self) -> bool:
        return self.status in ("done", "silent", "refused")

    def become(self, ws: Workspace, status: Status) -> None:
        """Store it with a new status, and without the failure that it may have had."""
        self.status, self.problem, self.retry_at = status, {}, None
        self.settled_at = ws.kept_from if status in ("done", "silent") else None
        ws.store[Recording].put(self)


def folder(ws: Workspace) -> Path:
    return ws.state / "voice"


def stamp_of(file: Path) -> str:
    with suppress(OSError):
        return f"{(status := file.stat()).st_size}:{status.st_mtime_ns}"
    return ""


def digest_of(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def recorded_at(ws: Workspace, name: str, file: Path, created: datetime | None = None) -> datetime:
    """From its name, else from its metadata, else from the file's last change, which may be later."""
    moment = created or ws.now
    with suppress(OSError, OverflowError, ValueError):
        moment = created or datetime.fromtimestamp(file.stat().st_mtime, ws.clock.zone)
    moment = min(moment, ws.now).astimezone(ws.clock.zone)
    if found := _NAMED_TIME.search(name):
        with suppress(ValueError):
            year, month, day, hour, minute = (int(part or 0) for part in found.groups())
            named = datetime(year, month, day, hour, minute, tzinfo=ws.clock.zone)
            if found[4] or named.date() < moment.date():
                return named if found[4] else named.replace(hour=23, minute=59)
    return moment


def clear_out(ws: Workspace) -> None:
    """Delete the copies that are no longer needed, and any file that belongs to no recording under way."""
    files = [] if ws.dry_run else list(folder(ws).glob("*"))
    keeps = bool(ws.settings.transcription and ws.settings.transcription.keep_audio)
    for file in files:
        recording = ws.store[Recording].get(file.name.partition(".")[0])
        if recording and recording.status in ("new", "measured", "held"):
            continue
        if recording and recording.copy == file.name:
            is_kept = recording.status == "silent" or (recording.status == "done" and keeps)
            if is_kept and (recording.settled_at or ws.now) > ws.ago(KEPT_AT_MOST):
                continue
            recording.copy = None
            ws.store[Recording].put(recording)
        with suppress(PermissionError):  # Windows, while it is being read: the next pass comes back to it.
            file.unlink(missing_ok=True)


# The parts already transcribed are kept on disk, so that none is paid for twice.


def parts_file(ws: Workspace, settings: Transcription, recording: Recording) -> Path:
    """The file of the parts transcribed so far. Deleting it stops the work."""
    cut = digest(str([recording.digest, settings.provider, settings.upload_mb, can_decode()]))
    file = folder(ws) / f"{recording.id}.{cut}.parts"
    if not ws.dry_run and not file.exists():
        folder(ws).mkdir(0o700, exist_ok=True)
        file.touch(0o600)
    return file


def discard_parts(ws: Workspace, recording: Recording) -> None:
    for file in [] if ws.dry_run else list(folder(ws).glob(f"{recording.id}.*.parts")):
        file.unlink(missing_ok=True)


def transcribe_in_parts(audio: Path, kept: Path, settings: Transcription, report: Report) -> str:
    try:
        heard = _parts_done(kept)
        for part in _while_wanted(kept, speech.transcribe(audio, settings, report, skip=len(heard))):
            heard.append(mask(part))
            with kept.open("r+b") as file:  # This mode fails if the file was deleted, which stops the work.
                file.seek(0, 2)
                file.write(f"{json.dumps(heard[-1])}\n".encode())
    except FileNotFoundError:
        raise Problem("voice.stopped") from None
    return mask(" ".join(filter(None, heard)))


def _parts_done(kept: Path) -> list[str]:
    *lines, torn = kept.read_bytes().split(b"\n")
    if torn:
        kept.write_bytes(b"".join(line + b"\n" for line in lines))
    return [json.loads(line) for line in lines]


def _while_wanted(kept: Path, parts: Iterator[str]) -> Iterator[str]:
    while kept.stat() and (part := next(parts, None)) is not None:
        yield part


# What a transcription will send, where, and at what cost


def meter_for(ws: Workspace, settings: Transcription, recording: Recording) -> Meter:
    price = FREE if settings.provider == "local" else ws.settings.costs.prices.get(settings.model_name)
    return Meter(Journal(ws, recording.run_id), settings.model_name, price, month(ws).charged)


def estimated_cost(ws: Workspace, settings: Transcription, seconds: float | None) -> float | None:
    if settings.provider == "local":
        return 0
    return cost_of({"seconds": seconds} if seconds else {}, ws.settings.costs.prices.get(settings.model_name))


def estimate_in_words(ws: Workspace, settings: Transcription, size: int, seconds: float | None) -> str:
    whole = max(1, round(seconds or 0))
    length = ws.t("voice.length", minutes=whole // 60, seconds=whole % 60)
    amount = estimated_cost(ws, settings, seconds)
    price = money(ws.t, amount, ws.settings.costs.currency)
    return ws.t(
        "voice.estimate",
        length=length if seconds else ws.t("voice.no_length"),
        mb=f"{max(size / MB, 0.1):.1f}".replace(".", ws.t("runs.decimal_mark")),
        max_minutes=f"{settings.max_minutes:g}",
        max_mb=f"{settings.max_mb:g}",
        where=ws.t("voice.here") if settings.provider == "local" else ws.t("voice.sent", host=settings.host),
        cost=price if amount is None else ws.t("voice.estimated", cost=price),
    )


def forget_erased(ws: Workspace, erased: Erased) -> None:
    """Delete our copy of any recording that names an erased person."""
    for recording in ws.store[Recording].where("copy NOT NULL AND status = 'done'"):
        item = inbox.get(ws, recording.item_id)
        if erased.is_in(f"{recording.name}\n{item.words if item else recording.transcript or ''}"):
            if not ws.dry_run:
                recording.file(ws).unlink(missing_ok=True)
            ws.store[Recording].put(replace(recording, copy=None))
