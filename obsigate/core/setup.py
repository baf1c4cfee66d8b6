"""From the global options to settings and a state folder.

A fault in the settings file is reported by its line and key, never by its value, which may be a secret.
"""

import json
import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from hashlib import blake2s
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_data_path
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from obsigate.base.clock import Clock
from obsigate.base.errors import BadUsage, Problem
from obsigate.base.i18n import Catalogue, Language
from obsigate.base.invocation import Options, expanded
from obsigate.base.settings import SettingGroup, Settings, unquoted

Key = tuple[int | str, ...]

FILE_NAME = "config.yaml"

# By the words found in the YAML parser's message: the cause to report, and whether the faulty line is
# the one where the value starts, rather than the one where the parser stopped.
_SYNTAX = {
    "escape": ("backslash", False),
    "duplicate key": ("duplicate", False),
    r"'\t'": ("tab", False),
    "quoted scalar": ("quote", True),
    "flow": ("bracket", True),
    "simple key": ("colon", True),
    "block": ("indentation", False),
    "mapping values": ("indentation", False),
    "codec": ("encoding", False),
}


class WrongSettings(BadUsage):
    """Worded in the language that the faulty file asks for."""

    def message(self, language: Language) -> str:
        return super().message(language_of(Path(self.path or "")))


def language_of(config: Path) -> Language:
    """The language that a settings file asks for, even if it is not valid YAML."""
    with suppress(OSError):
        if found := re.search(rb"(?im)^(?:\xef\xbb\xbf)?language[^\w\n]+(\w+)", config.read_bytes()):
            return "fr" if found[1].lower() == b"fr" else "en"
    return "fr"


def read_values(config: Path) -> dict[str, Any]:
    if not config.exists():
        return {}
    content = b""
    try:
        content = config.read_bytes()
        values = YAML(typ="safe", pure=True).load(content)
    except (YAMLError, OSError, ValueError, RecursionError) as error:
        line, name = _syntax_fault(error, content)
        cause = getattr(error, "strerror", None) or Catalogue(language_of(config))(f"settings.syntax.{name}")
        raise WrongSettings("settings.unreadable", path=str(config), line=line, cause=cause) from None
    if not isinstance(values, dict | None):
        raise WrongSettings("settings.not_a_mapping", path=str(config))
    return {key: value for key, value in (values or {}).items() if value is not None}


def read_settings(config: Path, vault: Path) -> Settings:
    try:
        return Settings.model_validate(
            {**read_values(config), "vault": vault}, context={"folder": config.absolute().parent}
        )
    except ValidationError as wrong:
        t = Catalogue(language_of(config))
        with_lines = YAML().load(config.read_bytes())
        found = [_described(t, error, with_lines) for error in wrong.errors()]
        faults = "; ".join(text for _, text in sorted(found))
        raise WrongSettings("settings.invalid", path=str(config), faults=faults) from None


def _syntax_fault(error: Exception, content: bytes) -> tuple[int, str]:
    """Its line, and the name of its cause under `settings.syntax` in the catalogues."""
    said = " ".join(str(getattr(error, part, "")) for part in ("context", "problem", "reason"))
    name, at_start = next((known for words, known in _SYNTAX.items() if words in said), ("other", False))
    mark = getattr(error, "context_mark" if at_start else "problem_mark", None)
    if mark is None:
        position = getattr(error, "position", None)
        return (1, name) if position is None else (content.count(b"\n", 0, position) + 1, "encoding")
    # A line with no colon is read as the start of a long text, so the parser only stops at the next one.
    above = [(n, line.strip()) for n, line in enumerate(content.splitlines()[: mark.line], 1)]
    number, previous = next((each for each in reversed(above) if each[1][:1] not in b"#"), (0, b": "))
    if name in ("indentation", "other") and re.fullmatch(rb"(- )?\w+(?!: |:$)(\W(?!.*:( |$)).*)", previous):
        return number, "colon"
    return mark.line + 1, name


def _line_of(values: Any, key: Key) -> int:
    """A missing key has no line, so the line of its section is given."""
    line = 0
    with suppress(AttributeError, KeyError, TypeError):
        for name in key:
            line, values = values.lc.data[name][0], values[name]
    return line + 1


def _setting_names(section: type[SettingGroup] = SettingGroup) -> set[str]:
    return set(section.model_fields).union(*map(_setting_names, section.__subclasses__()))


