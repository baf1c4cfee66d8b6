from datetime import datetime

from tests.harness import CONTROL, INSIGHTS, TODAY
from tests.insights.vaults import aged, counts, promise


def remind(home, *reminders):
    home.append("Rappels.md", "".join(f"- [ ] {text} ⏰ 2026-10-{when}\n" for text, when in reminders))


def sync_at(home, moment):
    home.now = datetime.fromisoformat(f"2026-10-{moment}")
    return home.json("sync")


def test_simultaneous_reminders_are_merged_and_the_fourth_waits_in_today(home, listener):
    remind(home, ("Un", "12 11:00"), ("Deux [[Marie Lefèvre|Marie]] 06 12 34 56 78", "12 11:00"))
    remind(home, ("Trois", "12 12:00"), ("Quatre", "12 13:00"), ("Cinq", "12 14:00"), ("Avant", "05 09:00"))
    for moment in ("12 10:59", "12 11:00", "12 12:00", "12 13:00", "12 14:00", "13 09:00"):
        sync_at(home, moment)
    first, *others = listener.messages
    assert first.startswith("Un\nDeux Marie") and "34 56" not in first
    assert others == ["Trois", "Quatre"]
    assert "Cinq" in home.read(TODAY)


def test_quiet_hours_hold_a_reminder_until_the_morning(home, listener):
    remind(home, ("Poubelles", "12 23:00"))
    for moment in ("12 23:00", "13 00:00", "13 06:59"):
        sync_at(home, moment)
    assert listener.messages == []
    sync_at(home, "13 07:00")
    assert listener.messages == ["Poubelles"]


def test_the_briefing_counts_today_and_nothing_overdue_notifies(home, listener):
    promise(home, "rendre le livre", due=-5)
    promise(home, "envoyer le devis", due=1)
    for moment in ("12 11:00", "13 07:30", "13 08:00", "13 09:00", "14 08:00"):
        sync_at(home, moment)
    assert home.line(INSIGHTS, "livre")
    assert listener.messages == ["Aujourd’hui : 1 engagement."]


def test_a_failing_notifier_loses_no_reminder(home, listener):
    listener.status = 500
    remind(home, ("Garage", "12 10:00"))
    (warning,) = sync_at(home, "12 10:00")["warnings"]
    assert warning["message"] in home.read(CONTROL)
    assert "Garage" in home.read(TODAY)
    for moment in ("12 10:05", "12 10:10", "12 10:15"):
        sync_at(home, moment)
    assert not any(b"s3cret" in content for content in home.files().values())
    listener.status = 200
    assert sync_at(home, "12 10:20")["warnings"] == []
    sync_at(home, "12 10:25")
    assert listener.messages == ["Garage"]


def test_a_wrong_address_or_time_is_explained(home):
    remind(home, ("Garage", "12 10:00"))
    home.configure(notifications={"url": "nothing-known"})
    assert "notifications.url" in sync_at(home, "12 10:00")["warnings"][0]["message"]
    home.configure(notifications={"url_env": "UNSET_FOR_THIS_TEST"})
    assert "UNSET_FOR_THIS_TEST" in sync_at(home, "12 10:05")["warnings"][0]["message"]
    home.configure(notifications={"quiet_from": "25:00"})
    assert "quiet_from" in home.json("sync", status=2)["error"]["message"]


def test_a_dry_run_sends_nothing(home, listener):
    remind(home, ("Garage", "12 10:00"))
    home.json("sync", "--dry-run")
    assert listener.messages == []


def test_the_daemon_wakes_for_a_reminder_the_evening_and_midnight(home, listener):
    remind(home, ("Garage", "12 15:00"))
    for now, wakes in (("12 10:00", "12 15:00"), ("12 15:00", "12 18:00"), ("12 18:00", "13 00:00")):
        sync_at(home, now)
        with home.engine() as engine:
            until = datetime.fromtimestamp(engine.ws.store.recall("settled")["until"], engine.ws.clock.zone)
        assert f"{until:%d %H:%M}" == wakes


def test_a_clock_change_rings_once_at_the_local_time(home, listener):
    home.configure(notifications={"url": listener.url, "quiet_from": "00:00", "quiet_until": "00:00"})
    remind(home, ("Deux fois 2 h 30", "25 02:30"), ("Matin", "25 09:00"))
    heard = []
    for moment in ("02:29+02:00", "02:30+02:00", "02:10+01:00", "02:30+01:00", "08:59+01:00", "09:00+01:00"):
        sync_at(home, f"25T{moment}")
        heard.append(len(listener.messages))
    assert heard == [0, 1, 1, 1, 1, 2]


def test_an_hour_that_the_clock_skips_still_rings(home, listener):
    home.configure(notifications={"url": listener.url, "quiet_from": "00:00", "quiet_until": "00:00"})
    home.write("Rappels.md", "- [ ] Four ⏰ 2027-03-28 02:30\n")
    for moment in ("01:59", "03:30"):
        home.now = datetime.fromisoformat(f"2027-03-28 {moment}")
        home.json("sync")
    assert listener.messages == ["Four"]


def test_after_a_week_asleep_timers_run_once_and_nothing_was_ignored(home, listener):
    aged(home, "Projets/Refonte.md", "Idée\n", 10)
    remind(home, ("Mardi", "13 09:00"), ("Jeudi", "15 09:00"))
    promise(home, "envoyer le devis", due=7)
    sync_at(home, "19 09:00")
    home.sync()
    assert listener.messages == ["Mardi\nJeudi\nAujourd’hui : 1 engagement."]
    assert counts(home, "project_no_next_action") == (1, 0, 0, 0)
