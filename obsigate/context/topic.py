"""What a topic or a question is about, and how much a text bears on it."""

from obsigate import people
from obsigate.language.text import fold, words
from obsigate.signals.terms import is_telling, people_in, stem, words_of
from obsigate.workspace import Workspace

MOST_WORDS = 12
_TELLING, _ORDINARY = 2, 1


class Topic:
    def __init__(self, ws: Workspace, text: str) -> None:
        named = people.matches(ws, text) or [
            *people_in(ws, text).values(),
            *people_in(ws, text.title()).values(),
        ]
        self.people = list({each.id: each for each in named if not people.is_me(ws, each.name)}.values())
        self.names = {
            stem(word) for each in self.people for name in (each.name, *each.aliases) for word in words(name)
        }
        found = [(key, word) for key, word in words_of(text).items() if key not in self.names]
        self.words = dict(sorted(found, key=lambda each: not is_telling(each[0]))[:MOST_WORDS])
        if not self.words and not self.people:  # « QG », "AI"
            self.words = {word: word for word in words(text)[:1] if fold(text).strip() == word}
        self.telling = [word for key, word in self.words.items() if is_telling(key)]
        self._ws = ws

    def bearing(self, text: str, person_id: str | None = None) -> int:
        """0 for a text that shares only ordinary words with a topic that has better ones."""
        said = set(map(stem, words(text)))
        points = sum(_TELLING if is_telling(key) else _ORDINARY for key in said & self.words.keys())
        ids = {
            person_id,
            *(each.id for each in (people_in(self._ws, text) if said & self.names else {}).values()),
        }
        points += _TELLING * sum(each.id in ids for each in self.people)
        is_specific = any(is_telling(key) for key in said & self.words.keys()) or any(
            e.id in ids for e in self.people
        )
        return points if is_specific or not (self.telling or self.people) else 0
