import os
import re
import shutil
import time

import pytest

from obsigate.features import meetings
from obsigate.language.reader import Finding
from tests.harness import APPROVALS, Home
from tests.safety.test_formats import FORMATS, KEY

MEETING = "Réunions/2026-10-12 Point site.md"
PROCEDURE = "Assistant/Procédure de compte rendu.md"
HEAD = "---\nparticipants: [Marie, Karim, moi]\n---\n"
TALK = """Bruno: La recette du site est finie, il reste deux anomalies mineures.
Bruno: Marie, tu peux demander un devis à l'imprimeur pour jeudi ?
Marie: Oui, je m'en occupe.
Bruno: Je vais renouveler le certificat.
Karim: Il faudrait mettre à jour les mentions légales.
"""
DECIDED = "Bruno: Bon, c'est décidé, on garde le logo bleu.\n"
THREE = [
    ("delegation", "Marie Lefèvre", "2026-10-15", "demander un devis à l'imprimeur"),
    ("task", None, None, "renouveler le certificat"),
    ("clarify", None, None, "mettre à jour les mentions légales"),
]


def asked(home, *flags):
    return [(card["kind"], card["person"], card["due"], card["text"]) for card in home.cards(*flags)]


def kinds(home):
    return [card["kind"] for card in home.cards()]


def write_up(home, text, head=HEAD):
    home.write(MEETING, head + text)
    home.json("meetings", "minutes", MEETING)


def test_a_tick_writes_the_minutes_and_proposes_three_actions(home):
    home.write(MEETING, HEAD + TALK)
    home.sync()
    assert kinds(home) == ["minutes"] and home.read(MEETING) == HEAD + TALK
    home.tick(APPROVALS, "Rédiger le compte rendu")
    home.sync()
    assert asked(home) == THREE
    note = home.read(MEETING)
    assert note.startswith(HEAD + TALK)
    summary = note.partition("### Résumé")[2].partition("###")[0]
    assert "[[Marie Lefèvre]], [[Karim Haddad]]" in summary and "3 actions" in summary
    assert "recette" not in summary and "`llm`" in summary
    assert "- [[Marie Lefèvre]] : demander un devis à l'imprimeur, pour le jeudi 2026-10-15" in note
    assert "### À clarifier\n\n- mettre à jour les mentions légales" in note
    assert [card["origin"]["line"] for card in home.cards()] == [5, 7, 8]
    assert "minutes" in [run["kind"] for run in home.json("runs", "list")]


def test_the_command_answers_the_card_and_repeats_nothing(home):
    home.write(MEETING, HEAD + TALK)
    home.sync()
    first = home.json("meetings", "minutes", "2026-10-12 Point site")
    pages = home.read(MEETING), home.read(APPROVALS)
    assert home.json("meetings", "minutes", MEETING) == first
    assert (home.read(MEETING), home.read(APPROVALS)) == pages and asked(home) == THREE


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (MEETING, "# Point\n\n## Ordre du jour\n- Le budget du site et son planning\n\n## Notes\n- \n"),
        (MEETING, "```\n" + TALK + "```\n%%\n" + TALK + "%%\n"),
        ("Réunions/2026-10-13 Demain.md", TALK),
        ("Réunions/2026-08-01 Ancienne.md", TALK),
    ],
)
def test_no_offer_without_recent_notes(home, path, text):
    home.write(path, HEAD + text)
    home.sync()
    assert kinds(home) == []


def test_the_offer_waits_until_the_note_is_quiet_and_a_refusal_holds(home):
    home.configure(quiet_seconds=0.01)
    home.write(MEETING, HEAD + TALK)
    home.sync()
    assert kinds(home) == []
    os.utime(home.vault / MEETING, (time.time() - 600,) * 2)
    home.later(minutes=10)
    home.configure(quiet_seconds=0.02)
    home.sync()
    home.delete(APPROVALS, "Rédiger")
    home.configure(quiet_seconds=0)
    home.append(MEETING, DECIDED)
    home.sync()
    assert kinds(home) == []


