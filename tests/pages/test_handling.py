"""Lines handled as people and plugins handle any line: split, retyped, moved, converted, typed."""

import re

import pytest

from obsigate.blocks import Block
from obsigate.core.parts import Page
from obsigate.core.workspace import Feature
from obsigate.engine.engine import Engine
from obsigate.features import tasks
from obsigate.features.registry import all_features
from tests.harness import APPROVALS, COMMITMENTS, INBOX, TASKS, TODAY

END = "<!-- obsigate:end"


@pytest.fixture(params=[APPROVALS, COMMITMENTS])
def page(request):
    return request.param


@pytest.fixture
def vault(request, page):
    return request.getfixturevalue("asked" if page == APPROVALS else "owing")


def devis(home, page=COMMITMENTS):
    """Its state (open, yes or no), words and date."""
    listed = home.cards("--all") if page == APPROVALS else home.commitments("--all")
    (found,) = [each for each in listed if "devis" in each["text"]]
    states = {"pending": "open", "approved": "yes", "done": "yes", "rejected": "no", "dropped": "no"}
    return states.get(found["status"], found["status"]), found["text"], found["due"]


def boxes(home, *paths):
    return sum(len(re.findall(r"(?m)^- \[ \].*envoyer le devis", home.read(path))) for path in paths)


UNCHANGED = ("open", "envoyer le devis", "2026-10-16")


@pytest.mark.parametrize("before", [" ^og-", " 2026-10-16", " le devis", "vis"])
@pytest.mark.parametrize("typed", ["", "voir la TVA "])
def test_enter_in_a_line_leaves_the_item_as_it_was(vault, page, before, typed):
    line = vault.line(page, "devis")
    head, _, tail = line.rpartition(before)
    vault.replace(page, line, f"{head}\n- [ ] {typed}{before.lstrip()}{tail}")
    vault.sync()
    assert devis(vault, page) == UNCHANGED and boxes(vault, page) == 1
    assert ("\n- [ ] voir la TVA\n" in vault.read(page)) == bool(typed)


def test_a_line_split_by_enter_can_be_ticked_and_edited(vault, page):
    line = vault.line(page, "devis")
    edited = line.replace("[ ]", "[x]").replace("devis", "devis signé").replace(" ^og", "\n    - relu ^og")
    vault.replace(page, line, edited)
    vault.sync()
    assert devis(vault, page) == ("yes", "envoyer le devis signé", "2026-10-16")
    assert "\n    - relu\n" in vault.read(page)


@pytest.mark.parametrize(
    ("end", "mark", "state"),
    [
        ("2026-10-16", " ", UNCHANGED),
        ("2026-10-16 ^og-", " ", UNCHANGED),
        ("2026-10-16", "x", ("yes", "envoyer le devis", "2026-10-16")),
        ("2026-10-20", " ", ("open", "envoyer le devis", "2026-10-20")),
    ],
)
def test_a_line_whose_end_is_retyped_is_the_same_item(vault, page, end, mark, state):
    line = vault.line(page, "devis")
    vault.replace(page, line, line.replace("[ ]", f"[{mark}]").rpartition("2026-10-16")[0] + end)
    vault.sync()
    assert devis(vault, page) == state and vault.line(page, "devis").endswith(line[-12:])
    assert boxes(vault, page) == (mark == " ")


def test_a_mirrored_line_that_loses_its_id_stands_once(owing):
    owing.later(days=4)
    owing.sync()
    line = owing.line(TODAY, "- [ ] envoyer le devis")
    owing.replace(TODAY, line, line[:-13])
    owing.sync()
    assert boxes(owing, TODAY) == 1


@pytest.mark.parametrize("note", [None, "Archive.md"])
def test_words_that_may_be_the_item_decide_nothing_until_it_is_deleted_again(vault, page, note):
    words = vault.line(page, "devis")[6:-13]
    vault.delete(page, "devis")
    vault.write(note, words) if note else vault.replace(page, END, f"{words}\n\n{END}")
    (warning,) = vault.sync(warnings=True)["warnings"]
    assert (note or page) in warning["message"] and devis(vault, page) == UNCHANGED
    vault.delete(page, "devis")
    vault.sync()
    assert devis(vault, page)[0] == "no"


