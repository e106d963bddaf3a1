"""What decisions teach: thresholds, confidence, the local model, rules and an evaluation set."""
