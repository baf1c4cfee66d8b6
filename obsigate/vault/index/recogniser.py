"""Telling what a note is: from the vault's settings, what the note declares, its folder, then its content."""

from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from obsigate.language.names import is_plainly_a_person, may_name_a_person
from obsigate.language.text import lexicon
from obsigate.vault.conventions import JOURNAL_DAYS, NAMESPACE, Kind
from obsigate.vault.days import is_only_a_date, parse_day, week_in
from obsigate.vault.index.signs import Signs, TodoSigns, meeting_word, plain, plain_set
from obsigate.vault.names import caseless, stem
from obsigate.vault.settings import ObsidianSettings

if TYPE_CHECKING:  # Each process that reads notes would wait for pydantic.
    from obsigate.base.settings import Recognition

_NEGATIONS = (" not ", " non ", " pas ", " almost ", " presque ")
_INDEX_NAMES = ("index", "readme", "overview")
_HELPER_WORDS = lexicon("moc template modele dashboard kanban index list liste all tous mes my de des")
_NAMELESS = ("untitled", "sans titre", "dashboard", "birthdays", "anniversaires")
_SORTING_FOLDERS = ("", "active", "actifs", "en cours", "current")  # they hold projects, and are not one
_DAILY_WORDS = lexicon("daily dailies diary journal journals journaux quotidien quotidiennes")
_DAILY_FILLERS = lexicon("note notes log work worklog day jour")
_MEETING_FOLDERS = lexicon("calls appels entretiens interviews rdv syncs")
_WEEKLY_WORDS = lexicon("weekly weeklies hebdo hebdomadaire hebdomadaires")
# Folders of people whom one reads about, and does not know.
_STRANGERS = lexicon("""
    authors auteurs artists artistes actors acteurs characters personnages npcs books livres movies films
""")
_PERIODS: dict[str, Kind] = {"day": "daily", "week": "weekly"}
_START_KEYS = ("start", "start time", "starttime", "debut", "time", "heure", "date")
_CREATION_KEYS = ("created", "created at", "date created", "creation date")


class Recognised(NamedTuple):
    kind: Kind | None = None
    day: date | None = None
    start: time | None = None  # of a meeting
    resembles: Kind | None = None  # for a note of no kind: what it may be
    project_folder: str | None = None
    project_rank: int | None = None  # in a project's folder, the note with the lowest stands for the project
    inactive: bool = False


class _Folder(NamedTuple):
    """What a folder says of the notes in it."""

    kind: Kind | None = None
    hint: Kind | None = None  # its name has a word such as "meeting" or "diary", which is not enough alone
    project_folder: str | None = None
    inactive: bool = False


