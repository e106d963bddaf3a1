"""Markdown inboxes: a folder of captures, triaged in place. `pipeline.corpus.api.Corpus` is the way in."""
