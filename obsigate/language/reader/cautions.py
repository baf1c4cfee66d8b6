"""Where real text calls for more care, or less, than the texts that the weights were learned from."""

import re

from obsigate.language.reader.claims import Claim
from obsigate.language.reader.clauses import tokens_of
from obsigate.language.reader.model import ME
from obsigate.language.reader.parties import Party
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import has
from obsigate.language.text import lexicon

_WEAK = lexicon("mood_present mood_progressive mood_can mood_attempt i_want")
_SUPPORT = lexicon("""
    dated a_deliverable word_given assent awaited_from still_waiting reported to_me to_you to_them verb_give
""")
_TOLD = lexicon("reported word_given assent owner_given")
_DURATION = re.compile(r"(?:\d+ ?(?:mins?|mn|minutes))?")
_THEY = lexicon("they them their ils elles leur leurs eux")


def doubts(claim: Claim, scene: Scene, found: set[str]) -> dict[str, bool]:
    """Each of these makes a maybe of a claim, whatever its score."""
    other = claim.to if "by_me" in found else claim.who
    is_due = claim.shape == "mood_future" and {"dated", "to_me"} <= found
    is_vague = claim.shape.startswith("mood_") and not (is_due or "a_deliverable" in found)
    is_stranger = (
        "by_named" in found
        and " " not in claim.who.names[0]
        and found.isdisjoint(_TOLD)
        and not scene.is_listed
    )
    said = " ".join(each.key for each in scene.tokens[1:] if not each.party)
    is_call = claim.clause.verb.is_("cue:contact") and len(scene.tokens) > 1 and _DURATION.fullmatch(said)
    return {
        "unsupported": _is_unsupported(claim, scene, found),
        "far_fetched": scene.genre == "note" and _is_far_fetched(other, scene),
        # "call Ann", and no more, may as well be a call that took place.
        "bare_call": scene.genre == "note"
        and bool(is_call)
        and found.isdisjoint(("dated", "marked", "in_actions")),
        "idle_talk": scene.genre == "speech" and _is_idle(claim, scene, found),
        # "Jenkins will email me": a tool does what people do, but hands over no document on a given day.
        "bare_name": scene.genre == "note" and is_stranger and is_vague and claim.shape != "mood_assigned",
        "bare_body": claim.who.kind == "body" and is_vague,
    }


def leanings(claim: Claim, scene: Scene, found: set[str]) -> dict[str, bool]:
    """Corrections for real text. They are left out of learning, and keep the weight that is set."""
    clause, shape, who = claim.clause, claim.shape, claim.who
    is_work = bool(clause.subject) and clause.sense in ("give", "reach", "contact", "work")
    is_colleague = who.kind == "known" or (who.kind == "named" and scene.is_meeting)
    is_colleague |= who.kind == "role" and {"dated", "verb_give"} <= found
    is_ahead = shape in ("mood_future", "mood_assigned")
    is_bound = shape == "mood_duty" or (scene.is_meeting and shape == "mood_future")
    is_short = scene.genre == "note" and not scene.segment.depth and len(scene.tokens) < 12
    is_event = not claim.is_parsed and has(scene.tokens[:1], "cue:event")
    is_aside = scene.genre == "meeting" and not (who.names or scene.is_listed)
    return {
        "colleague_will": (is_work or shape == "mood_assigned")
        and is_colleague
        and is_ahead
        and not claim.to.names,
        "i_must": is_work and "by_me" in found and is_bound,
        "own_errand": is_short and {"mood_bare", "by_me"} <= found and not scene.segment.has_details,
        "logged_event": is_event and not scene.is_listed and found.isdisjoint(("dated", "a_deliverable")),
        "loose_in_minutes": is_aside and scene.lexicon.language == "en",
        "loose_in_mail": scene.genre == "mail" and not _is_plain_in_mail(claim, scene),
    }


def _is_unsupported(claim: Claim, scene: Scene, found: set[str]) -> bool:
    """Without a verb that looks ahead, what binds somebody else needs two other signs of being meant."""
    if scene.genre not in ("note", "meeting") or scene.is_listed:
        return False
    other = claim.to if scene.is_writer(claim.who) and not scene.is_meeting else claim.who
    is_speaker = other is scene.label and scene.segment.is_among_labels
    if claim.is_parsed and claim.shape not in _WEAK and not (is_speaker and claim.shape == "mood_bare"):
        return False
    if not found.isdisjoint(("verb_life", "verb_state")):
        return True
    if not other.names:
        return scene.is_meeting and not claim.is_parsed and "dated" not in found
    is_brief = claim.is_parsed and len(scene.tokens) < 12 and has(claim.clause.subject, "known")
    is_laid_out = is_brief or (other in (scene.tail, scene.label) and not is_speaker)
    is_somebody = other.kind in ("known", "role", "you", "me") and not is_speaker
    return len(found & _SUPPORT) + is_somebody + is_laid_out < 2


def _is_idle(claim: Claim, scene: Scene, found: set[str]) -> bool:
    """Most of what is said in the present tense describes, unless its speaker hands over or names a day."""
    if not found.isdisjoint(("verb_state", "verb_believe", "verb_life", "verb_receive", "verb_want")):
        return True
    if claim.shape not in ("mood_present", "mood_progressive"):
        return False
    is_offered = "by_me" in found and not found.isdisjoint(("dated", "to_you", "verb_give", "assent"))
    is_given = bool(claim.who.names) and not found.isdisjoint(("request", "by_known")) and "dated" in found
    return not (is_offered or is_given or "please" in found)


def _is_far_fetched(party: Party, scene: Scene) -> bool:
    """Whether a party comes from another line, and neither a pronoun nor the layout points to it."""
    name, segment = next(iter(party.names), ME), scene.segment
    given = (ME, scene.speaker, scene.addressee, *segment.owners, *(token.party for token in scene.tokens))
    if name in given or name.strip("[]") in segment.text:
        return False
    pronouns = [token for token in scene.tokens if token.is_("he", "him", "his")]
    if name == segment.about:
        return party.kind == "named" and not pronouns
    return all(party.kind == "known" and token.key in _THEY for token in pronouns)


def _is_plain_in_mail(claim: Claim, scene: Scene) -> bool:
    """A request says please or asks for something at once. A promise says "I will", or is for the reader."""
    if not claim.shape.startswith("mood_"):
        return True
    if claim.is_request:
        is_first = not any(
            each.is_content and not each.party for each in tokens_of(scene.before(claim.clause))
        )
        return has(scene.tokens, "cue:please", "question") or (is_first and "to_me" in claim.evidence)
    return "to_you" in claim.evidence or (claim.shape == "mood_future" and has(claim.clause.subject, "i"))
