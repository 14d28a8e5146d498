import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

TEST_GAMES = os.environ["TEST_GAMES"]
KARTS_LIBRARY = os.environ["KARTS_LIBRARY"]


def run(*arguments, binary="REPRISE", expect=0):
    """Gives the command's JSON."""
    command = [os.environ[binary], *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == expect, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return [json.loads(line) for line in done.stdout.splitlines()]


def random_actions(batch, steps, seed=0):
    shape = (steps, batch.matches, batch.learners, len(batch.action_names))
    return np.random.default_rng(seed).integers(0, 2, shape)


def play_out(batch, steps):
    """Every array of every step, joined."""
    results = [batch.step(actions) for actions in random_actions(batch, steps)]
    return [np.stack(arrays) for arrays in zip(*results)]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
