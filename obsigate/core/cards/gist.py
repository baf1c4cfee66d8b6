"""Knowing a question again when its words change, and telling two questions apart.

A card's gist holds fingerprints of what its source says now. Its own text will not do: the user may have
corrected it, and it stays as it is once the card is answered.
"""

import re
from difflib import SequenceMatcher

from obsigate.core.cards.card import Card, Gist
from obsigate.language.links import without_links
from obsigate.language.names import name_key
from obsigate.language.text import ENGLISH, FRENCH, fold, lexicon, words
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
_VERB_STEM = 4  # letters: « envoie » is « envoyer »


def gist_of(card: Card) -> Gist:
    verb, things = _split(card)
    name = name_key(card.person or "").split()
    return {
        "kind": f"{card.asks_for} {card.direction}",
        "who": _short(name[0] if name else ""),
        "name": list(map(_short, name)),
        "verb": verb and _short(verb[:_VERB_STEM]),
        "words": list(map(_short, things)),
        "quote": _short(" ".join(words(card.origin_quote or card.text))),
        "due": card.due.isoformat() if card.due else None,
    }


def is_of_first_release(card: Card) -> bool:
    """It kept only the start of long words, and no short ones."""
    return bool(card.gist) and "words" not in card.gist


def current(card: Card) -> Gist:
    if not is_of_first_release(card):
        return card.gist
    old = card.gist
    return gist_of(card) | {"kind": old["kind"], "who": old["who"], "quote": old["quote"], "due": old["due"]}


def likeness(known: Card, new: Card) -> float:
    """How surely a card and a draft of one source are the same question. 0 if they are not."""
    if known.key or new.key or not known.gist:
        return 5 if known.key and known.key == new.key else 0
    shared = overlap(known, new)
    if known.gist["quote"] == new.gist["quote"]:
        return 4 + (shared + _same_party(known, new) + (known.gist["kind"] == new.gist["kind"])) / 4
    if not _same_occasion(known, new):
        return 0
    if _same_sentence(known, new) and (shared or known.origin_line == new.origin_line):
        return 3 + shared / 2
    if _is_reworded(known, new):
        return 2 + shared / 2
    is_being_typed = known.is_open and not known.edited and known.origin_line == new.origin_line
    return 1 if is_being_typed else 0


def is_read_twice(known: Card, new: Card) -> bool:
    """Another detector has asked about this sentence. It may cut and word it differently."""
    return (
        bool(known.gist and new.gist)
        and (known.gist["quote"] == new.gist["quote"] or _same_sentence(known, new))
        and (overlap(known, new) > 0 or known.status != "pending")
    )


def is_twin(known: Card, new: Card) -> bool:
    """The same matter, said again and with nothing new. In one source, only the same words are."""
    old, now = known.gist, new.gist
    answered = known.due and known.due.isoformat()
    same_date = now["due"] in (old["due"], answered) or None in (old["due"], now["due"])
    if not (same_date and _same_party(known, new) and _side(old) == _side(now)):
        return False
    if known.origin_ref == new.origin_ref and known.origin_day == new.origin_day:
        return (old["verb"], old["words"]) == (now["verb"], now["words"])
    before, after = _terms(old), _terms(now)
    if not (old["verb"] and now["verb"]):
        before, after = set(old["words"]), set(now["words"])
    return bool(after) and after <= before and len(after) >= ENOUGH_IN_COMMON * len(before)


def _is_reworded(known: Card, new: Card) -> bool:
    """Words were added or taken away, the verb was changed, or a typo mended. No thing became another."""
    if not _same_party(known, new) or _side(known.gist) != _side(new.gist):
        return False
    old, now = set(known.gist["words"]), set(new.gist["words"])
    if not (old and now):
        return _terms(known.gist) == _terms(new.gist) or known.gist["verb"] == new.gist["verb"] != ""
    return old <= now or now <= old or _is_typo(known, new)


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


def _same_party(known: Card, new: Card) -> bool:
    if known.person_id and new.person_id and not known.edited:
        return known.person_id == new.person_id
    old, now = set(known.gist["name"]), set(new.gist["name"])
    return known.gist["who"] == new.gist["who"] and (old <= now or now <= old or known.edited)


def _side(gist: Gist) -> str:
    """A delegation and a promise made to the user are one debt."""
    return gist["kind"].replace("delegation", "commitment")


def overlap(known: Card, new: Card) -> float:
    old, now = _terms(known.gist), _terms(new.gist)
    return len(old & now) / len(old | now) if old or now else 1


def _terms(gist: Gist) -> set[str]:
    return {gist["verb"], *gist["words"]} - {""}


def _split(card: Card) -> tuple[str, list[str]]:
    """The verb, known by the determiner after it, and the other words that matter."""
    written = re.findall(r"[^\W_]+", without_links(card.text))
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


def _short(text: str) -> str:
    return digest(text)[:8]
