import json
import os
import shlex
import subprocess
import sys

import numpy as np
from numpy.testing import assert_array_equal
from support import KARTS_LIBRARY, InFolder, run

import reprise

# It acts on its observation alone, and keeps all that it saw.
POLICY = """
import sys, zlib
import numpy as np
import reprise

def decide(observation, count):
    return np.random.default_rng(zlib.crc32(observation.tobytes())).integers(0, 2, count)

if __name__ == "__main__":
    log, count, library = sys.argv[1:]
    with open(log, "wb", buffering=0) as seen:
        def policy(observation):
            print("this must not reach the protocol")
            seen.write(observation.tobytes())
            return decide(observation, int(count))
        reprise.play(policy, library=library or None, decide_every=3)
"""


class Playing(InFolder):
    def setUp(self):
        super().setUp()
        (self.folder / "policy.py").write_text(POLICY)
        self.policy = {"__name__": "policy"}
        exec(POLICY, self.policy)

    def brain(self, batch, library=""):
        words = [self.folder / "policy.py", self.folder / "seen", len(batch.action_names), library]
        return "exec:" + shlex.join([sys.executable, *map(str, words)])

    def seen(self, batch):
        return np.fromfile(self.folder / "seen", np.float32).reshape(-1, batch.observation_size)

    def train(self, batch, steps):
        seen = [batch.reset(7)[0, 0]]
        while len(seen) < steps:
            action = self.policy["decide"](seen[-1], len(batch.action_names))
            seen.append(batch.step([[action]]).observations[0, 0])
        return seen

    def test_a_brain_sees_what_training_saw(self):
        for game, binary, library in (("arena", "REPRISE", ""), ("karts", "KARTS", KARTS_LIBRARY)):
            batch = reprise.Batch(game, players=4, decide_every=3, library=library or None)
            match = ("--game", game, "--seed", 7, "--bots", 3, "--ticks", 900)
            run("run", *match, "--brain", self.brain(batch, library), binary=binary)
            assert_array_equal(self.seen(batch), self.train(batch, 300))

    def test_a_policy_plays_on_a_server(self):
        batch = reprise.Batch("arena", players=4, decide_every=3)
        options = (
            "--listen 127.0.0.1:0 --step --players 1 --matches 1 --seed 7 --bots 3 --ticks 300"
        )
        command = [os.environ["REPRISE"], "serve", "--json", *options.split()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                address = json.loads(server.stdout.readline())["listen"]
                run("bot", "--connect", address, "--brain", self.brain(batch))
            finally:
                server.terminate()
        assert_array_equal(self.seen(batch)[:100], self.train(batch, 100))

    def test_self_play_has_one_winner_and_opposite_rewards(self):
        env = reprise.parallel_env("paddles", seed=3)
        env.reset()
        while env.agents:
            _, rewards, terminated, truncated, infos = env.step(
                {"player_0": [1, 0, 0, 0], "player_1": [0, 0, 0, 0]}
            )
            self.assertEqual(sum(rewards.values()), 0)
        self.assertEqual(terminated, {"player_0": True, "player_1": True})
        self.assertEqual(sorted(info["won"] for info in infos.values()), [False, True])
        env.reset()
        with self.assertRaisesRegex(ValueError, "player_1"):
            env.step({"player_0": [0, 0, 0, 0]})
