from obsigate.features.signals.sources import MOST_NOTES


def test_signals_follow_their_note_through_edits_renames_and_deletion(home, signals):
    path = home.daily("Le cerisier est malade. Belle lumière.\n\n- [ ] Tailler la haie\n\n> Une citation")
    tree = signals.one("cerisier")
    assert (tree["stream"], tree["ref"], signals.all("citation")) == ("produced", path, [])
    home.replace(path, "Belle lumière.", "")
    home.replace(path, "[ ]", "[x]")
    assert (signals.all("lumière"), signals.score("haie")) == ([], 0)
    (home.vault / path).rename(moved := home.vault / "2026-10-12.md")
    assert signals.one("cerisier") == {**tree, "ref": "2026-10-12.md"}
    moved.unlink()
    assert signals.all("cerisier") == signals.all("haie") == []


def test_a_large_vault_gives_a_bounded_number_of_signals_and_a_new_index_changes_none(home, signals):
    for number in range(150):
        home.write(f"Notes/Sujet {number}.md", "Du texte.")
    home.write("Journal/2020-01-01.md", "Un vieux souvenir.\n\n- [ ] Repeindre le portail")
    home.sync()
    before = signals.all()
    assert 0 < len(signals.all("Sujet")) <= MOST_NOTES
    assert (len(signals.all("portail")), signals.all("souvenir")) == (1, [])
    for file in home.state.glob("index.sqlite3*"):
        file.unlink()
    assert signals.all() == before


def test_a_frozen_person_is_known_however_the_name_is_typed_and_a_namesake_is_not(home, signals):
    home.person("Lena Vogel", obsigate="frozen")
    home.person("Lena Rossi")
    hidden = ["kayak avec lena vogel", "Kayak prêté par Lena V.", "Le kayak de Mme Vogel", "Kayak : @lvogel"]
    shown = ["Kayak avec Lena Rossi", "Lena repeint son kayak"]
    home.daily("\n\n".join([*hidden, *shown]))
    assert sorted(each["text"] for each in signals.all("ayak")) == shown


def test_a_frozen_person_gives_no_signal(home, signals):
    home.person("Marie Lefèvre", obsigate="frozen")
    home.daily("Marie déménage. Karim déménage.")
    assert [signal["text"] for signal in signals.all("déménage")] == ["Karim déménage."]
