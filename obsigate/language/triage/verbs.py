"""Whether a clause opens with something to do: a French infinitive or order, an English bare verb."""

import re
from difflib import get_close_matches

from obsigate.language.common_words import ENGLISH, FRENCH, guess_language
from obsigate.language.text import fold, lexicon
from obsigate.language.triage import english, french
from obsigate.language.triage.clause import Clause

_INFINITIVES = {fold(form): verb for verb, forms in french.IRREGULAR.items() for form in forms.split()}
_ENGLISH_VERBS = english.VERBS | english.NOUNS_TOO
_ENGLISH_SPELLING = re.compile(r"w|k|th|sh|ee[^r]|oo|ea[^u]|ght|ing\b|[^aeiou]y\b|ness\b|[^i]ed\b")
_ENGLISH_IN_ER = lexicon("""
    never ever over under after later better dinner summer paper letter number computer printer proper
    former inner outer bigger longer older corner river silver power butter beer career chapter customer
    user teacher sister daughter soccer september october november december matter offer order answer filter
""")
_NOT_AN_ORDER = re.compile(
    r"\w+(?:ed|ing|ly|[^s]s|est|ful|ous|able|ible|tion|ness|ment|'\w*)|\d.*|.{1,2}|\W.*"
)
_IRREGULAR_PAST = lexicon("""
    ate began bought brought built caught chose did done drank drew drove fell felt flew forgot found gave
    got had heard held kept knew left lent lost made met paid ran rang said sat saw seen sent slept sold
    spent spoke stood taught thought threw told took went woke won wore wrote
""")
_NEVER_A_VERB = lexicon("""
    nice good great funny weird strange odd quite such only even still just almost half both all over under
    near behind beyond inside outside around across along through without within into onto between among
    like hate miss how why where here there now once today tonight yesterday whatever either neither than
    during while since until against toward above below down off out what rather maybe love
""")


def opens_with_action(clause: Clause) -> bool:
    """For a line with no other sign of being a task, so the verb has to be beyond doubt."""
    return (_is_french_action(clause) or _is_english_action(clause)) and not is_remark(clause)


def may_be_verb(clause: Clause) -> bool:
    """After "to" or « de », where a verb is expected."""
    first = clause.word(0)
    if (
        first in _ENGLISH_VERBS
        or first in english.VAGUE
        or is_infinitive(clause)
        or clause.opens("have|not|ne")
    ):
        return True
    is_small = first in ENGLISH or first in FRENCH or first in english.DETERMINERS
    is_english = guess_language(clause.text) != "fr" and clause.text[:1].islower() and len(clause.words) > 1
    return is_english and not is_small and not _NOT_AN_ORDER.fullmatch(first)


def is_infinitive(clause: Clause) -> bool:
    verb = clause.past(french.PRONOUNS).word(0).removeprefix("re-").removeprefix("pre-")
    return bool(re.fullmatch(french.INFINITIVE, verb)) and verb not in french.NOT_VERBS


def is_vague(clause: Clause) -> bool:
    verb = clause.past(french.PRONOUNS).word(0)
    return verb in french.VAGUE or verb in english.VAGUE


def is_remark(clause: Clause) -> bool:
    """« Vieillir, c'est changer », "book clubs are about wine": the opening words are a subject."""
    finite, subordinators = (
        (french.FINITE, french.SUBORDINATORS)
        if is_infinitive(clause) and clause.word(0) not in _ENGLISH_VERBS
        else (english.FINITE, english.SUBORDINATORS)
    )
    main = Clause(
        re.split(r"[(;:–—]| - ", re.sub(r"\[\[.{1,300}?\]\]|[«“\"].{1,200}?[»”\"]", "X", clause.text))[0]
    )
    for before, _ in main.cuts(finite):
        if not before or before.holds(subordinators) or _expects_a_noun(before):
            continue
        # « Appeler le garage, c'est urgent » gives a reason; « Partir, c'est mourir » has no object.
        order, comma, _ = main.text[: len(before.text) + 1].partition(",")
        is_reason = bool(comma) and _has_definite_object(Clause(order))
        return not is_reason and not _has_english_object(before)
    return False


def _expects_a_noun(before: Clause) -> bool:
    last = before.words[-1]
    return last in french.DETERMINERS or last in ("the", "a", "to", "de", "d'", "en", "pour", "avec", "faire")


