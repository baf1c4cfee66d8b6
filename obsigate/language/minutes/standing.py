"""How far a clause can be trusted to be an action.

A `firm` one stands unless it is refused, a `tentative` one needs a yes, and an `echo` can only repeat or take
over an action that came up earlier.
"""

import re
from typing import Literal

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.cues import Cue
from obsigate.language.minutes.parties import Role
from obsigate.language.minutes.sentence import flatten
from obsigate.language.minutes.verbs import Verb, is_idle, participle_at

Standing = Literal["firm", "tentative", "echo"]

# The present mostly describes. It promises with a date, or with a verb that is hardly used otherwise.
_PRESENT = ("present", "ongoing", "call_present", "imperative")


def standing(act: Act, cue: Cue, role: Role, start: int) -> Standing | None:
    if cue.name == "imperative" and act.sentence.is_question and not act.sentence.says("request_tag"):
        return None
    is_work_due = act.is_work and act.due is not None and act.due.role == "deadline"
    if (role == "unknown" and not is_work_due) or (cue.verb and _is_mere_talk(act, cue.verb, start)):
        return None
    if _is_no_promise(act, cue):
        return None
    found = _with_verb(act, cue, cue.verb, role, start) if cue.verb else _without_verb(act, cue, role)
    if found in (None, "echo") or cue.name.startswith("call") or (cue.name == "take" and not cue.who):
        return found
    if act.kind == "request":
        is_clear = (act.due and (act.owner or cue.name != "imperative")) or (
            act.owner and cue.name != "imperative" and (not cue.verb or cue.verb.is_known)
        )
        return found if is_clear else "tentative"
    if _is_asked(act):
        return "tentative" if act.kind == "commit" else None
    return found


def _is_asked(act: Act) -> bool:
    """The question mark of a tag, as in "…, okay?", is not the clause's own."""
    return act.sentence.is_question and not act.sentence.marked[act.end :].strip(" ?!P,")


def _is_no_promise(act: Act, cue: Cue) -> bool:
    """A quotation in notes; news; « j'annule, … »; a conditional that does not report a promise."""
    marked, grammar = act.sentence.marked, act.sentence.grammar
    if act.sentence.typed and marked.startswith(("«", "“")):
        return True
    if cue.name in _PRESENT and grammar["{just_saying}"].search(marked):
        return True
    if act.due or not cue.verb:
        return False
    if cue.name == "future" and marked.endswith("ait", 0, cue.verb.end):
        return not grammar["{reporting}"].search(marked, 0, cue.start)
    return marked.startswith(",", cue.verb.end) and bool(grammar["{drop}"].match(marked, cue.start))


def _is_mere_talk(act: Act, verb: Verb, start: int) -> bool:
    """A state, an opinion, a denial, or something done there and then."""
    sentence, grammar = act.sentence, act.sentence.grammar
    if grammar[r" ?{denial}\b"].match(sentence.marked, verb.end):
        return True
    if act.due and verb.is_in("when_dated"):
        return False
    said = (
        sentence.marked[start : verb.start].lstrip()
        + flatten(verb.infinitive)
        + sentence.marked[verb.end : act.end]
    )
    return is_idle(verb, sentence, start) or bool(
        grammar["{my_diary}" if act.due else "{in_the_room}|{my_diary}"].search(said)
    )


