"""The one tokenizer. A link, a date, a quotation or a set phrase is one token."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache

from obsigate.base.i18n import Language
from obsigate.language.dates import DateMention, find_dates
from obsigate.language.links import LINK_PATTERN, Link, whole_link
from obsigate.language.reader.lexicon import LONGEST_PHRASE, WORD, Lexicon, lexicon_of
from obsigate.language.reader.morphology import Form, stem
from obsigate.language.text import fold

_TOKEN = re.compile(
    rf"(?P<link>{LINK_PATTERN}|!?\[[^\[\]]{{1,200}}\]\([^()]{{1,300}}\))"
    r"|(?P<url><?https?://[^\s>]*[^\s>.,;)]>?|[\w.+-]{1,64}@[\w-]+\.[\w.]*\w)"
    r"|(?P<handle>`?(?<!\w)@[^\W\d_](?:[\w.-]{0,40}\w)?`?)|(?P<code>`[^`\n]{1,300}`|<%.{0,300}?%>|\{\{.{0,99}?\}\})"
    r"|(?P<skip></?[a-z]{1,9} ?/?>|\^[\w-]+$|[*_\\~=]++(?!>)|(?<=\w)-(?=\w))|(?P<tag>(?<!\w)#[^\W\d][\w/-]*)"
    r'|(?P<quotation>«[^«»]{1,600}»|“[^“”]{1,600}”|(?<!\w)"[^"]{1,600}")'
    r"|(?P<arrow>[-=]{1,2}(?:>|&gt;)|[→⇒➔➡⟶])|(?P<dash>(?<!\S)[-–—]{1,2}(?!\S)|—|\+\+)"
    rf"|(?P<word>{WORD})|(?P<mark>&amp;|\S)"
)
_CORRECTION = re.compile(
    r"(?i)(?:[ ,.…]{1,4}(?:non?|wait|sorry|pardon|enfin|euh|plutôt|actually|i mean)){1,3}[ ,]{1,3}"
)
_MARKS = {",": "comma", ";": "stop", ":": "colon", "(": "open", "[": "open", ")": "close", "]": "close"}
_MARKS |= {"&": "and", "&amp;": "and", "+": "and", "/": "slash", "?": "question", "…": "stop", "|": "stop"}
_MARKS |= {".": "dot", "!": "stop"}
# Words that carry no matter of their own.
SMALL = frozenset(
    """i we you he it me thee him clitic article to for with of from place preposition particle not ne and but
    that which when if adverb filler mark""".split()  # noqa: SIM905
)


@dataclass(slots=True, eq=False)
class Token:
    text: str
    start: int
    end: int
    key: str  # folded, and spelt out if it is an abbreviation
    tags: set[str] = field(default_factory=set)
    forms: tuple[Form, ...] = ()  # how it reads as a listed verb
    date: DateMention | None = None
    party: str | None = None  # whom it names

    def is_(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_content(self) -> bool:
        return self.tags.isdisjoint(SMALL) and not self.date


NOTHING = Token("", 0, 0, "", {"mark"})


def at(tokens: Sequence[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def has(tokens: Sequence[Token], *tags: str) -> bool:
    for token in tokens:  # noqa: SIM110 - the reader's most frequent call, and much slower with `any`
        if not token.tags.isdisjoint(tags):
            return True
    return False


def tokenize(text: str, day: date | None = None, usual: Language = "fr") -> tuple[list[Token], Lexicon]:
    """The tokens of a sentence, and its language's lexicon. Dates are read only if `day` is given."""
    pieces = list(_pieces(text))
    lexicon = lexicon_of(_language(pieces, usual))
    tokens = _spelt_out(pieces, lexicon)
    _mark_cues(tokens, lexicon)
    if day:
        tokens = _with_dates(text, tokens, find_dates(text, day, usual))
    return list(_with_phrases(text, tokens, lexicon)), lexicon


def stems(text: str, usual: Language = "fr") -> list[str]:
    """The stems of the words that carry a text's matter. A listed verb gives its infinitive's."""
    return [stem_of(token) for token in tokenize(text, None, usual)[0] if token.is_content]


def stem_of(token: Token) -> str:
    return stem(token.forms[0].lemma if token.forms else token.key)


