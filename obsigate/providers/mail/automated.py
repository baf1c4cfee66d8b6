"""Telling a person's mail from newsletters, notifications and automatic replies."""

import re
from email.message import EmailMessage
from typing import Literal

from obsigate.language.text import fold

Kind = Literal["personal", "bulk", "automatic_reply"]

_REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients")
_BULK_HEADERS = ("List-Unsubscribe", "List-Id", "X-Campaign", "X-CampaignID")
_REPLY_SUBJECT = re.compile(
    r"\[?(?:reponse automatique|message automatique|(?:message d')?absence du bureau|message d'absence"
    r"|absente?(?: du bureau| ?:)|automatic reply|auto(?:matic|mated)?[- ]?(?:reply|response)|auto ?:"
    r"|out of (?:the )?office|undeliver|non remis|delivery status|accuse de reception)"
)
_ROBOT = re.compile(
    r"(?:^|[._+-])(?:no[._-]?reply|do[._-]?not[._-]?reply|ne[._-]?pas[._-]?repondre|mailer-daemon|postmaster"
    r"|newsletters?|infolettre|notifications?|bounces?)(?:$|[._+-])"
)
_AUTOMATIC_TEXT = re.compile(
    r"ceci est un(?:e reponse| (?:message|e-?mail|courriel|mail)) automatique"
    r"|this is an auto(?:mat(?:ed|ic)|-generated)"
    r"|(?:message|mail|courriel) (?:\S+ ){0,4}(?:genere|envoye) automatiquement"
    r"|(?:message|mail) (?:\S+ ){0,3}(?:automatically generated|(?:generated|sent) automatically)"
    r"|(?:merci de|veuillez|priere de) ne pas (?:y )?repondre(?:\.| (?:directement )?a ce)"
    r"|do not reply (?:directly )?to this|(?:mailbox|inbox|address) is (?:not |un)monitored"
)
_FOOTER = re.compile(
    r"(?:se|vous|me) des(?:abonner|inscrire)|des(?:abonnez|inscrivez)-vous"
    r"|(?:^|[|·•.?] ?|\bto |\bcan |\bmay |\bor )"
    r"(?:unsubscribe|desinscription|desabonnement)\b(?! (?:you|me)\b)"
    r"|vous recevez (?:ce|cet|cette) \S+ (?:car|parce|en tant|suite)|pour ne plus recevoir"
    r"|you(?:'re| are)? receiv(?:ing|ed) this (?:\S+ )?because"
    r"|(?:manage|update) (?:your )?(?:e-?mail )?preferences"
    r"|view (?:this e-?mail )?in (?:your )?browser",
    re.MULTILINE,
)
_FOOTER_LENGTH = 600


def kind_of(message: EmailMessage, sender: str, subject: str, text: str) -> Kind:
    """`text` excludes quoted history: an answer to a newsletter is personal."""
    submitted = str(message.get("Auto-Submitted", "no")).lower().strip()
    precedence = str(message.get("Precedence", "")).lower().strip()
    if (
        submitted.startswith("auto-replied")
        or precedence == "auto_reply"
        or any(header in message for header in _REPLY_HEADERS)
        or message.get_content_type() == "multipart/report"
        or _REPLY_SUBJECT.match(fold(subject))
    ):
        return "automatic_reply"
    folded = fold(text)
    if (
        not submitted.startswith("no")
        or precedence in ("bulk", "list", "junk")
        or any(header in message for header in _BULK_HEADERS)
        or _ROBOT.search(sender.partition("@")[0])
        or _AUTOMATIC_TEXT.search(folded)
        or _FOOTER.search(folded, max(0, len(folded) - _FOOTER_LENGTH))
    ):
        return "bulk"
    return "personal"
