"""Promises, requests and appointments in the user's mail, as cards."""

from obsigate.core.cards import Observer
from obsigate.core.parts import Holds, Step
from obsigate.core.workspace import Feature
from obsigate.features.mail import candidates, polling, requests, threads
from obsigate.features.mail.threads import Thread, says_tu, style_of, thread_of

FEATURE = Feature(
    requests.REQUEST,
    Step("mail", polling.poll),
    Step("old mail requests", requests.forget_old, daily=True),
    Step("mail quotes", candidates.forget_old, daily=True),
    Observer(candidates.notice),
    Holds("mail_seen"),
    Holds("mail_replies"),
    Holds("mail_threads", erasure="sealed"),
    Holds(
        requests.Request, "mail_requests", "message person_id is_mine sent due words card_id", erasure="row"
    ),
    Holds(threads.Style, "mail_styles", "person_id day language familiar title heard_on"),
)
