"""An .ics file, a folder or archive of them, or a feed."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import Path

from obsigate.base.errors import Problem
from obsigate.base.settings import IcsSource
from obsigate.providers import accounts
from obsigate.providers.calendar.events import Days
from obsigate.providers.text import decoded

MAX_MEGABYTES = 50
_LIMIT = MAX_MEGABYTES * 1024 * 1024
# Outlook's published calendars answer with an error to what does not look like a browser.
_USER_AGENT = "Mozilla/5.0 (Linux) Chrome/139 ObsiGate"


def download(source: IcsSource, days: Days) -> list[str]:
    files = _read_path(source, source.path) if source.path else [_read_url(source)]
    try:
        calendars = [each for data in files for each in _unpacked(source, _within_limit(source, data))]
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        calendars = []
    if not calendars:
        raise Problem("sources.not_a_calendar", source=source.name)
    # Lines are folded by bytes, sometimes inside a character: unfold before decoding.
    texts = (decoded(re.sub(rb"\r?\n[ \t]", b"", data)) for data in calendars)
    unfolded = (re.sub(r"(?:\r\n?|\n)[ \t]", "", text) for text in texts)
    return ["\n".join(line.rstrip() for line in re.split(r"[\r\n]+", text)) for text in unfolded]


def _unpacked(source: IcsSource, data: bytes) -> list[bytes]:
    """iCloud compresses its feeds unasked, and Google Calendar exports a zip file."""
    if data.startswith(b"\x1f\x8b"):
        return [_within_limit(source, gzip.open(io.BytesIO(data)).read(_LIMIT + 1))]
    if not data.startswith(b"PK\x03\x04"):
        return [data]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [each for each in archive.infolist() if _is_calendar(Path(each.filename))]
        if sum(each.file_size for each in members) > _LIMIT:
            raise _too_large(source)
        return [archive.read(each) for each in members]


def _is_calendar(path: Path) -> bool:
    return path.suffix.lower() == ".ics" and not path.name.startswith(".")


def _within_limit(source: IcsSource, data: bytes) -> bytes:
    if len(data) > _LIMIT:
        raise _too_large(source)
    return data


def _too_large(source: IcsSource) -> Problem:
    return Problem("sources.calendar_too_large", source=source.name, limit=MAX_MEGABYTES)


def _read_path(source: IcsSource, path: Path) -> list[bytes]:
    if path.is_dir():
        files = filter(_is_calendar, sorted(path.rglob("*")))
        return [data for each in files if each.is_file() for data in _read_path(source, each)]
    try:
        with path.open("rb") as file:
            return [file.read(_LIMIT + 1)]
    except FileNotFoundError:
        raise Problem("sources.path_missing", source=source.name, file=path) from None
    except OSError:
        raise Problem("sources.path_unreadable", source=source.name, file=path) from None


def _read_url(source: IcsSource) -> bytes:
    url = source.url or accounts.environment_secret(source.name, source.url_env or "")
    url = re.sub(r"(?i)^webcals?:", "https:", url.strip())
    if not url.lower().startswith(("https://", "http://")):
        raise Problem("sources.not_a_calendar", source=source.name)
    import httpx2

    data = bytearray()
    try:
        with httpx2.stream(
            "GET",
            url,
            headers={"User-Agent": _USER_AGENT},
            timeout=accounts.TIMEOUT_SECONDS,
            follow_redirects=True,
            verify=accounts.system_trust(),
        ) as response:
            if not response.is_success:
                raise Problem("sources.http_status", source=source.name, status=response.status_code)
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _LIMIT:
                    raise _too_large(source)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise accounts.connection_problem(source.name, error) from None
    return bytes(data)
