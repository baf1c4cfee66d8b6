"""Agreement with what Obsidian itself recorded for the notes of the Tasks plugin's demo vault."""

import json
import tarfile

from obsigate.vault.names import caseless, file_name, resolve_link
from obsigate.vault.note import Note
from obsigate.vault.settings import ObsidianSettings
from tests.shared_data import DATA, needs_shared_data


def line_of(entry):
    return entry["position"]["start"]["line"] + 1


@needs_shared_data
def test_every_recorded_parse_is_reproduced():
    with tarfile.open(DATA / "vaults" / "tasks-demo.tar.gz") as archive:
        paths = [member.name.removeprefix("./") for member in archive if member.isfile()]
    with tarfile.open(DATA / "vaults" / "obsidian-parses.tar.gz") as archive:
        records = [
            json.load(archive.extractfile(member)) for member in archive if member.name.endswith(".json")
        ]
    assert len(records) == 60

    def named(name):
        return [path for path in paths if caseless(file_name(path)) == name]

    for record in records:
        path, cache = record["filePath"], record["cachedMetadata"]
        note = Note(path, record["fileContents"], ObsidianSettings(global_filter="#task"))
        tasks = [(line_of(item), item["task"]) for item in cache.get("listItems", []) if "task" in item]
        headings = [(item["level"], item["heading"], line_of(item)) for item in cache.get("headings", [])]
        links = [
            (item["link"], line_of(item), kind == "embeds")
            for kind in ("links", "embeds")
            for item in cache.get(kind, [])
        ]
        assert [(task.line, task.status) for task in note.tasks] == tasks, path
        assert note.headings == headings, path
        assert note.tags == list(dict.fromkeys(tag[1:] for tag in record["getAllTags"])), path
        assert note.properties == (cache.get("frontmatter") or {}), path
        assert sorted((link.target, link.line, link.embed) for link in note.links if not link.key) == sorted(
            links
        ), path
        assert [link.target for link in note.property_links] == [
            item["link"] for item in cache.get("frontmatterLinks", [])
        ], path
        for target, resolved in record["resolveLinkToPath"].items():
            assert resolve_link(target, path, named) == resolved, (path, target)
