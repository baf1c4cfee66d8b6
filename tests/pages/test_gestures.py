"""The rows of the gesture table in which the user says something."""

import pytest

from tests.harness import APPROVALS, COMMITMENTS

PENDING = {"devis": "pending", "facture": "pending", "contrat": "pending"}


@pytest.mark.parametrize("mark", "xX")
def test_a_tick_approves_and_the_line_stays_with_a_link(asked, mark):
    asked.tick(APPROVALS, "facture", mark)
    asked.sync()
    assert asked.statuses() == PENDING | {"facture": "approved"}
    assert "[x]" in asked.items(APPROVALS, "→ [[Engagements]]")[0]


@pytest.mark.parametrize("mark", "/?!")
def test_another_status_decides_nothing_and_may_lead_to_a_tick(asked, mark):
    asked.tick(APPROVALS, "devis", mark)
    asked.sync()
    assert asked.statuses() == PENDING
    assert f"[{mark}]" in asked.line(APPROVALS, "devis")
    asked.tick(APPROVALS, "devis")
    asked.sync()
    assert len(asked.commitments()) == 1


def test_a_deleted_line_is_refused_for_good(asked):
    asked.delete(APPROVALS, "devis")
    asked.sync()
    asked.later(days=1)
    asked.daily("Je vais envoyer le devis à Marie vendredi.")
    (asked.state / "index.sqlite3").unlink()
    asked.sync()
    assert asked.statuses() == PENDING | {"devis": "rejected"}
    assert "devis" not in asked.read(APPROVALS)


def test_deleting_only_the_first_line_clears_its_quote(asked):
    asked.replace(APPROVALS, asked.line(APPROVALS, "devis") + "\n", "")
    asked.sync()
    assert "devis" not in asked.read(APPROVALS)


def test_a_dash_refuses_and_clearing_it_asks_again(asked):
    asked.tick(APPROVALS, "devis", "-")
    asked.sync()
    assert asked.statuses()["devis"] == "rejected"
    asked.tick(APPROVALS, "devis", " ")
    asked.sync()
    assert asked.statuses() == PENDING


def test_later_asks_again_in_a_week(asked):
    asked.tick(APPROVALS, "devis", ">")
    asked.sync()
    assert "[>]" in asked.line(APPROVALS, "devis")
    asked.later(days=6)
    asked.sync()
    assert not asked.items(APPROVALS, "devis")
    asked.later(days=1)
    asked.sync()
    assert "[ ]" in asked.line(APPROVALS, "devis")


def test_unticking_takes_the_commitment_back(owing):
    owing.tick(APPROVALS, "devis", " ")
    owing.sync()
    assert owing.statuses()["devis"] == "pending"
    assert "devis" not in owing.statuses("commitments")
    assert owing.line(COMMITMENTS, "devis").startswith("- ~~")
    owing.tick(APPROVALS, "devis")
    owing.sync()
    assert owing.line(COMMITMENTS, "devis").startswith("- [ ] ")


def test_unticking_spares_a_commitment_that_the_user_has_changed(owing):
    owing.replace(COMMITMENTS, "2026-10-16", "2026-10-30")
    owing.sync()
    for mark in " x":
        owing.tick(APPROVALS, "devis", mark)
        owing.sync()
        assert [each["due"] for each in owing.commitments() if "devis" in each["text"]] == ["2026-10-30"]


@pytest.mark.parametrize(("minutes", "status"), [(4, "pending"), (6, "rejected")])
def test_a_deleted_line_back_within_five_minutes_is_an_undo(asked, minutes, status):
    lines = asked.delete(APPROVALS, "devis")
    asked.sync()
    asked.later(minutes=minutes)
    below = asked.line(APPROVALS, "facture")
    asked.replace(APPROVALS, below, lines + below)
    asked.sync()
    assert asked.statuses()["devis"] == status
    assert len(asked.items(APPROVALS, "devis")) == (status == "pending")


def test_an_old_copy_does_not_bring_a_deleted_card_back(asked):
    before = asked.read(APPROVALS)
    asked.delete(APPROVALS, "devis")
    asked.sync()
    asked.write(APPROVALS, before)
    asked.sync()
    assert asked.statuses()["devis"] == "rejected" and "devis" not in asked.read(APPROVALS)


@pytest.mark.parametrize(
    ("old", "new", "field", "value"),
    [
        ("envoyer le devis,", "envoyer le devis signé,", "text", "envoyer le devis signé"),
        ("2026-10-16", "2026-10-23", "due", "2026-10-23"),
        ("2026-10-16", "2026-10-20", "due", "2026-10-20"),
        ("le vendredi 2026", "le jeudi 2026", "due", "2026-10-15"),
        ("2026-10-16", "demain", "due", "2026-10-13"),
        ("2026-10-16", "20/10/2026", "due", "2026-10-20"),
        ("pour le vendredi 2026-10-16", "pour jeudi", "due", "2026-10-15"),
        ("pour le vendredi 2026-10-16", "pour le 23/10/2026", "due", "2026-10-23"),
        (", pour le vendredi 2026-10-16", "", "due", None),
        ("[[Marie Lefèvre]]", "[[Karim Haddad]]", "person", "Karim Haddad"),
        ("[[Marie Lefèvre]]", "karim", "person", "Karim Haddad"),
        ("[[Marie Lefèvre]]", "Zoé", "person", "Zoé"),
        ("Je dois à [[Marie Lefèvre]] :", "[[Marie Lefèvre]] me doit :", "direction", "on_me_doit"),
        ("Je dois à [[Marie Lefèvre]] : envoyer", "Poster", "text", "Poster le devis"),
    ],
)
def test_a_card_is_approved_as_edited(asked, old, new, field, value):
    asked.replace(APPROVALS, old, new)
    asked.tick(APPROVALS, "devis")
    asked.sync()
    (commitment,) = asked.commitments()
    assert commitment[field] == value
    assert len(asked.cards("--all")) == 3


