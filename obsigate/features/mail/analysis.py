"""Who writes to whom in a message, and what it promises, asks or answers. This runs beside the passes."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo
from itertools import takewhile

from obsigate.features.mail.appointments import Appointment, find_appointment
from obsigate.features.mail.replies import Answer, answer_in, is_a_formality, is_a_withdrawal, says_what
from obsigate.features.mail.threads import greeting_of
from obsigate.features.people.correspondents import name_of
from obsigate.language import reader, sentences
from obsigate.language.attendance import LIST_ITEM
from obsigate.language.dates import find_deadline
from obsigate.language.masking import mask
from obsigate.language.names import name_key
from obsigate.language.reader import ME, Context, Finding
from obsigate.language.text import fold
from obsigate.providers.accounts import Address
from obsigate.providers.mail.body import topic_of, without_prefixes
from obsigate.providers.mail.message import Mail

MOST_LISTED, LONGEST_SUBJECT = 8, 60
_LONG_AGO = timedelta(days=400)
_NEEDED_BY = re.compile(r"\b(?:need|deadline|due|at the latest|besoin|faudrait|limite|au plus tard)")


@dataclass(frozen=True)
class Known:
    """What is known of the user and their people when the reading starts."""

    addresses: frozenset[str]
    full_names: frozenset[str]  # the user's, as keys
    people: frozenset[str]  # the keys of their names
    context: Context
    zone: tzinfo

    def is_me(self, who: Address) -> bool:
        return who.email in self.addresses or name_key(who.name) in self.full_names


@dataclass(frozen=True)
class Analysis:
    mail: Mail
    day: date | None  # in the user's time zone
    sent: bool  # by the user
    other: Address | None = None  # the correspondent; nobody in a mail between others, or to oneself
    promises: tuple[Finding, ...] = ()
    requests: tuple[Finding, ...] = ()
    appointment: Appointment | None = None
    answer: Answer = "settles"
    accepted_for: date | None = None
    thread: tuple[str, str] | None = None  # the correspondent's address, and the subject without "Re:"


def read(mail: Mail, known: Known) -> Analysis:
    sent = known.is_me(mail.sender) or (mail.folder == "sent" and not any(map(known.is_me, mail.to)))
    analysis, other = Analysis(mail, mail.day(known.zone), sent), _correspondent(mail, known, sent)
    if other is None or mail.kind != "personal":
        return analysis
    other = Address(name_of(other.name, other.email) or other.email.partition("@")[0], other.email)
    writer, addressee = (ME, other.name) if sent else (other.name, ME)
    # A short message may stand whole in its subject.
    is_all_subject = not (mail.text or mail.references) and topic_of(mail.subject) == fold(mail.subject)
    text, written = mask(mail.subject if is_all_subject else mail.text), mail.writers_day(known.zone)
    context = replace(known.context, genre="mail", day=written, writer=writer, addressee=addressee)
    found = reader.read(text, context) if written else _read_undated(text, context)
    found = [each for each in found if each.is_sure or not is_a_formality(each.quote)]
    promises = [each for each in found if each.act == "promise" and each.direction]
    offer = find_appointment(text, written) if written else None
    if offer and any(each.is_sure and each.quote in offer.quote for each in promises):
        offer = None
    requests = [
        _completed(replace(each, who=(addressee,), to=writer), text, written)
        for each in found
        if each.act == "request" and each.is_sure and not (offer and each.quote in offer.quote)
        if each.who == (addressee,) and _is_to_one_person(mail, known, other.name if sent else None)
    ]
    answer, day = answer_in(text, written, promises)
    requests = [each for each in requests if not is_a_withdrawal(each.quote)]
    if answer == "accepts":  # "Leave that to me" asks for nothing.
        requests = list(filter(says_what, requests))
    about = "" if is_all_subject else mask(without_prefixes(mail.subject))[:LONGEST_SUBJECT]
    # "Please pay" says little without its subject.
    requests = [e if says_what(e) or not about else replace(e, what=f"{e.what} ({about})") for e in requests]
    promises = [each for each in promises if not (offer and each.quote in offer.quote)]
    return replace(
        analysis,
        other=other,
        promises=tuple(promises),
        requests=tuple(requests),
        appointment=offer,
        answer=answer,
        accepted_for=day,
        thread=(other.email, topic_of(mail.subject)),
    )


def _read_undated(text: str, context: Context) -> list[Finding]:
    """With no day to count from, only a date that reads the same on any day is kept."""
    now, then = (
        reader.read(text, replace(context, day=day)) for day in (context.today, context.today - _LONG_AGO)
    )
    sure = {each.deadline for each in then}
    return [
        replace(each, day=None, deadline=each.deadline if each.deadline in sure else None) for each in now
    ]


def _completed(request: Finding, text: str, written: date | None) -> Finding:
    """With the list that it announces, or the date of its next sentence: "I need them by Friday"."""
    rest = text.partition(request.quote)[2]
    lines = filter(None, map(str.strip, rest.splitlines())) if request.quote.endswith(":") else ()
    if items := [item[3].rstrip(" ,;.") for item in takewhile(bool, map(LIST_ITEM.fullmatch, lines)) if item]:
        listed = ", ".join(items[:MOST_LISTED] + ["…"] * (len(items) > MOST_LISTED))
        colon = " :" if request.quote[-2].isspace() else ":"
        return replace(request, what=f"{request.what}{colon} {listed}")
    following = next(iter(sentences.split(rest.strip()[:300])), "")
    if request.deadline or not written or not _NEEDED_BY.search(fold(following)):
        return request
    deadline = find_deadline(following, written)
    return replace(request, deadline=deadline, quote=f"{request.quote} {following}") if deadline else request


def _correspondent(mail: Mail, known: Known, sent: bool) -> Address | None:
    """Among several recipients, "you" is the one who is greeted."""
    others = [who for who in mail.to if not known.is_me(who) and who.email != mail.sender.email]
    greeted = next((who for who in others if _greets(mail, who.name)), None)
    if sent:
        return greeted or next(iter(others), None)
    greets_me = any(_greets(mail, name) for name in known.context.me)
    if any(map(known.is_me, mail.to)):
        is_for_me = not greeted or greets_me
    elif any(map(known.is_me, mail.cc)):
        is_for_me = greets_me
    else:  # An alias or a shared address, unless it is plainly somebody else's.
        knows_me = bool(known.addresses or known.full_names)
        is_for_me = not (knows_me and any(_is_somebody(who, known, greeted) for who in others))
    return mail.sender if is_for_me else None


def _is_to_one_person(mail: Mail, known: Known, name: str | None) -> bool:
    """What is asked of a group or a list is asked of nobody. Without a `name`, that person is the user."""
    if any(_greets(mail, each) for each in ([name] if name else known.context.me)):
        return True
    return len(mail.to) == 1 and (bool(name) or known.is_me(mail.to[0]) or not known.addresses)


def _is_somebody(who: Address, known: Known, greeted: Address | None) -> bool:
    mine = {name_key(name) for name in known.context.me}
    key = name_key(name_of(who.name, who.email))
    return key not in mine and (key in known.people or (who == greeted and mine.isdisjoint(key.split())))


def _greets(mail: Mail, name: str) -> bool:
    return not set(name_key(greeting_of(mail.text)).split()).isdisjoint(name_key(name).split())
