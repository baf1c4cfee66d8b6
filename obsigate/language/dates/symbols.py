"""From text to symbols, and regular expressions over those symbols.

A symbol is a word or a phrase, with the roles that it can play in a date in either language. A pattern such
as `the? weekday next` names roles. Every distinct set of roles gets one letter, so that a text becomes a
short string with one letter a symbol, and a role becomes a class of letters.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from itertools import count

from obsigate.base.i18n import Language
from obsigate.language.dates import english, french
from obsigate.language.text import fold, guess_language

Tags = dict[str, int]  # role -> value; a role that has no value holds 0

MONTHS = {
    spelling: number
    for language in (french, english)
    for number, spellings in enumerate(language.MONTHS, 1)
    for spelling in spellings.split(", ")
}


@dataclass(slots=True)
class Symbol:
    text: str
    start: int
    end: int
    tags: Tags


_TOKEN = re.compile(
    r"(?=[^ ])(?:(?P<plain>[a-z]{3,}+(?=[ ,]))"  # most words, without trying what follows
    r"|(?P<opaque>https?://\S+|`[^`\n]{1,300}`|~~[^~\n]{1,300}~~|\]\([^()\s]{1,300}\)"
    r"|\[\[(?!\d{4}-\d\d-\d\d\]\])[^\[\]\n]{1,200}\]\]|[#@][^\W\d][\w/-]*+)"
    r"|(?P<iso>(?:\[\[)?\d{4}[-‐‑–/]\d\d?[-‐‑–/]\d\d?(?!\d|[_.-]\w)(?:\]\]|T(?=\d))?)"
    r"|(?P<numeric>(?:\d\d?/\d\d?(?:/\d{4}|/\d\d)?|\d\d?[.‐‑-]\d\d?[.‐‑-]\d{4}|\d\d[.-]\d\d[.-]\d\d)"
    r"(?![\w/]|[.-]\d|\.[a-z]{2,4}\b))"
    r"|(?P<clock>\d\d?(?:h\d\d|:\d\d(?::\d\d)?| h \d\d|\.\d\d(?= ?[ap]m))(?!\d))"
    r"|(?P<dotted>\d\d\.\d\d(?![\w]|\.\d))"
    r"|(?P<weekend>(?<=\bce )w-?e\b)"
    r"|(?P<ordinal>\d\d?(?:st|nd|rd|th|er|ᵉʳ|[eè]me|e)\b)"
    r"|(?P<word>2(?:main|m1|day|moro|morrow|nite)\b|b4\b|dem1\b|[ap]\.m\b|[qt][1-4]\b"
    r"|(?<=\w)['’]s\b|(?:[dl]|jusqu|aujourd)['’]|(?:[^\W\d_]++[\u0300-\u036f]*+)+)"
    r"|(?P<amount>\d++(?:[.,]\d++)+|\d{5,}+)|(?P<digits>\d++)"
    r"|(?P<hyphen>(?<=[^\W\d])[-‐‑](?=[^\W\d]))|(?P<mark>[^\s*_]|\n))",
    re.IGNORECASE,
)
_QUARTER = re.compile("[qt][1-4]")
_MARKS = {",": "comma", ".": "dot", "-": "dash", "–": "dash", "/": "dash", ":": "colon"}
# The roles that a symbol may have besides those of the lexicons.
SHAPES = [
    *({kind: 0} for kind in ("iso", "numeric", "dotted", "clock", "quarter_number", *_MARKS.values())),
    {"number": 0},
    {"number": 0, "dom": 0},
    {"year": 0},
    {"ordinal": 0, "dom": 0},
    {},
]


def read(text: str) -> list[Symbol]:
    tokens = [token for token in _TOKEN.finditer(text) if token.lastgroup != "hyphen"]
    spellings = tuple(fold(token[0]) for token in tokens)
    phrases, sizes = lexicon(), _phrase_sizes()
    symbols, floor = [], 0
    for index, token in enumerate(tokens):
        if index < floor:
            continue
        for length in sizes.get(spellings[index : index + 2], ()):
            if tags := phrases.get(phrase := spellings[index : index + length]):
                floor = index + len(phrase)
                symbols.append(Symbol(" ".join(phrase), token.start(), tokens[floor - 1].end(), tags))
                break
        else:
            word = spellings[index]
            # Folded, « là » would read as the article, and "PR" as « pour ».
            is_other = token[0].lower() == "là" or token[0] == "PR"
            tags = {} if is_other else _tags(token.lastgroup, word)
            symbols.append(Symbol(word, token.start(), token.end(), tags))
    return symbols


def _tags(kind: str | None, text: str) -> Tags:
    if tags := lexicon().get((text,)):
        return tags
    if kind in ("iso", "numeric", "dotted", "weekend"):
        return {kind: 0}
    if kind == "clock":
        hours, minutes = numbers_in(text)[:2]
        return {"clock": hours * 60 + minutes} if hours < 24 and minutes < 60 else {}
    if kind == "ordinal":
        return dict.fromkeys(("ordinal", "dom"), numbers_in(text)[0])
    if kind == "digits":
        return {"year": int(text)} if 1900 <= int(text) < 2100 else _number(int(text))
    if text in _MARKS:
        return {_MARKS[text]: 0}
    return {"quarter_number": int(text[1])} if _QUARTER.fullmatch(text) else {}


def numbers_in(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def _number(value: int) -> Tags:
    """`dom` is a day of the month."""
    return dict.fromkeys(("number", "dom") if 1 <= value <= 31 else ("number",), value)


@cache
def lexicon() -> dict[tuple[str, ...], Tags]:
    phrases: dict[tuple[str, ...], Tags] = defaultdict(dict)
    for spellings, tags in _entries():
        for spelling in filter(None, spellings.split(", ")):
            phrases[
                tuple(token[0] for token in _TOKEN.finditer(spelling.replace("'s", " s").replace("-", " ")))
            ] |= tags
    # A possessive is one token, which only shows after a word.
    return {tuple("'s" if word == "s" else word for word in phrase): tags for phrase, tags in phrases.items()}


def _entries() -> Iterator[tuple[str, Tags]]:
    for language in (french, english):
        valued = {
            "weekday": dict(enumerate(language.WEEKDAYS)),
            "short_weekday": dict(enumerate(language.SHORT_WEEKDAYS)),
            "month": dict(enumerate(language.MONTHS, 1)),
            "days_away": language.DAYS_AWAY,
            "holiday": language.HOLIDAYS,
            "easter": language.DAYS_FROM_EASTER,
            "clock": language.CLOCKS,
            "minutes": language.MINUTES,
            "minutes_first": language.MINUTES_FIRST,
            "weeks_later": language.WEEKS_LATER,
        }
        for tag, table in valued.items():
            yield from ((spellings, {tag: value}) for value, spellings in table.items())
        for (first, weekday), spellings in language.FLOATING.items():
            yield spellings, {"holiday": first, "floating": weekday}
        yield from ((spellings, _number(value)) for value, spellings in language.NUMBERS.items())
        yield from ((words, {"ordinal": value, "dom": value}) for value, words in language.ORDINALS.items())
        yield from ((spellings, {tag: 0}) for tag, spellings in language.WORDS.items())
    yield from (
        (f"{name}s", {"weekdays": day}) for day, name in enumerate(_first_spellings(english.WEEKDAYS))
    )


def _first_spellings(entries: list[str]) -> list[str]:
    return [entry.partition(",")[0] for entry in entries]


@cache
def _phrase_sizes() -> dict[tuple[str, ...], list[int]]:
    """For each pair of words, the lengths of the phrases that it opens, longest first."""
    sizes = defaultdict(set)
    for phrase in lexicon():
        sizes[phrase[:2]].add(len(phrase))
    return {pair: sorted(lengths, reverse=True) for pair, lengths in sizes.items()}


_ROLE = re.compile("[a-z_]+")


@cache
def _letters() -> dict[frozenset[str], str]:
    role_sets = dict.fromkeys(frozenset(tags) for tags in [*SHAPES, *lexicon().values()])
    return {roles: chr(0x100 + index) for index, roles in enumerate(role_sets)}


def spell(symbols: list[Symbol]) -> str:
    letters = _letters()
    blank = letters[frozenset()]
    return "".join([letters[frozenset(symbol.tags)] if symbol.tags else blank for symbol in symbols])


@cache
def letters_of(*roles: str) -> frozenset[str]:
    return frozenset("".join(map(_letter_class, roles)))


def _letter_class(role: str) -> str:
    return "".join(letter for roles, letter in _letters().items() if role in roles)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    serial = count()
    groups = _ROLE.sub(lambda role: f"(?P<{role[0]}__{next(serial)}>[{_letter_class(role[0])}])", pattern)
    return re.compile("".join(groups.split()))


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Tells quickly whether one of them matches, and nothing more."""
    classes = _ROLE.sub(lambda role: f"[{_letter_class(role[0])}]", "|".join(patterns))
    return re.compile("".join(classes.split()))


