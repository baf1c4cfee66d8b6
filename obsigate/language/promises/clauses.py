"""A clause: its subject, its verb, what follows, and how it hangs on the clause before."""

from dataclasses import dataclass, field
from typing import NamedTuple

from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.model import Party
from obsigate.language.promises.tokens import Word, has, skip
from obsigate.language.promises.verb_group import Mood, VerbGroup, read_group, verb_at


class Frame(NamedTuple):
    """Reported words: who said them, to whom, and the class of the verb that reports them."""

    giver: Party | None
    taker: Party | None
    sense: str

    def for_(self, actor: Party | None) -> "Frame":
        """An agreement binds either side."""
        return (
            Frame(self.taker, self.giver, self.sense)
            if self.sense == "agree" and actor == self.taker
            else self
        )


@dataclass(eq=False)
class Clause:
    """A fragment, when it has no verb."""

    sentence: str
    lexicon: Lexicon
    link: str  # what joins it to the previous one: a class of conjunction or punctuation, or `start`
    front: list[Word] = field(default_factory=list)
    subject: list[Word] = field(default_factory=list)
    group: VerbGroup | None = None
    rest: list[Word] = field(default_factory=list)
    tail: list[Word] = field(default_factory=list)  # a date or an adverb set off by punctuation
    previous: "Clause | None" = None
    next: "Clause | None" = None
    sense: str = "none"  # the verb's class
    actor: Party | None = None  # who the subject is, even when it is left out
    is_asserted: bool = False
    frame: Frame | None = None

    @property
    def words(self) -> list[Word]:
        return [*self.front, *self.subject, *(self.group.words if self.group else ()), *self.rest, *self.tail]

    @property
    def lemma(self) -> str:
        return self.group.lemma if self.group else ""

    @property
    def mood(self) -> Mood | None:
        return self.group.mood if self.group else None

    @property
    def clitics(self) -> list[Word]:
        return self.group.clitics if self.group else []

    @property
    def is_impersonal(self) -> bool:
        """« Il est entendu avec Marie que… »."""
        is_agreed = self.sense == "agree" and self.group is not None and self.group.passive
        return is_agreed and not has(self.subject, "name")

    def is_(self, kind: str) -> bool:
        """Whether the verb is of one of the lexicon's `kinds`."""
        return kind in self.lexicon.kinds(self.lemma)

    @property
    def negated(self) -> bool:
        return bool(self.group and self.group.negated) or has([*self.front, *self.subject], "negation", "no")


def sense_of(clause: Clause) -> str:
    if clause.group is None:
        return "none"
    following = [key for word in clause.rest if not word.is_("name", "date") for key in word.key.split()]
    has_noun = any(word.is_("determiner") and not word.is_("object") for word in clause.rest)
    if clause.next and clause.next.link in ("that", "if") and not has_noun:
        following += ["that", "que"] if clause.next.link == "that" else ["if", "si"]
    return clause.lexicon.sense(clause.group.lemma, following)


def infinitive_in(clause: Clause, marker: str = "infinitive") -> tuple[list[Word], Clause | None]:
    """Cuts "promised Ann to read it" into the words before the infinitive and the clause that it opens."""
    words, lexicon = clause.rest, clause.lexicon
    for index, word in enumerate(words):
        start = skip(words, index + 1, "adverb")
        position = verb_at(words, start, lexicon, expected=True) if word.is_(marker) else None
        if position is not None and words[position].form("infinitive", "gerund"):
            group = read_group(words, start, position, lexicon, has_subject=False)
            inner = Clause(clause.sentence, lexicon, "to", group=group, rest=words[group.end :])
            inner.tail, inner.next = clause.tail, clause.next
            inner.sense = sense_of(inner)
            return words[:index], inner
    return words, None
