import os
import random
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from benchmarks.generate import generate
from obsigate.base.errors import Problem
from obsigate.base.settings import Recognition
from obsigate.vault import vault
from obsigate.vault.index import Index, refresh

NOTES = {"People/Marie.md": "Amie", "Journal/2026-10-12.md": "Vu Marie.\n\n- [ ] Peindre", "b.md": "Bé"}


def test_only_what_changed_is_read_again(indexed, monkeypatch):
    indexed.write(NOTES)
    time.sleep(0.1)  # A file saved this very instant is always read twice.
    index = indexed({})
    cursor, read = index.cursor, []
    monkeypatch.setattr(refresh, "read_bytes", lambda *args: read.append(args[1]) or vault.read_bytes(*args))
    index.refresh()
    assert (read, index.cursor) == ([], cursor)
    indexed({"Journal/2026-10-12.md": "Vu Karim."})
    assert read == ["Journal/2026-10-12.md"]
    assert index.changes(cursor) == (False, read, [], {})
    assert index.mention_keys_changed(cursor) >= {"marie", "karim"}
    assert index.tasks() == index.search("peindre", 5) == []


def test_saving_the_same_bytes_is_no_change_but_keeping_size_and_time_hides_none(indexed):
    index = indexed(NOTES)
    cursor, before = index.cursor, (indexed.root / "People/Marie.md").stat()
    assert indexed(NOTES).cursor == cursor
    indexed.write({"People/Marie.md": "Ami!"})
    os.utime(indexed.root / "People/Marie.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert indexed({}).changes(cursor).changed == ["People/Marie.md"]


def test_renames_are_paired_unless_in_doubt(indexed):
    index = indexed({**NOTES, "x/1.md": "", "x/2.md": "", "t1.md": "twin", "t2.md": "twin"})
    cursor = index.cursor
    for old, new in (("b.md", "c.md"), ("x", "y"), ("t1.md", "u1.md"), ("t2.md", "u2.md")):
        (indexed.root / old).rename(indexed.root / new)
        index.refresh([old, new])
    assert index.changes(cursor).renamed == {"b.md": "c.md", "x/1.md": "y/1.md", "x/2.md": "y/2.md"}


def test_a_note_that_comes_back_is_not_removed(indexed):
    cursor = indexed(NOTES).cursor
    (indexed.root / "b.md").unlink()
    assert indexed({}).changes(cursor).removed == ["b.md"]
    assert indexed(NOTES).changes(cursor)[1:3] == (["b.md"], [])


def test_hinted_refreshes_end_like_a_fresh_index(indexed):
    def content(index):
        return index.notes(), index.tasks(), index.mentions(["marie"], date.max, 99), index.search("mur", 99)

    chance = random.Random(1)
    folders = ["People", "Projets/Été", "Projets/B", "Réunions", "Templates"]
    texts = ["", "Vu Marie.", "- [ ] mur #todo", "status:: done", "---\na: [\n---\nmur", "#person"]
    index = indexed(NOTES)
    for _ in range(150):
        folder = chance.choice(folders)
        path = f"{folder}/{chance.choice(['a', 'B', '2026-10-12'])}.md"
        if (roll := chance.random()) < 0.7:
            indexed.write({path: chance.choice(texts)})
        elif roll < 0.9:
            (indexed.root / path).unlink(missing_ok=True)
        else:
            shutil.rmtree(indexed.root / (path := folder), ignore_errors=True)
        index.refresh([path])
    incremental, problems = content(index), indexed.problems()
    index.close()
    indexed.file.unlink()
    fresh = content(indexed.reopen())
    assert fresh[:3] == incremental[:3]
    assert (sorted(fresh[3]), indexed.problems()) == (sorted(incremental[3]), problems)


def test_changing_obsidians_settings_reads_everything_again(indexed):
    cursor = indexed(NOTES).cursor
    indexed.write({".obsidian/app.json": {"userIgnoreFilters": ["People/"]}})
    indexed.index.refresh([".obsidian/app.json"])
    assert indexed.index.changes(cursor)[:2] == (True, ["Journal/2026-10-12.md", "b.md"])


@pytest.mark.parametrize(
    ("content", "code"), [(b"caf\xe9", "not_utf8"), (b"x" * 10_000_001, "too_large")], ids=["latin-1", "huge"]
)
def test_a_note_that_cannot_be_read_stays_as_it_was(indexed, content, code):
    cursor = indexed(NOTES).cursor
    index = indexed({"People/Marie.md": content, "new.md": content, "good.md": "ok"})
    assert indexed.problems() == [("People/Marie.md", code), ("new.md", code)]
    assert index.changes(cursor) == (False, ["good.md"], [], {})
    assert index.note("People/Marie.md").kind == "person"
    indexed({"People/Marie.md": "Amie", "new.md": "ok"})
    assert indexed.problems() == []


def test_an_unreadable_folder_is_not_an_absent_one(indexed, monkeypatch):
    cursor, scandir = indexed(NOTES).cursor, os.scandir

    def refusing(folder):
        if str(folder).endswith("People"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    assert indexed({}).cursor == cursor
    assert indexed.problems() == [("People", "unreadable")]


def test_a_note_evicted_to_the_cloud_is_not_deleted(indexed):
    cursor = indexed(NOTES).cursor
    (indexed.root / "b.md").rename(indexed.root / ".b.md.icloud")
    for hints in (None, ["b.md"], [".b.md.icloud"]):
        indexed.index.refresh(hints)
        assert (indexed.index.cursor, indexed.problems()) == (cursor, [("b.md", "evicted")])


def test_invalid_yaml_is_reported_and_the_text_still_read(indexed):
    index = indexed({"a.md": "---\nok: 1\ncreated: {{date}}\n---\n- [ ] Peindre"})
    assert "a.md, line 3" in str(index.problems()[0])
    assert [task.line for task in index.tasks()] == [5]


def test_a_note_that_breaks_the_reader_stops_nothing(indexed, monkeypatch):
    real = refresh.extract
    monkeypatch.setattr(
        refresh,
        "extract",
        lambda note, *rest, **named: 1 / 0 if note.name == "b" else real(note, *rest, **named),
    )
    assert indexed(NOTES).counts()["notes"] == 2
    assert indexed.problems() == [("b.md", "not_understood")]


@pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make symbolic links")
def test_symbolic_links_are_followed_once_and_loops_reported(indexed, tmp_path):
    indexed.write({**NOTES, "../outside/c.md": ""})
    for name, target in (
        ("People/up", ".."),
        ("self", "self"),
        ("shared", tmp_path / "outside"),
        ("twin", "People"),
    ):
        (indexed.root / name).symlink_to(target)
    assert {note.path for note in indexed({}).notes()} == {*NOTES, "shared/c.md"}
    assert indexed.problems() == [("People/up", "symlink_loop"), ("self", "symlink_loop")]


@pytest.mark.parametrize("copy", ["b.sync-conflict-20261009-143000-ABCDEFG.md", "b.conflict1.md"])
def test_a_conflict_copy_is_reported_and_not_read(indexed, copy):
    assert indexed({copy: "- [ ] Peindre"}).tasks() == []
    assert indexed.problems() == [(copy, "conflict_copy")]


@pytest.mark.parametrize(
    "name",
    [
        "Marie 2",
        "Marie (1)",
        "Marie-DESKTOP-4F7KQ2",
        "Marie-MacBook de Zoé",
        "Marie-zoe-laptop",
        "Marie (Konflikt)",
        "Marie_conflict-7f3a",
        "Marie.dup",
    ],
)
def test_a_copy_with_an_ordinary_name_is_known_by_its_content(indexed, name):
    text = "---\nrole: chef\n---\nAime le thé.\n\n- [ ] Lui écrire\n"
    index = indexed({"b.md": "", "People/Marie.md": text, f"People/{name}.md": text + "Vue hier.\n"})
    assert (len(index.notes("person")), len(index.tasks())) == (1, 1)
    assert indexed.problems() == [(f"People/{name}.md", "likely_copy")]
    (indexed.root / "People/Marie.md").unlink()
    assert [note.name for note in indexed({}).notes("person")] == [name]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Notes\nBudget voté.", "## Notes\nSalle choisie."),
        ("---\ndate: 2026-10-05\n---\nTour de table", "---\ndate: 2026-10-12\n---\nTour de table"),
        ("", ""),
    ],
)
def test_the_second_note_of_a_series_is_no_copy(indexed, first, second):
    assert len(indexed({"Point.md": first, "Point 2.md": second}).notes()) == 2


