"""Plays a trained policy as an `exec` brain: in a tournament, or on a live server."""

import contextlib
import json
import sys
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from reprise import _native
from reprise._native import FilePath, Floats


def play(
    policy: Callable[[Floats], ArrayLike],
    *,
    library: FilePath | None = None,
    decide_every: int = 1,
    actions: Sequence[str] = (),
    continuous: bool = False,
    nearest: int = 2,
) -> None:
    """Answers on standard input and output until the match ends.

    Give it the options that the policy was trained with. What the policy prints goes to standard
    error.
    """
    native = _native.load(library)
    options = _native.space_options(actions, continuous, nearest)
    decide_every = _native.whole_number("decide_every", decide_every, 1, 10_000)
    answers = sys.stdout
    if sys.stdin.isatty() or not (welcome := sys.stdin.readline()):
        raise RuntimeError(f"start this as a brain: --brain 'exec:python3 {sys.argv[0]}'")
    player, spaces = native.open("player", {**options, "game": json.loads(welcome)["game"]})
    with contextlib.ExitStack() as stack:
        stack.callback(native.call, "close_player", player)
        stack.enter_context(contextlib.redirect_stdout(sys.stderr))
        decided_at = None
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] != "observe":
                continue
            events = []
            # The tick goes back when a server resumes.
            if decided_at is None or not 0 <= message["tick"] - decided_at < decide_every:
                decided_at = message["tick"]
                observation = np.empty(spaces["observation_size"], np.float32)
                native.call("observe", player, line.encode(), _native.address_of(observation))
                row = _native.action_array(policy(observation), (len(spaces["actions"]),))
                events = native.call("act", player, _native.address_of(row))
            print(json.dumps({"events": events}), file=answers, flush=True)
