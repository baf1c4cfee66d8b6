import pytest

from tests.clients import api_of


@pytest.fixture
def api(home):
    with api_of(home) as client:
        yield client


@pytest.fixture
def meeting(home):
    path = "Réunions/2026-10-09 Point devis.md"
    home.write(
        path,
        "---\nparticipants: ['[[Marie Lefèvre]]']\n---\n"
        "- Décision : on garde le tarif actuel.\n- Marie va envoyer le planning lundi.\n",
    )
    return path
