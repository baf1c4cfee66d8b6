from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from obsigate.language.dates import days, find_dates, find_deadline, find_repeat, parse_date, symbols

MONDAY = date(2026, 10, 12)

PHRASES = {
    "2026-10-12": "aujourd’hui|ce soir|tonight|by EOD|cet aprem|d'ici 17h|by noon|dans deux heures|ce midi",
    "2026-10-13": "dmain|2main|demain matin|tmrw|first thing tomorrow|sous 24h|tomorrow, 13 October",
    "2026-10-14": "après-demain|apre\u0300s-demain|Weds|by Wed|within 48 hours|the day after tomorrow"
    "|mercredi 14",
    "2026-10-15": "le quinze octobre|Oct. 15th|the fifteenth|15/10|10/15|le 15.10|jeu. 15|within three days",
    "2026-10-16": "VENDREDI|d'ici la fin de la semaine|this week|EOW|EOD Friday|jeudi ou vendredi"
    "|[[2026-10-16]]"
    "|avant le week-end|vendredi au plus tard|entre mercredi et vendredi|by end of day Friday"
    "|en fin de semaine",
    "2026-10-18": "ce week-end|over the weekend",
    "2026-10-19": "lundi prochain|in a week|dans 5 jours ouvrés|a week from today|in a week's time",
    "2026-10-23": "la semaine prochaine|vendredi en huit|a week on Friday|the twenty-third"
    "|la semaine du 19 octobre|semaine 43"
    "|Friday next week|end of next week|fin de semaine prochaine",
    "2026-10-31": "fin octobre|d'ici la fin du mois|by month-end|ce mois-ci|by Halloween",
    "2026-11-01": "le 1er novembre|le premier|pour la Toussaint|on the 1st",
    "2026-11-05": "le 5|le 5 nov.|le 5/11|le 5 du mois prochain|du 3 au 5 novembre",
    "2026-11-30": "en novembre|next month|le dernier lundi de novembre",
    "2026-11-27": "by Black Friday",
    "2026-12-23": "deux jours avant Noël",
    "2026-12-31": "by the end of Q4|d'ici la fin de l'année|New Year's Eve",
    "2027-03-28": "à Pâques",
    "2026-10-08": "jeudi dernier|last Thursday|le 8 octobre|il y a quatre jours",
}


@pytest.mark.parametrize(
    ("phrase", "day"), [(each, day) for day, row in PHRASES.items() for each in row.split("|")]
)
def test_phrases(phrase, day):
    assert parse_date(phrase, MONDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    "phrase",
    [
        "le 31 février",
        "2026-02-30",
        "jeudi 16 octobre",
        "bientôt",
        "early next week",
        "mi-novembre",
        "in the new year",
        "by Thanksgiving",
        "on 11/1",
        "le vendredi",
    ],
)
def test_vague_or_impossible_words_give_no_day(phrase):
    assert [(each.words, each.day) for each in find_dates(phrase, MONDAY)] == [(phrase, None)]


@pytest.mark.parametrize(
    "text",
    [
        "Humeur 6/10, course 6,2 km en 34 min",
        "la version 3.11 pour Sam",
        "pour mon frère, à la mer",
        "the first draft of the 3rd chapter may be late",
        "he sat in the sun with April",
        "les 2/3 du budget",
        "Christmas presents, cadeau de Noël",
        "[[Réunion du 15 octobre]] https://example.org/2026/10/15",
    ],
)
def test_lookalikes_are_not_dates(text):
    assert find_dates(text, MONDAY) == []


@pytest.mark.parametrize(
    ("clause", "quoted"),
    [
        ("envoyer le compte rendu de la réunion de mardi", None),
        ("envoyer le compte rendu de mardi pour le 20", "pour le 20"),
        ("send the March report by Friday", "by Friday"),
        ("send Tuesday's notes", None),
        ("send her the Friday figures", None),
        ("send it to her Friday", "Friday"),
        ("send the notes from the meeting on Tuesday", None),
        ("rendre le livre qu'il m'a prêté jeudi", None),
        ("return the drill I borrowed on Saturday", None),
        ("told Tom on Friday that I'd call", None),
        ("Met Tom on Friday and promised a reply", None),
        ("promised Tom the deck Friday", "Friday"),
        ("il faut que j'aille à la mairie samedi", "samedi"),
        ("vérifier que le four est éteint", None),
        ("j'attends depuis mardi", None),
        ("appeler mardi et écrire jeudi", None),
        ("payer la facture du 3 octobre d’ici vendredi midi", "d’ici vendredi midi"),
        ("call on the 20th about the lease", "on the 20th"),
    ],
)
def test_deadline_is_told_from_other_dates(clause, quoted):
    found = find_deadline(clause, MONDAY)
    assert (found and clause[found.start : found.end]) == quoted


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("demain à 9h30", time(9, 30)),
        ("demain soir à huit heures et quart", time(20, 15)),
        ("at 5pm on Friday", time(17)),
        ("tomorrow at 3", time(15)),
        ("tonight at 8", time(20)),
        ("jeudi midi", time(12)),
        ("vendredi 14h", time(14)),
        ("at 7:30 am", time(7, 30)),
        ("at half past three tomorrow", time(15, 30)),
        ("tomorrow at eight thirty", time(8, 30)),
        ("on Tuesday at 2pm or on Thursday at 10am", time(10)),
        ("3pm", time(15)),
        ("demain en fin d'après-midi", None),
        ("demain matin", None),
    ],
)
def test_times(phrase, expected):
    assert [(each.words, each.time) for each in find_dates(phrase, MONDAY)] == [(phrase, expected)]


