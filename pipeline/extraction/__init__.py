"""The `extraction` queue: reads fields, lets a handler resolve the action, and decides."""
