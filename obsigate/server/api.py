"""The HTTP API: one operation a route. Docstrings become the OpenAPI descriptions."""

import json
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response, Security, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from obsigate import __version__
from obsigate.base.errors import BadUsage
from obsigate.base.settings import Api
from obsigate.features.commitments.commitment import Ending
from obsigate.features.signals.intake import Payload
from obsigate.operations import (
    LONGEST_TEXT,
    assistant,
    briefing,
    cards,
    commitments,
    inbox,
    meetings,
    people,
    runs,
    signals,
)
from obsigate.operations.commitments import Direction
from obsigate.server.dispatcher import LONGEST_PAGE, Dispatcher, Page, page
from obsigate.server.gate import HEALTH, Failure, Gate, handle_failure

T = TypeVar("T")

Text = Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
router = APIRouter()

_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,5}\Z")
_SIGNAL = Payload.model_json_schema()
_SIGNALS_BODY = {
    "content": {
        "application/json": {"schema": {"anyOf": [_SIGNAL, {"type": "array", "items": _SIGNAL}]}},
        "application/x-ndjson": {"schema": {"type": "string"}},
    }
}


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewCommitment(_Body):
    text: Text
    person: Name
    direction: Direction
    due: Name | None = Field(default=None, description="An ISO date, or a day in words.")


class Closing(_Body):
    status: Ending = "done"
    reason: Text | None = None


class Capture(_Body):
    text: Text


class MeetingNote(_Body):
    note: str = Field(min_length=1, max_length=1000, description="A path in the vault, or a note's name.")


@dataclass(frozen=True)
class Health:
    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class Window:
    limit: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 100
    offset: Annotated[int, Query(ge=0)] = 0

    def on(self, everything: list[T]) -> Page[T]:
        return page(everything, self.limit, self.offset)


async def _dispatcher(request: Request) -> Dispatcher:
    dispatcher: Dispatcher = request.app.state.dispatcher
    return dispatcher


TheDispatcher = Annotated[Dispatcher, Depends(_dispatcher)]
Paging = Annotated[Window, Depends()]
Everything = Annotated[bool, Query(alias="all", description="Settled ones too.")]


@router.get("/people")
async def list_people(dispatcher: TheDispatcher, window: Paging) -> Page[people.PersonView]:
    """Everyone, by name."""
    return await dispatcher.run(lambda engine: window.on(people.list_people(engine)))


@router.get("/people/{id}")
async def get_person(dispatcher: TheDispatcher, id: str) -> people.PersonDetails:
    """One person, by id or name. `contacts` is always null."""
    return await dispatcher.run(people.get, id)


@router.get("/commitments")
async def list_commitments(
    dispatcher: TheDispatcher, window: Paging, everything: Everything = False, person: str | None = None
) -> Page[commitments.CommitmentView]:
    """Open commitments, overdue first."""
    return await dispatcher.read(
        lambda engine: window.on(commitments.list_commitments(engine, everything=everything, person=person))
    )


@router.post("/commitments", status_code=201)
async def propose_commitment(dispatcher: TheDispatcher, new: NewCommitment) -> cards.CardView:
    """Makes a card, or gives the one that already asked this. The commitment exists once it is approved."""
    return await dispatcher.run(
        assistant.propose_commitment, "api", new.text, new.person, new.direction, new.due
    )


@router.post("/commitments/{id}/close")
async def close_commitment(
    dispatcher: TheDispatcher, id: str, how: Closing | None = None
) -> commitments.CommitmentView:
    """Closes a commitment, by default as done."""
    closing = how or Closing()
    return await dispatcher.run(commitments.close, id, closing.status, closing.reason)


@router.get("/cards")
async def list_cards(
    dispatcher: TheDispatcher, window: Paging, everything: Everything = False
) -> Page[cards.CardView]:
    """Pending cards, due soonest first."""
    return await dispatcher.read(lambda engine: window.on(cards.list_cards(engine, everything=everything)))


@router.post("/cards/{id}/approve")
async def approve_card(dispatcher: TheDispatcher, id: str) -> cards.CardView:
    """For a card with options, give the id of the chosen option."""
    return await dispatcher.run(cards.approve, id)


@router.post("/cards/{id}/reject")
async def reject_card(dispatcher: TheDispatcher, id: str) -> cards.CardView:
    """The question is not asked again."""
    return await dispatcher.run(cards.reject, id)


