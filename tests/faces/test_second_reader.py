import asyncio
import json
import os
import re
import tomllib
from pathlib import Path

import frontmatter
from mcp import Client, StdioServerParameters

from obsigate.cli.servers import CLIENT_FILES, SKILL
from tests.clients import call_tools, chat
from tests.harness import APPROVALS

RIDDLE = "Chez Marie le zinzin du grenier sera là jeudi"  # No rule takes it for a promise.


def propose(note, quote=RIDDLE, **claim):
    given = {"act": "promise", "what": "le zinzin du grenier", "who": "me", "to": "Marie"} | claim
    return "finding_propose", {"note": note, "quote": quote, **given}


def lines(home, **arguments):
    return call_tools(home, ("lines_without_card", arguments))[0].structured_content["items"]


def test_only_recent_lines_with_a_person_or_a_date_and_no_card_are_listed(asked):
    asked.person("Paul Roux", obsigate="frozen")
    asked.write("Journal/2026-09-01.md", "Marie était là.\n")
    for text in (RIDDLE, "Il pleut.", "Paul était là.", "- [ ] Karim, demain", "Karim a le 06 39 98 71 42."):
        note = asked.daily(text)
    found = lines(asked)
    assert [each["text"] for each in found] == [RIDDLE, "Karim a le •••."]
    assert (found[0]["note"], found[0]["day"], found[0]["people"]) == (note, "2026-10-12", ["Marie"])
    assert len(lines(asked, days=60)) == 3


def test_a_finding_is_one_card_that_only_a_tick_records(home):
    note = home.daily(RIDDLE)
    first, again = (
        each.structured_content["result"] for each in call_tools(home, propose(note), propose(note))
    )
    assert first == again and home.commitments() == [] and lines(home) == []
    (card,) = home.cards()
    assert (card["kind"], card["person"], card["due"]) == ("commitment", "Marie Lefèvre", "2026-10-15")
    assert "[[2026-10-12]]" in home.read(APPROVALS)
    home.tick(APPROVALS, "zinzin")
    home.sync()
    assert [(each["direction"], each["source_ref"]) for each in home.commitments()] == [("je_dois", note)]


def test_where_the_assistant_contradicts_the_rules_their_card_stays_and_its_own_is_a_maybe(home):
    line = "Je vais envoyer le devis à Karim demain."
    claim = propose(home.daily(line), line, what="envoyer le devis", who="Karim", to="me")
    call_tools(home, claim, claim)
    home.sync()
    assert [(card["kind"], card["direction"]) for card in home.cards()] == [
        ("commitment", "je_dois"),
        ("maybe", "on_me_doit"),
    ]


def test_what_the_note_does_not_say_is_refused_with_the_reason(home):
    home.person("Paul Roux", obsigate="frozen")
    home.write(".private/secret.md", RIDDLE)
    for text in ("Je ne rendrai pas la scie à Karim.", "Paul, le bidule, demain", RIDDLE):
        note = home.daily(text)
    refusals = {
        "Ces mots": propose(note, "je paierai mille euros"),
        "« to »": propose(note, to="Karim"),
        "« who »": propose(note, who="Zoé", to="me"),
        "le nie": propose(note, "la scie à Karim", what="la scie", to="Karim"),
        "gelée": propose(note, "le bidule", what="le bidule", to="Paul"),
        "Aucune note": propose(".private/secret.md"),
    }
    for cause, result in zip(refusals, call_tools(home, *refusals.values()), strict=True):
        assert result.is_error and cause in result.content[0].text
    assert home.cards() == []


def test_invented_words_give_way_to_the_notes_and_the_card_goes_with_its_line(home):
    note = home.daily(RIDDLE)
    call_tools(home, propose(note, what="payer 500 euros"))
    (card,) = home.cards()
    assert card["kind"] == "maybe" and "500" not in card["text"]
    home.write(note, "Rien.\n")
    home.sync()
    assert home.cards() == []


def test_a_change_needs_a_later_quote_and_a_tick(owing):
    ids = {each["text"].split()[-1]: each["id"] for each in owing.commitments()}
    owing.write("Journal/2026-10-01.md", "Le zinzin, affaire classée.\n")
    owing.later(days=1)
    note = owing.daily("Le zinzin, affaire classée.")
    change = {"id": ids["devis"], "act": "done", "quote": "affaire classée"}
    older, invented, good = call_tools(
        owing,
        ("change_propose", change | {"note": "Journal/2026-10-01.md"}),
        ("change_propose", change | {"note": note, "quote": "devis envoyé"}),
        ("change_propose", change | {"note": note}),
    )
    assert (older.is_error, invented.is_error, good.is_error) == (True, True, False)
    assert owing.statuses("commitments")["devis"] == "open" and "affaire classée" in owing.read(APPROVALS)
    owing.tick(APPROVALS, good.structured_content["id"])
    owing.sync()
    assert owing.statuses("commitments")["devis"] == "done"


def test_the_ledger_is_asked_in_words(owing):
    (result,) = call_tools(owing, ("ask", {"question": "Que me doit Karim ?"}))
    assert ["contrat" in each["text"] for each in result.structured_content["citations"]] == [True]


def test_each_printed_configuration_names_a_server_that_starts(home, tmp_path):
    printed = {client: home.command("mcp-config", client)[1] for client in CLIENT_FILES}
    server = tomllib.loads(printed.pop("codex"))["mcp_servers"]["obsigate"]
    assert json.loads(printed.pop("vscode"))["servers"]["obsigate"] == {"type": "stdio", **server}
    assert all(json.loads(each)["mcpServers"]["obsigate"] == server for each in printed.values())

    async def people():
        environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
        async with Client(StdioServerParameters(**server, env=environment, cwd=tmp_path)) as client:
            return (await client.call_tool("people_list", {})).structured_content["total"]

    assert asyncio.run(people()) == 2


def test_the_skill_names_real_tools_and_its_example_works(home):
    skill = frontmatter.load(SKILL / "SKILL.md")
    assert skill["name"] == SKILL.name and 0 < len(skill["description"]) <= 1024
    line, path = re.search(r'For the line "(.*)" in `(.*)`', skill.content).groups()
    home.person("Helen Park")
    home.write(path, line)

    async def conversation(client):
        example = json.loads(re.search(r"```json\n(.*)\n", skill.content)[1])
        return (await client.list_tools()).tools, await client.call_tool("finding_propose", example)

    tools, result = chat(home, conversation)
    named = set(re.findall(r"`([a-z]+_[a-z_]+)`", skill.content)) - {"from_ledger", "next_offset"}
    assert named <= {tool.name for tool in tools}
    card = result.structured_content["result"][0]
    assert (card["direction"], card["person"], card["due"]) == ("je_dois", "Helen Park", "2026-10-16")
    home.append(path, "\n")
    home.sync()
    assert [(each["kind"], each["direction"]) for each in home.cards()] == [("commitment", "je_dois")]
