"""Public test data lives beside the repository and is never copied into it."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"

needs_shared_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the public test data (../shared/data) is absent"
)
