from obsigate.cards import items, queue
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(
    items.SUBJECT,
    Step("cards follow notes", queue.follow_notes, early=True),
    Step("cards age", queue.age, daily=True),
    Page("cards", queue.render, tidy_box=True),
)
