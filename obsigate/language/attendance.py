"""Lists of who was at a meeting: after a label, as items, as short lines or in a table."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from obsigate.language.links import LINK_PATTERN, find_links, replace_links, whole_link
from obsigate.language.masking import MARK, mask
from obsigate.language.names import (
    PARTICLES,
    find_names,
    is_first_name,
    is_plainly_a_person,
    is_title,
    may_name_a_person,
    name_parts,
    names_a_thing,
)
from obsigate.language.text import lexicon, words

IsKnown = Callable[[str], bool]  # whether somebody answers to a name, other than by their surname alone

_LONGEST_LIST = 10_000  # characters on one line
_LONGEST_TITLE = 60
_WRAPPED_FROM = 60  # A shorter line was ended on purpose.
_MOST_WRAPPED = 10
_TITLE = re.compile(
    r"(?:(?:meeting|etaient|sont|membres?|members|actifs|personnes|people|who|liste des|list of) ){0,3}"
    r"(?:attend(?:ees?|ance|ing|ed)|(?:participant|present)(?:e?s| es| e s|e)?|presences"
    r"|in attendance|roll call|invitees)(?: (?:ou|et) representes| list| a la reunion)?"
)
_ABSENT = lexicon("""
    absent absente absents absentes excuse excusee excuses excusees excused apologies regrets declined
    pouvoirs
