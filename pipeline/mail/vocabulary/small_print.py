"""What tells a footer or a banner, which stands on every mail, from a sentence about the matter in hand."""

import re

from pipeline.mail.vocabulary import any_of


def _words(table: str, unspaced: str = "(?!)") -> re.Pattern[str]:
    """For text in lower case. Each entry of `table` begins a word; `unspaced` is for scripts that mark none."""
    return re.compile(rf"\b{any_of(table)}|{any_of(unspaced)}")


_MAIL = r"(?:e-?mail|message|communication|transmission)"
#: A stock sentence of a legal footer or of a gateway's banner, which is one wherever it stands.
DISCLAIMER = re.compile(
    any_of(rf"""
    \b(?:this|the) {_MAIL}\b(?! (?:is |serves )?to | confirms).{{0,120}}
        \b(?:confidential|privileged|intended (?:solely|only|exclusively|for the))
    \bif you (?:are not|aren't) the (?:intended|named) (?:recipient|addressee)
    \bif you (?:have )?received? (?:this|it)(?: {_MAIL})? (?:in error|by mistake)
    ^\W{{0,5}}(?:confidentiality (?:notice|note|statement)|(?:legal |e-?mail )?disclaimer)\b
    \b(?:views|opinions) (?:or opinions )?(?:expressed|presented)\b.{{0,80}}\b(?:author|sender)
    \b(?:all )?business is (?:undertaken|transacted|conducted|carried out|accepted)\b.{{0,60}}\b(?:conditions|terms)
    \b(?:scanned|checked|swept) (?:for|by) .{{0,30}}(?:virus|malware) ; \bconsider the environment before print
    \bregistered in (?:england|scotland)\b ; ^registered office\b ; \bnothing in this {_MAIL}\b
    \bthis {_MAIL} (?:does not|shall not|is not intended to) (?:constitute|create|form)
    \b{_MAIL} (?:originated|came|was sent|is) from (?:outside|an external)
    ^\W{{0,5}}(?:(?:caution|warning|attention)\W{{1,3}})?(?:external|externe?[rs]?)
        (?: (?:e-?mail|mail|sender|message|absender))?\W{{0,5}}$
    pfptBanner(?:Start|End) ; ^report suspicious\W*(?:<?http\S+)?$
    \b(?:do not|don't) (?:click|open) (?:on )?(?:any )?(?:links|attachments)
    \b(?:nicht (?:häufig|oft)|pas souvent de|no suele recibir|non ricevi spesso|niet vaak) .{{0,25}}@
    \b(?:warum dies wichtig ist|pourquoi (?:cela |c['’])est important|por qué (?:esto )?es importante)
    \bperché è importante\W*(?:<?http\S+)?$ ; \bwaarom dit belangrijk is
    \b(?:e-?mail|nachricht)\b.{{0,30}}\birrtümlich ; \b(?:message|courriel|e-?mail)\b.{{0,20}}\bpar erreur
    \b(?:correo|mensaje|mensagem|messaggio|e-?mail)\b.{{0,25}}\bp[oe]r (?:error|errore|engano)\b ; [误誤]收
    \bintended (?:solely|only|exclusively) for the (?:use of the )?(?:person|individual|addressee|recipient|named)
    \bif you are not the person\b ; \bthink before (?:you )?print
    ^\W{{0,5}}(?:confidential|privileged|private) (?:&|and) (?:confidential|privileged)\W{{0,5}}$
    \b(?:don['’]t|not) often get e-?mail from\b ; ^learn why this is important
    \bwe (?:will |would |do )?never (?:notify|advise|inform|ask|change|send)\b.{{0,80}}\b(?:bank|password)
    \bdiese (?:e-?mail|nachricht)\b.{{0,80}}\bvertraulich
    \bnicht der (?:richtige|beabsichtigte) (?:adressat|empfänger)
    \bausschließlich auf (?:der )?grundlage der allgemeinen
    \bce (?:message|courriel|e-?mail)\b.{{0,120}}\bconfidenti ; \bsi vous n['’]êtes pas le destinataire
    \b(?:este|esta) (?:mensaje|correo|mensagem|e-?mail)\b.{{0,120}}\b(?:confidencia|exclusivamente)
    \bquest[oa] (?:messaggio|e-?mail|comunicazione)\b.{{0,120}}\b(?:riservat|confidenzial)
    \b(?:dit|deze) (?:bericht|e-?mail)\b.{{0,120}}\b(?:vertrouwelijk|uitsluitend bestemd)
    \bbu e-?posta\b.{{0,120}}\bgizli
    [本此](?:电子)?邮件.{{0,40}}(?:保密|机密)
    """),
    re.I,
)

