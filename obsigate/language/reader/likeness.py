"""The words of changes: their cues, which words name a thing, and when two name the same."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path

from obsigate.language.reader.lexicon import lexicon_of
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.tokens import NOTHING, Token, at
from obsigate.language.text import ENGLISH, FRENCH, fold, lexicon, words

WITHIN_A_NAME = lexicon("de d' du des la l' vous")
_IDIOMS = ("reply", "call", "introduce")
_DERIVED = re.compile(r"(?<=[a-z]{5})(?:ers?|eurs?|euses?|[ae]nces?|ations?|e?ments?|ages?|als?|ed|e)$")
_HELPERS = lexicon("be have do will can must être avoir")


class Vocabulary:
    def __init__(self) -> None:
        tables = tomllib.loads((Path(__file__).parent / "vocabulary" / "changes.toml").read_text("utf-8"))
        self.cues = {name: _pattern(listing) for name, listing in tables["cues"].items()}
        self.verbs = {name: _stems(listing) for name, listing in tables["verbs"].items()}
        self.classes: dict[str, set[str]] = {
            name: {each.strip() for each in listing.split(",")} for name, listing in tables["verbs"].items()
        }
        self.interchangeable = _stems(tables["things"]["interchangeable"])
        self.wishes = _stems(tables["things"]["wishes"])
        self.families = {name: _stems(listing) for name, listing in tables["families"].items()}
        self.alike = [frozenset(map(stem, group.split())) for group in tables["things"]["alike"].split(",")]
        self.vague, self.loose, self.idle = (
            _stems(tables["things"][each]) for each in ("vague", "loose", "idle")
        )


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _stems(listing: str) -> frozenset[str]:
    return frozenset(stem(entry.strip()) for entry in listing.split(","))


def _pattern(listing: str) -> re.Pattern[str]:
    """It matches the keys of a clause's tokens, joined by spaces. Only a gap is a group."""
    entries = (fold(each.strip().replace("…", "_")) for each in listing.split(","))
    spaced = sorted((re.sub(r"(?<=\w)'(?=\w)", "' ", each) for each in entries), key=len, reverse=True)
    phrases = (re.escape(each).replace(r"\*", r"\w*").replace(r"_\ ", r"((?:\S+ ){0,3})") for each in spaced)
    return re.compile(rf"(?<!\S)(?:{'|'.join(phrases)})(?!\S)")


def mark_cues(tokens: list[Token]) -> str:
    """Tag the words of each cue in a clause. Returns the clause as the cues see it."""
    keys = ["not" if token.key == "n't" else token.key.replace("qu'a", "qu' a") for token in tokens]
    text, starts = " ".join(keys), list(accumulate((len(key) + 1 for key in keys), initial=0))
    for name, pattern in vocabulary().cues.items():
        for found in pattern.finditer(text):
            first = bisect_right(starts, found.start()) - 1
            inside, before = tokens[first : bisect_left(starts, found.end())], at(tokens, first - 1)
            if (
                name == "cancelled"
                and before.is_("article")
                and not before.is_("clitic", "it", "him", "filler")
            ):
                continue  # "the skip"
            is_gapped = found.lastindex is not None  # The thing may stand inside: "no list needed".
            for token in (inside[0], inside[-1]) if is_gapped else inside:
                token.tags.add(f"change:{name}")
    return text


def roots(token: Token) -> frozenset[str]:
    """The stems of a word, and of each verb that it may be a form of. "Get back" is "reply"."""
    if idioms := [verb for verb in _IDIOMS if token.is_(f"change:{verb}")]:
        return frozenset(map(stem, idioms))
    forms = token.forms or lexicon_of("en").forms(token.key, token.key)
    return frozenset([stem(token.key), *(stem(form.lemma) for form in forms)])


def senses(token: Token) -> set[str]:
    forms = token.forms or lexicon_of("en").forms(token.key, token.key)
    return {lexicon_of(each).sense(form.lemma, ()) for form in forms for each in ("fr", "en")}


