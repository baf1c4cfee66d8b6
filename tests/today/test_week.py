import pytest

from obsigate.core import cards
from tests.harness import APPROVALS, COMMITMENTS, TODAY
from tests.insights.vaults import promise

WEEK = "Assistant/Semaine.md"


def groups(home):
    """{group: {part: its lines}}"""
    found = {}
    for group in home.read(WEEK).split("\n## ")[1:]:
        title, *parts = group.split("\n\n**")
        found[title.strip()] = dict(part.split("**\n", 1) for part in parts)
    return found


def test_the_week_is_grouped_by_project_then_organisation(home):
    home.person("Marie Lefèvre", org="[[Alpina]]")
    home.write(
        "Projets/Refonte.md",
        "- [x] Choisir le thème ✅ 2026-10-08\n- [x] Vieille étape ✅ 2026-09-01\n"
        "- [ ] Relire les textes 📅 2026-10-15\n- [ ] Lancer 📅 2026-12-01\n",
    )
    home.daily("- [x] Méditer\n- [ ] Payer l’eau 📅 2026-10-09")
    for text, due in (("envoyer le devis", 0), ("payer la facture", 2), ("rendre le livre", -3)):
        promise(home, text, due=due)
    promise(home, "signer le bail", direction="on_me_doit")
    promise(home, "livrer la maquette de [[Refonte]]", due=3, direction="on_me_doit", person="Karim")
    home.tick(COMMITMENTS, "devis")
    home.replace(COMMITMENTS, "2026-10-14", "2026-10-28")
    home.sync()

    found = groups(home)
    assert list(found) == ["Alpina", "[[Refonte]]", "Le reste"]
    assert "devis" in found["Alpina"]["Tenu"] and "bail" in found["Alpina"]["Plus tard ou sans date"]
    assert "en retard, prévu vendredi 9 octobre" in found["Alpina"]["A glissé"]
    assert "reporté du mercredi 14 octobre au mercredi 28 octobre" in found["Alpina"]["A glissé"]
    assert "maquette" in found["[[Refonte]]"]["À venir"] and "Relire" in found["[[Refonte]]"]["À venir"]
    assert "thème" in found["[[Refonte]]"]["Tenu"] and "eau" in found["Le reste"]["A glissé"]
    page = home.read(WEEK)
    assert not any(word in page for word in ("Vieille", "Lancer", "Méditer", "- [ ]", "- [x]", "📅"))
    waits, awaited = (line for line in page.splitlines() if line.startswith("- **"))
    assert waits.endswith("[[Marie Lefèvre]] (2)") and "Karim" in awaited and "Marie" in awaited
    # Running totals, the longest first: all three, kept and slipped, kept.
    assert '["Alpina", "Refonte", "Le reste"]' in page
    assert "  bar [3, 3, 1]\n  bar [3, 1, 1]\n  bar [1, 1, 0]\n```" in page

    home.delete(COMMITMENTS, "rendre")
    home.sync()
    assert "rendre le livre, pour [[Marie Lefèvre]]" in groups(home)["Alpina"]["Abandonné"]

    home.later(days=8)
    home.sync()
    assert "devis" not in home.read(WEEK) and "reporté" not in home.read(WEEK)


def test_a_maybe_is_listed_until_a_week_after_it_expires(home):
    home.sync()
    with home.engine() as engine, engine.change() as ws:
        origin = cards.Origin("note", home.daily("Rien."), quote="voir ça pr le toit", day=ws.today)
        cards.propose(ws, cards.draft("task", "toit", origin, maybe=True, key="toit"))
    assert "voir ça pr le toit" in groups(home)["La semaine"]["Peut-être, sans réponse"]
    home.later(days=8)
    home.sync()
    assert not home.items(APPROVALS, "[ ]") and "resté sans réponse" in home.read(WEEK)
    home.later(days=8)
    home.sync()
    assert "toit" not in home.read(WEEK) and "```" not in home.read(WEEK)


def test_a_card_that_is_due_soon_is_coming(home):
    home.daily("Je vais envoyer le devis à Marie vendredi.")
    home.sync()
    assert "[[Approbations|à approuver]]" in groups(home)["La semaine"]["À venir"]


def test_a_name_stays_text_in_the_chart(home):
    home.person("Marie Lefèvre", org='A"] `x` <b>')
    promise(home, "envoyer le devis", due=1)
    assert 'x-axis ["A x b"]' in home.read(WEEK)