def _with_verb(act: Act, cue: Cue, verb: Verb, role: Role, start: int) -> Standing | None:
    marked, grammar = act.sentence.marked, act.sentence.grammar
    has_object = bool(act.objects or act.points_back or "P" in marked[verb.end : act.end])
    is_work, is_errand = has_object and verb.is_known, has_object and verb.is_in("errands")
    is_a_choice = (
        role == "we"
        and not is_errand
        and any(grammar[name].match(marked, cue.start) for name in (r"\b{leaning}", r"\b{chosen}"))
    )
    if role == "stranger" and not (is_errand or (is_work and act.due)):
        return None
    if cue.name == "meant":
        return "tentative" if is_work else "echo"
    if cue.name in _PRESENT:
        stands = not is_a_choice and _present_promises(act, cue, verb, role, start, is_work)
    elif cue.name == "suggest":
        stands = is_errand or (is_work and role == "we" and bool(act.due) and not is_a_choice)
    elif cue.name == "can":
        is_work = is_work or verb.is_in("errands") or (verb.is_work and bool(act.due))
        is_an_offer = verb.is_work and "could" not in marked[cue.start : cue.end]
        is_sure = act.due or is_an_offer or act.points_back
        stands = is_work and ((role == "i" and bool(is_sure)) or (role == "named" and bool(act.due)))
    elif cue.name in ("will", "future") and role == "we":
        stands = not is_a_choice and (is_errand or (is_work and bool(act.due)))
    elif cue.name in ("will", "future") and role == "you":
        stands = is_work and bool(
            _is_asked(act) or act.due or grammar["{duty}"].search(marked, cue.start, cue.end)
        )
    elif role == "we" and grammar["{advice}"].search(marked, cue.start, cue.end):
        stands = is_work and not verb.is_in("choices")
    else:
        stands = has_object or bool(act.due)
    if cue.name == "can" and role == "i" and act.objects and not stands:
        return "tentative" if act.sentence.grammar[" {article}"].match(marked, verb.end) else "echo"
    awaits_a_yes = (cue.name == "call_present" and is_work) or (
        cue.name == "present" and role == "you" and _is_asked(act) and act.sentence.says("for_me")
    )
    return "firm" if stands else "tentative" if awaits_a_yes else "echo"


def _present_promises(act: Act, cue: Cue, verb: Verb, role: Role, start: int, is_work: bool) -> bool:
    if re.match(r"\W*\d\d?[:h]\d\d ", act.sentence.text):  # a line of a timeline
        return False
    if act.due:
        is_noted = act.sentence.typed and role == "named" and bool(act.objects or act.points_back)
        return verb.is_known or role == "i" or is_noted or (act.due.role == "deadline" and role != "we")
    if cue.name == "ongoing" and act.sentence.typed and role == "named":
        return is_work and (verb.is_work or act.points_back)
    is_urgent = act.sentence.typed and any(
        each.day is None and each.role != "other" for each in act.sentence.dates
    )
    if (
        is_urgent
        or act.kind == "request"
        or (
            act.kind == "commit"
            and verb.is_in("light")
            and act.sentence.grammar[r"\b{in_the_end}\b"].search(act.sentence.marked)
        )
    ):
        return is_work
    is_for_someone = role == "i" and bool(
        act.sentence.grammar[r"\b{to_you}"].search(act.sentence.marked, start, verb.start)
    )
    is_noted = role == "named" and act.sentence.typed and not (act.points_back and verb.is_in("judging"))
    is_mine = ((role == "i" or is_noted) and verb.is_in("my_errands") and bool(act.objects)) or (
        is_noted and act.points_back
    )
    return (
        is_work
        and (role != "we" or cue.name == "call_present")
        and (verb.is_in("errands") or is_for_someone or is_mine)
    )


def _without_verb(act: Act, cue: Cue, role: Role) -> Standing | None:
    sentence = act.sentence
    if cue.participle:
        verb = participle_at(sentence, *cue.participle)
        if (
            verb is None
            or (verb.is_in("idle", "not_pending") and not act.due)
            or sentence.grammar["{not_pending}"].search(sentence.marked, 0, cue.end)
        ):
            return None
        if cue.name == "passive" and not act.topic:
            return None  # "It will be done" is a yes.
        if cue.name == "passive":
            return (
                "firm"
                if verb.is_in("errands", "my_errands")
                or (verb.is_known and act.due and act.due.role == "deadline")
                else None
            )
        is_plain = cue.name == "pending" and not sentence.grammar["{advice}"].search(
            sentence.marked, cue.start, cue.end
        )
        return "firm" if verb.is_known or is_plain else None
    is_only_me = cue.name == "take" and sentence.grammar["{only_me}"].fullmatch(sentence.marked)
    if is_only_me and not (
        sentence.answers and sentence.answers.is_question and not sentence.answers.is_past
    ):
        return "echo"
    if (role == "we" and cue.who) or (role == "stranger" and cue.name != "charge"):
        return "echo"
    is_new_work = cue.name != "given" or sentence.grammar["{entrusted}"].search(
        sentence.marked, cue.start, cue.end
    )
    return "firm" if is_new_work else "echo"
