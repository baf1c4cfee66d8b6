"""The evidence for and against a claim. `weights` adds it up."""

from obsigate.language.dates import DateMention
from obsigate.language.reader import cautions
from obsigate.language.reader.claims import Claim
from obsigate.language.reader.clauses import Clause, tokens_of
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import at, has
from obsigate.language.text import lexicon

_HABITUAL = ("mood_present", "mood_future", "mood_progressive", "mood_bare")
_SOME = lexicon("several some many much lots plusieurs quelques beaucoup certains")
# "If" after these asks whether, and sets no condition.
_WONDERING = {"vérifier", *lexicon("see check ask know tell confirm voir demander dire savoir")}


def gathered(
    claim: Claim, scene: Scene, deadline: DateMention | None, how: dict[str, bool]
) -> tuple[str, ...]:
    """`how` is the claim's `stance`."""
    found = ["start", *claim.evidence]
    for each in (
        _parties(claim, scene),
        _timing(claim, deadline),
        how,
        _order(claim, scene),
        _place(claim, scene),
    ):
        found += [name for name, holds in each.items() if holds]
    for weigh in (cautions.doubts, cautions.leanings):
        found += [name for name, holds in weigh(claim, scene, set(found)).items() if holds]
    return tuple(dict.fromkeys(found))


def _parties(claim: Claim, scene: Scene) -> dict[str, bool]:
    who, to, owner = claim.who, claim.to, scene.owner
    is_mine = who.kind == "me" or (scene.is_writer(who) and who.kind != "we")
    is_for_another = bool(to.names) and not to.is_me and not scene.is_writer(to)
    has_doer = bool(claim.clause.subject) and claim.shape.startswith("mood_")
    is_stranger = who.kind in ("named", "guessed") and who is not owner
    return {
        "by_me" if is_mine else f"by_{who.kind}": True,
        f"for_{to.kind}": is_for_another and is_mine,
        "between_others": is_for_another and not is_mine and who.kind not in ("we", "none", "you"),
        "request": claim.is_request,
        "against_owner": scene.is_listed and owner.names not in ((), who.names) and not has_doer,
        "vague_subject": at(claim.clause.subject, 0).key in _SOME and claim.shape == "mood_pending",
        "not_an_attendee": is_stranger and scene.is_meeting and bool(scene.segment.attendees),
        "my_present": is_mine and claim.shape == "mood_present",
        "for_nobody": not is_mine and bool(who.names) and not to.names,
    }


def _timing(claim: Claim, deadline: DateMention | None) -> dict[str, bool]:
    is_dated = bool(deadline and (deadline.day or deadline.time))
    dates = [token.date for token in claim.clause.tokens if token.date and token.date.role != "other"]
    return {
        "dated": is_dated,
        "deadline": bool(is_dated and deadline and deadline.role == "deadline"),
        "timed": bool(deadline and deadline.time),
        "dated_present": is_dated and claim.shape in ("mood_present", "mood_progressive"),
        "dated_jotting": is_dated and not claim.shape.startswith("mood_") and claim.shape != "jotted",
        "past_date": claim.shape != "owed" and not is_dated and any(each.past for each in dates),
    }


def stance(claim: Claim, scene: Scene) -> dict[str, bool]:
    """How firmly it is said, whoever it is said of."""
    clause, is_jotted = claim.clause, not claim.is_parsed
    before, after = scene.before(clause), scene.after(clause)
    earlier, own, later = tokens_of(before), clause.tokens, tokens_of(after)
    is_reported = scene.teller(clause) is not None
    is_fact = bool(before) and (before[-1].sense in ("know", "remind") or before[-1].mood == "none")
    is_asserted = is_reported or scene.is_commanded(clause) or (is_fact and clause.link == "that")
    is_begged = claim.is_request and clause.link == "if" and has([*earlier, *later], "cue:please")
    last = scene.clauses[-1]
    return {
        "negated": clause.is_negated and not is_jotted and claim.shape != "overdue",
        "denied": is_jotted and has(claim.words, "not"),
        "question": not claim.is_request
        and has(last.tokens, "question")
        and last.link not in ("open", "arrow")
        and all(each.mood == "none" or each.is_dependent for each in after),
        "conditional": any(_is_condition(each, scene) for each in (*before[-3:], clause, *after[:2])),
        "dependent": clause.is_dependent and not is_asserted and not is_begged,
        "believed": bool(before) and before[-1].sense == "believe" and clause.link in ("that", ""),
        "reported": is_reported,
        "doubt": has([*earlier[-3:], *own, *later[:4]], "cue:doubt"),
        "habit": has(own, "cue:habit") and claim.shape in _HABITUAL and not scene.is_listed,
        "word_given": has([*earlier, *clause.rest, *later] if not is_jotted else scene.tokens, "cue:pledge"),
        "assent": has([*earlier, *later], "cue:assent")
        and not (claim.shape == "mood_present" and claim.clause.subject and not scene.is_writer(claim.who)),
        "answered": claim.shape.startswith("they_")
        and any(each.form.lemma in ("say", "dire", "tell") for each in after),
        "refused": has(later, "cue:refusal"),
        "done": any(map(_says_done, [*after, *[clause] * is_jotted]))
        or own[-1].key in ("done", "✅", "✔", "✓"),
        "still_waiting": has([*earlier, *later], "cue:waiting"),
        "urgent": has([*own, *later], "cue:urgent"),
        "please": has([*earlier[-2:], *own], "cue:please"),
        "courtesy": has([*own, *later[:4]], "cue:courtesy")
        and (
            clause.form.lemma in ("find", "trouver")
            or not (claim.is_request and clause.sense in ("work", "give"))
        ),
        "for_later": has(scene.tokens, "cue:later"),
        "for_now": has(own, "cue:now"),
        "guessed_verb": clause.form.is_guess and not is_jotted,
        "no_object": not _has_object(claim, scene),
        "a_deliverable": has(
            [each for each in claim.words if is_jotted or each is not clause.verb], "cue:deliverable"
        ),
        "hesitant": sum(token.key in ("um", "uh", "euh") for token in own) > 1,
    }


