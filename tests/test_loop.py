"""The whole loop, on a small vault and on two real ones."""

import shutil

import pytest

from tests.harness import APPROVALS, COMMITMENTS, INSIGHTS, PEOPLE, Home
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

    home.later(days=5)
    home.sync(warnings=True)
    assert home.items(INSIGHTS, "devis") == []
    home.later(days=1)
    home.sync(warnings=True)
    home.delete(INSIGHTS, "devis")
    for _ in range(2):
        home.sync(warnings=True)
        assert "devis" not in home.read(INSIGHTS)
        home.later(days=10)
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
