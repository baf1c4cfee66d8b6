"""Meetings, from the prep note to the minutes and their actions."""

from obsigate.meetings.decisions import RecordedDecision, recorded_decisions
from obsigate.meetings.meeting import Meeting, Participant
from obsigate.meetings.minutes.offers import improve, write_up
from obsigate.meetings.parts import Transcripts, WrittenUp
from obsigate.meetings.prep.records import prep_path
from obsigate.meetings.schedule import on, with_note

__all__ = [
    "Meeting",
    "Participant",
    "RecordedDecision",
    "Transcripts",
    "WrittenUp",
    "improve",
    "on",
    "prep_path",
    "recorded_decisions",
    "with_note",
    "write_up",
]
