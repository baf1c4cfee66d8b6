"""What a clause is read as: somebody owes something to somebody."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.roles import Role, has_pronoun_object, is_content
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood


@dataclass(frozen=True)
class Debt:
    debtor: Party
    creditor: Party
    clause: Clause  # the one that says what is owed
    omitted: Sequence[Word] = ()  # its words that only say who
    is_deed: bool = True  # an action, rather than a thing
    timing: Clause | None = None  # the clause that says by when, if it is another


def of_deed(debtor: Party | None, creditor: Party | None, clause: Clause, role: Role | None) -> Debt | None:
    if debtor is None or creditor is None:
        return None
    return Debt(debtor, creditor, clause, role.words if role and role.party == creditor else ())


def of_thing(debtor: Party | None, creditor: Party | None, clause: Clause, role: Role | None) -> Debt | None:
    """A debt of what the clause names, or of what stands beside it: "promised Ann: the deck"."""
    if debtor is None or creditor is None:
        return None
    omitted, after = role.words if role else (), clause.next
    if has(clause.subject, "deliverable") and clause.actor == STRANGER:
        clause = about_subject(clause)
    if any(is_content(word) for word in clause.rest if word not in omitted):
        return Debt(debtor, creditor, clause, omitted, is_deed=False)
    is_elided = has(clause.clitics, "third") and has(clause.rest, "due")  # « je lui ai promis pour jeudi »
    is_relative = clause.link in ("that", "which") and clause.previous is not None
    if has_pronoun_object(clause) or is_elided or is_relative:
        return Debt(debtor, creditor, clause, omitted, is_deed=False)
    if after and after.link in ("colon", "comma", "open") and after.mood in (None, Mood.BARE):
        return Debt(debtor, creditor, after, is_deed=after.group is not None)
    if after and after.link == "colon" and not after.subject and has(after.rest[:1], "deliverable"):
        # "Due from Ann: signed lease".
        return Debt(debtor, creditor, replace(after, group=None, rest=after.words, tail=[]), is_deed=False)
    return None


def about_subject(clause: Clause) -> Clause:
    """In "the deck is due on Friday", the subject is what is owed."""
    dates = [word for word in clause.rest if word.date]
    return replace(clause, subject=[], rest=clause.subject + dates)
