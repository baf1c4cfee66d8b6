"""Finding promises in French and English prose, offline. No promise is better than an invented one.

`tokens` tags a sentence's words from a `lexicon`, `names` spots its people, `clauses` and `verb_group`
find who does what and in which mood, `references` follows pronouns, `readings` says which clauses bind
somebody to somebody else (`roles`), `wording` makes the action, and `detector` ties a text together.
"""

from obsigate.language.promises.detector import find_promises
from obsigate.language.promises.model import Cast, Direction, Promise

__all__ = ["Cast", "Direction", "Promise", "find_promises"]
