"""Names of people: their parts, comparing them, telling them from other names, finding them in a sentence."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from obsigate.language.links import find_links, replace_links
from obsigate.language.text import ENGLISH, FRENCH, fold, legible, lexicon, words

_TITLES = lexicon("""
    dr dre docteur docteure doctor m mr mrs ms mx mme mlle monsieur madame mademoiselle miss
    pr prof professeur professeure professor maitre me sir mm mmes messieurs mesdames
""")
PARTICLES = lexicon("van von der den ben bin el al di da dos del de du le la")
# Capitalised only because they come first.
_OPENERS = (
    FRENCH
    | ENGLISH
    | lexicon("""
    a an on as so then also just still maybe later now there here no yes ok why how where while since because
    some all both each every last next another good great nice long quick big finally apparently dear hi
    met saw call called ask asked tell told text texted email emailed mail mailed phone phoned ping pinged
    see meet sent send gave give got had took went spoke wrote paid lent owe thank visit invite remind need
    lunch dinner breakfast coffee drinks meeting chat sync note notes idea todo morning evening tonight
    lu vu vue revu recu voir revoir appel appeler rappeler relancer inviter remercier contacter demander
    ecrire ecrit dit promis prevenu prevenir aide parle dejeuner diner souper cafe reunion rdv point visio
    visite puis ensuite enfin alors aussi bref selon comme depuis pendant pourquoi comment peut tout tous rien
    tel sms dej apero resto entretien zoom rang drink interview
    bon bonne belle petit petite grosse journee soiree matin soir midi idee salut cher chere oui non
    """)
) - {"ma", "he", "do"}
_NEVER_IN_A_NAME = lexicon(
    "i monday tuesday wednesday thursday friday saturday sunday january february march july september "
    "october november december"
)
_NOT_PROSE = re.compile(r"`[^`\n]{1,300}`|https?://\S+|(?<!\w)#[\w/-]+")
_AT_NAME = re.compile(r"(?<![\w.])@([^\W\d_][\w.-]{0,60})")
# In a script without case, any word may be a name.
_LOWER_CASE = "".join(
    letter for letter in map(chr, [*range(0x590), *range(0x1E00, 0x2000)]) if letter.islower()
)
_CAPITAL = rf"[^\W\d_{_LOWER_CASE}]"
_VOWEL_SIGN = r"[\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e]"
_NAME_WORD = rf"{_CAPITAL}(?>(?:[^\W_]++|{_VOWEL_SIGN})*)(?:(?:-|['’](?={_CAPITAL}))[^\W_]++){{0,3}}"
_PARTICLE = rf"(?:{'|'.join(sorted(PARTICLES - {'la'}))}|de la) "
# Slow to compile, so left to its first use.
_RUN = rf"(?![a-z ])(?<![^\W_]){_NAME_WORD}(?:[ \u00a0](?:{_PARTICLE}){{0,2}}{_NAME_WORD}){{0,7}}"
_POSSESSIVE = re.compile(r" (?:de la|de|du|le) ")
_ELISION = re.compile(r"^(?:Qu|Lorsqu|Puisqu)['’]")
_PAST_FORM = re.compile(r".{4,}(?:é|ed|ing)")
_MODAL_QUESTION = re.compile(
    r"(?:Will|May|Can) (?=[a-z]{1,12}\b)(?:you|we|it|they|he|she|the|be|do|have|need)\b"
)
_REMARK = re.compile(r"\s*\([^()]*\)")
_PART_OF_A_NAME = re.compile(rf"(?:[dl]['’])?{_CAPITAL}(?:[^\W\d_]|{_VOWEL_SIGN}|[-'’.])*")
_INNER_CAPITAL = re.compile(r"(?<!Mc)(?<!Mac)(?<!De)(?<!Di)(?<!La)(?<!Le)(?<=[a-z])[A-Z]|[A-Z]{2}[a-z]")


class Spotted(NamedTuple):
    """What may be a name, and its place in the sentence once its accents are composed."""

    name: str
    start: int
    end: int


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name in lower-case Latin words with no title, so that its spellings compare equal."""
    if not name.isascii():
        name = _latin(legible(name))
    elif name.isalpha():
        return name.lower()
    parts = words(name.replace("'", "").replace("`", ""))
    while len(parts) > 1 and parts[0] in _TITLES:
        del parts[0]
    return " ".join(parts)


def _latin(name: str) -> str:
    name = normalize("NFC", name.replace("’", "'"))
    if not name.replace(" ", "").isalpha():
        name = "".join(each if each == "'" or category(each)[0] in "LMN" else " " for each in name)
    if fold(name).isascii():
        return name
    from anyascii import anyascii

    return anyascii(name)


def initials(parts: Iterable[str]) -> str:
    return "".join(part[0] for part in parts)


def is_title(word: str) -> bool:
    return " ".join(words(word)) in _TITLES


def without_remark(name: str) -> str:
    return _REMARK.sub("", name)


def name_parts(name: str) -> list[str]:
    """The words of a name, first name first, without a title or a remark."""
    surname, comma, first = without_remark(name).partition(",")
    parts = [part for part in (f"{first} {surname}" if comma else surname).split() if words(part)]
    while len(parts) > 1 and is_title(parts[0]):
        del parts[0]
    shouted = list(takewhile(str.isupper, parts))
    if len(name_key("".join(shouted))) > 3 and not parts[-1].isupper():
        parts = [*parts[len(shouted) :], *shouted]  # LE GALL Marie
    return parts


