import re

import pytest

from tests.harness import APPROVALS, TODAY

MEETING = "Réunions/2026-10-13 Point Atlas.md"
PREP = "Assistant/Réunions/2026-10-13 Point Atlas - préparation.md"
NOTE = (
    '---\nparticipants: ["[[Marie Lefèvre]]", Paul Inconnu, moi]\nprojet: "[[Atlas]]"\n---\n![[Devis.pdf]]\n'
)


@pytest.fixture
def atlas(home):
    home.person("Marie Lefèvre", org="[[Acme]]", role="Acheteuse", email="marie@example.org")
    home.write("Acme.md", "")
    home.write("Devis.pdf", b"%PDF")
    home.write("Projets/Atlas.md", "- [ ] Choisir l'hébergeur\n- [x] Réserver le domaine\n")
    home.write(
        "Journal/2026-10-08.md",
        "Déjeuner avec Marie, 06 12 34 56 78, ravie du prototype.\n\nAcme a changé de directeur.\n",
    )
    home.write(
        "Réunions/2026-10-06 Point Atlas.md",
        "## Participants\n- Marie\n\n## Ordre du jour\n- Budget\n- Planning\n\n## Notes\n"
        "- Le prototype tourne sur trois sites.\n- Décision : on garde le logo bleu.\n",
    )
    home.write(MEETING, NOTE)
    return home


def test_a_prep_note_holds_all_that_is_known_each_line_with_its_source(atlas):
    atlas.daily("Je vais envoyer le devis à Marie vendredi.")
    atlas.json("meetings", "minutes", "2026-10-06 Point Atlas")
    atlas.tick(APPROVALS, "envoyer le devis")
    atlas.tick(APPROVALS, "Décision :")
    atlas.sync()
    prep = atlas.read(PREP)
    for expected in (
        "- [[Marie Lefèvre]] · Acheteuse · [[Acme]]",
        "ravie du prototype. » ([[2026-10-08]])",
        "- Paul Inconnu : personne inconnue",
        "envoyer le devis, pour le vendredi 2026-10-16 ([[2026-10-12]])",
        "Décision : on garde le logo bleu",
        "Acme a changé de directeur",
        "- Budget ([[2026-10-06 Point Atlas]])",
        "- Choisir l'hébergeur ([[Atlas]])",
        "[[Devis.pdf]]",
    ):
        assert expected in prep
    assert all("[[" in line for line in prep.splitlines() if line.lstrip().startswith("- "))
    assert not re.search(r"Réserver le domaine|example\.org|56 78|\[ \]|moi :", prep)
    assert atlas.read(MEETING) == NOTE


def test_it_is_current_until_the_meeting_then_frozen(atlas):
    atlas.write(MEETING, NOTE.replace("projet:", 'heure: "14:00"\nprojet:'))
    atlas.sync()
    atlas.later(days=1)
    atlas.append("Projets/Atlas.md", "- [ ] Relire le contrat\n")
    atlas.sync()
    before = atlas.read(PREP)
    assert "Relire le contrat" in before
    atlas.later(hours=5)
    atlas.append("Projets/Atlas.md", "- [ ] Payer la facture\n")
    atlas.sync()
    assert atlas.read(PREP) == before


def test_only_today_and_tomorrow_are_prepared_unasked(home):
    for day in (11, 12, 13, 14):
        home.write(f"Réunions/2026-10-{day} Point.md", "Participants : Marie et Karim\n")
    home.sync()
    assert [path[19:29] for path in sorted(home.files()) if "préparation" in path] == [
        "2026-10-12",
        "2026-10-13",
    ]
    prep = home.read(home.json("meetings", "prepare", "2026-10-14 Point")["path"])
    assert "[[Marie Lefèvre]]" in prep and "[[Karim Haddad]]" in prep
    home.sync()


def test_a_renamed_meeting_keeps_its_prep_and_the_users_words(atlas):
    atlas.sync()
    atlas.append(PREP, "\nMa question.\n")
    (atlas.vault / MEETING).rename(atlas.vault / "Réunions/2026-10-13 Revue.md")
    atlas.sync()
    assert [path for path in atlas.files() if "préparation" in path] == [PREP]
    assert "[[2026-10-13 Revue]]" in atlas.read(PREP) and atlas.read(PREP).endswith("Ma question.\n")


