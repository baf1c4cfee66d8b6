"""The ways of asking what the ledger can answer, in French and English.

They are matched against a question's outline: its folded words, with P for a person, X for a project and D
for a date.
"""

import re
from typing import Literal

from obsigate.language.reader import Direction

Asks = Literal["owed", "late", "last_seen", "decided"]


def phrases(*alternatives: str) -> re.Pattern[str]:
    """Whole words. `~` stands for up to three others."""
    return re.compile(rf"\b(?:{'|'.join(alternatives)})\b".replace(" ~ ", r" (?:\w+ ){0,3}"))


_THEY = (
    "(?:P|who|they|he|she|people|others|anyone|anybody|someone|everyone|qui|on|ils?|elles?|gens|autres|un)"
)
_HAND_OVER = r"(?:send|deliver|give|get|return|hand|finish|provide|pay|do|submit|bring|turn)\w*"
_REMETTRE = (
    "(?:envoyer|livrer|rendre|remettre|fournir|donner|faire|finir|transmettre|payer|rembourser|boucler)"
)
_MUST = "(?:need|needs|have|has|got|supposed|meant|due|expected|agreed?|offer|offered|going|left|yet) to"
_CHASE = (
    "chase|chasing|nudge|relancer|je relance|f(?:ait|ont) attendre|^whom? ~ i ~ (?:follow up|ping|remind)"
)
_DEVOIR = r"(?:dois|doit|doivent|devai\w+|devrai\w+|devra|cense\w*|suppose\w*|faut|reste)"

