"""The calls that are made to Graph about one mailbox."""

import threading
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from pipeline.core.errors import SetupError
from pipeline.core.settings.sources import GraphSettings
from workers.runtime import Runtime
from workers.sources.oauth import Tokens
from workers.sources.web import Web, json_of

FIELDS = "receivedDateTime,conversationId,isDraft"
PAGE_SIZE = 100
#: Outlook allows an application four requests at once to one mailbox.
AT_ONCE = 4
#: Names that mean the same folder in a mailbox of any language.
WELL_KNOWN = ("inbox", "sentitems", "archive", "junkemail", "deleteditems")
# An ordinary id changes when someone files the mail, which may happen between our listing and our download.
_PREFER = f'IdType="ImmutableId", odata.maxpagesize={PAGE_SIZE}'
_EXPIRED = ("syncstatenotfound", "syncstateinvalid", "resyncrequired", "errorinvalidsyncstatedata")
_ADVICE = {
    401: "Check that tenant is the mailbox's, and that an administrator has consented to the application",
    403: "Grant the application permission Mail.Read with an administrator's consent, and let it cover this mailbox",
    404: "Check mailbox, which must be in Exchange Online, and the folder's name",
}


class GraphRefusal(SetupError):
    def __init__(self, response: httpx.Response) -> None:
        error = json_of(response).get("error")
        self.status = response.status_code
        self.code = str(error.get("code"))[:60] if isinstance(error, dict) else "no code"
        super().__init__(f"Graph answered {self.status} ({self.code}). {_ADVICE.get(self.status, 'It is asked again')}")

    @property
    def is_expired_link(self) -> bool:
        return self.status == 410 or self.code.lower() in _EXPIRED


@dataclass(frozen=True)
class DeltaPage:
    entries: list[dict[str, Any]]
    #: Where to go on: now, or at the next round if this page is the last.
    link: str
    is_last: bool


class GraphMailbox:
    def __init__(self, runtime: Runtime, settings: GraphSettings) -> None:
        self.settings = settings
        self._web = Web(settings.timeout_seconds)
        self._tokens = Tokens(runtime, settings.oauth(), self._web)
        self._slots = threading.Semaphore(AT_ONCE)
        self._root = f"{settings.graph_url}/v1.0/users/{quote(settings.mailbox, safe='@')}"

    def find_folder(self, path: str) -> dict[str, Any]:
        """By a well-known name or a shown one, with `/` before each subfolder."""
        folder: dict[str, Any] = {}
        for name in path.strip("/").split("/"):
            if not folder and (known := name.lower().replace(" ", "")) in WELL_KNOWN:
                folder = json_of(self._get(f"{self._root}/mailFolders/{known}"))
                continue
            below = f"/{quote(folder['id'], safe='')}/childFolders" if folder else ""
            wanted = quote("displayName eq '" + name.replace("'", "''") + "'", safe="")
            found = json_of(self._get(f"{self._root}/mailFolders{below}?$filter={wanted}")).get("value")
            if not found:
                raise SetupError(f"{self.settings.mailbox} has no folder {path}. Write a subfolder as Inbox/Suppliers")
            folder = found[0]
        return folder

    def first_link(self, folder_id: str) -> str:
        # With no `$filter` for the start date: a filtered delta query stops at 5,000 mails, and does not say so.
        return f"{self._root}/mailFolders/{quote(folder_id, safe='')}/messages/delta?$select={FIELDS}"

    def page(self, link: str) -> DeltaPage:
        body = json_of(self._get(link))
        onward = body.get("@odata.nextLink") or body.get("@odata.deltaLink")
        if not isinstance(onward, str) or not isinstance(body.get("value"), list):
            raise SetupError("the answer to a delta query is not Graph's. Check graph_url, and any proxy on the way")
        if urlsplit(onward.lower())[:2] != urlsplit(self.settings.graph_url.lower())[:2]:
            raise SetupError("Graph gave a link to another server, which is not sent our token. Check graph_url")
        return DeltaPage(body["value"], onward, is_last="@odata.nextLink" not in body)

    def describe(self, message_id: str) -> dict[str, Any]:
        return json_of(self._get(f"{self._root}/messages/{quote(message_id, safe='')}?$select={FIELDS}"))

    def download(self, message_id: str) -> bytes:
        return self._get(f"{self._root}/messages/{quote(message_id, safe='')}/$value").content

    def _get(self, url: str) -> httpx.Response:
        for _ in range(2):
            token = self._tokens.current()
            with self._slots:
                response = self._web.request(
                    "GET", url, headers={"Authorization": f"Bearer {token}", "Prefer": _PREFER}
                )
            if response.status_code != 401:
                break
            self._tokens.refused(token)
        if response.status_code != 200:
            raise GraphRefusal(response)
        return response
