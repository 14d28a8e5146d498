"""The rows that measure maps."""

import functools
import math
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarking.figures import Figure
from benchmarking.simulation_rows import benchmark_seconds
from benchmarking.workbench import Workbench, run

SIDE = 64
FINE, COARSE = 202, 64  # cells along a side: ten times the triangles
WALKERS = 16


def write_hills(path: Path, cells: int) -> Path:
    places = [SIDE * step / cells for step in range(cells + 1)]
    lines = [f"v {x} {math.sin(x / 3) + math.sin(z / 4)} {z}" for z in places for x in places]
    for first in (z * (cells + 1) + x + 1 for z in range(cells) for x in range(cells)):
        lines.append(f"f {first} {first + cells + 1} {first + cells + 2} {first + 1}")
    path.write_text("\n".join(lines))
    return path


def maps(bench: Workbench) -> Iterator[Figure]:
    """baking, walking and rays on hills, beside a tenth of the triangles"""

    def baking(cells: int) -> float:
        mesh = write_hills(bench.scratch / "hills.obj", cells)
        return run(bench.reprise, "bake", mesh, "--out", bench.scratch / "hills.map").cpu

    def timing(name: str, count: int, cells: int) -> float:
        return benchmark_seconds(bench, f"{name}/{cells}") / count

    rows: tuple[tuple[str, Callable[[int], float], float | None], ...] = (
        ("baking", baking, 12),
        ("a character's step", functools.partial(timing, "map_step", WALKERS), None),
        ("a ray of 60 m", functools.partial(timing, "map_ray", 1), None),
    )
    for work, measure, most in rows:
        turns = (functools.partial(measure, cells) for cells in (FINE, COARSE))
        fine, coarse = bench.median_turn(*turns, runs=3)
        yield Figure(f"A map of 82,000 triangles: {work}", fine, "s", coarse, "8,200", most)
