"""Show how the reader takes a line: its clauses, the tags of its words, and every claim with its evidence.

python -m benchmarks.explain "I'll send Ann the slides by Friday" --person "Ann Roy"
"""

import argparse
from collections.abc import Iterator, Sequence
from datetime import date

from obsigate.language.reader import MAYBE, SURE, Context, segments
from obsigate.language.reader.reading import candidates, scenes
from obsigate.language.reader.tokens import Token


def explained(text: str, context: Context) -> Iterator[str]:
    found = segments(text, context)
    for scene, _ in scenes(found, context):
        for clause in scene.clauses:
            yield f"clause: {_written(clause.tokens)}"
            subject, rest = _written(clause.subject), _written(clause.rest)
            yield f"  subject={subject!r} verb={clause.verb.text!r} rest={rest!r}"
            yield f"  mood={clause.mood!r} sense={clause.sense!r} is_negated={clause.is_negated}"
            for token in clause.tokens:
                yield f"    {token.key:20} {' '.join(sorted(token.tags - {'word'}))}".rstrip()
    for each in sorted(candidates(found, context), key=lambda each: -each.score):
        verdict = "sure" if each.score >= SURE else "maybe" if each.score >= MAYBE else "nothing"
        yield f"{verdict} ({each.score:.1f}): {each.act}, who={each.who} to={each.to!r} what={each.what!r}"
        yield f"  evidence: {' '.join(each.evidence)}"


def _written(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    parser.add_argument(
        "--person", action="append", default=[], help="Someone who has a note. May be repeated."
    )
    parser.add_argument("--genre", default="note", choices=("note", "meeting", "inbox", "mail"))
    given = parser.parse_args()
    names = {form.casefold() for name in given.person for form in (name, name.split()[0])}
    context = Context(date.today(), date.today(), given.genre, known=lambda name: name.casefold() in names)
    print(*explained(given.text, context), sep="\n")


if __name__ == "__main__":
    main()