""")
_OTHERS = lexicon(
    "others autres guests invites members membres observers staff remote online distance nous us"
)
_NAME_COLUMNS = lexicon("name nom prenom who qui attendee participant membre member")
LIST_ITEM = re.compile(r"([\s>]*)(?:[-*+•]|\d+[.)])\s+(?:\[(.?)\]\s+)?(.*)")  # indent, box, words
# One name with what belongs to it, up to the next separator.
_PIECE = re.compile(rf'(?:{LINK_PATTERN}|"[^"]*+"|\([^()]*+\)|<[^<>]*+>|(?!\s(?:et|and|&|/|\+)\s)[^,;])+|;')
_BRACKETS = re.compile(r"\([^()]*+\)|<[^<>]*+>|\[[^\[\]]*+\]")
_COMMENT = re.compile(r"\s(?:[-–—|]|//)\s|\s?:\s|\s(?=@)")
_CONJUNCTION = re.compile(r"^\s*(?:et|and|&|/|\+)\s")
_EMPHASIS = re.compile(r"[*`]|(?<![^\W_])_++|_++(?![^\W_])|<br ?/?>")
_WITH = re.compile(r"\b(?:with|avec) (.+)", re.IGNORECASE)
_BEFORE_A_NAME = re.compile(r"(?:^|[,&+]|\band|\bet) *\Z")
_HANDLE = re.compile(r"(?<![\w.])@[\w-]++(?![./]\w)")


class Listed(NamedTuple):
    """A stretch of text that names one attendee, or several."""

    text: str
    line: int  # from 1
    is_item: bool  # of a list or a table, where the first name is followed by a firm or a role
    is_absent: bool = False


def opens_a_list(label: str, titles: Collection[str] = ()) -> bool:
    """For "Attendees" or « Étaient présents », or one of `titles`, given as folded words."""
    if len(label) >= _LONGEST_TITLE:
        return False
    said = " ".join(word for word in words(re.sub(r"\[!\w+\]", "", label)) if not word.isdigit())
    return said in titles or _TITLE.fullmatch(said) is not None


def _lists_absentees(label: str) -> bool:
    said = words(label) if len(label) < _LONGEST_TITLE else []
    return len(said) < 4 and not _ABSENT.isdisjoint(said) and {*said} <= _ABSENT | {"etaient", "et", "and"}


def entries(lines: Sequence[str], titles: Collection[str] = ()) -> Iterator[Listed]:
    """What follows each such title, or one such as "Apologies": after its colon, or below it."""
    read = 0
    for index, line in enumerate(lines):
        item = LIST_ITEM.fullmatch(line)
        label, _, rest = (item[3] if item else line).partition(":")
        if index < read or not (opens_a_list(label, titles) or _lists_absentees(label)):
            continue
        if any(map(str.isalpha, rest)):
            found = [Listed(_unwrapped(rest.strip(" :"), lines, index), index + 1, False)]
        else:
            found = _below(lines, index + 1, len(item[1].expandtabs(4)) if item else -1)
        read = found[-1].line if found else read
        yield from (each._replace(is_absent=each.is_absent or _lists_absentees(label)) for each in found)


def in_title(title: str) -> list[Listed]:
    """The people in a title such as "Call with Ann and Tom Roy"."""
    names = found[1] if (found := _WITH.search(title)) else ""
    return [
        Listed(each.name, 1, False)
        for each in find_names(names)
        if _BEFORE_A_NAME.search(names[: each.start]) and is_plainly_a_person(each.name)
    ]


def _unwrapped(text: str, lines: Sequence[str], index: int) -> str:
    last = min(index + _MOST_WRAPPED, len(lines) - 1)
    while index < last and len(text) < _LONGEST_LIST:
        is_in_a_link = text.count("](") > text.count(")")
        is_ended = len(lines[index]) < _WRAPPED_FROM or text.rstrip("*_").endswith((".", "  "))
        index += 1
        if not lines[index].strip() or not (is_in_a_link or (not is_ended and _is_names(lines[index]))):
            break
        text += " " * (not is_in_a_link) + lines[index].strip()
    return text


def _below(lines: Sequence[str], start: int, depth: int) -> list[Listed]:
    """`depth` is that of the title, or -1 if it is no item of a list."""
    while start < len(lines) and _is_filler(lines[start].strip(" >\t")):
        start += 1
    if start == len(lines):
        return []
    following = ((index + 1, lines[index]) for index in range(start, len(lines)))
    if LIST_ITEM.fullmatch(lines[start]):
        return _items(following, depth)
    if lines[start].lstrip().startswith("|"):
        return _rows(list(takewhile(lambda each: each[1].lstrip().startswith("|"), following)))
    names = takewhile(lambda each: depth == -1 and _is_names(each[1]), following)
    return [Listed(line.strip(" >\t"), number, False) for number, line in names]


def _is_filler(line: str) -> bool:
    """Whether a line is to be skipped: it is empty, a comment, or a hint such as "(name, firm)"."""
    return not line or line.startswith(("<!--", "%%", "<%")) or (line[0], line[-1]) == ("(", ")")


def _is_names(line: str) -> bool:
    """A line of names, as opposed to a title or a sentence."""
    line = line.strip(" >\t")
    label, colon, _ = _BRACKETS.sub("", line).partition(":")
    if not line or line.startswith(("#", "**", "|", "---")) or LIST_ITEM.fullmatch(line):
        return False
    if colon:
        return _is_a_group(label)
    names = (bare(_CONJUNCTION.sub("", piece)) for piece in _PIECE.findall(line[:_LONGEST_LIST]))
    parts = [word for name in names for word in name.split()]
    return not any(word[0].islower() and word not in {*PARTICLES, "moi", "me"} for word in parts)


def _items(lines: Iterator[tuple[int, str]], depth: int) -> list[Listed]:
    """Nested items are remarks, unless under a group's label. If some are ticked, the rest were absent."""
    items = []
    for number, line in lines:
        if not _is_filler(line.strip(" >\t")):
            item = LIST_ITEM.fullmatch(line)
            if not item or (indent := len(item[1].expandtabs(4))) <= depth:
                break
            items.append((indent, Listed(item[3], number, True), item[2] in ("", " ")))
    found, is_in_group = [], False
    for (indent, entry, is_unticked), following in zip(items, [*items[1:], None], strict=False):
        if is_top := indent <= items[0][0]:
            below = following[1].text if following and following[0] > indent else ""
            is_in_group = bool(below) and _introduces(entry.text.rstrip(":*_ "), below, lambda name: False)
        if is_top != is_in_group:
            found.append((entry, is_unticked))
    is_ticked_off = not all(is_unticked for _, is_unticked in found)
    return [entry._replace(is_absent=is_unticked and is_ticked_off) for entry, is_unticked in found]


def _rows(lines: list[tuple[int, str]]) -> list[Listed]:
    rows = [(number, re.split(r"(?<!\\)\|", line.strip().strip("|"))) for number, line in lines]
    named = [index for index, cell in enumerate(rows[0][1]) if _NAME_COLUMNS.intersection(words(cell))] or [0]
    found = []
    for number, cells in rows[2:]:
        name = " ".join(cell.strip() for index, cell in enumerate(cells) if index in named)
        found.append(Listed(name, number, True, not _ABSENT.isdisjoint(words(" ".join(cells)))))
    return found


def _is_a_group(label: str) -> bool:
    """For a label such as "Team members" or « Invités », which more names follow."""
    said = words(label)
    return len(said) < 5 and _ABSENT.isdisjoint(said) and bool(_OTHERS.intersection(said))


