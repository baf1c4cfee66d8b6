"""The recipes of docs/architecture.md work as written, in a copy of the source."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from zipfile import ZipFile

from tests.harness import APPROVALS, INSIGHTS, TASKS

ROOT = Path(__file__).parents[1]


def code_under(heading):
    """The blocks of a recipe's numbered steps."""
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    section = page.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [
        dedent(code) for code in re.findall(r"^   ```\w+\n(.*?)^   ```", section, re.MULTILINE | re.DOTALL)
    ]


def insert(file, pattern, text):
    """Right after the first match."""
    changed, count = re.subn(
        pattern, lambda found: found[0] + text, file.read_text("utf-8"), count=1, flags=re.M
    )
    assert count, f"{file.name} has no {pattern}"
    file.write_text(changed, "utf-8")


def add_a_shape(source):
    cue, shape, weight = code_under("Adding a way of writing a promise")
    reader = source / "language" / "reader"
    insert(reader / "vocabulary" / "words.en.toml", r"^\[cues\]\n", cue)
    insert(reader / "claims.py", r"^(?=SHAPES\b)", shape)
    insert(reader / "claims.py", r"^SHAPES\b.*= \[", "indebted, ")
    insert(reader / "weights.toml", r"^\[any\]\n", weight)


def add_a_mail_provider(source):
    settings, provider = code_under("Adding a mail provider")
    insert(source / "base" / "settings.py", r"^(?=Source = )", settings)
    insert(source / "base" / "settings.py", r"^Source = ", "ZipSource | ")
    mail = source / "providers" / "mail"
    (mail / "zipped.py").write_text(provider, "utf-8")
    insert(mail / "sources.py", r"^from obsigate.base.settings import ", "ZipSource, ")
    insert(mail / "sources.py", r"^from obsigate.providers.mail import ", "zipped, ")
    insert(mail / "sources.py", r"^MAILBOXES\b.*= \{", "ZipSource: zipped, ")


def add_a_card_kind(source):
    kind, wording = code_under("Adding a card kind")
    tasks = source / "features" / "tasks"
    (tasks / "books.py").write_text(kind, "utf-8")
    insert(tasks / "__init__.py", r"^(?=FEATURE = )", "from obsigate.features.tasks import books\n")
    insert(tasks / "__init__.py", r"^FEATURE = Feature\(", 'books.READ, Step("books", books.propose),')
    insert(source / "base" / "i18n" / "fr" / "tasks.toml", r"\A", wording)


def add_a_detector(source):
    detector, wording = code_under("Adding a detector")
    insights = source / "features" / "insights"
    (insights / "drafts.py").write_text(detector, "utf-8")
    insert(insights / "__init__.py", r"^(?=DETECTORS = )", "from obsigate.features.insights import drafts\n")
    insert(insights / "__init__.py", r"^DETECTORS = \(", "drafts.DRAFT_MINUTES,")
    insert(source / "base" / "i18n" / "fr" / "insights.toml", r"\Z", wording)


def test_a_shape_a_mail_provider_a_card_kind_and_a_detector_can_be_added(home, tmp_path):
    source = shutil.copytree(ROOT / "obsigate", tmp_path / "copy" / "obsigate")
    for recipe in (add_a_shape, add_a_mail_provider, add_a_card_kind, add_a_detector):
        recipe(source)

    def sync():
        command = [sys.executable, "-m", "obsigate", "sync", *home.arguments]
        done = subprocess.run(command, cwd=source.parent, capture_output=True, encoding="utf-8", check=True)
        assert "! " not in done.stdout

    with ZipFile(tmp_path / "mail.zip", "w") as archive:
        for day, thing in (("12 Oct", "lease"), ("12 Jan", "brochure")):
            headers = f"From: Ann Roy <ann@example.org>\nTo: bruno@example.org\nDate: {day} 2026 08:00 +0000"
            archive.writestr(f"{thing}.eml", f"{headers}\nSubject: {thing}\n\nI will send you the {thing}.")
    home.configure(
        me={"name": "Bruno Tremblay", "emails": ["bruno@example.org"]},
        sources=[{"name": "old", "type": "zip", "path": str(tmp_path / "mail.zip"), "memory": "candidates"}],
    )
    home.person("Ann Roy")
    home.daily("I am in hock to Ann for the slides by Friday.")
    home.write("Middlemarch.md", "---\nauthor: George Eliot\n---\n#toread\n")
    home.write("Meetings/2026-10-01 Budget.md", "#draft\n")
    sync()
    assert "Je dois à [[Ann Roy]] : the slides" in home.line(APPROVALS, "slides").replace("\xa0", " ")
    assert "[[Ann Roy]] me doit" in home.line(APPROVALS, "lease")
    assert not home.items(APPROVALS, "brochure")  # older than the look-back
    home.tick(APPROVALS, "Read Middlemarch, by George Eliot")
    home.tick(INSIGHTS, "still a draft")
    sync()
    assert "Budget" in home.line(TASKS, "Finish")
    assert home.line(TASKS, "Read Middlemarch, by George Eliot").startswith("- [ ] ")
