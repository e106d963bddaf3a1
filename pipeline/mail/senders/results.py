"""Parses an `Authentication-Results` header: RFC 8601, and Microsoft's departures from it, which authres refuses."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"?|\\.|[();]|[^\\()";]+', re.DOTALL)
_PAIR = re.compile(r"(?<!\S)([\w./-]++)\s*+=\s*+(\S*+)")


@dataclass(frozen=True)
class MethodResult:
    method: str
    outcome: str
    properties: dict[str, str]


@dataclass(frozen=True)
class ServerReport:
    #: None where the header starts with a result, as Microsoft 365 writes it.
    server: str | None
    results: tuple[MethodResult, ...]


def parse_results(header: str) -> ServerReport:
    statements = _statements(header.lower())
    server = None if "=" in statements[0] else next(iter(statements[0].split()), "").rstrip(".")
    results = []
    for statement in statements:
        # Microsoft also puts bare domains between the results.
        if pairs := _PAIR.findall(statement):
            (method, outcome), *properties = pairs
            results.append(MethodResult(method.partition("/")[0], outcome, dict(reversed(properties))))
    return ServerReport(server, tuple(results))


def _statements(header: str) -> list[str]:
    """Without comments, and with quoted text disarmed: a sender chooses words that end up in both."""
    statements: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(header):
        if token.startswith('"'):
            statements[-1].append("" if depth else re.sub(r"[\s=;]", "_", token.strip('"')))
        elif token in ("(", ")"):
            depth = depth + 1 if token == "(" else max(depth - 1, 0)
            statements[-1].append(" ")
        elif token == ";" and not depth:
            statements.append([])
        elif not depth:
            statements[-1].append(token)
    return ["".join(pieces) for pieces in statements]
