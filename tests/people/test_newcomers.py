import pytest

from tests.harness import APPROVALS, COMMITMENTS


def write_days(home, *texts):
    for text in texts:
        home.later(days=1)
        home.daily(text)


def offered(home):
    home.sync()
    return [card["text"] for card in home.cards() if card["kind"] == "person"]


def names(home):
    return {person["name"] for person in home.json("people", "list")} - {"Marie Lefèvre", "Karim Haddad"}


def test_a_recurring_name_is_offered_a_note_once(home):
    write_days(home, "Café avec Wivine à Roubaix.", "Appelé Wivine, pluie sur Roubaix.")
    assert offered(home) == []
    write_days(home, "Wivine m'a dit bonjour. Retour de Roubaix.")
    home.sync()
    assert offered(home) == ["Wivine"]
    home.delete(APPROVALS, "note pour Wivine")
    home.sync()
    write_days(home, "Dîner avec Wivine.")
    assert offered(home) == []


def test_a_name_that_recurs_as_an_owner_is_offered(home):
    write_days(home, *(f"- Tiwonge to send the {what}" for what in ("slides", "budget", "minutes")))
    assert offered(home) == ["Tiwonge"]


@pytest.mark.parametrize(
    "party",
    [
        "le notaire",
        "la Banque",
        "Zendrop",
        "GitHub",
        "Acme SAS",
        "Lyon",
        "Ansible",
        "[[Ansible]]",
        "URSSAF",
        "Crédit Mutuel",
        "[[Home Assistant]]",
        "Vortex Automation",
        "Kestrel Marmite",
    ],
)
def test_a_role_a_firm_a_place_or_a_page_is_never_offered(home, party):
    home.write("Outils/Ansible.md", "Comme une marmite.")
    write_days(
        home, *(f"{party} va m'envoyer {what}. Travaillé avec {party}." for what in ("un", "deux", "trois"))
    )
    assert offered(home) == []


def test_calling_a_name_or_quoting_it_does_not_make_it_an_acquaintance(home):
    for day in ("05", "07", "09"):
        home.write(f"Journal/2026-10-{day}.md", "Called Zendrop Orvane. Asked Claude. Visited Santa Fe.")
        home.write(f"Zettel/202610{day}1030 Habits.md", "James Orvane says that habits compound.")
    assert offered(home) == []


@pytest.fixture
def regulars(home):
    for day, guest in (("05", "Ines Passe"), ("09", "Salle Bleue")):
        present = f"Ugo Bassi; Vogel, Lena; Karim; Tiwonge; Otter Notetaker; {guest}"
        home.write(f"Réunions/2026-10-{day} Point.md", f"Présents : {present}\n")
    home.sync()
    return home


def test_regular_attendees_are_offered_together_and_one_tick_adds_them(regulars):
    home = regulars
    assert offered(home) == ["Ugo Bassi, Lena Vogel, Tiwonge"]
    home.replace(APPROVALS, "Lena Vogel, ", "")
    home.tick(APPROVALS, "Ugo Bassi")
    home.sync()
    assert names(home) == {"Ugo Bassi", "Tiwonge"} and "Personnes/Tiwonge.md" in home.files()
    home.append("Personnes/Tiwonge.md", "Aime le thé.\n")
    home.tick(APPROVALS, "Ugo Bassi", " ")
    home.sync()
    assert names(home) == {"Tiwonge"}
    write_days(home, "Je vais envoyer le devis à Lena Vogel.")
    assert offered(home) == ["Ugo Bassi, Tiwonge"]


def test_a_refused_group_is_not_asked_again(regulars):
    regulars.delete(APPROVALS, "Ugo Bassi")
    regulars.sync()
    regulars.later(days=40)
    assert offered(regulars) == []


def test_a_first_name_gives_way_to_the_full_name_on_the_same_card(home):
    home.write("Réunions/2026-10-09 Point.md", "Présents : Ugo Bassi, Lena Vogel, Zoé Martin\n")
    home.write("Réunions/2026-10-08 Point.md", "Présents : Ugo Bassi, Lena Vogel, Zoé Martin\n")
    home.daily("Je vais envoyer le devis à Lena vendredi.")
    assert offered(home) == ["Ugo Bassi, Lena Vogel, Zoé Martin"]


def test_a_stranger_named_in_two_ways_is_offered_once(home):
    home.daily("Je vais envoyer le devis à Ugo vendredi.\n\nJe vais rendre le livre à Ugo Bassi demain.")
    assert offered(home) == ["Ugo Bassi"]
    home.daily("Il pleut.")
    assert offered(home) == ["Ugo Bassi"]


def test_strangers_met_in_one_pass_share_a_card(home):
    for name, what in (("Zoé Martin", "devis"), ("Ugo Bassi", "bail"), ("Lena Vogel", "plan")):
        home.daily(f"Je vais envoyer le {what} à {name} vendredi.")
    home.sync()
    assert offered(home) == ["Zoé Martin, Ugo Bassi, Lena Vogel"]
    home.daily("Il pleut.")
    home.sync()
    assert len(offered(home)) == 1