def _described(t: Catalogue, error: ErrorDetails, with_lines: Any) -> tuple[int, str]:
    key, kind, fields = error["loc"], error["type"], error.get("ctx", {})
    if key[0] == "sources" and len(key) > 1:  # pydantic puts the source's type after its number
        key = (*key[:2], *key[3:], *(["type"] if kind.startswith("union_tag") else []))
    if choices := fields.get("expected") or fields.get("expected_tags"):
        kind, fields = "choice", {"choices": ", ".join(re.findall(r"'(.*?)'", choices))}
    if kind == "extra_forbidden" and (near := get_close_matches(str(key[-1]), _setting_names(), 1, 0.8)):
        kind, fields = "misplaced" if near[0] == key[-1] else "misspelt", {"name": near[0]}
    known = t.entry("settings.faults")
    name = next((name for name in (kind, kind.partition("_")[0]) if name in known), "other")
    line, cause = _line_of(with_lines, key), t(f"settings.faults.{name}", **fields)
    names = (str(name).partition(":")[0] for name in key)  # `{password:secret}` is read as one long key
    return line, t("settings.fault", line=line, key=".".join(names), cause=cause)


@dataclass(frozen=True)
class Setup:
    settings: Settings
    state: Path
    config: Path  # which need not exist
    now: datetime | None = None

    def clock(self, *, running: bool = False) -> Clock:
        return Clock(self.settings.timezone, self.now, running=running)

    def arguments(self) -> list[str]:
        """The options that find this setup again, from any folder and with any environment."""
        config = ["--config", str(self.config.absolute())] if self.config.exists() else []
        return ["--vault", str(self.settings.vault), "--state-dir", str(self.state), *config]


def usual_config() -> Path:
    return user_config_path("obsigate", appauthor=False) / FILE_NAME


def load_setup(options: Options) -> Setup:
    """The settings of `--config`, else those kept in the vault's state folder, else the usual file."""
    if options.config and (options.config.is_dir() or not options.config.exists()):
        raise BadUsage("settings.no_file", path=str(options.config))
    vault, state, config = locate(options)
    return Setup(read_settings(config, vault), state, config, options.now)


def lenient_setup(options: Options) -> Setup:
    """With the default settings if the file is wrong, for the commands that must work anyway."""
    try:
        return load_setup(options)
    except BadUsage:
        vault, state, config = locate(options)
    return Setup(Settings(vault=vault, language=language_of(config)), state, config, options.now)


def locate(options: Options) -> tuple[Path, Path, Path]:
    """The vault, its state folder and its settings file, even if the settings are wrong."""
    state = expanded(options.state_dir).resolve() if options.state_dir else None
    config = _config_of(options, state)
    vault = options.vault or vault_named_in(config)
    if vault is None:
        raise BadUsage("settings.no_vault", path=str(config))
    vault = expanded(vault).resolve()
    state = state or state_of(vault)
    if state.is_relative_to(vault):
        raise BadUsage("settings.state_in_vault", path=str(state))
    return vault, state, _config_of(options, state)


def vault_named_in(config: Path) -> Path | None:
    named = unquoted(read_values(config).get("vault"))
    return (config.parent / expanded(named)).resolve() if isinstance(named, str) else None


def _config_of(options: Options, state: Path | None) -> Path:
    if options.config:
        return options.config
    return state / FILE_NAME if state and (state / FILE_NAME).exists() else usual_config()


def write_settings(config: Path, vault: Path, language: Language, name: str | None) -> None:
    """Raises FileExistsError rather than replace a file."""
    values = {"vault": str(vault), "name": name}
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}  # JSON is YAML
    text = Catalogue(language)("start.settings_file", language=language, **quoted)
    config.parent.mkdir(0o700, parents=True, exist_ok=True)
    config.touch(0o600, exist_ok=False)
    config.write_text(text, "utf-8")


def state_of(vault: Path) -> Path:
    """A vault's state folder, found again after the vault has moved."""
    root = user_data_path("obsigate", appauthor=False) / "vaults"
    homes = {file.parent: Path(file.read_text("utf-8")) for file in sorted(root.glob("*/vault.txt"))}
    if state := next((state for state, home in homes.items() if home == vault), None):
        return state
    if not vault.is_dir():
        raise Problem("settings.vault_missing", path=str(vault))
    moved = (state for state, home in homes.items() if not home.exists() and _wrote_in(state, vault))
    name = blake2s(bytes(vault), digest_size=4).hexdigest()
    unused = (state for number in count(1) if (state := root / f"{name}-{number}") not in homes)
    state = next(moved, None) or next(unused)
    state.mkdir(0o700, parents=True, exist_ok=True)
    (state / "vault.txt").touch(0o600)
    (state / "vault.txt").write_text(str(vault), "utf-8")
    return state


def _wrote_in(state: Path, vault: Path) -> bool:
    """Whether the vault's pages carry this installation's id, which is how a moved vault is recognised."""
    address = f"{(state / 'assistant.sqlite3').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as store:
        (installation,) = store.execute("SELECT value FROM bookmarks WHERE name = 'installation'").fetchone()
        marker = f"by={installation[1:-1]} -->".encode()
        for (path,) in store.execute("SELECT path FROM pages"):
            with suppress(OSError):
                if marker in (vault / path).read_bytes():
                    return True
    return False
