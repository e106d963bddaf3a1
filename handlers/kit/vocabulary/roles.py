"""The names under which records may give a party each role."""

SUPPLIER = ("supplier", "vendor", "seller", "manufacturer", "factory", "contractor", "exporter", "mill")
FORWARDER = (
    "forwarder",
    "freight_forwarder",
    "carrier",
    "shipping_line",
    "courier",
    "haulier",
    "airline",
    "trucker",
    "logistics",
)
BROKER = ("broker", "customs_broker", "customs_agent", "clearing_agent", "customs")
LAB = ("lab", "laboratory", "inspector", "test_house")
APPROVER = ("approver", "manager")
ESCROW = ("escrow", "escrow_agent", "escrow_provider", "bank")
