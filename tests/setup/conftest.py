import io
import json
from contextlib import redirect_stderr, redirect_stdout

import pytest

from obsigate.cli.app import run


@pytest.fixture
def obsigate(tmp_path, monkeypatch):
    """The command with no option given, in an empty folder. Returns its JSON, or with `text` its words."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0, text=False):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            found = run([*map(str, arguments), *([] if text else ["--json"])])
        assert found == status, out.getvalue() + err.getvalue()
        return out.getvalue() + err.getvalue() if text else json.loads(out.getvalue())

    return command
