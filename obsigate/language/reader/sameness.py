"""Whether two matters are one, said twice."""

from obsigate.language.reader.likeness import (
    is_same_word,
    is_synonym,
    is_vague,
    roots,
    senses,
    vocabulary,
)
from obsigate.language.reader.matters import LONGEST, Matter
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.tokens import Token, has
from obsigate.language.text import (
    differ_in_a_mark,
    differ_in_owner,
    fold,
    is_first_person,
    lexicon,
    words,
)

_SMALL_WORDS = lexicon(
    "le la les un une des du de a au aux pour sur son sa ses mon ma mes ton ta tes ce cet cette ces notre "
    "votre nos vos leur leurs the an my his her our your their this that these those some to for of on about"
)
_STILL, _ALSO = lexicon("still toujours tjs oublier forgotten"), lexicon("also another too aussi autre")


def is_repeated(first: Matter, other: Matter) -> bool:
    """Whether a later matter is this one again. Of two notes of one day, either may be the later."""
    is_twin = first.since == other.since and first.due is not None and first.due == other.due
    return _covers(first, other) or (is_twin and bool(first.names) and _covers(other, first))


def is_recalled(first: Matter, doubtful: Matter, *, is_sure: bool) -> bool:
    """Whether a doubtful promise only speaks of the first, as "Ann chasing her quote" does."""
    is_theirs = any(first.answers_to(" ".join(name)) for name in doubtful.people)
    is_named = any(first.head in _same_as(first, token) for token in doubtful.tokens if token.is_content)
    is_other = differ_in_a_mark(first.text, doubtful.text) or doubtful.due not in (None, first.due)
    is_a_complaint = has(doubtful.tokens, "cue:waiting", "cue:loose_end")  # "still nothing from Ann"
    is_about_it = (is_named and (is_a_complaint or not is_sure)) or _is_still_owed(first, doubtful)
    return is_theirs and is_about_it and not is_other


def _is_still_owed(first: Matter, other: Matter) -> bool:
    """A reminder that names one of its things, in words said of it before, and no other document."""
    said = words(other.source[:LONGEST])
    if first.is_mine != other.is_mine or _STILL.isdisjoint(said) or not _ALSO.isdisjoint(said):
        return False
    known = [group for group in other.groups if all(stem(each.key) in first.background for each in group)]
    is_its_thing = any(first.terms_like(each) for group in known for each in group if not is_vague(each.key))
    return is_its_thing and not any(
        has(group, "cue:deliverable") for group in other.groups if group not in known
    )


def _covers(first: Matter, other: Matter) -> bool:
    """Whether the other says only what the first does, in as many words or fewer."""
    if other.people:
        is_between_them = any(first.answers_to(" ".join(name)) for name in other.people)
    else:  # The date must stand for the person.
        is_between_them = not first.people or (other.due is not None and other.due == first.due)
    if not is_between_them or (first.is_mine != other.is_mine and bool(other.people or not first.people)):
        return False
    if (first.verbs and other.verbs and not _allows(first, other)) or _swaps_a_word(first, other):
        return False
    is_ours = all(each.is_mine or not is_first_person(each.source or "I") for each in (first, other))
    if differ_in_a_mark(first.text, other.text) or (is_ours and differ_in_owner(first.text, other.text)):
        return False
    said = [token for token in _subject(other) if not is_vague(token.key)]
    if not (said and first.head):
        is_a_reminder = bool(other.people) and not (other.verbs or other.things)  # "nothing from Ann"
        return is_a_reminder or (bool(first.verbs and other.verbs) and first.things == other.things)
    if any(_has_another_length(first, token.key) for token in said):
        return False
    meant = {token: _same_as(first, token) for token in said}
    if other.people and other.due and other.due == first.due and _is_named_first(first, other):
        return True
    is_known = all(terms or stem(token.key) in first.background for token, terms in meant.items())
    is_its_work = any(first.head in _same_as(first, verb) for verb in other.verbs)  # « chiffrer », « devis »
    return is_known and any(
        is_its_work or term in first.things[0] or token.is_("cue:deliverable")
        for token, terms in meant.items()
        for term in terms
    )


def _is_named_first(first: Matter, other: Matter) -> bool:
    """The same thing, for the same person and day, is one matter whatever else is said of it."""
    said = [{term for token in group for term in _same_as(first, token)} for group in other.groups]
    terms = {term for thing in first.things for term in thing if not is_vague(term)}
    return first.head in said[0] and terms <= set[str]().union(*said)


def _same_as(first: Matter, token: Token) -> list[str]:
    """Most synonyms do not count here, since somebody may well owe both a forecast and a budget."""
    is_general = stem(token.key) in vocabulary().loose | vocabulary().interchangeable
    return first.terms_for(token) if is_general else first.terms_like(token)


def _subject(first: Matter) -> list[Token]:
    """The words of its things, without a remark that follows: "the plans, crack on"."""
    tokens, things = first.tokens, [token for group in first.groups for token in group]
    start = things[0].start if things else 0
    end = next((t.start for t in tokens if t.start > start and t.is_("comma", "stop", "he", "i")), LONGEST)
    is_listed = any(t.is_("cue:deliverable") for t in things if t.start > end)
    return [token for token in things if (token.start < end or is_listed) and "say" not in senses(token)]


def _has_another_length(first: Matter, word: str) -> bool:
    """A word that only begins like one of its own is another thing: "pass" and "passport"."""
    pairs = (sorted((term, word), key=len) for thing in first.things for term in thing)
    is_other = any(
        long.isalpha()
        and long.startswith(short)
        and len(long.removesuffix("s")) > len(short) + 1 > 3
        and not (word == short and is_synonym(short, long))  # a usual abbreviation
        for short, long in pairs
    )
    return is_other and word not in words(f"{first.text} {first.source}"[: 2 * LONGEST])


def _swaps_a_word(first: Matter, other: Matter) -> bool:
    """The same words but one, however small: the first chapter and the last, invoice 041 and 014."""
    ours, theirs = (
        [word.strip(".,;:!?") for word in each.text[:LONGEST].split()[bool(each.verbs) :]]
        for each in (first, other)
    )
    swapped = [pair for pair in zip(ours, theirs, strict=False) if fold(pair[0]) != fold(pair[1])]
    if len(ours) != len(theirs) or len(swapped) != 1:
        return False
    one, another = (fold(word).rpartition("'")[2] for word in swapped[0])
    if {one, another} & _SMALL_WORDS and not any(word.isupper() for word in swapped[0]):
        return False
    if not (one + another).isalpha() or "".join(swapped[0]).isupper():
        return one.isalpha() == another.isalpha() and one != another
    is_looser = is_vague(another) and swapped[0][1] == theirs[-1]  # "the thing", for "the quote"
    return not (is_same_word(one, another) or is_synonym(one, another) or is_looser)


def _allows(first: Matter, other: Matter) -> bool:
    """To write, to finish and to send a thing that is owed are one matter. To read it is another."""
    said = frozenset[str]().union(*map(roots, other.verbs))
    plain = vocabulary().verbs["do"] | (vocabulary().families["provide"] if first.names else set())
    is_handed_over = all(
        each.is_handed_over or (each.names and each.has_verb("make")) for each in (first, other)
    )
    is_its_work = any(first.head in _same_as(first, verb) for verb in other.verbs)
    return bool(is_handed_over or is_its_work or said & first.deeds or (said | first.deeds) & plain)
