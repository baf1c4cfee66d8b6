"""Keeping inserted text as text: it must never run, load or forge anything in a note."""

import re

from obsigate.language.links import without_links
from obsigate.language.masking import mask

# Invisible, and enough to break up any syntax: the text reads the same and does nothing.
JOINER = "\u2060"

_LINE_BREAKS = re.compile(r"[\x00-\x08\n-\x1f\x7f\x85\u2028\u2029]+")
_NEVER_OURS = r"(?<=<)(?=[%!?/A-Za-z])|(?<=%)(?=[%>])|(?<=--)(?=>)|(?<=\^)(?=(?i:og-))"
_ACTIVE_IN_ANY_LINE = re.compile(r"<(?=[%!])|%(?=%)|\^(?=(?i:og-))")
_ACTIVE_IN_TEXT = re.compile(
    _NEVER_OURS
    + r"|(?<=!)(?=\[)"  # embeds
    + r"|(?<=:)(?=:)"  # Dataview fields
    + r"|(?<=#)(?<![\w\[/&#]#)(?=[^\s#\u2060])(?!\d+(?![\w/-]))"  # tags
    + r"|(?<=\])(?=\(<?(?!https?:)[A-Za-z][\w+.-]{0,30}:)"  # links that open an application
    + f"|(?<=[`📅📆🗓⏳⌛🛫🔁🏁⏰])(?!{JOINER})"  # inline queries and Tasks fields
    + r"|^(?=\[.\](?: |$)|[>+*-] |#+ |~~~|\d+[.)] )"  # a checkbox or a block of its own
)
_HIDDEN = re.compile(r"%%.*?%%|<!--.*?(?:-->|$)|\*\*|==|~~|`")


def inert(text: str) -> str:
    """Text from a note, mail, transcript or model, as one harmless line without contact details."""
    return harmless(mask(_LINE_BREAKS.sub(" ", text).strip()))


def harmless(text: str) -> str:
    """The same with its contact details, for what the user has asked to write in their own notes."""
    return _ACTIVE_IN_TEXT.sub(JOINER, _LINE_BREAKS.sub(" ", text).strip())


def guarded(line: str) -> str:
    """A whole line that ObsiGate writes, masked and harmless. Its links, fields and embeds still work."""
    return harmless_line(mask(_LINE_BREAKS.sub(" ", line)))


def harmless_line(line: str) -> str:
    """The same with its contact details."""
    return _ACTIVE_IN_ANY_LINE.sub(lambda sign: sign[0] + JOINER, _LINE_BREAKS.sub(" ", line))


def with_tags(text: str) -> str:
    """Inert text whose tags work again, for the user's own words."""
    return text.replace(f"#{JOINER}", "#")


def as_typed(text: str) -> str:
    return text.replace(JOINER, "")


def plain_text(line: str) -> str:
    """For somewhere that shows no Markdown, such as a mail. Comments and contact details go."""
    shown = without_links(_HIDDEN.sub("", as_typed(line)))
    return mask(" ".join(shown.split()))
