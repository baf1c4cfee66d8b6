from obsigate.calendars import polling, reminders
from obsigate.workspace import Feature, Step

FEATURE = Feature(Step("calendars", polling.poll), Step("reminders", reminders.mirror))
