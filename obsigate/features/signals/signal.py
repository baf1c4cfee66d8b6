"""A signal is one short record of something that was written, received, or around.

Its terms say what it is about: its people (`@id`), links (`[name`), tags (`#tag`) and the stems of its words.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any, ClassVar, Literal

from obsigate.core.workspace import Workspace
from obsigate.features import people
from obsigate.language.links import find_links, replace_links
from obsigate.language.masking import MARK, mask_strictly
from obsigate.language.reader import stem
from obsigate.language.reader.lexicon import lexicon_of
from obsigate.language.reader.tokens import SMALL
from obsigate.language.text import ENGLISH, FRENCH, fold, lexicon, words
from obsigate.store import digest, new_id
from obsigate.vault.markdown import find_tags

Stream = Literal["produced", "received", "context"]
Source = Literal["vault", "commitments", "calendar", "mail", "intake", "asked"]

PURCHASES = ("order", "delivery", "receipt")
AMBIENT = ("place", "weather", "music")  # many a day, and soon of no interest
LONGEST_TEXT = 2000
LONGEST_LINE = 16_384  # of a payload, in bytes
PERSON, LINK, TAG = "@[#"
MOST_TERMS = 40
_WORD = re.compile(r"[^\W_]+")
_ADDRESS = re.compile(rf"https?://\S+|{re.escape(MARK)}")
_AUXILIARIES = ("être", "avoir", "pouvoir", "be", "have", "do", "will", "can", "must", "might")
_VAGUE = lexicon("""
    quel quelle quels quelles quelque quoi autre celle celui ici moins peu toute voici
    anything something everything didn doesn don isn wasn won here less many most much other same such yet
""")
# Words of every diary, shop and calendar: two texts that share one have nothing in common for it.
_EVERYDAY = lexicon("""
    janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre oct nov dec january
    february march april june july august september october november december annee date fin debut heure hui
    jour journee matin matinee midi minute moment mois nuit semaine soir temps week weekend hebdo hebdomadaire
    mensuel prochain dernier derniere quatre cinq six sept huit neuf dix cent mille premier afternoon annual
    daily day end evening hour last month monthly morning next night time tonight weekly year one four five
    seven eight nine ten second soiree

    achat article boutique carte client code colis commande compte confirmation eur euro expedition facture
    frais livraison lot magasin montant numero offre paiement paire paquet prix produit promo recu reference
    service taille ticket total amazon account bill card customer delivery invoice item number offer order
    pack package pair parcel payment price product purchase receipt set shipment ship shop size store track
    usd

    agenda anniversaire appel atelier bureau cafe cours dejeuner diner equipe evenement fete invitation lieu
    maison point rappel rdv rendez repas reunion salle seance sortie visio visite appointment birthday
    breakfast call class coffee dinner event home house lunch meeting office online party place reminder room
    session standup sync team workshop zoom

    affaire ami besoin cas chose cote coup courriel document dossier envie exemple facon fichier fois gens
    idee info liste mail message monde nom note nouvelle personne probleme projet question raison reponse
    retour sujet tache texte travail truc type vie answer doc email example fact file folder friend idea issue
    kind life name news part people project reason stuff task thing todo topic update way wish work

    acheter aider aimer aller annuler apporter arriver attendre changer chercher choisir commencer confirmer
    contacter croire demander devoir dire dit discuter donner ecrire ecrit envoyer essayer expedier faire fait
    falloir finir fini laisser lire livrer manger mettre mis organiser oublier parler partir passer payer
    penser prendre pris preparer prevoir prevu recevoir regarder regler relancer relire rendre rentrer
    repondre reserver rester revoir savoir sortir suivre terminer trouver utiliser valider venir verifier veut
    veux voir voudrais vouloir add ask book bought bring buy came check come deliver discuss feel felt find
    finish follow found get give going good got help keep know leave let like look made make meet met need
    paid pick plan put read remind reply review said saw say see seen send sent start take talk tell think
    thought told took try use used wait want went write wrote

    assez beau beaucoup belle bonne ensemble facile grand gros long longue mal mauvais meilleur mieux nouveau
    petit possible presque pret seul sympa tard tot almost bad best better big early easy enough few fine free
    full hard high late little nice old pretty quick ready short small com www http https
