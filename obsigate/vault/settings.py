"""Obsidian's own settings, and those of the plugins that change how notes are read."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

_STATUSES = {" ": "TODO", "x": "DONE", "X": "DONE", "/": "IN_PROGRESS", "-": "CANCELLED"}


@dataclass(frozen=True)
class ObsidianSettings:
    daily_folder: str = ""
    daily_format: str = ""  # empty when the vault sets none
    templates: tuple[str, ...] = ()  # folders and single notes
    excluded: tuple[str, ...] = ()  # path prefixes, or /regular expressions/
    link_format: str = "shortest"
    markdown_links: bool = False
    global_filter: str = ""
    dataview_tasks: bool = False
    statuses: Mapping[str, str] = field(default_factory=_STATUSES.copy)


def read_settings(load: Callable[[str], Any]) -> ObsidianSettings:
    """`load` gives the content of a JSON file in the settings folder, or None."""
    enabled = load("community-plugins.json")

    def plugin(name: str) -> Any:
        return (
            None if isinstance(enabled, list) and name not in enabled else load(f"plugins/{name}/data.json")
        )

    app, tasks, core_daily = load("app.json"), plugin("obsidian-tasks-plugin"), load("daily-notes.json")
    periods = _periods(plugin("periodic-notes"))
    daily = periods.get("daily") or periods.get("day") or core_daily
    templates = [
        _path(load("templates.json"), "folder"),
        _path(plugin("templater-obsidian"), "templates_folder"),
        *(
            _path(period, key)
            for period in (core_daily, *periods.values())
            for key in ("template", "templatePath")
        ),
    ]
    return ObsidianSettings(
        daily_folder=_path(daily, "folder"),
        daily_format=_get(daily, "format", "").strip(),
        templates=tuple(filter(None, templates)),
        excluded=tuple(text for text in _get(app, "userIgnoreFilters", list[Any]()) if isinstance(text, str)),
        link_format=_get(app, "newLinkFormat", "shortest"),
        markdown_links=_get(app, "useMarkdownLinks", False),
        global_filter=_get(tasks, "globalFilter", "").strip(),
        dataview_tasks=_get(tasks, "taskFormat", "") == "dataview",
        statuses=_STATUSES | _statuses(_get(tasks, "statusSettings", dict[str, Any]())),
    )


def exclusion_patterns(filters: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Obsidian's "Excluded files". Like Obsidian, this ignores an expression that does not compile."""
    patterns = []
    for text in filter(None, (unicodedata.normalize("NFC", text.strip()) for text in filters)):
        is_expression = len(text) > 2 and text[0] == text[-1] == "/"
        try:
            patterns.append(re.compile(text[1:-1] if is_expression else "^" + re.escape(text), re.IGNORECASE))
        except re.error:
            continue
    return patterns


def _get(section: Any, key: str, default: T) -> T:
    value = section.get(key) if isinstance(section, dict) else None
    return value if isinstance(value, type(default)) else default


def _path(section: Any, key: str) -> str:
    return unicodedata.normalize("NFC", _get(section, key, "")).strip().strip("/")


def _periods(periodic: Any) -> dict[str, Any]:
    """The periods turned on in Periodic Notes, whose 1.0 beta groups them in sets."""
    for calendar in _get(periodic, "calendarSets", list[Any]()):
        if _get(calendar, "id", "") == _get(periodic, "activeCalendarSet", "Default"):
            periodic = calendar
            break
    periods = periodic if isinstance(periodic, dict) else {}
    return {name: period for name, period in periods.items() if _get(period, "enabled", False)}


def _statuses(section: dict[str, Any]) -> dict[str, str]:
    # When a symbol is defined twice, Tasks keeps the first.
    statuses = [*_get(section, "coreStatuses", list[Any]()), *_get(section, "customStatuses", list[Any]())]
    return {_get(status, "symbol", ""): _get(status, "type", "TODO") for status in reversed(statuses)}
