"""What a later line says of an open matter: that it is done, moved, cancelled or handed over.

Each clause is tried as each kind of news of each matter that its sentence may speak of. `changes.json`, which
`python -m benchmarks.changes --learn` writes, weighs the evidence from `references` and `outcomes`.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import get_args

from obsigate.language.reader.likeness import is_thing
from obsigate.language.reader.matters import Matter, Matters
from obsigate.language.reader.model import ME, Context, Finding, Segment
from obsigate.language.reader.outcomes import Outcome as Outcome
from obsigate.language.reader.outcomes import heir, outcomes
from obsigate.language.reader.reading import Scenes, each_segment, quotation, scenes
from obsigate.language.reader.references import Reference, references
from obsigate.language.reader.reports import Report
from obsigate.language.reader.sameness import is_repeated
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.sentence import findings_in
from obsigate.language.reader.tokens import Token, has, tokenize

WEIGHTS = Path(__file__).with_name("changes.json")
SURE, MAYBE = 1.5, 0.1  # the two thresholds on a change's score
MARGIN = 0.8  # Two matters whose scores are closer fit the same words equally well.
_NOT_NEWS = ("agenda", "preparation", "attendees", "steps")
# A change with one of these is never sure.
_DOUBTS = {"another kind", "describes another thing", "a vague word", "a task but another person"}
_DOUBTS |= {"nobody but another person", "done: by some other party", "done: to some other party"}
_DOUBTS |= {"done: a state", "done: perhaps the wrong way", "done: another object, named", "moved: denied"}
# A line that says it plainly is sure, whatever was learned. It needs one name from each set, and no caveat.
_PLAIN = (
    {"its name, its person", "its name, a task"},
    {"its clause, nothing else"},
    {"done: its own verb, the right way", "done: an ending, the right way", "done: its own verb, an errand"}
    | {"moved: postponed", "cancelled: a need has gone"},
)
# So is one that names its matter, and has any of these.
_ENOUGH = {
    "done: it is enclosed",
    "cancelled: somebody else has it in hand",
    "cancelled: its occasion is off",
}
_CAVEATS = _DOUBTS | {"describes some word", "done: a day to come", "done: calls off", "moved: an event"}


@dataclass(frozen=True)
class Change:
    matter: Matter
    act: Outcome
    quote: str
    line: int
    day: date
    due: date | None = None  # of a move. It may be the date that the matter has already
    is_sure: bool = True
    heir: str | None = None  # of a move to another person, as the line names them


@dataclass(frozen=True)
class Candidate:
    change: Change
    reference: Reference
    evidence: frozenset[str]

    @cached_property
    def score(self) -> float:
        if self.change.heir:
            return math.inf
        total = sum(weights().get(name, 0) for name in sorted(self.evidence))
        is_plain = all(self.evidence & each for each in _PLAIN) and self.evidence.isdisjoint(_CAVEATS)
        is_plain |= self.is_named and not self.evidence.isdisjoint(_ENOUGH)
        return max(total, SURE) if is_plain else total

    @property
    def is_named(self) -> bool:
        return bool(self.reference.named) or self.reference.is_named_above

    @property
    def is_sure(self) -> bool:
        is_clear = self.is_named or not self.change.matter.things
        return self.score >= SURE and is_clear and _DOUBTS.isdisjoint(self.evidence)


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_bytes()))


def changes(segments: Sequence[Segment], context: Context, matters: Sequence[Matter]) -> Iterator[Change]:
    """In the order of the source."""
    return each_segment(_concerning(segments, matters), context, _changes_in, tuple(matters))


def _changes_in(sentences: Scenes, matters: tuple[Matter, ...]) -> Iterator[Change]:
    for scene, found in _as_news(sentences, matters):
        ranked = sorted((each for each in found if each.score > MAYBE), key=lambda each: each.score)
        best = list({each.change.matter: each for each in ranked}.values())
        for each in best:
            is_worth_asking = each.is_sure or each.is_named or scene.genre not in ("mail", "speech")
            rivals = (rival for rival in best if rival is not each and not each.change.heir)
            if is_worth_asking and not any(_stands_in_its_way(rival, each) for rival in rivals):
                yield replace(each.change, is_sure=each.is_sure)


def _stands_in_its_way(rival: Candidate, found: Candidate) -> bool:
    """Where two matters fit the same words as well, neither is meant, unless they are really one."""
    own, theirs = set(found.reference.named), set(rival.reference.named)
    if (own and own.isdisjoint(theirs)) or rival.score < found.score - MARGIN:
        return False
    one, other = found.change.matter, rival.change.matter
    is_shared = bool(one.source) and (one.text, one.source) == (other.text, other.source)
    is_its_task = bool(one.names) != bool(other.names) and (
        is_repeated(one, other) or is_repeated(other, one)
    )
    return not (is_shared or is_its_task)


def candidates(
    segments: Sequence[Segment], context: Context, matters: Sequence[Matter]
) -> Iterator[tuple[Scene, list[Candidate]]]:
    """For each sentence, every way of reading it as news."""
    return each_segment(_concerning(segments, matters), context, _as_news, tuple(matters))


_indexed = lru_cache(maxsize=4)(Matters)  # Each segment asks for them.


def _concerning(segments: Sequence[Segment], matters: Sequence[Matter]) -> list[Segment]:
    news = [each for each in segments if each.day and each.box != "open" and each.role not in _NOT_NEWS]
    news = [each for each in news if each.speaker or not each.is_quoted]
    return _indexed(tuple(matters)).concerning(news)


def _as_news(sentences: Scenes, matters: tuple[Matter, ...]) -> Iterator[tuple[Scene, list[Candidate]]]:
    known = _indexed(matters)
    earlier: Scene | None = None
    every = list(sentences)
    for (outer, line), after in zip_longest(every, [each for each, _ in every[1:]]):
        inner = quotation(outer)  # In `Ann: "you'll have it on Monday"`, the news is in her words.
        scene = next((each for each, _ in scenes([inner], outer.cast.context)), outer) if inner else outer
        quote = " ".join(outer.text.split())
        near = references(scene, _above(scene, earlier), known)
        found = findings_in(scene, line) if near and not scene.segment.box else []
        promised = [each for each in found if each.is_sure]
        following = _going_on(outer, after) if near and after else []
        yield scene, [each for one in near for each in _candidates(one, promised, following, quote, line)]
        earlier = scene


def _going_on(scene: Scene, following: Scene) -> list[Report]:
    """The clauses of the next sentence, unless it turns to somebody else."""
    people = {token.party for token in scene.tokens}
    is_about_them = all(token.party in people for token in following.tokens if token.is_("known"))
    return [Report(clause, following) for clause in following.clauses if is_about_them]


def _candidates(
    reference: Reference, promised: list[Finding], following: list[Report], quote: str, line: int
) -> Iterator[Candidate]:
    """A sentence that promises another thing seldom gives news of this one."""
    matter = reference.matter
    opens = [_promise(reference, each) for each in promised]
    if "promises another document" in opens and not reference.named:
        return  # It shares only a person, and has a card of its own.
    for report in (each for each in reference.reports if not each.is_supposed):
        if name := heir(reference, report):
            due = day if (day := report.day_given(None)) and day > report.day else None
            change = Change(matter, "moved", quote, line, report.day, due, heir=name)
            yield Candidate(change, reference, frozenset())
        for act, due, signs in outcomes(reference, report, following):
            place = list(reference.place_of(report))
            own = [f"{act}: {each}" for each in ("any", *reference.evidence, *place, *signs, *opens)]
            evidence = frozenset([*reference.evidence, *place, *own])
            yield Candidate(Change(matter, act, quote, line, report.day, due), reference, evidence)


def _promise(reference: Reference, finding: Finding) -> str:
    others = [token for each in reference.reports for token in reference.other_things(each)]
    others = [token for token in others if token.text in finding.what]
    if not {"announced", "guessed"}.isdisjoint(finding.evidence):
        return "sounds like a promise"
    if reference.matter.is_named_in(finding.what) or not others:
        return "promises it"
    return "promises another document" if has(others, "cue:deliverable") else "promises something else"


def change_of(finding: Finding, context: Context, matters: Sequence[Matter]) -> Change | None:
    """The one matter that a model's finding is about. The model has said what became of it."""
    day, names = finding.day or context.today, [name for name in (*finding.who, finding.to) if name != ME]
    segment = Segment(
        finding.quote, finding.line, day, finding.speaker, about=next(filter(None, names), None)
    )
    near = [
        each for scene, _ in scenes([segment], context) for each in references(scene, [], Matters(matters))
    ]
    meant = {each.matter for each in near if each.has_party or not (each.strangers and each.matter.people)}
    act = next((each for each in get_args(Outcome) if each == finding.act), None)
    due = finding.deadline.day if finding.deadline and act == "moved" else None
    if act is None or len(meant) != 1 or (act == "moved" and due in (None, next(iter(meant)).due)):
        return None
    return Change(meant.pop(), act, finding.quote, finding.line, day, due)


def _above(scene: Scene, earlier: Scene | None) -> list[Token]:
    """The sentence before, or the parent bullet."""
    segment, context = scene.segment, scene.cast.context
    if earlier and earlier.segment is segment and any(is_thing(t) or t.party for t in earlier.tokens):
        return earlier.tokens
    title = segment.above[-1] if segment.depth and segment.above else ""
    return scene.cast.mark(title, tokenize(title, segment.day or context.today, context.language)[0])
