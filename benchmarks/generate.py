"""Lay out a seeded vault shaped like a real one: python -m benchmarks.generate FOLDER NOTES [--diary]

A public vault of 6,500 notes gives the shape: 2,700 are about people, a few kB each, with lists, links and
comments; one in 400 has invalid YAML; there is no diary, unless one is asked for. The prose is drawn from
public minutes and mail, so this is skipped where the shared data is absent.
"""

import argparse
import itertools
import json
import random
import sys
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from benchmarks import sets
from obsigate.language import sentences
from tests.shared_data import DATA

DEFAULT_DAY = date(2026, 10, 12)
FIRST_NAMES = (
    "Marie Karim Sophie Léa Hugo Chloé Paul Inès Yann Nadia Tom Alice Omar Zoé Luc Emma Noé Sarah Éric Julie"
)
SYLLABLES = "ba bel cor da dé fa fon gal gui jo la lan ma mer mon na pa pel ra ri sa sel ta tour va vil"
CHORES = (
    "Relire le bilan",
    "Commander les affiches",
    "Book the room",
    "Check the invoice",
    "Trier les photos",
)
# What a template puts above and below the prose of each person's note.
PROFILE = """- Site: [{rare}](https://example.org/{rare}) ^site
- Code: <https://code.example.org/{rare}{year}> ^code
<!-- - Forum: `@{rare}` (ask before adding it) ^forum -->
<!-- - [[Mailing lists|List]]: <https://> ^list -->

%% Write below; the list of works is kept up by a script. %%

"""
FOOTER = """
<!--
## Elsewhere

- Talks: #placeholder/talks
- Videos: <https://video.example.org/> #placeholder/videos
- Podcasts: #placeholder/podcasts
-->

<!--
## Support their work ☕

- [[Donations]]: <https://> ^donations
- [[Memberships]]: <https://> ^memberships
-->

%% The footer is written by a script, which replaces whatever stands below. %%

# About this page

<span class="footer">[Suggest a change](https://example.org/wiki/edit/main/PAGE "edit") | \
[History](https://example.org/wiki/history/main/PAGE "history") | \
![Readers](https://badges.example.org/readers-{number}-573E7A?style=flat&since={year})</span>
"""
PROMISES = ("Je vais envoyer le devis à {} vendredi.", "{} m'a promis le contrat pour lundi.")


class Prose(NamedTuple):
    sentences: Sequence[str]
    minutes: Sequence[str]  # each the whole text of a meeting's note


# For the tests and benchmarks to which the wording does not matter.
PLAIN = Prose(["The garden is quiet.", "Le bilan a été revu en 2019."], ["## Ordre du jour\n\n- Budget\n"])


def real_prose() -> Prose:
    """From the sources that are not held out."""
    if not DATA.is_dir():
        sys.exit("Skipped: the public data (../shared/data) is absent.")
    rows = sets.rows_of(DATA / "real" / "minutes.jsonl.gz")
    minutes = [sets.body_of(row["text"]) for row in rows if not row["source"].startswith(sets.UNSEEN_MINUTES)]
    mails, labels = map(sets.rows_of, (DATA / "real" / "enron.jsonl.gz", sets.TEXTS / "enron.labels.jsonl"))
    bodies = [sets.own_text(mails[each["row"]]["body"]) for each in labels if each["part"] == "tuning"]
    paragraphs = [line.lstrip("-*+> \t") for text in minutes for line in text.split("\n")]
    paragraphs += [" ".join(each.split()) for body in bodies for each in body.split("\n\n")]
    found = (each.strip() for paragraph in paragraphs for each in sentences.split(paragraph))
    return Prose([each for each in found if each[:1].isalpha() and 30 < len(each) < 400], minutes)


