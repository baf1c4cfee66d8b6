"""The user's own assistant as a second reader: the lines that gave no card, and what it finds in them.

Its claims go through the same grounding as a model's, and can only make cards.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from obsigate.core.cards.card import GONE
from obsigate.core.workspace import Workspace
from obsigate.features import changes, commitments, findings
from obsigate.features.people import frozen_names
from obsigate.language.dates import find_dates
from obsigate.language.reader import ME, Context, Finding, Segment, segments, tokenize
from obsigate.language.reader.changes import Outcome
from obsigate.language.reader.grounding import Assertion, Dropped, ground, locate
from obsigate.language.reader.parties import Cast
from obsigate.vault.index.privacy import private_text

ORIGIN = "mcp"
DETECTOR = "assistant"
LONGEST_LINE = 1000


@dataclass(frozen=True)
class UnansweredLine:
    note: str
    line: int
    day: date
    text: str
    above: list[str]  # its headings and parent bullets
    speaker: str | None  # who says "I": `me` for the user
    people: list[str]


def without_card(ws: Workspace, since: date) -> list[UnansweredLine]:
    """The lines written since that day that hold a person or a date. Newest first."""
    saved = ws.at(since).timestamp()
    paths = [note.path for note in ws.index.notes(None, since, ws.today)]
    paths += [*ws.index.last_changed("person", saved), *ws.index.last_changed("project", saved)]
    frozen, erased = frozen_names(ws), ws.erased
    lines = [
        line
        for path in dict.fromkeys(paths)
        for line in _unanswered(ws, path, since)
        if not frozen.is_in(whole := " ".join([path, line.text, *line.above, *line.people]))
        and not erased.is_in(whole)
    ]
    return sorted(lines, key=lambda line: line.day, reverse=True)


def propose_finding(ws: Workspace, path: str, claim: Assertion) -> list[Card]:
    finding = _grounded(ws, path, claim)
    if finding.is_checkbox:
        raise BadUsage("assistant.already_a_task", path=path, line=finding.line)
    drafts = findings.cards_for(ws, finding, _origin(path, finding), detector=DETECTOR)
    if not drafts:
        raise BadUsage("assistant.not_the_users")
    return [_propose(ws, each) for each in drafts]


def _propose(ws: Workspace, new: Card) -> Card:
    """A sure card of the rules stands. If the assistant disagrees on who owes whom, its own is a maybe."""
    card = cards.propose(ws, new)
    if card.is_open and card.direction != new.direction and new.direction:
        key = f"second opinion:{card.id}:{new.direction}"
        return cards.propose(ws, replace(new, maybe=True, key=key, gist={}))
    return card


def propose_change(ws: Workspace, id: str, path: str, act: Outcome, quote: str) -> Card:
    commitment, finding = commitments.find(ws, id), _grounded(ws, path, Assertion(act, quote))
    if commitment.status != "open":
        raise Problem("requests.already_closed", id=commitment.id)
    if not finding.is_sure:
        raise BadUsage("assistant.dropped.doubt", path=path)
    if finding.day and finding.day < commitment.made_on:
        raise BadUsage("assistant.older_than_promise", path=path, day=commitment.made_on)
    due = finding.deadline.day if finding.deadline and act == "moved" else None
    if act == "moved" and due in (None, commitment.due):
        raise BadUsage("assistant.no_new_date")
    if card := changes.offer(ws, commitment, act, _origin(path, finding), due):
        return card
    raise BadUsage("assistant.changed_since", id=commitment.id)


def follow_quotes(ws: Workspace) -> None:
    """Like any card, one of these expires when its sentence goes."""
    touched = {*ws.changes.changed, *ws.changes.removed}
    for card in ws.store[Card].where("status = 'pending' AND origin_type = ? AND origin_line", ORIGIN):
        if card.origin_ref in touched and card.origin_ref and card.origin_quote:
            try:
                left = _read(ws, card.origin_ref)[0] if ws.index.note(card.origin_ref) else []
            except Problem:  # Unreadable means unchanged.
                continue
            if not any(locate(card.origin_quote, left)):
                cards.expire(ws, card, GONE)


def _read(ws: Workspace, path: str) -> tuple[list[Segment], Context]:
    source = findings.source_of(ws, path)
    return segments(private_text(source.text), source.context), source.context


def _unanswered(ws: Workspace, path: str, since: date) -> Iterator[UnansweredLine]:
    try:
        found, context = _read(ws, path)
    except Problem:  # The index has reported it.
        return
    quotes = [each.origin_quote for each in ws.store[Card].where("origin_ref = ?", path) if not each.is_gone]
    answered = {each.segment.line for quote in quotes if quote for each in locate(quote, found)}
    for each in found:
        is_known = each.box or each.role == "attendees" or each.line in answered
        if is_known or each.day is None or each.day < since:
            continue
        text = " ".join(each.text.split())[:LONGEST_LINE]
        tokens = Cast(context, each.attendees).mark(text, tokenize(text, None, context.language)[0])
        named = [*(token.party for token in tokens), *each.owners, each.about]
        people = [name for name in dict.fromkeys(named) if name and name != ME]
        if people or each.due or any(mention.day for mention in find_dates(text, each.day, context.language)):
            yield UnansweredLine(path, each.line, each.day, text, list(each.above), each.speaker, people)


def _grounded(ws: Workspace, path: str, claim: Assertion) -> Finding:
    if ws.index.note(path) is None:
        raise NotFound("assistant.unknown_note", path=path)
    found, context = _read(ws, path)
    # "She" may be named in the line above.
    line = next((each.segment.line for each in locate(claim.quote, found)), 0)
    before = next((each.text for each in reversed(found) if each.line < line), "")
    finding = ground(claim, found, context, before)
    if isinstance(finding, Dropped):
        raise BadUsage(f"assistant.dropped.{finding}", path=path)
    whole = " ".join([path, finding.quote, *finding.who, finding.to or ""])
    if frozen_names(ws).is_in(whole) or ws.erased.is_in(whole):
        raise BadUsage("assistant.left_alone")
    return finding


def _origin(path: str, finding: Finding) -> Origin:
    return Origin(ORIGIN, path, finding.line, finding.quote, finding.day)
