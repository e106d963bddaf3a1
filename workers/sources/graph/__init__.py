"""Reads Microsoft 365 mailboxes through Graph, as an application with the Mail.Read permission."""

from collections.abc import Iterator

from workers.runtime import Runtime
from workers.sources.graph.mailbox import GraphMailbox
from workers.sources.graph.reader import GraphFolder


def configured(runtime: Runtime) -> Iterator[GraphFolder]:
    for name, settings in runtime.settings.graph.items():
        mailbox = GraphMailbox(runtime, settings)
        for folder in settings.all_folders():
            yield GraphFolder(runtime, f"graph:{name}/{folder}", mailbox, folder)
