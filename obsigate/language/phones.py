"""Telling a phone number from a date, an amount or a reference.

The words around a number decide first. Then its shape does, and `phonenumbers` says whether a country has it.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

FEWEST_DIGITS, MOST_DIGITS = 7, 15
_MOST_GROUPS = 8
FEWEST_HELD = 6  # A shorter number is an extension, and would hide years and prices.
# The countries where a number may be written with no leading 0, by calling code.
_WITHOUT_ZERO = (1, 34, 39, 351, 45, 47, 48, 420, 30, 7, 52, 55, 56, 57, 91, 86, 65, 852, 216, 221)

_GAP = r"(?:[ \xa0]?[./-][ \xa0]?|[ \xa0]{1,2})"
# It starts with explicit ranges because they are three times faster to search for than `\d`.
_STRETCH = re.compile(r"[+(0-9\u0660-\U0010ffff](?<=[+(\d])[\d+() ./·\xa0\u2009\u202f\u2010-\u2013-]{5,}+")
_PLAIN = str.maketrans("\xa0\u2009\u202f\u2010\u2011\u2012\u2013·", "   ----.")
_DAY, _MONTH, _YEAR = r"(?:0[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])", r"(?:19|20)\d\d"
_HOUR, _MINUTE = r"(?:[01]?\d|2[0-3])", r"[0-5]\d"
_DATE = re.compile(
    rf"(?<![\d+])(?:{_YEAR}([-./]?){_MONTH}\1{_DAY}(?:-?(?:[01]\d|2[0-3])(?:{_MINUTE}){{0,2}})?"
    rf"|(?<!\d[./])(?:\d\d?([-./]) ?\d\d?\2 ?|(?<!\d ){_DAY} {_MONTH} )(?:{_YEAR})"
    rf"|(?<!\d[./])(?:\d\d?/{_MONTH}/\d\d(?!/)|{_HOUR}\.{_MINUTE} ?- ?{_HOUR}\.{_MINUTE}))(?!\d)"
)
_GROUP = re.compile(r"(?:\((?=[+\d ]{1,6}\)))?(?:\+ ?)?\d++")
_NOT_A_DIGIT = re.compile(r"\D")
_JOIN = re.compile(rf"\)?{_GAP}?")
_ODD_GAP = re.compile(r"[_,](?<=[\d)].)(?= ?\d)")
_FIGURE = re.compile(r"0,|\+ ?\d{1,3}(?:,\d{3})+(?:\.\d+)?\Z|[+0][\d ]*,\d+\Z")

_PHONE_LABEL = re.compile(
    r"(?i)(?:tel:|sms:|callto:|wa\.me/|[📞☎📱]\ufe0f?"
    r"|\b(?:t[ée]l|t[ée]l[ée]phone|phone|mobile|mob|portable|cell|gsm|fax|whatsapp|signal|natel|fixe"
    r"|cellulaire|landline|(?:son|mon|ton|leur|nouveau) num(?:[ée]ro)?|(?:his|her|my|your|their|new) number"
    r"|(?:phone|mobile|cell) number|(?:r?appel\w{0,4}|joi\w{3,6}|contact\w{0,3})(?:[ -][\w-]{1,20}){0,2} au"
    r"|(?:call|ring|reach|text)\w{0,4}(?: [\w-]{1,20}){0,2} (?:on|at)|(?:s?he|they|i)(?: is| are| am|'s) on)"
    r"\b(?: is| est)?)[\s.:=*\"']{0,5}\Z"
)
_REFERENCE_LABEL = re.compile(
    r"(?i)(?:\b(?:invoices?|inv|orders?|po|quote|receipt|ticket|issue|case|claim|policy|account|booking|serial"
    r"|tracking|reference|r[ée]f(?:[ée]rence)?|id|isbn|ean|sku|iban|vat|factures?|commandes?|cde|devis|avoir"
    r"|parcel|package|shipment"
    r"|dossier|contrat|contract|compte|police|colis|suivi|r[ée]servation|sinistre|sire[nt]|tva|ch[èe]que)"
    r"(?: (?:number|num[ée]ro|no|nr|n[°º]|is|est))*[\s.:#*]{0,4}|#|[€$£] ?)\Z"
)
_SCHEME = re.compile(r"(?i)(?:tel|sms|callto):\Z")
_ENDS_A_WORD = re.compile(r"(?:[^\W_]|\d[.,-])\Z")
_NORTH_AMERICAN = re.compile(r"(?:1\D{1,2})?\(?[2-9]\d\d(?:\) ?|[ ./-])\d{3}[ .-]\d{4}")
_UNIT = re.compile(r"(?i)[^\W_x]|[.,]\d{1,2}(?![\d .-]?\d)|:\d\d|\s?(?:[€$£%]|(?:eur|usd|cad|chf|euros)\b)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([ .])\d{3}(?:\1\d{3})+")
_ROUND_SUM = re.compile(r"\+ ?\d{1,3}[ .]\d{3}[ .]000")
_COUNTED = re.compile(r"(?i) (?:[^\W\d]{3,}[sx]|de|of|people|k?m|kg|kwh|fcfa)\b| d['’]")
_TOTAL = re.compile(
    r"(?i)\b(?:total|budget|montant|amount|prix|price|ca|revenue|population|solde)\b\D{0,9}\Z"
)


class Number(NamedTuple):
    value: str
    start: int  # before a `tel:` scheme
    end: int


def find_numbers(text: str, held: Collection[str] = ()) -> Iterator[Number]:
    """`held` are digits known to be someone's number."""
    yield from (plain := list(_numbers(text, held)))
    if _ODD_GAP.search(text):
        taken = {at for each in plain for at in range(each.start, each.end)}
        for found in _numbers(_ODD_GAP.sub("-", text), held):
            written = text[found.end - len(found.value) : found.end]
            is_new = taken.isdisjoint(range(found.start, found.end))
            before = text[max(0, found.start - 60) : found.start]
            if _digits(found.value) in held or (is_new and _is_no_figure(written, before)):
                yield found._replace(value=written)


