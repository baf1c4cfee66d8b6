"""What a meeting settled."""

from dataclasses import dataclass

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.replies import is_assent
from obsigate.language.minutes.sentence import Sentence

_LOOK_BACK = 6  # sentences


@dataclass(frozen=True)
class Settled:
    text: str
    topic: frozenset[str]
    source: Sentence


def find_decisions(sentences: list[Sentence], acts: dict[int, list[Act]]) -> list[Settled]:
    """`acts` holds the actions stated by each sentence, by its number."""
    found: list[Settled] = []
    for sentence in sentences:
        settled = _settled(sentence, sentences, acts)
        if settled is None or not settled.topic:
            continue
        same = next((each for each in reversed(found[-50:]) if _is_same(each, settled)), None)
        if same is None:
            found.append(settled)
        elif settled.source is not same.source and (
            _is_reversal(settled) or len(settled.topic) > len(same.topic)
        ):
            found[found.index(same)] = settled
    return found


def _is_reversal(settled: Settled) -> bool:
    return bool(settled.source.grammar[r"\b{instead}\b"].search(settled.source.marked))


def _is_same(earlier: Settled, later: Settled) -> bool:
    shared, gap = len(earlier.topic & later.topic), later.source.number - earlier.source.number
    if (
        later.source.typed
        and gap
        and earlier.source.section == later.source.section
        and not _is_reversal(later)
    ):
        return earlier.topic == later.topic
    smaller = min(len(earlier.topic), len(later.topic))
    return shared > 0 and (
        gap <= 3 or 3 * shared >= 2 * smaller or (_is_reversal(later) and 2 * shared >= smaller)
    )


def _settled(sentence: Sentence, sentences: list[Sentence], acts: dict[int, list[Act]]) -> Settled | None:
    grammar, marked = sentence.grammar, sentence.marked
    if sentence.form in ("heading", "row") or sentence.section in ("aside", "attendees"):
        return None
    has_owner = any(act.kind != "need" and not act.only_if_known for act in acts.get(sentence.number, ()))
    tag = grammar[r"(^\W*|(?<=[.:>→] )){decision_tag}( ?#?\d+)?( ?[:\]]|{dash}| ?{arrow}) ?"].search(marked)
    if tag or (sentence.section == "decisions" and sentence.opens):
        start = tag.end() if tag else 0
        is_void = grammar[
            r"\W*({housekeeping}|(a prendre|reportee?|deferred|postponed|pending|tb[dc])\W*$|(pas de|no) decision)"
        ].match(marked, start)
        return None if is_void or has_owner else _whole(sentence, start)
    cue = grammar[r"\b{decided}"].search(marked) or (
        grammar["{decided_typed}"].search(marked) if sentence.typed else None
    )
    choice = grammar[r"\b{chosen}"].search(marked)
    leaning = grammar[r"\b{leaning}"].search(marked)
    if not (cue or choice or leaning) or _is_open(sentence):
        return None
    replies = sentences[sentence.number + 1 : sentence.number + 3]
    agreed = any(is_assent(reply, reply.marked.split(",")[0]) for reply in replies[:1]) and not sentence.typed
    if sentence.is_question and not (agreed and (cue or choice)):
        return None
    if cue:
        if grammar.language == "fr" and sentence.typed and _is_present(sentence, cue.start(), cue.end()):
            return None
        own = sentence.topic() - sentence.topic(*cue.span())
        if has_owner and not choice:
            own = sentence.topic(0, min(act.start for act in acts[sentence.number]) or 1) - sentence.topic(
                *cue.span()
            )
            return (
                _referred(sentence, sentences) if not own and not sentence.typed and "," in marked else None
            )
        return _whole(sentence, 0) if own or "D" in marked[cue.end() :] else _referred(sentence, sentences)
    if choice:
        return _whole(sentence, 0)
    assert leaning
    objected = any(
        reply.grammar[r"\W*(non?|mais|but|wait|attends)\b"].match(reply.marked) for reply in replies[:1]
    )
    concluded = grammar["{concluding}"].search(marked[: leaning.end()]) or grammar[
        r"\b(alors|then|from now on)\W*$"
    ].search(marked)
    is_noted = sentence.typed and sentence.form == "item"
    has_object = sentence.topic(leaning.end()) or "D" in marked[leaning.end() :]
    is_withdrawal = any(act.kind == "drop" for act in acts.get(-sentence.number - 1, ()))
    return (
        _whole(sentence, 0)
        if has_object and (concluded or agreed or is_noted) and not (objected or has_owner or is_withdrawal)
        else None
    )


def _is_open(sentence: Sentence) -> bool:
    grammar, marked = sentence.grammar, sentence.marked
    is_conditional = grammar["{condition}"].search(grammar["{no_condition}"].sub("", marked))
    return bool(
        is_conditional
        or grammar[r"{undecided}|\b(peut-etre|maybe|perhaps|probably|probablement)\b"].search(marked)
    )


def _is_present(sentence: Sentence, start: int, end: int) -> bool:
    """« Le passeport est valide » decides nothing."""
    return (
        sentence.text[start:end].rstrip().endswith(("valide", "valides"))
        and "est " in sentence.marked[start:end]
    )


def _whole(sentence: Sentence, start: int) -> Settled:
    lead = sentence.grammar[r"{lead}"].match(sentence.marked, start)
    if lead and not sentence.typed and not sentence.grammar[r"\b(no|non) $"].search(lead[0]):
        start = lead.end()
    text = sentence.text[start:].strip(" .!?")
    cues = sentence.grammar[r"\b({decided}|{chosen})"].finditer(sentence.marked)
    topic = sentence.topic(start).difference(*(sentence.topic(*cue.span()) for cue in cues))
    return Settled(text, topic or sentence.topic(start) | {each.words for each in sentence.dates}, sentence)


def _referred(sentence: Sentence, sentences: list[Sentence]) -> Settled | None:
    """ "That's settled" is about what follows in the same breath, or else the latest proposal."""
    following = sentences[sentence.number + 1 : sentence.number + 2]
    earlier = sentences[max(0, sentence.number - _LOOK_BACK) : sentence.number][::-1]
    stating = [each for each in earlier if each.topic() and each.form != "heading"]
    proposes = r"{proposal}|{chosen}|{leaning}"
    same_turn = [each for each in stating[:1] if each.turn == sentence.turn]
    announced = [
        each
        for each in following
        if (each.turn == sentence.turn or not each.voice)
        and each.topic()
        and not each.is_question
        and each.grammar[r"{lead}({chosen}|{leaning}|{we}(?!.*(need|should|faut|doit)))"].match(each.marked)
    ]
    proposals = [each for each in stating if each.grammar[proposes].search(each.marked)]
    is_bare_assent = is_assent(sentence, sentence.marked) or sentence.grammar[
        r".*\b(d'accord|ok|agree)\W*"
    ].fullmatch(sentence.marked)
    if is_bare_assent:
        proposals = [
            each
            for each in proposals[:1]
            if each is stating[0]
            and each.grammar[r"let's|propos|suggest|{chosen}|{leaning}"].search(each.marked)
        ]
        return _whole(proposals[0], 0) if proposals and not _is_open(proposals[0]) else None
    chosen = next(
        iter(
            [
                *(each for each in same_turn if each in proposals),
                *announced,
                *same_turn,
                *proposals,
                *stating[:1],
            ]
        ),
        None,
    )
    return _whole(chosen, 0) if chosen else None
