"""Questions that the ledger answers: what is owed, what is late, a last contact, a decision.

The reader finds the names and the dates, and `phrasings` says what kind of question it is.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from itertools import pairwise

from obsigate.features.answers import phrasings
from obsigate.features.answers.periods import Period, period_of, with_readable_periods
from obsigate.features.answers.phrasings import Asks, phrases
from obsigate.language.dates import MONTHS
from obsigate.language.reader import ME, Context, Direction, stem
from obsigate.language.reader.parties import Cast
from obsigate.language.reader.tokens import NOTHING, Token, tokenize
from obsigate.language.text import lexicon, listed, words


@dataclass(frozen=True)
class Question:
    asks: Asks
    direction: Direction | None = None  # None for both
    people: tuple[str, ...] = ()  # as written
    project: str | None = None
    since: date | None = None  # both are included
    until: date | None = None
    topic: str = ""
    is_when_made: bool = False  # the period is that of the promise, not of its deadline


_CURRENT_PERIOD = phrases("(?:de la|du|for the|of the|pour la) (?:(?P<week>semaine|week)|mois|month)")
_NAMED_MONTHS = {name for name in MONTHS if len(name) > 3}  # not "may"
_WAS_DUE = phrases("(?:was|were) due", "etai(?:t|ent) (?:due?s?|attendue?s?)")
_PROMISED = phrases(r"promis\w*|commit\w*|engagee?|agreed?")
_EST_CE_QUE = re.compile(r"\best ce qu[ei]? |(?<=\bce )qui ")
_TOPIC_OPENS = phrases(
    "about|regarding|re|concerning|on|for|sur|pour|concernant",
    "propos|sujet|quant|cote|niveau|much|combien",
    "the|le|la|l|au",  # "to the bank", « le devis »
)
# Words that belong to the asking, and are never a question's topic.
_ASKING = lexicon("""
    what which who anything everything something things stuff thing all any open list show tell give remind
    moment now far final finally end up quoi quel quelle quels quelles tout truc trucs chose choses quelque
    liste montre rappelle dis instant final finalement deja exactement exactly made make taken take prise
    prises pris project projet meeting reunion people others gens autres right currently time semaine mois
    week month from dernier derniere derniers dernieres latest recent recentes ever question rest reste whole
    same most next coming last past fois point bilan recap etat detail status state picture full ball balle
    since after before starting depuis apres avant partir money argent quelqu un il elle etait
""")
_OFTEN_MISTYPED = listed("""
    commitment commitments promise promised overdue outstanding deadline deadlines decided decision decisions
    waiting engagement engagements echeance echeances promesse promesses retard dernier derniere
""")
_AUXILIARIES = ("être", "avoir", "be", "have", "do", "will", "can", "get", "faire")


def read_question(text: str, context: Context, projects: Sequence[str] = ()) -> Question | None:
    """None for any other question. `projects` are the names of the user's projects."""
    text = with_readable_periods(text)
    tokens = tokenize(text, context.today, context.language)[0]
    project, tokens = _with_project(tokens, projects)
    tokens = _with_people(text, tokens, context)
    pieces = [_outlined(token) for token in tokens]
    outline = _EST_CE_QUE.sub("", " ".join(filter(None, pieces)))
    people = tuple(token.party for token in tokens if token.party and token.party != ME)
    asks, direction = phrasings.meaning(outline, bool(people))
    if asks is None:
        return None
    is_past = asks in ("decided", "last_seen") or bool(_WAS_DUE.search(outline))
    since, until = _period(text, tokens, outline, context.today, is_past=is_past)
    is_when_made = bool(_PROMISED.search(outline) and until and until <= context.today) and not re.search(
        r"\b(?:for|pour|by|ici) D", outline
    )
    topic = _topic(tokens, pieces, is_introduced=asks != "decided") if asks != "last_seen" else ""
    return Question(asks, direction, people, project, since, until, topic, is_when_made)


