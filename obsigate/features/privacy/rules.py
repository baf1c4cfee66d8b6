"""What the privacy settings mean: no card about a frozen person, and a list of what leaves this computer."""

from collections.abc import Iterator

from obsigate.core.cards import Card
from obsigate.core.workspace import Workspace
from obsigate.features import inbox, people
from obsigate.vault.escape import inert

MOST_ERASURES = 5


def allows_card(ws: Workspace, card: Card) -> bool:
    """Refuses a card about a frozen person. A promise to someone else, or an inbox line, may name one."""
    if card.person_id:
        is_theirs = people.is_frozen(ws, card.person_id)
    else:
        found = people.matches(ws, card.person, card.origin_ref or "") if card.person else []
        is_theirs = bool(found) and all(person.frozen for person in found)
    may_name_them = card.detector in (None, inbox.DETECTOR) or card.asks_for in ("commitment", "delegation")
    return not is_theirs and (may_name_them or not people.names_someone_frozen(ws, card.text))


def control_lines(ws: Workspace, path: str) -> list[str]:
    erasures = (
        ws.t(f"privacy.erased.{each.scope}", day=each.at[:10]) for each in ws.erased.erasures[-MOST_ERASURES:]
    )
    outgoing = list(_outgoing(ws)) or [ws.t("privacy.nothing_leaves")]
    return [f"- {line}" for line in (*outgoing, ws.t("privacy.commands"), *erasures)]


def _outgoing(ws: Workspace) -> Iterator[str]:
    settings = ws.settings
    if settings.llm:
        yield ws.t("privacy.llm", host=inert(settings.llm.host))
    if settings.transcription and settings.transcription.provider != "local":
        yield ws.t("privacy.audio", host=inert(settings.transcription.host))
    if remote := [each.name for each in settings.sources if not getattr(each, "path", None)]:
        yield ws.t("privacy.sources", names=inert(", ".join(remote)))
    if settings.notifications.is_on:
        yield ws.t("privacy.notifications")
    if settings.api.enabled:
        yield ws.t("privacy.api", host=inert(settings.api.host))
