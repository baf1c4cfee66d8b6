import re
from pathlib import Path

import obsigate

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+|\{[A-Za-z_]+\}[*+?]\+")


def test_no_pattern_repeats_a_group_possessively():
    """Python gets `(…)*+` wrong before 3.11.5, and Debian 12 has 3.11.2. Write `(?>(…)*)`."""
    package = Path(obsigate.__file__).parent
    files = [*package.rglob("*.py"), *package.rglob("*.toml")]
    assert files
    assert [file.name for file in files if POSSESSIVE_GROUP.search(file.read_text("utf-8"))] == []
