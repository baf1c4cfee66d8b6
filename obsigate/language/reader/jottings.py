"""What a sentence may mean as a whole, when its verbs do not say: « Inès : devis d'ici ven »."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from obsigate.language.reader.claims import Claim
from obsigate.language.reader.clauses import Clause, tokens_of
from obsigate.language.reader.model import ME
from obsigate.language.reader.parties import NOBODY, Party, listed, role_in
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has

MOST_PARTIES = 3


def jottings(scene: Scene) -> list[Claim]:
    """The claim that its layout suggests, then a guess for each other choice of who owes it to whom."""
    body = [clause for clause in scene.clauses if clause not in scene.set_aside]
    words = tokens_of(body)
    things = (token for token in words if not token.party or (token.text.isupper() and scene.label.names))
    if not any(token.is_content for token in things):  # After a name, "NDA" is a thing.
        return []
    clause = body[0]
    is_statement = (bool(clause.subject) and clause.mood != "none") or clause.mood == "past"
    has_come = any(one.key == "in" and other.key == "from" for one, other in pairwise(words))
    is_past = any(each.mood == "past" for each in body) or (has_come and not has(words, "date"))
    signs = {
        "statement": is_statement or has_come,
        "in_the_past": is_past and not scene.segment.is_marked,
        "an_event": has(words[:3], "cue:event"),
        "long": len(words) > 12,
    }
    who, to, shape = _by_shape(scene, body, words)
    shaped = Claim(who, to, [shape, *(name for name, holds in signs.items() if holds)], clause, words)
    is_said = is_statement and scene.subject(clause).kind in ("me", "we", "known", "you")
    is_talk = scene.genre == "speech" and shape == "jotted"
    if _only_happens(body, scene):
        return [shaped] * scene.is_listed
    found = [] if (is_said or is_talk) and not scene.is_listed else [shaped]
    if scene.genre in ("note", "meeting"):
        found += [replace(shaped, who=who, to=to, evidence=["guessed"]) for who, to in _pairs(scene)]
    return found


def _only_happens(body: list[Clause], scene: Scene) -> bool:
    """ "Ann: lease ends Friday" asks nothing of Ann. "Ann: order ships Friday" may."""
    clause, is_dated_later = body[0], any(token.date for token in tokens_of(body[1:]))
    is_of_a_thing = scene.subject(clause).kind == "thing" if clause.subject else clause.mood == "none"
    is_handed = clause.sense in ("give", "arrive")
    return has(clause.tokens[1:], "cue:happens") and is_of_a_thing and not (is_handed or is_dated_later)


def _by_shape(scene: Scene, body: list[Clause], words: list[Token]) -> tuple[Party, Party, str]:
    last = body[-1]
    is_arrow = any(clause.link == "arrow" for clause in scene.set_aside[-1:])
    is_sent = bool(scene.tail.names) and (
        scene.owner is not scene.tail or (is_arrow and not scene.is_meeting)
    )
    target = scene.tail if is_sent else scene.named_after(last, words, "to", "for", "pour", "a", "au")
    source = scene.named_after(last, words, "from", "de la part de", "par", "per", "dixit")
    source = scene.antecedent(last) if any(token.key.endswith("sa part") for token in words) else source
    is_owned = scene.owner.kind != "none" and not (is_sent and scene.owner is scene.tail)
    if is_owned and target.names != scene.owner.names:
        return (
            scene.owner,
            scene.writer if has(words, "me", "my") and not target.names else target,
            "jotted_by",
        )
    if source.names:
        return source, scene.writer, "jotted_from"
    if target.names and not scene.is_meeting and scene.genre != "mail":
        return scene.writer, target, "jotted_sent" if is_sent else "jotted_to"
    if (first := listed(words, 0)[0]).kind == "known":
        is_theirs = has(words[1:2], "his")  # « Marie, son devis »
        return (scene.writer, first, "jotted_to") if is_theirs else (first, NOBODY, "jotted_after_name")
    return scene.unsaid_subject(body[0])[0], NOBODY, "jotted"


def _pairs(scene: Scene) -> Iterator[tuple[Party, Party]]:
    """Each pair of a doer and a recipient that the sentence allows."""
    if scene.speaker != ME and not scene.is_meeting:
        yield scene.writer, scene.reader
        return
    yield NOBODY if scene.is_meeting else scene.writer, NOBODY
    parties = {party.names: party for party in _parties(scene) if party.names and not party.is_me}
    for party in list(parties.values())[:MOST_PARTIES]:
        yield party, NOBODY
        if not scene.is_meeting:
            yield scene.writer, party


def _parties(scene: Scene) -> Iterator[Party]:
    """Those who are named, then the one whom the lines around are about."""
    yield scene.label
    for clause in scene.clauses:
        if clause.subject and (subject := scene.subject(clause)).kind == "body":
            yield subject
        for index, token in enumerate(clause.tokens):
            if token.party and (token.is_("known") or not token.text.isupper()):
                yield Party(listed([token], 0)[0].kind, (token.party,))
            elif token.is_("role"):
                start = index - at(clause.tokens, index - 1).is_("article")
                yield role_in(scene.text, clause.tokens[start:])
    yield scene.antecedent(scene.clauses[0])
    first, second = scene.clauses[0], scene.clauses[1:2]
    is_label = any(each.link in ("colon", "dash") for each in second) and len(first.tokens) < 3
    if is_label and first.mood == "none" and first.tokens[-1].is_content and not has(first.tokens, "plain"):
        yield Party("thing", (scene.text[first.tokens[0].start : first.tokens[-1].end],))
