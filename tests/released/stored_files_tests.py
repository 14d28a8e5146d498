"""Replays, scripts and levels of the release open here, whole."""

import json

from builds import ARENA, PADDLES, RELEASED_RULES, TODAY, UDP, Case, ending, output, report
from release import RELEASED, SOURCE

BRAINS = ["--brain", "chase", "--brain", "wander"]
GOLDEN = SOURCE / "tests/golden"


class Recordings(Case):
    def record(self, *options):
        return report(RELEASED, "run", "--out", self.folder / "match.rpl", *options)

    def assert_holds(self, today, released, path=""):
        """JSON may gain members, and nothing else may change."""
        if isinstance(released, dict):
            self.assertLessEqual(set(released), set(today), path)
            for name, value in released.items():
                self.assert_holds(today[name], value, f"{path}.{name}")
        elif isinstance(released, list):
            self.assertEqual(len(today), len(released), path)
            for index, value in enumerate(released):
                self.assert_holds(today[index], value, f"{path}[{index}]")
        else:
            self.assertEqual(today, released, path)

    def assert_opens(self, match, *options):
        self.assert_verifies(TODAY, match)
        replay = match["replay"]
        for query in ["info"], ["state"], ["state", "--tick", match["ticks"] // 2]:
            self.assert_holds(report(TODAY, *query, replay), report(RELEASED, *query, replay))
        for what in "actions", "events":
            today, released = (
                list(map(json.loads, output(x, "export", replay, "--what", what).splitlines()))
                for x in (TODAY, RELEASED)
            )
            self.assert_holds(today, released, what)

        script = self.folder / "script.txt"
        script.write_text(output(RELEASED, "export", replay, "--what", "inputs"))
        again = report(TODAY, "run", "--script", script, *options, *RELEASED_RULES)
        self.assertEqual(ending(again), ending(match))

    def test_runs_of_arena_verify_and_their_scripts_play_alike(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                options = [*ARENA, "--seed", seed, "--set", "rounds=3", "--set", "time_limit=20"]
                match = self.record(*options, *BRAINS)
                self.assertTrue(match["result"]["finished"])
                self.assertGreater(match["result"]["standings"][0]["score"], 0)
                self.assert_opens(match, *options)

    def test_runs_of_paddles_verify_and_their_scripts_play_alike(self):
        for seed in range(5):
            with self.subTest(seed=seed):
                options = ["--game", "paddles", "--seed", seed]
                match = self.record(*options, *BRAINS)
                self.assertTrue(match["result"]["finished"])
                self.assert_opens(match, *options)

    def test_a_traced_run_verifies(self):
        match = self.record(*ARENA, *BRAINS, "--ticks", 700, "--trace")
        self.assertTrue(report(TODAY, "info", match["replay"])["traced"])
        self.assert_opens(match, *ARENA)

    def test_a_served_arena_verifies_and_its_script_plays_alike(self):
        match = self.serve_a_match(RELEASED, RELEASED, *ARENA, "--seed", 3, bots=4, link=UDP)
        self.assert_opens(match, *ARENA, "--seed", 3)

    def test_a_served_paddles_verifies_and_its_script_plays_alike(self):
        match = self.serve_a_match(RELEASED, RELEASED, *PADDLES, "--seed", 3)
        self.assert_opens(match, *PADDLES, "--seed", 3)

    def test_a_replay_diverges_under_another_setting(self):
        """Or else `ok` above would prove nothing."""
        match = self.record(*ARENA, *BRAINS, "--ticks", 300)
        verdict = report(TODAY, "verify", match["replay"], "--set", "walk_speed=5", code=1)
        self.assertEqual(verdict["files"][0]["status"], "diverged")

    def test_a_level_plays_to_the_same_hash(self):
        for script in "arena-duel.txt", "arena-held.txt":
            with self.subTest(script):
                options = [*ARENA, "--level", GOLDEN / "levels/depot.toml"]
                match = self.record(*options, "--script", GOLDEN / "scripts" / script)
                self.assert_opens(match, *options)

    def test_a_level_plays_by_the_newest_rules_too(self):
        options = [*ARENA, *BRAINS, "--ticks", 600, "--level", GOLDEN / "levels/depot.toml"]
        match = report(TODAY, "run", *options, "--out", self.folder / "today.rpl")
        self.assertEqual(match["ticks"], 600)
        self.assert_verifies(TODAY, match)
        (released,) = report(RELEASED, "info", self.record(*options)["replay"])["levels"]
        self.assert_holds(report(TODAY, "info", match["replay"])["levels"], [released])
