"""Stable-Baselines3's kind of vector environment."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from reprise._native import Floats, action_array
from reprise.batch import Batch, Options, outcome_of
from reprise.gymnasium import action_space_of, observation_space_of


class VecEnv(vec_env.VecEnv):
    """One learner in each of many matches. One that ends is reset within the same step."""

    def __init__(self, game: str, num_envs: int = 1, **options: Unpack[Options]) -> None:
        self.batch = batch = Batch(game, num_envs, 1, **options)
        self.render_mode = None
        super().__init__(batch.matches, observation_space_of(batch), action_space_of(batch))

    def reset(self) -> Floats:
        observations = self.batch.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        return observations[:, 0]

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = action_array(actions, (self.num_envs, len(self.batch.action_names)))

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated = self.batch.step(self._actions[:, np.newaxis])
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if np.count_nonzero(ended):
            outcomes = self.batch.outcomes(ended)
            for match in np.flatnonzero(ended).tolist():
                infos[match] = outcome_of(outcomes, match)
                infos[match]["TimeLimit.truncated"] = bool(truncated[match])
                infos[match]["terminal_observation"] = observations[match, 0]
            observations = self.batch.reset(only=ended)
        return observations[:, 0], rewards[:, 0], ended, infos

    def close(self) -> None:
        self.batch.close()

    # There is no object for each match, so this one answers for them all.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise NotImplementedError("the matches have no attributes; pass `settings` to make_sb3")

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        raise AttributeError(f"the matches have no method {method_name!r}")

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
