"""Telling a person's mail from newsletters, notifications and automatic replies."""

import re
from email.message import EmailMessage
from email.utils import parseaddr
from typing import Literal

from obsigate.language.text import fold, words
from obsigate.providers.accounts import Address

Kind = Literal["personal", "bulk", "automatic_reply"]

_REPLY_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients")
_BULK_HEADERS = ("List-Unsubscribe", "List-Id", "X-Campaign", "X-CampaignID", "X-Cron-Env")
_SPAM_HEADERS = ("X-Spam", "X-Spam-Flag", "X-Spam-Status")
_SPAM_SUBJECT = re.compile(r"[\[*{(]+ ?(?:\w+ )?(?:spam|junk|phishing)\b")
_REPLY_SUBJECT = re.compile(
    r"\[?(?:reponse automatique|message automatique|(?:message d')?absence du bureau|message d'absence"
    r"|absente?(?: du bureau| ?:)|automatic reply|auto(?:matic|mated)?[- ]?(?:reply|response)|auto ?:"
    r"|out of (?:the )?office|undeliver|non remis|delivery status|accuse de reception"
    r"|automatische? antwo|abwesenheit|afwezig|(?:respuesta|risposta|resposta) automatica|autosvar)"
)
_ROBOT = re.compile(
    r"(?:^|[._+-])(?:no[._-]?reply|do[._-]?not[._-]?reply|ne[._-]?pas[._-]?repondre|mailer-daemon|postmaster"
    r"|no[._-]?respond\w*|nao[._-]?respond\w*|non[._-]?rispondere|keine[._-]?antwort|nicht[._-]?antworten"
    r"|newsletters?|infolettre|notifications?|notify|alert(?:e?s)?|bounces?|automat(?:ed|ic|ique)|robot|bot)"
    r"\d*(?:$|[._+-])|noreply|donotreply|nepasrepondre"
    r"|^(?:jira|confluence|git(?:hub|lab)|jenkins|builds?|cron|daemon|mailer|system|auto-?confirm|reminders?)$"
)
_ROBOT_NAME = re.compile(
    r"\b(?:no[ -]?reply|do not reply|ne pas repondre|notifications)\b|[(\[](?:jira|bot)[)\]]"
)
# No person has an address at notify.example.com.
_ROBOT_HOST = re.compile(
    r"@(?:notif\w*|alerts?|mailer|mailing|bounces?|no-?reply|news(?:letters?)?|updates)\.[^.]+\."
)
_AUTOMATIC_TEXT = re.compile(
    r"ceci est un(?:e reponse| (?:message|e-?mail|courriel|mail)) automatique"
    r"|this is an auto(?:mat(?:ed|ic)|-generated)"
    r"|(?:message|mail|courriel) (?:\S+ ){0,4}(?:genere|envoye) automatiquement"
    r"|(?:message|mail) (?:\S+ ){0,3}(?:automatically generated|(?:generated|sent) automatically)"
    r"|(?:merci de|veuillez|priere de) ne pas (?:y )?repondre(?:\.| (?:directement )?a ce)"
    r"|do not reply (?:directly )?to this|(?:mailbox|inbox|address) is (?:not |un)monitored"
    r"|\b(?:was|were|been) (?:auto-?generated|automatically (?:generated|sent)|generated automatically)\."
    r"|\bete generee?s? automatiquement\."
)
_FOOTER = re.compile(
    r"(?:se|vous|me) des(?:abonner|inscrire)|des(?:abonnez|inscrivez)-vous"
    r"|(?:^|[|·•.?] ?|\bto |\bcan |\bmay |\bor )"
    r"(?:unsubscribe|desinscription|desabonnement)\b(?! (?:you|me)\b)"
    r"|vous recevez (?:ce|cet|cette) \S+ (?:car|parce|en tant|suite)|pour ne plus recevoir"
    r"|you(?:'re| are)? receiv(?:ing|ed) this (?:\S+ )?because"
    r"|(?:manage|update) (?:your )?(?:e-?mail )?preferences"
    r"|\bopt[ -]out (?:here|at any time|of these)"
    r"|(?:stop receiving|no longer wish to receive|don't want) these"
    r"|(?:retirer|retire) de (?:notre|la|cette) liste (?:d'envoi|de diffusion)"
    r"|ne (?:souhaitez|voulez) plus recevoir"
    r"|(?:gerer|modifier) (?:vos|mes) (?:preferences|abonnements)"
    r"|view (?:this e-?mail )?in (?:your )?browser",
    re.MULTILINE,
)
_FOOTER_LENGTH = 600
# An out-of-office reply with no such header says that its writer is away, and what happens until they return.
_AWAY = re.compile(
    r"\b(?:absente?s?|en (?:conges?|vacances|deplacement|arret|formation)|hors du bureau|fermee?s?"
    r"|a l'exterieur|out of (?:the )?office|away|on (?:\w+ )?(?:leave|holiday|vacation)|travell?ing|closed)\b"
)
_UNTIL_RETURN = re.compile(
    r"\b(?:repondr|trait|lir|prendr\w+ connaissance)\w* [^.]{0,60}(?:mon|notre) retour"
    r"|(?:mon|notre) retour[^.]{0,30}\b(?:repondr|traiter)"
    r"|acces (?:\w+ ){0,2}a (?:mes|ma|la) (?:e?-?mail|cour|mess)"
    r"|(?:cas d'|toute )urgence|(?:demande|question)s? urgentes?|(?:en|pendant|durant) mon absence"
    r"|\b(?:respond|reply|answer|get back)\b[^.]{0,60}(?:return|(?:'m|am|are) back)"
    r"|(?:limited|no|intermittent) (?:e-?mail )?access|(?:for|anything|it's|is) urgent|in my absence"
    r"|\b(?:jusqu|de retour|until|returning|back on).{0,120}"
    r"(?:vous repondr|reviendr\w+ vers vous|(?:will|'ll) (?:respond|reply|get back))"
)
_GREETS_BY_NAME = re.compile(
    r"(?:(?i:bonjour|bonsoir|salut|all[oô]|coucou|ch[eè]re?|hi|hello|hey|dear) [A-ZÀ-Ý]"
    r"|(?!(?i:bonjour|bonsoir|hi|hello|madame|monsieur|greetings|merci|thanks)\b)\w+,\n)"
)
# Weaker signs: a person's mail may show one, but hardly ever two.
_ROLE_ADDRESS = re.compile(
    r"(?:info|contact|hello|bonjour|team|equipe|support|help|helpdesk|aide|assistance|sav|service|client"
    r"|customer"
    r"|care|order|commande|shop|boutique|store|shipping|delivery|livraison|suivi|tracking|billing|facturation"
    r"|invoice|facture|payment|paiement"
    r"|receipt|booking|reservation|account|compte|security|alert|news|lettre|marketing|offer|offre|promo"
    r"|update)s?[@._+-]"
)
_RECEPTION = re.compile(r"(?:info|contact|hello|bonjour)s?[@._+-]")  # where a small firm's people answer
_BILLING = re.compile(
    r"\b(?:billing|invoice|factur(?:e|ation)|receipt|payment|paiement|shipping|tracking)s?\b"
)
_SENDING_SERVICES = ("Feedback-ID", "X-SG-EID", "X-Mailgun-Sid", "X-Mandrill-User", "X-SES-Outgoing")
_GREETS_A_CROWD = re.compile(
    r"\A(?:chere?s?|dear|hi|hello|hey|bonjour(?: a)?) (?:valued )?"
    r"(?:(?:client|customer|abonne|subscriber|adherent|member|membre|lecteur|lectrice|reader|user)e?s?"
    r"|friends)\b"
)
_MACHINE_SIGNS = [
    re.compile(sign, re.MULTILINE)
    for sign in (
        r"^(?:toute )?(?:l'equipe|votre equipe|(?:le |votre )?service (?:client|apres-vente)"
        r"|le support)\b.{0,40}$"
        r"|^(?:the|your) .{0,30}\bteam$|^customer (?:service|support|care)$",
        r"\b(?:ticket|demande|commande|colis|reservation|request|case|order"
        r"|booking) \(?(?:#|no\b|n°|number) ?\w*\d",
        r"merci (?:de nous avoir contacte|(?:pour|de) votre (?:commande|achat|inscription|reservation))"
        r"|thanks?(?: you)? for (?:contacting|reaching out to|shopping|signing up"
        r"|your (?:order|purchase|booking))",
        r"clique[zr] (?:ici|sur)|click (?:here|the|below)|suiv(?:re|ez) (?:votre|ma|mon) |track your"
        r"|(?:votre|mon) espace (?:client|personnel)|(?:log|sign) in to your|code promo"
        r"|(?:promo|discount) code",
        r"^(?:votre|your) (?:commande|colis|abonnement|order|parcel|package|subscription)\b.{0,30}"
        r"\b(?:confirmee?|expediee?|en route|renouvele|confirmed|shipped|dispatched|on its way|renew)",
        r"\b(?:newsletter|infolettre|lettre d'information)\b|^(?:issue|numero) #?\d|©|all rights reserved",
    )
]
_SAYS_I = re.compile(r"\b(?:je|j'|i|i'll|i'm)\b")


