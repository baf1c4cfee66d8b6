"""Files and folders that only their owner can read. On Windows, those of the user's profile already are."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def write_private(file: Path, text: str) -> None:
    """The file appears whole or not at all, and is never open to others."""
    descriptor, partial = tempfile.mkstemp(".partial", dir=file.parent)
    with os.fdopen(descriptor, "wb") as stream:
        stream.write(text.encode())
        stream.flush()
        os.fsync(descriptor)
    Path(partial).replace(file)


def close_to_others(*paths: Path) -> None:
    """Remove others' rights from files that we did not create. A shared folder such as /tmp is skipped."""
    for path in paths:
        with suppress(OSError):
            mode = path.stat().st_mode
            if os.name == "posix" and mode & 0o077 and not mode & stat.S_ISVTX:
                path.chmod(stat.S_IMODE(mode) & 0o700)
