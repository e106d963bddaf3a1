"""Words that say what a date or a sum is."""

SUPERSEDED = """
    instead_of|rather_than|originally|original|previous*|initial*|formerly|old|earlier|from|replac*|missed|miss|not
    in_place_of; day|days|week|weeks from eta
    was $; was #; what was; was|were|had planned|due|scheduled|expected|promised|quoted|booked; ^ was
    can_not make|meet|keep|hold
    statt|anstatt|anstelle|ursprunglich*|bisher*|vom|nicht|au_lieu|ancien*|en_lugar|en_vez|anterior*|inicial*
    invece|anziche|precedente*|inizial*|in_plaats_van|oorspronkelijk*|em_vez|ao_inves|原|从|由
"""
CURRENT = """
    new|now|revised|updated|amended|corrected|latest|to|until|neu*|nun|jetzt|auf|nouve*|desormais|nuev*|ahora|nuov*|ora
    nieuw*|nu|naar|nova|novo|agora|新|到|至|→
    ^ rescheduled|postponed|adjusted|changed; the_rescheduled|our_rescheduled|the_adjusted|the_postponed
    新 交货|交付|到货
"""
AFTERTHOUGHT = """
    update*|now|just_in|just_heard|just_told|latest|actually|rather|sorry|make_that|make_it|i_mean|correct*|revised
    |changed|moved|slipped|realistically|more_likely|more_like|or|ps|p_s|but|however
    jetzt|nun|doch|besser|oder|aber|maintenant|finalement|plutot|pardon|ou|mais|ahora|mejor|perdon|pero|anzi|scusa*|ora
    oppure|toch|maar|agora|alias|改为|改成|最新|或
"""
# These say that a date has moved, and not which date it is. Where nothing else does, it is the ready date.
MOVED = "new|revised date; delay*|postpon*|pushed|push|slip*|moved|moves|move|reschedul* .. to|until|till|for"
READY = """
    at_your_disposal|hand_over|handover|hazir*|gotow*
    ready|readiness|crd|finish*|complet*|availab*|packed|pickup|pick_up|collect*|ex_works|ex_factory|exw|done
    fertig*|*bereit|abhol*|verschieb*|*termin|pret|prete*|prets|disponib*|report*|list*|termin*|pront*|slitt*
    gereed|klaar|nueva_fecha|nouvelle_date|nuova_data|nieuwe_datum|nova_data|完成|完工|货好|备好|备妥|推迟|延期
    |提货|交期
"""
SHIP = """
    ship|ships|shipment|shipping|shipped|dispatch*|despatch*|etd|ex_works|ex_factory|ex_mill|exw|ready|leave*|loading
    loaded|load
    go_out|goes_out|versand*|versend*|ab_werk|expedi*|depart|envio|enviar*|embar*|despacho|salida|saldra|spedi*
    verzend*|verzonden|wysylk*|sevk*|yukleme|发货|出货|装运
    ship*|dispatch*|despatch*|versand*|expedi*|envio|spedi*|verzend* by|before|bis|avant|antes|entro|uiterlijk
"""
DELIVERY = """
    deliver*|liefer*|ausliefer*|zustell*|livraison|livr*|entrega*|consegna*|lever*|aflever*|dostaw*|teslim*|交货|交期
"""
ETD = """
    etd|ets|atd|depart*|sail*|left|leave*|leaving|flies|flight|on_board|abfahrt|abflug|salida|zarp*|partenza|partit*
    afvaart|vertrek*|partida|saida|开船|离港|起飞|开航
"""
ETA = """
    eta|arriv*|due|reach*|land|lands|landing|berth*|into|gets_in|get_in|now_showing
    expected|awaited in|at|into; expect her|it|them|vessel|ship|container
    ankunft*|ankommen|eintreff*|llega*|arribo|aankom*|chega*|przyby*|varis*
    到港|抵达|到达
"""
DUE = """
    due|pay|payable|payment|paid|settle*|deadline|transfer|remit|debit*|collected|by|before|no_later_than|not_later_than|latest|within|fallig*|zahlbar
    bis|echeance|avant|d_ici|vencimiento|vence|antes|hasta|scadenza|entro|verval*|uiterlijk|voor|vencimento|ate|前|截止
"""
VALID = """
    valid*|expir*|good_until|good_till|good_through|holds|hold|stands|firm|open_until|gultig*|gilt|valable*|vigen*
    garanti*|good_thru|good_to|good_for|holding|keep|keeps|binding|gebunden|bindend|manten*|geldig*|wazn*|gecerli*|有效
"""
INVITATION = "^ visit_us|meet_us|see_us|besuchen_sie_uns at|in|auf"
# A date beside one of these belongs to no field.
OTHER_DATES = f"""
    dated|cut_off|cutoff|closing|vgm|free_time|demurrage|storage|your_mail|your_email|your_message|your_order
    your_enquiry|your_inquiry|holiday*|closed|reopen*|inspection|inspector|invoice_date|issued|order_date|sample*
    material*|fabric|resume*|restart*|start*|ladeschluss|截关
    {INVITATION}
    i|we checked; as discussed|promised|agreed on; ^ as_of
"""
TOTAL = """
    total*|all_in|altogether|in_all|lump_sum|lumpsum|amount_due|amount_payable|order_value|gesamt*
    |insgesamt; total charges
    all_up|zusammen|ttl|door_to_door|everything_included|tout_compris|razem|toplam|全包|summe|pauschal*|totaal*|forfait*|合计|总|共
"""
AMOUNT = "amount|importe|montant|importo|betrag|bedrag|金额"
# A date in a clause with one of these is not about the goods: "I will send the new ETA tomorrow".
ASIDE = """
    will|shall confirm|tell|advise|update|inform|let|give|know|revert; will|shall send you? new|revised|update|eta|date
    please|kindly|pls collect|pick|arrange|send|book .. by|before; collection|pickup|collect until|till
    store|keep|hold .. until|till; pay .. by|before
    sample*|tranship*|transship*; etd eta; melden|informieren|confirmerons|confirmaremos|confermeremo
"""
# Directly after a date, these say that it no longer holds.
OVERTAKEN = """
    delayed|slipped|postponed|missed; ready date delayed|slipped|postponed|missed
    can_no_longer|can_not|no_longer|not_possible|hinfallig
    nicht mehr|halten|zu_halten|moglich
"""
# The sum after "of the" is the whole, where the mail moves only some of it.
SOME = "%|half|part|portion|tranche|instalment|installment|teil*|partie|parte|deel"
# Directly before a sum, these make it a difference or a whole, and not the price or the sum moved.
RELATIVE = "by|extra|additional|um|aufpreis|supplement; % of"
REPLACED = (
    r"(?:replac|supersed|cancel|previous|earlier|original|ersetzt|remplace|sustituye|sostituisce)\w* (?:\w+ ){0,2}$"
)
PAYMENT = "payment|invoice|charges|balance|freight|duty|documents|docs|originals due|arriv*|reach*"
# In a date's clause, these show that it is the day for paying.
PAYING = """
    pay|payable|payment|paid|settle*|remit*|debit*|due_date|invoice|deposit|balance|fallig*|zahl*|echeance|paiement|payer
    vencimiento|pago|pagar|scadenza|pagamento|verval*|betal*|vencimento|付款|支付
"""
# After a date, these make it the subject of news, and so perhaps the date that is given up.
SAID_OF = "is|was|will|would|has|can|could|not|no|ist|wird|kann|nicht|est|sera|ne|es|non|niet|nao"
PART = """
    fee|fees|commission|charge|charges|subtotal|sub_total|surcharge*|tooling|mould|mold|setup|set_up|deposit_of|moq
    worth|valued|cargo_value|goods_value|liability|insured
    insurance|thc|baf|demurrage|storage|penalty|interest|discount|gebuhr*|frais|comision|commissione|kosten|taxa|手续费
"""
PER_UNIT = """
    ^ per|each|ea|apiece|pc|pcs|piece|unit|set|kg|m|pair|pro|je|stuck|stk|par|la_piece|l_unite|por|cada|ud|unidad|al|cad
    ^ o|el|la|il|das|le par|paire|paio|paar
    ^ das stuck; ^ a piece|unit|pair|set|metre|kilo; ^ net|fob|exw|cif|fca per; ^ pz|stuk|un|件|个|套|只|每|米|台
"""
PER_MANY = (
    r"\s*(?:per|pro|par|por|le|/)\s*"
    r"(?:10+\b|1[,.]000|(?:[2-9]|\d\d+) ?(?:pcs|pieces|units)|thousand|hundred|dozen|mille|tausend)"
)
UNIT_PRICE = """
    unit price|cost|rate; price per|each; fob|exw|cif unit; u_price;
    stuckpreis|einzelpreis|prix_unitaire|precio_unitario|prezzo_unitario
    stukprijs|eenheidsprijs|preco_unitario|单价|每件|每个|每套|每只|每把|每台|每双|每米
"""
ATTACHED = """
    attach*|enclos*|herewith|pfa|anbei|anhang|anlage|beigefugt*|ci_joint*|piece_jointe|adjunt*|allegat*|allego
    |alleghiamo
    bijlage|bijgevoegd*|bijgaand|anexo|anexa*|附件|随附|附上
"""
NET = """
    net|netto*|net_amount|net_proceeds|neto|liquido|净额|实付|实际
"""
# What may stand between a label and its reference.
NUMBER = "is|number|nummer|numero|número|numéro|no|nr|num|nº|n|reference|ref|id|lautet|est|es|è|为|是"
