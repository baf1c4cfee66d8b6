"""Signals that programs send, as our own JSON or as OwnTracks'. Lines are stored sealed, then parsed."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from obsigate.base.errors import BadUsage, Problem
from obsigate.core.workspace import Workspace
from obsigate.features.signals import places, records
from obsigate.features.signals.signal import (
    AMBIENT,
    LONGEST_LINE,
    LONGEST_TEXT,
    Signal,
    Stream,
    is_wish,
    purchase_kind,
    stream_of,
)
from obsigate.language.dates import find_dates
from obsigate.language.text import fold, legible
from obsigate.store import digest, new_id

ABANDONED_AFTER = timedelta(minutes=1)
_EARTH_RADIUS = 6_371_000
_YEARS = range(1990, 2200)

Name = Annotated[str, Field(max_length=200)]


@dataclass
class SealedLines:
    TABLE: ClassVar[str] = "signal_batches"
    id: str
    at: datetime
    sealed: bytes


@dataclass
class Receipt:
    """What became of each line, by its number."""

    ids: list[str] = field(default_factory=list)
    repeated: list[int] = field(default_factory=list)
    ignored: list[int] = field(default_factory=list)  # past their retention, or telling nothing
    refused: list[tuple[int, Problem]] = field(default_factory=list)


def store(ws: Workspace, lines: Sequence[tuple[int, bytes]], stream: Stream | None) -> SealedLines:
    content = json.dumps([stream, [(number, line.decode("latin-1")) for number, line in lines]])
    with ws.store.transaction():
        ws.unsettle()  # Should the command die, the next pass has work to do.
        return ws.store[SealedLines].put(
            SealedLines(new_id(), ws.now, ws.store.cipher.seal(content.encode()))
        )


def parse(ws: Workspace, batch: SealedLines, receipt: Receipt) -> None:
    stream, lines = json.loads(ws.store.cipher.open(batch.sealed))
    read: dict[int, Signal] = {}
    for number, line in lines:
        try:
            if signal := _read(ws, line.encode("latin-1"), stream, batch.at):
                read[number] = signal
            else:
                receipt.ignored.append(number)
        except BadUsage as problem:
            receipt.refused.append((number, problem))
    stored = records.update(ws, read.values())
    places.fire(ws, stored)
    new = set(map(id, stored))
    for number, signal in read.items():
        if id(signal) in new:
            receipt.ids.append(signal.id)
        elif signal.expires:
            receipt.ignored.append(number)
        else:
            receipt.ids.append(signal.id)
            receipt.repeated.append(number)
    ws.store[SealedLines].delete(batch.id)


def parse_leftovers(ws: Workspace) -> None:
    """Parse the lines that an interrupted command had stored. Their errors become warnings."""
    for batch in ws.store[SealedLines].where("1 ORDER BY rowid"):
        if batch.at + ABANDONED_AFTER > ws.now:
            ws.wake_at(batch.at + ABANDONED_AFTER)
            continue
        parse(ws, batch, receipt := Receipt())
        for line, problem in receipt.refused[:3]:
            ws.warnings.notice(Problem("signals.line", line=line, cause=problem.message(ws.t.language)))


class _Position(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)
    lat: float | None = Field(default=None, ge=-90, le=90)
    lon: float | None = Field(default=None, ge=-180, le=180)


class Payload(_Position):
    text: str = Field(default="", max_length=LONGEST_TEXT)
    stream: Stream | None = None
    kind: str | None = Field(default=None, pattern=r"^[a-z_]{1,30}$")
    id: Name | None = None
    at: datetime | None = None
    until: datetime | None = None
    place: Name | None = None
    done: bool = False


class _OwnTracks(_Position):
    tst: datetime
    acc: float = 0
    inregions: list[Name] = Field(default_factory=list, max_length=20)
    event: Literal["enter", "leave"] | None = None
    desc: Name = ""


def _read(ws: Workspace, line: bytes, stream: Stream | None, received: datetime) -> Signal | None:
    """None for a message that is well formed but tells nothing, such as OwnTracks' housekeeping."""
    if len(line) > LONGEST_LINE:
        raise BadUsage("signals.too_large", limit=LONGEST_LINE)
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadUsage("signals.not_json")
    fields = {key: _tidied(key, value) for key, value in fields.items() if value is not None}
    try:
        if "_type" not in fields:
            return _signal(ws, Payload.model_validate(fields), stream, received)
        if fields["_type"] in ("location", "transition"):
            return _signal(ws, _from_owntracks(ws, _OwnTracks.model_validate(fields)), None, received)
    except ValidationError as error:
        first = error.errors()[0]
        key = "signals.bad_time" if first["type"].startswith("datetime") else "signals.bad_field"
        raise BadUsage(key, field=next(iter(first["loc"]), "text"), cause=first["msg"]) from None
    return None


