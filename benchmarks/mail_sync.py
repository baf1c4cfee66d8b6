"""What a sync fetches from a large mailbox, on a real Dovecot and as a Maildir.

python -m benchmarks.mail_sync [MESSAGES]
"""

import os
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from obsigate.providers.mail import message
from tests.harness import MONDAY, Home
from tests.mail.letters import letter
from tests.servers import PASSWORD, PASSWORD_ENV, ImapAccount, dovecot_server

A_DAY = 20


def deliver(maildir: Path, number: int, arrived: datetime) -> None:
    text = f"Je vous enverrai le devis {number} jeudi." if number % 10 == 0 else "Merci pour votre réponse."
    file = maildir / "cur" / f"{number}.benchmark:2,"
    file.write_bytes(letter(text, id=str(number), day=arrived.date().isoformat()))
    os.utime(file, (arrived.timestamp(), arrived.timestamp()))


def measure(name: str, home: Home) -> None:
    with patch.object(message, "read_mail", wraps=message.read_mail) as reading:
        start = time.perf_counter()
        warnings = home.json("sync")["warnings"]
        seconds = time.perf_counter() - start
    print(f"{name}: {reading.call_count} read, {len(home.cards())} cards, {seconds:.2f} s, {warnings=}")


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
    os.environ[PASSWORD_ENV] = PASSWORD
    with dovecot_server() as server, tempfile.TemporaryDirectory() as folder:
        account = ImapAccount(server)
        account.messages("INBOX")  # creates the folder
        maildir = server.root / "mail" / account.username
        for number in range(count):
            deliver(maildir, number, MONDAY - timedelta(days=(count - 1 - number) // A_DAY))
        with account.client() as box:  # A real server has indexed its mail long ago.
            box.uids("SENTSINCE 1-Jan-2000 SINCE 1-Jan-2000")
        on_disk = {"name": "mail", "type": "mailbox", "path": str(maildir), "memory": "candidates"}
        homes = {"imap": Home(Path(folder, "imap")), "mailbox": Home(Path(folder, "mailbox"))}
        print(f"{count} messages, {min(count, 15 * A_DAY)} of them in the look-back window")
        for (name, home), source in zip(homes.items(), (account.settings, on_disk), strict=True):
            home.configure(sources=[source])
            measure(f"{name}, first sync", home)
            measure(f"{name}, nothing new", home)
        for number in range(count, count + 3):
            deliver(maildir, number, MONDAY)
        for name, home in homes.items():
            measure(f"{name}, 3 new", home)


if __name__ == "__main__":
    main()
