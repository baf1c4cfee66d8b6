"""Every setting, with its default."""

import re
import unicodedata
from datetime import time
from pathlib import Path
from types import NoneType
from typing import Annotated, ClassVar, Literal, LiteralString, Self, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from obsigate.base.i18n import Language
from obsigate.base.invocation import expanded


class SettingGroup(BaseModel):
    """A group of settings. An unknown key is refused, as it is nearly always a typing mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, values: object) -> object:
        """A key with no value takes its default, unless null has a meaning for that setting."""
        if not isinstance(values, dict):
            return values
        never_null = {
            key for key, field in cls.model_fields.items() if NoneType not in get_args(field.annotation)
        }
        given = (key for key, value in values.items() if value is not None or key not in never_null)
        return {key: unquoted(values[key]) for key in given}


def unquoted(value: object) -> object:
    """Without the typographic quotes that some editors type in place of YAML's straight ones."""
    if isinstance(value, list):
        return [unquoted(each) if isinstance(each, str) else each for each in value]
    quoted = isinstance(value, str) and re.fullmatch(r"[“‘«]\s*([^“”«»]*?)\s*[”’»]", value)
    return quoted[1] if quoted else value


def fault(name: LiteralString, **fields: object) -> PydanticCustomError:
    """For a validator to raise. Its words are `settings.faults.<name>` in the catalogues."""
    return PydanticCustomError(name, name, fields)


def _inside_vault(folder: str) -> str:
    parts = [part for part in folder.replace("\\", "/").split("/") if part]
    if folder.startswith(("/", "~")) or ":" in folder or any(part.startswith(".") for part in parts):
        raise fault("outside_vault")
    return unicodedata.normalize("NFC", "/".join(parts))


def _located(path: Path, info: ValidationInfo) -> Path:
    """A relative path is tried in the current folder, then beside the settings file, as a service needs."""
    path = expanded(path)
    return info.context["folder"] / path if info.context and not path.exists() else path


VaultFolder = Annotated[str, AfterValidator(_inside_vault)]
UserPath = Annotated[Path, AfterValidator(_located)]
Filled = Annotated[str, Field(min_length=1)]
Positive = Annotated[float, Field(gt=0)]

# A list may be written without brackets. It is then split at commas, unless it holds paths or folder names.
Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda v: re.split(r"\s*[,;]\s*", v) if isinstance(v, str) else v)
]
Locations = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

_INACTIVE = """finished, done, complete, completed, closed, cancelled, canceled, abandoned, dropped,
    archive, archives, archived, paused, on hold, standby, stand by, inactive, someday, published, shipped,
    terminé, terminée, terminés, fini, finie, fait, achevé, achevée, clos, clôturé, clôturée,
    livré, livrée, annulé, annulée, abandonné, abandonnée, archivée, archivés, pause, en sommeil,
    suspendu, suspendue, inactif"""


class PersonNotes(SettingGroup):
    folders: Words = ("People", "Personnes", "Gens", "Contacts")
    types: Words = ("person", "people", "personne", "personnes", "contact")
    prefix: str = "@"


class MeetingNotes(SettingGroup):
    folders: Words = (
        *("Meetings", "Meeting", "Meeting notes", "Meeting minutes", "Minutes"),
        *("Réunions", "Réunion", "Comptes rendus", "Compte rendus", "Procès-verbaux"),
    )
    types: Words = ("meeting", "meetings", "réunion", "réunions")
    attendees: Words = ("participants", "attendees", "people")


class ProjectNotes(SettingGroup):
    folders: Words = ("Projects", "Project", "Projets", "Projet")
    types: Words = ("project", "projects", "projet", "projets")
    status: Words = ("status", "statut", "état")
    inactive: Words = tuple(re.split(r",\s+", _INACTIVE))


class DailyNotes(SettingGroup):
    folder: str | None = None  # None: as set in Obsidian
    format: str | None = None


