from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from obsigate.config.api import Api
from obsigate.config.attention import Insights, Notifications
from obsigate.config.models import Costs, Llm, Transcription, Voice
from obsigate.config.places import Place
from obsigate.config.recognition import Recognition
from obsigate.config.section import Section, UserPath, VaultFolder
from obsigate.config.sources import FollowUps, Sources
from obsigate.i18n import Language


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("not a time zone such as Europe/Paris") from None
    return name


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Me(Section):
    name: str | None = None
    aliases: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()


class Detection(Section):
    lookback_days: int = Field(14, ge=0, le=36500)


class Settings(Section):
    vault: UserPath
    language: Annotated[Language, _ANY_CASE] = "fr"
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    me: Me = Me.model_construct()
    folder: VaultFolder = "Assistant"
    quiet_seconds: float = Field(3, ge=0, le=600)
    tidy: Annotated[Literal["safe", "daily"], _ANY_CASE] = "safe"
    poll_seconds: float | None = Field(None, ge=1)
    detection: Detection = Detection.model_construct()
    recognition: Recognition = Recognition.model_construct()
    llm: Llm | None = None
    transcription: Transcription | None = None
    voice: Voice = Voice.model_construct()
    costs: Costs = Costs.model_construct()
    sources: Sources = ()
    places: tuple[Place, ...] = ()
    followups: FollowUps = FollowUps.model_construct()
    insights: Insights = Insights.model_construct()
    notifications: Notifications = Notifications.model_construct()
    api: Api = Api.model_construct()
