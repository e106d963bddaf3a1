from handlers.kit import ActionSpec, CuedHandler, roles


class CustomsStatus(CuedHandler):
    category = "customs_status"
    description = (
        "Customs or a broker reports on the import clearance of a shipment: information or a document is needed, the "
        "goods are stopped or under examination, or they are released. Goods that are stopped are held, even if "
        "questions come with it. Export clearance at origin, a carrier's or a terminal's own hold or release, and an "
        "entry that is only lodged are none of these."
    )
    document_types = ("customs_declaration",)
    actions = (
        ActionSpec(
            "customs.query_raised",
            "Information is needed for customs",
            roles=roles.BROKER,
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("shipment.arrived",),
        ),
        ActionSpec(
            "customs.held",
            "Customs is holding or examining the goods",
            roles=roles.BROKER,
            past=True,
            adverse=True,
            outranks=("customs.query_raised", "shipment.arrived", "shipment.delayed"),
        ),
        ActionSpec(
            "customs.cleared",
            "The goods have cleared import customs",
            roles=roles.BROKER,
            past=True,
            outranks=("customs.held", "customs.query_raised", "customs.duty_raised", "shipment.arrived"),
        ),
    )
