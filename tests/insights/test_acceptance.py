from obsigate.core import cards
from obsigate.core.cards import Card
from obsigate.features.insights import insight
from tests.harness import APPROVALS, CONTROL, INSIGHTS
from tests.insights.vaults import aged, counts, insights, standing

NOISY = "project_no_next_action"


def answer(home, rejected, accepted=0):
    """Many answers in one pass, with the page refilled after each."""
    with home.engine() as engine, engine.change() as ws:
        for decide in [cards.approve] * accepted + [cards.reject] * rejected:
            insight.detect(ws)
            decide(ws, ws.store[Card].first("status = 'pending' AND detector = ?", NOISY))


def idle_projects(home, count):
    for number in range(count):
        aged(home, f"Projets/P{number}.md", f"Idée {number}\n", 30)


def test_a_noisy_detector_is_turned_down_then_offered_for_suspension(home):
    idle_projects(home, 50)
    answer(home, 16, accepted=3)
    assert standing(home, NOISY)["threshold"] == 7
    answer(home, 1)
    assert standing(home, NOISY)["threshold"] == 14
    assert home.line(CONTROL, "Il est passé à 14 le lundi 12 octobre (acceptés : 3 sur 20)")
    answer(home, 18, accepted=1)
    assert home.cards() == []
    answer(home, 1)
    assert [card["kind"] for card in home.cards()] == ["suspend"]
    assert standing(home, NOISY)["state"] == "active"

    home.tick(APPROVALS, "Suspendre")
    home.sync()
    assert (standing(home, NOISY)["state"], insights(home)) == ("suspended", [])
    assert counts(home, NOISY) == (43, 4, 36, 0)

    home.tick(CONTROL, "Réactiver")
    home.tick(CONTROL, "Remettre le seuil")
    home.sync()
    assert (standing(home, NOISY)["state"], standing(home, NOISY)["threshold"]) == ("active", 7)
    assert (len(insights(home)), home.cards()) == (3, [])


def test_one_in_five_is_enough(home):
    idle_projects(home, 20)
    answer(home, 16, accepted=4)
    assert (standing(home, NOISY)["threshold"], standing(home, NOISY)["rate"]) == (7, 0.2)


def test_a_refused_suspension_is_not_offered_again(home):
    idle_projects(home, 45)
    answer(home, 40)
    home.json("cards", "reject", home.cards()[0]["id"])
    answer(home, 5)
    assert home.cards() == []
    assert home.json("detectors", "reset", NOISY)[0]["threshold"] == 7


def test_an_insight_is_ignored_after_three_days_on_which_the_user_was_there(home):
    idle_projects(home, 1)
    home.sync()
    for active in (True, False, False, True, False):
        home.later(days=1)
        for line in ["Beau temps.", "Puis la pluie."] * active:
            home.daily(line)
            home.json("sync")
        home.json("sync")
    assert counts(home, NOISY) == (1, 0, 0, 0)
    home.daily("Du vent.")
    assert counts(home, NOISY) == (1, 0, 0, 1)
    assert home.line(INSIGHTS, "P0")
    home.later(days=1)
    assert insights(home) == []


def test_promises_are_measured_turned_down_and_suspended_the_same_way(home):
    def reject_twenty(first):
        for number in range(first, first + 20):
            home.daily(f"Je dois envoyer le lot{number} à Marie.")
        with home.engine() as engine, engine.change():
            pass
        with home.engine() as engine, engine.change() as ws:
            for card in ws.store[Card].where("status = 'pending'"):
                cards.reject(ws, card)
        home.later(days=1)

    reject_twenty(0)
    assert (counts(home, "promises"), standing(home, "promises")["threshold"]) == ((20, 0, 20, 0), 1)
    home.daily("Je dois envoyer le contrat à Gaston.")
    home.sync()
    assert home.cards() == []

    reject_twenty(20)
    home.json("cards", "approve", home.cards()[0]["id"])
    home.daily("Je vais rendre le livre à Karim vendredi.")
    home.sync()
    assert home.cards() == []
    home.json("detectors", "resume", "promises")
    assert [card["text"] for card in home.cards()] == ["rendre le livre"]
