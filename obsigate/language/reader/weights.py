"""A claim's score: the weights that weights.toml sets, and those that were learned from labelled text."""

import json
import tomllib
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import get_args

from obsigate.language.reader.model import ALMOST_SURE, SURE, Genre

LEARNED = Path(__file__).with_name("learned.json")
# A claim with one of these is never sure: its writer doubts it, or `cautions` does.
_DOUBTS = {"doubt", "conditional", "believed", "unsupported", "far_fetched", "idle_talk"}
_DOUBTS |= {"by_thing", "for_thing", "bare_body", "bare_name", "bare_call"}
SURE_GUESS = 0.7  # a guess may have the direction wrong, so it needs a margin
MOST_UNLEARNED = 2.0  # the most that learning may take off a claim that the set weights make sure

Weights = dict[str, dict[str, float]]


@cache
def set_weights() -> Weights:
    """By genre, then by piece of evidence."""
    tables = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))
    return {
        genre: {name: weight + tables.get(genre, {}).get(name, 0) for name, weight in tables["any"].items()}
        for genre in get_args(Genre)
    }


@cache
def learned_weights() -> Weights:
    """By table, then by piece of evidence or sign."""
    tables: Weights = json.loads(LEARNED.read_bytes())["tables"]
    return tables


def score(genre: str, evidence: Sequence[str], signs: Collection[str]) -> float:
    learned = learned_weights()
    total = plain = sum(set_weights()[genre][name] for name in evidence)
    for table, names in tables(genre, evidence, signs):
        total += sum(map(learned.get(table, {}).get, names, repeat(0.0)))
    if genre != "speech" and plain > SURE:
        total = max(total, plain - MOST_UNLEARNED)
    is_firm = _DOUBTS.isdisjoint(evidence) and (evidence[1] != "guessed" or total >= SURE_GUESS)
    return total if is_firm else min(total, ALMOST_SURE)


def tables(
    genre: str, evidence: Sequence[str], signs: Collection[str]
) -> Iterator[tuple[str, Collection[str]]]:
    """Which learned tables count what. Typed genres learn from each other, and speech only from itself."""
    both, shape = [*evidence, *signs], evidence[1]
    if genre == "speech":
        yield genre, both
        return
    side = _side(evidence)
    yield from (("typed", both), (side, both), (genre, evidence if genre == "note" else both))
    yield (f"{shape}, {side}" if shape == "guessed" else shape), evidence


def _side(evidence: Sequence[str]) -> str:
    if "request" in evidence:
        return "asked"
    if not {"by_me", "by_we", "by_none"}.intersection(evidence):
        return "theirs"
    is_owed = any(
        name in evidence
        for name in ("for_known", "for_named", "for_guessed", "for_role", "for_body", "for_thing")
    )
    return "owed" if is_owed or "to_you" in evidence else "own"
