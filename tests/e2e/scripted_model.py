"""A model on loopback that plays a fixed list of steps and records what it is told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from steps import Say


class ScriptedModel:
    """Serves `api` inside a `with` block. `translate(step)` gives the host's tool call for a step."""

    def __init__(self, api, steps, translate):
        self.api = api
        self.heard = []  # For each step played, the text that came just before it.
        self._steps = iter(steps)
        self._translate = translate
        self._error = None

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._error:
            raise self._error

    def answer(self, request):
        if not request.get("tools"):  # The host's own errand, such as a session title.
            return Say("done")
        step = next(self._steps, Say("done"))
        try:
            self.heard.append(self.api.news(request))
            # Translated only now, against the files as earlier steps left them.
            return step if isinstance(step, Say) else self._translate(step)
        except Exception as error:  # Raised in the test's thread instead; an HTTP error would only be retried.
            self._error = self._error or error
            return Say("done")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not urlsplit(self.path).path.endswith(model.api.endpoint):
            self.send_error(404)
            return
        stream = "".join(map(_frame, model.api.events(model.answer(json.loads(body))))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *_):
        pass


def _frame(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
