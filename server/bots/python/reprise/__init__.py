"""Train bots on Reprise games, play them, and read replays. docs/python.md is the manual.

Only NumPy is required. Gymnasium, Stable-Baselines3 and PettingZoo are imported by what needs them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from reprise.batch import Batch, Options
from reprise.errors import GameError, LibraryError, ReplayError
from reprise.player import play
from reprise.replay import Replay

if TYPE_CHECKING:
    from reprise.gymnasium import Env, VectorEnv
    from reprise.pettingzoo import ParallelEnv
    from reprise.sb3 import VecEnv

__all__ = [
    "Batch",
    "GameError",
    "LibraryError",
    "Replay",
    "ReplayError",
    "make",
    "make_sb3",
    "make_vec",
    "parallel_env",
    "play",
]


def make_vec(game: str, num_envs: int = 1, **options: Unpack[Options]) -> VectorEnv:
    """A Gymnasium VectorEnv, with one learner in each of its matches."""
    from reprise.gymnasium import VectorEnv

    return VectorEnv(game, num_envs, **options)


def make(game: str, **options: Unpack[Options]) -> Env:
    """A Gymnasium Env: one learner in one match."""
    from reprise.gymnasium import Env

    return Env(game, **options)


def make_sb3(game: str, num_envs: int = 1, **options: Unpack[Options]) -> VecEnv:
    """A Stable-Baselines3 VecEnv, with one learner in each of its matches."""
    from reprise.sb3 import VecEnv

    return VecEnv(game, num_envs, **options)


def parallel_env(
    game: str, *, learners: int | None = None, **options: Unpack[Options]
) -> ParallelEnv:
    """One match by PettingZoo's Parallel API. All its players learn, unless `learners` is fewer."""
    from reprise.pettingzoo import ParallelEnv

    return ParallelEnv(game, learners=learners, **options)
