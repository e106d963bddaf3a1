"""Decides whether a mail comes from the domain in its From, on our own server's word alone."""

from models.states import Authentication
from pipeline.ingestion.fields import read_mailboxes
from pipeline.ingestion.message import Message
from pipeline.validation.source.domains import aligned, domain_of
from pipeline.validation.source.results import Report, Result, parse_results

# Microsoft 365 leaves its name out of the header. An operator who gives one of these says that it is our server.
_MICROSOFT = (".outlook.com", ".microsoft.com", ".office365.com")
_IDENTITIES = {"spf": ("smtp.mailfrom",), "dkim": ("header.d", "header.i"), "dmarc": ("header.from",)}
_FAILURES = ("fail", "softfail", "hardfail")


def authenticate(message: Message, authserv_id: str | None) -> tuple[Authentication, str]:
    """The outcome, and a sentence that explains it."""
    if not authserv_id:
        return Authentication.UNCHECKED, "No receiving server is named in the settings"
    report = _our_report(message, authserv_id.lower())
    if report is None:
        return Authentication.UNCHECKED, f"The mail has no Authentication-Results header from {authserv_id}"
    results = [result for result in report.results if result.method in _IDENTITIES]
    if not results:
        return Authentication.UNCHECKED, "The receiving server ran none of DMARC, SPF and DKIM"
    if not message.sender or _has_several_authors(message):
        return Authentication.FAIL, "From does not name exactly one sender"
    return _judge(results, domain_of(message.sender))


def _our_report(message: Message, authserv_id: str) -> Report | None:
    """Only the topmost: a sender can write any header, but not above our server's."""
    headers = (value for name, value in message.headers if name == "authentication-results")
    for position, report in enumerate(map(parse_results, headers)):
        if report.server == authserv_id:
            return report
        if report.server is None and position == 0 and f".{authserv_id}".endswith(_MICROSOFT):
            return report
    return None


def _has_several_authors(message: Message) -> bool:
    """Our server and a reader might then each take a different one for the sender."""
    values = [value for name, value in message.headers if name == "from"]
    domains = {domain_of(each.address or "") for value in values[:1] for each in read_mailboxes(value)}
    return len(set(values)) > 1 or len(domains) > 1


def _judge(results: list[Result], domain: str) -> tuple[Authentication, str]:
    if any(result.method == "dmarc" and result.outcome in _FAILURES for result in results):
        return Authentication.FAIL, "DMARC failed"
    if len({result.outcome for result in results if result.method == "dmarc"}) > 1:
        return Authentication.FAIL, "The header gives DMARC results that contradict each other"
    # Microsoft's `bestguesspass` is no pass: it has been given to mail that nothing aligned with.
    passed = [result for result in results if result.outcome == "pass"]
    for result in passed:
        identity = _identity(result)
        if aligned(identity, domain) or (result.method == "dmarc" and not identity):
            return Authentication.PASS, f"{result.method.upper()} passed for the sender's domain"
    if any(result.outcome == "temperror" for result in results):
        return Authentication.UNCHECKED, "The receiving server could not finish its checks"
    if failed := next((result for result in results if result.outcome in _FAILURES), None):
        return Authentication.FAIL, f"{failed.method.upper()} failed, and nothing else vouches for the sender's domain"
    if passed := [result for result in passed if _identity(result)]:
        return Authentication.FAIL, f"{passed[0].method.upper()} passed only for a domain other than the sender's"
    return Authentication.UNCHECKED, "The sender's domain offers nothing to check it by"


def _identity(result: Result) -> str:
    return domain_of(next(filter(None, map(result.properties.get, _IDENTITIES[result.method])), ""))
