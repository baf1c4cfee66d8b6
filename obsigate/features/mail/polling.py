"""Reading what is new in each mailbox, beside the passes. Its cards and its cursor are stored together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache, partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from obsigate.base.errors import Problem
from obsigate.base.settings import MailSource
from obsigate.core.cards import Origin
from obsigate.core.failures import SERVER
from obsigate.core.workspace import Job, Workspace
from obsigate.features import changes, findings, people, signals
from obsigate.features.mail import candidates, requests, threads
from obsigate.features.people import Person, correspondents
from obsigate.language.names import name_key
from obsigate.store import digest

if TYPE_CHECKING:
    from obsigate.features.mail.analysis import Analysis, Known
    from obsigate.providers.accounts import Address
    from obsigate.providers.mail.message import Batch, Cursor

EVERY = timedelta(minutes=5)
LARGEST_GROUP = 12  # A mail to more people is no contact with each.
REMEMBERED = timedelta(days=365)


class AnalysedBatch(NamedTuple):
    batch: "Batch"
    analyses: list["Analysis"]
    sequels: list["Analysis"]  # newer mail, from earlier batches, in the threads where this one promises


@dataclass(frozen=True)
class Poll:
    source: MailSource
    settings: str  # a hash of them: when they change, the look-back window is read again
    since: date
    batches: Iterator[AnalysedBatch]  # Each step is slow, and runs beside the passes.


def poll(ws: Workspace) -> None:
    mailboxes = [source for source in ws.settings.sources if isinstance(source, MailSource)]
    sources = [source for source in mailboxes if source.memory == "candidates" or source.signals]
    for prefix in ("job:mail:", "mail:"):
        ws.warnings.keep_only(prefix, [source.name for source in sources])
    for source in sources:
        settings = digest(f"{source!r} {ws.settings.detection.lookback_days}")
        key = f"mail:{source.name}"
        if ws.is_due(f"mail:{settings}", EVERY, key) and all(job.key != key for job in ws.jobs):
            last = ws.store.recall(key)
            cursor = last["cursor"] if last and last["settings"] == settings else {}
            # After a long absence, go back to the last day on which all the mail was read.
            since = min(ws.lookback_start, date.fromisoformat(last["read_until"]) if last else date.max)
            _ask(ws, Poll(source, settings, since, _batches(source, cursor, since, _what_is_known(ws))))


def _ask(ws: Workspace, asked: Poll, *, continues: bool = False) -> None:
    run, take = partial(next, asked.batches), partial(_take, asked)
    ws.start(Job(f"mail:{asked.source.name}", run, take, back_off=SERVER, continues=continues))


def _what_is_known(ws: Workspace) -> "Known":
    """Plain values, since the analysis runs in another thread and must not touch the workspace."""
    from obsigate.features.mail.analysis import Known

    full = {name_key(name) for person in people.everyone(ws) for name in (person.name, *person.aliases)}
    names = frozenset(full | {key.partition(" ")[0] for key in full})
    context = replace(
        findings.context(ws), known=lambda name: name_key(name) in names, is_page=lambda _: False
    )
    mine = frozenset(correspondents.my_addresses(ws)), frozenset(correspondents.my_full_names(ws))
    return Known(*mine, names, context, ws.clock.zone)


def _batches(source: MailSource, cursor: "Cursor", since: date, known: "Known") -> Iterator[AnalysedBatch]:
    from obsigate.features.mail.analysis import read
    from obsigate.providers.mail.sources import fetch

    newer: list[Analysis] = []
    for batch in fetch(source, cursor, since):
        # Oldest first, so that a promise comes before what fulfils it.
        batch.mails.sort(key=lambda mail: (mail.sent.timestamp() if mail.sent else inf, len(mail.references)))
        analyses = []
        for mail in batch.mails:
            try:
                analyses.append(read(mail, known))
            except Exception:  # One message must not hold back the mailbox.
                batch.malformed.append(str(mail.day(known.zone)))
        promising = {each.thread for each in analyses if each.promises}
        yield AnalysedBatch(batch, analyses, [each for each in newer if each.thread in promising])
        newer[:0] = (each for each in analyses if each.other)


def _take(asked: Poll, ws: Workspace, result: AnalysedBatch) -> None:
    source, (batch, analyses, sequels) = asked.source, result
    if source not in ws.settings.sources:
        return
    identify = cache(partial(correspondents.identify, ws))
    for analysis in analyses:
        mail, may_ask = analysis.mail, source.memory == "candidates"
        if source.signals and mail.kind == "bulk" and not analysis.sent:
            sender = mail.sender.name or mail.sender.email.partition("@")[2]
            words = {"sender": sender, "subject": mail.subject, "text": mail.text}
            signals.from_mail(ws, id=mail.id, day=analysis.day, candidates=may_ask, **words)
        elif may_ask and analysis.other and _is_new(ws, analysis):
            _take_personal(ws, source.name, analysis, analysis.other, identify)
    for sequel in sequels if source.memory == "candidates" else []:
        if sequel.other and len(found := identify(sequel.other.name, sequel.other.email)) == 1:
            _offer_changes(ws, sequel, found[0])
    is_whole = not (batch.problem or batch.left)
    requests.follow(ws, is_all_read=is_whole)
    read_until = ws.today - timedelta(days=1) if is_whole else asked.since
    state = {"settings": asked.settings, "cursor": batch.cursor, "read_until": read_until.isoformat()}
    ws.store.remember(f"mail:{source.name}", state)
    _report(ws, source.name, batch)
    if analyses:
        ws.store.execute(
            "DELETE FROM mail_seen WHERE day < ?", min(asked.since, ws.trusted_today) - REMEMBERED
        )
    if batch.left:
        _ask(ws, asked, continues=True)


def _report(ws: Workspace, source: str, batch: "Batch") -> None:
    def about(key: str, places: list[str]) -> Problem | None:
        return (
            Problem(key, source=source, count=len(places), places=" ; ".join(places[:3])) if places else None
        )

    progress = Problem("sources.reading_mail", source=source, count=batch.left) if batch.left else None
    standing = (batch.problem, progress, about("sources.withheld_mail", batch.withheld))
    ws.warnings.report(f"mail:{source}", *filter(None, standing))
    skipped = (
        about("sources.malformed_mail", batch.malformed),
        about("sources.unread_file", batch.unread),
        about("sources.cut_mail", batch.cut),
    )
    for problem in filter(None, skipped):
        ws.warnings.notice(problem)


def _take_personal(
    ws: Workspace,
    source: str,
    analysis: "Analysis",
    other: "Address",
    identify: Callable[[str, str], list[Person]],
) -> None:
    from obsigate.features.mail.replies import says_what

    mail, day, found = analysis.mail, analysis.day, identify(other.name, other.email)
    if ws.erased.is_person(other.name, other.email) or (found and all(person.frozen for person in found)):
        return
    in_touch = [
        identify(correspondents.name_of(who.name, who.email), who.email) for who in mail.to if analysis.sent
    ]
    for matches in [found, *in_touch] if len(in_touch) <= LARGEST_GROUP else []:
        if day and len(matches) == 1:
            people.record_contact(ws, matches[0], day, "mail")
    if len(found) == 1:
        if day and len(mail.to) == 1:  # In a mail to several people, « vous » may not be formal.
            threads.learn_style(ws, found[0].id, day, mail.text, is_theirs=not analysis.sent)
        _offer_changes(ws, analysis, found[0])
    if len(found) <= 1 and requests.record(ws, source, analysis, other, next(iter(found), None)):
        # The request's card says what "it" is.
        analysis = replace(analysis, promises=tuple(filter(says_what, analysis.promises)))
    candidates.propose(ws, source, analysis, other, found)


def _offer_changes(ws: Workspace, analysis: "Analysis", person: Person) -> None:
    from obsigate.features.mail.replies import without_sign_off

    mail, day = analysis.mail, analysis.day
    text = without_sign_off(mail.text, is_asking=bool(analysis.requests) or analysis.answer == "defers")
    words = {"subject": mail.subject, "text": text, "label": candidates.label(ws, day, mail.subject)}
    changes.from_mail(ws, Origin("mail", mail.id, day=day), person=person.name, sent=analysis.sent, **words)


def _is_new(ws: Workspace, analysis: "Analysis") -> bool:
    """The same message may come from two folders, two sources, or a folder that was renumbered."""
    insert = "INSERT OR IGNORE INTO mail_seen VALUES (?, ?)"
    return ws.store.execute(insert, digest(analysis.mail.id), ws.today).rowcount > 0
