"""Whisper learnt from subtitled videos: given noise, it writes their credits and goodbyes."""

import re
from itertools import groupby

from obsigate.language.text import words

_SENTENCE_END = re.compile(r"(?<=[.!?…。])\s+|\n+")
_SOUND = re.compile(
    r"[\[(*]\s*(?:blank_audio|silence|musi\w+|applau\w+|rires?|laugh\w*|bruits?|noise)\s*[\])*]|[♪♫🎵🎶]",
    re.IGNORECASE,
)
# Whole sentences, as folded words. Nobody dictates these, so they go wherever they stand.
_CREDIT = re.compile(
    r"(?:sous titr\w+|subtitle\w*|caption\w*|untertitel\w*|ondertitel\w*|sottotitoli|subtitulos|legendas)"
    r" .{0,50}amara(?: org)?(?: \w+)?"
    r"|sous titrage (?:st ?501|societe radio canada|fr 20\d\d|mfp)|(?:par )?soustitreur com"
    r"|merci (?:a tous )?d avoir regarde(?: (?:cette|la) video)?"
    r"|(?:n oubliez pas de vous abonner|abonnez vous)(?: a (?:la|ma|notre) chaine)?"
    r"|(?:thanks|thank you)(?: (?:so|very) much)? for watching(?: (?:this|the|my) video)?"
    r"|(?:please |don t forget to )(?:like and )?subscribe(?: to (?:my|the|our) channel)?"
    r"|see you in the next video|transcribed by (?:https )?otter ai|transcription by castingwords"
)
# People do say these, so they only go when nothing else was heard.
_FILLER = re.compile(
    r"(?>(?:(?:you|thanks?|very much|bye|so|okay|oh|uh|um|hmm|the end"
    r"|merci|beaucoup|au revoir|a bientot|euh)\b ?)*)"
)


def without_phantoms(text: str) -> str:
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(_SOUND.sub("", text))]
    spoken = [each for each in sentences if words(each) and not _CREDIT.fullmatch(" ".join(words(each)))]
    if _FILLER.fullmatch(" ".join(words(" ".join(spoken)))):
        return ""
    # A model that is stuck says the same sentence over and over.
    runs = (list(same) for _, same in groupby(spoken))
    return " ".join(sentence for run in runs for sentence in (run if len(run) < 4 else run[:1]))
