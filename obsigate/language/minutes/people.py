"""Who a name stands for in one meeting."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache

from obsigate.language.common_words import ENGLISH, FRENCH
from obsigate.language.gate import ME
from obsigate.language.names import name_key
from obsigate.language.text import fold, lexicon, words

_MYSELF = lexicon("me moi myself")
_ANONYMOUS = re.compile(
    r"(?:speaker|spk|intervenante?|locuteur|locutrice|orateur|participante?|voix|voice|guest|invitee?|personne"
    r"|person|s) ?(?:\d+|\b[a-z])|unknown(?: speaker| user)?|unidentified speaker|inconnue?|them|eux"
)
# Labels and subjects that take a capital without being anybody.
_NOT_NAMES = (FRENCH | ENGLISH) | lexicon("""
    action actions ai todo task tasks tache taches decision decisions decide decided agreed resolved note
    notes nb ps date lieu place location heure time objet sujet subject topic titre title agenda ordre point
    points item present presents presentes absent absents excuse excuses excusee attendees participants
    apologies here question questions reponse answer idee idees idea ideas risque risques risk risks budget
    status statut update updates next prochaine prochain suite suivi rappel reminder resume summary
    conclusion contexte context objectif goal owner responsable deadline echeance due info important urgent
    attention divers aob team equipe all tous tout everyone everybody someone somebody nobody personne
    quelqu chacun tbd tbc na legal finance finances marketing sales support ops hr rh compta direction
    management design product produit engineering security client clients customer customers vendor
    fournisseur comite committee board conseil ok okay oui non yes no yeah ouais bon alors so then also well
    right sure good great fine merci on an a there nothing everything something rien cela voila sinon
    ensuite puis enfin bref done fait people things january february march july september october november
    december
""")
_PARTICLES = lexicon("de du le la van von der den ben bin el al di da dos del")


@lru_cache(maxsize=1024)
def is_anonymous(label: str) -> bool:
    """ "Speaker 2" tells voices apart, but names nobody."""
    return bool(_ANONYMOUS.fullmatch(" ".join(words(label))))


@lru_cache(maxsize=4096)
def looks_like_a_name(label: str) -> bool:
    parts = [part for part in label.replace(",", " ").split() if part not in _PARTICLES]
    return 0 < len(parts) <= 4 and all(
        part[0].isalpha() and not part[0].islower() and words(part)[0] not in _NOT_NAMES for part in parts
    )


class Roster:
    """Attendees come first: « Marie » is the one in the room, however many the vault knows."""

    def __init__(
        self,
        me: Iterable[str] = (),
        attendees: Mapping[str, Iterable[str]] | None = None,
        lookup: Callable[[str], Sequence[str]] = lambda name: (),
    ) -> None:
        """`attendees` gives each one's aliases, and `lookup` the full names that any other name may mean."""
        self._lookup = lookup
        self._present: dict[str, set[str]] = {}
        self._surnames: dict[str, set[str]] = {}
        self._found: dict[str, str | None] = {}
        self._lower_case: set[str] = set()
        self._add(ME, me)
        for name, aliases in (attendees or {}).items():
            if self._present.get(name_key(name)) != {ME}:
                self._add(name, [name, *aliases])

    def _add(self, person: str, names: Iterable[str]) -> None:
        self._found.clear()
        self.opens_a_name = cache(self._opens_a_name)
        for name in names:
            first, *rest = name.split() or [""]
            spellings = [name, first]
            self._surnames.setdefault(name_key(" ".join(rest)), set()).add(person)
            if rest and name_key(name) != name_key(" ".join(rest)):
                last, initials = " ".join(rest), " ".join(part[0] for part in first.split("-") if part)
                spellings += [f"{last} {first}", f"{first} {last[0]}", f"{initials} {last}"]
            for key in {name_key(spelling) for spelling in spellings} - {"", name_key(" ".join(rest))}:
                self._present.setdefault(key, set()).add(person)

    def admit(self, name: str) -> None:
        """Count as present somebody who speaks, or whom the text itself lists."""
        key = name_key(name).removeprefix("mm ")
        is_present = (
            key in self._present or key in self._surnames or (name.isupper() and self.with_initials(name))
        )
        if not (is_anonymous(name) or is_present or key in _MYSELF):
            person = self.person(name) or name
            self._add(person, [name] if person == ME else [name, person])

    def present(self, name: str) -> str | None:
        """The attendee's full name, or `ME`. A name that fits several stays as written."""
        people = self._present.get(name_key(name))
        return None if not people else next(iter(people)) if len(people) == 1 else name

    def _opens_a_name(self, word: str) -> bool:
        """Not « Je » or "The", which open most sentences."""
        key = fold(word) if word.isalpha() and word.isascii() else name_key(word)
        if word[0].islower() or key in self._present:
            return key in self._present
        return (
            key not in _NOT_NAMES
            or len(key) < 2
            or word.isupper()
            or any(each.startswith(f"{key} ") for each in self._present)
        )

    def person(self, name: str) -> str | None:
        if name not in self._found:
            self._found[name] = ME if name_key(name) in _MYSELF else self.present(name) or self._known(name)
        return self._found[name]

    def _known(self, name: str) -> str | None:
        """A surname needs its title: « Côté budget » is not about M. Côté."""
        key = name_key(name)
        has_title = len(words(name)) > len(key.split())
        matches = [] if key in _NOT_NAMES else list(self._lookup(name))
        if has_title and key in self._surnames:
            matches = sorted(self._surnames[key])
        elif not has_title:
            matches = [each for each in matches if not name_key(each).endswith(f" {key}")]
        return None if not matches else matches[0] if len(matches) == 1 else name

    def note_words(self, texts: Iterable[str]) -> None:
        spaced = set(" ".join(texts).split())
        self._lower_case = set(filter(str.islower, re.findall(r"\w+", " ".join(spaced))))

    def may_open_a_sentence(self, word: str) -> bool:
        """Whether a first word, which has a capital anyway, may be a name."""
        return word.lower() not in self._lower_case

    def with_surname(self, surname: str) -> str | None:
        people = self._surnames.get(name_key(surname), set())
        return next(iter(people)) if len(people) == 1 else None

    def with_initials(self, initials: str) -> str | None:
        people = {
            person
            for key, owners in self._present.items()
            for person in owners
            if " " in key and "".join(part[0] for part in key.split()) == initials.lower()
        }
        return people.pop() if len(people) == 1 else None

    def is_person(self, name: str) -> bool:
        return self.person(name) is not None
