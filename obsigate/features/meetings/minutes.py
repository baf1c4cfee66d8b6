"""Writing a meeting up: from what the reader, then a model, finds in it, to its minutes and cards."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from obsigate.base.errors import Problem
from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.core import cards, edits
from obsigate.core.cards import Card, CardData, Origin
from obsigate.core.workspace import Workspace
from obsigate.features import findings, models, people
from obsigate.features.meetings import kinds, prep, speech
from obsigate.features.meetings.material import Material, Record, full_name, gather, read
from obsigate.features.meetings.meeting import (
    Content,
    Meeting,
    Point,
    find_write_up,
    own_text,
    store_minutes,
    with_note,
    write_up_of,
)
from obsigate.language import sentences
from obsigate.language.reader import ME, Finding
from obsigate.language.reader.tokens import stems
from obsigate.language.text import words
from obsigate.vault.index.signs import plain
from obsigate.vault.names import file_name, stem
from obsigate.vault.note import Note

# The procedure: the note in which the user says what minutes should hold, with a heading for each section

PROCEDURE_PATH = "minutes:procedure"  # a bookmark
LONGEST_SUMMARY = 8
THEME = "theme"  # the role of a heading that is none of ours
_ROLES = ("participants", "summary", "decisions", "actions", "clarify", "followup")
_LENGTH = re.compile(r"\b(\d{1,2}) (?:phrases?|sentences?|lignes?|lines?|points?|puces?|bullets?)\b")


@dataclass(frozen=True)
class Procedure:
    text: str
    sections: list[list[str]]  # [role, title]
    summary_length: int


def load_procedure(ws: Workspace) -> Procedure:
    """It is created at the first write-up, and again if it is deleted."""
    path, usual = ws.store.recall(PROCEDURE_PATH), ws.t("meetings.procedure.text")
    if not (path and ws.index.note(path)):
        path = edits.create(ws, ws.settings.folder, ws.t("meetings.procedure.name"), usual, may_exist=True)
        ws.store.remember(PROCEDURE_PATH, path)
    if ws.index.note(path):
        try:
            if (procedure := _read_procedure(ws.vault.note(path))).sections:
                return procedure
            ws.warnings.notice(Problem("meetings.empty_procedure", path=path))
        except Problem as problem:
            ws.warnings.notice(problem)
    return _read_procedure(Note("", usual, ws.vault.settings))


def _read_procedure(note: Note) -> Procedure:
    roles = {
        plain(title): role
        for language in LANGUAGES
        for role in _ROLES
        for title in Catalogue(language).entry(f"meetings.procedure.titles.{role}")
    }
    text = own_text(note)
    titles = dict.fromkeys(
        heading.text for heading in note.headings if heading.level > 1 or plain(heading.text) in roles
    )
    length = _LENGTH.search(text)
    return Procedure(
        text,
        [[roles.get(plain(title), THEME), title] for title in titles],
        max(int(length[1]), 1) if length else LONGEST_SUMMARY,
    )


# Writing up

DETECTOR = "minutes"
MOST_MAYBES = 5  # of what was spoken
MOST_ON_A_THEME = 8
_ACTIONS = ("promise", "task", "request")
FOR_THE_MODEL = "assist:meetings"  # the bookmark of the meetings that the model has yet to read

Found = list[tuple[Record, Finding]]


def write_up(ws: Workspace, path: str) -> None:
    """Write the minutes into the note, and propose their cards. Doing it again repeats none."""
    meeting = with_note(ws, path)
    material = gather(ws, meeting, path)
    for problem in material.problems:
        ws.warnings.notice(problem)
    content = _write(ws, meeting, material, load_procedure(ws))
    withdraw_offers(ws, path)
    prep.stop_updating(ws, path)
    models.record(ws, "minutes", path, actions=len(content.actions), decisions=len(content.decisions))
    if ws.settings.llm:
        ws.store.remember(FOR_THE_MODEL, list(dict.fromkeys([*ws.store.recall(FOR_THE_MODEL, []), path])))


def propose_again(ws: Workspace, meeting: Meeting, material: Material) -> None:
    _propose(ws, meeting, material, _found(ws, meeting, material, load_procedure(ws)))


def count_unasked(ws: Workspace, meeting: Meeting, material: Material) -> int:
    """The sure actions that have no card yet. A checkbox is tracked without one."""
    known = ws.store[Card].where("origin_ref = ?", meeting.path)
    asked = {card.origin_line for card in known if not card.is_gone}
    found = (each for source in read(ws, material) for each in source if each.act in _ACTIONS)
    return sum(each.is_sure and not each.is_checkbox and each.line not in asked for each in found)


def withdraw_cards(ws: Workspace, path: str) -> None:
    cards.reconcile(ws, DETECTOR, {path: []})


def open_offers(ws: Workspace, path: str) -> list[Card]:
    """The offers to write up this meeting. The card for consent to transcribe is not among them."""
    found = ws.store[Card].where("origin_ref = ? AND +kind = 'minutes' AND +status = 'pending'", path)
    return [card for card in found if "variant" not in card.data]


def withdraw_offers(ws: Workspace, path: str) -> None:
    for card in open_offers(ws, path):
        cards.expire(ws, card, cards.GONE)


def _write(ws: Workspace, meeting: Meeting, material: Material, steps: Procedure) -> Content:
    found = _found(ws, meeting, material, steps)
    content = _content(ws, material, found, steps)
    store_minutes(ws, meeting.path or "", content, material.digest)
    _propose(ws, meeting, material, found)
    return content


# What was found


def _found(ws: Workspace, meeting: Meeting, material: Material, steps: Procedure) -> Found:
    found: Found = []
    places = [source for source in material.sources for _ in source.segments]
    from_model = list(models.findings_in(ws, _for_the_model(meeting, material, steps)))
    for source, everything in zip(material.sources, read(ws, material), strict=True):
        by_rules = [each for each in everything if each.act in (*_ACTIONS, "decision")]
        by_model = [each for index, each in from_model if places[index] is source]
        # A sure finding of the rules is kept. The model's replaces a doubtful one.
        added = [new for new in by_model if not any(old.is_sure and _is_same(old, new) for old in by_rules)]
        kept = [old for old in by_rules if old.is_sure or not any(_is_same(old, new) for new in added)]
        found += [(source, each) for each in sorted([*kept, *added], key=lambda each: each.line)]
    return [(source, _with_full_names(ws, meeting, finding)) for source, finding in found]


def _to_ask(found: Found) -> Found:
    """The sure findings, then the doubtful ones: all that were typed, and the best few that were spoken."""
    asked = [each for each in found if each[1].act != "fact"]
    sure = [each for each in asked if each[1].is_sure]
    typed = [each for each in asked if not each[1].is_sure and each[1].line not in each[0].spoken_lines]
    spoken, seen = [], {finding.quote for _, finding in sure}
    for source, finding in sorted(asked, key=lambda each: -each[1].score):
        is_news = finding.who or finding.quote not in seen
        if not finding.is_sure and finding.line in source.spoken_lines and is_news:
            spoken.append((source, finding))
            seen.add(finding.quote)
    return [*sure, *typed, *spoken[:MOST_MAYBES]]


def _is_same(old: Finding, new: Finding) -> bool:
    """Whether both are one action, even if the rules quote the request and the model its acceptance."""
    if new.act == "fact":
        return False
    shares_words = not set(stems(old.what)).isdisjoint(stems(new.what))
    is_near = abs(old.line - new.line) <= 8 and set(stems(new.what)) <= set(stems(old.quote))
    return words(old.quote) == words(new.quote) if not shares_words else old.line == new.line or is_near


def _with_full_names(ws: Workspace, meeting: Meeting, finding: Finding) -> Finding:
    """Give owners their full names. An action of "Speaker 2" has no owner until the user names that voice."""
    named = [
        name for name in finding.who if name == ME or name != finding.speaker or not _is_unnamed(ws, name)
    ]
    who = tuple(
        ME if name == ME or people.is_me(ws, name) else full_name(ws, meeting, name) for name in named
    )
    is_ownerless = finding.act in _ACTIONS and not who
    deadline = finding.deadline
    if deadline and not meeting.day and str(deadline.day and deadline.day.year) not in deadline.words:
        # "Thursday" means nothing in a note without a date.
        added = "" if deadline.words in finding.what else f" ({deadline.words})"
        finding = replace(finding, what=finding.what + added, deadline=None)
    return replace(finding, who=who, act="task" if is_ownerless else finding.act)


def _is_unnamed(ws: Workspace, label: str) -> bool:
    is_a_name = label == ME or people.is_known(ws, label) or speech.looks_like_a_name(label)
    return speech.is_anonymous(label) or not is_a_name


def _content(ws: Workspace, material: Material, found: Found, steps: Procedure) -> Content:
    def points(*acts: str) -> list[Point]:
        sure = [(source, each) for source, each in found if each.act in acts and each.is_sure]
        return [point for each in sure for point in _points(*each) if not _is_frozen(ws, point)]

    said = [replace(each, text=each.quote, owner=None, due=None) for each in points("fact")]
    length, asked = steps.summary_length, [each for _, each in found if each.act != "fact"]
    return Content(
        summary=[said[n * len(said) // length] for n in range(length)] if len(said) > length else said,
        decisions=points("decision"),
        actions=points(*_ACTIONS),
        themes={
            title: [each for each in _on_theme(material, title) if not _is_frozen(ws, each)][:MOST_ON_A_THEME]
            for role, title in steps.sections
            if role == THEME
        },
        sections=steps.sections,
        speakers=material.speakers,
        doubts=len({each.quote for each in asked} - {each.quote for each in asked if each.is_sure}),
        recordings=material.recordings,
    )


def _points(source: Record, finding: Finding) -> Iterator[Point]:
    deadline = finding.deadline
    for owner in finding.who if finding.act in _ACTIONS and finding.who else [None]:
        yield Point(
            finding.what,
            finding.quote,
            finding.line,
            source.file,
            finding.speaker if finding.line in source.spoken_lines else None,
            owner,
            None if finding.line in source.spoken_lines else finding.to,
            deadline.day.isoformat() if deadline and deadline.day else None,
        )


def _on_theme(material: Material, title: str) -> Iterator[Point]:
    wanted = set(stems(title))
    for source in material.sources:
        for segment in source.segments:
            speaker = segment.speaker if segment.line in source.spoken_lines else None
            for sentence in sentences.split(" ".join(segment.text.split())):
                if wanted and wanted <= set(stems(sentence)):
                    yield Point(sentence, sentence, segment.line, source.file, speaker)


def _is_frozen(ws: Workspace, point: Point) -> bool:
    names = (name for name in (point.owner or point.speaker, point.to) if name and name != ME)
    return any(person.frozen for name in names for person in people.matches(ws, name))


# Cards


def _propose(ws: Workspace, meeting: Meeting, material: Material, found: Found) -> None:
    """A line that already has a card, from the detection of promises or from a model, keeps that card."""
    path = meeting.path or ""
    asked = _to_ask(found)
    drafts = [card for source, finding in asked for card in _drafts(ws, meeting, source, finding)]
    voices = {each.speaker for _, each in asked if each.act in _ACTIONS and not each.who}
    unnamed = [label for label in material.speakers if label in voices and _is_unnamed(ws, label)]
    cards.reconcile(ws, DETECTOR, {path: [*_speaker_cards(ws, meeting, material, unnamed), *drafts]})
    kinds.offer_together(ws, path)


def _drafts(ws: Workspace, meeting: Meeting, source: Record, finding: Finding) -> list[Card]:
    data = CardData(note=meeting.project or meeting.path)
    if source.file:
        names = {"meeting": stem(meeting.path or ""), "file": file_name(source.file), "line": finding.line}
        data["source"] = ws.t("meetings.cards.source", **names)
    elif finding.is_checkbox and finding.who == (ME,) and not finding.to:
        data["variant"] = "checkbox"
    origin = Origin("meeting", meeting.path, None if source.file else finding.line, day=meeting.day)
    return findings.cards_for(ws, finding, origin, data=data, in_minutes=True)


def _speaker_cards(ws: Workspace, meeting: Meeting, material: Material, labels: list[str]) -> Iterator[Card]:
    """One for each unnamed voice. Its options are the attendees who have no turn under their own name."""
    names = [each.name for each in meeting.participants]
    options = [[name, name] for name in names if name not in material.speakers]
    options += [] if ME in material.speakers else [[ws.t("meetings.minutes.me"), ME]]
    id = write_up_of(ws, meeting.path or "").id
    for label in labels:
        said = (turn.text for source in material.sources for turn in source.turns if turn.speaker == label)
        quote = next((text for text in said if len(text.split()) > 4), "")[:200]
        origin = Origin("meeting", meeting.path, quote=" ".join(quote.split()), day=meeting.day)
        yield cards.draft(
            "speaker", label, origin, key=f"speaker:{id}:{label}", data=CardData(options=options)
        )


# The model


def improve(ws: Workspace) -> None:
    """Once the model has read a meeting that was written up, its minutes are written again."""
    listed = (
        [*ws.store.recall(FOR_THE_MODEL, []), *models.to_read_again(ws, "summary")] if ws.settings.llm else []
    )
    waiting = list(dict.fromkeys(listed))
    while waiting and _is_improved(ws, waiting[0]):
        del waiting[0]
    if not waiting:
        ws.warnings.keep_only("job:model:summary:", [])
    ws.store.remember(FOR_THE_MODEL, waiting)


def _is_improved(ws: Workspace, path: str) -> bool:
    note, written = ws.index.note(path), find_write_up(ws, path)
    with suppress(Problem):  # The minutes written without the model stay.
        if note and written and written.material:
            meeting, steps = with_note(ws, path), load_procedure(ws)
            # A long transcript takes many calls, and every pass until the last would cut it up again.
            stamp = (path, note.digest, written.material)
            material = ws.cached("meeting for the model", stamp, lambda: gather(ws, meeting, path))
            text = _for_the_model(meeting, material, steps)
            if material.digest != written.material:
                return True
            if not models.has_read(ws, text):
                return False
            if any(models.findings_in(ws, text)):
                _write(ws, meeting, material, steps)
    return True


def _for_the_model(meeting: Meeting, material: Material, steps: Procedure) -> models.ToRead:
    segments = [segment for source in material.sources for segment in source.segments]
    context = replace(material.sources[0].context, genre="speech" if material.speakers else "meeting")
    return models.ToRead("summary", meeting.path or "", segments, context, steps.text)