def move(home, page, note, change=lambda line: line):
    line = home.line(page, "devis")
    home.delete(page, "devis")
    home.append(note, f"\n{change(line)}\n")


@pytest.mark.parametrize("note", [None, "Archive.md"])
def test_a_moved_line_stays_the_item_and_its_box_and_edits_count(vault, page, note):
    note = note or page
    move(vault, page, note)
    vault.sync()
    assert devis(vault, page) == UNCHANGED and boxes(vault, *{page, note}) == 1
    assert ("→ *déplacé dans* [[Archive]]" in vault.read(page)) == (note != page)
    for old, new, state in [
        ("2026-10-16", "2026-10-20", ("open", "envoyer le devis", "2026-10-20")),
        ("le devis", "le devis signé", ("open", "envoyer le devis signé", "2026-10-20")),
    ]:
        line = vault.line(note, "devis")
        vault.replace(note, line, line.replace(old, new))
        vault.sync()
        assert devis(vault, page) == state
    for mark, state in (("x", "yes"), (" ", "open")):
        vault.tick(note, "devis", mark)
        vault.sync()
        assert devis(vault, page)[0] == state


@pytest.mark.parametrize("note", ["Archive.md", INBOX])
@pytest.mark.parametrize("form", ["{}", "> {}", "\t{} ✅ 2026-10-12"])
def test_a_line_ticked_and_moved_at_once_is_done(owing, note, form):
    move(owing, COMMITMENTS, note, lambda line: form.format(line.replace("[ ]", "[x]")))
    owing.sync()
    assert devis(owing) == ("yes", *UNCHANGED[1:])


def test_a_line_pasted_into_another_block_is_no_deletion(owing):
    line = owing.delete(COMMITMENTS, "devis")
    owing.replace(TASKS, END, line.replace("[ ]", "[x]") + END)
    owing.sync()
    assert devis(owing)[0] == "yes"


def test_a_line_pasted_long_after_it_was_cut_was_moved(vault, page):
    line = vault.delete(page, "devis")
    vault.sync()
    vault.later(hours=3)
    vault.write("Projet.md", line)
    vault.sync()
    assert devis(vault, page) == UNCHANGED and boxes(vault, page, "Projet.md") == 1


@pytest.mark.parametrize("accident", ["note deleted", "line deleted", "note renamed"])
def test_an_item_comes_home_when_its_moved_line_goes(owing, accident):
    move(owing, COMMITMENTS, "Projet.md")
    owing.sync()
    file = owing.vault / "Projet.md"
    {
        "note deleted": file.unlink,
        "line deleted": lambda: file.write_text("Rien."),
        "note renamed": lambda: file.rename(file.with_name("Autre.md")),
    }[accident]()
    owing.sync()
    assert devis(owing) == UNCHANGED and boxes(owing, COMMITMENTS) == (accident != "note renamed")


def test_a_tick_on_a_copy_in_another_note_counts_once_and_its_first_words_do_not(owing):
    owing.write("Plan.md", owing.line(COMMITMENTS, "devis").replace("envoyer le ", "") + "\n")
    owing.sync()
    owing.tick("Plan.md", "devis")
    owing.sync()
    assert devis(owing) == ("yes", *UNCHANGED[1:])
    owing.tick(COMMITMENTS, "devis", " ")
    owing.append("Plan.md", "\nSuite.\n")
    owing.sync()
    assert devis(owing) == UNCHANGED


