"""The pack's English. In a sentence, `ORDER` stands for the word "order" or "PO", with or without its number."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(patterns)})(?![\w-])", re.IGNORECASE)


_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
SMALL_NUMBERS = {"half a dozen": "6", "a dozen": "12", "fifteen": "15", "twenty": "20", "thirty": "30", "fifty": "50"}
SMALL_NUMBERS |= {word: str(n) for n, word in enumerate(_NUMBERS, 1)}
UNITS = (
    r"box(?:es)?|bunch(?:es)?|(?:case|carton|pack|packet|pallet|roll|bag|sack|drum|tub|tin|reel|ream|pair|set|kit|sheet"
    r"|length|bottle|tray|crate|keg|cask|coil|tube|can|jar|pail|sleeve|bale|bundle|dozen|metre|meter|litre|tonne|kilo"
    r"|kg|lb|ctn|pkt?|bx|cs|doz|rl|pr)s?|copies|(?:m|ft)(?= of)"
)
PIECES = r"pcs?|pieces?|units?|off|ea|each|nos?"
CODE_LABEL = (
    r"(?:your |item |part |product |stock |cat\.? )*(?:code|sku|p/n|ref|item|part|cat|art\.?)(?: no\.?| number| ?#)?"
)

#: What the heading of a column says of it. The first that fits counts.
COLUMNS = {
    "quantity": _any(r"qty|quantity|qnty|quan|ordered|how many|^(?:units|pcs|cases|order|ord|req(?:uired|'?d))\W*$"),
    "idle": _any(
        r"date|due|deliv\w*|by|^(?:line|ln|pos|no|sr|#)\W*(?:no|#)?\W*$|^(?:vat|tax|gst)|our|buyer\S*|cust\w*",
        r"cent(?:re|er)|budget|nominal|gl|account|acct|dept|job",
    ),
    "amount": _any(r"total|amount|amt|value|ext\w*|^nett?\W*$"),
    "unit_price": _any(r"price|rate|each|unit (?:cost|[£$€])"),
    "description": _any(r"desc\w*|name|details|text|particulars|title|goods|what"),
    "code": _any(r"code|sku|ref\w*|item|product|part|p/n|material|article|cat\w*|stock|model|style|isbn|no|number"),
}
SUPPLIERS_OWN = _any(r"your|supplier\S*|vendor\S*")
TOTAL = _any(r"(?:sub-?)?totals?|order value|^\W*(?:nett?|vat|(?:sales )?tax|gst)")

ORDER = r"(?:purchase order|order|p\.?o\.?|p/o)"
_WANT = (
    r"supply|send|ship|deliver|d[ei]spatch|need|require|want|(?:['’]d|would) like|(?:can|could|may) (?:we|i)"
    r"(?: please| just)? (?:have|get)|ll (?:take|have)"
)
#: In prose, the words after which goods are named.
LEAD = (
    rf"{_WANT}|(?:re-?)?order(?:ing)?|(?:we|i) (?:take|grab)|(?:us down|me down|order) for|ahead with|chance of"
    r"|following"
)
ORDERING = _any(_WANT, r"ORDER|re-?order|ordering|restock")
#: A wish for something that is neither the listed goods nor a part of any order's routine.
OTHER_WISH = re.compile(
    rf"\b(?:{_WANT}|include|arrange)\b(?! to\b)(?>(?: (?:us|me|out|over|up|down|across|through|the|an?|our|your|all"
    r"|new))*)"
    r" (?!(?:following|below|these|this|that|those|it|them|goods|items|everything|order|re-?order|deliver\w*|confirm\w*"
    r"|acknowledg\w+|invoices?|by|before|on|as|asap|per|against|under\w*|please|urgently|today|tomorrow|next|\w+day"
    r"|usual"
    r"|is|was|address|date|via|with|for|at|when|and|collect|complete|ground|together|tracking|paperwork|cert\w*)\b)"
    r"[a-z]|^\W*and\b|^(?!.*(?:ORDER|deliver|day\b|week|\d|\b(?:it|these|them|following|asap|confirm|invoice|slip"
    r"|usual|morning)\b)).{8,} please\W*$",
    re.IGNORECASE,
)
#: More is wanted than the lines show.
MORE = _any(
    r"also(?! (?:note|confirm|let|advise))|as well|plus(?! (?:vat|tax))|additional\w*|in addition|too(?=\W*$)|of each",
    r"(?:throw|chuck|pop|stick) in|(?:the|our) usual(?=\W*$| (?:ORDER|amount|quantit\w+|lot))|same as|instead|except",
    r"discount|(?:every|per|each) (?:week|month)|a few(?! (?:days|bits|things|items))|hundred|thousand|a half"
    r"|half c\w+",
    rf"extra (?:{UNITS})|a couple of (?:{UNITS})|double (?:it|up|the)",
)
#: Said around an order, and no reason to doubt it.
HARMLESS = _any(
    r"(?:as |prices? )quoted|(?:per|on|to|against|with|from|following|for|accept) (?:your|the) (?:\w+ )?quot(?:e|ation)"
    r"(?: (?:no\.? |ref )?\S*\d\S*)?|quot(?:e|ing) (?:our |the |this )?(?:ORDER|number|ref\w*)|be quoted",
    r"(?:do not|don['’]?t) (?:hesitate|reply|substitute|duplicate|ship (?:partial|short|early)\w*|"
    r"(?:\w+ ){1,3}twice)|not? later than",
    r"(?:will|may|can)(?:not| not)? be (?:returned|paid|accepted|rejected|charged)|(?:carriage|freight|duty) paid",
    r"when can you (?:deliver|ship)|not (?:a new|an? (?:additional|extra|second))|ignore (?:this )?if",
    r"if (?:at all )?possible|if you (?:can|could|would)|if (?:that|it)(?: is|['’]s) (?:ok\w*|alright|easier)",
    r"(?:no|without) (?:other |further )?(?:changes?|amendments?)|nothing (?:else )?(?:has )?change[sd]",
    r"(?:confirm|advise|acknowledge|reply with|let (?:me|us) know)(?:(?!\b(?:before|first|until|quot|then"
    r"|also))[^\d]){0,160}$",
)
#: A sentence of small print, which its sender puts under any mail.
SMALL_PRINT = _any(r"reserves? the right|subject to our|no po\W+no pay|confidential|intended recipient")
#: A sentence for the driver or the post room, or one that only asks to be told.
ASIDE = _any(
    r"drivers?|reception|gates?|doors?|bell|buzzer|entrance|bay|dock|yard|forklift|open|closed|shut|packing (?:slip"
    r"|list)",
    r"(?:accept|take|no) deliveries|let (?:me|us) know|(?:call|contact|ring|phone|text|email|tell) (?:me|us)|shout",
    r"questions?|quer(?:y|ies)|problems?|issues?|get in touch|give (?:me|us) a",
)
ROUTINE = _any(
    r"^\W*(?:hi|hello|dear|good|morning|please|can|could|do|thanks?|many|kind|best|regards|cheers|ta|all prices)",
    r"ORDER|deliver\w*|ship\w*|(?:required|need\w*|wanted) by|\w+day",
)
#: Mail that lists goods, or encloses an order, for another reason than to order them.
OTHER_BUSINESS = {
    "asks for a price": _any(
        r"quot(?:e|es|ation)|rfq|[ei]nquir\w+|(?:best|your|a) pric\w+|pric\w+ (?:for|up|please)|how much|what would|"
        r"(?:cost|price)s? of",
        r"availability|do you (?:have|stock|do|sell)|have you got|estimate|pro-?forma|anfrage|devis",
    ),
    "is about a payment": _any(r"remittance|paid|invoiced|billed|statement|credit note|refund|(?:over)?charged"),
    "asks after an order": _any(
        r"chas(?:e|er|ing)|any (?:news|update)|an update|status|eta|still (?:waiting|not)|overdue|where (?:is|are)",
        r"when (?:will|can|do|is)|follow(?:ing)?[- ]up|outstanding|reminder|back-?ordered",
    ),
    "is about a delivery": _any(
        r"damaged|faulty|missing|shortage|short(?! notice| of| on)|wrong|return(?:s|ed|ing)?(?<!by return)|arrived"
        r"|came|turned up|rma",
        r"(?:we|only|i) (?:only |have )?(?:received|got)|(?:were|was|you) (?:delivered|sent|shipped|broken)|complaint",
    ),
}
#: The order is not to be acted on, or not yet.
UNSETTLED = _any(
    r"draft|provisional\w*|forecast|tentative|subject to|pending|awaiting|on hold|hold (?:off|it|the|this|fire|ORDER)",
    r"tb[ac]|approx\w*|ignore|disregard|mistake|for (?:your )?(?:information|reference|records)|fyi|not an ORDER",
    r"thinking|considering|planning|unless|only (?:if|when|once|after)|(?:as|so) long as|provid(?:ed|ing)|requisition",
    r"before (?:we|i) (?:send|place|raise|confirm|commit|ORDER)",
    r"(?:not|\w+n['’]t|dont) (?:\w+ ){0,2}(?:ship|send|supply|process|proceed|d[ei]spatch|action|release|start"
    r"|approved)",
)
CONDITION = _any(r"if|unless|otherwise|or else|until|once|wait|might|(?-i:may)|maybe|perhaps|possibly|probably")
DENIAL = _any(r"not|never|cannot|\w+n['’]t|dont|cant|no need|nobody")
#: With these, or with the goods' names, a condition or a denial bears on the order.
BEARING = _any(
    r"ORDER|it|these|those|them|they|goods|items?|lines?|ones|quantit\w+|rest|anything|need\w*|want\w*|yet|sure|stock",
    r"ship|send|supply|ahead|approv\w+|authori[sz]\w+|sign\w*|agree\w*|prices?|cost\w*|off|more|less|fewer",
)
#: It adds to an order or looks back at one.
EARLIER = _any(
    r"add(?:s|ed|ing|itions?|endum|-on)?|tack\w* on|forg[eo]t\w*|(?:left|missed) (?:\w+ )?(?:off|out)|\d+ more",
    r"(?:onto|top of|further to|(?:go|goes|along|together|it|them|these) with|(?:part|rest) of) (?:our |the )?ORDER",
    r"(?:earlier|previous|existing|original|\w+(?:day|ing)['’]s) ORDER|ORDER (?:that )?(?:we|i) (?:placed|sent|raised)",
)
REVISING = _any(
    r"revised|amend\w*|updated|corrected|chang(?:e|es|ed)|supersed\w+|replaces|modif\w+|increased|reduced",
    r"rev(?:ision)?\.?:? ?(?:no\.?:? ?)?(?:0?[1-9]|[B-H])|version:? ?[2-9]|\w*änder\w+|\w*wijzig\w+",
)

#: What stands before a verb that is an instruction: the start of a clause, a plea or a wish.
_ASKED = (
    r"(?:^\W*|[,:;–—-] |\b(?:so|and|but|please|pls|kindly|hereby|must|let['’]s|better) |\b(?:can|could|would|will) "
    r"(?:you|we|i) |\b(?:like|need|want|wish|have|having|decided|going|writing|is|able|possible)(?: you)? to )"
    r"(?:(?:please|kindly|also|just|now|possibly) )*"
)
_CANCEL = r"cancel|void|withdraw|scrap|scratch|kill|rescind|forget(?: about)?|call off"
_CHANGE = (
    r"increase|decrease|reduce|raise|lower|bump|up|cut|double|halve|change|amend|alter|adjust|correct|revise|update|add"
    r"|remove|delete|drop|swap|switch|replace|substitute|move|postpone|delay|reschedule|redirect|hold"
)
TOPIC = f"#; order*|reorder*|po|cancel*|instead|rather|void|scrap|withdraw|forget|make|take|{_CHANGE}"
_OBJECT = (
    r"(?:the|an?|our|my|it|that|this|them|these|those|another|some|ORDER|line|item|deliver\w+|quantit\w+|qty"
    rf"|\S*\d\S*|{'|'.join(SMALL_NUMBERS)})\b"
)
CHANGE_ASKED = re.compile(
    rf"{_ASKED}(?:(?!drop (?:\S+ ){{1,2}}(?:at|off|round|by|in)\b|\w+ the following\W*$)(?:{_CHANGE})(?: on"
    rf"| in)? {_OBJECT}"
    rf"|make {_OBJECT}(?=.{{0,60}}(?:\d|instead|rather))|make (?:it|that|them) (?:{'|'.join(SMALL_NUMBERS)})"
    r"|(?:take|leave|knock|bring|push|pull|put)(?: \S+){0,6}? (?:off|out|forward|back|up to|down to)\b|pull "
    r"(?:\S+ )?in\b"
    r"|(?:put|stick|pop|tack|throw|go)(?: in| on| up| down)? (?:another|an extra|to \d))"
    rf"|(?:\b(?:please|can|could)|{_ASKED}(?:{_WANT}))\b.{{0,120}}(?:\binstead|\brather than|, not \d)"
    r"|\b(?:be|been|has|have) (?:changed|moved|increased|reduced|amended) (?:to|from)\b"
    r"|\b(?:(?:should|needs? to)(?: now| have)? (?:be|been|read) (?:\d|.{1,30}\bnot\b)|(?:we|i) (?:now|only) (?:need"
    r"|want))",
    re.IGNORECASE,
)
#: What any order has, beside its goods, that can be changed.
CHANGEABLE = _any(
    r"\S*\d\S*|lines?|items?|quantit\w+|qty|deliver\w*|ship\w*|date|address|week|\w+day|tomorrow|(?:off|from"
    r"|to) \w+ ORDER",
    rf"an?(?:other)? (?:{UNITS})",
    *SMALL_NUMBERS,
)
CHARGE = re.compile(r"(?i)\W*(?:carriage|freight|shipping|delivery|postage)[^\t\d]{0,20}\t\D{0,4}(\d{1,6}\.\d\d)")
#: In any form, these may be a change.
CHANGING = _any(_CHANGE.replace("|up|", "|"), r"instead|rather than|meant? \d+")
#: These are changed too, and are no part of an order.
NOT_THE_ORDER = _any(
    r"invoices?|credit|account|bank|records|system|e-?mail|contact|mailing|statement|catalogue|collect\w*|quot\w+"
    r"|copy|note",
    r"paperwork|returns?|empties|ORDER number",
)
CANCELLING = _any(
    r"cancel\w*|withdrawn|voided|no longer (?:need|want|require)\w*|storn\w+|ann?ul\w+",
    rf"{_ASKED}(?:{_CANCEL}|(?:disregard|ignore) (?:our |the |this )?ORDER)",
)
_WHOLE = (
    r"(?:(?:the|our|my|this|that|whole|entire|full|above|attached|all of|\w+day['’]s|(?:all items|everything"
    r"|goods) on) )*"
    r"(?:ORDER|(?<=this )one|(?<=that )one|(?<=whole )thing|lot|everything|(?P<pronoun>it|this|that))"
)
_END = (
    r"(?=\W*$|\s*[,(:;–—-]| (?:in full|in its|completely|entirely|altogether|with immediate|immediately|as|because"
    r"|since"
    r"|due to|please|thanks|placed|dated|sent|from (?:yesterday|this|last|\w+day)|which|for (?:us|me)|and|of \d\S*|mate"
    r"|on our|in our|at our|by the|effective|outright|today|now)\b)"
)
WHOLE_CANCELLED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_ASKED}|\b(?:we|i)(?: are| am|['’]re|['’]m| have|['’]ve)? )(?:{_CANCEL})(?:l?ing|l?ed"
        rf"|n)? {_WHOLE}{_END}",
        rf"(?:^|[,:–—-] |\b(?:that|so|note|consider|treat|regard) ){_WHOLE}(?:(?: \S+){{1,8}}? and| (?:dated|of)"
        rf"(?: \S+){{1,3}}?)?"
        rf" (?:is|has been|as|should be|is to be|needs to be)? ?(?:now |hereby )?(?:cancell?ed|withdrawn|void){_END}",
        r"\bplease cancel(?P<pronoun>)(?=\W*$| and )",
        rf"\bno longer (?:need|want|require) {_WHOLE}{_END}",
        rf"\b(?:accept this as|this is|notice of|confirm) (?:\w+ ){{0,3}}cancellation of {_WHOLE}{_END}",
    )
]
A_PART = _any(
    r"(?<!all )(?:lines?|items?)|(?:the rest|everything else|the other \w+)(?: \w+){0,4} (?:stands?|stays?|is|as)"
)
#: Beside a cancellation, these say that something of the order stays or takes its place.
PARTLY = _any(
    r"(?<!all )(?:lines?|items?)(?= \d| on| of)|remain\w+|balance|rest|outstanding|partial\w*|only|except|apart from",
    r"other than|but (?:\w+ )?(?:send|ship|leave|not)|keep|still(?! have)|stands?|back-?order\w*|reinstate\w*",
    r"duplicate\w*|twice|second|re-?(?:issue|raise|send)\w*",
)
#: A change or a cancellation with these is only thought of.
MUSING = _any(r"thinking|considering|whether|how|what|why|too late|would (?:it|there)|should (?:you|it|the)|before you")
#: Figures that count no goods: times, spans, telephone numbers, addresses, and numbers that follow their label.
NO_COUNT = _any(
    r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m|\d\d?[:/]\d\d?(?:/\d+)?|\d\d?(?:st|nd|rd|th)|\d+ (?:working |business )?(?:day"
    r"|week|hour|hr|min|line|page)\w*",
    r"(?:from|before|after|until|till?|by|between|are|open) \d\d?(?:[.:]\d\d)?(?: ?(?:-|to|and) ?\d\d?(?:[.:]\d\d)?"
    r"(?:[ap]m)?)?"
    r"(?=\W*$|[,;]| (?:on|as|please|if|and|so|or|in)\b)|\+?\(?\d{3,5}\)?[ .-]\d{3,6}(?:[ .-]\d{3,4})?|(?:this|that"
    r"|the|next|last|new|another|first) one",
    r"(?:unit|suite|dock|door|gate|bay|room|floor|level|building|site|store|branch|plot|week|net|ext|job|project"
    r"|account|acct"
    r"|a/c|cent(?:re|er)|budget|line)(?: (?:code|no\.?|number|ref|is))*[:# ]{1,3}[a-z-]{0,6}\d[\w/-]*",
    r"\d+\w? (?-i:(?:[A-Z][\w.']* ){1,3})(?:road|rd|street|st|lane|ave|avenue|way|drive|dr|close|blvd|pkwy|place"
    r"|quay|row)",
    r"(?-i:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2,3} \d{4,5})|one (?:delivery|drop|shipment|go)|\w+ things",
)
