"""The built server, its bots and a backend to post to, all on loopback."""

import json
import os
import socket
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import jwt

REPRISE = os.environ["REPRISE"]
ROOT = Path(__file__).resolve().parents[2]
SECRET = "thirty-two bytes of test secret!"
# For a loaded machine under sanitizers. Only a failing test waits it out.
PATIENCE = 120


def eventually(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.01)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def token(secret=SECRET, **claims):
    return jwt.encode({"exp": time.time() + 3600, **claims}, secret, algorithm="HS256")


def call(url, body=None, headers={}):
    """Gives the status and the JSON."""
    data = None if body is None else json.dumps(body).encode()
    try:
        answer = urllib.request.urlopen(urllib.request.Request(url, data, headers), None, PATIENCE)
    except urllib.error.HTTPError as error:
        answer = error
    with answer:
        return answer.status, json.load(answer)


def certificate(folder, name):
    """Gives the paths of a self-signed certificate for this subjectAltName, and of its key."""
    paths = folder / "fullchain.pem", folder / "privkey.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    more = ["-addext", f"subjectAltName={name}", "-out", paths[0], "-keyout", paths[1]]
    subprocess.run(command.split() + more, check=True, capture_output=True)
    return paths


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.replays = self.folder / "replays"
        self.secret_file = self.folder / "secret"
        self.secret_file.write_text(SECRET + "\n")

    def start(self, *command, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        process = subprocess.Popen(list(map(str, command)), **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def listen(self, server):
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server


class Server:
    """`reprise serve` with a secret and a folder, once it is ready."""

    binary = REPRISE
    options = ["--resume", "--limit", "hang_ms=60000", "--limit", "match_load_percent=10000"]

    def __init__(self, case, *arguments, environment={}):
        self.case, self.events = case, []
        self.log = Path(tempfile.mktemp(dir=case.folder))
        with self.log.open("w") as log:
            self.process = case.start(
                *(self.binary, "serve", "--json", *self.usual(), *self.options, *arguments),
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | environment,
            )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        self.ready = self.event("ready")

    def usual(self):
        ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        files = ["--secret-file", self.case.secret_file, "--record", self.case.replays]
        return ports + files

    def read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.events += [json.loads(line)] if line.endswith(b"\n") else []

    def all(self, name):
        return [event for event in self.events if event["event"] == name]

    def event(self, name, index=0):
        eventually(lambda: len(self.all(name)) > index or not self.reader.is_alive())
        assert len(self.all(name)) > index, f"no {name} came:\n{self.log.read_text()}"
        return self.all(name)[index]

    def api(self, path, body=None, secret=SECRET, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["Authorization"] = f"Bearer {token(secret, admin=True)}"
        return call(f"http://{self.ready['http']}/api/{path}", body, headers)

    def bot(self, token, *arguments):
        address = self.ready["listen"]
        return self.case.start(REPRISE, "bot", "--connect", address, "--token", token, *arguments)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def exit_code(self):
        code = self.process.wait(PATIENCE)
        self.reader.join()
        return code


class Receiver(ThreadingHTTPServer):
    """A backend that keeps what it is sent, and answers with `status_for(result)`."""

    request_queue_size = 64

    def __init__(self, status_for=lambda result: 200):
        self.status_for, self.posts = status_for, []
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/results"

    def handle_error(self, *_):
        """A server that is killed leaves its request unfinished."""

    def result(self, index=0):
        eventually(lambda: len(self.posts) > index)
        return json.loads(self.posts[index][2])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.posts.append((time.monotonic(), self.headers, body))
            self.send_response(self.server.status_for(json.loads(body)))
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def log_message(self, *_):
            pass
