"""Drafts that the user may send: to someone who owes them something, or after a meeting."""

from obsigate.core.cards import CardKind
from obsigate.core.parts import Holds, Pages, Step
from obsigate.core.workspace import Feature
from obsigate.features.followups import drafts, offers
from obsigate.features.followups.drafts import ApprovedDraft, accounts, mail_link
from obsigate.features.followups.offers import (
    due_on,
    history,
    is_owed,
    message,
    offer,
    offer_by_id,
)

FEATURE = Feature(
    CardKind(
        offers.KIND, drafts.line, drafts.approve, drafts.undo, details=drafts.details, result=drafts.result
    ),
    Step("follow-ups", offers.keep_current),
    Step("drafts", drafts.save_waiting),
    Pages("followups", drafts.pages),
    Holds(ApprovedDraft, "drafts", "card_id written state"),
)
