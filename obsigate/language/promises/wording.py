"""A debt's action and deadline, in the writer's own words."""

from dataclasses import replace
from datetime import date

from obsigate.language.dates import DateMention, find_deadline
from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt
from obsigate.language.promises.tokens import Word, at, has


def deadline(clause: Clause, today: date) -> DateMention | None:
    """With offsets in the clause's sentence."""
    aside = _other_dates(clause)
    shares_verb = (
        clause.previous is not None and clause.group is not None and clause.group is clause.previous.group
    )
    own = [*clause.rest, *clause.tail] if shares_verb else clause.words
    words = [word for word in own if word not in aside and word not in clause.subject]
    dates = [word for word in words if word.date]
    if not dates:
        return None
    start, end = min(word.start for word in words), max(word.end for word in words)
    found = find_deadline(clause.sentence[start:end], today, clause.lexicon.language)
    if found is None or found.day is None:
        return None
    found = replace(found, start=found.start + start, end=found.end + start)
    return found if any(word.start < found.end and found.start < word.end for word in dates) else None


def _other_dates(clause: Clause) -> list[Word]:
    """Those of "call Ann to plan Saturday", "tickets for the 24th" and « de mon absence jeudi »."""
    words, purpose = clause.rest, infinitive_in(clause, "purpose")[1]

    def is_other(index: int, word: Word) -> bool:
        before = at(words, index - 1)
        if word.date and word.date.role == "deadline":
            return word.is_("due") and before.is_("booking", "attendance")
        form = None if before.form("present") or word.is_("due") else before.form("participle")
        if form and (word.is_("elapsed") or "origin" in clause.lexicon.kinds(form.lemma)):
            return True  # « le devis reçu ce matin », « le livre prêté en mars »
        if word.is_("due") or before.is_("attendance"):
            return before.is_("booking", "attendance")
        dates_an_event = before.is_("event") and has(
            words[max(0, index - 4) : index], "of", "about", "for", "until"
        )
        return dates_an_event or (purpose is not None and word in purpose.rest)

    return [word for n, word in enumerate(words) if word.date and is_other(n, word)]


def action(debt: Debt, antecedent: str) -> str:
    """An infinitive and its object, or a thing. `antecedent` stands in for "it"."""
    clause = debt.clause
    verb = _infinitive(clause) if debt.is_deed else ""
    has_pronoun = roles.has_pronoun_object(clause) and not has(debt.omitted, "thing")
    # « Le devis que Marie doit m'envoyer ».
    has_pronoun |= (
        clause.link == "that"
        and clause.sense == "give"
        and not (clause.frame or roles.direct_object(clause, debt.omitted))
        and bool(antecedent)
    )
    has_object = has_pronoun or bool(roles.direct_object(clause, debt.omitted))
    # "Call Ann back" and "let Ann know" need their person; "send Ann the deck" does not.
    keeps_person = verb and not has_pronoun and (clause.sense == "reach" or verb == "have" or not has_object)
    kept = _trimmed([word for word in _without_asides(clause) if keeps_person or word not in debt.omitted])
    if not verb and has(kept[:-1][:1], "on", "for", "of", "about", "to") and not kept[0].is_("determiner"):
        del kept[0]
    if has_pronoun or not (verb or kept):
        if antecedent:
            return _joined(verb, *_around_pronoun(kept, clause, antecedent))
        if not verb or not has(kept, "thing"):
            return _written(clause.words, clause)
    after = clause.next
    if verb and not has_object and after and after.link in ("that", "if", "which"):
        # « Dire si le poste est validé ».
        return _joined(
            verb, _written(kept, clause), clause.sentence[clause.words[-1].end : after.words[-1].end]
        )
    return _joined(verb, _written(kept, clause))


def _infinitive(clause: Clause) -> str:
    if not clause.is_("pronominal"):
        return clause.lemma
    return ("s'" if clause.lemma[0] in "aeiou" else "se ") + clause.lemma


def _around_pronoun(words: list[Word], clause: Clause, antecedent: str) -> list[str]:
    """The antecedent goes where "it" was, or after the verbs: « faire suivre le glossaire »."""
    place = next(
        (n for n, word in enumerate(words[:3]) if word.is_("thing") and not word.is_("clitic")), None
    )
    if place is not None:
        return [_written(words[:place], clause), antecedent, _written(words[place + 1 :], clause)]
    place = 1 if at(words, 0).form("infinitive") else 0
    return [_written(words[:place], clause), antecedent, _written(words[place:], clause)]


def _joined(*parts: str) -> str:
    return " ".join(" ".join(parts).split())


def thing_in(clause: Clause) -> str:
    """What a later "it" may stand for."""
    role = roles.recipient(clause)
    phrase = roles.direct_object(clause, role.words if role else ())
    if has(clause.subject, "deliverable"):
        phrase = clause.subject
    elif not has(phrase[:1], "determiner", "name") and not any(
        word.text[:1].isdigit() for word in phrase[:1]
    ):
        phrase = _noun_phrase(clause.rest)
    text = _written(_trimmed(phrase), clause)
    return text[0].lower() + text[1:] if text and has(phrase[:1], "determiner") else text


def _noun_phrase(words: list[Word]) -> list[Word]:
    """The first thing that can be handed over, from its article on."""
    end = next((index + 1 for index, word in enumerate(words) if word.is_("deliverable")), 0)
    while end and at(words, end).is_("deliverable"):
        end += 1
    articles = [
        n for n in range(max(0, end - 4), end) if words[n].is_("determiner") and not words[n].is_("of")
    ]
    return words[articles[-1] if articles else max(0, end - 1) : end]


def _without_asides(clause: Clause) -> list[Word]:
    words, kept_dates = clause.rest, _other_dates(clause)
    return [
        word
        for index, word in enumerate(words)
        if word in kept_dates
        or (at(words, index - 1).is_("determiner") and not word.date)
        or not (word.is_("adverb", "hashtag") or (word.date and word.date.role != "other"))
    ]


def _trimmed(words: list[Word]) -> list[Word]:
    while words and words[-1].is_("preposition", "and", "until"):
        words = words[:-1]
    return words


def _written(words: list[Word], clause: Clause) -> str:
    text = ""
    for index, word in enumerate(words):
        before = at(words, index - 1)
        if index == 0 or word.start != before.start:
            written = word.text if word.is_("name") else clause.sentence[word.start : word.end]
            if word.start == 0 and written.istitle() and word.is_("deliverable", "determiner"):
                written = written.lower()
            text += ("" if word.start == before.end else " ") + written
    return " ".join(text.split())
