"""Decides whether a mail comes from the domain in its From, on our own server's word alone."""

from collections.abc import Sequence

from models.states import Authentication, MailProvider
from pipeline.item.message import Message
from pipeline.mail.fields import read_mailboxes
from pipeline.mail.senders.domains import aligned, domain_of
from pipeline.mail.senders.providers import provider_at
from pipeline.mail.senders.results import MethodResult, ServerReport, parse_results

_IDENTITIES = {"spf": ("smtp.mailfrom",), "dkim": ("header.d", "header.i"), "dmarc": ("header.from",)}
_FAILURES = ("fail", "softfail", "hardfail")
_SERVERS = {MailProvider.GOOGLE: "mx.google.com", MailProvider.MICROSOFT_365: "mx.microsoft.com"}
#: Exchange calls all mail internal that a connector brings which is set to trust its peer, such as a spam filter.
_EXTERNALLY_SECURED = "10"
_SEVERAL_AUTHORS = "From does not name exactly one sender"

Outcome = tuple[Authentication, str]


def authenticate(message: Message, authserv_id: str | None, provider: MailProvider | None = None) -> Outcome:
    """The outcome, and a sentence that explains it. `provider` is the service from which the mail was fetched."""
    reports = [parse_results(value) for value in _headers(message, "authentication-results")]
    failure = _stated_failure(message, reports[0]) if reports else None
    if not failure and provider in (MailProvider.MICROSOFT_365, MailProvider.EXCHANGE) and _is_internal(message):
        if _has_no_single_author(message):
            return Authentication.FAIL, _SEVERAL_AUTHORS
        return Authentication.PASS, "Exchange marks it as sent from within the organisation"
    outcome = Authentication.UNCHECKED, "No receiving server is named in the settings"
    if provider in _SERVERS:
        # The mail came straight from there, so nothing can stand above its header.
        outcome = _by_server(message, reports[:1], _SERVERS[provider])
    # A gateway in front of the provider may have a word to add. The provider's own has been heard.
    if (
        authserv_id
        and outcome[0] is Authentication.UNCHECKED
        and not (provider and provider_at(authserv_id) is provider)
    ):
        outcome = _by_server(message, reports, authserv_id.lower())
    # Whoever wrote the topmost header, a forger gains nothing by a failure.
    return failure if failure and outcome[0] is Authentication.UNCHECKED else outcome


def _by_server(message: Message, reports: Sequence[ServerReport], server: str) -> Outcome:
    report = _report_of(server, reports)
    if report is None:
        return Authentication.UNCHECKED, f"The mail has no Authentication-Results header from {server}"
    if not any(result.method in _IDENTITIES for result in report.results):
        return Authentication.UNCHECKED, "The receiving server ran none of DMARC, SPF and DKIM"
    if _has_no_single_author(message):
        return Authentication.FAIL, _SEVERAL_AUTHORS
    return _judge(report, domain_of(message.sender or ""))


def _report_of(server: str, reports: Sequence[ServerReport]) -> ServerReport | None:
    """Only the topmost: a sender can write any header, but not above our server's."""
    provider = provider_at(server)
    for position, report in enumerate(reports):
        if report.server is None and provider is MailProvider.MICROSOFT_365:
            # Microsoft often leaves its name out. Further down, such a header may be its own or anyone's.
            return None if position else report
        if report.server == server or (provider and provider_at(report.server or "") is provider):
            return report
    return None


def _stated_failure(message: Message, report: ServerReport) -> Outcome | None:
    outcome = _judge(report, domain_of(message.sender or ""))
    return outcome if outcome[0] is Authentication.FAIL and _failed(report) else None


def _is_internal(message: Message) -> bool:
    """Exchange strips this mark from mail that comes from outside. On a redirected mail it is not about the author."""
    marks = {value.strip().lower() for value in _headers(message, "x-ms-exchange-organization-authas")}
    ways = {value.strip() for value in _headers(message, "x-ms-exchange-organization-authmechanism")}
    return marks == {"internal"} and _EXTERNALLY_SECURED not in ways and not _headers(message, "resent-from")


def _headers(message: Message, name: str) -> list[str]:
    return [value for each, value in message.headers if each == name]


def _has_no_single_author(message: Message) -> bool:
    """Our server and a reader might then each take a different one for the sender."""
    values = _headers(message, "from")
    domains = {domain_of(each.address or "") for value in values[:1] for each in read_mailboxes(value)}
    return not message.sender or len(set(values)) > 1 or len(domains) > 1


def _judge(report: ServerReport, domain: str) -> Outcome:
    results = [result for result in report.results if result.method in _IDENTITIES]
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
    if failed := _failed(report):
        return Authentication.FAIL, f"{failed.method.upper()} failed, and nothing else vouches for the sender's domain"
    if passed := [result for result in passed if _identity(result)]:
        return Authentication.FAIL, f"{passed[0].method.upper()} passed only for a domain other than the sender's"
    return Authentication.UNCHECKED, "The sender's domain offers nothing to check it by"


def _failed(report: ServerReport) -> MethodResult | None:
    """`compauth` is Microsoft's own verdict, which it also gives where the sender's domain publishes nothing."""
    checks = (*_IDENTITIES, "compauth")
    return next((each for each in report.results if each.method in checks and each.outcome in _FAILURES), None)


def _identity(result: MethodResult) -> str:
    return domain_of(next(filter(None, map(result.properties.get, _IDENTITIES[result.method])), ""))
