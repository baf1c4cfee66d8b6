from obsigate import inbox, meetings
from obsigate.cards import Observer
from obsigate.voice import consent, finding, recording, remarks, work
from obsigate.workspace import Feature, Step

FEATURE = Feature(
    consent.CONSENT,
    consent.AGAIN,
    Observer(consent.notice),
    Step("audio", finding.follow),
    Step("transcription", work.start),
    Step("audio copies", recording.clear_out),
    Step("audio warnings", remarks.warn),
    inbox.Remarks(remarks.lines),
    meetings.Transcripts(consent.transcripts),
)
