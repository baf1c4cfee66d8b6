"""Who a word names. Its place makes a word a name; the vault and the lists only add confidence.

What a name looks like is for `language.names` to say. This module adds what only a parsed sentence shows:
that "Mark the essays" holds no name, and that "omar to check" holds one.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from obsigate.language.dates import MONTHS
from obsigate.language.names import PARTICLES, initials, is_first_name, is_nobody, may_name_a_person, name_key
from obsigate.language.reader.lexicon import lexicon_of
from obsigate.language.reader.model import ME, Context
from obsigate.language.reader.tokens import SMALL, Token, at, link_in
from obsigate.language.text import fold

# known: in the vault, an attendee, a handle or a common first name. named: any other capitalised word.
# guessed: only its place makes it a name. role: "the bank". body: a noun that acts as people do.
Kind = Literal[
    "me", "we", "you", "known", "named", "guessed", "role", "body", "everyone", "someone", "thing", "none"
]  # fmt: skip

_PARTICLES = PARTICLES - {"de", "du", "la"}  # « Marie de Acme » is two names.
_COMMON_NOUN = re.compile(
    r"(?:[tsx]ion|ment|ing|ity|ite|ness|ance|ence|age|ure|ware|ed|...ly|[^aeiouys]s|\d)s?$"
)


@dataclass(frozen=True)
class Party:
    kind: Kind
    names: tuple[str, ...] = ()

    @property
    def is_me(self) -> bool:
        return ME in self.names


NOBODY, THING = Party("none"), Party("thing")


@dataclass(frozen=True)
class Cast:
    """The people around a text."""

    context: Context
    attendees: tuple[str, ...] = ()

    def person(self, written: str) -> str | None:
        """The party for a name that is certainly somebody's. An attendee's initials give their name."""
        if not (key := name_key(written)):
            return None
        if any(_answers_to(name, key, written) for name in self.context.me):
            return ME
        if present := [name for name in self.attendees if _answers_to(name, key, written)]:
            initialled = [name for name in present if key == initials(name_key(name).split()) and " " in name]
            return initialled[0] if len(initialled) == 1 else written
        return written if self.context.known(written) else None

    def speaker(self, label: str) -> str:
        return ME if label.lower() in ("me", "moi", "you", "vous") else self.person(label) or label

    def party(self, *names: str) -> Party:
        """For names that the layout has found already."""
        if not names or names == (ME,):
            return Party("me", names) if names else NOBODY
        first = names[0].strip("[]").rpartition("/")[2]
        is_known = names[0].startswith("[[") or self.person(first) or is_first_name(first.split()[0])
        return Party(
            "known" if is_known else "role" if first[0].islower() and " " in first else "named", names
        )

    def mark(self, text: str, tokens: list[Token]) -> list[Token]:
        """The same tokens, where each name is one token that has a `party`."""
        is_shouted, marked, index = text.isupper() and len(tokens) > 3, list[Token](), 0
        while index < len(tokens):
            end = index + 1 if is_shouted else self._end_of_name(text, tokens, index)
            token = tokens[index]
            if end > index + 1:
                written = text[token.start : tokens[end - 1].end]
                token = Token(written, token.start, tokens[end - 1].end, fold(written), {"word"})
            if kind := self._kind(token, at(marked, len(marked) - 1), at(tokens, end), is_shouted):
                token.tags = {tag for tag in token.tags if tag in ("link", "handle")} | {kind}
                token.forms = ()
            marked.append(token)
            index = end
        return marked

    def _end_of_name(self, text: str, tokens: list[Token], start: int) -> int:
        first, end = tokens[start], start + 1
        if first.is_("title") and (first.key != "me" or first.text == "Me") and first.text != "m'":
            end += at(tokens, end).is_("dot")
            if not (_is_capitalised(at(tokens, end)) or (len(first.key) > 2 and at(tokens, end).is_("word"))):
                return start + 1
            end += 1
        elif first.is_("word") and first.text.islower() and (second := at(tokens, end)).is_("word"):
            is_full = first.is_content and second.is_content and len(second.key) > 1
            return end + bool(is_full and self.person(text[first.start : second.end]))
        elif not (_is_capitalised(first) or first.is_("handle")):
            return end
        elif not (first.is_("handle") or self.person(first.text) or is_first_name(first.text)):
            following = at(tokens, end)
            opens = not at(tokens, start - 1).is_("word")
            if _is_ordinary(first) or (
                opens and (self.person(following.text) or is_first_name(following.text))
            ):
                return end
        while end < start + 4:
            step = 2 if at(tokens, end).key in _PARTICLES and first.key not in _PARTICLES else 1
            word = at(tokens, end + step - 1)
            if (
                not _is_capitalised(word)
                or word.is_("i", "he", "it", "article")
                or word.key[-1].isdigit()  # "promised Ann Q3 receipts"
                or text[word.start - 1] != " "
            ):
                break
            whole = text[first.start : word.end].lstrip("@")
            is_handle = first.is_("handle") and len(word.text) > 1  # but "@Ann B" is one name
            is_acronym = (
                word.text[-1].isupper() and 1 < len(word.text) < 5 and self.person(first.text)
            )  # "Ann NDA"
            if (step == 2 or is_handle or word.forms or word.is_("plain") or is_acronym) and not self.person(
                whole
            ):
                break
            end += step
            end += len(word.text) == 1 and at(tokens, end).is_("dot") and end + 1 < len(tokens)
        return end

    def _kind(self, token: Token, before: Token, after: Token, is_shouted: bool) -> str | None:
        written = token.text.strip("`@")
        if token.is_("link"):
            return self._linked(token)
        if token.is_("handle"):
            token.party = self.person(written) or written
            return "everyone" if written.lower() in ("all", "everyone", "tous") else "known"
        if not token.is_("word") or not written[0].isalpha() or len(written) < 2:
            return None
        is_capital, opens = (
            not written[0].islower() and not is_shouted,
            not before.text or before.is_("stop", "colon", "dot", "tag"),
        )
        is_called_so = token.is_("filler") and is_first_name(written) and not after.is_("i", "we", "he", "it")
        if token.tags & SMALL and not (is_capital and (is_called_so or (not opens and self.person(written)))):
            return None
        if token.forms and (not is_capital or opens) and not _acts(after):  # "Mark the essays", "will do"
            return None
        if written == "will":
            return None
        follows_article = before.is_("article") and not before.is_("clitic", "him", "it")
        if not is_capital and (follows_article or before.key in ("le", "la", "les", "l'")):
            return None
        if party := self.person(written):
            token.party = party
            return "known"
        is_given = is_first_name(written.split()[0])
        if is_given and (is_capital or not token.forms):
            token.party = written
            return "known" if is_capital else "named"
        if not is_capital or _is_ordinary(token) or is_nobody(written) or self.context.is_page(written):
            return None
        if any(map(str.isdigit, written)) or token.key.partition("-")[0] in MONTHS:
            return None
        is_family = written.istitle() and (
            before.key == "les" or (before.key == "the" and written[-1] == "s")
        )
        if (before.is_("article", "place") and not is_family) or (
            opens and " " not in written and not written.isupper()
        ):
            return None
        token.party = written
        return "named"

    def _linked(self, token: Token) -> str | None:
        link = link_in(token.text)
        if link is None or link.embed:
            return None
        name = link.shown.lstrip("@") if link.web else link.name
        party = self.person(name)
        if name.lower() in ("all", "qui", "who", "tous"):
            return None
        is_known = party or link.shown.startswith("@") or is_first_name(name.partition(" ")[0])
        looks_named = not link.web and may_name_a_person(name) and not _is_everyday(fold(name))
        if not (party or ((is_known or looks_named) and not self.context.is_page(name))):
            return None
        token.party = ME if party == ME else name if link.web else f"[[{link.target.partition('#')[0]}]]"
        return "known" if is_known else "named"

    def guess(self, token: Token) -> bool:
        """Take for a name a word that stands where only an owner does, unless it is an ordinary word."""
        written = token.text
        if not token.is_("word") or _is_ordinary(token) or len(written) < 2 or not written[0].isalpha():
            return False
        if is_nobody(written) or self.context.is_page(written) or _COMMON_NOUN.search(token.key):
            return False
        token.party = written
        token.tags.add("guessed" if written.islower() else "named")
        return True


def listed(tokens: Sequence[Token], start: int) -> tuple[Party, int]:
    """The people named one after another from `start`, and where the list ends."""
    names, kinds, end, index = list[str](), list[Kind](), start, start
    while True:
        token = at(tokens, index)
        is_me = token.key in ("moi", "me", "myself") or (
            token.key == "i" and bool(names) and not at(tokens, index - 1).is_("comma")
        )
        if not (token.party or (is_me and (token.key != "me" or not at(tokens, index + 1).forms))):
            break
        if names and token.is_("named") and token.text.islower() and not names[0].islower():
            break  # "from Ann, max 20"
        names.append(token.party or ME)
        kinds.append("named" if token.is_("named") else "guessed" if token.is_("guessed") else "known")
        end = index = index + 1
        if (
            at(tokens, index).is_("open")
            and at(tokens, index + 2).is_("close")
            and at(tokens, index + 3).text
        ):
            end = index = index + 3  # "Raj (sales)"
        if at(tokens, index).is_("comma", "slash", "and") or at(tokens, index).key in ("ou", "or"):
            index += 1 + at(tokens, index + 1).is_("and")
        elif not at(tokens, index).is_("handle", "link"):
            break
    if not names:
        return NOBODY, start
    kind = "me" if names == [ME] else min(kinds, key=("known", "named", "guessed").index)
    return Party(kind, tuple(dict.fromkeys(names))), end


def only_people(tokens: Sequence[Token], cast: Cast | None = None) -> Party:
    """The people that these tokens name, if they say nothing else. With a cast, any word may be a name."""
    words = [
        token
        for token in tokens
        if not token.is_("dot", "colon", "stop", "question", "mark")
        or token.is_("comma", "slash", "and", "open", "close")
    ]
    if len(words) == 1 and words[0].is_("everyone"):
        return Party("everyone")
    if cast and all(
        not token.is_content or at(words, n + 1).is_("mark", "and") for n, token in enumerate(words)
    ):
        for token in words:
            _ = token.party or cast.guess(token)
    party, end = listed(words, 0)
    is_remark = at(words, end).is_("open") and words[-1].is_("close")
    return party if end == len(words) or is_remark else NOBODY


def role_in(text: str, tokens: Sequence[Token]) -> Party:
    """ "The bank" or « son assistante », in the writer's words."""
    head = next((token for token in tokens[:4] if token.is_("role", "of", "place", "to")), None)
    if head is None or not head.is_("role"):
        return NOBODY
    return Party("role", (text[tokens[0].start : head.end].strip("*_"),))


