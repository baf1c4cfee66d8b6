"""Whom a clause is for."""

from obsigate.language.reader.clauses import Clause
from obsigate.language.reader.parties import NOBODY, Party, listed, role_in
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.text import lexicon

# Verbs whose object is a product more often than a person.
_OF_THINGS = lexicon("add update cover host move migrate upgrade deploy push upload copy confirm")
_OF_THINGS |= {"ajouter", "remplacer", "migrer", "déployer", "pousser", "copier", "monter"}


def recipient(clause: Clause, scene: Scene) -> tuple[Party, str]:
    """Whom a clause is for, and the evidence for it."""
    subject, near = scene.subject(clause), [*clause.clitics, *clause.rest]
    is_writers = subject.kind in ("me", "we") or (
        subject.kind == "none" and clause.mood in ("bare", "remember")
    )
    if has(near, "me") and (
        not is_writers or (subject.kind == "none" and scene.genre != "note") or scene.label.names
    ):
        return scene.writer, "to_me"
    if has(near, "thee") and subject.kind != "you":
        return scene.reader, "to_you"
    is_told = has(clause.clitics, "him") and scene.antecedent(clause).kind == "known"
    is_told |= clause.form.lemma in ("intro", "introduce") and has(clause.rest[:1], "him")
    if not is_told and (named := _named_object(clause, scene)):
        return named
    pairs = ((token, at(near, index + 1)) for index, token in enumerate(near[:7]))
    if any(_is_them(*pair, clause, is_named=subject.kind == "known") for pair in pairs):
        party = scene.antecedent(clause)
        return NOBODY if party.names == subject.names else party, "to_them"
    if scene.tail.names and (scene.tail is not scene.owner or subject.names):
        return scene.tail, "to_named"
    if has(clause.rest, "my") and not is_writers:
        return scene.writer, "my_thing"
    return _owner_of_object(clause, scene, is_writers or subject.kind == "none")


def _named_object(clause: Clause, scene: Scene) -> tuple[Party, str] | None:
    for index, token in enumerate(clause.rest):
        before = at(clause.rest, index - 1)
        is_direct = index == 0 or (index == 1 and before.is_("particle"))
        if token.is_("named") and not _may_receive(clause, index, is_direct=is_direct):
            continue
        is_its_topic = token.is_("named") and before.is_("for") and scene.genre == "note"
        if is_its_topic and scene.subject(clause).kind == "known":  # "Ann to send the plans for Elm House"
            continue
        if token.party and (is_direct or before.is_("to", "for", "with")):
            party = listed(clause.rest, index)[0]
            if scene.is_writer(party):
                return party, "to_me"
            is_owner = at(clause.rest, index + 1).key == "'s"
            return party, "their_thing" if is_owner else "with_named" if before.is_("with") else "to_named"
    return None


def _owner_of_object(clause: Clause, scene: Scene, is_writers: bool) -> tuple[Party, str]:
    words = clause.tokens if clause.mood == "pending" else clause.rest
    for index, token in enumerate(words):
        before = at(words, index - 1)
        if token.is_("known") and (before.is_("of") or at(words, index + 1).key == "'s"):
            return listed(words, index)[0], "their_thing"
        is_direct = (
            index == 0
            and clause.sense in ("give", "reach", "contact", "ask")
            and clause.form.lemma not in _OF_THINGS
        )
        if (is_direct or before.is_("to") or token.key == "au") and (
            role := role_in(scene.text, words[index:][:2])
        ).names:
            following = at(words, index + len(role.names[0].split()))
            is_compound = following.is_content and following.text.isalpha()  # "send the client list"
            if not (is_direct and clause.sense == "give" and is_compound):
                return role, "to_role"
    if has(words, "his") and is_writers and (party := scene.antecedent(clause)).names:
        return party, "their_thing"
    is_own = (has(clause.rest[:4], "his") and (clause.sense != "give" or clause.mood == "bare")) or any(
        token.key in ("se", "s'") for token in clause.clitics
    )
    return NOBODY, "own_thing" if is_own and clause.sense != "take" else ""


def _may_receive(clause: Clause, index: int, *, is_direct: bool) -> bool:
    """Whether an unknown capitalised word stands for somebody. In "add Docker support" it does not."""
    token, sense = clause.rest[index], clause.frame or clause.sense
    is_compound = at(clause.rest, index + 1).is_content and sense not in ("give", "owe", "pledge")
    if token.text.isupper() or is_compound:
        return False
    if is_direct:
        return sense not in ("work", "unknown", "other", "take") and clause.form.lemma not in _OF_THINGS
    return sense != "unknown" and (
        at(clause.rest, index - 1).is_("for") or clause.form.lemma not in _OF_THINGS
    )


def _is_them(token: Token, following: Token, clause: Clause, *, is_named: bool) -> bool:
    """In "her draft" and "Ann will pay her rent", it is no pronoun. In "send her drafts", it may be."""
    may_receive = clause.sense in ("give", "reach") and not is_named
    is_possessive = token.is_("article") and following.is_content and not may_receive
    is_things = (
        token.key == "them"
        and token is clause.rest[0]
        and not following.is_content
        and not following.is_("article")
    )
    return token.is_("him") and not (is_possessive or is_things)
