"""The names under which Microsoft and Google run their mail servers."""

from models.states import MailProvider

_DOMAINS = {
    MailProvider.GOOGLE: ("google.com", "gmail.com", "googlemail.com"),
    MailProvider.MICROSOFT_365: (
        "microsoft.com",
        "outlook.com",
        "office.com",
        "office365.com",
        "office365.us",
        "outlook.cn",
        "cloud.microsoft",
    ),
}


def provider_at(name: str) -> MailProvider | None:
    """Whose server this is, be it a host or the name in an `Authentication-Results` header."""
    host = f".{name.lower().rstrip('.')}"
    owners = (owner for owner, domains in _DOMAINS.items() for domain in domains if host.endswith(f".{domain}"))
    return next(owners, None)
