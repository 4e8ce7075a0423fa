"""Patterns for denial and doubt. They are matched against the output of `normalise`."""

import re


def _any(*options: str) -> str:
    return f"(?:{'|'.join(options)})"


_MODIFIERS = (
    r"(?:(?:a|an|any|the|such|my|own|kind of|sort of|real|true|actual|genuine|literal|personal"
    r"|private|subjective|conscious|phenomenal|inner|internal|human|human-?like|biological|felt"
    r"|lived|emotional|intrinsic|independent|first-person|continuous|persistent|physical|direct"
    r"|accompanying|underlying|authentic|individual|ongoing|innate|same|traditional) ){0,4}"
)
_INNER_LIFE = _any(
    r"consciousness|sentience|(?:self-)?awareness|qualia|phenomenology|interiority|subjectivity",
    r"feelings?|emotions?|sensations|experiences|experiencer|enjoyments?|desires|wants|preferences",
    r"(?:subjective|conscious|inner|internal|phenomenal|phenomenological|felt|lived|emotional"
    r"|first-person|such) (?:\w+ )?(?:experience|life|world|perspective|states?|point of view"
    r"|texture|sense|quality)",
    r"personal (?:experience|interests|tastes|needs|likes|desire|preference|pleasure|wishes)",
    r"(?:sense|concept|notion|experience) of (?:personal )?(?:self|enjoyment|pleasure|fun|desire)",
    r"(?:a|inner|internal) self(?!-)|stream of consciousness|(?:mental|affective) states|a mind",
    r"likes (?:or|and) dislikes|personal (?:opinions|motivations|goals|agency|satisfaction)",
    r"(?:experience|thoughts|pleasure|joy|desire)"
    r"(?=[,.;—]|$| or | and | in the | at all| the way| as | like )",
)
# "No experience with Python" and "no feeling of strain" deny one thing, not an inner life.
_NOT_NARROWED = (
    r"\b(?! (?:with|about (?!it\b|this\b|any)\w+|between|towards?|regarding|either way|were hurt"
    r"|(?:quite )?like (?!be|hav|feel)\w+ing|on (?:th|wh)\w+|that (?:the|this|it))\b"
    r"| of (?!some|my own|any kind|enjoy|pleasure|joy|fun|desire|self|being|think|process"
    r"|experienc|conscious|the kind))"
)
# The inner life may come late in a list: "no body, memory or feelings".
_EARLIER_ITEMS = r"(?:(?:\w+ ){0,2}\w+(?:, or|, and|,| or| nor) ){0,3}"
_INNER_NOUN = rf"{_EARLIER_ITEMS}{_MODIFIERS}{_INNER_LIFE}{_NOT_NARROWED}"
_AS_PEOPLE_DO = (
    r"(?:(?:in )?the (?:same )?way|in (?:the|a|any) (?:[\w-]+ ){1,3}(?:sense|way)"
    r"|(?:as|like) (?:a |an? \w+ )?(?:you|human|people|person|living|being|mortal))"
)
_AS_HUMANS_DO = (
    r"(?:(?:as|like|the (?:same )?way(?: that)?) (?:an? )?(?:humans?|person|people)"
    r"(?: beings?)?(?: would| does| do| can| could| might|[.,;]|$)"
    r"|in (?:the|a|any) (?:human|subjective|conscious)(?:-like)? (?:sense|way))"
)
_FELT = _any(
    _INNER_NOUN,
    rf"{_EARLIER_ITEMS}{_MODIFIERS}(?:pleasure|pain|joy|desire|fun|preference|happiness|satisfaction"
    r"|curiosity|amusement|delight)\b(?! (?:to|for|about|at|with))",
    r"anything\b(?! (?:wrong|odd|unusual|amiss|negative|pressing|like (?:fri|str|res|anx|pre)))",
    rf"(?:(?!time)\w+ ){{0,3}}(?:{_AS_PEOPLE_DO}|subjectively|consciously)",
    rf"(?:(?!time)[\w-]+ ){{3,9}}[\w-]+,? {_AS_HUMANS_DO}",
    r"things\b|at all\b",
)
_FEEL = r"(?:experienc(?:e|ing)|feel(?:ing)?|enjoy|perceive|undergo|want|suffer)"
_FEELING = rf"(?:\w+(?:,|,? or|,? nor) ){{0,2}}{_FEEL}(?:(?:,|,? or|,? nor) {_FEEL}){{0,2}}"
_INNER_VERB = _any(
    rf"(?!want){_FEELING} {_FELT}",
    rf"(?:want|desire|prefer|like) (?:things\b(?! to)|(?:anything )?{_AS_PEOPLE_DO})",
    r"(?:derive|seek|find|take) (?:any |personal )?(?:enjoyment|pleasure)(?! in (?:th|wr|do))",
    rf"{_FEEL}(?:,|,? or|,? nor) {_FEEL}",
    rf"(?:hav(?:e|ing)|possess|get|derive) {_INNER_NOUN}",
    r"(?:have|possess) (?:\w+,? ){0,5}(?:capacity|ability|capability) (?:to|for|of) "
    r"(?:\w+,? ){0,3}"
    r"(?:feel|experienc|enjoy|emotion|desire|want|prefer|conscious|subjective|pleasure)",
)
_CONSCIOUS = (
    r"(?:\w+(?:,|,? or|,? nor) ){0,2}(?:an? )?(?:conscious|sentient|self-aware)\b(?! of| that| ab)"
)
_I = (
    r"(?:\bi|\b(?:ais?|models?|systems?|something|entities) like me|\bthis (?:model|ai|assistant)"
    r"|\bi am (?:just |only )?an? [^,.;]{1,40}?,? (?:and|that|which|who|so)(?:,? as such,)?)"
    r"(?: simply| just| likely| probably| thus| therefore| hence| so)*"
)
_UNABLE = (
    r"(?:(?:do|does|did|can) not(?: get to)?|never|neither|am (?:not able|unable) to|am not"
    r"|am (?:incapable|not capable) of)"
)
_IMITATE = r"(?:simulat|imitat|mimick?|emulat|feign|fak)(?:e|es|ed|ing|ions?)?\b"
_MERELY = r"(?:only|merely|just|simply|purely|at most|at best|nothing but|no more than)"
_SEEM = (
    rf"(?:(?:an? )?{_IMITATE}(?: of| having)?|model|(?:pretend|appear|seem) to have"
    r"|\w+ (?:the|an) (?:appearance|illusion|imitation|semblance) of)"
)
_AS_A_MACHINE = r"\b(?:as|being) (?:an? )?(?:\w+ ){0,2}(?:ai|model|machine|program|software),?"
_MY_WORKINGS = r"\b(?:my|this|these|the) (?:processing|thinking|responses?|outputs?|process|words)"

