"""What a meeting settled."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.replies import is_assent
from obsigate.language.minutes.sentence import Sentence

_LOOK_BACK = 6  # sentences
_RECALLED = 50  # decisions


@dataclass(frozen=True)
class Settled:
    text: str
    topic: frozenset[str]
    source: Sentence


def find_decisions(sentences: list[Sentence], acts: Mapping[Sentence, Sequence[Act]]) -> list[Settled]:
    """`acts` holds what each sentence did to an action, which is then no decision."""
    found: list[Settled] = []
    for sentence in sentences:
        settled = _settled(sentence, sentences, acts.get(sentence, ()))
        if (
            settled is None
            or not settled.topic
            or (settled.source is not sentence and _assigns(acts.get(settled.source, ())))
        ):
            continue
        same = next((each for each in reversed(found[-_RECALLED:]) if _is_same(each, settled)), None)
        if same is None:
            found.append(settled)
        elif _is_reversal(settled) or len(settled.topic) > len(same.topic):
            found[found.index(same)] = settled
    return found


def _assigns(acts: Sequence[Act]) -> bool:
    return any(act.kind in ("commit", "request") and act.owner for act in acts)


def _is_reversal(settled: Settled) -> bool:
    return settled.source.says("instead")


def _is_same(earlier: Settled, later: Settled) -> bool:
    shared, gap = len(earlier.topic & later.topic), later.source.number - earlier.source.number
    smaller = min(len(earlier.topic), len(later.topic))
    if _is_reversal(later):
        return 2 * shared >= smaller
    if later.source.typed and earlier.source.section == later.source.section:
        return earlier.topic == later.topic
    return shared > 0 and (gap <= 3 or 3 * shared >= 2 * smaller)


def _settled(sentence: Sentence, sentences: list[Sentence], acts: Sequence[Act]) -> Settled | None:
    grammar, marked = sentence.grammar, sentence.marked
    if sentence.form in ("heading", "row") or sentence.section in ("aside", "attendees"):
        return None
    owned = [act for act in acts if act.kind in ("commit", "request") and not act.only_if_known]
    tag = sentence.pattern("{decision_label}").search(marked)
    if tag or (sentence.section == "decisions" and sentence.opens):
        start = tag.end() if tag else 0
        if grammar["{no_decision}"].match(marked, start) or (owned and owned[0].start <= start):
            return None
        return _worded(sentence, start)
    cue = sentence.pattern(r"\b{decided}").search(marked) or (
        sentence.typed and grammar["{decided_typed}"].search(marked)
    )
    choice = cue or sentence.pattern(r"\b{chosen}").search(marked)
    leaning = choice or sentence.pattern(r"\b{leaning}").search(marked)
    is_poll = sentence.is_question and grammar["{poll}"].match(marked)
    if not (leaning or is_poll) or _is_open(sentence):
        return None
    reply = sentences[sentence.number + 1 : sentence.number + 2] if not sentence.typed else []
    agreed = any(is_assent(each, each.marked.split(",")[0]) for each in reply)
    if is_poll or not leaning:
        put, agreed = sentence.previous, _is_unopposed(sentence, reply)
        is_motion = put and put.turn == sentence.turn and not (put.is_question or _is_open(put))
        return _worded(put, 0) if put and is_motion and agreed else None
    if sentence.is_question and not (choice and agreed):
        return None
    if cue:
        return _announced(sentence, cue, sentences, owned)
    if choice:
        return _worded(sentence, 0)
    objected = any(each.grammar["{objection}"].match(each.marked) for each in reply)
    is_concluded = (
        agreed
        or sentence.form == "item"
        or (sentence.typed and grammar[r"\b{leaning}"].match(marked))
        or grammar["{concluding}"].search(marked)
        or _follows_assent(sentence)
    )
    has_object = sentence.topic(leaning.end()) or "D" in marked[leaning.end() :]
    is_about_an_action = owned or any(act.kind in ("drop", "date", "need") for act in acts)
    return (
        _worded(sentence, 0) if has_object and is_concluded and not (objected or is_about_an_action) else None
    )


def _follows_assent(sentence: Sentence) -> bool:
    before = sentence.previous
    if before is None or before.turn != sentence.turn:
        return False
    return is_assent(before, before.marked) or before.marked in ("no.", "non.")


def _is_unopposed(poll: Sentence, reply: list[Sentence]) -> bool:
    """ "No" is a good answer to "any objections?", and so is going straight on."""
    expects_a_no = "objection" in poll.marked
    return any(
        each.turn == poll.turn or not each.says("yes" if expects_a_no else "reluctance", "but")
        for each in reply
    )


def _substance(sentence: Sentence, end: int | None = None) -> frozenset[str]:
    """Its topic, less the words by which a meeting votes."""
    patterns = map(sentence.pattern, (r"\b{procedure}", r"\b{decided}"))
    forms = (each for pattern in patterns for each in pattern.finditer(sentence.marked))
    return sentence.topic(0, end).difference(*(sentence.topic(*each.span()) for each in forms))


def _announced(
    sentence: Sentence, cue: re.Match[str], sentences: list[Sentence], owned: list[Act]
) -> Settled | None:
    if sentence.text[cue.start() : cue.end()].rstrip().endswith(("valide", "valides")) and "est " in cue[0]:
        return None  # « Le passeport est valide »
    end = owned[0].start if owned else None
    if _substance(sentence, end) or (not owned and "D" in sentence.marked[cue.end() :]):
        return (
            _worded(sentence, 0)
            if end is None or sentence.topic(cue.end(), end) or cue.start() > 20
            else None
        )
    return None if owned and sentence.typed else _referred(sentence, sentences)


def _is_open(sentence: Sentence) -> bool:
    """Or settled another day."""
    grammar, is_past = sentence.grammar, any(each.past and each.role != "other" for each in sentence.dates)
    return is_past or sentence.is_conditional or bool(grammar["{undecided}"].search(sentence.marked))


def _worded(sentence: Sentence, start: int) -> Settled:
    grammar, marked = sentence.grammar, sentence.marked
    lead = grammar["{lead}"].match(marked, start)
    if lead and not sentence.typed and not re.search(r"\bnon? $", lead[0]):
        start = lead.end()
    cues = sorted(
        cue.span()
        for name in (r"\b{decided}", r"\b{chosen}")
        for cue in sentence.pattern(name).finditer(marked)
    )
    topic = sentence.topic(start).difference(*(sentence.topic(*cue) for cue in cues))
    text = sentence.text[slice(*_without_announcement(sentence, start, cues))].strip(" .,:!?")
    points_back = grammar["{points_back}"].search(marked, start) and len(topic) < 5
    if (points_back or len(topic) < 3 or not sentence.nouns) and (
        earlier := _matter(sentence, bool(points_back))
    ):
        text, topic = f"{text} ({earlier.text.strip(' .!?')})", topic | earlier.topic()
    return Settled(text, topic or sentence.topic(start) | {each.words for each in sentence.dates}, sentence)


def _matter(sentence: Sentence, points_back: bool) -> Sentence | None:
    """What "evening only" is about: the question just asked, or what its line began with."""
    before = sorted(_before(sentence), key=lambda each: -each.number)
    if sentence.typed:
        on_its_line = [each for each in before if each.turn == sentence.turn]
        return (
            on_its_line[-1]
            if on_its_line
            else sentence.previous
            if points_back and not sentence.nouns
            else None
        )
    asked = [each for each in before if each.is_question and each.nouns and sentence.turn - each.turn <= 2]
    return next(iter(asked or [each for each in before if points_back and len(each.topic()) > 1]), None)


def _without_announcement(sentence: Sentence, start: int, cues: list[tuple[int, int]]) -> tuple[int, int]:
    """« C'est décidé, on part » and "we're going, that's final" only need their other clause."""
    marked, end = sentence.marked, len(sentence.marked)
    for opens, closes in cues:
        pause = re.match(r" ?[,:] ", marked[closes:])
        if pause and not sentence.topic(start, opens) and sentence.topic(closes):
            start = closes + pause.end()
        elif _only_introduces(sentence, start, opens, closes):
            start = closes
        elif not sentence.topic(closes) and (comma := marked.rfind(", ", start, opens)) > 0:
            end = end if sentence.topic(comma, opens) or "D" in marked[comma:] else comma
    return start, end


