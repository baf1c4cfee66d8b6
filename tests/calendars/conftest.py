from tests.servers import dav_account, radicale  # noqa: F401