_NOT_THE_LEDGER = phrases(
    r"^(?:how (?:do|can|should|could|would|to|does)|why|pourquoi)",
    r"^(?:define|explain|explique\w*|translate|traduis)",
    r"^comment(?! (?:ca|en|on en|va|vont|avance))",
    "(?:did|have) i (?:write|written|note|noted|read|learn|think)(?! to P)",
    "ai ~ (?:ecrit(?! a P)|note|lu|appris)|decision making|prise de decisions?",
    "(?:notes?|articles?|books?|livres?|ideas|idees|quotes?|citations?) (?:on|about|sur|mentioning|qui)",
    "(?:does|do) ~ mean|meaning of|definition|veut dire|signifie|difference",
    "^(?:should i|write|draft|redige|ecris)|birthday|anniversaire de P|phone number|numero",
)
_CONTACT = phrases(
    r"see|saw|seen|talk\w*|speak|spoke|spoken|meet|met|meeting|call\w*|chat\w*|ca(?:tch|ught) ?up|hear|heard",
    r"contact\w*|touch\w*|interact\w*|conversation|exchange",
    r"wr[io]t(?:e|ten)|text\w*|messag\w+|phoned?|rang|dinner|ecrit|diner?|mail",
    r"lunch|coffee|visit\w*|e?mail\w*|1 1|r[au]n into|sync",
    r"(?:re)?vue?s?|parle|appel\w*|croisee?s?|rencontr\w+",
    r"echang\w+|discut\w+|nouvelles|rdv|rendez vous|reunion",
    r"dejeun\w+|telephon\w*|eue?|entretien|point|cause|derniere fois|last time|discussion",
)
_LAST_TIME = phrases(
    "last|latest|recent|recently|lately|long since|how long|ages|a while|how many (?:days|weeks|months)",
    r"when (?:did|was|have)|dernier\w*|recemment|combien de (?:temps|jours|semaines|mois)|longtemps|remonte",
    "quand ~ (?:ai|a|avons|est|suis|sommes|etait)|ai ~ quand|(?:vue?s?|parle|appele) ~ quand|de quand",
    "(?:have|did) i (?:seen?|talk|talked|speak|spoken|met|meet)|ai (?:je )?(?:vu|parle)",
)
_WHAT_WAS_SAID = phrases(
    "what ~ (?:about|say|said|discuss)|what did|de quoi|dit",
    r"next|prochain\w*|where|ou ~ vue?|summar\w+|resume",
)
_DECIDED = phrases(
    r"decid\w+|decisions?",
    r"(?:we|was|were|been|got) ~ (?:agree|agreed|settled?|chose|choose|chosen|concluded?)",
    "agreed (?:on|with|about|re)|agree (?:on|with|about)|agreement",
    "we ~ (?:land|landed) on|we ~ (?:go|went|going) (?:with|for)",
    "we ~ (?:pick|picked|opt|opted|choosing|picking|going for)",
    "(?:make|made) (?:a|the) call|conclusions? (?:on|sur)",
    "choix ~ fait|fait ~ choix|on part sur|verdict|final call|the call on|outcome|ruling|signed off",
    r"convenue?s?|tranchee?s?|actee?s?|arbitr\w+|statue",
    r"(?:a|avons|ete|avait) ~ (?:retenue?|choisie?|conclu|opte)",
    "(?:on|ete|nous) ~ (?:validee?s?|arretee?s?)|mise? d accord",
    "finalement ~ (?:fait|prend|garde) quoi|(?:fait|prend|garde) quoi ~ finalement",
    "tombes? d accord|(?:est|sommes) ~ partis? sur",
    "on (?:a|avait) dit quoi|qu (?:est ce qu on|a t on|avait on) (?:a |avait )?dit",
)
_LATE = phrases(
    "overdue|past ~ (?:due|deadline|deadlines|date)",
    "late(?! (?:night|lunch|train|fee|fees|D))|lapsed|through the cracks",
    "behind(?! (?:the|a|this|that) (?!schedule))|tenue?s? ~ delais?",
    "respect\\w+ ~ delais?|au dela d[eu] ~ (?:date|delai)",
    r"(?:miss|blown|blew)\w* ~ (?:deadlines?|dates?)",
    r"deadlines? ~ (?:miss\w*|passed|blown|gone)|slipp\w+|slip",
    "should ~ have|(?:was|were) ~ supposed to|dropp\\w+ the ball|dragging|on time",
    "promesses? ~ (?:pas|non) tenues?|pas tenue?s? ~ (?:promesses?|parole|engagements?)",
    "(?:promises?|commitments?) ~ (?:broken?|not kept)|broken? ~ (?:promises?|word)",
    _CHASE,
    r"retards?|retardataires?|bourre|depass\w+|echue?s?|en souffrance|hors delais?|train(?:e|ent|er)|a temps",
    r"(?:rate|loupe|manque|oublie)\w* ~ (?:echeances?|delais?|dates?|deadlines?)|aurai\w+ ~ du",
    r"(?:echeances?|delais?|dates?|deadlines?) ~ (?:rate|loupe|manque|passe|expire)\w*",
    r"laisse (?:filer|passer)",
)
_CHASED = phrases(_CHASE)
_I_AM_LATE = phrases(
    "am i|i m|i am|have i|did i|i ve|i have|i miss\\w*|i should|should i|was i|i was|my|mine|i let",
    "je suis|suis je|j ai|ai je|j aurais|aurais je|mes|mon|ma|je traine|chez moi",
)
_THEY_ARE_LATE = phrases(
    f"{_THEY} (?:s|is|are|has|have|was|were|should|miss\\w*|late|behind|running|still|overdue)",
    "(?:P|qui|un|ils?|elles?) (?:est|sont|a|ont|aurait|traine|n a|en retard)|retardataires?",
    "(?:me|m) (?:fait|font) attendre|n t P|from (?:P|others|people)|their",
    "P s|(?:retards?|part) d[eu]? P|des autres|chez P|cote (?:de )?P",
)
_MINE = phrases(
    r"(?:i|we) (?:still |do |currently |have |ve |had |already )*(?:owe|promis\w+|commit\w*|pledged)",
    f"(?:i|me) (?:m |am |still |ve |have |really )*{_MUST} (?!receiv|get ~ from|hear){_HAND_OVER}",
    f"(?:must|should) i (?:be |still )?(?!get\\w* ~ from){_HAND_OVER}|i (?:must|should) {_HAND_OVER}",
    "i (?:agreed?|sign(?:ed)? up|volunteer\\w*) (?:to|for)|i (?:say|said|tell|told) ~ i (?:d|would|will|ll)",
    "(?:waiting|waits?|expect\\w*|counting|needs?|wants?|blocked|due|owed) ~ (?:on|for|from|by) me",
    r"my (?:\w+ )?(?:promises|commitments|deliverables|deadlines|debts|obligations|side|end|plate|ious)|mine",
    "i (?:m |am |still )*on the hook|(?:s|is|are|still) on me",
    "owed? to P|due to P|owing to P|am i owing|i m owing",
    f"(?:je|j) (?:lui |leur |ne )?(?:dois|devais)(?! (?:recevoir|recuperer|attendre))(?: {_REMETTRE})?",
    "(?:dois|devais) je(?! (?:recevoir|recuperer|attendre))|jdois|ce que je dois",
    f"(?:je suis|suis je) (?:cense|suppose)e? (?:lui |leur )?{_REMETTRE}|(?:faut|reste) ~ je|me reste ~ a",
    f"(?:j ai|ai je|j avais|j ai quoi) ~ (?:promis|a (?:lui )?{_REMETTRE})|(?:me suis|suis je) ~ engagee?",
    "attend(?:ent)? ~ (?:de moi|de ma part|apres moi)",
    "attendus? de moi|compte(?:nt)? sur moi|m attend(?:ent)?",
    "mes (?:\\w+ )?(?:promesses|engagements|dettes|livrables|echeances|obligations|rendus)",
    "de mon cote|redevable",
    f"i (?:m |am |still )*{_MUST} (?!receiv|hear|get ~ from)\\w+ ~ [PX]|(?:faut|reste) (?:\\w+ )?a \\w+ ~ P",
    "ma (?:dette|promesse|parole)|mon camp",
    "(?:have i|i ve|i have) (?:got )?due",
    "my (?:court|list for|to ?dos?|action items|actions)|i (?:m |am )?responsible",
    "faut qu(?:e je|e j)|j (?:ai|avais) dit ~ que je?",
    "(?:j ai|ai je) pris ~ engagements?|je suis censee?(?! recevoir)",
    "i (?:m |am )?(?:keeping|holding|blocking)|i have ~ (?:outstanding|pending|due) (?:for|to) P",
    f"i (?:not|never|have n t|still have n t) (?:yet )?(?:sent|given|done|{_HAND_OVER})",
    "have n t i|je n ai pas ~ (?:envoye|rendu|livre)",
    f"(?:^|quoi |trucs? |choses? )a {_REMETTRE}|(?:du|dus|promis) a P|^promised (?:to )?P",
)
_THEIRS = phrases(
    "owes?(?: \\w+)? (?:me|us)|owed (?:to )?(?:me|us)|(?:am i|i m|i am|are we) (?:still )?owed|owed by P",
    f"{_THEY} (?:still |has |have |s |had )*(?:owes?|promis\\w+|commit|committed)",
    "promised? (?:to )?me|theirs",
    f"{_THEY} (?:s |is |still |has |have )*{_MUST} {_HAND_OVER}",
    f"(?:should|will|must) {_THEY} (?:be )?{_HAND_OVER}",
    f"{_THEY} (?:say|said|tell me|told me) (?:he|she|they) (?:d|would|will|ll)",
    f"{_THEY} (?:still )?on the hook",
    f"{_THEY} (?:agreed?|sign(?:ed)? up|volunteer\\w*) (?:to|for)",
    "P s (?:\\w+ )?(?:promises|commitments|deliverables)",
    "(?:i|we) (?:m |am |re |still |be |currently )*(?:waiting|awaiting|expect\\w*|wait)|^(?:still )?waiting",
    f"i (?:m |am )?(?:{_MUST} |be )?(?:receiv\\w+|get\\w* ~ from)",
    "(?:due|coming|outstanding|pending|expected) ~ from (?!me)",
    "(?:coming|due|back) (?:to me|my way)|incoming|delegated?|their (?:side|end)",
    "(?:hand|handed|passed) (?:off|over|on) to|assigned to P|confie|P ~ (?:occupe|charge) ~ pour moi",
    r"(?:me|m|nous) (?:doi(?:t|vent)|devai(?:t|ent)|a promis|ont promis|avait promis|est du|sont dus)",
    f"{_DEVOIR} (?:\\w+ ){{0,2}}(?:me|m|nous) (?:{_REMETTRE}|revenir|repondre|parvenir)",
    "m a t (?:il|elle|on) promis",
    "(?:P|qui) (?:\\w+ )?(?:doit|devait|a promis|s est ~ engagee?|est censee?)",
    f"doit (?:encore )?(?:P|{_REMETTRE} P)|a promis P",
    f"j attends?|attends je|jattends|en attente d[eu]?|(?:{_DEVOIR}|vais|a) ~ (?:recevoir|recuperer)|delegue",
    f"(?:a|du|va|vont) (?:me|m) {_REMETTRE}",
    "m (?:a|ont) pas ~ (?:envoye|rendu|livre|donne|repondu|remis)|envers moi",
    f"P (?:s |is |still )*{_MUST} \\w+",
    "P (?:s |is )?(?:sending|delivering|getting|doing|working on) ~ (?:me|D)",
    "P s court|their court|camp de P|i (?:still )?need ~ from (?!me)",
    "i (?:ask|asked) P (?:for|to)|demande a P",
    f"{_THEY} (?:still )?has (?:n t|not) ~ (?:me|sent|delivered)|has n t P|m (?:arriver|parvenir|revenir)",
    "(?:promesses|dettes|livrables|engagements) d[eu]? P|de (?:son|leur) cote|de la part d[eu]?",
)
_LEDGER = phrases(
    "commitments?|promises|promised|deadlines|deliverables|obligations",
    "due(?! (?:dilig\\w+|to))|outstanding|pending|owed?|owes|ious?",
    "open (?:items?|loops?|things|with|on|between|for)",
    "(?:s|is|still|anything|everything) open|loose ends|ledger",
    "where ~ stand|where (?:are|am) (?:we|i) (?:at )?(?:with|on)|between ~ (?:me|us)|between (?:me|us)",
    "unfinished|action items|balance with|(?:left|open) between|square",
    "(?:even|quits) with|both (?:ways|directions|sides)|each other|in flight|status with",
    "(?<!d )engagements?|promesses|echeances?|livrables",
    "en (?:cours|suspens|attente)|dettes|quittes?|comptes avec",
    "en (?:est|suis|sommes) ~ (?:ou|avec|sur)",
    "ou (?:on |j )?en (?:est|suis|sommes)|entre ~ moi|entre (?:moi|nous)",
    "deux (?:sens|cotes)|(?:point|bilan|recap|etat des lieux|situation) (?:avec|sur) [PX]",
    "se doit|(?:d|reste|points?|sujets?|encore|qu) ouverts?",
    "(?:tombe|arrive a echeance|est du|est attendu) ~ D",
)
_BOTH_WAYS = phrases(
    "both (?:ways|directions|sides)|either (?:way|direction|side)",
    "each other|who owes (?:what|whom?)|vice versa",
    "(?:for|from|by|to) me (?:or|and) (?:for|from|by|to)|mon cote (?:comme|et|ou)|mine (?:and|or)",
    "deux (?:sens|cotes)|qui doit quoi|se doit|inversement|reciproquement|de part et d autre|l un a l autre",
)
# "Which book should I give?" and « quel vin dois-je acheter ? » ask for advice.
_ADVICE = re.compile(
    rf"(?!.*\b(?:P|X|qui)\b).*\b(?:dois je|je dois) "
    rf"(?!(?:\w+ )?(?:{_REMETTRE}|recevoir|recuperer)|encore)(?:\w+ )?\w+(?:er|ir|re)\b.*"
)
_GIFTS = phrases("gift|present|cadeau|offrir")


