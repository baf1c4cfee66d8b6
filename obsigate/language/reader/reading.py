"""From a source to its findings: layout, then each sentence, then what the sentences say of each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from operator import call
from typing import TypeVar

from obsigate.base.i18n import Language
from obsigate.language import sentences
from obsigate.language.dates import parse_date
from obsigate.language.reader import layout, speech
from obsigate.language.reader.model import MAYBE, ME, Context, Finding, Segment, Turn
from obsigate.language.reader.parser import parse
from obsigate.language.reader.parties import Cast
from obsigate.language.reader.remarks import remark_in
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.sentence import candidates_in, findings_in
from obsigate.language.reader.tokens import has, tokenize
from obsigate.language.text import guess_language

LONGEST_SENTENCE = 1000  # characters; a longer one is read in parts
MOST_CLAUSES = 40

T = TypeVar("T")
Scenes = Iterator[tuple[Scene, int]]  # each sentence, parsed, with its line
Work = Callable[..., Iterable[T]]


def read(text: str, context: Context) -> list[Finding]:
    return findings(layout.segments(text, context), context)


def read_speech(turns: Sequence[Turn], context: Context) -> list[Finding]:
    """A speaker's label comes back as written in `who`, or as ME."""
    return findings(spoken(turns, context), replace(context, genre="speech"))


def spoken(turns: Sequence[Turn], context: Context) -> list[Segment]:
    cast = Cast(context)
    labels = dict.fromkeys(turn.speaker for turn in turns if turn.speaker)
    voices = {
        label: ME if label.lower() in ("me", "moi") or cast.person(label) == ME else label for label in labels
    }
    others = tuple(dict.fromkeys([*context.attendees, *(voice for voice in voices.values() if voice != ME)]))
    day = context.day or context.today
    return [
        Segment(turn.text, turn.line, day, voices.get(turn.speaker or ""), attendees=others, in_meeting=True)
        for turn in turns
    ]


def findings(segments: Sequence[Segment], context: Context, floor: float = MAYBE) -> list[Finding]:
    """In the order of the source. A `floor` under MAYBE shows the claims that were passed over."""
    found = speech.followed(list(each_segment(segments, context, _with_findings)))
    return [each for each in found if each.score >= floor]


def candidates(segments: Sequence[Segment], context: Context) -> list[Finding]:
    """Every way of reading each sentence, to learn from."""
    said = [
        (scene, candidates_in(scene, line)) for scene, line in scenes(segments, context) if _is_open(scene)
    ]
    return [
        speech.in_conversation(each, said, index) for index, (_, found) in enumerate(said) for each in found
    ]


def scenes(segments: Sequence[Segment], context: Context) -> Scenes:
    return each_segment(segments, replace(context, remember=call), iter)


def each_segment(
    segments: Sequence[Segment], context: Context, work: Work[T], *given: Hashable
) -> Iterator[T]:
    """What `work(sentences, *given)` makes of each segment. The context may keep it, so it must be small.

    A pronoun may point to the lines just above, so an edit has the rest of its section read again.
    """
    usual: Language = guess_language(" ".join(each.text for each in segments[:200])) or context.language
    earlier: Scene | None = None
    for segment in segments:
        if earlier and (segment.above != earlier.segment.above or segment.line - earlier.segment.line > 3):
            earlier = None
        made, earlier = context.remember(_read, segment, context, usual, earlier, work, *given)
        yield from made


def _read(
    segment: Segment,
    context: Context,
    usual: Language,
    earlier: Scene | None,
    work: Work[T],
    *given: Hashable,
) -> tuple[list[T], Scene | None]:
    """Also returns the last sentence. Each is parsed after the work on the one before, which finds names."""

    def parsed() -> Scenes:
        nonlocal earlier
        cast, day = Cast(context, segment.attendees or context.attendees), segment.day or context.today
        for text, line in _sentences(segment, day):
            tokens, lexicon = tokenize(text, day, usual)
            if clauses := parse(cast.mark(text, tokens), lexicon, cast)[:MOST_CLAUSES]:
                earlier = Scene(text, clauses, segment, cast, earlier)
                yield earlier, line

    return list(work(parsed(), *given)), earlier


def _sentences(segment: Segment, day: date) -> Iterator[tuple[str, int]]:
    text, position, line = segment.text.replace("\n", " "), 0, segment.line
    for sentence in _whole(sentences.split(text), text, day):
        start = text.find(sentence, position)
        line += segment.text.count("\n", position, start)
        position = start
        while len(sentence) > LONGEST_SENTENCE:
            end = sentence.rfind(" ", 1, LONGEST_SENTENCE) % (LONGEST_SENTENCE + 1)
            yield sentence[:end], line
            sentence = sentence[end:].lstrip()
        yield sentence, line


def _whole(parts: list[str], text: str, day: date) -> list[str]:
    """An owner or a date may be added after the full stop: "Book the hall! (Ann)"."""
    last = parts[-1] if len(parts) > 1 and len(parts[-1].split()) < 7 else ""
    if last and (last.startswith(("(", "->", "→", "=>", "[@", "@")) or parse_date(last, day)):
        return [*parts[:-2], text[text.rfind(parts[-2], 0, text.rfind(last)) :].strip()]
    return parts


def _is_open(scene: Scene) -> bool:
    segment = scene.segment
    return segment.box != "closed" and not (segment.is_quoted and segment.speaker is None)


def _with_findings(sentences: Scenes) -> Iterator[speech.Said]:
    return ((scene, _findings(scene, line)) for scene, line in sentences)


def _findings(scene: Scene, line: int) -> list[Finding]:
    if not _is_open(scene):
        return []
    found = _quoted(scene, line) or findings_in(scene, line)
    remark = remark_in(scene, line)
    has_owner = any(each.is_sure and each.act != "task" for each in found)
    is_sure = any(each.is_sure for each in found)
    if remark and not (has_owner if remark.act == "decision" else is_sure):
        return [remark]
    return found


def quotation(scene: Scene) -> Segment | None:
    """The words in quotation marks of a sentence that names one person, as spoken by or to them."""
    quotations = [token for token in scene.tokens if token.is_("quotation") and len(token.text.split()) > 3]
    names = [token.party for token in scene.tokens if token.party and token.party != ME]
    if len(quotations) != 1 or len(names) != 1 or scene.genre == "speech" or scene.segment.is_quoted:
        return None
    speaker, addressee = (ME, names[0]) if has(scene.tokens, "i") else (names[0], ME)
    words = quotations[0].text[1:-1].strip()
    return replace(scene.segment, text=words, speaker=speaker, addressee=addressee, is_quoted=True)


def _quoted(scene: Scene, line: int) -> list[Finding]:
    """They promise something only when the sentence says that they were spoken."""
    is_said = any(each.sense in ("say", "pledge", "reach") for each in scene.clauses)
    inner = quotation(scene) if is_said or has(scene.tokens, "cue:message") or scene.label.names else None
    found = findings([replace(inner, line=line)], scene.cast.context) if inner else []
    return [replace(each, quote=" ".join(scene.text.split())) for each in found]
