from obsigate.commitments import commitment, detection, gestures, kinds, page
from obsigate.people.page import PersonLines
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(
    kinds.COMMITMENT,
    kinds.DELEGATION,
    kinds.DROP_MANY,
    gestures.SUBJECT,
    Step("commitments follow", commitment.follow),
    Step("promises", detection.detect),
    Page("commitments", page.render, tidy_box=True),
    PersonLines(page.by_person),
)
