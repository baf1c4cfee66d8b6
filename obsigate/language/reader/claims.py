"""The shapes in which people say that somebody is to do something.

A shape is a function from a clause to a claim. It names its evidence, which weights.toml gives a weight.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import dropwhile, pairwise

from obsigate.language.reader.clauses import Clause, tokens_of
from obsigate.language.reader.parties import NOBODY, Party
from obsigate.language.reader.recipients import recipient
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.reader.verbs import FORGETTING

AHEAD = ("future", "duty", "should", "plan", "remember", "can", "attempt", "assigned", "pending", "bare")
_IMPERSONAL = ("faut", "faudra", "faudrait", "falloir", "reste")
_GETTING = ("avoir", "recevoir", "have", "receive", "get")


@dataclass
class Claim:
    who: Party
    to: Party
    evidence: list[str]  # the first names its shape
    clause: Clause
    words: list[Token]  # what is to be done
    is_request: bool = False

    @property
    def shape(self) -> str:
        return self.evidence[0]

    @property
    def is_parsed(self) -> bool:
        """Whether it rests on one clause's verb, and not on the sentence as a whole."""
        return not self.shape.startswith(("jotted", "guessed"))


def owed(clause: Clause, scene: Scene) -> Claim | None:
    """ "I owe Ann a review", « Tom me doit 20 € », "report due to Ann"."""
    said = " ".join(token.key for token in clause.rest[:2])
    if clause.form.lemma in ("have", "avoir") and said in ("my word", "my iou", "ma parole"):
        return Claim(scene.writer, scene.subject(clause), ["owed"], clause, clause.rest[2:])
    if clause.sense != "owe" or clause.mood not in ("present", "bare", "future", "past"):
        return None
    who, to = scene.subject(clause), recipient(clause, scene)[0]
    if not to.names or (clause.mood == "past" and who.kind not in ("none", "thing")):
        return None
    if who.kind == "thing":
        return Claim(scene.writer, to, ["owed"], clause, clause.tokens)
    if who.kind == "none":
        who = scene.unsaid_subject(clause)[0] if scene.is_writer(to) else scene.writer
    return Claim(who, to, ["owed"], clause, clause.rest)


def awaited(clause: Clause, scene: Scene) -> Claim | None:
    """ "Waiting on Tom for the deck", « Marie attend mon retour », "Ann needs the figures from me"."""
    sense = clause.frame or clause.sense
    if sense not in ("wait", "want") or clause.mood not in (
        "present",
        "progressive",
        "bare",
        "wish",
        "would",
    ):
        return None
    subject, words = scene.subject(clause), [*clause.framed, *clause.rest]
    if subject.kind == "none" and clause.form.third_person:
        subject = scene.unsaid_subject(clause)[0]
    if subject.kind in ("none", "me", "we"):
        who = scene.reader if has(words[:2], "thee") else scene.named_in(words)
        if sense == "want":
            is_asked = (clause.frame or has(words, "from")) and (who.names or who.kind == "you")
            return Claim(who, scene.writer, ["i_want"], clause, _action(clause), True) if is_asked else None
        if scene.genre == "mail" and has(words[:2], "your"):  # « nous attendons votre accord »
            return Claim(scene.reader, scene.writer, ["i_wait"], clause, _action(clause), is_request=True)
        who = who if who.names else scene.named_after(clause, words, "on", "for", "from", "de", "du")
        who = who if who.names or clause.mood == "bare" else scene.antecedent(clause)
        return Claim(who, scene.writer, ["i_wait"], clause, _action(clause)) if who.names else None
    if not subject.names or subject.is_me:
        return None
    is_mine = has(words, "me", "my") or any(
        has(each.subject, "i") for each in scene.after(clause)[:1] if each.is_dependent
    )
    return Claim(scene.writer, subject, [f"they_{sense}", *["from_me"] * is_mine], clause, _action(clause))


