"""Writing a line from the catalogue, and reading it back once the user has changed it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from obsigate.base.errors import Problem
from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.core.cards.card import Card
from obsigate.core.workspace import Workspace
from obsigate.language.links import replace_links
from obsigate.vault.escape import inert

_DUE_FIELD = re.compile(r"[📅📆🗓]\ufe0f? *(\S+)|[\[(]due:: *([^\])]*)[\])]")
_WEEKDAYS = {
    name.lower(): number
    for language in LANGUAGES
    for number, name in enumerate(Catalogue(language).entry("calendar.weekdays"))
}
WEEKDAY = re.compile(rf"\b(?:{'|'.join(_WEEKDAYS)})\b", re.IGNORECASE | re.ASCII)
_ISO = re.compile(rf"(?:le )?(?:{WEEKDAY.pattern} )?(\d{{4}}-[\d-]*)", re.IGNORECASE)
_DUE_WORDS = re.compile(r"(.*), *(?:pour|avant|by|due|for|before)\b *([^,]{1,60})", re.IGNORECASE)


def with_due(ws: Workspace, line: str, due: date | None) -> str:
    return ws.t("cards.due", line=line, due=with_weekday(ws, due)) if due else line


def with_weekday(ws: Workspace, day: date) -> str:
    return f"{weekday(ws, day)} {day}"


def weekday(ws: Workspace, day: date) -> str:
    return str(ws.t.entry("calendar.weekdays")[day.weekday()])


def after_its_weekday(line: str, written: str, today: date) -> str:
    """If the user changed the weekday but not the date `written` after it, move the date to that weekday."""
    before, found, after = line.rpartition(written) if written else ("", "", line)
    named = re.search(rf"({WEEKDAY.pattern})(?:\W|due::)*$", before[-40:], WEEKDAY.flags)
    if not named:
        return line
    with suppress(ValueError, OverflowError):
        day = date.fromisoformat(found)
        moved = day + timedelta(_WEEKDAYS[named[1].lower()] - day.weekday())
        if moved != day:
            return f"{before}{max(moved, today + timedelta((moved - today).days % 7))}{after}"
    return line


def folded_transcript(ws: Workspace, transcript: str) -> list[str]:
    return [f"> [!quote]- {ws.t('cards.transcript')}", f"> {inert(transcript)}"]


def split_due(ws: Workspace, line: str) -> tuple[str, date | None]:
    """A line without its due date, and that date, which the user may have retyped in any words."""
    if field := _DUE_FIELD.search(line):
        rest, written = line[: field.start()] + line[field.end() :], field[1] or field[2]
    elif clause := _DUE_WORDS.fullmatch(line):
        rest, written = clause[1], clause[2]
    else:
        return line, None
    from obsigate.language.dates import find_dates, parse_date

    iso = _ISO.match(written)
    remark = written[iso.end() :] if iso else ""
    if iso and remark.startswith(" ") and not find_dates(replace_links(remark, lambda _: ""), ws.today):
        rest, written = rest + remark, iso[0]  # typed at the end of the line
    if iso := _ISO.fullmatch(written):
        written = iso[1]
        with suppress(ValueError):
            return " ".join(rest.split()), date.fromisoformat(written)
    else:  # Our weekday may have been left in front of the new date.
        for words in (written, WEEKDAY.sub("", written, count=1).removeprefix("le ")):
            if due := parse_date(words, ws.today, ws.settings.language):
                return " ".join(rest.split()), due
    if field or iso or (re.search(r"\d", written) and find_dates(written, ws.today)):
        raise Problem("cards.unreadable_date", date=written)
    return line, None


def read_back(key: str, line: str) -> dict[str, str] | None:
    """The fields of a catalogue line, in either language. `key` may name a list of accepted forms."""
    for pattern in _patterns(key):
        if found := pattern.fullmatch(line):
            return {name: value.strip() for name, value in found.groupdict().items()}
    return None


class PlainLine:
    """`line` and `edit` for a kind whose catalogue line has a `{text}` and may end with a due date."""

    def __init__(self, key: str) -> None:
        self._key = key

    def line(self, ws: Workspace, card: Card, path: str) -> str:
        return with_due(ws, ws.t(self._key, text=inert(card.text)), card.due)

    def edit(self, ws: Workspace, card: Card, line: str) -> bool:
        line, card.due = split_due(ws, line)
        card.text = (read_back(self._key, line) or {"text": line})["text"]
        return bool(card.text)


@cache
def _patterns(key: str) -> list[re.Pattern[str]]:
    entries = [Catalogue(language).entry(key) for language in LANGUAGES]
    forms = [form for entry in entries for form in (entry if isinstance(entry, list) else [entry])]
    return [
        re.compile("".join(map(_part, re.findall(r"\{\w+\}|\s+|.", form))), re.IGNORECASE) for form in forms
    ]


def _part(piece: str) -> str:
    if len(piece) > 2 and piece[0] == "{":
        return rf"(?P<{piece[1:-1]}>.{{1,200}}?)" if piece != "{text}" else r"(?P<text>.+?)"
    return {"à": "[àa]", "â": "[âa]", "é": "[ée]", "’": "['’]", ":": r"\s*:"}.get(piece) or (
        r"\s*" if piece.isspace() else re.escape(piece)
    )


# Lines that several pages write alike. `path` is that of the page being written.


def cited(ws: Workspace, text: str, note: str | None, path: str, due: date | None = None) -> str:
    """Words from a note, with their date and a link to that note."""
    line = with_due(ws, ws.carried(text, note, path), due)
    return f"{line} ({ws.link(note, path)})" if note else line


def sections(titled: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """Each title as a heading above its lines. One with no lines is left out."""
    return [line for title, lines in titled if lines for line in (f"### {title}", "", *lines, "")]


def shortened(ws: Workspace, bullets: Sequence[str], most: int) -> list[str]:
    if len(bullets) <= most + 1:
        return list(bullets)
    return [*bullets[:most], "- " + ws.t("today.more", count=len(bullets) - most)]
