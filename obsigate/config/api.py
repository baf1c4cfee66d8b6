"""The `api:` settings."""

from pydantic import Field, PositiveFloat

from obsigate.config.section import Section


class Api(Section):
    enabled: bool = False  # inside the daemon; `obsigate serve` does not look at it
    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8765, ge=0, le=65535)
    allowed_hosts: tuple[str, ...] = ()
    max_upload_mb: PositiveFloat = 100
