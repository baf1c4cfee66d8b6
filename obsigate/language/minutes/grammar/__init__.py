"""The patterns and words of each language, read from the files beside this one."""

import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from obsigate.language.common_words import ENGLISH, FRENCH, Language
from obsigate.language.text import fold

_OPENING, _SUBJECT = "^{lead}", "{subject}"
_REFERENCE = re.compile(r"\{([a-z_]+)\}")
_PLAIN_GROUP = re.compile(r"(?<!\\)\((?!\?)(?![^\[\]]*(?<!\\)\])")
_NAMED_GROUP = re.compile(r"\(\?P<([a-z]+)>")


class CuePatterns(NamedTuple):
    """The alternatives of a cue, by where they can match, so that none is tried in vain at every letter."""

    opening: str
    anywhere: str
    after_subject: str


class Grammar:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._data = _read(language)
        self.sources: dict[str, str] = self._data["patterns"]
        self.words = cache(self._words)
        self._expanded = cache(lambda name: f"(?:{self._expand(self.sources[name])})")

    @cache  # noqa: B019 - there are two grammars, and both are kept
    def __getitem__(self, source: str) -> re.Pattern[str]:
        """A pattern in the notation of the grammar files, such as `^{lead}{yes}$`."""
        numbers = iter(range(1000))
        text = _NAMED_GROUP.sub(lambda group: f"(?P<{group[1]}_{next(numbers)}>", self._expand(source))
        return re.compile(text)

    def cue(self, name: str) -> CuePatterns:
        lines = self.sources.get(name, "").strip("\n").splitlines()
        opening, after = (
            "|".join(line.removeprefix(start) for line in lines if line.startswith(start))
            for start in (_OPENING, _SUBJECT)
        )
        anywhere = "|".join(line for line in lines if not line.startswith((_OPENING, _SUBJECT)))
        return CuePatterns(
            opening and f"{{lead}}({opening})",
            anywhere and rf"(?<![\w-])({anywhere})",
            f"({after})" if any(line.startswith(_SUBJECT) for line in lines) else "",
        )

    def is_conditional(self, marked: str) -> bool:
        condition = self["{condition}"]
        return bool(condition.search(marked) and condition.search(self["{no_condition}"].sub("", marked)))

    def _expand(self, source: str) -> str:
        alternatives = "|".join(source.strip("\n").split("\n"))
        plain = _PLAIN_GROUP.sub("(?:", alternatives)
        return _REFERENCE.sub(lambda name: self._expanded(name[1]), plain)

    def _words(self, *classes: str) -> dict[str, str]:
        """The words of these classes: folded, and as they are spelt."""
        entries = (self._data["words"].get(name, "") for name in classes)
        return {fold(word): word for entry in entries for word in entry.split()}

    @cached_property
    def endings(self) -> dict[str, list[list[str]]]:
        return {
            tense: [pair.split(":") for pair in fold(pairs).split()]
            for tense, pairs in self._data["endings"].items()
        }

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return (FRENCH if self.language == "fr" else ENGLISH).union(self.words("stop"))


def group(match: re.Match[str], name: str) -> tuple[int, int] | None:
    """The span of a named group, in whichever alternative matched."""
    for key, number in match.re.groupindex.items():
        if key.startswith(name) and match.start(number) >= 0:
            return match.span(number)
    return None


def _read(language: Language) -> dict[str, Any]:
    folder, tables = Path(__file__).parent, dict[str, Any]()
    for file in (folder / "common.toml", *sorted((folder / language).glob("*.toml"))):
        for name, table in tomllib.loads(file.read_text("utf-8")).items():
            tables.setdefault(name, {}).update(table)
    return tables


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(language)
