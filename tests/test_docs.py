"""The manual and config.example.yaml describe the real commands and settings."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from ruamel.yaml import YAML

from obsigate.base.i18n import LANGUAGES, Catalogue
from obsigate.base.settings import SettingGroup, Settings
from obsigate.cli.app import app, run
from obsigate.features.insights import DETECTORS
from tests.daemon import wait_until

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TOP = app

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(path):
    return (ROOT / path).read_text("utf-8")


def blocks(text, language):
    return [code for name, code in FENCED.findall(text) if name == language]


def spans(text):
    return re.findall(r"`([^`]+)`", FENCED.sub("", text))


def leaves(command=TOP, path=()):
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, child in getattr(command, "commands", {}).items():
        yield from leaves(child, (*path, name))


def flags(command):
    return {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}


def is_real(line):
    """Whether the words after `obsigate` name a command, and only flags that it takes."""
    command = TOP
    words = re.sub(r"--(?:vault|config|state-dir|now) \S+", "", line).split()
    while words and hasattr(command, "commands") and re.fullmatch(r"[a-z]+", words[0]):
        if (command := command.commands.get(words.pop(0))) is None:
            return False
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", line)) <= flags(command) | flags(TOP) | {"--help"}


def command_lines(text):
    lines = [line.partition(" #")[0] for code in blocks(text, "sh") for line in code.splitlines()]
    return [line.removeprefix("obsigate ") for line in lines + spans(text) if line.startswith("obsigate ")]


def test_every_command_is_listed_with_its_flags():
    listed = spans(read("docs/commands.md"))
    for name, command in leaves():
        usages = [usage for usage in listed if f"{usage} ".startswith(f"{name} ")]
        assert any(set(re.findall(r"--[a-z-]+", usage)) == flags(command) for usage in usages), name
    assert flags(TOP) <= {usage.split()[0] for usage in listed}


def test_every_listed_command_exists():
    tables = read("docs/commands.md").partition("## Set up and run")[2]
    usages = [usage for cell in re.findall(r"^\| (`.*?) \|", tables, re.MULTILINE) for usage in spans(cell)]
    assert usages and [usage for usage in usages if not is_real(usage)] == []


@pytest.mark.parametrize("file", [*PAGES, *ROOT.glob("obsigate/base/i18n/*")], ids=lambda file: file.name)
def test_commands_that_are_quoted_exist(file):
    files = file.glob("*.toml") if file.is_dir() else [file]
    assert [line for each in files for line in command_lines(read(each)) if not is_real(line)] == []


def setting_names(annotation, section=""):
    """Each key with its top-level section."""
    if isinstance(annotation, type) and issubclass(annotation, SettingGroup):
        for name, field in annotation.model_fields.items():
            yield section or name, name
            yield from setting_names(field.annotation, section or name)
    for argument in get_args(annotation):
        yield from setting_names(argument, section)


def validated(text):
    return Settings.model_validate({"vault": "~/Notes", **YAML(typ="safe").load(text)})


def test_the_example_shows_the_defaults():
    assert validated(read("config.example.yaml")) == validated("{}")


def test_the_example_has_every_setting_and_only_real_ones():
    text = re.sub(r"^#(?=[a-z]|  )", "", read("config.example.yaml"), flags=re.MULTILINE)
    assert validated(text).insights.thresholds == {
        detector.name: detector.threshold for detector in DETECTORS
    }
    sections = {part.partition(":")[0]: part for part in re.split(r"^(?=[a-z])", text, flags=re.MULTILINE)}
    missing = [
        (section, name)
        for section, name in setting_names(Settings)
        if not re.search(rf"\b{name}:|`{name}`", sections.get(section, ""))
    ]
    assert missing == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_examples_in_a_first_settings_file_are_valid(language):
    text = Catalogue(language)("start.settings_file", vault="x", name="x", language=language)
    assert validated(re.sub(r"^# (?=[a-z]+:|  )", "", text, flags=re.MULTILINE)).transcription


def test_every_section_and_variable_is_described():
    source = "".join(read(file) for file in ROOT.glob("obsigate/**/*.py"))
    variables = set(re.findall(r'"(OBSIGATE_[A-Z_]+)"', source))
    assert {*Settings.model_fields, *variables} <= set(spans(read("docs/settings.md")))


@every_page
def test_settings_that_are_quoted_are_valid(page):
    for code in blocks(read(page), "yaml"):
        validated(code)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]+`", "", FENCED.sub("", read(page)))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_quick_start_works(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "Notes").mkdir()
    (notes / "Idea.md").write_text("A first note.")
    section = re.search(r"## Quick start\n(.*?)\n## ", read("docs/getting-started.md"), re.DOTALL)[1]
    for line in command_lines(section):
        arguments = shlex.split(line.replace("~/", ""))
        if arguments[-1] != "run":
            assert run(arguments) == 0, line
            continue
        vault = Path(arguments[1]) if "--vault" in arguments else notes
        for page in vault.glob("Assistant/T*.md"):
            page.unlink()
        with subprocess.Popen(
            [sys.executable, "-m", "obsigate", *arguments], stderr=subprocess.DEVNULL
        ) as daemon:
            try:
                wait_until(lambda vault=vault: any(vault.glob("Assistant/T*.md")))
            finally:
                daemon.terminate()
    assert (notes / "Assistant" / "Approbations.md").exists()
