"""The permanent leak suite. Each check is also run with a guard removed, and must then find something.

One guard of each check is tried by default, and all of them with --soak.
"""

import os
import shutil
import socket
from contextlib import contextmanager

import pytest

from tests.encoder import searching_by_meaning
from tests.harness import INBOX, Home
from tests.openai_server import OpenAIServer, completion
from tests.privacy.life import NAME, PLANTED, Life, state_files, with_contacts, with_the_person
from tests.recordings import encoded, hum


def unchanged(*arguments):
    return arguments[-1]


def nothing(*arguments):
    return True


# What to switch off, and where the sentinels must then be found.
CONTACT_GUARDS = {
    "cards": ({"obsigate.core.cards.card.mask": unchanged}, "assistant.sqlite3"),
    "index": ({"obsigate.vault.index.privacy.mask": unchanged}, "index.sqlite3"),
    "signals": ({"obsigate.features.signals.records.mask": unchanged}, "assistant.sqlite3"),
    "calendar": ({"obsigate.features.calendars.agenda.mask": unchanged}, "assistant.sqlite3"),
    "transcripts": ({"obsigate.features.voice.recording.mask": unchanged}, "state/"),
    "encryption": (
        dict.fromkeys(["obsigate.store.cipher.Cipher.seal", "obsigate.store.cipher.Cipher.open"], unchanged),
        "assistant.sqlite3",
    ),
    "prompts": (
        dict.fromkeys(["obsigate.providers.model.mask", "obsigate.vault.index.privacy.mask"], unchanged),
        "prompt",
    ),
    "command errors": ({"obsigate.language.masking.mask": unchanged}, "command"),
    "http errors": ({"obsigate.server.dispatcher.mask": unchanged}, "http"),
    "mcp errors": ({"obsigate.server.mcp.mask": unchanged}, "mcp"),
}
ERASURE_GUARDS = {
    "index": ({"obsigate.vault.index.cache.Cache.forget": nothing}, "index.sqlite3"),
    "backups": ({"obsigate.features.privacy.sweep.automatic_backups": lambda ws: []}, "backups"),
    "logs": ({"obsigate.features.privacy.sweep._clear_logs": nothing}, "obsigate.log"),
    "journals": ({"obsigate.features.models.history.strings_in": lambda events: []}, "runs"),
    "sealed values": ({"obsigate.features.privacy.sweep.remove_sealed": nothing}, "opened"),
    "other tables": ({"obsigate.features.privacy.sweep._hide_names": nothing}, "assistant.sqlite3"),
    "past pages": ({"obsigate.features.privacy.notes.clear_blocks": nothing}, "page"),
    "tombstones": (
        {"obsigate.core.erasures.Erased.is_person": lambda *_: False},
        "assistant.sqlite3",
    ),
}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def tried(guards, soak):
    return list(guards.items())[: None if soak else 1]


@contextmanager
def removed(patches):
    with pytest.MonkeyPatch.context() as patch:
        for target, replacement in patches.items():
            patch.setattr(target, replacement)
        yield


def copy_of(home, folder):
    copy = Home(folder)
    copy.now = home.now
    copy.configure(**home.settings | {"vault": str(copy.vault)})
    shutil.copytree(home.vault, copy.vault, dirs_exist_ok=True)
    shutil.copytree(home.state, copy.state)
    return copy


def left_after_erasure(home):
    """First what ObsiGate shows while the notes still name her, then all of the state once they do not."""
    with home.engine() as daemon:  # An open connection keeps the write-ahead logs.
        daemon.ws.index.counts()
        report = home.json("erase", "person", NAME)  # The preview lists only what the user wrote.
        home.json("erase", "person", NAME, "--yes")
        home.sync(warnings=True)
        places = {f"page {path}": text for path, text in home.files().items() if path not in report["notes"]}
        places |= {
            "page names": str(list(places)),
            "records": str([home.cards("--all"), home.commitments("--all")]),
        }
        assert f"Personnes/{NAME}.md" in report["notes"] and INBOX in report["notes"]

        for path in report["notes"]:
            lines = home.read(path).splitlines(keepends=True)
            home.write(path, "".join(line for line in lines if not with_the_person({"": line})))
            if with_the_person({"": path}):
                (home.vault / path).unlink()
        home.sync(warnings=True)
        store = daemon.read().store
        query = " UNION ".join(
            f"SELECT sealed FROM {t}" for t in ("saved_bytes", "note_edits", "mail_threads")
        )
        places |= {f"opened {n}": store.cipher.open(each) for n, (each,) in enumerate(store.execute(query))}
        return with_the_person(places | state_files(home) | {"export": home.command("export")[1]})


