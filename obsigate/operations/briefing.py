"""What ObsiGate has to tell: the day's briefing, the insights, and answers to questions."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Self

from obsigate.base.errors import BadUsage, NotFound
from obsigate.blocks import bare_id
from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.engine.engine import Engine
from obsigate.engine.process import is_running
from obsigate.features import insights, models, signals, today
from obsigate.features.answers import answers, ledger
from obsigate.features.answers.digest import Digest, Entry, search
from obsigate.features.insights import KIND, DetectorView, standing, tuning
from obsigate.features.people import frozen_names
from obsigate.features.today import Section
from obsigate.operations import checked_text
from obsigate.vault.escape import as_typed

LONGEST_TOPIC = 1000


@dataclass(frozen=True)
class Brief:
    day: date
    evening: bool
    sections: list[Section]
    text: str  # all of it, as Markdown


def brief(engine: Engine) -> Brief:
    """What Today holds."""
    with engine.change() as ws:
        signals.asked(ws, "brief")
    return Brief(ws.today, today.is_evening(ws), *today.briefing(ws))


@dataclass(frozen=True)
class InsightView:
    id: str
    detector: str
    object: str
    evidence: str
    action: str
    path: str | None
    status: str

    @classmethod
    def of(cls, ws: Workspace, card: Card) -> Self:
        action = as_typed(insights.action(ws, card))
        evidence = card.origin_quote or ""
        return cls(card.id, card.detector or "", card.text, evidence, action, card.origin_ref, card.status)


def list_insights(engine: Engine) -> list[InsightView]:
    """The open insights, most pressing first, after every detector has run."""
    with engine.change() as ws:  # A full pass, as the daemon runs some detectors only once a day.
        pass
    return [InsightView.of(ws, card) for card in insights.still_open(ws)]


def act_on_insight(engine: Engine, id: str) -> InsightView:
    with engine.change() as ws:
        return InsightView.of(ws, cards.approve(ws, _insight(ws, id)))


def dismiss_insight(engine: Engine, id: str) -> InsightView:
    with engine.change() as ws:
        return InsightView.of(ws, cards.reject(ws, _insight(ws, id)))


def list_detectors(engine: Engine) -> list[DetectorView]:
    ws = engine.current()
    return [standing(ws, name) for name in tuning.default_thresholds(ws)]


def reset_detector(engine: Engine, name: str) -> DetectorView:
    with engine.change() as ws:
        tuning.take_back(ws, name, "raised")
    return standing(ws, name)


def resume_detector(engine: Engine, name: str) -> DetectorView:
    with engine.change() as ws:
        tuning.take_back(ws, name, "suspended")
    return standing(ws, name)


def _insight(ws: Workspace, id: str) -> Card:
    card = ws.store[Card].get(bare_id(id))
    if card is None or card.kind != KIND:
        raise NotFound("insights.unknown_insight", id=id)
    return card


@dataclass(frozen=True)
class Citation:
    number: int
    text: str
    ref: str | None


@dataclass(frozen=True)
class AnswerView:
    answer: str | None  # None if neither the ledger nor a model gave one
    citations: list[Citation]
    context: Digest
    from_ledger: bool = False


def context(engine: Engine, topic: str) -> Digest:
    ws, topic = _take_question(engine, topic)
    listing = ledger.answer(ws, topic) if topic.endswith("?") else None
    return listing.found if listing and listing.found.entries() else search(ws, topic)


def look_up(engine: Engine, question: str) -> AnswerView:
    """As `ask`, but never through a model."""
    ws, question = _take_question(engine, question)
    if (listing := ledger.answer(ws, question)) is None:
        return AnswerView(None, [], search(ws, question))
    citations = [Citation(n, each.text, each.ref) for n, each in enumerate(listing.found.entries(), 1)]
    lines = [listing.heading, *(f"- {each.text} [{each.number}]" for each in citations)]
    return AnswerView("\n".join(lines), citations, listing.found, from_ledger=True)


def ask(engine: Engine, question: str, tell: Callable[[str], None] = lambda sentence: None) -> AnswerView:
    """`tell` is given each sentence as soon as it has been checked."""
    if (view := look_up(engine, question)).from_ledger:
        return view
    found, ws = view.context, engine.read()
    sources: list[Entry] = found.entries()
    model, said = models.model(ws), []
    if model and sources and not frozen_names(ws).is_in(question):
        with model.run("ask"):
            for sentence in answers.answer(model, found.topic, sources, ws.today, ws.t):
                said.append(sentence)
                tell(sentence)
    numbers = answers.cited(" ".join(said))
    citations = [Citation(n, each.text, each.ref) for n, each in enumerate(sources, 1) if n in numbers]
    return AnswerView(" ".join(said) or None, citations, found)


def _take_question(engine: Engine, text: str) -> tuple[Workspace, str]:
    """Check a question, and keep it as a signal, which the pages take into account at their next pass."""
    if len(text := checked_text(text)) > LONGEST_TOPIC:
        raise BadUsage("commands.text_too_long", limit=LONGEST_TOPIC)
    ws = engine.read() if is_running(engine.ws.state) else engine.current()
    with engine.locked(), ws.store.transaction():
        signals.asked(ws, "question", text)
    return ws, text
