from obsigate.today import control, notifications, page, second_thoughts
from obsigate.workspace import Feature, Page, Step

FEATURE = Feature(
    second_thoughts.SUBJECT,
    Step("notifications", notifications.notify),
    Page("today", page.render, tidy_box=True),
    Page("control", control.render, tidy_box=True),
)
