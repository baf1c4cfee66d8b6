"""Finding promises, requests and needs in a sentence, by the words that introduce them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from obsigate.language.dates import DateMention
from obsigate.language.minutes.acts import Act, Kind, deadline, wording
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.parties import addressee, party
from obsigate.language.minutes.sentence import Sentence, flatten, stem
from obsigate.language.minutes.verbs import Tense, Verb, is_idle, verb_at
from obsigate.language.text import fold

# The patterns of the grammar, the surest first, with the tense of the verb that must follow.
_CUES: dict[str, Tense | None] = {
    "take": None,
    "charge": None,
    "ask": "base",
    "ask_that": "present",
    "order": "base",
    "need_that": "present",
    "need": "base",
    "call": "base",
    "will": "base",
    "can": "base",
    "given": None,
    "future": "future",
    "present": "present",
    "call_present": "present",
    "pending": None,
    "pending_typed": None,
    "imperative": "present",
}
_REQUESTS = ("ask", "ask_that", "order", "imperative")
_NEEDS = ("need", "call", "call_present", "pending", "pending_typed")
_WHOLE_CLAUSE = ("given", "pending", "pending_typed")
_CONTEXT = 120


@dataclass(frozen=True)
class _Cue:
    name: str
    match: re.Match[str]
    verb: Verb | None


def stated_acts(sentence: Sentence) -> list[Act]:
    acts: list[Act] = []
    cues = _cues(sentence)
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        floor = acts[-1].end if acts else 0
        limit = following.match.start() if following and following.name not in _WHOLE_CLAUSE else None
        if cue.match.start() >= floor:
            acts += _coordinated(sentence, cue, floor, _clause_end(sentence, cue.match.end(), limit))
    return acts


def _cues(sentence: Sentence) -> list[_Cue]:
    found: list[_Cue] = []
    for name, tense in _CUES.items():
        if not _applies(name, sentence):
            continue
        if name == "imperative" and sentence.grammar.language == "en":
            tense = "base"
        for match in sentence.grammar[rf"(?<![\w-]){{{name}}}"].finditer(sentence.marked):
            verb = verb_at(sentence, match.end(), tense) if tense else None
            end = verb.end if verb else match.end()
            taken = any(
                match.start() < (c.verb.end if c.verb else c.match.end()) and c.match.start() < end
                for c in found
            )
            if (verb or not tense) and not taken and not _is_embedded(sentence, name, match.start()):
                if name != "imperative" or (verb and verb.is_known):
                    found.append(_Cue(name, match, verb))
    return sorted(found, key=lambda cue: cue.match.start())


def _applies(name: str, sentence: Sentence) -> bool:
    if name == "pending_typed":
        return sentence.typed
    return not (name == "imperative" and sentence.typed)


def _is_embedded(sentence: Sentence, name: str, start: int) -> bool:
    before = sentence.marked[max(0, start - 40) : start]
    if name in _WHOLE_CLAUSE or (name == "ask" and not before.endswith(("quand ", "how ", "when ", "what "))):
        return False
    return bool(
        sentence.grammar["{embedding}"].search(before) and not sentence.grammar["{reporting}"].search(before)
    )


def _clause_end(sentence: Sentence, start: int, limit: int | None) -> int:
    limit = len(sentence.marked) if limit is None else limit
    boundary = sentence.grammar["{boundary}"].search(sentence.marked, max(start - 1, 0))
    end = min(boundary.start(), limit) if boundary else limit
    if end < len(sentence.marked) and (
        link := sentence.grammar[r"(\W+({fillers}|moi|toi|P+(?=,)))*\W*$"].search(
            sentence.marked[:end], start
        )
    ):
        end = link.start()
    return max(end, start)


def _coordinated(sentence: Sentence, cue: _Cue, floor: int, end: int) -> Iterator[Act]:
    """ "I'll call the bank and send the form" is two actions; "… draft the form and send it" is one."""
    if _is_unreal(sentence, cue, floor, end):
        return
    parts = [(cue.match.end(), cue.verb)]
    stops = []
    for link in (
        sentence.grammar["{coordinated}"].finditer(sentence.marked, cue.match.end(), end) if cue.verb else ()
    ):
        verb = verb_at(sentence, link.end(), _CUES[cue.name] or "base")
        has_object = verb and sentence.grammar[r"( \w+)? ({determiner}|P+)(?<!that)(?<!this)\b"].match(
            sentence.marked, verb.end
        )
        if (
            verb
            and verb.is_known
            and has_object
            and verb.start == link.end()
            and sentence.topic(parts[-1][1].end if parts[-1][1] else 0, link.start())
        ):
            parts.append((link.end(), verb))
            stops.append(link.start())
    for (start, verb), stop in zip(parts, [*stops, end], strict=True):
        if act := _act(sentence, replace(cue, verb=verb), floor, start, stop):
            yield act


def _is_unreal(sentence: Sentence, cue: _Cue, floor: int, end: int) -> bool:
    grammar = sentence.grammar
    around = sentence.marked[max(floor, cue.match.start() - _CONTEXT) : end]
    clause = grammar[r".*\b(mais|but)\b"].sub("", around, count=1)
    if grammar["{condition}"].search(grammar["{no_condition}"].sub("", clause)):
        return True
    head = sentence.marked[max(floor, cue.match.start() - 30) : cue.match.end()].rpartition(", ")[2]
    doubt = grammar[r"\b{doubt}\b"]
    if cue.name in _REQUESTS:
        return False
    return bool(
        doubt.search(head) or grammar[r"\b{doubt}\W*$"].search(sentence.marked[:end], cue.match.end())
    )


def _act(sentence: Sentence, cue: _Cue, floor: int, start: int, end: int) -> Act | None:
    grammar, marked, verb = sentence.grammar, sentence.marked, cue.verb
    if cue.name in _WHOLE_CLAUSE:
        start = _clause_start(sentence, floor, cue.match.start())
    due = deadline(sentence, start, end) or _fronted_date(sentence, floor, cue.match)
    role, owner = party(sentence, group(cue.match, "who"), cue.match.start())
    act = Act(_kind(cue.name, role), sentence, min(start, cue.match.start()), end, owner=owner, due=due)
    if act.kind == "request" and not owner:
        act.owner = addressee(sentence)
    if verb:
        pronouns = [
            word for word in re.findall(r"\w+", marked[start:end])[:4] if word in grammar.words("pronouns")
        ]
        act.objects = sentence.topic(verb.end, end)
        act.verb = frozenset() if verb.is_in("light") else frozenset([stem(fold(verb.infinitive))])
        act.points_back = bool(pronouns) and (
            not act.objects or bool(re.search(r"\b(l[ea']|les|en)\b|l'", marked[start : verb.start]))
        )
        before = re.sub(r"\b[mt]e |\b[mt]['’]|\b[nv]ous ", "", sentence.text[start : verb.start].lstrip())
        if before.strip() in ("l'", "l’") and fold(verb.infinitive[0]) not in "aeiouh":
            before = "le "
        act.text = f"{before}{verb.infinitive} {wording(sentence, verb.end, end, due)}".strip()
    elif cue.name != "take":
        act.objects = sentence.topic(start, end)
        if cue.name == "given":
            act.objects -= sentence.topic(*cue.match.span()) if start < cue.match.start() else frozenset()
        article = re.search(r"\b(du|des) $", cue.match[0]) if cue.name == "charge" else None
        act.text = ({"du": "le ", "des": "les "}[article[1]] if article else "") + wording(
            sentence, start, end, due
        )
    return act if _weigh(act, cue, role, start) else None


def _kind(name: str, role: str) -> Kind:
    if name in _REQUESTS or role == "you":
        return "request"
    return "need" if name in _NEEDS or role in ("we", "someone") else "commit"


def _weigh(act: Act, cue: _Cue, role: str, start: int) -> bool:
    """Whether the clause may be an action at all; and, in `act`, how far it can be trusted."""
    sentence, verb, name = act.sentence, cue.verb, cue.name
    grammar, dated = sentence.grammar, act.due is not None
    asks = sentence.is_question and not sentence.marked[act.end :].strip(" ?!P,")
    if role == "unknown" or (
        role == "stranger"
        and not (name == "charge" or (verb and verb.is_known and (dated or verb.is_in("errands"))))
    ):
        return False
    if verb is None:
        if spot := group(cue.match, "verb"):
            return not asks and _is_work(sentence, spot, name, start < cue.match.start())
        act.firm = not (asks and act.kind == "commit") and role != "we"
        act.only_if_known = name == "given" and not grammar[
            r"\b(par|by|confi\w+|assigned|attribu\w+)\b"
        ].search(cue.match[0])
        act.points_back = not act.objects
        return True
    said = (
        flatten(sentence.text[start : verb.start]).lstrip()
        + fold(verb.infinitive)
        + sentence.marked[verb.end : act.end]
    )
    is_delivery = dated and verb.infinitive in (
        "have",
        "dire",
        "go",
        "revenir",
        "passer",
        "see",
        "réfléchir",
        "think",
    )
    if (is_idle(verb, sentence, start) and not is_delivery) or (
        not dated and grammar["{in_the_room}"].search(said)
    ):
        return False
    if grammar[r" ?(pas|plus|rien|jamais|not|nothing)\b"].match(sentence.marked, verb.end):
        return False
    has_object = bool(act.objects) or act.points_back or "P" in sentence.marked[verb.end : act.end]
    is_work = verb.is_known and has_object
    plain_present = name in ("present", "call_present", "imperative") or (
        name == "future" and grammar.language == "en"
    )
    if plain_present:
        is_for_someone = role in ("i", "you") and bool(
            re.search(r"\b(te|vous|me|nous|lui)\b|[tm]'", sentence.marked[start : verb.start])
        )
        is_errand = verb.is_in("errands") or verb.infinitive in (
            "faire",
            "mettre",
            "voir",
            "regarder",
            "demander",
        )
        act.only_if_known = not (
            dated and (verb.is_known or role == "i" or act.due.role == "deadline")
        ) and not (
            is_work
            and role != "we"
            and (verb.is_in("errands") or is_for_someone or (is_errand and role == "i"))
        )
    elif role == "we" and name != "need":
        act.only_if_known = not (has_object and (dated or verb.is_in("errands"))) or bool(
            grammar["{leaning}|{chosen}"].match(sentence.marked, cue.match.start())
        )
    elif act.kind == "need" or name == "can":
        act.only_if_known = not (is_work or (has_object and (dated or role == "someone" or name == "need")))
    else:
        act.only_if_known = not (has_object or dated)
    if act.kind == "request":
        act.firm = dated or (is_work and bool(act.owner) and name != "imperative")
        act.only_if_known |= plain_present and not (dated or asks or act.owner)
    elif asks and name not in ("call", "call_present"):
        act.firm = False
        return act.kind == "commit"
    return True


def _is_work(sentence: Sentence, spot: tuple[int, int], name: str, has_subject: bool) -> bool:
    """Whether "needs to be X" or « à X » names work: its verb must be a known one."""
    word, grammar = sentence.marked[slice(*spot)], sentence.grammar
    if name == "pending_typed" and grammar.language == "fr":
        before = sentence.marked[: spot[0]]
        if re.search(
            r"\b(a|ont|est|sont|commence|continue|cherche|hesite|pense|sert|aide|reussi|du mal|facile|difficile)\b.* a $",
            before,
        ):
            return False
    if word in (
        "voir",
        "suivre",
        "dire",
        "discuter",
        "noter",
        "prendre",
        "decided",
        "seen",
        "discussed",
        "confirmed",
        "confirmer",
        "determined",
    ):
        return False
    known = {stem(verb) for verb in grammar.words("errands", "work")}
    irregular = word in (
        "done",
        "redone",
        "sent",
        "written",
        "rewritten",
        "paid",
        "bought",
        "made",
        "built",
        "found",
        "told",
        "owner",
        "cleanup",
        "fait",
        "faite",
        "refait",
        "refaite",
        "mis",
        "mise",
        "revu",
        "revue",
    )
    is_infinitive = (
        grammar.language == "fr" and verb_at(sentence, spot[0], "base") is not None and name == "pending"
    )
    is_participle = word.endswith(("ed", "ing")) and name == "pending" and "should" not in sentence.marked
    return (
        irregular
        or is_infinitive
        or is_participle
        or stem(re.sub(r"(.)\1(?=ed$|ing$)", r"\1", word)) in known
        or stem(word) in known
    )


def _clause_start(sentence: Sentence, floor: int, position: int) -> int:
    breaks = sentence.grammar[
        r"^{lead}|\b(mais|but|que|that|donc|so) |(?<=[a-z]{3}), (?=(et|and|il|the) )"
    ].finditer(sentence.marked[:position])
    return max([floor, *(each.end() for each in breaks)])


def _fronted_date(sentence: Sentence, floor: int, cue: re.Match[str]) -> DateMention | None:
    """« D'ici jeudi, Marie enverra… », "I'll tomorrow send…"."""
    before = sentence.grammar[
        r"(^{lead}|[,:] |\b(et|and|puis|then|donc|so) )(?P<date>D+),? (moi,? )?$"
    ].search(sentence.marked[: cue.start()], floor)
    span = group(before, "date") if before else None
    return deadline(sentence, *(span or cue.span()))
