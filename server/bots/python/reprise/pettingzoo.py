"""One match with several learners, by PettingZoo's Parallel API."""

from __future__ import annotations

import functools
import importlib
import importlib.util
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from reprise._native import Floats, action_array
from reprise.batch import Batch, Options, outcome_of

if TYPE_CHECKING:
    from gymnasium import Space

Infos = dict[str, dict[str, Any]]

# PettingZoo's wrappers ask for its own base class, though nothing here needs it.
_Base: Any = object
if importlib.util.find_spec("pettingzoo"):
    _Base = importlib.import_module("pettingzoo").ParallelEnv


class ParallelEnv(_Base):  # type: ignore[misc]
    """The agents are "player_0" and so on. All stay until the match ends, dead or alive."""

    render_mode = None

    def __init__(self, game: str, *, learners: int | None = None, **options: Unpack[Options]):
        learners = options.get("players", 2) if learners is None else learners
        self.batch = Batch(game, 1, learners, **options)
        self.metadata = {"name": self.batch.game, "render_modes": [], "is_parallelizable": True}
        self.possible_agents = [f"player_{number}" for number in range(learners)]
        self.agents: list[str] = []

    @functools.cached_property
    def observation_spaces(self) -> dict[str, Space[Any]]:
        from reprise.gymnasium import observation_space_of

        return {agent: observation_space_of(self.batch) for agent in self.possible_agents}

    @functools.cached_property
    def action_spaces(self) -> dict[str, Space[Any]]:
        from reprise.gymnasium import action_space_of

        return {agent: action_space_of(self.batch) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> ParallelEnv:
        return self

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Floats], Infos]:
        observations = self.batch.reset(seed)[0]
        self.agents = list(self.possible_agents)
        return dict(zip(self.agents, observations)), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents = self.agents
        if not agents:
            if actions:
                raise RuntimeError("call reset() to begin an episode")
            return {}, {}, {}, {}, {}
        if set(actions) != set(agents):
            raise ValueError(f"step needs an action for each of {agents}, not for {list(actions)}")
        shape = (len(self.batch.action_names),)
        rows = np.stack([action_array(actions[agent], shape) for agent in agents])
        observations, rewards, terminated, truncated = self.batch.step(rows[np.newaxis])
        infos: Infos = {agent: {} for agent in agents}
        if (ended := terminated | truncated)[0]:
            self.agents = []
            for learner, agent in enumerate(agents):
                infos[agent] = outcome_of(self.batch.outcomes(ended, learner), 0)
        return (
            dict(zip(agents, observations[0])),
            dict(zip(agents, rewards[0].tolist())),
            dict.fromkeys(agents, terminated.item()),
            dict.fromkeys(agents, truncated.item()),
            infos,
        )

    def render(self) -> None:
        """Draws nothing. Pass `record=DIR`, and open a replay with `reprise view`."""

    def close(self) -> None:
        self.batch.close()
