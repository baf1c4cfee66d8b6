"""Messages for tests."""

from datetime import datetime
from email.message import EmailMessage

MARIE = "Marie Lefèvre <marie@example.com>"
BRUNO = "Bruno Tremblay <bruno@example.org>"


def letter(text="Je vous enverrai le devis jeudi.", *, id="1", day="2026-10-12", subtype="plain", **headers):
    message = EmailMessage()
    sent = datetime.fromisoformat(f"{day}T08:00+02:00") if day else None
    defaults = {"From": MARIE, "To": BRUNO, "Subject": "Devis", "Date": sent}
    for name, value in (defaults | {"Message-ID": id and f"<{id}@example.com>"} | headers).items():
        if value:
            message[name.replace("_", "-")] = value
    message.set_content(text, subtype=subtype)
    return message.as_bytes()