def _outlined(token: Token) -> str:
    """A token as it stands in the outline that `phrasings` matches, with common typos mended."""
    if token.party:
        return "me" if token.party == ME else "P"
    if token.date:  # "by" and "due" are part of a date, and of the question too
        return " ".join([*(w for w in words(token.key)[:1] if w in ("due", "for", "pour", "echeance")), "D"])
    if token.is_("project"):
        return "X"
    meant = (
        get_close_matches(token.key, _OFTEN_MISTYPED, 1, 0.86)
        if token.tags == {"word"} and not token.forms
        else []
    )
    return meant[0] if meant else " ".join(words(token.key))


def _with_project(tokens: list[Token], projects: Sequence[str]) -> tuple[str | None, list[Token]]:
    """The project that the question names, in any word order, and the tokens with its name made one."""

    def stems(some: Sequence[Token]) -> list[str]:
        kept = (word for token in some if token.is_content or token.date for word in words(token.key))
        return sorted(stem(word) for word in kept if word not in ("projet", "project"))

    whole = [(name, stems(tokenize(name)[0])) for name in sorted(projects, key=len, reverse=True)]
    # Its first word will do if it is long and no other project has it: « la refonte ».
    heads = [(name, stem(words(name)[0])) for name, wanted in whole if len(wanted) > 1]
    short = [
        (n, [head]) for n, head in heads if len(head) > 5 and sum(head in each for _, each in whole) == 1
    ]
    for name, wanted in (*whole, *short):
        for start in (n for n, token in enumerate(tokens) if set(stems([token])) & set(wanted)):
            for end in range(start + 1, min(start + 2 * len(wanted) + 1, len(tokens)) + 1):
                if stems(tokens[start:end]) == wanted:
                    one = Token(name, tokens[start].start, tokens[end - 1].end, "", {"project"})
                    return name, [*tokens[:start], one, *tokens[end:]]
    return None, tokens


def _with_people(text: str, tokens: list[Token], context: Context) -> list[Token]:
    """A question is typed fast: a known name counts in lower case, and wherever it stands."""
    marked = Cast(context).mark(text, tokens)
    for before, token in pairwise([NOTHING, *marked]):
        is_verb = token.forms and (before.is_("i", "we", "you", "he") or _is_auxiliary(token))
        if not token.party and token.is_content and not is_verb and token.is_("word"):
            token.party = token.text if len(token.key) > 2 and context.known(token.text) else None
        elif token.is_("named") and token.text.islower():
            token.party = None
    return marked


def _is_auxiliary(token: Token) -> bool:
    return any(form.lemma in _AUXILIARIES for form in token.forms)


def _period(text: str, tokens: list[Token], outline: str, today: date, *, is_past: bool) -> Period:
    """That of the first date. The grammar alone does not read « de la semaine », nor a bare month."""
    dates = [(token.date.words, token.start) for token in tokens if token.date]
    if not dates and (current := _CURRENT_PERIOD.search(outline)):
        dates = [(f"this {'week' if current['week'] else 'month'}", 0)]
    if not dates and (months := [token for token in tokens if token.key in _NAMED_MONTHS]):
        first, last = (f"in {month.key}" for month in (months[0], months[-1]))
        dates = [(first if first == last else f"between {first} and {last}", months[0].start)]
    found = (
        period_of(written, " ".join(words(text[:start])), today, is_past=is_past) for written, start in dates
    )
    return next(filter(any, found), (None, None))


def _topic(tokens: list[Token], pieces: list[str], *, is_introduced: bool) -> str:
    """The words that no pattern explains. `is_introduced` keeps only those after "about" or the like."""
    outline, starts = "", []
    for piece in pieces:
        starts.append(len(outline))
        outline += f"{piece} " if piece else ""
    explained = phrasings.explained(outline)
    kept, is_open = [], not is_introduced
    for token, piece, start in zip(tokens, pieces, starts, strict=True):
        if _TOPIC_OPENS.fullmatch(piece):
            is_open = True
        elif token.party or token.date or token.is_("project", "mark", "i", "we"):
            is_open = not is_introduced
        elif is_open and token.is_content and not any(first <= start < last for first, last in explained):
            is_helper = _is_auxiliary(token) or piece.startswith(("est ce", "a t", "ont ils"))
            is_frame = is_helper or piece in _NAMED_MONTHS or _ASKING.issuperset(piece.split())
            kept += [] if is_frame else [token.text]
    return " ".join(kept)
