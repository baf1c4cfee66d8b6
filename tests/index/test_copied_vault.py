from obsigate.commitments.detection import BULK


def test_promises_are_still_found_when_every_person_note_looks_new(home):
    for number in range(BULK):
        home.write(f"Personnes/Voisin {number}.md", "Aime le jardinage.")
    home.write("Personnes/Karim Haddad.md", "Aime le vélo.\n\nJe dois lui rendre sa perceuse.")
    home.sync()
    assert [(card["person"], card["direction"]) for card in home.cards()] == [("Karim Haddad", "je_dois")]
