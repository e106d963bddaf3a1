"""Stands in for Microsoft Graph on loopback, with one mailbox.

It follows these pages under learn.microsoft.com/graph: delta-query-messages, delta-query-overview, throttling and
outlook-immutable-id. It has never been compared with the real service.
"""

import re
from dataclasses import dataclass
from itertools import count
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.authority import Authority

MAILBOX = "buying@ours.example"


@dataclass
class Message:
    id: str
    folder: str
    raw: bytes
    fields: dict


def error(status, code, **headers):
    return status, {"error": {"code": code, "message": "As the stand-in was told."}}, headers


class Graph(Authority):
    def __init__(self):
        super().__init__()
        #: By id, each folder's parent and shown name.
        self.folders = {"F/in=": (None, "Posteingang"), "F/sent=": (None, "Gesendete Elemente")}
        self.well_known = {"inbox": "F/in=", "sentitems": "F/sent="}
        self.messages, self.changes, self.states = {}, [], {}
        self.page_size, self.expiry, self.link_base = 3, error(410, "SyncStateNotFound"), self.url
        self.requests = []
        #: Sees each request's path, and may answer in the stand-in's place. False hangs up.
        self.meddle = lambda path: None
        self._serial = count()

    def add(self, raw, folder="F/in=", *, received="2026-03-02T09:00:00Z", conversation=None, draft=False):
        serial = next(self._serial)
        fields = {"receivedDateTime": received, "conversationId": conversation or f"C{serial}", "isDraft": draft}
        message = self.messages[f"AAk/{serial}+A="] = Message(f"AAk/{serial}+A=", folder, raw, fields)
        self.changes.append((folder, {"id": message.id, **fields}))
        return message

    def mark_read(self, message):
        self.changes.append((message.folder, {"id": message.id, "isRead": True}))

    def move(self, message, folder):
        self.changes.append((message.folder, {"id": message.id, "@removed": {"reason": "deleted"}}))
        self.changes.append((folder, {"id": message.id, **message.fields}))
        message.folder = folder

    def downloads(self):
        return [path for path in self.requests if path.endswith("/$value")]

    def get(self, target, headers):
        parts = urlsplit(target)
        self.requests.append(unquote(parts.path))
        if (answer := self.meddle(unquote(target))) is not None:
            return answer
        if headers.get("Authorization", "").removeprefix("Bearer ") not in self.access_tokens:
            return error(401, "InvalidAuthenticationToken")
        query = dict(parse_qsl(parts.query))
        match [unquote(segment) for segment in parts.path.split("/")[1:]]:
            case ["v1.0", "users", user, *_] if user != MAILBOX:
                return error(404, "ErrorInvalidUser")
            case [_, _, _, "mailFolders"]:
                return self._children(None, query)
            case [_, _, _, "mailFolders", parent, "childFolders"]:
                return self._children(parent, query)
            case [_, _, _, "mailFolders", name] if name in self.well_known:
                return 200, self._folder(self.well_known[name])
            case [_, _, _, "mailFolders", folder, "messages", "delta"] if folder in self.folders:
                return self._delta(folder, parts.path, query, headers.get("Prefer", ""))
            case [_, _, _, "messages", key, *rest] if key in self.messages:
                # An ordinary id would have changed with a move.
                assert 'IdType="ImmutableId"' in headers["Prefer"]
                message = self.messages[key]
                return 200, message.raw if rest == ["$value"] else {"id": key, **message.fields}
        return error(404, "ErrorItemNotFound")

    def _folder(self, key):
        size = sum(message.folder == key for message in self.messages.values())
        return {"id": key, "displayName": self.folders[key][1], "totalItemCount": size}

    def _children(self, parent, query):
        name = re.fullmatch(r"displayName eq '((?:[^']|'')*)'", query["$filter"])[1].replace("''", "'")
        return 200, {"value": [self._folder(key) for key, place in self.folders.items() if place == (parent, name)]}

    def _delta(self, folder, path, query, prefer):
        token = query.get("$skiptoken") or query.get("$deltatoken")
        if token and token not in self.states:
            return self.expiry
        if not token:
            assert "$filter" not in query, "a filtered delta query stops at 5,000 messages"
            # No order is promised.
            present = [each for each in reversed(self.messages.values()) if each.folder == folder]
            entries, seen = [{"id": each.id, **each.fields} for each in present], len(self.changes)
        else:
            entries, seen = self.states[token]
            if "$deltatoken" in query:
                entries, seen = [entry for where, entry in self.changes[seen:] if where == folder], len(self.changes)
        size = min(self.page_size, int(re.search(r"odata\.maxpagesize=(\d+)", prefer)[1]))
        self.states[onward := f"T{next(self._serial)}"] = entries[size:], seen
        name, parameter = ("@odata.nextLink", "$skiptoken") if entries[size:] else ("@odata.deltaLink", "$deltatoken")
        return 200, {"value": entries[:size], name: f"{self.link_base}{path}?{parameter}={onward}"}
