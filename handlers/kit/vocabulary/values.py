"""Words that say what a date or a sum is."""

SUPERSEDED = """
    instead_of|rather_than|originally|original|previous*|initial*|formerly|old|earlier|from|replac*|missed|miss|not
    in_place_of|against|versus|vs; day|days|week|weeks from eta
    was $; was #; what was; was|were|had planned|due|scheduled|expected|promised|quoted|booked; ^ was
    should|ought have been|gone|left|shipped|arrived; meant|supposed to; unable to make|meet|keep|hold
    we|i said|promised
    can_not make|meet|keep|hold
    statt|anstatt|anstelle|ursprunglich*|bisher*|vom|nicht|au_lieu|ancien*|en_lugar|en_vez|anterior*|inicial*
    invece|anziche|precedente*|inizial*|in_plaats_van|oorspronkelijk*|em_vez|ao_inves|原|从|由
"""
CURRENT = """
    new|now|revised|updated|amended|corrected|latest|to|until|replaced_by|turned_into|neu*|nun|jetzt|auf|nouve*
    |desormais|nuev*|ahora|nuov*|ora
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
    esta|estara|estar|quedara|quedo|mercancia|carga lista
    lifted|off_the_line|approntament*|abgeschlossen
    fertig*|*bereit|abhol*|verschieb*|*termin|pret|prete*|prets|disponib*|reporte*|listo|listos|listas
    |termin|termine*|terminad*|terminar*|terminat*|termina|terminan|pront*|slitt*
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
    feeder|kalk*|wyjscie|wyplyn*|left_berth|cast_off|pulled_out|took_off|dep|travel|travels|fly|出港
    afvaart|vertrek*|partida|saida|开船|离港|起飞|开航
"""
ETA = """
    eta|arriv*|due|reach*|land|lands|landing|berth*|into|gets_in|get_in|now_showing
    expected|awaited in|at|into; expect her|it|them|vessel|ship|container at|in|into|on|by|around
    with_you|you_will_see|you_will_have|should_see|should_have_it|should_have_them|yours_by|bei_ihnen|chez_vous|bij_u
    |bij_jullie
    timetabled|scheduled in
    ankunft*|ankommen|eintreff*|llega*|arribo|aankom*|chega*|przyby*|varis*
    到港|抵达|到达
"""
DUE = """
    due|pay|payable|payment|paid|settle*|deadline|transfer|remit|wire|drawn|expires|debit*|collected
    |by|before|no_later_than
    |not_later_than|latest|within|fallig*|zahlbar
    bis|echeance|avant|d_ici|vencimiento|vence|antes|hasta|scadenza|entro|verval*|uiterlijk|voor|vencimento|ate|前|截止
"""
VALID = """
    valid*|expir*|good_until|good_till|good_through|holds|hold|stands|firm|open_until|gultig*|gilt|valable*|vigen*
    garanti*|good_thru|good_to|good_for|holding|held|locked|acceptance|keep|keeps|binding|gebunden|bindend|manten*
    |geldig*|wazn*|gecerli*|有效
"""
INVITATION = "^ visit_us|meet_us|see_us|besuchen_sie_uns at|in|auf"
# A date beside one of these belongs to no field.
OTHER_DATES = f"""
    dated|cut_off|cutoff|closing|vgm|free_time|demurrage|storage|your_mail|your_email|your_message|your_order
    your_enquiry|your_inquiry|holiday*|closed|reopen*|inspection|inspector|invoice_date|issued|order_date|sample*
    material*|fabric|resume*|restart*|start*|ladeschluss|cloture|corte|receiving|カット|截关
    {INVITATION}
    wanted|required|requested|ordered|need_by|needed_by|wunschtermin|bestelldatum date|on|by? :
    i|we checked; as discussed|promised|agreed on; ^ as_of; status|position|report|orders as_at|as_of
"""
TOTAL = """
    total*|all_in|altogether|in_all|lump_sum|lumpsum|amount_due|amount_payable|order_value|gesamt*
    |insgesamt; total charges
    making ¤|usd|eur|gbp
    the_lot|for_the_lot|out_the_door|le_tout|en_tout|in_tutto|lacznie|tong_cong|合計|합계
    all_up|zusammen|ttl|door_to_door|everything_included|tout_compris|razem|toplam|全包|summe|pauschal*|totaal*
    |forfait*|合计|总|共
"""
AMOUNT = "amount|importe|montant|importo|betrag|bedrag|金额"
# A date in a clause with one of these is not about the goods: "I will send the new ETA tomorrow".
ASIDE = """
    will|shall confirm|tell|advise|update|inform|let|give|know|revert; will|shall send you? new|revised|update|eta|date
    please|kindly|pls collect|pick|arrange|send|book .. by|before; collection|pickup|collect until|till
    store|keep|hold .. until|till; pay .. by|before
    sample*|tranship*|transship*; etd_eta; melden|informieren|confirmerons|confirmaremos|confermeremo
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
    pay|payable|payment|paid|settle*|remit*|debit*|due_date|invoice|deposit|balance|fallig*|zahl*|echeance|paiement
    |payer
    vencimiento|pago|pagar|scadenza|pagamento|verval*|betal*|vencimento|付款|支付
"""
# After a date, these make it the subject of news, and so perhaps the date that is given up.
SAID_OF = "is|are|was|were|will|would|has|have|sind|can|could|not|no|ist|wird|kann|nicht|est|sera|ne|es|non|niet|nao"
PART = """
    fee|fees|commission|charge|charges|subtotal|sub_total|surcharge*|tooling|mould|mold|setup|set_up|deposit_of|moq
    worth|valued|cargo_value|goods_value|liability|insured
    insurance|thc|baf|demurrage|storage|penalty|interest|discount|gebuhr*|frais|comision|commissione|prowizj*|kosten
    |taxa|手续费
"""
UNITS = (
    "piece*|unit*|unidad*|pieza*|peca*|pezz*|kg|kilo*|chilo|ton|tonne*|tonelada*|m|m2|metr*|meter|litr*|par|paire|paio"
    "|caja*|caixa*|carton*|palet*|pallet*|contene*|contain*|rouleau*|rollo*|sac*|boite*|bouteille*|botella*|mille|mil|#"
)
PER_UNIT = f"""
    ^ per|each|ea|apiece|pc|pcs|piece|unit|set|kg|m|pair|pro|je|stuck|stk|la_piece|l_unite|cada|ud|unidad|cad
    ^ par|por|al|le|la|el|il|the {UNITS}
    ^ o|el|la|il|das|le par|paire|paio|paar
    ^ das stuck; ^ a piece|unit|pair|set|metre|kilo; ^ net|fob|exw|cif|fca per; ^ pz|stuk|un|件|个|套|只|每|米|台
"""
PER_MANY = (
    r"\s*(?:per|pro|par|por|le|/)\s*"
    r"(?:10+\b|1[,.]000|(?:[2-9]|\d\d+) ?(?:pcs|pieces|units)|thousand|hundred|dozen|mille|tausend)"
)
UNIT_PRICE = """
    unit price|cost|rate; price per|each; fob|exw|cif unit; u_price;
    zu_je|a_raison_de|a_razon_de|stuckpreis|einzelpreis|prix_unitaire|precio_unitario|prezzo_unitario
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
NUMBER = "is|number|nummer|numero|número|numéro|no|nr|num|nº|n|numarası|reference|ref|id|lautet|est|es|è|为|是|は|는"
# What may stand between a price and its unit.
PRICE_TERMS = (
    r"(?:\s(?:(?-i:CAD)|usd|aud|nzd|net|netto|ht|ttc|canadian|australian|fob|exw|fca|cif|ddp|dap"
    r"|(?:ex|excl\.?|plus|\+) ?vat)\b)*"
)
# "A" is "per" in English, and "to" in several other languages.
ENGLISH = "the|is|are|we|i|for|at|you|and|it|our|your|price"
# A sentence with one of these recalls how things stood before the news.
BYGONE = """
    last week|month|year|time|season|order|quarter; previous*|originally|earlier|estimate|estimated
    would_have|used_to|had_hoped|had_asked|had_quoted|had_thought|had_expected|had_said
    you claimed|asked|wired|mentioned
    in|since january|february|march|april|may|june|july|august|september|october|november|december
    in 2019|202*; letzte*|vorige* woche|monat|jahr; ursprunglich*|etait|anteriormente|precedentemente|eerder
