"""What a clause does in a meeting: promise, ask, agree, withdraw…"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from obsigate.language.dates import DateMention
from obsigate.language.dates.deadline import deadline_among
from obsigate.language.minutes.sentence import Sentence, flatten
from obsigate.language.text import words

Kind = Literal["commit", "request", "need", "yes", "no", "drop", "not_now", "redirect", "date", "not_then"]


@dataclass
class Act:
    kind: Kind
    sentence: Sentence
    start: int = 0
    end: int = 0
    text: str = ""
    objects: frozenset[str] = frozenset()
    """Empty when the clause only points back: "I'll do it"."""
    verb: frozenset[str] = frozenset()
    """Empty for a verb that says nothing of the action."""
    owner: str | None = None
    due: DateMention | None = None
    firm: bool = True
    """Whether it stands even if nobody answers."""
    points_back: bool = False
    """Whether a pronoun stands for its object."""
    only_if_known: bool = False
    """Whether it can only be about an action that came up earlier."""
    body: int = 0
    """Where the words after its verb begin."""
    is_work: bool = False
    """Whether its verb is known to name a piece of work."""
    hands_over: bool = False
    """Whether its own words give the action to someone: "give the banners to me"."""

    @property
    def is_bare(self) -> bool:
        """ "I'll do it", but not "I'll take a look"."""
        return not self.topic and not self.sentence.grammar["{glance}"].search(self.text)

    @property
    def stands_alone(self) -> bool:
        is_sure = self.sentence.typed or self.is_work or (self.firm and self.sentence.nouns)
        return bool(self.objects and is_sure and not self.points_back)

    @property
    def topic(self) -> frozenset[str]:
        return self.objects | self.verb


def is_a_season(sentence: Sentence, mention: DateMention) -> bool:
    """ "The forecast for next year", "they expire in November"."""
    return bool(sentence.grammar["{long_period}"].search(flatten(mention.words)))


def deadline(sentence: Sentence, start: int, end: int) -> DateMention | None:
    """The deadline of a clause, with offsets in the sentence. A date in a subordinate clause is not one."""
    inside = [
        each for each in sentence.dates if start <= each.start < end and not is_a_season(sentence, each)
    ]
    if not inside:
        return None
    grammar, marked = sentence.grammar, sentence.marked
    if subordinate := grammar["{subordinate}"].search(marked, start, end):
        set_apart = (each for each in inside if marked[: each.start].endswith((", ", "(")))
        kept = [each for each in inside if each.start < subordinate.start() or each.role == "deadline"]
        inside = kept or list(set_apart)
    if len(inside) == 1 and (
        inside[0].role == "deadline" or grammar["{ahead_of}"].match(sentence.flat, inside[0].start)
    ):
        return inside[0] if inside[0].day and not inside[0].past else None
    subject = "x " * (start > 0)  # Without one, « relance les tuteurs » would read as a thing done.
    shift = start - len(subject)
    shifted = [replace(each, start=max(each.start - shift, 0), end=each.end - shift) for each in inside]
    found = deadline_among(shifted, subject + sentence.text[start:end], sentence.day)
    due = next((each for each in inside if found and found.day and each.day == found.day), None)
    if due is None or due.role == "deadline":
        return due
    # In "move the review to Friday", Friday is the review's.
    before = marked[start : due.start] + "".join(f"{word} " for word in words(due.words)[:-1][:1])
    return (
        None
        if grammar[r"\b{moving}\b{moved_to}(the |le )?$"].search(before)
        or grammar[r"\b{moving}\b{moved_to}$"].search(marked, start, due.start)
        else due
    )


def wording(sentence: Sentence, start: int, end: int, due: DateMention | None) -> str:
    """The words of an action, without its deadline or the politeness around it."""
    text = sentence.text[start:end]
    if due and start <= due.start < end:
        text = f"{sentence.text[start : due.start].rstrip(' ,')} {sentence.text[due.end : end].lstrip()}"
    text = re.sub(r"(?i)\([\s,;]*\)|,? \b(?:s.il (?:te|vous) pla[iî]t|stp|svp|please)\b", "", text)
    text = re.sub(r"(?i)(?:\b(?:due|deadline|échéance|for|alors|then|instead)|📅)\W*$", "", text)
    return " ".join(text.split()).replace(" ,", ",").replace(" )", ")").strip(" ,.;:!?-–—→>")
