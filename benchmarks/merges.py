"""What becomes of a tick in a fuzzy merge, and how well pages clear themselves: python -m benchmarks.merges

A simulated user lives with the real product for a month, and every version of each page is kept. A phone
then ticks one open box in one version, and diff-match-patch merges that with a version up to two days later,
in both directions, as either device may do the merging.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from diff_match_patch import diff_match_patch

from obsigate.core.locations import PageRecord
from obsigate.engine import revisions
from tests.harness import APPROVALS, COMMITMENTS, CONTROL, INBOX, INSIGHTS, TODAY, Home

PAGES = (APPROVALS, COMMITMENTS, INSIGHTS, TODAY, CONTROL)
OFFLINE = timedelta(days=2)
PEOPLE = ("Marie Lefèvre", "Karim Haddad", "Daria Popescu", "Paul Gagnon")
THINGS = ("le devis", "la facture", "le contrat", "le rapport", "les plans", "le budget", "les photos")
ROOMS = ("la cuisine", "le salon", "la cave", "le grenier", "les chambres", "le garage", "la terrasse")
DAYS = ("demain", "jeudi", "vendredi", "lundi", "aujourd'hui", "")
BOX = re.compile(r"^\s*- \[(.)\] .*\^og-(\w+)", re.MULTILINE)


class Version(NamedTuple):
    at: datetime
    text: str
    asks_again: set[str]  # the boxes whose next tick would have to be confirmed


def live(home, days, chance):
    """Each page's versions. The user ticks here too, and never tidies."""
    home.write(".obsidian/core-plugins.json", '{"sync": true}')
    versions = defaultdict(list)
    for name in PEOPLE:
        home.person(name)
    for age, room in enumerate(ROOMS):  # Projects that fall idle one after the other.
        home.write(path := f"Projets/Refaire {room}.md", "Quelques idées.\n")
        os.utime(home.vault / path, ((home.now - timedelta(days=age)).timestamp(),) * 2)
    for moment in range(days * 3):
        for _ in range(chance.randint(1, 2)):
            who, what = chance.choice(PEOPLE).split()[0], f"{chance.choice(THINGS)} {moment}"
            promise = chance.choice([f"Je vais envoyer {what} à {who}", f"{who} va m'envoyer {what}"])
            home.daily(f"{promise} {chance.choice(DAYS)}".strip() + ".")
        if moment % 5 == 4:  # A sentence goes, and its card with it.
            note = f"Journal/{home.now.date()}.md"
            home.write(note, home.read(note).partition("\n\n")[2])
        if moment % 4 == 1:
            home.append(INBOX, f"\nRelire {chance.choice(THINGS)} {moment} {chance.choice(DAYS)}\n")
        for page, ticks in ((APPROVALS, 1.1), (COMMITMENTS, 0.6), (INSIGHTS, 0.2), (TODAY, 0.2)):
            for _ in range(int(ticks + chance.random()) if moment else 0):
                if ids := open_ids(home.read(page)):
                    home.write(page, ticked(home.read(page), chance.choice(ids)))
        if moment % 3 == 2 and (pending := home.cards()):
            home.json("cards", "reject", chance.choice(pending)["id"])
        home.json("sync")
        with home.engine() as engine:
            for page in engine.ws.store[PageRecord].where():
                token = revisions.latest_token(engine.ws, page.block)
                unsure = (
                    revisions.reachable(engine.ws, page.block, token, home.now)
                    if page.path in PAGES
                    else set()
                )
                versions[page.path].append(Version(home.now, home.read(page.path), unsure))
        home.later(hours=(4, 5, 15)[moment % 3])  # 10:00, 14:00, 19:00
    return {page: versions[page] for page in PAGES}


def open_ids(text):
    return [found[2] for found in BOX.finditer(text) if found[1] == " " and "Ranger" not in found[0]]


def ticked(text, id):
    return re.sub(rf"\[ \](?=.*\^og-{id})", "[x]", text, count=1)


@cache
def patches(base, changed):
    merger = diff_match_patch()
    merger.Diff_Timeout = 600  # It would give up after a second, which Obsidian's quicker copy never needs.
    return merger.patch_make(base, changed)


def outcomes(base, desk, id, asks_again=()):
    phone, merger = ticked(base, id), diff_match_patch()
    already = {other for text in (base, desk) for mark, other in BOX.findall(text) if mark == "x"}
    for changed, onto in ((phone, desk), (desk, phone)):
        merged, _ = merger.patch_apply(patches(base, changed), onto)
        ticks = {other for mark, other in BOX.findall(merged) if mark == "x"}
        if (new := ticks - already).difference({id}, asks_again):
            yield "elsewhere"
        elif id not in open_ids(desk):
            yield "settled since"
        else:
            yield "asked again" if new.intersection(asks_again) else "kept" if id in ticks else "dropped"


def old_settled_lines(history):
    """In each version, how many lines were settled more than two days before."""
    since = {}
    for version in history:
        settled = re.findall(r"^- (?!\[ \]).*\^og-(\w+)", version.text, re.MULTILINE)
        since = {id: since.get(id, version.at) for id in settled}
        yield sum(version.at - at > OFFLINE for at in since.values())


def measure(days, trials, seed=1):
    chance = random.Random(seed)
    # Ids count in a fuzzy match, so they are seeded too.
    with tempfile.TemporaryDirectory() as folder, patch("secrets.token_bytes", random.Random(seed).randbytes):
        versions = live(Home(Path(folder)), days, chance)
    counts = {}
    for page, history in versions.items():
        races = [
            (base.text, desk.text, id, desk.asks_again)
            for base in history
            for desk in history
            if base.at < desk.at <= base.at + OFFLINE and desk.text != base.text
            for id in open_ids(base.text)
        ]
        sample = chance.sample(races, min(trials, len(races)))
        merges = Counter(outcome for race in sample for outcome in outcomes(*race))
        counts[page] = merges, list(old_settled_lines(history))
    return counts


if __name__ == "__main__":
    for page, (count, left) in measure(days=30, trials=400, seed=int([*sys.argv, 1][1])).items():
        still_open = count.total() - count["settled since"]
        shares = (f"{each} {count[each] / max(still_open, 1):.1%}" for each in ("dropped", "asked again"))
        print(f"{page}: {count.total()} merges, {count['elsewhere']} elsewhere")
        print(f"    of the {still_open} on items that are still open: {', '.join(shares)}")
        mean = sum(left) / len(left)
        print(f"    old settled lines: {left[-1]} at the end, {mean:.1f} on average, {max(left)} at most")
