"""Actions as people type them: tags, arrows, owners in brackets, lists and tables."""

import re

from obsigate.language.dates import DateMention
from obsigate.language.gate import ME
from obsigate.language.minutes.acts import Act, deadline, wording
from obsigate.language.minutes.grammar import group
from obsigate.language.minutes.people import looks_like_a_name
from obsigate.language.minutes.sentence import Sentence, flatten, stem
from obsigate.language.minutes.verbs import Verb, is_idle, verb_at
from obsigate.language.text import fold

_TAG = (
    r"(^\W*|(?<=[.,:] )|(?<={arrow_end} )){action_tag}( ?#?\d+)?( (pour |for |on )?[(\[]?(?P<who>{anybody})[)\]]?)?"
    r"( ?[:\]]|{dash}| ?{arrow}) ?|^\W*(todo|ai(?= P)|action(?= P)) "
).replace("{arrow_end}", "[>→]")
_LEADING = (
    r"\W*?[(\[]?(?P<who>{anybody})([)\]] ?:?|( \(D+\))?( ?:|{dash}| ?(?P<arrow>{arrow}))|(?P<bare>,? )) ?"
)
_TRAILING = (
    r"( ?(?P<arrow>{arrow})|{dash}| ?[(\[:,|/]| (?=@)|\.) ?(D+ ?[,/–-]? ?)?(?P<label>{owner_label} ?:{1,2} ?|resp\.? )?"
    r"(?P<who>{anybody})[\s,;:/–—(-]*(({due_label}|📅) ?:* ?)?(D+)?[\s)\].]*(D+)?[\s).]*$"
)
_FIELD = r"\W*{owner_label} ?:+ ?(?P<who>{anybody})"
_REPORTED = r"\W*(ok|rien|ras|nothing|a|ont|est|is|was|has|had|absente?|absent|pas|no|not)\b"


def typed_act(sentence: Sentence, stated: list[Act]) -> Act | None:
    """The action that the shape of a line gives, if it says more than `stated`, read from its verbs."""
    grammar, marked = sentence.grammar, sentence.marked
    if grammar[r"\W*{housekeeping}"].match(marked) or grammar[r"([(:,–—-] ?{finished}\W*|✅.*)$"].search(
        marked
    ):
        return None
    if field := grammar[_FIELD].match(marked):
        owner = _owner(sentence, group(field, "who"))
        return Act(
            "commit",
            sentence,
            0,
            len(marked),
            owner=owner,
            due=deadline(sentence, 0, len(marked)),
            only_if_known=True,
        )
    start, end, owner = (
        0,
        len(marked),
        sentence.section_owner or (sentence.speaker if sentence.voice else None),
    )
    listed = sentence.opens and (sentence.form == "open" or sentence.section == "actions")
    if tag := grammar[_TAG].search(marked):
        start, listed, owner = tag.end(), True, _owner(sentence, group(tag, "who")) or owner
    elif arrow := grammar[r"{arrow} ?"].search(marked):
        if _opening_verb(sentence, arrow.end()) and not grammar[_LEADING].match(marked):
            start = arrow.end()  # « stock bas → recommander des cartons »
    assigned = False
    if (lead := grammar[_LEADING].match(marked, start)) and _gives_owner(sentence, lead, listed):
        start, owner, assigned = lead.end(), _owner(sentence, group(lead, "who")), bool(group(lead, "arrow"))
    elif (trail := grammar[_TRAILING].search(marked, start)) and sentence.topic(start, trail.start()):
        sure = bool(group(trail, "arrow") or group(trail, "label")) or "@" in trail[0]
        if sure or "N" not in trail[0] or (listed and "D" in trail[0]):
            end, owner = trail.start(), _owner(sentence, group(trail, "who"))
            assigned = sure or ("D" in trail[0] and "(" in trail[0])
    if helper := grammar[r"(to|will|va|doit) "].match(marked, start) if owner else None:
        start, assigned = helper.end(), assigned or bool(_opening_verb(sentence, helper.end(), known=False))
    verb = _opening_verb(sentence, start, known=not (owner and listed))
    due = deadline(sentence, start, len(marked)) or deadline(sentence, 0, start)
    if (
        stated
        and not verb
        and not (
            owner and all(act.kind == "need" for act in stated) and (listed or assigned or end < len(marked))
        )
    ):
        return None
    if not (
        listed
        or _stands_alone(sentence, start, verb, owner, assigned, due is not None and due.role == "deadline")
        or (stated and owner)
    ):
        return None
    return _action(sentence, start, end, verb, owner, due)