def _has_definite_object(clause: Clause) -> bool:
    named = any(word[0].isupper() for word in clause.text.split()[1:])
    return named or clause.holds("le|la|les|l'|mon|ma|mes|au") or clause.word(0) in _ENGLISH_VERBS


def _has_english_object(clause: Clause) -> bool:
    """In "check the oven is off", the second verb belongs to what is checked."""
    return clause.opens("check|confirm|verify|ensure|make sure|tell|let") and clause.word(1) != "ins"


def as_infinitive(clause: Clause) -> Clause:
    """« mette à jour » gives « mettre à jour ». For a clause known to open with a conjugated verb."""
    verb = clause.past(french.PRONOUNS) or clause
    written = verb.text.split(" ")[0]
    folded = fold(written)
    if is_infinitive(clause) or not (folded in _INFINITIVES or re.fullmatch(r"\w{2,}ez?", folded)):
        return clause
    regular = (
        re.sub("(?<=..[^aeio])isse$", "ir", written) if folded not in ("glisse", "esquisse") else written
    )
    infinitive = _INFINITIVES.get(folded) or re.sub("ez?$", "er", regular)
    return Clause(clause.text[: -len(verb.text)] + infinitive + verb.text[len(written) :])


def is_french_order(clause: Clause) -> bool:
    """« Appelle le garage », but not « commande du client »."""
    verb, following = clause.word(0), clause.word(1)
    is_known = verb in _INFINITIVES or verb.removesuffix("z") in french.ORDERS
    if not is_known or re.match(r"\w+ée?\b", clause.text) or guess_language(clause.text) == "en":
        return False
    if verb in ("demande", "telephone", "dis") and following == "a":
        return not is_infinitive(clause.past(f"{verb} a"))
    if verb in ("va", "aille"):
        return is_infinitive(clause.part(len(verb)))
    if verb in ("achete", "rachete", "prends", "appelle", "rappelle", "envoie", "ecris", "reponds", "ajoute"):
        return bool(following)
    return following in french.DETERMINERS - {"du", "des"} and verb not in ("sorte", "voie", "regle", "offre")


def _is_french_action(clause: Clause) -> bool:
    first = clause.word(0)
    if is_french_order(clause):
        return True
    if first in ("le", "la", "les", "l'", "leur", "en", "tout"):
        return _is_pronoun_and_verb(clause)
    if not is_infinitive(clause):
        return False
    language = guess_language(clause.text)
    looks_english = first in _ENGLISH_IN_ER or _ENGLISH_SPELLING.search(clause.plain[: len(first)])
    if language == "en" or (language is None and looks_english):
        return False
    return first not in french.MEALS and not _is_french_subject(clause)


def _is_french_subject(clause: Clause) -> bool:
    """« Ranger, une manie », « cuisiner calme les nerfs »: the infinitive is what the line is about."""
    if clause.opens(r"\w+(?=,)|\w+ (?:ou|comme)|(?:lever|coucher) (?:de|du)"):
        return not (is_infinitive(clause.part(len(clause.word(0)))) and _has_definite_object(clause))
    words = clause.words[:8]
    for at, (before, word, after) in enumerate(zip(words, words[1:], words[2:], strict=False), 1):
        if re.fullmatch(french.SUBORDINATORS, word) or word in ("et", "pour", "puis"):
            break
        # Between a word that takes no noun and an article stands a verb, unless it ends a recipient.
        is_free = before not in FRENCH and word not in FRENCH and f" {word} {after}" in clause.plain
        looks_conjugated = word.endswith(("it", "out", "end")) or (
            word.endswith("e") and not {"a", "au", "aux"} & set(words[:at])
        )
        is_plain = not (is_infinitive(Clause(word)) or word in ("vite", "ensuite", "suite", "juste", "meme"))
        is_object = after in ("le", "la", "les", "l'", "un", "une", "beaucoup", "moins")
        is_common = not re.search(r"\s[A-ZÉ]", clause.text[: clause.plain.find(word) + 1])
        if is_free and looks_conjugated and is_plain and is_object and is_common:
            return True
    return False