class Generator:
    def __init__(self, notes: int, today: date, prose: Prose = PLAIN, *, diary: bool = True) -> None:
        self.random = random.Random(0)
        self.today, self.prose = today, prose
        self.days = min(notes // 14, 3650) * diary
        self.meetings = notes // 33 * diary
        invented = [
            "".join(parts)
            for size in (2, 3, 4)
            for parts in itertools.product(SYLLABLES.split(), repeat=size)
        ]
        self.vocabulary = invented[:15_000]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(2, len(self.vocabulary) + 2)))
        names = [word.capitalize() for word in self.random.sample(invented, notes)]
        people, projects = max(3, notes * 27 // 65), max(1, notes // 200) * diary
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

    def link(self) -> str:
        return f"[[{self.random.choice(self.topics)}]]"

    def sentences(self, count: int) -> list[str]:
        """Some that follow each other in their source."""
        start = self.random.randrange(len(self.prose.sentences))
        return list(self.prose.sentences[start : start + count])

    def sections(self, count: int) -> str:
        def section() -> str:
            items = "".join(f"- {each} {self.link()}\n" for each in self.sentences(2))
            return f"## {self.words(2).capitalize()}\n\n{' '.join(self.sentences(4))}\n\n{items}\n"

        return "".join(section() for _ in range(count))

    def someone(self) -> str:
        """Most of life happens with a few people."""
        return self.random.choice(self.people[:60] if self.random.random() < 0.8 else self.people)

    def task(self, day: date) -> str:
        due = day + timedelta(self.random.randint(1, 14))
        is_open = self.random.random() < (0.7 if due >= self.today else 0.03)
        target = self.random.choice((self.someone(), self.random.choice(self.projects)))
        text = f"{self.random.choice(CHORES)} {self.words(1)} [[{target}]] 📅 {due}"
        return f"- [ ] {text}\n" if is_open else f"- [x] {text} ✅ {min(due, self.today)}\n"

    def person(self, name: str) -> str:
        number = self.random.randrange(10_000)
        details = (
            f"birthday: {date(1960, 1, 1) + timedelta(number)}\nemail: contact{number}@example.org\n"
            f"phone: 06 39 98 {number // 100:02} {number % 100:02}\n"
        )
        properties = f"aliases:\n  - {name.split()[1]}\ntags:\n  - person\nrole: {self.words(2)}\n"
        works = "".join(f"- {self.link()}: {self.words(3)}\n" for _ in range(1 + number % 6))
        slots = {"rare": self.words(1), "year": 1990 + number % 35, "number": number % 40}
        body = PROFILE.format(**slots) + self.sections(2)
        body += f"## Works\n\n%% Begin works %%\n{works}%% End works %%\n"
        body += FOOTER.format(**slots).replace("PAGE", quote(f"01 - People/{name}.md"))
        return f"---\n{properties}{details * (number % 5 == 0)}---\n# {name}\n\n{body}"

    def project(self, name: str) -> str:
        status = self.random.choice(("actif", "terminé", "terminé", "en pause"))
        tasks = "".join(self.task(self.today - timedelta(self.random.randrange(30))) for _ in range(4))
        return f"---\ntype: projet\nstatus: {status}\n---\n# {name}\n\n{self.sections(2)}## Tâches\n\n{tasks}"

    def daily(self, day: date) -> str:
        promise = self.random.choice(PROMISES).format(f"[[{self.someone()}]]") * (self.random.random() < 0.3)
        return (
            f"---\nsport: {json.dumps(self.random.random() < 0.7)}\n---\n"
            f"Déjeuner avec [[{self.someone()}]]. {promise}\n\n"
            f"{self.sections(2)}## Tâches\n\n{self.task(day)}{self.task(day)}"
        )

    def meeting(self, day: date) -> str:
        people = "".join(f'  - "[[{name}]]"\n' for name in sorted({self.someone() for _ in range(3)}))
        minutes = self.random.choice(self.prose.minutes)
        return f"---\ntype: réunion\ndate: {day}\nparticipants:\n{people}---\n{minutes}"

    def topic(self, name: str, number: int) -> str:
        created = "{{date}}" if number % 220 == 219 else self.today - timedelta(self.random.randrange(3650))
        properties = (
            f"aliases: []\ntags:\n  - {self.random.choice(self.vocabulary[30:80])}\ncreated: {created}\n"
        )
        tag = f"#{self.random.choice(self.vocabulary[30:80])}\n\n" * (number % 10 == 0)
        code = "```sh\nls -l # tout\n```\n" * (number % 100 == 1)
        body = self.sections(self.random.randint(1, 6))
        return f"---\n{properties}publish: true\n---\n# {name}\n\n{tag}{body}{code}"


def generate(
    root: Path, notes: int, today: date = DEFAULT_DAY, prose: Prose = PLAIN, *, diary: bool = True
) -> None:
    """Write `notes` notes (20 at least). A diary has projects, today's note and a meeting tomorrow."""
    settings = (".obsidian/daily-notes.json", json.dumps({"folder": "Journal"}))
    for path, text in itertools.chain([settings], Generator(notes, today, prose, diary=diary).notes()):
        file = root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("notes", type=int)
    parser.add_argument("--diary", action="store_true", help="add daily notes, meetings and projects")
    options = parser.parse_args()
    generate(options.folder, options.notes, date.today(), real_prose(), diary=options.diary)
