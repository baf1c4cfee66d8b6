"""What a clause is read as: somebody owes something to somebody."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.model import Party
from obsigate.language.promises.tokens import Word


class Frame(NamedTuple):
    """Reported words: who gave their word, and to whom."""

    giver: Party | None
    taker: Party | None


@dataclass
class Debt:
    debtor: Party
    creditor: Party
    clause: Clause  # the one that says what is owed, and by when
    omitted: Sequence[Word] = ()
    is_deed: bool = True  # an action, rather than a thing
    dated: bool = True  # false when the clause's date is not the deadline
    # Later clauses about the same debt, which may bring its date.
    echoes: list["Debt"] = field(default_factory=list)
