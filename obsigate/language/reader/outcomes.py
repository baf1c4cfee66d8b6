"""The evidence that a clause ends, moves or cancels a matter: a deed that goes the right way, a day to come,
a denial. Each piece has a name, by which `changes.json` weighs it."""

from datetime import date, timedelta
from typing import Literal

from obsigate.language.reader.deeds import Deed
from obsigate.language.reader.likeness import is_french, roots, vocabulary
from obsigate.language.reader.matters import Matter
from obsigate.language.reader.model import ME
from obsigate.language.reader.references import Reference, shown
from obsigate.language.reader.reports import Report
from obsigate.language.reader.tokens import Token, has
from obsigate.language.text import lexicon

Outcome = Literal["done", "moved", "cancelled"]

FURTHEST = timedelta(days=200)  # "Next year" gives no date.
# Cues that say nothing alone, but make an outcome more or less likely.
_HINTS = lexicon("trouble hedge deadline agreed over working praised at_last thanks done elsewhere awaited")
# An outcome with one of these is impossible, whatever the rest of its evidence weighs.
_RULED_OUT = {"by somebody else", "to somebody else", "the wrong way", "by myself", "not needed that day"}
_RULED_OUT |= {"only a message about it", "asked for again", "another thing is not needed"}


def outcomes(
    reference: Reference, report: Report, following: list[Report]
) -> list[tuple[Outcome, date | None, list[str]]]:
    """Each with its new date and its evidence. `following` holds the clauses of the next sentence."""
    found: list[tuple[Outcome, date | None, list[str]]] = []
    matter = reference.matter
    if reference.names_every_step and not _is_taken_back(reference):
        found += [("done", None, _done(reference, report, deed)) for deed in report.deeds]
    if day := _new_day(matter, report):
        found.append(("moved", day, _moved(reference, report, day)))
    if matter.is_settled_by_a_day and report.date_word and not (report.is_denied or report.is_doubted):
        kinds = ("any", matter.kind, "moving" if report.says("moved", "postponed") else "plain")
        found.append(("done", None, [f"its day is set, {each}" for each in kinds]))
    if not report.is_doubted and (signs := _cancelled(reference, report)):
        found.append(("cancelled", None, signs))
    clauses = [*reference.reports, *following] if found else []
    said = [token for each in clauses for token in each.tokens if token not in reference.terms]
    rest = [sign for each in clauses if each is not report for sign in _beside(reference, each)]
    rest += [f"a word of {cue}" for cue in _HINTS if has(said, f"change:{cue}")]
    rest += [matter.kind, "mine" if matter.is_mine else "theirs"]
    return [(act, day, [*signs, *rest]) for act, day, signs in found if _RULED_OUT.isdisjoint(signs)]


def heir(reference: Reference, report: Report) -> str | None:
    """Who takes on what somebody owed: "Sam takes over from Will", « devis confié à Sam »."""
    matter, tokens = reference.matter, report.tokens
    others = [token for token in reference.strangers if token in tokens]
    cue = next((token for token in tokens if token.is_("change:takes_over", "change:handed_on")), None)
    if not (cue and len(others) == 1 and matter.names) or matter.is_mine or report.is_denied:
        return None
    says_more = any(map(reference.foreign, reference.reports))
    is_about_it = reference.named or (reference.parties and not says_more)
    is_in_place = (others[0].start < cue.start) == cue.is_("change:takes_over")
    return others[0].party if is_about_it and is_in_place else None


def _beside(reference: Reference, report: Report) -> list[str]:
    """What another clause says, by where it stands."""
    kinds = {deed.kind for deed in report.deeds}
    has_a_day = (report.day_given(reference.matter.due) or report.day) > report.day
    signs = {
        "awaits": report.is_awaiting,
        "denies": report.is_denied and not report.is_awaiting,
        "looks ahead": report.is_ahead and not (report.is_denied or report.is_awaiting or has_a_day),
        "tells of a step": kinds & {"begin", "talk"},
        "tells of a delivery": kinds & {"give", "receive", "arrive"},
        "calls off": report.calls_off,
        "has a day": has_a_day and not reference.matter.is_settled_by_a_day,
        "moves": report.puts_off,
        "says myself": report.says("myself"),
        "has an event": reference.has_event(report),
        "has a figure": report.has_figure,
    }
    is_aside = reference.other_things(report) or reference.has_event(report)
    place = "its clause" if reference.is_in(report) else "an aside" if is_aside else "another clause"
    places = (place, "any clause") if report.scene is reference.scene else ("the next sentence",)
    return [f"{each} {sign}" for sign in shown(signs) for each in places]


