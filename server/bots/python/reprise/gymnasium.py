"""Gymnasium's two kinds of environment."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from reprise._native import Floats, shaped
from reprise.batch import Batch, Flags, Options, Seeds, outcome_of


Info = dict[str, Any]


def _plain(seed: Seeds) -> int | None:
    """The seed of `np_random`, which only wrappers draw from."""
    return int(seed) if isinstance(seed, (int, np.integer)) else None


def observation_space_of(batch: Batch) -> gymnasium.spaces.Box:
    bound = float(np.finfo(np.float32).max) if batch.observation_names is None else 1.0
    return gymnasium.spaces.Box(-bound, bound, (batch.observation_size,), np.float32)


def action_space_of(batch: Batch) -> gymnasium.Space[Any]:
    count = len(batch.action_names)
    if batch.continuous:
        return gymnasium.spaces.Box(-1.0, 1.0, (count,), np.float32)
    return gymnasium.spaces.MultiDiscrete([2] * count)


class Env(gymnasium.Env[Floats, NDArray[Any]]):
    """One learner in one match."""

    metadata = {"render_modes": []}

    def __init__(self, game: str, **options: Unpack[Options]) -> None:
        self.batch = Batch(game, 1, 1, **options)
        self.observation_space = observation_space_of(self.batch)
        self.action_space = action_space_of(self.batch)
        # With this, Gymnasium's tools can make another like it.
        self.spec = gymnasium.envs.registration.EnvSpec(
            "reprise/Game-v0", "reprise.gymnasium:Env", kwargs={"game": game, **options}
        )
        self._playing = False
        super().reset(seed=_plain(options.get("seed")))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        observation = self.batch.reset(seed)[0, 0]
        super().reset(seed=_plain(seed))
        self._playing = True
        return observation, {}

    def step(self, action: NDArray[Any]) -> tuple[Floats, float, bool, bool, Info]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("call reset() to begin an episode")
        row = shaped(action, (len(self.batch.action_names),))
        observations, rewards, terminated, truncated = self.batch.step(row.reshape(1, 1, -1))
        ended = terminated | truncated
        self._playing = not ended[0]
        info = {} if self._playing else outcome_of(self.batch.outcomes(ended), 0)
        return observations[0, 0], rewards.item(), terminated.item(), truncated.item(), info

    def close(self) -> None:
        self.batch.close()


class VectorEnv(gymnasium.vector.VectorEnv[Floats, NDArray[Any], NDArray[Any]]):
    """One learner in each of many matches. One that has ended is reset on the next step."""

    metadata = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, game: str, num_envs: int = 1, **options: Unpack[Options]) -> None:
        self.batch = Batch(game, num_envs, 1, **options)
        self.num_envs = self.batch.matches
        self.single_observation_space = observation_space_of(self.batch)
        self.single_action_space = action_space_of(self.batch)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._action_shape = (self.num_envs, len(self.batch.action_names))
        super().reset(seed=_plain(options.get("seed")))

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Floats, Info]:
        observations = self.batch.reset(seed, (options or {}).get("reset_mask"))
        super().reset(seed=_plain(seed))
        return observations[:, 0], {}

    def step(self, actions: NDArray[Any]) -> tuple[Floats, Floats, Flags, Flags, Info]:
        rows = shaped(actions, self._action_shape)[:, np.newaxis]
        observations, rewards, terminated, truncated = self.batch.step(rows)
        infos: Info = {}
        ended = terminated | truncated
        if np.count_nonzero(ended):
            for name, values in self.batch.outcomes(ended).items():
                infos[name], infos[f"_{name}"] = values, ended.copy()
        return observations[:, 0], rewards[:, 0], terminated, truncated, infos

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "batch"):
            self.batch.close()
