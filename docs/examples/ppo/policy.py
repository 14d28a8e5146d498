"""Plays the weights that train.py saved: --brain 'exec:python3 policy.py paddles.npz'.

It needs NumPy alone, so it starts in a moment, where PyTorch would take seconds for each game.
"""

import sys

import numpy as np
from numpy.typing import NDArray

import reprise

ACTIONS = ["p1-up", "p1-down"]
DECIDE_EVERY = 4


def main() -> None:
    *hidden, last = np.load(sys.argv[1]).values()

    def decide(observation: NDArray[np.float32]) -> NDArray[np.intp]:
        for layer in hidden:
            observation = np.tanh(layer @ np.append(observation, 1))
        choices: NDArray[np.intp] = (last @ np.append(observation, 1)).reshape(-1, 2).argmax(axis=1)
        return choices

    reprise.play(decide, actions=ACTIONS, decide_every=DECIDE_EVERY)


if __name__ == "__main__":
    main()
