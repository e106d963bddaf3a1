# What is probably noise. A rule only suggests: a person discards.
# Phrases match as whole words, whatever their case, accents or punctuation.

# Everything from these domains and their subdomains.
domains: []

# A body with fewer words than this, leaving out `furniture`, has next to no content.
min_words: 12
furniture: [
  skip to main content, skip to content, back to top, all rights reserved, copyright, privacy policy, privacy,
  terms of use, terms, home, about us, about, contact us, contact, menu, search, share, print, news, events, donate,
  sign in, log in, sign up, subscribe, follow us, read more, next, previous, close, toggle navigation,
]

# A rule fits a page of at most `max_words` whose title is one of `titles` (beside a site's name),
# or much of whose text is sentences that hold one of `phrases`. An article that only mentions one does not fit.
rules:
  - name: not found
    titles: [
      page not found, not found, "404", "410", page unavailable, page does not exist, nothing found, page removed,
      page introuvable, page non trouvée, seite nicht gefunden, página no encontrada, página não encontrada,
      pagina non trovata, pagina niet gevonden,
    ]
    phrases: [
      page not found, 404 not found, error 404, 404 error, page you are looking for, page you're looking for,
      page you were looking for, page you requested, requested page, requested url, can't find that page,
      couldn't find that page, could not find that page, can't find the page, couldn't find the page,
      page could not be found, page cannot be found, page can't be found, page does not exist, page doesn't exist,
      page is no longer available, content is no longer available, may have been moved, might have been removed,
      link may be broken, check the url, check the address, page introuvable, page que vous cherchez, page demandée,
      seite nicht gefunden, angeforderte seite, página no encontrada, página que busca, página não encontrada,
    ]
  - name: access denied
    titles: [
      access denied, forbidden, "401", "403", unauthorized, request blocked, request rejected, access restricted,
      you have been blocked, accès refusé, zugriff verweigert, acceso denegado, acesso negado,
    ]
    phrases: [
      access denied, 403 forbidden, you don't have permission, you do not have permission, you are not authorized,
      you have been blocked, request was blocked, request has been blocked, requested url was rejected,
      not available in your region, not available in your country, accès refusé, zugriff verweigert, acceso denegado,
    ]
  - name: robot check
    titles: [
      just a moment, one moment, one more step, attention required, are you a robot, are you human, security check,
      checking your browser, human verification, pardon our interruption, captcha, un instant, einen moment, un momento,
    ]
    phrases: [
      checking your browser, verify you are human, verifying you are human, verify that you are human,
      confirm you are human, you are not a robot, you're not a robot, site connection is secure,
      security of your connection, complete the security check, unusual traffic, ray id, ddos protection by,
      enable javascript and cookies,
    ]
  - name: cookie wall
    titles: [
      before you continue, we value your privacy, your privacy choices, your privacy, cookie consent, cookie settings,
      cookie preferences, cookie notice, cookies, privacy preference center, we use cookies, manage consent,
    ]
    phrases: [
      we use cookies, site uses cookies, website uses cookies, we and our partners, use of cookies, accept all,
      accept cookies, reject all, manage preferences, manage cookies, cookie settings, cookie preferences, cookie policy,
      necessary cookies, essential cookies, these cookies, we value your privacy, withdraw your consent,
      personalised ads, personalized ads, nous utilisons des cookies, tout accepter, wir verwenden cookies,
      alle akzeptieren, utilizamos cookies, usamos cookies,
    ]
  - name: login wall
    confidence: 0.8
    titles: [sign in, log in, login, sign in to continue, subscribe to continue, subscribe to read, session expired]
    phrases: [
      sign in to continue, log in to continue, please sign in, please log in, forgot your password, forgot password,
      session has expired, subscribe to continue, subscribe to read, already a subscriber, for subscribers only,
    ]
  - name: server error
    titles: [
      internal server error, server error, bad gateway, service unavailable, service temporarily unavailable,
      gateway timeout, gateway time-out, too many requests, something went wrong, under maintenance,
      under construction, coming soon, "429", "500", "502", "503", "504",
    ]
    phrases: [
      internal server error, bad gateway, service unavailable, temporarily unavailable, gateway timeout,
      too many requests, try again later, scheduled maintenance, down for maintenance, site can't be reached,
      domain is for sale, domain may be for sale, buy this domain, domain has expired,
    ]
  - name: never loaded
    max_words: 60
    titles: [loading, redirecting, please wait, javascript required, javascript is disabled]
    phrases: [
      enable javascript, javascript is disabled, javascript is required, requires javascript, please wait,
      you are being redirected, if you are not redirected, browser is not supported,
    ]
