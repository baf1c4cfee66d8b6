from obsigate.cards import CardKind
from obsigate.cards.followup import FollowUpOffer
from obsigate.followups import drafts, offers, pages
from obsigate.workspace import Feature, Pages, Step

FEATURE = Feature(
    CardKind(
        offers.KIND, pages.line, drafts.approve, drafts.undo, details=pages.details, result=pages.result
    ),
    FollowUpOffer(offers.offer_by_id),
    Step("follow-ups", offers.keep_current),
    Step("drafts", drafts.save_waiting),
    Pages(pages.current),
)
