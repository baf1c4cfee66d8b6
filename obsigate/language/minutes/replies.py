"""What is said of an action already on the table: yes, no, forget it, another day."""

import re
from collections.abc import Iterator

from obsigate.language.minutes.acts import Act, is_a_season
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.parties import party
from obsigate.language.minutes.sentence import Sentence

_BREAK = re.compile(r"[,;:.!?…()]| [-–—] | (?=(?:mais|but) )|\Z")
_JUST_A_DATE = r"(?>(\W*({date_frame}|{fillers}|{yes}|D+|P+)(?![a-z]))+)\W*"


def replies(sentence: Sentence, stated: list[Act]) -> Iterator[Act]:
    """Read from the clauses that state no action."""
    if sentence.form in ("heading", "row", "closed"):
        return
    # « J'annule » has the shape of a promise, and is only a reply.
    stated = [act for act in stated if not (act.only_if_known and act.verb) or act.objects or act.due]
    for start, end in _free_clauses(sentence.marked, stated):
        act = _reply(sentence, start, end)
        steps_in = (
            act
            and act.kind == "drop"
            and not act.objects
            and any(each.kind == "commit" and each.points_back for each in stated)
        )
        if act and not steps_in and not (act.due and any(act.due == each.due for each in stated)):
            yield act


def _free_clauses(marked: str, stated: list[Act]) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _BREAK.finditer(marked):
        end = stop.start()
        for act in stated:
            if start <= act.start < end or act.start <= start < act.end:
                end = act.start
        if marked[start:end].strip():
            yield start, end
        start = stop.end()


def redirection(sentence: Sentence) -> Act | None:
    """ "Ask Will instead", « Karim, alors ? »: a request passed on to somebody else."""
    found = (
        sentence.grammar["{redirect}"].match(sentence.marked)
        if "P" in sentence.marked and not sentence.typed
        else None
    )
    return found and Act(
        "redirect", sentence, 0, len(sentence.marked), owner=sentence.person_in(*found.span())
    )


def _reply(sentence: Sentence, start: int, end: int) -> Act | None:
    grammar, clause = sentence.grammar, sentence.marked[start:end].strip()
    dates = [
        each
        for each in sentence.coming_dates
        if start <= each.start < end and each.day and not is_a_season(sentence, each)
    ]
    due = dates[-1] if dates else None
    if due and (
        sentence.pattern("{putting_off}").search(clause) or not grammar["{elsewhere}"].search(clause)
    ):
        act = Act("date", sentence, start, end, due=due)
        if len(dates) == 1 and grammar[_JUST_A_DATE].fullmatch(clause):
            return (
                act
                if not grammar[r"D+ (non|no)$"].search(clause)
                else Act("not_then", sentence, start, end, due=act.due)
            )
        if grammar["{not_then}"].search(clause):
            return Act("not_then", sentence, start, end, due=dates[0])
        if sentence.pattern("{postponed}").search(sentence.marked) and not sentence.is_question:
            act.objects = _topic_without(sentence, "({postponed}|{date_frame})", 0, end)
            act.only_if_known = True
            return act
    if sentence.pattern("{orphan}").search(clause):
        return Act("need", sentence, start, end)
    if sentence.is_question and end >= len(sentence.marked) - 2:
        return None
    if sentence.pattern(r"\b{not_now}\b").search(clause):
        return Act("not_now", sentence, start, end)
    if sentence.pattern(r"\b{drop}\b").search(clause) and not grammar["{condition}"].search(sentence.marked):
        objects, is_done = _topic_without(sentence, "{drop}", start, end), re.search("deja|already", clause)
        return Act("drop", sentence, start, end, objects=objects, due=due, only_if_known=bool(is_done))
    if sentence.pattern(r"{lead}{no}{lead}").fullmatch(clause) and not grammar[r"{lead}{yes}"].fullmatch(
        clause
    ):
        return Act("no", sentence, start, end)
    if unable := sentence.pattern(r"\b{unable}").search(sentence.marked, start, end):
        role, owner = party(sentence, group(unable, "who"), unable.start())
        if role in ("i", "named"):
            return Act(
                "no",
                sentence,
                start,
                end,
                objects=sentence.topic(unable.end(), end),
                owner=owner,
                only_if_known=True,
            )
    return Act("yes", sentence, start, end) if is_assent(sentence, clause) else None


def is_assent(sentence: Sentence, clause: str) -> bool:
    return bool(sentence.pattern(r"{lead}{yes}(\W+({yes}|{fillers}|P+)){0,4}\W*").fullmatch(clause))


def _topic_without(sentence: Sentence, pattern: str, start: int, end: int) -> frozenset[str]:
    topic = sentence.topic(start, end)
    for cue in sentence.grammar[rf"\b{pattern}\b"].finditer(sentence.marked[start:end]):
        topic -= sentence.topic(start + cue.start(), start + cue.end())
    return topic
