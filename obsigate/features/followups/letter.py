"""The words of a follow-up, from the recorded facts and the user's template."""

import re

from obsigate.base.i18n import LANGUAGES, Catalogue, Language
from obsigate.core import edits
from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.features.commitments import Commitment
from obsigate.features.followups.phrasing import Phrasing, phrased
from obsigate.features.mail import Thread, says_tu, style_of, thread_of
from obsigate.language.masking import mask
from obsigate.language.names import is_first_name, is_title, name_key, name_parts, names_a_thing
from obsigate.language.reader.tokens import has, tokenize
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
    quote = (card and card.origin_quote) or ""
    language, familiar = _style(ws, commitment, thread, quote)
    # The first release kept a mail's own pronouns.
    is_theirs = commitment.source == "connector" and card and not card.data.keys() & {"turned", "variant"}
    noted = turned(commitment.text, by_user=False) if is_theirs else commitment.text
    matter = Phrasing("label", commitment.text, commitment.text)
    if noted:
        # « Nadia me rappelle lundi » was noted as « rappelle ».
        pronoun = re.search(rf"\b(me |m['’]){re.escape(noted.partition(' ')[0])}\b", quote)
        noted = pronoun[1] + noted if pronoun and language == "fr" and not thread else noted
        matter = phrased(noted, language, commitment.person, familiar=familiar)
    t, register = Catalogue(language), f"followups.{'familiar' if familiar else 'formal'}"
    day = t.day(commitment.due, weekday=True) if commitment.due else ""
    sentences = [
        t(f"{register}.again") if again else "",
        t(f"{register}.{matter.form}", what=matter.words),
        t("followups.noted", day=day) if day else "",
        t(f"{register}.question") if matter.form != "action" else "",
    ]
    me, mail = ws.settings.me.name or "", style_of(ws, commitment.person_id)
    fields = {
        "name": _called(commitment.person, None if familiar or not mail else mail.title, language),
        "request": " ".join(filter(None, sentences)),
        "what": matter.title or matter.words,
        "day": day,
        "me": next(iter(name_parts(me)), "") if familiar else me,
    }
    text = _PLACEHOLDER.sub(lambda found: fields.get(found[1], found[0]), _template(ws, language, familiar))
    # A line with a contact detail would reach the reader as dots.
    lines = [line.replace(" ,", ",").rstrip() for line in text.splitlines() if mask(line) == line]
    subject = t("followups.about", what=matter.title) if matter.title else t("followups.about_nothing")
    return mask(reply_subject(thread) or subject), "\n".join(lines).strip()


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
    text = "\n\n".join([ws.t.entry("followups.template.hint"), *sections]) + "\n"
    edits.create(ws, ws.settings.folder, ws.t("followups.template.name"), text)


def _template(ws: Workspace, language: Language, familiar: bool) -> str:
    t, register = Catalogue(language), f"followups.{'familiar' if familiar else 'formal'}"
    path = template_path(ws)
    parts = _SECTION.split(ws.vault.text(path).replace("\r\n", "\n"))[1:] if path else []
    sections = {
        tuple(words(title)): text.strip() for title, text in zip(parts[::2], parts[1::2], strict=True)
    }
    return sections.get(tuple(words(t(f"{register}.title")))) or str(t.entry(f"{register}.template"))


def _called(name: str, title: str | None, language: Language) -> str:
    """By the `title` that the user's mail gives them, else by their own, else by their first name."""
    first, *rest = plain_text(name).split() or [""]
    if first[:1].islower() or has(tokenize(first)[0], "role"):  # "the plumber", "Landlord"
        return ""
    if rest and rest[0] in ("from", "at", "chez"):
        return first
    whole = " ".join([first, *rest])
    parts = name_parts(whole)
    if title is not None:
        return f"{title} {parts[-1]}" if title and language == "en" and parts[1:] else title
    if is_title(first) and len(parts) == 2:
        return f"{first} {parts[-1]}"
    is_plain = len(parts) == 2 or (len(parts) > 2 and is_first_name(parts[0]))
    is_plain = is_plain and not is_title(first) and parts[0].istitle() and parts[0][-1].isalpha()
    return parts[0] if is_plain and not names_a_thing(" ".join(parts)) else whole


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
