"""A client of either build plays on the other's server."""

import json

from builds import ARENA, PADDLES, PROGRAMS, RELEASED_RULES, TCP, TODAY, TODAY_PREFIX, UDP
from builds import Bots, Case, Server, built, ending, output, report
from release import RELEASED
from rig import token

STEP = ["--step", "--players", 2, "--deadline", 60]


class Plays:
    def play(self, *options, **more):
        match = self.serve_a_match(self.host, self.guest, *options, link=self.link, **more)
        self.assertEqual(self.seats_that_acted(self.host, match), {0, 1})
        self.assert_verifies(TODAY, match)

    def test_arena_in_real_time(self):
        self.play(*ARENA)

    def test_paddles_in_real_time(self):
        self.play(*PADDLES)

    def test_arena_in_steps(self):
        self.play(*ARENA, *STEP, ticks=900)

    def test_paddles_in_steps(self):
        self.play(*PADDLES, *STEP, ticks=900)

    def test_steps_reach_the_hash_that_the_guest_reaches_alone(self):
        """`chase` acts on what it sees, so a snapshot that is misread changes the hash."""
        options = [*ARENA, "--seed", 5, "--ticks", 900]
        rules = {TODAY: RELEASED_RULES, RELEASED: []}
        brains = ["--brain", "chase"], ["--brain", "wander"]
        alone = report(self.guest, "run", *options, *rules[self.guest], *brains[0], *brains[1])
        server = Server(self, self.host, *options, *rules[self.host], *STEP, "--matches", 1)
        bots = [
            Bots(server, self.guest, "--seed", 5, "--seat", seat, *brain, *self.link)
            for seat, brain in enumerate(brains)
        ]
        match = server.event("match_ended")
        for bot in bots:
            self.assert_played(bot, 1, match)
        self.assertEqual(ending(match), ending(alone))


class ReleasedClientsOverTcp(Plays, Case):
    host, guest, link = TODAY, RELEASED, TCP


class ReleasedClientsOverUdp(Plays, Case):
    host, guest, link = TODAY, RELEASED, UDP


class ReleasedServerOverTcp(Plays, Case):
    host, guest, link = RELEASED, TODAY, TCP


class ReleasedServerOverUdp(Plays, Case):
    host, guest, link = RELEASED, TODAY, UDP


class NewFeatures(Case):
    def test_released_clients_share_a_match_with_those_that_roll_back(self):
        server = Server(self, TODAY, *ARENA, "--allow-rollback", "--ticks", 300, "--matches", 1)
        old = Bots(server, RELEASED, "--count", 2, *UDP)
        new = Bots(server, TODAY, "--rollback", "--no-fall-back", *UDP)
        match = server.event("match_ended")
        self.assert_played(old, 2, match)
        totals = new.totals()
        self.assertGreater(totals["rollbacks"], 0)
        self.assertEqual(totals["desyncs"], 0)
        self.assert_verifies(TODAY, match)

    def test_rollback_falls_back_to_snapshots_and_says_why(self):
        server = Server(self, RELEASED, *ARENA, "--ticks", 240, "--matches", 1)
        bots = [Bots(server, TODAY, "--rollback", *link) for link in (TCP, UDP)]
        match = server.event("match_ended")
        for bot in bots:
            self.assertEqual(self.assert_played(bot, 1, match)["rollbacks"], 0)
            self.assertIn("too old", bot.log)
        self.assertEqual(self.seats_that_acted(RELEASED, match), {0, 1})
        self.assert_verifies(TODAY, match)

    def test_a_client_that_must_roll_back_is_told_why_it_cannot(self):
        server = Server(self, RELEASED)
        for link in TCP, UDP:
            bot = Bots(server, TODAY, "--rollback", "--no-fall-back", "--seconds", 5, *link)
            self.assertEqual(bot.totals(code=4)["failed"], 1)
            self.assertIn("too old", bot.log)

    def test_a_client_with_a_server_key_is_told_why_it_cannot_join(self):
        keyed = Server(self, TODAY)
        key = keyed.ready["server_key"]
        keyed.process.terminate()
        self.assertEqual(keyed.exit_code(), 0)
        server = Server(self, RELEASED)
        for flags, credential in (["--server-key", key], token()), ([], f"{token()}~{key}"):
            bot = Bots(server, TODAY, *UDP, *flags, "--seconds", 5, token=credential)
            totals = bot.totals(code=4)
            self.assertEqual((totals["joined"], totals["failed"]), (0, 1))
            self.assertIn("too old to prove its key", bot.log)
        self.assertEqual(server.all("joined"), [])

    def test_a_released_client_is_turned_away_where_a_key_is_required(self):
        server = Server(self, TODAY, "--require-key")
        for link, reason in (TCP, "its key"), (UDP, "update the client"):
            bot = Bots(server, RELEASED, "--seconds", 5, *link)
            totals = bot.totals(code=4)
            self.assertEqual((totals["joined"], totals["failed"]), (0, 1))
            self.assertIn(reason, bot.log)
        self.assertEqual(server.all("joined"), [])

    def say(self, server, link):
        chat = built(PROGRAMS / "chat", TODAY_PREFIX) / "chat"
        return json.loads(output(chat, server.ready["listen"], token(), link))

    def test_chat_comes_back_refused_and_the_client_plays_on(self):
        server = Server(self, RELEASED)
        for link in "tcp", "udp":
            (line,) = self.say(server, link)
            self.assertIn("too old", line["refusal"])
        self.assertEqual(server.all("refused"), [])

    def test_chat_does_not_disturb_released_clients(self):
        built(PROGRAMS / "chat", TODAY_PREFIX)
        server = Server(self, TODAY)
        bots = [Bots(server, RELEASED, *link) for link in (TCP, UDP)]
        name = server.event("joined", 1)["match"]
        self.assertEqual(self.say(server, "udp"), [{"text": "hello", "refusal": ""}])
        self.assertEqual({x["match"] for x in server.all("joined")}, {name})
        server.api(f"matches/{name}/end", {})
        for bot in bots:
            totals = self.assert_played(bot, 1, server.event("match_ended"))
            self.assertEqual(totals["reconnects"], 0)
