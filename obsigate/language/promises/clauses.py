"""Cutting a sentence into clauses, each with its subject, its verb and what follows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.model import Party
from obsigate.language.promises.tokens import Word, at, has, skip
from obsigate.language.promises.verb_group import ASIDES, FINITE, Mood, VerbGroup, read_group, verb_at

_PUNCTUATION = ("stop", "colon", "comma", "open", "close", "question")
_CONJUNCTIONS = ("if", "when", "because", "which", "who", "that", "but", "and")
_OPENERS = (*ASIDES, "hashtag", "sign")


@dataclass(eq=False)
class Clause:
    """A clause, or a fragment when it has no verb."""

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

    @property
    def words(self) -> list[Word]:
        return [*self.front, *self.subject, *(self.group.words if self.group else ()), *self.rest, *self.tail]

    @property
    def mood(self) -> Mood | None:
        return self.group.mood if self.group else None

    @property
    def clitics(self) -> list[Word]:
        return self.group.clitics if self.group else []

    @property
    def negated(self) -> bool:
        return bool(self.group and self.group.negated) or has([*self.front, *self.subject], "negation", "no")


def parse(words: list[Word], lexicon: Lexicon) -> list[Clause]:
    pieces = [clause for link, part in _segments(words, lexicon) for clause in _clauses(link, part, lexicon)]
    clauses = _with_fragments_attached(pieces)
    for previous, clause in zip(clauses, clauses[1:], strict=False):
        previous.next, clause.previous = clause, previous
    for clause in clauses:
        clause.sense = _sense(clause, lexicon)
    return clauses


def infinitive_in(
    clause: Clause, lexicon: Lexicon, marker: str = "infinitive"
) -> tuple[list[Word], Clause] | None:
    """ "Promised Ann | to read it": the words before an infinitive, and the clause that it opens."""
    words = clause.rest
    for index, word in enumerate(words):
        start = skip(words, index + 1, "adverb")
        position = verb_at(words, start, lexicon, expected=True) if word.is_(marker) else None
        if position is not None and words[position].form("infinitive", "gerund"):
            group = read_group(words, start, position, lexicon, has_subject=False)
            inner = Clause("to", group=group, rest=words[group.end :], tail=clause.tail, next=clause.next)
            inner.sense = _sense(inner, lexicon)
            return words[:index], inner
    return None


def _sense(clause: Clause, lexicon: Lexicon) -> str:
    if clause.group is None:
        return "none"
    following = [key for word in clause.rest if not word.is_("name", "date") for key in word.key.split()]
    if clause.next and clause.next.link == "that" and not has(clause.rest, "determiner"):
        following += ["that", "que"]
    return lexicon.sense(clause.group.lemma, following)


def _segments(words: list[Word], lexicon: Lexicon) -> Iterator[tuple[str, list[Word]]]:
    link, part = "start", list[Word]()
    words = _without_asides(words)
    for index, word in enumerate(words):
        kind = _link(words, index, lexicon)
        if kind is None:
            part.append(word)
            continue
        if part and not (kind in _CONJUNCTIONS and all(each.is_("adverb") for each in part)):
            yield link, part
            link = kind
        elif kind in _CONJUNCTIONS[:-2] or link in ("comma", "close"):
            link = kind
        part = []
    if part:
        yield link, part


def _without_asides(words: list[Word]) -> list[Word]:
    """ "Ann (legal) has promised, again, to…" reads as if brackets and commas were not there."""
    dropped: set[int] = set()
    for index, word in enumerate(words):
        if word.is_("comma"):
            end = skip(words, index + 1, "adverb", "object", "to")
            if (
                end > index + 1
                and at(words, end).is_("comma")
                and not at(words, end + 1).is_("subject", "name")
            ):
                dropped |= {index, end}
        elif word.is_("open") and at(words, index - 1).is_("name"):
            end = next((end for end in range(index, index + 6) if at(words, end).is_("close")), None)
            if end and not has(words[index:end], "date", "cue:done", "hedge"):
                dropped |= set(range(index, end + 1))
    return [word for index, word in enumerate(words) if index not in dropped]


def _link(words: list[Word], index: int, lexicon: Lexicon) -> str | None:
    word = words[index]
    kind = next((tag for tag in (*_PUNCTUATION, *_CONJUNCTIONS) if word.is_(tag)), None)
    if word.is_("maybe_when", "maybe_because") or (kind == "that" and word.is_("determiner")):
        after = at(words, index + 1)
        is_relative = kind == "that" and after.is_("set_verb") and not at(words, index - 1).is_("edge")
        if not (
            is_relative
            or after.is_("determiner")
            and kind == "that"
            or _opens_clause(words, index + 1, lexicon)
        ):
            return None
        return kind or ("when" if word.is_("maybe_when") else "because")
    return kind


def _opens_clause(words: list[Word], index: int, lexicon: Lexicon) -> bool:
    """Whether a subject and its conjugated verb start here, in the middle of a sentence."""
    word = at(words, index)
    is_sure = word.is_("subject") and not word.is_("object", "clitic", "thing")
    if not word.is_("subject", "name"):
        return False
    position = verb_at(words, index + 1, lexicon, expected=is_sure)
    if position is None or is_sure:
        return position is not None
    verb, between = words[position], words[index + 1 : position]
    form = verb.form(*FINITE)
    if form is None or has(between, "determiner", "date", "preposition") or not _is_verb(words, position):
        return False
    if word.is_("clitic"):
        return verb.key.endswith(("ons", "ez"))
    return verb.is_("set_verb") or not (verb.form("infinitive") or verb.is_("deliverable", "event"))


def _is_verb(words: list[Word], index: int) -> bool:
    """ "Ann's sending" against "Ann's notes"; « Marie a promis » against « le devis a Marie »."""
    word, after = words[index], at(words, skip(words, index + 1, *ASIDES))
    if word.is_("genitive"):
        is_verbal = after.is_("set_verb", "infinitive") or after.form("gerund", "participle")
        is_noun = after.is_("deliverable", "event") or at(words, index + 2).is_("deliverable")
        return at(words, index - 1).is_("subject") or bool(is_verbal and not is_noun)
    return word.key != "a" or not after.is_("name")


def _clauses(link: str, words: list[Word], lexicon: Lexicon) -> Iterator[Clause]:
    while words:
        clause = _first_clause(link, words, lexicon)
        following = clause.rest
        end = next((n for n in range(len(following)) if _opens_clause(following, n, lexicon)), len(following))
        clause.rest, words = following[:end], following[end:]
        yield clause
        link = "comma" if link in ("if", "when") else "that"


def _first_clause(link: str, words: list[Word], lexicon: Lexicon) -> Clause:
    first = skip(words, 0, *_OPENERS)
    if (opening := _opening_verb(link, words, lexicon)) is not None:
        group = read_group(words, 0, opening, lexicon, has_subject=link == "who")
        return Clause(link, group=group, rest=words[group.end :])
    for index in range(first, len(words)):
        if (position := _verb_after(words, index, lexicon)) is None:
            continue
        word = words[index]
        is_whole = word.is_("subject") or (word.is_("name") and not at(words, index - 1).is_("of", "from"))
        start = index if is_whole else first
        group = read_group(words, index + 1, position, lexicon, has_subject=True)
        return Clause(link, words[:start], words[start : index + 1], group, words[group.end :])
    return (
        Clause(link, tail=[], rest=words)
        if not _opens_clause(words, 0, lexicon)
        else Clause(link, front=words)
    )


def _opening_verb(link: str, words: list[Word], lexicon: Lexicon) -> int | None:
    """The verb of a clause whose subject is left out: "promised Ann…", « lui envoyer… »."""
    start = next((n for n, word in enumerate(words) if word.forms or not word.is_(*_OPENERS)), len(words))
    first = at(words, start)
    if first.is_("subject") or (
        first.is_("determiner") and link != "who" and not at(words, start + 1).is_("clitic")
    ):
        is_infinitive = first.is_("clitic") and at(words, start + 1).form("infinitive")
        return start + 1 if is_infinitive else None
    position = verb_at(words, start, lexicon, expected=link == "who")
    if position is None:
        return None
    verb, after = words[position], at(words, position + 1)
    if (
        verb.is_("deliverable", "event", "common", "stranger")
        and position == start
        and not verb.is_("set_verb")
    ):
        return (
            position if after.is_("name", "object", "determiner", "thing") and not after.is_("of") else None
        )
    if verb.is_("preposition") and not after.form("participle"):
        return None
    return position


def _verb_after(words: list[Word], index: int, lexicon: Lexicon) -> int | None:
    """The conjugated verb whose subject ends at `index`."""
    word, after = words[index], at(words, index + 1)
    is_pronoun = word.is_("subject") and not at(words, index - 1).is_("preposition")
    if not is_pronoun and word.is_("determiner", "preposition", "genitive", "clitic", *ASIDES):
        return None
    is_actor = is_pronoun or word.is_("name")
    if not is_actor and after.is_("determiner", "subject") and not after.is_("clitic"):
        return None
    position = verb_at(words, index + 1, lexicon, expected=is_pronoun)
    if position is None or not _is_verb(words, position):
        return None
    verb = words[position]
    if is_pronoun:
        return position
    if has(words[index + 1 : position], "subject") and verb.key.endswith(("ons", "ez")):
        return None
    if verb.is_("deliverable", "event") and not (
        word.is_("name") and has(words[index + 1 : position], "first")
    ):
        return None
    if verb.is_("set_verb") or (is_actor and verb.form("gerund", "participle")):
        return position
    return position if verb.form(*FINITE) and (word.is_("plural") or not verb.form("infinitive")) else None


def _with_fragments_attached(pieces: list[Clause]) -> list[Clause]:
    """A fragment may lengthen the clause before it, or date the one after it."""
    clauses: list[Clause] = []
    waiting: Clause | None = None
    for piece in pieces:
        if waiting:
            piece.link = waiting.link if piece.link in ("comma", "colon") else piece.link
            piece.front, waiting = waiting.words + piece.front, None
        is_aside = all(word.is_(*_OPENERS, "until", "preposition") for word in piece.words)
        last = clauses[-1] if clauses else None
        if piece.group or piece.link in _CONJUNCTIONS[:5]:
            clauses.append(piece)
        elif is_aside and (last is None or piece.link in ("and", "but", "stop")) and piece is not pieces[-1]:
            waiting = piece
        elif is_aside and last:
            last.tail += piece.words
        elif (
            last
            and last.group
            and piece.link == "and"
            and not has(last.words, "date")
            and not has(piece.words, "name")
        ):
            last.rest += [Word("", last.words[-1].end, piece.words[0].start, {"and"}), *piece.words]
        else:
            clauses.append(piece)
    return clauses