@pytest.mark.parametrize(
    ("phrase", "minutes"), [("dans 20 minutes", 20), ("in half an hour", 30), ("dans une heure et demie", 90)]
)
def test_delays(phrase, minutes):
    assert find_deadline(phrase, MONDAY).delay == timedelta(minutes=minutes)


def test_two_readings_are_flagged():
    phrases = ["vendredi prochain", "next Friday", "lundi", "by 11/10", "lundi prochain", "vendredi"]
    assert [find_dates(each, MONDAY)[0].ambiguous for each in phrases] == [True] * 4 + [False] * 2


def test_a_phrase_with_other_words_is_not_a_date():
    assert parse_date("vendredi de la paie", MONDAY) is None


def test_easter():
    assert [days.easter(year) for year in (2019, 2038, 2049)] == [
        date(2019, 4, 21),
        date(2038, 4, 25),
        date(2049, 4, 18),
    ]


WORDS = [" ".join(phrase) for phrase in symbols.lexicon()] + [
    "31",
    "0",
    "9999",
    "2/30",
    "0/0",
    "0th",
    "9h75",
    ",",
    "²",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=7), st.dates(date(2000, 1, 1), date(2090, 1, 1)))
def test_mentions_quote_the_text_in_order(words, today):
    text, position = " ".join(words), 0
    for mention in find_dates(text, today):
        assert position <= mention.start < mention.end
        assert text[mention.start : mention.end] == mention.words
        position = mention.end


@pytest.mark.parametrize(
    ("clause", "due"),
    [
        ("ship it by Thursday of the week after next", "2026-10-29"),
        ("ship it by Friday the 13th of next month", "2026-11-13"),
        ("ship it by Friday the 30th of next month", None),
        ("ship it by Nov 3 ’27", "2027-11-03"),
        ("ship it Thursday at the earliest", None),
        ("livrer jeudi au plus tôt", None),
        ("ship it ~~Wednesday~~ Thursday", "2026-10-15"),
        ("ship [the list](2026-11-03)", None),
        ("ship it by Wednesday 5pm next week", "2026-10-21"),
        ("livrer mercredi matin de la semaine prochaine", "2026-10-21"),
        ("livrer mercredi semaine 44", "2026-10-28"),
        ("livrer mercredi de la semaine du 26 octobre", "2026-10-28"),
        ("livrer fin mars de l'année prochaine", "2027-03-31"),
        ("ship it by Oct 20 next week", "2026-10-20"),
        ("ship the plan for next week by Wednesday", "2026-10-14"),
        ("ship it by Wednesday next month", None),
        ("ship it by end of Nov next year", None),
        ("ship it w/c 19 Oct", "2026-10-23"),
        ("livrer demain en huit", "2026-10-20"),
        ("livrer dans les 30 jours suivant la commande", None),
        ("ship it no earlier than Thursday", None),
        ("ship it Thursday onwards", None),
        ("ship scan 20.10.2026.pdf", None),
    ],
)
def test_the_words_next_to_a_date_can_change_it(clause, due):
    found = find_deadline(clause, date(2026, 10, 12))
    assert (found and found.day) == (due and date.fromisoformat(due))


@pytest.mark.parametrize(
    ("words", "rule", "first"),
    [
        ("every Thursday and Tuesday", "every week on Tuesday, Thursday", 13),
        ("every Mon, Wed, Fri", "every week on Monday, Wednesday, Friday", 14),
        ("tous les lundis et jeudis", "every week on Monday, Thursday", 15),
        ("le mercredi et le samedi", "every week on Wednesday, Saturday", 14),
        ("every other Friday", "every 2 weeks on Friday", 16),
    ],
)
def test_a_repeat_keeps_all_its_weekdays(words, rule, first):
    found = find_repeat(f"{words}, mon cher", date(2026, 10, 12))
    assert found == (rule, date(2026, 10, first), 0, len(words))


def test_a_range_of_times_starts_in_its_own_half_of_the_day():
    times = [find_dates(words, date(2026, 10, 12))[0].time for words in ("tmrw 11am-1pm", "tmrw night at 1")]
    assert times == [time(11), None]


@pytest.mark.parametrize(
    ("phrase", "day"),
    [
        ("the first week of January", date(2027, 1, 8)),
        ("la première semaine de décembre", date(2026, 12, 4)),
        ("la deuxième semaine du mois prochain", date(2026, 11, 13)),
        ("the last week of December", date(2026, 12, 31)),
    ],
)
def test_a_week_of_a_month_gives_its_friday(phrase, day):
    assert [(each.words, each.day) for each in find_dates(phrase, MONDAY)] == [(phrase, day)]
