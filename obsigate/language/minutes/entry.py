from dataclasses import dataclass

from obsigate.language.dates import DateMention
from obsigate.language.minutes.sentence import Sentence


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
    candidate: str | None = None  # who has offered to take it over

    @property
    def topic(self) -> frozenset[str]:
        return self.verbs | self.objects

    @property
    def occasion(self) -> frozenset[str]:
        """What was said in the same breath, just before it."""
        before = self.source.previous
        return before.topic() if before and before.turn == self.source.turn else frozenset()

    @property
    def is_up_for_taking(self) -> bool:
        return self.asked is not None or self.declined or (self.kept and not self.taken)

    def give_to(self, owner: str | None) -> None:
        self.owner, self.kept, self.taken, self.asked, self.declined = owner, True, True, None, False
        self.candidate = None

    def put_in_question(self, sentence: Sentence, candidate: str | None = None) -> None:
        """It is still to be done, by whoever says so next."""
        self.owner, self.keeper, self.candidate = None, None, candidate
        self.kept, self.taken, self.declined = True, False, False
        self.asked = sentence if candidate else None

    def distance(self, sentence: Sentence) -> int:
        """In turns; or in sentences where nobody is labelled, as a paragraph may then hold many turns."""
        return sentence.turn - self.last.turn if sentence.voice else sentence.number - self.last.number
