"""A commitment, as jotted in a note, in words that can be sent to the person who owes it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal
from unicodedata import normalize

from obsigate.base.i18n import Catalogue, Language
from obsigate.language.reader.requests import AT_LEISURE
from obsigate.language.reader.tokens import Token, at, has, tokenize
from obsigate.language.text import guess_language, lexicon, words
from obsigate.vault.escape import plain_text

# Asides, tags and emoji are for the user alone.
_PRIVATE = re.compile(r"\([^()]*\)|(?<!\w)#[^\W\d][\w/-]*|[^\w\s.,:;'’&+/%€$£°#@-]| [-–—]+ .*|;.*")
_WORD = re.compile(r"(?<![\w'’/&+-])(?:w/|[^\W\d_]+|[+&])(?![\w'’/&+-])")
_HELPERS = lexicon("doit devait devrait va will must should to 'll")
_MODALS = lexicon("can could will would should")
# "Ask Ann to…" is the user's note to themselves, and has no place in the draft.
_ASKING = re.compile(
    r"(?i:ask|tell|remind|chase|nudge) (?:[A-ZÀ-Þ]\S+ ){1,3}(?:(?P<to>to)|about|for|on|re:?) (?=\S)"
    r"|(?i:relancer) (?:[A-ZÀ-Þ]\S+ ){1,3}(?:pour|pr|sur) (?=\S)"
    r"|(?i:demander?|réclamer|récupérer) (?:à (?:[A-ZÀ-Þ]\S+ ){1,3})?"
    r"(?:(?P<de>de |d['’])|(?=(?:les?|la|une?|des|ses?|son|sa) |l['’]))"
)
_FETCHED = re.compile(r"(?i:get |collect )?(?P<thing>.+?)(?: back)? (?:from|chez|auprès de) (?P<name>.+)")
_GIVEN_TO_ME = lexicon(
    "envoyer renvoyer transmettre adresser retourner rendre donner communiquer rapporter ramener rembourser"
)
_NEVER_NOUNS = lexicon(
    "send resend confirm provide prepare bring give deliver approve submit finalise finalize"
)
_POSSESSIVES = {"son": "ton", "sa": "ta", "ses": "tes"}


@dataclass(frozen=True)
class Phrasing:
    """An `action` follows "could you", and a `thing` "about". A `label` fits no sentence: it is quoted."""

    form: Literal["action", "thing", "label"]
    words: str
    title: str  # for a subject line; empty if no thing is named


def phrased(text: str, language: Language, person: str = "", *, familiar: bool) -> Phrasing:
    """In the user's words, "my" is the user and "his" is the other person."""
    text = _without_name(normalize("NFC", plain_text(text)), person)
    text = " ".join(_PRIVATE.sub("", text).split()).strip(" .,:") or text
    is_a_thing = False
    if asked := _ASKING.match(text):
        text, is_a_thing = text[asked.end() :], not (asked["to"] or asked["de"])
    text = AT_LEISURE.sub("", text).removesuffix(" asap")  # The draft has polite words of its own.
    if (fetched := _FETCHED.fullmatch(text)) and set(words(fetched["name"])) <= set(words(person)):
        text, is_a_thing = fetched["thing"], True
    written_in = guess_language(text) or language
    shorthand = dict(pair.split("=") for pair in Catalogue(written_in)("followups.shorthand").split(", "))
    text = _WORD.sub(lambda word: shorthand.get(word[0], word[0]), text)
    tokens, found = tokenize(text, None, written_in)
    if found.language != language or not tokens:
        return Phrasing("label", text, text)

    def said(part: Sequence[Token]) -> str:
        """The words of these tokens, as said to that person."""
        words = text[: part[-1].end] if part else ""
        for token in reversed(part):
            following = at(tokens, tokens.index(token) + 1)
            if yours := _addressed(token, following, language, familiar):
                gap = " " if token.key.endswith("'") and not yours.endswith("'") else ""
                words = words[: token.start] + yours + gap + words[token.end :]
        return words[at(part, 0).start :].replace("'", "’")

    start = next(
        (n for n, token in enumerate(tokens) if not (token.is_("he", "adverb") or token.key in _HELPERS)), 0
    )
    verb = next((n for n in range(start, len(tokens)) if not _is_pronoun(tokens, n)), start)
    rest = tokens[verb + 1 :]
    goes_on = any(
        at(rest, n - 1).is_("and", "comma") and (t.forms or t.is_("he") or _is_pronoun(rest, n))
        for n, t in enumerate(rest)
    )
    quoted = text if language == "fr" and at(tokens, verb).forms else said(tokens)  # « voit sa banque »
    label = Phrasing("label", quoted, quoted)
    if not is_a_thing and (infinitive := _infinitive(tokens, verb, language)):
        thing = list(dropwhile(lambda token: not token.is_content and not token.is_("article"), rest))
        if infinitive == "owe" and thing:
            return Phrasing("thing", said(thing), said(thing))
        speaks_of_them = any(t.is_("he") and at(rest, n + 1).key not in _MODALS for n, t in enumerate(rest))
        if speaks_of_them or (goes_on and infinitive != tokens[verb].text.lower()):
            return label
        pronouns = said(tokens[start:verb]).lower().strip()
        if not pronouns and infinitive in _GIVEN_TO_ME and not has(rest, "to"):
            pronouns = "m’" if infinitive[0] in "ae" else "me"
        action = f"{pronouns}{'' if pronouns.endswith('’') else ' '}{infinitive} {said(rest)}".strip()
        return Phrasing("action", action, "" if has(rest, "if", "he") else said(thing))
    if goes_on or has(tokens[:start], "he"):
        return label
    thing_said = said(tokens[start:])
    is_numbered = language == "en" and len(rest) == 1 and rest[0].text.isdigit()  # "invoice 4411"
    if at(tokens, start).is_("article") or (is_numbered and tokens[start].is_content):
        return Phrasing("thing", thing_said[0].lower() + thing_said[1:], thing_said)
    if language == "en" and (is_a_thing or _is_a_bare_noun(tokens[start:])):
        noun = tokens[start]
        is_common = noun.text.istitle() and (noun.forms or noun.tags != {"word"} or not rest)
        lowered = thing_said[0].lower() + thing_said[1:] if is_common else thing_said
        return Phrasing("thing", f"the {lowered}", thing_said)
    return label


