import io
import shutil
from pathlib import Path

import pytest
import yaml

from obsigate.base.i18n import LANGUAGES
from obsigate.core.setup import usual_config
from tests.harness import APPROVALS, Home


def settings_in(path):
    return yaml.safe_load(Path(path).read_text("utf-8"))


def test_init_shows_what_it_recognised_and_writes_nothing_in_the_vault(obsigate, home):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.write("Réunions/2026-10-13 Point.md", "Budget")
    home.write("Projets/Site.md", "Refonte")
    before = home.files()
    report = obsigate("init", home.vault)
    assert report["recognised"] == {"notes": 5, "people": 2, "daily_notes": 1, "meetings": 1, "projects": 1}
    assert home.files() == before
    assert report["config"] == str(usual_config())
    assert obsigate("status")["vault"] == str(home.vault)


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_and_paths_stay_text_in_the_settings(obsigate, tmp_path, language):
    (vault := tmp_path / "Mes notes #1 à 100% {x}").mkdir()
    name = 'Zoé "Zo" O\'Neil: #1 😀'
    settings = settings_in(obsigate("init", vault, "--name", name, "--language", language)["config"])
    assert (settings["vault"], settings["me"]["name"], settings["language"]) == (str(vault), name, language)


def test_on_a_terminal_it_asks_until_it_has_a_language(obsigate, home, monkeypatch):
    monkeypatch.setattr("sys.stdin", typed := io.StringIO("de\nEN\nAlex Morgan\n"))
    typed.isatty = lambda: True
    assert "2 people" in obsigate("init", home.vault, text=True)
    assert settings_in(usual_config())["me"]["name"] == "Alex Morgan"


def test_existing_settings_are_never_overwritten(obsigate, home):
    before = home.config.read_bytes()
    told = obsigate("init", home.vault, "--config", home.config, "--language", "en", text=True)
    assert home.config.read_bytes() == before
    assert "pas été appliqués" in told
    assert not usual_config().exists()


def test_a_second_vault_gets_its_own_file(obsigate, home, tmp_path):
    (second := tmp_path / "second").mkdir()
    obsigate("init", home.vault)
    before = usual_config().read_bytes()
    assert "--vault second run" in obsigate("init", second, "--language", "en", text=True)
    assert usual_config().read_bytes() == before
    assert "0 cards" in obsigate("status", "--vault", second, text=True)
    assert "0 carte" in obsigate("status", text=True)


def test_config_and_state_dir_are_honoured(obsigate, home, tmp_path):
    assert obsigate("init", home.vault, "--config", "new/mine.yaml")["config"] == str(
        tmp_path / "new/mine.yaml"
    )
    assert obsigate("init", home.vault, "--state-dir", "kept")["config"] == str(tmp_path / "kept/config.yaml")
    assert obsigate("status", "--state-dir", "kept")["vault"] == str(home.vault)
    assert not usual_config().exists()


def test_a_moved_vault_keeps_its_settings(obsigate, home, tmp_path):
    first = obsigate("init", home.vault)
    obsigate("sync")
    shutil.move(home.vault, tmp_path / "moved")
    again = obsigate("init", "moved")
    assert (again["config"], again["state"], again["created"]) == (first["config"], first["state"], False)


def test_a_missing_vault_leaves_no_settings(obsigate):
    assert obsigate("init", "nowhere", status=1)["error"]["code"] == "vault_missing"
    assert not usual_config().exists()


def test_take_over_adopts_the_pages_of_another_installation(owing, tmp_path):
    other = Home(tmp_path / "other")
    other.vault = owing.vault
    other.configure(vault=str(owing.vault))
    before = owing.files()
    assert "--take-over" in other.json("init", owing.vault)["warnings"][0]["message"]
    assert owing.files() == before
    assert other.json("init", owing.vault, "--take-over")["warnings"] == []
    assert len(other.commitments()) == 3


def test_status_counts_what_waits(asked):
    asked.tick(APPROVALS, "devis")
    asked.sync()
    status = asked.json("status")
    assert (status["cards"], status["commitments"], status["running"]) == (2, 1, False)
    assert status["last_pass"] == "2026-10-12T10:00:00+02:00"
