"""The minutes and the follow-up message, as blocks in the meeting's note. The user may correct both."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from obsigate.base.errors import Problem
from obsigate.blocks import Block
from obsigate.core import cards
from obsigate.core.cards import Card, Origin
from obsigate.core.cards.wording import with_due
from obsigate.core.parts import Page, View
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, followups, people
from obsigate.features.followups.drafts import accounts
from obsigate.features.meetings import kinds
from obsigate.features.meetings.meeting import Content, Point, WriteUp, with_note
from obsigate.language.links import without_links
from obsigate.language.reader import ME, stems
from obsigate.store import digest
from obsigate.vault.escape import as_typed, guarded, inert
from obsigate.vault.markers import find_spans
from obsigate.vault.names import file_name

_TO_SHOW = "to_show = 1 OR message_to_show = 1"


def pages(ws: Workspace) -> Iterator[Page]:
    for record in ws.store[WriteUp].where(_TO_SHOW):
        if record.to_show:
            yield Page(record.block, partial(_minutes, record), host=record.path)
        if record.message_to_show and _has_a_message(ws, record):
            yield Page(record.message_block, partial(_message, record), host=record.path)


def note_shown(ws: Workspace) -> None:
    """Mark each block that now holds what it should, so that it is not written again."""
    for record in ws.store[WriteUp].where(_TO_SHOW):
        with suppress(Problem):
            text = ws.vault.note(record.path, own_blocks=True).body
            held = {span.name: text[span.start : span.end].split("\n")[1:-1] for span in find_spans(text)}
            minutes, message = held.get(record.block, []), held.get(record.message_block, [])
            has_a_message = _has_a_message(ws, record)
            if record.material:
                record.to_show &= not _holds(minutes, _minutes(record, ws))
            else:  # The write-up was undone, so the block is to be emptied.
                record.to_show &= ws.t("meetings.minutes.hint") in minutes
            record.message_to_show &= has_a_message and not _holds(message, _message(record, ws))
            ws.store[WriteUp].put(record)


def _holds(written: list[str], block: Block) -> bool:
    wanted = [guarded(line) for line in (*block.intro, *block.outro) if line]
    quoted = sum(line.startswith(">") for line in written)  # too many if an older message was longer
    return [line for line in written if line in wanted] == wanted and quoted <= len(wanted)


# The minutes


def _minutes(record: WriteUp, ws: Workspace, _: View | None = None) -> Block:
    if not record.material:
        return Block()
    minutes = _Minutes(ws, record.minutes, record.path)
    lines: list[str] = []
    for file in minutes.content.recordings:
        lines += [ws.t("meetings.minutes.not_transcribed", file=ws.link(file, record.path)), ""]
    for role, title in minutes.content.sections:
        if role != "followup":
            entries = minutes.section(role, title) or [ws.t("meetings.minutes.nothing")]
            lines += [f"### {inert(title)}", "", *entries, ""]
    if minutes.content.doubts:
        lines += [ws.t("meetings.minutes.doubts", count=minutes.content.doubts), ""]
    intro = [f"## {ws.t('meetings.minutes.title')}", "", ws.t("meetings.minutes.hint")]
    return Block(intro, outro=lines[:-1])


class _Minutes:
    def __init__(self, ws: Workspace, content: Content, path: str) -> None:
        self.ws, self.content, self.path = ws, content, path

    def section(self, role: str, title: str) -> list[str]:
        content = self.content
        match role:
            case "participants":
                return [f"- {self._person(each.name)}" for each in with_note(self.ws, self.path).participants]
            case "decisions":
                return [line for each in content.decisions for line in self._entry(self._words(each), each)]
            case "actions" | "clarify":
                actions = [each for each in content.actions if (each.owner is None) == (role == "clarify")]
                return [line for each in actions for line in self._entry(self._action(each), each)]
            case "summary" if not content.summary:
                return self._overview()
        said = content.summary if role == "summary" else content.themes.get(title, [])
        return [f"- {self._by(each.speaker, self._words(each))}{self._source(each)}" for each in said]

    def _overview(self) -> list[str]:
        """The summary without a model: who spoke, and how many decisions and actions there are."""
        t, content = self.ws.t, self.content
        counts = (
            t("meetings.minutes.decisions", count=len(content.decisions)),
            t("meetings.minutes.actions", count=len(content.actions)),
        )
        speakers = ", ".join(map(self._person, content.speakers))
        lines = [f"- {t('meetings.minutes.speakers', names=speakers)}"] if speakers else []
        hint = [] if self.ws.settings.llm else ["", t("meetings.minutes.no_model")]
        return [*lines, f"- {t('meetings.minutes.found', counts=', '.join(counts))}", *hint]

    def _entry(self, text: str, point: Point) -> list[str]:
        """What comes from another file is shown with its sentence, so that it can be checked here."""
        quote = self.ws.t("cards.quote", quote=self.ws.carried(point.quote, point.file, self.path))
        return [f"- {text}", *([f"    - {quote}{self._source(point)}"] if point.file else [])]

    def _words(self, point: Point) -> str:
        return self.ws.carried(point.text, point.file or self.path, self.path)

    def _by(self, name: str | None, text: str) -> str:
        return self.ws.t("meetings.minutes.by", name=self._person(name), text=text) if name else text

    def _person(self, name: str) -> str:
        found = [] if name == ME else people.meant(self.ws, name, self.path)
        return people.link(self.ws, found[0].id, name, self.path) if len(found) == 1 else _name(self.ws, name)

    def _action(self, point: Point) -> str:
        text = self._by(point.owner, self._words(point))
        if point.to and _is_unsaid(point.to, point.text):
            text = self.ws.t("meetings.minutes.to", text=text, name=self._person(point.to))
        return with_due(self.ws, text, date.fromisoformat(point.due) if point.due else None)

    def _source(self, point: Point) -> str:
        if not point.file:
            return ""
        link = self.ws.link(point.file, self.path, file_name(point.file))
        return f" ({self.ws.t('meetings.minutes.line', file=link, line=point.line)})"


def _is_unsaid(party: str, text: str) -> bool:
    """Whether an action's words leave out whom it is for. What is owed to "us" is not the user's alone."""
    return party != ME and set(stems(party)).isdisjoint(stems(text))


def _name(ws: Workspace, name: str) -> str:
    return inert((ws.settings.me.name or ws.t("meetings.minutes.me")) if name == ME else without_links(name))


# The follow-up message is a draft, made of the approved cards alone. Nothing sends it.


def _message_title(record: WriteUp) -> str | None:
    """Minutes written by the first release hold their message already."""
    sections = record.content.get("sections", []) if "speakers" in record.content else []
    return next((title for role, title in sections if role == "followup"), None)


def _has_a_message(ws: Workspace, record: WriteUp) -> bool:
    """The message appears with the first approval, unless the user has deleted the minutes."""
    has_minutes = record.to_show or ws.index.holding(record.block)
    return bool(ws.index.holding(record.message_block) or (has_minutes and _letter(ws, record)))


def _message(record: WriteUp, ws: Workspace, _: View | None = None) -> Block:
    if not (letter := _letter(ws, record)):
        return Block()
    return Block(
        [f"### {inert(_message_title(record) or '')}"], outro=[f"> {line}".rstrip() for line in letter]
    )


def _letter(ws: Workspace, record: WriteUp) -> list[str]:
    approved = kinds.agreed_in(ws, record.path) if _message_title(record) else []
    parts: dict[str, list[str]] = {"decided": [], "next": [], "open": []}
    for card in approved:
        if (owed := commitments.get(ws, card.result_id)) and owed.status != "open":
            continue
        part = {"decision": "decided", "clarify": "open"}.get(card.kind, "next")
        parts[part].append(f"- {_promised(ws, card, has_owner=part == 'next')}")
    body = []
    for name, found in parts.items():
        body += [ws.t(f"meetings.message.{name}"), *found, ""] if found else []
    signature = [_name(ws, ME)] if ws.settings.me.name else []
    letter = [ws.t("meetings.message.greeting"), "", *body, ws.t("meetings.message.closing"), *signature]
    return letter if body else []


def _promised(ws: Workspace, card: Card, *, has_owner: bool) -> str:
    text = inert(without_links(card.text))
    if card.direction == "je_dois" and card.person and _is_unsaid(card.person, card.text):
        text = ws.t("meetings.minutes.to", text=text, name=_name(ws, card.person))
    if has_owner:
        owner = card.person if card.direction == "on_me_doit" and card.person else ME
        text = ws.t("meetings.minutes.by", name=_name(ws, owner), text=text)
    return ws.t("cards.due", line=text, due=ws.t.day(card.due, weekday=True)) if card.due else text


def offer_messages(ws: Workspace) -> None:
    """Where there is a Drafts folder, one card for each meeting offers to save its message there."""
    for record in ws.store[WriteUp].where("message_to_show = 1") if accounts(ws) else []:
        with suppress(Problem):
            _offer_message(ws, record)


def _offer_message(ws: Workspace, record: WriteUp) -> None:
    meeting, prefix = with_note(ws, record.path), f"minutes message:{record.id}:"
    body = as_typed("\n".join(_letter(ws, record))) if meeting.people else ""
    earlier = ws.store[Card].where("origin_ref = ? AND instr(key, ?) = 1", record.path, prefix)
    for card in earlier if _message_title(record) or not record.material else []:
        if card.key != prefix + digest(body):
            cards.expire(ws, card, cards.GONE)
    if body and all(card.status not in ("approved", "rejected") for card in earlier):
        followups.message(
            ws,
            Origin("meeting", record.path, day=meeting.day),
            key=prefix + digest(body),
            to=[person.id for person in meeting.people],
            subject=ws.t("meetings.message.subject", meeting=meeting.title),
            body=body,
        )
