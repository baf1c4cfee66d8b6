from benchmarks.merges import measure, outcomes


def test_under_one_tick_in_a_hundred_lands_on_another_item(soak):
    for page, count in measure(days=6, trials=300 if soak else 60).items():
        assert count["elsewhere"] < count.total() / 100, (page, count)


def test_the_measure_sees_a_tick_that_moves():
    first, second = "- [ ] Envoyer le devis à Marie ^og-a1\n", "- [ ] Envoyer la facture à Karim ^og-b2\n"
    assert "elsewhere" in outcomes(first + second, second, "a1")
