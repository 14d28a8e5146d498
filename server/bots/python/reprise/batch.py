"""Many matches, stepped together into NumPy arrays. Each kind of environment is a face of this."""

from __future__ import annotations

import os
import secrets
import threading
import weakref
from collections.abc import Mapping, Sequence
from ctypes import c_void_p
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reprise import _native
from reprise._native import FilePath, Floats, address_of, whole_number

Flags = NDArray[np.bool_]
Seeds = int | Sequence[int | None] | None

_MOST_SEED = 2**64 - 1
_KEEP, _NEXT_SEED, _GIVEN_SEED = range(3)


class Options(TypedDict, total=False):
    """The keywords of `Batch` that every environment takes."""

    library: FilePath | None
    seed: int | None
    players: int
    opponent: str | None
    settings: Mapping[str, object] | None
    levels: FilePath | Sequence[FilePath]
    decide_every: int
    max_ticks: int | None
    actions: Sequence[str]
    continuous: bool
    nearest: int
    threads: int
    record: FilePath | None
    render_mode: None


class Step(NamedTuple):
    observations: Floats  # matches, learners, numbers
    rewards: Floats  # matches, learners
    terminated: Flags  # matches
    truncated: Flags


def _setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else str(value)


def _close(library: _native.Library, handle: c_void_p, lock: threading.RLock, owner: int) -> None:
    # A forked process has a copy, whose replays are its parent's to write.
    if os.getpid() == owner:
        with lock:
            address, handle.value = handle.value, None
            library.call("close_batch", address)


class Batch:
    """`matches` matches of `players` players, of whom `learners` act through `step`."""

    def __init__(
        self,
        game: str,
        matches: int = 1,
        learners: int = 1,
        *,
        library: FilePath | None = None,
        seed: int | None = None,
        players: int | None = None,
        opponent: str | None = "ai",
        settings: Mapping[str, object] | None = None,
        levels: FilePath | Sequence[FilePath] = (),
        decide_every: int = 1,
        max_ticks: int | None = None,
        actions: Sequence[str] = (),
        continuous: bool = False,
        nearest: int = 2,
        threads: int = 1,
        record: FilePath | None = None,
        render_mode: None = None,
    ) -> None:
        self.matches = whole_number("the number of matches", matches, 1, 65_536)
        self.learners = whole_number("the number of learners", learners, 1, 256)
        players = max(self.learners, 2) if players is None else players
        options = {
            **_native.space_options(actions, continuous, nearest),
            "game": game,
            "matches": self.matches,
            "learners": self.learners,
            "opponents": whole_number("players", players, self.learners, 1024) - self.learners,
            "opponent": opponent or "ai",
            "settings": {name: _setting_text(value) for name, value in (settings or {}).items()},
            "levels": [os.fspath(path) for path in _native.listed(levels)],
            "decide_every": whole_number("decide_every", decide_every, 1, 10_000),
            "max_ticks": None,
            "threads": whole_number("threads", threads, 1, 256),
            "record": None if record is None else os.path.abspath(record),
        }
        if max_ticks is not None:
            options["max_ticks"] = whole_number("max_ticks", max_ticks, 2, 10_000_000)
        if render_mode is not None:
            raise ValueError("nothing is rendered: pass record=DIR, and use `reprise view`")
        seed = secrets.randbits(63) if seed is None else whole_number("a seed", seed, 0, _MOST_SEED)
        self._first_seed: int | None = seed

        self._library = _native.load(library)
        self._handle, spaces = self._library.open("batch", options)
        # A signal handler may close it from within a call.
        self._lock = threading.RLock()
        self._close = weakref.finalize(
            self, _close, self._library, self._handle, self._lock, os.getpid()
        )

        self.game: str = spaces["game"]
        self.tick_rate: int = spaces["tick_rate"]
        self.continuous = bool(continuous)
        self.records = record is not None
        self.action_names: list[str] = spaces["actions"]
        # None for a game that defines its own observation.
        self.observation_names: list[str] | None = spaces["observations"]
        self.observation_size: int = spaces["observation_size"]
        self._shape = (self.matches, self.learners)
        self._observations = np.zeros((*self._shape, self.observation_size), np.float32)
        self._observations_address = address_of(self._observations)
        self._outcomes = np.zeros((*self._shape, 3), np.int32)
        self._outcomes_address = address_of(self._outcomes)

    def _seeds_from(self, seed: Seeds) -> list[int | None]:
        if seed is None:
            return [None] * self.matches
        if not isinstance(seed, (Sequence, np.ndarray)):
            first = whole_number("a seed", seed, 0, _MOST_SEED)
            return [(first + match) & _MOST_SEED for match in range(self.matches)]
        if len(seed) != self.matches:
            raise ValueError(f"{self.matches} matches need as many seeds, not {len(seed)}")
        return [x if x is None else whole_number("a seed", x, 0, _MOST_SEED) for x in seed]

    def _call(self, name: str, *arguments: object) -> Any:
        with self._lock:
            return self._library.call(name, self._handle, *arguments)

    def reset(self, seed: Seeds = None, only: Flags | None = None) -> Floats:
        """Begins a new episode in every match, or in `only` these. Match N gets `seed` plus N."""
        if only is not None and np.shape(only) != (self.matches,):
            raise ValueError(f"the mask of a reset must have the shape {(self.matches,)}")
        resets = np.full(self.matches, _NEXT_SEED, np.uint8)
        seeds = np.zeros(self.matches, np.uint64)
        # A seed that is given replaces the constructor's.
        for choice in (self._first_seed, seed):
            for match, number in enumerate([] if choice is None else self._seeds_from(choice)):
                if number is not None:
                    resets[match], seeds[match] = _GIVEN_SEED, number
        if only is not None:
            resets[np.logical_not(only)] = _KEEP
        self._call("reset", address_of(resets), address_of(seeds), self._observations_address)
        self._first_seed = None
        return self._observations.copy()

    def step(self, actions: ArrayLike) -> Step:
        """Takes a row of actions for each learner of each match.

        A match whose episode ended on the last step begins the next, and ignores its actions.
        """
        rows = _native.action_array(actions, (*self._shape, len(self.action_names)))
        rewards = np.empty(self._shape, np.float32)
        terminated, truncated = np.empty(self.matches, np.bool_), np.empty(self.matches, np.bool_)
        self._call(
            "step",
            address_of(rows),
            self._observations_address,
            *map(address_of, (rewards, terminated, truncated)),
            self._outcomes_address,
        )
        return Step(self._observations.copy(), rewards, terminated, truncated)

    def outcomes(self, ended: Flags, learner: int = 0) -> dict[str, NDArray[Any]]:
        """How the episodes of these matches ended on the last step. It is 0 for the others."""
        won, score, ticks = (self._outcomes[:, learner] * ended[:, np.newaxis]).T
        outcomes = {"won": won != 0, "score": score, "ticks": ticks}
        if self.records:
            outcomes["replay"] = np.full(self.matches, None, object)
            for match in np.flatnonzero(ended):
                outcomes["replay"][match] = self._call("replay_of", int(match))
        return outcomes

    def close(self) -> None:
        """Also writes the replays of the episodes that are under way."""
        self._close()


def outcome_of(outcomes: dict[str, NDArray[Any]], match: int) -> dict[str, Any]:
    return {name: values.item(match) for name, values in outcomes.items()}
