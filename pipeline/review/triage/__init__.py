"""How things wait for a person, whether they are mail or Markdown captures. Nothing here needs a server."""
