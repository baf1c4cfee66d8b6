"""Taking the place out of a request, with its days and hours: they are no deadline."""

from itertools import islice

from obsigate.language.places import find_place
from obsigate.language.triage import tasks, verbs
from obsigate.language.triage.clause import Clause

LONGEST_PLACE = 20  # words


def split_place(clause: Clause) -> tuple[Clause, str] | None:
    """The request and « quand je passe à la pharmacie », whichever comes first."""
    place = find_place(clause.text)
    if place is None:
        return None
    head, tail = clause.part(0, place.start), clause.part(place.start)
    if tasks.unwrap(head).action:
        return head, tail.text
    for where, rest in islice(tail.cuts(r"\b(?=\w)"), LONGEST_PLACE):
        request, linked = tasks.unwrap(rest), rest.after("de|d'|to")
        is_set_off = tail.text[len(where.text) :].startswith((",", ":", " :"))
        is_order = verbs.opens_with_action(linked or rest) and (linked or is_set_off)
        if find_place(where.text) and (request.is_declared or request.is_needed or is_order):
            return Clause(f"{head.text} {rest.text}".strip()), where.text[0].lower() + where.text[1:]
    return None
