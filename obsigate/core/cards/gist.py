"""Recognising a card when its sentence is reworded, and telling two cards apart.

Cards are compared by their gists: fingerprints of what their source says now. A card's own text will not do,
as the user may have corrected it, and it no longer changes once the card is answered.
"""

import re
from difflib import SequenceMatcher

from obsigate.core.cards.card import Card, Gist
from obsigate.language.links import without_links
from obsigate.language.names import name_key
from obsigate.language.text import (
    ENGLISH,
    FRENCH,
    differ_in_a_mark,
    differ_in_owner,
    fold,
    is_first_person,
    lexicon,
    words,
)
from obsigate.store import digest

ENOUGH_IN_COMMON = 0.6
_DETERMINERS = lexicon("""
    le la les l un une des du mon ma mes son sa ses notre nos votre vos leur leurs ce cet cette ces
    the a an my his her our your their this that these those
""")
_DAYS = lexicon("""
    lundi mardi mercredi jeudi vendredi samedi dimanche
    monday tuesday wednesday thursday friday saturday sunday
""")
_SMALL = (FRENCH | ENGLISH | _DETERMINERS | lexicon("me m te t se s n y on or as so up pr re ll")) - _DAYS
_WORD = re.compile(r"[€$£]|[^\W_]+(?:(?<=\d)[./-]\d+)*[+#]*")  # 2.1 is not 1.2, nor C# C++
_CURRENCIES = {"€": "euro", "EUR": "euro", "$": "dollar", "USD": "dollar", "£": "pound", "GBP": "pound"}
# « Envoie » is « envoyer ». The reader's stemmer is not used: a stored gist must outlast changes to it.
_VERB_LETTERS = 4


def gist_of(card: Card) -> Gist:
    verb, things = _split(card)
    name = name_key(card.person or "").split()
    return {
        "kind": f"{card.asks_for} {card.direction}",
        "who": _fingerprint(name[0] if name else ""),
        "name": list(map(_fingerprint, name)),
        "verb": verb and _fingerprint(verb[:_VERB_LETTERS]),
        "words": list(map(_fingerprint, things)),
        "quote": _fingerprint(" ".join(words(card.origin_quote or card.text))),
        "due": card.due.isoformat() if card.due else None,
    }


def has_old_gist(card: Card) -> bool:
    """Whether it was stored in format 1, whose gists lack the card's whole words."""
    return bool(card.gist) and "words" not in card.gist


def current(card: Card) -> Gist:
    """Its stored gist, in today's form."""
    if not has_old_gist(card):
        return card.gist
    old = card.gist
    return gist_of(card) | {"kind": old["kind"], "who": old["who"], "quote": old["quote"], "due": old["due"]}


def likeness(known: Card, new: Card) -> float:
    """How surely a card and a draft from one source are the same question, or 0 if they are not.

    From the surest down: the same key, the same quote, one quote inside the other, the same matter in other
    words, and an unanswered card on the same line.
    """
    if known.key or new.key or not known.gist:
        return 5 if known.key and known.key == new.key else 0
    shared = overlap(known, new)
    if known.status != "pending" and differ_in_a_mark(known.origin_quote or "", new.origin_quote or ""):
        return 0
    if known.gist["quote"] == new.gist["quote"]:
        return 4 + (shared + _same_person(known, new) + (known.gist["kind"] == new.gist["kind"])) / 4
    if not _same_occasion(known, new):
        return 0
    if _same_sentence(known, new) and (shared or known.origin_line == new.origin_line):
        return 3 + shared / 2
    if _is_reworded(known, new):
        return 2 + shared / 2
    is_being_typed = known.is_open and not known.edited and known.origin_line == new.origin_line
    return 1 if is_being_typed else 0


def is_read_twice(known: Card, new: Card) -> bool:
    """Whether two detectors have read the same sentence, which each may cut and word differently."""
    return (
        bool(known.gist and new.gist)
        and (known.gist["quote"] == new.gist["quote"] or _same_sentence(known, new))
        and (overlap(known, new) > 0 or known.status != "pending")
    )


