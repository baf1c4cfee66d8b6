"""Questions that the ledger answers: what is owed, what is late, a last contact, a decision.

The reader finds the names and the dates, and `phrasings` says what kind of question it is.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches
from itertools import pairwise

from obsigate.features.answers import phrasings
from obsigate.features.answers.phrasings import Asks, phrases
from obsigate.language.dates import MONTHS, DateMention, find_dates, symbols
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
_PROMISED = phrases(r"promis\w*|commit\w*|engagee?|agreed?")
_EST_CE_QUE = re.compile(r"\best ce qu[ei]? |(?<=\bce )qui ")
_TOPIC_OPENS = phrases(
    "about|regarding|re|concerning|on|for|sur|pour|concernant",
    "propos|sujet|quant|cote|niveau|much|combien",
    "the|le|la|l|au",  # "to the bank", « le devis »
)
_ASKING = lexicon("""
    what which who anything everything something things stuff thing all any open list show tell give remind
    moment now far final finally end up quoi quel quelle quels quelles tout truc trucs chose choses quelque
    liste montre rappelle dis instant final finalement deja exactement exactly made make taken take prise
    prises pris project projet meeting reunion people others gens autres right currently time semaine mois
    week month from dernier derniere derniers dernieres latest recent recentes ever question rest reste whole
    same most next coming last past fois point bilan recap etat detail status state picture full ball balle
    money argent quelqu un il elle etait
""")
_OFTEN_MISTYPED = listed("""
    commitment commitments promise promised overdue outstanding deadline deadlines decided decision decisions
    waiting engagement engagements echeance echeances promesse promesses retard dernier derniere
""")
_AUXILIARIES = ("être", "avoir", "be", "have", "do", "will", "can", "get", "faire")


def read_question(text: str, context: Context, projects: Sequence[str] = ()) -> Question | None:
    """None for any other question. `projects` are the names of the user's projects."""
    tokens = tokenize(text, context.today, context.language)[0]
    project, tokens = _with_project(tokens, projects)
    tokens = _with_people(text, tokens, context)
    pieces = [_outlined(token) for token in tokens]
    outline = _EST_CE_QUE.sub("", " ".join(filter(None, pieces)))
    people = tuple(token.party for token in tokens if token.party and token.party != ME)
    asks, direction = phrasings.meaning(outline, bool(people))
    if asks is None:
        return None
    looks_back = asks in ("decided", "last_seen")
    mentions = [token.date for token in tokens if token.date]
    if not mentions and (current := _CURRENT_PERIOD.search(outline)):
        mentions = find_dates(f"this {'week' if current['week'] else 'month'}", context.today)
    if not mentions and (months := _NAMED_MONTHS.intersection(pieces)):
        mentions = find_dates(f"in {min(months)}", context.today)
    since, until = _period(text, mentions, context.today, looks_back)
    is_when_made = bool(_PROMISED.search(outline) and until and until <= context.today) and not re.search(
        r"\b(?:for|pour|by|ici) D", outline
    )
    topic = _topic(tokens, pieces, is_introduced=asks != "decided") if asks != "last_seen" else ""
    return Question(asks, direction, people, project, since, until, topic, is_when_made)


def _outlined(token: Token) -> str:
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
    """The project that the question names, whatever its small words and their order, as one token."""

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


def _period(
    text: str, mentions: list[DateMention], today: date, looks_back: bool
) -> tuple[date | None, date | None]:
    """The grammar gives the last day of a period. Its words say where it starts."""
    mention = next((each for each in mentions if each.day), None)
    if mention is None or mention.day is None:
        return None, None
    day, found = mention.day, symbols.read(mention.words)
    roles = {role for symbol in found for role in symbol.tags}
    if looks_back and day > today and not roles & {"this", "current", "next", "year"}:
        day = (
            day - timedelta(weeks=1)
            if "weekday" in roles
            else day.replace(year=day.year - 1, day=min(day.day, 28))
        )
    first, last = day, day
    if roles & {"weekday", "dom", "ordinal", "iso", "numeric", "days_away"}:
        pass
    elif "weekend" in roles:
        first = day - timedelta(days=1)
    elif roles & {"week", "end_of_week"}:
        first = day - timedelta(days=day.weekday())
        last = first + timedelta(days=6)
    elif roles & {"month", "a_month", "end_of_month"}:
        first = day.replace(day=1)
    elif roles & {"quarter", "quarter_number"}:
        first = (day.replace(day=1) - timedelta(days=40)).replace(day=1)
    elif "a_year" in roles:
        first = day.replace(month=1, day=1)
    if words(text[: mention.start])[-1:] in (["since"], ["depuis"]):
        return first, today
    if "within" in roles and roles & {"day", "week", "fortnight"} and roles & {"number", "one"}:
        return today, day
    opening = found[0].tags.keys() | (found[1].tags.keys() if found[0].text == "due" and found[1:] else set())
    is_on_the_day = found[0].text in ("pour", "pr", "due", "due on", "echeance")
    is_limit = opening & {"by", "before", "to", "latest"} and not is_on_the_day
    return (None, day) if is_limit else (first, last)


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
