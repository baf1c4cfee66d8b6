"""What it takes to answer someone: the thread behind a card, and the language and tone that they use."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from typing import ClassVar

from obsigate.base.errors import Problem
from obsigate.base.i18n import Language
from obsigate.core.workspace import Workspace
from obsigate.language.text import fold, guess_language, lexicon, words

_FAMILIAR = lexicon("tu te toi ta tes stp salut coucou")
_TITLES = lexicon("madame monsieur maitre docteur professeur mr mrs ms miss dr prof professor")
_GREETING = re.compile(r"(?:(?:Dr|Mrs?|Ms|Prof)\.|[^\n,:!.]){1,50}(?=[,:!\n])")
_FORMAL = lexicon("vous votre vos svp madame monsieur")


@dataclass(frozen=True)
class Thread:
    """The conversation that a card came from. It is stored encrypted, and deleted if the card is refused."""

    source: str
    person: str  # as the card first named them
    person_ids: list[str]
    address: str  # empty to use the one in their note
    my_address: str
    subject: str
    ids: list[str]  # Message-IDs, ending with the mail's own
    language: Language | None
    familiar: bool  # they say « tu »


@dataclass
class SealedThread:
    TABLE: ClassVar[str] = "mail_threads"
    card_id: str
    sealed: bytes


@dataclass
class Style:
    """The language and tone of the latest mail between the user and one person."""

    TABLE: ClassVar[str] = "mail_styles"
    person_id: str
    day: date
    language: Language | None = None
    familiar: int | None = None  # whether they say « tu »; None if no mail shows it
    title: str | None = None  # such as "Madame" or "Dr"; empty if only they use titles; None for first names
    heard_on: date | None = None  # when they last wrote


def keep(ws: Workspace, card_id: str, thread: Thread) -> None:
    sealed = ws.store.cipher.seal(json.dumps(asdict(thread)).encode())
    ws.store[SealedThread].put(SealedThread(card_id, sealed))


def thread_of(ws: Workspace, card_id: str) -> Thread | None:
    row = ws.store[SealedThread].get(card_id)
    with suppress(Problem):  # With the key lost, a draft can still be written outside the thread.
        return Thread(**json.loads(ws.store.cipher.open(row.sealed))) if row else None
    return None


def style_of(ws: Workspace, person_id: str | None) -> Style | None:
    return ws.store[Style].get(person_id)


def learn_style(ws: Workspace, person_id: str, day: date, text: str, *, is_theirs: bool) -> None:
    """An older mail only fills in what the later ones left open."""
    style = style_of(ws, person_id) or Style(person_id, day)
    language, familiar = guess_language(text), says_tu(text)
    if language and (day >= style.day or style.language is None):
        style.language = language
    if familiar is not None and (day >= style.day or style.familiar is None):
        style.familiar = familiar
    greeting = greeting_of(text)
    if greeting and text.startswith(f"{greeting},\n") and day >= style.day:
        title = next((word for word in greeting.split() if fold(word).strip(".") in _TITLES), None)
        if not is_theirs:
            style.title = title and title.capitalize()
        elif not style.title:
            style.title = title and ""
    style.day = max(day, style.day)
    style.heard_on = max(day, style.heard_on or day) if is_theirs else style.heard_on
    ws.store[Style].put(style)


def greeting_of(text: str) -> str:
    """The few words that open a mail, before any punctuation: "Dear Ms Roy"."""
    found = _GREETING.match(text)
    return found[0] if found and len(words(found[0])) <= 5 else ""


def says_tu(text: str) -> bool | None:
    """None when the text does not show it."""
    said = set(words(fold(text).replace("rendez-vous", "").replace("-t-", "-").replace("n't", "")))
    if not said.isdisjoint(_FAMILIAR) or ("t" in said and said.isdisjoint(_FORMAL)):
        return True
    return None if said.isdisjoint(_FORMAL) else False
