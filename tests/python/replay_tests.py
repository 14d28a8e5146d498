import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import TEST_GAMES, InFolder, run

import reprise


class Reading(InFolder):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "mätch.rpl"
        match = ("--bots", 3, "--brain", "wander", "--set", "warmup=0", "--ticks", 700)
        self.played = run("run", *match, "--seed", 4, "--out", self.path)[0]
        self.replay = reprise.Replay(self.path)

    def test_it_knows_the_match(self):
        replay = self.replay
        self.assertEqual((replay.game, replay.seed, replay.ticks), ("arena", 4, 700))
        self.assertEqual(replay.result, self.played["result"])

    def test_state_is_what_export_prints(self):
        fields = ["Transform.position", "Health.points", "MatchState.phase"]
        columns = self.replay.state(fields, every=60)
        rows = run("export", self.path, "--what=state", "--every=60", "--fields", ",".join(fields))
        for name in ("tick", "entity", "class", "MatchState.phase"):
            assert_array_equal(columns[name], [row[name] for row in rows])
        assert_allclose(columns[fields[0]], [row[fields[0]] for row in rows], atol=1e-5)
        assert_array_equal(columns[fields[1]], [row[fields[1]] or 0 for row in rows])
        assert_array_equal(columns["has Health.points"], [bool(row[fields[1]]) for row in rows])

    def test_events_are_what_export_prints(self):
        rows = run("export", self.path, "--what", "events")
        assert_array_equal(self.replay.events()["event"], [row["event"] for row in rows])
        shots = [row["fields"]["to"] for row in rows if row["event"] == "shot"]
        self.assertTrue(shots)
        assert_allclose(self.replay.events("shot")["to"], shots, atol=1e-5)
        self.assertEqual(self.replay.events("time:up")["event"].shape, (0,))

    def test_inputs_have_a_row_for_each_line(self):
        inputs = self.replay.inputs()
        self.assertEqual((inputs["verb"][0], inputs["text"][0]), ("join", "wander"))
        self.assertEqual(len(inputs["tick"]), run("info", self.path)[0]["input_lines"])
        self.assertTrue(np.any(inputs["value"][inputs["verb"] == "look"]))

    def test_what_cannot_be_read_says_why(self):
        with self.assertRaisesRegex(ValueError, "points"):
            self.replay.state(["Health.point"])
        with self.assertRaisesRegex(ValueError, "shot"):
            self.replay.events("shoot")
        with self.assertRaisesRegex(reprise.ReplayError, "arena"):
            reprise.Replay(self.path, library=TEST_GAMES).state()
        with self.assertRaises(FileNotFoundError):
            reprise.Replay(self.folder / "none.rpl")
        self.path.write_bytes(self.path.read_bytes()[:-900])
        with self.assertRaises(reprise.ReplayError) as caught:
            reprise.Replay(self.path).state()
        self.assertEqual(caught.exception.status, "incomplete")
        self.path.write_text("no replay")
        with self.assertRaises(reprise.ReplayError):
            reprise.Replay(self.path)
