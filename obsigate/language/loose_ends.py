"""What a note leaves open without promising it (« à suivre avec la banque »), and who its people are."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from obsigate.language.common_words import guess_language
from obsigate.language.promises import Cast, Direction, find_promises, tokens
from obsigate.language.promises.clauses import Clause
from obsigate.language.promises.detector import prose_sentences
from obsigate.language.promises.model import ME
from obsigate.language.promises.names import with_names
from obsigate.language.promises.parser import parse
from obsigate.language.promises.roles import is_content
from obsigate.language.promises.tokens import Word, at, has
from obsigate.language.promises.verb_group import Mood

_TO_COME = (None, Mood.BARE, Mood.DUTY, Mood.FUTURE, Mood.SHOULD)
_STATES = ("être", "rester", "avoir", "be", "have", "need")
_SHORTEST = 2  # words beside the cue: a bare « à suivre » says nothing
_HUMAN = ("say", "pledge", "ask", "agree", "offer", "reach")


@dataclass(frozen=True)
class LooseEnd:
    quote: str
    person: str | None  # as written, when exactly one is named
    direction: Direction  # whose move it would be, as a commitment


def find_loose_ends(text: str, today: date, cast: Cast) -> list[LooseEnd]:
    found = []
    for sentence in prose_sentences(text):
        if not tokens.mentions(sentence, "loose", "unsettled"):
            continue
        clauses = _parsed(sentence, today, cast)
        words = [word for clause in clauses for word in clause.words]
        if not any(map(_is_left_open, clauses)) or has(words, "cue:done", "cue:fiction"):
            continue
        if _says_what(words) and not find_promises(sentence, today, cast):
            people = {word.text for clause in clauses for word in _people(clause, known_too=True)}
            direction: Direction = "on_me_doit" if has(words, "cue:silence") else "je_dois"
            found.append(LooseEnd(sentence, people.pop() if len(people) == 1 else None, direction))
    return found


def people_in(sentence: str, today: date, cast: Cast) -> list[str]:
    """The names that a sentence treats as people, not as places or products: met, called, speaking."""
    clauses = [clause for each in prose_sentences(sentence) for clause in _parsed(each, today, cast)]
    return [word.text for clause in clauses for word in _people(clause, known_too=False)]


def _parsed(sentence: str, today: date, cast: Cast) -> list[Clause]:
    words, lexicon = tokens.read(sentence, today, guess_language(sentence) or "fr")
    return parse(sentence, with_names(words, cast, lexicon), lexicon)


def _is_left_open(clause: Clause) -> bool:
    words = clause.words
    if has(words, "cue:unsettled"):
        return clause.mood not in (Mood.PAST, Mood.IMPERFECT) or clause.negated
    index = next((n for n, word in enumerate(words) if word.is_("cue:loose")), None)
    if index is None or has(words[:index], "negation", "no") or has(words[:index][-3:], "cue:appraisal"):
        return False
    return clause.mood in _TO_COME or (clause.mood is Mood.PRESENT and clause.lemma in _STATES)


def _says_what(words: list[Word]) -> bool:
    return has(words, "name") or sum(map(is_content, words)) >= _SHORTEST


def _people(clause: Clause, *, known_too: bool) -> Iterator[Word]:
    words = clause.words
    for index, word in enumerate(words):
        if not word.is_("name") or word.is_("plural") or word.party == ME:
            continue
        is_speaker = word in clause.subject and (clause.sense in _HUMAN or has(clause.clitics, "first"))
        is_reached = word in clause.rest[:2] and (clause.sense in _HUMAN or clause.is_("social"))
        is_company = at(words, index - 1).is_("with") or at(words, index - 1).key == "chez"
        if is_speaker or is_reached or is_company or (known_too and word.is_("known")):
            yield word