def kind_of(message: EmailMessage, sender: Address, subject: str, text: str) -> Kind:
    """`text` excludes quoted history: an answer to a newsletter is personal."""
    folded = fold(text)
    submitted = str(message.get("Auto-Submitted", "no")).lower().strip()
    precedence = str(message.get("Precedence", "")).lower().strip()
    if (
        submitted.startswith("auto-replied")
        or precedence == "auto_reply"
        or any(header in message for header in _REPLY_HEADERS)
        or message.get_content_type() == "multipart/report"
        or _REPLY_SUBJECT.match(fold(subject))
        or (_AWAY.search(folded[:300]) and _UNTIL_RETURN.search(folded) and not _GREETS_BY_NAME.match(text))
    ):
        return "automatic_reply"
    if (
        not submitted.startswith("no")
        or precedence in ("bulk", "list", "junk")
        or any(header in message for header in _BULK_HEADERS)
        or _is_spam(message, subject)
        or str(message.get("Return-Path", "")).strip() == "<>"
        or _ROBOT.search(sender.email.partition("@")[0])
        or _ROBOT_NAME.search(fold(sender.name))
        or _ROBOT_HOST.search(sender.email)
        or _ROBOT.search(parseaddr(str(message.get("Sender", "")))[1].partition("@")[0])  # in a person's name
        or _AUTOMATIC_TEXT.search(folded)
        or _FOOTER.search(folded, max(0, len(folded) - _FOOTER_LENGTH))
        or _reads_like_a_machine(message, sender, fold(subject), folded)
    ):
        return "bulk"
    return "personal"


