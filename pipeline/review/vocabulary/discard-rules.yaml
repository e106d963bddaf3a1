# Which mail is probably noise. A rule only suggests: a person discards.
# Mail that is tied to a record, or carries a business document, is never suggested.
# Phrases match as whole words, whatever their case, accents or punctuation.

# Everything from these domains and their subdomains.
domains: []

# A mail with no file and fewer words than this, leaving out `furniture`, has next to no content.
min_words: 2
furniture: [sent from my iphone, sent from my ipad, get outlook for ios, get outlook for android, hi, hello, regards]

# A rule fits a mail of at most `max_words` whose subject is one of `titles`,
# or much of whose text is sentences that hold one of `phrases`.
rules:
  - name: cold pitch
    confidence: 0.8
    phrases: [
      book a demo, book a call, free trial, free consultation, 15 minutes of your time, came across your website,
      came across your company, first page of google, seo services, lead generation, grow your business,
      limited time offer, special offer, we are a leading manufacturer, we are a professional manufacturer,
      if you are interested, our latest catalogue, our latest catalog, unsubscribe, opt out,
    ]
  - name: mailing
    confidence: 0.85
    titles: [newsletter, webinar, invitation, weekly digest, monthly update]
    phrases: [
      unsubscribe, view in browser, view this email in your browser, manage your preferences, register now,
      you are receiving this, join our webinar, save your seat, early bird,
    ]
  - name: survey
    confidence: 0.8
    titles: [how did we do, we value your feedback, tell us what you think, customer survey]
    phrases: [short survey, take our survey, rate your experience, how likely are you to recommend, how did we do]
  - name: test message
    max_words: 30
    titles: [test, test message, test email, testing, microsoft outlook test message]
    phrases: [this is a test, please ignore this, while testing the settings]