def _is_no_figure(written: str, before: str) -> bool:
    """Digits with commas or underscores are mostly lists or amounts, so a phone number needs a clear sign."""
    if _PHONE_LABEL.search(before) or _NORTH_AMERICAN.fullmatch(_ODD_GAP.sub("-", written)):
        return True
    return written.startswith(("+", "0", "(")) and not _FIGURE.match(written)


def _numbers(text: str, held: Collection[str]) -> Iterator[Number]:
    for offset, groups in _runs_of_digits(text):
        done = 0
        for first, last, written in _spans(groups):
            start, end = offset + groups[first].start(), offset + groups[last].end()
            if start < done:
                continue
            before, after = text[max(0, start - (2 if first else 60)) : start], text[end : end + 20]
            if _is_phone(written, before, after, held, _is_alone(groups, first, last, written)):
                scheme = _SCHEME.search(before)
                yield Number(text[start:end], start - len(scheme[0]) if scheme else start, done := end)


def long_numbers(text: str) -> Iterator[tuple[int, int]]:
    """The span of every number of eight digits or more that is no date."""
    for offset, groups in _runs_of_digits(text):
        if sum(len(_digits(group[0])) for group in groups) >= 8:
            yield offset + groups[0].start(), offset + groups[-1].end()


def national_digits(number: str) -> str:
    """A known number as it is dialled in its own country. Empty if it is too short or long to be one."""
    digits = _digits(_ascii(number))
    if number.lstrip("( ").startswith(("+", "00")):
        import phonenumbers

        with suppress(phonenumbers.NumberParseException):
            parsed = phonenumbers.parse("+" + digits.lstrip("0"))
            digits = _digits(phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.NATIONAL))
    return digits if FEWEST_HELD <= len(digits) <= MOST_DIGITS else ""