@router.post("/meetings/prepare")
async def prepare_meeting(dispatcher: TheDispatcher, meeting: MeetingNote) -> meetings.PrepView:
    """Writes the meeting's prep note."""
    return await dispatcher.run(meetings.prepare, meeting.note)


@router.post("/meetings/minutes")
async def write_minutes(dispatcher: TheDispatcher, meeting: MeetingNote) -> meetings.MinutesView:
    """Writes the minutes into the meeting's note, and makes a card of each action."""
    return await dispatcher.run(meetings.minutes, meeting.note)


@router.get("/insights")
async def list_insights(dispatcher: TheDispatcher, window: Paging) -> Page[briefing.InsightView]:
    """Open insights, most pressing first."""
    return await dispatcher.run(lambda engine: window.on(briefing.list_insights(engine)))


@router.post("/insights/{id}/act")
async def act_on_insight(dispatcher: TheDispatcher, id: str) -> briefing.InsightView:
    """Takes the insight's action."""
    return await dispatcher.run(briefing.act_on_insight, id)


@router.post("/insights/{id}/dismiss")
async def dismiss_insight(dispatcher: TheDispatcher, id: str) -> briefing.InsightView:
    """The insight is not raised again."""
    return await dispatcher.run(briefing.dismiss_insight, id)


@router.get("/today")
async def get_today(dispatcher: TheDispatcher) -> briefing.Brief:
    """What the Today page holds."""
    return await dispatcher.run(briefing.brief)


@router.get("/runs/{id}")
async def get_run(dispatcher: TheDispatcher, id: str) -> runs.RunDetail:
    """A run, with its journal."""
    return await dispatcher.read(lambda engine: runs.show(engine, id))


@router.post("/capture", status_code=201)
async def capture(dispatcher: TheDispatcher, new: Capture) -> inbox.CaptureView:
    """Adds each line of the text to the inbox."""
    return await dispatcher.run(inbox.capture, new.text, "api")


@router.post("/voice/transcribe", status_code=202)
async def transcribe(dispatcher: TheDispatcher, file: UploadFile, response: Response) -> inbox.VoiceView:
    """Queues a voice note. Follow its run; once that is over, the same upload gives the transcript."""
    name = file.filename or "audio"
    with TemporaryDirectory() as folder:
        copy = Path(folder, "".join(["upload", *_EXTENSION.findall(name)]))
        with copy.open("wb") as stream:
            await run_in_threadpool(shutil.copyfileobj, file.file, stream)
        found = await dispatcher.run(inbox.transcribe, copy, name=name)
    if found.run:
        response.headers["Location"] = f"/api/runs/{found.run.id}"
    return found


@router.post("/signals", openapi_extra={"requestBody": _SIGNALS_BODY})
async def take_signals(dispatcher: TheDispatcher, request: Request) -> signals.IntakeReport | tuple[()]:
    """One signal, a list, JSON Lines, or an OwnTracks message, which is answered with an empty list."""
    body = await request.body()
    if not body.strip():  # OwnTracks sends that when a friend is deleted.
        return ()
    sent = _parsed(body)
    listed = sent if isinstance(sent, list) else [sent]
    lines = body.splitlines() if sent is None else list(map(signals.as_line, listed))
    report = await dispatcher.run(signals.take, lines)
    if report.refused and not (report.signals or report.ignored):
        raise BadUsage("api.invalid_signal", line=report.refused[0].line, cause=report.refused[0].message)
    return () if isinstance(sent, dict) and "_type" in sent else report


def _parsed(body: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return None


_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in (("4XX", "Refused"), ("5XX", "The vault or the state cannot be used"))
}


def create_app(dispatcher: Dispatcher, settings: Api, token: Callable[[], str]) -> FastAPI:
    app = FastAPI(
        title="ObsiGate",
        version=__version__,
        docs_url=None,  # Those pages load their scripts from the internet.
        redoc_url=None,
        redirect_slashes=False,
        responses=_FAILURES,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys((HTTPException, RequestValidationError), handle_failure),
    )
    app.state.dispatcher = dispatcher
    app.add_middleware(Gate, dispatcher, settings, token)
    app.get(HEALTH)(health)
    described = Security(HTTPBearer(auto_error=False))  # The gate is what checks it.
    app.include_router(router, prefix="/api", dependencies=[described])
    return app


async def health() -> Health:
    """The only route that needs no token."""
    return Health()
