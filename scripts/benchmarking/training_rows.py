"""The rows that measure training from Python."""

from collections.abc import Iterator
from typing import Any

from benchmarking.figures import Figure
from benchmarking.workbench import ROOT, Unmeasured, Workbench, run

MATCHES = 256


def steps_of(bench: Workbench, game: str, players: int, threads: int, *more: object) -> Any:
    python = ("env", f"PYTHONPATH={bench.build}/python", ROOT / "build/tools/training/bin/python")
    program = ROOT / "tests/benchmarks/training_steps.py"
    return run(*python, program, game, MATCHES, players, bench.scaled(3000), threads, *more).json()


def rows_of(bench: Workbench, game: str, players: int, least: float) -> Iterator[Figure]:
    folder = bench.scratch / f"training-{game}"
    digests = {steps_of(bench, game, players, 1, "--record", folder)["digest"]}

    def rate_on(threads: int) -> float:
        steps = steps_of(bench, game, players, threads)
        digests.add(steps["digest"])
        return float(steps["rate"])

    def bare(at_once: int) -> float:
        return float(run(bench.program("bare_ticks"), at_once, *sorted(folder.iterdir())).output)

    work = f"Python, {MATCHES} matches of `{game}` for {players}"
    for at_once, name in ((MATCHES, "the engine on as many"), (1, "the engine on one at a time")):
        one, engine = bench.median_turn(lambda: rate_on(1), lambda: bare(at_once), runs=5)
        yield Figure(f"{work}: steps", one, "/s", engine, name, at_least=least)
    two, one = bench.median_turn(lambda: rate_on(2), lambda: rate_on(1), runs=5)
    yield Figure(f"{work}: on two threads", two, "/s", one, "one", at_least=1.7)
    if len(digests) != 1:
        raise Unmeasured(f"threads or recording changed the results of {game}")


def training(bench: Workbench) -> Iterator[Figure]:
    """`make_vec` with observations, beside the bare engine on the same input"""
    run(ROOT / "scripts/setup", "training")
    yield from rows_of(bench, "paddles", 2, 0.6)
    yield from rows_of(bench, "arena", 4, 0.5)
