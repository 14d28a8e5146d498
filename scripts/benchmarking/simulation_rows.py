"""The rows that need no server."""

import functools
import math
import shutil
from collections.abc import Iterator

from benchmarking.figures import Figure
from benchmarking.workbench import ENDLESS, Unmeasured, Workbench, run

MATCH_SECONDS = 600
SETTLING_TICKS = 240  # the warm-up, and a second of play


def box2d_step(bench: Workbench, movers: int, steps: int) -> float:
    return float(run(bench.program("box2d_baseline"), movers, steps).output)


def verify(bench: Workbench) -> Iterator[Figure]:
    """a verified tick of 16 players, beside Box2D"""
    seconds = bench.scaled(MATCH_SECONDS)
    replay = bench.replay(16, seconds)
    ours, box2d = bench.median_turn(
        lambda: run(bench.reprise, "verify", replay).cpu / (seconds * 60),
        lambda: box2d_step(bench, 16, seconds * 60),
        runs=21,
    )
    label = "CPU for a tick of 16 players"
    yield Figure(
        "`verify`, 16 players: CPU a tick", ours, "s", box2d, "Box2D", 1 / 6, chart_label=label
    )


def crowd_command(bench: Workbench, bots: int, ticks: int) -> list[object]:
    size = round(8 * math.sqrt(bots))
    crowd = ["--bots", bots, "--set", f"size={size}", *ENDLESS]
    return [bench.reprise, "run", *crowd, "--ticks", ticks]


def crowd_tick(bench: Workbench, bots: int) -> float:
    """The difference of two runs, which leaves out building the level and the warm-up."""
    ticks = bench.scaled(600)
    longer = run(*crowd_command(bench, bots, SETTLING_TICKS + ticks))
    return (longer.cpu - run(*crowd_command(bench, bots, SETTLING_TICKS)).cpu) / ticks


def crowd(bench: Workbench) -> Iterator[Figure]:
    """a tick of 10,000 AI players, beside Box2D and beside 1,000"""
    many, few, box2d = bench.median_turn(
        functools.partial(crowd_tick, bench, 10_000),
        functools.partial(crowd_tick, bench, 1_000),
        lambda: box2d_step(bench, 10_000, bench.scaled(60)),
        runs=7,
    )
    work, label = "`run`, 10,000 AI players", "CPU for a tick of 10,000 players"
    yield Figure(f"{work}: CPU a tick", many, "s", box2d, "Box2D", 1 / 8, chart_label=label)
    yield Figure(f"{work}: CPU a tick", many, "s", few, "1,000 players", 12)
    many, few = (
        bench.peak_memory(*crowd_command(bench, bots, SETTLING_TICKS)) for bots in (10_000, 1_000)
    )
    yield Figure(f"{work}: peak memory", many, "B", few, "1,000 players", 10)


def setup(bench: Workbench) -> Iterator[Figure]:
    """setting a match up with 20,000 AI players, beside 2,000"""
    many, few = bench.median_turn(
        lambda: run(bench.reprise, "run", "--bots", 20_000, "--ticks", 1).cpu,
        lambda: run(bench.reprise, "run", "--bots", 2_000, "--ticks", 1).cpu,
        runs=7,
    )
    yield Figure("`run`, 20,000 AI players: CPU to set up", many, "s", few, "2,000 players", 15)


def size(bench: Workbench) -> Iterator[Figure]:
    """a whole replay, beside its input alone in a compact encoding"""
    seconds = bench.scaled(MATCH_SECONDS)
    player_minutes = 8 * seconds / 60
    ours = bench.replay(8, seconds).stat().st_size / player_minutes
    packed = int(bench.synthetic_input(8, seconds, "--packed-size")) / player_minutes
    work = "Replay of 8 players: size a player-minute"
    yield Figure(work, ours, "B", packed, "input alone", 1, chart_label=work)


def benchmark_seconds(bench: Workbench, name: str) -> float:
    options = (f"--benchmark_filter=^{name}$", "--benchmark_format=json")
    result = run(bench.program("benchmarks"), *options).json()["benchmarks"][0]
    return float(result["cpu_time"]) * {"ns": 1e-9, "us": 1e-6}[result["time_unit"]]


def start(bench: Workbench) -> Iterator[Figure]:
    """building a new match"""
    (cost,) = bench.medians(lambda: benchmark_seconds(bench, "new_match/0"))
    yield Figure("A new match, with its level", cost, "s")


def snapshot(bench: Workbench) -> Iterator[Figure]:
    """saving and restoring a match, beside memcpy"""
    for work, name in (("Snapshot", "snapshot_save"), ("Restore", "snapshot_restore")):
        measures = (
            functools.partial(benchmark_seconds, bench, x) for x in (name, "snapshot_memcpy")
        )
        ours, copy = bench.median_turn(*measures, runs=7)
        yield Figure(f"{work} of 16 players", ours, "s", copy, "memcpy", 3)


def jobs(bench: Workbench) -> Iterator[Figure]:
    """verifying a folder on two cores, beside one"""
    files = 16
    folder = bench.scratch / "folder"
    folder.mkdir(exist_ok=True)
    for number in range(files):
        shutil.copy(bench.replay(16, bench.scaled(MATCH_SECONDS)), folder / f"{number}.rpl")

    def rate(count: int) -> float:
        cost = run(bench.reprise, "verify", folder, "--jobs", count, "--json")
        if len(cost.json()["files"]) != files:
            raise Unmeasured("verify skipped some files")
        return files / cost.wall

    two, one = bench.median_turn(lambda: rate(2), lambda: rate(1), runs=5)
    yield Figure("`verify --jobs 2` on a folder", two, "files/s", one, "one job", at_least=1.8)


def length(bench: Workbench) -> Iterator[Figure]:
    """a match ten times as long: verifying, size and seeking"""
    seconds = bench.scaled(MATCH_SECONDS)
    replays = bench.replay(8, 10 * seconds), bench.replay(8, seconds)
    work, usual = f"Replay of {seconds // 6} minutes", f"{seconds // 60} minutes"

    long, short = bench.median_turn(
        lambda: run(bench.reprise, "verify", replays[0]).cpu,
        lambda: run(bench.reprise, "verify", replays[1]).cpu,
        runs=5,
    )
    yield Figure(f"{work}: CPU to verify", long, "s", short, usual, 11)
    long, short = (bench.peak_memory(bench.reprise, "verify", replay) for replay in replays)
    yield Figure(f"{work}: peak memory to verify", long, "B", short, usual, 1.5)
    long, short = (replay.stat().st_size for replay in replays)
    yield Figure(f"{work}: size", long, "B", short, usual, 11)

    def seek(tick: int) -> float:
        return run(bench.reprise, "state", replays[0], "--tick", tick, "--json").wall

    # Keyframes are 600 ticks apart, and these ticks lie just before one.
    ticks = [600 * (seconds * tenths // 10) - 2 for tenths in (1, 5, 10)]
    slowest = max(bench.medians(*(functools.partial(seek, tick) for tick in ticks)))
    yield Figure(f"{work}: `state` at a tick, whole process", slowest, "s", at_most=0.02)
