from obsigate.cards import Observer
from obsigate.mail import polling, retention
from obsigate.workspace import Feature, Step

FEATURE = Feature(
    Step("mail", polling.poll),
    Step("mail quotes", retention.forget_approved, daily=True),
    Observer(retention.notice),
)
