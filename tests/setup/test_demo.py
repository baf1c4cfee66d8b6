import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.core.setup import usual_config
from obsigate.features.insights import DETECTORS

# A Monday night whose story crosses a new year, and a leap day's morning.
MOMENTS = {"fr": datetime(2027, 1, 4, 23, 50), "en": datetime(2028, 2, 29, 0, 10)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_demo_shows_every_page_and_detector(obsigate, language, soak):
    t = Catalogue(language)
    for days in range(7 if soak else 1):
        now = MOMENTS[language] + timedelta(days=days)
        report = obsigate("demo", f"demo {days}", "--language", language, "--now", now.isoformat())
        shared = ["--vault", report["vault"], "--now", now.isoformat()]
        assert obsigate("sync", *shared) | {"notes": 0} == {"notes": 0, "written": [], "warnings": []}
        found = sorted(insight["detector"] for insight in obsigate("insights", "list", *shared))
        assert found == sorted(detector.name for detector in DETECTORS)
        assert {f"Assistant/{name}.md" for name in t.entry("pages.names").values()} <= set(report["pages"])
        assert any(str(now.date() + timedelta(days=1)) in page for page in report["pages"])
        assert "obsigate:begin minutes" in "".join(
            note.read_text("utf-8") for note in Path(report["vault"]).glob("*/*.md")
        )
        today = (Path(report["vault"]) / f"Assistant/{t('pages.names.today')}.md").read_text("utf-8")
        assert f"|{t('today.follow_up')}]]" in today and f"|{t('today.prep')}]]" in today
        assert any(
            "obsigate:begin history" in note.read_text("utf-8")
            for note in Path(report["vault"]).glob("*/Ma*.md")
        )
        pending = [(card["direction"], card["due"]) for card in obsigate("cards", "list", *shared)]
        assert ("je_dois", str(now.date() + timedelta(days=1))) in pending
    assert not usual_config().exists()


def test_a_demo_is_kept_until_its_folder_is_deleted(obsigate):
    usual_config().parent.mkdir(parents=True)
    usual_config().write_text("vault: [broken", "utf-8")
    vault = Path(obsigate("demo")["vault"])
    first = obsigate("cards", "list", "--vault", vault)
    obsigate("cards", "reject", first[0]["id"], "--vault", vault)
    assert obsigate("demo")["created"] is False
    assert len(obsigate("cards", "list", "--vault", vault)) == len(first) - 1
    shutil.rmtree(vault)
    assert obsigate("demo")["created"] is True
    assert len(obsigate("cards", "list", "--vault", vault)) == len(first)
    assert usual_config().read_text("utf-8") == "vault: [broken"


def test_a_folder_that_holds_something_else_is_refused(obsigate, home):
    before = home.files()
    assert obsigate("demo", home.vault, status=1)["error"]["code"] == "folder_taken"
    assert obsigate("demo", home.config, status=1)["error"]["code"] == "folder_taken"
    assert home.files() == before


def test_the_state_of_a_real_vault_is_refused(obsigate, owing):
    assert obsigate("demo", "--state-dir", owing.state, status=1)["error"]["code"] == "state_taken"
    assert len(owing.commitments()) == 3


def test_the_demo_leaves_room_for_the_insight_of_a_new_promise(obsigate):
    saturday = ["--now", "2026-12-19T10:00"]  # as far as can be from a Friday
    vault = Path(obsigate("demo", *saturday)["vault"])
    promise = ["envoyer la maquette", "--person", "Marie", "--due", "vendredi"]
    obsigate("commitments", "add", *promise, "--vault", vault, *saturday)
    obsigate("sync", "--vault", vault, "--now", "2026-12-27T10:00")
    assert "envoyer la maquette" in (vault / "Assistant/Insights.md").read_text("utf-8")
