"""Reads mailboxes over IMAP, with one connection for each folder."""

from collections.abc import Iterator

from workers.runtime import Runtime
from workers.sources.imap.account import Account
from workers.sources.imap.reader import ImapFolder


def configured(runtime: Runtime) -> Iterator[ImapFolder]:
    for name, settings in runtime.settings.imap.items():
        account = Account(runtime, settings)
        for folder in settings.all_folders():
            yield ImapFolder(runtime, f"imap:{name}/{folder}", account, folder)
