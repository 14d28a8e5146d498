"""Today's server takes over from a released one: its matches, tokens and configuration."""

import shutil

from builds import ARENA, PADDLES, TCP, TODAY, UDP, Bots, Case, Server, ending, report
from release import RELEASED, SOURCE
from rig import call


class UnfinishedMatches(Case):
    def take_over(self, game, ticks):
        old = Server(self, RELEASED, *game, "--start", "final")
        links = (TCP, UDP)
        bots = [
            Bots(old, RELEASED, "--match", "final", "--seat", seat, "--name", f"P{seat}", *link)
            for seat, link in enumerate(links)
        ]
        old.play_until("final", old.event("joined", 1)["tick"] + ticks)
        old.kill()

        (replay,) = self.replays.glob("*.rpl")
        (left,) = report(RELEASED, "verify", replay, code=3)["files"]
        (found,) = report(TODAY, "verify", replay, code=3)["files"]
        self.assertGreater(left["ticks"], ticks - 60)
        self.assertEqual((found["status"], *ending(found)), ("incomplete", *ending(left)))

        new = Server(self, TODAY, *game, "--listen", old.ready["listen"])
        resumed = new.event("match_resumed")
        self.assertEqual((resumed["match"], resumed["tick"]), ("final", left["ticks"]))
        back = [new.event("reconnected", index) for index in range(2)]
        self.assertEqual({(x["seat"], x["name"]) for x in back}, {(0, "P0"), (1, "P1")})
        since = max(x["tick"] for x in back)
        new.play_until("final", since + 240)
        self.assertEqual(new.api("matches/final/end", {})[0], 200)

        match = new.event("match_ended")
        for bot in bots:
            self.assertEqual(self.assert_played(bot, 1, match)["reconnects"], 1)
        self.assertEqual((match["replay"], new.all("joined")), (str(replay), []))
        self.assertEqual(self.seats_that_acted(TODAY, match, since), {0, 1})
        before = report(TODAY, "state", replay, "--tick", left["ticks"] - 1)
        self.assertEqual(before["hash"], left["hash"])
        self.assert_verifies(TODAY, match)
        self.assert_verifies(RELEASED, match)

    def test_arena_is_resumed_past_a_keyframe_and_its_clients_come_back(self):
        self.take_over(ARENA, ticks=700)

    def test_paddles_is_resumed_and_its_clients_come_back(self):
        self.take_over(PADDLES, ticks=120)


class Tokens(Case):
    def mint(self, *options):
        return report(RELEASED, "token", "--secret-file", self.secret_file, *options)["token"]

    def test_a_token_gives_its_name_and_only_its_match(self):
        server = Server(self, TODAY, "--start", "final", "--start", "other")
        token = self.mint("--match", "final", "--name", "Ada")
        for index, link in enumerate((TCP, UDP)):
            Bots(server, RELEASED, "--match", "final", "--seconds", 1, *link, token=token).totals()
            joined = server.event("joined", index)
            self.assertEqual((joined["match"], joined["name"]), ("final", "Ada"))
        elsewhere = Bots(server, RELEASED, "--match", "other", token=token).totals(code=4)
        self.assertEqual((elsewhere["joined"], elsewhere["failed"]), (0, 1))

    def test_only_an_admin_token_of_the_same_secret_starts_a_match(self):
        server = Server(self, TODAY)
        player, admin = self.mint(), self.mint("--admin")
        self.secret_file.write_text("another secret, and just as long!")
        statuses = [
            call(f"http://{server.ready['http']}/api/matches", {}, {"Authorization": f"Bearer {x}"})
            for x in (self.mint("--admin"), player, admin)
        ]
        self.assertEqual([status for status, _ in statuses], [401, 403, 201])


class FromFile(Server):
    options = []

    def usual(self):
        return []


class Configurations(Case):
    def host(self, server):
        """Gives the header of the replay of a short match."""
        Bots(server, RELEASED, "--match", "final", "--seconds", 1).totals()
        server.process.terminate()
        self.assertEqual(server.exit_code(), 0)
        match = server.event("match_ended")
        self.assert_verifies(TODAY, match)
        return report(TODAY, "info", match["replay"])

    def test_a_file_with_every_key_sets_up_its_match(self):
        for file in "config/server.toml", "levels/depot.toml":
            shutil.copy(SOURCE / "tests/golden" / file, self.folder)
        server = FromFile(self, TODAY, "--config", self.folder / "server.toml")
        Bots(server, RELEASED, "--match", "another").totals(code=4)  # no-create
        info = self.host(server)
        self.assertEqual((info["game"], info["seed"], info["bots"]), ("arena", 7, 2))
        settings = [info["settings"][name] for name in ("seats", "warmup", "stand_ins")]
        self.assertEqual(settings, [5, 0.5, True])
        self.assertEqual([level["name"] for level in info["levels"]], ["depot"])
        self.assertEqual(len(list(self.replays.glob("*.rpl"))), 1)

    def test_the_file_for_deployment_sets_up_its_match(self):
        """The usual flags replace its addresses and its folder."""
        server = Server(self, TODAY, "--config", SOURCE / "scripts/deploy/server.toml")
        self.assertEqual(self.host(server)["settings"]["time_limit"], 600)