#: The sentence is about the mail that carries it.
THIS_MAIL = _words(
    r"""
    (?:this|the present) (?:electronic |internet )?(?:e-?mail|mail|message|communication|transmission|mailbox)
    this (?:correspondence|sender) ; information (?:transmitted|contained) ; herein ; e-?mail externe
    this is an? (?:\w+ ){0,2}(?:e-?mail|message|communication) ; external (?:e-?mail|sender|message|source)
    diese[rnms]? (?:e-?mail|mail|nachricht|mitteilung) ; externe[rn]? (?:e-?mail|absender)
    (?:ce|cet|le présent|du présent) (?:message|courriel|e-?mail|mail|courrier) ; expéditeur externe
    (?:est[ea]|d?est[ea]|el presente|la presente) (?:mensaje|correo|mensagem|e-?mail|comunicaci|comunicaç)
    (?:remitente|remetente|correo|e-?mail) externo
    (?:quest[oa]|presente) (?:messaggio|e-?mail|mail|comunicazione) ; mittente esterno
    (?:dit|deze) (?:bericht|e-?mail|mail) ; externe afzender
    (?:detta|denna|det här|denne|dette) (?:e-?post|e-?mail|mail|mejl|meddel|melding|besked)
    (?:ta|tej|tę|niniejsz\w+) (?:wiadomoś|korespondencj) ; (?:iş)?bu (?:e-?posta|mesaj|ileti|elektronik)
    (?:это|данно|настояще)\w* (?:электронн\w+ )?(?:сообщени|письм) ; (?:e-?mail|thư(?: điện tử)?) này
    """,
    "[本此该這这]封?(?:电子|電子)?[邮郵]件 ; 外部[邮郵]件 ; (?:この|本)(?:電子|e)?メール",
)
#: It is about mail as such.
ANY_MAIL = _words(
    r"""
    (?:by|via|over|per|par|por|through|in an?) (?:e-?mail|courriel|correo) ; e-?mails\b ; internet\b
    e-?mail (?:transmission|communication|traffic|correspondence|system) ; (?:its|any|open(?:ing)?) attachments
    links?\b ; sender\b ; recipients?\b ; addressees?\b ; absender ; adressat ; anhänge ; expéditeur ; destinata
    liens\b ; pièces jointes ; remitente ; remetente ; enlaces ; mittente ; afzender ; geadresseerde ; bijlagen
    avsändar ; afsender ; avsender ; länkar ; nadawc ; gönderen ; bağlantı ; отправител ; ссылк ; người gửi
    """,
    "[发寄]件人 ; 收件人 ; 链接 ; 送信者 ; リンク",
)
#: The words of the law, and of a mail gateway.
LEGAL = _words(
    r"""
    (?:non-?)?binding ; binds?\b ; bound by ; liabilit ; liable ; confidential ; privileged ; prohibited ; unlawful
    (?:no|any|not|all|nor) (?:\w+ ){0,2}responsib ; disclaim ; unauthori[sz]ed ; legally ; jurisdiction ; governed by
    (?:not|nor|no(?: \w+){0,6}) (?:authori[sz]ed|authority|empowered) ; authori[sz]ed (?:sign|officer|rep)
    (?:sole|absolute|our|its) discretion ; on behalf of the (?:company|firm) ; (?:not|to) commit\b ; held responsible
    named (?:person|recipient) ; disseminat ; be reproduced ; prior sale ; as agents? only ; not a guarantee ; in error
    (?:is|are) external\b ; someone outside ; from the internet ; not be verified ; quarantine\b.{0,20}\badmin
    private (?:e-?mail|message|communication) ; (?:message|mail|communication) is private
    vorsichtig ; e-?mail externe ; à titre indicatif ; salvo approvazione ; (?:bank|payment) details (?:are|will) never
    capable of acceptance ; by law\b ; legal proceedings ; of the essence ; arbitration ; risk passes
    sanction(?:s|ed)\b
    (?:not|cannot) (?:guarantee|warrant) that ; recorded for ; external part ; responsa[bv][lei] ; \w+voorwaarden
    (?:adressaten|empfänger) bestimmt ; esclusivamente al ; exclusivamente (?:a|para) ; nebenabreden
    lien (?:on|over) ; (?:customer|buyer|merchant|owner|purchaser)['’]s (?:own )?(?:cost|risk|expense) ; indemni
    (?:conflicting|deviating|other|contrary) (?:terms|conditions) ; expressly ; abweichende ; ausdrücklich
    terms (?:and|&) conditions ; t ?& ?cs?\b
    (?:terms|conditions) of (?:sale|business|trad|carriage|purchase|supply|use)
    (?:standard|general|trading|purchaser|our)(?: \w+){0,2} (?:terms|conditions) ; subject to (?:contract|change)
    without (?:prior )?(?:notice|prejudice|obligation|engagement) ; reserves? the right ; rights (?:are )?reserved
    constitutes?\b ; construed ; deemed ; relied (?:up)?on ; reliance ; contractual ; e ?\.? ?& ?o\.? ?e\b
    errors (?:and|or) omissions ; (?:no|any|without) (?:warrant|representation|guarantee) ; retention of title
    title (?:to|in|of) ; remains? (?:the |our )property ; copyright ; privacy ; personal data ; data protection ; gdpr
    monitor(?:ed|s|ing)?\b ; intercept ; virus ; malware ; malicious ; phish ; spam\b ; fraud
    scams?\b ; cyber ; suspicious ; (?:fake|false|forged) (?:e-?mail|message) ; gefälscht ; valse (?:bericht|e-?mail)
    (?:from|originat\w+) outside ; outside (?:of )?(?:the|our|your) (?:organi|company|network) ; external (?:se|so|e-?m)
    (?:untrusted|unverified|unknown) sender ; security (?:scan|check|polic|team) ; scanned ; gateway ; caution
    (?:do not|don['’]t) reply ; automatically generated ; (?:generated|sent) automatically
    automated (?:e-?mail|message)
    (?:rechts|un)?verbindlich ; bindend ; haftung ; haftet ; vertraulich ; agb\b ; adsp\b ; freibleibend ; gerichtsstand
    \w*(?:geschäfts|verkaufs|liefer|einkaufs|spediteur)bedingungen ; vorbehalten ; ohne gewähr ; unbefugt ; datenschutz
    eigentumsvorbehalt ; (?:von )?au(?:ß|ss)erhalb (?:de[rs]|ihre[rs]|unsere[rs]) (?:organi|untern|firma) ; viren
    betrug
    vertrauenswürdig ; automatisch (?:erstellt|erzeugt|generiert) ; schriftform
    responsabili ; n['’]engage ; engagement ; confidenti ; conditions générales ; contractuel ; sans préavis ; interdit
    se réserve ; nous (?:nous )?réservons ; réserve de propriété ; données personnelles ; rgpd ; hameçonnage
    (?:de )?l['’]extérieur ; expéditeur externe
    vincula(?:nte|tiv) ; confidencia ; condiciones generales ; condições gerais ; sin previo aviso ; sem aviso prévio
    (?:se )?reserva(?:mos)?(?:-se)? (?:el|o) d[ei]re ; prohibid ; proibid ; datos personales ; dados pessoais
    protecci[oó]n de datos ; f(?:ue|o)ra d[ea] (?:la |su |sua )?(?:organiza|empresa) ; (?:remi|reme)tente externo
    vírus
    vincola ; confidenzial ; riservat[ea]\b ; condizioni generali ; senza preavviso ; si riserva ; vietat
    dati personali
    (?:dall|all)['’]esterno ; mittente esterno
    aansprakelijk ; vertrouwelijk ; algemene \w*voorwaarden ; vrijblijvend ; rechten (?:worden )?ontle ; geen rechten
    (?:van )?buiten (?:de|onze|uw) organisatie ; voorbehoud
    bindande ; bindende ; konfidenti ; konfidensi ; fortrolig ; allmänna \w*villkor ; \w*betingelser ; ansvar
    (?:utanför|uden for|utenfor) organisa ; wiążąc ; poufn ; odpowiedzialnoś ; nie stanowi ; ogóln\w+ warunk
    spoza (?:\w+ )?(?:organizacji|firmy) ; danych osobowych
    bağlayıcı ; gizli ; sorumlu(?:luk| değil| tutul) ; genel (?:\w+ )?(?:şart|koşul) ; (?:kurum|şirket|kuruluş) dışı
    saklı tut ; конфиденциальн ; ответственност ; не является (?:\w+ )?(?:оферт|акцепт) ; обязательств
    внешн\w+ отправ
    bảo mật ; ràng buộc ; trách nhiệm ; từ bên ngoài
    """,
    """
    保密 ; [机機]密 ; [约約]束力 ; 法律(?:效力|责任) ; 不承[担擔] ; 概不[负負] ; 免[责責]
    不[构構]成 ; 保留.{0,20}[权權] ; 恕不另行
    病毒 ; [钓釣][鱼魚] ; [来來]自.{0,6}外部 ; 外部[邮郵]件 ; 秘密 ; 拘束力 ; 責任を負 ; 禁[じ止]
    社外から ; 外部から
    """,
)
_DEALINGS = any_of("""
    orders ; offers ; quot(?:e|ation)s ; prices ; rates ; contracts ; agreements ; sales ; deliveries ; shipments
    claims
    cancellations ; returns ; payments ; invoices ; bookings ; transactions ; services ; results ; reports ; schedules
    dates ; times ; specifications ; amendments ; changes ; approvals ; instructions ; commitments ; complaints
    refunds
    employees ; staff ; agents ; goods ; cargo ; business ; samples ; calls ; acceptance ; statements ; confirmations
""")
#: It speaks of all dealings, and of none in particular.
GENERAL = _words(
    rf"""
    (?:no|any|all|every|neither|nothing)\b ; (?:the|this|our) (?:company|firm|group|seller|carrier|bank|laboratory)\b
    ^\W*(?:[\w ]{{1,25}}: )?(?:\w+ )?{_DEALINGS}\b ; exclusively ; never ; reserves? the right
    by law\b ; (?:stated|agreed) otherwise ; otherwise (?:stated|agreed) ; the buyer\b ; bedürfen
    (?:not|nor) (?:be )?(?:held )?(?:liable|responsible) ; cannot be held ; subject to \w+ (?:jurisdiction|law|sale)
    e ?\.? ?& ?o\.? ?e\b ; privacy ; personal data ; copyright ; eigentumsvorbehalt ; \w+termine sind
    (?:alle[nr]?|kein\w*|jede\w*|jegliche\w*|sämtliche\w*|ausschlie(?:ß|ss)lich)\b ; es gelten
    (?:unsere )?(?:angebote|aufträge|bestellungen|preise|lieferungen)\b
    (?:aucune?|toute?s?|tous|nul|la société|nos)\b ; (?:ning[uú]n\w*|tod[oa]s?|cualquier|nuestr[oa]s|l[ao]s \w+s)\b
    (?:la|a) empresa ; (?:nenhum\w*|qualquer|noss[oa]s|[ao]s \w+s)\b
    (?:nessun\w*|tutt[ie]|ogni|qualsiasi|la società|gli ordini|le offerte|i prezzi)\b
    (?:geen|al onze|elke?|iedere?)\b
    (?:inga|ingen|inget|alla|samtliga|våra|vores|våre)\b ; (?:żadn|wszystk|wszelk) ; (?:hiçbir|tüm|her türlü|şirket)
    (?:все|любы[ех]|никак\w+|компания)\b ; (?:mọi|tất cả|công ty)\b
    """,
    "任何 ; 所有 ; 一切 ; 本公司 ; 我司 ; 弊社 ; 当社 ; すべて ; いかなる",
)
_DEALING = "(?:order|offer|quot(?:e|ation)|contract|agreement|sale|claim|cancellation|booking|price|change|variation)"
#: A standing rule, in everyday words: dealings at large, a timeless verb and a condition.
RULE = re.compile(
    r"^\W*(?:[\w ]{1,25}: |please note,? (?:that )?)?"
    + any_of(rf"""
    (?:(?:no|any|every|an?) (?:\w+ )?(?:{_DEALING}|employee|agent|delivery|payment|return|refund)
        |(?:all |no |any |our )?(?:\w+ )?(?!goods|cargo|samples){_DEALINGS}
        |(?:all |no |any )(?:goods|cargo|samples)|(?:goods|cargo|samples)(?= may| once))\b.{{0,80}}
        \b(?:is|are|shall|may|must|can|cannot|will|becomes?|remains?|requires?|relates?|appl(?:y|ies))\b.{{0,100}}
        \b(?:unless|until|only|subject to|without|once|in writing|written|within|at any time
        |estimates?|indicative|approximate)\b
    (?:the company|we) (?:do(?:es)? not|never|only) (?:accept|enter|conclude|approve|confirm)s? (?:\w+ )?{_DEALINGS}
    only (?:an?|our|the) (?:\w+ )?(?:director|officer|partner|manager|management)s? (?:can|may|is|has)\b
    {_DEALINGS} (?:lapse|expire|may be)\b
    (?:unsere |alle )?(?:aufträge|bestellungen|angebote|verträge|stornierungen|reklamationen)\b.{{0,80}}
        \b(?:erst|nur|bedürfen|schriftlich)
    (?:aucune?|toute?|les) (?:commande|offre|annulation|réclamation)s\b.{{0,100}}\b(?:sans|qu['’]après|écrite?)\b
    (?:aucune|toute) (?:commande|offre|annulation|réclamation)\b.{{0,100}}\b(?:sans|qu['’]après|écrite?)\b
    (?:ningún|nenhum|nessun|geen)\w* (?:pedido|oferta|encomenda|ordine|offerta|order|bestelling)\b.{{0,100}}
        \b(?:sin|salvo|hasta|sem|até|senza|finché|zonder|tenzij)\b
    """)
)
#: It says what happens as a rule: whenever a case arises, or to dealings that no article picks out.
HABIT = _words(r"""
    whenever ; wherever ; where\b ; automatically ; always ; at times ; from time to time ; in (?:all|such|some) cases
    (?:on|during) (?:weekdays|\w+ (?:days|hours|holidays|periods)) ; after \w+ (?:\w+ )?days ; sofern ; automatisch
    grundsätzlich ; automatiquement ; automáticamente ; automaticamente
    (?:^|(?:accept|take|process|cancel|reject|decline|refuse|confirm|approve)s? (?:any |new )?)
        (?:orders|quotations|quotes|bookings|shipments|claims|returns|samples from)\b
""")
#: Words that only a mail gateway puts above a greeting.
GATEWAY = _words("extern ; outside ; quarantine ; phish ; spam ; suspicious ; untrusted ; unverified ; malicious")
#: What a banner goes on to advise.
ADVICE = _words(r"""
    ^\W*(?:please )?(?:do not|don['’]t|never|always|verify|report|be (?:careful|wary|aware|vigilant)|think|take care)\b
    ^if (?:in doubt|you (?:are|were|do|did|believe|suspect)) ; ^it (?:has been|was|may) ; ^you have not previously
    (?:klicken|öffnen|seien) sie ; ^(?:ne cliquez|n['’]ouvrez|soyez) ; ^(?:no (?:haga|abra)|não (?:clique|abra))
    ^non (?:cliccare|aprire|fare) ; ^(?:klik|open) (?:niet|geen)
""")
_TITLE = any_of(r"""
    (?:(?:important|legal|security|privacy|fraud|e-?mail|confidentiality) )?
        (?:notice|warning|disclaimer|information|alert|note)(?: to (?:\w+ )?\w+s?)?
    important ; legal ; alert ; caution ; attention ; terms ; (?:wichtiger |rechtlicher )?hinweis ; achtung
    vorsicht ; warnung
    haftungsausschluss ; avertissement ; avis(?: important)? ; mentions légales ; aviso(?: legal| importante)?
    atención
    precaución ; advertencia ; atenção ; cuidado ; avviso ; avvertenza ; attenzione ; let op ; waarschuwing ; varning
    advarsel ; uwaga ; (?:yasal )?uyarı ; dikkat ; внимание ; lưu ý ; cảnh báo ; (?:免责|保密|重要)?声明 ; 注意 ; 警告
""")
#: A title over the small print, on a line of its own or before a colon.
HEADING = re.compile(rf"\W{{0,80}}{_TITLE}(?: ?[:：!]|\W{{0,80}}$| [-–—] )")
#: A gateway's tag before the sender's first words.
TAG = re.compile(r"\A\s*+(?:\[|\*{2,3} ?)ext(?:ern(?:al|e|o)?)?(?: (?:e-?mail|sender))?(?:\]| ?\*{2,3}):? ?", re.I)