def test_one_tick_approves_tasks_and_decisions_but_no_delegation(home):
    home.write("Projets/Site.md", "# Site\n")
    write_up(home, TALK + DECIDED + "\nProjet : [[Site]].\n")
    home.tick(APPROVALS, "d’un coup")
    home.sync()
    assert kinds(home) == ["delegation", "clarify"] and home.commitments() == []
    assert "- [ ] renouveler le certificat" in home.read("Projets/Site.md")
    with home.engine() as engine:
        (decision,) = meetings.recorded_decisions(engine.read())
    assert "logo bleu" in decision.text and (decision.origin_ref, decision.data["note"]) == (
        MEETING,
        "Projets/Site.md",
    )
    home.tick(APPROVALS, "d’un coup", " ")
    home.sync()
    assert home.read("Projets/Site.md") == "# Site\n" and len(home.cards()) == 5


def test_the_one_tick_spares_a_refusal_made_in_the_same_save(home):
    write_up(home, TALK + DECIDED)
    home.delete(APPROVALS, "Tâche : renouveler")
    home.tick(APPROVALS, "d’un coup")
    home.sync()
    assert "- [ ] renouveler" not in home.read(MEETING)


def test_a_task_goes_to_the_meeting_note_and_is_not_read_back(home):
    write_up(home, TALK)
    home.tick(APPROVALS, "renouveler")
    home.tick(APPROVALS, "Confier")
    home.sync()
    assert "- [ ] renouveler le certificat ^og-" in home.read(MEETING)
    assert [(c["source"], c["source_ref"], c["direction"]) for c in home.commitments()] == [
        ("meeting", MEETING, "on_me_doit")
    ]
    home.json("meetings", "minutes", MEETING)
    assert kinds(home) == ["clarify"]


def test_a_checkbox_is_not_written_twice(home):
    write_up(home, "- [ ] Bruno : boucler le rapport pour jeudi\n")
    home.tick(APPROVALS, "boucler")
    home.sync()
    assert [line for line in home.read(MEETING).splitlines() if "[ ]" in line] == [
        "- [ ] Bruno : boucler le rapport pour jeudi 📅 2026-10-15"
    ]
    assert "minutes" not in kinds(home)
    home.tick(APPROVALS, "boucler", " ")
    home.sync()
    assert "📅" not in home.read(MEETING)


@pytest.mark.parametrize(
    ("start", "kind", "result"),
    [
        ("À clarifier :", "clarify", "- [ ] À clarifier : mettre à jour"),
        ("Tâche :", "task", "- [ ] mettre à jour"),
        ("Confier à Karim :", "delegation", None),
    ],
)
def test_an_ownerless_action_can_be_given_an_owner(home, start, kind, result):
    write_up(home, TALK)
    home.replace(APPROVALS, "[ ] À clarifier :", f"[x] {start}")
    home.sync()
    assert [card["kind"] for card in home.cards("--all") if "mentions" in card["text"]] == [kind]
    assert result in home.read(MEETING) if result else home.commitments()[0]["person"] == "Karim Haddad"


@pytest.mark.parametrize("answer", [None, "approve", "reject"])
def test_a_promise_is_proposed_once(home, answer):
    home.write(MEETING, HEAD + "- Je vais envoyer le devis à [[Marie Lefèvre|Marie]] vendredi.\n")
    home.sync()
    (promise,) = [card for card in home.cards() if card["kind"] == "commitment"]
    if answer:
        home.json("cards", answer, promise["id"])
    home.json("meetings", "minutes", MEETING)
    home.append(MEETING, "\n")
    home.sync()
    assert [card["id"] for card in home.cards("--all") if "devis" in card["text"]] == [promise["id"]]


def test_i_in_a_pasted_transcript_is_not_the_user(home):
    home.write(MEETING, HEAD + "Karim Haddad   0:03\nJe vais envoyer le devis à Marie vendredi.\n")
    home.sync()
    assert kinds(home) == ["minutes"]


