"""Cutting a sentence into clauses: at punctuation, at conjunctions, and wherever a new subject starts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from obsigate.language.promises.clauses import Clause, sense_of
from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.roles import is_content
from obsigate.language.promises.subjects import OPENERS, opening_verb, opens_clause, verb_after
from obsigate.language.promises.tokens import Word, at, has, skip
from obsigate.language.promises.verb_group import Mood, read_group

_PUNCTUATION = ("stop", "colon", "comma", "open", "close", "question")
_SUBORDINATORS = ("if", "once", "when", "because", "which", "who", "that")
_COORDINATORS = ("but", "and")
_LINKS = (*_PUNCTUATION, *_SUBORDINATORS, *_COORDINATORS)


def parse(sentence: str, words: list[Word], lexicon: Lexicon) -> list[Clause]:
    pieces = [
        clause
        for link, part in _segments(_without_restriction(_without_asides(words)), lexicon)
        for clause in _clauses(Clause(sentence, lexicon, link, rest=part))
    ]
    clauses = _with_fragments_attached(pieces)
    for previous, clause in pairwise(clauses):
        previous.next, clause.previous = clause, previous
    for clause in clauses:
        clause.sense = sense_of(clause)
    return clauses


def _without_asides(words: list[Word]) -> list[Word]:
    """Reads "Ann (legal) has promised, again, to…" as if the brackets and commas were not there."""
    dropped: set[int] = set()
    for index, word in enumerate(words):
        if word.is_("comma"):
            end = skip(words, index + 1, "adverb", "object", "to")
            if at(words, index - 1).forms and at(words, end).date and at(words, end + 2).is_("determiner"):
                end += 1  # « enverra, dès demain, la liste »
            end += at(words, end).is_("name") and at(words, end - 1).is_("to")
            if (
                end > index + 1
                and at(words, end).is_("comma")
                and not at(words, end + 1).is_("subject", "name")
            ):
                dropped |= {index, end}
        elif word.is_("open") and at(words, end := skip(words, index + 1, "adverb")).is_("close"):
            dropped |= {index, end}
        elif word.is_("open") and at(words, index - 1).is_("name"):
            end = next((n for n in range(index, index + 6) if at(words, n).is_("close")), index)
            if end > index and not has(words[index:end], "date", "cue:done", "hedge"):
                dropped |= set(range(index, end + 1))
    return [word for index, word in enumerate(words) if index not in dropped]


def _without_restriction(words: list[Word]) -> list[Word]:
    """« Il ne me doit plus que 10 € » and "she won't send it until Friday" deny nothing."""
    start = next((index for index, word in enumerate(words) if word.key in ("ne", "n'", "n't")), len(words))
    for index in range(start + 1, len(words)):
        word, after = words[index], at(words, index + 1)
        if word.key.startswith("until ") and word.date and at(words, start - 1).key == "will":
            return words[:start] + words[start + 1 :]
        is_limit = after.is_("date", "determiner", "to") or after.text[:1].isdigit()
        if word.key in ("que", "qu'") and is_limit:
            between = [each for each in words[start + 1 : index] if each.key != "plus"]
            return words[:start] + between + words[index + 1 :]
        if word.is_("negation", "subject", *_LINKS) and not word.is_("clitic"):
            break
    return words


def _segments(words: list[Word], lexicon: Lexicon) -> Iterator[tuple[str, list[Word]]]:
    link, part = "start", list[Word]()
    for index, word in enumerate(words):
        kind = _link_at(words, index, lexicon)
        if kind is None:
            part.append(word)
            continue
        if part and not (kind in _SUBORDINATORS and all(each.is_("adverb") for each in part)):
            yield link, part
            link = kind
        elif kind in _SUBORDINATORS or link in ("comma", "close"):
            link = kind
        part = []
    if part:
        yield link, part


def _link_at(words: list[Word], index: int, lexicon: Lexicon) -> str | None:
    word, after = words[index], at(words, index + 1)
    if word.is_("maybe_when", "maybe_because"):
        return (
            ("when" if word.is_("maybe_when") else "because")
            if opens_clause(words, index + 1, lexicon)
            else None
        )
    if word.is_("that") and word.is_("determiner"):
        is_relative = index > 0 and after.is_("set_verb") and is_content(words[index - 1])
        return (
            "that"
            if is_relative or after.is_("determiner") or opens_clause(words, index + 1, lexicon)
            else None
        )
    return next(filter(word.tags.__contains__, _LINKS), None)


def _clauses(segment: Clause) -> Iterator[Clause]:
    while segment.rest:
        clause = _analysed(segment)
        words = _without_copula(clause)
        starts = range(0 if clause.group else 1, len(words))
        end = next((index for index in starts if opens_clause(words, index, clause.lexicon)), len(words))
        link = _unmarked_link(clause, words, end)
        end += link == "predicate"
        clause.rest = words[:end]
        yield clause
        if end >= len(words):
            return
        segment = replace(segment, link=link, rest=words[end:])


def _unmarked_link(clause: Clause, words: list[Word], end: int) -> str:
    if at(words, end).is_("name") and at(words, end - 1).is_("preposition"):
        return "predicate"  # « Écrire à Marie | me fait du bien »: all that came before was a subject
    # English drops its "that"; French runs on: « vu Marie je lui envoie le devis ».
    is_opening = clause.link in ("if", "when", "once") or (
        clause.group is None and at(words, end - 1).is_("name")
    )
    return "that" if clause.lexicon.language == "en" and not is_opening else "comma"


def _without_copula(clause: Clause) -> list[Word]:
    """Reads "what I promised Ann was a draft" as "I promised Ann a draft"."""
    words, copula = clause.rest, at(clause.rest, 1).form("present", "past")
    is_cleft = copula and "be" in clause.lexicon.helps(copula.lemma) and at(words, 2).is_("determiner")
    takes_two_objects = clause.lexicon.sense(clause.lemma, ()) in ("pledge", "owe")
    return [words[0], *words[2:]] if is_cleft and takes_two_objects and words[0].is_("name") else words


def _analysed(segment: Clause) -> Clause:
    words, lexicon, is_relative = segment.rest, segment.lexicon, segment.link == "who"
    is_offer = [word.key for word in words[:2]] == ["let", "me"] and at(words, 2).form(
        "infinitive"
    ) is not None
    words = words[2:] if is_offer else words
    position = 0 if is_offer else opening_verb(words, lexicon, expected=is_relative)
    if position is not None:
        group = read_group(words, 0, position, lexicon, has_subject=is_relative)
        group.mood = Mood.ABLE if is_offer else group.mood  # "let me send it" is "I can send it"
        return replace(segment, group=group, rest=words[group.end :], tail=[])
    first = skip(words, 0, *OPENERS)
    for index in range(first, len(words)):
        if (position := verb_after(words, index, lexicon)) is not None:
            word = words[index]
            before = at(words, index - 1)
            is_complement = before.is_("of", "from") or (
                before.is_("to") and has(words[:index], "deliverable")
            )
            is_whole = word.is_("subject") or (word.is_("name") and not is_complement)
            start = index if is_whole else first
            group = read_group(words, index + 1, position, lexicon, has_subject=True)
            subject, rest = words[start : index + 1], words[group.end :]
            return replace(segment, front=words[:start], subject=subject, group=group, rest=rest, tail=[])
    return replace(segment, tail=[])


def _with_fragments_attached(pieces: list[Clause]) -> list[Clause]:
    """A fragment may date the clause after it, or date, lengthen or echo the one before."""
    clauses: list[Clause] = []
    opening: Clause | None = None
    for piece in pieces:
        if opening:
            piece.link = opening.link if piece.link in ("comma", "colon") else piece.link
            piece.front, opening = opening.words + piece.front, None
        is_aside = all(word.is_(*OPENERS, "until", "preposition") for word in piece.words)
        last = clauses[-1] if clauses else None
        if piece.group or piece.link in _SUBORDINATORS:
            clauses.append(piece)
        elif is_aside and (last is None or piece.link in ("and", "but", "stop")) and piece is not pieces[-1]:
            opening = piece
        elif is_aside and last and not has(piece.words, "negation"):
            last.tail += piece.words
        elif last and last.group and piece.link == "comma" and _only_names_recipient(piece.rest):
            last.rest += piece.rest
        elif last and last.group and piece.link == "and":
            clauses += _coordinated(last, piece)
        else:
            clauses.append(piece)
    return clauses


def _only_names_recipient(words: list[Word]) -> bool:
    return len(words) == 2 and words[0].is_("to") and words[1].is_("name")


def _coordinated(clause: Clause, fragment: Clause) -> list[Clause]:
    """Either a longer object, or the same verb again: "…and Bob the budget on Friday"."""
    words = fragment.words
    if all(has(each.rest, "date") for each in (clause, fragment)) or all(
        has(each.rest, "name") for each in (clause, fragment)
    ):
        return [replace(clause, link="and", front=[], rest=words, tail=[])]
    if has(clause.words, "date") or has(words, "negation"):
        return [fragment]
    clause.rest += [Word("", clause.words[-1].end, words[0].start, {"and"}), *words]
    return []