def _is_spam(message: EmailMessage, subject: str) -> bool:
    """As a filter has marked it. Exchange gives a level, which means spam from 5."""
    verdicts = (str(message.get(header, "")).lower() for header in _SPAM_HEADERS)
    level = str(message.get("X-MS-Exchange-Organization-SCL", "")).strip()
    is_flagged = any(verdict.startswith(("yes", "true")) for verdict in verdicts)
    return is_flagged or level in ("5", "6", "7", "8", "9") or bool(_SPAM_SUBJECT.match(fold(subject)))


def _reads_like_a_machine(message: EmailMessage, sender: Address, subject: str, text: str) -> bool:
    signs = sum(bool(sign.search(f"{subject}\n{text}")) for sign in _MACHINE_SIGNS)
    is_to_a_crowd = bool(_GREETS_A_CROWD.match(text))
    needed = 3 if _SAYS_I.search(text) and not is_to_a_crowd else 2
    is_role, is_answer = bool(_ROLE_ADDRESS.match(sender.email)), "In-Reply-To" in message
    is_nameless = _is_named_after_host(sender) or bool(_BILLING.search(fold(sender.name or sender.email)))
    is_brand = is_role and not is_answer and not _RECEPTION.match(sender.email) and is_nameless
    is_relayed = not is_answer and any(header in message for header in _SENDING_SERVICES)
    return signs + is_to_a_crowd + is_role + is_brand + is_relayed >= needed


def _is_named_after_host(sender: Address) -> bool:
    name, hosts = "".join(words(sender.name)), sender.email.partition("@")[2].split(".")[:-1]
    return any(len(host) > 2 and name.startswith(host.replace("-", "")) for host in hosts)