def _is_own(matter: Matter, word: Token) -> bool:
    """Whether it is the matter's verb, or the verb of its noun."""
    return bool(word.text and (roots(word) & matter.deeds or matter.head in matter.terms_like(word)))


def _way(reference: Reference, deed: Deed, report: Report, *, is_own: bool) -> str:
    """Whether a deed goes from whoever owes it to whoever is owed. A firm may act for either of them."""
    matter, doer = reference.matter, reference.side(deed.doer)
    to, source = ({reference.side(name) for name in names} - {None} for names in (deed.to, deed.source))
    others = "somebody else" if reference.strangers else "some other party"
    if doer == "other" or (matter.people and source == {"other"} and doer != "ower"):
        return f"by {others}"
    if not matter.people:
        before = [token for token in report.tokens if token.start < deed.word.start]
        is_active = not is_french(deed.word) or any(token.key in ("a", "ont") for token in before)
        has_called = is_own and matter.has_verb("call") and is_active and set(before) & set(reference.named)
        is_to_get = matter.kind in ("a thing to get", "a booking")
        has_come = deed.kind in ("receive", "arrive") and not (is_own or is_to_get)
        # "The vet rang", and "the bill came".
        return "the wrong way" if has_called else "perhaps the wrong way" if has_come else "an errand"
    is_for_the_writer = (reference.scene.speaker == ME) != matter.is_mine
    if deed.word.is_("change:thanks") and doer == "ower":
        return "the wrong way"
    is_brought = doer and to and any(token.key == "to" for token in report.tokens)  # "I'll get it to you."
    if deed.kind in ("receive", "hold") and (doer == "owed" or not is_own) and not is_brought:
        is_right = doer == "owed" or (doer is None and is_for_the_writer)
        return "the right way" if is_right else "perhaps the wrong way"
    if not (is_own or deed.is_a_delivery):  # Whoever reads, signs or praises a thing has it.
        return f"done by the {doer}" if doer else "done to its person" if "owed" in to else "no way said"
    if doer == "owed" and deed.kind not in ("arrive", "leave"):
        is_a_reaction = reference.named and reference.other_things(report)  # "Ann left notes on the plan."
        if is_own and not matter.is_a_contact and [t.party for t in report.tokens] == [deed.doer, None]:
            return "perhaps the wrong way"  # "Ann invoiced" may mean that she was.
        return "done by the owed" if is_a_reaction else "the wrong way"
    if to == {"ower"} and doer != "ower":
        return "the wrong way" if has(report.tokens, "to") else "perhaps the wrong way"
    if "other" in to and "owed" not in to:
        return f"to {others}"
    if deed.kind in ("arrive", "leave") and "owed" not in to:
        if doer and not reference.is_in(report):
            return "only its person moves"
        return "the right way" if is_for_the_writer == (deed.kind == "arrive") else "perhaps the wrong way"
    return "the right way" if doer or to else "no way said"


# Done


def _is_taken_back(reference: Reference) -> bool:
    """ "Sent? No." Or a call that nobody took."""
    last = reference.reports[-1]
    is_denied = has(last.tokens, "not", "change:unreal", "question") and not last.things
    is_missed = reference.matter.has_verb("call") and has(reference.scene.tokens, "change:unanswered")
    return (is_denied and not last.says("cancelled")) or is_missed


