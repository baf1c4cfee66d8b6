"""The evidence that a clause ends, moves or cancels a matter: a deed that goes the right way, a day to come,
a denial. Each piece has a name, by which `changes.json` weighs it."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal

from obsigate.language.reader.deeds import Deed
from obsigate.language.reader.likeness import is_french, roots, vocabulary
from obsigate.language.reader.matters import Matter
from obsigate.language.reader.mentions import Reference, shown
from obsigate.language.reader.model import ME
from obsigate.language.reader.reports import Report
from obsigate.language.reader.tokens import Token, at, has

Outcome = Literal["done", "moved", "cancelled"]

FURTHEST = timedelta(days=200)  # "Next year" gives no date.
# What logic rules out is not weighed.
_RULED_OUT = {"by somebody else", "to somebody else", "the wrong way", "by myself", "not needed that day"}
_RULED_OUT |= {"a step", "only a message about it", "asked for again"}


def outcomes(mention: Reference, report: Report) -> Iterator[tuple[Outcome, date | None, list[str]]]:
    found: list[tuple[Outcome, date | None, list[str]]] = []
    if mention.names_every_step and not _is_taken_back(mention):
        found += [("done", None, _done(mention, report, deed)) for deed in report.deeds]
    if day := _new_day(mention.matter, report):
        found.append(("moved", day, _moved(mention, report, day)))
    if signs := _cancelled(mention, report):
        found.append(("cancelled", None, signs))
    rest = [
        sign for each in mention.reports if each is not report and found for sign in _beside(mention, each)
    ]
    return ((act, day, [*signs, *rest]) for act, day, signs in found if _RULED_OUT.isdisjoint(signs))


def heir(mention: Reference, report: Report) -> str | None:
    """Who takes on what somebody owed: "Sam takes over from Will", « devis confié à Sam »."""
    matter, tokens = mention.matter, report.tokens
    others = [token for token in mention.strangers if token in tokens]
    cue = next((token for token in tokens if token.is_("change:takes_over", "change:handed_on")), None)
    if not (cue and len(others) == 1 and matter.names) or matter.is_mine or report.is_denied:
        return None
    is_about_it = mention.named or (mention.parties and not any(map(mention.foreign, mention.reports)))
    is_in_place = (others[0].start < cue.start) == cue.is_("change:takes_over")
    return others[0].party if is_about_it and is_in_place else None


def _beside(mention: Reference, report: Report) -> list[str]:
    """What another clause of the sentence says."""
    which, kinds = "its clause" if mention.is_in(report) else "another clause", {d.kind for d in report.deeds}
    signs = {
        f"{which} awaits": report.is_awaiting,
        f"{which} denies": report.is_denied and not report.is_awaiting,
        f"{which} looks ahead": report.is_ahead and not (report.is_denied or report.is_awaiting),
        f"{which} tells of a step": kinds & {"begin", "talk"},
        f"{which} tells of a delivery": kinds & {"give", "receive", "arrive"},
        f"{which} calls off": report.calls_off,
        "another clause has a day": (report.day_given(mention.matter.due) or report.day) > report.day,
        "another clause moves": report.says("moved", "postponed"),
        "another clause says myself": report.says("myself"),
        "another clause has an event": mention.has_event(report),
    }
    return shown(signs)


def _is_own(matter: Matter, word: Token) -> bool:
    """Whether it is the matter's verb, or the verb of its noun."""
    return bool(word.text and (roots(word) & matter.deeds or matter.head in matter.terms_like(word)))


def _way(mention: Reference, deed: Deed, report: Report, *, is_own: bool) -> str:
    """Whether a deed goes from whoever owes it to whoever is owed. A firm or a trade may stand for either."""
    matter, doer = mention.matter, mention.side(deed.doer)
    to, source = ({mention.side(name) for name in names} - {None} for names in (deed.to, deed.source))
    others = "somebody else" if mention.strangers else "some other party"
    if doer == "other" or (matter.people and source == {"other"} and doer != "ower"):
        return f"by {others}"
    if not matter.people:
        before = [token for token in report.tokens if token.start < deed.word.start]
        is_active = not is_french(deed.word) or any(token.key in ("a", "ont") for token in before)
        has_called = is_own and matter.has_verb("call") and is_active and set(before) & set(mention.named)
        has_come = deed.kind in ("receive", "arrive") and not is_own and matter.kind != "a thing to get"
        # "The vet rang", and "the bill came".
        return "the wrong way" if has_called else "perhaps the wrong way" if has_come else "an errand"
    is_for_the_writer = (mention.scene.speaker == ME) != matter.is_mine
    if deed.word.is_("change:thanks") and doer == "ower":
        return "the wrong way"
    is_brought = doer and to and any(token.key == "to" for token in report.tokens)  # "I'll get it to you."
    if deed.kind in ("receive", "hold") and (doer == "owed" or not is_own) and not is_brought:
        is_right = doer == "owed" or (doer is None and is_for_the_writer)
        return "the right way" if is_right else "perhaps the wrong way"
    if not (is_own or deed.is_a_delivery):  # Whoever reads, signs or praises a thing has it.
        return f"done by the {doer}" if doer else "done to its person" if "owed" in to else "no way said"
    if doer == "owed" and deed.kind not in ("arrive", "leave"):
        return "the wrong way"
    if to == {"ower"} and doer != "ower":
        return "the wrong way" if has(report.tokens, "to") else "perhaps the wrong way"
    if "other" in to and "owed" not in to:
        return f"to {others}"
    if deed.kind in ("arrive", "leave") and "owed" not in to:
        if doer and not mention.is_in(report):
            return "only its person moves"
        return "the right way" if is_for_the_writer == (deed.kind == "arrive") else "perhaps the wrong way"
    return "the right way" if doer or to else "no way said"


