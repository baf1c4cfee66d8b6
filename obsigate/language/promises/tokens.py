"""Cutting a sentence into tagged words. A link, a quotation, a date or a set phrase is one word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from obsigate.language.common_words import Language, guess_language
from obsigate.language.dates import DateMention, find_dates
from obsigate.language.promises.lexicon import LONGEST_PHRASE, WORD, Lexicon, lexicon_of
from obsigate.language.promises.model import Party
from obsigate.language.promises.morphology import Form
from obsigate.language.text import fold


@dataclass(eq=False)
class Word:
    text: str
    start: int
    end: int
    tags: set[str] = field(default_factory=set)
    forms: tuple[Form, ...] = ()
    party: Party | None = None  # who a name, a pronoun or a possessive stands for
    date: DateMention | None = None
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = fold(self.text)

    def is_(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def form(self, *tenses: str) -> Form | None:
        """The word as a verb, in the first of these tenses that it can be."""
        return next((form for tense in tenses for form in self.forms if form.tense == tense), None)


_NOTHING = Word("", 0, 0, {"edge"})


def at(words: Sequence[Word], index: int) -> Word:
    """The word at an index, or an `edge` beyond either end."""
    return words[index] if 0 <= index < len(words) else _NOTHING


def skip(words: Sequence[Word], index: int, *tags: str) -> int:
    while at(words, index).is_(*tags):
        index += 1
    return index


def has(words: Sequence[Word], *tags: str) -> bool:
    return not all(word.tags.isdisjoint(tags) for word in words)


_TOKEN = re.compile(
    r"(?P<link>!?\[\[[^\[\]]{1,300}\]\]|\[[^\[\]]{0,200}\]\([^()]{1,500}\))"
    r"|(?P<opaque>`[^`]{1,300}`|~~[^~]{1,600}~~|https?://\S+|[\w.+-]{1,64}@[\w-]+\.[\w.-]*\w)"
    r'|(?P<quotation>«[^«»]{1,600}»|“[^“”]{1,600}”|"[^"]{1,600}")'
    r"|(?P<handle>@\w[\w-]*(?:\.\w+)?)|(?P<hashtag>#[^\W\d][\w/-]*)"
    rf"|(?P<word>{WORD})"
    r"|(?P<colon>::?|->|=>|[→⇒]|(?<=\s)[-–—]{1,2}(?=\s)|—)|(?P<comma>,|\.{3}|…)|(?P<stop>[;|]|(?<=\s)/(?=\s))"
    r"|(?P<open>\()|(?P<close>\))|(?P<question>\?)|(?P<sign>[€$£%&+✅✔✓])"
)
_APOSTROPHES = str.maketrans("’‘ʼ_", "''' ")
_MANNER = re.compile(r"[a-z]{4,}(?<!mb|ai|ek|th)ly")
_GLUED_PRONOUN = re.compile(r"(?i)(j|qu|[mtl])(\w{2,})")


def read(sentence: str, today: date, default: Language) -> tuple[list[Word], Lexicon]:
    words, lexicon = _read(sentence, today, default)
    return [Word(w.text, w.start, w.end, w.tags, w.forms, date=w.date) for w in words], lexicon


@lru_cache(maxsize=256)  # A note is read again at each edit.
def _read(sentence: str, today: date, default: Language) -> tuple[list[Word], Lexicon]:
    words = [
        Word(match[0], match.start(), match.end(), {match.lastgroup or ""} - {"word"})
        for match in _TOKEN.finditer(sentence.translate(_APOSTROPHES))
    ]
    lexicon = lexicon_of(_language(sentence, words) or default)
    words = [part for n, word in enumerate(words) for part in _spelt_out(word, at(words, n + 1), lexicon)]
    cues = [(words[index].start, tags) for index, tags in _cues(words, lexicon)]
    dates = find_dates(sentence, today, lexicon.language)
    words = list(_phrases(list(_dated(words, dates)) if dates else words, lexicon))
    for position, tags in cues:
        next(word for word in words if word.end > position).tags.update(f"cue:{tag}" for tag in tags)
    return words, lexicon


def mentions(text: str, *cues: str) -> bool:
    """Whether one of these cues stands anywhere in a text, in either language."""
    words = [Word(each, 0, 0) for each in re.findall(WORD, text.lower().translate(_APOSTROPHES))]
    found = (tags for language in ("fr", "en") for _, tags in _cues(words, lexicon_of(language)))
    return any(not tags.isdisjoint(cues) for tags in found)


def _language(sentence: str, words: list[Word]) -> Language | None:
    def known(lexicon: Lexicon) -> int:
        return sum(bool(lexicon.classes[word.key] or lexicon.forms(word.key)) for word in words)

    balance = known(lexicon_of("fr")) - known(lexicon_of("en"))
    return guess_language(sentence) if balance == 0 else "fr" if balance > 0 else "en"


def _spelt_out(word: Word, following: Word, lexicon: Lexicon) -> list[Word]:
    """Shorthand in full: "won't", « jte », and « jdois » or « menvoie » without their apostrophe."""
    if word.is_("hashtag") and (lexicon.forms(word.key[1:]) or lexicon.classes[word.key[1:]]):
        return [Word(word.text[1:].lower(), word.start, word.end, {"hashtag"})]
    spelling = lexicon.spellings.get(f"{word.key} {following.key}") or lexicon.spellings.get(word.key, "")
    parts = [] if word.text[1:].isupper() else spelling.split()
    glued = _GLUED_PRONOUN.fullmatch(word.text) if lexicon.language == "fr" else None
    if glued and not (parts or lexicon.forms(word.key) or lexicon.classes[word.key]):
        pronoun, rest = glued[1].lower(), fold(glued[2])
        is_elided = pronoun == "j" or (rest[0] in "aeiou" and word.text.islower())
        verbs = [form for form in lexicon.forms(rest) if pronoun == "j" or not lexicon.helps(form.lemma)]
        if is_elided and ((len(rest) > 2 and verbs) or rest in ("il", "elle", "en")):
            parts = [pronoun + "'", glued[2]]
    return [Word(part, word.start, word.end) for part in parts] or [word]


def _phrases_at(words: list[Word], index: int, openings: set[str]) -> list[tuple[int, str]]:
    first = words[index]
    if first.key not in openings or (index > 0 and first.text.istitle()):  # « Vu Grace à Lyon »
        return [(1, first.text.lower())]
    texts = [word.text.lower() for word in words[index : index + LONGEST_PHRASE]]
    return [(size, " ".join(texts[:size])) for size in range(len(texts), 0, -1)]


def _cues(words: list[Word], lexicon: Lexicon) -> Iterator[tuple[int, frozenset[str]]]:
    for index in range(len(words)):
        for _, phrase in _phrases_at(words, index, lexicon.cues.openings):
            if tags := lexicon.cues[phrase]:
                yield index, tags


def _dated(words: list[Word], mentions: list[DateMention]) -> Iterator[Word]:
    last = None
    for word in words:
        mention = next((each for each in mentions if each.start <= word.start and word.end <= each.end), None)
        if mention is None:
            yield word
        elif mention is not last:
            last = mention
            yield Word(mention.words, mention.start, mention.end, {"date"}, date=mention)


def _phrases(words: list[Word], lexicon: Lexicon) -> Iterator[Word]:
    index = 0
    while index < len(words):
        word, size = words[index], 1
        if word.tags <= {"sign", "hashtag"}:
            phrases = _phrases_at(words, index, lexicon.classes.openings)
            size, phrase = next(
                (each for each in phrases if lexicon.classes[each[1]]), (1, word.text.lower())
            )
            if size > 1:
                word = Word(phrase, word.start, words[index + size - 1].end)
            word.tags |= lexicon.classes[phrase]
            word.forms = lexicon.forms(phrase)
            if not (word.tags or word.forms) and phrase.endswith("s"):
                word.tags |= lexicon.classes[phrase[:-1]] & {"deliverable", "event", "stranger"}
            if not (word.tags or word.forms) and _MANNER.fullmatch(word.text):
                word.tags.add("adverb")
        elif word.date:
            word.tags |= lexicon.classes[word.text.lower()] & {"hedge", "habit", "later", "elapsed"}
            if "for" in lexicon.classes[word.key.split()[0]]:
                word.tags.add("due")
        yield word
        index += size
