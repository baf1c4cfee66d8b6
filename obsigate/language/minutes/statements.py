"""From cues to the actions that a sentence states: their words, owner and deadline."""

import re
from collections.abc import Iterator
from dataclasses import replace

from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act, Kind, deadline, wording
from obsigate.language.minutes.cues import TENSES, WHOLE_CLAUSE, Cue, find_cues
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.parties import Role, addressee, party
from obsigate.language.minutes.sentence import Sentence, stem
from obsigate.language.minutes.standing import standing
from obsigate.language.minutes.verbs import Verb, participle_at, verb_at

_REQUESTS = ("ask", "ask_that", "ask_would", "order", "imperative")
_LOOK_BEHIND = 120  # characters


def stated_acts(sentence: Sentence) -> list[Act]:
    acts: list[Act] = []
    cues = find_cues(sentence)
    for index, cue in enumerate(cues):
        floor = acts[-1].end if acts else 0
        limit = next((each.start for each in cues[index + 1 :] if each.name not in WHOLE_CLAUSE), None)
        end = _clause_end(sentence, cue.end, limit)
        moves_a_date = cue.name in ("imperative", "given") and sentence.grammar[
            "{lead}{putting_off}D*\\W*($|for|pour)"
        ].match(sentence.marked)
        if cue.start >= floor and not moves_a_date and not _is_unreal(sentence, cue, floor, end):
            parts = _coordinated(sentence, cue, end)
            acts += filter(None, (_act(sentence, part, floor, start, stop) for part, start, stop in parts))
    return acts


def _clause_end(sentence: Sentence, start: int, limit: int | None) -> int:
    grammar, marked = sentence.grammar, sentence.marked
    boundary = grammar["{boundary}"].search(marked, max(start - 1, 0))
    end = min(boundary.start() if boundary else len(marked), len(marked) if limit is None else limit)
    if end < len(marked) and (link := grammar["{link}"].search(marked, max(start, end - 60), end)):
        end = link.start()
    return max(end, start)


def _clause_start(sentence: Sentence, floor: int, position: int) -> int:
    return max(
        [
            floor,
            *(each.end() for each in sentence.grammar["{opening}"].finditer(sentence.marked, 0, position)),
        ]
    )


def _is_unreal(sentence: Sentence, cue: Cue, floor: int, end: int) -> bool:
    """Under a condition, or only a maybe. Requests and needs are often softened that way, and stand."""
    grammar, marked = sentence.grammar, sentence.marked
    around = re.split(r"\b(?:mais|but)\b", marked[max(floor, cue.start - _LOOK_BEHIND) : end])[-1]
    if grammar.is_conditional(around) or grammar["{not_meant}$"].search(marked, 0, cue.start):
        return True
    if cue.name in (*_REQUESTS, "need", "need_that"):
        return bool(grammar["{someday}"].search(around))
    head = marked[max(floor, cue.start - 30) : cue.end].rpartition(", ")[2]
    tail = marked[cue.end : end]
    return bool(grammar[r"\b{doubt}\b"].search(head) or grammar[r"^\w+ {doubt}\b|\b{doubt}\W*$"].search(tail))


def _coordinated(sentence: Sentence, cue: Cue, end: int) -> Iterator[tuple[Cue, int, int]]:
    """ "I'll call the bank today and send the form" is two actions. Undated, the call is only a step."""
    grammar, start = sentence.grammar, cue.end
    for link in grammar["{coordinated}"].finditer(sentence.marked, start, end):
        verb = verb_at(sentence, link.end(), TENSES[cue.name] or "base")
        if cue.verb and verb and verb.is_known and verb.start == link.end():
            has_object = grammar["{an_object}"].match(sentence.marked, verb.end)
            first = sentence.marked[cue.verb.end : link.start()]
            if has_object and "D" in first and ("P" in first or sentence.topic(cue.verb.end, link.start())):
                yield cue, start, link.start()
                cue, start = replace(cue, verb=verb), link.end()
    yield cue, start, end


def _act(sentence: Sentence, cue: Cue, floor: int, start: int, end: int) -> Act | None:
    if cue.name in WHOLE_CLAUSE:
        holds_its_object = sentence.grammar["{giving}"].match(sentence.marked, cue.start)
        start = cue.start if holds_its_object else _clause_start(sentence, floor, cue.start)
    role, owner = party(sentence, cue.who, cue.start)
    if cue.name in _REQUESTS and role == "i":
        role, owner = "you", None
    kind: Kind = (
        "request"
        if cue.name in _REQUESTS or role == "you"
        else "need"
        if role in ("we", "someone")
        else "commit"
    )
    act = Act(kind, sentence, start if start > cue.end else min(start, cue.start), end)
    act.body = cue.end
    act.owner = owner or (addressee(sentence) if kind == "request" else None)
    act.due = deadline(sentence, start, end) or _fronted_date(sentence, floor, cue)
    if cue.verb:
        _word_with_verb(act, cue.verb, start)
    elif cue.name != "take":
        _word_without_verb(act, cue, start)
    return _weighed(act, cue, role, start)


def _weighed(act: Act, cue: Cue, role: Role, start: int) -> Act | None:
    found = standing(act, cue, role, start)
    act.firm, act.only_if_known = found == "firm", found == "echo"
    return act if found else None


def _word_with_verb(act: Act, verb: Verb, start: int) -> None:
    sentence, grammar = act.sentence, act.sentence.grammar
    act.objects, act.verb = sentence.topic(verb.end, act.end), verb.topic
    act.is_work, act.body = verb.is_work, verb.end
    pronouns = re.sub(r"(?i)\b(?:[mt]e |[mt]['’]|[nv]ous )", "", sentence.text[start : verb.start].lstrip())
    if pronouns.strip() in ("l'", "l’") and verb.infinitive[0] not in "aeéiouh":
        pronouns = "le "
    act.points_back = bool(
        grammar[r"\b{it}"].search(sentence.marked, start, verb.start)
        or grammar["{it_after}"].match(sentence.marked, verb.end, act.end)
    )
    act.text = f"{pronouns}{verb.infinitive} {wording(sentence, verb.end, act.end, act.due)}".strip()


def _word_without_verb(act: Act, cue: Cue, start: int) -> None:
    sentence = act.sentence
    act.objects, act.text = sentence.topic(start, act.end), wording(sentence, start, act.end, act.due)
    if cue.name == "charge":  # « du devis » stands for « de le devis »
        contracted = sentence.marked[cue.start : cue.end].split()[-1]
        act.text = {"du": "le ", "des": "les "}.get(contracted, "") + act.text
    elif cue.participle:
        verb = participle_at(sentence, *cue.participle)
        act.verb, act.objects = (
            verb.topic if verb else frozenset(),
            act.objects - sentence.topic(cue.start, cue.end),
        )
    elif cue.name == "given":
        act.hands_over, act.objects = (
            True,
            act.objects - {stem(word) for word in sentence.grammar.words("handing")},
        )
    act.points_back = not act.objects


def _fronted_date(sentence: Sentence, floor: int, cue: Cue) -> DateMention | None:
    """« D'ici jeudi, Marie enverra… », "Today I'm going to…"."""
    before = (
        sentence.grammar["{fronted}"].search(sentence.marked, floor, cue.start) if sentence.dates else None
    )
    return deadline(sentence, *((group(before, "date") if before else None) or (cue.start, cue.end)))
