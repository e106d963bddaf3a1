"""How automatic replies and bulk mail announce themselves."""

import re

from pipeline.mail.vocabulary import any_of

_AUTOMATIC = any_of(r"""
    auto(?:matic|mated)?[- _]?(?:reply|response?|answer|responder) ; automatische? (?:antwort|antwoord) ; autosvar
    réponse automatique ; respuesta automática ; risposta automatica ; resposta automática ; automatiskt? svar
    automaattinen vastaus ; odpowiedź automatyczna ; automatyczna odpowiedź ; automatická odpověď ; automatikus válasz
    otomatik (?:yanıt|cevap) ; автоматический ответ ; автоответ ; trả lời tự động ; balasan otomatis
    自动(?:回复|答复) ; 自動(?:回覆|回復|応答|返信) ; 자동 ?(?:회신|응답)
    out of (?:the )?office (?:auto ?)?(?:reply|re|notification) ; abwesenheitsnotiz ; vacation (?:reply|message|notice)
""")
_AWAY = any_of(r"""
    out[- ]of[- ](?:the[- ])?office ; ooo ; (?:away|absent) from (?:the |my )?(?:office|e?mail) ; on (?:vacation|leave)
    abwesend ; abwesenheit ; nicht im (?:büro|haus) ; absente?(?: du bureau)? ; absence ; fuera de (?:la )?oficina
    fuori (?:sede|ufficio) ; ausente ; afwezig(?:heid)? ; niet aanwezig ; 不在 ; 休假
""")
_TAGS = r"(?:\[[^\]]{1,20}\] ?)?[\s\[(*]{0,4}"
SUBJECT = re.compile(rf"{_TAGS}{_AUTOMATIC}\s?(?:[:：\])*-]|$)|auto: .*{_AWAY}|.*[\[(]{_AUTOMATIC}[\])]$", re.I)
#: A person may write such a subject too, above real news.
AWAY_SUBJECT = re.compile(
    rf"{_TAGS}(?:[\w .,/-]{{1,60}} (?:is|ist|est) )?{_AWAY}"
    r"(?: ?[:：(\]*.,!–-]|$| (?:until|till|bis|jusqu|hasta|\d))",
    re.I,
)
RECEIPT_SUBJECT = re.compile(
    r"(?:(?:not )?read|gelesen|lu|leído|letto|gelezen|已读|return receipt\b.{0,20}) ?[:：-]", re.I
)
RECEIPT_BODY = re.compile(
    r"was (?:read on|deleted without|displayed)|gelesen|a été lu|(?:fue|se ha) leído|已读|阅读", re.I
)

#: The sender is away.
ABSENT = re.compile(
    any_of(r"""
    \b(?:i am|i['’]m|i will be|i['’]ll be|we are) (?:currently |now |presently )?
        (?:out of|away|off\b|travel|not in the office)
    \b(?:i am|i['’]m|i will be|i['’]ll be|we are) (?:currently |now )?on (?:[\w'’-]+ ){0,3}
        (?:leave|holidays?|vacation|trip)\b
    ^(?:currently )?(?:out of (?:the )?office|on (?:annual )?leave)\b ; \bour offices? (?:is|are|will be) closed
    \bthis is an auto(?:matic|mated)?[- ]?(?:reply|response) ; \b(?:i )?no longer works? (?:at|for|here)\b
    \bich bin\b.{0,60}\b(?:abwesend|nicht im (?:büro|haus)|außer haus|im urlaub|nicht erreichbar)
    \bje (?:suis|serai)\b.{0,30}\b(?:absente?|en congés?|en déplacement)
    \bestar?(?:oy|é)\b.{0,20}\b(?:fuera|ausente|de vacaciones)
    \bsono\b.{0,20}\b(?:fuori ufficio|assente|in ferie) ; \bik ben\b.{0,40}\bafwezig ; 我.{0,12}(?:休假|出差|不在办公室)
    """),
    re.I,
)
#: All else that a note of absence says.
ABSENCE_DETAIL = re.compile(
    any_of(r"""
    \b(?:back|return(?:s|ing)?|re-?opens?|until|absence|urgent|contact|call|access|inconvenience|patience|forwarded)\b
    \b(?:reply|respond|answer|revert|(?:see|read|check)\b.{0,20}\b(?:e-?mails?|mails?|messages?))\b
    \bthanks?(?: you)?(?: for your (?:e-?mail|mail|message|understanding))?$
    \b(?:zurück|rückkehr|dringend\w*|wenden|weitergeleitet|erreichbar|ihre (?:nachricht|e-?mail))\b
    \b(?:retour|urgence|contacter|répondrai|votre message|regreso|vuelta|urgentes?|rientro|terug)\b ; 回复 ; 联系 ; 急
    """),
    re.I,
)
#: With one of these, only a header can show that a note of absence is no more than that.
BUSINESS = re.compile(
    any_of(r"""
    \b(?:approved?|confirm\w*|ready|shipped|delayed|attached|go ahead|agreed?|accept\w*|reject\w*|cancel\w*|paid)\b
    \b(?:passed|failed|hold|wait|stop|release\w*|price|invoice|order|goods|shipment|container|cargo|sample|ok|yes)\b
    \b(?:but|however|aber|mais|pero|ware|bestellung|rechnung|commande|facture|pedido)\b ; [?？货]
    """),
    re.I,
)
UNSUBSCRIBE = re.compile(r"unsubscribe|opt[- ]out|abbestellen|abmelden|désabonn|désinscri|darse de baja|退订", re.I)
