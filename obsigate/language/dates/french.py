"""The French words of dates. Folded; commas separate spellings, and a hyphen reads as a space."""

from obsigate.language.text import listed

WEEKDAYS = ["lundi", "mardi", "mercredi, mercr, merc", "jeudi", "vendredi, vendr, vdd", "samedi", "dimanche"]
SHORT_WEEKDAYS = ["lun", "mar", "mer", "jeu", "ven, vend", "sam", "dim"]
MONTHS = [
    "janvier, janv", "fevrier, fevr, fev", "mars", "avril, avr", "mai", "juin", "juillet, juil, juill",
    "aout", "septembre, sept", "octobre, oct", "novembre, nov", "decembre, dec",
]  # fmt: skip

_TO_NINETEEN = listed("""
    un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept
    dix-huit dix-neuf
""")
NUMBERS = dict(enumerate(_TO_NINETEEN, 1)) | {1: "un, une"}
for _tens, _word in {20: "vingt", 30: "trente", 40: "quarante", 50: "cinquante", 60: "soixante"}.items():
    NUMBERS |= {
        _tens + units: f"{_word} {_TO_NINETEEN[units - 1]}" for units in range(2, 13 if _tens == 60 else 10)
    }
    NUMBERS |= {_tens: _word, _tens + 1: f"{_word} et un, {_word} et une, {_word} un"}
ORDINALS = {1: "premier", 2: "deuxieme, second", 3: "troisieme", 4: "quatrieme", 5: "cinquieme"}

DAYS_AWAY = {
    -2: "avant hier",
    -1: "hier",
    0: "aujourd'hui, aujourdhui, aujourd hui, auj, ajd, ajrd, aujd, ojd, dans la journee, dans la matinee, "
    "dans la soiree, fin de journee, fin de la journee, ce jour, tout a l'heure, a soir",
    1: "demain, dmain, 2main, 2m1, dem1",
    2: "apres demain, apres dmain, aprem demain",
}
HOLIDAYS = {
    101: "nouvel an, jour de l'an, premier de l'an",
    214: "saint valentin, st valentin",
    501: "fete du travail",
    624: "saint jean, st jean, saint jean baptiste",
    815: "assomption",
    1101: "toussaint",
    1111: "armistice",
    1206: "saint nicolas, st nicolas",
    1224: "veille de noel, reveillon de noel, soir de noel",
    1225: "noel",
    1231: "saint sylvestre, st sylvestre, reveillon du nouvel an, reveillon du jour de l'an",
}
FLOATING = {(1008, 0): "action de grace, action de graces", (1123, 4): "vendredi fou"}
DAYS_FROM_EASTER = {
    -2: "vendredi saint",
    0: "paques, dimanche de paques",
    1: "lundi de paques",
    39: "ascension, jeudi de l'ascension",
    49: "pentecote",
    50: "lundi de pentecote",
}
CLOCKS = {12 * 60: "midi, temps de midi", 0: "minuit"}
MINUTES = {15: "et quart", 30: "et demie, et demi", -15: "moins le quart, moins quart"}
MINUTES_FIRST: dict[int, str] = {}
WEEKS_LATER = {1: "en huit, en 8", 2: "en quinze, en 15"}

WORDS = {
    "the": "le, la, l'",
    "le": "le",
    "of": "de, du, d'",
    "this": "ce, cet, cette",
    "current": "en cours, courant",
    "next": "prochain, prochaine, pro, proch, prochains, prochaines",
    "coming": "qui vient, a venir",
    "following": "suivant, suivante, d'apres",
    "first": "premiere, 1ere, 1re",
    "last": "dernier, derniere",
    "previous": "passe, passee, precedent, precedente",
    "end": "fin, toute fin",
    "early": "debut, mi, milieu, tout debut",
    "day": "jour, jours, j, jrs, journee",
    "workday": "jour ouvre, jours ouvres, jour ouvrable, jours ouvrables",
    "week": "semaine, semaines, sem, smn",
    "eight_days": "huitaine, huitaine de jours",
    "fortnight": "quinzaine, quinzaine de jours",
    "weekend": "week end, weekend, wkend, wknd",
    "a_month": "mois, mois ci",
    "quarter": "trimestre",
    "a_year": "an, ans, annee, annees",
    "hour": "heure, heures, h",
    "minute": "minute, minutes, min, mn",
    "half_hour": "une demi heure, la demi heure",
    "morning": "matin, matinee, mat, premiere heure",
    "evening": "soir, soiree, apres midi, aprem, aprem midi, aprm, nuit, fin d'apres midi, "
    "debut d'apres midi, milieu d'apres midi, fin d'aprem",
    "filler": "tot, tres tot, tard, plutot, pile",
    "within": "dans, ds, sous, d'ici, d'ici a, dici, d ici, sous un delai de, dans un delai de, dans les",
    "in": "en, jusqu'en, ds, courant, dans le courant de, dans le courant du, au cours de, dans",
    "ago": "il y a",
    "by": "pour, pr, d'ici, d'ici a, dici, d ici, au plus tard, pas plus tard que, "
    "echeance, date limite, delai",
    "before": "avant, avt, av",
    "on": "des, jusqu'a, jusqu'au, en date du",
    "at": "a, au, vers, aux alentours de, autour de, sur le coup de, sur",
    "latest": "au plus tard, dernier delai, sans faute, au max, max, maximum, au maximum",
    "earliest": "au plus tot, ou plus tard",
    "or": "ou, voire, ou alors, ou au plus tard, ou sinon",
    "to": "au, a, jusqu'a, jusqu'au",
    "from": "de, du, entre",
    "and": "et",
    "after": "apres",
    "eve": "veille",
    "morrow": "lendemain",
    "not_due": "depuis, apres, a partir de, a partir du, a compter de, a compter du, chaque, tous les, sauf, "
    "pas, pas avant, pas pour, date du, datee du, plutot que, plutot qu', au lieu de, au lieu du, au lieu d'",
    "new_year": "apres les fetes, apres le nouvel an, apres le jour de l'an",
    "vague": "bientot, prochainement, sous peu, rapidement, au plus vite, des que possible, un de ces jours, "
    "un de ces quatre, plus tard, ces jours ci, dans quelques jours, d'ici quelques jours, d'ici peu, "
    "dans quelques semaines, dans les prochains jours, dans les jours qui viennent, a l'occasion, "
    "a la rentree, des que je peux, tantot",
}

# What tells that a date belongs to something else than the deadline.
EVENTS = """
    reunion rendez-vous rdv appel visio seance atelier fete soiree anniversaire mariage diner souper
    repas dejeuner concert match cours formation conference salon comite conseil voyage depart examen
    entretien vol
"""
TOPIC_WORDS = "de du pour sur concernant avant apres"
PAST = r"(?:ai|a|as|avons|avez|ont|avait|avais)(?: \w+)? (?:\w{2,}es?|vu|recu|eu|pris|fait)"
PAST_OPENERS = "vu revu recu croise appele rencontre parle prete emprunte relance dejeune"
SAYING = "promis promise dit assure confirme annonce convenu demande"