@pytest.mark.parametrize("name", ["envoyer le devis je dois à Marie Lefèvre", "261012abc"])
def test_a_line_converted_to_a_task_note_follows_that_note(owing, name):
    owing.write(note := f"TaskNotes/{name}.md", "---\nstatus: open\ndue: 2026-10-16\ntags: [task]\n---\n")
    owing.replace(COMMITMENTS, owing.line(COMMITMENTS, "devis"), f"- [[{name}]]")
    owing.sync()
    assert devis(owing) == UNCHANGED and owing.read(COMMITMENTS).count(name) == 1
    assert boxes(owing, COMMITMENTS) == 0
    owing.replace(note, "status: open\ndue: 2026-10-16", "status: done\ndue: 2026-10-20")
    owing.sync()
    assert devis(owing) == ("yes", "envoyer le devis", "2026-10-20")


def test_a_tag_before_the_words_is_kept_and_doubles_nothing(vault, page):
    line = vault.line(page, "devis")
    vault.replace(page, line, line.replace("[ ] ", "[ ] #client "))
    vault.sync()
    if page == APPROVALS:
        vault.tick(page, "devis")
        vault.sync()
    assert devis(vault)[1].removesuffix(" #client") == "envoyer le devis"
    assert vault.line(COMMITMENTS, "devis").count("Marie") == 1
    assert vault.json("inspect", COMMITMENTS)[0]["tags"] == ["client"]


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("vendredi", "jeudi", {"due": "2026-10-15"}),
        ("vendredi 📅 2026-10-16", "mardi prochain", {"due": "2026-10-20"}),
        (" 📅 2026-10-16", "", {"due": None}),
        (" · vendredi 📅 2026-10-16", "", {"due": None}),
        ("[[Marie Lefèvre]]", "Karim", {"person": "Karim Haddad"}),
        ("[[Marie Lefèvre]]", "Marie Dupont", {"person": "Marie Dupont"}),
        ("je dois à [[Marie Lefèvre]]", "Marie me doit", {"direction": "on_me_doit"}),
        ("]] ", "]] signé ", {"text": "envoyer le devis signé"}),
        ("vendredi", "vendredi (signé)", {"text": "envoyer le devis (signé)"}),
    ],
)
def test_each_part_of_a_commitments_line_can_be_edited(owing, old, new, changes):
    line = owing.line(COMMITMENTS, "devis")
    (before,) = [each for each in owing.commitments() if each["id"] in line]
    owing.replace(COMMITMENTS, line, line.replace(old, new))
    owing.sync()
    assert before | changes in owing.commitments()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "Je dois à [[Marie Lefèvre]] : le plan 📅 2026-10-23",
            ("je_dois", "Marie Lefèvre", "le plan", "2026-10-23"),
        ),
        ("je dois à Marie le plan vendredi", ("je_dois", "Marie Lefèvre", "le plan", "2026-10-16")),
        (
            "rendre le livre à Karim demain ⏫",
            ("je_dois", "Karim Haddad", "rendre le livre à Karim", "2026-10-13"),
        ),
        ("Karim m’envoie les photos", ("on_me_doit", "Karim Haddad", "Karim m’envoie les photos", None)),
        ("#attente photos de Marie", ("on_me_doit", "Marie Lefèvre", "photos de Marie", None)),
        ("Zoé me doit : 20 €", ("on_me_doit", "Zoé", "20 €", None)),
    ],
)
@pytest.mark.parametrize("is_inside", [True, False])
def test_a_typed_checkbox_that_names_a_person_is_a_commitment(home, sync_once, typed, expected, is_inside):
    sync_once(home)
    line = f"- [ ] {typed}\n"
    home.replace(COMMITMENTS, END, line + END) if is_inside else home.append(COMMITMENTS, f"\n{line}")
    home.sync()
    (made,) = home.commitments()
    assert (made["direction"], made["person"], made["text"], made["due"]) == expected
    page = home.read(COMMITMENTS)
    assert page.count(expected[2]) == 1 and page.endswith(line) != is_inside
    home.replace(COMMITMENTS, "- [ ] ", "- [x] ")
    home.sync()
    assert [each["status"] for each in home.commitments("--all")] == ["done"]


