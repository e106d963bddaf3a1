"""Buying and importing goods: quotes, orders, invoices, shipments, customs, labs and escrow."""
