"""What matters now: short records in three streams, linked to each other and scored by their surroundings."""

from obsigate.signals.ledger import erase, erase_person
from obsigate.signals.salience import commitment_score, task_score
from obsigate.signals.scores import reasons
from obsigate.signals.signal import Signal
from obsigate.signals.sources import asked, from_mail

__all__ = [
    "Signal",
    "asked",
    "commitment_score",
    "erase",
    "erase_person",
    "from_mail",
    "reasons",
    "task_score",
]
