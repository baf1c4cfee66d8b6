"""Who each pronoun and each missing subject stands for. Nobody is better than the wrong person."""

from dataclasses import dataclass

from obsigate.language.promises.clauses import Clause, Frame
from obsigate.language.promises.model import ME, STRANGER, Cast, Party
from obsigate.language.promises.names import gender, party_of
from obsigate.language.promises.tokens import Word, at, has
from obsigate.language.promises.verb_group import Mood

_SENTENCES_REMEMBERED = 3
_MENTIONS_REMEMBERED = 12
_COMPLEMENTS = ("that", "if")


@dataclass(frozen=True)
class _Mention:
    party: Party
    sentence: int
    clause: Clause
    is_subject: bool
    is_minor: bool


class Scene:
    """The people of a text, as it is read."""

    def __init__(self, cast: Cast, *, has_enclosure: bool) -> None:
        self.cast, self.has_enclosure = cast, has_enclosure
        self.writer = party_of(cast.speaker, cast) if cast.speaker else ME
        self.reader = party_of(cast.addressee, cast) if cast.addressee else None if self.writer == ME else ME
        self._mentions: list[_Mention] = []
        self._sentence = 0
        self.lead_in: Frame | None = None  # « Je m'engage à : », over a list
        self.looked_back = False  # whether something was looked for before the start of the text

    def next_sentence(self) -> None:
        self._sentence += 1
        recent = self._mentions[-_MENTIONS_REMEMBERED:]
        self._mentions = [each for each in recent if each.sentence >= self._sentence - _SENTENCES_REMEMBERED]

    def resolve(self, clause: Clause) -> None:
        """Also resolves the clauses that complete this one, since its meaning depends on them."""
        if clause.link not in _COMPLEMENTS or clause.previous is None:
            self._resolve(clause)
            while clause.next and clause.next.link in _COMPLEMENTS:
                self._resolve(clause := clause.next)

    def _resolve(self, clause: Clause) -> None:
        words, head = clause.words, _head(clause.subject)
        subject = head
        for index, word in enumerate(words):
            if word.is_("purpose", "infinitive") and word in clause.rest:
                subject = None  # in « Marie me demande de lui écrire », « lui » may be Marie
            if word.party is None:
                word.party = self._pronoun(word, clause, None if word is head else subject)
            is_role = word.is_("stranger") and not at(words, index + 1).is_("name")
            is_somebody = word is head and word.is_("third") and not clause.is_impersonal
            if (word.is_("name") or is_role or is_somebody) and word.party != ME:
                self._mention(word.party or STRANGER, clause, word is head, _is_minor(words, index))
        clause.actor = self._actor(clause, head)
        if clause.link == "who" and clause.actor and clause.actor.names:
            self._mention(clause.actor, clause, is_subject=True, is_minor=False)

    def _mention(self, party: Party, clause: Clause, is_subject: bool, is_minor: bool) -> None:
        self._mentions.append(_Mention(party, self._sentence, clause, is_subject, is_minor))

    def facing(self, party: Party | None) -> Party | None:
        """The other side of a conversation."""
        return (self.reader or self.in_focus()) if party == self.writer else self.writer

    def in_focus(self) -> Party | None:
        """The one person whom the last sentences are about."""
        recent = [each for each in self._mentions if each.sentence >= self._sentence - 1]
        return self._choose(recent, as_subject=False)

    def _pronoun(self, word: Word, clause: Clause, subject: Word | None) -> Party | None:
        if word.is_("first"):
            return self.writer if word.key != "on" or word.is_("subject") else None
        if word.is_("second"):
            return self.reader or STRANGER
        is_article = word.is_("determiner") and word.is_("thing")
        if not (word.is_("third", "plural") or (is_article and word in clause.clitics)):
            return None
        taken = subject.party if subject and not word.is_("possessive") else None
        mentions = [
            each
            for each in self._mentions
            if each.party != taken and (len(each.party.names) > 1) == word.is_("plural")
        ]
        if word.is_("plural") and not mentions:
            return STRANGER
        sex = next((tag for tag in ("masculine", "feminine") if word.is_(tag)), None)
        fitting = [each for each in mentions if not sex or _may_be(each.party, sex)]
        # A wrong guess of gender must not hide the only person there is.
        is_alone = len({each.party for each in mentions}) == 1
        return self._choose(fitting or (mentions if is_alone else []), word in clause.subject) or STRANGER

    def _choose(self, mentions: list[_Mention], as_subject: bool) -> Party | None:
        if not mentions:
            self.looked_back = True
            return party_of(self.cast.topic, self.cast) if self.cast.topic else None
        latest = [each for each in mentions if each.sentence == mentions[-1].sentence]
        latest = [each for each in latest if not each.is_minor] or latest
        rivals = [each for each in latest if each.clause is latest[-1].clause]
        if as_subject:
            rivals = [each for each in rivals if each.is_subject] or rivals
        named = {each.party for each in rivals if each.party.names}
        return named.pop() if len(named) == 1 and (not as_subject or rivals[0].party.names) else STRANGER

    def _actor(self, clause: Clause, head: Word | None) -> Party | None:
        group, previous = clause.group, clause.previous
        if group is None:
            return None
        if group.impersonal:
            return self.writer
        if clause.subject:
            return (head and head.party) or STRANGER
        if clause.link == "who" and previous:
            antecedent = _head(previous.rest[-3:], last=True)
            return (antecedent and antecedent.party) or STRANGER
        if previous and previous.actor and clause.link in ("and", "but", "comma") and self._continues(clause):
            return previous.actor
        reaches_me = any(
            word.party == self.writer and word.is_("object", "clitic") for word in _objects(clause)
        )
        if group.third_person or (reaches_me and (clause.mood is not Mood.BARE or clause.link == "colon")):
            return self.in_focus() or STRANGER
        return self.writer

    def _continues(self, clause: Clause) -> bool:
        """Whether a verb without a subject shares that of the clause before it."""
        assert clause.previous and clause.group
        actor, objects = clause.previous.actor, _objects(clause)
        if any(word.party == actor and not word.is_("possessive") for word in objects):
            return False
        if actor == self.writer:
            return not clause.group.third_person
        if clause.group.third_person or has(objects, "first"):
            return True
        is_mine = clause.mood in (Mood.BARE, Mood.DUTY) or has(objects, "name", "third")
        return clause.link == "and" or (actor != STRANGER and not is_mine)