def _action(
    sentence: Sentence, start: int, end: int, verb: Verb | None, owner: str | None, due: DateMention | None
) -> Act | None:
    if aside := sentence.grammar[r"( ?[(,–—]| -| ?{arrow}) ?({unowned}|{nobody}\W*$)"].search(
        sentence.marked, start, end
    ):
        end = aside.start()
    act = Act("commit" if owner else "need", sentence, 0, len(sentence.marked), owner=owner, due=due)
    act.text, act.objects = (
        wording(sentence, start, end, due),
        sentence.topic(verb.end if verb else start, end),
    )
    if verb and not verb.is_in("light"):
        act.verb = frozenset([stem(fold(verb.infinitive))])
    return act if act.topic else None


def _stands_alone(
    sentence: Sentence, start: int, verb: Verb | None, owner: str | None, assigned: bool, dated: bool
) -> bool:
    """Whether a line outside any list of actions is one all the same."""
    grammar, marked = sentence.grammar, sentence.marked
    if sentence.section == "decisions" and not (owner and (verb or assigned)):
        return False
    if grammar[r"\b{unowned}"].search(marked):
        return True
    if sentence.is_question or grammar["{condition}"].search(grammar["{no_condition}"].sub("", marked)):
        return False
    if verb:
        has_article = grammar[r"( (up|out))? ({determiner}|P+|with)\b"].match(marked, verb.end)
        return bool(owner or dated or (sentence.opens and (grammar.language == "fr" or has_article)))
    is_report = grammar[_REPORTED].match(marked, start) or re.match(r"\w+(?:é|ed)\b", sentence.text[start:])
    has_own_subject = grammar[r".*\b({i}|{we}|{he}|c'est|is|are|est|sont)"].match(marked, start)
    return bool(owner) and not is_report and (assigned or (dated and not has_own_subject))


def _gives_owner(sentence: Sentence, lead: re.Match[str], listed: bool) -> bool:
    verb = _opening_verb(sentence, lead.end())
    if group(lead, "bare"):
        return "@" in lead[0] or (
            "P" in lead[0] and verb is not None and (listed or sentence.grammar.language == "fr")
        )
    return (
        "N" not in lead[0] or "@" in lead[0] or (verb is not None and (listed or bool(group(lead, "arrow"))))
    )


def _opening_verb(sentence: Sentence, start: int, known: bool = True) -> Verb | None:
    skipped = sentence.grammar[r"\W*((penser a|ne pas oublier de|remember to|please) )?"].match(
        sentence.marked, start
    )
    start = skipped.end() if skipped else start
    verb = verb_at(sentence, start, "base")
    if (
        verb is None
        or is_idle(verb, sentence, start)
        or sentence.marked[verb.start : verb.end].endswith("ing") != verb.infinitive.endswith("ing")
    ):
        return None
    if sentence.grammar.language == "fr":
        is_noun = (
            sentence.marked[start : verb.start].strip() in ("le", "la", "les", "l'") and not verb.is_known
        )
        return None if is_noun or sentence.marked[verb.end :].startswith((" :", ":")) else verb
    is_noun = re.match(
        r":| (?:is|are|was|were|has|have|of|went|looks|still|will|\w+ed)\b|\W*$", sentence.marked[verb.end :]
    )
    return verb if (verb.is_known or not known) and not is_noun else None


def _owner(sentence: Sentence, span: tuple[int, int] | None) -> str | None:
    return span and (sentence.person_in(*span) or ME)


class Table:
    """Reads the rows of a table whose header names a column of actions and one of owners or dates."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._last_turn = -2

    def act(self, row: Sentence) -> Act | None:
        cells = [cell.span() for cell in re.finditer(r"(?:^|(?<=\|))[^|]*", row.text)]
        is_header, self._last_turn = row.turn != self._last_turn + 1, row.turn
        if is_header:
            self._columns = self._header(row, [flatten(row.text[slice(*cell)]).strip(" ?") for cell in cells])
            return None
        spans = {name: cells[index] for name, index in self._columns.items() if index < len(cells)}
        status = row.marked[slice(*spans.get("status", (0, 0)))].strip()
        if "what" not in spans or len(spans) < 2 or row.grammar["{finished}"].fullmatch(status):
            return None
        name = re.split(r"[,/&+(]| et | and ", row.text[slice(*spans.get("owner_label", (0, 0)))])[0].strip(
            " @"
        )
        is_name = looks_like_a_name(name) and not row.grammar["{nobody}"].fullmatch(flatten(name))
        owner = row.roster.person(name) or row.roster.with_initials(name) or (name if is_name else None)
        due = deadline(row, *spans.get("due_label", spans["what"]))
        return _action(row, *spans["what"], _opening_verb(row, spans["what"][0]), owner, due)

    @staticmethod
    def _header(row: Sentence, titles: list[str]) -> dict[str, int]:
        columns: dict[str, int] = {}
        for name, pattern in (
            ("what", "action_tag"),
            *((each, each) for each in ("what", "owner_label", "due_label", "status")),
        ):
            for index, title in enumerate(titles):
                if index not in columns.values() and row.grammar[f"{{{pattern}}}"].fullmatch(title):
                    columns.setdefault(name, index)
        return columns