def delegated(clause: Clause, scene: Scene) -> Claim | None:
    """In the inbox: "ask Sam to lock up", « faire relire le texte par Marie », « voir si Sam peut venir »."""
    is_order = clause.mood in AHEAD or (clause.mood == "present" and not clause.subject)
    if (
        scene.genre != "inbox"
        or not is_order
        or scene.subject(clause).kind not in ("none", "you", "someone", "thing")
    ):
        return None
    words, following = _from_verb(clause), scene.after(clause)[:1]
    if clause.frame in ("ask", "take") or clause.sense == "delegate":
        who = scene.partner(clause) if clause.frame else scene.named_in(clause.rest)
        words = words if clause.frame else clause.rest
    elif following and following[0].is_dependent and following[0].mood in (*AHEAD, "present"):
        who, words = scene.subject(following[0]), _action(following[0])
        who = who if clause.sense in ("ask", "contact", "say", "reach") else NOBODY
    elif clause.sense == "ask" and not has(clause.rest, "preposition"):  # "ask Sam about…" is the user's own
        who = scene.partner(clause)
        words = list(dropwhile(lambda token: token.party or token.is_("to", "for"), clause.rest)) or words
    else:
        who = scene.named_after(clause, clause.rest, "par")
        agent = next((index for index, token in enumerate(words) if token.key == "par"), None)
        words = words[clause.form.lemma == "faire" : agent]
    is_person = who.kind in ("known", "named", "guessed")
    return Claim(who, scene.writer, ["delegated"], clause, words, is_request=True) if is_person else None


def asked(clause: Clause, scene: Scene) -> Claim | None:
    """ "Asked Inès to price it", « Tom m'a demandé un devis »."""
    if (clause.frame or clause.sense) != "ask" or clause.mood not in ("past", "present"):
        return None
    if clause.mood == "present" and scene.is_listed:  # it is the asking that is to be done
        return None
    asker, asked_of = scene.subject(clause), scene.partner(clause)
    if asker.kind == "none" and clause.mood == "present":
        asker = scene.unsaid_subject(clause)[0]
    deed, words = ["of_a_deed"] * bool(clause.frame), _from_verb(clause) if clause.frame else clause.rest
    if asker.kind in ("none", "me", "we"):
        return Claim(asked_of, scene.writer, ["i_asked", *deed], clause, words) if asked_of.names else None
    evidence = ["they_asked", *deed, *["from_me"] * (scene.is_writer(asked_of) or has(clause.rest, "my"))]
    who = asked_of if asked_of.names else scene.writer
    return Claim(who, asker, evidence, clause, words) if asker.names else None


def announced(clause: Clause, scene: Scene) -> Claim | None:
    """Only a day is given: « lui ai dit mercredi », "she said Thursday", « promis pour lundi »."""
    if (
        (clause.sense not in ("say", "pledge") and clause.form.lemma != "dire")
        or clause.frame
        or clause.mood not in ("past", "present")
    ):
        return None
    following = [
        each for each in scene.after(clause)[:1] if each.link in ("that", "") and has(each.subject, "it")
    ]
    said = [*clause.rest, *tokens_of(following)]
    is_dated = any(token.date and token.date.day and not token.date.past for token in said)
    is_deadline = any(token.key == "due" for token in said)
    if (
        not is_dated
        or is_deadline
        or sum(token.is_content and not token.party and not token.forms for token in said) > 2
    ):
        return None
    who, to = scene.subject(clause), scene.partner(clause)
    if who.kind == "none":
        is_theirs = (
            scene.label.names
            or has(scene.tokens, "not", "cue:waiting")
            or any(each.subject for each in scene.before(clause))
        )
        is_mine = (
            to.names
            or scene.is_meeting
            or any(_is_my_word(each) for each in scene.before(clause)[-1:])
            or (clause.sense == "pledge" and clause.mood == "past" and not is_theirs)
        )
        who = scene.writer if is_mine else scene.antecedent(clause)
    if not to.names:
        to = scene.antecedent(clause) if scene.is_writer(who) else scene.writer
    evidence = ["announced", *["word_given"] * (clause.sense == "pledge")]
    return Claim(who, to, evidence, clause, clause.rest) if who.names else None


def _is_my_word(clause: Clause) -> bool:
    is_my_debt = clause.sense == "owe" and not clause.subject and not has(clause.tokens, "me")
    return is_my_debt or has(clause.subject, "i")


