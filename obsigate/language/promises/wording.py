"""A debt's action and deadline, in the writer's own words."""

from dataclasses import replace
from datetime import date

from obsigate.language.dates import DateMention, find_deadline
from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt
from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.tokens import Word, at, has


def deadline(debt: Debt, sentence: str, today: date, lexicon: Lexicon) -> DateMention | None:
    clause = debt.clause
    # "Call Ann to plan Saturday": the purpose has dates of its own.
    before, purpose = infinitive_in(clause, lexicon, "purpose") or (clause.rest, None)
    aside = [word for word in purpose.rest if word.date and word.date.role != "deadline"] if purpose else []
    words = [word for word in clause.words if word not in aside and word not in clause.subject]
    dates = [word for word in words if word.date]
    if not dates or not debt.dated:
        return None
    start = min(word.start for word in words)
    found = find_deadline(sentence[start : max(word.end for word in words)], today, lexicon.language)
    if found is None or found.day is None:
        return None
    found = replace(found, start=found.start + start, end=found.end + start)
    return found if any(word.start < found.end and found.start < word.end for word in dates) else None


def action(debt: Debt, sentence: str, antecedent: str) -> str:
    """An infinitive and its object, or a thing. `antecedent` stands in for "it"."""
    clause = debt.clause
    kept = _trimmed([word for word in clause.rest if word not in debt.omitted and not _is_aside(word)])
    verb = clause.group.lemma if clause.group and debt.is_deed else ""
    if verb and not roles.direct_object(clause, debt.omitted) and not roles.has_pronoun_object(clause):
        # "Call Ann back" says more than "call back".
        kept = _trimmed([word for word in clause.rest if not _is_aside(word) and not word.is_("object")])
    if not verb:
        while kept and kept[0].is_("on", "for", "of") and not kept[0].is_("determiner"):
            del kept[0]
    text = _written(kept, sentence)
    if antecedent and (roles.has_pronoun_object(clause) or not (verb or text)):
        pronoun = next((word for word in kept[:3] if word.is_("thing") and not word.is_("clitic")), None)
        text = f"{antecedent} {_written([word for word in kept if word is not pronoun], sentence)}"
    return f"{verb} {text}".strip() or _written(clause.words, sentence)


def thing_in(clause: Clause, sentence: str) -> str:
    """What a later "it" may stand for."""
    role = roles.recipient(clause)
    phrase = roles.direct_object(clause, role.words if role else ())
    if has(clause.subject, "deliverable"):
        phrase = clause.subject
    elif not phrase and has(clause.rest, "deliverable"):
        index = next(n for n, word in enumerate(clause.rest) if word.is_("deliverable"))
        phrase = clause.rest[index - at(clause.rest, index - 1).is_("determiner") : index + 1]
    elif not has(phrase, "determiner", "deliverable", "genitive"):
        phrase = []
    text = _written(_trimmed(phrase), sentence)
    return text[0].lower() + text[1:] if phrase and text and phrase[0].is_("determiner") else text


def _is_aside(word: Word) -> bool:
    return word.is_("adverb", "hashtag") or (word.date is not None and word.date.role != "other")


def _trimmed(words: list[Word]) -> list[Word]:
    while words and words[-1].is_("preposition", "and", "until"):
        words = words[:-1]
    return words


def _written(words: list[Word], sentence: str) -> str:
    text = ""
    for index, word in enumerate(words):
        before = at(words, index - 1)
        if index == 0 or word.start != before.start:
            text += ("" if word.start == before.end else " ") + sentence[word.start : word.end]
    return " ".join(text.split())
