"""How people answer inside the mail that they quote."""

import re

from pipeline.mail.vocabulary import any_of

# `Your comments` are ours, and `in reply to` points at nothing.
_ANSWERS = "(?<!your )(?<!in )(?<!late )(?<!ihre )(?<!vos )(?<!sus )(?<!uw )" + any_of("""
    answer(?:s|ed)? ; repl(?:y|ies|ied) ; comment(?:s|ed)? ; respon(?:ses?|ded) ; feedback ; remarks? ; notes ; updates
    antworten ; kommentare ; anmerkungen ; réponses? ; commentaires? ; remarques ; respuestas? ; comentarios?
    rispost[ae] ; commenti ; respostas? ; comentários ; antwoorden ; opmerkingen ; reacties? ; svar ; odpowiedzi
    cevaplar\\w* ; yanıtlar\\w* ; ответы ; комментарии
""")
_BELOW = any_of("""
    below ; beneath ; underneath ; unten ; untenstehend ; ci-dessous ; plus bas ; abajo ; a continuación ; sotto
    di seguito ; abaixo ; hieronder ; nedan ; nedenfor ; poniżej ; aşağıda\\w* ; ниже
""")
_INSIDE = any_of(r"""
    in-?line ; in line(?! with) ; interspersed
    (?:next to|against|after|under|beside) (?:each|your) (?:\w+ )?(?:q|point)\w*
    (?:in|into|within) (?:the (?:text|body)|your (?:original |own )?(?:text|e-?mail|mail|message))
    in (?:red|blue|green|purple|orange|yellow|colou?r|bold|italics?|caps|capitals|brackets)
        (?! (?!(?:below|text|font|ink|colou?r|letters|and|in|to|for|next|under|as|after|against|on|with)\b)[a-z])
    highlighted(?![^.?!]{0,30}attach)
    im text ; in (?:rot|blau|grün) ; en (?:rouge|bleu|vert|gras|rojo|azul|verde)
    dans (?:le texte|votre (?:mail|message))
    entre líneas ; in (?:rosso|blu|verde) ; nel testo ; (?:em|a) (?:vermelho|azul) ; in (?:het )?(?:rood|blauw)
    i rött ; med rødt ; na czerwono ; kırmızı\w* ; красным
""")
_SEE = "(?:see|siehe|voir|ver|vea|véase|vedi|veja|zie|se|см)"
_INSIDE_UNSPACED = "[红紅蓝藍]色?字 ; [红紅蓝藍]色(?:部分|标注) ; インライン ; [赤青]字"
#: The sender says that the answers are written into the earlier mail.
INSIDE = re.compile(
    rf"\b(?:{_ANSWERS}\b[^.?!]{{0,50}}|{_SEE}\b(?: {_BELOW})?,? ?)\b{_INSIDE}\b|{any_of(_INSIDE_UNSPACED)}", re.I
)
#: The same, or only that something is below.
ANNOUNCEMENT = re.compile(
    rf"(?P<answers>\b{_ANSWERS}\b[^.?!]{{0,40}}\b{_BELOW}\b|\b{_BELOW}\b[^.?!]{{0,25}}\b{_ANSWERS}\b|[回答][复覆](?:如|见)下)"
    rf"|{INSIDE.pattern}|\b{_SEE}\.? {_BELOW}\b(?![^.?!]{{0,25}}\b{_ANSWERS}\b)|\bas below\b|见下",
    re.I,
)
MARK = r"-{1,2}>|={1,2}>|>{1,3}|[→►➔⇒]|(?:answer|ans|a|r|reply|antwort|réponse|respuesta|risposta|回复|答) ?[:：]"
NO_INITIALS = frozenset(
    {"EXT", "PO", "REF", "USD", "EUR", "GBP", "PDF", "TBC", "TBD", "NEW", "CID", "URL", "ETA", "ETD"}
)
#: The lines of a copied header that name someone other than its author.
OTHER_HEADER = re.compile(r"\W*(?:to|cc|an|à|a|para|aan|till?|do|kime|кому|收件人|抄送|宛先)\W{0,3}[:：]", re.I)
INITIALS = re.compile(r"(?!PS|PO|NB|CC|RE|FW|ID|QC|BL|HS|NO|TO)[A-Z]{2} ?(?::|>|[-–] ) ?[^\W\d]")
#: How a mail that asks something comes to its end.
POLITE = re.compile(
    r"\W*(?:(?:many )?thank|(?:we|i) (?:look|await|would (?:be|appr))|look(?:ing)? forward|please|kindly|if "
    r"|let (?:us|me)|(?:vielen )?dank|bitte|merci|gracias|grazie|bedankt|obrigad|谢谢)",
    re.I,
)
LINK = re.compile(r"\S*(?:@|://|www\.)\S*|\W+")

#: It wants an answer, though it has no question mark.
REQUEST = re.compile(
    any_of(r"""
    \b(?:please|kindly|pls|could you|can you)\b.{0,30}\b(?:confirm|advise|tell|inform|state|quote|approve|send|update)\b
    \blet (?:us|me) (?:know|have)\b ; \bbitte\b.{0,60}\b(?:bestätig|mitteil) ; \b(?:bestätigen|teilen) sie\b
    \b(?:merci de|veuillez)\b.{0,20}\b(?:confirmer|indiquer) ; \bpor favor\b.{0,20}\b(?:confirm|indi|inform)
    \b(?:prega|preghiamo) di (?:conferm|comunic) ; \bgraag\b.{0,40}\bbevestig ; 请(?:确认|告知|回复)
    """),
    re.I,
)
#: It is how the one who asks goes on, and no answer.
DEMAND = re.compile(
    r"\b(?:please|kindly|must|need(?:s|ed)?|requir\w+|urgent\w*|deadline|important|if|would like|have to|expect\w*"
    r"|bitte|müssen|muss|dringend|veuillez|doit|doivent|por favor|deben?)\b|请|务必",
    re.I,
)
#: The first words of an answer.
REPLY = re.compile(
    r"\W*(?:"
    + any_of(r"""
    yes ; yep ; no ; nope ; ok(?:ay)? ; correct ; confirmed ; agreed ; approved ; accepted ; rejected ; done
    noted ; ja
    nein ; oui ; non ; s[ií] ; sim ; não ; nee ; nej ; tak ; nie ; evet ; hayır ; да ; нет
    """)
    + r"(?:\s*(?:[,.!;–-]|$)| (?:we|it|they|the|but|sorry|all)\b)"
    r"|(?:not yet|not possible|no problem|sorry|unfortunately|afraid|leider|noch nicht|pas encore|malheureusement)\b"
    r"|是的|可以|不行|不能|没问题|はい|いいえ)",
    re.I,
)
SETBACK = re.compile(
    r"\b(?:(?:is|are|be|been) (?:delayed|postponed|cancell?ed|late)|delayed (?:to|until|by)"
    r"|we (?:cannot|can['’]t|regret))\b",
    re.I,
)
#: What the one who was asked has to tell.
NEWS = re.compile(
    SETBACK.pattern + r"|\b(?:(?:is|are|will be|not) (?:not |now )?(?:ready|finished|shipped)|delayed|out of stock"
    r"|we (?:confirm|accept|can (?:ship|deliver|offer|do)|will (?:ship|deliver))|next (?:week|month)|tomorrow"
    r"|verzöger\w+|fertig|retard\w*|prêtes?|retras\w+|ritardo)\b|^(?:ready|shipped)\b|延期|已",
    re.I,
)
