"""What is to be done, in the writer's own words, less the parties and the deadline."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from obsigate.language.dates import DateMention
from obsigate.language.reader.claims import Claim
from obsigate.language.reader.clauses import Clause, tokens_of
from obsigate.language.reader.lexicon import Lexicon
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has, tokenize

Span = tuple[int, int]

_EDGES = " \n\t,;:.!?-–—→>+"
_EMPHASIS = re.compile(r"\*{2,3}|(?<!\w)[_*]{1,2}(?=\w)|(?<=\w)[_*]{1,2}(?!\w)|==|(?<!\S)_ ?_(?!\S)")
_LEFT_BEHIND = re.compile(r" ?\( ?\)|(?<=,) ?,| (?=,)|,? +(?=\))|(?<=\() ?, ?")
_LEADING = ("on", "to", "de", "d'")
_HANDING = ("envoyer", "transmettre", "adresser", "donner", "fournir", "communiquer", "filer", "remettre")
# How a mail's pronouns change on a card: "you" in a mail sent, "you" in one received, and its sender's "I".
_TO_THEM = "your=their you=them ton=son ta=sa tes=ses votre=leur vos=ses te=lui t'=lui toi=lui vous=lui"
_TO_ME = "your=my you=me ton=mon ta=ma tes=mes votre=notre vos=mes te=me t'=me toi=moi vous=me"
_OF_THEM = "my=their our=their me=them us=them mon=son ma=sa mes=ses notre=leur nos=leurs m'=lui moi=lui"
_FEMININE = re.compile(
    r"(?:[tsxn]ion|aison|ure|[ae]nce|tte|ie|ee|i[sd]e|ade|nde|che|ece|onse|lle|[aeo][rn]te|ote)$"
)
_MASCULINE = re.compile(
    r"(?<!pa)ge$|(?:ier|et|is|at|ent|an|our|ort|[aei]l|rib|tif|eau|ing|compte|texte|aire)$"
)
_TOLD = ("dire", "répondre", "écrire", "téléphoner", "parler", "faire", "montrer", "expliquer")
_HESITATIONS = ("um", "uh", "erm", "mm", "hmm", "euh", "heu")


def has_object(claim: Claim) -> bool:
    return any(
        token.is_content and not token.party and token is not claim.clause.verb for token in claim.words
    )


def names_the_thing(deadline: DateMention) -> bool:
    """ "Book a table for Saturday" would say less without its day."""
    return deadline.role == "plain" and deadline.words.lower().startswith("for ")


def what(
    claim: Claim, clauses: list[Clause], scene: Scene, left_out: list[Span], *, is_task: bool, is_alone: bool
) -> str:
    """A typed task that has its sentence to itself keeps every word of it, bar those that only ask."""
    is_typed = scene.genre not in ("speech", "mail")
    body = [each for each in scene.clauses if each not in scene.set_aside]
    own = [each for each in clauses if each in body and not all(t.is_("filler") for t in each.tokens)]
    own = own or [claim.clause]
    words = claim.words or [claim.clause.verb]
    if claim.is_parsed and claim.clause.verb not in words:  # "asked for the figures", "committed to a date"
        words = (
            list(dropwhile(lambda each: each.is_("for", "adverb") or each.key in _LEADING, words)) or words
        )
    is_cut_short = claim.shape == "delegated" and words[-1] is not claim.clause.tokens[-1]
    start, end = words[0].start, max(words[-1].end, 0 if is_cut_short else own[-1].tokens[-1].end)
    clause, is_whole = claim.clause, is_typed and is_alone and (is_task or scene.is_listed)
    earlier = [each for each in scene.before(clause) if each in body]
    is_framed = scene.teller(clause) or scene.is_commanded(clause)
    topic = [each for each in earlier if any(token.is_content and not token.party for token in each.tokens)]
    topic = topic[:-1] if is_framed else topic
    # "Call back" can stand alone, and « rappelle » cannot.
    stands_alone = clause.sense in ("reach", "contact") and clause.form.tense == "infinitive"
    stands_alone |= any(t.party not in (None, *claim.to.names, *claim.who.names) for t in claim.words)
    is_vague = not has_object(claim) and not stands_alone
    is_under_topic = clause.mood in ("bare", "pending") and clause.link in ("colon", "dash", "arrow")
    points_back = at(clause.rest, 0).key in ("it", "one") and not at(clause.rest, 1).is_content
    is_vague |= bool(topic) and is_typed and points_back  # "Ann needs a quote, and I'll write one"
    has_topic = bool(topic) and (is_vague or is_whole or (is_typed and is_under_topic))
    if has_topic:
        start = 0 if topic[0] is scene.clauses[0] and topic[0].is_dependent else topic[0].tokens[0].start
    elif is_vague and is_typed:
        start = clause.tokens[0].start
    elif not is_task and not scene.is_meeting and claim.shape not in ("guessed", "overdue"):
        left_out = [*left_out, *_parties(claim)]
    elif not is_task and claim.is_parsed and at(words, 0).is_("me", "thee") and at(words, 0).is_("clitic"):
        start = words[1].start
    if not is_task and start <= clause.verb.start and not has_topic and _only_hands_over(claim):
        start = clause.rest[0].start
    if is_whole or (is_vague and is_typed and is_alone):
        end = len(scene.text) if body[-1] is scene.clauses[-1] else max(end, tokens_of(body)[-1].end)
    left_out = [
        *left_out,
        *((each.tokens[0].start, each.tokens[-1].end) for each in scene.set_aside if each.link == "open"),
    ]
    if scene.genre == "speech":
        left_out = [*left_out, *_hesitations(scene.tokens)]
    return cleaned(scene.text, start, end, left_out) or cleaned(scene.text, 0, len(scene.text))


def turned(text: str, *, by_user: bool) -> str | None:
    """A letter's words as the user would note them: "send your rate card" is "send their rate card".

    None if a verb would have to change too.
    """
    tokens, lexicon = tokenize(text)
    swaps = dict(pair.split("=") for pair in (_TO_THEM if by_user else f"{_TO_ME} {_OF_THEM}").split())
    for index, token in reversed(list(enumerate(tokens))):
        after, word = at(tokens, index + 1), swaps.get(token.key)
        is_infinitive = lexicon.language == "fr" and any(form.tense == "infinitive" for form in after.forms)
        verb = next((each for each in tokens[index + 1 :] if not each.is_("clitic", "ne")), after)
        is_conjugated = verb.forms and not (lexicon.language == "fr" and verb.forms[0].tense == "infinitive")
        before = at(tokens, index - 1)
        is_object = token.is_("thee") and (before.forms or before.is_("to", "for", "with", "of", "from"))
        is_subject = token.is_("i", "we", "you") and is_conjugated and not (is_infinitive or is_object)
        if is_subject and (word or not by_user):
            if lexicon.language == "fr" or verb.forms[0].lemma == "be":
                return None
            word = "I" if token.is_("you") and not by_user else "they"
        if not (word and (is_subject or token.is_("my", "your", "me", "thee"))):
            continue
        if lexicon.language == "fr" and word in ("me", "lui", "them"):
            word = _object(after if is_infinitive else None, lexicon, is_user=word == "me")
        if token.key == "votre":
            word = _possessive(after.key, "m" if word == "notre" else "s") or word
        if word is None:
            return None
        rest = text[after.start :] if after.is_("word") else text[token.end :]
        text = text[: token.start] + word + " " * (after.is_("word") and word[-1] != "'") + rest
    return text


def _possessive(noun: str, person: str) -> str | None:
    """« Mon » or « ma », « son » or « sa ». None if the noun's ending does not show its gender."""
    if noun[:1] in "aeiou" or _MASCULINE.search(noun):
        return f"{person}on"
    return f"{person}a" if _FEMININE.search(noun) else None