"""
# Before a date in its clause, these say that it is still to come.
FORESEEN = """
    will|shall|expect*|anticipat*|estimate*|looking_at|hope|aim*|count_on|count_with|make_that|make_it|becomes|become
    should|can|must be|have|see|reach|arrive|get; replaced by; need until|till; not before|until|till; you see|have
    voraussichtlich|erst|wird|werden|sera|seront|estara*|sara|saranno|zal|zullen|预计
"""
# Directly before a date in news of a delay, these make it the new one.
BECOMES = """
    will_be|looking_at|count_on|make_that|make_it|becomes|pencil_in|means|rebooked|ce_sera around|about|on? the?
    now down|set|planned|booked|say|saying for? the?; have|expect|see it|them|us|him|her by|on? the?
    not be finished|made|built|filled|done before|until|till the?; need until|till the?
"""
# Between the new date and the old.
INSTEAD = (
    r"(?: morning| afternoon)?,? \(?(?:instead of|rather than|in place of|(?:(?:and|but) )?not|against|(?:an)?statt"
    r"|au lieu d[eu]|et non|en (?:lugar|vez) del?|invece d\w+|anzich[eé]|in plaats van)(?: \w+){0,2}? "
)
# After a date, these show that it only describes what is late: "your box, ETA 4 March, has been rolled".
GOES_ON = r"[,)] (?:is|are|was|were|has|have|will) (?!not )(?:been |be |running )?(?:\w+ed|late)\b"
AS_PLANNED = """
    due|scheduled|planned|promised|agreed|confirmed|committed|contract*|requested|geplant*|zugesagt*|prevu*|previst*
