"""An owner or a date stands only if it was plainly given, and nothing said afterwards may have changed it.

People take work off each other and move dates in endless ways, so no wording is relied on here. It is enough
that a sentence may be about the action, and brings in another person or another date.
"""

from collections.abc import Mapping

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.drift import Drift
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.revisions import revise
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.sequels import weigh_sequel
from obsigate.language.minutes.strays import weigh_stray_change
from obsigate.language.minutes.subjects import Heard, Subject, Subjects


def cast_doubts(meeting: Mapping[Sentence, Heard]) -> None:
    subjects, drift = Subjects(), Drift()
    for sentence, heard in meeting.items():
        if sentence.section not in ("aside", "attendees"):
            subject = subjects.of(sentence, heard)
            if heard or subject.named or subject.implied:
                revise(sentence, heard, subject)
                _weigh_what_it_gives(sentence, heard, subject)
                drift.weigh(sentence, heard, subject)
                _weigh_what_it_may_change(sentence, heard, subject)
            if recent := subjects.recent(sentence):
                weigh_sequel(sentence, heard, recent)
                weigh_stray_change(sentence, heard, subject, recent)


def _weigh_what_it_gives(sentence: Sentence, heard: Heard, subject: Subject) -> None:
    for entry, acts in heard.items():
        is_guessed = not _is_plainly_about(entry, sentence, subject)
        is_unnamed = entry.opened is not sentence and entry not in subject.named
        reach = 2 if entry.owner == entry.opened.speaker else 1  # turns: it may go away and come back
        is_late = is_unnamed and not entry.was_asked and sentence.turn - entry.opened.turn > reach
        is_unsure = is_guessed or is_late or (is_unnamed and _is_passed_on_by_a_third(entry, sentence))
        if (is_unsure and sentence in entry.changed_hands) or (
            entry.owner_said is sentence and _has_a_rival(entry, sentence, heard)
        ):
            entry.owner_doubt = sentence
        is_guessed = is_guessed or (
            entry.opened is not sentence and _may_date_another(entry, sentence, is_unnamed)
        )
        if (is_guessed and sentence in entry.moved) or (
            entry.due_said is sentence and any(act.due is entry.due and _is_loose(act, heard) for act in acts)
        ):
            entry.due_doubt = sentence


def _is_plainly_about(entry: Entry, sentence: Sentence, subject: Subject) -> bool:
    """Whoever is asked may give a reason before they answer, and so may whoever steps in."""
    is_elsewhere = sentence.typed and not sentence.voice and sentence.turn > entry.opened.turn
    if (
        is_elsewhere
        and entry not in subject.named
        and sentence.topic(0, max(sentence.text.find(":"), 0))
        and not sentence.says("returning")
    ):
        return False  # a line with a label of its own
    is_answer = entry.was_asked and sentence.turn - entry.opened.turn <= 2
    is_alone = entry in subject.named or len(subject.implied) < 2
    return entry.opened is sentence or (entry in subject.plain and is_alone) or is_answer


def _is_passed_on_by_a_third(entry: Entry, sentence: Sentence) -> bool:
    """Work that someone took on, given away by somebody else with no word that says so."""
    is_a_third = sentence.voice is not None and sentence.speaker not in (entry.owner, entry.opened.speaker)
    is_plain = entry.owner == entry.opened.speaker or sentence.goes_back or sentence.says("instead")
    return is_a_third and not (entry.was_asked or is_plain)


def _may_date_another(entry: Entry, sentence: Sentence, is_unnamed: bool) -> bool:
    is_a_bystander = sentence.voice is not None and sentence.speaker not in (
        entry.owner,
        entry.opened.speaker,
    )
    others = sentence.topic() - entry.topic
    if not is_unnamed:  # One word in common may be chance.
        return is_a_bystander and len(others) > 2
    return is_a_bystander or len(others) > 2 or bool(sentence.has_a_subject and others & sentence.things)


def _has_a_rival(entry: Entry, sentence: Sentence, heard: Heard) -> bool:
    if entry.owner not in sentence.people:
        return False
    is_restated = entry.opened is not sentence and sentence not in entry.changed_hands
    if is_restated and entry.owner in sentence.spoken_of and sentence.says("in_the_end", "not_them"):
        return True
    stated = max(sum(each.opened is sentence for each in heard), 1)
    is_crowded = len(sentence.people) + (len(sentence.coming_dates) > stated) > stated + 1
    return is_crowded or sentence.says("either_of_them")


def _is_loose(act: Act, heard: Heard) -> bool:
    """Whether its date may belong to something else in the sentence, or has been taken back there."""
    sentence, due = act.sentence, act.due
    if due is None:
        return False
    grammar, marked = sentence.grammar, sentence.marked
    used = {each.due.day for acts in heard.values() for each in acts if each.due}
    later = [each for each in sentence.coming_dates if each.start > due.start and each.day not in used]
    is_firm = due.role == "deadline" and not sentence.says(
        "not_then", "second_thought", "delay", "in_the_end"
    )
    if any(each.start - due.end < 5 or (each.day and each.role != "other" and not is_firm) for each in later):
        return True
    if grammar["{taking_back}"].match(marked, due.end) or (
        sentence.says("day_number") and sentence.says("not_then")
    ):
        return True
    if (
        act.kind == "date"
        and sentence.is_question
        and len(sentence.topic(0, act.start)) > 0
        and not act.objects
    ):
        return True
    if act.kind == "date" or due.start < act.body:
        return False
    before, opening = marked[act.start : due.start], sentence.flat[due.start : due.end].split()[0]
    if opening in ("for", "pour") and not before.endswith(", ") and grammar[r"\b{booking}"].search(before):
        return True
    if opening == "for" and grammar[r" {an_event}\b"].match(marked, due.end):
        return True
    is_by = due.role == "deadline" and (before.endswith(", ") or opening not in ("due", "pour"))
    if grammar["{another_matter}"].search(before) or (
        opening == "due" and grammar["{article}{noun} $"].search(before) and act.verb
    ):
        return True
    return not is_by and bool(grammar["{another_clause}"].search(marked, act.body, due.start))


