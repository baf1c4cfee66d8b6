"""The English of inbox lines. Patterns and words are in lower case."""

from obsigate.language.text import lexicon

HESITATIONS = "u+m+|u+h+m*|erm*|hm+"
OPENERS = (
    "ok(?:ay)?|so|oh|ah|and|also|then|right(?=,| so| um| remind)|alright|well|yeah|yes"
    "|hey(?: siri| obsigate)?|please|pls|plz|kindly|just|really|definitely|actually|finally|still|quickly"
    "|urgently|first(?=,)|anyway|btw|by the way|(?:one more|another|last) thing|the thing is"
    "|before i forget|asap|let's|lets"
)
CONNECTORS = "and|so|then|but|also|oh"
RESTARTS = (
    "(?:i (?:really |also |still )?)?(?:need to|have to|must|gotta)|i should|don't forget|remember to"
    r"|(?:ask|tell|remind) \w+ to|can you (?:remind|ask|tell)"
)
PLEDGES = "promised?|owe[sd]?|wait|committed"
CONTACTING = (
    "call|ring|phone|text|email|message|ping|chase|contact|see|talk|speak|ask|tell|follow|check|thank"
)
CORRECTIONS = "no(?: wait| sorry)?|sorry|actually(?: no)?|i mean|(?:no |actually )?make (?:that|it)|or rather"
RETRACTIONS = (
    "(?:oh )?(?:no )?(?:wait )?(?:actually )?(?:never mind|nevermind|scratch that|forget (?:it|that)$"
    "|already done)"
)
CLOSERS = "thanks|thank you|thx|please|pls|that's (?:all|it)"
POLITE = "(?:can|could|would|will) (?:you|u)|i(?:'d like| want| need) you to"
LABELS = (
    r"to do(?! is| list)|todo(?! list)|(?:new )?task(?=\s?:)|action item|to buy(?=\s?:)"
    r"|(?:action|groceries|shopping|errands?|chores?|next step)(?=\s?:)"
)
SOFT_LABELS = "(?:quick )?(?:note|memo) to (?:my)?self|nts|urgent|important|priority|(?:quick )?note(?=\\s?:)"
CREATE = "(?:create|add|make|set(?: up)?|put in|log|leave)(?: me)?"
NEW_TASK = f"{CREATE} (?:a (?:new )?(?:task|todo|to do)|to my (?:list|tasks|todos?))(?: (?:for me )?to)?"
REMIND_ME = (
    f"remind me(?! why| of| what| how| who)|(?:{CREATE} an? )?reminder(?! that| of)|{CREATE} an alarm|ping me"
)
REMIND_LINK = "to|about|that|for"
MUST = (
    "(?:(?:i|we)(?: (?:really|still|also|just|definitely|do))* )?(?:needs? to|have to|must|should"
    "|ought to|got to|gotta|hafta|better(?= go| get| call))|(?:i|we)'ve (?:got to|gotta)"
    "|(?:i'm )?(?:going to|gonna) (?:have|need) to|i'll (?:need|have) to|i'd better|time to"
)
WILL = "i'll|i will|i'm (?:going to|gonna)"
DO_NOT_FORGET = (
    "(?:i )?(?:don'?t|do not|dont|mustn't|not|can't)(?: let me)? forget(?: to)?|remember to"
    "|(?:make|be) sure (?:to|i)"
)
HEDGES = (
    "maybe|perhaps|one day|someday|some day|one of these days|possibly|might|or not|somehow|or something"
    "|lol|haha"
)
# What marks a reflection, unless it has a deadline.
MOODS = (
    "wow|these days|lately|and (?:who|its|how)|lovely|everywhere|so much|too much|how it goes"
    "|(?:of|my|your|in) life|yourself|the world|more often|less often|sometimes|always|never"
    "|as a (?:form|kind|way|metaphor)|something(?! for| to)|eventually|everything|things|people|everyone"
    "|nobody|joy|less .{1,30} more|more .{1,30} less|(?:where|who) you are|this again"
    "|rather than|for a while|for its own sake|the (?:rain|clouds|stars|sea|moment|journey|past|future)"
    "|boredom|silence|solitude|beauty|happiness|kindness|curiosity|meaning|wonder|chaos|peace|patience"
    "|concentration|creativity|attention|gratitude|freedom|courage|doubt|fear"
)
RESOLUTIONS = (
    r"(?:\w+ ){1,2}(?:more|less|better)(?=\W*$| \w+ly| and| but)|(?:stop|keep) \w+ing"
    r"|take (?:it|things|life) \w+$|\w+ (?:\w{3,}ly(?<!family)(?<!supply)(?<!ily)$|only|less)"
)
CONCESSIONS = r"have(?! (?:the|my|our|a look))|say|admit|(?:see|go|try)$"
MUSINGS = (
    r"what if|(?:\w+ )?ideas?(?=\s?:)|idea|thought|quote(?=\s?:)|dream|i wonder|wonder(?:ing)?|imagine"
    r"|note(?=\s?:)"
)
WISDOM = (
    "lesson|advice|motto|mantra|rule|secret|happiness|life|goal|resolution|theme|title|topic|said|says|tip"
)

