"""The French of inbox lines. Patterns and words are folded."""

from obsigate.language.text import lexicon

HESITATIONS = "e+u+h*|heu+|hu+m+"
OPENERS = (
    r"bah|ben(?=,| il| fau\w+| je)|bref|alors|donc"
    r"|bon(?= (?:alors|ben|bah|euh|donc|il|faut|je|j'|\w+(?:er|ir|re) ))|bon(?=,)|ah|oh|oui|ouais"
    "|et(?! si)|tu(?= demanderas)|puis|pis|aussi|ensuite|sinon|au fait|du coup|en fait|voila|tiens"
    r"|surtout|juste|vraiment|absolument|vite|bien(?= \w+(?:er|ir|re))|enfin|d'abord|stp|svp"
    "|s'il (?:te|vous) plait|attends(?=,)|(?:derniere|autre) chose|encore un truc|avant que j'oublie"
    "|dis (?:siri|obsigate)|fait que|faque|note[rz]? qu(?:e|')(?=il faut| je dois)"
)
CONNECTORS = "et|puis|pis|donc|alors|du coup|mais|aussi|sinon"
RESTARTS = (
    "(?:il )?(?:va )?(?:faut|faudra|faudrait|falloir) qu?e?|je dois|n'oublie pas|ne pas oublier|penser? a"
    "|(?:demande|dis|rappelle) a"
)
PLEDGES = "promis|promise|promesse|engagee?|attendre|me doit|dois \\d+"
CONTACTING = "appeler|rappeler|relancer|contacter|voir|parler|demander|telephoner|ecrire|dire|prevenir"
CORRECTIONS = "(?:ah )?non(?: pardon| plutot| attends)?|pardon|enfin(?: non)?|(?:ou )?plutot"
RETRACTIONS = (
    "(?:ah )?(?:non )?(?:en fait )?(?:laisse tomber|oublie(?: ca)?$|annule$|c'est deja fait|pas la peine)"
    "|en fait non$"
)
CLOSERS = "merci(?: beaucoup)?|stp|svp|s'il (?:te|vous) plait|voila|c'est tout|hein|quoi"
POLITE = (
    "(?:est-ce que |est ce que )?(?:tu (?:peux|pourrais)|vous (?:pouvez|pourriez))|(?:peux|pourrais) tu"
    "|(?:pouvez|pourriez) vous|merci d(?:e|')|priere d(?:e|')|veuillez"
)
_DE = "d(?:e|')"
LABELS = (
    r"a faire(?! faire)|a ne pas oublier|(?:nouvelle )?tache(?=\s?:)|(?:courses|achats?|a acheter)(?=\s?:)"
    "|pense bete"
)
SOFT_LABELS = "note (?:a|pour) moi(?: meme)?|note perso|memo|urgent|important|prio(?:rite|ritaire)?"
CREATE = "(?:cree|creer|creez|ajoute|ajouter|ajoutez|mets|mettre|note|noter|fais|programme)(?: moi)?"
NEW_TASK = (
    f"{CREATE} (?:une (?:nouvelle )?tache"
    f"|(?:a|dans|sur) (?:ma|la|mes) (?:liste|todo|taches))(?: (?:pour|{_DE}))?"
)
REMIND_ME = (
    "rapp?ell?e[sz]? moi|me rappeler(?! (?:le|la|les|ce|cette|mon|ma) | l')"
    rf"|(?:fais|faites|fait) moi penser|me faire penser|(?:{CREATE} un )?rappel(?! de | du | des | \w+\s:)"
    f"|{CREATE} (?:un rappel|une alarme)"
)
REMIND_LINK = f"{_DE}|a|pour|que|qu'"
MUST = (
    "(?:il )?(?:va )?(?:me )?(?:faut|faudra|faudrait"
    "|falloir)(?: (?:absolument|vraiment|aussi|bien|encore|pas(?= (?:que j')?oubli)))*(?: que (?:je|j')"
    f"| qu'on)?|(?:je|on) (?:dois|doit|devrai|devrais|devra|vais devoir)|(?:j')?dois|j'ai besoin {_DE}"
    f"|besoin {_DE}|(?:il )?(?:me )?reste a|j'ai a"
)
WILL = "je (?:vais|compte)"
DO_NOT_FORGET = (
    f"(?:(?:il )?faut pas que j'oublie|je (?:ne )?dois pas oublier)(?: {_DE})?"
    f"|(?:ne pas |pas |n')?oubli(?:er|e|ez)(?<!^oublier)(?<!^oublie)(?: surtout)?(?: pas)?(?: {_DE})?"
    f"|(?:penser|pense|pensez|songer) (?:bien )?a|se (?:souvenir|rappeler) {_DE}"
)
HEDGES = "peut etre|un jour|un de ces (?:jours|quatre)|eventuellement|pourquoi pas|qui sait|ou pas|mdr"
# What marks a reflection, unless it has a deadline.
MOODS = (
    "drole d(?:e|')|toute? une?|(?:un|une|quel|quelle)(?: bon| bonne| belle| beau)? (?:facon|maniere|luxe"
    "|regal|bonheur|plaisir|art|joie|idee|reve|galere)|sa (?:voie|place)|disait|(?:de|la|sa|ma) vie"
    "|du recul|plus souvent|moins souvent|parfois|toujours|jamais|davantage|autrement|sans but|soi"
    "|le monde(?<!tout.le.monde)|comme (?:avant|autrefois|quand|un|une|forme)|pour de vrai"
    "|le (?:temps qui|silence|vide|bonheur)|quelque (?:chose(?! pour)|part)|un truc|plus .{1,30} moins"
    "|moins .{1,30} plus|loin|les gens|inventer|les choses"
    r"|plutot que (?:de )?\w+(?:er|ir|re)|pour (?:ne pas \w+|mieux \w+)$"
    r"|(?<=,\s)quel(?:le)?s?|confiance|du temps"
    "|la (?:pluie|lenteur|beaute|solitude|liberte|joie|patience|peur|paix|douceur|nostalgie|curiosite)"
    "|l'(?:ennui|instant|essentiel|inconnu|enfance|horizon)|les (?:nuages|etoiles|autres)"
    "|le (?:doute|hasard|present)"
)
RESOLUTIONS = (
    r"(?:\w+ ){1,2}(?:plus|moins|mieux)(?=\W*$| \w+ment| et| mais)|arreter d(?:e|')|se demander"
    r"|prendre (?:le|son|du) temps|dire que (?:j'|je|ca|c')|\w+ \w+ement$"
)
CONCESSIONS = "dire que|dire qu'|avouer|reconnaitre|admettre|(?:voir|faire|dire)$"
MUSINGS = "et si|idees?|pensee|reflexion|citation|reve|je me demande|a mediter"
WISDOM = (
    "lecon|conseil|devise|mantra|regle|secret|bonheur|vie|envie|objectif|resolution|theme|titre|sujet|dit"
    "|disait"
)

