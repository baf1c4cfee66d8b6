"""To-dos with no conjugated verb."""

from dataclasses import replace

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt, of_thing
from obsigate.language.promises.deeds import DEEDS, announced
from obsigate.language.promises.references import Scene
from obsigate.language.promises.timing import has_deadline
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood


def jotted(fragment: Clause, scene: Scene) -> Debt | None:
    before, inner = infinitive_in(fragment)
    if inner:
        inner.previous = fragment.previous
    if scene.cast.is_message:
        return _to_follow(before, inner, scene) if inner else None
    return _to_do(before, inner, scene) if inner and inner.sense in DEEDS else _addressed(fragment, scene)


def to_hand_over(clause: Clause, scene: Scene) -> Debt | None:
    """As in « j'ai une facture à régler à Tom »."""
    before, inner = infinitive_in(clause)
    is_thing = has(before[:1], "determiner") and not scene.cast.is_message
    return _to_do(before, inner, scene) if inner and is_thing and not has(before, "abstract") else None


def _to_follow(before: list[Word], inner: Clause, scene: Scene) -> Debt | None:
    """As in "invoice to follow"."""
    if inner.sense != "arrive" or not has(before, "deliverable"):
        return None
    return of_thing(scene.writer, scene.reader, replace(inner, rest=before + inner.rest), None)


def _to_do(before: list[Word], inner: Clause, scene: Scene) -> Debt | None:
    """As in "Ann to send me the deck", « devis à envoyer à Marie »."""
    duty = replace(inner, group=inner.group and replace(inner.group, mood=Mood.DUTY))
    if len(before) == 1 and before[0].party:
        return announced(replace(duty, actor=before[0].party), scene)
    if inner.sense in ("give", "reach") and not has(before, "negation", "no", "name", "preposition"):
        return announced(replace(duty, actor=scene.writer, rest=before + inner.rest), scene)
    return None


def _addressed(fragment: Clause, scene: Scene) -> Debt | None:
    """As in "feedback to Ann by Thursday"."""
    role = roles.governed(fragment.rest, "to")
    if role is None or fragment.previous or has(fragment.rest, "negation", "no"):
        return None
    is_due = has(fragment.rest[:2], "deliverable") and has_deadline(fragment)
    return of_thing(scene.writer, role.party, fragment, role) if is_due else None
