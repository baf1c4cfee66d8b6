"""What a note says about itself, in its name, properties, inline fields and first lines."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from datetime import date, time
from functools import cached_property, lru_cache
from typing import Any

from obsigate.language import attendance
from obsigate.language.links import find_links
from obsigate.language.names import is_first_name, is_plainly_a_person, may_name_a_person
from obsigate.language.text import fold, legible, lexicon, words
from obsigate.vault.conventions import CITATION_PROPERTIES, CONTEXTS, CONVENTIONS, NOT_INDIVIDUALS, Kind
from obsigate.vault.days import day_in, day_of_path, moment_in
from obsigate.vault.note import Note
from obsigate.vault.properties import texts

_OPENING = 2000  # characters in which a note says what it is
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f]")
_HEADING = re.compile(r"\n#{1,6}[ \t]++(.*)")
_LABEL = re.compile(r"^[-*+>#_ \t]*+([^\W\d_][^:\n*_]{1,30}+)[*_ \t]*+(?::|$)[:*_ \t]*+(.*)", re.MULTILINE)
_UTC_MIDNIGHT = re.compile(r"T00:00:00(?:\.0+)?(?:Z|\+00:00)\Z")  # how programs write a day with no time

_MEETING_WORD = re.compile(
    r"\b(?:meetings?|(?<!\d )minutes|mtg|stand ?ups?|one on ones?|1 ?(?:on|to) ?1s?|all hands|reunions?"
    r"|comptes? rendus?|cr|pv|proces verba(?:l|ux)|assemblee generale|conseil d administration"
    r"|(?:call|chat|sync|interview|catch ?up|check in) with|(?:appel|point|visio|entretien|rdv) avec"
    r"|(?:weekly|team) (?:sync|call)|kick ?off|retrospective|sprint (?:planning|review))\b"
)
_MINUTES_HEADINGS = ("agenda", "action items", "ordre du jour", "releve de decisions", "discussion points")
_ONE_TO_ONE = re.compile(r"(?<![\d.:/-])1[-:]1(?![\d.:/-])")
_ATTENDANCE_WORDS = ("attend", "presen", "présen", "particip", "roll call", "invitees")
# What one notes about a person, and about no firm.
_PROFILE_LABELS = lexicon("""
    birthday anniversaire naissance company employer organisation organization org entreprise societe role job
    poste fonction relationship relation pronouns met kids enfants spouse conjoint