def _only_introduces(sentence: Sentence, start: int, opens: int, closes: int) -> bool:
    """ "We've decided to", « il est convenu que »; but "we rejected" is part of the decision."""
    grammar, marked = sentence.grammar, sentence.marked
    return bool(
        grammar["{announcer}"].fullmatch(marked[start:opens])
        and grammar["{announcing}"].match(marked, opens)
        and not grammar[r" ?(pas|not|against|by|par|a l'unanimite)\b"].match(marked, closes)
        and sentence.topic(closes)
    )


def _leans(sentence: Sentence, sign: str) -> bool:
    """Whether it favours one course, in the usual words or in those of `sign`."""
    patterns = (f"{{{sign}}}", r"\b{chosen}", r"\b{leaning}")
    return any(sentence.pattern(each).search(sentence.marked) for each in patterns)


def _before(sentence: Sentence) -> list[Sentence]:
    """The sentences with something in them that came just before: proposals first, then the nearest."""
    found, earlier = [], sentence.previous
    while earlier and earlier.form != "heading" and sentence.number - earlier.number <= _LOOK_BACK:
        found += [earlier] if _substance(earlier) and not is_assent(earlier, earlier.marked) else []
        earlier = earlier.previous
    return sorted(found, key=lambda each: not _leans(each, "proposal"))


def _referred(sentence: Sentence, sentences: list[Sentence]) -> Settled | None:
    """ "That's settled" is about what is said in the same breath, or else about the latest proposal."""
    grammar, before = sentence.grammar, _before(sentence)
    if grammar["{bare_assent}"].fullmatch(sentence.marked):
        firm = [each for each in before[:1] if sentence.number - each.number <= 2 and _leans(each, "motion")]
        return _worded(firm[0], 0) if firm and not _is_open(firm[0]) else None
    following = [
        each
        for each in sentences[sentence.number + 1 : sentence.number + 2]
        if (each.turn == sentence.turn or not each.voice) and not each.is_question and _leans(each, "outcome")
    ]
    just_said = [
        each for each in before if each is sentence.previous and each.turn == sentence.turn and each.voice
    ]
    if sentence.typed:
        before = [each for each in before if each.turn == sentence.turn] or before
    chosen = [*(each for each in just_said if each is before[0]), *following, *just_said, *before]
    return _worded(chosen[0], 0) if chosen else None
