from tests.mail.letters import letter


def test_a_card_that_a_wrong_clock_expired_returns_with_its_quote(home, deliver):
    deliver(letter())
    home.sync()
    cards = home.cards()
    for days, left in ((45, cards), (45, []), (-90, cards)):
        home.later(days=days)
        home.json("sync")
        assert home.cards() == left
    for days in (45, 1, 1):
        home.later(days=days)
        home.json("sync")
    assert [card["origin"]["quote"] for card in home.cards("--all")] == [None]