"""
AS_ORDERED = "wanted|requested|ordered|needed|asked_for on|for|by? the?"
DATED_THING = "delivery|date|deadline|slot|shipment|sailing|vessel|ship|train|flight|eta|target"
# In a clause with one of these, a date is that of a delay's cause.
CAUSE = """
    because|since|weil|parce|porque|perche|omdat|receive*|repair*|mended|restock*|closed|shut|stopped|strike|away|know
    engineer|fitter|technician|part|parts|component*|news|update|answer|call|ring|write|check|look|meet|meeting|visit*
    come|comes|be|is|get|gets in|back|here|fixed; only comes|come; we get|have the|it|them|more|new
    last|lasts|continue*|remain*|stay*
"""
UPSTREAM = """
    our|their|from supplier*|mill|foundry|vendor|subcontractor|tannery; to_us|with_us|reach_us|reaches_us|deliver_us
    material*|fabric|resin|component*|spare_part*
"""
# In a sentence with one of these, a shipment's new date may be the day on which it leaves.
BOARDING = """
    rolled|bumped|offloaded|voyage|feeder|train|room|space|load*|collect*|pickup|pick_up
    next|later|following|# vessel|ship
"""
SENT = """
    shipped|dispatch*|despatch*|sent|left|went|gone|departed|collected|picked_up|handed|loaded|posted|consigned|tendered
    ship_date|shipping_date|shipment_date|date_shipped|shpd|set_off|drove|pulled_out|got_away|ex_works|ex_mill
    |gate_out|gave
    shipped|dispatched|despatched|sent in_full|complete
    went_into|gone_into|took|away|gegaan|in_the_post|on_the_road
    delivered|entregad* .. forwarder*|carrier|courier|agent|agencia|transportista|consolidator*
    versand*|versendet|verschickt|verlassen|abgeholt|ubergeben|verladen|raus|expedie*|parti|partie*|partis|quitte
    |enleve*|remis*
    salio|salieron|salido|enviad*|enviamos|despachad*|expedid*|retiro|spedit*|partit*|ritirat*|verzonden|verstuurd
    |opgehaald
    meegenomen|saiu|seguiram|seguiu|wyslan*|wyslal*|opuscil*|wyjechal*|sevk*|gonderil*|发货|发出|寄出|出货|発送|出荷
"""
# What is said to have happened so, and on no other day, happened today.
JUST_NOW = """
    just_now|just_left|just_gone|just_been|just_set_off|soeben|gerade_eben|zojuist|vient_de|viennent_de|acaba_de
    |acaban_de|appena|刚刚
    minute|minutes|min|mins|hour|hours ago; at lunchtime|noon|midday
    left|went|collected|picked_up|handed|shipped|dispatched|despatched|off|out|gone .. at #|five|six|seven|eight|nine
    |ten|eleven|twelve|one|two|three|four|half
"""
# What is sent, or follows, and is not the goods.
PAPER = """
    invoice*|*rechnung|facture*|factura*|fattur*|factuur|fatura*|docs|document*|paperwork|papers|originals|cert*
    |sample*|photo*
    mail|email|message|reminder|confirmation|acknowledgement|proforma|payment|deposit|pod|report*|details|statement
"""
# What a reference may be, when it is not the one that is looked for.
OTHER_REFERENCES = """
    order|po|p_o|your|container*|cntr|seal|vessel|voyage|voy|flight|lot|batch|part|item|article|model|style|sku
    |serial|account
    note|entry|sample*|job|contract|quot*|plate|trailer|truck|tel|phone|call|mobile|vat|iban|hs|iso|en|astm|din|rma
    |claim|bl|b_l
    *bestell*|auftrag*|lieferschein*|commande|pedido|ordine|albaran|encomenda|guia|zamowieni*|siparis|订单
"""
# Before a word for "number", these leave it the news's own.
OWN_REFERENCE = "with|the|our|its|carrier|line|so|con|el|der|le|com|o|il"
CALLED, FILED_UNDER = "number nummer numero numer no nr num n reference ref id code", "under unter onder sous"
# Directly before a date in news of a departure, these make it the day of arrival.
EXPECTED = (
    "expected|anticipated|erwartet|voraussichtlich|attendu*|prevu*|previst*|verwacht on|for|am|le|pour|el|para|il|op?"
)
THROUGH = "^ until|till|through|thru the?; ¤|usd|eur|gbp .. until|till|through|thru the?"