def _is_a_bare_noun(tokens: Sequence[Token]) -> bool:
    """Whether "the" fits before it: "signed NDA" and "report on Q3", but not "fix login" or "Jo's deck"."""
    first, second = at(tokens, 0), at(tokens, 1)
    may_be_a_verb = any(form.tense not in ("participle", "past") for form in first.forms)
    is_a_phrase = not has(tokens, "i", "we", "you", "he", "me", "it", "colon") and second.key != "'s"
    is_followed_as_a_noun = not second.text or second.is_("of", "for") or second.key == "on"
    is_a_word = first.is_content or first.text in ("£", "$", "€")
    return is_a_phrase and is_a_word and (not may_be_a_verb or is_followed_as_a_noun)


def _is_pronoun(tokens: Sequence[Token], index: int) -> bool:
    """Before a French verb. « Le » and « la » may be articles, so they do not count."""
    return tokens[index].is_("clitic") and not tokens[index].is_("article")


def _infinitive(tokens: Sequence[Token], index: int, language: Language) -> str | None:
    """None unless the word is plainly a verb: "report on Q3" and « livre de comptes » start with nouns."""
    word, before, after = at(tokens, index), at(tokens, index - 1), at(tokens, index + 1)
    has_object = after.is_("article", "me", "it", "particle") and not after.is_("of")
    is_led = index > 0 and not before.is_("adverb")
    is_verb = is_led or has_object or after.key in ("des", "du") or word.key in _NEVER_NOUNS
    tenses = ("infinitive", "present", "future", *(["gerund"] if has_object else []))
    forms = [form for form in word.forms if form.tense in tenses]
    if language == "fr" and any(form.tense == "infinitive" for form in forms):
        return word.text.lower()
    if forms:
        return (
            forms[0].lemma
            if is_verb and (has_object or before.is_("clitic") or not word.is_("plain"))
            else None
        )
    ending = (
        word.key.endswith(("er", "ir")) if language == "fr" else not word.key.endswith(("s", "ed", "ing"))
    )
    return (
        word.text.lower()
        if is_verb and ending and word.tags == {"word"} and word.text[1:].islower()
        else None
    )


def _addressed(token: Token, following: Token, language: Language, familiar: bool) -> str | None:
    """What a word that means the other person becomes, when they are spoken to."""
    if language == "en":
        if token.is_("he") and following.key in _MODALS:
            return "you"
        is_possessive = token.key in ("his", "their") or (token.key == "her" and following.is_content)
        return "your" if is_possessive else None
    if token.key in ("se", "s'"):
        return token.key.replace("s", "t") if familiar else "vous"
    if token.key in ("leur", "leurs"):
        return "vos" if token.key == "leurs" else "votre"
    yours = _POSSESSIVES.get(token.key)
    return yours and (yours if familiar else "vos" if yours == "tes" else "votre")


def _without_name(text: str, name: str) -> str:
    """A typed line may start with the person: "Karim will send the lease", "[[Karim]]: the lease"."""
    said, theirs = plain_text(text).split(), set(words(name))
    rest = list(dropwhile(lambda word: "'" not in word and theirs.issuperset(words(word)), said))
    return " ".join(rest) if rest and len(rest) < len(said) and said[0][0].isupper() else text
