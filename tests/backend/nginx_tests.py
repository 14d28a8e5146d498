"""The shipped nginx.conf and server.toml, under a real nginx, before the real server."""

import http.client
import shutil
import socket
import ssl
import struct
import unittest

from rig import PATIENCE, ROOT, Case, Server, certificate, eventually, free_port, token

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
PORTAL = "https://portal.example.org"
CLIENT = "127.0.0.77"


@unittest.skipUnless(NGINX, "nginx is not installed")
class BehindNginx(Case):
    def setUp(self):
        super().setUp()
        shipped = ROOT / "scripts/deploy"
        self.server = Server(self, "--config", shipped / "server.toml", "--http-origin", PORTAL)
        self.port = free_port()
        chain, _ = certificate(self.folder, "DNS:play.example.org")
        self.tls = ssl.create_default_context(cafile=chain)
        site = (shipped / "nginx.conf").read_text().replace("/etc/ssl/reprise", str(self.folder))
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        site = site.replace("127.0.0.1:8080", self.server.ready["http"])
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        paths = "".join(f"{kind}_temp_path {self.folder};" for kind in kinds)
        config = self.folder / "nginx.conf"
        config.write_text(
            f"daemon off; master_process off; pid {self.folder}/pid; events {{}}\n"
            f"http {{ access_log off; {paths}\n{site}}}"
        )
        nginx = self.start(NGINX, "-e", "stderr", "-c", config, stderr=None)
        eventually(lambda: (self.folder / "pid").exists() or nginx.poll() is not None)

    def ask(self, method, path, **headers):
        link = socket.create_connection(("127.0.0.1", self.port), PATIENCE, (CLIENT, 0))
        self.link = self.enterContext(
            self.tls.wrap_socket(link, server_hostname="play.example.org")
        )
        connection = http.client.HTTPConnection("play.example.org")
        connection.sock = self.link
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, headers=headers)
        return connection.getresponse()

    def test_another_site_may_list_matches_and_nobody_reaches_the_admin_api(self):
        preflight = self.ask("OPTIONS", "/api/matches", Origin=PORTAL)
        self.assertEqual(preflight.status, 204)
        self.assertEqual(preflight.headers["Access-Control-Allow-Origin"], PORTAL)
        self.assertIn("Authorization", preflight.headers["Access-Control-Allow-Headers"])
        admin = f"Bearer {token(admin=True)}"
        for method, path, status in [
            ("GET", "/api/matches", 200),
            ("GET", "/healthz", 200),
            ("POST", "/api/matches", 403),
            ("POST", "/api/drain", 404),
            ("GET", "/api/replays", 404),
            ("GET", "/metrics", 404),
        ]:
            self.assertEqual(self.ask(method, path, Authorization=admin).status, status, path)

    def test_a_websocket_comes_from_its_own_address_whatever_it_claims(self):
        upgraded = self.ask(
            "GET",
            "/ws",
            Upgrade="websocket",
            Connection="Upgrade",
            Sec_WebSocket_Version="13",
            Sec_WebSocket_Key="AAAAAAAAAAAAAAAAAAAAAA==",
            X_Forwarded_For="192.0.2.1",
        )
        self.assertEqual(upgraded.status, 101)
        hello = (ROOT / "tests/golden/wire/client-hello.bin").read_bytes()
        size = struct.pack("!BH", 0x80 | 126, len(hello)) if len(hello) > 125 else None
        self.link.sendall(b"\x82" + (size or bytes([0x80 | len(hello)])) + bytes(4) + hello)
        self.assertEqual(self.server.event("refused")["address"], CLIENT)