def received(clause: Clause, scene: Scene) -> Claim | None:
    """ "You'll have it on Friday", « je l'aurai lundi »: the subject is the one who is owed."""
    if clause.form.lemma not in _GETTING:
        return None
    subject, teller = scene.subject(clause), scene.teller(clause)
    is_from_me = any(one.is_("from") and other.is_("me") for one, other in pairwise(clause.rest))
    is_ahead = clause.mood == "future" or (clause.mood == "present" and has(clause.rest, "date"))
    if is_from_me and is_ahead and subject.names:  # "Ann gets the draft from me on Monday"
        return Claim(scene.writer, subject, ["received", "from_me"], clause, clause.rest)
    if clause.mood not in ("future", "would", "should"):
        return None
    told_by = scene.subject(teller) if teller else NOBODY
    told_by = scene.writer if teller and told_by.kind == "none" and teller.mood == "past" else told_by
    if not subject.names or (told_by.names == subject.names):
        return None
    if clause.form.lemma in ("have", "get") and subject.kind != "you" and not teller:
        is_handed = has(clause.rest, "thee", "him", "to", "for") or any(
            each.party or each.forms for each in clause.rest[1:]
        )
        if (
            is_handed
            or clause.form.lemma == "get"
            or not scene.is_writer(subject)
            or scene.addressee
            or scene.is_meeting
        ):
            return None
    who = told_by if told_by.names else scene.antecedent(clause) if scene.is_writer(subject) else scene.writer
    evidence = ["received", *["to_you"] * (subject.kind == "you")]
    return Claim(who, subject, evidence, clause, clause.rest) if who.names else None


def expected(clause: Clause, scene: Scene) -> Claim | None:
    """ "The report will be with you on Monday": a thing is to come, from whoever speaks or was just named."""
    if scene.subject(clause).kind != "thing" or clause.mood not in (
        "future",
        "duty",
        "should",
        "would",
        "present",
    ):
        return None
    to, how = recipient(clause, scene)
    evidence = [f"mood_{clause.mood}", *[how] * bool(how)]
    if clause.is_passive or clause.sense == "arrive" or clause.form.lemma == "partir":
        agent = scene.named_after(clause, clause.rest, "by", "par")
        near = scene.owner if scene.owner.names else NOBODY if scene.is_meeting else scene.antecedent(clause)
        who = agent if agent.names else scene.writer if scene.addressee else near
        evidence += ["agent"] * bool(agent.names) + ["owner_given"] * (bool(who.names) and who is scene.owner)
        evidence += ["handed"] * (clause.is_passive and clause.sense in ("give", "reach"))
        return Claim(
            who, to, ["passive" if clause.is_passive else "arrives", *evidence], clause, clause.tokens
        )
    return None


def overdue(clause: Clause, scene: Scene) -> Claim | None:
    """ "Still haven't sent Ann the photo", « Tom n'a toujours pas répondu »."""
    is_late = clause.mood == "past" and clause.is_negated and has(clause.tokens, "cue:waiting")
    if not is_late or clause.sense not in ("give", "reach", "work"):
        return None
    who, (to, how) = scene.subject(clause), recipient(clause, scene)
    who = scene.writer if who.kind == "none" else who
    evidence = ["overdue", *[how] * bool(how), f"verb_{clause.sense}"]
    return Claim(who, to, evidence, clause, clause.tokens) if who.names else None


def remainder(clause: Clause, scene: Scene) -> Claim | None:
    """ "Sent Ann one chapter, second to follow": the rest goes the same way as the first part."""
    given = next((each for each in scene.before(clause)[-1:] if each.mood == "past"), None)
    is_to_come = any(t.key in ("follow", "come", "suivre", "suit", "suivra") or t.date for t in clause.tokens)
    is_rest = has(clause.tokens[:2], "cue:remainder") and clause.mood != "past" and not clause.is_negated
    if not (given and given.sense in ("give", "reach") and is_rest and is_to_come) or given.is_negated:
        return None
    who, to = scene.subject(given), recipient(given, scene)[0]
    who = scene.writer if who.kind == "none" and to.names and not scene.is_writer(to) else who
    return Claim(who, to, ["remainder"], clause, [*given.tokens, *clause.tokens]) if who.names else None


