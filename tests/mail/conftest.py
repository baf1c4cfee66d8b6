from tests.servers import dovecot, imap_account  # noqa: F401