class Recognition(SettingGroup):
    person: PersonNotes = PersonNotes()
    meeting: MeetingNotes = MeetingNotes()
    project: ProjectNotes = ProjectNotes()
    daily: DailyNotes = DailyNotes()
    todo: Words = ("todo", "todos", "to do", "à faire")
    type_properties: Words = ("type", "categories", "category", "catégorie")
    template_folders: Words = ("Templates", "Template", "Modèles")
    exclude: Locations = ()  # paths, patterns with * or /regular expressions/


OPENAI = "https://api.openai.com/v1"
Amount = Annotated[float, Field(ge=0)]


class Endpoint(SettingGroup):
    """A server that speaks OpenAI's API."""

    base_url: Annotated[str, Field(pattern=r"^https?://[^\s/]+\S*$")] = OPENAI
    api_key_env: str | None = None
    timeout_seconds: Positive = 120

    @property
    def key_variable(self) -> str | None:
        """OpenAI's own key never goes to another server unless the user names it."""
        return self.api_key_env or ("OPENAI_API_KEY" if self.is_openai else None)

    @property
    def host(self) -> str:
        """The host and port, without the password that an address may hold."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_openai(self) -> bool:
        """Whether it is OpenAI's own server, or a regional one such as eu.api.openai.com."""
        return self.base_url.startswith("https:") and f".{self.host}".endswith(".api.openai.com")


class Llm(Endpoint):
    model: Filled


class Transcription(Endpoint):
    provider: Literal["openai", "local"]
    model: str | None = None
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")] | None = None
    max_mb: Positive = 500
    max_minutes: Positive = 180
    upload_mb: Annotated[float, Field(ge=0.1)] = 25
    keep_audio: bool = False

    @property
    def model_name(self) -> str:
        """OpenAI is retiring whisper-1, which is still the name that compatible servers know."""
        compatible = "whisper-large-v3-turbo" if self.host == "api.groq.com" else "whisper-1"
        remote = "gpt-transcribe" if self.is_openai else compatible
        return self.model or ("small" if self.provider == "local" else remote)


class Search(SettingGroup):
    meaning: bool = False
    model: Filled = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # or a folder
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.33  # the similarity that makes an answer


class Voice(SettingGroup):
    folder: VaultFolder | None = None


class Price(SettingGroup):
    """A model's rates: a million tokens of each kind, or a minute of audio."""

    input: Amount | None = None
    cached_input: Amount | None = None
    audio_input: Amount | None = None
    output: Amount | None = None
    minute: Amount | None = None


class Costs(SettingGroup):
    currency: str = "USD"
    monthly_cap: Amount | None = None
    prices: dict[str, Price] = Field(default_factory=dict)


# Tools that follow YAML 1.1 rewrite `off` as `false`.
Memory = Annotated[Literal["off", "candidates"], BeforeValidator(lambda v: "off" if v is False else v)]


class _Source(SettingGroup):
    name: Filled
    memory: Memory = "off"

    def _require_one_of(self, *keys: str) -> Self:
        if sum(getattr(self, key) is not None for key in keys) != 1:
            raise fault("exactly_one", keys=", ".join(keys))
        return self


class MailSource(_Source):
    signals: bool = False
    keeps_drafts: ClassVar[bool] = False


class CalendarSource(_Source):
    pass


class Account(_Source):
    """A source behind a login. The settings say where its secret is, and never hold it."""

    username: Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$")]
    password_env: str | None = None
    password_command: str | None = None
    token_env: str | None = None
    token_command: str | None = None
    ca_file: UserPath | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        return self._require_one_of("password_env", "password_command", "token_env", "token_command")

    @property
    def uses_token(self) -> bool:
        return self.token_env is not None or self.token_command is not None


class ImapSource(Account, MailSource):
    type: Literal["imap"]
    host: Filled
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    security: Literal["tls", "starttls"] = "tls"
    folders: Locations = ()  # none: what was received, sent or archived
    drafts_folder: str | None = None
    keeps_drafts = True


