"""The actions, decisions and summary of a meeting, found offline in French and English.

`reading` cuts turns into marked sentences. `statements`, `typed` and `replies` say what each clause does, by
the patterns in `grammar`, and `ledger` follows each action to its last word. Then `subjects` says which
actions each sentence may be about, `revisions` applies the plain changes, and `doubts`, `sequels` and
`strays` withhold every owner and date that anything else may have changed.
"""

from obsigate.language.minutes.extract import Action, Decision, Excerpt, Minutes, extract
from obsigate.language.minutes.people import Roster
from obsigate.language.minutes.turn import Turn

__all__ = ["Action", "Decision", "Excerpt", "Minutes", "Roster", "Turn", "extract"]
