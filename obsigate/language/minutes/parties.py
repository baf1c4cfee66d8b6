"""Who a subject stands for, and who is being spoken to."""

import re
from typing import Literal

from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.sentence import Sentence

Role = Literal["i", "we", "you", "someone", "named", "stranger", "unknown"]

_REACH = 2  # sentences
_MYSELF = ("me", "moi", "mine", "myself", "m'as", "")
_YOURSELF = ("te", "t'", "toi", "vous", "yours")


def party(sentence: Sentence, span: tuple[int, int] | None, position: int) -> tuple[Role, str | None]:
    if span is None:
        return "we", None
    grammar, word = sentence.grammar, sentence.marked[slice(*span)]
    if name := sentence.person_in(*span):
        is_a_title = sentence.grammar["{article}$"].search(sentence.marked, 0, span[0])  # "the Council"
        if "P" not in word and is_a_title and not sentence.roster.is_person(name):
            return "stranger", None
        return "named" if "P" in word else "stranger", name
    if word.strip() in _MYSELF or grammar["{i}"].fullmatch(word):
        return "i", sentence.speaker
    if word.strip() in _YOURSELF or grammar["{you}"].fullmatch(word):
        return "you", None
    if grammar["{chained}"].fullmatch(word):  # « Marie a relu le devis et l'enverra jeudi »
        first = grammar[r"(^{lead}|: )(?P<who>P+|{i}|{he})"].search(sentence.marked, 0, position)
        return party(sentence, group(first, "who"), first.start()) if first else ("unknown", None)
    if grammar["{he}"].fullmatch(word):
        name = _antecedent(sentence, position)
        return "named" if name else "unknown", name
    return "we" if grammar["{we}"].fullmatch(word) else "someone", None


def _antecedent(sentence: Sentence, position: int, reach: int = _REACH) -> str | None:
    """ "He" is the subject of this sentence or of the one before, unless someone else appears there."""
    earlier = sentence.previous
    if (
        "P" not in sentence.marked[:position]
        and earlier
        and sentence.turn - earlier.turn <= (sentence.typed and not earlier.voice)
    ):
        opens = sentence.grammar["{lead}"].fullmatch(sentence.marked[:position])
        return _antecedent(earlier, len(earlier.marked), reach - 1) if opens and reach else None
    before = sentence.marked[:position]
    names = {sentence.person_in(*name.span()) for name in re.finditer("P+|N+", before)}
    is_subject = sentence.grammar[r"(^{lead}|[:,] )P|^{lead}{i}(?!.*{article})"].search(before)
    is_alone = len(names) == 1 and not sentence.grammar[r"\b{met} {article}"].search(before)
    return names.pop() if is_subject and is_alone else None


def addressee(sentence: Sentence, reach: int = _REACH) -> str | None:
    """The person called by name in the sentence, or just before it in the same turn."""
    for match in sentence.grammar["{called}"].finditer(sentence.marked):
        is_thanked = sentence.grammar["{thanked}"].search(sentence.marked, 0, match.end())
        name = sentence.person_in(*match.span())
        is_stranger = "P" not in match[0] and sentence.voice is not None
        if name != sentence.speaker and not is_thanked and not is_stranger:
            return name
    earlier = sentence.previous
    is_near = reach and earlier and earlier.turn == sentence.turn and earlier.opens
    return addressee(earlier, reach - 1) if earlier and is_near else None
