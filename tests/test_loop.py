"""The whole loop, on a small vault and on two real ones."""

import shutil

import pytest

from tests.harness import APPROVALS, COMMITMENTS, INSIGHTS, PEOPLE, TODAY, Home
from tests.shared_data import DATA, needs_shared_data

PREP = "Assistant/Réunions/2026-10-13 Point - préparation.md"


def go_round_the_loop(home):
    home.write("Réunions/2026-10-13 Point.md", "---\nparticipants: ['[[Marie Lefèvre]]']\n---\n")
    note = home.daily("Je vais envoyer le devis à Marie vendredi.")
    before = home.files()
    home.sync(warnings=True)
    (card,) = home.cards()
    assert (
        "- [ ] Je dois à [[Marie Lefèvre]] : envoyer le devis, pour le vendredi 2026-10-16"
        f" ^og-{card['id']}\n"
        "    - « Je vais envoyer le devis à Marie vendredi. » ([[2026-10-12]])\n"
    ) in home.read(APPROVALS)
    assert home.commitments() == []

    home.tick(APPROVALS, "devis")
    home.sync(warnings=True)
    (commitment,) = home.commitments()
    assert (commitment["source"], commitment["source_ref"]) == ("chat", note)
    assert "→ [[Engagements]]" in home.line(APPROVALS, "- [x] Je dois")
    assert "📅 2026-10-16" in home.line(COMMITMENTS, "- [ ] envoyer le devis · je dois à [[Marie Lefèvre]]")
    assert "envoyer le devis" in home.read(PEOPLE).split("### [[Marie Lefèvre]]")[1].split("###")[0]
    assert "envoyer le devis" in home.read(PREP)

    for days, expected in ((5, 0), (1, 1)):
        home.later(days=days)
        home.sync(warnings=True)
        late = [each for each in home.json("insights", "list") if "devis" in each["object"]]
        assert len(late) == expected
    assert "en retard" in home.line(TODAY, "devis") and "devis" not in home.read(INSIGHTS)
    home.json("insights", "dismiss", late[0]["id"])
    for _ in range(2):
        home.later(days=10)
        home.sync(warnings=True)
        assert not any("devis" in each["object"] for each in home.json("insights", "list"))
    assert before.items() <= home.files().items()


def test_from_a_sentence_to_an_insight_that_never_comes_back(home):
    go_round_the_loop(home)


@needs_shared_data
@pytest.mark.parametrize("name", ["kepano", "tasks-demo"])
def test_the_same_on_a_real_vault(tmp_path, name):
    home = Home(tmp_path)
    shutil.unpack_archive(next(DATA.glob(f"vaults/{name}*.tar.gz")), home.vault)
    home.person("Marie Lefèvre")
    go_round_the_loop(home)