def _weigh_what_it_may_change(sentence: Sentence, heard: Heard, subject: Subject) -> None:
    earlier = [each for each in heard if each.opened is not sentence]
    is_understood = any(each.is_solid for each in earlier) and all(
        _is_plainly_about(each, sentence, subject) for each in earlier
    )
    entries = [
        each for each in (*subject.named, *heard, *([] if is_understood else subject.implied)) if each.kept
    ]
    if entries and sentence.is_past:  # Minutes tell a change in the past tense too.
        is_history = any(each.past for each in sentence.dates)
        entries = [each for each in entries if not is_history and _is_brought_back(each, sentence)]
    if not entries:
        return
    is_recap = _is_recap(sentence, subject.named)
    for entry in entries:
        is_later = sentence.number > entry.owner_said.number and not (is_recap or entry.owner_doubt)
        if is_later and entry.owner and _may_change_hands(entry, sentence, subject, heard):
            entry.owner_doubt = sentence
            _drop_restatements(entry, sentence, heard)
        is_later = sentence.number > entry.due_said.number and not entry.due_doubt
        if is_later and _may_move(entry, sentence, subject, entry in heard):
            entry.due_doubt = sentence


def _is_brought_back(entry: Entry, sentence: Sentence) -> bool:
    """Whether its object is named again, once the talk had moved on."""
    things = sentence.topic() if sentence.typed else sentence.things
    return sentence.turn > entry.opened.turn + 1 and bool(things & entry.objects)


def _drop_restatements(entry: Entry, sentence: Sentence, heard: Heard) -> None:
    """« Je le publie à ta place » is the same action, whose card will quote it."""
    for each in heard:
        is_same = sentence.says("in_the_end") or (each.verbs & entry.verbs and each.objects & entry.objects)
        if each.opened is sentence and is_same:
            each.kept = False


def _is_recap(sentence: Sentence, named: list[Entry]) -> bool:
    """Several actions, each just after its owner's name, or each just before it."""
    if len(named) < 2 or len(sentence.people) < 2:
        return False
    around = {each: sentence.people_around(each.topic | each.occasion) for each in named}
    return any(all(each.owner in (around[each][side], sentence.speaker) for each in named) for side in (0, 1))


def _may_change_hands(entry: Entry, sentence: Sentence, subject: Subject, heard: Heard) -> bool:
    is_named = entry in subject.named
    refers = is_named or sentence.points_back
    is_bare = len(sentence.topic() - entry.topic) <= 2 * subject.reopened
    people = sentence.people if refers else sentence.spoken_of if len(sentence.topic()) < 3 else []
    if is_named and sentence.previous and sentence.previous.turn == sentence.turn and sentence.says("he"):
        people = [*people, *sentence.previous.people]
    if is_named:
        people = [*people, *(act.owner for acts in heard.values() for act in acts if act.owner and act.firm)]
    if any(each != entry.owner for each in people) or sentence.says("someone_else"):
        return True
    if (
        is_named
        and _is_brought_back(entry, sentence)
        and entry not in heard
        and sentence.says("another_doer")
    ):
        return True
    if entry.owner in (sentence.speaker, *sentence.people) and sentence.says("letting_go", "not_them"):
        return True
    if sentence.voice and sentence.speaker == entry.owner:
        is_unable = (refers or is_bare) and not sentence.dates and sentence.says("inability")
        return is_unable or (refers and sentence.involves("yourself"))
    return (refers or is_bare) and sentence.involves("me_too" if is_named else "myself")


def _may_move(entry: Entry, sentence: Sentence, subject: Subject, is_heard: bool) -> bool:
    if entry.due is None:
        return False
    days, others = {each.day for each in sentence.coming_dates}, len(sentence.topic() - entry.topic)
    is_named, is_theirs = entry in subject.named, entry.owner in (sentence.speaker, *sentence.people)
    if is_named and not is_heard and _is_brought_back(entry, sentence):
        others_days = {each.day for each in sentence.dates if not each.past} - {entry.due.day}
        if sentence.says("timing") or (sentence.typed and others_days and len(subject.named) < 2):
            return True
    if sentence.says("away"):
        return is_theirs and (entry.due.day in days or (is_named and any(days)))
    if entry.due.day in days and (
        sentence.says("not_then", "second_thought") or (is_theirs and others and not (is_named or is_heard))
    ):
        return True
    is_reply = (
        sentence.turn == entry.due_said.turn + 1 and entry.owner == sentence.speaker != entry.due_said.speaker
    )
    if (
        is_reply
        and sentence.voice
        and sentence not in entry.changed_hands
        and sentence.says("reluctance", "but")
        and (others < 4 or is_heard)
    ):
        return True
    is_new = bool(days - {each.due.day for each in (entry, *subject.named) if each.due})
    is_about_it = is_named or others <= 1 + (is_theirs or sentence.points_back) + subject.reopened
    is_about_it |= entry.owner_doubt is not None and sentence.turn - entry.owner_doubt.turn <= 2
    if sentence.says("delay"):
        return is_about_it or is_new
    return is_about_it and (is_new or sentence.says("day_number"))