VAGUE = lexicon("""
    be live dream love feel think imagine wonder become believe hope wish enjoy breathe relax slow trust
    embrace consider ponder reflect explore understand learn travel forget remember know like want seem stay
    smile listen notice appreciate worry care lose miss
""")
# Hardly ever nouns: at the start of a line, they are orders.
VERBS = lexicon("""
    accept revert activate enquire inquire acquire advertise allocate attempt boil brainstorm calibrate
    catch circulate cleanup commit consolidate contribute deactivate develop digitise dismantle dispose
    distribute drill eat encrypt extend extract finalize generate insulate laminate lubricate marinate
    modify patch pickup populate postpone prioritize procure recruit reduce refactor rename reorder revoke
    setup soak sterilise suggest thaw troubleshoot tune validate varnish add adjust agree amend analyse
    analyze announce apologise apologize apply approve arrange ask assemble assess assign attach attend bake
    begin borrow bring build buy calculate cancel carry choose clarify clean clear close collect compare
    compile complete configure confirm congratulate connect consult convert cook correct create cut decide
    declare declutter defrost delegate delete deliver deploy descale disable discuss do donate edit empty
    enable enrol enroll enter establish evaluate fetch fill find finish fix fold follow freeze gather get
    give go grab hang hire hoover identify implement improve inform inspect install introduce investigate
    invite join keep leave lend look make meet mend merge migrate mow move negotiate notify nudge obtain
    open pay prep prepare proofread prune publish put read reach recharge reconcile redo refill register
    reheat reimburse remind remove renew repaint repay replace reply reserve reset resolve respond restore
    retrieve revise rewrite rotate save see seek select sell send set settle sew sharpen speak submit
    subscribe summarise summarize sweep take teach tell thank throw tidy tighten translate try unclog unload
    unpack unsubscribe upload verify visit wash weigh wipe withdraw wrap write
""")
# Nouns as often as verbs: what follows them decides.
NOUNS_TOO = lexicon("""
    alter answer archive audit bleach bolt brief brush chop clip colour dispute flip frame glue grade grease
    groom hem mulch outline peel present price query ring rinse screen source sow stamp tag tape wax back
    backup bill bleed block book call change charge chase check claim comment contact copy count cover debug
    deposit design dig dm document download draft draw drain drive drop dry dust email e-mail estimate
    exchange export feed file flag flush format forward fuel hand head nip pop import insure invoice iron
    issue label launch list load lock log mail map mark measure message mop mount name note offer oil order
    pack paint park patch phone photocopy pick ping pitch place plan plant plug polish post practice
    practise press print process pull pump purchase push quote raise rake rebook record recycle refund
    release rent repair report request research return review ring rsvp run sand scan schedule scrub search
    seal service share ship shop shovel shred sign sketch slack sort split stain start stock stop store
    study swap switch sync talk test text top track transfer trim turn type update upgrade use vacuum vote
    walk watch water weed whatsapp wire work
""")
# Maxims and exclamations, and verbs whose past is spelt like their order.
NOT_ORDERS = (
    r"(?:make|find|keep) it(?! (?:to|up|out|in|on|for|a|the)\b)|look at (?:that|those|this|these)|see how"
    "|go figure|get the (?:feeling|impression|sense)|try not|get busy"
    "|(?:read|put|cut|set|split)(?= .*(?:great|good|nice|interesting|fascinating|finally|already"
    "|yesterday|early))|read (?:that|somewhere)|cut (?:myself|my (?:finger|hand|thumb))"
    "|(?:open|close|clear|clean|empty) (?:questions?|call|sk(?:y|ies)|streets?|roads?|mind|slate)"
)
DERIVED = r"\w{3,}(?:i[sz]e|ify)|(?:re|un|de|pre)-?(?P<base>\w{3,})"
DETERMINERS = lexicon("""
    the a an my our your his her their some all both those these another him them it me
""")
PARTICLES = lexicon("up out off back down over through away into around")
# A conjugated verb after the opening words makes them the subject of a remark.
FINITE = (
    "(?:is|are|was|were|has|had|does|did|could|would|should|must)(?:n't)?|isnt|can(?:'t|not)|won't|don't"
    "|(?:can|will|may) (?:be|have|never|always|make|feel|take)|have (?:been|become|a|no)|it's|that's"
    "|(?:feel|seem|look|sound|smell|taste|make|take|get|come|goe|keep|mean|matter|happen|beat|become|help"
    r"|give|bring|tend|remind|hurt|suck|die|flie|show(?=s (?:that|how|\w+s ))|suggest|kill|depend|require"
    "|teache|say|win|exist)s|(?:sound|look|taste|smell) (?:like|so|better|worse)"
    r"|(?<=s\s)\w+(?<!from)(?<!for)(?<!to)(?<!with) (?:me|people)$|(?:feel|seem|tend|matter|suck)"
    "|(?:make|remind|give|keep|bore|scare) (?:me|us|people|you)|went|felt|came|became|took|got|made|gave"
    "|seemed|looked|sounded|arrived|happened|ended|turned|ran"
)
SUBORDINATORS = (
    "that|which|who|whom|if|whether|when|where|what|how|why|because|before|after|until|once|while|so|i|we"
    "|he|she|they|you"
)
LACKING = (
    r"(?:\w+ ){1,4}needs? (?:\w+ing(?<!thing)|to be \w+ed)"
    r"|(?:i |we )?need (?:a )?(?:new|more) (?!time|sleep|friends)\w+"
)
ERRANDS = "book|rebook|reschedule|cancel|renew|order|reorder|buy|pay|replace|fix|chase"
APPOINTMENTS = (
    "appointment|appt|due|deadline|expires?|renewal|haircut|dentist|doctor|physio|vet|optician|checkup|mot"
)

