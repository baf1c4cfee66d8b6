from datetime import timedelta
from random import Random

from obsigate.base.i18n import Catalogue
from obsigate.features.signals import Signal, records
from tests.calendars.ics import event
from tests.harness import TODAY
from tests.openai_server import OpenAIServer, completion

PARTY = event("Soirée Halloween", ";TZID=Europe/Paris:20261031T200000")


def test_a_party_lifts_the_socks_and_leaves_another_order_where_it_was(home, signals, agenda):
    assert signals.add("Commande : chaussettes Halloween", "received")["score"] == 2
    kettle = signals.add("Commande : bouilloire en inox", "received")
    agenda(PARTY)
    socks = signals.one("chaussettes")
    assert socks["score"] == 8
    assert "Soirée Halloween" in socks["reasons"][1] and "31 octobre" in socks["reasons"][1]
    assert signals.one("bouilloire") == kettle
    assert "chaussettes" in home.read(TODAY) and "bouilloire" not in home.read(TODAY)
    agenda()
    assert signals.score("chaussettes") == 2


def test_the_lift_peaks_before_the_event_and_fades_after_it(home, signals, agenda):
    agenda(PARTY)
    signals.add("Order: Halloween socks", "received")
    scores = []
    for days in (0, 18, 2, 1, 5):
        home.later(days=days)
        scores.append(signals.score("socks"))
    assert scores == [8, 9, 5.5, 3.8, 2]
    assert signals.score("Soirée") == 0


def test_ordinary_words_and_words_that_have_become_frequent_link_nothing(signals):
    signals.add("Commande pour la soirée : lampe de bureau", "received")
    signals.pipe(*({"text": f"Relevé lampe {n}", "stream": "received"} for n in range(40)))
    signals.add("Soirée au bureau autour d'une lampe, demain", "context")
    assert signals.score("Commande") == 2


def test_people_links_and_tags_link_signals(home, signals):
    home.daily("- [ ] Rendre la perceuse à [[Marie Lefèvre]]\n- [ ] Chiffrer le [[Plan B]]\n- [ ] Trier #ux")
    before = [signals.score(words) for words in ("perceuse", "Chiffrer", "Trier")]
    signals.add("Dîner chez Marie jeudi", "context")
    signals.add("Atelier [[Plan B]] #ux vendredi", "context")
    assert (before, [signals.score(words) for words in ("perceuse", "Chiffrer", "Trier")]) == (
        [3] * 3,
        [6, 9, 6],
    )


def test_what_recurs_unresolved_is_multiplied_until_it_is_settled(home, signals):
    scores = []
    for _ in range(3):
        scores.append(signals.add("La chaudière fuit encore", "received")["score"])
        home.later(days=1)
    assert scores == [2, 3, 4.5]
    signals.pipe({"text": "La chaudière fuit", "stream": "received", "done": True})
    assert max(signal["score"] for signal in signals.all("chaudière")) == 2


def what_matters(home):
    home.sync()
    return home.read(TODAY).partition(Catalogue("fr")("signals.title"))[2].partition("\n#")[0]


def test_templates_habits_and_shared_words_are_not_what_matters(home):
    for day in range(6):
        home.daily(f"<% tp.user.meteo() %>\n\nCe qui me pèse encore au carnet\n\nYoga et gainage, {day} min")
        home.daily("- [ ] Méditer encore\n- [ ] Arroser le ficus")
        home.sync()
        home.later(days=1)
    home.write("Plantes.md", "- [ ] Rempoter le ficus 📅 2026-10-19\n")
    assert what_matters(home) == ""


def test_a_task_matters_for_meeting_its_person_only_when_that_is_near(home, signals):
    home.daily("- [ ] Rendre la perceuse à [[Marie Lefèvre]]")
    signals.add("Dîner chez Marie le 24 octobre", "context")
    assert what_matters(home) == ""
    home.later(days=10)
    assert "perceuse" in what_matters(home) and "samedi 24 octobre" in what_matters(home)


def test_what_the_notes_say_goes_on_is_told_once(home):
    for text in (
        "La chaudière fuit.",
        "Chaudière fuit encore.",
        "La chaudière fuit.",
        "La chaudière fuit toujours.",
    ):
        home.later(days=1)
        home.daily(text)
    assert what_matters(home).count("4 jours") == 1


def test_terms_of_an_earlier_stemmer_still_link(home, signals):
    signals.add("Commande : citrouilles", "received")
    with home.engine() as engine, engine.read().store.transaction():
        store = engine.ws.store
        store.execute("UPDATE signals SET terms = ?", {"citrouille": "citrouilles", "=0a1b": ""})
        store.execute("UPDATE signal_terms SET term = 'citrouille' WHERE term = 'citrouil'")
        store.remember("signals:stemmer", None)
        engine.ws.unsettle()
    home.sync()
    signals.add("Concours de citrouille samedi", "context")
    assert signals.score("Commande") == 8


