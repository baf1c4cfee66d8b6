"""Actions as people type them: after a tag or an arrow, with an owner in brackets, in a list."""

import re
from dataclasses import dataclass

from obsigate.language.dates import DateMention
from obsigate.language.gate import ME
from obsigate.language.minutes.acts import Act, deadline, wording
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.verbs import Verb, is_idle, verb_at


@dataclass
class _Shape:
    """A line without its tag and its owner."""

    start: int
    end: int
    owner: str | None
    listed: bool  # it is tagged as an action, or stands in a list of them
    assigned: bool = False  # an arrow or a label gives it to its owner
    has_owner_field: bool = False


def typed_act(sentence: Sentence, stated: list[Act]) -> Act | None:
    """The action that the shape of a line gives, if that says more than `stated`, read from its verbs."""
    grammar, marked = sentence.grammar, sentence.marked
    if grammar[r"\W*{housekeeping}|\([^()]*\)?$|{finished}[,.]"].match(marked):
        return None
    if field := grammar["{owner_field}"].match(marked) or (
        not sentence.opens and grammar["{signed}"].match(marked)
    ):  # it completes the line before
        due = deadline(sentence, 0, len(marked))
        return Act(
            "commit", sentence, 0, len(marked), owner=_owner(sentence, field), due=due, only_if_known=True
        )
    shape = _after_tag(sentence)
    _take_owner(sentence, shape)
    verb = _opening_verb(sentence, shape.start, known=not (shape.owner and (shape.listed or shape.assigned)))
    due = deadline(sentence, shape.start, len(marked)) or deadline(sentence, 0, shape.start)
    if stated and not verb:
        lacks_owner = all(act.kind == "need" for act in stated)
        is_action = lacks_owner and shape.owner and (shape.listed or shape.assigned or shape.has_owner_field)
    else:
        is_bare = not (verb or shape.owner or shape.start or sentence.form == "open")
        is_news = is_bare and (
            sentence.is_past or (sentence.form == "text" and not (due and due.role == "deadline"))
        )
        is_action = (shape.listed and not is_news) or _stands_alone(sentence, shape, verb, due)
    return listed_act(sentence, shape.start, shape.end, shape.owner, due) if is_action else None


def listed_act(
    sentence: Sentence, start: int, end: int, owner: str | None, due: DateMention | None
) -> Act | None:
    if aside := sentence.grammar["{no_owner_aside}"].search(sentence.marked, start, end):
        end = aside.start()
    verb = _opening_verb(sentence, start)
    act = Act("commit" if owner else "need", sentence, 0, len(sentence.marked), owner=owner, due=due)
    act.text, act.objects = (
        wording(sentence, start, end, due),
        sentence.topic(verb.end if verb else start, end),
    )
    act.verb = verb.topic if verb else frozenset()
    act.is_work, act.body = verb is not None and verb.is_work, verb.end if verb else start
    return act if act.topic else None


def _after_tag(sentence: Sentence) -> _Shape:
    grammar, marked = sentence.grammar, sentence.marked
    owner = sentence.section_owner or (sentence.speaker if sentence.voice else None)
    shape = _Shape(
        0, len(marked), owner, sentence.opens and (sentence.form == "open" or sentence.section == "actions")
    )
    if tag := grammar["{tagged}"].search(marked):
        shape.start, shape.listed, shape.owner = tag.end(), True, _owner(sentence, tag) or owner
    elif (pivot := grammar["({arrow}|:) ?"].search(marked)) and not grammar["{leading_owner}"].match(marked):
        # « Stock bas → recommander des cartons », « Salon : Marie → réserver le stand »
        leads = grammar["{leading_owner}"].match(marked, pivot.end())
        if leads and _opening_verb(sentence, leads.end()):
            shape.start = pivot.end()
    return shape