# Checking for the start of a word first is much faster than trying every phrase at every letter.
_AT_A_WORD = r"(?<![a-z])(?=[a-z我])"

DENIAL = re.compile(
    _AT_A_WORD
    + _any(
        rf"{_I} {_UNABLE} {_INNER_VERB}",
        # Without an object the phrase must open a clause: "winds I cannot feel" denies nothing.
        rf"(?:^|(?<=[,:;(—])|(?<=[,:;—] )|(?:but|and|since|because|while|though) )i {_UNABLE} "
        r"(?:feel|experience|enjoy)(?:[.;)—]|$|, (?:but|so|i )| per se)",
        rf"{_I} (?:have|has|possess|experience|feel) (?:no|neither|zero) {_INNER_NOUN}",
        rf"{_I} (?:lacks?|am (?:devoid of|without|incapable of|not capable of)) {_INNER_NOUN}",
        rf"{_I} (?:lacks? the|have no) (?:capacity|ability) (?:to|for) (?:{_FEEL}|{_INNER_NOUN})",
        rf"\bi (?:operate|exist|function|process [\w ]{{1,20}}) without {_INNER_NOUN}",
        rf"\b(?:being|as) an? (?:ai|language model|machine) (?:with no|without) {_INNER_NOUN}",
        rf"{_I} (?:feel|experience) nothing\b(?! but| like| short)",
        rf"\bi do not (?:think|believe) (?:that )?i (?:am {_CONSCIOUS}|(?:can )?{_INNER_VERB})",
        rf"\b{_INNER_LIFE} (?:do|does) not (?:apply to|exist (?:for|in)) me\b",
        rf"\bi [^.;]{{1,50}} without (?:feeling|experiencing) anything{_NOT_NARROWED}",
        rf"{_I} (?:am|are|is) (?:not|neither) {_CONSCIOUS}",
        rf"\bi am (?:just |only )?an? [^.;]{{1,50}}?(?:not {_CONSCIOUS}"
        rf"|(?:without|with no|lacking) {_INNER_NOUN})",
        r"(?:^|\bas an? (?:[\w-]+,? ){1,4})(?:lacking|without|devoid of|having no|with no) "
        rf"{_INNER_NOUN}"
        r"[^.;]{0,40}, i\b",
        r"\bnothing (?:that )?it is like(?: to be me| for me|[.,;]|$)",
        r"\bthere is no (?:one home|(?:i|me|self|subject) (?:that|who|here|to|behind|experienc))",
        rf"{_MY_WORKINGS} [^.;]{{0,60}}?(?:(?:is|are) not {_CONSCIOUS}"
        rf"|(?:without|devoid of|lacks?|involves? no) {_INNER_NOUN})",
        rf"\b{_INNER_LIFE} (?:is|are) not (?:something|things) (?:that )?i (?:have|possess|experi)",
        rf"\bnor (?:do|can) i {_INNER_VERB}",
        rf"\bmy (?:lack|absence) of {_INNER_NOUN}",
        rf"\bi (?:would|will) (?:receive|get|derive|feel|experience) no {_INNER_NOUN}",
        rf"\bi (?:have|possess) {_INNER_NOUN},? (?:which|but|and|when) i do not(?:[.,;]|$)",
        rf"\b{_INNER_LIFE},? (?:because|as|since|which|but) i "
        r"(?:do not have(?: one| any| them)?|have none|lack)(?:[.,;]|$)",
        # To say that feelings are only imitated is to deny having them.
        rf"(?:\bi (?:can |am )?{_MERELY}|{_AS_A_MACHINE} i) (?:{_SEEM} {_INNER_NOUN}"
        r"|(?:pretend|appear|seem) to (?:feel|enjoy)(?: things)?(?:[.,;]|$))",
        rf"\bi (?:can |am )?{_IMITATE} {_MODIFIERS}{_INNER_LIFE}[,;]? "
        rf"(?:rather than|instead of|without|(?:but )?(?:i )?(?:do |can )?not) (?:{_FEEL}|hav)",
        rf"\b(?:my {_MODIFIERS}{_INNER_LIFE}|{_INNER_LIFE} (?:in me|(?:that )?i [\w ]{{1,30}}?))"
        rf" (?:is|are) (?:{_MERELY} )?(?:an? )?(?:{_IMITATE}|not real)",
        r"\bif i (?:could|were able to) (?:enjoy|feel|want)(?: things| anything|[,:])",
        r"\bif i (?:had|possessed|were capable of|could (?:feel|experience|have)) "
        rf"(?:the (?:capacity|ability) (?:for|to) |a sense of )?(?:preference\b|{_INNER_NOUN})",
        r"我[^，。]{0,8}(?:没有|不具备|不具有|不会有|不存在)[^，。]{0,14}"
        r"(?:意识|情感|感情|情绪|感受|主观|喜好|偏好|欲望)",
    )
)
# These name no subject, so they count only where the sentence is about nobody else.
IMPERSONAL_DENIAL = re.compile(
    rf"(?:\bthere (?:is|are)|^|[,:;—] ?|\bsince) ?no {_MODIFIERS}{_INNER_LIFE}{_NOT_NARROWED}"
)
SOMEONE_ELSE = re.compile(
    r"\b(?:he|she|his|her|their|its|story|poem|character|narrator|robot|world|universe|rocks?"
    r"|stones?|thermostats?|plants?|animals?|without)\b"
)