def test_settings_that_are_only_in_the_cloud_still_hold_in_a_new_process(indexed):
    cursor = indexed({".obsidian/daily-notes.json": {"format": "YYMMDD"}, "261012.md": ""}).cursor
    (indexed.root / ".obsidian/daily-notes.json").rename(indexed.root / ".obsidian/.daily-notes.json.icloud")
    index = indexed.reopen()
    assert (index.cursor, index.counts()["daily"]) == (cursor, 1)
    assert indexed.problems() == [(".obsidian/daily-notes.json", "evicted")]


def test_a_path_too_long_for_windows_is_reported(indexed, monkeypatch):
    path, stat = f"{'a' * 150}/{'b' * 150}.md", Path.stat

    def as_windows(file, **options):
        if len(str(file)) >= 260 and file.suffix:
            raise FileNotFoundError(2, "The system cannot find the path specified", str(file))
        return stat(file, **options)

    indexed.write({path: ""})
    monkeypatch.setattr(Path, "stat", as_windows)
    indexed({})
    assert indexed.problems() == [(path, "path_too_long")]


def test_a_vault_that_the_system_keeps_closed_is_not_called_missing(indexed, monkeypatch):
    def refusing(folder):
        raise PermissionError(1, "Operation not permitted")

    (indexed.root / ".obsidian").mkdir()
    monkeypatch.setattr(os, "scandir", refusing)
    with pytest.raises(Problem, match=r"Operation not permitted.*Privacy & Security"):
        indexed({})


