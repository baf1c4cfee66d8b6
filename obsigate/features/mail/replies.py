"""What a mail would mean as the reply to a request."""

import re
from datetime import date
from itertools import takewhile
from typing import Literal

from obsigate.language import reader, sentences
from obsigate.language.reader import Finding
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.text import fold, lexicon

# What a mail does about a request: takes it on; gives what was asked for; asks something back or puts
# it off; ends it some other way, with a refusal or a promise that has a card of its own; or, from the
# person who asked, says that it is no longer needed.
Answer = Literal["accepts", "settles", "defers", "ends", "withdraws"]

_WILL_BE = re.compile(r"\b(?:sera|seront|will be|ll be)\b")
_HELLO = re.compile(r"(?:hi|hey|hello|dear|bonjour|bonsoir|salut|coucou|chere?)\b[^,]{0,30},?|[^,]{1,30},")
_THANKS = re.compile(
    r"(?:^|(?<=[.?!] ))(?:(?:many )?thanks|thank you|thx|cheers|merci)"
    r"(?: (?:again|a lot|so much|in advance|beaucoup|bien|encore|d['’]avance|par avance))?(?: ?[.!]+|,? *$)",
    re.IGNORECASE | re.MULTILINE,
)
_NO_LONGER = re.compile(
    r"never ?mind|ignore (?:that|this|my)|no longer need|don't need (?:it|them)\b(?! (?:until|before|yet))"
    r"|plus besoin|laissez? tomber|oubliez? (?:ca|ma|mon)|plus la peine|(?:no need|pas la peine) ?[,.!]"
)
# The mail has been read, and no more. A name may follow each phrase.
_ACKNOWLEDGED = re.compile(
    r"(?:(?i:thanks|thank you|merci|(?:bien )?re[cç]u|received|got it|looking into it|je regarde)"
    r"\W*(?:[A-ZÀ-Þ]\w+\W*)?){1,4}"
)
_IS = lexicon("is are 's was est sont etait")
_NO_THING = lexicon("look go read crack best ready pret prete oeil œil point retour necessaire suite plus")


def answer_in(text: str, written: date | None, promises: list[Finding]) -> tuple[Answer, date | None]:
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
    if is_a_withdrawal(opening):
        return "withdraws", None
    if _ACKNOWLEDGED.fullmatch(opening):
        return "defers", None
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


def is_a_withdrawal(sentence: str) -> bool:
    return bool(_NO_LONGER.search(fold(sentence)))


def is_a_formality(sentence: str) -> bool:
    """A greeting or a sign-off."""
    return bool(_HELLO.fullmatch(fold(sentence)) or _THANKS.match(sentence))


def _agrees(tokens: list[Token]) -> bool:
    return has(tokens, "cue:yes", "cue:assent", "cue:agreeing")


def without_sign_off(text: str, *, is_asking: bool) -> str:
    """A bare "thanks" says that something has arrived only if it opens a mail that asks for nothing."""
    said = [each for each in sentences.split(text) if not _HELLO.fullmatch(fold(each))]
    opening = "" if is_asking or not said else said[0]
    return _THANKS.sub(lambda found: found[0] if found[0].strip() in opening else "", text)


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
