"""Pages clear themselves, and no line moves unless a tick made on an older copy would still find its box."""

import random

import pytest
from diff_match_patch import diff_match_patch

from benchmarks.merges import outcomes
from obsigate.blocks import order as ordering
from obsigate.blocks.merger import Merger
from obsigate.blocks.replay import Replay
from tests.harness import APPROVALS, COMMITMENTS


def order(home):
    things = ("livre", "devis", "facture", "contrat")
    return [thing for line in home.items(APPROVALS) for thing in things if thing in line]


def test_a_new_card_goes_last_even_if_it_is_due_first(asked):
    asked.daily("Je dois rendre le livre à Marie demain.")
    asked.sync()
    assert order(asked) == ["devis", "facture", "contrat", "livre"]


def test_a_settled_line_stays_for_two_days(owing):
    owing.tick(COMMITMENTS, "facture")
    owing.sync()
    owing.later(hours=47)
    owing.sync()
    assert owing.line(COMMITMENTS, "facture") and len(owing.items(APPROVALS)) == 3
    owing.later(hours=2)
    owing.sync()
    assert len(owing.items(COMMITMENTS)) == 2 and owing.items(APPROVALS) == []


def test_a_new_item_takes_the_place_of_an_old_settled_line(owing):
    first = owing.items(COMMITMENTS)[0]
    owing.tick(COMMITMENTS, first)
    owing.sync()
    owing.later(days=3)
    owing.json("commitments", "add", "rendre le livre", "--person", "Marie")
    assert "livre" in owing.items(COMMITMENTS)[0] and len(owing.items(COMMITMENTS)) == 3


@pytest.fixture
def alike(home, monkeypatch):
    """Twelve cards that a merge can hardly tell apart, as they begin alike."""
    monkeypatch.setattr("secrets.token_bytes", random.Random(1).randbytes)  # Ids count in a fuzzy match.
    for number in range(10, 22):
        home.daily(f"Je vais envoyer le lot {number} à Marie vendredi.")
    home.sync()
    return home


def misplaced(before, after):
    ids = [line[-8:] for line in before.splitlines() if line.startswith("- [ ]")]
    return [id for id in ids if "elsewhere" in outcomes(before, after, id)]


def test_lines_that_cannot_go_safely_stay_until_the_user_asks(alike):
    for number in range(10, 16):
        alike.tick(APPROVALS, f"lot {number}", "-")
    alike.sync()
    alike.later(days=2)
    on_the_phone = alike.read(APPROVALS)
    alike.sync()
    assert misplaced(on_the_phone, alike.read(APPROVALS)) == [] and alike.items(APPROVALS, "[-]")
    alike.tick(APPROVALS, "Ranger")
    alike.sync()
    assert len(alike.items(APPROVALS)) == 6 and misplaced(on_the_phone, alike.read(APPROVALS))


def merged(base, changed, onto):
    merger = diff_match_patch()
    return merger.patch_apply(merger.patch_make(base, changed), onto)[0]


def test_a_tick_finds_its_card_although_the_cards_above_have_grown(alike):
    on_the_phone = alike.read(APPROVALS)
    for number in range(10, 20):  # Each gains a link, which pushes the others down.
        alike.tick(APPROVALS, f"lot {number}")
    alike.sync()
    assert misplaced(on_the_phone, alike.read(APPROVALS)) == []


def test_with_obsidian_sync_a_box_that_another_tick_could_reach_is_asked_again(alike):
    alike.write(".obsidian/core-plugins.json", '{"sync": true}')
    on_the_phone = alike.read(APPROVALS)
    alike.write(APPROVALS, "Un mot à moi.\n" * 40 + on_the_phone)  # Too far a shift for any merge.
    alike.tick(APPROVALS, "lot 10")
    alike.sync()
    ticked = on_the_phone.replace(line := alike.line(APPROVALS, "lot 19"), line.replace("[ ]", "[x]"))
    alike.write(APPROVALS, merged(on_the_phone, ticked, alike.read(APPROVALS)))
    assert "[x]" in alike.line(APPROVALS, "lot 16")
    (warning,) = alike.sync(warnings=True)["warnings"]
    assert "Cochez de nouveau" in warning["message"] and len(alike.commitments()) == 1
    assert "lot 16" in alike.read(APPROVALS).partition("Cochez de nouveau")[2]
    alike.tick(APPROVALS, "lot 16")
    alike.sync(warnings=True)
    assert len(alike.commitments()) == 2 and "Cochez de nouveau" not in alike.read(APPROVALS)


@pytest.mark.parametrize(("sync", "hours"), [("false", 0), ("true", 49)])
def test_a_tick_counts_at_once_with_sync_off_or_two_days_after_the_lines_moved(alike, sync, hours):
    alike.write(".obsidian/core-plugins.json", f'{{"sync": {sync}}}')
    alike.write(APPROVALS, "Un mot à moi.\n" * 40 + alike.read(APPROVALS))
    for number in (10, 16):
        alike.tick(APPROVALS, f"lot {number}")
        alike.sync()
        alike.later(hours=hours)
    assert len(alike.commitments()) == 2


def test_after_a_tidy_that_the_user_asked_for_every_tick_counts(alike):
    alike.write(".obsidian/core-plugins.json", '{"sync": true}')
    for number in range(10, 16):
        alike.tick(APPROVALS, f"lot {number}", "-")
    alike.sync("--tidy")
    for number in range(16, 22):
        alike.tick(APPROVALS, f"lot {number}")
    alike.sync()
    assert len(alike.commitments()) == 6


def test_a_tick_is_replayed_from_each_version_in_which_its_patch_differs():
    """A box that is the only open one has a shorter patch, which can land elsewhere."""

    def page(*lines):
        return "".join(f"- {box}**envoyer l{'.' * 100} ^og-{id * 8}\n" for box, id in lines)

    versions = [page(("[x] ", "a"), ("[x] ", "b"), ("[ ] ", "c"), (box, "d")) for box in ("[ ] ", "[x] ")]
    versions = [f"{'.' * 24}\n{each}" for each in versions]
    now = "\n" + page(("~~", "e"), ("[ ] ", "f"), ("~~", "c"), ("[x] ", "d"))
    first, second = (set(Replay([each]).reached_by_a_patch(now)) for each in versions)
    assert first - second and set(Replay(versions).reached_by_a_patch(now)) == first | second


def test_the_quicker_merge_finds_the_same_differences_as_the_library():
    chance = random.Random(1)
    for _ in range(200):
        old, new = ("".join(chance.choices("abcdef [] ", k=chance.randint(1, 120))) for _ in range(2))
        assert Merger().diff_main(old, new) == diff_match_patch().diff_main(old, new), (old, new)


def test_a_page_too_long_to_replay_clears_only_below_its_last_open_box(asked, monkeypatch):
    monkeypatch.setattr(ordering, "MOST_BOXES", 0)
    asked.tick(APPROVALS, "devis")
    asked.tick(APPROVALS, "contrat")
    asked.sync()
    asked.later(days=2)
    asked.sync()
    assert order(asked) == ["devis", "facture"]


def test_a_tidy_clears_and_sorts_and_no_box_offers_it_without_need(asked):
    asked.daily("Je dois rendre le livre à Marie demain.")
    asked.tick(APPROVALS, "devis")
    asked.sync()
    assert asked.read(APPROVALS).count("[ ]") == 3
    asked.sync("--tidy")
    assert order(asked) == ["livre", "facture", "contrat"]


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