def _has_object(claim: Claim, scene: Scene) -> bool:
    """It may be a clause, as in "see whether it fits", or stand before, as in "fee 75, pay by Friday"."""
    clause = claim.clause
    if any(token.is_content and token is not clause.verb for token in claim.words):
        return True
    following, before = scene.after(clause)[:1], scene.before(clause)[-1:]
    if any(each.is_dependent and not _is_condition(each, scene) for each in following):
        return not has([*clause.clitics, *clause.rest], "it", "clitic")
    is_topic = any(each.mood == "none" and each not in scene.set_aside for each in before)
    return is_topic and not clause.subject and any(token.is_content for token in before[0].tokens)


def _is_condition(clause: Clause, scene: Scene) -> bool:
    is_brief = not any(token.is_content and token.key != "possible" for token in clause.tokens)  # "if so"
    is_able = clause.mood == "can" or any(token.key == "able" for token in clause.tokens)
    is_polite = scene.genre in ("speech", "mail") and (is_brief or (has(clause.subject, "you") and is_able))
    return clause.link == "if" and not is_polite and not asks_whether(clause, scene)


def asks_whether(clause: Clause, scene: Scene) -> bool:
    before = tokens_of(scene.before(clause)[-1:])
    return clause.link == "if" and any(form.lemma in _WONDERING for token in before for form in token.forms)


def _says_done(clause: Clause) -> bool:
    return (
        not clause.is_dependent
        and any(each.is_("cue:done") and each.key != "en fait" for each in clause.tokens[-2:])
        and clause.mood in ("none", "past")
        and not has(clause.tokens, "not")
    )


def _order(claim: Claim, scene: Scene) -> dict[str, bool]:
    """What tells an order to oneself from a noun, a maxim or a step."""
    if claim.shape != "mood_bare":
        return {}
    clause = claim.clause
    following = at(clause.rest, 0)
    before = [each for each in scene.before(clause) if each not in scene.set_aside]
    has_object = following.is_("article", "particle", "him", "it", "me", "known", "link", "to", "of")
    is_title = (
        scene.segment.has_details
        or scene.text.endswith(":")
        or any(each.link == "colon" for each in scene.after(clause)[:1])
    )
    is_log = is_title and clause.verb.is_("cue:contact", "cue:message")
    is_log |= clause.verb.is_("cue:event") and following.is_("with")
    is_noun = clause.verb.is_("cue:event", "plain", "cue:message")
    return {
        "bare_with_object": has_object or bool(clause.clitics),
        "bare_noun": is_noun and not has_object and not following.party,
        "bare_after_words": bool(before) and clause.link not in ("colon", "arrow", "dash"),
        "points_elsewhere": clause.form.lemma in ("see", "voir")
        and following.is_("link", "url", "code")
        and not following.is_("known"),
        "heads_a_log": is_log and not scene.is_listed,
        "bare_in_prose": len(scene.tokens) > 22,
        "bare_item": scene.segment.is_item and not before,
        "bare_infinitive": clause.verb.key.endswith(("er", "ir", "re"))
        and clause.form.tense == "infinitive"
        and len(clause.verb.forms) < 2,
    }


def _place(claim: Claim, scene: Scene) -> dict[str, bool]:
    segment, is_jotted = scene.segment, not claim.is_parsed
    has_subject = bool(claim.clause.subject) and not is_jotted and claim.shape != "mood_assigned"
    is_owned = bool(claim.who.names) and claim.who is scene.owner
    in_list = segment.role == "actions" and (segment.is_item or not is_jotted or is_owned)
    is_set_apart = segment.role in ("preparation", "steps") or (segment.role != "agenda" and not has_subject)
    is_set_apart = is_set_apart or not (claim.clause.subject or "subject_carried" in claim.evidence)
    return {
        "in_actions": in_list,
        "listed_with_owner": in_list and is_jotted and is_owned,
        "listed_alone": in_list and is_jotted and not is_owned,
        f"in_{segment.role}": in_list or (segment.role not in ("text", "actions") and is_set_apart),
        "awaited_from": segment.role == "waiting"
        and bool(claim.who.names)
        and not scene.is_writer(claim.who),
        "marked": segment.is_marked,
        "checkbox": segment.box == "open",
        "nested": segment.depth > 0 and not has_subject and segment.role == "text" and not segment.about,
        "quoted": segment.is_quoted or (scene.is_spoken and scene.genre != "speech"),
        "in_meeting": segment.in_meeting and not scene.is_meeting,
        "about_them": bool(segment.about) and segment.about in (*claim.who.names, *claim.to.names),
        "owner_closes_line": bool(scene.tail.names) and claim.who is scene.tail,
    }
