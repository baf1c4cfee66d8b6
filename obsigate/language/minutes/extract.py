"""From the turns of a meeting to its minutes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from obsigate.language.common_words import Language
from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act
from obsigate.language.minutes.cues import stated_acts
from obsigate.language.minutes.decisions import find_decisions
from obsigate.language.minutes.ledger import Ledger
from obsigate.language.minutes.people import Roster
from obsigate.language.minutes.reading import read_sentences
from obsigate.language.minutes.replies import replies
from obsigate.language.minutes.sentence import Sentence
from obsigate.language.minutes.summary import about, summarise
from obsigate.language.minutes.turn import Turn
from obsigate.language.minutes.typed import Table, typed_act


@dataclass(frozen=True)
class Excerpt:
    quote: str
    line: int
    speaker: str | None = None


@dataclass(frozen=True)
class Action:
    text: str
    owner: str | None
    """A name, `ME`, or None when the meeting names nobody."""
    due: DateMention | None
    source: Excerpt
    is_checkbox: bool = False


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
    acts: dict[int, list[Act]] = {}
    for sentence in sentences:
        stated = acts[sentence.number] = _stated(sentence, table)
        answers = acts[-sentence.number - 1] = (
            [] if sentence.form in ("heading", "row") else list(replies(sentence, stated))
        )
        ledger.hear(sentence, stated + answers)
    settled = find_decisions(sentences, acts)
    decided = {each.source.number for each in settled}
    kept = [
        each
        for each in ledger.entries
        if each.kept and (each.owner or each.taken or each.source.number not in decided)
    ]
    reported = (
        decided
        | {each.source.number for each in ledger.entries}
        | {each.last.number for each in ledger.entries}
    )
    return Minutes(
        [_excerpt(sentence) for sentence in summarise(sentences, reported, summary_length)],
        [Decision(each.text, _excerpt(each.source)) for each in settled],
        [
            Action(each.text, each.owner, each.due, _excerpt(each.source), each.source.form == "open")
            for each in kept
        ],
        {theme: [_excerpt(each) for each in about(theme, sentences)] for theme in themes},
        [each.quote for each in sentences if any(not act.only_if_known for act in acts[each.number])],
    )


def _stated(sentence: Sentence, table: Table) -> list[Act]:
    if sentence.form in ("heading", "closed") or sentence.section in ("aside", "attendees"):
        return []
    if sentence.form == "row":
        return [act] if (act := table.act(sentence)) else []
    stated = stated_acts(sentence)
    sure = [act for act in stated if not act.only_if_known or act.owner]
    return [act] if sentence.typed and (act := typed_act(sentence, sure)) else stated


def _excerpt(sentence: Sentence) -> Excerpt:
    return Excerpt(sentence.quote, sentence.line, sentence.voice)