def test_a_typed_line_counts_once_though_an_old_copy_brings_it_back(owing):
    owing.replace(COMMITMENTS, END, f"- [ ] rendre le livre à Karim\n- [ ] acheter du pain\n{END}")
    on_the_phone = owing.read(COMMITMENTS)
    owing.sync()
    owing.write(COMMITMENTS, on_the_phone)
    owing.sync()
    assert len(owing.commitments()) == 4 and owing.read(COMMITMENTS).count("livre") == 1
    assert "\n- [ ] acheter du pain\n" in owing.read(COMMITMENTS)


def test_a_line_that_is_still_being_typed_is_no_commitment_yet(owing):
    owing.configure(quiet_seconds=600)
    owing.replace(COMMITMENTS, END, f"- [ ] rendre à Karim\n{END}")
    with owing.engine() as engine:
        assert engine.run_pass("daemon").retry_in
    owing.replace(COMMITMENTS, "rendre à Karim", "rendre à Karim son livre")
    owing.configure(quiet_seconds=0)
    owing.sync()
    assert [each["text"] for each in owing.commitments()][3:] == ["rendre à Karim son livre"]


@pytest.mark.parametrize("ticked", [False, True])
def test_an_approved_task_that_an_old_checkout_removes_is_reported_for_some_days(home, ticked):
    home.json("capture", "rappelle-moi demain de réserver le garage")
    before = home.read(TASKS)
    home.tick(APPROVALS, "garage")
    home.sync()
    if ticked:
        home.tick(TASKS, "garage")
        home.sync()
    home.write(TASKS, before)
    warnings = home.sync(warnings=True)["warnings"]
    assert [("garage" in each["message"], each["path"]) for each in warnings] == [(True, TASKS)] * (
        not ticked
    )
    home.later(days=3)
    home.sync()


def test_a_tick_on_a_mirrored_task_ticks_it_in_its_note(home):
    def render(ws, view):
        items = {
            each.id: each
            for task in ws.index.tasks(open=True)
            for each in [tasks.mirror(ws, task, view.path)]
        }
        return Block(
            items=[
                *items.values(),
                *(tasks.mirrored(ws, id, view.path) for id in view.shown if id not in items),
            ]
        )

    def sync():
        with (
            home.engine() as plain,
            Engine(
                plain.setup, lambda: [*all_features(), Feature(Page("mirror", render, "Miroir"))]
            ) as engine,
        ):
            assert not engine.sync().notices
            engine.ws.unsettle()
            assert not engine.sync().written

    note = "- [ ] Payer l’eau 📅 2026-10-12\r\n- [ ] Arroser 🔁 every day 📅 2026-10-12\r\n- [ ] Ranger\r\n"
    home.write("Maison.md", note)
    sync()
    page = "Assistant/Miroir.md"
    assert "📅" not in home.read(page) and "[ ]" not in home.line(page, "Arroser")
    home.tick(page, "Payer l’eau, pour le lundi 2026-10-12")
    home.delete(page, "Ranger")
    sync()
    assert home.read("Maison.md") == note.replace("[ ]", "[x]", 1) and "[x]" in home.line(page, "Payer")
    home.tick(page, "Payer", " ")
    sync()
    assert home.read("Maison.md") == note
    home.write("Maison.md", "Vendue.")
    sync()
    assert all("~~" in line for line in home.items(page))


def test_a_line_edited_and_split_in_its_middle_is_one_item(owing):
    line = owing.line(COMMITMENTS, "devis")
    owing.replace(COMMITMENTS, line, line.replace("envoyer le devis", "envoyer vite le\n- [ ] devis"))
    owing.sync()
    assert devis(owing) == ("open", "envoyer vite le devis", "2026-10-16")


def test_a_remark_typed_after_a_cards_date_joins_its_words(asked):
    line = asked.line(APPROVALS, "devis")
    asked.replace(APPROVALS, line, line.replace("[ ]", "[x]").replace(" ^og", " en recommandé ^og"))
    asked.sync()
    assert devis(asked) == ("open", "envoyer le devis en recommandé", "2026-10-16")


