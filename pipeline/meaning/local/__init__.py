"""The local model: a sentence encoder from a hub, and two small classifiers that ship with postroom."""
