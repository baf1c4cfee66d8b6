"""Hiding e-mail addresses, phone numbers and postal addresses in what ObsiGate copies or sends.

Every repetition below is bounded or possessive, so the cost is linear whatever the text.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from obsigate.language import phones
from obsigate.language.text import DEBRIS, legible

MARK = "•••"
_LONGEST_LINE = 300

_held: frozenset[str] = frozenset()


class Contact(NamedTuple):
    kind: Literal["email", "phone", "address"]
    value: str
    start: int  # the span includes a `mailto:` or `tel:` scheme, the value does not
    end: int


_LOCAL_PART = re.compile(r"(?i:mailto:)?([^\W_][\w.+%'’\\\u0300-\u036f-]{0,63})\Z")
_DOMAIN = re.compile(r"(?:@|%40)(?:[^\W_][\w-]{0,62}\.){1,8}([^\W\d_]{2,24})(?![^\W_])")
# Written against harvesters, or dictated: "marie [at] example [dot] com", « marie arobase exemple point fr ».
_DOT = r"(?: ?[\[({](?:dot|point)[\])}] ?| (?:dot|point) )"
_SPELT_DOMAIN = re.compile(
    rf"(?i)(?: ?[\[({{](?:at|arobase|@)[\])}}] ?| arobase "
    r"| at (?!the |a )(?=[\w-]{1,40} dot (?:com|org|net|edu|gov|co|io|ca|fr)(?![^\W_])))"
    rf"(?:[^\W_][\w-]{{0,62}}(?:\.|{_DOT})){{1,4}}([^\W\d_]{{2,24}})(?![^\W_])"
)
_SPELT_LOCAL_PART = re.compile(rf"(?i)([^\W_][\w.+-]{{0,40}}(?:{_DOT}[\w-]{{1,30}}){{0,2}})\Z")
_FILE_TYPES = {"png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"}  # logo@2x.png

_ADDRESS_WORD = (
    r"(?:add?ress?e?s?|add?r|domicile|anschrift|direcci[oó]n|indirizzo)\b"
    r"(?:;[^:\n]{1,60}| ?\([^()\n]{1,20}\))?"
    r"(?: (?:postale|perso|personnelle|pro|professionnelle|(?:de|du|of|for|chez)(?: [^\W\d]{2,20}){1,2}?))?"
)
_ADDRESS_LABEL = re.compile(
    rf"(?im)\b{_ADDRESS_WORD}[*_\"]{{0,2}}(?:[ \xa0\u202f]?:+[*_]{{0,2}}| +\|| is\b| est\b| [-–—] )"
    r"|\b(?:lives? at|habite(?:nt)?(?: au| à)?|domiciliée? au|ship to:|home:)(?= \d)"
    rf"|^[#* ]{{0,8}}{_ADDRESS_WORD}\*{{0,2}}(?=[ \t]*+\r?\n)"
)
# One of these is in every label, and looking for them first is much quicker.
_ADDRESS_WORDS: tuple[str, ...] = ("adr", "addr", "domicil", "anschrift", "direcci", "indirizzo", "habite")
_ADDRESS_WORDS += ("live at", "lives at", "ship to:", "home:")
# It ends with its line, cell, quotation or sentence. A short word before a full stop is an abbreviation.
_ADDRESS = re.compile(r"(?:(?!(?<=\w{4})\.(?:\s|\Z)|\.\s*+(?:\n|\Z)|\[\[| \^)[^\r\n|»”\"•📅]){1,200}")
_LINE_END = re.compile(r"[ \t]*+(?:\r?\n){1,2}")
_LINE_OPENING = re.compile(r"[ \t\xa0\u202f>*\"-]{0,12}")
_STREET = re.compile(
    r"(?i)\b(?:rue|av|ave|avenue|bd|boulevard|impasse|chemin|allée|quai|route|place|lieu-dit"
    r"|st|street|rd|road|lane|drive|square|po box|bp)\b"
)
_NUMBER_AND_NAME = re.compile(
    r"(?<![\w.:/-])\d{1,5}[A-Za-z]?,? [A-ZÀ-Ý][a-zà-ÿ]|[A-Z][^\W\d]{2,30} \d{1,5}\w?(?:,|$)"
)
_TOWN = re.compile(r"\b\d{4,5}\b|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d]\b")
_ADDRESS_LINES = 4
# An address with no label needs a number, a word for a street, a name and a postcode.
_NAME = r"[A-ZÀ-Ý][\w'’.-]{1,30}+"
_NAMES = rf"{_NAME}(?: {_NAME}){{0,2}}"
_HOUSE = r"\d{1,5}(?:[A-Za-z]| ?bis| ?ter)?"
_FULL_STREET = (
    rf"{_HOUSE},? (?:(?i:rue|av\.?|avenue|bd|boul\.?|boulevard|impasse|all[ée]e|quai)"
    r"|(?i:chemin|route|place|cours|square)(?= (?:(?:de|du|des|la) ){0,2}(?:[dl]['’])?[A-ZÀ-Ý]))"
    r"(?: [\w'’.-]{1,30}+){1,6}?"
    rf"|{_HOUSE} (?:(?:{_NAME}|\d{{1,3}}(?:st|nd|rd|th)|[NSEW]) ){{1,3}}"
    r"(?:St|Street|Rd|Road|Ave|Avenue|Lane|Ln|Drive|Dr|Blvd|Boulevard|Way|Close|Court|Place|Square|Terrace)\b"
    r"\.?(?: [NSEW]{1,2}\b)?"
    rf"|(?:Rue|Avenue|Calle|Avenida|Via|Viale|Piazza|Rua|Am|An der)(?: [\w'’.-]{{1,30}}+){{1,4}}?,? {_HOUSE}"
    rf"|[A-ZÀ-Ý][\w-]{{1,30}}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat|laan) {_HOUSE}"
)
_FULL_TOWN = (
    rf"(?:\d{{5}}|(?!19|20)\d{{4}}(?: [A-Z]{{2}})?) {_NAME}"
    rf"|(?:{_NAMES},? ){{0,2}}(?:\({_NAME}\) )?"
    rf"(?:{_NAME} \d{{5}}(?:-\d{{4}}| {_NAME})?|(?:NSW|VIC|QLD|[SW]A) \d{{4}}"
    r"|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d])(?!\w)"
)
_FLAT = r"(?i:apt|app|appt|suite|unit|flat|b[aâ]t)\.? ?\w{1,5},? "
# Slow to compile, so left to its first use.
_UNLABELLED = rf"(?<![\w.:/-])(?:{_FULL_STREET})(?:,? | [-–] |,? {{0,2}}\r?\n)(?:{_FLAT})?(?:{_FULL_TOWN})"
_ONE_LINE = re.compile(r"[^\r\n]*\w")
# Searched from its first digit, looking back: to start at each space of a note is slower.
_POSTCODE = re.compile(
    r"[0-9\u0660-\U0010ffff](?<=\d)(?:(?<=\s\d)\d{3}(?:\d| [A-ZÀ-Ý])|(?<=[A-Z]{2} \d)\d{3}"
    r"|(?:(?<=\s[A-Z]\d)|(?<=\s[A-Z]{2}\d))[A-Z\d]? ?\d[A-Z])"
)
_ONLY_WORDS = re.compile(r"[A-Za-z_/-]*+(?: [A-Za-z]++)?")


def hold(numbers: Iterable[str]) -> None:
    """From now on, hide these digits too, however they are grouped. They replace those held before."""
    global _held
    _held = frozenset(numbers)


def held_numbers() -> frozenset[str]:
    return _held


def mask(text: str) -> str:
    return (_masked_line if len(text) <= _LONGEST_LINE else _masked)(text, _held)


def mask_by_shape(text: str) -> str:
    """Without the held numbers, so that the result depends on the text alone."""
    return _masked(text, ())


def mask_strictly(text: str) -> str:
    """For journals, where hiding too much costs nothing: any long number that is not a date goes too."""
    return _replaced(text := mask(text), phones.long_numbers(text))


def find_contacts(text: str, held: Collection[str] | None = None) -> list[Contact]:
    """In order, and without overlap."""
    held = _held if held is None else held
    found: list[Contact] = []
    every = [*_contacts(text, held), *_behind_debris(text, held)]
    for contact in sorted(every, key=lambda each: (each.start, -each.end)):
        if not found or contact.start >= found[-1].end:
            found.append(contact)
        elif contact.end > found[-1].end:
            found.append(contact._replace(start=found[-1].end))
    return found


def _masked(text: str, held: Collection[str]) -> str:
    if len(text) < 60 and _ONLY_WORDS.fullmatch(text):  # Most properties and names.
        return text
    # Hiding one number can reveal where its neighbour starts, hence a few more looks.
    for _ in range(8):
        if not (found := find_contacts(text, held)):
            break
        text = _replaced(text, [(contact.start, contact.end) for contact in found])
    return text


_masked_line = lru_cache(maxsize=32768)(_masked)  # Each pass masks every line of every page.


def _replaced(text: str, spans: Iterable[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MARK.join([*kept, text[position:]])


def _contacts(text: str, held: Collection[str]) -> Iterator[Contact]:
    lower = text.lower()
    if "@" in text or "%40" in text:
        yield from _emails(text)
    if any(sign in lower for sign in ("arobase", " dot ", "at]", "at)", "at}", "@]", "@)", "@}")):
        yield from _spelt_emails(text)
    if any(word in lower for word in _ADDRESS_WORDS):
        yield from _addresses(text)
    for found in re.finditer(_UNLABELLED, text) if _POSTCODE.search(text) else ():
        for line in _ONE_LINE.finditer(text, *found.span()):
            yield Contact("address", line[0], *line.span())
    yield from (Contact("phone", *number) for number in phones.find_numbers(text, held))


def _behind_debris(text: str, held: Collection[str]) -> Iterator[Contact]:
    """Contact details with an invisible character inside, as when they are copied from a page or a chat."""
    seen = legible(text)
    if seen != text and (contacts := list(_contacts(seen, held))):
        unseen = {at for debris in DEBRIS.finditer(text) for at in range(*debris.span())}
        places = [at for at in range(len(text)) if at not in unseen]
        yield from (
            each._replace(start=places[each.start], end=places[each.end - 1] + 1) for each in contacts
        )


def _emails(text: str) -> Iterator[Contact]:
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        local = _LOCAL_PART.search(text, max(0, at - 72), at)
        if local and domain[1].lower() not in _FILE_TYPES:
            yield Contact("email", local[1].replace("\\", "") + domain[0], local.start(), domain.end())


def _spelt_emails(text: str) -> Iterator[Contact]:
    for domain in _SPELT_DOMAIN.finditer(text):
        if local := _SPELT_LOCAL_PART.search(text, max(0, domain.start() - 72), domain.start()):
            yield Contact("email", local[1] + domain[0], local.start(), domain.end())


def _addresses(text: str) -> Iterator[Contact]:
    """After a label: on its line or the next, and on the lines below as far as the postcode."""
    for label in _ADDRESS_LABEL.finditer(text):
        lines = list(_lines_from(text, label.end()))
        if lines and _is_postal(lines[0].value):
            last = next((n for n, line in enumerate(lines) if n and _TOWN.search(line.value)), 0)
            is_whole = _TOWN.search(lines[0].value.partition(" ")[2])
            yield from lines[: 1 if is_whole else last + 1]


def _is_postal(text: str) -> bool:
    has_a_street = _STREET.match(text) or (_STREET.search(text) and re.search(r"\d", text))
    return bool(has_a_street or _NUMBER_AND_NAME.search(text))


def _lines_from(text: str, start: int) -> Iterator[Contact]:
    if gap := _LINE_END.match(text, start):
        start = gap.end()
    for _ in range(_ADDRESS_LINES):
        opening = _LINE_OPENING.match(text, start)
        if not (opening and (line := _ADDRESS.match(text, opening.end())) and (value := line[0].rstrip())):
            return
        yield Contact("address", value, line.start(), line.start() + len(value))
        start = line.end() + text.startswith("\r", line.end()) + 1
        if text[start - 1 : start] != "\n":
            return