def test_a_note_reused_for_the_next_meeting_gets_a_new_prep(home):
    home.write("Réunions/Hebdo.md", "---\ndate: 2026-10-12\n---\n")
    home.sync()
    first = home.read("Assistant/Réunions/Hebdo - préparation.md")
    home.later(days=7)
    home.replace("Réunions/Hebdo.md", "10-12", "10-19")
    home.sync()
    assert home.read("Assistant/Réunions/Hebdo - préparation.md") == first
    assert "19 octobre" in home.read("Assistant/Réunions/Hebdo 2026-10-19 - préparation.md")


def test_nothing_is_guessed_about_a_namesake_or_a_frozen_person(home):
    home.person("Marie Curie")
    home.person("Karim Haddad", obsigate="frozen", role="Juriste")
    home.daily("Vu Karim Haddad et Marie Curie au salon.")
    home.write(MEETING, "**Présents** : Marie, Karim (juridique)\n")
    home.sync()
    prep = home.read(PREP)
    assert "peut désigner [[Marie Curie]], [[Marie Lefèvre]]" in prep
    assert "[[Karim Haddad]]" in prep and "salon" not in prep and "Juriste" not in prep


def event(title, *attendees, hour=14, more=()):
    lines = [f"UID:{title}", f"SUMMARY:{title}", f"DTSTART:20261013T{hour}0000", f"DTEND:20261013T{hour}3000"]
    lines += [f"ATTENDEE;CN={name}:mailto:{name.split()[0].lower()}@example.org" for name in attendees]
    return "\r\n".join(["BEGIN:VEVENT", *lines, *more, "END:VEVENT"])


def book(home, *events):
    file = home.config.with_name("a.ics")
    file.write_text("\r\n".join(["BEGIN:VCALENDAR", *events, "END:VCALENDAR", ""]), "utf-8")
    home.configure(sources=[{"name": "agenda", "type": "ics", "path": str(file)}])


def test_an_event_gives_its_agenda_and_place_and_its_title_the_person_and_project(home):
    home.write("Projets/Atlas.md", "- [ ] Choisir l'hébergeur\n")
    invitation = r"DESCRIPTION:Bonjour\,\nOrdre du jour :\n1. Budget\n2. Recette\nMerci\,\nKarim\n\n"
    invitation += "_" * 80 + r"\nRéunion Microsoft Teams\nCode secret : Zx81"
    book(home, event("Atlas avec Karim", more=["LOCATION:Salle Rhône", invitation]))
    home.sync()
    prep = home.read("Assistant/Réunions/2026-10-13 Atlas avec Karim - préparation.md")
    assert "14:00 · Salle Rhône · [[Atlas]]" in prep and "- [[Karim Haddad]]" in prep
    assert "Ordre du jour\n\n- Budget (agenda « agenda »)\n- Recette (agenda « agenda »)\n\n" in prep
    assert "Choisir l'hébergeur" in prep and "Zx81" not in prep


@pytest.mark.parametrize(
    ("title", "project"),
    [
        ("Paie avec Karim", "Refonte paie"),
        ("Site vitrine : maquettes avec Karim", "Nouveau site vitrine"),
        ("Visite du site avec Karim", None),
    ],
)
def test_a_title_may_shorten_the_name_of_its_project(home, title, project):
    for name in ("Refonte paie", "Nouveau site vitrine"):
        home.write(f"Projets/{name}.md", "")
    book(home, event(title, more=["DESCRIPTION:Ordre du jour : budget et délais"]))
    home.sync()
    (prep,) = [home.read(path) for path in home.files() if "préparation" in path]
    assert f"14:00{f' · [[{project}]]' if project else ''}\n" in prep and "- budget et délais (" in prep


def test_a_task_that_is_also_a_commitment_is_listed_once(atlas):
    atlas.json("commitments", "add", "envoyer la maquette", "--person", "Marie")
    atlas.daily("- [ ] Envoyer la maquette à Marie")
    atlas.sync()
    owed = atlas.read(PREP).split("### Ce que nous nous devons")[1].split("###")[0]
    assert owed.count("maquette") == 1


def test_a_promise_that_is_not_approved_yet_is_only_counted(atlas):
    atlas.daily("Je dois à Marie un devis pour vendredi.")
    atlas.sync()
    assert "Une carte à leur sujet attend votre réponse ([[Approbations]])" in atlas.read(PREP)


