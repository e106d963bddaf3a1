"""How mail programs introduce an earlier mail."""

import re

from pipeline.mail.vocabulary import any_of

_TAGS = r"\s*(?:(?:\[(?!fwd?:)[^\]]{1,30}\]|\*{1,3}[\w ]{1,20}\*{1,3}|ext(?:ernal)?:)\s*){0,3}\[?"
_COLON = r" ?(?:\[\d+\]|\(\d+\))? ?[:：]"
FORWARD_SUBJECT = re.compile(
    _TAGS
    + any_of("""
    fwd? ; wg ; tr ; rv ; enc ; i ; doorst ; vb ; vl ; pd ; [iİ]lt ; továbbítás ; πρθ ; пересл ; ct ; trs
    转发 ; 轉寄 ; 轉發 ; 転送 ; 전달 ; ส่งต่อ ; chuyển tiếp
    """)
    + _COLON,
    re.I,
)
REPLY_SUBJECT = re.compile(
    _TAGS
    + any_of("re ; aw ; sv ; vs ; r ; rif ; res ; antw ; odp ; ynt ; отв ; 回复 ; 回覆 ; 答复 ; 返信 ; 회신")
    + _COLON,
    re.I,
)

_FORWARDED = any_of(r"""
    (?:begin )?forwarded (?:message|mail|e-mail)(?: from .{1,120})? ; forwarded by .{1,120}
    weitergeleitete nachricht ; anfang der weitergeleiteten (?:nachricht|e-mail) ; weitergeleitet von .{1,120}
    message (?:transféré|réexpédié) ; début du message (?:transféré|réexpédié) ; mail transféré
    mensaje reenviado ; inicio del mensaje reenviado ; messaggio inoltrato ; inizio (?:del )?messaggio inoltrato
    mensagem (?:re)?encaminhada ; início da mensagem (?:re)?encaminhada ; (?:begin )?doorgestuurd bericht
    vidarebefordrat (?:meddelande|mejl|brev) ; videresendt (?:meddelelse|melding|besked) ; välitetty viesti
    wiadomość przekazana(?: dalej)? ; przekazana wiadomość ; přeposlaná zpráva
    [iİ]letilen (?:ileti|mesaj) ; yönlendirilen ileti ; (?:пересылаемое|пересланное|перенаправленное) сообщение
    转发的?(?:邮件|消息)(?:信息|内容)? ; 下面是被转发的邮件 ; 轉寄的?(?:郵件|訊息) ; 転送(?:された)?メッセージ
    전달된 메시지 ; thư (?:đã )?(?:được )?chuyển tiếp
""")
_ORIGINAL = any_of("""
    original (?:message|mail|e-?mail|appointment)(?: follows)? ; reply message ; replied message ; previous message
    ursprüngliche nachricht ; original-?nachricht ; (?:message|e-mail|mail) (?:d['’]origine|original)
    mensaje original ; messaggio originale ; mensagem original ; oorspronkelijk bericht ; origineel bericht
    ursprungligt meddelande ; oprindelig meddelelse ; opprinnelig melding ; alkuperäinen viesti
    wiadomość oryginalna ; oryginalna wiadomość ; původní (?:zpráva|e-mail) ; (?:orijinal|özgün) (?:mesaj|ileti)
    исходное сообщение ; 原始邮件 ; 原始郵件 ; 邮件原件 ; 回复的原邮件 ; 原邮件 ; 元のメッセージ ; 원본 (?:메시지|메일)
    (?:thư|tin nhắn) gốc
""")
_RULE = r"[-_=*—─ ]"
FORWARD_MARK = re.compile(rf"(?:{_RULE}{{2,80}}|(?!forwarded by|.*from )){_FORWARDED} ?[:：]?{_RULE}{{0,80}}", re.I)
ORIGINAL_MARK = re.compile(rf"{_RULE}{{2,80}}(?:{_ORIGINAL}|original) ?[:：]?{_RULE}{{2,80}}|{_ORIGINAL}[:：]?", re.I)
REPLY_ABOVE = re.compile(r"\W{0,40}(?:please )?(?:type your reply|reply|write|respond) above this line\W{0,40}", re.I)

WROTE = re.compile(
    any_of(r"""
    \b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|pisze|írta|a scris)\b
    \bnapisał ; \bnapí?sal ; \byazdı ; \bđã viết ; \bmenulis ; написал ; пишет ; έγραψε ; كتب ; כתב ; เขียนว่า
    写道 ; 寫道 ; 書きました ; のメール ; 작성 ; ^quoting\b ; ^zitat von\b
    """),
    re.I,
)
#: The word before the date, in `On 3 March ... wrote:`.
ATTRIBUTION_START = re.compile(
    r"-{0,6} ?(?:(?:on|am|le|el|il|em|op|den|på|w dniu|dne|dňa|vào|pada|στις)\b|在|于|\d|\w{2,3}\.?, \d)", re.I
)

FULL_DATE = re.compile(r"On \w+day, [\w ,]{5,16} \d{4}, [A-Z]")
#: Notes repeats the first words of the earlier mail on this line.
NOTES = re.compile(r"(?:Inactive hide details for )?.{1,80} ---\d[\d./-]{5,9} \d\d?:\d\d:\d\d(?: [AP]M)?---")
GROUPWISE = re.compile(r">>> [^>].{0,200}\d:\d\d.{0,200} >>>")

#: The labels of a copied header, and the field that each one names.
LABELS = {
    label: field
    for field, labels in {
        "from": "from,von,de,da,van,från,fra,lähettäjä,od,kimden,gönderen,от,от кого,από,từ,dari,จาก,feladó,"
        "expéditeur,发件人,寄件者,寄件人,差出人,送信者,보낸사람",
        "sent": "sent,gesendet,envoyé,envoyé le,enviado,enviado el,enviada,enviada em,inviato,verzonden,skickat,sendt,"
        "lähetetty,wysłano,wysłane,odesláno,gönderildi,gönderilen,отправлено,đã gửi,dikirim,ส่ง,发送时间,发送日期,"
        "寄件日期,傳送時間,送信日時,보낸날짜",
        "date": "date,datum,fecha,data,dato,tarih,дата,ngày,tanggal,日期,时间,日付,日時,날짜",
        "to": "to,an,à,a,pour,para,aan,till,til,vastaanottaja,do,komu,kime,alıcı,кому,προς,đến,tới,kepada,ถึง,"
        "收件人,收件者,宛先,받는사람",
        "subject": "subject,betreff,objet,sujet,asunto,oggetto,assunto,onderwerp,ämne,emne,aihe,temat,předmět,konu,"
        "тема,θέμα,chủ đề,tiêu đề,subjek,เรื่อง,tárgy,主题,主旨,主題,件名,제목",
        "other": "cc,bcc,kopie,copie,dw,bilgi,копия,reply-to,antwort an,répondre à,importance,wichtigkeit,priority,"
        "attachments,anlagen,organization,sent by,message-id,抄送,副本,참조",
    }.items()
    for label in labels.replace(" ", "").split(",")
}
