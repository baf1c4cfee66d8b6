import unicodedata

import pytest

from obsigate.vault.names import caseless, file_name, format_link, resolve_link, safe_name
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings

SAMPLE = """---
tags: [été]
org: "[[Acmé]]"
---
# Titre

Vu [[Léa#Suivi|elle]] et [lui](Gens/No%C3%A9.md) #suivi `#code` <!-- #caché --> https://a.org/#ancre

> - [ ] Citer ![[plan.png]] 📅 2026-10-16
"""


def read(text):
    return Note("a.md", text, ObsidianSettings())


def parts(note):
    tasks = [(task.line, task.due.isoformat()) for task in note.tasks]
    return note.tags, note.headings, [link[:3] for link in note.links], tasks


@pytest.mark.parametrize(
    "text",
    [SAMPLE, "\ufeff" + SAMPLE, SAMPLE.replace("\n", "\r\n"), SAMPLE.replace("\n", " \n"), SAMPLE.rstrip()],
    ids=["clean", "bom", "crlf", "trailing spaces", "no final newline"],
)
def test_a_note_reads_the_same_however_it_was_saved(text):
    links = [("Acmé", False, 3), ("Léa#Suivi", False, 7), ("Gens/Noé.md", False, 7), ("plan.png", True, 9)]
    assert parts(read(text)) == (["été", "suivi"], [(1, "Titre", 5)], links, [(9, "2026-10-16")])


def test_properties_are_yaml_1_2():
    values = read("---\na: no\nb: 10:30\nc: 0612\nd: 2026-10-12\ne: true\nf:\ng: '1'\n---").properties
    assert values == {"a": "no", "b": "10:30", "c": 612, "d": "2026-10-12", "e": True, "f": None, "g": "1"}
    assert str(values["c"]) == "0612"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (BOMB, "properties_too_big"),
        ("a: " + "[" * 200 + "]" * 200, "properties_too_big"),
        ("a: " + "[" * 100_000, "invalid_yaml"),
        ("a: &a [*a]", "invalid_yaml"),
        ("- a list", "invalid_yaml"),
        ("a: \x07", "invalid_yaml"),
    ],
    ids=["bomb", "deep", "unclosed", "cycle", "list", "control"],
)
def test_bad_properties_are_refused_and_the_text_is_read(source, code):
    note = read(f"---\n{source}\n---\n#tag")
    assert (note.properties, note.tags) == ({}, ["tag"])
    assert [problem.code for problem in note.problems] == [code]


def test_yaml_tags_build_no_object():
    assert read("---\na: !!python/name:os.getcwd x\n---").properties == {"a": "x"}


@pytest.mark.parametrize("marker", ["> ", "- "])
def test_nesting_is_read_up_to_its_limit_and_refused_past_it(marker):
    assert len(read(marker * 45 + "- [ ] a").tasks) == 1
    note = read(marker * 5000 + "- [ ] a")
    assert note.tasks == note.prose == []
    assert [problem.code for problem in note.problems] == ["too_deep"]


def test_a_marker_shown_in_code_opens_no_block():
    note = read("```\n<!-- obsigate:begin cards v=1 -->\n```\n- [ ] a")
    assert (note.blocks, len(note.tasks)) == ([], 1)


FILES = ["Marie.md", "Gens/Marie.md", "Gens/Léa.md", "Vieux/Gens/Léa.md", "v1.2.md", "plan.png"]


def named(name):
    return [path for path in FILES if caseless(file_name(path)) == caseless(name)]


@pytest.mark.parametrize(
    ("target", "source", "path"),
    [
        ("marie", "Gens/a.md", "Marie.md"),
        ("./Marie", "Gens/a.md", "Gens/Marie.md"),
        ("Léa#^id", "a.md", "Gens/Léa.md"),
        (unicodedata.normalize("NFD", "LÉA"), "Vieux/a.md", "Vieux/Gens/Léa.md"),
        ("Lea", "a.md", None),
        ("/Léa", "a.md", None),
        ("v1.2", "a.md", "v1.2.md"),
        ("plan", "a.md", None),
        ("#Titre", "a.md", "a.md"),
    ],
)
def test_links_resolve_as_in_obsidian(target, source, path):
    assert resolve_link(target, source, named) == path


@pytest.mark.parametrize("link_format", ["shortest", "relative", "absolute"])
@pytest.mark.parametrize("markdown", [False, True])
def test_a_written_link_leads_to_its_file(link_format, markdown):
    settings = ObsidianSettings(link_format=link_format, markdown_links=markdown)
    for path in FILES:
        for source in ("a.md", "Gens/a.md", "Vieux/a.md"):
            (link,) = read(format_link(path, source, None, settings, lambda name: named(name.lower()))).links
            assert resolve_link(link.target, source, named) == path


def test_safe_names():
    assert [safe_name(title) for title in ("a/b: [c]?", "..", "nul", "fin. ")] == [
        "a b c",
        "_",
        "nul_",
        "fin",
    ]
