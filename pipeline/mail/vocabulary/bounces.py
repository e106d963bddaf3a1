"""How mail servers say that a mail did not arrive."""

import re

from pipeline.mail.vocabulary import any_of

#: In From, name or address. Nobody but a mail server goes by these.
DAEMON = re.compile(
    r"mail(?:er)?[-_. ]?daemon|^\W?mail delivery (?:sub)?(?:system|service|agent)|microsoftexchange[0-9a-f]{20}", re.I
)
#: These also write mail that is no bounce.
POSTMASTER = re.compile(r"post[-_. ]?master|mail ?admin|system administrator|\bndr\b|^\W*(?:<>)?\W*$", re.I)
ROBOT = re.compile(
    r"no-?_?reply|do-?not-?reply|-(?:admin|owner|request|bounces?)@|\b(?:owner-|bounces?\b)|mailer", re.I
)

_MAIL = r"(?:e-?mail|mail|message)"
#: A subject that can only be about mail.
SUBJECT = re.compile(
    any_of(rf"""
    \bundeliver(?:able|ed) {_MAIL}(?! item) ; \breturned {_MAIL}(?! item) ; ^failure notice$
    (?<!\w ){_MAIL} (?:delivery|system|sending) (?:has )?(?:fail|error|status|problem)
    \b{_MAIL} (?:could not be|not|cannot be|was not) delivered ; \bdelivery status notification \((?:failure|delay)
    \bwarning: (?:message .{{0,40}}delayed|could not send message) ; \bdelayed mail\b ; \bnon-?delivery report
    \bunzustellbare? (?:nachricht|e-?mail|mail) ; (?:メール|メッセージ).{{0,12}}(?:エラー|できません) ; 退信
    退回.{{0,4}}[邮郵]件
    сообщение не доставлено ; недоставленное сообщение ; письмо не может быть доставлено
    """),
    re.I,
)
#: A subject that a carrier might use for a parcel too.
VAGUE_SUBJECT = re.compile(
    r"\W{0,3}"
    + any_of(r"""
    undeliver ; (?:permanent )?delivery (?:has )?(?:fail|status|delayed|notification|report|error|problem) ; returned\b
    fail(?:ure|ed) (?:notice|delivery) ; non[- ]?deliver ; not delivered ; rejected\b ; bounce ; error\b ; loop alert
    unzustellbar ; non remis ; non recapitabile ; no se puede entregar ; não (?:é possível entregar|entregue)
    onbestelbaar ; olevererbart ; kan ikke leveres ; nie można dostarczyć ; teslim edilem ; не удается доставить
    无法(?:送达|投递) ; 未送达 ; 無法傳遞 ; 配信不能 ; 배달되지 않음
    """),
    re.I,
)
_NOT_OF_GOODS = r"(?:(?!parcel|package|shipment|goods|consignment|container|pallet|item|payment|\. ).){0,200}"
BODY = re.compile(
    any_of(rf"""
    \b(?:your|the|this|following|a) {_MAIL}\b(?! is to ){_NOT_OF_GOODS}
        \b(?:could|can|was|has|did) ?(?:not|n['’]t) (?:yet )?(?:be |been )?(?:delivered|reach)
    \b(?:unable|not able|wasn['’]t able|failed) to (?:deliver|send|forward) (?:your |the |this |following )*{_MAIL}
    \bdelivery to the following recipients? (?:failed|has been delayed) ; \bdelivery has failed to these recipients
    \bfollowing (?:address|recipient)\S{{0,4}} (?:had (?:permanent|transient|delivery)|failed)
    \b[45][0-5]\d[ -]#?[45]\.\d{{1,3}}\.\d{{1,3}} ; \bsmtp(?: error|; ?[45]\d\d) ; \brcpt to: ; \bfinal-recipient:
    \b(?:user unknown|unknown user|no such (?:user|mailbox)|invalid user address|no valid recipients)
    \bmailbox (?:is )?(?:full|unavailable|not found|does not exist) ; \brecipient address rejected
    \bcreated automatically by mail delivery software ; \bthis is the (?:mail system|qmail-send|postfix)
    \bnot (?:a )?(?:member of|allowed to post to|subscribed to) th(?:is|e) (?:mailing )?list
    \bduplicated? message-id
    \b(?:held until|awaits) (?:the list )?moderator ; \b(?:mail|routing) loop\b
    "notificationType" ?: ?"(?:Bounce|Complaint)"
    \b(?:nachricht|e-?mail)\b.{{0,80}}\bnicht zugestellt
    \bmessage\b.{{0,80}}\bpas (?:pu )?(?:être|été) (?:remis|distribué)
    \b(?:mensaje|correo)\b.{{0,80}}\bno (?:se )?(?:ha podido|pudo) (?:ser )?entrega
    (?:メール|メッセージ).{{0,40}}(?:送信|配信|配送)(?:でき|に失敗)
    [邮郵]件.{{0,30}}(?:无法|未能|無法)(?:送达|投递|发送|傳遞)
    """),
    re.I,
)
