"""A project's name is read in the same way in a task, a commitment and a meeting's title."""

import pytest

from tests.harness import APPROVALS

TASKS = "Assistant/Tâches.md"
ATLAS, MOBILE, BOOK = "Projets/Atlas.md", "Projets/Atlas mobile.md", "Projets/Book.md"
GARDEN = "Projets/Garden/index.md"


@pytest.fixture
def vault(home):
    for path in (ATLAS, MOBILE, BOOK, GARDEN):
        home.write(path, "Du texte.\n")
    home.sync()
    return home


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("Print the Atlas poster", ATLAS),
        ("Print the Atlas mobile poster", MOBILE),
        ("Print the Garden poster", GARDEN),
        ("Print the garden poster", TASKS),
        ("Book the poster printer", TASKS),
        ("Print the poster for Atlas and Garden", TASKS),
    ],
)
def test_a_task_and_a_commitment_agree_on_the_project_that_their_words_name(vault, words, note):
    vault.append("Assistant/Inbox.md", f"\n{words}\n")
    vault.sync()
    vault.tick(APPROVALS, "poster")
    vault.sync()
    assert "poster" in vault.read(note)
    vault.json("commitments", "add", "--person", "Marie", words)
    names = {"Atlas": ATLAS, "Atlas mobile": MOBILE, "Book": BOOK, "Garden": GARDEN}
    listing = [path for name, path in names.items() if vault.commitments("--project", name)]
    assert listing == ([] if note == TASKS else [note])


def test_a_meeting_and_its_commitments_have_the_project_that_its_title_names(vault):
    lines = "- Marie : envoyer le devis vendredi\n- Moi : réserver la salle\n"
    vault.write("Réunions/2026-10-12 point garden.md", f"## Actions\n\n{lines}")
    vault.json("meetings", "minutes", "2026-10-12 point garden")
    for card in vault.cards():
        if card["kind"] in ("task", "delegation", "commitment"):
            vault.json("cards", "approve", card["id"])
    assert "réserver la salle" in vault.read(GARDEN)
    assert [each["text"] for each in vault.commitments("--project", "Garden")] == ["envoyer le devis"]
