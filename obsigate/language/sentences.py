"""Cutting text into sentences."""

import re

from obsigate.language.links import LINK_PATTERN
from obsigate.language.text import fold, lexicon

# Never the last word of a sentence.
_TITLES = lexicon("mr mrs ms dr mme mmes mlle mm pr prof st ste cf vs e.g i.e ex p pp approx c.-a-d")
# Often inside a sentence: they end one only before a capital letter.
_ABBREVIATIONS = lexicon("""
    etc env ref tel no vol chap art av bd min max inc ltd co corp dept jr sr rdv a.m p.m
    jan janv feb fev fevr mar apr avr jun jul juil aug sep sept oct nov dec
    lun mer jeu ven sam dim mon tue tues wed thu thur thurs fri sat sun
""")
_STOP_OR_SPAN = re.compile(
    r"(?![a-z ])(?:"  # most of a text, passed over at once
    rf"{LINK_PATTERN}|"
    r"`[^`\n]{1,300}`|\([^()\n]{1,200}\)"
    r'|(?P<quote>«[^«»\n]{1,600}»|“[^“”\n]{1,600}”|(?<!\w)"[^"\n]{1,600}")'
    r"|(?P<stop>(?<![.!?…])[.!?…]++[*_»”\")]{0,3}(?=\s))|(?P<hard>[\n。！？]))"
)
_ANY_STOP = re.compile("[.!?…\n。！？]")
_LAST_WORD = re.compile(r"[\w.'’-]*\Z")
_NEXT_CHARACTER = re.compile(r"\s{1,9}(\S)")
# Never a surname, so a letter before it was no initial: "Sent to Marie L. I'll call her."
_SUBJECT = re.compile(r"\s{1,9}(?:I|She|We|They|It|The|Je|J(?=['’])|Ils?|Elles?|Nous|On)(?=[ '’])")
_CLOSED_SENTENCE = re.compile(r"[.!?…]\s?.\Z")


def split(text: str) -> list[str]:
    """A line break always ends a sentence; nothing inside a link, code, brackets or quotes does."""
    found = _STOP_OR_SPAN.finditer(text) if _ANY_STOP.search(text, 0, len(text) - 1) else ()
    ends = [match.end() for match in found if _ends_sentence(text, match)]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match.lastgroup in (None, "hard"):
        return match.lastgroup == "hard"
    following = _NEXT_CHARACTER.match(text, match.end())
    first = following[1] if following else ""
    capital_follows = first.isupper() or first in ("[", "@")
    if match["quote"]:
        return capital_follows and bool(_CLOSED_SENTENCE.search(match["quote"]))
    if match["stop"].startswith(("..", "…")):
        return capital_follows
    if match["stop"] != ".":
        return True
    before = _LAST_WORD.search(text, max(0, match.start() - 12), match.start())
    word = before[0] if before else ""
    is_initial = len(word.rpartition("-")[2].rpartition(".")[2]) == 1 and word.isupper()
    if is_initial and _SUBJECT.match(text, match.end()):
        return True
    is_list_number = word.isdigit() and len(word) < 3 and _starts_line(text, match.start() - len(word))
    if is_initial or is_list_number or fold(word) in _TITLES:
        return False
    return capital_follows or fold(word) not in _ABBREVIATIONS


def _starts_line(text: str, position: int) -> bool:
    return not text[max(0, position - 12) : position].rpartition("\n")[2].strip()
