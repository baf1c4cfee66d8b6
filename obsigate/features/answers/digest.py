"""The few people, commitments, notes and signals that are most relevant to a topic, with their sources."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice, zip_longest

from obsigate.base.errors import Problem
from obsigate.core.cards import Card
from obsigate.core.cards.wording import with_due, with_weekday
from obsigate.core.workspace import Workspace
from obsigate.features import commitments, people, signals
from obsigate.features.answers import meaning
from obsigate.features.answers.meaning import NearPassage, readable_text
from obsigate.features.people import Person, activity, frozen_names
from obsigate.features.signals import PERSON, is_telling, words_of
from obsigate.language import sentences
from obsigate.language.reader import stem
from obsigate.language.text import fold, words
from obsigate.vault.index.privacy import private_text
from obsigate.vault.names import stem as note_name

SECTIONS = ("people", "commitments", "decisions", "notes", "signals", "insights")
MOST, MOST_INSIGHTS, MOST_MAYBES = 6, 3, 3
LONGEST_ENTRY = 400
MOST_WORDS = 12
_SIGNALS_READ, _CARDS_READ = 40, 1000
_TELLING, _ORDINARY = 2, 1  # points for sharing a rare word or a person, and an everyday word


@dataclass(frozen=True)
class Entry:
    text: str
    ref: str | None  # a note's path or a Message-ID
    id: str | None = None  # of the person, commitment, card or signal
    day: date | None = None


@dataclass(frozen=True)
class Digest:
    topic: str
    people: list[Entry]
    commitments: list[Entry]
    decisions: list[Entry]
    notes: list[Entry]
    signals: list[Entry]
    insights: list[Entry]
    maybe: list[Entry] = field(default_factory=list)  # the nearest notes, when none clearly bears on it
    warnings: list[str] = field(default_factory=list)  # why the search was not whole

    def sections(self) -> dict[str, list[Entry]]:
        return {name: getattr(self, name) for name in SECTIONS}

    def entries(self) -> list[Entry]:
        return [entry for section in self.sections().values() for entry in section]


class Topic:
    """What a topic or a question is about, and how relevant a text is to it."""

    def __init__(self, ws: Workspace, text: str) -> None:
        named = people.matches(ws, text) or [
            *people.named_in(ws, text).values(),
            *people.named_in(ws, text.title()).values(),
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
        self.most_points = _TELLING * (len(self.telling) + len(self.people))
        self._ws = ws

    def relevance(self, text: str, person_id: str | None = None) -> int:
        """Points for shared words and people. Everyday words count alone only if the topic has no other."""
        said = set(map(stem, words(text)))
        shared = said & self.words.keys()
        named = people.named_in(self._ws, text) if said & self.names else {}
        ids = {person_id, *(each.id for each in named.values())}
        telling = sum(map(is_telling, shared)) + sum(each.id in ids for each in self.people)
        ordinary = sum(not is_telling(key) for key in shared)
        is_about_it = telling or not (self.telling or self.people)
        return _TELLING * telling + _ORDINARY * ordinary if is_about_it else 0


def search(ws: Workspace, text: str) -> Digest:
    """By keywords, and by meaning if that is turned on, which is too slow for a pass."""
    if not ws.settings.search.meaning:
        return gather(ws, text)
    try:
        found, waiting = gather(ws, text, meaning.search(ws, text)), meaning.count_waiting(ws)
    except Problem as problem:
        return replace(gather(ws, text), warnings=[problem.message(ws.t.language)])
    return replace(found, warnings=[ws.t("search.waiting", count=waiting)] if waiting else [])


def gather(ws: Workspace, text: str, near: Sequence[NearPassage] | None = None) -> Digest:
    """`near` is what search by meaning found, if it is on."""
    topic, frozen = Topic(ws, text), frozen_names(ws)

    def best(found: Iterable[tuple[int, Entry]], limit: int = MOST) -> list[Entry]:
        ranked = (entry for points, entry in sorted(found, key=lambda each: -each[0]) if points)
        return list(islice((e for e in ranked if not frozen.is_in(f"{e.text} {e.ref or ''}")), limit))

    owed = [(topic.relevance(f"{e.text} {e.person}", e.person_id), e) for e in commitments.still_open(ws)]
    involved = [*topic.people, *(people.get(ws, each.person_id) for points, each in owed if points)]
    by_words, by_meaning = list(_notes(ws, topic)), [_passage(ws, each) for each in near or []]
    by_most_words = best((points, each) for points, each in by_words if points > topic.most_points / 2)
    notes = _merged(by_most_words, by_meaning)  # Notes that share a single word only fill what room is left.
    notes += [each for each in best(by_words) if each.ref not in {kept.ref for kept in notes}]
    notes = best(by_words) if near is None else notes[:MOST]
    is_sure = near is None or meaning.is_answered(ws, near)
    if not is_sure:  # Nothing is near in meaning, so a single shared word is likely chance.
        notes = by_most_words
    return Digest(
        private_text(text),
        best((1, _person(ws, each)) for each in {each.id: each for each in involved if each}.values()),
        best((points, commitment_entry(ws, each)) for points, each in owed if points),
        best(_cards(ws, topic, "status = 'approved' AND kind = 'decision'")),
        notes,
        best(_signals(ws, topic, notes)),
        best(
            _cards(ws, topic, "status = 'pending' AND origin_type = 'insight' AND later_until IS NULL"),
            MOST_INSIGHTS,
        ),
        [] if is_sure or notes else _merged(best(by_words), by_meaning)[:MOST_MAYBES],
    )


def _merged(by_words: list[Entry], by_meaning: list[Entry]) -> list[Entry]:
    """Notes that both searches find come first, then the best of each in turn."""
    near = {each.ref for each in by_meaning}
    in_turn = (each for pair in zip_longest(by_words, by_meaning) for each in pair if each)
    merged: dict[str | None, Entry] = {each.ref: each for each in by_words if each.ref in near}
    for entry in in_turn:
        first = merged.setdefault(entry.ref, entry)
        if entry.text not in first.text:
            merged[entry.ref] = replace(first, text=f"{entry.text} … {first.text}"[:LONGEST_ENTRY])
    return list(merged.values())[:MOST]


def _passage(ws: Workspace, passage: NearPassage) -> Entry:
    note = ws.index.note(passage.path)
    return Entry(passage.text, passage.path, None, note.day if note else None)


def _person(ws: Workspace, person: Person) -> Entry:
    last = activity.of(ws, person).last_interaction
    seen = [ws.t("context.last_seen", day=with_weekday(ws, last))] if last else []
    return Entry(", ".join([person.name, *person.position, *seen]), person.path, person.id)


def commitment_entry(ws: Workspace, owed: commitments.Commitment) -> Entry:
    text = with_due(ws, ws.t(f"context.{owed.direction}", person=owed.person, text=owed.text), owed.due)
    return Entry(text[:LONGEST_ENTRY], owed.source_ref, owed.id, owed.made_on)


def _cards(ws: Workspace, topic: Topic, condition: str) -> Iterator[tuple[int, Entry]]:
    for card in ws.store[Card].where(f"{condition} ORDER BY rowid DESC LIMIT ?", _CARDS_READ):
        text = f"{card.text} ({card.origin_quote})" if card.origin_type == "insight" else card.text
        points = topic.relevance(f"{card.text} {note_name(card.origin_ref or '')}", card.person_id)
        yield points, Entry(text[:LONGEST_ENTRY], card.origin_ref, card.id, card.origin_day)


def _notes(ws: Workspace, topic: Topic) -> Iterator[tuple[int, Entry]]:
    names = [person.name.split()[0] for person in topic.people]
    hits = ws.index.search([*topic.words.values(), *names], MOST + 1)
    if len(hits) <= MOST and len(topic.words) + len(names) > 1:
        hits += ws.index.search(topic.telling, MOST, any_word=True)
    met = [path for person in topic.people[:2] for _, path in activity.of(ws, person).interactions]
    own = [person.path for person in topic.people[:2] if person.path]
    for path in dict.fromkeys([*own, *met, *(hit.path for hit in hits)]):
        note = ws.index.note(path)
        if note and path != ws.page_path("inbox") and (excerpt := _excerpt(ws, topic, path)):
            yield topic.relevance(f"{note.name}. {excerpt}"), Entry(excerpt, path, None, note.day)


def _excerpt(ws: Workspace, topic: Topic, path: str) -> str:
    """The note's most relevant sentences, and its first ones if its name is relevant."""
    said = [each.lstrip("#>-*+ \t")[:LONGEST_ENTRY] for each in sentences.split(readable_text(ws, path))]
    clues = (*topic.words, *topic.names)
    near = [
        n for n, each in enumerate(said) if any(clue[:-1] in fold(each).replace("y", "i") for clue in clues)
    ]
    relevance = {n: points for n in near[:100] if (points := topic.relevance(said[n]))}
    chosen = sorted(relevance, key=lambda n: -relevance[n])[:3]
    if topic.relevance(note_name(path)):
        chosen = [*chosen, *range(min(len(said), 4))]
    return " ".join(said[n] for n in sorted(set(chosen)))[:LONGEST_ENTRY] or note_name(path)


def _signals(ws: Workspace, topic: Topic, notes: list[Entry]) -> Iterator[tuple[int, Entry]]:
    terms = [*topic.words, *(PERSON + person.id for person in topic.people)]
    found = signals.holding(ws, terms, _SIGNALS_READ)
    for signal in sorted(found, key=lambda each: (each.score, each.at), reverse=True):
        is_whole_note = signal.source == "vault" and signal.line is None
        if is_whole_note or signal.kind in ("question", "brief", "commitment") or signal.text.endswith("?"):
            continue
        is_shown = signal.kind == "note" and any(signal.text in note.text for note in notes)
        if not is_shown and (points := topic.relevance(f"{signal.text}. {signal.detail}")):
            text = f"{signal.text[:LONGEST_ENTRY]} ({ws.t('signals.and').join(signals.reasons(ws, signal))})"
            yield points, Entry(text, signal.ref, signal.id, signal.day or ws.day_of(signal.at))
