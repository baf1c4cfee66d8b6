from benchmarks.merges import measure, outcomes


def test_under_one_tick_in_a_hundred_lands_on_another_item(soak):
    for page, count in measure(days=10 if soak else 4, trials=500 if soak else 12).items():
        assert count["elsewhere"] < count.total() / 100, (page, count)


def test_the_measure_sees_a_tick_that_moves():
    first, second = "- [ ] Envoyer le devis à Marie ^og-a1\n", "- [ ] Envoyer la facture à Karim ^og-b2\n"
    assert "elsewhere" in outcomes(first + second, second, "a1")
