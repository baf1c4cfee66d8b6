"""The words that a mail's author typed: no quoted history, no signature, no hard wrapping."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from obsigate.language.names import is_nobody
from obsigate.language.text import fold, words

_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\t": " ", "\u200b": None, "\ufeff": None})
_RULE = re.compile(r"[-_=*]{3,}")
# Quoted mail is known by its shape, in any language: labelled lines, a date and time, an address or a name.
_BANNER = re.compile(r"[-_=]{2,}[^-_=].{0,200}[-_=]{2,}")
_LABELLED = re.compile(r"\**[^\W\d_][^\W_]*(?:[ -][^\W\d_]+){0,2} ?\**:(?!//)(.*)")
_REPLY_PREFIXES = re.compile(r"^(?:[^\W\d]{1,4}(?:\[\d+\])? ?: *)+")
_ADDRESS = re.compile(r"\w@\w")
_BRACKETED_ADDRESS = re.compile(r"[<(\[] ?[^\s<>()\[\]@]+@[^\s<>()\[\]]+ ?[>)\]]")
_DAY = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?([./-])\d\d?\1\d\d)(?!\d)")
_CLOCK = re.compile(r"(?<!\d)[012]?\d(?:[:.]| ?h ?)[0-5]\d(?!\d)")
# Where one of those is missing, quoted mail is known by these words of the commonest languages.
_COPY_BANNER = re.compile(
    r"-{2,} ?(?:\S+ ){0,2}(?:message|mail|e-mail|courriel|forwarded|nachricht|bericht|\w*origin\w+)\b"
    r".{0,160}-{2,}(?: ?\w{2,12} ?:.*)?|-{3,} ?forwarded .*"
    r"|begin forwarded message ?:|debut du message (?:transfere|reexpedie) ?:"
)
_FROM = re.compile(
    r"\**(?:from|de|expediteur|message du|von|absender|van|afzender|da|mittente|remitente|de la|od|nadawca"
    r"|fra|fran|lahettaja|kimden|felado|от|від|απο|发件人|寄件者|差出人) ?\**:\**(.*)"
)
_OTHER_HEADER = re.compile(r"\**(?:date|sent|envoye(?: le)?|to|a|pour|subject|objet|sujet|gesendet|an) ?\**:")
_TO = re.compile(r"to:.*@")
_AFTER_TO = re.compile(r"cc:|subject:|.*@.*,.*@")
_WROTE = re.compile(
    r"(?:.*[\d@].*\b|(?:\S+ ){1,3})(?:a ecrit|ecriv(?:ait|iez|ais)|wrote|writes|ha scritto|escribio|escreveu"
    r"|a scris|kirjoitti|irta|yazd[iı]|pisze|(?:napisa[lł]|napsal|написал|писал)\S{0,4}) ?:"
    r"|.*\b(?:schrieb|schreef|skrev)\b.*:|(?:quoting|citando|zitat von|selon) .*@.*:"
    r"|(?:votre|ton|your) (?:message|mail|courriel) ?:"
)
_SAID = re.compile(r"^(?:quoting|selon|en reponse a|in reply to) |\b(?:said|a dit|disait) ?:")
_NOT_THE_WRITER = re.compile(r"\b(?:avec|with|chez|pour|for) \S+(?: \S+)? ?:")
_SIGNATURE = re.compile(
    r"--|__|(?:sent from|get outlook|envoye (?:de mon|depuis|a partir de)"
    r"|(?:obtenir|telecharger) outlook)\b.{0,70}"
    r"|(?:(?:tres |bien )*(?:cordialement|amicalement|sincerement)|cdlt|cdt|bien a (?:vous|toi)|amities"
    r"|(?:meilleures |sinceres |cordiales )?salutations(?: distinguees)?"
    r"|(?:(?:best|kind|warm|kindest) )?regards|best wishes|all the best"
    r"|(?:yours )?(?:sincerely|faithfully))[ ,.!]*"
    r"|(?:this|ce) (?:e-?mail|message|courriel)\b.{0,100}\b(?:confidenti[ae]l|intended (?:only|solely)).*"
)
# These may also open a mail, so they only count as a sign-off when a name follows.
_FAREWELL = re.compile(
    r"(?:merci(?: \w+| d'avance)?|bonne (?:journee|soiree|semaine|reception|fin de \w+)|belle journee"
    r"|bon week-?end"
    r"|a (?:bientot|plus|demain)|au plaisir|bises|(?:many )?thanks(?: again)?|thank you|cheers|best|warmly"
    r"|take care|talk soon)[ ,.!]*"
)
_POSTSCRIPT = re.compile(r"p\.? ?(?:p\.? ?)?-?s\b")
_BULLET = re.compile(r"[-*•–+] |\d+[.)] ")
_WRAP_WIDTHS = range(56, 81)


def unflowed(text: str, *, drop_space: bool) -> str:
    """In `format=flowed`, a line that ends with a space goes on. Quotations are left as they are."""
    lines = text.splitlines()
    return "".join(
        (line[:-1] if drop_space else line)
        if line.endswith(" ") and line != "-- " and following and ">" not in (line[0], following[0])
        else f"{line}\n"
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )


def topic_of(subject: str) -> str:
    """What the messages of a thread share: the subject without "Re:", "TR :" or the like, folded."""
    return without_prefixes(fold(subject))


def without_prefixes(subject: str) -> str:
    return _REPLY_PREFIXES.sub("", subject)


def without_history(body: str, names: Sequence[str] = (), subject: str = "") -> str:
    """Drops quoted and forwarded messages, and keeps answers written between or below quotations.

    `names` are those of the sender and the recipients, one of whom wrote what is quoted.
    """
    lines = [line.strip() for line in body.translate(_SPACES).splitlines()]
    filled = [number for number, line in enumerate(lines) if line]
    full_names = [name for name in map(set, map(words, names)) if len(name) > 1]
    earlier_subject = topic_of(subject) if topic_of(subject) != fold(subject) else ""
    for position, number in enumerate(filled):
        if not lines[number]:
            continue  # the second line of an introduction
        ahead = [fold(lines[n][:400]) for n in filled[position : position + 7]]
        if _starts_copied_message(ahead, full_names) or _has_subject_header(ahead, earlier_subject):
            del lines[number:]
            break
        is_wrapped = filled[position + 1 : position + 2] == [number + 1]
        if length := _introduction_length(ahead, full_names, may_wrap=is_wrapped):
            if not "".join(ahead[length:]).startswith(">"):
                del lines[number:]  # Nothing marks where this quotation ends.
                break
            lines[number : number + length] = [""] * length
    return "\n".join("" if line.startswith(">") or _RULE.fullmatch(line) else line for line in lines).strip()


def _starts_copied_message(lines: list[str], names: list[set[str]]) -> bool:
    """Whether these lines open with the headers of another message: who, when, to whom, what about."""
    first, is_ruled = lines[0], bool(_RULE.fullmatch(lines[0]) or _BANNER.fullmatch(lines[0]))
    if _COPY_BANNER.fullmatch(first) or _has_from_header(lines, names):
        return True
    if _TO.match(first) and any(map(_AFTER_TO.match, lines[1:])):
        return True
    if first.startswith(">>>") and first.endswith(">>>"):  # GroupWise
        return _has_date_and_time(first)
    headers = [line for line in lines[1:] if _LABELLED.match(line)]
    if len(headers) < 2 or not _LABELLED.match(lines[1]) or first.startswith(">"):
        return False
    if not is_ruled and not _LABELLED.match(first):
        # Lotus Notes puts the time alone above "To", "cc" and "Subject".
        return _has_date_and_time(first) and len(headers) > 2 and bool(_OTHER_HEADER.match(lines[1]))
    sender = lines[1] if is_ruled else first
    is_from_someone = (
        _ADDRESS.search(sender) or _names_one_of(sender, names) or (is_ruled and len(headers) > 3)
    )
    return bool(is_from_someone) and any(map(_has_date_and_time, headers))


def _has_from_header(lines: list[str], names: list[set[str]]) -> bool:
    """A "From:" with an address or a correspondent's name is enough. Any other needs more headers below."""
    headers = lines[:1] + list(takewhile(_LABELLED.match, lines[1:])) if _LABELLED.match(lines[0]) else []
    for at, sender in enumerate(map(_FROM.match, headers)):
        if sender and not is_nobody(value := sender[1].strip()):  # "From: Paris" is a journey.
            said = set(words(value))
            if _ADDRESS.search(value) or any(said and (said <= name or name <= said) for name in names):
                return True
            if at == 0 and (any(map(_OTHER_HEADER.match, lines[1:6])) or len(headers) > 3):
                return True
    return False