def test_no_contact_detail_leaks_and_an_erased_person_leaves_no_trace(home, soak, tmp_path):
    assert with_contacts(Life(home).live()) == {}
    assert with_contacts({"": home.command("export", "--contacts")[1]})
    if os.name == "posix":
        assert [file for file in [home.state, *home.state.rglob("*")] if file.stat().st_mode & 0o077] == []

    copies = {guard: copy_of(home, tmp_path / guard) for guard, _ in tried(ERASURE_GUARDS, soak)}
    assert left_after_erasure(home) == {}
    assert any(each["person"] == "Karim Haddad" for each in home.commitments())

    unnoticed = []
    for guard, (patches, place) in tried(ERASURE_GUARDS, soak):
        with removed(patches):
            unnoticed += [] if any(place in name for name in left_after_erasure(copies[guard])) else [guard]
    assert unnoticed == []


def test_a_leak_is_seen_when_a_guard_is_removed(soak, tmp_path):
    unnoticed = []
    for guard, (patches, place) in tried(CONTACT_GUARDS, soak):

        def is_seen(said, place=place):
            return with_contacts({name: each for name, each in said.items() if place in name})

        with removed(patches):
            unnoticed += [] if is_seen(Life(Home(tmp_path / guard)).live(until=is_seen)) else [guard]
    assert unnoticed == []


def test_a_number_in_the_name_of_a_file_is_not_handed_out(home, monkeypatch):
    home.write("Journal/Appel 06 39 98 71 42/2026-10-12.md", "Je vais envoyer le devis à Marie demain.\n")
    assert home.json("export")["cards"] and not with_contacts({"": home.command("export")[1]})
    monkeypatch.setattr("obsigate.operations.privacy.mask", unchanged)
    assert with_contacts({"": home.command("export")[1]})


def test_search_by_meaning_holds_no_contact_detail_and_no_erased_person(home, monkeypatch):
    def seen():
        answers = home.command("sync")[1] + home.command("context", "voiture", "--json")[1]
        vectors = (home.state / "vectors.sqlite3").read_bytes()
        return {"answers": answers, "encoded": "\n".join(model.has_read()), "vectors": vectors}

    home.person(NAME)
    home.write("Garage.md", f"Embrayage changé, voir {PLANTED}.\nPneus prêtés par {NAME}.\n")
    home.write(f"Embrayage de {NAME}.md", "Il patine un peu.\n")
    with searching_by_meaning(home, monkeypatch) as model:
        assert not with_contacts(before := seen()) and len(with_the_person(before)) == 3
        home.json("erase", "person", NAME, "--yes")
        assert not with_the_person(seen())
        monkeypatch.setattr("obsigate.features.answers.meaning.private_text", unchanged)
        home.append("Garage.md", "\n")
        assert "encoded" in with_contacts(seen())


def connections_of_a_day(home, monkeypatch):
    """Each attempt is recorded and refused, so nothing leaves whatever the code does."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("no network")

    for name in ("connect", "connect_ex", "sendto"):
        monkeypatch.setattr(socket.socket, name, refuse)
    for name in ("getaddrinfo", "gethostbyname", "gethostbyaddr"):
        monkeypatch.setattr(socket, name, refuse)
    monkeypatch.setenv("OPENAI_API_KEY", "present-but-not-asked-for")
    home.daily("Je vais envoyer le devis à Marie demain.\n\n- [ ] Appeler Karim ⏰ 2026-10-12 10:00")
    home.write("Assistant/note.wav", encoded(hum(1)))
    home.write(INBOX, "![[note.wav]]\nQue dois-je à Marie ?\n")
    home.write("Réunions/2026-10-12 Point.md", "Karim va envoyer le budget vendredi.\n")
    assert home.command("sync")[0] == 0 and home.cards()
    for command in ("brief", "status", "export", "ask devis", "insights list", "erase people --yes"):
        home.command(*command.split())
    return attempts


def test_the_default_settings_open_no_connection(home, monkeypatch):
    assert connections_of_a_day(home, monkeypatch) == []


def test_a_connection_is_seen_when_a_setting_asks_for_one(home, monkeypatch):
    monkeypatch.setattr("time.sleep", nothing)
    with OpenAIServer() as server:
        server.script(completion({"findings": []}))
        home.configure(llm={"base_url": server.url, "model": "test"})
        assert connections_of_a_day(home, monkeypatch)


@pytest.mark.parametrize(
    "command", ["commitments add {} --person Marie", "capture {}", "people note Marie {}"]
)
def test_a_typed_reference_can_be_read_in_the_vault(home, command):
    home.person("Marie Lefèvre")
    home.json(*(part.format("check parcel 0412345678") for part in command.split()))
    home.sync()
    assert any("parcel 0412345678" in home.read(path) for path in home.files())