def test_the_title_of_a_note_names_its_person_and_project(home):
    home.write("Projets/Atlas.md", "")
    home.write(MEETING.replace("Point", "Karim et"), "")
    home.sync()
    prep = home.read(PREP.replace("Point", "Karim et"))
    assert "· [[Atlas]]" in prep and "- [[Karim Haddad]]" in prep


@pytest.mark.parametrize(
    "start", ["time: 3:30 PM", "heure: 15h30", "time: 15:30", "start: 2026-10-13T13:30:00.000Z"]
)
def test_the_start_is_read_in_any_spelling_and_shown_in_the_user_s_zone(home, start):
    home.write(MEETING, f"---\n{start}\n---\n")
    home.sync()
    assert "13 octobre, 15:30" in home.read(PREP)


def test_a_surname_first_is_not_taken_for_a_known_first_name(home):
    home.write(MEETING, '---\nparticipants: ["Dumas, Karim"]\n---\n')
    home.sync()
    assert "Karim Dumas : personne inconnue" in home.read(PREP)


def test_an_event_with_attendees_is_prepared_and_is_one_meeting_with_its_note(home):
    home.person("Marie Lefèvre", email="marie@example.org")
    book(home, event("Point Atlas", "Marie L", "Zoé Étrangère"), event("Dentiste", hour=10))
    home.sync()
    assert "- Zoé Étrangère : personne inconnue (agenda « agenda »)" in home.read(PREP)
    home.write("Réunions/2026-10-13 Atlas avec Marie.md", "Participants : Marie\n")
    home.sync()
    assert [path for path in home.files() if "préparation" in path] == [PREP]
    assert "[[2026-10-13 Atlas avec Marie]] · mardi 13 octobre, 14:00" in home.read(PREP)
    assert "Zoé" in home.read(PREP) and "example.org" not in home.read(PREP)
    assert len(home.json("people", "list")) == 2
    home.later(days=1)
    home.sync()
    assert home.read(TODAY).count("14:00") == 1 and "Dentiste" in home.read(TODAY)


def test_in_english(home):
    home.configure(language="en")
    home.write(
        "Meetings/2026-10-13 Review.md", "## Attendees\n- [[Marie Lefèvre]] - chair\n- You\n- Ann Other\n"
    )
    home.sync()
    prep = home.read("Assistant/Meetings/2026-10-13 Review - prep.md")
    assert "- [[Marie Lefèvre]]" in prep and "Ann Other: unknown" in prep and "You:" not in prep


def test_a_meeting_that_is_put_off_keeps_its_prep_note(home):
    home.write("Réunions/Point.md", "---\ndate: 2026-10-13\nparticipants: [Marie]\n---\n")
    home.sync()
    home.replace("Réunions/Point.md", "10-13", "10-20")
    home.sync()
    home.later(days=7)
    home.json("commitments", "add", "livrer le lot", "--person", "Marie")
    (prep,) = (path for path in home.files() if "préparation" in path)
    assert "livrer le lot" in home.read(prep)


def test_attendees_may_be_listed_by_their_addresses(atlas):
    atlas.configure(me={"name": "Bruno Tremblay", "emails": ["bt@example.org"]})
    atlas.write(MEETING, "---\nattendees: [Marie@example.org, bt@example.org, x7@example.net]\n---\n")
    atlas.sync()
    prep = atlas.read(PREP)
    assert "- [[Marie Lefèvre]]" in prep and prep.count("personne inconnue") == 1 and "@" not in prep


@pytest.mark.parametrize(
    ("path", "added", "shown"),
    [
        ("Journal/2026-10-09.md", "Marie a signé le bon de commande.", "signé le bon"),
        ("Journal/2026-10-09.md", "Acme ouvre un bureau à Lille.", "un bureau à Lille"),
        ("Journal/2026-10-08.md", "- [ ] Chiffrer [[Atlas]]", "Chiffrer"),
        ("Réunions/2026-10-06 Point Atlas.md", "## Ordre du jour\n- Recrutement", "Recrutement"),
    ],
)
def test_a_daemon_keeps_it_current(atlas, path, added, shown):
    atlas.write("Journal/2026-10-09.md", "Pluie.\n")
    with atlas.engine() as engine:
        engine.run_pass("daemon")
        atlas.append(path, f"\n{added}\n")
        engine.run_pass("daemon", [path])
    assert shown in atlas.read(PREP)