def _is_minor(words: list[Word], index: int) -> bool:
    """As in "about Ann", "Ann's report", or what may well be a place: "in Swindon"."""
    before = at(words, index - 1)
    may_be_place = (
        not words[index].is_("known") and before.is_("preposition") and not before.is_("with", "from")
    )
    may_be_noun = (
        index == 0 and words[0].is_("name") and not words[0].is_("known") and at(words, 1).is_("from")
    )
    return may_be_place or may_be_noun or before.is_("about", "of") or at(words, index + 1).is_("genitive")


def _objects(clause: Clause) -> list[Word]:
    return [*clause.clitics, *clause.rest[:1]]


def _head(phrase: list[Word], *, last: bool = False) -> Word | None:
    """The word that says who a noun phrase is: "Ann from legal", but not « le frère de Marie »."""
    if last:
        is_owner = at(phrase, len(phrase) - 2).is_("of") and at(phrase, len(phrase) - 3).is_("stranger")
        return None if is_owner or not phrase else phrase[-1]
    first = at(phrase, 0)
    return (
        first if first.is_("subject", "name") and (len(phrase) == 1 or phrase[1].is_("preposition")) else None
    )


def _may_be(party: Party, sex: str) -> bool:
    return not party.names or gender(party.names[0]) in (sex, None)
