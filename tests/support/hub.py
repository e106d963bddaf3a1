"""A model hub on loopback, and a model of a few bytes for it to serve."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pipeline.meaning.local.fetching import Pretrained

FILES = {"onnx/weights.onnx": bytes(23_000), "tokenizer.json": b"{}"}
SMALL = Pretrained(
    "the small model",
    "makers/small",
    "0123456789abcdef",
    {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()},
)


def put_copy(folder):
    for name, data in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@contextmanager
def serving():
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            body = server.body or FILES[self.path.removeprefix(f"/{SMALL.repository}/resolve/{SMALL.revision}/")]
            self.send_response(server.status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.status, server.body = [], 200, None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
