from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles, values

WORDS = Lexicon(__file__)


class BookingConfirmation(CuedHandler):
    category = "booking_confirmation"
    description = (
        "A forwarder or a carrier confirms space on a vessel, a flight, a train or a truck, usually with a booking "
        "number and dates. Not a booking that is only requested, provisional, on a waiting list or cancelled. One "
        "that is rolled to a later departure is a delay, and one that has left is a departure."
    )
    actions = (
        ActionSpec(
            "shipment.booked",
            "Space for the shipment is booked",
            roles=roles.FORWARDER,
            fields=("booking_number", "etd", "eta"),
            outranks=("freight.quoted",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        return action.carrying(
            booking_number=values.number_in(mail, WORDS.phrases("number")),
            etd=values.date_in(mail, values.ETD, values.ETA, values.DELIVERY, values.READY),
            eta=values.date_in(mail, values.ETA, values.ETD, values.DELIVERY, values.READY),
        )
