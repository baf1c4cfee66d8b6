"""File names as Obsidian compares them and links to them; safe ones; and those of a sync service's copies."""

import posixpath
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import quote

from obsigate.language.masking import MARK, mask
from obsigate.vault.escape import inert
from obsigate.vault.settings import ObsidianSettings

AUDIO_EXTENSIONS = (".3gp", ".flac", ".m4a", ".mp3", ".mp4", ".oga", ".ogg", ".opus", ".wav", ".webm")
_MAX_BYTES = 180  # leaves room, under the usual 255, for a suffix and a sync service's conflict mark
_REFUSED = re.compile(r'[\\/:*?<>"|#^\[\]\x00-\x1f\x7f\ud800-\udfff]|%{2,}')
_RESERVED = re.compile(r"\A(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])(?= *(?:\.|\Z))", re.IGNORECASE)
_CONFLICT = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}"  # Syncthing
    r"|-\d{6}-\d{4}_\w*conflict"  # Synology
    r"|\.conflict\d+\.md\Z"  # rclone
    # Obsidian Sync, Dropbox, Nextcloud, pCloud and Seafile
    r"|[(\[][^()\[\]/]*(?:conflicted copy|copie en conflit|case conflict|sfconflict|in konflikt stehende"
    r"|copia (?:en conflicto|in conflitto))|[(\[]conflicted(?: \d+)?[)\]]",
    re.IGNORECASE,
)
# iCloud and Google Drive add a number to their copies, OneDrive the computer's name, and others a word
# that an ordinary name may hold too.
_COPY_MARK = re.compile(
    r"(?: [2-9]| ?\([1-9]\)|-(?:DESKTOP|LAPTOP)-[\w-]+|-[A-Z][A-Z\d-]{3,16}"
    r"|-[^-/]*(?:Mac|PC\b)[^/]*|-(?i:(?:\w+-)?(?:thinkpad|laptop|desktop|surface))[\w-]*|\.dup"
    r"|(?: ?\((?:# Edit )?|[._])(?i:[ck]onfli[ck]?t)[^/]*)(?=\.md\Z)"
)
_BREAKS_WIKILINK = re.compile(r"[\[\]|#^]|%%|<[%!]")
_BREAKS_URL = re.compile(r"[ %#^<>()\[\]|`\x00-\x1f]")

Named = Callable[[str], list[str]]  # the paths of the files with that name, whatever its case


def is_note(path: str) -> bool:
    return path[-3:].lower() == ".md"


def is_audio(path: str) -> bool:
    return path.lower().endswith(AUDIO_EXTENSIONS)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def stem(path: str) -> str:
    """A note's name: no folder, no `.md`."""
    return file_name(path[:-3] if is_note(path) else path)


def caseless(path: str) -> str:
    """The form in which Obsidian compares paths. Accents still count."""
    return unicodedata.normalize("NFC", path).lower().replace("\xa0", " ").replace("\u202f", " ")


def safe_name(title: str) -> str:
    """A file name, without extension or contact detail, that every system accepts and links can name."""
    title = mask(title).replace(MARK, "")
    name = " ".join(_REFUSED.sub(" ", unicodedata.normalize("NFC", title)).split()).lstrip(". ")
    name = name.encode()[:_MAX_BYTES].decode(errors="ignore").rstrip(". ")
    return _RESERVED.sub(r"\1_", name) or "_"


def is_conflict_copy(path: str) -> bool:
    """Whether its name alone says so."""
    return _CONFLICT.search(path) is not None


def possible_original(path: str) -> str | None:
    """`Note.md` for `Note 2.md`, which may be a sync service's copy or an ordinary name."""
    original = _COPY_MARK.sub("", path)
    return None if original == path else original


def resolve_link(target: str, source: str, named: Named) -> str | None:
    wanted = caseless(target.partition("#")[0].strip())
    if not wanted:
        return source
    candidates = named(file_name(wanted)) if "." in file_name(wanted) else []
    if not candidates:
        wanted += ".md"
        candidates = named(file_name(wanted))
    if len(candidates) == 1 and "/" not in wanted:
        return candidates[0]
    folder = caseless(posixpath.dirname(source))
    if wanted.startswith(("./", "../")):
        wanted = posixpath.normpath(posixpath.join("/", folder, wanted))[1:]
    exact = [path for path in candidates if caseless(path) == wanted.removeprefix("/")]
    if exact or wanted.startswith("/"):
        return exact[0] if exact else None
    ending = (path for path in candidates if caseless(path).endswith(wanted))
    return min(ending, key=lambda path: (not caseless(path).startswith(folder), len(path)), default=None)


def format_link(path: str, source: str, text: str | None, settings: ObsidianSettings, named: Named) -> str:
    """A link from `source` to `path`, which need not exist yet. Plain text if masking would break it."""
    target = path
    if settings.link_format == "relative":
        target = posixpath.relpath("/" + path, "/" + posixpath.dirname(source))
        if resolve_link(target, source, named) not in (path, None):
            target = "./" + target
    elif settings.link_format != "absolute" and named(file_name(path)) in ([], [path]):
        target = file_name(path)
    label = " ".join(_BREAKS_WIKILINK.sub(" ", text or stem(path)).split())
    if mask(target) != target:
        return inert(label)
    if settings.markdown_links or _BREAKS_WIKILINK.search(target):
        return f"[{label}]({_BREAKS_URL.sub(lambda sign: quote(sign[0]), target)})"
    target = target[:-3] if is_note(target) else target
    return f"[[{target}]]" if label == target else f"[[{target}|{label}]]"
