"""A webhook receiver that verifies each signature, as a subscriber's would."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

SECRET = "whsec_" + base64.b64encode(b"a secret that only tests use").decode()


class Receiver:
    def __init__(self, secret=SECRET):
        self.secret, self.port = secret, 0
        self.status, self.headers = 200, {}
        #: Clear it to make the receiver hang.
        self.answering = threading.Event()
        self.answering.set()
        self.requests, self.accepted = [], []
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/events"

    @property
    def environment(self):
        return {"POSTROOM_WEBHOOK_URL": self.url, "POSTROOM_WEBHOOK_SECRET": self.secret}

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                status = receiver._take(self.rfile.read(int(self.headers["content-length"])), dict(self.headers))
                self.send_response(status)
                for name, value in {"content-length": "0", **receiver.headers}.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self._server.handle_error = lambda *_: None
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def _take(self, body, headers):
        self.requests.append(headers)
        self.answering.wait()
        try:
            event = Webhook(self.secret).verify(body, headers)
        except WebhookVerificationError:
            return 401
        if (status := self.status) == 200:
            self.accepted.append(event)
        return status
