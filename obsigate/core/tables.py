"""The tables that belong to no feature, declared as a feature declares its own."""

from obsigate.core import erasures
from obsigate.core.failures import Alert
from obsigate.core.parts import Follows, Holds
from obsigate.core.workspace import FOLDER_KINDS, Feature, Workspace

FEATURE = Feature(
    Follows("note_edits.path", "saved_bytes.path", "pages.moved", bookmarks=[FOLDER_KINDS]),
    Holds(Alert, "warnings", "path message until", erasure="row"),
    Holds("bookmarks", spared=f"name = '{erasures.BOOKMARK}'"),
    Holds("pages"),
    Holds("revisions", erasure="none"),  # fingerprints, by which a stale page's lines are known to be ours
    Holds("saved_bytes", erasure="sealed", counted_as="versions"),
    Holds("recent_pages", erasure="sealed"),
    Holds("note_edits"),
    Holds("held_numbers", erasure="none"),  # They go with their owner.
    Holds("last_writes", erasure="row"),
    Holds("job_failures", erasure="row"),
)


def every_table(ws: Workspace) -> list[Holds]:
    declared = {each.name: each for each in ws.parts(Holds)}
    names = (name for name in ws.store.database.table_names() if not name.startswith(("sqlite_", "_")))
    return [declared.get(name) or Holds(name, exported_as=name) for name in names]


def lines_of_revision(ws: Workspace, token: str | None) -> set[str]:
    """The fingerprints of the lines without an id that we wrote in it."""
    query = "SELECT json_extract(content, '$.lines') FROM revisions WHERE token = ?"
    return {line for (lines,) in ws.store.rows(query, token) for line in lines.split()}


def forget_versions(ws: Workspace, block: str) -> None:
    """Delete every kept copy of a page."""
    ws.store.execute("DELETE FROM saved_bytes WHERE path = ?", ws.page_path(block))
    ws.store.execute("DELETE FROM recent_pages WHERE block = ?", block)
