from obsigate.inbox import page, proposals
from obsigate.inbox.items import BLOCK
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(Step("inbox", proposals.propose), Page(BLOCK, page.render))
