"""Programs written for the release compile unchanged against today's installation, and run."""

import shutil

from builds import ARENA, PROGRAMS, RELEASED_RULES, TODAY, TODAY_PREFIX, UDP
from builds import Case, Server, built, ending, output, report
from release import RELEASED_PREFIX, SOURCE


class Games(Case):
    def assert_plays_as_released(self, then, now, *options):
        """The two are one source, built against the release and against today's installation."""
        options = ["--seed", 2, "--bots", 3, "--ticks", 1800, *options]
        match = report(then, "run", *options, "--out", self.folder / "then.rpl")
        self.assertGreater(match["result"]["standings"][0]["score"], 0)
        self.assert_verifies(now, match)
        self.assertEqual(ending(report(now, "run", *options, *RELEASED_RULES)), ending(match))

        served = self.serve_a_match(now, then, "--bots", 2, link=UDP, ticks=180)
        self.assert_verifies(now, served)
        return match, served


class Examples(Games):
    own_names = False

    def game(self, folder, name, *options):
        then = built(SOURCE / folder, RELEASED_PREFIX) / name
        now = built(SOURCE / folder, TODAY_PREFIX, self.own_names) / name
        self.assert_plays_as_released(then, now, *options)

    def test_the_tutorial(self):
        self.game("docs/tutorial", "tag")

    def test_capture_the_flag_and_its_brain(self):
        self.game("docs/examples/flags", "flags", "--brain", "thief")

    def test_the_simulation_alone(self):
        """It exits with 0 only if its pawn has walked."""
        output(built(SOURCE / "tests/package/sim_only", TODAY_PREFIX, self.own_names) / "walk")

    def test_the_client(self):
        project = shutil.copytree(PROGRAMS / "radar", self.folder / "radar")
        shutil.copy(SOURCE / "docs/examples/radar.cpp", project)
        radar = built(project, TODAY_PREFIX, self.own_names) / "radar"
        server = Server(self, TODAY, *ARENA, "--open", "--matches", 1, "--ticks", 120)
        drawn = output(radar, server.ready["listen"])
        self.assertIn("@", drawn)
        self.assertRegex(drawn, r"Radar: \d")
        match = server.event("match_ended")
        self.assertEqual(self.seats_that_acted(TODAY, match), {0})
        self.assert_verifies(TODAY, match)


class ExamplesBesideOwnNames(Examples):
    own_names = True


class OwnComponents(Games):
    def test_a_game_keeps_components_with_names_that_the_engine_might_want(self):
        then, now = (
            built(PROGRAMS / "spinners", prefix, True) / "spinners"
            for prefix in (RELEASED_PREFIX, TODAY_PREFIX)
        )
        match, served = self.assert_plays_as_released(then, now)

        def spinner(binary, replay, *options):
            entities = report(binary, "state", replay, *options)["entities"]
            (found,) = (x["components"] for x in entities if "RigidBody" in x["components"])
            return {name: found[name] for name in ("Quaternion", "Path", "RigidBody")}

        self.assertEqual(spinner(now, match["replay"]), spinner(then, match["replay"]))
        # The newest rules, which have physics, must leave the game's `RigidBody` to the game.
        self.assertEqual(
            spinner(now, served["replay"], "--tick", 100),
            spinner(then, match["replay"], "--tick", 100),
        )
