"""A multilingual entailment model, fine-tuned to one folder of handlers, that runs on the CPU."""
