from handlers.kit import Action, ActionSpec, CuedHandler, Mail, Resolution, roles, values

GOODS = "goods|cargo|order|lot|batch|production|everything|units|pcs|pieces|cartons|pallets|items|parts|consignment"
READY = f"""
    {GOODS} .. ready; ready for|to collect*|pick*|ship*|dispatch*|despatch*|load*|go|inspection; ready on|by|from|since
    production|packing|manufactur*|lot|batch|goods finished|complete|completed|done
    finished|completed production|packing
    {GOODS} .. available for collection|pickup|pick_up; packed and ready|waiting|palleti*
    ready date .. confirmed|stands
    ~ ready|readiness|crd; ~ finished|packed; ~ on schedule|track; ~ can collect|pick_up
    abholbereit|versandbereit|versandfertig|fertiggestellt|abholfertig; ware .. fertig|bereit; zur abholung bereit
    marchandise*|commande|lot|palettes .. pret|prete|prets|pretes; production terminee|achevee; ~ disponible*
    mercancia*|pedido|lote|carga .. lista|listo|listas|listos; list* para recog*|carga*|embar*; produccion terminada
    merce|ordine|lotto|mercadoria*|encomenda|lote|pedido|carga .. pronta|pronto|prontas|pronti; pront* per|para
    goederen|order|partij|bestelling|pallets .. gereed|klaar; 货 备好|备妥|做好|好了|准备好; 生产 完成|完毕
    完工|可以提货|可提货
"""
DELAYED = f"""
    production|manufactur*|readiness|ready_date|completion .. delayed|late|behind|postponed|pushed|slip*|moved|moves
    delay in|to|of|with production|manufactur*; production delay*; behind schedule; new|revised ready|completion date
    not ready|finished|complete|completed .. until|before|till|in_time|on_time; will not ready|finish*
    can_not|unable_to|not_able_to finish|complete
    can_not|unable_to|will_not|not_going_to meet|make|keep .. date|deadline
    push*|postpon*|move|moving .. ready|completion date; {GOODS} .. ready .. instead_of|rather_than|later_than
    ~ delay*|postpon*|late|slip*|pushed_back|setback; ~ need more|extra|another .. time|days|week*; ~ not ready
    produktion|fertigung|fertigstellung .. verzoger*|verschieb*|verspat*; *verzug|produktionsverzoger*; ~ verzoger*
    retard de|dans production|fabrication; production|fabrication .. retard*|report*|decale*; ~ retard*
    produccion|fabricacion .. retras*|demor*; retraso en|de produccion|fabricacion; ~ retras*
    produzione .. ritard*|slitt*; ritardo di|nella|in produzione; productie .. vertra*|uitgesteld; ~ ritard*|vertra*
    producao .. atras*|adiad*; atraso na|de producao; ~ atras*; 生产|交期|交货|货期 .. 延迟|推迟|延误|延期|延后
    ~ 延迟|推迟|延期
"""


class GoodsReadiness(CuedHandler):
    category = "goods_readiness"
    description = (
        "A supplier says that the goods of an order are ready or will be ready on a date, or that production is late. "
        "Not a delay of a vessel, a flight or a truck that already has the goods."
    )
    templates = ("readiness_request",)
    topic = """
        production|factory|workshop|goods|lot|batch|manufactur*|machine|material*|packing|ready|produktion|fertig*|ware
        fabrica*|usine|produccion|produzione|productie|producao|生产|工厂|交期
    """
    actions = (
        ActionSpec(
            "goods.ready",
            "Goods are ready, or confirmed ready on a date",
            roles=roles.SUPPLIER,
            fields=("ready_date",),
            cues=READY,
            foreseen=True,
        ),
        ActionSpec(
            "goods.delayed",
            "Production is late",
            roles=roles.SUPPLIER,
            fields=("ready_date",),
            cues=DELAYED,
            foreseen=True,
            outranks=("goods.ready",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        found = values.pick_date(mail.text, mail.sent_on, values.READY, values.ETA, values.ETD)
        if found and not found.sure:
            action = action.doubted("The date can be read in more than one way")
        return action.carrying(ready_date=found.value if found else values.date_in(mail, values.READY, values.ETA))
