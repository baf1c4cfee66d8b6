"""Meetings, from the prep note to the minutes and their cards.

`meeting` joins a note and its event, and `prep` keeps what to know beforehand. Afterwards, `offers` asks
whether to write it up, `material` gathers its notes and `speech`, `minutes` has them read, and `blocks`
shows the result.
"""

from obsigate.core.parts import Follows, Holds, Pages, Step
from obsigate.core.workspace import Feature
from obsigate.features.findings import Speech
from obsigate.features.meetings import blocks, kinds, material, minutes, offers, prep
from obsigate.features.meetings.kinds import recorded_decisions
from obsigate.features.meetings.material import Transcripts
from obsigate.features.meetings.meeting import Meeting, WriteUp, on, with_note
from obsigate.features.meetings.minutes import write_up
from obsigate.features.meetings.prep import Prep, prep_path

FEATURE = Feature(
    offers.MINUTES,
    offers.SPEAKER,
    offers.SPEAKER_NAMED,
    kinds.CLARIFY,
    kinds.CHECKBOX_TASK,
    kinds.DECISION,
    kinds.TOGETHER,
    kinds.ANSWERS,
    Holds(prep.Prep, "preps", "id name day path event_id", erasure="row"),
    Holds(WriteUp, "minutes", "id path content", source="path"),
    Speech(material.without_speech),
    Follows(
        "write_ups.path",
        "preps.path",
        "write_ups.content",
        bookmarks=(minutes.PROCEDURE_PATH, minutes.FOR_THE_MODEL, offers.NOT_QUIET_YET),
    ),
    Step("meetings follow notes", offers.follow_notes, early=True),
    Step("minutes shown", blocks.note_shown, early=True),
    Step("prep notes", prep.prepare_coming),
    Step("minutes", offers.offer_minutes),
    Step("model minutes", minutes.improve),
    Step("follow-up messages", blocks.offer_messages),
    Pages("preps", prep.pages),
    Pages("minutes", blocks.pages),
)