def undertaken(clause: Clause, scene: Scene) -> Claim | None:
    """A subject, said or not, and a verb: "I'll send it", "Omar to check", « rappeler le garage »."""
    if (shape := _undertaking(clause, scene)) is None:
        return None
    who, (to, how) = scene.subject(clause), recipient(clause, scene)
    is_impersonal = clause.mood == "pending" or any(
        token.key in _IMPERSONAL and token is not clause.verb for token in clause.tokens[:4]
    )
    if is_impersonal or (scene.genre == "inbox" and who.kind == "you") or clause.frame == "remind":
        who = scene.named_after(clause, clause.rest, "par", "by") if clause.mood == "pending" else NOBODY
    is_interjection = shape == "pledged" and not clause.subject and not clause.rest  # « Promis, je… »
    is_weather = who.kind == "someone" and shape == "mood_present" and not how  # « il fait doux »
    if who.kind == "thing" or is_interjection or is_weather:
        return None
    if scene.genre == "note" and clause.subject and who.names and (shape, how) == ("mood_bare", "own_thing"):
        who, to, how = scene.writer, who, "their_thing"  # « @Inès relire ses maquettes »
    if shape in ("pledged", "offered") and (partner := scene.partner(clause)).names:
        to, how = partner, "to_me" if scene.is_writer(partner) else "to_named"
    evidence = [
        shape,
        *[how] * bool(how),
        f"verb_{'work' if clause.sense in ('pledge', 'take') else clause.sense}",
    ]
    if who.kind == "none":
        who, found_by = (scene.writer, "no_subject") if shape == "reminder" else scene.unsaid_subject(clause)
        evidence.append(found_by)
    is_order = scene.genre == "inbox" and who.kind in ("known", "named") and how not in ("to_me", "my_thing")
    is_order = is_order and shape in ("mood_duty", "mood_should", "mood_assigned", "mood_bare", "mood_can")
    is_request = is_order or (who.kind == "you" and shape not in ("pledged", "offered"))
    words = clause.tokens if clause.mood == "pending" or clause.is_passive else _action(clause)
    return Claim(who, to, evidence, clause, words, is_request)


def _undertaking(clause: Clause, scene: Scene) -> str | None:
    mood, sense = clause.mood, clause.frame or clause.sense
    if clause.frame == "remind":
        return "reminder"
    if (clause.form.lemma, mood) == ("have", "present") and clause.form.third_person:  # "Ann has it back."
        return None
    is_empty = clause.sense in ("unknown", "other") and not any(each.is_content for each in clause.rest)
    if mood == "present" and (is_empty or clause.form.lemma == "say") and not has(clause.tokens, "me"):
        return None  # "Ann back", "Ann says it rained"
    if any(each.link == "that" and scene.teller(each) is clause for each in scene.after(clause)[:1]):
        return None
    if mood in ("past", "present", "progressive") and (
        clause.frame == "offer" or sense in ("pledge", "take")
    ):
        if clause.sense == "take" and mood == "past" and not scene.teller(clause):
            return None
        return {"pledge": "pledged", "offer": "offered"}.get(sense, "taken_on")
    if scene.teller(clause) and (mood == "would" or clause.form.tense == "imperfect"):
        return "mood_future" if mood == "would" else "mood_present"
    if mood == "present" and scene.is_commanded(clause):
        return (
            "mood_should" if any(each.mood == "would" for each in scene.before(clause)[-1:]) else "mood_duty"
        )
    if (
        scene.genre == "inbox"
        and mood in ("present", "can")
        and (not clause.subject or has(clause.subject, "you"))
    ):
        return "mood_bare"
    return None if mood in ("none", "past", "wish") else f"mood_{mood}"


Shape = Callable[[Clause, Scene], Claim | None]
# The first that fits a clause is taken.
SHAPES: list[Shape] = [
    remainder,
    owed,
    awaited,
    delegated,
    asked,
    announced,
    received,
    expected,
    overdue,
    undertaken,
]


def _action(clause: Clause) -> list[Token]:
    """From the verb on. What is promised, wanted or asked for, rather than done, starts after it."""
    tokens = clause.tokens
    if clause.frame in ("ask", "wait") and clause.mood in AHEAD:  # it is the asking that is to be done
        return (
            tokens[tokens.index(clause.framed[0]) - 1 :]
            if clause.framed and clause.framed[0] is not tokens[0]
            else tokens
        )
    if not clause.frame and clause.sense in ("wait", "want", "pledge") and clause.mood not in AHEAD:
        return clause.rest
    return _from_verb(clause)


def _from_verb(clause: Clause) -> list[Token]:
    if clause.mood == "remember" and clause.form.lemma in FORGETTING:  # "Don't forget the keys"
        return clause.tokens
    start = clause.tokens.index(clause.verb)
    while at(clause.tokens, start - 1) in clause.clitics:
        start -= 1
    return clause.tokens[start:]
