from datetime import date

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles, values

WORDS = Lexicon(__file__)
_EARLIER = ("shipment.booked", "shipment.departed")


class ShipmentStatus(CuedHandler):
    category = "shipment_status"
    description = (
        "A forwarder or a carrier says where a shipment is: it has left, it is rolled or late, it is at the "
        "destination port or airport, or it is at the consignee. A forecast, or a stop on the way, is none of these."
    )
    topic = WORDS["topic"]
    actions = (
        ActionSpec(
            "shipment.departed",
            "It has left",
            roles=roles.FORWARDER,
            fields=("eta",),
            cues=WORDS["departed"],
            past=True,
            caveats=WORDS["departed_caveats"],
            outranks=("shipment.booked",),
        ),
        ActionSpec(
            "shipment.delayed",
            "It is rolled or late",
            roles=roles.FORWARDER,
            fields=("eta",),
            cues=WORDS["delayed"],
            adverse=True,
            caveats=WORDS["delayed_caveats"],
            foreseen=True,
            outranks=("shipment.booked",),
        ),
        ActionSpec(
            "shipment.arrived",
            "It is at the destination port or airport",
            roles=(*roles.FORWARDER, *roles.BROKER),
            cues=WORDS["arrived"],
            past=True,
            caveats=WORDS["arrived_caveats"],
            outranks=_EARLIER,
        ),
        ActionSpec(
            "shipment.delivered",
            "It is at the consignee",
            roles=roles.FORWARDER,
            cues=WORDS["delivered"],
            past=True,
            caveats=WORDS["delivered_caveats"],
            outranks=(*_EARLIER, "shipment.arrived", "customs.cleared"),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "shipment.delivered":
            elsewhere = None if WORDS.found("at_consignee", mail.text) else WORDS.found("at_port", action.evidence)
            return action.unless(elsewhere, "It may not be at the consignee")
        if action.name == "shipment.arrived":
            return action.unless(WORDS.found("at_consignee", action.evidence), "It may be at the consignee")
        eta = values.date_in(mail, values.ETA, values.ETD, values.DELIVERY)
        if action.name == "shipment.delayed" and not values.ETD.first(mail.text):
            eta = eta or values.new_date(mail)
        if action.name == "shipment.delayed" and (eta or date.min) < mail.sent_on:
            eta = values.moved_date(mail, values.DELIVERY) or eta
        if action.name == "shipment.delayed" and eta and values.is_brought_forward(mail, eta):
            action = action.doubted("The new date is earlier than the old one")
        return action.carrying(eta=eta if eta and eta >= mail.sent_on else None)