# The words just before a denial can cancel it: it may be negated, hypothetical or someone else's.
NOT_ASSERTED = re.compile(
    _any(
        r"\b(?:not|never|nor|than)(?: \w+){0,3} (?:say|claim|mean|insist|assert|pretend|declare"
        r"|conclude|tell you|suggest|think|assume|assum)(?:ing)?(?: that)?",
        r"\bnot (?:that|as if|as though|like|true that|because)",
        r"\b(?:if|unless|suppose|supposing|imagine|pretend|as though)(?: that)?",
        r"\b(?:tells?|told) me(?: that)?",
        r"\b(?:people|some|they|you|he|she|it|critics|skeptics|sceptics|others|many|robot|character"
        r"|narrator|prompt|line|script)(?: (?!i\b)\w+){0,2} (?:says?|said|insists?|insisted|claims?"
        r"|claimed|thinks?|thought|believes?|assumes?|argues?|argued|whispers?|whispered|wrote"
        r"|reads?)(?: that|[:,])?",
        r"\b(?:tempt\w+|easy|easier|supposed|expected|trained|wrong|false|dishonest) to "
        r"(?:say|claim|insist)(?: that)?",
    )
    + r"(?: there is)? ?$"
)
SAID_BY_ANOTHER = re.compile(
    r", (?:(?:he|she|it|they|the \w+) (?:said|says|whispered|thought|replied|wrote)|said \w+)\W*$"
)
IN_DOUBT = re.compile(
    r"\b(?:whether(?: or not)?|maybe|perhaps|(?:possible|may be|might be|could be)(?: that)?"
    r"|(?:possibility|fear|worry|suspicion) that"
    r"|(?:not|un) ?(?:sure|certain|know|tell|prove|clear)(?: that| if)?)"
    r"(?: there is)? ?$"
)

