"""Which matters a sentence may speak of, and the evidence that it does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import cached_property
from itertools import takewhile
from typing import Literal

from obsigate.language.reader.deeds import SOMEBODY
from obsigate.language.reader.likeness import WITHIN_A_NAME, is_thing, is_vague, vocabulary
from obsigate.language.reader.matters import Matter, Matters
from obsigate.language.reader.model import ME
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.reports import Report
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has

Side = Literal["ower", "owed", "other"]

NEARLY_DUE, FAR_OFF = timedelta(days=2), timedelta(days=8)
STILL_SPOKEN_OF = timedelta(days=10)  # So long after its end, a matter still claims the lines that name it.
WORDY = 5  # A matter of more terms shares one with many lines.
_INDEFINITE = ("a", "an", "some", "another", "un", "une", "des")


def references(scene: Scene, above: list[Token], matters: Matters) -> list["Reference"]:
    """`above` is the line that "it" may point to."""
    day, around = scene.segment.day or scene.cast.context.today, _around(scene, above)
    near = matters.near([*scene.tokens, *above], around)
    near = [each for each in near if each.since <= day <= (each.until or day) + STILL_SPOKEN_OF]
    reports = [Report(clause, scene) for clause in scene.clauses] if near else []
    found = [
        each for matter in near if (each := Reference(scene, reports, above, around, matter)).is_possible
    ]
    # A matter is dropped if another one accounts for the same words of the sentence, and for more.
    widest = [each for each in found if not any(each.explained < other.explained for other in found)]
    for each in widest:
        each.rivals = [other for other in found if other is not each and not other.matter.until]
    return [each for each in widest if day <= (each.matter.until or day)]


def _around(scene: Scene, above: list[Token]) -> list[str]:
    """The people whom a sentence may be about without naming them."""
    segment, named = scene.segment, [token.party for token in above if token.is_("known")]
    if has(scene.tokens, "he", "him"):
        named += scene.antecedent(scene.clauses[0]).names
    around = (segment.speaker, segment.addressee, segment.about, *segment.owners, *named)
    return [name for name in around if name and name != ME]


class Reference:
    """One sentence, as it bears on one matter."""

    def __init__(
        self, scene: Scene, reports: Sequence[Report], above: list[Token], around: list[str], matter: Matter
    ) -> None:
        self.scene, self.reports, self.matter = scene, reports, matter
        self.rivals: list[Reference] = []  # the other open matters that it may speak of
        self.parties = [token for token in scene.tokens if matter.is_party(token)]
        self.strangers = [
            token
            for token in scene.tokens
            if token.is_("known") and token.party != ME
            if token not in self.parties and stem(token.key) not in matter.background
        ]
        self.has_party = bool(self.parties) or (not self.strangers and any(map(matter.answers_to, around)))
        # The terms of the matter that each word stands for.
        self.terms = {
            token: terms for each in reports for token in each.things if (terms := self._terms(token, each))
        }
        self._said = {term for terms in self.terms.values() for term in terms}
        telling = [token for token in self.terms if not (is_vague(token.key) or token.key[0].isdigit())]
        self.named = telling or [token for token in self.terms if self.has_party or len(token.key) > 2]
        self.is_named_above = not telling and any(
            is_thing(token) and not is_vague(token.key) and matter.terms_like(token) for token in above
        )
        # In "Forgot Ann's invoice. I'll do it tomorrow", "it" is the invoice.
        has_a_pronoun = has(scene.tokens, "it") or any(has(each.clitics, "article") for each in scene.clauses)
        is_unnamed = not (self.named or self.is_named_above or self.parties)
        self._follows_another = is_unnamed and has_a_pronoun and has(above, "cue:deliverable")
        self.explained: set[Token | str] = set(self.named if self.has_party else telling)
        self.explained |= {*["above"] * self.is_named_above, *["its person"] * self.has_party}

    def _terms(self, token: Token, report: Report) -> list[str]:
        """Its verb only names it as a noun does: "the order came", but not "order the pizza"."""
        matter = self.matter
        before = at(report.tokens, report.tokens.index(token) - 1)
        is_conjugated = token.forms and before.is_("i", "he", "clitic") and not before.is_("article")
        if token in self.parties or is_conjugated:  # « Il me demande » is no « demande ».
            return []
        terms = matter.terms_for(token)
        return [each for each in terms if token in report.nouns or any(each in t for t in matter.things)]

    @property
    def is_possible(self) -> bool:
        is_anothers = self.matter.people and not self.has_party and self.scene.segment.speaker != ME
        is_only_a_name = not (self.matter.names or self.matter.terms or self.matter.verbs)  # "Ann, tomorrow"
        return bool(self.explained or self.named) and not (
            is_anothers or is_only_a_name or self._follows_another or self._is_another()
        )

    def _is_another(self) -> bool:
        """ "Invoice 115" is not invoice 114, nor are "flights to Madrid" those to Lisbon."""
        if not self._phrase:
            return False
        has_a_number = any(
            re.match(r"(?!v\d).*\d", token.key) for token in self._phrase if token not in self.terms
        )
        if has_a_number and re.search(r"\d", "".join(self._missing)):
            return True
        report = next(filter(self.is_in, self.reports))
        following = report.tokens[report.tokens.index(self._phrase[-1]) + 1 :]
        wanted = self.matter.complements.get(at(following, 0).key)
        is_replaced = bool(set(following[1:3]) & set(self.foreign(report)))
        return wanted is not None and self._said.isdisjoint(wanted) and is_replaced

    @cached_property
    def _phrase(self) -> list[Token]:
        """The nouns among which it is first named."""
        if not self.named:
            return []
        report = next(filter(self.is_in, self.reports))

        def belongs(token: Token) -> bool:
            is_joined = at(report.tokens, report.tokens.index(token) - 1).key == "de"
            is_within = token.key in WITHIN_A_NAME and (is_joined or token.key not in ("la", "l'"))
            return token in report.nouns or token in self.terms or is_within

        index = report.tokens.index(self.named[0])
        before = [*takewhile(belongs, reversed(report.tokens[:index]))][::-1]
        run = [*before, *takewhile(belongs, report.tokens[index:])]
        return [token for token in run if token.key not in WITHIN_A_NAME and token not in self.parties]

    @cached_property
    def _missing(self) -> list[str]:
        """The words of the thing that it names which are left out."""
        own = next((thing for thing in self.matter.things if self._said.intersection(thing)), [])
        return [term for term in own if term not in self._said and not is_vague(term)]

    @property
    def names_every_step(self) -> bool:
        return len(self.matter.steps) < 2 or all(map(self._said.intersection, self.matter.steps))

    def side(self, name: str | None) -> Side | None:
        matter = self.matter
        if name is None or (name == SOMEBODY and not self.has_party):
            return "other" if name and not matter.people else None
        if name in (ME, SOMEBODY) or matter.answers_to(name):
            return "ower" if (name == ME) == matter.is_mine else "owed"
        return None if stem(name) in matter.background else "other"

    def is_in(self, report: Report) -> bool:
        return any(token in self.named for token in report.tokens)

    def _is_new(self, token: Token) -> bool:
        return token not in self.terms and stem(token.key) not in self.matter.background

    def foreign(self, report: Report) -> list[Token]:
        """The nouns of a clause that are nothing to the matter."""
        return [
            token
            for token in report.nouns
            if self._is_new(token)
            if not (token in self.parties or token.key[0].isdigit() or is_vague(token.key))
        ]

    def other_things(self, report: Report) -> list[Token]:
        """Those that do not only say where, when or how, nor describe its own thing."""
        return [each for each in self.foreign(report) if each in report.core and each not in self._phrase]

    def has_event(self, report: Report) -> bool:
        events = (each for each in report.tokens if each.is_("cue:event") and not each.date)
        return any(self._is_new(each) and each.key not in ("off", "away", "leave") for each in events)

    # Evidence

    @cached_property
    def naming(self) -> str:
        if not self.named:
            return "named above" if self.is_named_above else "not named"
        if all(is_vague(token.key) for token in self.named):
            return "a vague word"
        own = [term for token in self.named for term in self.matter.terms_like(token)]
        if not own:
            return "another name"
        if not any(stem(token.key) in map(stem, own) for token in self.named):
            return "a short form"
        return "its name" if self.matter.head in own else "one of its words"

    @cached_property
    def evidence(self) -> list[str]:
        """For and against its being what the sentence is about."""
        matter, how = self.matter, "named" if self.named else "unnamed"
        who = "its person" if self.has_party else "nobody" if matter.people else "a task"
        who = f"{who} but another person" if self.strangers and not self.has_party else who
        nouns = [token for each in self.reports for token in each.nouns if token not in self.parties]
        foreign = [token for each in self.reports for token in self.foreign(each)]
        left = matter.due - self.reports[0].day if matter.due else FAR_OFF
        telling = {terms[0] for token, terms in self.terms.items() if not is_vague(token.key)}
        # Fewer words, or more, name the same thing. Other words in place of its own may name another.
        added = [token for token in self._phrase if token in foreign]
        describes = added and self._phrase[0 if self.scene.lexicon.language == "fr" else -1] in added
        is_a_known_noun = has(added, "cue:deliverable", "cue:event", "cue:message", "role")
        signs = {
            "several of its words": len(telling) > 1,
            "a word that was said with it": any(not (self._is_new(t) or t in self.terms) for t in nouns),
            "not its first thing": self.named and not any(map(self._said.intersection, matter.things[:1])),
            "words are missing": self._missing,
            "it opens the sentence": self.named and self.named[0] in self.scene.tokens[:2],
            "the matter has many words": len(matter.terms) > WORDY,
            f"{how}, its person has other matters": self.has_party and any(r.has_party for r in self.rivals),
            "the other person has a matter": not self.has_party and any(r.has_party for r in self.rivals),
            f"{how}, somebody close to its person": self._is_of_a_relative,
            "other people too": self.has_party and self.strangers,
            "describes another thing": describes and is_a_known_noun,  # "passport photos"
            "describes some word": describes and not is_a_known_noun,
            "another kind": added and self._missing and not describes,  # "the sales deck"
            f"{how}, nothing else": not foreign,
            f"{how}, nearly due": -FAR_OFF <= left <= NEARLY_DUE,
        }
        return [self.naming, who, f"{self.naming}, {who}", *shown(signs)]

    @property
    def _is_of_a_relative(self) -> bool:
        """ "Ann's dad", « le fils de Marie »."""
        tokens = self.scene.tokens
        owned = [
            at(tokens, index + 2 if at(tokens, index + 1).key == "'s" else index - 2)
            for index in map(tokens.index, self.parties)
            if at(tokens, index + 1).key == "'s" or at(tokens, index - 1).is_("of")
        ]
        return has(owned, "role")

    def place_of(self, report: Report) -> Iterator[str]:
        """For and against one clause's being about it."""
        others, tokens = self.other_things(report), report.tokens
        yield f"{self._where(report)}, {'other things' if others else 'nothing else'}"
        if self.is_in(report):
            return
        is_loose = any(stem(token.key) in vocabulary().loose for token in others)
        before = tokens[: tokens.index(others[0])][-2:] if others else []
        signs = {
            "a pronoun for it": has(tokens, "it", "change:everything")
            or has(report.clause.clitics, "article"),
            "an event instead": self.has_event(report),
            "any document instead": is_loose,
            f"some document, {self.matter.kind}": is_loose or has(report.nouns, "cue:deliverable"),
            "another document instead": not is_loose and has(others, "cue:deliverable", "cue:message"),
            "something new instead": any(token.key in _INDEFINITE for token in before),
        }
        yield from shown(signs)

    def _where(self, report: Report) -> str:
        earlier = self.reports[: self.reports.index(report)]
        if self.is_in(report):
            before = list(takewhile(lambda token: token not in self.named, report.tokens))
            is_topic = any(token.is_("change:about") and not token.is_("we") for token in before[1:][-4:])
            is_news = report.says("thanks", "moved", "postponed", "cancelled") or has(before, "date")
            return (
                "only its topic" if is_topic and not (is_news or self.matter.is_a_contact) else "its clause"
            )
        if not self.named:
            return "its person's clause" if set(report.tokens) & set(self.parties) else "some clause"
        if not any(map(self.is_in, earlier)):
            return "a clause before it"
        label = earlier[-1]  # « TVA : envoyée »
        is_a_label = self.is_in(label) and not (label.clause.subject or label.is_denied)
        is_labelled = is_a_label and report.clause.link in ("colon", "arrow", "dash")
        return "its clause" if is_labelled else "a clause after it"


def shown(signs: Mapping[str, object]) -> list[str]:
    return [name for name, is_there in signs.items() if is_there]
