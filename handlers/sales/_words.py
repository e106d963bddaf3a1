"""The pack's English, as regular expressions. The words that only hold a mail have a few other languages too."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])", re.IGNORECASE)


TOPIC = """
order*|reorder*|po|p_o|po#|cancel*|amend*|revis*|supply|qty|quantity|withdraw*|increase|reduce|change*|add|remove
please send|ship|deliver|make; # x; no longer; line #
"""
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
SMALL_NUMBERS = {"half a dozen": "6", "a dozen": "12"} | {word: str(n) for n, word in enumerate(_NUMBERS, 1)}
COUNTED = "|".join([r"\d+", *SMALL_NUMBERS])
UNITS = (
    r"box(?:es)?|(?:case|carton|pack|packet|pallet|roll|bag|sack|drum|tub|tin|reel|ream|pair|set|kit"
    r"|sheet|length|bottle"
    r"|tray|crate|keg|coil|tube|can|jar|bundle|metre|meter|litre|liter|tonne|kg|ctn|pk)s?"
)
PIECES = r"pcs?|pieces?|units?|off|ea|each|nos?"
CODE_LABEL = (
    r"(?:(?:your|item|part|product|stock|cat|catalogue|article|art)\.? ){1,2}(?:code|no\.?|number|ref|#)"
    r"|code|sku|p/n|ref|item|part"
)

_WHOSE = r"(?:(?:your|supplier|vendor)(?:'?s)? )"
_THING = r"(?:item|part|product|stock|cat|catalogue|catalog|article|art|material)"
#: The headings of a table. The first that fits counts.
COLUMNS = {
    "theirs": rf"(?:our|buyer'?s?|customer) (?:{_THING} )?(?:code|no|number|ref|sku|#|{_THING})",
    "code": rf"{_WHOSE}?(?:{_THING} )?(?:code|sku|ref|reference)|{_WHOSE}?{_THING} (?:no|number|#|id)|p/n"
    rf"|{_WHOSE}(?:{_THING}|no|number|#|id)",
    "description": rf"(?:{_THING} |goods |short )?(?:description|desc|name|details|text|particulars)"
    r"(?: of [a-z/ ]+)?|goods(?: (?:or|and|/) services)?"
    r"|(?:goods|items?|products?) (?:required|ordered|wanted)|what(?: [a-z]+)*",
    "item": r"items?|products?|parts?|articles?|materials?",
    "quantity": r"(?:order |req |required )?(?:qty|quantity|qnty)(?: (?:ordered|required|req|reqd|ord))?"
    r"(?:[ /]{1,3}(?:unit|uom))?|ordered"
    r"|(?:(?:no|number) of )?(?:units|pcs)|how many|(?:no|number) (?:required|ordered)",
    "unit": r"(?:order )?unit(?: of (?:measure|issue|sale))?|uom|u/m|um|sold (?:by|in|as)",
    "unit_price": r"(?:unit |net |agreed |contract )?(?:price|cost|rate)"
    r"(?: each| ea| per (?:unit|item)| ?/ ?unit)?|each",
    "amount": r"(?:line |net |ext |extended )?(?:total|amount|value)(?: price| cost)?|net"
    r"|ext(?:ended|ension)?(?: price| cost)?",
    "idle": (
        r"line(?: no| #)?|ln|no|#|pos|(?:delivery|due|required|need)(?: date| by)?|date(?: required)?|vat"
        r"(?: rate| %| code)?|tax(?: rate| %| code)?"
        r"|(?:cost cent(?:re|er)|budget|nominal|gl|account|dept|job)(?: code)?"
    ),
}

ORDER = r"(?:purchase order|order|p\.?o\.?|p/o)"
ORDERING = _any(
    r"(?:please|pls|kindly|(?:can|could|would) (?:you|we|i)(?: please)?) "
    r"(?:supply|send|ship|deliver|dispatch|despatch|order|process|book|enter|have|get|put|arrange)",
    r"(?:like|want|wish|need) (?:to (?:re-?)?order|the following)",
    r"(?:we|i)(?: need| require|'ll take| will take|'d like| would like| are ordering| order)",
    r"plac(?:e|ing) (?:an?|the|our|this)(?: \w+)? order",
    r"(?:new|our|purchase|following|this|stock|weekly|monthly|official) (?:order|po)",
    r"^\W*(?:order|po)(?:[-\s#:]\S*)?|order (?:\S+ )?please",
)
_PLAIN_WORDS = (
    r"(?:(?!\b(?:before|first|until|quot|cancel|chas|status|update|still|yet|overdue|outstanding|add|also"
    r"|chang|and we|then))"
    r"[^.?!\n\d]){0,160}"
)
_TELL_US = (
    r"(?:let (?:me|us) know|advise|(?:call|contact|ring|phone|email|tell) (?:me|us)|get in touch|shout"
    r"|give (?:me|us) a (?:call|ring))"
)
#: A sentence of small print, which its sender puts under any mail.
SMALL_PRINT = _any(
    r"reserves? the right|orders (?:are|placed)[\w ]{0,30} subject to|no po\W+no pay",
    r"(?:message|e-?mail|correspondence|communication)s? (?:and [\w ]{1,30} )?(?:is|are|may) (?:\w+ ){0,2}"
    r"(?:confidential|privileged|disclosed|monitored)|intended recipient|received (?:this \w+ |it )?in error",
)
#: Said around an order, and no reason to doubt it.
HARMLESS = _any(
    r"(?:as |at the prices? |prices? )quoted|(?:per|on|to|against|with|from|following|for|accept) "
    r"(?:your|the) (?:quote|quotation|price list)(?: (?:no\.? |ref )?[\w/-]*\d[\w/-]*)?",
    r"quot(?:e|ing) (?:our|the|this) (?:\w+ )?(?:po|order|number|ref\w*)|(?:must|should) be quoted",
    r"(?:on|with) (?:the|all|your|any) invoices?|invoices? (?:to|address|should|must|us|as usual)|payment terms",
    r"(?:do not|don't) hesitate|no later than|not later than|no rush|no hurry|(?:do not|don't) reply",
    r"if (?:you have|there are|there is|there's) any (?:\w+ )?"
    r"(?:questions?|quer(?:y|ies)|problems?|issues?)|if (?:at all )?possible|if you (?:can|could)(?=[.!]|\W*(?:\n|$))",
    r"\d\d?(?:st|nd|rd|th)?(?: of)? may|may \d\d?(?:st|nd|rd|th)?|(?:in|of|early|mid|late|by) may",
    rf"(?:confirm|advise|acknowledge|let (?:me|us) know){_PLAIN_WORDS}(?=[.?!\n]|$)",
    rf"if {_PLAIN_WORDS}{_TELL_US}|{_TELL_US} if(?![^.?!\n]*[,;]){_PLAIN_WORDS}(?=[.?!\n]|$)",
    r"(?:do not|don't|cannot|can't) (?:deliver|accept deliver\w+) "
    r"(?:then|after|outside|on \w+days?|before \d\S* ?[ap]m)",
    r"(?:budget|cost cent(?:re|er)|nominal|ledger|gl|job|project|dept|department|contract|vendor|account|charge)"
    r"(?: (?:code|no\.?|number|ref|id|account))?[:# ]{1,3}(?:[a-z]{1,6}[-/]?)?\d{2}[\w/-]+(?! ?[x×] )",
    r"(?:do not|don't) substitute|(?:automated|automatically generated) (?:e-?mail|message)",
    r"if you (?:could|would)|no\.? ?(?=[:#]|\S*\d)\S*",
    r"(?:no|without) (?:other |further )?(?:changes?|amendments?)|nothing (?:else )?(?:has )?change[sd]|unchanged",
    r"(?:everything|all) (?:else|other \w+) (?:stays|remains?|is|are)(?: the same| as (?:it is|before|ordered))?",
)
RESENT = _any(
    r"re-?sen[dt]\w*|again|(?:just )?in case[^.\n]{0,80}|not sure[^.\n]{0,80}|"
    r"(?:not a new|not an additional|same) order",
    r"(?:did|have) you (?:get|got|receive)\w*|(?:did|may|might|does) ?n['o]t (?:\w+ ){0,2}"
    r"(?:through|reach\w*|arrive\w*|receive\w*)",
    r"(?:do not|don't) (?:duplicate|(?:\w+ ){1,3}twice)|duplicate|copy|if [\w' ]{1,20} already[\w ]{0,20}",
)
#: Mail that lists goods, or encloses an order, for another reason than to order them.
OTHER_BUSINESS = {
    "asks for a price": _any(
        r"quot(?:e|es|ation)|rfq|[ei]nquir\w+|pricing|(?:best|your|a) price|prices? (?:for|on|of)|how much"
        r"|what would|availability|lead times?|in stock|estimate|pro-?forma|anfrage|devis"
    ),
    "is about a payment": _any(
        r"remittance|payments?|paid|invoiced?|invoices|statement|credit note|refund|overcharged"
    ),
    "asks after an order": _any(
        r"chas(?:e|er|ing)|checking|wondering|heard|last (?:week|month)|any (?:news|update)|an update|status"
        r"|eta|still (?:waiting|outstanding|not)|overdue|where is|when (?:will|can|do|is)|follow"
        r"(?:ing)?[- ]up|outstanding|tracking|reminder"
    ),
    "is about a delivery": _any(
        r"damaged|faulty|broken|missing|shortage|short(?! notice)|wrong|return(?:s|ed|ing)?(?<!by return)"
        r"|arrived|(?:we|only) received|were delivered|complaint|collection of|data ?sheets?|certificates?"
    ),
}
UNSETTLED = _any(
    r"draft|provisional\w*|forecast|tentative|budget\w*|subject to(?! our)|pending|awaiting|on hold"
    r"|hold (?:off|it|the|this|fire)|to follow|tb[ac]|approx\w*",
    r"ignore|disregard|mistake|error|for (?:your )?(?:information|reference|records)|fyi",
    r"thinking|considering|planning|only (?:if|when|once|after)|(?:as|so) long as|provid(?:ed|ing)",
)
#: These qualify an order only in a sentence that bears on it.
_IF = r"if|unless|otherwise|or else|until|once|wait|might|may|maybe|perhaps|possibly|probably|likely"
HEDGE = _any(_IF, r"not|never|cannot|\w+n['’]t|dont|cant")
BEARING = _any(
    r"order\w*|po|goods|items?|lines?|ones|list|above|below|following|quantit\w+|numbers|rest|any of|all of",
    r"ship\w*|send\w*|supply|process\w*|proceed|ahead|d[ei]spatch\w*|act|action|start|pick(?!-)|release\w*|book",
    r"at all|anything|elsewhere|spend|pay|afford|happen\w*",
    r"need\w*|want\w*|requir\w+|bother|forget|skip|yet|sure|certain|final\w*|firm|definite|decid\w+|right|correct",
    r"approv\w+|authori[sz]\w+|sign\w* (?:\w+ )?off|signed|agree\w*|confirm\w*|pric\w+|cost\w*|charge\w*|stock|fund\w*",
)
#: It may bear on the order, unless the sentence tells the driver what to do.
MAY_BEAR = _any(
    _IF, r"it|this|that|these|those|them|they|deliver\w*|more|less|fewer|^\W*not", r"(?:do|has|have|wo) ?n['’o]?t"
)
ON_SITE = _any(
    r"drivers?|reception|gates?|doors?|bell|buzzer|entrance|loading bay|yard|park(?:ing)?|security|porter|neighbours?",
    r"sign for|(?:accept|take|receive) deliveries",
)
#: More is wanted than a list of goods shows.
MORE = _any(
    r"also|as well|plus|additional\w*|in addition|along with|together with|(?:the|our) usual"
    r"(?! (?:address|terms|delivery|depot|site|place|slot|day|time|pdf|form|reply))|same as|as before|last time",
    r"some|a few|a couple|dozen|hundred|thousand|twenty|thirty|forty|fifty|sixty|fifteen",
    r"throw in|of each|instead|except|discount|every|per (?:week|month)",
    # These also name goods, as in "extra large gloves".
    r"extra(?! (?:large|small|long|wide|deep|strong|heavy|thick|thin|fine|soft|light|hot|mature|virgin))",
    rf"(?:half|double)(?! (?!(?:{UNITS}|of|the|an?|our|it|that|this|these|them|up|quantit\w+|order|last)\b)[a-z])",
    r"samples?(?! (?:pot|bag|jar|tube|bottle|cup)s?)",
)
#: A wish for something that is neither the listed goods nor a part of any order's routine.
OTHER_WISH = re.compile(
    r"\b(?:need|want|require|send|supply|ship|add|include|arrange|(?:'d|would) like|(?:we|i) (?:have|get))\b"
    r"(?>(?: (?:us|me|out|over|through|the|an?|our|your|all|new|to|place|put|in|go|ahead|for|with))*)"
    r" (?!(?:following|below|these|this|that|those|it|them|goods|items|everything|order|re-?order|po"
    r"|purchase|deliver\w*|confirm\w*"
    r"|acknowledg\w+|invoice|by|before|on|as|asap|per|against|under|please|urgently|today|tomorrow|next"
    r"|usual|attached|is|was|address)\b)"
    r"(?<! to )[a-z]|^\W*and\b|\btoo\W*$",
    re.IGNORECASE,
)
CANCELLING = _any(
    r"cancel\w*|withdraw\w*|void\w*|rescind\w*|scrap(?:ped)?|no longer (?:need|want|require)\w*|call"
    r"(?:ed)? off(?! order)",
    r"storn\w+|annul\w+|anul\w+",
)
REVISING = _any(
    r"revis(?:ed|e)|amend\w*|updated|corrected|chang(?:e|es|ed|ing)|supersed\w+|replac(?:es|ing)|modif\w+"
    r"|increas\w+|reduc\w+",
    r"rev(?:ision)?\.?:? ?(?:no\.?:? ?)?(?:0?[2-9]|[B-H])|version:? ?[2-9]|\w*änder\w+|\w*wijzig\w+",
)
#: It adds to an order or looks back at one. `ORDER` stands for an order's name, with or without its number.
EARLIER = _any(
    r"add(?:s|ed|ing|itions?|endum|-on)?|append\w*|tack\w* on|forg[eo]t\w*|omitted",
    r"(?:left|missed) (?:\w+ )?(?:off|out)",
    rf"(?:{COUNTED}) more|another (?:{COUNTED})|(?:onto|into|(?<!like )(?<!want )(?<!wish )(?<!need )to|top of"
    r"|(?:in|go|goes|along|together|it|them|these) with|re|regarding|about|following) (?:(?:our|my|the|that) )?ORDER",
    r"(?:combin|merg|extend)\w*|on top of|missed (?:these|this|them|one)|(?:part|rest) of (?:our )?ORDER",
    r"includ\w+ (?:\w+ ){0,3}(?:in|on) (?:our |the )?ORDER|(?:earlier|previous|last) (?:e-?mail|message)",
    r"(?:earlier|previous|existing|original|last|recent|open|current|same|that|\w+(?:day|ing|week)['’]s) ORDER",
    r"ORDER,? (?:(?:that|which|we|i|was|you) )*(?:placed|sent|raised|gave|have|already|earlier|yesterday"
    r"|(?:from|of) (?:last|this|yesterday|earlier|\w+day))|(?:already|we|i) (?:ordered|placed)",
)
_DO = (
    r"(?:increase|decrease|reduce|change|amend|add|remove|delete|drop|swap|replace|update|move|make "
    r"(?:it|that|them|line|the(?: [a-z-]+){1,4}) (?=\d)|bring (?:\S+ ){0,5}forward|push (?:\S+ ){0,5}back|postpone"
    r"|cancel|take (?:\S+ ){0,5}off|double|halve|switch|up the|alter|adjust|correct|revise)"
)
_ASKED = (
    r"(?:^|[,:;–—-] |\bso |\band )(?:please |pls |kindly )?|\b(?:please|pls|kindly) (?:also )?|\b"
    r"(?:can|could|would) (?:you|we|i) (?:please |kindly |also |just )*"
    r"|\b(?:like|need|want|wish|have|having|decided|going) to |\b(?:like|need) you to |\bwe hereby "
    r"|\bwe must |\b(?:this is|writing) to "
)
CHANGE_ASKED = re.compile(
    rf"(?:{_ASKED})(?!update (?:us|me|your|on)|add (?:me|us)|drop (?:me|us)){_DO}\b"
    r"|\b(?:should (?:now )?(?:be|read)|we now need|deliver (?:\S+ ){1,20}instead|(?:has|have) (?:been )?"
    r"(?:changed|increased|reduced|amended))\b",
    re.IGNORECASE,
)
#: What an order has that can be changed.
CHANGEABLE = _any(
    r"\S*\d\S*|lines?|items?|quantit\w+|qty|deliver\w*|date|address|(?:from|to|on|off) (?:\w+ )?ORDER", *SMALL_NUMBERS
)
#: `ORDER` stands for the order's own name, with or without its number.
_WHOLE = (
    r"(?:(?:the|our|my|this|that|whole|entire|full|above|below|attached|all of|"
    r"(?:all items|everything) on) )*(?:ORDER|this one|it|this)"
)
_END = (
    r"(?=\W*$|\s*[,(:;–—-]| (?:in full|in its|completely|entirely|altogether|with immediate|immediately"
    r"|as |because|since|due to|please|thanks|placed|dated|sent|from (?:yesterday|this|last|\w+day)|which"
    r"|for us|and (?:confirm|send)))"
)
WHOLE_CANCELLED = re.compile(
    rf"(?:{_ASKED}|\bwe(?: are|'re| have|'ve)? )(?:cancel|withdraw|void|scrap)(?:l?ing|l?ed|n)? {_WHOLE}{_END}"
    rf"|(?:^|[,:–—-] |\b(?:that|so|note|consider|treat|regard) ){_WHOLE}"
    rf"(?: (?:dated|of|placed on) [\w/. ]{{5,18}}?)? (?:is|has been|as|should be|is to be|needs to be)? ?"
    rf"(?:now |hereby )?(?:cancell?ed|withdrawn|void){_END}"
    r"|\bno longer (?:need|want|require) (?:this |our |the )?ORDER\W{1,3}(?:so )?please cancel(?: it)?\W*$"
    rf"|\b(?:accept this as|this is|notice of|confirm) (?:\w+ ){{0,3}}cancellation of {_WHOLE}{_END}",
    re.IGNORECASE,
)
#: Words that name nothing to which "it" could refer.
COURTESY = _any(
    r"hi|hello|dear|good|morning|afternoon|sorry|apologies|unfortunately|please|kindly|can|could|would"
    r"|you|we|i|need|to|have|like|but"
)
THE_REST_STANDS = _any(
    r"(?:the rest|everything else|(?:all|the) other \w+|remainder)(?: of (?:the|our) ORDER)? (?:\w+ )?"
    r"(?:stands?|stays?|remains?|is|are|as)"
)
#: Beside a cancellation, these say that something of the order stays or takes its place.
PARTLY = _any(
    r"lines?|(?<!all )items?|remain\w+|balance|rest|outstanding|part|partial\w*|only|except|apart from"
    r"|other than|but|however|keep|still|stands?|instead|back-?order\w*|reinstate\w*"
)
CONDITION = _any(
    r"if|unless|provided|otherwise|or (?:else|we)|might|may|maybe|perhaps|possibl[ey]|thinking"
    r"|considering|whether|how|what|too late|would (?:it|there)|in case|should (?:you|it|the)|until"
    r"|before you",
    r"ignore|disregard|yet",
)
DENIAL = _any(r"not|never|cannot|\w+n['’]t|no need|nobody|without")
ADDRESS = _any(
    r"deliver(?:y|ed)?(?: address| is)? ?(?:to|at)|(?:delivery|shipping|invoice|site) address|address"
    r"|ship to|bill to|send (?:it |them )?to|tel|phone|mob\w*|fax|call|account|a/c|acct|cost cent\w+|budget code|vat"
    r"|attn",
    r"road|rd|street|st|lane|avenue|ave|way|park|estate|drive|close|house|quay|wharf|unit \d+\w?"
    r"|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}",
)
TOTAL = _any(r"(?:sub-?|order |net |grand |goods )?total|order value|net|vat|tax")
ATTACHED = _any(r"attach\w+|enclos\w+")
