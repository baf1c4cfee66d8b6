"""Finding the people in notes who have no record yet, and telling them from firms, products and places."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal, NamedTuple
from unicodedata import normalize

from obsigate.core.cards import Origin
from obsigate.core.workspace import Workspace
from obsigate.features.people import directory
from obsigate.features.people.attendees import attendees, recent_meetings
from obsigate.features.people.directory import Person
from obsigate.language import names
from obsigate.language.names import Spotted, is_first_name, name_key, name_parts
from obsigate.language.text import lexicon, words
from obsigate.vault.index import Mention
from obsigate.vault.names import stem

WINDOW, ON_DAYS = timedelta(days=30), 3  # for a name to recur
_MENTIONS_READ = 12
_YEAR = timedelta(days=365)
_PLACEHOLDERS = lexicon("""
    all everyone tous others autres guest guests invites speaker participant attendee name nom unknown tbd
    none aucun
""")
_HANDLE = re.compile(r"[a-z][a-z\d_.-]+")
_COMMON_NOUN = re.compile(r"\w{3,}(?:tion|sion|ment|ics|ity|ities|ware|ology|ness|ships?)")
_SPEAKS = re.compile(r"\W*(?:m['’]a|a dit|dit|pense|said|says|told|asked|thinks|called|rang)\b")
_IS_ASSIGNED = re.compile(r"\W*?(?:→|->| to\b)")  # Not a colon, which may follow any topic.
_IS_PERSONAL = re.compile(
    r"(?i)\W*[,:] *(?:\w+['’ ]){0,3}?(?:he|she|him|her|his|lui)\b| (?:and i|et moi|came over|est passée?)\b"
)
_AT_TABLE = lexicon("""
    lunch dinner breakfast brunch coffee tea drink drinks beer dej dejeuner dejeune diner dine souper
    cafe verre apero resto
""")
# First names that a note more often uses for an assistant or a town.
_ALSO_THINGS = lexicon("claude florence victoria nancy")


class Stranger(NamedTuple):
    times: int
    name: str
    origin: Origin  # where they came up last


def regulars(ws: Workspace) -> list[Stranger]:
    """The most frequent first. A first name gives way to a full name that begins with it."""
    seen = sorted([*_regular_attendees(ws), *_recurring_names(ws)], key=lambda each: -each.times)
    return [each for each in seen if not any(is_short_for(each.name, other.name) for other in seen)]


def is_short_for(name: str, full: str) -> bool:
    """As "Lena", "Lena V." and "L. Vogel" are for Lena Vogel."""
    short, long = (name_key(" ".join(name_parts(each))).split() for each in (name, full))
    pairs = zip(short, long, strict=False)
    is_shorter = short != long and 0 < len(short) <= len(long)
    return is_shorter and all(
        part == whole or (len(short) > 1 and whole.startswith(part)) for part, whole in pairs
    )


def _regular_attendees(ws: Workspace) -> Iterator[Stranger]:
    """The strangers at two meetings of the last year. In a vault that knows nobody yet, one is enough."""
    is_empty = not ws.store[Person].count()
    meetings = recent_meetings(ws, date.min if is_empty else ws.today - _YEAR)
    seen: dict[str, list[tuple[str, Origin]]] = defaultdict(list)
    for note in meetings:
        if note.day and meetings[0].day and meetings[0].day - note.day > _YEAR:
            break
        for each in attendees(ws, note.path):
            if not each.matches:
                origin = Origin("consolidation", note.path, each.line, each.name, note.day)
                seen[each.key].append((each.name, origin))
    for times in seen.values():
        spellings, origin = Counter(name for name, _ in times), times[0][1]
        name = max(spellings, key=lambda each: (not each.islower(), spellings[each]))
        if (is_empty or len(times) > 1) and may_be_someone(ws, name, origin.ref or "", is_listed=True):
            yield Stranger(len(times), name, origin)


def _recurring_names(ws: Workspace) -> Iterator[Stranger]:
    """The names that the notes of several days treat as people: met, called, or in charge of something."""
    since = ws.today - WINDOW
    for key in sorted(ws.index.mention_keys_dated(since, ws.today, on_days=ON_DAYS, journal=True)):
        if directory.is_known(ws, key) or directory.is_me(ws, key):
            continue
        seen = [
            (mention, spotted)
            for mention in ws.index.mentions([key], ws.today, _MENTIONS_READ)
            if mention.day >= since
            for spotted in names.find_names(mention.sentence)
            if name_key(spotted.name) == key
        ]
        if len({mention.day for mention, _ in seen}) < ON_DAYS:
            continue
        last, name = seen[0][0], seen[0][1].name
        if not may_be_someone(ws, name, last.path):
            continue
        signs = [_sign_of_a_person(mention, spotted) for mention, spotted in seen]
        is_named_so = names.is_plainly_a_person(name) and key not in _ALSO_THINGS
        if 2 * sum(map(bool, signs)) >= len(signs) and (is_named_so or "sure" in signs):
            yield Stranger(
                len(seen), name, Origin("consolidation", last.path, last.line, last.sentence, last.day)
            )


def _sign_of_a_person(mention: Mention, spotted: Spotted) -> Literal["sure", "some"] | None:
    """A meal with someone, or "she" after the name, is sure. A call is not: it may be to a firm."""
    from obsigate.language import reader

    name, sentence = spotted.name, normalize("NFC", mention.sentence)
    after, (tokens, vocabulary) = sentence[spotted.end :], reader.tokenize(sentence, mention.day)
    previous = [token for token in tokens if token.end <= spotted.start and not token.is_("mark")][-4:]
    if previous and previous[-1].is_("place", "article"):
        return None
    is_with = any(token.is_("with") for token in previous[-3:])
    meal = (token for token in tokens if token.end <= spotted.start and token.key in _AT_TABLE)
    if _IS_PERSONAL.match(after) or (is_with and any(meal)):
        return "sure"
    context = reader.Context(mention.day, mention.day, "meeting", attendees=(name,))
    found = reader.read(mention.sentence, context)
    if any(name_key(who) == name_key(name) for each in found if each.is_sure for who in each.who):
        return "sure" if _IS_ASSIGNED.match(after) else "some"
    tells_of_contact = any(
        token.is_("cue:contact") or any(vocabulary.sense(form.lemma, ()) == "contact" for form in token.forms)
        for token in previous
    )
    return "some" if tells_of_contact or _SPEAKS.match(after) else None


def may_be_someone(ws: Workspace, name: str, source: str, *, is_listed: bool = False) -> bool:
    """False for a role, a firm, a product, a place or a note's title. A listed attendee may be a handle."""
    if "," in name or name == ws.t("people.nameless") or _PLACEHOLDERS.intersection(words(name)):
        return False
    if ws.index.resolve(name, source) or _notes_for(ws, name):
        return False
    if is_listed and _HANDLE.fullmatch(name):
        return not (names.names_a_thing(name) or _is_an_ordinary_word(ws, name))
    if not names.may_name_a_person(name):
        return False
    parts = [part for part in name_parts(name) if part not in names.PARTICLES]
    return names.is_plainly_a_person(name) or not any(
        _is_an_ordinary_word(ws, part) for part in (parts[:1] if is_listed else parts)
    )