def test_changed_notes_are_offered_again_and_the_last_word_wins(home):
    write_up(home, TALK)
    home.replace(MEETING, TALK, TALK + "Bruno: Finalement, laisse tomber le devis.\n")
    home.sync()
    home.tick(APPROVALS, "Mettre à jour le compte rendu")
    home.sync()
    assert asked(home) == THREE[1:]
    assert home.read(MEETING).count("obsigate:begin") == 1


def test_the_block_is_the_users_to_correct_or_delete(home):
    write_up(home, TALK)
    home.replace(MEETING, "- mettre à jour les mentions légales", "- refaire les mentions")
    corrected = home.read(MEETING)
    home.sync()
    assert home.read(MEETING) == corrected
    home.write(MEETING, HEAD + TALK)
    home.sync()
    assert home.read(MEETING) == HEAD + TALK and asked(home) == THREE


def test_unticking_takes_the_minutes_back(home):
    home.write(MEETING, HEAD + TALK)
    home.sync()
    for mark in "x ":
        home.tick(APPROVALS, "Rédiger", mark)
        home.sync()
    assert kinds(home) == ["minutes"] and "Résumé" not in home.read(MEETING)
    home.tick(APPROVALS, "Rédiger")
    home.sync()
    assert asked(home) == THREE


def test_the_procedure_decides_the_sections(home):
    write_up(home, TALK)
    assert "## Résumé" in home.read(PROCEDURE)
    home.write(PROCEDURE, "## Qui fait quoi\n\n## Anomalies\n")
    home.json("meetings", "minutes", MEETING)
    note = home.read(MEETING)
    assert [line for line in note.splitlines() if line.startswith("###")] == [
        "### Qui fait quoi",
        "### Anomalies",
    ]
    assert "deux anomalies mineures" in note.partition("### Anomalies")[2]


def test_a_linked_transcript_is_read_and_a_linked_document_is_not(home):
    cues = "".join(f"\n00:0{n}.000 --> 00:0{n}.900\n{line}\n" for n, line in enumerate(TALK.splitlines()))
    home.write("Fichiers/point.vtt", "WEBVTT\n" + cues)
    home.write("Fichiers/contrat.txt", "Karim enverra la facture le 30 octobre.\nLe prix est ferme.\n")
    write_up(home, "![[point.vtt]] [[contrat.txt]]\n")
    assert asked(home) == THREE
    assert re.search(r"pour jeudi \?\s» \(\[\[point.vtt\]\], ligne 7\)", home.read(MEETING))


def test_a_damaged_transcript_is_named_and_the_notes_are_still_written_up(home):
    home.write("Transcription.docx", b"nothing of the kind")
    home.write(MEETING, HEAD + TALK + "\n[[Transcription.docx]]\n")
    assert "Transcription.docx" in home.json("meetings", "minutes", MEETING)["warnings"][0]
    assert asked(home) == THREE


def test_what_was_said_stays_text_without_contact_details(home):
    write_up(home, "Bruno: Je vais écrire à paul@example.org avec ![[secret]] et `$= dv.x` demain.\n")
    for text in (home.read(MEETING).partition("obsigate:begin")[2], home.read(APPROVALS)):
        assert "écrire à" in text and "example.org" not in text and "`$=" not in text and "![[" not in text


def test_frozen_ambiguous_and_unknown_owners(home):
    home.person("Karim Haddad", obsigate="frozen")
    home.person("Marie Curie")
    write_up(
        home,
        "Présents : Paul Roy\n\n- Karim enverra le bail.\n- Marie enverra le plan.\n"
        "- Paul enverra la facture.\n",
        "",
    )
    assert [(kind, person) for kind, person, *_ in asked(home)] == [
        ("choice", "Marie"),
        ("delegation", "Paul Roy"),
        ("person", "Paul Roy"),
    ]
    assert home.read(MEETING).count("le bail") == 1


def test_dates_count_from_the_meeting_and_need_its_day(home):
    home.later(days=9)
    write_up(home, TALK)
    assert asked(home) == THREE
    home.write("Réunions/Sans date.md", "- Karim va signer le bail jeudi.\n")
    assert home.json("meetings", "minutes", "Sans date")["actions"] == [
        {"text": "signer le bail jeudi", "owner": "Karim Haddad", "due": None}
    ]


@pytest.mark.parametrize("command", ["minutes", "prepare"])
def test_an_unknown_note(home, command):
    assert home.json("meetings", command, "Nulle part", status=1)["error"]["code"] == "not_a_note"


def test_cards_go_with_their_note_and_return_with_it(home):
    write_up(home, TALK)
    note = home.read(MEETING)
    (home.vault / MEETING).unlink()
    home.sync()
    assert asked(home) == []
    home.write(MEETING, note)
    home.sync()
    assert asked(home) == THREE
    (home.vault / MEETING).unlink()
    home.write(
        moved := "Réunions/2026-10-12 Site.md", note.replace("participants:", "lieu: ici\nparticipants:")
    )
    home.sync()
    assert asked(home) == THREE and {card["origin"]["ref"] for card in home.cards()} == {moved}


def message(home):
    return home.read(MEETING).partition("obsigate:begin message")[2]


def test_the_follow_up_holds_only_what_was_approved_as_it_was_approved(home):
    write_up(home, TALK + DECIDED)
    assert message(home) == ""
    home.replace(MEETING, "- mettre à jour les mentions légales", "- refaire les mentions")
    home.replace(APPROVALS, "demander un devis à l'imprimeur, pour", "demander deux devis, pour")
    home.tick(APPROVALS, "deux devis")
    home.tick(APPROVALS, "Décision :")
    home.sync()
    assert "> - Marie Lefèvre : demander deux devis, pour le jeudi 15 octobre" in message(home)
    assert (
        "logo bleu" in message(home) and "certificat" not in message(home) and "followup" not in kinds(home)
    )
    assert "- refaire les mentions" in home.read(MEETING) and "\n- mettre à jour" not in home.read(MEETING)
    for words, left in (("Décision :", "deux devis"), ("deux devis", "")):
        home.tick(APPROVALS, words, " ")
        home.sync()
        assert "logo" not in message(home) and left in message(home)
    assert "devis" not in message(home)


def test_the_follow_up_holds_an_action_that_was_approved_before_the_meeting(owing):
    owing.later(days=1)
    path = "Réunions/2026-10-13 Point.md"
    owing.write(path, HEAD + "## Actions\n- Karim : envoyer le contrat\n- Marie : réserver la salle\n")
    owing.json("meetings", "minutes", path)
    owing.sync()
    owing.tick(APPROVALS, "réserver la salle")
    owing.sync()
    letter = owing.read(path).partition("obsigate:begin message")[2]
    assert (letter.count("contrat"), letter.count("salle"), len(owing.commitments())) == (1, 1, 4)


def test_the_follow_up_leaves_out_what_is_done_already(home):
    write_up(home, "## Actions\n- Karim : envoyer le contrat\n- Marie : réserver la salle\n")
    home.tick(APPROVALS, "envoyer le contrat")
    home.sync()
    home.json("commitments", "close", home.commitments()[0]["id"])
    home.tick(APPROVALS, "réserver la salle")
    home.sync()
    assert "salle" in message(home) and "contrat" not in message(home)


def test_whom_an_action_is_for_is_not_said_twice(home):
    write_up(home, "## Actions\n- Je dois rappeler Marie jeudi.\n- Karim va nous envoyer le plan.\n")
    minutes = home.read(MEETING).partition("obsigate:begin")[2]
    assert "rappeler" in minutes and "le plan" in minutes and "(pour" not in minutes


def test_a_card_offers_to_save_the_follow_up_where_there_is_a_mailbox(home, monkeypatch):
    monkeypatch.setattr("obsigate.features.meetings.blocks.accounts", lambda ws: True)
    write_up(home, TALK + DECIDED)
    assert "followup" not in kinds(home)
    for words in ("Décision :", "Confier"):
        home.tick(APPROVALS, words)
        home.sync()
    assert kinds(home).count("followup") == 1 and "Voici ce que nous avons décidé" in home.read(APPROVALS)


def test_ticking_every_box_at_once_is_no_fault(home):
    write_up(home, TALK + DECIDED)
    home.write(APPROVALS, home.read(APPROVALS).replace("[ ]", "[x]"))
    home.sync()
    assert home.cards() == []


VOICES = """Speaker 1: Je vais renouveler le certificat jeudi.
Speaker 2: Je vais relire le contrat vendredi.
Speaker 2: Et je vais commander les badges.
"""


def owners(home):
    return [(kind, person) for kind, person, *_ in asked(home) if kind not in ("speaker", "person")]


def test_one_card_says_who_a_voice_is_and_settles_all_its_actions(home):
    write_up(home, VOICES)
    assert [text for kind, *_, text in asked(home) if kind == "speaker"] == ["Speaker 1", "Speaker 2"]
    assert owners(home) == [("clarify", None)] * 3
    option = home.items(APPROVALS, "[ ] Karim Haddad")[1]
    home.replace(APPROVALS, option, option.replace("[ ]", "[x]"))
    home.sync()
    assert owners(home) == [("clarify", None), *[("delegation", "Karim Haddad")] * 2]
    assert "[[Karim Haddad]] : commander les badges" in home.read(MEETING) and "minutes" not in kinds(home)
    home.replace(APPROVALS, option.replace("[ ]", "[x]"), option)
    home.sync()
    assert owners(home) == [("clarify", None)] * 3


def test_a_voice_can_be_named_by_typing(home):
    write_up(home, VOICES, head="")
    home.replace(APPROVALS, "[ ] Speaker 2 est …", "[x] Speaker 2 est [[Marie Lefèvre]]")
    home.sync()
    assert owners(home) == [("clarify", None), *[("delegation", "Marie Lefèvre")] * 2]


@pytest.mark.parametrize(
    ("head", "label", "owner"),
    [
        ("participants: [Marie]", "Them", "Marie Lefèvre"),
        ("participants: [Marie, Karim]", "Them", None),
        ("participants: [Marie]", "You", "me"),
        ("participants: [Marie]", "Haddad, Karim", "Karim Haddad"),
        ("participants: [Marie]", "Salle 2", None),
        (
            "speaker_map: [{speaker_label: SPEAKER_1, name: Marie, confidence: high}]",
            "SPEAKER_1",
            "Marie Lefèvre",
        ),
        ("speaker_map: [{speaker_label: SPEAKER_1, name: Marie, confidence: low}]", "SPEAKER_1", None),
    ],
)
def test_a_label_stands_for_someone_only_if_the_note_says_so(home, head, label, owner):
    home.write(
        MEETING, f"---\n{head}\n---\nBruno   0:01\nBonjour.\n{label}   0:03\nJe vais relire le bail jeudi.\n"
    )
    assert [each["owner"] for each in home.json("meetings", "minutes", MEETING)["actions"]] == [owner]


def test_of_what_was_said_in_doubt_only_the_best_five_are_asked_and_none_is_written(home, monkeypatch):
    doubts = [
        Finding("task", f"lot {n}", f"Voir le lot {n}.", 4 + n, score=-0.1 - n % 4 / 4) for n in range(8)
    ]
    monkeypatch.setattr("obsigate.language.reader.read_speech", lambda turns, context: doubts)
    write_up(home, "".join(f"Marie: Je pense au lot {n}.\n" for n in range(8)))
    assert sorted(asked(home)) == [("maybe", None, None, f"lot {n}") for n in (0, 1, 2, 4, 5)]
    minutes = home.read(MEETING).partition("obsigate:begin")[2]
    assert "lot" not in minutes and "8 lignes douteuses" in minutes


def test_every_item_of_a_list_is_an_action_and_keeps_the_card_that_it_had(home):
    items = [
        "moi : plan du rez 20/10",
        "moi : plan du premier",
        "Karim : rendre le badge A",
        "Karim : rendre le badge B",
    ]
    home.write(MEETING, HEAD + "## Actions\n" + "".join(f"- {item}\n" for item in items))
    home.sync()
    before = [card for card in home.cards() if card["kind"] != "minutes"]
    actions = home.json("meetings", "minutes", MEETING)["actions"]
    home.sync()
    after = [card for card in home.cards() if card["kind"] != "confirm"]
    assert [each["owner"] for each in actions] == ["me", "me", "Karim Haddad", "Karim Haddad"]
    assert len(after) == 4 and before and all(card in after for card in before)


DAY = """- J'ai promis les photos à Karim pour dimanche.

## Réunion avec Marie
- Marie va réserver la salle jeudi.

### Transcription
Marie: Je vais relire le bail demain.
Speaker 3: Je vais envoyer les badges à Karim demain.
"""


def test_a_meeting_that_is_a_section_of_a_daily_note_is_written_up_without_the_rest_of_the_day(home):
    path = home.daily(DAY)
    home.sync()
    assert sorted(kinds(home)) == ["commitment", "commitment", "minutes"]
    home.tick(APPROVALS, "Rédiger")
    home.sync()
    minutes = home.read(path).partition("obsigate:begin")[2]
    assert [minutes.count(words) for words in ("salle", "bail", "badges", "photos")] == [1, 1, 1, 0]
    assert sorted(kinds(home)) == ["clarify", "commitment", "commitment", "delegation", "speaker"]
    home.replace(path, "- J'ai promis", "- Il pleut.\n- J'ai promis")
    home.sync()
    assert "minutes" not in kinds(home)


def test_a_transcript_that_a_daily_note_links_to_is_offered(home):
    home.write("Transcription du point.txt", TALK)
    path = home.daily("Acheter du pain demain.\n\n[[Transcription du point.txt]]")
    home.sync()
    home.tick(APPROVALS, "Rédiger")
    home.sync()
    minutes = home.read(path).partition("obsigate:begin")[2]
    assert "certificat" in minutes and "pain" not in minutes


def test_a_few_messages_pasted_into_a_daily_note_get_their_cards_at_once(home):
    home.daily("Marie Lefèvre   10:03\nJe t'envoie le contrat mercredi.\n\nBruno Tremblay   10:09\nMerci.")
    home.sync()
    assert kinds(home) == ["commitment"]


@pytest.mark.parametrize("path", [MEETING, "Divers/2026-10-12 Notes.md"])
def test_a_transcript_folded_in_a_callout_is_read_once_in_any_note(home, path):
    home.write(
        path, HEAD + "> [!quote]- Transcription\n" + "".join(f"> {line}\n" for line in TALK.splitlines())
    )
    assert [each["text"] for each in home.json("meetings", "minutes", path)["actions"]] == [
        text for *_, text in THREE
    ]


def test_preparation_never_reaches_the_minutes(home):
    home.write(PROCEDURE, "## Résumé\n## Actions\n## À clarifier\n## Tarif\n")
    write_up(home, "## Préparation\n- Karim doit baisser son tarif avant jeudi\n\n## Notes\n" + TALK)
    assert "baisser" not in home.read(MEETING).partition("obsigate:begin")[2]


@pytest.mark.parametrize(("content", "cause"), [("", "aucune parole"), (None, "pas sur cet ordinateur")])
def test_a_transcript_that_is_empty_or_absent_is_reported(home, content, cause):
    if content is not None:
        home.write("point.vtt", content)
    home.write(MEETING, "[[point.vtt]]\n")
    assert cause in home.json("meetings", "minutes", MEETING)["warnings"][0]


def test_minutes_that_could_not_be_written_are_not_said_to_be(home):
    home.write(MEETING, HEAD + TALK + "\n<!-- obsigate:begin minutes-abc v=1 -->\n")
    assert home.json("meetings", "minutes", MEETING, status=1)["error"]["code"] == "not_written"


def test_the_minutes_of_the_first_release_stay_until_their_notes_change(tmp_path, monkeypatch):
    monkeypatch.setenv("OBSIGATE_KEY", KEY)
    home, path = Home(tmp_path / "kept"), "Réunions/2026-10-12 Lancement.md"
    home.later(days=3)
    shutil.copytree(FORMATS / "1" / "vault", home.vault, dirs_exist_ok=True)
    home.state.mkdir()
    shutil.copy(FORMATS / "1" / "assistant.sqlite3", home.state)
    before = home.read(path)
    home.sync()
    assert home.read(path) == before and "minutes" not in kinds(home)
    home.replace(path, "les tuiles vendredi", "les ardoises vendredi")
    home.sync()
    home.tick(APPROVALS, "Mettre à jour le compte rendu")
    home.sync()
    assert "]] : commander les ardoises" in home.read(path) and "Message de suivi" not in home.read(path)


@pytest.mark.parametrize("label", ["🎤 Marie:", "Marie 🎙️:", ">> Marie:"])
def test_a_lone_speaker_is_known_under_the_marks_of_a_recorder(home, label):
    home.write(MEETING, f"## Transcript\n\n{label} Je vais envoyer le devis jeudi.\n")
    assert [each["owner"] for each in home.json("meetings", "minutes", MEETING)["actions"]] == [
        "Marie Lefèvre"
    ]


def test_a_meeting_renamed_and_edited_at_once_keeps_its_minutes_and_is_still_the_source(home):
    home.write(MEETING, "## Actions\n- Marie : envoyer le devis jeudi\n")
    home.json("meetings", "minutes", MEETING)
    home.tick(APPROVALS, "devis")
    home.sync()
    text, moved = home.read(MEETING), "Réunions/2026-10-12 Autre nom.md"
    (home.vault / MEETING).unlink()
    home.write(moved, "Salle bleue.\n\n" + text)
    home.sync()
    assert [each["source_ref"] for each in home.commitments()] == [moved]
    home.json("meetings", "minutes", moved)
    assert home.read(moved).count("obsigate:begin minutes") == 1


def test_the_procedure_is_followed_under_a_new_name(home):
    home.write(MEETING, "## Actions\n- Marie : envoyer le devis jeudi\n")
    home.json("meetings", "minutes", MEETING)
    usual = "Assistant/Procédure de compte rendu.md"
    home.append(usual, "\n## Risques\n")
    home.sync()
    (home.vault / usual).rename(home.vault / "Assistant/Ma trame.md")
    home.json("meetings", "minutes", MEETING)
    assert "### Risques" in home.read(MEETING) and usual not in home.files()


def test_typed_promises_get_their_cards_at_once_and_the_offer_counts_the_other_actions(home):
    home.configure(language="en")
    for name in ("Nora Quist", "Ivan Petrov"):
        home.person(name)
    path, page = "Meetings/2026-10-12 Review.md", "Assistant/Approvals.md"
    home.write(
        path,
        "---\nattendees: [Nora Quist, Ivan Petrov]\n---\n- Nora will send the client list by Thursday\n"
        "- Ivan: NDA by Wednesday\n- Bruno to draft the test plan by Friday\n",
    )
    home.sync()
    owed = {card["person"]: card["due"] for card in home.cards() if card["direction"] == "on_me_doit"}
    assert owed == {"Nora Quist": "2026-10-15", "Ivan Petrov": "2026-10-14"}
    assert "1 more action" in home.line(page, "minutes")
    home.append(path, "- Bruno to update the budget by Friday\n")
    home.sync()
    assert "2 more actions" in home.line(page, "minutes")
    home.tick(page, "minutes")
    home.sync()
    assert [card["kind"] for card in home.cards()].count("task") == 2
