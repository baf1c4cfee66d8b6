"""The events of the user's calendars, and the list of reminders on their phone."""

from obsigate.core.parts import Holds, Step
from obsigate.core.workspace import Feature
from obsigate.features.calendars import agenda
from obsigate.features.calendars.agenda import Event, attendees, events, revision

FEATURE = Feature(
    Step("calendars", agenda.poll),
    Step("reminders", agenda.mirror_tasks),
    Holds(Event, "events", "id source title start end all_day location agenda attendees"),
)