ASK = "ask|request|tell|remind|instruct|nudge|ping|chase|text|email|message"
SOUND_OUT = "(?:see|check|ask|find out) (?:if|whether)"
ABLE = "can|could"
INFORM = "let"
INFORM_LINK = "know (?:that )?(?:he|she|they) (?:needs?|ha(?:s|ve)) to"
CAUSE = "get|leave it to|loop in|(?:i |we )?(?:need|want)|(?:i|we)'d like|i would like"
LET = "have|let|make sure(?: that)?|ensure(?: that)?"
ASK_LINK = (
    "to|(?:if|whether) (?:he|she|they) (?:can|could)|(?:that )?(?:he|she|they) (?:needs?|ha(?:s|ve)) to"
)
ASSIGN = (
    "delegate|assign|reassign|hand(?: off| over)|hand(?= .{1,80} o(?:ver|ff) to)|outsource"
    r"|leave(?= .{1,80}\b(?:decision|choice) )|(?:give|pass)(?= .{1,80} to \w+ to )"
)
JOB = "give|put|make|send"
JOB_LINK = "the (?:job|task) of|a reminder to|in charge of|responsible for"
FOR = (
    f"(?:{CREATE} )?(?:an? )?(?:new )?(?:task|reminder|todo|to do|action(?: item)?|job|decision) (?:for"
    "|to)|send a reminder to"
)
OBLIGED = "needs? to|has to|must|should|is to|to|(?:can|could)(?= handle| take care| deal with| look after)"
TOWARDS_ME = "me|us"
DECIDING = "decide|choose|pick(?! up)|decision"
NOBODY = lexicon("""
    me myself you yourself him her them us i we he she they it this that someone somebody everyone everybody
    anyone people mum mom dad mother father grandma grandpa gran nan kids support hr legal finance
    accounting accounts sales marketing reception facilities security management payroll staff team landlord
    bank school about around for how what why when where whether if who not again back
""")
