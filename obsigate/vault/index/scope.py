"""Which files are left unread: templates, backups, drawings, excluded files and a sync service's copies."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from obsigate.vault.conventions import BACKUP_FOLDERS
from obsigate.vault.index.signs import plain, plain_set
from obsigate.vault.names import caseless
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings

if TYPE_CHECKING:  # Each process that reads notes would wait for pydantic.
    from obsigate.base.settings import Recognition

_NOTHING = re.compile("(?!)")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_WILDCARD_OR_CHARACTER = re.compile(r"\*\*/|\*\*|.")
_SAVE_STAMPS = ("modified", "updated", "date modified", "datemodified", "last modified", "updated at")


class Scope:
    def __init__(
        self, root: Path, recognition: "Recognition", settings: ObsidianSettings, own_folder: str
    ) -> None:
        self._own_folder = caseless(own_folder.strip("/")) + "/"
        self._template_names = plain_set(recognition.template_folders)
        self._templates = tuple(caseless(path).removesuffix(".md") + "/" for path in settings.templates)
        self._rules = {rule: _our_filter(rule, root) for rule in recognition.exclude if rule.strip()}
        self._excluded = [*self._rules.values(), *map(_obsidian_filter, settings.excluded)]

    def is_own(self, path: str) -> bool:
        return caseless(path).startswith(self._own_folder)

    def is_excluded(self, path: str) -> bool:
        return any(pattern.search(path) for pattern in self._excluded) and not self.is_own(path)

    def is_template(self, path: str) -> bool:
        is_set = f"{caseless(path).removesuffix('.md')}/".startswith(self._templates)
        is_named = not self._template_names.isdisjoint(map(plain, path.split("/")[:-1]))
        return (is_set or is_named) and not self.is_own(path)

    def skips(self, path: str) -> bool:
        is_backup = any(f"/{folder}/" in f"/{path}" for folder in BACKUP_FOLDERS)
        is_drawing = path.lower().endswith(".excalidraw.md")
        return is_backup or is_drawing or self.is_template(path) or self.is_excluded(path)

    def idle_rules(self, paths: Iterable[str]) -> list[str]:
        """The user's exclusions that match none of the paths: what they meant to hide is being read."""
        idle = dict(self._rules)
        for path in paths if idle else ():
            if not (idle := {rule: pattern for rule, pattern in idle.items() if not pattern.search(path)}):
                break
        return list(idle)


def is_copy_of(copy: Note, original: Note) -> bool:
    """Two versions of one note share most of their lines, and agree on their properties."""
    for key, value in copy.properties.items():
        other = original.properties.get(key)
        if (
            value
            and other
            and value != other
            and not isinstance(value, list)
            and plain(key) not in _SAVE_STAMPS
        ):
            return False
    ours, theirs = _telling_lines(copy), _telling_lines(original)
    if not (ours and theirs):
        return bool(copy.properties) and copy.properties.keys() <= original.properties.keys() and not ours
    return 3 * len(ours & theirs) >= 2 * min(len(ours), len(theirs)) and 3 * len(ours & theirs) >= len(ours)


def _telling_lines(note: Note) -> set[str]:
    """Without the headings and empty labels that a template gives every note, and without ticks."""
    lines = (line.replace("[x]", "[ ]").strip("-*+[] \t") for line in note.body.split("\n"))
    return {line for line in lines if line and not line.startswith("#") and not line.endswith(":")}


def _obsidian_filter(text: str) -> re.Pattern[str]:
    """A path prefix, or a /regular expression/. Like Obsidian, this ignores one that does not compile."""
    text = unicodedata.normalize("NFC", text.strip())
    is_expression = len(text) > 2 and text[0] == text[-1] == "/"
    try:
        pattern = re.compile(text[1:-1] if is_expression else "^" + re.escape(text), re.IGNORECASE)
    except re.error:
        return _NOTHING
    return pattern if text else _NOTHING


def _our_filter(rule: str, root: Path) -> re.Pattern[str]:
    """What Obsidian accepts, or a path as written for a shell, for Windows or in `.gitignore`."""
    rule = unicodedata.normalize("NFC", rule.strip())
    path = re.sub(r"\A~(?=/)", lambda _: Path.home().as_posix(), rule.replace("\\", "/"))
    inside = path.removeprefix(root.as_posix() + "/")
    if inside == path and rule[0] == rule[-1] == "/":
        return _obsidian_filter(rule)
    path = inside.removeprefix("./").lstrip("/")
    if "*" not in path and "?" not in path:
        return _obsidian_filter(path)
    anywhere = "" if "/" in inside.rstrip("/") else "(?:.*/)?"
    pieces = _WILDCARD_OR_CHARACTER.findall(path.rstrip("/"))
    pattern = "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(rf"^{anywhere}{pattern}(?:/|(?:\.md)?\Z)", re.IGNORECASE)
