import pytest
from pydantic import BaseModel

from obsigate.base.settings import Price
from obsigate.core.parts import Step
from obsigate.core.workspace import Feature
from obsigate.features import models
from obsigate.features.models.costs import cost_of
from obsigate.features.models.history import Journal
from obsigate.features.registry import all_features
from obsigate.language.fingerprints import NameList, fingerprint
from tests.openai_server import OpenAIServer, Reply, completion, failure

PRICE = {"input": 100, "output": 1000}  # 0.20 for the server's usual call


class Word(BaseModel):
    word: str


@pytest.fixture
def server(home):
    with OpenAIServer() as server:
        server.script(completion({"word": "oui"}))
        home.configure(llm={"base_url": server.url, "model": "test", "timeout_seconds": 0.3})
        yield server


def ask(home, text="Bonjour"):
    """One sync with a feature that has a question. Returns what its `done` was given."""
    answers = []

    def step(ws):
        if not answers:
            work = lambda model: model.ask("Réponds.", text, Word).word  # noqa: E731
            models.ask_model(ws, "ask", None, work, lambda ws, answer: answers.append(answer))

    with home.engine(lambda: [*all_features(), Feature(Step("test", step))]) as engine:
        engine.ws.store.remember("settled", None)
        engine.sync()
    return answers


def test_a_call_is_a_priced_run_with_a_masked_journal(home, server):
    home.configure(costs={"prices": {"test": PRICE}})
    assert ask(home, "marie@example.org, dossier 123456789, le 2026-10-16") == ["oui"]
    (run,) = home.json("runs", "list")
    assert (run["status"], run["cost"], run["usage"]) == ("ok", 0.2, {"input": 1000, "output": 100})
    assert [each["event"] for each in home.json("runs", "show", run["id"])["events"]] == [
        "start",
        "call",
        "end",
    ]
    assert "•••, dossier •••, le 2026-10-16" in (home.state / "runs" / f"{run['id']}.jsonl").read_text(
        "utf-8"
    )
    assert "example.org" not in server.requests[0].text
    assert "0,20" in home.command("runs", "list")[1]


def test_an_unknown_price_is_never_zero(home, server):
    ask(home)
    assert home.json("runs", "list")[0]["cost"] is None
    assert "1 exécution, coût inconnu" in home.command("runs", "list")[1]


@pytest.mark.parametrize(
    ("usage", "price", "cost"),
    [
        ({"input": 1e6, "cached_input": 1e6, "output": 1e6}, {"input": 2, "cached_input": 1, "output": 4}, 7),
        ({"cached_input": 1e6}, {"input": 2}, 2),
        ({"audio_input": 1e6, "output": 1e6, "seconds": 60}, {"audio_input": 3, "output": 4, "minute": 9}, 7),
        ({"audio_input": 1e6, "seconds": 30}, {"minute": 2}, 1),
        ({"audio_input": 1e6, "input": 5}, {"input": 2}, None),
        ({}, {"input": 2, "output": 4}, None),
        ({}, {"input": 0, "output": 0}, 0),
        ({"input": 5}, {}, None),
    ],
)
def test_cost_by_modality(usage, price, cost):
    assert cost_of(usage, Price(**price)) == cost


def test_the_cap_stops_paid_calls_until_next_month_even_if_runs_are_erased(home, server):
    home.configure(costs={"prices": {"test": PRICE}, "monthly_cap": 0.3})
    assert [ask(home), ask(home), ask(home)] == [["oui"], ["oui"], []]
    assert "plafond mensuel" in home.sync(warnings=True)["warnings"][0]["message"]
    assert home.json("erase", "runs", "--yes")["removed"]["runs"] == 2
    assert (ask(home), home.json("runs", "list"), list(home.state.rglob("*.jsonl"))) == ([], [], [])
    home.later(days=20)
    assert ask(home) == ["oui"]


def test_the_cap_holds_without_a_price_and_without_usage_reports(home, server):
    home.configure(costs={"monthly_cap": 0.001})
    assert ask(home) == []
    assert "costs.prices" in home.sync(warnings=True)["warnings"][0]["message"]
    home.configure(costs={"prices": {"test": PRICE}, "monthly_cap": 0.001})
    server.script(completion({"word": "oui"}, usage=None))
    assert [ask(home), ask(home)] == [["oui"], []]


def test_a_free_failure_is_retried_later(home, server):
    server.script(failure(429), completion({"word": "oui"}))
    assert [ask(home), ask(home), len(server.requests)] == [[], [], 1]
    home.later(minutes=2)
    assert ask(home) == ["oui"]
    assert [run["status"] for run in home.json("runs", "list")] == ["ok", "failed"]


@pytest.mark.parametrize("reply", [completion("pas du JSON"), Reply(hangs=True)])
def test_a_failure_that_may_be_billed_is_final(home, server, reply):
    server.script(reply)
    assert ask(home) == [None]
    (run,) = home.json("runs", "list")
    assert (run["status"], run["cost"], bool(run["error"])) == ("failed", None, True)


def test_frozen_people_are_never_sent(home, server):
    home.person("Anne O'Neil", obsigate="frozen", aliases=["Nanou"])
    secret = ["Le dossier d’anne", "O’Neil's file", "Vu [[Nanou]]", "[elle](Anne%20O'Neil.md)"]
    ask(home, "\n".join([*secret, "Une année avec Marie"]))
    assert server.requests[0].json["messages"][1]["content"] == "Une année avec Marie"


def test_names_in_other_scripts():
    names = NameList.in_any_case(map(fingerprint, ["Ольга", "田中"]))
    assert [names.is_in(text) for text in ("vu Olga", "明日田中さんに", "vu Marie")] == [
        True,
        True,
        False,
    ]


def test_what_a_crash_left_is_counted_and_old_runs_go(home):
    with home.engine() as engine:
        journal = Journal(engine.ws)
        journal.write("start", kind="ask", ref=None)
        journal.write("call", usage={"input": 5}, cost=1.5, charged=1.5)
    with journal.file.open("a") as file:
        file.write('{"at": "2026')
    home.later(days=1)
    home.sync()
    assert [(run["status"], run["cost"]) for run in home.json("runs", "list")] == [("interrupted", 1.5)]
    home.later(days=91)
    home.sync()
    assert home.json("runs", "show", journal.id, status=1)["error"]["code"] == "unknown_run"
    assert not journal.file.exists()


def test_erasing_a_person_takes_only_their_runs(home):
    with home.engine() as engine, engine.change() as ws:
        models.record(ws, "prep", "Point Marie Lefèvre.md", people=1)
        kept = models.record(ws, "prep", "Budget.md", people=2)
    assert home.json("erase", "person", "Marie", "--yes")["removed"]["runs"] == 1
    assert [(run["id"], run["counts"]) for run in home.json("runs", "list")] == [(kept, {"people": 2})]
