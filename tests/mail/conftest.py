import pytest

from tests.servers import dovecot, imap_account  # noqa: F401


@pytest.fixture
def home(home):
    home.person("Marie Lefèvre", email="marie@example.com")
    home.configure(me={"name": "Bruno Tremblay", "emails": ["bruno@example.org"]})
    return home


@pytest.fixture
def deliver(home, tmp_path):
    """Puts messages in a folder of .eml files that yields candidates."""
    root = tmp_path / "Mail"
    root.mkdir()
    home.configure(sources=[{"name": "mail", "type": "mailbox", "path": str(root), "memory": "candidates"}])

    def put(*messages, folder="Inbox"):
        (root / folder).mkdir(exist_ok=True)
        for raw in messages:
            (root / folder / f"{len(list(root.rglob('*')))}.eml").write_bytes(raw)

    return put
