"""Reading calendars, and keeping the one list of reminders."""
