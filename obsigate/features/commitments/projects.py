"""A commitment knows its project when its words, its note, its meeting or its person does."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from obsigate.base.errors import BadUsage, NotFound, Problem
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.features.commitments.commitment import Commitment
from obsigate.language.links import find_links
from obsigate.language.text import fold, words
from obsigate.vault.index import IndexedNote
from obsigate.vault.names import file_name


class Projects:
    """The vault's projects by name. The notes of a project's folder make one, named after the folder."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._notes = ws.index.notes("project")
        self._by_path = {note.path: _name(note) for note in self._notes}
        self._of_notes: dict[str, str | None] = {}
        self.names = sorted(set(self._by_path.values()))

    @property
    def revision(self) -> object:
        """While it stays the same, so does the project of a given text in an unchanged note."""
        namesakes = [self._ws.index.names.bearers(file_name(note.path)) for note in self._notes]
        return self._by_path, namesakes, self._listed

    def named(self, written: str) -> str:
        """For commands, which take a name or a part of one."""
        exact = [name for name in self.names if words(name) == words(written)]
        found = exact or [name for name in self.names if set(words(written)) <= set(words(name))]
        if not found:
            raise NotFound("projects.unknown_project", name=written)
        if len(found) > 1:
            raise BadUsage("projects.several", name=written, names=", ".join(found))
        return found[0]

    def of(self, commitment: Commitment) -> str | None:
        person = people.get(self._ws, commitment.person_id)
        return self.of_text(commitment.text, commitment.source_ref) or self._of_note(
            person.path if person else None
        )

    def of_text(self, text: str, source: str | None) -> str | None:
        """The project of something written in the note at `source`."""
        return _only(self._in(text, source or "")) or self._of_note(source)

    def _of_note(self, path: str | None) -> str | None:
        if path and path not in self._of_notes:
            note = self._ws.index.note(path)
            self._of_notes[path] = self._by_path.get(path) or (self._told_by(note) if note else None)
        return self._of_notes.get(path or "")

    def _told_by(self, note: IndexedNote) -> str | None:
        """Its title or properties name one project; else a meeting links to one, or one lists the person."""
        if note.project_folder:
            return _name(note)
        if found := self._in(f"{note.name} {note.properties} {note.fields}", note.path):
            return _only(found)
        if note.kind == "person":
            return _only(name for name, listed in self._listed if note.path in listed)
        with suppress(Problem):
            if note.kind == "meeting":
                linked = self._linked(self._ws.vault.note(note.path).body, note.path)
                return _only(self._by_path[path] for path in linked if path in self._by_path)
        return None

    @cached_property
    def _listed(self) -> list[tuple[str, list[str]]]:
        """The notes that each project's properties link to."""
        return [(_name(each), self._linked(f"{each.properties}", each.path)) for each in self._notes]

    @cached_property
    def _spaced(self) -> dict[str, str]:
        return {name: f" {' '.join(words(name))} " for name in self.names}

    def _in(self, text: str, source: str) -> set[str]:
        """Linked, or else written out. A name of one word needs its capital: "Garden" is not "the garden"."""
        linked = {self._by_path[path] for path in self._linked(text, source) if path in self._by_path}
        spaced, folded = f" {' '.join(words(text))} ", fold(text)
        written = (name for name, each in self._spaced.items() if each in spaced and fold(name) in folded)
        return linked or {name for name in written if " " in name or name in text}

    def _linked(self, text: str, source: str) -> list[str]:
        return [path for link in find_links(text) if (path := self._ws.index.resolve(link.target, source))]


def _name(note: IndexedNote) -> str:
    return note.project_folder.rpartition("/")[2] if note.project_folder else note.name


def _only(names: Iterable[str]) -> str | None:
    return next(iter(distinct)) if len(distinct := set(names)) == 1 else None
