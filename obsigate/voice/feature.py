from obsigate import inbox, meetings
from obsigate.cards import Observer
from obsigate.voice import consent, finding, recording, recovery, remarks, work
from obsigate.workspace import Feature, Recovery, Step

FEATURE = Feature(
    consent.CONSENT,
    consent.AGAIN,
    Observer(consent.notice),
    Step("audio", finding.follow),
    Step("transcription", work.start),
    Step("audio copies", recording.clear_out),
    Step("audio warnings", remarks.warn),
    Recovery(recovery.adopt),
    inbox.Remarks(remarks.lines),
    meetings.Transcripts(consent.transcripts),
)