def test_a_wish_becomes_received_once_it_is_bought(home, signals):
    signals.add("J'aimerais une théière en fonte")
    signals.add("Envie d'un vélo en fonte")
    home.later(days=2)
    signals.add("Votre commande : théière japonaise en fonte", "received")
    assert [signals.one(words)["stream"] for words in ("J'aimerais", "vélo")] == ["received", "produced"]


def test_each_stream_has_its_retention(home, signals):
    kinds = ("capture", "order", "sleep", "music")
    signals.pipe(*({"text": f"Trace {kind}", "kind": kind} for kind in kinds))
    left = []
    for days in (7, 1, 22, 1, 152, 1, 3000):
        home.later(days=days)
        left.append(len(signals.all("Trace")))
    assert left == [4, 3, 3, 2, 2, 1, 1]
    with home.engine() as engine:
        assert engine.ws.store.execute("SELECT count(*) FROM signal_links").fetchone() == (0,)


def test_scores_kept_from_day_to_day_equal_scores_worked_out_afresh(home, signals):
    random, words = Random(3), ["citrouille", "Marie", "chaudière", "#velo", "dentiste", "passeport"]
    lines = [
        {
            "text": " ".join(random.sample(words, 2)),
            "kind": (kind := random.choice(["event", "order", "capture", "other", "sleep"])),
            "at": str(home.now + timedelta(days=random.randint(-20, 40 if kind == "event" else 0))),
        }
        for _ in range(40)
    ]
    signals.pipe(*lines)
    with home.engine() as engine, engine.read().store.transaction():
        ws = engine.ws
        for _ in range(50):
            ws.now += timedelta(days=1)
            ws.today = ws.now.date()
            records.age(ws)
            kept = ws.store[Signal].where()
            records.rescore(ws, [signal.id for signal in kept])
            assert [(s.score, s.reasons) for s in ws.store[Signal].where()] == [
                (s.score, s.reasons) for s in kept
            ]


def test_an_event_rescores_its_neighbours_only(home, signals, monkeypatch):
    signals.pipe(*({"text": text, "kind": "order"} for text in ("Citrouille", "Bouilloire", "Tournevis")))
    rescored = set()
    monkeypatch.setattr(
        records, "rescore", lambda ws, ids: rescored.update(ws.store[Signal].get(id).text for id in ids)
    )
    signals.add("Concours de citrouilles samedi", "context")
    assert rescored == {"Citrouille", "Concours de citrouilles samedi"}


def test_a_model_adds_links_once_a_night_and_cannot_invent_a_signal(home, signals):
    with OpenAIServer() as server:
        home.configure(llm={"base_url": server.url, "model": "test"})
        signals.add("Commande : cape de vampire", "received")
        signals.add("Halloween le 31 octobre", "context")
        signals.add("Nuit de 4 h", "context", "--kind", "sleep")
        signals.add("Migraine")
        assert server.requests == []

        def answer(request):
            line = {
                w: int(n)
                for n, *ws in (each.replace(".", "").split() for each in request.text.split("\n"))
                if n.isdigit()
                for w in ws
            }
            pairs = [("vampire", "Halloween", "semantic_match"), ("Nuit", "Migraine", "causal_likely")]
            links = [{"a": line[a], "b": line[b], "type": type} for a, b, type in pairs]
            return completion({"links": [*links, {"a": 1, "b": 99, "type": "semantic_match"}]})

        server.script(answer)
        home.later(days=1)
        home.sync()
        assert (signals.score("vampire"), signals.score("Migraine")) == (8, 4)
        home.later(days=1)
        home.sync()
        assert len(server.requests) == 1


def test_a_task_matters_just_before_an_event_that_shares_a_name_and_not_a_mere_word(home, signals):
    home.daily("- [ ] Facturer Alpina\n- [ ] Changer le filtre du pilotage\n- [ ] Budget à revoir")
    home.daily("- [ ] Relancer Alpina pour le bail 📅 2026-11-20")
    signals.add("Pilotage du budget Alpina le 30 octobre", "context")
    assert what_matters(home) == ""
    home.later(days=16)
    (line,) = (each for each in what_matters(home).splitlines() if each.startswith("- "))
    assert "Facturer Alpina" in line and line.endswith("le vendredi 30 octobre")


def test_a_task_copied_from_day_to_day_is_one_signal_and_ends_with_its_last_copy(home, signals):
    signals.add("Comité Alpina le 16 octobre", "context")
    for _ in range(3):
        last = home.daily("- [ ] Facturer Alpina")
        assert signals.one("Facturer")["ref"] == last
        home.later(days=1)
    assert "Facturer" in what_matters(home)
    home.daily("- [x] Facturer Alpina")
    assert (what_matters(home), signals.score("Facturer")) == ("", 0)
