"""The `validation` queue: checks each document in layers and reads its text."""