def _has_subject_header(lines: list[str], subject: str) -> bool:
    """Whether three `Label: value` lines or more start here, one of which gives the thread's subject."""
    values = [found[1].strip("* ") for found in takewhile(bool, map(_LABELLED.match, lines)) if found]
    return bool(subject) and len(values) > 2 and subject in map(topic_of, values)


def _introduction_length(lines: list[str], names: list[set[str]], *, may_wrap: bool) -> int:
    """How many of these lines say "On Monday, Marie wrote:". Clients wrap that over two."""
    first, second, third = [*lines, "", ""][:3]
    may_wrap = may_wrap and not first.endswith((".", "!", "?", ":")) and not second.startswith(">")
    if may_wrap and not _introduces(second, third, names) and _introduces(f"{first} {second}", third, names):
        return 2
    if (
        may_wrap
        and _has_date_and_time(first)
        and second.endswith(":")
        and _introduces(f"{first} {second}", third, names)
    ):
        return 2
    return int(_introduces(first, second, names))


def _introduces(line: str, following: str, names: list[set[str]]) -> bool:
    if len(line) > 300 or line.startswith(">"):
        return False
    bracketed = _BRACKETED_ADDRESS.search(line)
    if not (line.endswith(":") or _BANNER.fullmatch(line)):
        is_signed = bracketed or set(words(line)[:2]) in names
        return bool(is_signed) and _has_date_and_time(line) and not line.endswith((".", "!", "?"))
    if _WROTE.fullmatch(line) or (_DAY.search(line) and _ADDRESS.search(line)):
        return True
    said = set(words(_NOT_THE_WRITER.sub("", line)))
    is_by_one_of_them = any(said & name for name in names)
    if _has_date_and_time(line):
        return following.startswith(">") or is_by_one_of_them
    if is_by_one_of_them and _SAID.search(line):
        return True
    return bool(bracketed and bracketed.end() < len(line) - 2 and len(line[: bracketed.start()].split()) <= 3)


