"""A seeded player acts as the user and the world, and a small model says what each pass may decide.

A step is one action: an edit, an accident or a pass. A failure names its seed, which `play` replays.
"""

import os
import random
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from datetime import timedelta
from importlib import import_module
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from obsigate.base import clock
from obsigate.base.errors import Problem
from obsigate.blocks.replay import Replay
from obsigate.core import backups, cards
from obsigate.core.cards import Card
from obsigate.engine import recovery, revisions
from obsigate.features import people
from obsigate.features.commitments import Commitment
from tests.harness import APPROVALS, COMMITMENTS, TASKS, Home

ITEM = re.compile(r"^- \[(.)\] .*\^og-(\w+)$", re.MULTILINE)
BLOCK = re.compile(
    r"<!-- obsigate:begin \w+ v=1 rev=(\w+) by=\w+ -->(.*)<!-- obsigate:end \w+ -->", re.DOTALL
)
# For each page: the status of an open line, of a ticked one, and of a deleted one.
MEANINGS = {"cards": ("pending", "approved", "rejected"), "commitments": ("open", "done", "dropped")}
USUAL_PATHS = {"cards": APPROVALS, "commitments": COMMITMENTS}
MIRROR = re.compile(r"- (?!\[.\] ).*\]\]\)?")  # our line about a line that stands elsewhere
ARCHIVE = "Archive.md"
LARGEST_STEP = clock.LARGEST_STEP

# Ways to part a line from its id. None of them changes what the line means.
SLIPS = (
    lambda line: line.replace(" ^og-", "\n- [ ] ^og-"),
    lambda line: line.replace(" ^og-", "\n- [ ] voir la TVA ^og-"),
    lambda line: line.replace(" lot ", "\n- [ ] lot "),
    lambda line: line.rpartition(" ^og-")[0],
    lambda line: line[:-8],
)
ACTIONS = {}


def action(weight):
    def register(method):
        ACTIONS[method] = weight
        return method

    return register


def features_at_stake():
    """The other pages take no gesture here, and would only make each step slower."""
    return [
        import_module(f"obsigate.{name}").FEATURE
        for name in ("core.cards", "features.people", "features.tasks", "features.commitments", "core.tables")
    ]


def lot(text):
    """Each promise and task is about its own numbered lot."""
    found = re.search(r"lot (\d+)", text)
    assert found, f"an item was rewritten: {text}"
    return found[1]


