"""Which clauses bind somebody to somebody else: one reading for each class of verb."""

from collections.abc import Callable
from dataclasses import replace

from obsigate.language.promises import roles
from obsigate.language.promises.clauses import Clause, infinitive_in
from obsigate.language.promises.debts import Debt, Frame
from obsigate.language.promises.deeds import DEEDS, beneficiary, deed, is_ahead, is_dated
from obsigate.language.promises.lexicon import Lexicon
from obsigate.language.promises.model import STRANGER, Party
from obsigate.language.promises.references import Scene
from obsigate.language.promises.roles import Role
from obsigate.language.promises.tokens import Word, has
from obsigate.language.promises.verb_group import Mood

_SAID = (Mood.PAST, Mood.PRESENT, Mood.IMPERFECT, Mood.ONGOING)
_REPORTING = ("say", "pledge", "agree", "offer")


class Reader:
    """Reads the clauses of one sentence."""

    def __init__(self, scene: Scene, lexicon: Lexicon) -> None:
        self._scene, self._lexicon = scene, lexicon
        self._frames: dict[Clause, Frame | None] = {}
        self._readings: dict[str, Callable[[Clause, Frame | None], Debt | None]] = {
            "pledge": self._pledged,
            "offer": self._pledged,
            "agree": self._pledged,
            "say": self._told,
            "ask": self._accepted,
            "owe": self._owed,
            "await": self._awaited,
            "receive": self._received,
            "arrive": self._arriving,
            "none": self._listed,
        } | dict.fromkeys(DEEDS, self._done_for)

    def read(self, clause: Clause) -> Debt | None:
        self._inherit(clause)
        if not self._is_asserted(clause):
            return None
        frame = self._frames[clause] = self._frame(clause)
        reading = self._readings.get(clause.sense)
        if reading is None or clause.negated or has(clause.words, "hedge", "habit", "cue:enclosed"):
            return None
        return reading(clause, frame)

    def _inherit(self, clause: Clause) -> None:
        """ "I will write it and | send it", « il faut que | je rende »."""
        previous, group = clause.previous, clause.group
        if group is None or previous is None or previous.group is None:
            return
        if clause.link == "that" and previous.group.lemma == "falloir":
            group.mood = Mood.DUTY if previous.mood in (Mood.PRESENT, Mood.FUTURE) else Mood.UNSURE
        elif clause.link == "and" and not clause.subject and group.mood is Mood.BARE:
            group.mood, group.negated = previous.group.mood, group.negated or previous.group.negated

    def _is_asserted(self, clause: Clause) -> bool:
        previous = clause.previous
        if clause.link in ("if", "when"):
            return False
        if previous is None or clause.link not in ("that", "which", "and"):
            return True
        if clause.link == "and":
            return previous in self._frames or bool(clause.subject)
        if previous not in self._frames:
            return False
        if previous.sense in (*_REPORTING, "know") and clause.link == "that":
            is_reminder = previous.group is not None and previous.group.lemma in ("oublier", "forget")
            is_real = previous.mood in _SAID or previous.sense == "know"
            return is_real and previous.negated == is_reminder and not has(previous.words, "hedge", "habit")
        # A relative clause: "the draft that I promised Ann", unless it has just been handed over.
        is_open = previous.mood is not Mood.PAST or previous.negated
        return is_open and clause.sense in ("pledge", "owe", "say")

    def _frame(self, clause: Clause) -> Frame | None:
        previous = clause.previous
        if previous is None:
            return None
        if clause.link == "and" and not clause.subject:
            return self._frames.get(previous)
        is_introduced = clause.link in ("that", "colon") or (
            clause.link == "comma" and previous.sense == "pledge"
        )
        if (
            not (is_introduced and previous.sense in _REPORTING and previous.mood in _SAID)
            or previous.negated
        ):
            return None
        role = roles.recipient(previous) or roles.governed(previous.rest, "with")
        giver, taker = previous.actor, role.party if role else self._other_side(previous.actor)
        if previous.sense == "agree" and clause.actor == taker:
            giver, taker = taker, giver
        return Frame(giver, taker)

    def _other_side(self, party: Party | None) -> Party | None:
        scene = self._scene
        return (scene.reader or scene.in_focus()) if party == scene.writer else scene.writer

    def _done_for(self, clause: Clause, frame: Frame | None) -> Debt | None:
        if clause.group and clause.group.passive:
            return self._arriving(clause, frame)
        return deed(clause, self._scene, frame)

    def _pledged(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """ "Promised Ann to read it", « Marie m'a promis le devis », "Ann agreed to call"."""
        if clause.mood not in _SAID or clause.actor is None:
            return None
        before, inner = infinitive_in(clause, self._lexicon) or (clause.rest, None)
        role = roles.recipient(clause, before) or roles.governed(before, "with")
        if inner and not roles.direct_object(replace(clause, rest=before), role.words if role else ()):
            return self._undertaken(clause.actor, role and role.party, inner, clause.sense == "pledge")
        if clause.sense != "pledge" or (clause.next and clause.next.link == "that"):
            return None
        giver, taker = clause.actor, role.party if role else self._other_side(clause.actor)
        if clause.group and clause.group.passive and giver == STRANGER and not clause.clitics:
            giver = (roles.governed(before, "by") or Role(self._scene.writer)).party
        debt = self._thing(giver, taker, clause, role)
        if debt and debt.clause is clause and clause.mood is not Mood.PRESENT:
            # "Promised it this morning" dates the promise.
            debt.clause = replace(clause, front=[], rest=self._without_day_of_saying(clause.rest))
        return debt

    def _without_day_of_saying(self, words: list[Word]) -> list[Word]:
        def is_saying(index: int, word: Word) -> bool:
            comes_first = not any(map(roles.is_content, words[:index])) and any(
                map(roles.is_content, words[index:])
            )
            is_today = word.key.startswith(("this ", "ce matin", "today", "aujourd", "ce midi"))
            return word.date is not None and word.date.role != "deadline" and (comes_first or is_today)

        return [word for index, word in enumerate(words) if not is_saying(index, word)]

    def _undertaken(self, giver: Party, taker: Party | None, inner: Clause, is_solemn: bool) -> Debt | None:
        inner.actor = giver
        if inner.negated and not is_solemn or inner.sense == "idiom" or has(inner.words, "habit"):
            return None
        role = beneficiary(inner)
        if taker is None and role is None and not is_solemn and inner.sense not in ("give", "reach", "work"):
            return None
        taker = taker or (role.party if role else self._other_side(giver))
        if taker is None or inner.negated:
            return None
        return Debt(giver, taker, inner, role.words if role and role.party == taker else ())

    def _thing(
        self, debtor: Party | None, creditor: Party | None, clause: Clause, role: Role | None
    ) -> Debt | None:
        """A debt of whatever the clause names, or of what stands beside it: "promised Ann: the deck"."""
        if debtor is None or creditor is None:
            return None
        omitted = role.words if role else ()
        if any(roles.is_content(word) for word in clause.rest if word not in omitted):
            return Debt(debtor, creditor, clause, omitted, is_deed=False)
        after = clause.next
        if after and after.link in ("colon", "comma", "open") and after.mood in (None, Mood.BARE):
            return Debt(debtor, creditor, after, is_deed=after.group is not None)
        is_about_something = (
            roles.has_pronoun_object(clause) or clause.link in ("that", "which") or clause.subject[1:]
        )
        return Debt(debtor, creditor, clause, omitted, is_deed=False) if is_about_something else None

    def _told(self, clause: Clause, frame: Frame | None) -> Debt | None:
        return None

    def _accepted(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """A request binds only once it is accepted: "Ann asked me to read it and I said yes"."""
        before, inner = infinitive_in(clause, self._lexicon) or (clause.rest, None)
        role, after = roles.recipient(clause, before), clause.next
        asked = role and role.party
        if inner is None and after and after.link in ("if", "that"):
            inner, asked, after = after, after.actor, after.next
        if after is None or not asked or clause.actor is None or clause.mood not in _SAID:
            return None
        agrees = has(after.words, "cue:assent") or (
            after.sense in ("offer", "agree", "pledge") and not after.rest
        )
        if not agrees or after.negated or (after.subject and after.actor != asked):
            return None
        if inner is None:
            return self._thing(asked, clause.actor, clause, role)
        return self._undertaken(asked, clause.actor, inner, is_solemn=True)

    def _owed(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """ "I owe Ann a review", « Tom me doit 25 € », "report due to Ann on Friday"."""
        group = clause.group
        if group is None or not (clause.mood in (Mood.PRESENT, Mood.ONGOING) or group.verb.is_("set_verb")):
            return None
        role, source = roles.recipient(clause), roles.governed(clause.rest, "from", "by")
        if group.verb.form("participle") and clause.actor in (STRANGER, self._scene.writer) and source:
            return self._thing(source.party, self._scene.writer, replace(clause, link="that"), source)
        if group.verb.key == "due":
            is_thing = has(clause.subject, "deliverable") and is_dated(clause)
            return self._thing(self._scene.writer, role.party, clause, role) if role and is_thing else None
        role = role or roles.governed(clause.rest, "for")
        if role is None or (group.passive and group.verb.key == "owed"):
            return None
        return self._thing(clause.actor, role.party, clause, role)

    def _awaited(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """ "Waiting on Ann for the deck", « Marie attend mon retour »."""
        if clause.mood not in (Mood.PRESENT, Mood.ONGOING, Mood.BARE) or clause.actor is None:
            return None
        waiter, after = clause.actor, clause.next
        if self._scene.cast.is_message:
            # Waiting for the reader is a request; "expect it from me" is a promise.
            role = roles.governed(clause.rest, "from")
            is_mine = (
                clause.mood is Mood.BARE and is_dated(clause) or (role and role.party == self._scene.writer)
            )
            return self._thing(self._scene.writer, self._scene.reader, clause, role) if is_mine else None
        if (
            after
            and after.link == "that"
            and after.actor
            and after.sense in DEEDS
            and not has(clause.rest, "deliverable")
        ):
            return self._awaited_deed(after.actor, waiter, after)
        before, inner = infinitive_in(clause, self._lexicon, "purpose") or (clause.rest, None)
        role = roles.governed(before, "from") or roles.governed(before[:2], "on") or roles.direct(before)
        if role and role.words and role.words[0].is_("possessive"):
            role = None
        if role and inner and not any(roles.is_content(word) for word in before):
            return self._awaited_deed(role.party, waiter, inner)
        is_from = role is not None and has(role.words, "from")
        role = role or roles.owner(before)
        if role is None and inner and (source := roles.governed(inner.rest, "from")):
            return Debt(source.party, waiter, inner)
        debt = role and self._thing(role.party, waiter, clause, role)
        is_concrete = debt and (
            has(debt.clause.rest, "deliverable") or has(clause.rest, "for", "on") or is_from
        )
        return debt if debt and (is_concrete or debt.clause is not clause) else None

    def _awaited_deed(self, debtor: Party, waiter: Party, clause: Clause) -> Debt | None:
        clause.actor = debtor
        role = beneficiary(clause)
        is_for_waiter = role.party == waiter if role else clause.sense in ("give", "reach", "work")
        return (
            Debt(debtor, waiter, clause, role.words if role else ())
            if is_for_waiter and clause.sense in DEEDS
            else None
        )

    def _received(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """« Tu auras le devis jeudi », "I'll hear from Ann tomorrow"."""
        scene, actor = self._scene, clause.actor
        if clause.mood not in (Mood.FUTURE, Mood.SHOULD, Mood.WOULD, Mood.DUTY) or actor is None:
            return None
        if not is_ahead(clause, scene, frame) and not (clause.mood is Mood.SHOULD and is_dated(clause)):
            return None
        source = roles.governed(clause.rest, "from")
        is_thing = has(clause.rest, "deliverable") or roles.has_pronoun_object(clause)
        if frame and frame.giver == actor:
            return deed(replace(clause, sense="give"), scene, frame) if is_thing else None
        if source and (is_thing or is_dated(clause)):
            return Debt(source.party, actor, clause, source.words, is_deed=False)
        if frame and frame.giver:
            return Debt(frame.giver, actor, clause, is_deed=False) if is_thing or is_dated(clause) else None
        if not (is_thing and is_dated(clause)) or (scene.cast.is_message and actor != scene.reader):
            return None
        giver = self._other_side(actor)
        return giver and Debt(giver, actor, clause, is_deed=False)

    def _arriving(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """« Le devis vous sera envoyé jeudi », "the draft will be with you tomorrow"."""
        scene = self._scene
        is_thing = has(clause.subject, "deliverable", "thing") and clause.actor == STRANGER
        is_coming = clause.mood in (Mood.FUTURE, Mood.WOULD) or (
            is_dated(clause) and clause.sense == "arrive"
        )
        if not (is_thing and is_coming and is_ahead(clause, scene, frame)):
            return None
        role, source = roles.recipient(clause), roles.governed(clause.rest, "from", "by")
        if source:
            sides: tuple[Party | None, Party | None] = source.party, role.party if role else scene.writer
        elif frame:
            sides = frame
        elif scene.cast.is_message and (role or is_dated(clause)):
            sides = scene.writer, role.party if role else scene.reader
        else:
            return None
        giver, taker = sides
        return (
            Debt(
                giver,
                taker,
                replace(clause, rest=clause.subject + [w for w in clause.rest if w.date]),
                is_deed=False,
            )
            if giver and taker
            else None
        )

    def _listed(self, clause: Clause, frame: Frame | None) -> Debt | None:
        """A to-do without a subject: « devis à envoyer à Marie », "Ann to send me the deck"."""
        before, inner = infinitive_in(clause, self._lexicon) or (clause.rest, None)
        if (
            inner is None
            or not before
            or self._scene.cast.is_message
            or inner.sense not in DEEDS
            or not inner.group
        ):
            return None
        inner.group.mood = Mood.DUTY
        if len(before) == 1 and before[0].party:
            inner.actor = before[0].party
        elif inner.sense == "give" and not has(before, "negation", "no") and not roles.direct_object(inner):
            inner.actor, inner.rest = self._scene.writer, before + inner.rest
        return deed(inner, self._scene, None)
