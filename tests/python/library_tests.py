"""The environments beside Gymnasium and Stable-Baselines3 themselves."""

import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.utils import env_checker
from numpy.testing import assert_array_equal
from stable_baselines3.common import env_checker as sb3_checker
from stable_baselines3.common.vec_env import DummyVecEnv
from support import KARTS_LIBRARY, InFolder, run

import reprise

# The first episode of some ends, and of others is cut off.
SHORT = {"settings": {"lives": 1}, "max_ticks": 300, "decide_every": 5}


class Libraries(InFolder):
    def test_both_checkers_pass_with_no_warning(self):
        for game, options in (
            ("paddles", {}),
            ("paddles", {"opponent": "wander"}),
            ("arena", {"continuous": True}),
            ("kickoff", {"players": 4}),
            ("karts", {"library": KARTS_LIBRARY}),
        ):
            with self.subTest(game=game, **options), warnings.catch_warnings():
                warnings.simplefilter("error")
                env_checker.check_env(reprise.make(game, **options))
                sb3_checker.check_env(reprise.make(game, **options))

    def test_make_vec_steps_as_gymnasiums_own_vector_of_single_ones(self):
        ours = reprise.make_vec("paddles", 8, **SHORT)
        theirs = gymnasium.vector.SyncVectorEnv([lambda: reprise.make("paddles", **SHORT)] * 8)
        self.assertIsInstance(ours, gymnasium.vector.VectorEnv)
        self.assertEqual(ours.action_space, theirs.action_space)
        self.assertEqual(ours.metadata["autoreset_mode"], theirs.metadata["autoreset_mode"])
        assert_array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
        ours.action_space.seed(0)
        ends = np.zeros(2)
        for _ in range(200):
            actions = ours.action_space.sample()
            *arrays, infos = ours.step(actions)
            *their_arrays, their_infos = theirs.step(actions)
            self.assertIn(arrays[0], ours.observation_space)
            self.assertEqual(infos.keys(), their_infos.keys())
            for own, other in zip(
                arrays + [*infos.values()], their_arrays + [*their_infos.values()]
            ):
                assert_array_equal(own, other)
            ends += arrays[2].sum(), arrays[3].sum()
        self.assertTrue(ends.all())

    def test_make_sb3_steps_as_stable_baselines_own_vector_of_single_ones(self):
        ours = reprise.make_sb3("paddles", 8, **SHORT)
        theirs = DummyVecEnv([lambda: reprise.make("paddles", **SHORT)] * 8)
        ours.seed(3), theirs.seed(3)
        assert_array_equal(ours.reset(), theirs.reset())
        limits = set()
        for actions in np.random.default_rng(0).integers(0, 2, (200, 8, 4)):
            *arrays, infos = ours.step(actions)
            *their_arrays, their_infos = theirs.step(actions)
            for own, other in zip(arrays, their_arrays):
                assert_array_equal(own, other)
            for match in np.flatnonzero(arrays[2]):
                np.testing.assert_equal(infos[match], their_infos[match])
                limits.add(infos[match]["TimeLimit.truncated"])
        self.assertEqual(limits, {False, True})

    def test_a_wrapper_counts_episodes_and_each_has_its_replay(self):
        envs = reprise.make_vec("paddles", 4, record=self.folder, **SHORT)
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        envs.reset(seed=0)
        while "episode" not in (infos := envs.step(envs.action_space.sample())[4]):
            pass
        match = np.flatnonzero(infos["_episode"])[0]
        self.assertEqual(run("info", infos["replay"][match])[0]["ticks"], infos["ticks"][match])
        envs.close()

    def test_parallel_spaces_are_stable_and_hold_what_is_observed(self):
        env = reprise.parallel_env("arena", players=4, settings={"time_limit": 1, "warmup": 0.5})
        env.reset(seed=0)
        self.assertIs(env.action_space("player_3"), env.action_space("player_3"))
        while env.agents:
            observations = env.step({x: env.action_space(x).sample() for x in env.agents})[0]
            for agent, observation in observations.items():
                self.assertIn(observation, env.observation_space(agent))

    def test_the_example_trains_and_its_policy_enters_a_tournament(self):
        example = Path(__file__).resolve().parents[2] / "docs/examples/ppo"
        weights = self.folder / "weights.npz"
        train = [sys.executable, example / "train.py", "--steps=8192", f"--out={weights}"]
        subprocess.run(train, check=True)
        brain = f"exec:'{sys.executable}' '{example}/policy.py' '{weights}'"
        table = run("tournament", "--game=paddles", "--games=2", "--brain", brain, "--brain=idle")
        self.assertEqual([entry["forfeits"] for entry in table[0]["brains"]], [0, 0])