def hands_over(token: Token) -> bool:
    verbs = vocabulary().verbs
    if token.is_("change:call", "change:reply"):
        return False
    return bool(roots(token) & verbs["give"]) or (
        "give" in senses(token) and not roots(token) & verbs["begin"]
    )


def is_french(verb: Token) -> bool:
    return "é" in verb.text or any(form in lexicon_of("fr").forms(verb.key, verb.key) for form in verb.forms)


def is_past(token: Token) -> bool:
    """Whether a word can only be a past or a participle."""
    if token.forms:
        may_be_a_noun = token.forms[0].lemma.endswith("er") and bool(re.search("[^é]es$", token.text))
        return not may_be_a_noun and all(form.tense in ("past", "participle") for form in token.forms)
    has_ending = re.search(r"(?:\w{3}(?<![ailrv]i)(?<![ai]t)ée?s?|\w{2}[^e]ed)$", token.text)
    return bool(has_ending) and not token.is_("plain", "known", "named")


def may_be_past(token: Token) -> bool:
    """Shorthand borrows verbs from the other language."""
    forms = token.forms or (lexicon_of("en").forms(token.key, token.key) if token.tags == {"word"} else ())
    return is_past(token) or any(form.tense in ("past", "participle") for form in forms)


def is_thing(token: Token) -> bool:
    """Whether a word can be part of what a thing is called."""
    if (
        token.is_("known", "tag", "url", "title", "set_verb", "change:call", "change:reply")
        or stem(token.key) in vocabulary().idle
    ):
        return False
    is_helper = bool(token.forms) and token.forms[0].lemma in _HELPERS
    is_hour = re.fullmatch(r"\d+(?:h\d*|[ap]m)", token.key)
    return token.key in ("€", "$", "£") or (
        token.is_content and not (is_helper or is_hour or token.key == "'s")
    )


def is_vague(word: str) -> bool:
    return stem(word) in vocabulary().vague


def is_synonym(one: str, other: str) -> bool:
    return not meanings(one).isdisjoint(meanings(other))


@lru_cache(maxsize=4096)
def meanings(word: str) -> frozenset[str]:
    return frozenset(f"#{number}" for number, group in enumerate(vocabulary().alike) if stem(word) in group)


def is_same_word(one: str, other: str) -> bool:
    """The same but for an ending, or one is short for the other: "sched", "dwgs", « chiffrage »."""
    first, second = stem(one), stem(other)
    if first[:1] != second[:1] or first == second or not (first.isalpha() and second.isalpha()):
        return first == second
    short, long = sorted((first, second), key=len)
    written, whole = (word.removesuffix("s") for word in sorted((one, other), key=len))
    if len(written) >= 3 and not re.search("[aeiouy]", written[1:]):
        letters = iter(whole)
        if all(letter in letters for letter in written):
            return True
    shared = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    if shared >= 5 and _DERIVED.sub("", one) == _DERIVED.sub("", other):  # "insurer", "insurance"
        return True
    is_clipped = len(written) >= 3 and whole.startswith(written) and len(whole) > len(written) + 2
    return is_clipped or shared == len(short) >= 5 or (shared >= 6 and len(short) - shared <= 2)


def telling_words(text: str) -> set[str]:
    return set(words(text)) - FRENCH - ENGLISH


def rough_keys(text: str) -> set[str]:
    """Texts that share none of these are seldom about one thing, and need not be parsed to tell."""
    return {key for word in telling_words(text) for key in (word[:4].removesuffix("s"), *meanings(word))}


def spellings(token: Token) -> list[str]:
    """A link, a name of several words and a compound are known by each of their parts."""
    return [token.key] if token.key.isalnum() else [token.key, *re.findall(r"[^\W_]{3,}|\d+", token.key)]


def groups(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Each run of words that names one thing: "fee proposal", « les photos du chantier »."""
    run: list[Token] = []
    for before, token in zip([NOTHING, *tokens], tokens, strict=False):
        is_noun = is_thing(token) and (
            not is_past(token) or before.key in WITHIN_A_NAME or before.is_("article")
        )
        if run and not (is_noun or token.key in WITHIN_A_NAME):
            yield run
            run = []
        run += [token] * is_noun
    if run:
        yield run
