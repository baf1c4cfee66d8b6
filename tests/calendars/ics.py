"""Calendars for tests."""


def event(title="Point devis", start=";TZID=Europe/Paris:20261012T140000", *lines, uid=None):
    head = [f"UID:{uid or title.encode().hex()}", "DTSTAMP:20261001T000000Z", f"SUMMARY:{title}"]
    return "\r\n".join(["BEGIN:VEVENT", *head, f"DTSTART{start}", *lines, "END:VEVENT", ""])


def calendar(*events):
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Tests//EN\r\n{''.join(events)}END:VCALENDAR\r\n"
