"""The control center: what can be taken back, what needs attention, and how each part is doing."""

from obsigate.blocks import Block
from obsigate.config.sources import CalendarSource, MailSource
from obsigate.insights import tuning
from obsigate.insights.standing import DetectorView, in_words, standing
from obsigate.today import notifications, second_thoughts
from obsigate.vault.escape import inert
from obsigate.workspace import View, Workspace
from obsigate.workspace.sections import Capability, ControlSection

MOST_WARNINGS = 20

CAPABILITIES = (
    Capability("control.capability.llm", "llm", lambda settings: settings.llm is not None),
    Capability(
        "control.capability.transcription",
        "transcription",
        lambda settings: settings.transcription is not None,
    ),
    Capability(
        "control.capability.mail",
        "sources (type: imap, mailbox)",
        lambda settings: any(isinstance(source, MailSource) for source in settings.sources),
    ),
    Capability(
        "control.capability.calendar",
        "sources (type: ics, caldav)",
        lambda settings: any(isinstance(source, CalendarSource) for source in settings.sources),
    ),
    Capability(
        "control.capability.notifications", "notifications.url", lambda settings: settings.notifications.is_on
    ),
)


def render(ws: Workspace, view: View) -> Block:
    added = ws.parts(ControlSection)
    items = second_thoughts.items(ws, view)
    items += [item for section in added if section.items for item in section.items(ws, view)]
    sections = [
        ("control.warnings", _warnings(ws)),
        ("control.detectors", _detectors(ws)),
        ("control.notifications", _notifications(ws)),
        *((section.title, section.lines(ws, view.path)) for section in added),
        ("control.capabilities", _capabilities(ws)),
    ]
    outro = [line for title, lines in sections if lines for line in (f"### {ws.t(title)}", "", *lines, "")]
    return Block([ws.t("control.hint")], items, outro)


def _warnings(ws: Workspace) -> list[str]:
    alerts = [*ws.warnings.standing(), *ws.warnings.recent_notices()]
    messages = list(dict.fromkeys(alert.message for alert in alerts))
    more = len(messages) - MOST_WARNINGS
    lines = [f"- {inert(message)}" for message in messages[:MOST_WARNINGS]]
    return [*lines, "- " + ws.t("control.more_warnings", count=more)] if more > 0 else lines


def _detectors(ws: Workspace) -> list[str]:
    views = {ws.t(f"insights.{name}.title"): standing(ws, name) for name in tuning.default_thresholds(ws)}
    return [*(f"- **{title}** · {in_words(ws.t, view)}" for title, view in views.items()), *_chart(ws, views)]


def _chart(ws: Workspace, views: dict[str, DetectorView]) -> list[str]:
    rates = {title: round(view.rate * 100) for title, view in views.items() if view.rate is not None}
    if not rates:
        return []
    titles = ", ".join(f'"{title}"' for title in rates)
    return [
        "",
        "```mermaid",
        "xychart-beta horizontal",
        f"    x-axis [{titles}]",
        f'    y-axis "{ws.t("control.rate")}" 0 --> 100',
        f"    bar {list(rates.values())}",
        "```",
    ]


def _notifications(ws: Workspace) -> list[str]:
    settings = ws.settings.notifications
    if not settings.is_on:
        return []
    lines = [ws.t("control.budget", count=notifications.sent_today(ws), most=settings.per_day)]
    if settings.quiet_from != settings.quiet_until:
        lines.append(ws.t("control.quiet", start=settings.quiet_from, end=settings.quiet_until))
    return [f"- {line}" for line in lines]


def _capabilities(ws: Workspace) -> list[str]:
    off = [each for each in (*CAPABILITIES, *ws.parts(Capability)) if not each.is_on(ws.settings)]
    return ["- " + ws.t("control.off", title=ws.t(each.title), setting=each.setting) for each in off]
