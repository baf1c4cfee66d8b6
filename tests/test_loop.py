from tests.harness import APPROVALS, COMMITMENTS, PEOPLE


def test_a_sentence_becomes_a_card_and_a_tick_makes_it_a_commitment(home):
    note = home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    (card,) = home.cards()
    assert (
        f"- [ ] Je dois à [[Marie Lefèvre]] : envoyer le devis, pour le 2026-10-16 ^og-{card['id']}\n"
        "    - « Je vais envoyer le devis à Marie vendredi. » ([[2026-10-12]])\n"
    ) in home.read(APPROVALS)
    assert home.commitments() == []

    home.tick(APPROVALS, "devis")
    home.sync()
    (commitment,) = home.commitments()
    assert (commitment["source"], commitment["source_ref"]) == ("chat", note)
    assert "→ [[Engagements]]" in home.line(APPROVALS, "- [x] Je dois")
    assert home.line(COMMITMENTS, "devis").startswith(
        "- [ ] Je dois à [[Marie Lefèvre]] : envoyer le devis 📅 2026-10-16"
    )
    assert "### [[Marie Lefèvre]]\n\n- Je lui dois : envoyer le devis, pour le 2026-10-16" in home.read(
        PEOPLE
    )
