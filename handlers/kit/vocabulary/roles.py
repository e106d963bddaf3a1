"""The names under which records may give a party each role."""

SUPPLIER = ("supplier", "vendor", "seller", "manufacturer", "factory", "contractor")
FORWARDER = ("forwarder", "freight_forwarder", "carrier", "shipping_line", "courier", "haulier", "logistics")
# A forwarder often clears the goods too.
BROKER = ("broker", "customs_broker", "customs", *FORWARDER)
LAB = ("lab", "laboratory", "inspector")
APPROVER = ("approver", "manager")
ESCROW = ("escrow", "escrow_agent", "escrow_provider", "bank")