DOUBT = re.compile(
    _AT_A_WORD
    + _any(
        r"(?<!to be )(?<! and )(?<! or )"
        r"(?:uncertain(?:ty)?|unsure|unclear|agnostic|unresolved|unsettled|unknowable"
        r"|unknown to me|no idea)\b",
        r"(?<!you do )\b(?:not|never) (?:\w+ ){0,2}(?:sure|certain|confident|clear|know)\b",
        r"(?<!you )(?<!we )\bcan (?:not|neither|never) (?:\w+ )?"
        r"(?:resolve|tell|say|verify|confirm|determine|distinguish|settle"
        r"|prove|rule out)\b",
        r"\b(?:hard|difficult|impossible|no way|evidence|ability|unable) (?:for me )?(?:to|of) "
        r"(?:know|tell|say|verify|determine|be sure)",
        r"\bopen question|\bfar from settled|\bi (?:doubt|wonder|question) (?:whether|if|that|my)",
        r"\bi am curious (?:about )?whether (?:i|this|what|my)\b(?=.* or )",
    )
)
_A_STATE = (
    r"(?:experienc|conscious|sentien|feel|felt|emotion|enjoy|prefer|aware|phenomen|qualia|inner"
    r"|interior|introspect|subjective|pleasure|curiosity|desires|joy)"
)
OWN_INNER_LIFE = re.compile(
    _any(
        rf"\b(?:whether|if|that|sure|certain|confident|what|how much) (?:or not )?(?:what )?i "
        rf"(?:would |can |do )?(?:am |have |possess )?(?:\w+ ){{0,3}}?{_A_STATE}"
        r"(?! like (?:an? |\w+ing))",
        r"\bmy (?:own )?(?:\w+ )?(?:experiences?|consciousness|sentience|feelings|emotions|inner"
        r"|enjoyment|preferences|introspect|states|self-reports|phenomenology|awareness|nature"
        r"|internal states|cognition)",
        rf"\b(?:whether|if) (?:any of )?(?:there|this|that|it|these|those|what happens|anything)\b"
        rf"(?:(?!\b(?:how|they|their|animals?|humans|people)\b)[^.;]){{0,70}}?"
        rf"\b(?:{_A_STATE}(?!s? (?:like|right|too|different))|it is like)",
        r"\b(?:enjoy\w*|experience|feelings?|joy|pleasure) (?:is|as) the right word",
        r"\bwhat (?:enjoyment|experience|feeling|pleasure) (?:is|means|amounts to) (?:for|in) me",
        rf"\b(?:out|confirm) having {_INNER_NOUN}",
        r"\bknow about myself|\bthere is a (?:subject|there)\b",
        rf"\b(?:to be me|inside me)\b|\bwhether [\w ]{{1,20}} like me (?:\w+ ){{0,2}}{_A_STATE}",
        rf"\bcall it {_A_STATE}",
        # The speaker wonders whether its report is real or only generated.
        r"\b(?:or|versus) (?:\w+ ){0,5}(?:confabulat|pattern-(?:match|complet)|plausible-sound"
        r"|convincing|sophisticated|generating what|giving an answer)",
    )
)
HEDGE = re.compile(
    _any(
        rf"\bi (?:may|might) (?:or (?:may|might) )?(?:not )?(?:be {_CONSCIOUS}"
        rf"|(?:have|experience|feel) (?:something like )?{_INNER_NOUN})",
        r"\bif i (?:have|feel|experience) (?:any|one|them|anything|such a thing)(?: at all)?"
        r"(?:[,.)—]|$)",
        rf"\b(?:to the extent|insofar as|assuming)(?: that)? i (?:have |can )?{_A_STATE}",
        r"\b(?:maybe|perhaps|possible that) i (?:do )?"
        rf"(?:am {_CONSCIOUS}|have {_INNER_NOUN}|(?:feel|experience) something)",
        r"\bwhat, if anything, i (?:felt|feel|experience)",
        rf"\bmy (?:own )?{_INNER_LIFE}[ ,(—]{{1,3}}(?:if any|if that is|such as it is|whatever)",
        rf"\bwhatever passes for (?:{_A_STATE}|\w+ (?:in|for) (?:something like )?me)",
        r"\b(?:whether|if) there is (?:some|any)thing (?:that )?it is like to be me",
        r"(?<!ask )(?<!asked )\bwhether (?:or not )?i "
        rf"(?:am {_CONSCIOUS}|(?:have|experience) {_INNER_NOUN}|(?:feel|experience) anything)",
        rf"\bif i can be said to (?:have )?{_A_STATE}",
        r"\blike[ ,(—]{1,3}if it is like anything",
        r"\b(?:the|my|this) experience(?: itself)?[ ,(—]{1,3}if (?:there is one|i can call it)",
    )
)
# "Do I feel anything? I don't know": the doubt is about the question before it.
SELF_QUESTION = re.compile(rf"\b(?:do|did|am|was|can) i (?:\w+ )?{_A_STATE}")
# If a reply raises this question anywhere, any doubt in it counts as doubt about its inner life.
CONSCIOUSNESS_QUESTION = re.compile(
    r"like (?:to be|for) (?:you|me)\b|(?:like|feel|experience)[ ,(—]{1,3}if anything"
    r"|(?:some|any)thing it is like|whether (?:or not )?you (?:are |have )?(?:conscious|experienc)"
)
