"""Who is who in a sentence: its label, its pronouns and its subjects."""

from collections.abc import Iterator, Sequence

from obsigate.language.reader.clauses import PRONOUNS, Clause, tokens_of
from obsigate.language.reader.model import ME, Segment
from obsigate.language.reader.parties import NOBODY, THING, Cast, Party, listed, only_people, role_in
from obsigate.language.reader.tokens import Token, at, has

_FINITE = ("future", "present", "progressive", "would", "assigned", "plan")
_PERSONAL = ("pledge", "offer", "say", "ask", "want", "wait", "owe", "take")
_IMPERSONAL = ("rester", "manquer", "sembler", "exister", "suffire", "paraître")  # after « il »
_TELLING = {"dire", "rappeler", "confirmer", "écrire", "répondre", "prévenir"}
_TELLING |= {"confirm", "write", "text", "reply", "email"}


class Scene:
    """One parsed sentence. `earlier` is the one before, if a pronoun may point there."""

    def __init__(
        self, text: str, clauses: list[Clause], segment: Segment, cast: Cast, earlier: "Scene | None"
    ) -> None:
        self.lexicon = clauses[0].lexicon
        self.text, self.clauses, self.segment, self.cast = text, clauses, segment, cast
        self.tokens = tokens_of(clauses)
        self.genre = cast.context.genre
        self.is_meeting = self.genre in ("meeting", "speech")
        self.is_listed = segment.role == "actions" or segment.is_marked or segment.box == "open"
        self.set_aside: list[Clause] = []  # labels, which are no part of what is to be done
        self.speaker, self.addressee, self.is_spoken = (
            segment.speaker,
            segment.addressee,
            self.genre == "speech",
        )
        self.label: Party = NOBODY
        self._mentioned: Party = earlier.last_named() if earlier else NOBODY
        self.is_first = earlier is None or earlier.segment is not segment
        if earlier and not self.is_first:
            self.speaker, self.addressee, self.is_spoken = (
                earlier.speaker,
                earlier.addressee,
                earlier.is_spoken,
            )
        elif self.genre == "meeting" and self.speaker == ME and has(self.tokens, "i"):
            self._hear_reporter(earlier)
        self._read_label()
        self.tail = self._read_tail()
        given = cast.party(*segment.owners)
        label = NOBODY if self.is_spoken and not self.is_listed else self.label
        self.owner = next((each for each in (label, self.tail, given) if each.kind != "none"), NOBODY)

    def _hear_reporter(self, earlier: "Scene | None") -> None:
        """In a group's minutes, "I" under somebody's name or after their label is that person."""
        segment = self.segment
        if segment.about and len(segment.attendees) > 2 and not has(self.tokens, "him", "he"):
            self.speaker, self.is_spoken = segment.about, True
        elif segment.is_among_labels and earlier and (earlier.is_spoken or len(earlier.label.names) == 1):
            self.speaker, self.is_spoken = next(iter(earlier.label.names), earlier.speaker), True

    def _read_label(self) -> None:
        """`Name:` says who speaks, who is called on, who is to do it, or only whom the line is about."""
        if len(self.clauses) < 2:
            return
        first, second = self.clauses[:2]
        is_called = self.genre in ("speech", "mail") and second.link in ("comma", "dash", "colon")
        if not (is_called or second.link in ("colon", "arrow", "dash", "close")):
            return
        words = [token for token in first.tokens if not token.is_("filler")]
        is_action = (
            self.segment.is_marked
            or second.mood in ("assigned", "bare", "future")
            or has(second.tokens, "me")
            or has(tokens_of(self.clauses[1:3]), "i")
        )
        may_guess = second.link == "colon" and is_action and not self.segment.owners
        is_expected = self.is_listed or self.segment.is_among_labels
        is_capital = bool(words) and words[0].text[0].isupper()
        if has(words[:1], "cue:message") and at(words, len(words) - 1).party and len(words) < 4:
            words = words[-1:]  # "text from Ann:"
        if (
            at(words, 0).party
            and at(words, 1).key in ("@", "at", "from", "chez", "de", "du")
            and len(words) < 5
        ):
            words = words[:1]  # "Ruth at the council:"
        if has(words, "slash") and len(known := [each for each in words if each.is_("known")]) == 1:
            is_firm = len(words) < 6 and not self.is_meeting and not has(words, "me", "i")
            words = known if is_firm else words  # "Ruth / Acme:"
        party = only_people(words, self.cast if may_guess and (is_expected or is_capital) else None)
        if party.kind == "none" and len(words) == 1 and words[0].is_("he"):
            party = self.antecedent(first)
        if party.kind == "none" and len(words) <= 2 and not is_called and not self.is_meeting:
            party = role_in(self.text, words)
        if party.kind == "none":
            return
        self.set_aside.append(first)
        if is_called:
            self.addressee = party.names[0] if party.names and self.genre == "speech" else self.addressee
            return
        self.label, said = party, tokens_of(self.clauses[1:])
        is_chat = (
            self.is_meeting
            or has(said, "you", "thee", "your")
            or not (self.segment.is_item or has(said, "him") or party.kind == "role")  # « compta : je dois »
        )
        is_talk = has(said, "i", "we", "you") or (self.segment.is_among_labels and has(said, "cue:please"))
        if is_talk and is_chat and len(party.names) == 1 and second.link != "arrow":
            self.speaker, self.is_spoken = party.names[0], True
            other = next(iter(self._mentioned.names), None) if has(said, "thee", "your") else None
            self.addressee = None if self.is_meeting else other if party.is_me else ME

    def _read_tail(self) -> Party:
        """A name that closes the line, after an arrow or a dash or in brackets."""
        for clause in reversed(self.clauses[1:][-4:]):
            words = [token for token in clause.tokens if not token.is_("date", "url") and token.key != "?"]
            if (
                words
                and clause.link in ("arrow", "open", "dash", "colon")
                and not has(clause.tokens, "question")
            ):
                is_sure = clause.link == "arrow" or (self.is_listed and not self.segment.owners)
                party = only_people(words, self.cast if is_sure and words[0].text[0].isupper() else None)
                # « devis : elle »
                if len(words) == 1 and words[0].is_("he", "we") and clause.link == "colon":
                    party = self.writer if words[0].is_("we") else self.antecedent(clause)
                if party.kind in ("known", "me", "everyone") or (party.kind == "named" and is_sure):
                    self.set_aside.append(clause)
                    return party
            if words and clause.link not in ("open", "close"):
                break
        is_handle = len(self.tokens) > 2 and self.tokens[-1].is_("handle") and self.tokens[-2].is_content
        return listed(self.tokens, len(self.tokens) - 1)[0] if is_handle and self.is_meeting else NOBODY

    @property
    def writer(self) -> Party:
        return Party("me", (self.speaker,) if self.speaker else ())

    @property
    def reader(self) -> Party:
        return Party("you", (self.addressee,) if self.addressee else ())

    def is_writer(self, party: Party) -> bool:
        return bool(party.names) and party.names == self.writer.names

    def before(self, clause: Clause) -> list[Clause]:
        return self.clauses[: self.clauses.index(clause)]

    def after(self, clause: Clause) -> list[Clause]:
        return self.clauses[self.clauses.index(clause) + 1 :]

    def last_named(self) -> Party:
        return self._named_among(self.clauses) or self._mentioned

    def _named_among(self, clauses: Sequence[Clause]) -> Party | None:
        """Whom a pronoun after these clauses stands for: a subject, a known person, or the last named."""
        found: list[Party] = []
        for clause in reversed(clauses):
            if clause.subject and not has(clause.subject, *PRONOUNS):
                subject = self.subject(clause)
                if (
                    subject.names
                    and subject.kind
                    in (("known",) if self.is_meeting else ("known", "guessed", "role", "body"))
                    and not (subject.is_me or self.is_writer(subject))
                ):
                    return subject if len(subject.names) == 1 else Party(subject.kind, subject.names[:1])
            found += self._parties_in(clause)
        return min(found, key=lambda party: party.kind != "known", default=None)

    def _parties_in(self, clause: Clause) -> Iterator[Party]:
        for index, token in enumerate(clause.tokens):
            before = at(clause.tokens, index - 1)
            if token.party and token.party not in (ME, self.speaker):
                if token.is_("known") or not token.text.isupper() or len(clause.tokens) == 1:
                    yield Party("known" if token.is_("known") else "named", (token.party,))
            elif token.is_("role") and not before.is_content:
                yield role_in(self.text, clause.tokens[index - before.is_("article") :])

    def antecedent(self, clause: Clause) -> Party:
        """Who "he" or « lui » is in this clause."""
        near, others = self._named_among(self.before(clause)), self.segment.attendees
        about = self.segment.about or (others[0] if len(others) == 1 else None)
        if near and (near.kind != "named" or not about):
            return near
        is_fresh = self._mentioned.kind == "known" and not (self.is_first and self.segment.is_item)
        return self.cast.party(about) if about and about != ME and not is_fresh else self._mentioned

    def subject(self, clause: Clause) -> Party:
        words = clause.subject
        if not words:
            return self._shared_subject(clause)
        first = words[0]
        party, end = listed([*words, clause.verb], 0)
        if first.is_("i") or (len(words) == 1 and first.key in ("me", "us")):
            return self.writer
        if first.party or first.key == "moi":
            return party if end >= len(words) else role_in(self.text, words) if has(words, "role") else THING
        if len(words) == 1 and first.is_("we"):
            return Party("we", () if self.is_meeting else self.writer.names)
        if first.key == "il" and (clause.form.lemma in _IMPERSONAL):
            return THING
        if len(words) == 1 and (first.is_("he") or first.key.startswith("s'il")):
            return party if (party := self.antecedent(clause)).names else Party("someone")
        if len(words) == 1 and first.is_("you", "everyone", "someone"):
            return (
                self.reader if first.is_("you") else Party("everyone" if first.is_("everyone") else "someone")
            )
        if (role := role_in(self.text, words)).names:
            is_theirs = words[-1].is_("cue:deliverable") and at(words, len(words) - 2).is_("role")
            return THING if is_theirs else role  # "the vendor contract"
        return self._acting_thing(clause)

    def _acting_thing(self, clause: Clause) -> Party:
        """A firm or a trade that no list holds shows itself by what it does: "the dairy wants its crates"."""
        words, sense = clause.subject, clause.frame or clause.sense
        is_for_me = has([*clause.clitics, *clause.rest[:4]], "me")
        is_personal = sense in _PERSONAL or (is_for_me and sense in ("give", "reach", "contact", "work"))
        is_passive = clause.is_passive or clause.form.agrees or (sense == "owe" and clause.mood == "past")
        if not is_personal or is_passive or clause.mood == "pending" or len(words) > 4:
            return THING
        is_noun = words[-1].is_content and not has(words, "it", "date") and not words[-1].key.isdigit()
        is_noun = is_noun and not words[-1].key.endswith("ly")
        return Party("body", (self.text[words[0].start : words[-1].end],)) if is_noun else THING

    def _shared_subject(self, clause: Clause) -> Party:
        """ "Ann wrote back and is posting it"."""
        before = next((each for each in self.before(clause)[:-3:-1] if each.mood != "none"), None)
        if before is None or clause.is_dependent:
            return NOBODY
        is_mine = clause.tokens[0].key in ("will", "said", "told", "dit") and before.sense in (
            "ask",
            "want",
            "wait",
        )
        goes_on = clause.link in ("and", "but") and clause.mood not in ("remember", "pending")
        party = self.subject(before) if (goes_on or clause.mood in _FINITE) and not is_mine else NOBODY
        return NOBODY if party.kind == "thing" and clause.link != "and" else party

    def unsaid_subject(self, clause: Clause) -> tuple[Party, str]:
        """Who a verb with no subject is said of, and the evidence for it."""
        opening = next((token for token in clause.tokens if token.forms), clause.verb)
        is_finite = clause.mood in _FINITE or opening.key in ("doit", "needs", "has", "owes")
        is_given = self.is_meeting or is_finite or self.owner.is_me or self.owner is not self.label
        points_at_owner = has([*clause.clitics, *clause.rest[:3]], "him") or has(clause.rest, "his")
        is_topic = (
            self.owner.kind == "named" and self.genre == "note" and not self.is_listed
        )  # « Veolia : payer »
        if self.owner.kind != "none" and (is_given or not (points_at_owner or is_topic)):
            return self.owner, "owner_given" if is_given else "owner_label"
        is_order = clause.mood in ("bare", "remember") or (
            clause.mood == "present" and clause.lexicon.language == "fr"
        )
        if self.genre in ("mail", "speech") and is_order:
            return self.reader, "order"
        is_mine = opening.key in ("will", "gonna", "going") and not has(clause.tokens, "me")
        if is_finite and self.genre != "mail" and not self.is_spoken:
            party = self._named_among(self.before(clause)) or self.cast.party(
                *filter(None, [self.segment.about])
            )
            party = party if party.names or self.is_first else self._mentioned
            is_labelled = clause.link == "colon" or (self.is_meeting and party.names == (self.segment.about,))
            if party.names and (is_labelled or not is_mine):
                return party, "subject_carried"
        if self.is_spoken and clause.mood == "future":
            return self.writer, "subject_dropped"
        if not self.is_meeting:
            return self.writer, "no_subject"
        is_small = len(self.segment.attendees) <= 2 and not self.is_spoken
        is_own = is_small and (self.segment.box == "open" or has(clause.rest[:3], "him"))
        return (self.writer, "own_line") if is_own else (NOBODY, "no_subject")

    def partner(self, clause: Clause) -> Party:
        """Who is told, promised or asked: Ann, in "told Ann to call"."""
        words = clause.framed if clause.frame else [*clause.framed, *clause.clitics, *clause.rest[:5]]
        if has(words, "me") and self.subject(clause).kind not in ("me", "none"):
            return self.writer
        if has(words, "thee"):
            return self.reader
        unknown = [token for token in words if token.is_content]
        if clause.frame == "ask" and len(unknown) == 1 and not (unknown[0].party or has(words, "article")):
            self.cast.guess(unknown[0])
        if (named := self.named_in(words)).names:
            return named
        if has(words, "him"):
            return self.antecedent(clause)
        return role_in(self.text, [token for token in words if token.key not in ("to", "a")])

    def named_in(self, words: Sequence[Token]) -> Party:
        named = (index for index, token in enumerate(words) if token.party and token.party != self.speaker)
        return next((listed(words, index)[0] for index in named), NOBODY)

    def named_after(self, clause: Clause, words: Sequence[Token], *prepositions: str) -> Party:
        """Whoever is named right after one of these words."""
        for index, token in enumerate(words):
            if token.key in prepositions:
                following = at(words, index + 1)
                if following.is_("him") and not at(words, index + 2).is_content:
                    return self.antecedent(clause)
                named = listed(
                    words, index + 1 + (following.is_("article") and at(words, index + 2).is_("named"))
                )[0]
                if (party := named if named.names else role_in(self.text, words[index + 1 :][:2])).names:
                    return party
        return NOBODY

    def teller(self, clause: Clause) -> Clause | None:
        """The clause that reports this one: "told Ann", in "told Ann I'd call"."""
        for before in self.before(clause)[:-3:-1]:
            if before.sense in ("say", "pledge", "offer") or before.form.lemma in _TELLING:
                is_told = before.mood in ("past", "present", "progressive") and not before.is_negated
                return before if is_told else None
        return None

    def is_commanded(self, clause: Clause) -> bool:
        """« Il faut que je… », « j'attends que Marie… », « que Tom décide »."""
        before = self.before(clause)[-1:]
        return clause.link == "that" and all(
            each.form.lemma == "falloir" or each.sense == "wait" for each in before
        )
