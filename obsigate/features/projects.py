"""Which project a text, a note, a meeting or a commitment belongs to. In doubt it belongs to none."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.core import cards
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.language.links import find_links
from obsigate.language.reader import tokenize
from obsigate.language.text import ENGLISH, FRENCH, fold, lexicon, words
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import file_name

IN_ANY_TITLE = FRENCH | ENGLISH | lexicon("a reunion meeting call point rdv notes cr sync visio")
_KINDS_OF_WORK = lexicon(
    "w project projet plan design review revue kickoff lancement update suivi workshop atelier weekly hebdo"
)


class Promise(Protocol):
    """What is read of a commitment, whose feature is above this one."""

    text: str
    source_ref: str | None
    person_id: str | None
    card_id: str


def name_of(project: IndexedNote) -> str:
    """The notes of a project's folder make one project, named after the folder."""
    return file_name(project.project_folder) if project.project_folder else project.name


def active_projects(ws: Workspace) -> "Projects":
    return ws.cached("projects", ws.index.cursor, lambda: Projects(ws))


class Projects:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._notes = ws.index.notes("project")
        self._names = {note.path: name_of(note) for note in self._notes}
        self._of_notes: dict[str, list[str]] = {}
        self.names = sorted(set(self._names.values()))

    @property
    def revision(self) -> object:
        """While it stays the same, so does the project of a given text in an unchanged note."""
        namesakes = [self._ws.index.names.bearers(file_name(note.path)) for note in self._notes]
        return self._names, namesakes, self._listed

    # These give a project's name.

    def named(self, written: str) -> str:
        """For commands, which take a name or a part of one."""
        exact = [name for name in self.names if words(name) == words(written)]
        found = exact or [name for name in self.names if set(words(written)) <= set(words(name))]
        if not found:
            raise NotFound("projects.unknown_project", name=written)
        if len(found) > 1:
            raise BadUsage("projects.several", name=written, names=", ".join(found))
        return found[0]

    def of(self, owed: Promise) -> str | None:
        """That of its words, else of its source, else of its other sources, else of its person."""
        if found := self.of_text(owed.text, owed.source_ref):
            return found
        others = (self.of_text("", each.origin_ref) for each in cards.repeats_of(self._ws, owed.card_id))
        person = people.get(self._ws, owed.person_id)
        return _only(filter(None, others)) or self.of_text("", person.path if person else None)

    def of_text(self, text: str, source: str | None) -> str | None:
        """That of something written in the note at `source`."""
        in_text = _only(self._names[path] for path in self._in(text, source or ""))
        return in_text or _only(filter(None, map(self._names.get, self._of_note(source or ""))))

    # These give the path of a project's note.

    def note_written_in(self, text: str, *, is_title: bool = False) -> str | None:
        return _only(self._written(text, is_title) or (self._shortened(text) if is_title else []))

    def note_of_meeting(self, meeting: IndexedNote) -> str | None:
        """Its `project` property may name any note, and the first one counts."""
        return next(iter(self._declared(meeting)), None) or _only(self._of_note(meeting.path))

    def _of_note(self, path: str) -> list[str]:
        if path not in self._of_notes:
            note = self._ws.index.note(path) if path else None
            self._of_notes[path] = [path] if path in self._names else self._told_by(note) if note else []
        return self._of_notes[path]

    def _told_by(self, note: IndexedNote) -> list[str]:
        """By its properties, folder or title. Else those that list a person, or that a meeting links to."""
        if found := (
            [path for path in self._declared(note) if path in self._names]
            or self._in_folder.get(note.project_folder or "")
            or self._written(note.name, note.kind == "meeting")
            or self._in(f"{note.properties} {note.fields}", note.path)
        ):
            return found
        if note.kind == "person":
            return [path for path, listed in self._listed if note.path in listed]
        with suppress(Problem):
            if note.kind == "meeting":
                return self._linked(self._ws.vault.note(note.path).body, note.path)
        return []

    def _declared(self, note: IndexedNote) -> list[str]:
        values = note.values("project", "projects", "projet", "projets")
        targets = (next((link.target for link in find_links(value)), value) for value in values)
        paths = (self._ws.index.resolve(target, note.path) for target in targets)
        return [path for path in paths if path and self._ws.index.note(path)]

    def _in(self, text: str, source: str) -> list[str]:
        return self._linked(text, source) or self._written(text, False) if text else []

    def _linked(self, text: str, source: str) -> list[str]:
        return [path for path in self._targets(text, source) if path in self._names]

    def _written(self, text: str, is_title: bool) -> list[str]:
        """Of "Atlas" and "Atlas mobile", the longer name wins."""
        said = f" {' '.join(words(text))} "
        found = [
            (name, path)
            for name, path in self._spelled
            if f" {name} " in said
            and (
                " " in name or (name not in IN_ANY_TITLE if is_title else self._is_used_as_a_name(name, text))
            )
        ]
        names = {f" {name} " for name, _ in found}
        return [path for name, path in found if sum(f" {name} " in each for each in names) == 1]

    def _shortened(self, title: str) -> list[str]:
        """Two words of a name, or one if the title has only people besides: "Payroll sync with Tom"."""
        said = set(words(title)) - IN_ANY_TITLE - _KINDS_OF_WORK
        names = {word for each in re.findall(r"\w+", title)[1:] if each[0].isupper() for word in words(each)}
        shared = ((said.intersection(name.split()), path) for name, path in self._spelled)
        return [path for own, path in shared if len(own) > 1 or (own - names and said <= own | names)]

    def _is_used_as_a_name(self, word: str, text: str) -> bool:
        """The project Garden is not in "the garden", nor Book in "Book the hotel"."""
        for found in re.finditer(r"[^\W_]+", text):
            if fold(found[0]) == word and (not found[0].islower() or found[0] in self.names):
                may_be_a_verb = not found.start() and text[found.end() :].lstrip()[:1] not in ("", ":")
                if not (may_be_a_verb and tokenize(found[0])[0][0].forms):
                    return True
        return False

    def _targets(self, text: str, source: str) -> list[str]:
        return [path for link in find_links(text) if (path := self._ws.index.resolve(link.target, source))]

    @cached_property
    def _spelled(self) -> list[tuple[str, str]]:
        """Each name in folded words, with its path. The main note of a folder may add a longer one."""
        own = [(note.name, note.path) for note in self._notes if " " in note.name]
        names = {*own, *((name, path) for path, name in self._names.items())}
        return sorted((said, path) for name, path in names if (said := " ".join(words(name))))

    @cached_property
    def _in_folder(self) -> dict[str, list[str]]:
        return {note.project_folder: [note.path] for note in self._notes if note.project_folder}

    @cached_property
    def _listed(self) -> list[tuple[str, list[str]]]:
        """The notes that each project's properties link to."""
        return [(each.path, self._targets(f"{each.properties}", each.path)) for each in self._notes]


def _only(found: Iterable[str]) -> str | None:
    return next(iter(distinct)) if len(distinct := set(found)) == 1 else None