class Recogniser:
    def __init__(
        self, recognition: "Recognition", settings: ObsidianSettings, approved: Mapping[str, Kind]
    ) -> None:
        """`approved` holds the folders and notes whose kind the user confirmed on a card."""
        project, daily = recognition.project, recognition.daily
        sections: dict[Kind, Any] = {
            "project": project,
            "person": recognition.person,
            "meeting": recognition.meeting,
        }
        folders = {name: kind for kind, section in sections.items() for name in section.folders}
        self._folder_names = {plain(name): kind for name, kind in folders.items() if plain(name)}
        self._folder_paths = {
            caseless(path.strip("/")): kind for path, kind in {**folders, **approved}.items()
        }
        self._types = {name: kind for kind, section in sections.items() for name in plain_set(section.types)}
        self._type_keys = plain_set((*recognition.type_properties, "tags", "tag"))
        self._status_keys = plain_set(project.status)
        self._inactive = plain_set(project.inactive)
        self._prefix = recognition.person.prefix
        self._settings = settings
        self._daily_folder = settings.daily_folder if daily.folder is None else daily.folder.strip("/")
        self._daily_format = daily.format or settings.daily_format
        self._folders = {"": _Folder()}
        self.attendee_keys = plain_set(recognition.meeting.attendees)
        self.todo = TodoSigns(recognition.todo, self._status_keys)

    def recognise(self, signs: Signs) -> Recognised:
        note = signs.note
        folder = self._folder(note.path.replace(NAMESPACE, "/").rpartition("/")[0])
        kind, day = self._period_by_settings(signs)
        if kind or note.as_task or self._is_a_helper(note.name):
            return Recognised(kind, day, project_folder=folder.project_folder)
        declared = self._kinds(signs.names(self._type_keys)) | signs.kinds_by_convention()
        if approved := self._folder_paths.get(caseless(note.path)):
            declared.add(approved)
        kind = self._kind(signs, folder, declared)
        if kind == "project":
            return self._project(signs, folder, is_declared="project" in declared)
        found = Recognised(kind, project_folder=folder.project_folder)
        if kind == "meeting":
            day, start = _meeting_moment(signs)
            return found._replace(day=day, start=start)
        if kind == "person":
            return found
        day = signs.moment("date", *JOURNAL_DAYS)[0]
        if kind == "weekly":
            return found._replace(day=signs.named_day or week_in(note.name) or day)
        if kind == "daily":
            return found._replace(day=signs.named_day or day)
        return found._replace(day=day or signs.named_day, resembles=_resembles(signs, folder))

    def _period_by_settings(self, signs: Signs) -> tuple[Kind | None, date | None]:
        """A daily or weekly note by the settings of Daily Notes, Periodic Notes, Calendar or Journals."""
        path, settings = signs.note.path, self._settings
        if day := _day_by_settings(path, self._daily_folder, self._daily_format, "YYYY-MM-DD"):
            return "daily", day
        if day := _day_by_settings(path, settings.weekly_folder, settings.weekly_format, "gggg-[W]ww"):
            return "weekly", _monday(day)
        periods = [*signs.texts(["journal section"]), *map(settings.journals.get, signs.texts(["journal"]))]
        kind = _PERIODS.get(periods[0] or "") if periods else None
        if kind and (day := signs.moment(*JOURNAL_DAYS)[0]):
            return kind, _monday(day) if kind == "weekly" else day
        return None, None

    def _kind(self, signs: Signs, folder: _Folder, declared: set[Kind]) -> Kind | None:
        note, named_day = signs.note, signs.named_day
        by_folder = None if self._describes_its_folder(signs, folder) else folder.kind
        if "transcript" in map(plain, signs.names(["type"])) and "granola id" in signs.values:
            return None  # Granola Sync's second file for the same meeting
        if "meeting" in declared or (by_folder == "meeting" and "person" not in declared):
            return "meeting"
        if period := self._period(signs, folder):
            return period
        name = note.name.removeprefix(self._prefix)
        is_prefixed = name != note.name and signs.is_someone(name)
        if "person" in declared or (not named_day and (is_prefixed or by_folder == "person")):
            return "person"
        if "project" in declared:
            return "project"
        # The tag of a task is about that task.
        tags = set(note.tags_that(lambda tag: self._kinds([tag])))
        tagged = self._kinds(tags.difference(*(task.tags for task in note.tasks)))
        if "meeting" in tagged:
            return "meeting"
        if "person" in tagged and not named_day:
            return "person"
        if "project" not in tagged and _reads_as_a_meeting(signs, folder):
            return "meeting"
        return "project" if "project" in tagged or by_folder == "project" else None

    def _period(self, signs: Signs, folder: _Folder) -> Kind | None:
        """A daily or weekly note by its name or its type, unless it is a meeting named after its day."""
        name, day = signs.note.name, signs.named_day
        is_date = day is not None and is_only_a_date(name, _DAILY_WORDS | _DAILY_FILLERS)
        said = {word for text in signs.names([*self._type_keys, "journal"]) for word in plain(text).split()}
        if is_date and folder.hint != "weekly":
            may_be_meeting = folder.hint != "daily" and "/" in signs.note.path and not said & _DAILY_WORDS
            return None if may_be_meeting and _opens_as_a_meeting(signs, folder) else "daily"
        if not day and not week_in(name) and not said & (_DAILY_WORDS | _WEEKLY_WORDS | {"day"}):
            return None
        if signs.lists_attendees and folder.hint != "daily":
            return None
        if signs.meeting_words:
            return None
        has_day = day or signs.moment("date", *JOURNAL_DAYS)[0]
        if (week_in(name) and not day) or (has_day and (folder.hint == "weekly" or said & _WEEKLY_WORDS)):
            return "weekly"
        is_daily = (day and folder.hint == "daily") or (
            has_day and not said.isdisjoint(("daily", "day", "quotidien"))
        )
        return "daily" if is_daily else None

    def _is_a_helper(self, name: str) -> bool:
        """`People MOC` or `Meeting template` serve the notes of a kind, and are not one."""
        said = plain(name).split()
        others = " ".join(word for word in said if word not in _HELPER_WORDS)
        return not _HELPER_WORDS.isdisjoint(said) and (others in self._types or others in self._folder_names)

    def _describes_its_folder(self, signs: Signs, folder: _Folder) -> bool:
        """`People/People.md` or `Projects/README.md`, but not `Meetings/Meeting 12.md`."""
        name = signs.note.name
        if folder.kind in ("person", "project") and plain(name) in _NAMELESS:
            return True
        if signs.named_day or name[-1:].isdigit():
            return False
        if plain(name) in _INDEX_NAMES:
            return not (folder.kind == "project" and folder.project_folder)
        parent = signs.note.path.rpartition("/")[0]
        if folder.kind == "person" and " " in stem(parent) and is_plainly_a_person(stem(parent)):
            return not may_name_a_person(name.removeprefix(self._prefix))  # People/Ann Roy/Gift ideas.md
        is_namesake = name == stem(parent) and caseless(parent) in self._folder_paths
        return is_namesake or plain(name) in self._folder_names

    def _project(self, signs: Signs, folder: _Folder, *, is_declared: bool) -> Recognised:
        statuses = signs.names(self._status_keys)
        inactive = folder.inactive or any(map(self._says_inactive, statuses))
        if not folder.project_folder:
            return Recognised(None if inactive else "project")
        name = plain(signs.note.name)
        is_namesake = name == plain(stem(folder.project_folder))
        claims = (is_namesake, is_declared, name in _INDEX_NAMES, bool(statuses), True)
        is_at_top = signs.note.path.rpartition("/")[0] == folder.project_folder
        rank = claims.index(True) if is_at_top else len(claims)
        return Recognised(None, signs.named_day, None, None, folder.project_folder, rank, inactive)

    def _kinds(self, names: Iterable[str]) -> set[Kind]:
        """`type/person` and `person/family` name a person; `project/alpha` only belongs to a project."""
        kinds = set()
        for name in names:
            kinds.add(self._types.get(plain(name.rpartition("/")[2])))
            if "/" in name and (first := self._types.get(plain(name.partition("/")[0]))) != "project":
                kinds.add(first)
        return {kind for kind in kinds if kind}

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            parent, _, name = folder.rpartition("/")
            above = self._folder(parent)
            kind = self._folder_paths.get(caseless(folder)) or self._folder_names.get(plain(name))
            is_archive = plain(name) in self._inactive
            sorts = is_archive or plain(name) in _SORTING_FOLDERS
            is_project = above.kind == "project" and not kind and not sorts
            self._folders[folder] = _Folder(
                kind or above.kind,
                _hint(name) or above.hint,
                above.project_folder or (folder if is_project else None),
                above.inactive or (is_archive and not above.project_folder),
            )
        return self._folders[folder]

    def _says_inactive(self, status: str) -> bool:
        padded = f" {plain(status)} "
        return any(f" {word} " in padded for word in self._inactive) and not any(
            word in padded for word in _NEGATIONS
        )


