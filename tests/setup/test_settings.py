from datetime import time
from pathlib import Path

import pytest

from obsigate.base.settings import Settings

IMAP = {"type": "imap", "name": "mail", "host": "localhost", "username": "me", "password_env": "SECRET"}


def test_settings_are_taken_as_they_are_meant():
    written = {
        "vault": "~/Notes",
        "language": "EN",
        "me": {"emails": "b@example.org"},
        "api": {"enabled": "Yes", "port": "8080"},
        "notifications": {"quiet_from": "21h30", "briefing": None},
        "sources": [IMAP | {"folders": "INBOX", "memory": False}],
    }
    settings = Settings.model_validate(written)
    assert (settings.vault, settings.language) == (Path.home() / "Notes", "en")
    assert settings.me.emails == ("b@example.org",)
    assert (settings.api.enabled, settings.api.port) == (True, 8080)
    assert (settings.notifications.quiet_from, settings.notifications.briefing) == (time(21, 30), None)
    assert (settings.sources[0].folders, settings.sources[0].memory) == (("INBOX",), "off")


@pytest.mark.parametrize(
    ("wrong", "faults"),
    [
        (
            {"langage": "hunter2", "tidy": "hunter2"},
            ["langage: unknown key", "tidy: must be one of safe, daily"],
        ),
        ({"llm": {"base_url": "hunter2"}}, ["llm.model: required", "llm.base_url: "]),
        ({"costs": {"prices": {"small": {"input": -1}}}}, ["costs.prices.small.input: "]),
        ({"api": {"enabled": "hunter2", "port": "hunter2"}}, ["api.enabled: ", "api.port: "]),
        ({"sources": [IMAP, {"type": "hunter2"}]}, ["sources.1.type: must be one of imap, mailbox"]),
        ({"sources": [IMAP | {"username": "hunter2\n"}]}, ["sources.0.username: "]),
        ({"sources": [IMAP | {"token_env": "hunter2"}]}, ["sources.0: set exactly one of"]),
        ({"sources": [IMAP | {"password:hunter2": None}]}, ["sources.0.password: unknown key"]),
        ({"sources": [IMAP, IMAP]}, ["sources: two sources have the same name"]),
    ],
)
def test_each_fault_is_told_by_its_key_and_without_its_value(home, wrong, faults):
    home.configure(language="en", **wrong)
    status, _, told = home.command("status")
    assert status == 2 and str(home.config) in told and "hunter2" not in told
    assert [fault for fault in faults if fault not in told] == []


def test_a_missing_vault_setting_is_told_in_the_language_of_the_file(home):
    home.config.write_text("language: fr\n")
    assert "Aucun" in home.command("status")[2]


def test_the_home_of_an_unknown_user_is_a_missing_folder(home):
    home.configure(vault="~nobody-at-all/Notes")
    assert "~nobody-at-all" in home.json("sync", status=1)["error"]["message"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("me:\n  name: Bruno\n\n  alias: [B]\n", "ligne 4, me.alias", "réglage inconnu"),
        ("language: EN\n# A model\nllm:\n  api_key_env: KEY\n", "line 3, llm.model", "required"),
        ("transcription:\n  language: en\n", "ligne 1, transcription.provider", "obligatoire"),
        ("\ufefflanguage: en\r\n\r\ntidy: no\r\n", "line 3, tidy", "one of safe, daily"),
        ("language: en\nllm:\n  model: m\n  base-url: x\n", "line 4", "perhaps for `base_url`"),
        ("me:\n  name: Bruno\nemails: [b@example.org]\n", "ligne 3, emails", "vérifiez son retrait"),
        ("api:\n  port: 70000\n", "ligne 2, api.port", "doit valoir au plus 65535"),
        (
            "sources:\n- {name: a, type: ics, path: a}\n- name: b\n  type: ics\n  pat: b\n",
            "ligne 5, sources.1.pat",
            "inconnu",
        ),
        ('folder: "Assistant\ntidy: safe\nquiet_seconds: 3\n', "ligne 1", "un guillemet"),
        ("language: en\nme:\n  aliases: [B\n  name: Bruno\ntidy: safe\n", "line 3", "a bracket"),
        ("language: en\ntidy safe\n\nfolder: A\n", "line 2", "a colon"),
        ("language: en\nme:\n  name Bruno\n  # more\n  aliases: []\n", "line 3", "a colon"),
        ("language:en\nfolder: A\n", "line 1", "a colon"),
        ("language: en\nfolder: A\n  tidy: safe\n", "line 3", "check the indentation"),
        ("language: en\nme:\n\tname: B\n", "line 3", "indent with spaces"),
        ('language: en\nfolder: "C:\\Users"\n', "line 2", "a backslash"),
        ("language: en\nfolder: A\nfolder: B\n", "line 3", "this setting is given twice"),
        ("language: en\n\nfolder: R\udce9unions\n", "line 3", "save the file as UTF-8"),
    ],
)
def test_a_fault_is_told_by_its_line_in_the_language_of_the_file(home, text, line, cause):
    home.config.write_bytes(text.encode(errors="surrogateescape"))
    status, _, error = home.command("status", "--vault", str(home.vault))
    assert status == 2 and line in error and cause in error


def test_a_key_left_blank_takes_its_default(home):
    blanks = "recognition:\n  person:\n    # prefix: x\nnotifications:\n  briefing:\n  per_day:\n"
    home.config.write_text(f"vault: {home.vault.name}\n{blanks}", "utf-8")
    with home.engine() as engine:
        settings = engine.ws.settings
    assert "Personnes" in settings.recognition.person.folders
    assert (settings.notifications.per_day, settings.notifications.briefing) == (3, None)


def test_a_file_typed_in_a_word_processor_is_read_as_meant(home):
    home.config.write_text(
        f"vault: “{home.vault.name}”\nfolder: Re\u0301gie\nnotifications: {{briefing: “07:30”}}\n"
        "me:\n  name: « Bruno Tremblay »\n  aliases: [‘BT’]\n  emails: b@example.org, bt@example.com\n"
        "recognition:\n  exclude: Old, sorted/\n",
        "utf-8",
    )
    with home.engine() as engine:
        settings = engine.ws.settings
    assert (settings.folder, settings.notifications.briefing) == ("Régie", time(7, 30))
    assert (settings.me.name, settings.me.aliases) == ("Bruno Tremblay", ("BT",))
    assert settings.me.emails == ("b@example.org", "bt@example.com")
    assert settings.recognition.exclude == ("Old, sorted/",)


def test_a_source_beside_the_settings_file_is_found_from_any_folder(home):
    home.config.with_name("beside.ics").write_text("BEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n")
    home.configure(sources=[{"name": "agenda", "type": "ics", "path": "beside.ics"}])
    assert home.json("sync")["warnings"] == []


@pytest.mark.parametrize("due", ["2026‑10‑16", "16‑10‑2026", "2026-10-15T23:30:00Z"])
def test_a_day_may_have_typographic_hyphens_or_be_a_time_in_another_zone(home, due):
    home.configure(timezone="Europe/Paris")
    (added,) = home.json("commitments", "add", "relire", "--person", "Zoé", "--due", due)
    assert added["due"] == "2026-10-16"
