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
            aliases=("booking_number",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        etd = values.date_in(mail, values.ETD, values.ETA, values.DELIVERY, values.READY)
        eta = values.date_in(mail, values.ETA, values.ETD, values.DELIVERY, values.READY)
        # Space is known by the day on which it leaves: "you are on the 19 May vessel".
        if not etd and WORDS.found("conveyance", values.news_text(mail)):
            etd = values.date_in_news(
                mail, values.ETA, values.DELIVERY, values.READY, values.DUE, WORDS.phrases("handover"), values.VALID
            )
        if etd and eta and eta < etd:
            action = action.doubted("It arrives before it leaves")
        number = values.number_in_news(mail, WORDS.phrases("number"))
        if not values.numbers_after(mail, WORDS.phrases("number")):
            number = number or values.number_in(mail, WORDS.phrases("other_number"))
        return action.carrying(booking_number=number, etd=etd, eta=eta)