def test_garbled_text_is_reported(indexed):
    indexed(
        {"a.md": "Le résumé".encode().decode("cp1252"), "b.md": "Notes".encode("utf-16-le"), "c.md": "SÃO"}
    )
    assert indexed.problems() == [("a.md", "garbled"), ("b.md", "not_utf8")]


def test_a_vault_that_vanishes_changes_nothing(indexed):
    cursor = indexed(NOTES).cursor
    shutil.rmtree(indexed.root)
    with pytest.raises(Problem, match="is missing"):
        indexed({})
    indexed.root.mkdir()
    with pytest.raises(Problem, match="None of the notes"):
        indexed({})
    assert indexed(NOTES).cursor == cursor


def of_another_version(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 99),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        lambda file: file.write_bytes(file.read_bytes()[:12288].ljust(file.stat().st_size, b"\x55")),
        of_another_version,
    ],
    ids=["junk", "cut", "overwritten", "version"],
)
def test_a_damaged_index_is_rebuilt(indexed, damage):
    cursor = indexed(NOTES).cursor
    indexed.index.close()
    damage(indexed.file)
    index = indexed.reopen()
    assert [task.text for task in index.tasks()] == ["Peindre"]
    assert index.changes(cursor).everything


@pytest.mark.parametrize("workers_die", [False, True])
def test_several_processes_read_what_one_does(indexed, tmp_path, monkeypatch, workers_die):
    generate(indexed.root, 150)
    indexed.write({"Notes/latin.md": "é".encode("latin-1"), "Notes/plan.png": b""})
    alone = Index(tmp_path / "alone.sqlite3", indexed.index.vault, Recognition(), "Assistant")
    alone.refresh()
    read_here = []
    monkeypatch.setattr(refresh, "read_bytes", lambda *args: read_here.append(1) or vault.read_bytes(*args))
    monkeypatch.setattr(refresh, "SHARED_FROM", 100)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    if workers_die:
        monkeypatch.setattr(refresh, "_start_worker", sys.exit)
    shared = indexed({})
    assert len(read_here) == (151 if workers_die else 0)
    assert (shared.notes(), shared.tasks()) == (alone.notes(), alone.tasks())
    assert shared.search("déjeuner", 50) == alone.search("déjeuner", 50) != []
    assert indexed.problems() == [("Notes/latin.md", "not_utf8")]
    alone.close()


def test_a_sentence_added_to_a_note_touches_only_its_own_names(indexed):
    index = indexed({"Journal/2026-10-12.md": "Vu Marie."})
    cursor = index.cursor
    indexed({"Journal/2026-10-12.md": "Vu Marie.\n\nVu Karim."})
    assert index.mention_keys_changed(cursor) == {"karim"}


def test_tasks_below_a_block_follow_it_as_it_grows(indexed):
    block = "<!-- obsigate:begin cards v=1 rev=a by=b -->\n{}<!-- obsigate:end cards -->\n"
    indexed({"above.md": "- [ ] Un\n\n" + block.format(""), "below.md": block.format("") + "\n- [ ] Deux"})
    longer = block.format("- [ ] Ours\n")
    index = indexed({"above.md": "- [ ] Un\n\n" + longer, "below.md": longer + "\n- [ ] Deux"})
    assert [(task.text, task.line) for task in index.tasks()] == [("Un", 1), ("Deux", 5)]