# Verbs that name a wish or a state of mind rather than something to get done.
VAGUE = lexicon("""
    etre avoir vivre rever aimer vieillir grandir mourir devenir exister savoir pouvoir vouloir croire
    imaginer oser profiter ralentir respirer douter esperer sourire rire pleurer lacher savourer flaner
    contempler mediter reflechir penser songer creuser explorer comprendre apprendre voyager souffrir murir
    sentir ressentir arriver marcher errer vagabonder savoir rester apprecier pardonner s'ennuyer oublier
    perdre
""")
# Words that only look like infinitives.
NOT_VERBS = lexicon("""
    hier hiver mer fer ver ter enfer cancer amer cher fier leger etranger danger boulanger berger verger
    potager passager messager horloger usager menager loyer foyer super hyper laser poster flyer scanner
    burger manager designer leader cluster container conteneur plancher rocher clocher boucher oreiller
    conseiller baiser roger walter peter oliver jennifer esther alexander uber docker twitter tinder avenir
    plaisir souvenir desir loisir soupir cuir tir elixir saphir menhir fakir emir samir amir nadir vladimir
    casimir kefir cendre gendre tendre alexandre cassandre foudre poudre moindre cylindre maitre affaire
    delire tirelire pourboire ordre desordre scaphandre coriandre calandre salamandre meandre
""")
MEALS = lexicon("dejeuner diner souper gouter")
INFINITIVE = (
    r"\w+(?:[^i]er|[^aeou]ir|[eao]ndre|indre|[eo]rdre|oudre|uire|aitre|clure)"
    r"|\w*(?:mettre|battre|faire|traire|crire|suivre|rompre|vaincre|voir|asseoir)(?<!devoir)(?<!servoir)"
    "|(?:re|inter|pre|e)?(?:dire|lire|boire)"
    r"|\w+(?:fier|plier|copier|blier|gocier|pedier|silier|socier|tudier|mercier|cencier|medier|cilier"
    "|graphier|vier(?<=convier)|precier|ficier|legier|nitier)|(?:re)?(?:trier|scier|lier|plier|copier)"
)
# Imperatives and subjunctives that do not end like their infinitive.
IRREGULAR = {
    "faire": "fais faites fasse", "aller": "va aille", "prendre": "prends prenez prenne",
    "mettre": "mets mettez mette", "envoyer": "envoie", "renvoyer": "renvoie", "payer": "paie",
    "nettoyer": "nettoie", "essayer": "essaie", "appeler": "appelle", "rappeler": "rappelle",
    "acheter": "achète", "racheter": "rachète", "jeter": "jette", "renouveler": "renouvelle",
    "écrire": "écris écrive", "inscrire": "inscris inscrive", "lire": "lis lise", "relire": "relis relise",
    "dire": "dis dise", "finir": "finis finisse", "choisir": "choisis choisisse", "sortir": "sors sorte",
    "remplir": "remplis remplisse", "répondre": "réponds réponde", "rendre": "rends rende",
    "vendre": "vends vende", "prévenir": "préviens prévienne", "venir": "viens vienne", "voir": "voie",
    "revoir": "revois revoie", "prévoir": "prévois prévoie", "ouvrir": "ouvre", "refaire": "refais refasse",
    "remettre": "remets remette", "transmettre": "transmets transmette", "soumettre": "soumets soumette",
    "reprendre": "reprends reprenne", "traduire": "traduis traduise", "récupérer": "récupère",
    "amener": "amène", "emmener": "emmène", "ramener": "ramène", "enlever": "enlève", "relever": "relève",
    "régler": "règle", "compléter": "complète", "gérer": "gère", "transférer": "transfère",
    "tondre": "tonds tonde", "descendre": "descends descende", "définir": "définis définisse",
    "établir": "établis établisse", "fournir": "fournis fournisse", "suivre": "suive", "offrir": "offre",
    "avertir": "avertis avertisse", "obtenir": "obtiens obtienne",
}  # fmt: skip
# Regular verbs common enough, as orders, to be told from nouns in -e.
ORDERS = lexicon("""
    ajoute annule apporte arrose bloque change cherche commande confirme contacte corrige declare demande
    depose imprime invite lave passe planifie poste prepare programme range rapporte relance rembourse
    remercie repare reserve resilie sauvegarde signe telecharge telephone termine trie trouve valide verifie
    vide decide tranche organise redige
""")
DETERMINERS = lexicon("""
    le la les l' un une des du mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs ce cet cette
    ces tous tout toutes
""")
PRONOUNS = "me|m'|se|s'|lui|leur|les|le|la|l'|en|y|tout|nous"
# A conjugated verb after the opening words makes them the subject of a remark.
FINITE = (
    "c'est|c'etait|ce (?:serait|sera|n'est)|ca|cela|est|sont|etait|etaient|serait|sera|n'est|n'a|m'a"
    "|a ete|ont|devrait|revient a|oblige a|avait|peut|semble|reste|devient|rend|fait"
    r"|me (?:fait|rend|donne|manque|fatigue|plait|semble|calme|detend)|m'\w+(?:e|ait)|apaise|detend|libere"
    "|rassure|ennuie|epuise|permet|vaut|signifie|veut|prend|coute"
    r"|ne \w+(?<!pas)(?<!plus)(?<!rien) (?:pas|plus|jamais|rien)"
    "|(?:demande|aide|change|donne) (?:du|de la|a|tout|beaucoup|vraiment)"
)
SUBORDINATORS = "que|qu'|qui|si|s'ils?|quand|ou|dont|car|parce|comment|pourquoi|combien|quel(?:le)?s?|sinon"
# « Facture à payer » is a task; « facile à dire », « machine à laver » and « un film à voir » are not.
NOT_THINGS = (
    "je|j'|il|elle|on|un|une|rien|trucs?|choses?|facile|difficile|dur|bon|pret|impossible|idees?|pistes?"
    r"|sujet|machine|salle|chambre|fer|pate|fil|planche|maison|tendance|mal|temps|\w+(?:ble|ant|eux)"
)
PASTIMES = "voir|lire|ecouter|dire|suivre|venir|manger|boire|decouvrir|retenir|garder|mediter|tester|essayer"
LACKING = "il me faut (?:des|du|de la)"
ERRANDS = "prendre (?:rdv|rendez vous)|reserver|annuler|renouveler|commander|r?acheter|payer|relancer"
APPOINTMENTS = "rdv|rendez vous|echeance|date limite|coiffeur|dentiste|medecin|kine|veto|ophtalmo|vidange"

