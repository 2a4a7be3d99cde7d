"""An endpoint for chats and pictures on loopback, which can be told to misbehave."""

import base64
import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.pictures import drawn

HANG_UP = object()


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return {"id": "c1", "choices": [choice | {"finish_reason": finish_reason}]}


def drawing(content, **entry):
    """An answer of the Images API."""
    return {"created": 1, "data": [{"b64_json": base64.b64encode(content).decode(), **entry}]}


def usual_answer(request):
    if "prompt" in request:
        return drawing(drawn(f"#{zlib.crc32(request['prompt'].encode()) % 2**24:06x}"))
    return completion(f"Story {request['seed']}. The end.")


def failure(status, code=None, message="No."):
    return status, {"error": {"code": code, "message": message}}


class Server(ThreadingHTTPServer):
    """Answers with each of `script` in turn, then with `answer(request)`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.headers, self.script, self.paths = [], [], [], []
        self.answer = usual_answer
        self.files, self.fetches = {}, []
        """What a GET of each path is answered with, and the path and headers of each GET."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up when a run stops."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        answer = self.server.script.pop(0) if self.server.script else self.server.answer(request)
        self._send(answer)

    def do_GET(self):
        self.server.fetches.append((self.path, self.headers))
        answer = self.server.files.get(self.path, (404, b""))
        self._send(answer.pop(0) if isinstance(answer, list) else answer)

    def _send(self, answer):
        if answer is HANG_UP:
            return
        status, body, *headers = answer if isinstance(answer, tuple) else (200, answer)
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        data = text if isinstance(text, bytes) else text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        for name, value in (headers[0] if headers else {"Retry-After": "0"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
