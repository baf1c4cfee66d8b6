"""Who owes what to whom, as one line that the user may edit or type."""

import re
from dataclasses import replace
from datetime import date
from itertools import takewhile
from typing import TypeVar

from obsigate.core.cards import Card
from obsigate.core.cards.wording import WEEKDAY, read_back, split_due
from obsigate.core.workspace import Workspace
from obsigate.features import findings, people
from obsigate.features.commitments.commitment import Commitment
from obsigate.features.people.kinds import rename
from obsigate.language import reader
from obsigate.language.dates import find_deadline
from obsigate.language.links import find_links, without_links
from obsigate.language.names import is_first_name
from obsigate.language.reader.tokens import at
from obsigate.language.text import words
from obsigate.vault.escape import with_tags

Owed = TypeVar("Owed", Card, Commitment)

APART = " · "
_LONGEST_NAME = 4  # words
_DIRECTIONS = ("je_dois", "on_me_doit")
_LEADING_TAGS = re.compile(r"(?:#[^\s#]+ +)+")
_WAITING = re.compile(r"\b(?:waiting|awaiting|expecting|attendre|attends|attente|attendue?s?)\b")
_CHASING = re.compile(r"(?:chase|nudge|relancer|reclamer|recuperer)\b|(?:get|collect) .* from ")


def write(ws: Workspace, owed: Owed, path: str, form: str | None = None) -> str:
    """A sentence, without its date."""
    person = people.link(ws, owed.person_id, owed.person, path)
    text = ws.carried(owed.text, owed.origin_ref if isinstance(owed, Card) else owed.source_ref, path)
    return ws.t(f"commitments.{form or owed.direction}", person=person, text=text)


def beside_a_box(ws: Workspace, owed: Commitment, path: str, *, live_tags: bool = False) -> str:
    """The line starts with what is owed, as a sync merge tells boxes apart by the words just after them."""
    person, text = (
        people.link(ws, owed.person_id, owed.person, path),
        ws.carried(owed.text, owed.source_ref, path),
    )
    party = ws.t(f"commitments.party.{owed.direction}", person=person)
    return f"{with_tags(text) if live_tags else text}{APART}{party}"


def read(ws: Workspace, owed: Owed, line: str) -> bool:
    """Change `owed` to match the line, in either form. Words in no known form are taken for the action."""
    line = " ".join(word for word in line.split(" ") if word != ws.vault.settings.global_filter)
    had_a_date = owed.due is not None
    line, owed.due = split_due(ws, line)
    direction, person, text = _as_parts(ws, owed, line) or _as_sentence(line) or (None, "", line)
    if direction:
        owed.direction = direction
        owed.person_id, name = rename(ws, person, owed.person_id, owed.person)
        owed.person = name or ""
    if owed.due is None and (not direction or (had_a_date and text != owed.text)):
        text, owed.due = _split_deadline(ws, text)
    owed.text = text
    return bool(text)


def read_typed(ws: Workspace, card: Card, line: str, tags: str) -> bool:
    """Fill in a blank card from a line in the user's own words. False unless it names a person."""
    if not read(ws, card, line):
        return False
    if card.direction:
        card.text, card.due = (card.text, card.due) if card.due else _split_deadline(ws, card.text)
        return True
    party = _party(ws, card.text)
    if party and party[2] and (named_id := rename(ws, party[1], None, None))[0]:
        card.direction, _, card.text = party
        card.person_id, card.person = named_id
        return True
    is_awaited = _is_awaited(card.text, tags)
    context = replace(findings.context(ws), day=ws.today)
    found = next((each for each in reader.read(card.text, context) if each.is_sure and each.direction), None)
    if found:
        written = found.who[0] if found.direction == "on_me_doit" else found.to or ""
        card.person_id, card.person = rename(ws, written, None, None)
        card.direction = "on_me_doit" if is_awaited else found.direction
        if card.person_id or is_first_name(written.partition(" ")[0]):
            return True
    plain, named = " ".join(words(without_links(card.text))), people.named_in(ws, card.text)
    if not named:
        return False
    key = min(named, key=lambda key: f" {plain} {key} ".find(f" {key} "))
    card.person, card.person_id = named[key].name, named[key].id
    card.direction = "on_me_doit" if is_awaited or plain.startswith(key) else "je_dois"
    return True


def _is_awaited(text: str, tags: str) -> bool:
    """True for "waiting for Ann", "chase Ann about the deck" and "deck from Ann"."""
    said, tokens = " ".join(words(f"{text} {tags}")), reader.tokenize(text)[0]
    before = list(takewhile(lambda token: not token.is_("from"), tokens))
    is_a_thing = before != tokens and not any(form.tense == "infinitive" for form in at(before, 0).forms)
    return bool(_WAITING.search(said) or _CHASING.match(said) or is_a_thing)


def _as_sentence(line: str) -> tuple[str, str, str] | None:
    tags = found[0] if (found := _LEADING_TAGS.match(line)) else ""
    for direction in _DIRECTIONS:
        if fields := read_back(f"commitments.typed.{direction}", line.removeprefix(tags)):
            return direction, fields["person"], f"{fields['text']} {tags}".strip()
    return None


def _as_parts(ws: Workspace, owed: Owed, line: str) -> tuple[str, str, str] | None:
    """What `beside_a_box` wrote. Words added anywhere on it join the action."""
    parts = line.removesuffix(APART.rstrip()).split(APART)
    for index in reversed(range(1, len(parts))):
        if party := _party(ws, parts[index]):
            direction, person, added = party
            after: list[str] = [_without_day(ws, owed, part) for part in parts[index + 1 :]]
            return direction, person, " ".join(filter(None, [APART.join(parts[:index]), added, *after]))
    return None


def _party(ws: Workspace, part: str) -> tuple[str, str, str] | None:
    """The direction, the person, and any other words."""
    for direction in _DIRECTIONS:
        if fields := read_back(f"commitments.typed_party.{direction}", part):
            person, added = _split_name(ws, fields["person"])
            return direction, person, f"{added} {fields.get('text', '')}".strip()
    return None


def _split_name(ws: Workspace, text: str) -> tuple[str, str]:
    """A link or a known name, and the words after it. An unknown name is kept whole."""
    link = next(find_links(text), None)
    if link and link.start == 0:
        return text[: link.end], text[link.end :].strip()
    pieces = text.split(" ")
    for count in range(min(len(pieces), _LONGEST_NAME), 0, -1):
        name, rest = " ".join(pieces[:count]), " ".join(pieces[count:])
        if not rest[:1].isupper() and people.matches(ws, name):
            return name, rest
    return text, ""


def _without_day(ws: Workspace, owed: Owed, part: str) -> str:
    """Our weekday goes. A date typed in its place is the new one."""
    if ours := WEEKDAY.match(part):
        is_alone = not part[ours.end() :].strip()
        if owed.due or is_alone:
            return part[ours.end() :].strip()
    rest, due = _split_deadline(ws, part)
    owed.due = due or owed.due
    return rest


def _split_deadline(ws: Workspace, text: str) -> tuple[str, date | None]:
    found = find_deadline(text, ws.today, ws.settings.language)
    if found is None or found.day is None:
        return text, None
    rest = f"{text[: found.start].rstrip(' ,')} {text[found.end :].lstrip()}".strip(" ,.")
    return (text if found.time else rest), found.day  # With an hour, the words stay: `due` has none.