def _notes_for(ws: Workspace, name: str) -> list[str]:
    """The notes that look like this person's, although they are not marked as a person's."""
    alike = ws.index.likely_people(name.split()[0]) if name.strip() else []
    if " " not in name:
        return alike if len(name) > 2 else []
    return [
        each for each in alike if name_key(stem(each)) == name_key(name) or is_short_for(name, stem(each))
    ]


def _is_an_ordinary_word(ws: Workspace, word: str) -> bool:
    """Whether the reader knows the word, or it ends like a common noun, or the notes use it as one."""
    from obsigate.language import reader

    if len(word := word.lower().rstrip(".")) == 1 or is_first_name(word):
        return False
    token = reader.tokenize(word)[0][0]
    is_listed = bool(token.forms or token.tags - {"word"})
    return is_listed or bool(_COMMON_NOUN.fullmatch(word)) or ws.index.has_as_common_noun(word)


def is_likely_someone(name: str) -> bool:
    """False for one unknown word with no accent or hyphen, which is as likely to be a product."""
    return " " in name or "-" in name or not name.isascii() or is_first_name(name)


def attended(ws: Workspace, name: str, source: str) -> bool:
    note = ws.index.note(source)
    present = attendees(ws, source) if note and note.kind == "meeting" else []
    return any(each.key == name_key(name) for each in present)


def close_to(ws: Workspace, name: str) -> Person | None:
    """The one known person whose name this one misspells, shortens, or gives with a nickname."""
    if directory.is_known(ws, name):
        return None
    key = name_key(name)
    close = [known for known in directory.keys_starting_with(ws, key[:1]) if _is_a_variant(key, known)]
    first, space, rest = key.partition(" ")
    close += [full + space + rest for full in names.full_forms(first)]
    close = [known for known in close if directory.answers_to(ws, known)]
    people = {person.id: person for known in close for person in directory.matches(ws, known)}
    return next(iter(people.values())) if len(people) == 1 else None


def _is_a_variant(key: str, known: str) -> bool:
    mine, theirs = key.split(), known.split()
    differing = [pair for pair in zip(mine, theirs, strict=False) if pair[0] != pair[1]]
    if len(mine) != len(theirs) or len(differing) != 1:
        return False
    ((word, other),) = differing
    if word == mine[0] and len(word) >= 3 and other.startswith(word) and len(other) - len(word) >= 3:
        return other.removeprefix(word) not in ("ine", "ette", "elle", "ane", "iane")  # Paul is not Pauline.
    if is_first_name(word) and is_first_name(other) and (len(mine) == 1 or word[-2:] != other[-2:]):
        return False  # Paula Roy is not Paul Roy, but Nicholas Roy may be Nicolas Roy.
    from rapidfuzz.distance import Indel

    return min(len(word), len(other)) >= 4 and Indel.normalized_similarity(word, other) >= 0.8
