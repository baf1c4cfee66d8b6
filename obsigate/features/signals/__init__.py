"""What matters now: short records in three streams, linked to each other and scored by their surroundings."""

from obsigate.core.parts import Follows, Forgets, Holds, Step, TodaySection
from obsigate.core.workspace import Feature
from obsigate.features.signals import intake, places, records, scores, sources
from obsigate.features.signals.places import Reached, Reminder, reached
from obsigate.features.signals.records import erase, erase_person, every
from obsigate.features.signals.scores import commitment_score, holding, reasons, task_score
from obsigate.features.signals.signal import PERSON, Signal, is_telling, words_of
from obsigate.features.signals.sources import asked, from_mail

FEATURE = Feature(
    Follows("signals.ref", "signals.key", "place_reminders.path"),
    Step("signals close the day", records.mark_nightly_batch, daily=True, early=True),
    Step("signals' terms", records.update_terms),
    Step("signals age", records.age, daily=True),
    Step("signals from notes", sources.follow_notes),
    Step("signals from commitments", sources.follow_commitments),
    Step("signals from calendars", sources.follow_calendars),
    Step("signals left over", intake.parse_leftovers),
    Step("reminders by place", places.rearm),
    Step("links of meaning", records.link_by_meaning),
    TodaySection("signals", "signals.title", scores.lines),
    Holds(
        Signal,
        "signals",
        "id stream kind text detail source ref at day last_day resolved expires score",
        source="ref",
        counted_as="signals",
    ),
    Holds(Reached, "place_reminders", "text place path at", erasure="row", source="path"),
    Holds("signal_terms", orphans="signal NOT IN (SELECT id FROM signals)"),
    Holds("signal_links", orphans="(SELECT count(*) FROM signals WHERE id IN (signal, other)) < 2"),
    Holds("signal_batches", erasure="sealed"),
    Forgets(records.forget_erased),
)
