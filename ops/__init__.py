"""What an operator touches: the command line, the supervisor and the embedded services."""
