"""A summary made of the meeting's own sentences: those that best cover what it talked about."""

import math
from collections import Counter

from obsigate.language.minutes.sentence import Sentence

_MOST = 8


def summarise(sentences: list[Sentence], reported: set[int]) -> list[Sentence]:
    """`reported` numbers the sentences that the minutes already give as actions or decisions."""
    topics = {each.number: each.topic() for each in sentences if each.section not in ("attendees", "aside")}
    weights = {
        word: 1 + math.log(count) for word, count in Counter(w for t in topics.values() for w in t).items()
    }
    candidates = [
        each
        for each in sentences
        if each.number not in reported and len(topics.get(each.number, ())) > 1 and _informs(each)
    ]
    chosen: list[Sentence] = []

    def worth(sentence: Sentence) -> float:
        topic = topics[sentence.number]
        has_figure = any(letter.isdigit() for letter in sentence.text)
        return (
            sum(weights[word] for word in sorted(topic))
            / math.sqrt(len(topic) + 4)
            * (1.3 if has_figure else 1)
        )

    for _ in range(min(len(candidates), _MOST, 2 + len(sentences) // 15)):
        best = max(candidates, key=worth)
        chosen.append(best)
        candidates = [each for each in candidates if each.quote != best.quote]
        weights |= {word: weights[word] / 3 for word in topics[best.number]}  # say something else next
        if not candidates:
            break
    return sorted(chosen, key=lambda sentence: sentence.number)


def _informs(sentence: Sentence) -> bool:
    if sentence.form not in ("text", "item") or sentence.is_question or len(sentence.quote) > 300:
        return False
    return not sentence.grammar[r"{small_talk}|^\W*{housekeeping}"].search(sentence.marked)
