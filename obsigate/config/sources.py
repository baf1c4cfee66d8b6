"""The `sources:` entries (mailboxes and calendars) and the `followups:` section."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from obsigate.config.section import Section, UserPath

# YAML 1.1 reads a bare `off` as false.
Memory = Annotated[Literal["off", "candidates"], BeforeValidator(lambda v: "off" if v is False else v)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class _Source(Section):
    name: str = Field(min_length=1)
    memory: Memory = "off"

    def _require_one_of(self, *keys: str) -> None:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise ValueError(f"set exactly one of {', '.join(keys)}")


class Account(_Source):
    """A source behind a login. The settings say where its secret is, and never hold it."""

    username: str = Field(pattern=r"^[^\x00-\x1f]+$")
    password_env: str | None = None
    password_command: str | None = None
    token_env: str | None = None
    token_command: str | None = None
    ca_file: UserPath | None = None

    @model_validator(mode="after")
    def _has_one_secret(self) -> Self:
        self._require_one_of("password_env", "password_command", "token_env", "token_command")
        return self

    @property
    def uses_token(self) -> bool:
        return self.token_env is not None or self.token_command is not None


class ImapSource(Account):
    type: Literal["imap"]
    host: str = Field(min_length=1)
    port: int | None = Field(None, ge=1, le=65535)
    security: Literal["tls", "starttls"] = "tls"
    folders: Names = ()  # none: the inbox and the sent mail
    drafts_folder: str | None = None
    signals: bool = False


class MailboxSource(_Source):
    type: Literal["mailbox"]
    path: UserPath
    signals: bool = False


class IcsSource(_Source):
    type: Literal["ics"]
    path: UserPath | None = None
    url: str | None = Field(None, pattern=r"^(?i:https?|webcals?)://")
    url_env: str | None = None  # a private feed's address is a secret

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        self._require_one_of("path", "url", "url_env")
        return self


def _encrypted(url: str) -> str:
    parts = urlsplit(url)
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if parts.scheme != "https" and not local:
        raise ValueError("must start with https://, or the password would travel in clear")
    return url


class CalDavSource(Account):
    type: Literal["caldav"]
    url: Annotated[str, AfterValidator(_encrypted)]
    calendars: Names = ()  # none: all of them
    reminders: str | None = Field(None, min_length=1)  # the list that mirrors tasks


MailSource = ImapSource | MailboxSource
CalendarSource = IcsSource | CalDavSource
Source = Annotated[MailSource | CalendarSource, Field(discriminator="type")]


def _distinct(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    if len({source.name for source in sources}) < len(sources):
        raise ValueError("two sources have the same name")
    if sum(isinstance(source, CalDavSource) and bool(source.reminders) for source in sources) > 1:
        raise ValueError("only one source may set reminders")
    return sources


Sources = Annotated[tuple[Source, ...], BeforeValidator(lambda v: v or ()), AfterValidator(_distinct)]


class FollowUps(Section):
    delay_days: int = Field(3, ge=0, le=365)