@dataclass(frozen=True)
class Text:
    symbols: list[Symbol]
    letters: str
    today: date
    written: str
    usual_language: Language | None

    @cached_property
    def language(self) -> Language | None:
        return guess_language(self.written) or self.usual_language

    def has(self, index: int, *roles: str) -> bool:
        return 0 <= index < len(self.symbols) and not self.symbols[index].tags.keys().isdisjoint(roles)

    def word(self, index: int) -> str:
        return self.symbols[index].text if 0 <= index < len(self.symbols) else ""

    def starting(self, pattern: str, index: int) -> "Phrase | None":
        match = compiled(pattern).match(self.letters, index)
        return Phrase(self, match) if match and match[0] else None

    def ending(self, pattern: str, index: int, floor: int) -> "Phrase | None":
        """The longest match that stops just before `index` and starts at `floor` or later."""
        match = compiled(f"(?:{pattern})$").search(self.letters, max(floor, index - 12), index)
        return Phrase(self, match) if match and match[0] else None


class Phrase:
    """A match: `"month" in phrase` says whether a role was used, and `phrase["month"]` gives its value."""

    def __init__(self, text: Text, match: re.Match[str]) -> None:
        self.text, self.today = text, text.today
        self.start, self.end = match.span()
        self._roles = [
            (name.partition("__")[0], text.symbols[match.start(name)])
            for name, letter in match.groupdict().items()
            if letter
        ]

    def __contains__(self, role: str) -> bool:
        return bool(self.role(role))

    def __getitem__(self, role: str) -> int:
        return self.values(role)[0]

    def tag(self, role: str) -> int:
        """The value of a role that a symbol has besides the one it was matched by."""
        return next(symbol.tags[role] for _, symbol in self._roles if role in symbol.tags)

    def values(self, *roles: str) -> list[int]:
        return [symbol.tags[role] for role, symbol in self._roles if role in roles]

    def word(self, *roles: str) -> str:
        for role, symbol in self._roles:
            if role in roles:
                return symbol.text
        return ""

    def role(self, *roles: str) -> str:
        """Which of these roles was used, if any."""
        for role, _ in self._roles:
            if role in roles:
                return role
        return ""
