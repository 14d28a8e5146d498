"""Results, secrets and old replays, with the real server."""

import hmac
import json
import os
import shutil
import ssl
import subprocess
import threading
import time

from rig import (
    PATIENCE,
    REPRISE,
    ROOT,
    SECRET,
    Case,
    Receiver,
    Server,
    certificate,
    eventually,
    token,
)


def play_out(server, name, **more):
    """Starts a match of one tick, and gives its id."""
    status, match = server.api("matches", {"name": name, "ticks": 1, **more})
    assert status == 201, match
    return match["id"]


class Results(Case):
    def test_a_result_is_signed_and_has_its_metadata_and_its_leaver(self):
        backend = self.listen(Receiver())
        url = backend.url.replace("//", "//studio:hunter2@")
        server = Server(self, "--results-url", url, "--metadata", "build=7=8")
        odd = '"\n</script>\x00\u202e\u00e9'
        _, match = server.api("matches", {"name": "m", "metadata": {"ticket": odd}})
        tokens = [token(sub='a"d\\a', team=1, loadout={"hat": 0.5}), token(sub=17)]
        self.assertEqual(server.bot(tokens[0], "--seconds", "0.2").wait(PATIENCE), 0)
        server.bot(tokens[1])
        self.assertEqual(server.event("joined", 1)["user"], "17")
        ticks = server.api("matches/m")[1]["ticks"]
        eventually(lambda: server.api("matches/m")[1]["ticks"] > ticks)
        server.api("matches/m/end", {})

        result, ended = backend.result(), server.event("match_ended")
        _, headers, body = backend.posts[0]
        signature = hmac.new(SECRET.encode(), body, "sha256").hexdigest()
        self.assertEqual(headers["Reprise-Signature"], f"sha256={signature}")
        self.assertEqual(headers["Content-Type"], "application/json")
        self.assertEqual((result["id"], result["match"]), (match["id"], "m"))
        self.assertEqual(result["metadata"], {"build": "7=8", "ticket": odd})
        for member in "id", "hash", "result", "players", "metadata":
            self.assertEqual(result[member], ended[member])
        leaver, stayer = result["players"]
        self.assertEqual((leaver["user"], leaver["team"], leaver["score"]), ('a"d\\a', 1, 0))
        self.assertEqual((stayer["user"], stayer["left"]), ("17", None))

        info = json.loads(subprocess.check_output([REPRISE, "info", "--json", ended["replay"]]))
        self.assertEqual(info["metadata"]["ticket"], odd)
        self.assertEqual(info["players"][0]["loadout"], {"hat": "0.5"})
        self.assertEqual(info["players"][0]["left"], leaver["left"])
        server.event("result_delivered")
        self.assertEqual(list(self.replays.glob("unsent/*.json")), [])
        for secret in SECRET, "hunter2", *tokens:
            self.assertNotIn(secret, server.log.read_text() + json.dumps(server.events))

    def test_retries_back_off_and_begin_at_once_after_a_kill(self):
        backend = self.listen(Receiver(lambda result: 302))
        server = Server(self, "--results-url", backend.url)
        match = play_out(server, "m", metadata={"ticket": "1"})
        backend.result(3)
        times = [post[0] for post in backend.posts]
        self.assertGreater(times[3] - times[2], 1.4)
        self.assertIn("302", server.event("result_delayed")["reason"])
        server.kill()

        backend.status_for = lambda result: 204
        server = Server(self, "--results-url", backend.url)
        self.assertEqual(server.event("result_delivered")["id"], match)
        self.assertEqual(len({post[2] for post in backend.posts}), 1)
        repeat = server.api("matches", {"metadata": {"ticket": "1"}, "ticks": 1, "name": "m"})
        self.assertEqual(repeat, (200, {"name": "m", "id": match, "ended": True}))

    def test_a_backend_that_hangs_or_refuses_one_result_holds_nothing_else_up(self):
        released = threading.Event()
        self.addCleanup(released.set)
        answers = {"slow": lambda: released.wait() and 200, "bad": lambda: 400, "good": lambda: 200}
        backend = self.listen(Receiver(lambda result: answers[result["match"]]()))
        limits = "--limit", "result_timeout_ms=600000", "--limit", "last_results_ms=50"
        server = Server(self, "--results-url", backend.url, *limits)
        for index, name in enumerate(["slow", "bad"]):
            play_out(server, name)
            backend.result(index)
        play_out(server, "good", ticks=20)
        self.assertEqual(server.event("result_delivered")["match"], "good")
        server.process.terminate()
        self.assertEqual(server.exit_code(), 0)
        self.assertEqual(len(list(self.replays.glob("unsent/*.json"))), 2)

    def test_https_needs_a_certificate_that_is_trusted(self):
        backend = Receiver()
        chain, key = certificate(self.folder, "IP:127.0.0.1")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain, key)
        backend.socket = context.wrap_socket(backend.socket, server_side=True)
        url = self.listen(backend).url.replace("http", "https")
        server = Server(self, "--results-url", url)
        match = play_out(server, "m")
        self.assertIn("certificate", server.event("result_delayed")["reason"])
        self.assertEqual(backend.posts, [])
        server.kill()
        Server(self, "--results-url", url, "--results-ca-file", chain)
        self.assertEqual(backend.result()["id"], match)

    def test_loopback_is_not_proxied_however_it_is_spelt(self):
        proxy, backend = self.listen(Receiver()), self.listen(Receiver())
        url = backend.url.replace("127.0.0.1", "[::ffff:127.0.0.1]")
        server = Server(self, "--results-url", url, environment={"http_proxy": proxy.url})
        play_out(server, "m")
        eventually(lambda: server.all("result_delivered") or server.all("result_delayed"))
        self.assertEqual(proxy.posts, [])

    def test_a_result_that_a_release_left_unsent_is_delivered(self):
        (kept,) = (ROOT / "tests/golden/second/unsent").iterdir()
        shutil.copytree(kept.parent, self.replays / "unsent")
        backend = self.listen(Receiver())
        Server(self, "--results-url", backend.url)
        self.assertEqual(backend.result(), json.loads(kept.read_text()))

    def test_a_damaged_result_is_named_and_left(self):
        (self.replays / "unsent").mkdir(parents=True)
        (self.replays / "unsent/torn.json").write_text('{"id": "to')
        server = Server(self, "--results-url", self.listen(Receiver()).url)
        self.assertIn("torn.json' is damaged", server.event("warning")["reason"])
        self.assertTrue((self.replays / "unsent/torn.json").exists())


