"""Clauses about the thing rather than the deed: it is owed, awaited, to be received, or on its way."""

from dataclasses import replace

from obsigate.language.promises import jottings, roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt, about_subject, of_deed, of_thing
from obsigate.language.promises.deeds import DEEDS, announced, beneficiary
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.references import Scene
from obsigate.language.promises.timing import has_deadline, is_ahead, is_dated
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood

_NOW = (Mood.PRESENT, Mood.ONGOING, Mood.BARE)


def owed(clause: Clause, scene: Scene) -> Debt | None:
    """As in "I owe Ann a review", « Tom me doit 25 € », "report due to Ann on Friday"."""
    group = clause.group
    is_heading = not clause.subject and has(clause.rest[:1], "to", "from", "by")  # "Owed to Ann: 20 €"
    if group is None or not (clause.mood in _NOW or group.verb.is_("set_verb") or is_heading):
        return None
    is_thing = has(clause.subject, "deliverable")
    source = roles.governed(clause.rest, "from", "by")
    if source and (group.passive or is_thing or (is_heading and has(clause.rest[:1], "from", "by"))):
        return of_thing(source.party, scene.writer, clause, source)
    role = roles.recipient(clause) or roles.governed(clause.subject, "to")
    if role is None or (group.verb.key == "due" and not (is_thing and is_dated(clause))):
        return None
    if _is_gratitude([word for word in clause.rest if word not in role.words]):
        return None
    # « 20 € pour le resto samedi » dates the cause of the debt.
    has_cause = has(clause.rest, "for", "from", "of", "about")
    rest = [word for word in clause.rest if not (has_cause and word.date and word.date.role == "plain")]
    return of_thing(scene.writer if is_thing else clause.actor, role.party, replace(clause, rest=rest), role)


def _is_gratitude(words: list[Word]) -> bool:
    """As in "I owe my career to Ann", "I owe Ann for introducing me", « je lui dois d'avoir tenu »."""
    if has(words, "deliverable", "sign") or any(word.text[:1].isdigit() for word in words):
        return False
    opens_with_verb = has(words[:1], "preposition") and any(
        word.form("gerund", "infinitive") and not word.is_("event") for word in words[1:2]
    )
    is_had_already = any(
        word.is_("demonstrative") or word.tags >= {"possessive", "first"} for word in words[:1]
    )
    is_favour = [word.key for word in words if not word.is_("adverb")][:2] in (
        ["one"],
        ["one", "for"],
        ["ca"],
    )
    return opens_with_verb or is_had_already or is_favour


def awaited(clause: Clause, scene: Scene) -> Debt | None:
    """As in "waiting on Ann for the deck", « Marie attend mon retour », « j'attends qu'il signe »."""
    waiter, after = clause.actor, clause.next
    if has(clause.subject, "deliverable"):  # « Retour de Marie attendu jeudi »
        source = roles.governed(clause.rest, "from") or roles.owner(clause.subject)
        is_open = source and (clause.mood in _NOW or is_dated(clause))
        return (
            of_thing(source.party, scene.writer, about_subject(clause), source)
            if source and is_open
            else None
        )
    if clause.mood not in (*_NOW, Mood.ABLE):
        return None
    if scene.cast.is_message:
        # Waiting for the reader is a request; "expect it on Friday" is a promise.
        is_announced = (clause.mood is Mood.BARE or waiter == scene.reader) and is_dated(clause)
        source = roles.governed(clause.rest, "from")
        return of_thing(scene.writer, scene.reader, clause, source) if is_announced else None
    if clause.frame and clause.frame.taker == waiter and is_dated(clause) and clause.mood is Mood.ABLE:
        return of_thing(clause.frame.giver, waiter, clause, None)  # "told Ann she can expect it on Friday"
    is_for_thing = roles.direct_object(clause) or has(clause.rest, "deliverable")
    if after and after.link == "that" and not is_for_thing:
        return _awaited_deed(after.actor, waiter, after)
    if after and after.link == "colon" and after.group is None and not clause.rest:
        clause = replace(clause, rest=after.rest, tail=after.tail, next=after.next)
    return _awaited_from(clause)


def _awaited_from(clause: Clause) -> Debt | None:
    before, inner = infinitive_in(clause, "purpose")
    source = roles.governed(before, "from")
    role = (
        source
        or roles.direct(before)
        or (roles.governed(before[:3], "on") if has(before[:1], "on") else None)
    )
    if role and has(role.words[:1], "possessive"):
        role = None
    if role and inner and not any(map(roles.is_content, before)):
        return _awaited_deed(role.party, clause.actor, inner)
    if role is None and inner and (source := roles.governed(inner.rest, "from")):
        return of_deed(source.party, clause.actor, inner, None)  # "waiting to hear from Ann"
    role = role or roles.owner(before)
    debt = role and of_thing(role.party, clause.actor, clause, role)
    if not role or not debt:
        return None
    others = [word for word in debt.clause.rest if word not in role.words]
    if has(others, "deliverable"):
        return debt if has(before, "known", "possessive") or not has(others, "artwork") else None
    is_named = (
        bool(source)
        or (has(before, "possessive") and (has_deadline(clause) or has(before[:2], "first")))
        or has(others[:1], "for", "about")
        or debt.clause.link == "colon"
    )
    return debt if is_named and not has(others, "event") else None


