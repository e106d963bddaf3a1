from collections.abc import Iterator, Sequence

from handlers.kit import Action, ActionSpec, CuedHandler, Event, Mail, Record, Resolution, roles, values
from handlers.procurement._parts import with_partial

_EARLIER = ("shipment.booked", "shipment.departed")


class ShipmentStatus(CuedHandler):
    category = "shipment_status"
    description = (
        "A forwarder or a carrier says where a shipment is. Departed: it has left with our goods aboard. Delayed: it "
        "is rolled or late in transport, which a delay in production is not. Arrived: it is at the destination port "
        "or airport, and not at a transshipment port, a hub or the port of loading. Delivered: it, or a part of it, "
        "is at the consignee. Only the newest of these is the news. A forecast, an unchanged ETA, a warning of what "
        "may happen or a failed delivery attempt is none of them."
    )
    actions = (
        ActionSpec(
            "shipment.departed",
            "The shipment has departed",
            roles=roles.FORWARDER,
            fields=("eta",),
            past=True,
            outranks=("shipment.booked",),
        ),
        ActionSpec(
            "shipment.delayed",
            "The shipment is delayed in transport",
            roles=roles.FORWARDER,
            fields=("eta",),
            adverse=True,
            foreseen=True,
            outranks=("shipment.booked",),
        ),
        ActionSpec(
            "shipment.arrived",
            "The shipment has reached the destination port",
            roles=(*roles.FORWARDER, *roles.BROKER),
            caveats="transshipment|transhipment|connecting_vessel",
            past=True,
            outranks=_EARLIER,
        ),
        ActionSpec(
            "shipment.delivered",
            "The goods have been delivered to the buyer",
            roles=roles.FORWARDER,
            fields=("partial",),
            past=True,
            outranks=(*_EARLIER, "shipment.arrived", "customs.cleared"),
        ),
    )

    def scope(self, action: Event) -> Record | None:
        return action.record if action.name == "shipment.delivered" and "partial" not in action.payload else None

    def check(self, action: Event, record: Record, earlier: Sequence[Event]) -> Iterator[str]:
        """A carrier knows only its own consignment, and calls that delivered in full."""
        sent = [each for each in earlier if each.name == "goods.dispatched" and each.record == record]
        if sent and all("partial" in each.payload for each in sent):
            yield f"Only a part of {record.reference} is known to have been dispatched, so this may be that part"

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "shipment.delivered":
            return with_partial(action, mail)
        if action.name == "shipment.departed":
            eta = values.date_in(mail, values.ETA, values.ETD, values.DELIVERY)
            eta = eta or values.date_in_news(mail, values.ETD, values.DELIVERY, after=values.EXPECTED)
            return action.carrying(eta=eta if eta and eta >= mail.sent_on else None)
        if action.name == "shipment.delayed" and (eta := values.new_eta(mail)):
            action = action.carrying(eta=eta)
            if values.is_brought_forward(mail, eta):
                return action.doubted("The new date is earlier than the old one")
        return action
