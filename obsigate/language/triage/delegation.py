"""Lines that hand something to somebody else: « demande à Daria de… », "have Sam check…"."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from obsigate.language.common_words import ENGLISH, FRENCH
from obsigate.language.text import fold
from obsigate.language.triage import english, french, verbs
from obsigate.language.triage.clause import Clause

IsPerson = Callable[[str], bool]

_NOT_NAMES = FRENCH | ENGLISH | french.NOBODY | english.NOBODY | french.DETERMINERS | english.DETERMINERS
_DEFINITE = "le|la|les|l'|un|une|des|du|au|son|sa|ses|the|a(?=\\s[a-z])|an|his|her|their|our"
_PLEASE = f"{french.POLITE}|{english.POLITE}|please|pls|kindly|stp|svp"


class Handover(NamedTuple):
    person: str  # as written
    action: Clause


def find_handovers(clause: Clause, is_person: IsPerson) -> list[Handover]:
    """ "Ask Mark and Claire to…" asks each of them."""
    for before, after in islice(clause.cuts("and|et a|et"), 1):
        for name, rest in _names(after, is_person):
            first = _find(Clause(f"{before.text} {rest.text}"), is_person)
            if first and before.text.rstrip("]").endswith(first.person):
                return [first, first._replace(person=name)]
    return [found] if (found := _find(clause, is_person)) else []


def _find(clause: Clause, is_person: IsPerson) -> Handover | None:
    frames = (_asked, _sounded, _caused, _addressed, _assigned, _done_by, _wanted)
    return next((found for frame in frames for found in frame(clause, is_person) if found.action), None)


def find_obligation(clause: Clause, is_person: IsPerson, is_dated: bool) -> Handover | None:
    """ "Irina needs to choose the font". With "me" in it, it is a promise made to the user instead."""
    for name, rest in _names(clause, is_person):
        if is_person(name) and (action := rest.after(f"{french.OBLIGED}|{english.OBLIGED}")):
            # « Yanis doit rigoler » only supposes; an order has a day, or a thing to be done or decided.
            is_order = is_dated or action.holds(f"{_DEFINITE}|{french.DECIDING}|{english.DECIDING}")
            is_guess = not is_order or action.opens("be|have|etre|avoir") or verbs.is_vague(action)
            if verbs.may_be_verb(action) and not is_guess and not action.opens("not|never"):
                towards_me = action.opens(french.TOWARDS_ME) or action.holds(english.TOWARDS_ME)
                # What one person owes another is none of the user's business.
                others = [name for name, _ in _named_after(action, "a|to", is_person) if is_person(name)]
                return None if towards_me or others else Handover(name, action)
    return None


def _names(clause: Clause | None, is_person: IsPerson, sure: bool = False) -> Iterator[tuple[str, Clause]]:
    """The names that may open a clause. Where `sure`, only a person can stand there, known or not."""
    readings = [(_bare(written), written, rest) for written, rest in clause.first_words(4)] if clause else []
    for name, written, rest in readings:
        # "Marie Curie" is not the Marie that we know.
        goes_on = written.istitle() and re.match(r"[A-ZÉ][a-zé]+ (?:de|d'|d’|to)\b", rest.text)
        if fold(name) not in _NOT_NAMES and is_person(name) and not goes_on:
            yield name, rest
    for name, written, rest in readings:
        parts = written.split()
        is_marked = written.startswith(("[[", "@")) and (len(parts) == 1 or written.endswith("]]"))
        is_common = any(
            fold(part) in _NOT_NAMES or re.match(r"\w['’]|\d", part.lower()) for part in parts[:1]
        )
        is_proper = all(part[0].isupper() for part in parts) or (sure and len(parts) == 1)
        if is_marked or (is_proper and not is_common and not written.isupper()):
            yield name, rest


def _bare(written: str) -> str:
    if link := re.fullmatch(r"\[\[([^\]|#]*)[^\]]*\]\]", written):
        written = link[1].rpartition("/")[2]
    return written.lstrip("@")


def _asked(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    for name, rest in _names(clause.after(french.ASK), is_person, sure=True):
        action = rest.part(0).after(french.ASK_LINK)
        if action and (verbs.is_infinitive(action) or action.opens("ne")):
            yield Handover(name, action)
        elif action and (rest.opens("pour") or (rest.opens("qu'(?:il|elle)") and _is_wish(clause, action))):
            yield Handover(name, verbs.as_infinitive(action))
    # One texts or emails someone "to say" something oneself.
    is_order = clause.opens("ask|tell|remind|instruct")
    for name, rest in _names(clause.after(english.ASK), is_person, sure=is_order):
        action = rest.part(0).after(english.ASK_LINK)
        if action and verbs.may_be_verb(action) and (is_order or clause.opens("nudge|chase|ping|request")):
            yield Handover(name, action)
        elif is_order and rest.opens("not to"):
            yield Handover(name, rest)
        elif clause.opens("remind") and is_person(name) and (topic := rest.after("about|of")):
            yield Handover(name, topic)


def _sounded(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    """ "See if Sam can fix it", "let Sam know he has to sign"."""
    for opening, link in (
        (f"{french.SOUND_OUT}|{english.SOUND_OUT}", f"{french.ABLE}|{english.ABLE}"),
        (english.INFORM, english.INFORM_LINK),
    ):
        for name, rest in _names(clause.after(opening), is_person):
            if is_person(name) and (action := rest.after(link)) and verbs.may_be_verb(action):
                yield Handover(name, action)


def _is_wish(clause: Clause, action: Clause) -> bool:
    """« Dis-lui qu'elle envoie le contrat » asks; « dis-lui qu'elle a raison » only tells."""
    return clause.opens("demande[rz]?") or verbs.is_french_order(action)


def _caused(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    for name, rest in _names(clause.after(english.CAUSE), is_person):
        if (action := rest.after("to")) and action.word(0) != "school" and verbs.may_be_verb(action):
            yield Handover(name, action)
    for name, rest in _names(clause.after(f"{french.JOB}|{english.JOB}"), is_person):
        action = rest.after(f"{french.JOB_LINK}|{english.JOB_LINK}")
        if action and (is_person(name) or not rest.opens("de|d'|sur")):
            yield Handover(name, action)
    for name, rest in _names(clause.after(french.LET), is_person):
        if rest.opens(french.DECIDING):
            yield Handover(name, rest)
    for name, rest in _names(clause.after(english.LET), is_person):
        action = Clause(re.sub(r"^(\w+?)(?:(?<=[sh])es|(?<!s)s)\b", r"\1", rest.text))
        if verbs.opens_with_action(action) or action.opens(english.DECIDING):
            yield Handover(name, action)


def _addressed(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    """ "Task for Anjali: …", « Pour Grace : … », "@Nico please…", « Léa, peux-tu… »."""
    for name, rest in _names(clause.after(f"{french.FOR}|{english.FOR}"), is_person):
        wished = rest.part(0).after("pour qu'(?:il|elle)")
        yield Handover(name, verbs.as_infinitive(wished) if wished else rest.part(0).past("to|de|d'|pour"))
    opening = clause.after("pour|for|a(?= \\S+(?: d(?:e|')|\\s?:))|c'est a|(?:it's |it is )?up to") or clause
    for name, rest in _names(opening, is_person):
        is_called = opening.text.startswith("@") or (
            is_person(name) and rest.text.startswith((":", ",", "-", "→"))
        )
        is_called = is_called or (is_person(name) and opening != clause and rest.opens("de|d'|to"))
        action = Clause(rest.text.lstrip(":,-→> ")).past(f"{_PLEASE}|to|de|d'")
        if (is_called or (is_person(name) and rest.opens(_PLEASE))) and verbs.opens_with_action(action):
            yield Handover(name, verbs.as_infinitive(action) if verbs.is_french_order(action) else action)


def _assigned(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    """ "Assign the count to Marc", « déléguer à Fatou la relance »."""
    handed = clause.after(f"{french.ASSIGN}|{english.ASSIGN}")
    for name, rest in _names(handed, is_person):
        if is_person(name):
            yield Handover(name, rest.part(0).past("to"))
    yield from _named_after(handed, "a|to", is_person)


def _done_by(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    """« Faire relire le texte par Siobhan », « à valider par Léa : le budget »."""
    action = clause.after("(?:a )?(?:faire|fais|faites)|a")
    if action and verbs.is_infinitive(action):
        for name, what in _named_after(action, "par", is_person):
            yield Handover(name, what)
        # « Faire signer le bail à Léa »; but one « fait suivre » or « parvenir » to somebody oneself.
        if not clause.opens("a") and action.opens(
            "signer|valider|relire|verifier|corriger|approuver|choisir"
        ):
            yield from (each for each in _named_after(action, "a", is_person) if is_person(each.person))


def _named_after(clause: Clause | None, preposition: str, is_person: IsPerson) -> Iterator[Handover]:
    found = [
        Handover(name, Clause(f"{before.text.removesuffix(' over')} {rest.part(0).text}".strip()))
        for before, after in (clause.cuts(preposition) if clause else ())
        for name, rest in _names(after, is_person)
    ]
    yield from sorted(found, key=lambda each: not is_person(each.person))


def _wanted(clause: Clause, is_person: IsPerson) -> Iterator[Handover]:
    """« Il faut que Jean-Luc tranche »."""
    for name, rest in _names(clause.after(french.WANT), is_person):
        action = verbs.as_infinitive(rest)
        is_wish = clause.opens("qu(?:e|')") and not is_person(name)
        if action != rest and not is_wish and not verbs.is_vague(action):
            yield Handover(name, action)
