"""What people and servers put around the words of every mail."""

import re

from pipeline.mail.vocabulary import any_of

#: A short plain form that only points to the HTML one.
PLAIN_STUB = re.compile(
    r"(?<![./])\bhtml\b|\bmime format|\bbrowser\b|\bno (?:plain[- ])?text (?:version|content)", re.I
)

GREETING = re.compile(
    any_of(r"""
    (?:dear|hi|hello|hey|good (?:morning|afternoon|evening|day)|morning|greetings|hallo|guten (?:tag|morgen))\b
    (?:sehr geehrte[r]?|liebe[r]?|bonjour|cher|chère|hola|estimad[oa]s?|buongiorno|gentile|olá|beste|merhaba)\b
    您好 ; 你好
    """)
    + r"[\w .'’/&-]{0,40}[,:!，：！]?",
    re.I,
)

_FAREWELL = any_of(r"""
    (?:with )?(?:(?:my |our )?(?:very )?(?:best|kind|kindest|warm|warmest) |b\. ?)?(?:regards|rgds|wishes) ; br
    b\.?r\.
    (?:with )?(?:(?:our |the )?(?:best|kind|warm|warmest|many) )?(?:compliments|greetings|regards|wishes)
         from (?:all|us|everyone|the|our)(?: (?!and |but )[^\W\d]+){0,5}
    with (?:our )?(?:best |kind |warm )?compliments ; (?:best|kind|warm) (?:compliments|greetings) ; thanking you
    (?:yours )?(?:sincerely|faithfully|truly|respectfully)(?: yours)? ; all the best ; cordially
    (?:mit )?(?:freundliche[nm]?|beste[n]?|viele[n]?|herzliche[n]?|liebe|schöne) gr(?:ü|ue|u)(?:ß|ss)(?:en?)? ; mfg
    gruß
    (?:bien |très )?cordialement ; bien à vous ; (?:meilleures|sincères) salutations ; salutations(?: distinguées)?
    (?:un )?(?:cordial )?saludos?(?: cordiales)? ; atentamente ; (?:cordiali|distinti) saluti ; saluti
    atenciosamente ; (?:com os )?(?:melhores )?cumprimentos ; (?:met )?vriendelijke groet(?:en)?
    (?:med )?(?:vänlig hälsning|vänliga hälsningar|venlig hilsen|vennlig hilsen) ; pozdrawiam ; z poważaniem
    saygılarımla ; saygılarımızla ; iyi çalışmalar ; с уважением ; trân trọng ; 此致 ; 敬礼 ; 顺祝商祺 ; 祝好 ; 敬具
""")
_THANKS = r"(?:many thanks|thanks?(?: you)?|thx|tks|cheers|best|danke|vielen dank|merci|gracias|grazie|谢谢)"
FAREWELL = re.compile(
    rf"(?:{_THANKS}(?: ?[&,/+] ?| and | with ))?{_FAREWELL}(?:,? ?[/|] ?{_FAREWELL}){{0,3}} ?[,.!，。！]{{0,2}}", re.I
)
#: These end a mail only when a name follows them.
THANKS = re.compile(rf"{_THANKS} ?[,.!，。！]{{0,2}}", re.I)
TITLE = re.compile(r"\b(?:i\. ?[av]\.|ppa\.|(?:mr|mrs|ms|miss|dr|prof|ing|capt)\b\.?)", re.I)

