"""Selling goods: a customer's orders, and their changes and cancellations."""
