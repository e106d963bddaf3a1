from handlers.kit import ActionSpec, CuedHandler


class DeliveryProblem(CuedHandler):
    category = "delivery_problem"
    description = (
        "Our warehouse, our site or whoever received the goods reports that they came damaged, short or wrong. That "
        "is the news, and not the delivery. Not a part delivery whose rest is agreed to follow, a late one, a sample "
        "that a laboratory rejects, or outer damage with the goods unharmed."
    )
    actions = (
        ActionSpec(
            "delivery.problem_reported",
            "The goods came damaged, short or wrong",
            adverse=True,
            outranks=("goods.dispatched", "shipment.arrived", "shipment.delivered"),
        ),
    )
