"""The words before "I'll send it" that say what "it" is."""

from collections.abc import Iterator
from typing import NamedTuple

from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.sentence import Sentence, stem

_REACH = 8  # sentences


class Context(NamedTuple):
    """Words said before a pronoun, which may hold what it stands for."""

    text: str
    topic: frozenset[str]
    sentence: Sentence

    @property
    def names_a_thing(self) -> bool:
        articles = self.sentence.grammar["{article}"].finditer(self.sentence.marked)
        return any(self.topic & self.sentence.topic(each.end(), each.end() + 12) for each in articles)


def contexts(act: Act) -> Iterator[Context]:
    """The nearest first."""
    sentence: Sentence | None = act.sentence
    while (
        sentence
        and act.sentence.turn - sentence.turn <= 3
        and act.sentence.number - sentence.number <= _REACH
    ):
        end = act.start if sentence is act.sentence else len(sentence.text)
        if topic := sentence.topic(0, end):
            lead = sentence.grammar["{lead}"].match(sentence.marked)
            context = Context(
                sentence.text[lead.end() if lead else 0 : end].strip(" ,.;:!?"), topic, sentence
            )
            if context.names_a_thing or not sentence.grammar["{aside_remark}"].search(
                sentence.marked, 0, end
            ):
                yield context
        sentence = sentence.previous


def antecedent(act: Act, floor: int = -1) -> Context | None:
    """The nearest words that name a thing of the right number, rather than an excuse or a remark.

    Up to sentence number `floor`, the talk was of another action.
    """
    found, sentence = list(contexts(act)), act.sentence
    if found and found[0].sentence.grammar[r"{lead}{asking}\b"].match(found[0].sentence.marked):
        return found[0]
    if (on_its_line := [each for each in found if each.sentence.turn == sentence.turn]) and sentence.typed:
        return on_its_line[-1 if sentence.form == "item" else 0]
    is_plural = bool(sentence.grammar[r"\b{plural_pronoun}\b"].search(sentence.marked, act.start, act.end))

    def unfitness(context: Context) -> int:
        said, grammar = context.sentence, context.sentence.grammar
        agrees = said.says("plural_noun") if is_plural else context.names_a_thing
        is_aside = said.is_conditional or grammar["{lead}{it_again}"].match(said.marked)
        if said is sentence:
            goes_on = bool(grammar[r"\b{pronoun}\b"].search(said.marked, 0, act.start))
        else:
            goes_on = said.points_back and not said.has_a_subject
        vagueness = 0 if agrees else 1 if context.names_a_thing else 4
        return vagueness + 2 * (bool(is_aside) + goes_on + (said.number < floor)) + sentence.turn - said.turn

    return min(found, key=unfitness, default=None)


def is_vague(act: Act) -> bool:
    """ "Send it", « déposer la demande », « Chrysanthèmes : Fatou commande »."""
    if act.points_back or _follows_its_subject(act):
        return act.points_back or len(act.objects) < 2
    general = {stem(word) for word in act.sentence.grammar.words("general")}
    named = act.sentence.person_in(act.end - len(act.text), act.end)
    return act.objects <= general and named in (None, act.owner)


def in_context(act: Act, nearest: Context | None, floor: int) -> str:
    """An action's words, and if they do not say enough, its antecedent and what brought the matter up."""
    if not (nearest or _says_little(act)):
        return act.text
    said = sorted(filter(None, {_opener(act, floor), nearest}), key=lambda each: each.sentence.number)
    grammar, words = act.sentence.grammar, " … ".join(each.text for each in said)
    if not words or not (act.topic or grammar["{article}"].search(act.text.partition(" ")[2])):
        return words or act.text
    return f"{act.text} (« {words} »)" if grammar.language == "fr" else f"{act.text} (“{words}”)"


def _follows_its_subject(act: Act) -> bool:
    context = next(contexts(act), None) if act.sentence.typed else None
    return context is not None and context.sentence.turn == act.sentence.turn


def _says_little(act: Act) -> bool:
    """ "Apply for renewal", "walk round and take them", "have a fix"."""
    sentence, grammar, size = act.sentence, act.sentence.grammar, len(act.objects)
    is_named = bool(sentence.things & act.objects)
    if grammar[r"\b{pronoun}\b(?! {article})"].search(sentence.marked, act.start, act.end):
        return not is_named or size < 3
    if sentence.typed and sentence.opens and not _follows_its_subject(act):
        return False
    if grammar[r"\b{unspecified}\b"].search(sentence.marked, act.body, act.end):
        return size < 2
    return not is_named and size < 3


def _opener(act: Act, floor: int) -> Context | None:
    """The question that was being answered, or else the first words on the matter."""
    sentence, opener = act.sentence, None
    for each in contexts(act):
        said, turns = each.sentence, sentence.turn - each.sentence.turn
        if said.number <= floor or (sentence.typed and turns > (opener is None)):
            break
        if each.names_a_thing or sentence.typed:
            if opener and turns > 1 and not said.is_question:
                break
            opener = each
            if said.is_question:
                break
    return opener
