"""The `places:` entries, which give a name to a position."""

from pydantic import Field

from obsigate.config.section import Section


class Place(Section):
    name: str = Field(min_length=1)
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    radius: float = Field(150, gt=0)  # metres