# Done


def _is_taken_back(mention: Reference) -> bool:
    """ "Sent? No." Or a call that nobody took."""
    last = mention.reports[-1]
    is_denied = has(last.tokens, "not", "change:unreal", "question") and not last.things
    is_missed = mention.matter.has_verb("call") and has(mention.scene.tokens, "change:unanswered")
    return (is_denied and not last.says("cancelled")) or is_missed


def _done(mention: Reference, report: Report, deed: Deed) -> list[str]:
    matter, word, others = mention.matter, deed.word, mention.other_things(report)
    is_own = (deed.is_a_verb and _is_own(matter, word)) or (matter.is_money and deed.kind == "pay")
    is_own |= matter.has_verb("call") and deed.family == "a state" and report.says("talk")  # "call with Ann"
    family, way = "its own verb" if is_own else deed.family, _way(mention, deed, report, is_own=is_own)
    how = "named" if mention.is_in(report) else "unnamed"
    before = at(report.tokens, report.tokens.index(word) - 1) if word.text else None
    follows_its_name = before in (*mention.named, *mention.parties)
    nouns = [token for token in report.core if token.is_content and token not in mention.terms]
    is_a_message = not matter.is_a_contact and (
        has(nouns, "cue:message", "cue:contact") or roots(word) & vocabulary().families["write"]
    )
    is_topic = next(mention.place_of(report)).startswith("only its topic")
    is_enclosed = word.is_("change:enclosed")
    later = mention.reports[mention.reports.index(report) + 1 :]
    has_a_but = any(each.clause.link == "but" for each in later)
    is_chased = any(each.clause.sense == "ask" or each.is_awaiting for each in later)
    is_short = len(mention.scene.tokens) <= 4
    signs = {
        deed.kind: not is_own,
        f"{deed.kind}, {matter.kind}": not is_own,
        f"{'a deed' if deed.is_a_verb else 'a sign'} right after its name": follows_its_name,
        f"another object, {how}": word.text and any(token.start > word.start for token in others),
        f"a message, {how}": is_a_message,
        "only a message about it": is_topic
        and ((is_a_message and deed.is_a_verb and not others) or is_enclosed),
        "asked for again": has_a_but and is_chased,  # "It came, but the old one: asked for the new."
        "it is enclosed": is_enclosed and not others and way == "the right way",
        f"a figure, {'money' if matter.is_money else 'not money'}": not mention.named and report.has_figure,
        "unnamed, very short": is_short and not mention.named,
        "by myself": report.says("myself") and not matter.is_mine,
        "calls off": report.calls_off,
        "moves": report.says("moved", "postponed"),
        "a day to come": report.is_ahead,
        "at last": report.says("at_last"),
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


def _moved(mention: Reference, report: Report, day: date) -> list[str]:
    matter, clause, word, reports = mention.matter, report.clause, report.date_word, mention.reports
    when = "a first date" if not matter.due else "later" if day >= matter.due else "sooner"
    cues = [each for each in ("postponed", "moved", "told") if report.says(each)]
    cue = cues[0] if cues else "an arrow" if clause.link == "arrow" else "no cue"
    role = "a delay" if word is None else word.date.role if word.date else "plain"
    found = [when, cue, role, f"{when}, {'unsaid' if cue == 'no cue' else 'said'}"]
    is_a_cue = clause.verb.is_("change:moved", "change:postponed", "change:told")
    if clause.verb.forms and not (is_a_cue or clause.verb in report.nouns):
        deed, is_own = report.deed_of(clause.verb), _is_own(matter, clause.verb)
        found.append({"past": "in the past", "bare": "an order"}.get(clause.mood, "to come"))
        found.append("its own verb" if is_own else deed.kind if deed.family == "a step" else deed.family)
        found += [_way(mention, deed, report, is_own=is_own)] if is_own or deed.is_a_delivery else []
    late = (report.day - matter.due).days if matter.due else None
    is_bare = not (report is reports[0] or mention.foreign(report) or mention.has_event(report))
    nouns = "other nouns" if any(map(mention.foreign, reports)) else "no other noun"
    is_called_off = report.calls_off and not report.says("postponed", "not_before")
    verbs = [deed for deed in report.deeds if deed.is_a_verb and not deed.word.is_("change:postponed")]
    signs = {
        f"nothing says that it moves, {nouns}": not any(each.is_moving for each in reports),
        f"a reason, then its day, {'its person' if mention.has_party else 'nobody'}": is_bare,
        "only a date": not (report.things or clause.verb.forms),
        "written as it falls due": late is not None and -1 <= late <= 4,
        "much later": matter.due and day > matter.due + timedelta(weeks=3),
        "not before" if report.says("not_before") else "denied": report.is_denied,
        "not needed that day" if report.says("needless") else "calls off": is_called_off,
        "an event": mention.has_event(report),
        "somebody is away": report.says("away"),
        "it is done for that day": any(deed.is_a_delivery or _is_own(matter, deed.word) for deed in verbs),
        "not the last date": any(each.date_word for each in reports[reports.index(report) + 1 :]),
        "its clause has other things": not mention.is_in(report)
        and any(map(mention.other_things, filter(mention.is_in, reports))),
    }
    return [*found, *shown(signs)]


# Cancelled


def _cancelled(mention: Reference, report: Report) -> list[str]:
    is_put_off = report.says("not_before") and report.date_word  # "not needed until Friday"
    if is_put_off or not (found := _way_of_cancelling(mention, report)):
        return []
    is_first = report is mention.reports[0] and mention.scene.is_first
    first = next((index for index, token in enumerate(report.tokens) if token in mention.named), 0)
    is_without = has(report.tokens[:first][-2:], "change:without") and not report.is_awaiting
    # "The Leeds trip is off", for the train to Leeds.
    is_its_occasion = mention.is_in(report) and "not its first thing" in mention.evidence
    signs = {
        "after all": has(mention.scene.tokens, "change:reversal"),
        "awaited": report.is_awaiting,
        "a date": report.date_word,
        "somebody is away": report.says("away"),
        "its occasion is off": "called off" in found and is_its_occasion and mention.has_event(report),
        "it follows from something": mention.is_in(report) and not is_first,
        f"there is none, {'alone' if is_first else 'for a reason'}": is_without,  # "so no slides"
    }
    return [*found, *shown(signs)]


def _way_of_cancelling(mention: Reference, report: Report) -> list[str]:
    matter, clause = mention.matter, report.clause
    deed = report.deed_of(clause.verb) if clause.verb.forms else None
    is_own = deed is not None and _is_own(matter, deed.word)
    is_anothers = clause.subject and clause.subject[0].party not in (None, ME) and mention.is_in(report)
    is_relieved = has(mention.scene.tokens, "change:relieved")
    if matter.is_mine and is_anothers and not report.is_denied and (report.says("takes_over") or is_relieved):
        # To pick up a thing that is owed is to fetch it.
        return ["somebody else has it in hand"] if is_relieved or not mention.has_party else []
    if cues := [each for each in report.tokens if each.is_("change:cancelled") and each not in mention.named]:
        # "Dropped at Ann's" hands it over.
        is_handed = any(each.word in cues and each.is_a_verb and each.is_a_delivery for each in report.deeds)
        if not report.calls_off or is_handed or matter.has_verb("end"):
            return []
        return ["a cue", "a need has gone" if report.says("needless") else "called off"]
    if report.is_denied:
        tense = {"past": "past", "none": "no verb"}.get(clause.mood, "to come")
        signs = {
            "no more": has(report.tokens, "ne") and any(token.key == "plus" for token in report.tokens),
            f"its deed is denied, {tense}": deed and (is_own or deed.is_a_delivery),
        }
        return ["denied", f"denied, {'a state' if clause.sense == 'state' else tense}", *shown(signs)]
    if report.says("myself"):
        return [f"myself, {'mine' if matter.is_mine else 'theirs'}"]
    has_an_actor = clause.subject and set(clause.subject).isdisjoint(mention.named)
    is_the_work = deed and (is_own or deed.kind in ("do", "make") or clause.sense == "take")
    if deed and is_the_work and has_an_actor and mention.is_in(report) and mention.side(deed.doer) != "ower":
        return [f"another does it, {'past' if clause.mood == 'past' else 'to come'}"]
    if report.says("kept"):
        return ["what was to end is kept" if matter.has_verb("end") else "kept"]
    return ["had elsewhere"] if report.says("elsewhere") else []
