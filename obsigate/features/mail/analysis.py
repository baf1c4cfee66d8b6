"""Who writes to whom in a message, and what it promises, asks or answers. This runs beside the passes."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta, tzinfo
from itertools import takewhile
from typing import Literal

from obsigate.features.mail.appointments import Appointment, find_appointment
from obsigate.features.people.correspondents import name_of
from obsigate.language import reader, sentences
from obsigate.language.attendance import LIST_ITEM
from obsigate.language.dates import find_deadline
from obsigate.language.masking import mask
from obsigate.language.names import name_key
from obsigate.language.reader import ME, Context, Finding
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.text import fold, lexicon
from obsigate.providers.accounts import Address
from obsigate.providers.mail.body import topic_of
from obsigate.providers.mail.message import Mail

# What a mail does about a request: takes it on; gives what was asked for; asks something back or puts
# it off; or ends it some other way, with a refusal or with a promise that has a card of its own.
Answer = Literal["accepts", "settles", "defers", "ends"]

MOST_LISTED = 8
_LONG_AGO = timedelta(days=400)
_WILL_BE = re.compile(r"\b(?:sera|seront|will be|ll be)\b")
_NEEDED_BY = re.compile(r"\b(?:need|deadline|due|at the latest|besoin|faudrait|limite|au plus tard)")
_HELLO = re.compile(r"(?:hi|hey|hello|dear|bonjour|bonsoir|salut|coucou|chere?)\b[^,]{0,30},?|[^,]{1,30},")
_THANKS = re.compile(
    r"(?:^|(?<=[.?!] ))(?:(?:many )?thanks|thank you|thx|cheers|merci)"
    r"(?: (?:again|a lot|so much|in advance|beaucoup|bien|encore|d['’]avance|par avance))?(?: ?[.!]+|,? *$)",
    re.IGNORECASE | re.MULTILINE,
)
_IS = lexicon("is are 's was est sont etait")
_NO_THING = lexicon("look go read crack best ready pret prete oeil œil point retour necessaire suite plus")
_GREETING = re.compile(r"[^\n,:!.]{1,50}(?=[,:!\n])")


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
    found = [each for each in found if each.is_sure or not _is_a_formality(each.quote)]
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
    answer, day = _answer(text, written, promises)
    if answer == "accepts":  # "Leave it with me" asks for nothing.
        requests = list(filter(says_what, requests))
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


def without_sign_off(analysis: Analysis) -> str:
    """A bare "thanks" says that something has arrived only if it opens a mail that asks for nothing."""
    said = [each for each in sentences.split(analysis.mail.text) if not _HELLO.fullmatch(fold(each))]
    is_asking = bool(analysis.requests) or analysis.answer == "defers"
    opening = "" if is_asking or not said else said[0]
    return _THANKS.sub(lambda found: found[0] if found[0].strip() in opening else "", analysis.mail.text)


def says_what(promise: Finding) -> bool:
    """False for "I'll send it" or « je regarde et je reviens vers vous », which mean what was asked."""
    tokens = reader.tokenize(promise.what, promise.day or date.today())[0]
    start = max((n for n, token in enumerate(tokens) if token.is_("i") and _is_main(tokens, n)), default=0)
    tokens = list(takewhile(lambda token: not token.is_("when", "if"), tokens[start:]))
    start = max((n for n, token in enumerate(tokens) if token.is_("comma")), default=0)
    if has(tokens[:start], "cue:yes", "cue:assent", "cue:agreeing", "filler"):
        tokens = tokens[start:]
    return any(_is_a_noun(tokens, n) for n in range(len(tokens)))


def _is_main(tokens: list[Token], index: int) -> bool:
    return not has(tokens[:index], "when", "if", "that", "which")


def _is_a_noun(tokens: list[Token], index: int) -> bool:
    """A word that can be a verb is a noun after an article or a verb: "the report", "send comments"."""
    word, before = tokens[index], at(tokens, index - 1)
    if not word.is_content or word.key in _NO_THING or word.is_("cue:done", "cue:urgent"):
        return False
    if before.is_("clitic") and (index < 2 or at(tokens, index - 2).is_("i", "we", "you", "clitic")):
        return before.is_("article") and not word.forms  # « je vous le transmets »
    if before.is_("it") and word.forms:  # « ce sera fait »
        return False
    is_an_object = before.is_("article") or (index == 1 and bool(before.forms) and before.is_content)
    return is_an_object or (index > 0 and not word.forms and not word.key.startswith("'"))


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


def _answer(text: str, written: date | None, promises: list[Finding]) -> tuple[Answer, date | None]:
    """How the mail would answer a request, and the day that it gives for it."""
    sure = [each for each in promises if each.is_sure]
    opening = " ".join(
        [each for each in sentences.split(text[:1000]) if not _HELLO.fullmatch(fold(each))][:2]
    )
    tokens = reader.tokenize(opening, written)[0]
    day = next((each.date.day for each in tokens if each.date and not each.date.past), None)
    if any(map(says_what, sure)):
        return "ends", None
    if sure:
        return "accepts", next((each.deadline.day for each in sure if each.deadline), day)
    is_denied = any(each.is_("not") and not _agrees([each]) for each in tokens)
    if "?" in opening or has(tokens, "cue:waiting", "if"):
        return "defers", None if is_denied else day
    if is_denied:
        return "ends", None
    is_to_come = bool(_WILL_BE.search(fold(opening)))
    if has(tokens, "cue:done", "cue:courtesy") and not is_to_come:
        return "defers" if "?" in text else "settles", None
    # "Yes, the code is 4512" gives an answer, and takes nothing on.
    rest = [each.key for each in tokens if each.is_content and each.text.islower()]
    is_brief = len(rest) <= 3 and (is_to_come or _IS.isdisjoint(rest))
    if _agrees(tokens) if day else is_brief and _agrees(tokens[:4]):
        return "accepts", day
    return "defers" if day or "?" in text else "settles", day


def _is_a_formality(sentence: str) -> bool:
    """A greeting or a sign-off."""
    return bool(_HELLO.fullmatch(fold(sentence)) or _THANKS.match(sentence))


def _agrees(tokens: list[Token]) -> bool:
    return has(tokens, "cue:yes", "cue:assent", "cue:agreeing")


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
    greeting = _GREETING.match(mail.text)
    said = name_key(greeting[0]).split() if greeting else []
    return len(said) <= 5 and not set(said).isdisjoint(name_key(name).split())
