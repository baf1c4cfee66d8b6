"""Who a subject stands for, and who is being spoken to."""

import re
from typing import Literal

from obsigate.language.minutes.sentence import Sentence

Role = Literal["i", "we", "you", "someone", "named", "stranger", "unknown"]

_MYSELF = ("me", "moi", "mine", "myself", "")
_YOURSELF = ("te", "t'", "toi", "vous", "yours")


def party(sentence: Sentence, span: tuple[int, int] | None, position: int) -> tuple[Role, str | None]:
    if span is None:
        return "we", None
    grammar, word = sentence.grammar, sentence.marked[slice(*span)]
    if name := sentence.person_in(*span):
        return "named" if "P" in word else "stranger", name
    if word.strip() in _MYSELF or grammar["{i}"].fullmatch(word):
        return "i", sentence.speaker
    if word.strip() in _YOURSELF or grammar["{you}"].fullmatch(word):
        return "you", None
    if grammar["{he}"].fullmatch(word):
        name = _antecedent(sentence, position)
        return "named" if name else "unknown", name
    return "we" if grammar["{we}"].fullmatch(word) else "someone", None


def _antecedent(sentence: Sentence, position: int) -> str | None:
    """ "He" is the subject of this sentence, or of the one before, provided that nobody else is named there."""
    earlier = sentence.previous
    if "P" not in sentence.marked[:position] and earlier and earlier.turn == sentence.turn:
        opens = sentence.grammar["{lead}"].fullmatch(sentence.marked[:position])
        return _antecedent(earlier, len(earlier.marked)) if opens else None
    before = sentence.marked[:position]
    names = {sentence.person_in(*name.span()) for name in re.finditer("P+|N+", before)}
    is_subject = sentence.grammar[r"(^{lead}|[:,] )P"].search(before)
    return names.pop() if len(names) == 1 and is_subject else None


def addressee(sentence: Sentence) -> str | None:
    """The person called by name in the sentence, or just before it in the same turn."""
    called = sentence.grammar[
        r"(^{lead}((et )?toi,? )?|[,:] )(?P<who>[PN]+)(?= ?[,?.!:]|$| (tu|vous|toi|est-ce|peux|pou\w+|can|could|would|will|you|please|do)\b)"
        r"|\b(?P<who>P+),? (?=(tu|vous|est-ce que (tu|vous)|(peux|pourrais)-tu|(can|could|would|will) you)\b)"
    ]
    for match in called.finditer(sentence.marked):
        is_thanked = re.search(r"(merci|thanks|thank you)\W*[PN]+$", sentence.marked[: match.end()])
        name = sentence.person_in(*match.span())
        is_stranger = "P" not in match[0] and sentence.voice is not None
        if name != sentence.speaker and not is_thanked and not is_stranger:
            return name
    earlier = sentence.previous
    return addressee(earlier) if earlier and earlier.turn == sentence.turn and earlier.opens else None