def _runs_of_digits(text: str) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Groups of digits that could be one number, dates set aside, and the offset of their positions."""
    for stretch in _STRETCH.finditer(text):
        plain = _DATE.sub(lambda day: "x" * len(day[0]), _ascii(stretch[0]))
        if _UNIT.match(text, stretch.end()):  # The 9 of "9am" belongs to no number before it.
            plain = re.sub(r" \d{1,2}\Z", "", plain)
        run: list[re.Match[str]] = []
        for group in _GROUP.finditer(plain):
            if run and ("+" in group[0] or not _JOIN.fullmatch(plain, run[-1].end(), group.start())):
                yield stretch.start(), run
                run = []
            run.append(group)
        if run:
            yield stretch.start(), run


def _spans(groups: list[re.Match[str]]) -> Iterator[tuple[int, int, str]]:
    """Each series of groups with enough digits, by its first and last group: from the left, longest first."""
    totals = list(accumulate((len(group[0].strip("(+ ")) for group in groups), initial=0))
    for first, group in enumerate(groups):
        for last in reversed(range(first, min(first + _MOST_GROUPS, len(groups)))):
            if FEWEST_HELD <= totals[last + 1] - totals[first] <= MOST_DIGITS + len("011"):
                yield first, last, group.string[group.start() : groups[last].end()]


def _is_alone(groups: list[re.Match[str]], first: int, last: int, written: str) -> bool:
    """Whether these groups are set apart from their neighbours more clearly than from each other."""
    around = [(at - 1, at) for at in (first, last + 1) if 0 < at < len(groups)]
    gaps = [groups[0].string[groups[left].end() : groups[right].start()] for left, right in around]
    is_punctuated = " " not in written or re.search(r"\d[.-]\d", written)
    return all(" " in gap and (len(gap) > 1 or is_punctuated) for gap in gaps)


def _ascii(number: str) -> str:
    if number.isascii():
        return number
    return "".join(str(unicodedata.decimal(each, each)) for each in number.translate(_PLAIN))


def _digits(written: str) -> str:
    return _NOT_A_DIGIT.sub("", written)


def _is_phone(written: str, before: str, after: str, held: Collection[str], is_alone: bool) -> bool:
    digits = _digits(written)
    if digits in held and is_alone:
        return True
    if len(digits) < FEWEST_DIGITS or _UNIT.match(after):
        return False
    if is_alone and _PHONE_LABEL.search(before):
        return True
    if re.match(r"\(?\+ ?[1-9]", written):
        is_long = is_alone and len(digits) >= 9  # A mistyped number is still someone's.
        return not _ROUND_SUM.fullmatch(written) and (is_long or _is_international(digits))
    if _ENDS_A_WORD.search(before[-2:]) and written[0] != "(":
        return False
    if _REFERENCE_LABEL.search(before) and not re.fullmatch(r"0\d(?:[ .]\d\d){4}", written):
        return False
    abroad = re.match("(?:00|011)(?=[1-9])", digits)
    if abroad and _is_international(digits[abroad.end() :]):
        return True
    if re.match(r"\(?0[ -]?[1-9]", written) and 9 <= len(digits) <= 11 + is_alone:
        return not re.fullmatch(r"\d+\.\d+", written)
    return bool(_NORTH_AMERICAN.fullmatch(written)) or (is_alone and _is_national(written, before, after))


def _is_international(digits: str, *, must_exist: bool = False) -> bool:
    """Whether a country's code is followed by as many digits as its numbers have."""
    import phonenumbers

    try:
        number = phonenumbers.parse(f"+{digits}")
    except phonenumbers.NumberParseException:
        return False
    fits = phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
    return fits and (not must_exist or phonenumbers.is_valid_number(number))


def _is_national(written: str, before: str, after: str) -> bool:
    """For a number that nothing shows to be a phone's, and that may as well be a figure or part of a link."""
    digits, groups = _digits(written), re.findall(r"\d+", written)
    if re.search(r"(?:\S[/=]|[^\W_][_-])\Z", before[-2:]) or re.search(r"/| - ", written):
        return False
    if _is_a_quantity(written, groups, before, after) or (len(groups) == 1 and len(digits) < 9):
        return False
    if len(digits) < 8:
        return bool(re.fullmatch(r"[2-9]\d\d-\d{4}", written))
    if digits[0] == "0":
        return len(digits) == 8 and digits[1] != "0"
    import phonenumbers

    numbers = [phonenumbers.PhoneNumber(code, int(digits)) for code in _WITHOUT_ZERO]
    numbers += [phonenumbers.PhoneNumber(7, int(digits[1:]))] if digits[0] == "8" else []  # Russia's prefix
    return any(map(phonenumbers.is_valid_number, numbers)) or (
        len(digits) > 10 and _is_international(digits, must_exist=True)
    )


def _is_a_quantity(written: str, groups: list[str], before: str, after: str) -> bool:
    """An amount, a decimal, a range, a list of figures or a network address."""
    values = list(map(int, groups))
    if "." in written and (written.count(".") == 1 or " " in written):
        return not written.startswith("(")
    if written.count(".") == 3 and max(values) < 256:
        return True
    if _THOUSANDS.fullmatch(written) and (values[-1] == 0 or _COUNTED.match(after) or _TOTAL.search(before)):
        return True
    is_round, is_years = (
        all(value % 10 == 0 for value in values),
        all(1000 < value < 2100 for value in values),
    )
    is_a_list = len(groups) > 3 and (values == sorted(values) or sum(value < 10 for value in values) > 1)
    return (len(groups) > 1 and is_round) or is_years or is_a_list
