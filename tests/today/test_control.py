from tests.harness import APPROVALS, COMMITMENTS, CONTROL, INSIGHTS
from tests.insights.vaults import aged, promise


def test_a_rejection_is_restored_by_a_tick_and_rejected_again_by_an_untick(home):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    home.delete(APPROVALS, "devis")
    home.sync()
    home.later(days=30)
    home.tick(CONTROL, "Rétablir · Je dois")
    home.sync()
    assert home.line(APPROVALS, "- [ ] Je dois")
    home.tick(CONTROL, "devis", " ")
    home.sync()
    assert home.cards() == []
    home.later(days=31)
    home.sync()
    assert not home.items(CONTROL, "[ ] Rétablir")


def test_an_insight_and_a_dropped_commitment_are_restored(home):
    aged(home, "Projets/Refonte.md", "Idée\n", 10)
    promise(home, "rendre le livre")
    home.delete(INSIGHTS, "Refonte")
    home.delete(COMMITMENTS, "livre")
    home.sync()
    assert "```mermaid\nxychart-beta horizontal\n" in home.read(CONTROL)
    assert "1 émis, 1 refusé · 0 % d’acceptation" in home.read(CONTROL)
    home.tick(CONTROL, "Refonte")
    home.tick(CONTROL, "livre")
    home.sync()
    assert home.line(INSIGHTS, "- [ ] **[[Refonte]]")
    assert len(home.commitments()) == 1
    assert "```" not in home.read(CONTROL)


def test_a_deleted_restore_box_stays_gone_and_restores_nothing(home):
    promise(home, "rendre le livre")
    home.delete(COMMITMENTS, "livre")
    home.sync()
    home.delete(CONTROL, "livre")
    home.sync()
    assert "livre" not in home.read(CONTROL)
    assert home.commitments() == []


def test_warnings_and_what_is_off_are_listed_until_that_changes(home):
    home.write("Cassée.md", b"\xff\xfe\xfa")
    home.sync(warnings=True)
    assert "Cassée.md" in home.read(CONTROL)
    assert "`notifications.url`" in home.read(CONTROL)
    home.write("Cassée.md", "Réparée")
    home.configure(notifications={"url_env": "UNSET_FOR_THIS_TEST"})
    home.sync()
    assert "Cassée.md" not in home.read(CONTROL)
    assert "`notifications.url`" not in home.read(CONTROL)
