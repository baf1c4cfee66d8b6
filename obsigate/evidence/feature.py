from obsigate.evidence import closing, search
from obsigate.workspace import Feature, Step

FEATURE = Feature(closing.CLOSE, Step("evidence", search.search))