def _tidied(key: str, value: object) -> object:
    """A phone's keyboard adds a capital and a space to what is typed in a shortcut."""
    if not isinstance(value, str):
        return value
    return value.strip().lower() if key in ("kind", "stream", "_type") else legible(value).strip()


def _from_owntracks(ws: Workspace, sent: _OwnTracks) -> Payload:
    if sent.event == "leave":
        return Payload(text=ws.t("signals.left", place=sent.desc), kind="place", place="", at=sent.tst)
    names = [*sent.inregions, *([sent.desc] if sent.event else []), *_places_at(ws, sent, sent.acc)]
    place = "\n".join(dict.fromkeys(filter(None, names)))[:200]
    return Payload(
        text=place.replace("\n", ", ") or ws.t("signals.nowhere"), kind="place", place=place, at=sent.tst
    )


def _places_at(ws: Workspace, position: _Position, accuracy: float = 0) -> list[str]:
    """The named places around a position, which is itself never stored. Too vague a position gives none."""
    if position.lat is None or position.lon is None:
        return []
    names = []
    for place in ws.settings.places:
        north = math.radians(position.lat - place.lat)
        east = math.radians((position.lon - place.lon + 180) % 360 - 180) * math.cos(math.radians(place.lat))
        if _EARTH_RADIUS * math.hypot(north, east) <= place.radius and accuracy <= 2 * place.radius:
            names.append(place.name)
    return names


def _signal(ws: Workspace, payload: Payload, stream: Stream | None, received: datetime) -> Signal:
    text = " ".join(payload.text.split())
    places = [*([payload.place] if payload.place else []), *_places_at(ws, payload)]
    kind = "place" if payload.kind == "location" else payload.kind
    if not text and (places or payload.lat is not None):
        text, kind = ", ".join(places) or ws.t("signals.nowhere"), kind or "place"
    elif kind == "place" and payload.place is None and not places:
        places = [text]
    if not text:
        raise BadUsage("signals.no_text")
    stream = payload.stream or stream or stream_of(kind or "")
    at = _moment(ws, payload.at, "at") or received
    kind = kind or _kind(text, stream, bool(places))
    is_dated = at > received or payload.until or kind in (*AMBIENT, "sleep")
    day = (None if is_dated else _announced(ws, text, at)) or ws.day_of(at)
    until = _moment(ws, payload.until, "until")
    # With no time of its own, the same text counts once a day; a place, once a minute.
    when = at.astimezone(UTC) if payload.at else f"{at:%F %R}" if kind == "place" else ws.day_of(at)
    return Signal(
        key="intake:" + digest(payload.id or f"{fold(text)} {when}"),
        stream=stream,
        kind=kind,
        text=text,
        source="intake",
        at=at,
        timed=True,
        day=day if stream == "context" or day > ws.day_of(received) else None,
        last_day=until and max(ws.day_of(until - timedelta(seconds=1)), day),
        detail="\n".join(places),
        resolved=payload.done,
    )


def _kind(text: str, stream: Stream, has_place: bool) -> str:
    if stream == "context":
        return "place" if has_place else "event"
    if stream == "received":
        return purchase_kind(text) or "other"
    return "wish" if is_wish(text) else "capture"


def _announced(ws: Workspace, text: str, at: datetime) -> date | None:
    """The coming day that a text announces, as in « Soirée le 31 octobre »."""
    found = find_dates(text, ws.day_of(at), ws.settings.language)
    return next((each.day for each in found if each.day and not each.past), None)


def _moment(ws: Workspace, moment: datetime | None, field: str) -> datetime | None:
    if moment and moment.year not in _YEARS:
        raise BadUsage("signals.bad_time", field=field)
    return moment.replace(tzinfo=ws.clock.zone) if moment and not moment.tzinfo else moment
