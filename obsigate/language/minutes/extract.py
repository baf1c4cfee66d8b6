"""From the turns of a meeting to its minutes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain

from obsigate.language.common_words import Language
from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.decisions import find_decisions
from obsigate.language.minutes.doubts import cast_doubts
from obsigate.language.minutes.entry import Entry
from obsigate.language.minutes.ledger import Ledger
from obsigate.language.minutes.people import Roster
from obsigate.language.minutes.reading import read_sentences
from obsigate.language.minutes.replies import redirection, replies
from obsigate.language.minutes.revisions import final_owner
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.statements import stated_acts
from obsigate.language.minutes.summary import about, summarise
from obsigate.language.minutes.tables import Table
from obsigate.language.minutes.turn import Turn
from obsigate.language.minutes.typed import typed_act


@dataclass(frozen=True)
class Excerpt:
    quote: str
    line: int
    speaker: str | None = None


@dataclass(frozen=True)
class Action:
    text: str
    owner: str | None
    """A name, `ME`, or None when the meeting names nobody for sure."""
    due: DateMention | None
    source: Excerpt
    is_checkbox: bool = False
    doubts: tuple[Excerpt, ...] = ()
    """For an owner or a date that was left out: the other sentences that gave it and unsettled it."""
    doubted_owner: str | None = None


@dataclass(frozen=True)
class Decision:
    text: str
    source: Excerpt


@dataclass(frozen=True)
class Minutes:
    summary: list[Excerpt]
    decisions: list[Decision]
    actions: list[Action]
    themes: dict[str, list[Excerpt]]
    covered: list[str]
    """Every sentence that states an action, even one that was repeated or withdrawn."""


def extract(
    turns: Sequence[Turn],
    roster: Roster,
    day: date,
    language: Language = "fr",
    *,
    summary_length: int | None = None,
    themes: Sequence[str] = (),
) -> Minutes:
    """`language` only counts where the text does not show its own."""
    sentences = read_sentences(turns, roster, day, language)
    ledger, table = Ledger({sentence.voice for sentence in sentences}), Table()
    stated = {sentence: _stated(sentence, table) for sentence in sentences}
    said = {sentence: [*acts, *replies(sentence, acts)] for sentence, acts in stated.items()}
    heard = {sentence: ledger.hear(sentence, acts) for sentence, acts in said.items()}
    cast_doubts(heard)
    settled = find_decisions(sentences, {each: [*chain(*heard[each].values())] for each in sentences})
    decided = {each.source for each in settled}
    # « Décision : il faut changer de salle » is a decision, and not also an action without an owner.
    worded = {(sentence, act.start) for sentence in decided for act in stated[sentence][:1]}
    kept = [
        each
        for each in ledger.entries
        if each.kept and (each.taken or (each.source, each.start) not in worded)
    ]
    covered = [sentence for sentence in sentences if heard[sentence]]
    return Minutes(
        summary=[_excerpt(each) for each in summarise(sentences, decided.union(covered), summary_length)],
        decisions=[Decision(each.text, _excerpt(each.source)) for each in settled],
        actions=[_action(each) for each in kept],
        themes={theme: [_excerpt(each) for each in about(theme, sentences)] for theme in themes},
        covered=[sentence.quote for sentence in covered if stated[sentence]],
    )


def _stated(sentence: Sentence, table: Table) -> list[Act]:
    if sentence.form in ("heading", "closed") or sentence.section in ("aside", "attendees"):
        return []
    if sentence.form == "row":
        return [act] if (act := table.act(sentence)) else []
    if sentence.typed and sentence.grammar["{marked_finished}"].search(sentence.marked):
        return []
    if passed_on := redirection(sentence):
        return [passed_on]
    if sentence.voice and sentence.pattern(r"({lead}{yes}\W+)?{delivery}\W*").fullmatch(sentence.marked):
        return []
    stated = stated_acts(sentence)
    sure = [act for act in stated if not act.only_if_known or act.owner]
    acts = [act] if sentence.typed and (act := typed_act(sentence, sure)) else stated
    if acts and (owner := final_owner(sentence, acts[0].owner)) != acts[0].owner:
        due = acts[-1].due or acts[0].due
        return [replace(acts[0], owner=owner, due=due, firm=True), *(act for act in acts[1:] if act.objects)]
    return acts


def _action(entry: Entry) -> Action:
    quoted = [entry.owner_said, entry.owner_doubt] if entry.owner and entry.owner_doubt else []
    quoted += [entry.due_said, entry.due_doubt] if entry.due and entry.due_doubt else []
    doubts = sorted(set(quoted) - {entry.source}, key=lambda each: each.number)
    return Action(
        entry.text,
        None if entry.owner_doubt else entry.owner,
        None if entry.due_doubt else entry.due,
        _excerpt(entry.source),
        entry.source.form == "open",
        tuple(_excerpt(each) for each in doubts),
        entry.owner if entry.owner_doubt else None,
    )


def _excerpt(sentence: Sentence) -> Excerpt:
    return Excerpt(sentence.quote, sentence.line, sentence.voice)
