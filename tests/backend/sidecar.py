"""A stand-in for the Agones sidecar's REST interface, written from its documentation."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# What each call leads to. As in Agones, /ready takes even an allocated server back.
NEXT_STATE = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Sidecar(ThreadingHTTPServer):
    """It holds its port from the start, but refuses connections until `server_activate`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.changed = threading.Condition()
        self.state, self.version = "Scheduled", 1
        self.annotations = {"agones.dev/sdk-version": "1.45.0"}
        self.calls, self.health, self.watches = [], 0, 0

    def handle_error(self, *_):
        """A watcher hangs up when it likes."""

    def resource(self):
        meta = {"name": "reprise-abcde", "namespace": "default", "annotations": self.annotations}
        meta |= {"resource_version": str(self.version), "deletion_timestamp": "0", "labels": {}}
        status = {"state": self.state, "address": "127.0.0.1", "players": None}
        status["ports"] = [{"name": f"game-{kind}", "port": 7777} for kind in ("tcp", "udp")]
        return {"object_meta": meta, "spec": {"health": {"period_seconds": 5}}, "status": status}

    def update(self, state=None, annotations={}):
        with self.changed:
            if self.state != "Shutdown":
                self.state = state or self.state
            self.annotations = self.annotations | annotations
            if state == "Allocated":
                self.annotations["agones.dev/last-allocated"] = str(time.time_ns())
            self.version += 1
            self.changed.notify_all()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/health":
            self.server.health += 1
        elif self.path in NEXT_STATE:
            self.server.calls.append(self.path)
            # The call is queued, and the state changes a moment after its answer.
            threading.Timer(0.05, self.server.update, [NEXT_STATE[self.path]]).start()
        else:
            return self.answer(404, {"code": 5, "message": "Not Found"})
        self.answer(200, {})

    def do_GET(self):
        if self.path == "/gameserver":
            return self.answer(200, self.server.resource())
        if self.path != "/watch/gameserver":
            return self.answer(404, {"code": 5, "message": "Not Found"})
        self.server.watches += 1  # The real one keeps each until it exits.
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        with self.server.changed:
            while True:
                line = json.dumps({"result": self.server.resource()}).encode() + b"\n"
                for piece in line[:40], line[40:]:
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
                self.server.changed.wait()

    def answer(self, status, content):
        body = json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