class Secrets(Case):
    def test_a_secret_is_rotated_under_a_match(self):
        new, other = "the secret that comes after that one", self.folder / "other"
        backend = self.listen(Receiver())
        server = Server(self, "--other-secret-file", other, "--results-url", backend.url)
        bot = server.bot(token(sub="ada", match="m"))
        server.event("joined")
        accepted = lambda: [server.api("matches", secret=s)[0] for s in (SECRET, new)]  # noqa: E731
        self.assertEqual(accepted(), [200, 401])
        other.write_text(new)
        eventually(lambda: accepted() == [200, 200])

        self.secret_file.write_text("short")
        self.assertIn("stays as it was", server.event("warning")["reason"])
        self.assertEqual(accepted(), [200, 200])
        other.replace(self.secret_file)
        eventually(lambda: accepted() == [401, 200])

        server.api("matches/m/end", {}, secret=new)
        self.assertEqual(bot.wait(PATIENCE), 0)
        backend.result()
        _, headers, body = backend.posts[0]
        self.assertIn(hmac.new(new.encode(), body, "sha256").hexdigest(), str(headers))


class Retention(Case):
    def test_only_finished_and_delivered_replays_go(self):
        backend = self.listen(Receiver(lambda result: 503 if result["match"] == "owed" else 200))
        server = Server(self, "--results-url", backend.url)
        ids = {name: play_out(server, name) for name in ("old", "new", "owed")}
        ids["unfinished"] = play_out(server, "unfinished", ticks=1_000_000)
        server.event("result_delivered", 1)
        server.event("result_delayed")
        server.kill()
        ids["foreign"] = "foreign"
        paths = {name: self.replays / f"{id}.rpl" for name, id in ids.items()}
        paths["foreign"].write_bytes(paths["old"].read_bytes())
        for name in paths.keys() - {"new"}:
            os.utime(paths[name], (0, time.time() - 3 * 86400))
        kept = lambda: {name for name, path in paths.items() if path.exists()}  # noqa: E731

        server = Server(self, "--resume=false", "--results-url", backend.url, "--keep-days", "2")
        self.assertEqual(server.event("replay_removed")["id"], ids["old"])
        self.assertEqual(kept(), {"new", "owed", "unfinished", "foreign"})
        server.kill()
        server = Server(self, "--results-url", backend.url, "--keep-megabytes", "0.001")
        self.assertIn("--keep-megabytes", server.event("warning")["reason"])
        self.assertEqual(kept(), {"owed", "unfinished", "foreign"})
        backend.status_for = lambda result: 200
        eventually(lambda: kept() == {"unfinished", "foreign"})
