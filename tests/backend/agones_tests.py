"""The real server, beside a stand-in for the Agones sidecar."""

import json
import subprocess

import yaml
from rig import PATIENCE, REPRISE, ROOT, Case, Receiver, Server, eventually, token
from sidecar import Sidecar


class Agones(Case):
    def serve(self, *arguments):
        environment = {"AGONES_SDK_HTTP_PORT": str(self.sidecar.server_port)}
        environment["http_proxy"] = "http://127.0.0.1:1"
        return Server(self, "--agones", *arguments, environment=environment)

    def open_sidecar(self):
        self.sidecar.server_activate()
        self.listen(self.sidecar)

    def ready_server(self, *arguments):
        self.open_sidecar()
        server = self.serve(*arguments)
        eventually(lambda: self.sidecar.state == "Ready")
        return server

    def setUp(self):
        super().setUp()
        self.sidecar = Sidecar()

    def test_it_waits_for_the_sidecar_and_stays_ready_until_a_player_comes(self):
        server = self.serve("--start", "m", "--no-create")
        self.assertIn("cannot report to the Agones sidecar", server.event("warning")["reason"])
        self.open_sidecar()
        eventually(lambda: self.sidecar.health >= 4)
        self.assertEqual((self.sidecar.calls, self.sidecar.watches), (["/ready"], 1))
        server.bot(token())
        self.assertEqual(server.event("joined")["match"], "m")
        eventually(lambda: self.sidecar.state == "Allocated")
        server.api("matches/m/end", {})
        self.assertEqual(server.exit_code(), 0)
        self.assertEqual(self.sidecar.calls, ["/ready", "/allocate", "/shutdown"])

    def test_an_allocation_makes_its_match_and_the_result_goes_before_the_pod(self):
        backend = self.listen(Receiver(lambda result: 200 if len(backend.posts) > 1 else 503))
        limit = "--limit", "last_results_ms=600000"
        server = self.ready_server("--matches", 1, "--results-url", backend.url, *limit)
        request = json.dumps({"users": ["ada", "bob"], "wait": 600, "ticks": 5})
        annotations = {"ticket": "t1", "reprise/match": request, "huge": "x" * 5000}
        self.sidecar.update("Allocated", annotations | {"kubectl.kubernetes.io/last": "{}"})
        server.event("match_started")
        self.assertIn("'huge' is longer", server.event("warning")["reason"])
        for user in "bob", "ada":
            server.bot(token(sub=user))
        eventually(lambda: "/shutdown" in self.sidecar.calls)
        self.assertEqual(len(backend.posts), 2)
        self.assertEqual(backend.result()["metadata"], {"ticket": "t1"})
        self.assertEqual([player["user"] for player in backend.result()["players"]], ["ada", "bob"])
        self.assertEqual(server.exit_code(), 0)
        self.assertEqual(self.sidecar.calls, ["/ready", "/shutdown"])

    def test_a_server_that_nobody_comes_to_shuts_down(self):
        server = self.ready_server("--limit", "no_show_ms=200")
        self.sidecar.update("Allocated")
        self.assertEqual(server.exit_code(), 0)
        self.assertEqual(self.sidecar.calls, ["/ready", "/shutdown"])

    def test_a_match_that_nobody_comes_to_has_a_result(self):
        backend = self.listen(Receiver())
        limit = "--limit", "no_show_ms=200"
        server = self.ready_server("--start", "m", "--results-url", backend.url, *limit)
        self.sidecar.update("Allocated", {"ticket": "t2"})
        self.assertEqual(server.exit_code(), 0)
        result = backend.result()
        self.assertEqual((result["metadata"], result["players"]), ({"ticket": "t2"}, []))

    def test_an_early_leaver_does_not_end_it_for_the_others(self):
        limits = "--limit", "empty_match_ms=0", "--limit", "no_show_ms=600000"
        server = self.ready_server("--matches", 1, *limits)
        self.sidecar.update("Allocated")
        for user in "ada", "bob":
            self.assertEqual(server.bot(token(sub=user), "--seconds", 0.2).wait(PATIENCE), 0)
        self.assertEqual(server.event("joined", 1)["match"], server.event("joined")["match"])

    def test_a_restart_neither_offers_an_allocated_server_again_nor_makes_a_second_match(self):
        server = self.ready_server()
        self.sidecar.update("Allocated", {"reprise/match": "{}"})
        server.event("match_started")
        server.kill()
        health = self.sidecar.health
        server = self.serve()
        eventually(lambda: self.sidecar.health >= health + 2)
        self.assertEqual(len(server.api("matches")[1]["matches"]), 1)
        self.assertEqual(self.sidecar.calls, ["/ready"])

    def test_a_marked_server_drains_and_so_does_one_that_is_told_to_terminate(self):
        server = self.ready_server("--limit", "no_show_ms=1000", "--limit", "drain_ms=600000")
        bot = server.bot(token(match="m"))
        eventually(lambda: self.sidecar.state == "Allocated")
        self.sidecar.update(annotations={"reprise/drain": "true"})
        server.event("draining")
        server.process.terminate()
        self.assertEqual(server.bot(token(match="m")).wait(PATIENCE), 4)
        self.assertIsNone(bot.poll())
        bot.terminate()
        self.assertEqual(server.exit_code(), 0)
        self.assertEqual(server.event("match_ended")["reason"], "no player is left")

    def test_the_shipped_fleet_starts_clear_of_the_sidecar(self):
        fleet = next(yaml.safe_load_all((ROOT / "scripts/deploy/fleet.yaml").read_text()))
        pod = fleet["spec"]["template"]["spec"]["template"]
        words = pod["spec"]["containers"][0]["args"]
        flags = dict(word.split("=", 1) for word in words if "=" in word)
        scraped = pod["metadata"]["annotations"]["prometheus.io/port"]
        self.assertEqual(flags["--http"], f"0.0.0.0:{scraped}")
        self.assertNotIn(scraped, ["8080", "9357", "9358"])
        self.assertEqual(pod["spec"]["initContainers"][0]["command"][-1], flags["--record"])

        (self.folder / "key").write_text("another sixteen bytes or more")
        words = [word.replace("/run/secrets/reprise", str(self.folder)) for word in words[1:]]
        here = ["--listen=127.0.0.1:0", "--http=127.0.0.1:0", f"--record={self.replays}"]
        here += [f"--results-url={self.listen(Receiver()).url}"]
        server = self.ready_server(*words, *here)
        mint = [REPRISE, "token", "--json", "--secret-file", self.secret_file]
        minted = json.loads(subprocess.check_output(mint + ["--key-file", self.folder / "key"]))
        self.assertEqual(minted["server_key"], server.ready["server_key"])