def is_same_matter(known: Card, new: Card) -> bool:
    """Whether a draft only says again what a card says. Within one source, its words must be the same."""
    old, now = known.gist, new.gist
    answered = known.due and known.due.isoformat()
    same_date = now["due"] in (old["due"], answered) or None in (old["due"], now["due"])
    if not (same_date and _same_parties(known, new)):
        return False
    if known.origin_ref == new.origin_ref and known.origin_day == new.origin_day:
        return (old["verb"], old["words"]) == (now["verb"], now["words"])
    before, after = _terms(old), _terms(now)
    if not (old["verb"] and now["verb"]):
        before, after = set(old["words"]), set(now["words"])
    return bool(after) and after <= before and len(after) >= ENOUGH_IN_COMMON * len(before)


def _is_reworded(known: Card, new: Card) -> bool:
    """Words were added or removed, the verb was changed, or a typo was fixed, but no noun was replaced."""
    if not _same_parties(known, new):
        return False
    old, now = set(known.gist["words"]), set(new.gist["words"])
    if not (old and now):
        return _terms(known.gist) == _terms(new.gist) or known.gist["verb"] == new.gist["verb"] != ""
    return old <= now or now <= old or _is_typo(known, new)


def _same_parties(known: Card, new: Card) -> bool:
    """The same person, in the same direction, about a thing that belongs to the same one of them."""
    is_same = _same_person(known, new) and _side(known.gist) == _side(new.gist)
    return is_same and not _has_another_owner(known, new)


def _has_another_owner(known: Card, new: Card) -> bool:
    """As with "my CV" and "her CV". Not where the other person is speaking, whose "my" is our "her"."""
    is_ours = all(
        card.direction != "on_me_doit" or not is_first_person(card.origin_quote or "I")
        for card in (known, new)
    )
    return is_ours and not known.edited and differ_in_owner(known.text, new.text)


def _is_typo(known: Card, new: Card) -> bool:
    old, now = set(_split(known)[1]), set(_split(new)[1])
    if not len(old - now) == len(now - old) == 1:
        return False
    (before,), (after,) = old - now, now - old
    is_close = (
        sorted(before) == sorted(after) or SequenceMatcher(None, before[:40], after[:40]).ratio() > 0.88
    )
    return (before + after).isalpha() and is_close


def _same_sentence(known: Card, new: Card) -> bool:
    old, now = (f" {' '.join(words(card.origin_quote or ''))} " for card in (known, new))
    return bool(old.strip() and now.strip()) and (old in now or now in old)


def _same_occasion(known: Card, new: Card) -> bool:
    if "item" in known.data and known.data["item"] == new.data.get("item"):
        return True
    return known.origin_day == new.origin_day or None in (known.origin_day, new.origin_day)


def _same_person(known: Card, new: Card) -> bool:
    if known.person_id and new.person_id and not known.edited:
        return known.person_id == new.person_id
    old, now = set(known.gist["name"]), set(new.gist["name"])
    return known.gist["who"] == new.gist["who"] and (old <= now or now <= old or known.edited)


def _side(gist: Gist) -> str:
    """The kind and direction, where a delegation counts as a promise made to the user."""
    return gist["kind"].replace("delegation", "commitment")


def overlap(known: Card, new: Card) -> float:
    old, now = _terms(known.gist), _terms(new.gist)
    return len(old & now) / len(old | now) if old or now else 1


def _terms(gist: Gist) -> set[str]:
    return {gist["verb"], *gist["words"]} - {""}


def _split(card: Card) -> tuple[str, list[str]]:
    """The verb, taken to be a first word that a determiner follows, and the other words that matter."""
    written = [_CURRENCIES.get(word, word) for word in _WORD.findall(without_links(card.text))]
    party = set(words(card.person or ""))
    written = [word for word in written if fold(word) not in party] or written
    has_verb = len(written) > 1 and written[1].lower() in _DETERMINERS and written[0].isalpha()
    verb = fold(written[0]) if has_verb else ""
    things = [
        fold(word).removesuffix("s") if len(word) > 3 else fold(word)
        for at, word in enumerate(written[has_verb:], has_verb)
        if fold(word) not in _SMALL or (at and word.isupper() and word != "I")  # plan A, the US office
    ]
    return verb, things


def _fingerprint(text: str) -> str:
    return digest(text)[:8]
