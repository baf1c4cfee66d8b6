"""Requests in a mail. Most open with a polite formula, whose own verbs say nothing of what is asked."""

import re
from dataclasses import replace
from itertools import dropwhile

from obsigate.language.dates.mentions import deadline_among
from obsigate.language.reader.model import Finding
from obsigate.language.reader.scene import Scene
from obsigate.language.reader.tokens import Token, at, has
from obsigate.language.reader.wording import cleaned
from obsigate.language.text import fold

# The formulas are in folded words, and may follow a few words such as a name or "for the audit".
_LEAD = r"(?:(?!if |si |s'il)[^,:?]{1,45}(?:,|:| [-–—]) )?(?:also |and |est-ce que? ?'?)?"
_BEFORE_A_VERB = r"""
    i(?:'m|\ am|\ was)?\ wonder(?:ing|ed)?\ (?:if|whether)\ you(?:\ could|\ would|\ might|\ can|'d)
    | (?:would\ it\ be|is\ it)\ possible\ for\ you\ to | would\ it\ be\ possible\ to
    | (?:would|will|are)\ you\ (?:be\ )?(?:able|willing|so\ kind\ as)\ to
    | do\ you\ think\ you\ (?:could|can) | (?:do|would)\ you\ have\ (?:the\ |some\ )?time\ to
    | (?:i|we)(?:'d|\ would|\ should)\ be\ (?:\w+\ )?grateful\ if\ you\ (?:could|would)
    | (?:i|we)(?:'d|\ would)\ like\ you\ to | (?:just\ )?a\ (?:\w+\ )?reminder\ to
    | (?:(?:je|nous)\ (?:te|vous)\ (?:remerci|pri|demand|(?:serai|serion|saurai|saurion)s\ (?:reconn|gre))\w*
        (?:\ par\ avance)?\ d(?:e\ |')) (?:bien\ vouloir)? | merci\ de\ bien\ vouloir | vous\ voudrez\ bien
    | (?:te\ |vous\ )?(?:serait|est)-il\ possible\ d(?:e|')(?!avoir|obtenir)
    | ca\ (?:t'|te\ |vous\ )(?:embet|derang|ennui)\w+\ d(?:e|')
    | (?:tu\ aurais|aurais-tu|vous\ auriez|auriez-vous)\ (?:le\ temps|la\ gentillesse|l'amabilite)\ d(?:e|')
"""
_BEFORE_A_THING = r"""
    (?:can|could|may)\ (?:i|we)\ (?:please\ )?(?:have|get) | any\ chance\ of\ getting
    | (?:i|we)(?:'d|\ would|\ should)\ be\ grateful\ for
    | (?:pourrais-je|puis-je|pourrions-nous|j'aimerais|je\ souhaiterais)\ (?:avoir|obtenir|recevoir)
    | (?:serait|est)-il\ possible\ d'(?:avoir|obtenir) | il\ (?:me|nous)\ faudrait
    | (?:j'aurais|nous\ aurions)\ besoin(?:\ de\b|\ d')?
"""
# These ask only with "your" or a date: "I need a holiday" does not.
_BEFORE_A_NEED = r"""
    (?:(?:i|we)(?:'ll|\ will)?\ )?(?:still\ |also\ )?need | (?:i|we)(?:'d|\ would)\ (?:also\ )?like
    | il\ (?:me|nous)\ (?:faut|faudra) | (?:j'ai|nous\ avons)\ besoin(?:\ de\b|\ d')?
"""
_FORMULA = re.compile(
    rf"{_LEAD}(?x:(?P<verb>{_BEFORE_A_VERB})|(?P<thing>{_BEFORE_A_THING})|(?P<need>{_BEFORE_A_NEED}))"
    r"(?:(?<=[' ])|(?= ))"
)
# Asked for out of manners alone.
_MANNERS = re.compile(
    r"(?:say (?:hi|hello)|join (?:me|us) in|believe|accept (?:my|our)|leave (?:it|that) with|a think"
    r"|(?:get|have) (?:a|the) (?:sec|second|chance|minute|moment)$"
    r"|excuser|trouver ci|croire|agreer|(?:recevoir|accepter) (?:mes|nos|l')|noter|avoir \w+(?:e|is?|u|it)\b)"
)
AT_LEISURE = re.compile(
    r",? (?:please|pls|plz|stp|svp|when(?:ever)? you(?: can|['’]re free| (?:get|have) (?:a|the) \w+)"
    r"|quand (?:tu|vous) (?:peux|pouvez|pourras|pourrez|aur(?:as|ez) (?:un|le|cinq) \w+))$",
    re.IGNORECASE,
)


def by_formula(scene: Scene, line: int) -> list[Finding]:
    """Nothing if the sentence has no formula, and is to be read as any other."""
    # Each character is folded alone, so that the match has the text's own offsets.
    formula = _FORMULA.match("".join(fold(letter)[:1] or " " for letter in scene.text.replace("’", "'")))
    if not (formula and scene.addressee) or scene.segment.is_quoted:
        return []
    asked = [token for token in scene.tokens if token.start >= formula.end()]
    day = scene.segment.day
    deadline = deadline_among([each.date for each in asked if each.date], scene.text, day) if day else None
    if not _fits(formula.lastgroup, asked, is_dated=bool(deadline and deadline.day)):
        return []
    asked = list(dropwhile(lambda token: token.is_("me", "adverb") and not token.is_("article"), asked))
    left_out = [(deadline.start, deadline.end)] if deadline and deadline.day else []
    what = cleaned(scene.text, at(asked, 0).start, len(scene.text), left_out)
    quote, speaker = " ".join(scene.text.split()), scene.speaker
    return [
        Finding("request", what, quote, line, (scene.addressee,), speaker, deadline, day, speaker=speaker)
    ]


def _fits(formula: str | None, asked: list[Token], *, is_dated: bool) -> bool:
    if has(asked, "not", "ne") or not any(token.is_content for token in asked):
        return False
    if formula == "verb":
        verb = next(token for token in asked if token.is_content)  # Not « merci de votre confiance ».
        before = asked[: asked.index(verb)]
        return not has(before, "your", "my") and bool(verb.forms or not has(before, "article"))
    is_a_thing = asked[0].is_("article") or asked[0].is_content
    is_the_readers = has(asked, "your") or any(
        token.is_("from") and at(asked, index + 1).is_("thee") for index, token in enumerate(asked)
    )
    return is_a_thing and (formula == "thing" or is_the_readers or is_dated)


def without_manners(findings: list[Finding]) -> list[Finding]:
    """Leaves out "please say hi to Jo", and cuts "when you get a sec" off a real request."""
    return [
        replace(each, what=AT_LEISURE.sub("", each.what)) if each.act == "request" else each
        for each in findings
        if each.act != "request" or not _MANNERS.match(fold(each.what).replace("’", "'"))
    ]