@pytest.mark.parametrize("tick_first", [False, True])
def test_an_edit_counts_before_or_after_the_tick(asked, tick_first):
    gestures = [
        lambda: asked.replace(APPROVALS, "le devis,", "le devis signé,"),
        lambda: asked.tick(APPROVALS, "devis"),
    ]
    for gesture in reversed(gestures) if tick_first else gestures:
        gesture()
        asked.daily("Un mot de plus.")
        asked.sync()
    assert [each["text"] for each in asked.commitments()] == ["envoyer le devis signé"]


def test_an_impossible_date_approves_nothing_and_keeps_the_words(asked):
    asked.replace(APPROVALS, "2026-10-16", "2026-02-31")
    asked.tick(APPROVALS, "devis")
    (warning,) = asked.sync(warnings=True)["warnings"]
    assert "2026-02-31" in warning["message"]
    assert "2026-02-31" in asked.read(APPROVALS)
    assert asked.commitments() == []


def test_what_plugins_do_is_no_gesture(owing):
    text = owing.read(COMMITMENTS).replace("- [ ]", "* [ ]").replace("    - ", "\t* ").replace("\n", "\r\n")
    owing.write(COMMITMENTS, text.replace("📅 ", "📅\ufe0f "))
    before = owing.commitments()
    assert COMMITMENTS not in owing.sync()["written"]
    assert owing.commitments() == before
    owing.tick(COMMITMENTS, "devis")
    owing.replace(COMMITMENTS, "2026-10-16", "2026-10-16 ✅ 2026-10-12")
    owing.sync()
    assert owing.statuses("commitments") == {"devis": "done", "facture": "open", "contrat": "open"}
    assert "\n" not in owing.read(COMMITMENTS).replace("\r\n", "")


def test_renaming_a_person_keeps_cards_and_commitments(asked):
    asked.tick(APPROVALS, "facture")
    asked.sync()
    (asked.vault / "Personnes/Karim Haddad.md").rename(asked.vault / "Personnes/Karim Benali.md")
    for path in asked.files():
        asked.write(path, asked.read(path).replace("[[Karim Haddad]]", "[[Karim Benali]]"))
    asked.sync()
    assert asked.statuses() == PENDING | {"facture": "approved"}
    assert [each["person"] for each in asked.commitments()] == ["Karim Benali"]
    assert not any(b"Haddad" in content for content in asked.files().values())


def test_a_tick_on_either_copy_of_a_line_counts_once(asked):
    line = asked.line(APPROVALS, "devis")
    asked.replace(APPROVALS, line, f"{line}\n{line.replace('[ ]', '[x]')}")
    asked.sync()
    assert len(asked.commitments()) == len(asked.items(APPROVALS, "devis")) == 1


def test_an_old_copy_deletes_nothing_and_undoes_nothing(asked):
    on_the_phone = asked.read(APPROVALS)
    asked.daily("Je dois rendre le livre à Marie.")
    asked.tick(APPROVALS, "devis")
    asked.sync()
    asked.write(APPROVALS, on_the_phone)
    asked.tick(APPROVALS, "facture")
    asked.sync()
    assert asked.statuses() == PENDING | {"devis": "approved", "facture": "approved", "livre": "pending"}
    assert "[x]" in asked.line(APPROVALS, "devis")


def test_the_store_wins_over_a_gesture_on_an_outdated_line(asked):
    on_the_phone = asked.read(APPROVALS)
    asked.tick(APPROVALS, "devis")
    asked.sync()
    asked.write(APPROVALS, on_the_phone)
    asked.delete(APPROVALS, "devis")
    (warning,) = asked.sync(warnings=True)["warnings"]
    assert warning["path"] == APPROVALS
    assert asked.statuses()["devis"] == "approved"


def test_the_users_text_stays_inside_and_around_a_block(asked):
    above, below = "\ufeffMon titre\n\n", "\nÀ la fin, sans saut de ligne"
    asked.write(APPROVALS, above + asked.read(APPROVALS) + below)
    line = asked.line(APPROVALS, "contrat")
    asked.replace(APPROVALS, line, f"{line}\n    - vérifier la clause 4\n- [ ] ma propre case")
    asked.tick(APPROVALS, "contrat")
    asked.sync()
    asked.sync("--tidy")
    page = asked.read(APPROVALS)
    assert page.startswith(above) and page.endswith(below) and "contrat" not in page
    assert "    - vérifier la clause 4\n- [ ] ma propre case\n" in page


def test_a_command_reads_pending_gestures_first(asked):
    asked.tick(APPROVALS, "devis")
    asked.json("cards", "reject", asked.cards()[1]["id"])
    assert asked.statuses() == PENDING | {"devis": "approved", "facture": "rejected"}


def test_striking_a_card_through_changes_none_of_its_words(asked):
    before, line = asked.cards(), asked.line(APPROVALS, "devis")
    asked.replace(APPROVALS, line, line.replace("[ ] ", "[ ] ~~").replace(" ^og", "~~ ^og"))
    asked.sync()
    assert asked.cards() == before
