"""Finding promises in French and English prose, offline. No promise is better than an invented one.

A sentence goes through five stages, which `detector` ties together:

1. Words: `tokens` tags them from a `lexicon` (and its `morphology`), and `names` spots the people.
2. Syntax: `parser` cuts them into `clauses`, each with its subject (`subjects`) and its `verb_group`.
3. Context: `references` follows pronouns, `stance` tells what is asserted, `timing` what is still ahead,
   and `roles` who an action is for.
4. Meaning: `readings` hands a clause, by the class of its verb, to `deeds`, `pledges`, `dues` or `jottings`.
5. Result: `wording` makes the action and the deadline, and `ledger` merges or drops what later clauses say.
"""

from obsigate.language.promises.detector import find_promises
from obsigate.language.promises.model import Cast, Direction, Promise

__all__ = ["Cast", "Direction", "Promise", "find_promises"]
