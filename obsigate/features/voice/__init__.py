"""Voice notes and meeting recordings.

`discovery` notices audio, `transcription` measures and transcribes it in jobs, and `consent` holds back a
meeting's recording until the user has ticked its card.
"""

from obsigate.core.cards import Observer
from obsigate.core.parts import Follows, Forgets, Holds, Recovery, Step
from obsigate.core.workspace import Feature
from obsigate.features import inbox, meetings
from obsigate.features.voice import consent, discovery, transcription
from obsigate.features.voice.recording import Recording, clear_out, forget_erased

FEATURE = Feature(
    Holds(Recording, "recordings", "id name path note recorded_at status seconds run_id item_id transcript"),
    Forgets(forget_erased),
    Follows("recordings.note", "recordings.path", bookmarks=[discovery.EMBEDDED]),
    consent.CONSENT,
    consent.AGAIN,
    Observer(consent.notice),
    Step("audio", discovery.follow),
    Step("transcription", transcription.start),
    Step("audio copies", clear_out),
    Step("audio warnings", consent.warn),
    Recovery(discovery.recognise_transcribed),
    inbox.Remarks(consent.inbox_lines),
    meetings.Transcripts(consent.transcripts),
)
