"""The least that any indexer must do, as the unit of speed: python benchmarks/floor.py VAULT DATABASE

One process reads every note, loads its frontmatter with libyaml and inserts its text into FTS5, on disk.
"""

import contextlib
import sqlite3
import sys
from pathlib import Path

import yaml


def index(vault: Path, database: Path) -> None:
    with contextlib.closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "CREATE VIRTUAL TABLE words USING fts5 (path, text, tokenize = 'unicode61 remove_diacritics 2')"
        )
        for file in vault.rglob("*.md"):
            text = file.read_text(encoding="utf-8")
            if text.startswith("---\n"):
                with contextlib.suppress(yaml.YAMLError):
                    yaml.load(text[4:].partition("\n---")[0], Loader=yaml.CSafeLoader)
            db.execute("INSERT INTO words VALUES (?, ?)", (str(file.relative_to(vault)), text))


if __name__ == "__main__":
    index(Path(sys.argv[1]), Path(sys.argv[2]))
