"""Telling what a note is from its folder, name, properties and tags."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from obsigate.config.recognition import Recognition
from obsigate.index.records import Kind
from obsigate.language.text import words
from obsigate.vault.inline import find_links
from obsigate.vault.moment import parse_day
from obsigate.vault.names import caseless, stem
from obsigate.vault.note import Note
from obsigate.vault.properties import texts
from obsigate.vault.settings import ObsidianSettings, exclusion_patterns

_YEAR_FIRST = re.compile(r"(?<!\d)(?P<year>(?:19|20)\d\d)([-._/ ]?)(?P<month>\d\d)\2(?P<day>\d\d)(?!\d)")
_DAY_FIRST = re.compile(r"(?<!\d)(?P<day>\d\d?)([-./])(?P<month>\d\d)\2(?P<year>(?:19|20)\d\d)(?!\d)")
_SPELLED_DATES = ("Do MMMM YYYY", "dddd Do MMMM YYYY", "MMMM Do, YYYY", "MMMM Do YYYY", "dddd, MMMM Do, YYYY")
_TITLE_LINE = re.compile(r"#[ \t].*")
_NEGATIONS = (" not ", " non ", " pas ", " almost ", " presque ")
_INDEX_NAMES = ("index", "readme", "overview")


class Recognised(NamedTuple):
    kind: Kind | None = None
    todo: bool = False
    day: date | None = None
    project_folder: str | None = None
    project_rank: int | None = None  # the lowest of a project's folder stands for the project
    inactive: bool = False


class _Place(NamedTuple):
    """What a folder says of the notes in it."""

    kind: Kind | None = None
    project_folder: str | None = None
    inactive: bool = False
    templates: bool = False
    own: bool = False


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """A name without case, accents, emoji or numbering: `01 👤 People` gives `people`."""
    return " ".join(word for word in words(text) if not word.isdigit())


def _plain_set(names: Iterable[str]) -> set[str]:
    return {plain(name) for name in names} - {""}


class Recogniser:
    def __init__(self, recognition: Recognition, settings: ObsidianSettings, own_folder: str) -> None:
        person, meeting, project, daily = (
            recognition.person,
            recognition.meeting,
            recognition.project,
            recognition.daily,
        )
        signs: list[tuple[Kind, Any]] = [("project", project), ("person", person), ("meeting", meeting)]
        self._folders = {name: kind for kind, sign in signs for name in _plain_set(sign.folders)}
        self._folder_paths = {
            caseless(name.strip("/")): kind for kind, sign in signs for name in sign.folders
        }
        self._types = {name: kind for kind, sign in signs for name in _plain_set(sign.types)}
        self._type_keys = _plain_set(recognition.type_properties)
        self._status_keys = _plain_set(project.status)
        self._inactive = _plain_set(project.inactive)
        self._todo = _plain_set(recognition.todo)
        self._prefix = person.prefix
        self.attendee_keys = _plain_set(meeting.attendees)
        self._daily_folder = caseless(
            settings.daily_folder if daily.folder is None else daily.folder.strip("/")
        )
        self._daily_format = daily.format or settings.daily_format
        self._template_names = _plain_set(recognition.template_folders)
        self._templates = {caseless(path).removesuffix(".md") for path in settings.templates}
        self._excluded = exclusion_patterns((*settings.excluded, *recognition.exclude))
        self._own_folder = caseless(own_folder.strip("/"))
        self._places = {"": _Place()}

    def skips(self, path: str) -> bool:
        place = self._place(path.rpartition("/")[0])
        if place.own:
            return False
        if place.templates or path.endswith(".excalidraw.md"):
            return True
        if self._templates and caseless(path).removesuffix(".md") in self._templates:
            return True
        return any(pattern.search(path) for pattern in self._excluded)

    def recognise(self, note: Note) -> Recognised:
        folder = note.path.rpartition("/")[0]
        place = self._place(folder)
        if place.own:
            return Recognised()
        properties = {plain(key): value for key, value in note.properties.items()}
        types = [name for key in self._type_keys & properties.keys() for name in _names(properties[key])]
        declared = self._kinds(types) | self._kinds(note.property_tags)
        kind, day = self._kind_and_day(note, place, declared, properties.get("date"))
        statuses = [name for key in self._status_keys & properties.keys() for name in _names(properties[key])]
        statuses += (
            [field.value for field in note.fields if plain(field.key) in self._status_keys]
            if ("::" in note.body and (kind == "project" or self._may_say_todo(note.body)))
            else []
        )
        todo = self._is_todo(note, statuses)
        if kind != "project":
            return Recognised(kind, todo, day, place.project_folder)
        inactive = place.inactive or any(map(self._says_inactive, statuses))
        if not place.project_folder:
            return Recognised(None if inactive else kind, todo)
        name = plain(note.name)
        signs = (name == plain(stem(place.project_folder)), "project" in declared, name in _INDEX_NAMES, True)
        rank = signs.index(True) if folder == place.project_folder else len(signs)
        return Recognised(None, todo, day, place.project_folder, rank, inactive)

    def _kind_and_day(
        self, note: Note, place: _Place, declared: set[Kind], dated: Any
    ) -> tuple[Kind | None, date | None]:
        if day := self._configured_day(note.path):
            return "daily", day
        named_day = _written_day(note.name)
        day = (_property_day(dated) if dated else None) or named_day
        # A folder's own note, such as People/People.md, describes the folder.
        by_folder = None if plain(note.name) in self._folders else place.kind
        if "meeting" in declared or (by_folder == "meeting" and "person" not in declared):
            return "meeting", day
        if named_day and note.name == named_day.isoformat():
            return "daily", named_day
        prefixed = self._prefix and note.name.startswith(self._prefix)
        if "person" in declared or (not named_day and (prefixed or by_folder == "person")):
            return "person", None
        tagged = self._kinds(note.tags)
        if tagged:  # the tag of a task is about that task
            tagged = self._kinds(set(note.tags).difference(*(task.tags for task in note.tasks)))
        if "project" not in declared:
            if "meeting" in tagged:
                return "meeting", day
            if "person" in tagged and not named_day:
                return "person", None
        if "project" in declared | tagged or by_folder == "project":
            return "project", named_day
        return None, day

    def _configured_day(self, path: str) -> date | None:
        folder = self._daily_folder and self._daily_folder + "/"
        if not (folder or self._daily_format) or not caseless(path).startswith(folder):
            return None
        form = self._daily_format or "YYYY-MM-DD"
        if not folder and form == "YYYY-MM-DD" and "/" in path:
            return None  # the defaults say nothing of a dated note that is filed elsewhere
        name = "/".join(path[:-3].split("/")[-1 - form.count("/") :])
        return (
            parse_day(name, form) or ("/" in form and parse_day(stem(path), form.rpartition("/")[2])) or None
        )

    def _kinds(self, names: Iterable[str]) -> set[Kind]:
        """`type/person` and `person/family` name a person; `project/alpha` only belongs to a project."""
        kinds = set()
        for name in names:
            kinds.add(self._types.get(plain(name.rpartition("/")[2])))
            if "/" in name and (first := self._types.get(plain(name.partition("/")[0]))) != "project":
                kinds.add(first)
        return {kind for kind in kinds if kind}

    def _place(self, folder: str) -> _Place:
        if folder not in self._places:
            parent, _, name = folder.rpartition("/")
            above = self._place(parent)
            kind = self._folder_paths.get(caseless(folder)) or self._folders.get(plain(name))
            archive = plain(name) in self._inactive
            # Folders such as `Archive`, `Active` or `2026` sort projects and are not projects themselves.
            sorts = archive or plain(name) in ("", "active", "actifs", "en cours", "current")
            is_project = above.kind == "project" and not kind and not sorts
            self._places[folder] = _Place(
                kind or above.kind,
                above.project_folder or (folder if is_project else None),
                above.inactive or (archive and not above.project_folder),
                above.templates or plain(name) in self._template_names or caseless(folder) in self._templates,
                above.own or caseless(folder) == self._own_folder,
            )
        return self._places[folder]

    def _says_inactive(self, status: str) -> bool:
        padded = f" {plain(status)} "
        return any(f" {word} " in padded for word in self._inactive) and not any(
            word in padded for word in _NEGATIONS
        )

    def _says_todo(self, text: str) -> bool:
        padded = f" {plain(text)} "
        # In the middle of a title, "to do" is ordinary grammar.
        return any(
            padded.startswith(f" {sign} ") or padded.endswith(f" {sign} ") or sign in padded.split()
            for sign in self._todo
        )

    def _may_say_todo(self, text: str) -> bool:
        joined = "".join(words(text))
        return any(sign.replace(" ", "") in joined for sign in self._todo)

    def _is_todo(self, note: Note, statuses: list[str]) -> bool:
        on_tasks = {
            tag for task in note.tasks for tag in task.tags if "#" + tag == note.settings.global_filter
        }
        if any(map(self._says_todo, [note.name, *statuses, *set(note.tags) - on_tasks])):
            return _has_open(note, lambda line: True)
        if not self._may_say_todo(" ".join(_TITLE_LINE.findall(note.body))):
            return False
        starts, inside, level = [0], [False], 0
        for heading in note.headings:
            if not level or heading.level <= level:
                level = heading.level if self._says_todo(heading.text) else 0
            starts.append(heading.line)
            inside.append(level > 0)
        return _has_open(note, lambda line: inside[bisect_right(starts, line) - 1])


def _has_open(note: Note, counts: Any) -> bool:
    """An open checkbox or, where there is no checkbox at all, words that are not struck out."""
    if tasks := [task for task in note.tasks if counts(task.line) and task.description]:
        return any(task.open for task in tasks)
    lines = (line for passage in note.prose if counts(passage.line) for line in passage.text.split("\n"))
    return any(words(line) and "::" not in line and not line.startswith(("~~", "#")) for line in lines)


def _names(value: Any) -> list[str]:
    """A property's texts, a link standing for the name of its note."""
    names = []
    for text in texts(value):
        names += [stem(link.target) for link in find_links(text, 1)] or text.split(",")
    return names


def _written_day(text: str) -> date | None:
    found = _YEAR_FIRST.search(text) or _DAY_FIRST.search(text)
    try:
        return date(int(found["year"]), int(found["month"]), int(found["day"])) if found else None
    except ValueError:
        return None


def _property_day(value: Any) -> date | None:
    text = next(texts(value), str(value)).strip("[] ")
    return _written_day(text) or next(filter(None, (parse_day(text, form) for form in _SPELLED_DATES)), None)
