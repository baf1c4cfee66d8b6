import threading

from watchdog import events

from obsigate.engine.daemon import Watcher
from obsigate.vault.index.refresh import places_of


def scopes_after(root, event):
    """The event goes through the observer's own filter."""
    root.mkdir()
    watcher = Watcher(root, wake := threading.Event())
    watcher.start()
    try:
        (emitter,) = watcher._observer.emitters
        emitter.queue_event(event)
        assert wake.wait(10)
        return places_of(watcher.take())
    finally:
        watcher.stop()


def test_lost_events_call_for_a_whole_scan(tmp_path):
    root = tmp_path / "notes"
    assert scopes_after(root, events.EventsLostEvent(str(root), is_directory=True)) == [""]


def test_an_event_may_spell_the_root_differently(tmp_path):
    event = events.FileModifiedEvent(str(tmp_path / "Notes" / "Journal" / "a.md"))
    assert "Journal/a.md" in scopes_after(tmp_path / "notes", event)
