from obsigate.context import inbox
from obsigate.inbox import Remarks
from obsigate.workspace import Feature, Step

FEATURE = Feature(Step("questions", inbox.answer_questions), Remarks(inbox.lines))