@pytest.mark.parametrize("written", ["Nicolas Ferand", "Nicholas Ferrand", "Nico"])
def test_a_misspelt_or_shortened_name_is_offered_as_an_alias(home, written):
    home.person("Nicolas Ferrand")
    home.daily(f"Je vais envoyer le devis à {written} vendredi.")
    home.sync()
    home.tick(APPROVALS, "devis")
    home.tick(APPROVALS, "autre nom de [[Nicolas Ferrand]]")
    home.sync()
    assert "[[Nicolas Ferrand]]" in home.line(COMMITMENTS, "devis") and names(home) == {"Nicolas Ferrand"}
    home.tick(APPROVALS, "autre nom", " ")
    home.sync()
    assert home.json("people", "get", "Nicolas Ferrand")[0]["aliases"] == []


@pytest.mark.parametrize(
    ("known", "written", "is_alias"),
    [
        (["Katherine Wu"], "Kate", True),
        (["Robert Lund"], "Bob Lund", True),
        (["Robert Lund"], "Bob Sand", False),
        (["Anne Robert"], "Bob", False),
        (["Katherine Wu", "Catherine Roy"], "Kate", False),
    ],
)
def test_a_nickname_is_offered_as_an_alias_of_the_one_person_it_fits(home, known, written, is_alias):
    for name in known:
        home.person(name)
    home.daily(f"Je vais envoyer le devis à {written} vendredi.")
    home.sync()
    assert [card["person"] for card in home.cards() if card["kind"] == "person"] == [
        known[0] if is_alias else written
    ]


def test_another_first_name_is_another_person(home):
    home.daily("Je vais envoyer le devis à Maria Lefèvre vendredi.")
    home.sync()
    assert home.line(APPROVALS, "Créer une note pour Maria Lefèvre")


def test_one_tick_makes_a_folder_people_and_unticking_takes_it_back(home):
    for name in ("Ugo Bassi", "Lena Vogel", "Zoé Martin"):
        home.write(f"Library/Profiles/{name}.md", "---\nbirthday: 1990-03-14\ncompany: Acme\n---\n")
    home.sync()
    assert [card["kind"] for card in home.cards()] == ["setup"]
    home.tick(APPROVALS, "Les notes de Library/Profiles sont-elles des personnes")
    home.sync()
    assert len(names(home)) == 3
    home.tick(APPROVALS, "Library/Profiles", " ")
    home.sync()
    assert names(home) == set()


def test_a_folder_of_attendees_is_asked_about_whatever_its_notes_hold(home):
    for name in ("Ugo", "Lena", "Tiwonge"):
        home.write(f"Crew/{name}.md", "")
    home.write("Réunions/2026-10-09 Point.md", '---\nattendees: ["[[Ugo]]", "[[Lena]]"]\n---\n')
    home.sync()
    assert [(card["kind"], card["text"]) for card in home.cards()] == [("setup", "Crew")]


def test_notes_of_people_among_other_notes_are_asked_about_and_not_created_again(home):
    for name in ("Ugo Bassi", "Lena Vogel", "Zoé Martin", "Pain Perdu", "Idées"):
        home.write(f"{name}.md", "")
    home.daily("Café avec Lena Vogel. Je vais envoyer le devis à Ugo vendredi.")
    assert offered(home) == []
    home.replace(APPROVALS, "[[Lena Vogel]], ", "")
    home.tick(APPROVALS, "des personnes : [[Ugo Bassi]]")
    home.sync()
    assert names(home) == {"Ugo Bassi"} and "[[Ugo Bassi]]" in home.line(APPROVALS, "envoyer le devis")
    write_days(home, "Il pleut.")
    home.sync()
    assert "setup" not in [card["kind"] for card in home.cards()]


def test_an_approved_folder_stays_one_when_it_is_renamed(home):
    for name in ("Ugo Bassi", "Lena Vogel"):
        home.write(f"Crew/{name}.md", f"Notes sur {name}.")
    home.sync()
    home.tick(APPROVALS, "Crew")
    home.sync()
    people = home.json("people", "list")
    assert names(home) == {"Ugo Bassi", "Lena Vogel"}
    (home.vault / "Crew").rename(home.vault / "Équipage")
    home.sync()
    assert [each["id"] for each in home.json("people", "list")] == [each["id"] for each in people]
    assert home.cards() == []


def test_a_note_renamed_while_its_card_waits_is_still_the_one_approved(home):
    home.write("Divers/Ugo Bassi.md", "Notes sur Ugo.")
    home.write("Réunions/2026-10-09 Point.md", "Participants : [[Ugo Bassi]]")
    home.sync()
    (home.vault / "Divers/Ugo Bassi.md").rename(home.vault / "Ugo Bassi.md")
    home.sync()
    home.tick(APPROVALS, "Ces notes")
    home.sync()
    assert names(home) == {"Ugo Bassi"}


@pytest.mark.parametrize(
    ("folder", "titles", "text"),
    [
        ("Lus", ("Anna Karenina", "David Copperfield"), "---\nauthor: x\n---\n"),
        ("Authors", ("Jane Austen", "Victor Hugo"), ""),
        ("Clients", ("Garage Martin", "Zendrop Orvane"), "Tel : 01 99 00 12 34"),
        ("Lieux", ("Charlotte Street", "Santa Fe"), ""),
    ],
)
def test_a_folder_of_books_authors_firms_or_places_is_not_asked_about(home, folder, titles, text):
    for title in titles:
        home.write(f"{folder}/{title}.md", text)
    home.sync()
    assert home.cards() == []