def _object(verb: Token | None, lexicon: Lexicon, *, is_user: bool) -> str | None:
    """A French pronoun, before a verb or alone. None where it would need a gender."""
    if verb is None:
        return "moi" if is_user else "eux"
    is_elided = verb.key[0] in "aeiou"
    if is_user:
        return "m'" if is_elided else "me"
    is_indirect = lexicon.sense(verb.forms[0].lemma, ()) == "give" or verb.forms[0].lemma in _TOLD
    return "lui" if is_indirect else "l'" if is_elided else None


def _hesitations(tokens: list[Token]) -> Iterator[Span]:
    said = [token for token in tokens if token.key not in _HESITATIONS]
    yield from ((token.start, token.end) for token in tokens if token.key in _HESITATIONS)
    for first, second in pairwise(said):
        if first.key == second.key and first.key.isalpha() and first.key not in ("nous", "vous"):
            yield first.start, first.end


def _only_hands_over(claim: Claim) -> bool:
    """On a card, « le devis » reads better than « enverrai le devis »."""
    clause = claim.clause
    is_conjugated = clause.form.lemma in _HANDING and clause.form.tense not in ("infinitive", "participle")
    return is_conjugated and at(clause.rest, 0).is_("article", "to", "date") and has(clause.rest, "article")


def cleaned(text: str, start: int, end: int, left_out: Sequence[Span] = ()) -> str:
    pieces, kept = [], start
    for cut, resumed in sorted(span for span in left_out if start < span[1] and span[0] < end):
        pieces.append(text[kept:cut])
        kept = max(kept, resumed)
    words = " ".join(" ".join([*pieces, text[kept:end]]).split())
    if not re.search(r"\[\[|`|://", words):
        words = _EMPHASIS.sub("", words)
    words += ")" * (words.count("(") > words.count(")") and ")" in text[end : end + 3])
    words = _LEFT_BEHIND.sub("", _LEFT_BEHIND.sub("", words)).strip(_EDGES).removesuffix("(").strip(_EDGES)
    return words.rstrip(")") if words.count(")") > words.count("(") else words


def _parties(claim: Claim) -> Iterator[Span]:
    """Where the words only say who owes it to whom, which the card says already."""
    words, names = claim.words, (*claim.to.names, *claim.who.names)
    for index, token in enumerate(words):
        before, after = at(words, index - 1), at(words, index + 1)
        is_possessive = token.is_("article") and not after.is_("article")  # "her notes", but "her the notes"
        is_pronoun = token.is_("me", "thee", "him") and not is_possessive and claim.clause.sense != "take"
        if not (token.party in names or is_pronoun) or after.key == "'s":
            continue
        if before.is_("to", "for", "from") or (before.key == "on" and index == 1):
            if not has(words[max(0, index - 2) : index], "particle"):  # "get back to Ann" needs her
                yield before.start, after.end if after.is_("for") and index == 1 else token.end
        elif (
            index == 0 or token.is_("clitic") or (index == 1 and claim.clause.sense == "give" and after.text)
        ):
            yield token.start, token.end
