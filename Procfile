ingestion: postroom worker ingestion
validation: postroom worker validation
classification: postroom worker classification
extraction: postroom worker extraction
delivery: postroom worker delivery
sweeper: postroom sweeper
web: postroom web
