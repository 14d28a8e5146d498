"""Prints the steps a second of `make_vec` under random actions, and a digest of its results."""

import argparse
import json
import time
import zlib

import numpy as np

import reprise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    for name in ("matches", "players", "steps", "threads"):
        parser.add_argument(name, type=int)
    parser.add_argument("--record")
    given = parser.parse_args()

    envs = reprise.make_vec(
        given.game, given.matches, players=given.players, threads=given.threads, record=given.record
    )
    shape = (64, given.matches, len(envs.batch.action_names))
    actions = np.random.default_rng(0).integers(0, 2, shape)
    envs.reset(seed=0)
    began = time.perf_counter()
    for step in range(given.steps):
        observations = envs.step(actions[step % len(actions)])[0]
    rate = given.matches * given.steps / (time.perf_counter() - began)
    envs.close()
    print(json.dumps({"rate": rate, "digest": zlib.crc32(observations.tobytes())}))


if __name__ == "__main__":
    main()
