"""The command as a terminal, a pipe or a service manager starts it."""

import json
import os
import subprocess
import sys

import click
import pytest

from obsigate.cli.app import app, run
from tests.daemon import log_of
from tests.harness import INBOX, TODAY


def piping(home, data, *arguments):
    """Under the code page that Windows gives a pipe."""
    command = [sys.executable, "-m", "obsigate", *home.arguments, *arguments]
    return subprocess.run(
        command, input=data, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )


def test_help_groups_the_commands_and_describes_each_in_full(obsigate):
    groups = {(): app} | {
        (name,): each for name, each in app.commands.items() if isinstance(each, click.Group)
    }
    for line, group in groups.items():
        shown = " ".join(obsigate(*line, "--help", text=True).split())
        for name, command in group.commands.items():
            assert command.help and f" {name} {command.help}" in shown
    assert "Set up and run:\n  demo " in obsigate(text=True) and "Every day:\n  brief " in obsigate(text=True)


def test_a_group_alone_shows_its_commands(obsigate):
    assert "approve" in obsigate("cards", status=2, text=True)
    assert obsigate("cards", status=2)["error"]["code"] == "usage"


def test_piped_text_is_utf8_whatever_the_code_page(home):
    assert piping(home, "\ufeffIdée d’Hélène\r\n".encode(), "capture", "-").returncode == 0
    refused = piping(home, "Café crème".encode("cp850"), "capture", "-")
    assert refused.returncode == 2 and b"UTF-8" in refused.stderr
    assert "- Idée d’Hélène" in home.read(INBOX) and "Caf" not in home.read(INBOX)


@pytest.mark.parametrize("written", [os.path.normpath(TODAY), TODAY.lower(), "Aujourd'hui", "absolute"])
def test_a_note_is_named_as_the_system_or_a_link_would(home, written):
    home.sync()
    home.later(days=1)
    home.sync()
    versions = home.json("history", "list", home.vault / TODAY if written == "absolute" else written)
    assert {each["path"] for each in versions} == {TODAY}


def test_a_service_that_cannot_start_says_why_in_its_log(home):
    home.configure(language="en", tidy="sometimes")
    ended = subprocess.run(
        [sys.executable, "-m", "obsigate.cli.background", *home.arguments], capture_output=True
    )
    assert ended.returncode == 2
    assert log_of(home).count("tidy") == 1


def test_a_service_that_crashes_leaves_the_traceback_in_its_log(home):
    broken = "import sys; sys.modules['watchdog'] = None; from obsigate.cli.background import main"
    subprocess.run([sys.executable, "-c", f"{broken}; main({home.arguments})"], capture_output=True)
    assert "Traceback" in log_of(home) and "watchdog" in log_of(home)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (["people", "get", "Zo\udce9"], "argument_not_utf8"),
        (["commitments", "add", "relire", "--person", "Zo\udce9"], "argument_not_utf8"),
        (["people", "add", "???"], "empty_text"),
        (["brief", "--now", "9999-12-31T23:00"], "usage"),
        (["status", "--config", "."], "no_file"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(home, capsys, line, code):
    assert run([*home.arguments, *line, "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["error"]["code"] == code


def test_a_list_says_in_words_who_owes_whom(home):
    home.configure(language="en")
    home.json("commitments", "add", "the lease", "--person", "Ann Roy", "--direction", "on_me_doit")
    assert "owed by  Ann Roy  the lease" in home.command("commitments", "list")[1]


@pytest.mark.parametrize("name", ["moi", "Bruno Tremblay"])
def test_a_commitment_to_oneself_is_refused(home, name):
    refusal = home.json("commitments", "add", "ranger la cave", "--person", name, status=2)
    assert refusal["error"]["code"] == "owed_to_myself" and home.commitments() == []


def test_a_blank_alias_is_not_kept(home):
    (person,) = home.json("people", "add", "Ann Roy", "--alias", "", "--alias", " Annie ")
    assert person["aliases"] == ["Annie"]
