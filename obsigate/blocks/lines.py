"""The lines of a block: the id, checkbox and words of each, whatever plugins have done to its form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2s
from itertools import accumulate, combinations
from unicodedata import normalize

from obsigate.blocks.model import Item, Revision, Shown
from obsigate.vault.escape import as_typed

# After '#' it is a link to an item. Past eight characters it is something typed at the end of the line.
ID = re.compile(r"(?<!#)\^og-([a-z0-9]{1,8})", re.IGNORECASE)

_BULLET = re.compile(r"\s*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[(.)\](?:\s|$))?)?")
_DAY = r"\d{4}-\d\d-\d\d"
_BARE_DAY = re.compile(rf"(?<!\S){_DAY}")
_ADDED_BY_A_TICK = re.compile(
    rf"[✅❌➕]\ufe0f? *{_DAY}|[\[(](?:completion|cancelled|created):: *{_DAY}[\])],?"
)
_MOVED_BY_TASKS = re.compile(rf"📅{_DAY}|(?<!\S)#[^\s#]+")
_DUE = re.compile(rf"(?:[📅📆🗓]\ufe0f? *|[\[(]due:: *)({_DAY})[\])]?")
# Stored fingerprints depend on this exact pattern. `language.links` reads odd links differently.
_LINK_TARGET = re.compile(r"\[\[[^\[\]|]*|\[[^\[\]]*\]\((?:[^()\s]|\([^()\s]*\))*\)")
_LANDMARK = re.compile(r" \^[a-z0-9]{8}$")
_RESTYLED = re.compile(r"[\s*_~\"“”„«»]+")
_WRAPPED = re.compile(r"(?:==|`|<\w+[^<>]{0,100}>)(.+?)(?:==|`|</\w+>)")  # as by a toolbar, all at once
_FINGERPRINT_LENGTH = 12


@dataclass(frozen=True, slots=True)
class Line:
    raw: str
    id: str | None
    mark: str | None
    text: str
    fingerprint: str  # as prose: both fingerprints in one string

    @property
    def is_listed(self) -> bool:
        """False for a paragraph, a table's row or a comment."""
        return self.mark is not None or self.raw.lstrip().startswith(("- ", "* ", "+ "))


@lru_cache(maxsize=16384)  # A pass reads every line of every page several times.
def read_line(raw: str) -> Line:
    bullet = _BULLET.match(raw)
    assert bullet
    ids = {id.lower() for id in ID.findall(raw)}
    text = as_typed(_ADDED_BY_A_TICK.sub("", ID.sub("", raw[bullet.end() :])))
    mark = "x" if bullet[1] == "X" else bullet[1]
    text = " ".join(filter(None, text.split(" ")))
    text = wrapped[1] if ids and (wrapped := _WRAPPED.fullmatch(text)) else text
    prose = text.casefold() if text.startswith("#") else text  # Linter may change the case of headings.
    prose = _LANDMARK.sub("", prose)
    fingerprint = "".join(fingerprints(f"{mark or ''}{prose}"))
    # Two items joined into one line are neither of them.
    return Line(raw, ids.pop() if len(ids) == 1 else None, mark, text, fingerprint)


@lru_cache(maxsize=16384)
def fingerprints(text: str) -> tuple[str, str]:
    """Of the words, then of the words without link targets. Neither changes under Tasks or Linter."""
    whole = _fingerprint(text)
    return whole, _fingerprint(_LINK_TARGET.sub("[[", text)) if "[" in text else whole


def landmark(id: str) -> str:
    """To end the line above an item, unless an id does. A merge finds a box by the text just before it.

    Obsidian takes it for a block id, and hides it. It is backwards so that a search for the id skips it.
    """
    return f" ^{id[::-1]}"


def without_links(prose: str) -> str:
    return prose[_FINGERPRINT_LENGTH:]


def as_shown(item: Item, line: Line) -> Shown:
    texts, day = fingerprints(line.text), written_day(line.text)
    return Shown(item.subject, item.mark, item.version, *texts, item.mirror, day)


def as_seen(shown: Shown, line: Line) -> Shown:
    """The same item, with the words that this line gives it."""
    text, text_without_links = fingerprints(line.text)
    return shown._replace(text=text, text_without_links=text_without_links)


def written_day(text: str) -> str:
    """The last date that is not part of a link."""
    return str(["", *_BARE_DAY.findall(text)][-1])


def _fingerprint(text: str) -> str:
    text = normalize("NFC", text).replace("’", "'").replace("‘", "'").replace("…", "...")
    text = _DUE.sub(lambda due: f"📅{due[1]}", text)
    movable = sorted(_MOVED_BY_TASKS.findall(text))
    words = _RESTYLED.sub("", _MOVED_BY_TASKS.sub("", text)) + "".join(movable)
    return blake2s(words.encode(), digest_size=_FINGERPRINT_LENGTH // 2).hexdigest()


# A revision's token ends in a sum of its lines. With no stored revision, as after a take-over, that sum still
# tells the lines that we wrote from those that the user added.

DIGITS = 12
_MODULUS = 16**DIGITS
_MOST_FOR_TWO_RUNS = 300  # lines


def checksum(revision: Revision) -> str:
    parts = [
        *map(without_links, revision.lines),
        *(each.text_without_links for each in revision.items.values()),
    ]
    return f"{sum(int(part, 16) for part in parts) % _MODULUS:0{DIGITS}x}"


def written_lines(lines: Sequence[Line], token: str) -> list[Line]:
    """The lines that add up to the token's sum, if the user has added lines in at most two places."""
    lines = [line for line in lines if line.raw.strip()]
    if len(token) <= DIGITS or token[-DIGITS:].strip("0123456789abcdef"):
        return []
    parts = (fingerprints(line.text)[1] if line.id else without_links(line.fingerprint) for line in lines)
    totals = [0, *accumulate(int(part, 16) for part in parts)]
    excess = totals[-1] - int(token[-DIGITS:], 16)
    if len(lines) <= _MOST_FOR_TWO_RUNS:
        runs = [(0, 0), *combinations(range(len(totals)), 2)]
    else:
        runs = [(0, 0), *((at, at + 1) for at in range(len(lines)))]
    by_sum = {(totals[end] - totals[start]) % _MODULUS: range(start, end) for start, end in runs}
    for start, end in runs:
        first, second = range(start, end), by_sum.get((excess - totals[end] + totals[start]) % _MODULUS)
        if second is not None and set(first).isdisjoint(second):
            return [line for at, line in enumerate(lines) if at not in first and at not in second]
    return []
