"""Hiding e-mail addresses and phone numbers, and nothing that merely looks like them.

Every repetition below is bounded, so the cost is linear whatever the text.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import Literal, NamedTuple

from obsigate.language.text import DEBRIS, legible

MARK = "•••"
_LINE = 300  # characters
_FEWEST_DIGITS = 7  # of any phone number

# The large patterns take longer to compile than most commands take to run.
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)


class Contact(NamedTuple):
    kind: Literal["email", "phone"]
    value: str
    start: int  # the span includes a `mailto:` or `tel:` scheme, the value does not
    end: int


_LOCAL_PART = re.compile(r"(?i:mailto:)?([^\W_][\w.+%'’\\\u0300-\u036f-]{0,63})\Z")
_DOMAIN = re.compile(r"(?:@|%40)(?:[^\W_][\w-]{0,62}\.){1,8}([^\W\d_]{2,24})(?![^\W_])")
# Written against harvesters, or dictated: "marie [at] example [dot] com", « marie arobase exemple point fr ».
_DOT = r"(?: ?[\[({](?:dot|point)[\])}] ?| (?:dot|point) )"
_SPELT_DOMAIN = (
    rf"(?i)(?: ?[\[({{](?:at|arobase|@)[\])}}] ?| arobase "
    r"| at (?!the |a )(?=[\w-]{1,40} dot (?:com|org|net|edu|gov|co|io|ca|fr)(?![^\W_])))"
    rf"(?:[^\W_][\w-]{{0,62}}(?:\.|{_DOT})){{1,4}}([^\W\d_]{{2,24}})(?![^\W_])"
)
_SPELT_LOCAL_PART = rf"(?i)([^\W_][\w.+-]{{0,40}}(?:{_DOT}[\w-]{{1,30}}){{0,2}})\Z"
_ONE_CASE_ONE_BRACKET = bytes.maketrans(f"{ascii_uppercase})}}".encode(), f"{ascii_lowercase}]]".encode())
_FILE_TYPES = {"png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"}  # logo@2x.png

# Unusual spaces and dashes are read as these two: a class beyond Latin-1 is very slow to compile.
_STAND_INS = str.maketrans("\u2009\u202f\u200b\u2010\u2011\u2012\u2013", "\xa0" * 3 + "\xad" * 4)
_SPACE = r"[ \xa0]"
_GAP = rf"(?:{_SPACE}?[./\xad-]{_SPACE}?|{_SPACE}{{1,2}})"
_DAY, _MONTH, _YEAR = r"(?:0[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])", r"(?:19|20)\d\d"
_DATE = (
    rf"(?:{_YEAR}[-./_]?{_MONTH}[-./_]?{_DAY}"
    rf"|(?:{_DAY}[-./ ]{_MONTH}|{_MONTH}[-./]{_DAY})[-./ ]{_YEAR}(?!\d))"
)
# How France, Belgium, Switzerland and the United Kingdom group the digits of a number that starts with 0.
_GROUPINGS = (
    "22222 4222 3322 2233 2322 3222 433 334 344 533 434 244 333 234 1333 13222 28 27 37 36 38 46 47 56 55"
)
_DIGITS_AFTER_COUNTRY = {"1": "10", "33": "9", "41": "9", "44": "10", "32": "8,9"}


def _digits(count: str) -> str:
    return rf"(?:\)?{_GAP}?\(?\d){{{count}}}"


def _national(grouping: str) -> str:
    first, *others = list(grouping)
    rest = _GAP.join(rf"\d{{{size}}}" for size in others)
    return rf"\d{{{first}}}(?:\){_GAP}?|{_GAP}){rest}"


_TRUNK = rf"(?:\)?{_GAP}?\(?0\)?)?"
_KNOWN_COUNTRY = "|".join(code + _TRUNK + _digits(count) for code, count in _DIGITS_AFTER_COUNTRY.items())
_INTERNATIONAL = (
    rf"(?:(?:\+|00){_SPACE}?|011{_GAP})(?:{_KNOWN_COUNTRY}|[1-9]{_digits('9,14')})"
    rf"|\+(?![0-9]{{1,3}}(?:[ .]\d?00)+(?!\d))[2-9]{_digits('8')}"  # a small country, but not a round sum
    rf"|33{_GAP}?[1-7](?:{_GAP}?\d\d){{4}}"
)
_NATIONAL = rf"(?=0[1-9]|0 8)(?:{'|'.join(map(_national, _GROUPINGS.split()))}|\d{{9,11}})"
_NORTH_AMERICAN = (
    rf"(?:1{_GAP}?\(?)?[2-9]\d\d(?:(?:\){_GAP}?|{_GAP})\d{{3}}{_GAP}\d{{4}}|\)?{_GAP}?[2-9]\d{{6}})"
)
# With no leading 0: Russia, Brazil, China, India, Spain, Senegal.
_ELSEWHERE = (
    rf"(?:[78]{_GAP}?)?\(?[3-9]\d\d\)?{_GAP}\d{{3}}{_GAP}\d\d{_GAP}\d\d|[78]9\d{{9}}"
    r"|\(\d\d\) ?\d{4,5}-\d{4}"
    rf"|1[3-9]\d{_GAP}\d{{4}}{_GAP}\d{{4}}|[6-9]\d{{4}}[ -]\d{{5}}|[6-9](?:\d\d \d\d|\d \d{{3}}) \d\d \d\d"
)
_NUMBER_ENDS = rf"(?![^\W_x]|[.,]\d{{1,2}}(?!\d|{_GAP}\d)|{_SPACE}?(?:[€$£%]|(?:EUR|USD|CAD|CHF|euros)\b))"
_PHONE = (
    rf"(?:\((?=[+\d ]{{2,6}}\)))?(?:(?=\+)|(?<![^\W_])(?<![€$£])(?<!\d[.,-])(?<!ISBN ))"
    rf"(?!{_DATE})(?:{_INTERNATIONAL}|{_NATIONAL}|{_NORTH_AMERICAN}|{_ELSEWHERE}){_NUMBER_ENDS}"
)
# After a word such as "tel", any spelling is a phone number.
_LABEL = (
    r"(?i)(?:(?P<scheme>tel:|sms:|callto:)|wa\.me/"
    r"|\b(?:t[ée]l|t[ée]l[ée]phone|phone|mobile|portable|cell|gsm|fax|whatsapp|signal|natel|fixe"
    r"|cellulaire|landline|(?:son|mon|ton|leur|nouveau) num[ée]ro|(?:his|her|my|your|their|new|phone) number"
    r"|(?:r?appel\w{1,4}|joi\w{3,6}|contact\w{0,3})(?:[ -][\w-]{1,20}){0,2} au"
    r"|(?:call|ring|reach|text)(?: [\w-]{1,20}){1,2} (?:on|at))"
    r"\b(?: is| est)?[\s.:*\"']{0,5})\Z"
)
_ANY_NUMBER = rf"(?!{_DATE})\(?\+?\d{_digits('6,14')}{_NUMBER_ENDS}"
# The first class only spares the search a look at the Unicode category of each letter.
_NUMERIC_STRETCH = re.compile(
    r"[^\0-')*,-/:-\u065f](?<=[+(\d])[\d+() ./\u00a0\u2009\u202f\u200b\u2010-\u2013-]{6,}"
)
_OPENS_NO_DIGIT = bytes([*range(0x30), *range(0x3A, 0xD9), 0xE2])  # in UTF-8, and in any script
_ANY_SIGN = re.compile(r"[\d@]|(?i:arobase| dot |at[\])}])")  # No contact is without one.
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_JUST_A_DATE = re.compile(rf"\(?{_DATE}\D*")
_CLOCK = r"(?:[-_ ]?(?:[01]\d|2[0-3])(?:[-.]?[0-5]\d){0,2})?"
_DATE_OR_LONG_NUMBER = rf"(?P<date>{_DATE}{_CLOCK}(?!\d))|\+?\d(?:(?:{_GAP}(?!{_DATE}))?\d){{7,}}"


def find_contacts(text: str) -> list[Contact]:
    """The addresses and numbers of a text, in order."""
    found: list[Contact] = []
    every = [*_emails(text), *_phones(text), *_as_seen(text)]
    for contact in sorted(every, key=lambda each: (each.start, -each.end)) if every else ():
        if not found or contact.start >= found[-1].end:
            found.append(contact)
        elif contact.end > found[-1].end:
            found.append(contact._replace(start=found[-1].end))
    return found


def mask(text: str) -> str:
    return _mask(text) if len(text) >= _LINE else _mask_line(text)


@lru_cache(maxsize=4096)  # The same lines come back in each pass, and the same properties in each note.
def _mask_line(text: str) -> str:
    return _mask(text) if _ANY_SIGN.search(legible(text)) else text


def _mask(text: str) -> str:
    # Hiding one number can reveal where its neighbour starts, hence a few more looks.
    for _ in range(8):
        text, before = _mask_once(text), text
        if text == before:
            break
    return text


def mask_strictly(text: str) -> str:
    """For journals, where hiding too much costs nothing: any long number that is not a date goes too."""
    found = _compiled(_DATE_OR_LONG_NUMBER).finditer((text := mask(text)).translate(_STAND_INS))
    return _without(text, [number.span() for number in found if not number["date"]])


def _mask_once(text: str) -> str:
    found = find_contacts(text)
    return _without(text, [(contact.start, contact.end) for contact in found]) if found else text


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    kept, position = [], 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return MARK.join([*kept, text[position:]])


def _as_seen(text: str) -> Iterator[Contact]:
    """Those that an invisible character runs through, as when they are copied from a page or a chat."""
    seen = legible(text)
    if seen != text and (contacts := [*_emails(seen), *_phones(seen)]):
        unseen = {at for debris in DEBRIS.finditer(text) for at in range(*debris.span())}
        places = [at for at in range(len(text)) if at not in unseen]
        yield from (
            each._replace(start=places[each.start], end=places[each.end - 1] + 1) for each in contacts
        )


def _emails(text: str) -> Iterator[Contact]:
    plain = text.encode(errors="replace").translate(_ONE_CASE_ONE_BRACKET)
    is_spelt = b"arobase" in plain or b" dot " in plain or b"at]" in plain or ("@" in text and b"@]" in plain)
    for domain in _compiled(_SPELT_DOMAIN).finditer(text) if is_spelt else ():
        if local := _compiled(_SPELT_LOCAL_PART).search(text, max(0, domain.start() - 72), domain.start()):
            yield Contact("email", local[1] + domain[0], local.start(), domain.end())
    if "@" not in text and ("%" not in text or "%40" not in text):
        return
    for domain in _DOMAIN.finditer(text):
        at = domain.start()
        local = _LOCAL_PART.search(text, max(0, at - 72), at)
        if local and domain[1].lower() not in _FILE_TYPES:
            yield Contact("email", local[1].replace("\\", "") + domain[0], local.start(), domain.end())


def _phones(text: str) -> Iterator[Contact]:
    if len(text.encode(errors="replace").translate(None, _OPENS_NO_DIGIT)) < _FEWEST_DIGITS:
        return
    stretches = list(_NUMERIC_STRETCH.finditer(text))
    if not all(stretch[0].isascii() for stretch in stretches):
        text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text).translate(_STAND_INS)
    for stretch in stretches:
        if _JUST_A_DATE.fullmatch(stretch[0]):
            continue
        start, end = stretch.start(), stretch.end() + 8  # far enough to see a currency
        if sum(map(str.isdigit, stretch[0])) < _FEWEST_DIGITS:
            continue
        label = _compiled(_LABEL).search(text, max(0, start - 60), start)
        near = _compiled(_PHONE).finditer(text, start, end)
        numbers = [number for number in near if number.start() < stretch.end()]
        if label and not numbers and (number := _compiled(_ANY_NUMBER).match(text, start, end)):
            numbers = [number]
        for number in numbers:
            has_scheme = label and label["scheme"] and number.start() == start
            first = label.start() if label and has_scheme else number.start()
            yield Contact("phone", number[0].replace("\xad", "-"), first, number.end())
