"""Voice notes and meeting recordings.

`finding` notices audio, `work` measures and transcribes it beside the passes, and `consent` holds back a
meeting's until the user has ticked.
"""

from obsigate.core.cards import Observer
from obsigate.core.parts import Follows, Forgets, Holds, Recovery, Step
from obsigate.core.workspace import Feature
from obsigate.features import inbox, meetings
from obsigate.features.voice import consent, finding, work
from obsigate.features.voice.recording import Recording, clear_out, forget_erased

FEATURE = Feature(
    Holds(Recording, "recordings", "id name path note recorded_at status seconds run_id item_id transcript"),
    Forgets(forget_erased),
    Follows("recordings.note", "recordings.path", bookmarks=[finding.EMBEDDED]),
    consent.CONSENT,
    consent.AGAIN,
    Observer(consent.notice),
    Step("audio", finding.follow),
    Step("transcription", work.start),
    Step("audio copies", clear_out),
    Step("audio warnings", consent.warn),
    Recovery(finding.adopt),
    inbox.Remarks(consent.inbox_lines),
    meetings.Transcripts(consent.transcripts),
)
