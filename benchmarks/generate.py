"""Lay out a seeded vault shaped like a real one: python benchmarks/generate.py FOLDER NOTES [DAY]

A public vault of 6,500 notes gives the shape: four notes in ten are about people, a few kB each, with lists,
links and comments; one in 400 has invalid YAML. Dailies, meetings, projects and tasks are added. The prose is
English, with some French, drawn from sentence frames so that nearly every sentence is different.
"""

import itertools
import json
import random
import sys
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

DEFAULT_DAY = date(2026, 10, 12)
FIRST_NAMES = (
    "Marie Karim Sophie Léa Hugo Chloé Paul Inès Yann Nadia Tom Alice Omar Zoé Luc Emma Noé Sarah Éric Julie"
)
SYLLABLES = "ba bel cor da dé fa fon gal gui jo la lan ma mer mon na pa pel ra ri sa sel ta tour va vil"
NOUNS = """budget garden roadmap archive workshop contract library recipe journey release survey kitchen essay
    podcast template calendar harbour method notebook habit theme invoice lecture bridge orchard sketch index
    review chapter dashboard festival warehouse interview prototype newsletter spreadsheet"""
ADJECTIVES = (
    "small older shared quiet careful public second simple slow weekly useful early plain final rough"
)
VERBS = "keep build read sort share test draw compare write plan check move explain print use review measure"
PAST = "kept built read sorted shared tested drew compared wrote planned checked moved explained printed"
FRENCH_NOUNS = "budget jardin dossier chantier contrat carnet trajet sondage atelier calendrier croquis bilan"
FRAMES = (
    "The {adjective} {noun} was {past} in {year}, long before the {noun} of {place}.",
    "I {verb} my {noun} with {link}, because the {adjective} {noun} never worked for me.",
    "{name} {past} the {noun} for {number} years and now lives near {place}.",
    "If you {verb} the {noun} first, the {rare} {noun} will be easier to {verb}.",
    "We {past} {number} versions of the {rare} {noun}; only the {adjective} one is still in use.",
    "See {link} for a **{adjective}** way to {verb} a {noun} (and its {rare}).",
    "Why would anyone {verb} a {noun} without a {adjective} {noun}?",
    "My {noun} is mostly about {rare}, {rare} and how to {verb} them.",
    "It's not a {noun}, it's a {adjective} {rare} that people {verb} every day.",
    'As {name} put it, "a {noun} is only as good as its {rare}".',
    "More on [the {rare} {noun}](https://example.org/{rare}/{number}), which {name} {past}.",
    "Le {nom} de {place} a été revu en {year}, mais le {nom} n'a pas changé.",
    "J'ai relu le {nom} avec {name} : il manque encore {number} pages sur {rare}.",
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
        self.vocabulary = invented[:15_000]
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

    def __getitem__(self, slot: str) -> object:
        """A word for a slot of a sentence frame."""
        lists = {"noun": NOUNS, "adjective": ADJECTIVES, "verb": VERBS, "past": PAST, "nom": FRENCH_NOUNS}
        if slot in lists:
            return self.random.choice(lists[slot].split())
        return {
            "rare": lambda: self.words(1),
            "place": lambda: self.words(1).capitalize(),
            "name": lambda: self.random.choice(self.people),
            "link": lambda: f"[[{self.random.choice(self.topics)}]]",
            "year": lambda: self.random.randint(1990, self.today.year),
            "number": lambda: self.random.randint(2, 40),
        }[slot]()

    def filled(self, frame: str) -> str:
        return frame.format_map(self)

    def sentence(self) -> str:
        return self.filled(self.random.choice(FRAMES))

    def sections(self, count: int) -> str:
        return "".join(
            f"## {self.filled('The {adjective} {noun}')}\n\n{' '.join(self.sentence() for _ in range(5))}\n\n"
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
        text = f"{self.filled('{verb} the {adjective} {noun}').capitalize()} [[{target}]] 📅 {due}"
        return f"- [ ] {text}\n" if is_open else f"- [x] {text} ✅ {min(due, self.today)}\n"

    def person(self, name: str) -> str:
        number = self.random.randrange(10_000)
        details = (
            f"birthday: {date(1960, 1, 1) + timedelta(number)}\nemail: contact{number}@example.org\n"
            f"phone: 06 39 98 {number // 100:02} {number % 100:02}\n"
        )
        properties = f"aliases:\n  - {name.split()[1]}\ntags:\n  - person\nrole: {self.words(2)}\n"
        works = "".join(self.filled("- {link}: a {adjective} {noun}\n") for _ in range(1 + number % 6))
        body = self.filled(PROFILE) + self.sections(2)
        body += f"## Works\n\n%% Begin works %%\n{works}%% End works %%\n"
        body += self.filled(FOOTER.replace("PAGE", quote(f"01 - People/{name}.md")))
        return f"---\n{properties}{details * (number % 5 == 0)}---\n# {name}\n\n{body}"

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
        body = self.sections(self.random.randint(1, 6))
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
