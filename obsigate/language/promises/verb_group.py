"""A verb with its helpers, pronouns and negation: « ne va pas me le rendre », "was supposed to send"."""

from dataclasses import dataclass, field
from enum import Enum, auto

from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.morphology import Form
from obsigate.language.promises.tokens import Word, at, has, skip


class Mood(Enum):
    BARE = auto()  # send
    PRESENT = auto()  # sends
    ONGOING = auto()  # is sending
    FUTURE = auto()  # will send
    DUTY = auto()  # must send
    ABLE = auto()  # can send
    WOULD = auto()  # would send, was going to send
    SHOULD = auto()  # should send
    WAS_DUE = auto()  # was supposed to send
    IMPERFECT = auto()  # was sending
    PAST = auto()  # sent
    UNSURE = auto()  # might send, hopes to send


_MOOD_OF_TENSE = {
    "infinitive": Mood.BARE,
    "present": Mood.PRESENT,
    "subjunctive": Mood.PRESENT,
    "gerund": Mood.ONGOING,
    "future": Mood.FUTURE,
    "conditional": Mood.WOULD,
    "imperfect": Mood.IMPERFECT,
    "past": Mood.PAST,
    "participle": Mood.PAST,
}
_NOW = (Mood.BARE, Mood.PRESENT, Mood.ONGOING, Mood.FUTURE, Mood.DUTY)
# The mood that a helper gives to the next verb, from its own. Anything else is unsure.
_GIVES = {
    "future": dict.fromkeys(_NOW, Mood.FUTURE) | {Mood.WOULD: Mood.WOULD, Mood.IMPERFECT: Mood.WOULD},
    "duty": dict.fromkeys(_NOW, Mood.DUTY) | {Mood.WOULD: Mood.SHOULD, Mood.IMPERFECT: Mood.WAS_DUE},
    "remember": {Mood.BARE: Mood.DUTY, Mood.DUTY: Mood.DUTY},
    "able": {Mood.PRESENT: Mood.ABLE, Mood.FUTURE: Mood.ABLE, Mood.SHOULD: Mood.SHOULD},
    "polite": {Mood.FUTURE: Mood.FUTURE},
    "plain": {mood: mood for mood in Mood},
}
FINITE = ("future", "present", "conditional", "imperfect", "past", "subjunctive")
_WITHOUT_SUBJECT = (
    "infinitive",
    "gerund",
    "future",
    "conditional",
    "participle",
    "present",
    "imperfect",
    "past",
)
ASIDES = ("adverb", "negation", "hedge", "habit", "date")


@dataclass
class VerbGroup:
    verb: Word
    lemma: str
    mood: Mood
    end: int  # the index of the first word after the verb
    words: list[Word] = field(default_factory=list)
    clitics: list[Word] = field(default_factory=list)
    third_person: bool = False
    impersonal: bool = False  # « il faut », « il me reste à »
    negated: bool = False
    passive: bool = False


def verb_at(words: list[Word], index: int, lexicon: Lexicon, *, expected: bool) -> int | None:
    """Where the verb is, if a verb group starts at `index`. Where one is `expected`, any word may be it."""
    position = index
    while (word := at(words, position)).is_("clitic", *ASIDES) and not word.is_("set_verb"):
        expected |= word.is_("clitic") and not word.is_("determiner", "preposition", "subject")
        position += 1
    is_content = not word.tags - {"deliverable", "event", "common", "stranger"}
    if expected and is_content and not word.forms:
        word.forms = lexicon.guess(word.text.lower())
    return position if word.forms and word.text.lower() != "du" else None