def test_a_moved_line_does_not_answer_for_a_card_that_now_says_something_else(asked):
    move(asked, APPROVALS, "Projet.md")
    asked.sync()
    asked.replace("Journal/2026-10-12.md", "le devis", "le préavis")
    asked.sync()
    assert asked.line(APPROVALS, "préavis").startswith("- [ ]")
    asked.tick("Projet.md", "devis")
    assert asked.sync(warnings=True)["warnings"] and asked.commitments() == []


def test_a_line_moved_and_trimmed_to_its_words_is_no_deletion(owing):
    move(owing, COMMITMENTS, "Projet.md", lambda line: "- [ ] envoyer le devis")
    assert "Projet.md" in owing.sync(warnings=True)["warnings"][0]["message"]
    assert devis(owing) == UNCHANGED


def test_a_moved_line_in_a_duplicate_of_its_page_is_not_read(asked):
    move(asked, APPROVALS, APPROVALS)
    asked.write("Copie.md", asked.read(APPROVALS).replace("[ ]", "[x]"))
    asked.sync(warnings=True)
    assert asked.commitments() == []


def test_a_typed_line_is_new_when_retyped_and_not_when_an_old_copy_returns(owing):
    typed = f"- [ ] rendre le livre à Karim\n{END}"
    owing.replace(COMMITMENTS, END, typed)
    on_the_phone = owing.read(COMMITMENTS)
    owing.sync()
    owing.tick(COMMITMENTS, "livre")
    owing.sync()
    owing.later(days=5)
    owing.sync()
    owing.write(COMMITMENTS, on_the_phone)
    owing.sync(warnings=True)
    assert len(owing.commitments()) == 3
    owing.replace(COMMITMENTS, END, typed)
    owing.sync(warnings=True)
    assert len(owing.commitments()) == 4


@pytest.mark.parametrize("typed", ["🔥", "09:00 - 09:30", "**URGENT**", "(A)", "#maison"])
@pytest.mark.parametrize("sentence", ["Je vais envoyer le devis à Marie.", "TODO envoyer le devis"])
def test_words_typed_before_a_card_join_its_own(home, sentence, typed):
    home.daily(sentence)
    home.sync()
    line = home.line(APPROVALS, "devis")
    home.replace(APPROVALS, line, line.replace("[ ]", f"[ ] {typed}"))
    home.sync()
    assert devis(home, APPROVALS)[1] == f"envoyer le devis {typed}"


@pytest.mark.parametrize(
    "form",
    [
        "- [ ] =={words}== {id}",
        "- [ ] <mark>{words}</mark> {id}",
        "%% - [ ] {words} {id} %%",
        "| {words} {id} | vite |",
    ],
)
def test_a_line_highlighted_commented_out_or_put_in_a_table_is_not_reworded(vault, page, form):
    line = vault.line(page, "devis")
    vault.replace(page, line, form.format(words=line[6:-13], id=line[-12:]))
    vault.sync()
    assert devis(vault, page) == UNCHANGED


def test_a_line_retyped_from_its_middle_is_no_deletion(vault, page):
    line = vault.line(page, "devis")
    vault.replace(page, line, line.partition("devis")[0] + "chiffrage")
    assert vault.sync(warnings=True)["warnings"] and devis(vault, page) == UNCHANGED
    assert "chiffrage" in vault.read(page)


def test_a_date_retyped_in_words_with_no_comma_is_read(asked):
    line = asked.line(APPROVALS, "devis")
    asked.replace(APPROVALS, line, line.partition("devis")[0] + f"devis signé avant jeudi {line[-12:]}")
    asked.sync()
    assert devis(asked, APPROVALS) == ("open", "envoyer le devis signé", "2026-10-15")


def test_a_line_moved_into_its_own_source_is_no_second_matter(vault, page):
    move(vault, page, "Journal/2026-10-12.md")
    vault.sync()
    assert devis(vault, page) == UNCHANGED and len(vault.cards("--all")) == 3