def _done(reference: Reference, report: Report, deed: Deed) -> list[str]:
    matter, word, others = reference.matter, deed.word, reference.other_things(report)
    is_own = (deed.is_a_verb and _is_own(matter, word)) or (matter.is_money and deed.kind == "pay")
    is_own |= matter.has_verb("call") and deed.family == "a state" and report.says("talk")  # "call with Ann"
    is_own |= matter.is_an_answer and deed.kind == "talk"
    family, way = "its own verb" if is_own else deed.family, _way(reference, deed, report, is_own=is_own)
    how = "named" if reference.is_in(report) else "unnamed"
    nouns = [token for token in report.core if token.is_content and token not in reference.terms]
    is_a_message = not matter.is_a_contact and (
        has(nouns, "cue:message", "cue:contact") or roots(word) & vocabulary().families["write"]
    )
    place = list(reference.place_of(report))
    is_topic = place[0].startswith("only its topic")
    is_enclosed = word.is_("change:enclosed")
    later = reference.reports[reference.reports.index(report) + 1 :]
    has_a_but = any(each.clause.link == "but" for each in later)
    is_chased = any(each.clause.sense == "ask" or each.is_awaiting for each in later)
    has_amount = any(each.has_amount for each in reference.reports)
    is_new = "something new instead" in place
    whose = f"{'mine' if matter.is_mine else 'theirs'}, {'its person' if reference.has_party else 'nobody'}"
    signs = {
        deed.kind: not is_own,
        f"{deed.kind}, {matter.kind}": not is_own,
        f"another object, {how}": word.text and any(token.start > word.start for token in others),
        "only a message about it": is_topic
        and ((is_a_message and deed.is_a_verb and not others) or is_enclosed),
        "asked for again": has_a_but and is_chased,  # "It came, but the old one: asked for the new."
        f"{'a new' if is_new else 'the'} other object, {how}, {way}": word.text and others,
        f"{family}, {how}, {whose}": True,
        f"nothing like it, {family}": others and not (reference.named or "any document instead" in place),
        "it is enclosed": is_enclosed and not others and way == "the right way",
        f"a figure, {'money' if matter.is_money else 'not money'}": not reference.named and report.has_figure,
        f"an amount, {'a price' if matter.is_money or matter.is_a_price else 'no price'}": has_amount,
        "by myself": report.says("myself") and not matter.is_mine,
        "calls off": report.calls_off,
        "moves": report.puts_off,
        "a day to come": report.is_ahead and not matter.is_settled_by_a_day,
    }
    return [family, way, *(f"{family}, {each}" for each in (matter.kind, how, way)), *shown(signs)]


# Moved