""")
_WORK_PROPERTIES = lexicon("author authors auteur isbn rating director genre artist coordinates publisher")
_CITATION_KEY = re.compile(r"\S*(?:1[5-9]|20)\d\d\S*|[A-Za-z]+\d\d[a-z]?")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z])|_")


@lru_cache(maxsize=1024)  # The same folder and property names come back in every note.
def plain(text: str) -> str:
    """A name without case, accents, emoji or numbering: `01 👤 People` gives `people`."""
    return " ".join([word for word in words(text) if not word.isdigit()])


def plain_set(names: Iterable[str]) -> set[str]:
    return {plain(name) for name in names} - {""}


def meeting_word(text: str) -> re.Match[str] | None:
    return _MEETING_WORD.search(" ".join(words(_HUMP.sub(" ", _ONE_TO_ONE.sub("1on1", text)))))


class Signs:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.values: dict[str, list[Any]] = {}  # of properties and inline fields, by plain name
        on_tasks = {task.line for task in note.tasks} if note.fields else ()
        fields = [(key, value) for key, value, line in note.fields if line not in on_tasks]
        for key, value in (*note.properties.items(), *fields):
            self.values.setdefault(plain(key), []).append(value)

    def texts(self, keys: Iterable[str]) -> list[str]:
        return [
            text
            for key in keys
            if key in self.values
            for value in filter(None, self.values[key])
            for text in texts(value) or [str(value)]
        ]

    def names(self, keys: Iterable[str]) -> list[str]:
        """The same, cut at commas, with a link standing for the name of its note."""
        return [
            name
            for text in self.texts(keys)
            for name in [link.name for link in find_links(text)] or text.split(",")
        ]

    def kinds_by_convention(self) -> set[Kind]:
        names = {*self.values, *("*" + key.rpartition(" ")[2] for key in self.values)}
        kinds = {each.kind for each in CONVENTIONS if names.issuperset(each.properties)}
        is_a_body = kinds and any(kind.lower() in NOT_INDIVIDUALS for kind in self.texts(["kind"]))
        return set() if is_a_body else kinds

    @property
    def headings(self) -> list[str]:
        """Found without parsing the note, so a comment in a block of code may be among them."""
        return _HEADING.findall("\n" + self.note.body)

    @cached_property
    def named_day(self) -> date | None:
        return day_of_path(self.note.path, self.note.settings)

    def moment(self, *keys: str) -> tuple[date | None, time | None]:
        """The first day and the first time that these properties give."""
        settings = self.note.settings
        written = [
            _UTC_MIDNIGHT.sub("", text) if key == "date" else text
            for key in keys
            for text in self.texts([key])
        ]
        moments = [moment_in(text, settings) for text in written]
        day = next((day for day, _ in moments if day), None)
        for text, (own_day, hour) in zip(written, moments, strict=True):
            if hour:
                return (day, hour) if own_day else moment_in(text, settings, day or self.named_day)
        return day, None

    @cached_property
    def titles(self) -> list[str]:
        """Its name, its `title` and its first line, if that is short."""
        first = self._opening.partition("\n")[0]
        is_title = first.startswith("#") or (len(first) < 80 and not first.startswith(("-", "* ", ">")))
        return [self.note.name, *self.texts(["title", "titre"]), *[first] * is_title]

    @cached_property
    def meeting_words(self) -> list[re.Match[str]]:
        """For each of its titles that has one, a word such as "minutes"."""
        return list(filter(None, map(meeting_word, self.titles)))

    @cached_property
    def titled_day(self) -> date | None:
        days = (day_in(title, self.note.settings) for title in self.titles[1:])
        return self.named_day or next(filter(None, days), None)

    @cached_property
    def labelled_day(self) -> date | None:
        """That of a line such as `**Date:** 12 October 2026`."""
        values = (value for label, value in self._labels if "date" in label.split()[:2])
        return next(filter(None, (day_in(value, self.note.settings) for value in values)), None)

    @cached_property
    def lists_attendees(self) -> bool:
        """By their names, or by a count: "Present: 12", but not "Participants: 12", which any study has."""
        if any(attendance.opens_a_list(key) and texts(values) for key, values in self.values.items()):
            return True
        lower = self._opening.lower()
        if not any(word in lower for word in _ATTENDANCE_WORDS):
            return False
        return any(
            name.startswith(("[", "@")) or may_name_a_person(attendance.bare(name))
            for entry in attendance.entries(self._opening.split("\n"))
            for name in attendance.split(entry, lambda name: False)
        ) or any(
            value.strip().isdigit() and "participant" not in label and attendance.opens_a_list(label)
            for label, value in self._labels
        )

    def has_an_agenda(self) -> bool:
        """Whether it has a heading that only minutes have, such as "Agenda"."""
        return any(plain(heading) in _MINUTES_HEADINGS for heading in self.headings)

    def opens_with_attendees(self) -> bool:
        lines = [line for line in self._opening.split("\n") if line.strip()][:2]
        return self.lists_attendees and any(attendance.opens_a_list(line.partition(":")[0]) for line in lines)

    def looks_like_a_person(self) -> bool:
        """It is named like someone, with a known first name or with what one notes about someone."""
        name = self.note.name
        if not (" " in name or is_first_name(name)) or not _WORK_PROPERTIES.isdisjoint(self.values):
            return False
        return is_plainly_a_person(name) or (may_name_a_person(name) and self._has_a_profile())

    def _has_a_profile(self) -> bool:
        labels = [*self.values, *(label for label, _ in self._labels)]
        return any(label.partition(" ")[0] in _PROFILE_LABELS for label in labels)

    def is_someone(self, name: str) -> bool:
        """Whether a note such as `@Ann` is a person's, and neither `@smith2021` nor the list `@home`."""
        if _CITATION_KEY.fullmatch(name) or any(key in self.values for key in CITATION_PROPERTIES):
            return False
        first, *rest = _HUMP.split(name.partition(" ")[0])
        return is_first_name(first) or not (rest or fold(first) in CONTEXTS)

    @cached_property
    def _opening(self) -> str:
        return _ODD_SPACE.sub(" ", legible(self.note.body.lstrip()[:_OPENING]))

    @cached_property
    def _labels(self) -> list[tuple[str, str]]:
        """Each `Label: value` line; and each heading or lone label, with the line that follows."""
        return [
            (plain(found[1]), found[2] or self._opening[found.end() :].lstrip().partition("\n")[0])
            for found in _LABEL.finditer(self._opening)
        ]


class TodoSigns:
    """A to-do note says that it is one, and something in it is still open."""

    def __init__(self, phrases: Iterable[str], status_keys: set[str]) -> None:
        self._keys = status_keys | {"title", "titre"}
        escaped = [re.escape(phrase) for phrase in sorted(plain_set(phrases))] or ["(?!)"]
        # In the middle of a title, "to do" is ordinary grammar.
        self._sign = re.compile(
            "|".join(rf"^{each}\b|\b{each}$" if " " in each else rf"\b{each}\b" for each in escaped)
        )
        self._last_word = re.compile("|".join(each.rpartition(" ")[2] for each in escaped))

    def is_todo(self, signs: Signs) -> bool:
        note = signs.note
        tags = note.tags_that(lambda tag: self._says_todo(tag) and "#" + tag != note.settings.global_filter)
        if tags:  # A tag on a task says what that task is, and nothing of its note.
            on_tasks = {tag for task in note.tasks for tag in task.tags} - set(note.property_tags)
            tags = [tag for tag in tags if tag not in on_tasks]
        labels, titles = [note.name, *tags, *signs.names(self._keys)], signs.headings
        if note.as_task or not self._last_word.search(fold(" ".join(labels + titles))):
            return False
        if any(map(self._says_todo, labels)):
            return _has_open(note, lambda line: True)
        if not any(map(self._says_todo, titles)):
            return False
        starts, inside, level = [0], [False], 0
        for heading in note.headings:
            if not level or heading.level <= level:
                level = heading.level if self._says_todo(heading.text) else 0
            starts.append(heading.line)
            inside.append(level > 0)
        return _has_open(note, lambda line: inside[bisect_right(starts, line) - 1])

    def _says_todo(self, text: str) -> bool:
        return self._sign.search(plain(text)) is not None


def _has_open(note: Note, counts: Callable[[int], bool]) -> bool:
    """An open checkbox or, where there is no checkbox at all, words that are not struck out."""
    if tasks := [task for task in note.tasks if counts(task.line) and task.description]:
        return any(task.open for task in tasks)
    lines = (line for passage in note.prose if counts(passage.line) for line in passage.text.split("\n"))
    return any(words(line) and "::" not in line and not line.startswith(("~~", "#")) for line in lines)
