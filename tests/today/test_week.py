from datetime import datetime

from tests.harness import APPROVALS, CONTROL, INSIGHTS, TODAY
from tests.insights.vaults import aged, insights, standing


def test_a_week_shows_insights_measures_them_and_notifies_only_of_the_reminder(home, listener):
    home.configure(notifications={"url": listener.url, "briefing": None})
    aged(home, "Projets/Refonte.md", "Un site plus simple.\n", 6)
    aged(home, "Projets/Jardin.md", "Des tomates.\n", 5)
    aged(home, "À faire.md", "- [ ] Peindre\n", 21)
    doings = {
        12: lambda: home.daily(
            "Je vais envoyer le devis à Marie demain.\n\n- [ ] Garage ⏰ 2026-10-14 15:00"
        ),
        13: lambda: home.tick(APPROVALS, "devis"),
        14: lambda: (home.tick(INSIGHTS, "Refonte"), home.delete(INSIGHTS, "Jardin")),
        15: lambda: home.line(INSIGHTS, "devis"),
        16: lambda: home.tick(TODAY, "devis"),
    }
    seen = set()
    for day in range(12, 19):
        for hour in (0, 9, 15):
            home.now = datetime(2026, 10, day, hour)
            if hour == 9 and day in doings:
                doings[day]()
            with home.engine() as engine:
                engine.current()
        seen |= {each["detector"] for each in insights(home)}
    home.sync()

    assert seen == {"project_no_next_action", "stale_todo_note", "commitment_overdue"}
    assert standing(home, "project_no_next_action")["rate"] == 0.5
    assert standing(home, "commitment_overdue")["rate"] == 1
    assert standing(home, "stale_todo_note")["ignored"] == 1
    assert "50 % d’acceptation" in home.read(CONTROL)
    assert listener.messages == ["Garage"]
