"""A summary made of the meeting's own sentences: those that best cover what it talked about."""

import math
from collections import Counter
from itertools import islice

from obsigate.language.minutes.sentence import Sentence, stem
from obsigate.language.text import words

_USUAL_LENGTH = 5
_CONTENDERS = 200
_LONGEST = 300
_LEAST_SAID = 8  # words of substance; with fewer left over, the actions and decisions are the meeting


def summarise(sentences: list[Sentence], reported: set[Sentence], most: int | None) -> list[Sentence]:
    """`reported` holds the sentences that the minutes already give as actions or decisions."""
    topics = {each: each.topic() for each in sentences if each.section not in ("attendees", "aside")}
    counts = Counter(word for topic in topics.values() for word in topic)
    weights = {word: 1 + math.log(count) for word, count in counts.items()}
    figures = set(filter(str.isdigit, set("".join(each.text for each in topics))))

    def worth(sentence: Sentence) -> float:
        has_figure = not figures.isdisjoint(sentence.text)
        total = math.fsum(map(weights.__getitem__, topics[sentence]))
        return total / math.sqrt(len(topics[sentence]) + 4) * (1.3 if has_figure else 1)

    ranked = sorted((each for each, topic in topics.items() if len(topic) > 1), key=worth, reverse=True)
    unreported = [each for each in ranked if each not in reported]
    candidates = _contenders(unreported)
    if sum(len(topics[each]) for each in candidates) < _LEAST_SAID:
        candidates = _contenders(ranked)
    chosen: list[Sentence] = []
    while candidates and len(chosen) < min(_USUAL_LENGTH if most is None else most, 2 + len(sentences) // 8):
        chosen.append(best := max(candidates, key=worth))
        candidates = [each for each in candidates if each.quote != best.quote]
        weights |= {word: weights[word] / 3 for word in topics[best]}  # Say something else next.
    return sorted(chosen, key=lambda sentence: sentence.number)


def about(theme: str, sentences: list[Sentence]) -> list[Sentence]:
    """The sentences that name a theme, or stand under a title that does."""
    found, is_under = [], False
    for each in sentences:
        named = {stem(word) for word in words(theme) if word not in each.grammar.stop_words} & each.topic()
        if each.form == "heading":
            is_under = bool(named)
        elif (named or is_under) and not each.is_question:
            found.append(each)
    return found[: 2 * _USUAL_LENGTH]


def _contenders(ranked: list[Sentence]) -> list[Sentence]:
    return list(islice(filter(_informs, ranked), _CONTENDERS))


def _informs(sentence: Sentence) -> bool:
    if sentence.form not in ("text", "item") or sentence.is_question or len(sentence.quote) > _LONGEST:
        return False
    return not sentence.grammar[r"{small_talk}|^\W*{housekeeping}"].search(sentence.marked)
