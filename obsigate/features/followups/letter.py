"""The words of a follow-up, from the recorded facts and the user's template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

from obsigate.base.i18n import LANGUAGES, Catalogue, Language
from obsigate.core import edits
from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.features.commitments import Commitment
from obsigate.features.mail import Thread, says_tu, style_of, thread_of
from obsigate.language.masking import mask
from obsigate.language.names import is_title, name_key, name_parts, names_a_thing
from obsigate.language.reader.tokens import Token, at, has, tokenize
from obsigate.language.reader.wording import turned
from obsigate.language.text import fold, guess_language, lexicon, words
from obsigate.vault.escape import plain_text

_LANGUAGE_KEYS = ("language", "langue", "lang")
_LANGUAGES: dict[str, Language] = {"fr": "fr", "en": "en", "an": "en"}  # français, French, anglais…
_REGISTER_KEYS = lexicon("tutoiement tutoyer tu registre register ton tone formality")
_FAMILIAR = lexicon("true oui yes tu familier familiar informel informal casual")
_CLOSE = lexicon("ami amie amis copain copine famille friend friends family")
_RELATION_KEYS = lexicon("tags tag relation relationship lien role categories")
_REPLY = re.compile(r"re ?:", re.IGNORECASE)
_SECTION = re.compile(r"^#{1,6} +(.*)\n", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}")


def thread_for(ws: Workspace, commitment: Commitment) -> Thread | None:
    """None once the commitment names somebody else: the exchange is not theirs to see."""
    thread = thread_of(ws, commitment.card_id)
    if thread is None:
        return None
    ids = [person.id for id in thread.person_ids if (person := people.get(ws, id))]
    same = commitment.person_id in ids if ids else name_key(commitment.person) == name_key(thread.person)
    return thread if same else None


def write(ws: Workspace, commitment: Commitment, *, again: bool) -> tuple[str, str]:
    """A subject and a body."""
    thread, card = thread_for(ws, commitment), ws.store[Card].get(commitment.card_id)
    language, familiar = _style(ws, commitment, thread, (card and card.origin_quote) or "")
    is_theirs = commitment.source == "connector" and card and not card.data.keys() & {"turned", "variant"}
    noted = turned(commitment.text, by_user=False) if is_theirs else commitment.text
    matter = (
        phrased(noted, language, familiar=familiar) if noted else Phrasing("label", *[commitment.text] * 2)
    )
    t, register = Catalogue(language), f"followups.{'familiar' if familiar else 'formal'}"
    day = t.day(commitment.due, weekday=True) if commitment.due else ""
    sentences = [
        t(f"{register}.again") if again else "",
        t(f"{register}.{matter.form}", what=matter.words),
        t("followups.noted", day=day) if day else "",
        t(f"{register}.question") if matter.form != "action" else "",
    ]
    fields = {"name": _called(commitment), "what": matter.title, "day": day, "me": ws.settings.me.name or ""}
    fields["request"] = " ".join(filter(None, sentences))
    text = _PLACEHOLDER.sub(lambda found: fields.get(found[1], found[0]), _template(ws, language, familiar))
    # A line with a contact detail would reach the reader as dots.
    lines = [line.replace(" ,", ",").rstrip() for line in text.splitlines() if mask(line) == line]
    return mask(reply_subject(thread) or t("followups.about", what=matter.title)), "\n".join(lines).strip()


def reply_subject(thread: Thread | None) -> str | None:
    if thread is None or not thread.subject:
        return None
    return thread.subject if _REPLY.match(thread.subject) else f"Re: {thread.subject}"


def template_path(ws: Workspace) -> str | None:
    """The note may be anywhere in the vault, under its name in either language."""
    names = (
        Catalogue(language)("followups.template.name") for language in (ws.settings.language, *LANGUAGES)
    )
    return next(filter(None, (ws.index.resolve(name, "") for name in names)), None)


def offer_template(ws: Workspace) -> None:
    """Once, with the first follow-up. If the user deletes the note, the usual texts apply."""
    if ws.store.recall("followups:template") or template_path(ws):
        return
    ws.store.remember("followups:template", True)
    sections = [
        f"## {t(f'followups.{register}.title')}\n\n{t.entry(f'followups.{register}.template')}"
        for t in map(Catalogue, sorted(LANGUAGES, key=lambda each: each != ws.settings.language))
        for register in ("formal", "familiar")
    ]
    path = "/".join(filter(None, (ws.settings.folder, f"{ws.t('followups.template.name')}.md")))
    edits.create(ws, path, "\n\n".join([ws.t.entry("followups.template.hint"), *sections]) + "\n")


def _template(ws: Workspace, language: Language, familiar: bool) -> str:
    t, register = Catalogue(language), f"followups.{'familiar' if familiar else 'formal'}"
    path = template_path(ws)
    parts = _SECTION.split(ws.vault.text(path).replace("\r\n", "\n"))[1:] if path else []
    sections = {
        tuple(words(title)): text.strip() for title, text in zip(parts[::2], parts[1::2], strict=True)
    }
    return sections.get(tuple(words(t(f"{register}.title")))) or str(t.entry(f"{register}.template"))


def _called(commitment: Commitment) -> str:
    """Their first name, when the name plainly has one."""
    first, *rest = plain_text(commitment.person).split() or [""]
    if first[:1].islower() or has(tokenize(first)[0], "role"):  # "the plumber", "Landlord"
        return ""
    if rest and rest[0] in ("from", "at", "chez"):
        return first
    parts = name_parts(" ".join([first, *rest]))
    is_plain = len(parts) == 2 and not is_title(first) and parts[0].istitle() and parts[0][-1].isalpha()
    return parts[0] if is_plain and not names_a_thing(" ".join(parts)) else " ".join([first, *rest])


def _style(ws: Workspace, commitment: Commitment, thread: Thread | None, quote: str) -> tuple[Language, bool]:
    """The language, and whether to say « tu »: as their note, else their mail, else the source shows."""
    person, mail = people.get(ws, commitment.person_id), style_of(ws, commitment.person_id)
    note = ws.index.note(person.path) if person and person.path else None
    stated = {fold(key): words(str(value)) for key, value in (note.properties.items() if note else ())}
    languages: list[Language | None] = [
        *(_LANGUAGES.get(word[:2]) for key in _LANGUAGE_KEYS for word in stated.get(key, [])[:1]),
        thread.language if thread else None,
        mail.language if mail else None,
        guess_language(f"{commitment.text} {quote}"),
    ]
    registers = [
        *(not _FAMILIAR.isdisjoint(said) for key, said in stated.items() if key in _REGISTER_KEYS and said),
        mail and mail.familiar,
        thread and thread.familiar,
        says_tu(quote),
        any(not _CLOSE.isdisjoint(stated.get(key, ())) for key in _RELATION_KEYS),
    ]
    language = next(filter(None, languages), ws.settings.language)
    return language, bool(next(each for each in registers if each is not None))


# A commitment, as jotted in a note, in words that can be sent to the person who owes it.

# Asides, tags and emoji are for the user alone.
_PRIVATE = re.compile(r"\([^()]*\)|(?<!\w)#[^\W\d][\w/-]*|[^\w\s.,:;'’&+/%€$£°#@-]| [-–—]+ .*|;.*")
_WORD = re.compile(r"(?<![\w'’/&+-])(?:w/|[^\W\d_]+|[+&])(?![\w'’/&+-])")
_HELPERS = lexicon("doit devait devrait va will must should to 'll")
# How the user noted that they would ask, which is nothing to the person asked.
_ASKING = re.compile(
    r"(?i:ask|tell|remind) (?:[A-ZÀ-Þ]\S+ ){1,3}(?:(?P<to>to)|about|for) (?=\S)"
    r"|(?i:demander?) (?:à (?:[A-ZÀ-Þ]\S+ ){1,3})?"
    r"(?:(?P<de>de |d['’])|(?=(?:les?|la|une?|des|ses?|son|sa) |l['’]))"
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
    title: str  # for a subject line


def phrased(text: str, language: Language, *, familiar: bool) -> Phrasing:
    """In the user's words, "my" is the user and "his" is the other person."""
    text = normalize("NFC", plain_text(text))
    text = " ".join(_PRIVATE.sub("", text).split()).strip(" .,:") or text
    if asked := _ASKING.match(text):
        is_a_thing = not (asked["to"] or asked["de"])
        text = text[asked.end() :]
        if is_a_thing and (guess_language(text) or language) == language:
            return Phrasing("thing", text.replace("'", "’"), text)
    written_in = guess_language(text) or language
    shorthand = dict(pair.split("=") for pair in Catalogue(written_in)("followups.shorthand").split(", "))
    text = _WORD.sub(lambda word: shorthand.get(word[0], word[0]), text)
    label, (tokens, found) = Phrasing("label", text, text), tokenize(text, None, written_in)
    if found.language != language:
        return label

    def said(part: Sequence[Token]) -> str:
        """The words of these tokens, as said to that person."""
        words = text[: part[-1].end] if part else ""
        for token in reversed(part):
            following = at(tokens, tokens.index(token) + 1)
            is_hers = token.key == "her" and following.is_content
            if yours := "your" if is_hers else _addressed(token, language, familiar):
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
    if infinitive := _infinitive(tokens, verb, language):
        if goes_on and infinitive != tokens[verb].text.lower():
            return label
        pronouns = said(tokens[start:verb]).lower().strip()
        words = f"{pronouns}{'' if pronouns.endswith('’') else ' '}{infinitive} {said(rest)}".strip()
        thing = rest[at(rest, 0).is_("me") :]
        return Phrasing("action", words, said(thing) if at(thing, 0).is_("article") else words)
    if at(tokens, start).is_("article") and not goes_on and not has(tokens[:start], "he"):
        words = said(tokens[start:])
        return Phrasing("thing", words[0].lower() + words[1:], words)
    return label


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


def _addressed(token: Token, language: Language, familiar: bool) -> str | None:
    """What a word that means the other person becomes, when they are spoken to."""
    if language == "en":
        return "your" if token.key in ("his", "their") else None
    if token.key in ("se", "s'"):
        return token.key.replace("s", "t") if familiar else "vous"
    if token.key in ("leur", "leurs"):
        return "vos" if token.key == "leurs" else "votre"
    yours = _POSSESSIVES.get(token.key)
    return yours and (yours if familiar else "vos" if yours == "tes" else "votre")
