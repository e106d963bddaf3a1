from handlers.kit import Action, ActionSpec, CuedHandler, Mail, Resolution, roles, values

ORDER = "order|po|p_o|purchase_order|bestellung|auftrag|commande|pedido|ordine|bestelling|encomenda"
TERMS = "price*|pricing|quantity|quantities|qty|moq|terms|term|deposit|incoterm*|lead_time"
CONFIRMED = f"""
    confirm|confirming|accept|accepting {ORDER}; {ORDER} #? confirmed|accepted|booked|entered; order confirmation
    {ORDER} .. received|acknowledged and confirmed|accepted; accept*|confirm* .. as sent|ordered|issued|is|per_your
    ~ confirm|confirmed|accept|accepted; ~ countersigned|signed_copy; ~ order acknowledg*; ~ will proceed
    auftragsbestatigung; bestatigen .. bestellung|auftrag; bestellung|auftrag .. bestatigt|angenommen; ~ bestatig*
    confirmons|acceptons .. commande; commande .. confirmee|acceptee; confirmation de commande; ~ confirmons
    confirmamos|aceptamos|aceitamos .. pedido|orden|encomenda; pedido|encomenda .. confirmad*|aceptado|aceit*
    confermiamo|accettiamo .. ordine; ordine .. confermato|accettato; conferma d ordine; ~ confermiamo|confirmamos
    bevestigen .. order|bestelling; orderbevestiging; order|bestelling .. bevestigd; 确认|接受 .. 订单
    订单 .. 确认|接受
"""
CHANGE = f"""
    before we|i can? confirm|accept|proceed; can only accept|confirm|supply|do|offer|proceed|produce
    need|have|like|ask|propose|request|want to? change|revise|amend|increase|adjust|raise|reduce .. {TERMS}|{ORDER}
    please|kindly amend|revise|reissue|re_issue|update|correct|change .. {ORDER}|{TERMS}
    send|issue|need .. revised|amended|corrected|updated {ORDER}
    can_not|unable_to accept|confirm|hold|keep|honour .. {TERMS}
    can_not|unable_to accept|confirm .. as_is|as_it_stands|as_sent|as_written|unless|until|yet
    ~ {TERMS} .. increas*|risen|gone_up|changed|wrong|outdated|should_be|must_be; ~ moq|minimum_order
    ~ counter_proposal
    bestellung|preis|menge .. anpassen|andern|korrigieren; geanderte bestellung; ~ mindestmenge|mindestbestell*
    modifier|corriger|reviser .. commande|prix|quantite; avant de confirmer; modificar|corregir|ajustar .. pedido|precio
    antes de confirmar; modificare|aggiornare|correggere .. ordine|prezzo; prima di confermare
    order|prijs|aantal .. aanpassen|wijzigen; alterar|corrigir|rever .. pedido|encomenda|preco
    修改|调整 .. 订单|价格|单价|数量
"""
REJECTED = f"""
    can_not|unable_to|not_able_to|not_in_a_position_to accept|take|fulfil*|process|proceed_with|execute|take_on {ORDER}
    cancel|cancelling|canceling|decline|declining|reject|rejecting|refuse|turn_down {ORDER}; have|had to cancel|decline
    {ORDER} #? cancelled|canceled|rejected|declined|refused; ~ cancel*|discontinued; ~ can_not accept|supply|fulfil*
    bestellung|auftrag .. ablehnen|stornieren|storniert|nicht_annehmen|nicht_ausfuhren; ~ stornier*
    annuler|annulons|refuser|refusons .. commande; ne pouvons accepter|honorer|donner_suite .. commande
    no podemos aceptar|atender|servir .. pedido; cancelar|anular|rechazar|cancelamos|recusar .. pedido|encomenda
    non possiamo accettare|evadere .. ordine; annullare|rifiutare|annulliamo .. ordine; nao podemos aceitar|atender
    order|bestelling .. annuleren|geannuleerd|niet_accepteren|niet_aannemen|niet_uitvoeren
    取消|无法接受|不能接受 .. 订单
"""


class OrderConfirmation(CuedHandler):
    category = "order_confirmation"
    description = (
        "A supplier answers our purchase order: it accepts the order as sent, wants another price, quantity or term "
        "first, or refuses or cancels it. A mere acknowledgement of receipt is none of these."
    )
    templates = ("purchase_order",)
    topic = f"{ORDER}|订单"
    actions = (
        ActionSpec(
            "order.confirmed",
            "The order is accepted as sent",
            roles=roles.SUPPLIER,
            fields=("ship_date",),
            cues=CONFIRMED,
        ),
        ActionSpec(
            "order.change_requested",
            "The supplier wants another price, quantity or term first",
            roles=roles.SUPPLIER,
            cues=CHANGE,
            foreseen=True,
            outranks=("order.confirmed",),
        ),
        ActionSpec("order.rejected", "The supplier refuses or cancels the order", roles=roles.SUPPLIER, cues=REJECTED),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name != "order.confirmed":
            return action
        return action.carrying(ship_date=values.date_in(mail, values.SHIP, values.ETA))