def _answers_to(name: str, key: str, written: str) -> bool:
    full = name_key(name)
    parts, said = full.split() or [""], key.split()
    if key in (full, *parts[:1]) or (
        len(said) == 2 and said[0] == parts[0] and parts[-1].startswith(said[1])
    ):
        return True
    return len(key) == len(parts) > 1 and key == initials(parts) and (not written.istitle() or len(key) > 2)


def _is_capitalised(token: Token) -> bool:
    return token.is_("word") and token.text[0].isalpha() and not token.text[0].islower()


def _is_everyday(word: str) -> bool:
    lexicons = lexicon_of("fr"), lexicon_of("en")
    return any((word,) in table for each in lexicons for table in (each.words, each.cues, each.titles))


def _is_ordinary(token: Token) -> bool:
    return bool(token.forms) or not token.tags <= {"word"}


def _acts(following: Token) -> bool:
    """Whether the word before this one can only be a subject or a label."""
    is_finite = any(
        form.third_person or form.tense == "past" or form.lemma in ("will", "must", "can")
        for form in following.forms
    )
    is_pronoun = following.is_("clitic", "ne") and not following.is_("article")  # « Marie me rappelle »
    return (
        is_finite
        or is_pronoun
        or following.is_("colon", "comma", "and")
        or following.key in ("to", "said", "'s")
    )
