"""A phone ticks while it is offline, then reconnects."""

from contextlib import contextmanager, suppress

from tests.daemon import wait_until
from tests.harness import APPROVALS, Home
from tests.safety import syncthing


def test_an_offline_tick_counts_or_its_conflict_copy_is_reported(asked, tmp_path):
    desk, phone = asked, Home(tmp_path / "phone")

    def are_alike():
        with suppress(OSError):  # a temporary file went
            return desk.files() == phone.files()

    with syncthing.pair(tmp_path, desk.vault, phone.vault) as (desk_sync, phone_sync):

        def exchange():
            desk_sync.scan()
            phone_sync.scan()
            return are_alike()

        @contextmanager
        def offline():
            wait_until(exchange)
            phone_sync.ask("system/pause", "POST")
            wait_until(
                lambda: not desk_sync.ask("system/connections")["connections"][phone_sync.id]["connected"]
            )
            yield
            exchange()
            phone_sync.ask("system/resume", "POST")
            wait_until(exchange)

        with offline():
            phone.tick(APPROVALS, "devis")
        desk.sync()
        assert desk.statuses() == {"devis": "approved", "facture": "pending", "contrat": "pending"}

        with offline():  # The phone saves last, so its page, which lacks the new card, wins.
            desk.daily("Je dois rendre le livre à Marie.")
            desk.sync()
            phone.tick(APPROVALS, "facture")
        (warning,) = desk.sync(warnings=True)["warnings"]
        assert ".sync-conflict-" in warning["path"] and desk.line(APPROVALS, "livre")
        assert desk.statuses() == {
            "devis": "approved",
            "facture": "approved",
            "contrat": "pending",
            "livre": "pending",
        }
        (desk.vault / warning["path"]).unlink()

        with offline():  # The desk saves last, so the tick is in the copy.
            phone.tick(APPROVALS, "contrat")
            desk.daily("Je dois rendre le vélo à Karim.")
            desk.sync()
        (warning,) = desk.sync(warnings=True)["warnings"]
        assert "[x]" in desk.line(warning["path"], "contrat")
        assert [card["text"].split()[-1] for card in desk.cards()] == ["contrat", "livre", "vélo"]
