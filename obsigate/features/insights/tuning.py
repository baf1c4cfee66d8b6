"""Measuring each detector. One that is seldom accepted gets a higher threshold, then an offer to stop it."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date
from typing import ClassVar, Literal

from obsigate.base.errors import NotFound, Problem
from obsigate.base.i18n import Catalogue
from obsigate.core import cards, edits
from obsigate.core.cards import REPEAT, Card, CardData, CardKind, Event, Origin
from obsigate.core.cards.queue import OPEN_AT_ONCE, SOONEST_FIRST
from obsigate.core.workspace import Workspace
from obsigate.features.commitments import detection
from obsigate.features.commitments.detection import PROMISES, TODOS
from obsigate.features.insights.detector import KIND, data_of, detectors
from obsigate.store import new_id

Outcome = Literal["accepted", "rejected", "ignored"]

MEASURED = (PROMISES, TODOS)  # the detectors that read notes, besides those of insights
IGNORED_AFTER = 3  # days on which the user was active
RESOLVED = "resolved"  # the reason of an expiry when the user dealt with the cause by hand
Change = Literal["raised", "suspended"]

SAMPLE = 20
RAISE_UNDER = 0.2
SUSPEND_UNDER = 0.1

log = logging.getLogger(__name__)


# What became of each thing that a detector raised


@dataclass
class Emission:
    """One card that a detector raised."""

    TABLE: ClassVar[str] = "emissions"
    card_id: str
    detector: str
    object: str
    state: str
    active_days: int = 0
    last_active: date | None = None
    outcome: Outcome | None = None
    rank: int | None = None  # the order in which emissions got their outcome


def follow_card(ws: Workspace, card: Card, event: Event) -> None:
    table = ws.store[Emission]
    if event == "proposed":
        is_measured = card.detector in MEASURED and card.kind != "person" and not card.maybe
        if card.detector and (card.kind == KIND or is_measured):
            data = data_of(card)
            table.put(Emission(card.id, card.detector, data.get("object", ""), data.get("state", "")))
        return
    if emission := table.get(card.id):
        if event == "approved" or (event == "expired" and card.reason == RESOLVED):
            _settle(ws, emission, "accepted")
        elif event == "rejected":
            _settle(ws, emission, "rejected")
        elif event == "expired" and card.reason == REPEAT:  # It was never shown.
            table.delete(card.id)
        elif event == "undone":
            table.put(Emission(card.id, emission.detector, emission.object, emission.state))


def notice_activity(ws: Workspace) -> None:
    """Only days on which the user is seen count against a detector: absence is not ignoring."""
    changed = [] if ws.changes.everything else ws.changes.changed
    if ws.gestured or not all(edits.is_as_we_wrote_it(ws, path) for path in changed):
        _count_active_day(ws)


def last_rank(ws: Workspace) -> int:
    return int(ws.store.execute("SELECT coalesce(max(rank), 0) FROM emissions").fetchone()[0])


def _count_active_day(ws: Workspace) -> None:
    # A card that waits for its turn in the queue has not been seen, so it cannot have been ignored.
    waiting = "SELECT id FROM cards WHERE status = 'pending' AND later_until IS NULL AND kind"
    seen = ws.store[Emission].where(
        f"""outcome IS NULL AND last_active IS NOT ?1 AND card_id IN (
            {waiting} = ?2 UNION ALL SELECT * FROM ({waiting} != ?2 {SOONEST_FIRST} LIMIT ?3))""",
        *(ws.today, KIND, OPEN_AT_ONCE),
    )
    for emission in seen:
        emission.active_days, emission.last_active = emission.active_days + 1, ws.today
        _settle(ws, emission, "ignored" if emission.active_days >= IGNORED_AFTER else None)


def _settle(ws: Workspace, emission: Emission, outcome: Outcome | None) -> None:
    emission.outcome, emission.rank = outcome, last_rank(ws) + 1 if outcome else None
    ws.store[Emission].put(emission)


# Adjustments


class _Suspension(CardData, total=False):
    detector: str
    accepted: int


@dataclass(kw_only=True)
class Adjustment:
    TABLE: ClassVar[str] = "adjustments"
    id: str = field(default_factory=new_id)
    detector: str
    change: Change
    day: date
    accepted: int  # of the sample that led to it
    after: int  # the rank from which the next sample is drawn
    undone: bool = False
    version: int = 0


def default_thresholds(ws: Workspace) -> dict[str, int]:
    """Of every detector that is measured, as the settings have them."""
    built_in = {name: detector.threshold for name, detector in detectors(ws).items()}
    built_in |= dict.fromkeys(MEASURED, 0)
    return {name: ws.settings.insights.thresholds.get(name, value) for name, value in built_in.items()}


def threshold(ws: Workspace, name: str) -> int:
    default = default_thresholds(ws)[name]
    return raised(default) if in_force(ws, name, "raised") else default


def raised(default: int) -> int:
    return max(default * 2, 1)


def in_force(ws: Workspace, name: str, change: Change) -> Adjustment | None:
    return ws.store[Adjustment].first("NOT undone AND detector = ? AND change = ?", name, change)


def adjustments(ws: Workspace) -> list[Adjustment]:
    """Those in force."""
    return ws.store[Adjustment].where("NOT undone ORDER BY rowid")


def adjustment(ws: Workspace, id: str) -> Adjustment | None:
    return ws.store[Adjustment].get(id)


def review(ws: Workspace) -> None:
    known = default_thresholds(ws)
    unknown = ws.settings.insights.thresholds.keys() - known.keys()
    ws.warnings.report(
        "thresholds",
        *(Problem("insights.unknown_threshold", name=name, names=", ".join(known)) for name in unknown),
    )
    for name in known:
        after = _sample_start(ws, name)
        query = "SELECT outcome FROM emissions WHERE +detector = ? AND rank > ? ORDER BY rank DESC LIMIT ?"
        sample = ws.store.rows(query, name, after, SAMPLE)
        accepted = sample.count(("accepted",))
        if len(sample) < SAMPLE or in_force(ws, name, "suspended"):
            continue
        if not in_force(ws, name, "raised"):
            if accepted < RAISE_UNDER * SAMPLE:
                _adjust(ws, name, "raised", accepted)
        elif accepted < SUSPEND_UNDER * SAMPLE:
            data = _Suspension(detector=name, accepted=accepted)
            text, key = _question(ws, data), f"suspend:{name}:{after}"
            cards.propose(ws, cards.draft("suspend", text, Origin("detector"), key=key, data=data))


def take_back(ws: Workspace, name: str, change: Change) -> None:
    """Reset a threshold or resume a detector, which is then judged on a fresh sample."""
    known = default_thresholds(ws)
    if name not in known:
        raise NotFound("insights.unknown_detector", name=name, names=", ".join(known))
    if adjustment := in_force(ws, name, change):
        set_undone(ws, adjustment, True)


def set_undone(ws: Workspace, adjustment: Adjustment, undone: bool) -> None:
    name = adjustment.detector
    if not undone and in_force(ws, name, adjustment.change):
        return
    after = last_rank(ws)
    ws.store[Adjustment].put(replace(adjustment, undone=undone, after=after, version=adjustment.version + 1))
    log.info("Detector %s: %s%s", name, "no longer " if undone else "", adjustment.change)
    for card in ws.store[Card].where("status = 'pending' AND kind = 'suspend'"):
        if card.data_as(_Suspension)["detector"] == name:
            cards.expire(ws, card, "reset")
    if name in MEASURED:
        detection.read_again(ws)


def admit_promises(ws: Workspace, name: str) -> int | None:
    """How many signs a promise or a to-do needs to get a card. None while its detector is suspended."""
    if name not in MEASURED:
        return 0
    return None if in_force(ws, name, "suspended") else threshold(ws, name)


def _sample_start(ws: Workspace, name: str) -> int:
    query = "SELECT coalesce(max(after), 0) FROM adjustments WHERE detector = ?"
    return int(ws.store.rows(query, name)[0][0])


def _adjust(ws: Workspace, name: str, change: Change, accepted: int) -> Adjustment:
    log.info("Detector %s: %s, with %d accepted of %d", name, change, accepted, SAMPLE)
    after = last_rank(ws)
    return ws.store[Adjustment].put(
        Adjustment(detector=name, change=change, day=ws.today, accepted=accepted, after=after)
    )


def _question(ws: Workspace, data: _Suspension) -> str:
    title = ws.t(f"insights.{data['detector']}.title")
    return ws.t("insights.suspend", title=title, count=data["accepted"], sample=SAMPLE)


def _suspend(ws: Workspace, card: Card) -> str:
    data = card.data_as(_Suspension)
    return _adjust(ws, data["detector"], "suspended", data["accepted"]).id


def _resume(ws: Workspace, card: Card) -> bool:
    if adjustment := ws.store[Adjustment].get(card.result_id):
        set_undone(ws, adjustment, True)
    return True


SUSPEND = CardKind(
    "suspend",
    lambda ws, card, path: _question(ws, card.data_as(_Suspension)),
    _suspend,
    _resume,
    result=lambda ws, card, path: ws.page_link("control", path),
)


# Where a detector stands


@dataclass(frozen=True)
class DetectorView:
    name: str
    state: str
    threshold: int
    emitted: int
    accepted: int
    rejected: int
    ignored: int
    rate: float | None  # the accepted share of those that are settled


def standing(ws: Workspace, name: str) -> DetectorView:
    query = "SELECT outcome, count(*) FROM emissions WHERE detector = ? GROUP BY outcome"
    counts = Counter[str | None](dict(ws.store.rows(query, name)))
    settled = counts.total() - counts[None]
    return DetectorView(
        name,
        "suspended" if in_force(ws, name, "suspended") else "active",
        threshold(ws, name),
        counts.total(),
        counts["accepted"],
        counts["rejected"],
        counts["ignored"],
        round(counts["accepted"] / settled, 2) if settled else None,
    )


def in_words(t: Catalogue, view: DetectorView) -> str:
    """What is zero is left out."""
    words = [t(f"insights.standing.{view.state}")]
    if view.threshold:
        threshold = t(f"insights.{view.name}.threshold", count=view.threshold)
        words.append(t("insights.standing.threshold", threshold=threshold))
    if view.emitted:
        counts = {name: getattr(view, name) for name in ("emitted", "accepted", "rejected", "ignored")}
        words.append(", ".join(t(f"insights.standing.{name}", count=n) for name, n in counts.items() if n))
    if view.rate is not None:
        words.append(t("insights.standing.rate", percent=round(view.rate * 100)))
    return " · ".join(words)
