from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _inside_vault(folder: str) -> str:
    parts = [part for part in folder.replace("\\", "/").split("/") if part]
    if folder.startswith(("/", "~")) or ":" in folder or any(part.startswith(".") for part in parts):
        raise ValueError("must be a visible folder inside the vault")
    return "/".join(parts)


VaultFolder = Annotated[str, AfterValidator(_inside_vault)]


class Section(BaseModel):
    """A group of settings. An unknown key is refused, as it is nearly always a typing mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
