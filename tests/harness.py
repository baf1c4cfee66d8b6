"""A vault on disk, used as its owner would: by editing Markdown and typing commands."""

import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict
from datetime import datetime, timedelta
from pathlib import Path

import yaml

from obsigate.base.invocation import Options
from obsigate.cli.app import run
from obsigate.core.setup import load_setup
from obsigate.engine.engine import Engine
from obsigate.features.registry import all_features
from obsigate.operations.vault import sync

MONDAY = datetime(2026, 10, 12, 10)
APPROVALS, COMMITMENTS, PEOPLE, TASKS = (
    f"Assistant/{name}.md" for name in ("Approbations", "Engagements", "Personnes", "Tâches")
)
INBOX, INSIGHTS, TODAY, CONTROL = (
    f"Assistant/{name}.md" for name in ("Inbox", "Insights", "Aujourd'hui", "Centre de contrôle")
)


class Home:
    thorough = True

    def __init__(self, folder: Path):
        self.vault, self.state, self.config = folder / "vault", folder / "state", folder / "config.yaml"
        self.vault.mkdir(parents=True, exist_ok=True)
        self.now = MONDAY
        self.settings = {}
        self.configure(
            vault=str(self.vault), timezone="Europe/Paris", quiet_seconds=0, me={"name": "Bruno Tremblay"}
        )

    def configure(self, **settings):
        self.settings |= settings
        self.config.write_text(yaml.safe_dump(self.settings, allow_unicode=True), "utf-8")

    def later(self, **duration):
        self.now += timedelta(**duration)

    # Editing

    def write(self, path, text):
        file = self.vault / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, path):
        return (self.vault / path).read_bytes().decode()

    def append(self, path, text):
        self.write(path, (self.read(path) if (self.vault / path).exists() else "") + text)

    def daily(self, text):
        """Add a paragraph to today's daily note, and return its path."""
        self.append(path := f"Journal/{self.now.date()}.md", text + "\n\n")
        return path

    def person(self, name, **properties):
        self.write(
            f"Personnes/{name}.md",
            f"---\n{yaml.safe_dump(properties, allow_unicode=True)}---\n" if properties else "",
        )

    def replace(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{old!r} is not in:\n{text}"
        self.write(path, text.replace(old, new, 1))

    def items(self, path, words=""):
        """The lines with an id of ours that hold `words`."""
        return [line for line in self.read(path).splitlines() if "^og-" in line and words in line]

    def line(self, path, words):
        found = self.items(path, words)
        assert len(found) == 1, f"{len(found)} items hold {words!r} in:\n{self.read(path)}"
        return found[0]

    def tick(self, path, words, mark="x"):
        line = self.line(path, words)
        self.replace(path, line, re.sub(r"\[.\]", f"[{mark}]", line, count=1))

    def delete(self, path, words):
        """Delete an item with its child lines, and return them."""
        lines = re.search(re.escape(self.line(path, words)) + r"\r?\n(?:[ \t]+\S.*\n)*", self.read(path))[0]
        self.replace(path, lines, "")
        return lines

    def files(self):
        return {
            file.relative_to(self.vault).as_posix(): file.read_bytes()
            for file in self.vault.rglob("*")
            if file.is_file()
        }

    # Commands

    @property
    def arguments(self):
        return ["--config", str(self.config), "--state-dir", str(self.state), "--now", self.now.isoformat()]

    def command(self, *arguments):
        """The exit status, standard output and standard error."""
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = run([*map(str, arguments), *self.arguments])
        return status, out.getvalue(), err.getvalue()

    def json(self, *arguments, status=0):
        found, out, err = self.command(*arguments, "--json")
        assert found == status, out + err
        return json.loads(out)

    def sync(self, *flags, warnings=False):
        """One pass, checked by a second that must write nothing. Warnings fail unless they are expected."""
        assert set(flags) <= {"--tidy"}
        with self.engine() as engine:
            report = asdict(sync(engine, tidy=bool(flags)))
            assert warnings or not report["warnings"], report["warnings"]
            before = self.files()
            # The second pass must really run. A thorough one also works everything out again.
            engine.ws.drop_caches() if self.thorough else engine.ws.unsettle()
            assert engine.sync().written == []
        assert self.files() == before
        return report

    def cards(self, *flags):
        return self.json("cards", "list", *flags)

    def commitments(self, *flags):
        return self.json("commitments", "list", *flags)

    def statuses(self, listing="cards"):
        """The status of each card or commitment, by the last word of its text."""
        return {each["text"].split()[-1]: each["status"] for each in self.json(listing, "list", "--all")}

    def engine(self, features=all_features, **arguments):
        return Engine(
            load_setup(Options(config=self.config, state_dir=self.state, now=self.now)), features, **arguments
        )