def test_a_line_archived_with_a_link_to_the_day_is_done(vault, page):
    move(
        vault, page, "Fait.md", lambda line: line.replace("[ ]", "[x]").replace(" ^og", " [[2026-10-13]] ^og")
    )
    vault.sync()
    assert devis(vault, page)[::2] == ("yes", "2026-10-16")


@pytest.mark.parametrize("file", ["Tableau.canvas", "Templates/Semaine.md", "Archives/2026.md"])
def test_a_line_moved_to_a_file_that_is_not_read_is_no_deletion(vault, page, file):
    vault.write("Archives/2025.md", "Rien.")
    vault.configure(recognition={"exclude": ["Archives/"]})
    vault.sync()
    move(vault, page, file)
    assert file in vault.sync(warnings=True)["warnings"][0]["message"] and devis(vault, page) == UNCHANGED
    vault.delete(page, "devis")
    vault.sync()
    assert devis(vault, page)[0] == "no"


def test_a_line_moved_into_a_code_block_is_no_deletion(owing):
    move(owing, COMMITMENTS, "Projet.md", lambda line: f"```\n{line}\n```")
    assert owing.sync(warnings=True)["warnings"] and devis(owing) == UNCHANGED


def test_a_ticked_line_about_something_else_does_not_answer_for_a_deleted_card(asked):
    line = asked.line(APPROVALS, "devis")
    asked.replace(APPROVALS, line, line.replace("[ ]", "[x]").replace("devis", "bilan")[:-13])
    assert asked.sync(warnings=True)["warnings"]
    assert asked.commitments() == [] and "bilan" in asked.read(APPROVALS)
    assert asked.statuses()["devis"] == "pending"


def test_a_ticked_line_that_is_much_edited_and_then_split_stays_ticked(owing):
    owing.tick(COMMITMENTS, "devis")
    owing.sync()
    owing.replace(COMMITMENTS, "envoyer le devis", "envoyer le tout dernier et très bon\n- [ ] devis")
    owing.sync()
    assert owing.statuses("commitments")["devis"] == "done"


def test_a_similar_line_typed_above_an_edited_one_is_not_joined_to_it(owing):
    owing.replace(
        COMMITMENTS, "- [ ] envoyer le devis", "- [ ] envoyer le plan à Karim\n- [ ] #pro envoyer le devis"
    )
    owing.sync()
    texts = [each["text"] for each in owing.commitments()]
    assert len(texts) == 4 and not any("plan" in text and "devis" in text for text in texts)


def test_a_new_box_does_not_reopen_a_similar_moved_line_that_was_cleared_away(owing):
    move(owing, COMMITMENTS, "Projet.md")
    owing.sync()
    owing.tick("Projet.md", "devis")
    owing.sync()
    line = owing.line("Projet.md", "devis")
    owing.replace("Projet.md", line, line.replace("[x]", "[ ]").replace("devis", "bilan")[:-13])
    owing.sync()
    assert owing.statuses("commitments")["devis"] == "done"


def test_a_ticked_copy_does_not_answer_for_a_card_that_now_says_something_else(asked):
    copy = asked.line(APPROVALS, "devis").replace("[ ]", "[x]")
    asked.replace("Journal/2026-10-12.md", "le devis", "le préavis")
    asked.sync()
    asked.write("Projet.md", copy + "\n")
    asked.sync()
    assert asked.commitments() == [] and asked.line(APPROVALS, "préavis").startswith("- [ ]")


def test_an_old_copy_with_a_typed_line_does_not_reopen_what_is_done(owing):
    owing.write(COMMITMENTS, on_the_phone := "- [ ] rendre le livre à Karim\n" + owing.read(COMMITMENTS))
    owing.sync()
    owing.replace(COMMITMENTS, "[ ] rendre le livre", "[x] rendre le livre")
    owing.tick(COMMITMENTS, "devis")
    owing.sync()
    owing.write(COMMITMENTS, on_the_phone)
    owing.sync()
    assert [each["status"] for each in owing.commitments("--all") if "livre" in each["text"]] == ["done"]