def name_in_address(address: str) -> str:
    """The name that `ann.roy@…` spells out, if any."""
    spelled = re.match(r"([a-z][a-z-]+)[._]([a-z][a-z-]+)@", address.lower())
    return " ".join(spelled.groups()).title() if spelled else ""


@cache
def _lists() -> dict[str, frozenset[str]]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: lexicon(fold(entries)) for name, entries in listed.items()}


def is_first_name(word: str) -> bool:
    """Whether it is a common first name, or starts with one, as Anne-Lise does."""
    first, _, rest = word.partition("-")
    return fold(word) in _lists()["given"] or (rest.istitle() and fold(first) in _lists()["given"])


def full_forms(nickname: str) -> list[str]:
    """The first names that a nickname may stand for, in lower case: "robert" for Bob."""
    entries = (entry.partition(":") for entry in _lists()["nicknames"])
    return [name for short, _, names in entries if short == fold(nickname) for name in names.split(",")]


def is_nickname(short: str, first_name: str) -> bool:
    """Both are in lower case. "nik" is one for Nikhil, but Paul is not Pauline."""
    rest = first_name.removeprefix(short) if len(short) > 2 else first_name
    is_cut = 2 < len(rest) < len(first_name) and rest not in ("ine", "ina", "ette", "ane")
    return is_cut or first_name in full_forms(short)


def is_nobody(name: str) -> bool:
    """Whether it is a well-known place or product."""
    return fold(name) in _lists()["nobody"]


def names_a_thing(name: str) -> bool:
    """Whether its words show a firm, a team, a product or a place: Ann Street or GitHub, not Ann Paris."""
    parts, said = name_parts(name) or [""], words(without_remark(name))
    if is_nobody(name) or not _lists()["things"].isdisjoint(said):
        return True
    if is_first_name(parts[0]) and not _INNER_CAPITAL.search(parts[0]):
        return False
    has_opening = len(said) > 1 and said[0] in _lists()["openings"]
    has_acronym = len(parts) > 1 and parts[-1].isupper() and parts[-1].isalpha() and len(parts[-1]) == 2
    return has_opening or has_acronym or any(map(is_nobody, parts)) or bool(_INNER_CAPITAL.search(parts[0]))


def may_name_a_person(name: str) -> bool:
    """Up to four capitalised words, which show no firm, product or place."""
    parts = [part for part in name_parts(name) if part not in PARTICLES]
    if not 0 < len(parts) <= 4 or not all(map(_PART_OF_A_NAME.fullmatch, parts)):
        return False
    if is_first_name(parts[0]):
        return not names_a_thing(name)
    is_acronym = len(parts) == 1 and name.isupper()
    return not (is_acronym or names_a_thing(name) or fold(parts[0]) in FRENCH | ENGLISH)


def is_plainly_a_person(name: str) -> bool:
    """It has a common first name, or a title."""
    return may_name_a_person(name) and (is_title(name.split()[0]) or is_first_name(name_parts(name)[0]))


def find_names(sentence: str) -> Iterator[Spotted]:
    """Everything in a sentence that may name a person: links, handles and runs of capitalised words.

    This is quick enough for every note of a vault. Which of them is someone is for the caller to say.
    """
    sentence = prose = normalize("NFC", sentence)
    if "[" in sentence:
        for link in find_links(sentence):
            yield Spotted(link.name, link.start, link.end)
        prose = replace_links(sentence, lambda link: "_" * (link.end - link.start))
    if "`" in prose or "://" in prose or "#" in prose:
        prose = _NOT_PROSE.sub(lambda found: "_" * len(found[0]), prose)
    for at in _AT_NAME.finditer(prose) if "@" in prose else ():
        if not _is_longer_name(prose, at):
            yield Spotted(at[1], *at.span())
    for run in _run().finditer(prose):
        for name in () if _MODAL_QUESTION.match(prose, run.start()) else _names_in(run[0]):
            start = prose.find(name.split()[0], run.start())
            yield Spotted(name, start, start + len(name))


def mention_keys(sentence: str) -> set[str]:
    return {name_key(each.name) for each in find_names(sentence)} - {""}


@cache
def _run() -> re.Pattern[str]:
    return re.compile(_RUN)


def _is_longer_name(sentence: str, at: re.Match[str]) -> bool:
    run = _run().match(sentence, at.start(1))
    return run is not None and run.end() > at.end()


@lru_cache(maxsize=4096)
def _names_in(run: str) -> tuple[str, ...]:
    """« Marie de Acme » may be one name or two, so it gives both readings."""
    if run.isalpha():
        return tuple(_without_common_words(run))
    readings = {run, *_POSSESSIVE.split(run)}
    return tuple(name for reading in readings for name in _without_common_words(_ELISION.sub("", reading)))


def _without_common_words(run: str) -> Iterator[str]:
    parts = run.split()
    while parts and (words(parts[0]) or [""])[0] in _OPENERS:
        del parts[0]
    kept = " ".join("|" if part.lower() in _NEVER_IN_A_NAME else part for part in parts)
    for name in kept.split("|"):
        if len(name.strip()) > 1 and fold(name.strip()) not in _TITLES:
            yield name.strip()
    if len(parts) > 1 and _PAST_FORM.fullmatch(parts[0]):  # « Croisé Marie »
        yield from _without_common_words(" ".join(parts[1:]))
