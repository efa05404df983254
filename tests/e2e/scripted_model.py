"""A model on loopback that plays a fixed list of steps and records what it is told."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from steps import Call, Say, Subagent


class Script:
    """One agent's steps, and what it heard."""

    def __init__(self, steps):
        self.steps = iter(steps)
        self.heard = []  # For each step played, the text that came just before it.
        self.has_delegated = False  # Its last step started a subagent.


class ScriptedModel:
    """Serves `api` inside a `with` block. `translate(step)` and `wait(receipt)` give the host's tool calls."""

    def __init__(self, api, steps, translate, wait):
        self.api = api
        self.main = Script(steps)
        self.subagents = {}  # by prompt
        self.requests = []  # every body, whole
        self._translate = translate
        self._wait = wait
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
        try:
            inputs = self.api.inputs(request)
            # A parent and its subagent may ask in any order. Only the subagent's conversation opens with its prompt.
            script = next((own for prompt, own in self.subagents.items() if prompt in inputs[0]), self.main)
            return self._play(script, inputs[-1])
        except Exception as error:  # Raised in the test's thread instead; an HTTP error would only be retried.
            self._error = self._error or error
            return Say("done")

    def _play(self, script, news):
        if script.has_delegated:
            script.has_delegated = False
            if wait := self._wait(news):
                return wait
        script.heard.append(news)
        step = next(script.steps, Say("done"))
        if callable(step):
            step = step(news)
        if isinstance(step, Subagent):
            self.subagents = {**self.subagents, step.prompt: Script(step.steps)}  # Another thread may be reading it.
            script.has_delegated = True
        # Translated only now, against the files as earlier steps left them.
        return step if isinstance(step, (Say, Call)) else self._translate(step)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        model.requests.append(body.decode(errors="replace"))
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