def _new_day(matter: Matter, report: Report) -> date | None:
    due, day = matter.due, report.day_given(matter.due)
    if day is None or day > report.day + FURTHEST:
        return None
    if due and report.day < day < due and report.says("postponed") and report.has_a_bare_weekday:
        return day + timedelta(weeks=(due - day).days // 7 + 1)  # "Pushed to Tuesday" is after its day.
    return day if day > report.day or (report.is_moving and due and due < day) else None


def _moved(reference: Reference, report: Report, day: date) -> list[str]:
    matter, clause, word, reports = reference.matter, report.clause, report.date_word, reference.reports
    when = "a first date" if not matter.due else "later" if day >= matter.due else "sooner"
    cues = [each for each in ("postponed", "moved", "told") if report.says(each)] if word else ["postponed"]
    cue = cues[0] if cues else "an arrow" if clause.link == "arrow" else "no cue"
    role = "a delay" if word is None else word.date.role if word.date else "plain"
    found = [when, cue, role, f"{when}, {'unsaid' if cue == 'no cue' else 'said'}"]
    is_a_cue = clause.verb.is_("change:moved", "change:postponed", "change:told")
    if clause.verb.forms and not (is_a_cue or clause.verb in report.nouns):
        deed, is_own = report.deed_of(clause.verb), _is_own(matter, clause.verb)
        found.append({"past": "in the past", "bare": "an order"}.get(clause.mood, "to come"))
        found.append("its own verb" if is_own else deed.kind if deed.family == "a step" else deed.family)
        if (is_own or deed.is_a_delivery) and cue != "postponed":
            found.append(_way(reference, deed, report, is_own=is_own))
    late = (report.day - matter.due).days if matter.due else None
    is_bare = not (report is reports[0] or reference.foreign(report) or reference.has_event(report))
    nouns = "other nouns" if any(map(reference.foreign, reports)) else "no other noun"
    is_called_off = report.calls_off and not report.says("postponed", "not_before")
    verbs = [deed for deed in report.deeds if deed.is_a_verb and not deed.word.is_("change:postponed")]
    signs = {
        f"nothing says that it moves, {nouns}": not any(each.is_moving for each in reports),
        f"a reason, then its day, {'its person' if reference.has_party else 'nobody'}": is_bare,
        "written as it falls due": late is not None and -1 <= late <= 4,
        f"much later, {'unsaid' if cue == 'no cue' else 'said'}": matter.due
        and day > matter.due + timedelta(weeks=3),
        "not before" if report.says("not_before") else "denied": report.is_denied,
        "not needed that day" if report.says("needless") else "calls off": is_called_off,
        "a little later": matter.due and matter.due < day <= matter.due + timedelta(days=8),
        f"a day would settle it, {cue}": matter.is_settled_by_a_day,
        "an event": reference.has_event(report),
        "somebody is away": report.says("away"),
        "it is done for that day": any(deed.is_a_delivery or _is_own(matter, deed.word) for deed in verbs),
    }
    return [*found, *shown(signs)]


# Cancelled


def _cancelled(reference: Reference, report: Report) -> list[str]:
    is_put_off = report.says("not_before") and report.date_word  # "not needed until Friday"
    if is_put_off or not (found := _way_of_cancelling(reference, report)):
        return []
    is_first = report is reference.reports[0] and reference.scene.is_first
    first = next((index for index, token in enumerate(report.tokens) if token in reference.named), 0)
    is_without = has(report.tokens[:first][-2:], "change:without") and not report.is_awaiting
    # "The Leeds trip is off", for the train to Leeds.
    is_its_occasion = reference.is_in(report) and "not its first thing" in reference.evidence
    signs = {
        "another thing is not needed": "a need has gone" in found
        and not reference.named
        and any(token.start > report.clause.verb.start for token in reference.other_things(report)),
        "a consequence": report.is_a_consequence,
        "so there is none": report.is_a_consequence and report.is_denied and reference.is_in(report),
        "after all": has(reference.scene.tokens, "change:reversal"),
        "awaited": report.is_awaiting,
        "a date": report.date_word,
        "somebody is away": report.says("away"),
        "its occasion is off": "called off" in found and is_its_occasion and reference.has_event(report),
        "it follows from something": reference.is_in(report) and not is_first,
        f"there is none, {'alone' if is_first else 'for a reason'}": is_without,  # "so no slides"
    }
    return [*found, *shown(signs)]


def _way_of_cancelling(reference: Reference, report: Report) -> list[str]:
    matter, clause = reference.matter, report.clause
    deed = report.deed_of(clause.verb) if clause.verb.forms else None
    is_own = deed is not None and _is_own(matter, deed.word)
    is_anothers = clause.subject and clause.subject[0].party not in (None, ME) and reference.is_in(report)
    is_relieved = has(reference.scene.tokens, "change:relieved")
    if matter.is_mine and is_anothers and not report.is_denied and (report.says("takes_over") or is_relieved):
        # To pick up a thing that is owed is to fetch it.
        return ["somebody else has it in hand"] if is_relieved or not reference.has_party else []
    if cues := [
        each for each in report.tokens if each.is_("change:cancelled") and each not in reference.named
    ]:
        # "Dropped at Ann's" hands it over.
        is_handed = any(each.word in cues and each.is_a_verb and each.is_a_delivery for each in report.deeds)
        if not report.calls_off or is_handed or matter.has_verb("end"):
            return []
        return ["a cue", "a need has gone" if report.says("needless") else "called off"]
    if report.is_denied and report.is_awaiting:  # "Still no plan."
        return []
    if report.is_denied:
        tense = {"past": "past", "none": "no verb"}.get(clause.mood, "to come")
        signs = {
            "no more": has(report.tokens, "ne") and any(token.key == "plus" for token in report.tokens),
            f"its deed is denied, {tense}": deed and (is_own or deed.is_a_delivery),
        }
        return ["denied", f"denied, {'a state' if clause.sense == 'state' else tense}", *shown(signs)]
    if report.says("myself"):
        return [f"myself, {'mine' if matter.is_mine else 'theirs'}"]
    has_an_actor = (clause.subject or clause.link == "which") and set(clause.subject).isdisjoint(
        reference.named
    )
    is_the_work = deed and (is_own or deed.kind in ("do", "make") or clause.sense == "take")
    doer = reference.side(deed.doer) if deed else None
    if is_the_work and has_an_actor and reference.is_in(report) and doer != "ower":
        return [f"another does it, {'past' if clause.mood == 'past' else 'to come'}"]
    if deed and deed.kind in ("book", "make", "do") and doer == "owed":
        return [f"whoever was owed sees to it, {'named' if reference.named else 'unnamed'}"]
    if report.says("kept"):
        return ["what was to end is kept" if matter.has_verb("end") else "kept"]
    return ["had elsewhere"] if report.says("elsewhere") else ["over"] if report.says("over") else []
