"""The clause that ties a reminder to a place: « quand je passe à la pharmacie en semaine de 9h à 18h »."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from obsigate.language.text import fold, lexicon, words

_OPENING = re.compile(
    r"📍\ufe0f? *|[\[(](?:lieu|place):: *"
    r"|\b(?:quand|lorsque|des que|si|la prochaine fois que) (?:je |j')"
    r"(?:suis|serai|vais|irai|(?:passe|arrive|rentre|retourne)(?:rai)?)(?: de retour)?"
    r" (?:a|au|aux|chez|dans|devant|pres d[eu]|par) "
    r"|\b(?:en (?:arrivant|passant|rentrant)|une fois) (?:a|au|aux|chez|devant|pres d[eu]) "
    r"|\b(?:when(?:ever)?|once|as soon as|if|next time)"
    r" i(?:'m| am| get| arrive| go| pass| stop| come)"
    r"(?: next| back)? (?:(?:at|to|in|by|near) |(?=home\b|the\b))"
)
_DAYS = (
    "lundi lun monday mon",
    "mardi mar tuesday tues tue",
    "mercredi mer wednesday wed",
    "jeudi jeu thursday thurs thu",
    "vendredi ven friday fri",
    "samedi sam saturday sat",
    "dimanche dim sunday sun",
)
_DAY_NUMBERS = {name: number for number, names in enumerate(_DAYS) for name in names.split()}
_DAY = rf"({'|'.join(_DAY_NUMBERS)})s?\b\.?"
_CLOCK = r"(\d\d?)(?: ?[h:] ?(\d\d)?)? ?([ap]m)?"
_TO = r" ?(?:[-–]|a|au|et|to|and|through) ?"
_CONDITION = re.compile(
    rf"\b(?:(?P<span>{_DAY} ?(?:[-–]|au?|to|through) ?{_DAY})|(?P<day>{_DAY})"
    r"|(?P<week>en semaine|jours? de semaine|weekdays?)|(?P<weekend>week-?ends?|fin de semaine)"
    rf"|(?P<hours>{_CLOCK}{_TO}{_CLOCK})|(?P<after>(?:apres|des|a partir de|after) {_CLOCK})"
    rf"|(?P<before>(?:avant|jusqu'a|before|until) {_CLOCK})"
    r"|(?P<part>matin|apres-midi|soir|morning|afternoon|evening)s?\b)"
)
_PARTS = {"matin": (5, 12), "apres-midi": (12, 18), "soir": (18, 24)}
_PARTS |= {"morning": (5, 12), "afternoon": (12, 18), "evening": (18, 24)}
_NAME_ENDS = re.compile(r"[,;.!?()#]|\](?!\])(?<!\]\])| (?:de|d'|to) ?(?=\w+(?:er|ir|re)\b )|$")
_FILLERS = lexicon("le la les l un une du de d en entre mon ma the a an my on in at from between only")
_SYNONYMS = {"moi": "maison", "home": "maison", "domicile": "maison"}
_DAY_LONG = 24 * 60


@dataclass(frozen=True)
class PlaceClause:
    start: int
    place: str  # as `place_key` gives it
    weekdays: frozenset[int]  # empty for any day
    minutes: tuple[int, int]  # since midnight; the second is excluded, and smaller for a span overnight

    def holds(self, place: str, moment: datetime) -> bool:
        (first, last), minute = self.minutes, _minutes(moment.time())
        in_hours = first <= minute < last if first < last else minute >= first or minute < last
        on_day = not self.weekdays or moment.weekday() in self.weekdays
        return in_hours and on_day and f" {self.place} " in f" {place_key(place)} "


def place_key(name: str) -> str:
    return " ".join(_SYNONYMS.get(word, word) for word in words(name) if word not in _FILLERS)


def find_place(text: str) -> PlaceClause | None:
    folded = "".join(fold(each)[:1] or " " for each in text[:1000])  # on the same offsets
    if not (opening := _OPENING.search(folded)):
        return None
    rest = folded[opening.end() :]
    conditions = list(_CONDITION.finditer(rest, 1))
    end = _NAME_ENDS.search(rest)
    place = place_key(rest[: min([end.start() if end else 0, *(each.start() for each in conditions)])])
    weekdays, minutes = set[int](), (0, _DAY_LONG)
    for condition in conditions:
        weekdays |= _weekdays(condition)
        minutes = _narrowed(minutes, condition)
    return PlaceClause(opening.start(), place, frozenset(weekdays), minutes) if place else None


def _weekdays(condition: re.Match[str]) -> set[int]:
    if condition["span"] or condition["day"]:
        named = [_DAY_NUMBERS[name] for name in re.findall(_DAY, condition[0])]
        return {(named[0] + step) % 7 for step in range((named[-1] - named[0]) % 7 + 1)}
    return {0, 1, 2, 3, 4} if condition["week"] else {5, 6} if condition["weekend"] else set()


def _narrowed(minutes: tuple[int, int], condition: re.Match[str]) -> tuple[int, int]:
    if condition["part"]:
        first, last = _PARTS[condition["part"]]
        return (first * 60, last * 60) if minutes == (0, _DAY_LONG) else minutes
    clocks = re.findall(_CLOCK, condition[0])
    read = [
        (int(h) % 12 + 12 * (half == "pm") if half else int(h)) * 60 + int(m or 0) for h, m, half in clocks
    ]
    if condition["hours"]:
        # "2-5pm" starts in the afternoon, and "9 to 5" ends there.
        first = (
            read[0] + 720
            if clocks[1][2] == "pm" and not clocks[0][2] and read[0] + 720 < read[1]
            else read[0]
        )
        bare = not re.search("[h:m]", condition[0].replace("through", ""))
        return first, read[1] + 720 if bare and read[1] < first < 720 else read[1]
    return (
        (read[0], minutes[1])
        if condition["after"]
        else (minutes[0], read[0])
        if condition["before"]
        else minutes
    )


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute
