import io
import json

import pytest

from obsigate.language.fingerprints import NameList, fingerprint, forms_of
from tests.harness import APPROVALS, COMMITMENTS, CONTROL, PEOPLE, TODAY


@pytest.fixture
def home(home):
    home.daily("Je vais présenter Marie à Karim demain.")
    return home


def erase(home, *what):
    return home.json("erase", *what, "--yes")


def names(home):
    return [person["name"] for person in home.json("people", "list")]


def pages(home):
    return "\n".join(text.decode() for path, text in home.files().items() if path.startswith("Assistant/"))


def notes(home):
    return {path: text for path, text in home.files().items() if not path.startswith("Assistant/")}


def holding(home, word):
    return [
        file.name for file in home.state.rglob("*") if file.is_file() and word.encode() in file.read_bytes()
    ]


def test_nothing_goes_without_a_confirmation(owing, monkeypatch):
    before = owing.json("export")
    preview = owing.json("erase", "person", "Marie")
    assert (preview["done"], preview["removed"]["people"], preview["removed"]["commitments"]) == (False, 1, 1)
    assert preview["notes"] == ["Journal/2026-10-12.md", "Personnes/Marie Lefèvre.md"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\noui\n"))
    status, out, _ = owing.command("erase", "person", "Marie")
    assert status == 1 and "1 personne, 1 engagement" in out
    assert owing.json("export") == before
    assert owing.command("erase", "person", "Marie")[0] == 0
    assert names(owing) == ["Karim Haddad"]


def test_one_person_goes_and_the_others_only_lose_the_name(owing):
    owing.json("commitments", "add", "présenter Marie Lefèvre", "--person", "Karim")
    before = notes(owing)
    erase(owing, "person", "Marie")
    owing.sync()
    assert owing.statuses("commitments") == {"facture": "open", "contrat": "open", "•••": "open"}
    assert "Marie" not in pages(owing) and "devis" not in owing.read(COMMITMENTS) + owing.read(APPROVALS)
    assert notes(owing) == before
    assert "une personne a été effacée" in owing.read(CONTROL)
    assert owing.json("export")["erasures"][0]["removed"]["people"] == 1
    assert erase(owing, "person", "Marie Lefèvre")["done"]


def test_neither_a_rescan_nor_a_new_sentence_brings_them_back(owing):
    erase(owing, "person", "Marie")
    for file in owing.state.glob("index.sqlite3*"):
        file.unlink()
    owing.later(days=1)
    owing.daily("Je vais rendre le livre à [[Marie Lefèvre]] lundi. Marie va m'envoyer la photo.")
    owing.json("capture", "Appeler Marie demain")
    owing.sync()
    assert names(owing) == ["Karim Haddad"] and "Marie" not in json.dumps(owing.cards("--all"))
    error = owing.json("commitments", "add", "un mot", "--person", "Marie", status=2)["error"]
    assert error["code"] == "erased_person"


@pytest.mark.parametrize("restores", [False, True])
def test_neither_a_stale_phone_nor_an_older_backup_brings_them_back(asked, tmp_path, restores):
    home = asked
    home.json("backup", backup := tmp_path / "old.sqlite3")
    home.tick(APPROVALS, "devis")
    home.sync()
    phone = {path: home.read(path) for path in (APPROVALS, COMMITMENTS, PEOPLE, TODAY)}
    erase(home, "person", "Marie")
    for path, text in phone.items():
        home.write(path, text)
    if restores:
        assert home.json("restore", backup)["replaced"] in map(str, (home.state / "backups").iterdir())
    home.sync(warnings=True)
    assert "Marie" not in pages(home)
    assert (names(home), home.commitments("--all")) == (["Karim Haddad"], [])
    assert {"facture", "contrat"} <= home.statuses().keys() and "devis" not in home.statuses()


def test_a_later_backup_carries_the_erasure_to_a_new_state(owing, tmp_path):
    erase(owing, "person", "Marie")
    owing.json("backup", backup := tmp_path / "new.sqlite3")
    (tmp_path / "elsewhere").mkdir()
    (owing.state / "key").rename(tmp_path / "elsewhere" / "key")
    owing.state = tmp_path / "elsewhere"
    owing.json("restore", backup)
    assert names(owing) == ["Karim Haddad"]


def test_an_erasure_cut_short_ends_with_the_next_pass(owing, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("obsigate.operations.privacy.apply_new", lambda ws: 1 / 0)
        erase(owing, "person", "Marie")
    owing.sync()
    assert "Marie" not in pages(owing)


def test_the_users_own_line_in_a_block_is_kept_and_listed(owing):
    owing.replace(COMMITMENTS, "<!-- obsigate:end", "Penser au cadeau de Marie\n<!-- obsigate:end")
    assert COMMITMENTS in erase(owing, "person", "Marie")["notes"]
    assert owing.read(COMMITMENTS).count("Marie") == 1


def test_someone_who_shares_part_of_the_name_is_welcome(home):
    erase(home, "person", "Marie")
    home.person("Marie de Villiers")
    home.person("Paul Lefèvre")
    home.json("people", "add", "Marie")
    assert names(home) == ["Karim Haddad", "Marie", "Marie de Villiers", "Paul Lefèvre"]


def test_a_namesake_keeps_the_first_name_but_inherits_nothing(owing):
    owing.person("Marie Dupont")
    owing.sync()
    erase(owing, "person", "Marie Lefèvre")
    owing.daily("Je vais rendre le livre à Marie lundi.")
    owing.sync()
    assert "devis" not in owing.statuses()
    assert [card["person"] for card in owing.cards() if "livre" in card["text"]] == ["Marie Dupont"]


def test_everyone_goes_and_can_be_added_again(owing):
    owing.json("commitments", "add", "rendre la scie", "--person", "Zoé")
    owing.json("capture", "Acheter du pain demain")
    assert erase(owing, "people")["removed"]["commitments"] == 4
    owing.sync()
    assert (names(owing), list(owing.statuses())) == ([], ["pain"])
    assert not any(name in pages(owing) for name in ("Marie", "Karim", "Zoé"))
    owing.person("Paul Roux")
    owing.json("people", "add", "Marie Lefèvre")
    people = {person["name"]: person["path"] for person in owing.json("people", "list")}
    assert people == {"Marie Lefèvre": "Personnes/Marie Lefèvre.md", "Paul Roux": "Personnes/Paul Roux.md"}
    assert owing.commitments("--all") == []


def test_signals_and_runs_stay_erased_and_new_ones_come(owing, tmp_path):
    owing.write("Réunions/2026-10-13 Point.md", "Avec [[Karim Haddad]].\n")
    owing.json("signals", "add", "Consultation xylophone", "--stream", "context")
    owing.json("backup", backup := tmp_path / "old.sqlite3")
    assert erase(owing, "signals")["removed"]["signals"] > 3 and erase(owing, "runs")["removed"] == {
        "runs": 1
    }
    for file in owing.state.glob("index.sqlite3*"):
        file.unlink()
    owing.json("restore", backup)
    assert (owing.json("signals", "list"), owing.json("runs", "list")) == ([], [])
    assert not any(b"xylophone" in file.read_bytes() for file in owing.state.rglob("*") if file.is_file())
    owing.daily("Belle promenade en forêt.")
    assert len(owing.json("signals", "list")) == 1


def test_features_carry_on_around_notes_that_are_named_after_them(home):
    home.write("Projets/Mariage de Marie.md", "Un projet.\n")
    meeting = "Réunions/2026-10-12 Point avec Marie.md"
    home.write(
        meeting, "- Karim va envoyer le plan lundi.\n- Marie va relire le bail.\n- Décision : on signe.\n"
    )
    home.sync()
    erase(home, "person", "Marie")
    home.sync()
    made = home.json("meetings", "minutes", meeting)
    assert [card["person"] for card in made["cards"] if card["person"]] == ["Karim Haddad"]
    home.later(days=90)
    home.sync()
    assert "Marie" not in pages(home) and home.json("insights", "list") == []


def test_a_missing_key_delays_an_erasure_and_costs_no_kept_version(owing):
    versions = owing.json("history", "list")
    (owing.state / "key").rename(owing.state / "away")
    assert owing.json("erase", "person", "Marie", "--yes", status=1)["error"]["code"] == "key_unavailable"
    assert owing.json("history", "list") == versions != []


@pytest.mark.parametrize("days", [0, 1])
def test_someone_whose_note_was_deleted_can_still_be_erased(home, days):
    home.person("Odilon Wrzesniak")
    home.sync()
    home.later(days=days)
    home.sync()
    (home.vault / "Personnes/Odilon Wrzesniak.md").unlink()
    home.sync()
    assert erase(home, "person", "odilon wrzesniak")["done"]
    assert not holding(home, "Wrzesniak")


def test_an_excluded_note_takes_its_words_away_and_its_answers_still_hold(home):
    sentences = ["Je vais envoyer la radio à Marie vendredi.", "Je dois rendre le corset à Karim."]
    home.write("Santé/2026-10-12.md", "\n\n".join([*sentences, "Vu ma sciatique, je dois un mot à Karim."]))
    home.sync()
    home.delete(APPROVALS, "corset")
    home.tick(APPROVALS, "un mot")
    home.later(days=1)
    home.sync()
    home.configure(recognition={"exclude": ["Santé"]})
    home.sync()
    for word in ("radio", "corset", "sciatique"):
        assert word not in pages(home) and not holding(home, word)
    assert len(home.commitments()) == 1
    home.configure(recognition={"exclude": []})
    home.sync()
    assert [
        card["origin"]["quote"] for card in home.cards() if "Santé" in card["origin"]["ref"]
    ] == sentences[:1]


def test_a_note_moved_into_an_excluded_folder_takes_its_words_away(home):
    home.write("Santé/Carnet.md", "Rien.")
    home.configure(recognition={"exclude": ["Santé"]})
    path = home.daily("Je vais envoyer la radio à Marie vendredi.")
    home.sync()
    home.later(days=1)
    home.sync()
    (home.vault / path).rename(home.vault / "Santé/2026-10-12.md")
    home.sync()
    assert "radio" not in pages(home) and not holding(home, "radio")


def test_a_rejected_mail_leaves_no_words_in_the_backups(home, tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail" / "1.eml").write_text(
        "From: Karim Haddad <karim@example.org>\nTo: bruno@example.org\nSubject: Point\n"
        "Date: Mon, 12 Oct 2026 09:00:00 +0200\nMessage-ID: <1@example.org>\n\n"
        "Vu ta sciatique, je t'envoie le plan jeudi.\n"
    )
    source = {"name": "mail", "type": "mailbox", "path": str(tmp_path / "mail"), "memory": "candidates"}
    home.configure(sources=[source], me={"name": "Bruno Tremblay", "emails": ["bruno@example.org"]})
    home.sync()
    home.later(days=1)
    home.sync()
    assert any("daily" in name for name in holding(home, "sciatique"))
    home.delete(APPROVALS, "le plan")
    home.sync()
    assert not holding(home, "sciatique")
    home.json("restore")


def test_an_unknown_name_is_refused(home):
    assert home.json("erase", "person", "Zoé", "--yes", status=1)["error"]["code"] == "unknown_person"


@pytest.mark.parametrize(
    ("name", "text", "hidden"),
    [
        ("Marie Lefèvre", "Vu MARIE LEFEVRE, puis marie-lefèvre.", "Vu •••, puis •••."),
        ("Marie Lefèvre", "Le vélo de Marie, et Mme Lefe\u0300vre", "Le vélo de •••, et Mme •••"),
        ("Marie Lefèvre", "[[Gens/Marie Lefèvre|elle]] [x](Marie%20Lef%C3%A8vre.md) @marie", "••• ••• @•••"),
        ("Marie Lefèvre", "Marie Curie, Anne-Marie et Paul Lefèvre ; elle se marie", None),
        ("Dr Anne O'Neil", "L'avis d'Anne et O’Neil's car", "L'avis d'••• et •••'s car"),
        ("Lefèvre, Marie (RH)", "Lefèvre, Marie et Marie Lefèvre", "••• et •••"),
        ("Иван Петров", "Vu Иван hier", "Vu ••• hier"),
        ("王小明", "今天见了王小明先生", "今天见了•••先生"),
        ("May Chen", "Send the May invoice by May 12, or in May. May I?", None),
        (
            "May Chen",
            "Ask May about May's bike. May will call May Chen.",
            "Ask ••• about •••'s bike. ••• will call •••.",
        ),
        ("Avril Roux", "la facture d'Avril, à voir avec Avril", "la facture d'Avril, à voir avec •••"),
        ("Mark Webb", "Mark the date and send Mark the plan", "Mark the date and send ••• the plan"),
        ("Rose Petit", "rendre le Petit Larousse à Mme Petit", "rendre le Petit Larousse à Mme •••"),
        ("Jean Lyon", "les billets à Lyon, pour M. Lyon", "les billets à Lyon, pour M. •••"),
        ("Paris Okafor", "Send the Paris hotel list to Paris", "Send the Paris hotel list to •••"),
        ("Jo Price", "the Price list, which Price wants", "the Price list, which ••• wants"),
        ("Karim Roux", "Karim et Karim Roux", "Karim et •••"),
    ],
)
def test_names_are_found_by_their_fingerprints(name, text, hidden):
    forms = [(fingerprint(written), form) for written, form in forms_of(name).items()]
    assert NameList(forms, lambda name: name == "Karim").hide(text) == (hidden or text)