def test_a_running_daemon_regroups_a_task_when_its_project_changes(home):
    home.write("Notes/Courses.md", "- [ ] Acheter des graines [[Potager]] 📅 2026-10-15\n")
    with home.engine() as engine:
        for path, text, is_grouped in (
            ("Notes/Idées.md", "Rien.", False),
            ("Projets/Potager.md", "Un carré de légumes.", True),
            ("Projets/Potager.md", "---\nstatus: terminé\n---\n", False),
            ("Projets/Potager.md", "---\nstatus: actif\n---\n", True),
        ):
            home.write(path, text)
            engine.run_pass("daemon")
            assert ("[[Potager]]" in groups(home)) == is_grouped


def test_the_page_says_that_very_late_tasks_are_left_out(home):
    home.write("Maison.md", "- [ ] Ramoner 📅 2026-07-14\n")
    home.sync()
    assert "Ramoner" in home.read(WEEK) and "90 jours" not in home.read(WEEK)
    home.later(days=1)
    home.sync()
    assert "Ramoner" not in home.read(WEEK) and "plus de 90 jours" in home.read(WEEK)


def test_a_task_that_a_note_says_is_done_is_not_late_while_its_card_waits(home):
    home.daily("- [ ] Renouveler le passeport 📅 2026-10-13")
    home.later(days=2)
    home.daily("Passeport renouvelé ce matin.")
    home.sync()
    assert "à confirmer" in home.line(TODAY, "passeport") and "à confirmer" in home.read(WEEK)
    assert "en retard" not in home.read(TODAY) + home.read(WEEK)
    home.delete(APPROVALS, "passeport")
    home.sync()
    assert "en retard" in home.line(TODAY, "passeport") and "en retard" in home.read(WEEK)


def test_a_change_is_dated_by_its_note_and_not_by_its_tick(home):
    home.person("Marie Lefèvre", obsigate="historique")
    promise(home, "envoyer le devis", due=3)
    for line in ("Le devis de Marie est reporté au 23 octobre.", "Devis envoyé à Marie."):
        home.later(days=1)
        home.daily(line)
        home.sync()
        home.later(days=2)
        home.tick(APPROVALS, "- [ ]")
        home.sync()
    history = home.read("Personnes/Marie Lefèvre.md").lower()
    assert "**mardi 13 octobre** · reporté" in history and "**vendredi 16 octobre** · tenu" in history
    assert "vendredi 16 octobre" in home.read(WEEK).partition("**Tenu**")[2]


def test_an_organisation_joins_the_one_project_named_after_it(home):
    home.person("Marie Lefèvre", org="Alpina")
    home.write("Projets/Audit Alpina.md", "- [ ] Relire les comptes 📅 2026-10-15\n")
    promise(home, "envoyer le devis", due=2)
    home.sync()
    assert list(groups(home)) == ["[[Audit Alpina]] · Alpina"]
    home.write("Projets/Site Alpina.md", "- [ ] Choisir le thème 📅 2026-10-15\n")
    home.sync()
    assert list(groups(home)) == ["Alpina", "[[Audit Alpina]]", "[[Site Alpina]]"]


@pytest.mark.parametrize("how", ["on Today", "by a card"])
def test_a_task_that_was_ticked_for_me_is_kept_on_that_day(home, how):
    home.write("Maison.md", "- [ ] Payer la taxe foncière 📅 2026-09-20\n")
    home.sync()
    if how == "on Today":
        home.tick(TODAY, "taxe")
    else:
        home.daily("- taxe foncière payée")
        home.sync()
        home.json("cards", "approve", home.cards()[0]["id"])
    home.sync()
    assert "Payer la taxe foncière ([[Maison]]) — *fait lundi 12 octobre*" in home.read(WEEK)


def test_an_undated_task_that_is_carried_over_is_listed_and_a_habit_is_not(home):
    for day in (10, 11, 12):
        home.write(f"Journal/2026-10-{day}.md", "- [ ] Réparer le portail\n- [ ] Lire 20 pages\n")
    home.sync()
    assert "Réparer le portail ([[2026-10-12]]) — *depuis samedi 10 octobre*" in home.read(WEEK)
    assert "20 pages" not in home.read(WEEK)
