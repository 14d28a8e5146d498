"""The rows that measure a client."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarking.figures import Figure
from benchmarking.server_rows import serving
from benchmarking.workbench import ROOT, Unmeasured, Workbench, installed, run

ACTORS = 1_000


def npm_package(bench: Workbench) -> Path:
    places = (f"REPRISE_BUILD={bench.build}", f"REPRISE_PACKAGES={bench.scratch}")
    run("env", *places, ROOT / "scripts/package-clients", "npm")
    run("tar", "xf", next(bench.scratch.glob("reprise-client-*.tgz")), folder=bench.scratch)
    return bench.scratch / "package"


def frame_cost(bench: Workbench, *program: object) -> Any:
    crowd = ("--bots", ACTORS - 1, "--set", "size=250", "--set", "boxes=0", "--set", "damage=0")
    with serving(bench, *crowd) as (_, ready):
        cost = run(*program, ready["listen"], bench.scaled(600)).json()
    if cost["actors"] < ACTORS:
        raise Unmeasured(f"{program[0]} saw {cost['actors']} actors")
    return cost


def frame(bench: Workbench) -> Iterator[Figure]:
    """a client's frame among 1,000 moving actors, in WebAssembly beside native code"""
    package = npm_package(bench)
    native = frame_cost(bench, bench.program("frame_cost"))
    wasm = frame_cost(bench, installed("node"), ROOT / "tests/benchmarks/frame_cost.mjs", package)
    for part, name in (("polling", "receiving and predicting"), ("reading", "scene and view")):
        work = f"A WebAssembly client's frame, 1,000 actors: {name}"
        yield Figure(work, wasm[part], "s", native[part], "native")
    size = len(gzip.compress((package / "dist/reprise.wasm").read_bytes()))
    yield Figure("`reprise.wasm`, by gzip", size, "B", at_most=300_000)
