"""Finding where a subject ends and its verb begins."""

from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.tokens import Word, at, has, skip
from obsigate.language.promises.verb_group import ASIDES, FINITE, verb_at

OPENERS = (*ASIDES, "hashtag", "sign", "quotation")
_NOUNS = ("deliverable", "event", "common", "stranger")


def opening_verb(words: list[Word], lexicon: Lexicon, *, expected: bool) -> int | None:
    """The verb of a clause whose subject is left out: "promised Ann…", « lui envoyer… »."""
    start = next((n for n, word in enumerate(words) if word.forms or not word.is_(*OPENERS)), len(words))
    first, second = at(words, start), at(words, start + 1)
    if first.is_("subject") and first.is_("clitic"):
        # « …et vous confirme cela »: the ending shows that « vous » is no subject.
        position = verb_at(words, start, lexicon, expected=True)
        return (
            None
            if position is None or words[position].key.endswith(("ons", "ez", "mes", "tes"))
            else position
        )
    if first.is_("subject") or (first.is_("determiner") and not expected and not second.is_("clitic")):
        is_noun = second.is_(*_NOUNS) or not first.is_("clitic")
        return start + 1 if second.form("infinitive") and not is_noun else None
    position = verb_at(words, start, lexicon, expected=expected)
    if position is None:
        return None
    verb, after = words[position], at(words, position + 1)
    if verb.is_(*_NOUNS) and position == start and not verb.is_("set_verb"):
        # "Call Ann", against "call with Ann".
        return (
            position if after.is_("name", "object", "determiner", "thing") and not after.is_("of") else None
        )
    return None if verb.is_("preposition") and not after.form("participle") else position


def verb_after(words: list[Word], index: int, lexicon: Lexicon) -> int | None:
    """The conjugated verb whose subject ends at `index`."""
    word, before = words[index], at(words, index - 1)
    is_pronoun = word.is_("subject") and not before.is_("preposition")
    if not is_pronoun and word.is_("determiner", "preposition", "genitive", "clitic", *ASIDES):
        return None
    if before.is_("infinitive") and word.form("infinitive"):
        return None
    # « Marie peaufine le devis »: between a name and an article, a word is a verb.
    is_framed = (
        word.is_("known") and index == 0 and at(words, index + 2).is_("determiner", "clitic", "object")
    )
    position = verb_at(words, index + 1, lexicon, expected=is_pronoun or is_framed)
    if position is None or not _is_verb(words, position):
        return None
    verb, between = words[position], words[index + 1 : position]
    if is_pronoun or verb.is_("set_verb"):
        return position
    if has(between, "subject") and verb.key.endswith(("ons", "ez")):
        return None  # the subject is « nous » or « vous »
    is_leaving = word.is_("deliverable") and lexicon.sense(verb.forms[0].lemma, ()) == "arrive"
    is_for_me = word.is_("name") and has(between, "first")
    if verb.is_("deliverable", "event") and not (is_leaving or is_for_me):
        return None
    if word.is_("name") and verb.form("participle", "gerund"):
        return position
    if word.is_("deliverable") and verb.form("participle") and not verb.form("past"):
        # « Réponse promise à Marie » is a clause; « le contrat signé » is only a subject.
        is_clause = lexicon.sense(verb.forms[0].lemma, ()) in ("pledge", "await", "owe")
        return position if is_clause or between else None
    return position if verb.form(*FINITE) and (word.is_("plural") or not verb.form("infinitive")) else None


def opens_clause(words: list[Word], index: int, lexicon: Lexicon) -> bool:
    """Whether a subject and its conjugated verb start here, in the middle of a sentence."""
    word = at(words, index)
    if not word.is_("subject", "name"):
        # "Ann said the report will be ready".
        end = skip(words, index + 1, "deliverable")
        has_verb = at(words, end).key in ("will", "would", "'ll", "is", "are") and lexicon.language == "en"
        return (
            has_verb
            and not at(words, index - 1).is_("preposition")
            and word.is_("determiner")
            and end > index + 1
        )
    is_only_subject = word.is_("subject") and not word.is_("object", "clitic", "thing")
    position = verb_at(words, index + 1, lexicon, expected=is_only_subject)
    if position is None or is_only_subject:
        return position is not None
    verb, between = words[position], words[index + 1 : position]
    if (
        not verb.form(*FINITE)
        or has(between, "determiner", "date", "preposition")
        or not _is_verb(words, position)
    ):
        return False
    if word.is_("clitic"):
        return verb.key.endswith(("ons", "ez"))
    if verb.is_("set_verb"):
        return True
    # "Send Ann revised figures", "keep Ann posted".
    is_adjective = (
        verb.form("participle")
        and not has(between, "clitic")
        and not at(words, position + 1).is_("object", "determiner", "subject", "infinitive")
        and lexicon.sense(verb.forms[0].lemma, ()) != "pledge"
    )
    return not (verb.form("infinitive") or verb.is_("deliverable", "event") or is_adjective)


def _is_verb(words: list[Word], index: int) -> bool:
    """Tells "Ann's sending" from "Ann's notes", and « Marie a promis » from « le devis a Marie »."""
    word, after = words[index], at(words, skip(words, index + 1, *ASIDES))
    if word.is_("genitive"):
        is_verbal = after.is_("set_verb", "infinitive") or after.form("gerund", "participle")
        is_noun = after.is_("deliverable", "event") or at(words, index + 2).is_("deliverable")
        return at(words, index - 1).is_("subject") or bool(is_verbal and not is_noun)
    return word.key != "a" or not after.is_("name")