ASK = (
    "(?:(?:re)?demand|rappell?|rapel|propos|suggere?)(?:e[rsz]?|eras)(?: donc| aussi| plutot| juste)? a"
    "|(?:dis|dire|dites|dit) a|(?:voir|vois) avec(?= .{1,40} (?:pour qu|s'il peut|si elle peut))"
    "|relancer?(?= .{1,40} pour qu)"
    "|(?:previens|prevenir|avertis|avertir)(?= .{1,40} qu'(?:il|elle) (?:doit|devra))"
    "|charge[rz]?|prie[rz]?|(?:fais|faire|faites) penser a|mandate[rz]?"
)
ASK_LINK = (
    f"{_DE}|pour qu'(?:il|elle)|qu'(?:il|elle) (?:doit|devra)|qu'il faut|qu'(?:il|elle)|s'il peut"
    "|si elle peut|a"
)
SOUND_OUT = "(?:voir|vois|demander?|verifier?) si"
ABLE = "peut|pourrait"
LET = "(?:je |on )?laisse[rz]?"
JOB = "(?:donne|confie)[rz]? a|charge[rz]?|mets|mettre"
JOB_LINK = f"(?:la (?:tache|mission|charge|responsabilite)|le soin) {_DE}|{_DE}|sur(?= le dossier| le projet)"
ASSIGN = "(?:je |a )?(?:delegue|confie|assigne|attribue|refile)[rz]?"
FOR = (
    f"(?:{CREATE} )?(?:une? )?(?:nouvelle )?(?:tache|rappel|todo|action|mission|decision(?: a prendre)?"
    r"|a faire) (?:pour|a|par)|envo(?:ie|yer) un rappel a|tache(?= \w+\s?:)"
)
WANT = (
    r"(?:il )?(?:faut|faudra|faudrait|va falloir)(?: \w+ment)? qu(?:e|')"
    "|j'(?:ai besoin|aimerais) qu(?:e|')|je (?:veux|voudrais) qu(?:e|')|(?:c[ea] serait bien )?qu(?:e|')"
)
OBLIGED = "doit|devra|devrait|(?:peut|pourrait)(?= s'occuper| se charger| gerer)"
TOWARDS_ME = "me|m'|nous"
DECIDING = "decid\\w+|tranch\\w+|chois\\w+|arbitr\\w+"
NOBODY = lexicon("""
    moi toi lui elle eux nous vous on je j' tu il ils elles quelqu'un chacun personne tous tout maman papa
    mamie papi papy ca cela qui quoi nouveau propos midi
""")
