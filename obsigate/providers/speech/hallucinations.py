"""Removing what Whisper invents over noise: the credits and goodbyes of the videos that it learnt from."""

import re
from itertools import groupby

from obsigate.language.text import fold, words

_SENTENCE_END = re.compile(r"(?<=[.!?…。])\s+|\n+")
_SOUND = re.compile(
    r"[\[(*]\s*(?:blank_audio|silence|musi\w+|applau\w+|rires?|laugh\w*|bruits?|noise)\s*[\])*]|[♪♫🎵🎶]",
    re.IGNORECASE,
)


def _phrases(pattern: str) -> str:
    """A space in the pattern stands for any spaces or punctuation."""
    return r"\b(?:" + pattern.replace(" ", r"\W{1,3}") + r")\b"


# Nobody dictates a credit, so it goes wherever it stands, even in the middle of a sentence.
_CREDIT = re.compile(
    r"(?:sous\Wtitres?|subtitles|captions|untertitel\w*|ondertitel\w*|sottotitoli|subtitulos|legendas)\b"
    r"[^.!?]{0,50}\b(?:amara\W{0,2}org(?:\W(?:community|gemeenschap))?|communaute\W(?:d\W)?amara)|"
    + _phrases(
        r"sous titrage (?:st\W{0,3}501|societe radio canada|fr 20\d\d|mfp)"
        r"|(?:sous titres )?(?:par )?soustitreur com"
        r"|transcribed by (?:https )?otter ai|transcription by castingwords"
        r"|(?:captions|subtitles|subs|transcribed|transcription) by (?:www )?\w{1,30} (?:com|org|co uk)"
        r"|transcription by eso|translation by(?=\W*$)"
        r"|untertitel\w* (?:\w+ ){0,3}[znw]d[fr](?: fur funk)?(?: 20\d\d)?"
        r"|merci d avoir regarde cette video"
    )
)
# Any other credit is known by its shape: "Subtitles by", then only names to the end of the sentence.
_SIGNED = re.compile(
    r"\b(?:Sous-titr|Subtitle|Caption|Untertitel|Ondertitel|Sottotitol|Subtítul|Legenda|Субтитр)\w*"
    r"(?: \w+){0,4}? (?:by|par|von|door|di|por|сделал|создавал|:)"
    r"(?: (?![A-Z][a-z]+day\b)[A-Z][\w'’.-]*+){1,4}\W*$"
    r"|ご視聴ありがとうございました"
)
# A goodbye can be the start of something real ("Thanks for watching the kids"), so it must end the sentence.
_GOODBYE = re.compile(
    _phrases(
        r"merci (?:a tous )?d avoir regarde(?: (?:cette|la) video)?"
        r"|(?:n oubliez pas de vous abonner|abonnez vous)(?: a (?:la|ma|notre) chaine)?"
        r"|(?:thanks|thank you)(?: (?:so|very) much)? for watching(?: (?:this|the|my) video)?"
        r"|(?:please |don t forget to )(?:like and )?subscribe(?: to (?:my|the|our) channel)?"
        r"|see you in the next video"
    )
)
# People do say these, so they only go when nothing else was heard.
_FILLER = re.compile(
    r"(?>(?:(?:you|thanks?|very much|bye|so|okay|oh|uh|um|hmm|the end"
    r"|merci|beaucoup|au revoir|a bientot|euh)\b ?)*)"
)


def without_hallucinations(text: str) -> str:
    sentences = map(_without_credits, _SENTENCE_END.split(_SOUND.sub("", text)))
    spoken = [sentence for sentence in sentences if words(sentence)]
    if _FILLER.fullmatch(" ".join(words(" ".join(spoken)))):
        return ""
    # A model that is stuck says the same sentence over and over.
    runs = (list(same) for _, same in groupby(spoken))
    return " ".join(sentence for run in runs for sentence in (run if len(run) < 4 else run[:1]))


def _without_credits(sentence: str) -> str:
    sentence = _SIGNED.sub("", sentence)
    folded = "".join(fold(letter)[:1] or " " for letter in sentence)  # letter for letter, to keep positions
    kept = list(sentence)
    for credit in _CREDIT.finditer(folded):
        kept[credit.start() : credit.end()] = " " * len(credit[0])
    for goodbye in reversed(list(_GOODBYE.finditer(folded))):
        start = goodbye.start()
        stands_apart = sentence[start].isupper() or not words(sentence[:start])
        if not stands_apart or words("".join(kept[goodbye.end() :])):
            break
        del kept[start:]
    return " ".join("".join(kept).split())
