"""A signal's neighbours, its score from 0 to 10 with a reason for each part, and the few that matter now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from obsigate.core.workspace import Workspace
from obsigate.features import changes, people
from obsigate.features.commitments import Commitment
from obsigate.features.signals.signal import (
    AMBIENT,
    LINK,
    PERSON,
    PURCHASES,
    TAG,
    Signal,
    is_telling,
    is_word,
    note_key,
)
from obsigate.language.text import lexicon, words
from obsigate.vault.escape import inert
from obsigate.vault.index import IndexedTask

LinkType = Literal["semantic_match", "causal_likely"]
Reason = tuple[str, dict[str, object]]

SAME_MATTER = "="  # stands for the shared term, in a link between two wordings of one matter
RARE = 30  # A word is rare while at most this many signals hold it within `HORIZON`.
HORIZON = timedelta(days=183)
MOST_LINKS, MOST_LINKS_OF_AN_EVENT = 16, 40
_OVERLAP_OF_ONE_MATTER = 0.6  # the share of their terms

_BASE = {"commitment": 4, "task": 3, "capture": 3, "event": 3, "brief": 0, **dict.fromkeys(AMBIENT, 1)}
_USUAL_BASE = 2
_LIFT = ((2, 7), (30, 6), (90, 4))  # (days away at most, points) for a linked event
_URGENCY = ((0, 3), (3, 2), (7, 1))  # the same for a signal's own date
_FADES_IN = 3  # days after an event; its effect halves on each
_ON_THE_MIND = timedelta(days=7)
_RECURS_WITHIN, _EACH_TIME, _ROUTINE = timedelta(days=30), 1.5, 7
_LONGEST_QUOTE = 80
_GOES_ON = lexicon("encore toujours tjs tjrs still again yet")

WORTH_A_LINE = 6  # the score that a signal must exceed to be shown
MOST_LINES, _CONSIDERED = 3, 200
_JUST_BEFORE = timedelta(days=2)


# Links. Every search has a limit, so that its cost does not grow with the store.


def link(ws: Workspace, signal: Signal) -> set[str]:
    """Link a new signal and index its terms. Returns its neighbours."""
    matches = _matches(ws, signal)
    for other, term in matches.items():
        add_link(ws, signal.id, other, "semantic_match", term)
    index_terms(ws, signal)
    return set(matches)


def index_terms(ws: Workspace, signal: Signal) -> None:
    query = "INSERT OR IGNORE INTO signal_terms SELECT value, ?, ? FROM json_each(?)"
    ws.store.execute(query, signal.at, signal.id, list(signal.terms))


def add_link(ws: Workspace, one: str, other: str, type: LinkType, term: str = "") -> None:
    """`term` is what a match shares, or the id of the cause."""
    query = "INSERT OR IGNORE INTO signal_links VALUES (?1, ?2, ?3, ?4), (?2, ?1, ?3, ?4)"
    ws.store.execute(query, one, other, type, term)


def unlink(ws: Workspace, signal: Signal) -> set[str]:
    """Returns those that were its neighbours."""
    others = {id for (id,) in ws.store.execute("SELECT other FROM signal_links WHERE signal = ?", signal.id)}
    for other in others:
        ws.store.execute("DELETE FROM signal_links WHERE signal = ? AND other = ?", other, signal.id)
    ws.store.execute("DELETE FROM signal_links WHERE signal = ?", signal.id)
    for term in signal.terms:
        query = "DELETE FROM signal_terms WHERE term = ? AND at = ? AND signal = ?"
        ws.store.execute(query, term, signal.at, signal.id)
    return others


def same_matter(ws: Workspace, signal: Signal) -> list[Signal]:
    query = "id IN (SELECT other FROM signal_links WHERE signal = ? AND term = ?)"
    return ws.store[Signal].where(query, signal.id, SAME_MATTER)


def holding(ws: Workspace, terms: list[str], limit: int) -> list[Signal]:
    """For each term, the newest signals that hold it."""
    query = "id IN (SELECT signal FROM signal_terms WHERE term = ? ORDER BY at DESC LIMIT ?)"
    found = (signal for term in terms for signal in ws.store[Signal].where(query, term, limit))
    return list({signal.id: signal for signal in found}.values())


def strength(term: str) -> float:
    """Sharing a person or a tag counts half, as they come up in many matters."""
    return 0.5 if term[:1] in (PERSON, TAG) else 1


def _matches(ws: Workspace, signal: Signal) -> dict[str, str]:
    """Each neighbour, with the term that links it best."""
    if signal.kind in ("music", "brief"):
        return {}
    most = MOST_LINKS_OF_AN_EVENT if signal.day and signal.kind not in AMBIENT else MOST_LINKS
    shared = defaultdict[str, list[str]](list)
    for term in filter(is_telling, signal.terms):
        for id in _holders(ws, signal, term, most // 2):
            shared[id].append(term)
    others = ws.store[Signal].where(
        """id IN (SELECT value FROM json_each(?)) AND kind != 'music'
        AND (ref = ? AND source = 'vault') IS NOT 1""",
        *(list(shared), signal.ref),
    )

    def is_same(other: Signal) -> bool:
        ours, theirs = signal.terms.keys(), other.terms.keys()
        return len(ours & theirs) >= _OVERLAP_OF_ONE_MATTER * len(ours | theirs)

    def rank(other: Signal) -> tuple[object, ...]:
        # A link between a coming event and an undated signal raises a score most, so it comes first.
        completes = bool(other.day and other.day >= ws.today) != bool(signal.day)
        weight = sum(map(strength, shared[other.id]))
        return completes, is_same(other), not other.resolved, weight, other.at, other.id

    def best_term(other: Signal) -> str:
        return max(shared[other.id], key=lambda term: (strength(term), term[0] == LINK, len(term)))

    kept = sorted(others, key=rank, reverse=True)[:most]
    return {other.id: SAME_MATTER if is_same(other) else best_term(other) for other in kept}


def _holders(ws: Workspace, signal: Signal, term: str, each_way: int) -> set[str]:
    """All the signals that hold a rare word, or the nearest in time that hold a person, link or tag."""
    query = "SELECT signal FROM signal_terms WHERE term = ? AND at BETWEEN ? AND ? ORDER BY at {} LIMIT ?"
    first, last = signal.at - HORIZON, signal.at + HORIZON
    if is_word(term):
        found = ws.store.rows(query.format("DESC"), term, first, last, RARE + 1)
        return {id for (id,) in found} if len(found) <= RARE else set()
    before = ws.store.rows(query.format("DESC"), term, first, signal.at, each_way)
    return {id for (id,) in (*before, *ws.store.rows(query.format("ASC"), term, signal.at, last, each_way))}


# A score is worked out from a signal and its neighbours alone


class Neighbour(NamedTuple):
    type: str
    term: str
    stream: str
    kind: str
    text: str
    resolved: bool
    seen: date
    day: date | None
    last_day: date | None


def rescore(ws: Workspace, ids: Iterable[str]) -> None:
    """Store new scores. One that time alone may change is marked to be worked out again tomorrow."""
    query = "UPDATE signals SET score = ?, reasons = ?, review_on = ? WHERE id = ?"
    for signal in ws.store[Signal].where("id IN (SELECT value FROM json_each(?))", list(ids)):
        around = _neighbours(ws, signal)
        points, why = _score(ws, signal, around)
        is_current = signal.day and _fading(ws.today, signal.last_day or signal.day)
        review_on = ws.today + timedelta(days=1) if (around or is_current) and not signal.resolved else None
        ws.store.execute(query, round(min(points, 10), 1), why, review_on, signal.id)


def reasons(ws: Workspace, signal: Signal) -> list[str]:
    """In words, as plain text. The first says what the signal is."""
    kinds = ws.t.entry("signals.kinds")
    worded = []
    for key, fields in signal.reasons:
        day = fields.get("day") and ws.spelled(date.fromisoformat(fields["day"]))
        what = kinds.get(signal.kind) or kinds[signal.stream]
        worded.append(ws.t(f"signals.reasons.{key}", **{**fields, "day": day, "what": what}))
    return worded


def _score(ws: Workspace, signal: Signal, around: list[Neighbour]) -> tuple[float, list[Reason]]:
    if signal.resolved:
        return 0, [("base", {}), ("fulfilled" if signal.kind == "wish" else "resolved", {})]
    base = float(_BASE.get(signal.kind, _USUAL_BASE))
    if signal.stream == "context" and signal.day and (signal.last_day or signal.day) < ws.today:
        return base * _fading(ws.today, signal.last_day or signal.day), [("base", {}), ("over", {})]
    lifts = [] if signal.kind in AMBIENT else [*_urgency(ws.today, signal), *_lifts(ws.today, signal, around)]
    points = base + sum(points for points, _ in lifts)
    why: list[Reason] = [("base", {}), *(reason for _, reason in lifts)]
    if (times := _times(ws, signal, around)) > 1:
        return points * _EACH_TIME ** (times - 1), [*why, ("recurs", {"count": times})]
    return points, why


def _urgency(today: date, signal: Signal) -> Iterator[tuple[float, Reason]]:
    is_due = signal.kind in ("task", "commitment")
    if signal.day and (is_due or signal.kind == "event") and (points := _step(_URGENCY, signal.day - today)):
        key = "soon" if not is_due else "overdue" if signal.day < today else "due"
        yield points, (key, {"day": signal.day.isoformat()})


def _lifts(today: date, signal: Signal, around: list[Neighbour]) -> Iterator[tuple[float, Reason]]:
    """The points that neighbours add. Only the strongest of each sort counts, so weak ones never add up."""
    # A sentence of a diary shares words with everything, so it gains only half. So does a context signal.
    share = 0.5 if (signal.source, signal.kind) == ("vault", "note") or signal.stream == "context" else 1
    matches = [each for each in around if each.type == "semantic_match" and not each.resolved]
    others = [each for each in matches if each.term != SAME_MATTER or each.stream != signal.stream]
    best = max(others, key=lambda each: _pull(today, each), default=None)
    if best and best.day and (pull := _pull(today, best)):
        key = "event" if (best.last_day or best.day) >= today else "past_event"
        if shared := signal.terms.get(best.term):
            key += "_sharing"
        fields = {"other": _quote(best), "day": best.day.isoformat(), "shared": shared, "kind": best.kind}
        yield share * pull, (key, dict(fields))
    recent = [each for each in others if today - _ON_THE_MIND <= each.seen <= today and not each.day]
    if thought := [each for each in recent if each.stream == "produced" and strength(each.term) == 1]:
        latest = max(thought, key=lambda each: each.seen)
        yield share, ("asked" if latest.kind == "question" else "written", {"other": _quote(latest)})
    if causes := [
        each for each in around if each.type == "causal_likely" and each.seen >= today - _ON_THE_MIND
    ]:
        yield 1, ("causal", {"other": _quote(causes[0])})


def _pull(today: date, other: Neighbour) -> float:
    """The points that a dated neighbour gives: the more, the nearer its day."""
    if other.day is None:
        return 0
    weight = 0.25 if other.kind in (*AMBIENT, "sleep") else 1 if other.stream == "context" else 0.5
    nearness = _step(_LIFT, other.day - today) * _fading(today, other.last_day or other.day)
    return weight * strength(other.term) * nearness


def _times(ws: Workspace, signal: Signal, around: list[Neighbour]) -> int:
    """On how many recent days the matter came up, since it was last settled."""
    if signal.stream == "context" or signal.kind in PURCHASES:
        return 1
    twins = [each for each in around if each.term == SAME_MATTER and each.stream != "context"]
    since = max([ws.today - _RECURS_WITHIN, *(each.seen for each in twins if each.resolved)])
    days = {day for day in (ws.day_of(signal.at), *(each.seen for each in twins)) if day > since}
    # A line that a template puts in each daily note is the same to the letter, and so is a habit.
    is_copied = all(each.text == signal.text for each in twins)
    is_routine = signal.source == "vault" and signal.kind == "note" and (is_copied or len(days) > _ROUTINE)
    return 1 if is_routine or ws.day_of(signal.at) <= since else len(days)


def _step(scale: tuple[tuple[int, int], ...], away: timedelta) -> float:
    return next((points for days, points in scale if away.days <= days), 0)


def _fading(today: date, last_day: date) -> float:
    days = max((today - last_day).days, 0)
    return 0.5**days if days <= _FADES_IN else 0


def _quote(other: Neighbour) -> str:
    text = other.text
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rpartition(" ")[0] + "…"


def _neighbours(ws: Workspace, signal: Signal) -> list[Neighbour]:
    """The linked signals that can change its score, today or later. Its causes can, but not its effects."""
    rows = ws.store.execute(
        """SELECT type, term, stream, kind, text, resolved, at, day, last_day
        FROM signal_links JOIN signals ON id = other
        WHERE signal = ?1 AND (type = 'semantic_match' OR term = other) AND (
            coalesce(last_day, day) >= ?2 OR at >= ?3 AND (stream = 'produced' OR term = other)
            OR term = ?4 AND at >= ?5
        ) ORDER BY at, text""",
        *(signal.id, ws.today - timedelta(days=_FADES_IN), ws.at(ws.today - _ON_THE_MIND)),
        *(SAME_MATTER, ws.at(ws.today - _RECURS_WITHIN)),
    )
    found = []
    for *columns, at, day, last in rows:
        days = [each and date.fromisoformat(each) for each in (day, last)]
        found.append(Neighbour._make([*columns, ws.day_of(datetime.fromisoformat(at)), *days]))
    return found


# What scores are for: ordering the day's list, and choosing the lines of "What matters"


def task_score(ws: Workspace, task: IndexedTask) -> float:
    return _stored_score(ws, note_key(task.path, "task", task.description))


def commitment_score(ws: Workspace, commitment: Commitment) -> float:
    return _stored_score(ws, f"commitment:{commitment.id}")


def _stored_score(ws: Workspace, key: str) -> float:
    found = ws.store.rows("SELECT score FROM signals WHERE key = ?", key)
    return found[0][0] if found else 0


def lines(ws: Workspace, path: str) -> list[str]:
    """One line for each matter, leaving out what Today shows elsewhere and what a card has answered."""
    best = ws.store[Signal].where(
        """score > ? AND stream != 'context' AND kind NOT IN ('commitment', 'question')
        AND (kind != 'task' OR day IS NULL) AND NOT EXISTS (
            SELECT 1 FROM cards WHERE origin_ref = signals.ref AND origin_quote = signals.text
            AND +status IN ('approved', 'rejected')
        ) ORDER BY score DESC, at DESC LIMIT ?""",
        *(WORTH_A_LINE, _CONSIDERED),
    )
    shown, told = list[str](), set[str]()
    for signal in best:
        why = signal.id not in told and _why_it_matters(ws, signal)
        if why and not people.names_someone_frozen(ws, signal.text):
            source = f" ({ws.link(signal.ref, path)})" if signal.source == "vault" and signal.ref else ""
            shown.append("- " + ws.t("signals.because", text=inert(signal.text) + source, why=inert(why)))
            told |= {each.id for each in same_matter(ws, signal)}
        if len(shown) == MOST_LINES:
            break
    return shown


def _why_it_matters(ws: Workspace, signal: Signal) -> str | None:
    """A high score is not enough: notes share words and repeat themselves for no reason."""
    why = dict(signal.reasons)
    is_noted = signal.source == "vault" and signal.kind in ("note", "task")
    coming = why.get("event") or why.get("event_sharing") or {}
    if coming.get("kind") == "event":
        day = date.fromisoformat(coming["day"])
        if not is_noted or (day - ws.today <= _JUST_BEFORE and _is_to_bring_up(ws, signal, coming["shared"])):
            return ws.t("signals.reasons.event", other=coming["other"], day=ws.spelled(day))
    # A task that comes back each day was only carried over, which is a detector's business.
    goes_on = signal.kind == "note" and not _GOES_ON.isdisjoint(words(signal.text))
    if "recurs" in why and (goes_on or not is_noted):
        return ws.t("signals.reasons.recurs", **why["recurs"])
    return None


def _is_to_bring_up(ws: Workspace, signal: Signal, shared: str | None) -> bool:
    """An open task that has a name in common with the event, and that no note says is over."""
    is_a_word = shared and (shared.islower() or (signal.text.startswith(shared) and " " not in shared))
    tasks = ws.index.alike(signal.text, open=True) if signal.kind == "task" and not is_a_word else []
    return any(not changes.is_in_question(ws, task) for task in tasks)
