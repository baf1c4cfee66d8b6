from obsigate.calendars import agenda, polling, reminders
from obsigate.workspace import Feature, Step
from obsigate.workspace.sections import Agenda

FEATURE = Feature(
    Step("calendars", polling.poll),
    Step("reminders", reminders.mirror),
    Agenda(agenda.appointments),
)