def _is_pronoun_and_verb(clause: Clause) -> bool:
    """« Les relancer », but not « le boulanger » or « le dîner »."""
    verb = clause.word(1)
    return verb in map(fold, french.IRREGULAR) or (verb.endswith("r") and verb[:-1] in french.ORDERS)


def _is_english_action(clause: Clause) -> bool:
    first, second = clause.word(0), clause.word(1)
    if not (second and clause.text[: len(first)].isascii()) or guess_language(clause.text) == "fr":
        return False
    if clause.opens("let(?: \\S+){1,3} know|say (?:thanks|thank you|sorry|yes|no|happy birthday) to"):
        return True
    if first in ("do", "have"):
        is_chore = first == "do" and not re.fullmatch(
            r"i|you|we|they|people|not|it|\w+s(?<!taxes)(?<!dishes)", second
        )
        return is_chore or clause.opens("have (?:the|my|our)(?: \\w+){1,3} \\w+ed|have a look")
    if clause.opens(english.NOT_ORDERS):
        return False
    if second == "and" and first in _ENGLISH_VERBS:
        return clause.word(2) in _ENGLISH_VERBS and clause.word(3) in english.DETERMINERS
    if _is_english_verb(first):
        return second not in ("of", "from", "no") or clause.opens("(?:unsubscribe|withdraw|collect) from")
    has_object = second in english.DETERMINERS
    if first in english.NOUNS_TOO:
        return has_object or second in english.PARTICLES or _is_bare_object(clause)
    if first in ENGLISH or first in _IRREGULAR_PAST | _NEVER_A_VERB or _NOT_AN_ORDER.fullmatch(first):
        return False
    # An unknown word just before "the" can hardly be anything but a verb.
    is_glued = clause.plain.startswith(f"{first} {second}")
    takes_object = second in ("the", "my", "our") or clause.opens(r"\w+ (?:up|out|off) (?:the|my|our)")
    return is_glued and (takes_object or _is_misspelt_verb(first))


def _is_english_verb(word: str) -> bool:
    derived = re.fullmatch(english.DERIVED, word)
    if word in english.VERBS or not derived or word in english.NOUNS_TOO:
        return word in english.VERBS
    is_noun = word in (
        "exercise",
        "surprise",
        "promise",
        "sunrise",
        "noise",
        "paradise",
        "otherwise",
        "spotify",
    )
    return derived["base"] in _ENGLISH_VERBS if derived["base"] else not is_noun


def _is_bare_object(clause: Clause) -> bool:
    """ "Order coffee filters" and "talk to Tom", but not "order of things" or "walk in the rain"."""
    first, second = clause.words[:2]
    if not clause.plain.startswith(f"{first} "):
        return False
    if clause.opens("(?:stop|drop|swing) by"):
        return True
    if second in ("to", "for", "with", "on", "in", "about"):
        return clause.opens(
            "(?:talk|drive|head|nip|pop|return|switch|upgrade) to"
            "|(?:search|shop|pack|file|study|vote|plan|rsvp|budget) for"
            "|(?:check|sync) (?:with|on|in|for)|(?:work|comment|start) on|(?:hand|plug|log|sign|turn|mail) in"
            "|(?:call|email|text|phone|ring) about|rsvp"
        )
    is_link = second in ("of", "from", "at", "as", "and", "or", "by", "vs", "versus", "without", "today")
    is_topic = (
        clause.holds("ideas?|recommendations?|thoughts|vibes|culture|theory|balance")
        and len(clause.words) < 6
    )
    is_told = second.endswith("ed") and clause.word(2) in ("", *ENGLISH, "again", "early", "late", "a")
    # "Paint dries slowly", "water finds its level".
    is_told |= clause.opens(r"\w+ \w+[^s]s (?:its|itself|us|(?!urgent|quick|week|dai|month|ear|on|ju)\w+ly)")
    return not (is_link or is_topic or is_told or (second.endswith("ly") and not clause.word(2)))


def _is_misspelt_verb(word: str) -> bool:
    """A letter dropped or two swapped, as in "chek": a changed letter makes another word too often."""
    for verb in get_close_matches(word, _ENGLISH_VERBS, 3, 0.8) if len(word) > 3 else []:
        dropped = any(verb[:at] + verb[at + 1 :] == word for at in range(2, len(verb) - 1))
        if dropped or (sorted(verb) == sorted(word) and verb[0] == word[0]):
            return True
    return False
