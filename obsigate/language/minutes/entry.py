from dataclasses import dataclass, field
from datetime import date

from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.sentence import Sentence, flatten


@dataclass(eq=False)
class Entry:
    """An action, as it stands at some point of the meeting."""

    text: str
    verbs: frozenset[str]
    objects: frozenset[str]
    source: Sentence
    last: Sentence  # the latest that spoke of it
    owner: str | None
    due: DateMention | None
    kept: bool
    taken: bool  # somebody has said that they, or another, will do it
    asked: Sentence | None = None  # the request, as long as it waits for an answer
    declined: bool = False
    start: int = 0  # of its clause in `source`
    keeper: str | None = None  # who keeps it if the one asked to take it over says no
    is_work: bool = False  # its verb is known to name a piece of work
    stands_alone: bool = False  # it was stated in full, so it is not just words about another
    context: Sentence | None = None  # where its words come from, if it had none
    points_back: bool = False  # a pronoun stood for its object
    was_asked: bool = False  # it began as a request or a need
    opened: Sentence = field(init=False)
    owner_said: Sentence = field(init=False)  # the latest that gave or confirmed the owner
    due_said: Sentence = field(init=False)
    changed_hands: set[Sentence] = field(default_factory=set)
    moved: set[Sentence] = field(default_factory=set)
    owner_doubt: Sentence | None = None  # words that may have changed the owner since
    due_doubt: Sentence | None = None

    def __post_init__(self) -> None:
        self.opened = self.owner_said = self.due_said = self.source
        self.was_asked = not self.taken
        self._noted = self.owner, self.due.day if self.due else None

    @property
    def is_solid(self) -> bool:
        return self.stands_alone or self.is_work

    @property
    def topic(self) -> frozenset[str]:
        return self.verbs | self.objects

    @property
    def occasion(self) -> frozenset[str]:
        """The things named in the same breath: "We need chairs. I'll ring the hire company"."""
        before = self.source.previous
        is_near = before and (before.turn == self.source.turn or before.is_question)
        return self.source.things | (before.things if before and is_near else frozenset())

    @property
    def is_up_for_taking(self) -> bool:
        return self.asked is not None or self.declined or (self.kept and not self.taken)

    def note(self, act: Act) -> None:
        """Keep where the owner and the date come from."""
        sentence, day = act.sentence, self.due.day if self.due else None
        if self.owner != self._noted[0]:
            self.owner_said = sentence
            self.changed_hands.add(sentence)
        elif act.kind == "commit" and act.owner == self.owner:
            self.owner_said = sentence
        if day != self._noted[1]:
            self.due_said = sentence
            self.moved.add(sentence)
            if self.due and _may_keep_its_month(sentence, self.due, self._noted[1]):
                self.due_doubt = sentence
        elif act.kind == "commit" and act.due:
            self.due_said = sentence
        self._noted = self.owner, day

    def give_to(self, owner: str | None) -> None:
        self.owner, self.kept, self.taken, self.asked, self.declined = owner, True, True, None, False

    def distance(self, sentence: Sentence) -> int:
        """In turns; or in sentences where nobody is labelled, as a paragraph may then hold many turns."""
        return sentence.turn - self.last.turn if sentence.voice else sentence.number - self.last.number


def _may_keep_its_month(sentence: Sentence, due: DateMention, earlier: date | None) -> bool:
    """After "the 5th of November", "the 13th" is hardly in October."""
    is_sooner = due.day is not None and earlier is not None and due.day < earlier.replace(day=1)
    return is_sooner and bool(sentence.grammar["{day_number}$"].search(flatten(due.words)))
