"""A note's words for somewhere that shows no Markdown: a mail, a phone."""

import re

from obsigate.language.masking import mask
from obsigate.vault.escape import as_typed

_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]*\||(?:[^\[\]|#]*/)?)([^\[\]|#]*)[^\[\]]*\]\]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_HIDDEN = re.compile(r"%%.*?%%|<!--.*?(?:-->|$)|\*\*|==|~~|`")


def plain_text(line: str) -> str:
    """Links give the text that they show; comments and contact details go."""
    shown = _LINK.sub(r"\1", _WIKILINK.sub(r"\1", _HIDDEN.sub("", as_typed(line))))
    return mask(" ".join(shown.split()))
