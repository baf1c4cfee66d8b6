"""An open checkbox never moves on its own."""

from tests.harness import APPROVALS


def order(home):
    things = ("livre", "devis", "facture", "contrat")
    return [thing for line in home.items(APPROVALS) for thing in things if thing in line]


def test_a_new_card_goes_last_even_if_it_is_due_first(asked):
    asked.daily("Je dois rendre le livre à Marie demain.")
    asked.sync()
    assert order(asked) == ["devis", "facture", "contrat", "livre"]


def test_a_new_day_clears_only_below_the_last_open_card(asked):
    asked.tick(APPROVALS, "devis")
    asked.tick(APPROVALS, "contrat")
    asked.sync()
    assert order(asked) == ["devis", "facture", "contrat"]
    asked.later(days=1)
    asked.sync()
    assert order(asked) == ["devis", "facture"]


def test_the_tidy_box_clears_and_sorts_once(asked):
    asked.daily("Je dois rendre le livre à Marie demain.")
    asked.tick(APPROVALS, "devis")
    asked.sync()
    asked.tick(APPROVALS, "Ranger")
    asked.sync()
    assert order(asked) == ["livre", "facture", "contrat"]
    assert "[ ]" in asked.line(APPROVALS, "Ranger")


def test_a_daily_tidy_is_a_setting(asked):
    asked.configure(tidy="daily")
    asked.tick(APPROVALS, "devis")
    asked.sync()
    asked.later(days=1)
    asked.sync()
    assert order(asked) == ["facture", "contrat"]


def test_twenty_cards_are_open_at_a_time_soonest_first_and_refilled_at_once(home):
    for day in range(25, 0, -1):
        home.daily(f"Je vais envoyer le lot {day} à Marie le {day} novembre.")
    home.sync()
    assert len(home.cards()) == 25 and len(home.items(APPROVALS, "[ ] Je dois")) == 20
    assert home.items(APPROVALS, "lot 21") == [] and "5 autres cartes" in home.read(APPROVALS)
    home.tick(APPROVALS, "lot 3,")
    home.sync()
    assert "lot 21" in home.items(APPROVALS)[-1]
