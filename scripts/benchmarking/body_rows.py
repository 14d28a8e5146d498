"""The rows that measure rigid bodies."""

import functools
from collections.abc import Iterator

from benchmarking.figures import Figure
from benchmarking.simulation_rows import benchmark_seconds
from benchmarking.workbench import Workbench, run


def bodies(bench: Workbench) -> Iterator[Figure]:
    """piles of rigid bodies, beside Jolt; a tick of kickoff"""

    def jolt(count: int, column: int) -> float:
        return float(run(bench.program("jolt_baseline"), count).output.split()[column])

    rows = (
        ("a step, and its hash", "pile_step/{}/iterations:600", 1.0),
        ("a save and a restore", "pile_restore_and_save/{}", 0.1),
    )
    for count in (100, 1000):
        for column, (work, name, most) in enumerate(rows):
            ours, theirs = bench.median_turn(
                functools.partial(benchmark_seconds, bench, name.format(count)),
                functools.partial(jolt, count, column),
                runs=3 if column else 7,
            )
            yield Figure(f"A pile of {count:,} bodies: {work}", ours, "s", theirs, "Jolt", most)
    (tick,) = bench.medians(lambda: benchmark_seconds(bench, "kickoff_tick"))
    yield Figure("`kickoff`, four AI players, hashed", 1 / tick, "ticks a second", at_least=114_000)
