"""The one reader: what a note, a mail or a meeting says that somebody is to do.

1. Layout. `lines`, `titles` and `layout` cut a source into segments, each with its context.
2. Words. `tokens` tags them from the `lexicon` and its `morphology`, and `parties` finds the names.
3. Syntax. `clauses` cuts a sentence, `parser` and `verbs` find each subject, verb and mood, and `scene` and
   `recipients` say who is who.
4. Meaning. `claims` holds the shapes of a promise, and `jottings` reads a sentence that has none. `evidence`,
   `cautions` and `signs` say what speaks for a claim, and `weights` adds it up. `sentence` makes findings of
   the best, in the writer's own `wording`. `remarks` finds decisions and open matters, and `speech` follows a
   conversation.
5. `grounding` holds what a model or an assistant says to the same source.
6. Following. `references` finds which open `matters` a later line speaks of, `reports` and `deeds` what it
   says has happened, and `outcomes` what that may mean for them. `changes` weighs it all. `sameness` tells
   when two matters are one.
"""

from obsigate.language.reader.layout import segments
from obsigate.language.reader.matters import Matter
from obsigate.language.reader.model import MAYBE, ME, SURE, Act, Context, Direction, Finding, Segment, Turn
from obsigate.language.reader.morphology import stem
from obsigate.language.reader.reading import findings, read, read_speech, spoken
from obsigate.language.reader.tokens import stems, tokenize

__all__ = [
    "MAYBE",
    "ME",
    "SURE",
    "Act",
    "Context",
    "Direction",
    "Finding",
    "Matter",
    "Segment",
    "Turn",
    "findings",
    "read",
    "read_speech",
    "segments",
    "spoken",
    "stem",
    "stems",
    "tokenize",
]