def _hint(folder_name: str) -> Kind | None:
    said = set(plain(folder_name).split())
    if meeting_word(folder_name) or plain(folder_name) in _MEETING_FOLDERS:
        return "meeting"
    return "weekly" if said & _WEEKLY_WORDS else "daily" if said & _DAILY_WORDS else None


def _day_by_settings(path: str, folder: str, moment_format: str, default: str) -> date | None:
    prefix = caseless(folder) and caseless(folder) + "/"
    if not (prefix or moment_format) or not caseless(path).startswith(prefix):
        return None
    form = moment_format or default
    if not prefix and form == default and "/" in path:
        return None  # the defaults say nothing of a dated note that is filed elsewhere
    name = "/".join(path[:-3].split("/")[-1 - form.count("/") :])
    return parse_day(name, form) or parse_day(stem(path), form.rpartition("/")[2])


def _monday(day: date) -> date:
    """Of the week that starts on `day`, or that holds it. Some weeks start on Sunday."""
    return day + timedelta(1 if day.weekday() == 6 and day < date.max else -day.weekday())


def _meeting_moment(signs: Signs) -> tuple[date | None, time | None]:
    """The day on which the note was created stands in for the meeting's only if nothing else gives one."""
    day, start = signs.moment(*_START_KEYS)
    day = day or signs.named_day or signs.labelled_day or signs.titled_day
    return day or signs.moment(*_CREATION_KEYS)[0], start


def _opens_as_a_meeting(signs: Signs, folder: _Folder) -> bool:
    """For a note named by its day alone, where a daily note could also tell of a meeting."""
    is_titled_so = signs.lists_attendees and bool(signs.meeting_words)
    return folder.hint == "meeting" or is_titled_so or signs.opens_with_attendees()


def _reads_as_a_meeting(signs: Signs, folder: _Folder) -> bool:
    """It takes two signs among a day, a list of attendees or an agenda, and a word such as "minutes"."""
    if plain(signs.note.name) in _INDEX_NAMES and not signs.lists_attendees and not signs.titled_day:
        return False
    if folder.hint == "meeting" and not signs.lists_attendees and is_plainly_a_person(signs.note.name):
        return False  # `1-1s/Ann Roy.md` is the log of every meeting with her.
    said = signs.meeting_words
    is_said = bool(said) or folder.hint == "meeting"
    if signs.lists_attendees:
        is_dated = _meeting_moment(signs)[0] is not None
        return is_said or (is_dated and (folder.kind != "project" or signs.named_day is not None))
    if not is_said:
        return signs.named_day is not None and signs.has_an_agenda()
    # An article about meetings has a date too, but not in its title.
    is_named_so = folder.hint == "meeting" or any(found.start() == 0 for found in said)
    return bool(signs.titled_day or (is_named_so and _meeting_moment(signs)[0]))


def _resembles(signs: Signs, folder: _Folder) -> Kind | None:
    if signs.looks_like_a_person() and _STRANGERS.isdisjoint(plain(signs.note.path).split()):
        return "person"
    is_said = folder.hint == "meeting" or signs.meeting_words
    return "meeting" if signs.lists_attendees or is_said else None
