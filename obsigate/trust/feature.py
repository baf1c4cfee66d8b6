from obsigate.cards import Observer
from obsigate.trust import grants
from obsigate.workspace import Feature, Step
from obsigate.workspace.sections import ControlSection

FEATURE = Feature(
    grants.TRUST,
    Observer(grants.notice),
    Step("trusted cards", grants.apply),
    ControlSection("trust.title", lambda ws, path: [], grants.items),
)