class Player:
    def __init__(self, folder, chance):
        self.folder, self.chance, self.home = folder, chance, Home(folder)
        self.engine = self.home.engine(features_at_stake)
        self.paths, self.serial = dict(USUAL_PATHS), count(100)  # No lot has a number that a date holds.
        self.copies = {page: [] for page in MEANINGS}  # each text that a device may bring back, and its slips
        self.slips = {page: {} for page in MEANINGS}  # by id; made on the disk just before a pass
        self.whole = {}  # what a page held before it was cut short, or left for the cloud
        self.revisions = {}  # token -> {id: (mark, how many changes it had had)}
        self.latest = dict.fromkeys(MEANINGS)  # tokens
        self.state, self.changes = {}, Counter()
        self.were_outside, self.task_notes, self.were_converted, self.have_moved = {}, {}, set(), set()
        self.gone = set()  # corrections that went with a lost store
        self.promised, self.approved = set(), set()  # lots
        self.backup, self.restores, self.rival, self.passes = None, 0, None, 0
        self.home.person("Marie Lefèvre")
        for _ in range(3):
            self.write_a_promise()
        self.a_pass()

    # The user

    @action(12)
    def write_a_promise(self):
        self.promised.add(number := str(next(self.serial)))
        self.home.daily(f"Je vais envoyer le lot {number} à Marie.")

    @action(2)
    def be_offered_a_task(self):
        self.engine.ws.unsettle()
        draft = cards.draft("task", f"ranger le lot {next(self.serial)}", cards.Origin("api"))
        cards.propose(self.engine.ws, draft)

    @action(20)
    def tick(self):
        self.gesture(lambda line: line.replace("[ ]", "[x]"))

    @action(8)
    def untick(self):
        self.gesture(lambda line: line.replace("[x]", "[ ]"))

    @action(8)
    def delete(self):
        self.gesture(lambda line: "")

    @action(6)
    def edit(self):
        self.gesture(lambda line: line.replace(" lot ", f" mot{next(self.serial)}z lot ", 1))

    @action(2)
    def put_a_tag_first(self):
        self.gesture(lambda line: line if "#" in line else line.replace("] ", "] #client ", 1))

    @action(2)
    def duplicate_a_line(self):
        self.gesture(lambda line: f"{line}\n{line}")

    @action(8)
    def slip(self):
        if line := self.a_line(page := self.a_page()):
            self.slips[page][line[-8:]] = self.chance.choice(SLIPS)

    @action(4)
    def move_a_line(self):
        if line := self.a_line(page := self.a_page()):
            self.home.replace(self.paths[page], line, "")
            self.home.append(self.chance.choice([ARCHIVE, self.paths[page]]), f"\n{line}\n")

    @action(4)
    def change_a_moved_line(self):
        if lines := [found[0] for found in ITEM.finditer(self.read(ARCHIVE))]:
            line = self.chance.choice(lines)
            new = self.chance.choice([line.replace("[ ]", "[x]"), line.replace("[x]", "[ ]"), ""])
            self.approved |= {lot(line)} if "[x]" in new else set()
            self.home.replace(ARCHIVE, line, new)

    @action(1)
    def convert_to_a_task_note(self):
        line = self.a_line("commitments")
        if line.startswith("- [ ]") and line[-8:] not in self.task_notes and " mot" not in line:
            name = f"envoyer le lot {lot(line)} je dois à Marie Lefèvre"
            self.task_notes[line[-8:]] = name
            self.home.write(f"TaskNotes/{name}.md", "---\nstatus: open\ntags: [task]\n---\n")
            self.home.replace(self.paths["commitments"], line, f"- [[{name}]]")

    @action(6)
    def type_a_line(self):
        bullet = self.chance.choice(["", "- ", "    - ", "- [x] "])
        self.insert(self.a_page(), f"{bullet}mot{next(self.serial)}z")

    @action(2)
    def type_a_commitment(self):
        self.approved.add(number := str(next(self.serial)))
        self.insert("commitments", f"- [ ] rendre le lot {number} à Marie")

    @action(0.5)
    def rename_a_page(self):
        if (page := self.a_page()) not in self.whole:
            self.a_pass()
            renamed = f"Page déplacée {next(self.serial)}.md"
            (self.home.vault / self.paths[page]).rename(self.home.vault / renamed)
            self.paths[page] = renamed
            self.a_pass()

    @action(0.5)
    def move_a_note(self):
        self.a_pass()
        note = self.chance.choice(sorted(self.home.vault.rglob("2026-??-??.md")))
        (folder := self.home.vault / f"Dossier {next(self.serial)}").mkdir()
        note.rename(folder / note.name)
        if note.stem == str(self.home.now.date()):  # A new note in its place would make this no rename.
            self.a_pass()

    # The world

    @action(1)
    def duplicate_a_page(self):
        name = self.chance.choice(["{} copie.md", "{}.sync-conflict-20261012-143000-ABCDEFG.md"])
        if (page := self.a_page()) not in self.whole:
            self.home.write(name.format(next(self.serial)), self.text(page).replace("[ ]", "[x]"))

    @action(1)
    def leave_a_conflict_copy_of_a_note(self):
        note = self.chance.choice(["Personnes/Marie Lefèvre", f"Journal/{self.home.now.date()}", TASKS[:-3]])
        ending = self.chance.choice(
            [" (Conflicted copy Pixel 202610121430)", ".sync-conflict-20261012-143000-ABCDEFG"]
        )
        self.home.write(f"{note}{ending}.md", self.read(f"{note}.md").replace("lot ", "lot 9000"))

    @action(4)
    def bring_back_an_old_copy(self):
        if self.copies[page := self.a_page()]:
            text, slips = self.chance.choice(self.copies[page])
            self.put_back(page, text)
            self.slips[page] = dict(slips)

    @action(0.3)
    def check_out_the_tasks_page_as_it_was(self):
        self.a_pass()
        lines = [line for line in self.read(TASKS).splitlines(keepends=True) if "ranger" in line]
        if lines and "[ ]" in lines[-1] and not self.restores:
            self.home.replace(TASKS, lines[-1], "")
            self.a_pass()
            warnings = " ".join(each.message for each in self.engine.ws.warnings.standing())
            elsewhere = re.findall(r"- \[ \] .*", self.read(ARCHIVE) + self.text("cards"))
            said = f"lot {lot(lines[-1])}" in " ".join([warnings, *elsewhere])
            assert said, "an approved task went in silence"

    @action(1)
    def cut_a_page_short(self):
        if (page := self.a_page()) not in self.whole:
            self.whole[page] = text = self.text(page)
            self.home.write(self.paths[page], text[: self.chance.randrange(text.rindex("-->"))])

    @action(0.5)
    def leave_a_page_in_the_cloud(self):
        if (page := self.a_page()) not in self.whole:
            self.whole[page] = self.text(page)
            (self.home.vault / self.paths[page]).rename(self.stand_in(page))

    @action(6)
    def finish_syncing(self):
        for page, text in list(self.whole.items()):
            self.put_back(page, text)

    @action(1.5)
    def let_time_pass(self):
        self.home.later(days=self.chance.randint(0, self.home.now.day < 24), minutes=6)
        self.set_the_clock(self.home.now)

    @action(0.5)
    def run_with_a_wrong_clock(self):
        self.a_pass()  # Two jumps in a row are what someone who syncs once a month makes.
        self.set_the_clock(self.home.now + timedelta(days=self.chance.choice([-400, 40, 4000])))
        self.a_pass(is_on_time=False)
        self.set_the_clock(self.home.now)

    @action(0.7)
    def restart(self):
        self.engine.ws.close()
        for file in self.home.state.glob("index.sqlite3*") if self.chance.random() < 0.5 else []:
            file.unlink()
        self.engine = self.home.engine(features_at_stake)

    @action(0.5)
    def back_up(self):
        self.a_pass()
        backups.back_up(self.engine.ws.store, file := self.home.state / "backups/manual-1.sqlite3")
        self.backup = (file, dict(self.paths), dict(self.revisions), self.changes.copy(), self.state)

    @action(0.5)
    def restore(self):
        if not self.backup:
            return
        self.a_pass()
        self.gone |= self.only_in_the_store()
        typed = self.typed_on_disk()
        file, paths, known, changes, self.state = self.backup
        self.engine.ws.close()
        if paths == self.paths and self.chance.random() < 0.5:
            (self.home.state / "assistant.sqlite3").write_bytes(b"")
            with pytest.raises(Problem):
                self.home.engine(features_at_stake)
        self.revisions, self.changes, self.restores = dict(known), changes.copy(), self.restores + 1
        recovery.restore(self.engine.setup, features_at_stake, file)
        self.start_again(typed)

    @action(0.2)
    def copy_the_state_to_another_computer(self):
        self.engine.ws.close()
        self.rival, self.backup = self.home.state, None
        self.home.state = shutil.copytree(self.rival, self.folder / f"state {next(self.serial)}")
        self.engine = self.home.engine(features_at_stake)

    @action(0.1)
    def take_over_with_no_state(self):
        self.finish_syncing()
        self.a_pass()
        if self.paths == USUAL_PATHS:
            self.gone |= self.only_in_the_store()
            typed = self.typed_on_disk()
            self.engine.ws.close()
            self.rival, self.home.state = self.home.state, self.folder / f"state {next(self.serial)}"
            self.copies, self.revisions = {page: [] for page in MEANINGS}, {}
            self.state, self.backup, self.restores = {}, None, self.restores + 1
            with self.home.engine(features_at_stake) as engine:
                recovery.take_over(engine)
            self.start_again(typed)

    @action(0.5)
    def wake_the_other_computer(self):
        is_ours = f"by={self.engine.ws.store.installation}" in "".join(map(self.text, MEANINGS))
        if self.rival and is_ours and self.paths == USUAL_PATHS:
            ours, self.home.state = self.home.state, self.rival
            with self.home.engine(features_at_stake) as rival:
                has_its_own_name = rival.ws.store.installation != self.engine.ws.store.installation
                assert not (has_its_own_name and rival.run_pass("sync").written), "two computers write"
            self.home.state = ours

    # ObsiGate, and what it may do

    @action(12)
    def a_pass(self, is_on_time=True):
        text, cards_text = self.text("commitments"), self.text("cards")
        typed, allowed = self.typed_on_disk(), self.allowed()
        self.remember_copies()
        for page in MEANINGS:
            self.make_slips(page)
        told = " ".join(notice.message for notice in self.run_passes())
        # A typed line looks like the deleted one. It asks, or takes it for a line retyped or converted.
        for id in allowed if "rendre" in text or "[[envoyer" in text else ():
            if id in told or (id not in text and (id in self.have_moved or "[[envoyer" in text)):
                allowed[id].add(self.state[id][0])
        for id in filter(told.__contains__, allowed) if "    - Je dois" in cards_text else ():
            allowed[id].add(self.state[id][0])  # It also asks if a card's old wording resembles it.
        self.check(typed, allowed, is_on_time)

    def run_passes(self):
        """Returns the notices. Like the daemon, it comes back at once when a pass asks for it."""
        outcome = self.engine.run_pass("sync")
        return outcome.notices + (self.engine.run_pass("sync").notices if outcome.retry_in == 0 else [])

    def start_again(self, typed):
        self.engine, self.were_outside = self.home.engine(features_at_stake), {}
        self.run_passes()
        self.engine.ws.unsettle()
        self.run_passes()  # The moved lines of a rebuilt commitment are read once it is back on its page.
        self.check(typed, allowed={})

    def check(self, typed, allowed, is_on_time=True):
        ws, self.passes = self.engine.read(), self.passes + 1
        every_card = ws.store[Card].where("kind IN ('commitment', 'task')")
        owed = ws.store[Commitment].where()
        before = self.state
        self.state = {
            each.id: (each.status, each.text, getattr(each, "planning", "")) for each in [*every_card, *owed]
        }
        self.changes.update(id for id in before if before[id] != self.state.get(id))

        by_its_card = {each.id for each in owed if before.get(each.card_id) != self.state[each.card_id]}
        for id in allowed.keys() - by_its_card:
            status = self.state.get(id, ["expired"])[0]  # A card that only repeated another may be deleted.
            assert status in allowed[id], f"the decision on {id} was lost or invented"
        approved = [card for card in every_card if card.status == "approved"]
        assert {lot(card.text) for card in approved} <= self.approved, "an approval was invented"
        standing = [each for each in owed if each.status != "withdrawn"]
        assert {card.result_id for card in approved if card.kind == "commitment"} <= {
            each.id for each in standing
        }
        results = Counter(lot(each.text) for each in standing)
        results.update(re.findall(r"ranger .*lot (\d+)", self.read(TASKS)))
        assert max(results.values(), default=0) <= 1 + self.restores, "a decision was applied twice"

        texts = [text for _, text, _ in self.state.values()]
        assert not is_on_time or self.promised <= set(map(lot, texts)), "a promise gave no card"
        assert all(text.count("lot") == 1 and "TVA" not in text for text in texts), "an item was rewritten"
        assert not any("lot 9000" in text for text in texts) and len(people.everyone(ws)) == 1, (
            "a copy was read"
        )
        stored = set(re.findall(r"mot\d+z", " ".join(texts)))
        assert typed - self.gone <= self.typed_on_disk() | stored, "typed text was lost"
        assert not any(self.stand_in(page).exists() and self.text(page) for page in MEANINGS)

        ws.unsettle()
        assert self.engine.run_pass("sync").written == [], "the vault did not settle"
        # The moved lines of a page that is not whole are read once it is.
        now, read = self.outside(), self.were_outside
        self.were_outside = {id: ["?"] if self.whole and read.get(id) != now[id] else now[id] for id in now}
        self.have_moved |= now.keys()
        self.were_converted |= self.task_notes.keys() & now.keys()
        self.remember_copies()

    def allowed(self):
        """A gesture counts if the page is whole, its revision known, and the item unchanged since."""
        allowed, outside = {id: {status} for id, (status, *_) in self.state.items()}, self.outside()
        for page, (still_open, ticked, deleted) in MEANINGS.items():
            block, decided = BLOCK.search(self.text(page)), {}
            shown = self.revisions.get(block[1], {}) if block else {}
            inside = marks_in(block[2] if block else "")
            for id, (was, changes) in shown.items():
                marks = set(inside.get(id) or outside.get(id, ()))
                if id in allowed and changes == self.changes[id]:
                    if was == " " and marks != {" "}:
                        decided[id] = ticked if marks else deleted
                    elif was == "x" and marks == {" "}:
                        decided[id] = still_open
                elif id in allowed and block and block[1] == self.latest[page]:
                    allowed[id] |= set(
                        MEANINGS[page]
                    )  # Its edit was read, but the page could not be written.
            many = Counter(decided.values())["dropped"] > 5
            allowed |= {id: {new} for id, new in decided.items() if not (many and new == "dropped")}
            for id, (status, text, _) in self.state.items():
                if status == deleted and f"- [ ] rendre le lot {lot(text)} à Marie\n" in self.text(page):
                    allowed[id].add(still_open)  # The line as it was typed is back, which may be an undo.
                is_gone = text.startswith("rendre") and f" lot {lot(text)} " not in self.text("commitments")
                if is_gone and not any(id in each for each in self.revisions.values()):
                    allowed[id].add("dropped")  # It was typed on a page that could not be written since.
            for id in self.were_converted & decided.keys():  # Its note may still stand for it.
                allowed[id].add(self.state[id][0])
            for id, marks in outside.items():
                status = self.state.get(id, [None])[0]
                if status not in MEANINGS[page]:
                    continue
                was = self.were_outside.get(id)
                is_alone = shown and id not in inside and len(marks) == 1 and id not in self.task_notes
                if is_alone and was is None and shown.get(id, (0, None))[1] == self.changes[id]:
                    continue  # It has just moved, and counts as it would have in its block.
                if is_alone and id not in shown and (was, marks, status) == ([" "], ["x"], still_open):
                    allowed[id] = {ticked}
                elif is_alone and id not in shown and was == marks and not self.restores:
                    allowed[id] = {status}
                else:  # Copies may disagree, or be read anew after a restore, but none of them is a no.
                    allowed[id] = {status, still_open, ticked}
        return allowed

    def outside(self):
        """The marks of the lines that have left their block, by id."""
        pages = [self.text(page) for page in MEANINGS]
        marks = marks_in(
            "\n".join([self.read(ARCHIVE), *(BLOCK.sub("", text) for text in pages if BLOCK.search(text))])
        )
        block = BLOCK.search(self.text("commitments"))
        links = (id for id, name in self.task_notes.items() if block and f"[[{name}]]" in block[2])
        return {id: [" "] for id in links if id not in self.were_converted} | marks

    def remember_copies(self):
        for page, copies in self.copies.items():
            if block := BLOCK.search(text := self.text(page)):
                if not any(f"rev={block[1]}" in copy for copy, _ in copies):  # just written
                    shown = {id: (mark, self.changes[id]) for mark, id in ITEM.findall(block[2])}
                    self.revisions[block[1]], self.latest[page] = shown, block[1]
                if (text, self.slips[page]) not in copies:
                    copies.append((text, dict(self.slips[page])))

    # Editing

    def a_page(self):
        return self.chance.choice(list(MEANINGS))

    def a_line(self, page):
        block = page not in self.whole and BLOCK.search(self.text(page))
        lines = [found[0] for found in ITEM.finditer(block[2] if block else "") if " lot " in found[0]]
        return self.chance.choice(lines) if lines else ""

    def gesture(self, change):
        if line := self.a_line(page := self.a_page()):
            self.approved |= {lot(line)} if "[x]" in (new := change(line)) else set()
            self.home.replace(self.paths[page], line, new)

    def insert(self, page, line):
        if page not in self.whole:
            lines = self.text(page).split("\n")
            lines.insert(self.chance.randint(0, len(lines)), line)
            self.home.write(self.paths[page], "\n".join(lines))

    def make_slips(self, page):
        block = page not in self.whole and BLOCK.search(text := self.text(page))
        for found in ITEM.finditer(block[2]) if block and block[1] in self.revisions else ():
            if found[2] in self.slips[page] and text.count(found[2]) == 1:
                self.home.replace(self.paths[page], found[0], self.slips[page][found[2]](found[0]))
        self.slips[page] = {}

    def put_back(self, page, text):
        self.whole.pop(page, None)
        self.stand_in(page).unlink(missing_ok=True)
        self.home.write(self.paths[page], text)

    def stand_in(self, page):
        file = self.home.vault / self.paths[page]
        return file.with_name(f".{file.name}.icloud")

    def set_the_clock(self, moment):
        self.engine.ws.clock = clock.Clock("Europe/Paris", moment)

    def read(self, path):
        return self.home.read(path) if (self.home.vault / path).exists() else ""

    def text(self, page):
        return self.read(self.paths[page])

    def only_in_the_store(self):
        """Corrections that go with it. Those of open commitments come back from their lines."""
        texts = (text for status, text, _ in self.state.values() if status != "open")
        return set(re.findall(r"mot\d+z", " ".join(texts))) - self.typed_in_open_commitments()

    def typed_in_open_commitments(self):
        return set(re.findall(r"mot\d+z", " ".join(re.findall(r"- \[ \] .*", self.text("commitments")))))

    def typed_on_disk(self):
        lines = "\n".join(map(self.text, MEANINGS)).split("\n")
        own = (line for line in lines if not MIRROR.fullmatch(line))
        return set(re.findall(r"mot\d+z", " ".join(own)))


