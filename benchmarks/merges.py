"""How often Obsidian's fuzzy merge puts a tick on another item: python -m benchmarks.merges

A simulated user lives with the real product for some days, and every version of each page is kept. A phone
then ticks one open box in one version, and diff-match-patch merges that with a version up to two days later,
in both directions, as either device may do the merging.
"""

import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from datetime import timedelta
from functools import cache
from pathlib import Path
from unittest.mock import patch

from diff_match_patch import diff_match_patch

from tests.harness import APPROVALS, COMMITMENTS, CONTROL, INBOX, INSIGHTS, TODAY, Home

PAGES = (APPROVALS, COMMITMENTS, INSIGHTS, TODAY, CONTROL)
OFFLINE = timedelta(days=2)
PEOPLE = ("Marie Lefèvre", "Karim Haddad", "Daria Popescu", "Paul Gagnon")
THINGS = ("le devis", "la facture", "le contrat", "le rapport", "les plans", "le budget", "les photos")
DAYS = ("demain", "jeudi", "vendredi", "lundi", "aujourd'hui", "")
BOX = re.compile(r"^\s*- \[(.)\] .*\^og-(\w+)", re.MULTILINE)


def live(home, days, chance):
    """Each page's versions, with their times. The user ticks here too, and never tidies."""
    versions = defaultdict(list)
    for name in PEOPLE:
        home.person(name)
    for age, thing in enumerate(THINGS):  # Projects that fall idle one after the other.
        home.write(path := f"Projets/Revoir {thing}.md", "Quelques idées.\n")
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
        for page, ticks in ((APPROVALS, 1.1), (COMMITMENTS, 0.3), (INSIGHTS, 0.2), (TODAY, 0.2)):
            for _ in range(int(ticks + chance.random()) if moment else 0):
                if ids := open_ids(home.read(page)):
                    home.write(page, ticked(home.read(page), chance.choice(ids)))
        if moment % 3 == 2 and (pending := home.cards()):
            home.json("cards", "reject", chance.choice(pending)["id"])
        home.json("sync")
        for page in PAGES:
            versions[page].append((home.now, home.read(page)))
        home.later(hours=(4, 5, 15)[moment % 3])  # 10:00, 14:00, 19:00
    return versions


def open_ids(text):
    return [found[2] for found in BOX.finditer(text) if found[1] == " " and "Ranger" not in found[0]]


def ticked(text, id):
    return re.sub(rf"\[ \](?=.*\^og-{id})", "[x]", text, count=1)


@cache
def patches(base, changed):
    return diff_match_patch().patch_make(base, changed)


def outcomes(base, desk, id):
    phone, merger = ticked(base, id), diff_match_patch()
    already = {other for text in (base, desk) for mark, other in BOX.findall(text) if mark == "x"}
    for changed, onto in ((phone, desk), (desk, phone)):
        merged, _ = merger.patch_apply(patches(base, changed), onto)
        ticks = {other for mark, other in BOX.findall(merged) if mark == "x"}
        yield "elsewhere" if ticks - already - {id} else "kept" if id in ticks else "dropped"


def measure(days, trials, seed=1):
    chance = random.Random(seed)
    # Ids count in a fuzzy match, so they are seeded too.
    with tempfile.TemporaryDirectory() as folder, patch("secrets.token_bytes", random.Random(seed).randbytes):
        versions = live(Home(Path(folder)), days, chance)
    counts = {}
    for page, history in versions.items():
        races = [
            (base, desk, id)
            for then, base in history
            for now, desk in history
            if then < now <= then + OFFLINE and desk != base
            for id in open_ids(base)
        ]
        sample = chance.sample(races, min(trials, len(races)))
        counts[page] = Counter(outcome for race in sample for outcome in outcomes(*race))
    return counts


if __name__ == "__main__":
    for page, count in measure(days=10, trials=500).items():
        shares = (f"{outcome} {count[outcome] / count.total():.2%}" for outcome in ("elsewhere", "dropped"))
        print(f"{page}: {count.total()} merges, {', '.join(shares)}")