def _awaited_deed(debtor: Party | None, waiter: Party | None, clause: Clause) -> Debt | None:
    clause.actor = debtor
    role = beneficiary(clause)
    is_for_waiter = (
        role.party == waiter if role else clause.sense != "unknown" or has(clause.rest, "deliverable")
    )
    return of_deed(debtor, waiter, clause, role) if is_for_waiter and clause.sense in DEEDS else None


def needed(clause: Clause, scene: Scene) -> Debt | None:
    """A request with a deadline, already under way: "Ann needs the figures from me by Friday"."""
    source = roles.governed(clause.rest, "from") or roles.owner(clause.rest)
    is_mine = source is not None and source.party == scene.writer and not scene.cast.is_message
    is_due = clause.mood is Mood.PRESENT and has_deadline(clause) and has(clause.rest, "deliverable")
    return of_thing(scene.writer, clause.actor, clause, source) if is_mine and is_due else None


def received(clause: Clause, scene: Scene) -> Debt | None:
    """As in « tu auras le devis jeudi », "I'll hear from Ann tomorrow"."""
    actor, frame, previous = clause.actor, clause.frame, clause.previous
    is_thing = has(clause.rest, "deliverable") or roles.has_pronoun_object(clause)
    is_present = clause.mood in _NOW
    if (
        clause.mood is Mood.PRESENT
        and actor == scene.writer
        and (debt := jottings.to_hand_over(clause, scene))
    ):
        return debt
    if not is_ahead(clause, scene) or (is_present and not (is_thing and is_dated(clause))):
        return None
    if source := roles.governed(clause.rest, "from"):
        is_news = is_dated(clause) and not roles.direct_object(clause)  # "hear from Ann on Friday"
        return (
            Debt(source.party, actor, clause, source.words if is_thing else (), is_deed=not is_thing)
            if actor and (is_thing or is_news)
            else None
        )
    if frame and frame.giver != actor:
        return of_thing(frame.giver, actor, clause, None) if is_thing or is_dated(clause) else None
    if (
        frame
        or (actor == scene.writer and scene.cast.is_message)
        or (previous and clause.link == "and" and not clause.subject)
    ):
        # The giver "has" it too: "I'll have an answer by Friday".
        return announced(replace(clause, sense="give"), scene) if is_thing and not is_present else None
    if scene.cast.is_message:
        is_thing |= has(clause.rest[:1], "possessive") or has_deadline(clause)
        is_owed = actor == scene.reader and is_thing and is_dated(clause)
        return of_thing(scene.writer, actor, clause, None) if is_owed else None
    is_owed = is_thing and is_dated(clause) and not is_present and _has_giver(clause, scene)
    return of_thing(scene.facing(actor), actor, clause, None) if is_owed else None


def _has_giver(clause: Clause, scene: Scene) -> bool:
    """Alone, "Ann will have her results on Friday" says nothing of who gives them."""
    if has(clause.rest[:1], "first") and clause.actor != scene.writer:
        return True  # "my notes"
    return clause.previous is not None and scene.writer in (clause.previous.actor, clause.actor)


def arriving(clause: Clause, scene: Scene) -> Debt | None:
    """As in « le devis vous sera envoyé jeudi », "told her it would be ready by the 15th"."""
    head = clause.subject[1:] or clause.subject
    is_thing = has(head, "deliverable", "thing", "impersonal")
    is_coming = clause.mood in (Mood.FUTURE, Mood.WOULD) or (is_dated(clause) and clause.sense == "arrive")
    addressee = roles.governed(clause.subject, "to")
    if addressee and is_thing and has_deadline(clause) and not scene.cast.is_message:
        return of_thing(scene.writer, addressee.party, clause, addressee)  # "my notes to Ann are due Friday"
    if clause.actor != STRANGER or not is_coming or not is_ahead(clause, scene):
        return None
    role, source, frame = roles.recipient(clause), roles.governed(clause.rest, "from", "by"), clause.frame
    giver: Party | None
    if source and is_thing:
        giver, taker = source.party, role.party if role else scene.facing(source.party)
    elif (
        frame
        and (is_thing or frame.sense == "pledge" or clause.sense == "arrive")
        and (has_deadline(clause) or clause.sense != "other")
    ):
        giver, taker = frame.giver, frame.taker
    elif scene.cast.is_message and is_thing and clause.sense != "other" and (role or is_dated(clause)):
        giver, taker = scene.writer, role.party if role else scene.reader
    else:
        return None
    return Debt(giver, taker, about_subject(clause), is_deed=False) if giver and taker else None
