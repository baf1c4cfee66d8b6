"""Taking the deadline out of a request."""

from dataclasses import replace
from datetime import date
from itertools import pairwise

from obsigate.language.common_words import Language
from obsigate.language.dates import DateMention, find_dates, find_deadline
from obsigate.language.triage import english, french, tasks
from obsigate.language.triage.clause import Clause

CORRECTIONS = f"{french.CORRECTIONS}|{english.CORRECTIONS}"


def corrected(clause: Clause, today: date) -> Clause:
    """ "Tomorrow, no, Thursday" is Thursday."""
    mentions = find_dates(clause.text, today) if clause.holds(CORRECTIONS) else []
    for slip, meant in reversed(list(pairwise(mentions))):
        between = clause.part(slip.end, meant.start)
        if between and not between.past(CORRECTIONS) and bool(slip.day) == bool(meant.day):
            clause = Clause(clause.text[: slip.start] + clause.text[meant.start :])
    return clause


def split_deadline(
    clause: Clause, today: date, language: Language | None
) -> tuple[Clause, DateMention | None]:
    """In "remind me tomorrow to pay by Friday", the day that counts is the reminder's."""
    mentions = find_dates(clause.text, today, language)
    if not mentions:
        return clause, None
    first = mentions[0]
    is_up_front = first.role != "other" and not tasks.unwrap(clause.part(0, first.start)).action
    deadline = (
        first if is_up_front and first.day and not first.past else find_deadline(clause.text, today, language)
    )
    if deadline is None:
        return clause, None
    if clock := next((each.time for each in mentions if each.time and not each.day), None):
        deadline = replace(deadline, time=deadline.time or clock)  # "At five" may come far from its day.
    # The words stay where they say more than the day does, as in "book a table for Friday".
    is_booked = clause.holds("book|reserve[rz]?") and deadline.words.lower().startswith(("for ", "pour "))
    stays = is_booked or not (deadline.day or is_up_front)
    return clause if stays else clause.without(deadline.start, deadline.end), deadline