def read_group(
    words: list[Word], start: int, index: int, lexicon: Lexicon, *, has_subject: bool
) -> VerbGroup:
    """The group that starts at `start` and has its first verb at `index`."""
    verb = words[index]
    clitics = [word for word in words[start:index] if word.is_("clitic")]
    form = (
        verb.form(*(FINITE if has_subject or clitics else ()))
        or verb.form(*_WITHOUT_SUBJECT)
        or verb.forms[0]
    )
    if not has_subject and form.tense == "participle" and _helped(words, index, form, lexicon):
        form = form._replace(tense="present")  # "supposed to send"
    group = VerbGroup(verb, form.lemma, _MOOD_OF_TENSE[form.tense], index + 1, clitics=clitics)
    group.third_person = form.third_person and all(
        each.third_person for each in verb.forms if each.tense == form.tense
    )
    group.negated = has(words[start:index], "negation")
    while step := _helped(words, group.end - 1, form, lexicon):
        kind, index, form = step
        _follow(group, kind, words[group.end : index], form)
        group.verb, group.lemma, group.end = words[index], form.lemma, index + 1
    group.negated |= has(words[group.end : skip(words, group.end, *ASIDES)], "negation")
    group.negated |= at(words, group.end).is_("no")
    group.words = words[start : group.end]
    return group


def _helped(words: list[Word], index: int, helper: Form, lexicon: Lexicon) -> tuple[str, int, Form] | None:
    """How the verb at `index` leads to another: the kind of help, then that verb's place and form."""
    kinds = lexicon.helps(helper.lemma)
    if not kinds:
        return None
    start = skip(words, index + 1, *ASIDES)
    marked = at(words, start).is_("infinitive")
    is_modal = words[index].is_("set_verb") or lexicon.language == "fr" or "plain" in kinds
    is_auxiliary = bool(kinds & {"have", "be"})
    expected = marked or (is_modal or is_auxiliary)
    position = verb_at(words, start + marked, lexicon, expected=expected)
    if position is None:
        return None
    verb = words[position]
    if is_auxiliary and not marked:
        form = None if has(words[start:position], "clitic") else verb.form("gerund", "participle")
        return form and ("have" if "have" in kinds else "be", position, form)
    # « Je vais lui envoyé » is a common slip.
    form = verb.form("infinitive") or (verb.form("participle") if verb.text.endswith("é") else None)
    if form is None or not (marked or is_modal):
        return None
    if helper.lemma == "venir" and marked:
        return "have", position, form  # « je viens de l'envoyer »
    if helper.lemma == "go" and helper.tense != "gerund":
        return "plain", position, form
    return min(kinds - {"have", "be"}, default="duty"), position, form


def _follow(group: VerbGroup, kind: str, between: list[Word], form: Form) -> None:
    group.negated |= has(between, "negation")
    group.impersonal |= group.lemma in ("falloir", "rester", "behove")
    if kind == "have":
        is_duty = form.lemma == "get" and group.mood is Mood.PRESENT
        group.mood = (
            Mood.PRESENT if is_duty else Mood.PAST if group.mood in (*_NOW, Mood.IMPERFECT) else Mood.UNSURE
        )
        group.mood = Mood.PRESENT if form.lemma == "be" and group.mood is Mood.PAST else group.mood
    elif kind == "be":
        _follow_be(group, form)
    else:
        group.clitics = [word for word in between if word.is_("clitic")] or (
            group.clitics if kind == "plain" else []
        )
        group.passive = False
        if kind == "fail" and group.negated and group.mood is not Mood.PAST:
            group.mood, group.negated = Mood.DUTY, False
        elif kind == "fail" and not group.negated and group.mood is Mood.PAST:
            group.negated = True
        else:
            group.mood = _GIVES.get(kind, {}).get(group.mood, Mood.UNSURE)


def _follow_be(group: VerbGroup, form: Form) -> None:
    group.passive = form.tense == "participle" and not has(group.clitics, "reflexive")
    if group.mood is Mood.PAST:
        group.mood = Mood.IMPERFECT
    elif group.mood in (Mood.PRESENT, Mood.BARE):
        group.mood = Mood.ONGOING if form.tense == "gerund" else Mood.PRESENT