def marks_in(text):
    marks = defaultdict(list)
    for mark, id in ITEM.findall(text):
        marks[id].append(mark)
    return marks


def play(seed, steps):
    """Returns the number of passes that were checked."""
    chance, done = random.Random(seed), []
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("secrets.token_bytes", random.Random(seed).randbytes),
        patch.object(clock, "LARGEST_STEP", LARGEST_STEP),
        patch.object(revisions, "replay", lambda *page: Replay([])),  # No tick is merged here.
        patch.object(os, "fsync"),  # No power is cut here.
    ):
        player = Player(Path(folder), chance)
        try:
            for step in [*chance.choices(list(ACTIONS), list(ACTIONS.values()), k=steps - 1), Player.a_pass]:
                done.append(step.__name__)
                step(player)
        except Exception as error:
            error.add_note(f"Seed {seed}, after {len(done)} steps: … {' '.join(done[-30:])}")
            raise
        finally:
            player.engine.ws.close()
    return player.passes


def test_nothing_is_lost_invented_or_applied_twice(soak):
    games, steps = (2000, 150) if soak else (3, 150)
    first, passes = random.randrange(10**9) if soak else 0, 0
    for game in range(games):
        passes += play(first + game, steps)
        print(f"{(game + 1) * steps} steps, {passes} passes")
