"""Obsidian's own settings, and those of the plugins that change how notes are read."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any, TypeVar

T = TypeVar("T")
Part = dict[str, Any]  # what one settings file says, in the terms of `ObsidianSettings`

_STATUSES = {" ": "TODO", "x": "DONE", "X": "DONE", "/": "IN_PROGRESS", "-": "CANCELLED"}


@dataclass(frozen=True)
class ObsidianSettings:
    daily_folder: str = ""
    daily_format: str = ""  # empty when the vault sets none
    weekly_folder: str = ""
    weekly_format: str = ""
    journals: Mapping[str, str] = field(default_factory=dict)  # each journal's period: day, week…
    templates: tuple[str, ...] = ()  # folders and single notes
    excluded: tuple[str, ...] = ()  # path prefixes, or /regular expressions/
    link_format: str = "shortest"
    markdown_links: bool = False
    global_filter: str = ""
    dataview_tasks: bool = False
    statuses: Mapping[str, str] = field(default_factory=_STATUSES.copy)
    kanban_format: str = ""
    task_note_sign: tuple[str, ...] = ("tags", "task")  # the property and value that mark a TaskNotes task
    task_note_keys: Mapping[str, str] = field(default_factory=dict)  # the properties that the user renamed
    task_note_open: str = "open"
    task_note_done: tuple[str, ...] = ("done",)
    logseq: bool = False
    uses_sync: bool = False  # Obsidian Sync, which merges the versions of a note
    # These two come from the computer, not from a file.
    zone: tzinfo = UTC
    month_first: bool = False  # in 03-04-2026


def read_parts(load: Callable[[str, Callable[[Any], Part]], Part]) -> Part:
    """`load` gives what a reader makes of a JSON file in the settings folder. A later file wins."""
    enabled = load("community-plugins.json", _enabled_plugins).get("plugins")
    parts = [load(name, reader) for name, reader in _CORE_FILES.items()]
    for plugin, reader in _PLUGINS.items():
        if enabled is None or plugin in enabled:
            parts.append(load(f"plugins/{plugin}/data.json", reader))
    merged = {key: value for part in parts for key, value in part.items()}
    merged["templates"] = [path for part in parts for path in part.get("templates", ()) if path]
    return {key: tuple(value) if isinstance(value, list) else value for key, value in merged.items()}


def _enabled_plugins(data: Any) -> Part:
    return {"plugins": data} if isinstance(data, list) else {}


def _core_plugins(data: Any) -> Part:
    return {"uses_sync": "sync" in data if isinstance(data, list) else _get(data, "sync", False)}


def _app(data: Any) -> Part:
    return {
        "excluded": [text for text in _list(data, "userIgnoreFilters") if isinstance(text, str)],
        "link_format": _get(data, "newLinkFormat", "shortest"),
        "markdown_links": _get(data, "useMarkdownLinks", False),
    }


def _daily_notes(data: Any) -> Part:
    return {
        "daily_folder": _path(data, "folder"),
        "daily_format": _get(data, "format", "").strip(),
        "templates": [_path(data, "template")],
    }


def _calendar(data: Any) -> Part:
    return {
        "weekly_folder": _path(data, "weeklyNoteFolder"),
        "weekly_format": _get(data, "weeklyNoteFormat", "").strip(),
        "templates": [_path(data, "weeklyNoteTemplate")],
    }


def _periodic_notes(data: Any) -> Part:
    """Its 1.0 beta groups the periods in sets, and calls them `day` and `week`."""
    active = _get(data, "activeCalendarSet", "Default")
    data = next((each for each in _list(data, "calendarSets") if _get(each, "id", "") == active), data)
    periods = {name: period for name, period in _items(data) if _get(period, "enabled", False)}
    keys = ("template", "templatePath")
    part: Part = {"templates": [_path(period, key) for period in periods.values() for key in keys]}
    for name, beta_name in (("daily", "day"), ("weekly", "week")):
        if period := periods.get(name) or periods.get(beta_name):
            part[f"{name}_folder"] = _path(period, "folder")
            part[f"{name}_format"] = _get(period, "format", "").strip()
    return part


def _journals(data: Any) -> Part:
    journals = [journal for _, journal in _items(_section(data, "journals"))]
    templates = (path for journal in journals for path in _list(journal, "templates"))
    return {
        "journals": {_get(each, "name", ""): _get(_section(each, "write"), "type", "") for each in journals},
        "templates": [path for path in templates if isinstance(path, str)],
    }


def _tasks(data: Any) -> Part:
    section = _section(data, "statusSettings")
    defined = [*_list(section, "coreStatuses"), *_list(section, "customStatuses")]
    # When a symbol is defined twice, Tasks keeps the first.
    statuses = {_get(each, "symbol", ""): _get(each, "type", "TODO") for each in reversed(defined)}
    return {
        "global_filter": _get(data, "globalFilter", "").strip(),
        "dataview_tasks": _get(data, "taskFormat", "") == "dataview",
        "statuses": _STATUSES | statuses,
    }


def _task_notes(data: Any) -> Part:
    sign = ["tags", _get(data, "taskTag", "task")]
    if _get(data, "taskIdentificationMethod", "") == "property":
        sign = [_get(data, "taskPropertyName", ""), _get(data, "taskPropertyValue", "")]
    done = [each for each in _list(data, "customStatuses") if _get(each, "isCompleted", False)]
    keys = _items(_section(data, "fieldMapping"))
    return {
        "task_note_sign": sign,
        "task_note_keys": {role: key for role, key in keys if isinstance(key, str)},
        "task_note_open": _get(data, "defaultTaskStatus", "open"),
        "task_note_done": [_get(each, "value", "") for each in done] or ["done"],
    }


_CORE_FILES: dict[str, Callable[[Any], Part]] = {
    "app.json": _app,
    "core-plugins.json": _core_plugins,
    "daily-notes.json": _daily_notes,
    "templates.json": lambda data: {"templates": [_path(data, "folder")]},
}
_PLUGINS: dict[str, Callable[[Any], Part]] = {
    "calendar": _calendar,
    "periodic-notes": _periodic_notes,
    "journals": _journals,
    "templater-obsidian": lambda data: {"templates": [_path(data, "templates_folder")]},
    "obsidian-tasks-plugin": _tasks,
    "tasknotes": _task_notes,
    "obsidian-kanban": lambda data: {"kanban_format": _get(data, "date-format", "")},
}


def _get(section: Any, key: str, default: T) -> T:
    value = section.get(key) if isinstance(section, dict) else None
    return value if isinstance(value, type(default)) else default


def _list(section: Any, key: str) -> list[Any]:
    return _get(section, key, list[Any]())


def _section(section: Any, key: str) -> dict[str, Any]:
    return _get(section, key, dict[str, Any]())


def _items(section: Any) -> list[tuple[str, Any]]:
    return list(section.items()) if isinstance(section, dict) else []


def _path(section: Any, key: str) -> str:
    return unicodedata.normalize("NFC", _get(section, key, "")).strip().strip("/")
