from obsigate.cards import Observer
from obsigate.consolidation import facts, loose_ends, newcomers
from obsigate.people.page import PersonLines
from obsigate.workspace import Feature, Step
from obsigate.workspace.sections import TodaySection

FEATURE = Feature(
    facts.FACT,
    Observer(facts.offer_promotion),
    Step("loose ends", loose_ends.detect),
    Step("recurring names", newcomers.propose, daily=True),
    PersonLines(facts.by_person),
    TodaySection("loose_ends", "consolidation.title", facts.recent),
)
