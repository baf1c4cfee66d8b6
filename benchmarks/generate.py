"""Lay out a seeded vault shaped like a real one: python benchmarks/generate.py FOLDER NOTES [DAY]

A public vault of 6,571 notes gives the shape: 2.2 kB and six links a note, four in ten about people,
one in 400 with invalid YAML, hardly any checkbox or code. Dailies, meetings, projects and tasks are added.
"""

import itertools
import json
import random
import sys
from datetime import date, timedelta
from pathlib import Path

DEFAULT_DAY = date(2026, 10, 12)
FIRST_NAMES = (
    "Marie Karim Sophie Léa Hugo Chloé Paul Inès Yann Nadia Tom Alice Omar Zoé Luc Emma Noé Sarah Éric Julie"
)
SYLLABLES = "ba bel cor da dé fa fon gal gui jo la lan ma mer mon na pa pel ra ri sa sel ta tour va vil"
COMMON_WORDS = "le la les de des un une et pour avec dans sur est a pas plus the of and to in is for with"
PROMISES = ("Je vais envoyer le devis à {} vendredi.", "{} m'a promis le contrat pour lundi.")


class Generator:
    def __init__(self, notes: int, today: date, seed: int) -> None:
        self.random = random.Random(seed)
        self.today = today
        self.days = min(notes // 14, 3650)
        self.meetings = notes // 33
        invented = [
            "".join(parts)
            for size in (2, 3, 4)
            for parts in itertools.product(SYLLABLES.split(), repeat=size)
        ]
        self.vocabulary = COMMON_WORDS.split() + invented[:15_000]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(2, len(self.vocabulary) + 2)))
        names = [word.capitalize() for word in self.random.sample(invented, notes)]
        people, projects = max(3, notes * 2 // 5), max(1, notes // 200)
        self.people = [f"{self.random.choice(FIRST_NAMES.split())} {name}" for name in names[:people]]
        self.projects = [f"Chantier {name}" for name in names[people : people + projects]]
        self.topics = names[people + projects + self.days + self.meetings :]

    def notes(self):
        for name in self.people:
            yield f"People/{name}.md", self.person(name)
        for name in self.projects:
            yield f"Projects/{name}.md", self.project(name)
        for age in range(self.days):
            day = self.today - timedelta(age)
            yield f"Journal/{day}.md", self.daily(day)
        for number in range(self.meetings):
            day = self.today + timedelta(1 - number * self.days // self.meetings)
            yield f"Meetings/{day} Point {number}.md", self.meeting(day)
        for number, name in enumerate(self.topics):
            yield f"Notes/Rayon {number % 40}/{name}.md", self.topic(name, number)

    def words(self, count: int) -> str:
        return " ".join(self.random.choices(self.vocabulary, cum_weights=self.weights, k=count))

    def sentence(self) -> str:
        link = f" [[{self.random.choice(self.topics)}]]" if self.random.random() < 0.25 else ""
        return f"{self.words(self.random.randint(6, 16)).capitalize()}{link}."

    def sections(self, count: int) -> str:
        return "".join(
            f"## {self.words(2).capitalize()}\n\n{' '.join(self.sentence() for _ in range(5))}\n\n"
            f"- {self.sentence()}\n- {self.sentence()}\n\n"
            for _ in range(count)
        )

    def someone(self) -> str:
        """Most of life happens with a few people."""
        return self.random.choice(self.people[:60] if self.random.random() < 0.8 else self.people)

    def task(self, day: date) -> str:
        due = day + timedelta(self.random.randint(1, 14))
        is_open = self.random.random() < (0.7 if due >= self.today else 0.03)
        target = self.random.choice((self.someone(), self.random.choice(self.projects)))
        text = f"{self.words(4).capitalize()} [[{target}]] 📅 {due}"
        return f"- [ ] {text}\n" if is_open else f"- [x] {text} ✅ {min(due, self.today)}\n"

    def person(self, name: str) -> str:
        number = self.random.randrange(10_000)
        details = (
            f"birthday: {date(1960, 1, 1) + timedelta(number)}\nemail: contact{number}@example.org\n"
            f"phone: 06 39 98 {number // 100:02} {number % 100:02}\n"
        )
        properties = f"aliases:\n  - {name.split()[1]}\ntags:\n  - person\nrole: {self.words(2)}\n"
        return f"---\n{properties}{details * (number % 5 == 0)}---\n# {name}\n\n{self.sections(3)}"

    def project(self, name: str) -> str:
        status = self.random.choice(("actif", "terminé", "terminé", "en pause"))
        tasks = "".join(self.task(self.today - timedelta(self.random.randrange(30))) for _ in range(4))
        return f"---\ntype: projet\nstatus: {status}\n---\n# {name}\n\n{self.sections(2)}## Tâches\n\n{tasks}"

    def daily(self, day: date) -> str:
        promise = self.random.choice(PROMISES).format(f"[[{self.someone()}]]") * (self.random.random() < 0.3)
        return (
            f"---\nsport: {json.dumps(self.random.random() < 0.7)}\n---\n"
            f"Déjeuner avec [[{self.someone()}]]. {self.sentence()} {promise}\n\n"
            f"{self.sections(1)}## Tâches\n\n{self.task(day)}{self.task(day)}"
        )

    def meeting(self, day: date) -> str:
        people = "".join(f'  - "[[{name}]]"\n' for name in sorted({self.someone() for _ in range(3)}))
        return (
            f"---\ntype: réunion\ndate: {day}\nparticipants:\n{people}---\n{self.sections(2)}{self.task(day)}"
        )

    def topic(self, name: str, number: int) -> str:
        created = "{{date}}" if number % 220 == 219 else self.today - timedelta(self.random.randrange(3650))
        properties = (
            f"aliases: []\ntags:\n  - {self.random.choice(self.vocabulary[30:80])}\ncreated: {created}\n"
        )
        tag = f"#{self.random.choice(self.vocabulary[30:80])}\n\n" * (number % 10 == 0)
        code = "```sh\nls -l # tout\n```\n" * (number % 100 == 1)
        body = self.sections(self.random.randint(2, 8))
        return f"---\n{properties}publish: true\n---\n# {name}\n\n{tag}{body}{code}"


def generate(root: Path, notes: int, today: date = DEFAULT_DAY, seed: int = 0) -> None:
    """Write `notes` notes (20 at least), with today's daily note and a meeting tomorrow."""
    settings = (".obsidian/daily-notes.json", json.dumps({"folder": "Journal"}))
    for path, text in itertools.chain([settings], Generator(notes, today, seed).notes()):
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


if __name__ == "__main__":
    generate(Path(sys.argv[1]), int(sys.argv[2]), *map(date.fromisoformat, sys.argv[3:4]))
