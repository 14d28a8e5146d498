"""The rows that measure a client."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarking.figures import Figure
from benchmarking.server_rows import server_counts, serving, watch
from benchmarking.workbench import ROOT, Unmeasured, Workbench, background, installed, run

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


def rewind(bench: Workbench) -> Iterator[Figure]:
    """going back and playing again, beside a plain step"""
    options = ("--benchmark_format=json", f"--benchmark_repetitions={bench.scaled(7)}")
    for size in (40, 300):
        only = f"--benchmark_filter=^rewind/{size}$"
        results = run(bench.program("benchmarks"), only, *options).json()["benchmarks"]
        turns = [turn for turn in results if turn["run_type"] == "iteration"]
        for part, name, most in (
            ("restore_and_step", "a restore and a step", 2),
            ("roll_back", "10 ticks again, each saved", 15),
        ):
            ratios = sorted((turn[part] / turn["step"], turn["step"]) for turn in turns)
            ratio, step = ratios[len(ratios) // 2]
            yield Figure(f"16 players on {size} m: {name}", ratio * step, "s", step, "a step", most)


def bytes_down(bench: Workbench, *link: object) -> float:
    with serving(bench, "--allow-rollback") as (server, ready):
        options = ("--connect", ready["listen"], "--count", 8, "--json", *link)
        with background(bench.reprise, "bot", *options) as bots:
            load = watch(bench, server, 8, lambda: server_counts(ready["http"]))
            report = json.loads(bots.stop())
    if report["joined"] != 8 or report["failed"] or report["desyncs"]:
        raise Unmeasured(f"not all bots played to the end in step: {report}")
    return load.each("bytes_down")


def rollback(bench: Workbench) -> Iterator[Figure]:
    """what a client is sent by rollback, beside snapshots"""
    bad_link = ("--udp", "--delay", 100, "--jitter", 20, "--loss", 10)
    for name, link, most in (("TCP", (), 1200), ("UDP at 100 ms and 10% loss", bad_link, None)):
        records = bytes_down(bench, *link, "--rollback", "--no-fall-back")
        work = f"Rollback, 8 clients on {name}: down to each"
        if most:
            yield Figure(work, records, "B/s", at_most=most)
        else:
            yield Figure(work, records, "B/s", bytes_down(bench, *link), "snapshots")


def viewer(bench: Workbench) -> Iterator[Figure]:
    """seeking and plotting in an hour's replay, in a browser"""
    replay = bench.replay(16, bench.scaled(3600))
    script = (installed("node"), ROOT / "tests/benchmarks/viewer_cost.mjs")
    for name, options in (("", ()), (", two runs", ("--set", "damage=30"))):
        with background(bench.reprise, "view", replay, "--json", *options) as view:
            address = json.loads(view.line())["http"]
            cost = run(*script, bench.build / "server/web", installed("chromium"), address).json()
        work = f"`view`, an hour of 16 players{name}"
        yield Figure(f"{work}: the slowest seek", cost["seek"], "s", at_most=0.2)
        yield Figure(f"{work}: a plot of it all", cost["plot"], "s")
        yield Figure(f"{work}: the slowest seek while that fills", cost["seekInPlot"], "s")
