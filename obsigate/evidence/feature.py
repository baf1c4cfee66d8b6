from obsigate.evidence import closing, paraphrases, search
from obsigate.workspace import Feature, Step
from obsigate.workspace.parts import Preload

FEATURE = Feature(closing.CLOSE, Step("evidence", search.search), Preload(paraphrases.preload))
