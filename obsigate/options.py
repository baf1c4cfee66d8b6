from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """What every command accepts."""

    vault: Path | None = None
    config: Path | None = None
    state_dir: Path | None = None
    now: datetime | None = None
    json: bool = False
