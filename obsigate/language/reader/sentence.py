"""From the claims of a sentence to its findings."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from obsigate.language.dates import DateMention, Repeat, find_dates, find_deadline, find_repeat
from obsigate.language.dates.mentions import deadline_among
from obsigate.language.reader import evidence, requests, signs, weights, wording
from obsigate.language.reader.claims import SHAPES, Claim
from obsigate.language.reader.clauses import Clause, tokens_of
from obsigate.language.reader.jottings import jottings
from obsigate.language.reader.model import MAYBE, ME, SURE, Act, Finding
from obsigate.language.reader.parties import NOBODY
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import has

_LONG_AGO = timedelta(days=400)
_ORDINAL = re.compile(r"\d\d?(?:st|nd|rd|th)")
_RULED_OUT = {"negated", "conditional"}
_ORDERS = ("mood_bare", "mood_pending", "mood_remember", "mood_duty", "mood_should", "jotted_to")


@dataclass
class _Weighed:
    claim: Claim
    clauses: list[Clause]  # its own, and those that only add to it
    deadline: DateMention | None
    evidence: tuple[str, ...]
    signs: frozenset[str]
    score: float


def findings_in(scene: Scene, line: int) -> list[Finding]:
    if scene.genre == "mail":
        return requests.without_manners(requests.by_formula(scene, line) or _best_claims(scene, line))
    return _best_claims(scene, line)


def _best_claims(scene: Scene, line: int) -> list[Finding]:
    """The claims that reach a maybe; failing that the best one, however weak."""
    weighed = _candidates(scene)
    best = max(weighed, key=lambda each: each.score, default=None)
    parsed = [each for each in weighed if each.claim.is_parsed and each.score >= MAYBE]
    if best is None:
        return []
    if best.claim.is_parsed or any(each.score >= SURE for each in parsed):
        kept = _merged(parsed, scene) or [best]
    else:
        # A clause with the same doer says best what is to be done.
        main = (each for each in parsed if each.claim.clause.link != "open")
        same = next((each for each in main if each.claim.who.names == best.claim.who.names), None)
        claim = replace(same.claim, to=best.claim.to) if same else best.claim
        kept = [replace(best, claim=claim, clauses=(same or best).clauses)]
    return [_finding(each, scene, line, is_alone=len(kept) == 1) for each in kept]


def candidates_in(scene: Scene, line: int) -> list[Finding]:
    """Every claim that was weighed, to learn from."""
    return [_finding(each, scene, line, is_alone=True) for each in _candidates(scene)]


def _candidates(scene: Scene) -> list[_Weighed]:
    looks = frozenset(signs.of_sentence(scene))
    weighed = [
        each
        for clause in scene.clauses
        if clause not in scene.set_aside
        and not (evidence.asks_whether(clause, scene) and scene.genre == "note")
        and (claim := next(filter(None, (shape(clause, scene) for shape in SHAPES)), None))
        for each in _weigh([_addressed(claim, scene)], _with_additions(clause, scene), scene, looks)
    ]
    # In "promised Ann I'd call", the first clause only tells of the second.
    tellers = [scene.teller(each.claim.clause) for each in weighed if each.claim.clause.link in ("that", "")]
    weighed = [each for each in weighed if each.claim.clause not in tellers]
    if weighed and not scene.is_listed and all(_RULED_OUT.intersection(each.evidence) for each in weighed):
        return weighed
    tried, whole = {_parties(each.claim) for each in weighed}, []
    for claim in jottings(scene):
        is_guess = claim.shape == "guessed"
        claim = claim if is_guess else _addressed(claim, scene)
        if not (is_guess and _parties(claim) in tried):
            tried.add(_parties(claim))
            whole.append(claim)
    return weighed + (_weigh(whole, scene.clauses, scene, looks) if whole else [])


def _parties(claim: Claim) -> tuple[tuple[str, ...], ...]:
    return claim.who.names, () if claim.to.is_me else claim.to.names


def _with_additions(clause: Clause, scene: Scene) -> list[Clause]:
    clauses = [clause]
    for each in scene.after(clause):
        is_aside = each.link == "open" or (each.link == "" and each.mood in ("past", "present"))
        is_noun = each.link == "and" and len(each.tokens) == 1  # "the look and feel"
        if not (each.is_dependent or each.mood == "none" or is_aside or is_noun):
            break
        clauses.append(each)
    return clauses


def _weigh(claims: list[Claim], clauses: list[Clause], scene: Scene, looks: frozenset[str]) -> list[_Weighed]:
    """The claims differ only in their parties."""
    deadline, how, weighed = _deadline(claims[0], clauses, scene), evidence.stance(claims[0], scene), []
    for claim in claims:
        found, seen = evidence.gathered(claim, scene, deadline, how), looks | signs.of_claim(claim, scene)
        weighed.append(
            _Weighed(claim, clauses, deadline, found, seen, weights.score(scene.genre, found, seen))
        )
    return weighed


def _addressed(claim: Claim, scene: Scene) -> Claim:
    """What is promised is owed to whoever is written to, was told, or had asked."""
    is_writers = scene.is_writer(claim.who)
    if claim.to.names and claim.to.names == claim.who.names:
        claim = replace(claim, to=NOBODY)
    if claim.is_request:
        return replace(claim, to=scene.writer)
    if scene.addressee and is_writers and scene.genre != "speech":
        return replace(claim, to=scene.reader)
    is_plain = claim.to.names and claim.to.kind not in ("role", "named")
    if is_plain and not {"their_thing", "with_named"} & set(claim.evidence):
        return claim
    teller = scene.teller(claim.clause)
    if teller and (told := scene.partner(teller)).names and told.names != claim.who.names:
        return replace(
            claim, to=told, evidence=[*claim.evidence, "to_me" if scene.is_writer(told) else "to_them"]
        )
    if claim.to.names or not is_writers or scene.is_meeting:
        return claim
    is_given = (
        teller
        or claim.shape in ("pledged", "offered")
        or scene.owner.is_me
        or has(scene.tokens, "cue:pledge")
    )
    was_asked = any(
        each.sense in ("want", "ask", "wait") and each.subject for each in scene.before(claim.clause)
    )
    is_handed = claim.clause.sense in ("give", "reach") and any(
        token.party for token in tokens_of(scene.before(claim.clause))
    )
    if is_given or was_asked or (is_handed and claim.shape != "mood_bare"):
        other = scene.antecedent(claim.clause)
        return replace(
            claim,
            to=other if other.names else scene.named_in([each for each in scene.tokens if each.is_("known")]),
        )
    return claim


def _deadline(claim: Claim, clauses: list[Clause], scene: Scene) -> DateMention | None:
    segment, context = scene.segment, scene.cast.context
    day = segment.day or context.today
    if segment.due:
        found = find_deadline(segment.due, day, context.language)
        return found and replace(found, start=len(scene.text), end=len(scene.text))
    is_whole = not claim.is_parsed or claim.shape in ("announced", "delegated")
    near = [each for each in clauses if is_whole or _only_dates(each)]
    before = [
        each for each in scene.before(clauses[0])[-1:] if not any(token.is_content for token in each.tokens)
    ]
    told = [
        each
        for each in scene.after(clauses[-1])[:2]
        if each.form.lemma in ("say", "dire", "tell") or has(each.tokens, "cue:assent", "cue:pledge")
    ]
    # "Remind me tomorrow to pay by Friday" is for tomorrow.
    opening = [token for token in claim.clause.framed if claim.shape == "reminder"]
    whether = [  # "let me know if it fits by Friday"
        token
        for token in tokens_of([each for each in clauses if evidence.asks_whether(each, scene)])
        if token.date and token.date.role == "deadline"
    ]
    for words in (opening, claim.clause.tokens, *map(tokens_of, (near, before, told)), whether):
        if found := deadline_among([token.date for token in words if token.date], scene.text, day):
            # With no day to count from, only a date that reads the same on any day holds.
            anyday = [found] if segment.day else find_dates(found.words, day - _LONG_AGO, context.language)
            return found if any(each.day == found.day for each in anyday) else replace(found, day=None)
    ordinals = (token for token in tokens_of(told) if segment.day and _ORDINAL.fullmatch(token.key))
    for token in ordinals:  # "…, said 27th"
        if found := find_deadline(f"by the {token.key}", day, "en"):
            return replace(found, start=token.start, end=token.end, words=token.text)
    return None


def _only_dates(clause: Clause) -> bool:
    """Whether a clause added to an action may give its date. In "…, holiday next week" it does not."""
    return clause.mood == "none" and not clause.is_dependent and not has(clause.tokens[:1], "cue:event")


def _merged(weighed: list[_Weighed], scene: Scene) -> list[_Weighed]:
    """One thing to do may take two clauses: "Ann wants a plan, I'll do it"."""
    kept: list[_Weighed] = []
    for new in weighed:
        if kept and _is_where_it_was_said(kept[-1], new):
            kept.pop()
        if not kept or not _is_one(
            kept[-1], new, is_spoken=scene.genre == "speech" and not (kept[-1].deadline and new.deadline)
        ):
            kept.append(new)
            continue
        old = kept[-1]
        best = max(old, new, key=lambda each: each.score)
        to = next((each.claim.to for each in (best, old, new) if each.claim.to.names), best.claim.to)
        clauses = old.clauses
        # In "owe Ann two references, will dig them out", the thing that is owed says it all.
        is_a_remark = old.claim.clause.verb not in old.claim.words and not wording.has_object(new.claim)
        if not (new.claim.clause.subject or new.claim.shape == "announced" or is_a_remark):
            clauses = scene.clauses[
                scene.clauses.index(old.clauses[0]) : scene.clauses.index(new.clauses[-1]) + 1
            ]
        claim = replace(old.claim, to=to, evidence=best.claim.evidence)
        kept[-1] = replace(best, claim=claim, clauses=clauses, deadline=new.deadline or old.deadline)
    return kept


def _is_where_it_was_said(first: _Weighed, second: _Weighed) -> bool:
    """In "call Ann, she'll send it", the call has taken place."""
    claim = first.claim
    is_a_call = (
        claim.clause.sense == "contact" and claim.clause.mood == "bare" and not wording.has_object(claim)
    )
    is_with_them = bool(claim.to.names) and claim.to.names in (second.claim.who.names, second.claim.to.names)
    return is_a_call and is_with_them and first.deadline in (None, second.deadline)


def _is_one(first: _Weighed, second: _Weighed, *, is_spoken: bool) -> bool:
    one, other = first.claim, second.claim
    if one.shape == "delegated" and other.clause in first.clauses:
        return True
    is_same_doer = one.who.names == other.who.names or not (other.who.names or other.clause.subject)
    if not is_same_doer or len({one.to.names, other.to.names} - {()}) > 1:
        return False
    if (
        is_spoken
        or not wording.has_object(other)
        or not other.shape.startswith("mood_")
        or one.shape.startswith("they_")
    ):
        return True
    is_next = (
        other.clause.link in ("comma", "stop")
        and wording.has_object(one)
        and not (other.clause.clitics or has(other.clause.rest, "it", "him"))
    )
    is_new_order = (first.deadline or is_next) and other.clause.mood == one.clause.mood == "bare"
    return not (other.clause.subject or is_new_order or (first.deadline and second.deadline))


def _act(claim: Claim, scene: Scene) -> Act:
    if claim.is_request:
        return "request"
    if claim.who.names != (ME,):
        return "promise" if claim.who.names else "task"
    if not claim.to.names or claim.to.is_me or claim.shape == "reminder":
        return "task"
    is_awaited = any(each.subject and each.sense == "wait" for each in scene.after(claim.clause))
    if scene.teller(claim.clause) or scene.addressee or is_awaited or has(scene.tokens, "cue:pledge"):
        return "promise"
    if claim.shape in _ORDERS and (
        (claim.to.kind == "role" and claim.is_parsed and claim.clause.sense != "give")
        or (scene.genre == "inbox" and claim.shape != "mood_duty")
    ):
        return "task"
    # Talking to somebody is the user's own errand, unless they file it under that person with a link.
    is_talk = (claim.clause.frame or claim.clause.sense) in (
        "contact",
        "ask",
    ) or "with_named" in claim.evidence
    is_errand = is_talk and (claim.shape in _ORDERS or claim.to.kind == "role")
    return "task" if is_errand and not claim.to.names[0].startswith("[[") else "promise"


def _finding(weighed: _Weighed, scene: Scene, line: int, *, is_alone: bool) -> Finding:
    claim, segment, deadline = weighed.claim, scene.segment, weighed.deadline
    act = _act(claim, scene)
    repeat = (
        find_repeat(scene.text, segment.day or scene.cast.context.today)
        if act == "task" and weighed.score >= MAYBE
        else None
    )
    left_out = [(repeat.start, repeat.end)] if repeat else []
    if (
        deadline
        and (deadline.day or deadline.time)
        and not (act == "task" and wording.names_the_thing(deadline))
    ):
        left_out.append((deadline.start, deadline.end))
    if repeat and repeat.first and not (deadline and deadline.day):
        deadline = _first_time(repeat, scene)
        left_out += [(token.start, token.end) for token in scene.tokens if token.date and token.date.time]
    return Finding(
        act,
        wording.what(claim, weighed.clauses, scene, left_out, is_task=act == "task", is_alone=is_alone),
        " ".join(scene.text.split()),
        line,
        claim.who.names,
        next(iter(claim.to.names), None),
        deadline,
        segment.day,
        weighed.score,
        repeat.rule if repeat else None,
        scene.speaker,
        is_checkbox=segment.box == "open",
        is_reminder=claim.shape == "reminder",
        evidence=weighed.evidence,
        signs=weighed.signs,
    )


def _first_time(repeat: Repeat, scene: Scene) -> DateMention:
    clock = next((token.date.time for token in scene.tokens if token.date and token.date.time), None)
    return DateMention(repeat.start, repeat.end, scene.text[repeat.start : repeat.end], repeat.first, clock)