""")


@dataclass(kw_only=True)
class Signal:
    TABLE: ClassVar[str] = "signals"
    id: str = field(default_factory=lambda: new_id(12))
    key: str  # the same for the same thing seen again
    stream: Stream
    kind: str
    text: str
    source: Source
    ref: str | None = None  # a note's path, a commitment's id or a Message-ID
    line: int | None = None
    at: datetime
    timed: bool = False  # otherwise only the day of `at` is known
    day: date | None = None  # when it takes place or is due
    last_day: date | None = None
    detail: str = ""  # more words to link it by: attendees, tags, a person
    resolved: bool = False
    terms: dict[str, str] = field(default_factory=dict)  # each with its words as written
    expires: date | None = None
    score: float = 0
    reasons: list[Any] = field(default_factory=list)  # [catalogue key, fields] pairs
    review_on: date | None = None  # when time alone may change the score


def note_key(path: str, kind: str, text: str) -> str:
    """The path is on a line of its own, so that the key follows a rename."""
    return f"{path}\n{digest(kind + text)}"


def stream_of(kind: str) -> Stream:
    if kind in PURCHASES:
        return "received"
    return "context" if kind in (*AMBIENT, "event", "sleep") else "produced"


def retention(signal: Signal) -> timedelta | None:
    if signal.stream == "context":
        return timedelta(days=7 if signal.kind in AMBIENT else 30)
    return timedelta(days=183) if signal.stream == "received" else None


# Terms


def words_of(text: str) -> dict[str, str]:
    """The stems of the words that carry meaning, each with its spelling."""
    text = replace_links(text, lambda link: f"{link.name} {link.label or ''}")
    written = _WORD.findall(unicodedata.normalize("NFC", _ADDRESS.sub(" ", text)))
    return {stem(word): word for word in written if not is_small(word)}


def is_small(word: str) -> bool:
    """An article, a pronoun, an auxiliary or the like, in either language."""
    key = fold(word)
    if (len(key) < 3 and key.isalpha()) or key in FRENCH or key in ENGLISH or key in _VAGUE:
        return True
    return any(
        not SMALL.isdisjoint(each.words.get((key,), ()))
        or any(form.lemma in _AUXILIARIES for form in each.forms(word.lower(), key))
        for each in (lexicon_of("fr"), lexicon_of("en"))
    )


def terms_of(ws: Workspace, text: str) -> dict[str, str]:
    """Each term with its words as written."""
    named = people.named_in(ws, text)
    terms = {PERSON + p.id: p.name for p in named.values() if not p.frozen and not people.is_me(ws, p.name)}
    names = {stem(word) for name in (*named, *people.my_names(ws)) for word in words(name)}
    for name in (link.name for link in find_links(text) if not link.web):
        if name[:1].isalpha() and not names.issuperset(words_of(name)):  # neither a day nor a person
            terms[LINK + fold(name)] = name
    terms |= {TAG + fold(tag): f"#{tag}" for tag in find_tags(text) if is_telling(stem(tag))}
    terms |= {key: word for key, word in words_of(text).items() if key not in names}
    return dict(list(terms.items())[:MOST_TERMS])


def is_telling(term: str) -> bool:
    """Whether it is a person, a link, a tag, or a word that is neither a number nor an everyday one."""
    return not is_word(term) or not (term in _everyday_stems() or term[0].isdigit())


def is_word(term: str) -> bool:
    return term[0] not in (PERSON, LINK, TAG)


@cache
def _everyday_stems() -> frozenset[str]:
    return frozenset(map(stem, _EVERYDAY))


# Wishes, and the orders, deliveries and receipts that answer them

LONGEST_RECORD = 200
_WISH = re.compile(
    r"\b(?:(?<!pas )envie (?:d'un|de nouv|d'acheter)|(?:souhait|envie|wish|a acheter|to buy) ?:|wish ?list"
    r"|(?:aimerais|voudrais|veux)(?: bien)? (?:une?|des|acheter|m'offrir)\b"
    r"|(?<!not )(?<!n't )want (?:an?|some|new|to buy)\b|wish i had an?\b"
    r"|(?:would|'d) (?:like|love) (?:an?|some|new|to (?:buy|get an?))\b)"
)
_PURCHASE = {
    "receipt": re.compile(
        r"\brecu (?:de|d'|n|pour|du)|votre (?:recu|facture)|^recu\b|ticket de caisse|facture acquittee"
        r"|paiement (?:recu|confirme|accepte|effectue)|confirmation de paiement"
        r"|merci (?:de|pour) votre (?:achat|paiement)|thanks? (?:you )?for your (?:purchase|payment)"
        r"|receipt|your invoice|payment (?:received|confirm)"
    ),
    "delivery": re.compile(
        r"\b(?:expediee?s?|livrees?|(?:ete|est) livres?|colis|en cours de livraison|shipped|dispatched"
        r"|livraison (?:prevue|de votre)|delivered|out for delivery|on its way"
        r"|your (?:package|parcel|delivery))\b|^(?:livraison|delivery)\b"
    ),
    "order": re.compile(
        r"(?:votre|ta|de) commande|commande (?:n|#|confirm|enregistr|valid)|your (?:\S+ )?order"
        r"|^(?:commandee?s?|achat|achete|order(?:ed)?|purchased?|bought)\b"
        r"|order (?:confirm|#|no|number|placed|received)"
    ),
}
_SELLING = re.compile(
    r"\d\s?%|\b(?:promo|soldes?|offerte?s?|gratuite?|reduction|(?:prochaine|premiere) commande|panier"
    r"|votre avis|sale|deals?|free|discount|coupon|(?:next|first) order|cart|basket|order now|review"
    r"|rate your)\b"
)
_NOT_BOUGHT = re.compile(r"\b(?:annul|rembours|echec|echou|refus|impaye|cancel|refund|fail|declin|unpaid)")
_ITEM = re.compile(
    r"\W{0,4}(?:\d{1,2} ?[x×] ?(?P<counted>[^\W\d].{2,80}?)"
    r"|(?:article|produit|item|product)s? ?: *(?P<named>.{3,80}?)"
    r"|(?P<priced>[^\W\d].{2,80}?)(?= *(?:[x×] ?\d|[$€£] ?\d|\d+[.,]\d\d\s?(?:[$€£]|eur))))"
    r"(?:[\s|:.–—-]*(?:[x×] ?\d|[$€£] ?\d|\d+[.,]\d\d).*)?$",
    re.IGNORECASE,
)
_NO_ITEM = re.compile(
    r"total|\b(?:tva|tps|tvq|taxe?s?|vat|frais|livraison|port|shipping|delivery|remise|discount|carte|card"
    r"|visa|mastercard|montant|amount|paiement|payment|paid|solde|balance|adresse|address)\b"
)
_WISHING = frozenset(map(stem, ("offrir", "love", "souhait", "wishlist", "racheter")))
_PRIVATE = re.compile(rf"https?://\S+|(?:n[°o] ?|#)?(?:{MARK}|\b[\w-]{{0,20}}\d{{4}}[\w-]*)")


def is_wish(text: str) -> bool:
    return _WISH.search(fold(text)) is not None


def purchase_kind(text: str) -> str | None:
    folded = fold(text).strip()
    if _NOT_BOUGHT.search(folded):
        return None
    return next((kind for kind, pattern in _PURCHASE.items() if pattern.search(folded)), None)


def reduce_mail(sender: str, subject: str, body: str) -> tuple[str, str] | None:
    """The kind and a short record: who, what, and the articles. Never an address, a number or a link."""
    kind = purchase_kind(subject)
    if kind is None or _SELLING.search(fold(subject)):
        return None
    lines = (line.strip() for line in body.splitlines()[:200] if len(line) < 200)
    found = (match for line in lines if not _NO_ITEM.search(fold(line)) and (match := _ITEM.match(line)))
    items = dict.fromkeys(
        (match["counted"] or match["named"] or match["priced"]).strip(" |:-–—*") for match in found
    )
    parts = (sender, subject, ", ".join(item for item in items if fold(item) not in fold(subject)))
    cleaned = (" ".join(_PRIVATE.sub("", mask_strictly(part)).split()) for part in parts)
    return kind, " · ".join(filter(None, cleaned))[:LONGEST_RECORD]


def covers(purchase: str, wanted: str) -> bool:
    """Whether a purchase is of what was wanted: all of a short description, or most of a long one."""
    things = _things(wanted)
    return bool(things) and len(things & _things(purchase)) >= len(things) * 2 / 3


def _things(text: str) -> frozenset[str]:
    return frozenset(filter(is_telling, words_of(text))) - _WISHING