def link_in(written: str) -> Link | None:
    """People leave spaces in a link's address, which Markdown does not allow."""
    label, bracket, address = written.partition("](")
    return whole_link(written) or whole_link(f"{label}{bracket}//{address.replace(' ', '')}")


def _pieces(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text.replace("’", "'").replace("\n", " ")):
        kind, written = found.lastgroup or "", found[0]
        if kind == "link":
            link = link_in(written)
            yield Token(written, *found.span(), fold(link.shown if link else written), {"link"})
        elif kind in ("mark", "arrow", "dash"):
            yield Token(written, *found.span(), written, {"mark", _MARKS.get(written, kind)})
        elif kind != "skip":
            yield Token(written, *found.span(), fold(written), {kind})


def _language(pieces: list[Token], usual: Language) -> Language:
    lead = sum(_lead_of_french(piece.key) for piece in pieces if "word" in piece.tags)
    lead += sum(piece.text.endswith(("és", "ée", "ées")) for piece in pieces)  # « plans arrivés »
    return "fr" if lead > 0 else "en" if lead < 0 else usual


@lru_cache(maxsize=4096)  # Otherwise a sixth of the tokenizer's time.
def _lead_of_french(key: str) -> int:
    """Each word speaks for the language that knows it better: "a" and "on" speak for neither."""

    def weight(lexicon: Lexicon) -> int:
        return 2 if SMALL.intersection(lexicon.words.get((key,), ())) else bool(lexicon.forms(key, key))

    return weight(lexicon_of("fr")) - weight(lexicon_of("en"))


def _spelt_out(pieces: list[Token], lexicon: Lexicon) -> list[Token]:
    tokens = []
    for piece in pieces:
        keys = (
            lexicon.spellings.get(piece.key)
            if "word" in piece.tags and not piece.text[1:].isupper()
            else None
        )
        if keys:
            tokens += [Token(piece.text, piece.start, piece.end, fold(key), {"word"}) for key in keys]
        else:
            tokens.append(piece)
    return tokens


def _phrases_at(tokens: list[Token], index: int, lexicon: Lexicon) -> list[tuple[str, ...]]:
    """Longest first."""
    key = tokens[index].key
    if (key, at(tokens, index + 1).key) not in lexicon.openings:
        return [(key,)]
    keys = tuple(token.key for token in tokens[index : index + LONGEST_PHRASE])
    return [keys[:length] for length in range(len(keys), 0, -1)]


def _mark_cues(tokens: list[Token], lexicon: Lexicon) -> None:
    for index, token in enumerate(tokens):
        for phrase in _phrases_at(tokens, index, lexicon):
            if phrase in lexicon.cues:
                token.tags |= lexicon.cues[phrase]


def _corrected(text: str, mentions: list[DateMention]) -> list[DateMention]:
    """In "tomorrow, no wait, Thursday" there is one date."""
    kept: list[DateMention] = []
    for mention in mentions:
        if kept and _CORRECTION.fullmatch(text, kept[-1].end, mention.start):
            mention = replace(mention, start=kept.pop().start)
        kept.append(mention)
    return kept


def _with_dates(text: str, tokens: list[Token], mentions: list[DateMention]) -> list[Token]:
    for mention in _corrected(text, mentions):
        inside = [index for index, each in enumerate(tokens) if mention.start <= each.start < mention.end]
        if inside and tokens[inside[-1]].end <= mention.end + 1:
            cues = {tag for index in inside for tag in tokens[index].tags if tag.startswith("cue:")}
            token = Token(mention.words, mention.start, mention.end, fold(mention.words), {"date", *cues})
            token.date = mention
            tokens[inside[0] : inside[-1] + 1] = [token]
    return tokens


def _with_phrases(text: str, tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        token, length = tokens[index], 1
        if "word" in token.tags:
            phrase = next(
                (each for each in _phrases_at(tokens, index, lexicon) if each in lexicon.words), None
            )
            if phrase:
                length = len(phrase)
                token.tags.update(
                    lexicon.words[phrase], *(each.tags for each in tokens[index : index + length])
                )
            if length > 1:
                token.key, token.end = " ".join(phrase or ()), tokens[index + length - 1].end
                token.text = text[token.start : token.end]
            if token.key in ("a", "back") or token.is_("set_verb") or token.tags.isdisjoint(SMALL):
                token.forms = lexicon.forms(token.text.lower(), token.key)
        yield token
        index += length