class MailboxSource(MailSource):
    type: Literal["mailbox"]
    path: UserPath


class IcsSource(CalendarSource):
    type: Literal["ics"]
    path: UserPath | None = None
    url: Annotated[str, Field(pattern=r"^(?i:https?|webcals?)://")] | None = None
    url_env: str | None = None  # a private feed's address is a secret

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        return self._require_one_of("path", "url", "url_env")


def _encrypted(url: str) -> str:
    parts = urlsplit(url)
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if parts.scheme != "https" and not local:
        raise fault("not_encrypted")
    return url


class CalDavSource(Account, CalendarSource):
    type: Literal["caldav"]
    url: Annotated[str, AfterValidator(_encrypted)]
    calendars: Locations = ()  # none: all of them
    reminders: Filled | None = None  # the list that mirrors tasks


Source = ImapSource | MailboxSource | IcsSource | CalDavSource


def _distinct(sources: tuple[Source, ...]) -> tuple[Source, ...]:
    if len({source.name for source in sources}) < len(sources):
        raise fault("same_name")
    if sum(isinstance(source, CalDavSource) and bool(source.reminders) for source in sources) > 1:
        raise fault("two_reminders")
    return sources


Sources = Annotated[tuple[Annotated[Source, Field(discriminator="type")], ...], AfterValidator(_distinct)]


class FollowUps(SettingGroup):
    delay_days: Annotated[int, Field(ge=0, le=365)] = 3


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise fault("time_zone") from None
    return name


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Me(SettingGroup):
    name: str | None = None
    aliases: Words = ()
    emails: Words = ()


class Detection(SettingGroup):
    lookback_days: Annotated[int, Field(ge=0, le=36500)] = 14


def _time_of_day(written: object) -> time:
    found = re.fullmatch(r"([01]?\d|2[0-3])(?:[:h]([0-5]\d)?)?", str(written))
    if not found:
        raise fault("time_of_day")
    return time(int(found[1]), int(found[2] or 0))


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class Insights(SettingGroup):
    thresholds: dict[str, Annotated[int, Field(ge=0, le=3650)]] = Field(default_factory=dict)


class Notifications(SettingGroup):
    url: Filled | None = None
    url_env: Filled | None = None  # most addresses hold a token
    per_day: Annotated[int, Field(ge=0, le=100)] = 3
    quiet_from: TimeOfDay = time(22)
    quiet_until: TimeOfDay = time(7)
    briefing: TimeOfDay | None = time(8)

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if self.url and self.url_env:
            raise fault("at_most_one", keys="url, url_env")
        return self

    @property
    def is_on(self) -> bool:
        return bool(self.url or self.url_env)


class Api(SettingGroup):
    enabled: bool = False  # inside the daemon; `obsigate serve` does not look at it
    host: Filled = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8765
    allowed_hosts: Words = ()
    max_upload_mb: Positive = 100


class Place(SettingGroup):
    name: Filled
    lat: Annotated[float, Field(ge=-90, le=90)]
    lon: Annotated[float, Field(ge=-180, le=180)]
    radius: Positive = 150  # metres


class Settings(SettingGroup):
    vault: UserPath
    language: Annotated[Language, _ANY_CASE] = "fr"
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    me: Me = Me()
    folder: VaultFolder = "Assistant"
    quiet_seconds: Annotated[float, Field(ge=0, le=600)] = 3
    tidy: Annotated[Literal["safe", "daily"], _ANY_CASE] = "safe"
    poll_seconds: Annotated[float, Field(ge=1)] | None = None
    detection: Detection = Detection()
    recognition: Recognition = Recognition()
    llm: Llm | None = None
    search: Search = Search()
    transcription: Transcription | None = None
    voice: Voice = Voice()
    costs: Costs = Costs()
    sources: Sources = ()
    places: tuple[Place, ...] = ()
    followups: FollowUps = FollowUps()
    insights: Insights = Insights()
    notifications: Notifications = Notifications()
    api: Api = Api()
