from handlers.kit import ActionSpec, CuedHandler, Lexicon, roles

WORDS = Lexicon(__file__)


class CustomsStatus(CuedHandler):
    category = "customs_status"
    description = (
        "Customs or a broker reports on the clearance of a shipment: information is needed, the goods are stopped or "
        "under examination, or they are released. An entry that is only lodged is none of these."
    )
    topic = WORDS["topic"]
    document_types = ("customs_declaration",)
    actions = (
        ActionSpec(
            "customs.query_raised",
            "Customs or the broker needs information",
            roles=roles.BROKER,
            cues=WORDS["query_raised"],
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("shipment.arrived",),
        ),
        ActionSpec(
            "customs.held",
            "Goods are stopped or under examination",
            roles=roles.BROKER,
            cues=WORDS["held"],
            past=True,
            adverse=True,
            caveats=WORDS["held_caveats"],
            outranks=("customs.query_raised", "shipment.arrived", "shipment.delayed"),
        ),
        ActionSpec(
            "customs.cleared",
            "Goods are released",
            roles=roles.BROKER,
            cues=WORDS["cleared"],
            past=True,
            caveats=WORDS["cleared_caveats"],
            outranks=("customs.held", "customs.query_raised", "customs.duty_raised", "shipment.arrived"),
        ),
    )
