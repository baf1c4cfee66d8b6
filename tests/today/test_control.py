import json
import re

from tests.harness import APPROVALS, COMMITMENTS, CONTROL, INSIGHTS
from tests.insights.vaults import aged, promise


def restorable(home):
    return [line for line in home.items(CONTROL, "Rétablir") if line.startswith("- [ ]")]


def test_a_rejection_is_restored_by_a_tick_and_rejected_again_by_an_untick(home):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    home.delete(APPROVALS, "devis")
    home.sync()
    home.later(days=30)
    home.tick(CONTROL, "Rétablir")
    home.sync()
    assert "devis" in home.line(APPROVALS, "- [ ]")
    home.tick(CONTROL, "devis", " ")
    home.sync()
    assert home.cards() == []
    home.later(days=31)
    home.sync()
    assert not home.items(CONTROL, "[ ]")


def test_older_rejections_have_a_box_only_on_the_day_that_they_are_asked_for(home):
    for thing in ("livre", "vélo", "marteau", "parapluie", "chapeau"):
        promise(home, f"rendre le {thing}")
    for thing in ("livre", "vélo", "marteau", "parapluie", "chapeau"):
        home.delete(COMMITMENTS, thing)
    home.sync()
    assert len(restorable(home)) == 3 and not home.items(CONTROL, "livre")
    home.tick(CONTROL, "Montrer")
    home.sync()
    home.tick(CONTROL, "livre")
    home.sync()
    assert [each["text"] for each in home.commitments()] == ["rendre le livre"]
    home.later(days=1)
    home.sync()
    assert len(restorable(home)) == 3 and home.line(CONTROL, "Montrer").startswith("- [ ]")


def test_doctor_gives_the_lines_that_keep_our_boxes_out_of_queries(home):
    home.configure(folder="Aide (perso)")
    home.sync()
    (message,) = (each["message"] for each in home.json("doctor")["checks"] if each["name"] == "queries")
    pattern = re.search(r"`path regex does not match /(.*?)/`", message)[1]
    left_out = {path for path in home.files() if re.search(pattern, path)}
    names = ("Approbations", "Aujourd'hui", "Insights", "Centre de contrôle")
    assert left_out == {f"Aide (perso)/{name}.md" for name in names}
    assert (
        set(json.loads("[" + re.search(r"!econtains\(list\((.*)\), file.path\)", message)[1] + "]"))
        == left_out
    )


def test_an_insight_and_a_dropped_commitment_are_restored(home):
    aged(home, "Projets/Refonte.md", "Idée\n", 10)
    promise(home, "rendre le livre")
    home.delete(INSIGHTS, "Refonte")
    home.delete(COMMITMENTS, "livre")
    home.sync()
    assert "\nxychart-beta horizontal\n" in home.read(CONTROL)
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


def test_a_line_that_loses_its_box_no_longer_offers_to_restore(home):
    for thing in ("livre", "vélo", "marteau", "parapluie"):
        promise(home, f"rendre le {thing}")
        home.delete(COMMITMENTS, thing)
        home.sync()
        home.later(hours=1)
    assert home.items(CONTROL, "Rétablir") == restorable(home)
    assert "refusé" in home.line(CONTROL, "livre")
