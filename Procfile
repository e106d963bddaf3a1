ingestion: postroom worker ingestion
validation: postroom worker validation
classification: postroom worker classification
extraction: postroom worker extraction
delivery: postroom worker delivery
sweeper: postroom sweeper
web: postroom web
clerk: postroom clerk
flower: postroom flower
imap: postroom listen imap
graph: postroom listen graph
lmtp: postroom listen lmtp
folder: postroom listen folder
