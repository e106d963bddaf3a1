"""A real SMTP server on loopback, which a test can make refuse or hang up."""

from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.support.home import free_port


class MailServer:
    def __init__(self, **options):
        self.port, self.mails, self._options = free_port(), [], options
        #: What it says once it has a whole mail. None hangs up, though it keeps the mail.
        self.answer = "250 OK"
        self._controller = None
        self.start()

    def start(self):
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **self._options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        if (self.answer or "2").startswith("2"):
            mail = message_from_bytes(envelope.content, policy=policy.default)
            mail.recipients = envelope.rcpt_tos
            self.mails.append(mail)
        if self.answer is None:
            server.transport.abort()
        return self.answer or "451 Gone"
