"""The example backend, through kills of itself and of the server."""

import http.client
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from rig import PATIENCE, REPRISE, ROOT, Case, Server, call, eventually, free_port

MATCHES = 100
USERS = [f"user-{number}" for number in range(20)]


class Example(Case):
    def start_backend(self):
        self.backend = self.start(
            *(sys.executable, ROOT / "docs/examples/backend/backend.py", "--port", self.port),
            *("--secret-file", self.secret_file, "--database", self.database),
            *("--server", f"http://{self.http}"),
        )

    def start_server(self):
        self.server = Server(
            self,
            *("--listen", self.address, "--http", self.http, "--game", "paddles", "--ticks", 40),
            *("--no-create", "--audience", "reprise", "--require-key"),
            *("--results-url", f"http://127.0.0.1:{self.port}/results"),
        )

    def ask(self, path, body=None):
        try:
            status, answer = call(f"http://127.0.0.1:{self.port}{path}", body)
            return answer if status == 200 else None
        except (OSError, ValueError, http.client.HTTPException):
            return None

    def play(self, number):
        """Each pair has a tenth of the matches. Whoever asks twice must get the one match."""
        order = {"ticket": f"ticket-{number}", "users": USERS[number % 10 * 2 :][:2]}
        eventually(lambda: self.ask("/play", order))
        tokens = eventually(lambda: self.ask("/play", order))["tokens"]
        bots = {token: self.server.bot(token, "--udp") for token in tokens.values()}

        def is_over():
            # On a slow machine the kills can outlast a client's patience. Its player tries again.
            for token in [token for token, bot in bots.items() if bot.poll()]:
                bots[token] = self.server.bot(token, "--udp")
            time.sleep(0.1)
            ended = any(bot.poll() is not None for bot in bots.values())
            return ended and self.ask("/play", order) == {"tokens": {}}

        eventually(is_over)

    def rows(self, query):
        with closing(sqlite3.connect(self.database, PATIENCE)) as database:
            return database.execute(query).fetchall()

    def test_a_hundred_matches_through_kills_are_each_rated_once(self):
        self.database, self.port = self.folder / "ratings.db", free_port()
        self.address, self.http = (f"127.0.0.1:{free_port()}" for _ in range(2))
        self.start_backend()
        self.start_server()
        chance, kills, resumed = random.Random(1), 0, 0
        with ThreadPoolExecutor(25) as pool:
            games = [pool.submit(self.play, number) for number in range(MATCHES)]
            while kills < 6 and not all(game.done() for game in games):
                time.sleep(chance.uniform(0.3, 0.9))
                self.backend.kill()
                self.backend.wait()
                time.sleep(chance.uniform(0, 0.4))
                self.server.kill()
                self.start_server()
                self.start_backend()
                eventually(lambda: self.ask("/ratings") is not None)
                kills += 1
                resumed += len(self.server.all("match_resumed"))
            for game in games:
                game.result()
        eventually(lambda: not list(self.replays.glob("unsent/*.json")))
        print(f"{kills} kills of each, after which {resumed} matches were resumed", file=sys.stderr)

        self.assertGreaterEqual(kills, 3)
        tickets = sorted(ticket for (ticket,) in self.rows("SELECT ticket FROM results"))
        self.assertEqual(tickets, sorted(f"ticket-{number}" for number in range(MATCHES)))
        ratings = self.ask("/ratings")
        self.assertEqual({r["user"]: r["matches"] for r in ratings}, dict.fromkeys(USERS, 10))
        self.assertAlmostEqual(sum(r["rating"] for r in ratings), 1000 * len(USERS))
        self.assertEqual(len(list(self.replays.glob("*.rpl"))), MATCHES)
        subprocess.run([REPRISE, "verify", self.replays], check=True, capture_output=True)
        self.assertIsNone(self.ask("/results", {"id": "unsigned"}))
