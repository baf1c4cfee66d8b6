"""The ledger follows the notes: a later line or mail ends, moves, cancels or only repeats what is open."""

from obsigate.core.cards import Observer
from obsigate.core.parts import Step
from obsigate.core.workspace import Feature
from obsigate.features.changes import offers, repeats, sources
from obsigate.features.changes.offers import Offer, is_in_question
from obsigate.features.changes.sources import from_findings, from_mail, from_purchase, from_text, offer

FEATURE = Feature(
    offers.CLOSE,
    offers.CHANGE,
    Observer(sources.notice),
    Observer(repeats.notice),
    Step("changes", sources.follow),
    Step("changes answered meanwhile", offers.withdraw_stale),
)
