"""A person, and what their note says of them under the property names that people and importers use."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any, ClassVar

from obsigate.language.dates.stamps import parse_birthday
from obsigate.language.links import find_links
from obsigate.language.text import lexicon, words
from obsigate.store import new_id
from obsigate.vault.conventions import NAMESPACE
from obsigate.vault.index import IndexedNote
from obsigate.vault.properties import texts


@dataclass(kw_only=True)
class Person:
    TABLE: ClassVar[str] = "people"
    id: str = field(default_factory=new_id)
    name: str
    path: str | None = None  # of their note
    profile: dict[str, Any] = field(default_factory=dict)  # what their note says
    given: dict[str, Any] = field(default_factory=dict)  # what commands, cards and merges added, same keys
    contacts: bytes | None = None  # sealed; those in a note are read there when needed, and never stored
    card_id: str | None = None
    merged_into: str | None = None

    def fact(self, name: str) -> Any:
        """One of role, org, birthday, channel, keep_in_touch and relations ([label, link target] pairs)."""
        return self.profile.get(name) or self.given.get(name)

    @property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys([*self.profile.get("aliases", []), *self.given.get("aliases", [])]))

    @property
    def frozen(self) -> bool:
        return bool(self.fact("frozen"))

    @property
    def died(self) -> bool:
        return bool(self.fact("died"))

    @property
    def active(self) -> bool:
        """Whether anything may be asked of them, and the user reminded of them."""
        return not (self.fact("inactive") or self.died)


@dataclass
class Activity:
    """The last dealings with a person, and the open tasks that name them. It can be worked out again."""

    TABLE: ClassVar[str] = "person_activity"
    person_id: str
    last_interaction: date | None  # in a note, a mail or a calendar
    interactions: list[list[str]]  # in notes: [day, path], newest first
    tasks: list[dict[str, Any]]  # path, text, due


_FACTS = {
    key: fact
    for fact, keys in {
        "aliases": "aliases alias nickname nicknames surnom fn",
        "handles": "handle username pseudo github gitlab twitter mastodon bluesky slack discord irc",
        "birthday": "birthday anniversaire birthdate born naissance datedenaissance dateofbirth dob bday",
        "died": "died deceased dead death deathdate dateofdeath deces datededeces decede decedee mort morte",
        "role": "role poste fonction job jobtitle position",
        "org": "org company organisation organization entreprise societe employer",
        "channel": "canalprefere preferredchannel",
        "keep_in_touch": "keepintouch",
        "frozen": "obsigate",
        "inactive": "active actif",
    }.items()
    for key in keys.split()
}
_NOT_RELATIONS = lexicon("type category categories categorie tags up template cover image photo created date")
_NO = ("false", "no", "non")
_DEAD = lexicon("deceased dead died decede decedee defunt defunte")
_DECORATION = re.compile(r"^[\W_]+|[^\w.)]+$")
_PACKED_DAY = re.compile(r"^(\d{4})(\d\d)(\d\d)$")  # as in a vCard
_VCARD_TYPE = re.compile(r"\[[^\[\]]*\]")  # ORG[WORK]


def display_name(note_name: str) -> str:
    """Without the `@`, emoji or namespace that mark the note."""
    return _DECORATION.sub("", note_name.rpartition(NAMESPACE)[2]) or note_name


def read_note(note: IndexedNote) -> tuple[str, dict[str, Any]]:
    """The name and the profile of the person whose note this is."""
    name, properties = display_name(note.name.removesuffix(" (ObsiGate)")), note.properties
    if imported := _as_imported(properties):
        properties, full_name = imported, " ".join(texts(imported.get("FN")))
        # The file's name may have a prefix, or put the surname first.
        if words(full_name) and set(words(full_name)) <= set(words(name)):
            name = full_name
    profile = _read_profile([*properties.items(), *note.fields.items()])
    profile["aliases"] = [alias for alias in profile.get("aliases", []) if alias != name]
    status = [text for key in ("status", "statut") for text in texts(properties.get(key))]
    if "†" in note.name or _DEAD.intersection(words(" ".join([*note.tags, *status]))):
        profile["died"] = True
    return name, {fact: value for fact, value in profile.items() if value}


def _as_imported(properties: dict[str, Any]) -> dict[str, Any] | None:
    """The properties that a contact importer wrote, without their prefix. None for any other note."""
    properties = {key.removesuffix("_1"): value for key, value in properties.items()}
    prefixes = [key[:-4] for key in properties if key.endswith("name") and f"{key[:-4]}id" in properties]
    if not (prefixes or "FN" in properties or "iCloudVCard" in properties):
        return None
    renamed = {"name": "FN", "title": "jobtitle", "TITLE": "jobtitle"}
    bare = {key.removeprefix(prefixes[0] if prefixes else ""): value for key, value in properties.items()}
    return {renamed.get(key, key): value for key, value in bare.items()}


def _read_profile(properties: list[tuple[str, Any]]) -> dict[str, Any]:
    profile: dict[str, Any] = {}
    for key, value in properties:
        plain = "".join(words(_VCARD_TYPE.sub("", key)))
        if value is None or plain in _NOT_RELATIONS:
            continue
        said = [text.strip() for text in texts(value) if text.strip()]
        if (fact := _FACTS.get(plain)) in ("aliases", "handles"):
            profile.setdefault(fact, []).extend(_other_names(plain, said))
        elif fact:
            profile[fact] = profile.get(fact) or _read_fact(fact, value, said)
        elif targets := [link.target for text in said for link in find_links(text) if not link.web]:
            profile.setdefault("relations", []).extend([key, target] for target in targets)
    return profile


def _other_names(key: str, said: list[str]) -> list[str]:
    if _FACTS[key] == "handles":  # @name, @name@server, or the address of a profile
        return [text.rstrip("/)").rpartition("/")[2].lstrip("@").partition("@")[0] for text in said]
    if key.startswith("nickname") or key == "alias":  # vCards and Logseq list them with commas.
        return [name.strip(" []") for text in said for name in text.split(",")]
    return said


def _read_fact(fact: str, value: Any, said: list[str]) -> object:
    match fact:
        case "birthday":
            return parse_birthday(_PACKED_DAY.sub(r"\1-\2-\3", said[0] if said else str(value)))
        case "frozen":
            return not {"frozen", "gele", "gelee"}.isdisjoint(words(" ".join(said)))
        case "inactive":
            return str(value).strip().lower() in _NO
        case "died":  # A template's blank, a dash or "n/a" says nothing.
            return bool(re.search(r"(?i)^(?:true|yes|oui)$|\d{4}", str(value).strip()))
        case "org":  # A vCard puts the department after a semicolon.
            said = [text.partition(";")[0] for text in said]
    return ", ".join(said) or (str(value) if isinstance(value, int | float) else None)