#: Figures that belong to a law, to the terms or to the company, and a warning's mention of an account.
STANDING_FIGURES = re.compile(
    any_of(r"""
    \b(?:regulation|directive|act|law|verordnung|règlement|loi|reglamento|ley|regolamento|legge|d\.? ?lgs|lei)\b
        .{0,45}\b(?:19|20)\d\d\b
    \b(?:liability|haftung|responsabilit\w+)\b\D{0,80}\b(?:limit|begrenzt|beschränkt|exceed).{0,40}
    \b(?:terms|conditions)\b.{0,30}\b(?:edition|revised|version|dated)\b.{0,22}\b(?:19|20)\d\d\b
    \b(?:capital|capitale|stammkapital)\b.{0,35}
    \b(?:never|if you receive|should you receive|beware of)\b\D*$
    """),
    re.I,
)
#: Somebody wrote it today, whatever else is in it.
PERSONAL = _words(
    r"""
    ^\W*(?:p\.? ?p?\.? ?s|btw|p\.d)\b ; i(?: am| have| will| can|['’](?:m|ve|ll))\b ; sorry ; regret ; unfortunately
    today ; tomorrow ; yesterday ; (?:this|next|last) (?:week|month|morning)
    (?:mon|tues|wednes|thurs|fri)day\b(?! ?-| to )
    until further notice ; immediate effect ; effective immediately ; from now on ; no longer ; insolven
    ceased trading
    (?:treat|consider|accept|take|regard|keep) this (?:e-?mail|mail|message)
    hereby (?:confirm|accept|reject|cancel|appr)
    this (?:e-?mail|mail|message) (?:(?:is|serves) (?:to|as|our|your)\b|confirms|constitutes (?:our|your|formal|notice))
    this is (?:an? )?(?:\w+ ){0,2}(?:e-?mail|message) to\b ; (?:but|however,?) (?:the|your) (?:order|goods|shipment)
    (?:attachment|file)s?\b.{0,60}\b(?:was|were|been) (?:removed|blocked|stripped|quarantined)
    (?:leider|heute|gestern|ab sofort|bis auf weiteres|hiermit (?:best|storn))
    (?:malheureusement|aujourd|demain|désolé|désormais) ; (?:lamenta|hoy\b|mañana|infelizmente|hoje|amanhã)
    (?:purtroppo|oggi|domani|helaas|vandaag|tyvärr|desværre|dessverre|niestety|maalesef|bugün|yarın|к сожалению)
    \d{1,2}\.? (?:de )?(?:jan|ene|gen|f[eé][bv]|m[aä]{1,2}[rigy]|a[pbv]r|ju[inl]|giu|lug|a[uog][gûo]|se[pt]|o[cktu]t
        |nov|d[eéi][czs])[^\W\d]{0,7}\b
    [a-z]{2}\d\d(?: ?[a-z\d]{4}){3}(?<=\d)
    (?:account|acct|konto|compte|cuenta|conta|conto|rekening)\D{0,20}\d[\d -]{5}
    """,
    "今天 ; 明天 ; 抱歉 ; 即日起 ; 本日 ; 申し訳",
)
_MATTER = any_of("""
    order ; po ; purchase order ; shipment ; goods ; cargo ; containers? ; consignment ; delivery ; parcels? ; invoice
    payment ; deposit ; quot(?:e|ation) ; offer ; booking ; samples? ; claim ; request ; lot ; batch ; vessel
    drawings?
    contract ; funds ; price ; application ; terms
""")
#: It points at this matter, or tells of a bank account that changes.
THIS_MATTER = _words(
    rf"""
    (?:your|this|these|that|the above|the attached) (?:\w+ )?{_MATTER}\b(?<!your terms)(?<!these terms)
    your (?:e-?mail|message|attachment)\b(?! (?:system|address)) ; new (?:bank|account|iban)
    (?:ihre?[nmr]?|diese[nmrs]?) (?:bestellung|auftrag|sendung|lieferung|rechnung|ware|zahlung|angebot)\b ; neue bank
    (?:votre|cette) (?:commande|livraison|facture|expédition|marchandise|offre)\b
    (?:su|vuestro|este|seu|sua|vossa|esta) (?:pedido|envío|factura|fatura|encomenda|oferta)\b
    (?:vostr[oa]|suo|quest[oa]) (?:ordine|spedizione|fattura|offerta)\b
    (?:uw|deze) (?:order|bestelling|zending|factuur|offerte)\b
    (?:er|din|deres) (?:order|ordre|beställning|bestilling)\b ; (?:państwa|twoje) zamówieni ; siparişiniz
    ваш\w* (?:заказ|груз|сч[её]т)
    """,
    "(?:[贵貴]司|您|你)的?(?:[订訂][单單]|[货貨]) ; [该此本][订訂][单單] ; 这批 ; ご注文",
)
OPENS_WITH_MATTER = re.compile(rf"\W*(?:[\w ]{{1,25}}: )?(?:the )?{_MATTER}\b")
#: It tells that something has happened.
EVENT = _words(
    rf"""
    (?:is|are) (?:now |not |still |currently )?
        (?:ready|delayed|late|cancell?ed|on hold|held(?! in )|closed|suspended
        |stopped|postponed|withdrawn|overdue|going|being)\b
    (?:has|have|had) (?:now |not |just |already )?(?:been|\w+ed|left|gone|risen)\b ; (?:was|were)\b
    we (?:cannot|can['’]t|will not|won['’]t|must|are unable to) (?!\w+ (?:any |be )?(?:liab|respons|held)|guarantee)
    we (?:confirm|reject|decline|cancel|agree|approve|will (?:ship|deliver|send)|are \w+ing|accept(?! no))\b
    \bwe (?:\w+[^e]ed|lost|sent|got|paid|made|found)\b
    ^\W*(?:[\w ]{{1,25}}: )?(?:{_MATTER}|{_DEALINGS}) (?:\w+[^e]ed|held|sent|paid|left|ready|under|on hold)\b
        (?! (?:by|via|in|at|after|before|without|or|through|once)\b.*\b(?:are|will|shall|may|must)\b)
    ^\W*(?:[\w ]{{1,25}}: )?(?:order|quote|offer|price|shipment|container|sample|vessel|booking) (?:is|will|can)
    ^\W*(?:[\w ]{{1,25}}: )?the {_MATTER}\b ; (?:due|owing) to ; because
    ^\W*(?:\w+ )?(?:approved|accepted|confirmed|rejected|declined|cancell?ed|agreed|delayed|shipped|yes|ok(?:ay)?)\b
        \W*(?:\w+\W*){{0,2}}$
    (?:wurden?|verzögert|storniert|verschoben|(?:a|ont) été|retardée?|annulée?|han? sido|retrasad|cancelad|foi|foram)\b
    (?:è stat[oa]|annullat[oa]|in ritardo|vertraagd|geannuleerd)\b
    """,
    "已经? ; 延[期迟误] ; ました",
)
#: It says what may happen to anybody.
SUPPOSES = _words(
    r"(?:may|shall|might|in the event|failure to|können|kann|peu(?:ven)?t|pueden?|possono|podem?|kunnen)\b"
)
#: After this a sentence supposes, and no longer tells.
CONDITION = _words(
    "(?:if|where|unless|until|when|once|should|which|that (?:is|are|ha|w)\\w*|wenn|falls|sofern|si|se|indien|als)\\b"
)
#: A line that ends in one of these goes on in the next.
UNFINISHED = re.compile(
    r"(?:,|\b(?:of|on|by|from|until) \d\d?|\b"
    + any_of("""
    the ; an? ; of ; to ; by ; for ; from ; with ; and ; or ; that ; our ; your ; its ; any ; on ; in ; at ; is
    are ; be
    whether ; if ; will ; have ; has ; been ; de[rnms]? ; die ; das ; dass ; ob ; und ; oder ; von ; für ; eine[rnm]?
    diese[rnm]? ; unsere[rn]? ; ihre[rn]? ; les? ; la ; du ; et ; que ; pour ; el ; los ; las ; del ; y ; para ; por
    il ; di ; che ; per ; della ; do ; da ; het ; van ; een ; dat ; voor
    """)
    + r")\s*$"
)
