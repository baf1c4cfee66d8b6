import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from obsigate.features.answers import meaning
from obsigate.providers import encoder
from obsigate.providers.vectors import FILE_NAME, Vectors
from tests.daemon import wait_until
from tests.encoder import searching_by_meaning
from tests.harness import APPROVALS, COMMITMENTS, INBOX

QUESTION = "Combien pour ma voiture ?"


@pytest.fixture
def model(home, monkeypatch):
    home.write("Garage.md", "Il pleut fort.\nEmbrayage changé, 900 €.\n")
    with searching_by_meaning(home, monkeypatch) as model:
        yield model


def found(home, question=QUESTION):
    return {each["ref"]: each["text"] for each in home.json("context", question)["notes"]}


def stored(home, path):
    with Vectors(home.state) as vectors:
        return len(vectors.of(path))


def test_other_words_find_the_line_beside_what_keywords_find(home, model):
    home.write("Achats.md", "La voiture est grise.\n")
    home.write("Moustache.md", "Acheté des croquettes.\n")
    assert found(home) == {"Achats.md": "La voiture est grise.", "Garage.md": "Embrayage changé, 900 €."}
    assert "Rien" in home.command("ask", "Un voyage ?")[1]
    home.append(INBOX, f"\n{QUESTION}\n")
    home.sync()
    assert "900 €. ([[Garage]])" in home.read(INBOX)


def test_what_is_under_the_threshold_is_only_a_maybe(home, model):
    home.configure(search=home.settings["search"] | {"threshold": 0.9})
    digest = home.json("context", QUESTION)
    assert (digest["notes"], [each["ref"] for each in digest["maybe"]]) == ([], ["Garage.md"])
    home.append(INBOX, f"\n{QUESTION}\n")
    home.sync()
    assert "Aucune note ne répond clairement" in home.read(INBOX)


def test_newest_notes_come_first_and_only_new_lines_are_encoded(home, model):
    for day in ("2024-05-01", "2026-01-01", "2025-03-01"):
        home.write(f"{day}.md", f"Écrit en {day[:4]}")
    home.sync()
    assert [line[-4:] for line in model.has_read() if "Écrit" in line] == ["2026", "2025", "2024"]
    for file in home.state.glob("index.sqlite3*"):
        file.unlink()
    home.replace("Garage.md", "Embrayage changé", "Pneus changés")
    home.sync()
    assert model.has_read() == ["Garage: Pneus changés, 900 €."]
    assert found(home) == {"Garage.md": "Pneus changés, 900 €."}


def test_an_interrupted_indexing_is_told_and_resumes(home, model):
    for number in range(150):
        home.write(f"Notes/{number}.md", "Deux mots.")
    home.json("tasks", "list")
    assert model.has_read() == []

    def interrupt(done, total):
        raise KeyboardInterrupt

    with home.engine() as engine, pytest.raises(KeyboardInterrupt):
        meaning.catch_up(engine.read(), interrupt)
    before = model.has_read()
    assert "pas encore indexées" in home.json("context", QUESTION)["warnings"][0]
    assert "Indexation par le sens" in home.command("sync")[2]
    assert before and not set(before) & set(model.has_read())
    assert "Garage.md" in found(home)


def test_a_tick_counts_while_the_encoder_is_busy(home, model):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    (model.folder / "pause").touch()
    with home.engine() as engine:
        (job,) = engine.run_pass("daemon").jobs
        with ThreadPoolExecutor() as beside:
            working = beside.submit(job.run)
            wait_until((model.folder / "read.txt").exists)
            home.tick(APPROVALS, "devis")
            engine.run_pass("daemon")
            is_recorded = "devis" in home.read(COMMITMENTS) and not working.done()
            (model.folder / "pause").unlink()
        engine.run_pass("daemon", finished=[working.result()])
    assert is_recorded and stored(home, "Garage.md") == 2


def test_contacts_and_frozen_people_never_reach_the_encoder(home, model):
    home.append("Garage.md", "Pneus neufs : 06 39 98 71 42, zoe@example.com\nKarim prête sa voiture.\n")
    home.sync()
    assert stored(home, "Garage.md") == 4
    found(home, "Les pneus de zoe@example.com")
    assert not [line for line in model.has_read() if "zoe@" in line or "98 71" in line]
    home.person("Karim Haddad", obsigate="frozen")
    home.append("Garage.md", "Karim vend ses pneus.\n")
    assert "Karim" not in str([found(home), model.has_read()])
    assert stored(home, "Garage.md") == 3


def test_exclusion_erasure_and_the_setting_leave_nothing_behind(home, model):
    home.write("Privé/Secret.md", "Des pneus cachés.")
    home.write("Personnes/Karim Haddad.md", "Il aime son chat.")
    home.append("Garage.md", "Karim Haddad prête sa voiture.\n")
    home.sync()
    assert b"Karim" in (home.state / FILE_NAME).read_bytes() and stored(home, "Privé/Secret.md")
    with Vectors(home.state) as vectors:
        *_, about_karim = vectors.of("Garage.md")
    home.configure(recognition={"exclude": ["Privé"]})
    home.json("tasks", "list")
    assert b"Secret" not in (home.state / FILE_NAME).read_bytes()
    home.json("erase", "person", "Karim Haddad", "--yes")
    left = (home.state / FILE_NAME).read_bytes()
    assert b"Karim" not in left and about_karim.encode() not in left
    model.has_read()
    assert list(found(home)) == ["Garage.md"] and "Karim" not in str(model.has_read())
    home.configure(search={})
    home.sync()
    assert not (home.state / FILE_NAME).exists()


def test_one_process_is_shared_and_starts_again_once_it_has_ended(home, model):
    def running():
        children = psutil.Process().children()
        return [each for each in children if each.status() != "zombie" and str(home.state) in each.cmdline()]

    home.sync()
    found(home)
    (first,) = running()
    first.kill()
    wait_until(lambda: not running())
    assert "Garage.md" in found(home)


def test_the_process_ends_when_idle(tmp_path):
    script = (
        "from obsigate.providers import encoder as e; e.IDLE_SECONDS = 0.1; e._serve(e.Path(sys.argv[1]))"
    )
    command = [sys.executable, "-c", f"import sys; {script}", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=60)


def test_keywords_answer_with_a_warning_when_the_encoder_cannot(home, model, monkeypatch):
    home.configure(search={"meaning": True, "model": str(model.folder / "absent")})
    assert "search.model" in home.sync(warnings=True)["warnings"][0]["message"]
    digest = home.json("context", "embrayage")
    assert digest["notes"] and "search.model" in digest["warnings"][0]
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    assert "[meaning]" in home.sync(warnings=True)["warnings"][0]["message"]


def test_a_damaged_cache_is_built_again(home, model):
    home.sync()
    (home.state / FILE_NAME).write_bytes(b"not a database" * 100)
    home.command("sync")
    assert home.sync() and "Garage.md" in found(home)


@pytest.mark.parametrize(
    ("best", "others", "is_answered"),
    [(0.4, [0.36] * 12, False), (0.4, [0.25] * 12, True), (0.6, [0.58] * 12, True)],
)
def test_a_fair_match_answers_only_if_it_stands_out(home, best, others, is_answered):
    near = [meaning.NearPassage(f"{n}.md", "", each) for n, each in enumerate([best, *others])]
    with home.engine() as engine:
        assert meaning.is_answered(engine.read(), near) is is_answered