def _has_date_and_time(line: str) -> bool:
    return bool(_DAY.search(line) and _CLOCK.search(_DAY.sub(" ", line)))


def _names_one_of(line: str, names: list[set[str]]) -> bool:
    said = set(words(line))
    return any(name <= said for name in names)


def without_signature(text: str, author: str) -> str:
    """Drops everything from the sign-off on, except postscripts."""
    names = {fold(author), *fold(author).split()[:1]} - {""}
    kept: list[str] = []
    signed = in_postscript = took_leave = False
    for line in text.splitlines():
        folded = fold(line)
        is_name = folded.partition(",")[0] in names if took_leave else folded in names
        is_name |= took_leave and len(line.split()) <= 4 and folded.partition(" ")[0] in names
        took_leave = bool(kept and _FAREWELL.fullmatch(folded)) or (took_leave and not line)
        if _SIGNATURE.fullmatch(folded) or (kept and is_name):
            signed, in_postscript = True, False
        elif signed:
            in_postscript = bool(_POSTSCRIPT.match(folded) or (in_postscript and line))
        if in_postscript or not signed or not line:
            kept.append(line)
    return "\n".join(kept).strip()


def unwrapped(text: str) -> str:
    """One line a paragraph or list item, so that a sentence is never cut by the client's wrapping."""
    return re.sub(r"\n{3,}", "\n\n", "".join(_joined(text.splitlines()))).strip()


def _joined(lines: list[str]) -> Iterator[str]:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        continues = following and not _BULLET.match(following) and not line.endswith((".", "!", "?", ":"))
        runs_on = following[:1].islower() and len(line) > 30
        yield line + (" " if continues and (len(line) in _WRAP_WIDTHS or runs_on) else "\n")
