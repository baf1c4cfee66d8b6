from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Section(BaseModel):
    """A group of settings. An unknown key is refused, as it is nearly always a typing mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
