"""An OAuth2 token server on loopback: RFC 6749's refresh and client grants, and RFC 7662's introspection."""

import json
import secrets
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

CLIENT_ID, CLIENT_SECRET = "postroom-client", "client-s3cret"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.reply(*self.server.owner.post(self.path, form))

    def do_GET(self):
        if answer := self.server.owner.get(self.path, self.headers):
            self.reply(*answer)

    def reply(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Authority:
    """Each refresh token works once, and is answered with its successor."""

    def __init__(self):
        #: By token, whose it is.
        self.access_tokens, self.refresh_tokens = {}, {}
        self.grants, self.life = [], 3599
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def consent(self, user):
        self.refresh_tokens[token := secrets.token_hex()] = user
        return token

    def post(self, path, form):
        if path == "/introspect":
            user = self.access_tokens.get(form["token"])
            return 200, {"active": "true", "username": user} if user else {"active": "false"}
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            description = f"AADSTS7000215: Invalid client secret provided: {form.get('client_secret')}"
            return 401, {"error": "invalid_client", "error_description": description}
        user, more = "application", {}
        if form["grant_type"] == "refresh_token":
            if not (user := self.refresh_tokens.pop(form["refresh_token"], None)):
                return 400, {"error": "invalid_grant"}
            more = {"refresh_token": self.consent(user)}
        self.access_tokens[token := secrets.token_hex()] = user
        self.grants.append((path, form))
        return 200, {"token_type": "Bearer", "expires_in": self.life, "access_token": token, **more}
