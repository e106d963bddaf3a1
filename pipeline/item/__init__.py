"""The values that pass between stages: message, document, finding, anchor and decision."""