def split(entry: Listed, known: IsKnown) -> list[str]:
    """Each person of an entry who was there, with the address or the remark that goes with their name."""
    text = replace_links(entry.text[:_LONGEST_LIST], lambda link: "" if link.embed else None)
    text = _EMPHASIS.sub("", text)
    parts = text.split(";") if text.count(": ") > 1 else [text]  # Acme: Ann, Tom; Us: Lena
    return [] if entry.is_absent else [name for part in parts for name in _names(part, entry.is_item, known)]


def _introduces(label: str, names: str, known: IsKnown) -> bool:
    """Whether a label is that of a group or a firm, whose people follow."""
    if _is_someone(label, known) or _ABSENT.intersection(words(label)):
        return False
    first = bare(names.partition(",")[0])
    is_full_name = " " in first and " " not in label.strip() and may_name_a_person(first)
    return _is_a_group(label) or names_a_thing(label) or is_full_name or _is_someone(names, known)


def _names(text: str, is_item: bool, known: IsKnown) -> list[str]:
    label, colon, rest = text.partition(": ")
    if colon and _ABSENT.intersection(words(label)):
        return []
    if colon and _introduces(label, rest, known):
        text, is_item = rest, False
    groups: list[list[str]] = [[]]
    for piece in _PIECE.findall(text):
        if piece == ";" or _CONJUNCTION.match(f" {piece}"):
            groups.append([])
        if piece := _CONJUNCTION.sub("", piece).strip("; "):
            groups[-1].append(piece)
    if is_item and groups[0] and _COMMENT.search(_BRACKETS.sub("", groups[0][0])):
        groups = [groups[0][:1]]  # Zed Quill - Acme, Paris
    names = [name for group in groups for name in _rejoined(group, is_item or ";" in text, known)]
    if is_item and names and not any(_is_someone(name, known) for name in names[1:]):
        names = [names[0] + "".join(f" {handle}" for handle in handles(" ".join(names[1:])))]
    return [name for name in names if _ABSENT.isdisjoint(words(name))]


def bare(written: str) -> str:
    """A name or a link to a note, without the role, firm, address or remark that follows it."""
    written = _EMPHASIS.sub("", written).strip()
    link = next(find_links(written), None)
    if link and link.start == 0:
        is_a_note = not (link.web or link.target.endswith("/") or "{{" in link.target)
        return written[: link.end] if is_a_note else link.shown
    name = _COMMENT.split(_BRACKETS.sub("", written))[0]
    parts = mask(name).replace(MARK, "").split()
    if parts and parts[0].rstrip(".").lower() in ("mm", "mmes"):  # « MM. Roy et Weiss »
        del parts[0]
    return " ".join(parts).strip(" \"'“”«».-–—:\\")


def handles(written: str) -> list[str]:
    return _HANDLE.findall(written)


def _is_someone(written: str, known: IsKnown) -> bool:
    name = bare(written.partition(",")[0])
    if whole_link(name) or name.lower() in ("me", "moi"):
        return True
    is_named_so = is_first_name((name_parts(name) or [""])[0]) or is_title(name.partition(" ")[0])
    return not name.startswith("@") and (known(name) or (is_named_so and not names_a_thing(name)))


def _rejoined(pieces: list[str], stands_alone: bool, known: IsKnown) -> list[str]:
    """The pieces between commas, with each "Weiss, Yann" made one name again."""
    pairs = list(pairwise(pieces))[::2]
    if len(pieces) % 2 or not all(_may_be_surname_first(*pair, known) for pair in pairs):
        return pieces
    turned = [f"{bare(first)} {bare(last)}{first.partition(bare(first))[2]}" for last, first in pairs]
    is_one_name = len(pairs) == 1 and (is_first_name(bare(pieces[1])) or not is_first_name(pieces[0]))
    if (
        (stands_alone and is_one_name)
        or all("<" in first for _, first in pairs)
        or any(known(bare(name)) for name in turned)
        or all(last.isupper() and len(last) > 4 and not first.isupper() for last, first in pairs)
    ):
        return turned
    # "Weiss, Yann" may be one stranger or two people. Keep it whole, rather than take it for a known Yann.
    is_doubtful = len(pairs) == 1 and known(bare(pieces[1])) and not is_first_name(pieces[0])
    return [", ".join(pieces)] if is_doubtful else pieces


def _may_be_surname_first(last: str, first: str, known: IsKnown) -> bool:
    given = bare(first)
    if last != bare(last) or whole_link(last) or whole_link(given) or "@" in last + given:
        return False
    surname = [word for word in last.split() if word.lower() not in PARTICLES]
    is_one_each = len(surname) == sum(len(word.rstrip(".")) > 1 for word in given.split()) == 1
    return known(f"{given} {last}") or (is_one_each and first[0].isupper() and not known(last))