def meaning(outline: str, has_person: bool) -> tuple[Asks | None, Direction | None]:
    if _NOT_THE_LEDGER.search(outline):
        return None, None
    mine, theirs = bool(_MINE.search(outline)), bool(_THEIRS.search(outline))
    if _DECIDED.search(outline) and not (mine or theirs):
        return "decided", None
    if _LATE.search(outline):
        if _CHASED.search(outline):
            return "late", "on_me_doit"
        if not (mine or theirs):
            mine, theirs = bool(_I_AM_LATE.search(outline)), bool(_THEY_ARE_LATE.search(outline))
        return "late", _direction(mine, theirs)
    if _BOTH_WAYS.search(outline):
        return "owed", None
    if (mine or theirs) and not _GIFTS.search(outline) and not _ADVICE.fullmatch(outline):
        return "owed", _direction(mine, theirs)
    is_about_contact = has_person and _CONTACT.search(outline) and _LAST_TIME.search(outline)
    if is_about_contact and not _WHAT_WAS_SAID.search(outline):
        return "last_seen", None
    return ("owed" if _LEDGER.search(outline) else None), None


def _direction(mine: bool, theirs: bool) -> Direction | None:
    return None if mine == theirs else "je_dois" if mine else "on_me_doit"


def explained(outline: str) -> list[tuple[int, int]]:
    """The spans that say what kind of question it is. The other words may be its topic."""
    patterns = (_DECIDED, _LATE, _MINE, _THEIRS, _LEDGER, _BOTH_WAYS)
    return [each.span() for pattern in patterns for each in pattern.finditer(outline)]