SIGNATURE_DELIMITER = "-- "
_DEVICE = any_of(r"""
    i(?:phone|pad) ; android ; samsung ; galaxy ; huawei ; blackberry ; (?:smart|mobile |cell )?phone ; mobile
    outlook ; (?:yahoo |proton ?|g)?mail
""")
# A model's name may follow, and nothing else: people type their answer on the same line.
_MODEL = rf"(?: (?:{_DEVICE}|for|für|pour|on|ios|windows|mac|device|tablet|app|pro|[a-z]?\d{{1,2}})){{0,4}}"
DEVICE_LINE = re.compile(
    any_of(rf"""
    sent (?:from|via|with|using) (?:my |a |the )?{_DEVICE}{_MODEL} ; get outlook for (?:ios|android|mac)
    von meinem .{{1,30}} gesendet ; gesendet von (?:meinem )?{_DEVICE}{_MODEL}
    envoyé (?:de|depuis) mon {_DEVICE}{_MODEL}
    enviado (?:desde mi|do meu) {_DEVICE}{_MODEL} ; inviato da(?:l mio)? {_DEVICE} ; verstuurd vanaf mijn {_DEVICE}
    iphone['’]umdan gönderildi ; [发發]自我的[\w ]{{1,12}} ; 从我的.{{1,20}}发送 ; 获取 ?outlook for \w+
    iphoneから送信
    """)
    + r"(?: ?<http\S+>)?(?:[,. -]{1,3}(?:please )?(?:excuse|forgive) (?:any |the |my )?(?:typos|brevity))?\.?",
    re.I,
)
POSTSCRIPT = re.compile(r"\W{0,3}(?:p\.? ?p?\.? ?s\b|n\.?b\b|btw\b|note\b|update\b|edit\b|also\b|p\.?d\.|另|附)", re.I)

#: A line of a business card.
CONTACT = re.compile(
    any_of(r"""
    ^\W{0,3}(?:tel|telephone|telefon|tél|phone|ph|fax|mob|mobile?|cell|direct|office|ddi)\b\.? ?[:：.+]
    ^\W{0,3}(?:e-?mail|web|website|skype|wechat|whatsapp|qq|add|address|[tmfew]) ?[:：]
    ^\W{0,3}(?:sitz|geschäftsführer|amtsgericht|hrb|ust-?id\S*|siret|vat (?:no|reg))\b
    ^(?:电话|手机|传真|地址|邮箱) ; ^\+\d[\d ()./-]{7,20}$ ; ^www\.\S+$ ; ^[\w.+-]{1,64}@[\w.-]+$
    \b(?:ltd|limited|llc|llp|inc|plc|gmbh|sarl|sas|s\.r\.l|s\.p\.a|b\.v|a\.ş|pvt|pte|corp)\.?$ ; 有限公司$
    """),
    re.I,
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|(?:tem|o|em)ber)?"
#: What makes a line news and not part of a signature: money, a date, an account, a quantity or a reference.
FIGURES = re.compile(
    any_of(r"""
    [$€£¥₹] ?\d ; \d ?[$€£] ; \b(?:usd|eur|gbp|cny|rmb|chf|inr|jpy|hkd|aud|cad) ?\d ; \d ?(?:usd|eur|gbp|cny|rmb|chf)\b
    (?<![\d./-])(?:\d{1,2}[./-]\d{1,2}[./-](?:20)?\d\d|20\d\d[./-]\d{1,2}[./-]\d{1,2})(?![\d]|[./-]\d) ; \d月\d
    \b\d{1,2}(?:st|nd|rd|th)?[ .-]{0,2}MONTH\b ; \bMONTH\.? \d{1,2}(?:st|nd|rd|th)?\b
    \b(?:iban|swift|sort code|account (?:no|number)|a/c)\b ; \bbank (?:account|details)\b.{0,40}\bchanged\b
    \d ?(?:pcs|ctns|cartons|pallets|units)\b ; (?-i:\b(?!ISO)[A-Z]{2,5}[-/]\d[\d/-]{3})
    \b(?:ref|reference|order|po(?! box)|invoice|booking|container|lot|job|shipment)\b[^\d\n]{0,12}\d{3}
    """).replace("MONTH", _MONTH),
    re.I,
)

#: A picture's name says that it is decoration.
DECORATION = re.compile(
    r"(?<![a-z])(?:logo|signature|sig|banner|icon|badge|footer|spacer|pixel|facebook|twitter|linkedin|instagram"
    r"|youtube|xing)s?(?![a-z])|logo\.",
    re.I,
)
#: What mail programs call the pictures of a body when they attach them.
GENERATED_NAME = re.compile(r"(?:image\d{0,3}|~wr[dl]\d+|outlook-[\w -]+|att\d{5})\.\w{3,4}", re.I)