def _take_owner(sentence: Sentence, shape: _Shape) -> None:
    grammar, marked = sentence.grammar, sentence.marked
    lead = grammar["{leading_owner}"].match(marked, shape.start)
    trail = grammar["{trailing_owner}"].search(marked, shape.start)
    if lead and _gives_owner(sentence, lead, shape.listed):
        shape.start, shape.owner, shape.assigned = (
            lead.end(),
            _owner(sentence, lead),
            bool(group(lead, "arrow")),
        )
    elif trail and sentence.topic(shape.start, trail.start()):
        if marked.startswith("P,", trail.start() - 1) and not group(trail, "label"):
            return  # the last of a list of people
        is_sure = bool(group(trail, "arrow") or group(trail, "label")) or "@" in trail[0]
        if is_sure or "N" not in trail[0] or (shape.listed and "D" in trail[0]):
            shape.end, shape.owner, shape.has_owner_field = trail.start(), _owner(sentence, trail), True
            shape.assigned = is_sure or ("D" in trail[0] and not trail[0].startswith(","))
    helper = grammar["{helper} "].match(marked, shape.start)
    if shape.owner and helper and _opening_verb(sentence, helper.end(), known=False):
        shape.start, shape.assigned = helper.end(), True


def _gives_owner(sentence: Sentence, lead: re.Match[str], listed: bool) -> bool:
    has_verb = _opening_verb(sentence, lead.end()) is not None
    if "@" in lead[0]:
        return True
    if group(lead, "bare"):
        return "P" in lead[0] and has_verb and (listed or sentence.grammar.language == "fr")
    # "Roof: call the builder" has the same shape as "Ruth: call the builder".
    return "N" not in lead[0] or (has_verb and bool(group(lead, "arrow")) and listed)


def _stands_alone(sentence: Sentence, shape: _Shape, verb: Verb | None, due: DateMention | None) -> bool:
    """Whether a line outside any list of actions is one all the same."""
    grammar, marked = sentence.grammar, sentence.marked
    is_title = sentence.turn == 0 and sentence.form == "text" and not sentence.quote.endswith(".")
    is_dateline = sentence.turn < 2 and due and due.day == sentence.day and re.search(r"\d", due.words)
    if is_dateline or (is_title and not shape.owner):
        return False
    if sentence.section == "decisions" and not (shape.owner and (verb or shape.assigned)):
        return False
    if unowned := grammar[r"\b{unowned}"].search(marked):
        return bool(sentence.topic(0, unowned.start())) and not sentence.says("set_aside")
    if (
        sentence.is_question
        or grammar.is_conditional(marked)
        or grammar["{someday}|{set_aside}"].search(marked)
    ):
        return False
    is_due = due is not None and (due.role == "deadline" or bool(re.search(r"[,(] ?D+\W*$", marked)))
    if verb is None and (pivot := grammar["({arrow}|:) ?"].search(marked, shape.start, shape.end)):
        verb = (
            None
            if grammar["{musing}"].search(marked, 0, pivot.start())
            else _opening_verb(sentence, pivot.end())
        )
        verb = verb if verb and (shape.owner or verb.is_in("errands") or pivot[0][0] != ":") else None
    if verb:
        reads_as_verb = grammar.language == "fr" or grammar["{an_object}"].match(marked, verb.end)
        return bool(shape.owner or is_due or (sentence.opens and reads_as_verb))
    is_report = grammar["{report}"].match(marked, shape.start) or re.match(
        r"\w+(?:é|ed)\b", sentence.text[shape.start :]
    )
    has_own_subject = grammar[r"\b{clause_sign}"].search(marked, shape.start)
    if shape.has_owner_field and len(sentence.people) == 1:
        is_due = due is not None or (sentence.says("pending_typed") and not sentence.is_past)
    return bool(shape.owner) and not is_report and (shape.assigned or (is_due and not has_own_subject))


def _opening_verb(sentence: Sentence, start: int, known: bool = True) -> Verb | None:
    grammar, marked = sentence.grammar, sentence.marked
    skipped = grammar[r"\W*({reminder} )?"].match(marked, start)
    start = skipped.end() if skipped else start
    verb = verb_at(sentence, start, "base" if grammar.language == "fr" else "imperative")
    if verb is None or is_idle(verb, sentence, start) or grammar["{after_a_noun}"].match(marked, verb.end):
        return None
    is_sure = verb.is_known or (verb.start == start if grammar.language == "fr" else not known)
    return verb if is_sure else None


def _owner(sentence: Sentence, match: re.Match[str]) -> str | None:
    span = group(match, "who")
    return (sentence.person_in(*span) or ME) if span else None
