"""How much of the user's attention ObsiGate may ask for: the `insights:` and `notifications:` sections."""

import re
from datetime import time
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from obsigate.config.section import Section


def _time_of_day(written: object) -> time:
    found = re.fullmatch(r"([01]?\d|2[0-3])(?:[:h]([0-5]\d)?)?", str(written))
    if not found:
        raise ValueError("not a time of day such as 08:00")
    return time(int(found[1]), int(found[2] or 0))


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class Insights(Section):
    thresholds: dict[str, Annotated[int, Field(ge=0, le=3650)]] = {}  # noqa: RUF012 - pydantic copies it


class Notifications(Section):
    url: str | None = Field(None, min_length=1)
    url_env: str | None = Field(None, min_length=1)  # most addresses hold a token
    per_day: int = Field(3, ge=0, le=100)
    quiet_from: TimeOfDay = time(22)
    quiet_until: TimeOfDay = time(7)
    briefing: TimeOfDay | None = time(8)

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if self.url and self.url_env:
            raise ValueError("set url or url_env, not both")
        return self

    @property
    def is_on(self) -> bool:
        return bool(self.url or self.url_env)
