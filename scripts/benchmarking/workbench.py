"""Builds the programs, runs them, and measures what they cost."""

import functools
import json
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BASELINES = ROOT / "tests" / "benchmarks" / "baselines"
# A match ends when the benchmark says so.
ENDLESS = ("--set", "score_limit=0", "--set", "time_limit=0")

Sample = TypeVar("Sample")


class Unmeasured(Exception):
    """A row cannot be measured, or a program did not do the work that it was measured for."""


@dataclass
class Cost:
    cpu: float  # seconds, in the program and its children
    wall: float
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


def run(*words: object, folder: Path | None = None) -> Cost:
    command = [str(word) for word in words]
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise Unmeasured(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(cpu, wall, done.stdout)


class Background:
    """A program that runs beside the benchmark, and is asked things a line at a time."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def line(self, question: str = "") -> str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(question)
        self.process.stdin.flush()
        if not (line := self.process.stdout.readline()):
            raise Unmeasured(f"{self.process.args!r} ended early")
        return line

    def children(self) -> list[int]:
        own = self.process.pid
        return [int(word) for word in Path(f"/proc/{own}/task/{own}/children").read_text().split()]

    def cpu(self) -> float:
        """With its children's. These are the clocks that clock_getcpuclockid names on Linux."""
        return sum(
            time.clock_gettime(~pid << 3 | 2) for pid in (self.process.pid, *self.children())
        )

    def peak_memory(self) -> int:
        """With its children's. The files that it maps, such as its code, are theirs too."""

        def status(pid: int, name: str) -> int:
            return 1024 * int(Path(f"/proc/{pid}/status").read_text().split(name)[1].split()[0])

        own, children = self.process.pid, self.children()
        shared = status(own, "RssFile:") if children else 0
        return sum(status(pid, "VmHWM:") for pid in (own, *children)) - shared

    def stop(self) -> str:
        """Gives the rest of its output."""
        self.process.terminate()
        return self.process.communicate(timeout=60)[0]


@contextmanager
def background(*words: object) -> Iterator[Background]:
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, words)), stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield Background(process)
        finally:
            process.kill()


def installed(program: str) -> str:
    if path := shutil.which(program):
        return path
    raise Unmeasured(f"this needs `{program}`; see `scripts/setup bench`")


@dataclass(frozen=True)
class Workbench:
    build: Path
    scratch: Path
    quick: bool

    @property
    def reprise(self) -> Path:
        return self.build / "reprise"

    def scaled(self, full: int) -> int:
        """An amount of work, which is less in a quick run."""
        return max(full // 5, 1) if self.quick else full

    def samples(self, *measures: Callable[[], Sample], runs: int) -> list[tuple[Sample, ...]]:
        """The measures take turns, so that a slow spell of the machine hits them alike."""
        turns = [[measure() for measure in measures] for _ in range(1 if self.quick else runs)]
        return list(zip(*turns))

    def medians(self, *measures: Callable[[], float], runs: int = 5) -> list[float]:
        return [statistics.median(samples) for samples in self.samples(*measures, runs=runs)]

    def median_turn(self, *measures: Callable[[], float], runs: int) -> tuple[float, ...]:
        """The turn with the median ratio of the first measure to the second.

        Separate medians could set one measure's slow spell against the other's fast one.
        """
        turns: list[tuple[float, ...]] = list(zip(*self.samples(*measures, runs=runs)))
        turns.sort(key=lambda turn: turn[0] / turn[1])
        return turns[len(turns) // 2]

    def peak_memory(self, *words: object) -> int:
        # What the kernel tells Python of a child includes the Python that it was forked from.
        report = self.scratch / "peak"
        run(installed("time"), "--format=%M", f"--output={report}", *words)
        return int(report.read_text()) * 1024

    def program(self, name: str) -> Path:
        if not (path := self.build / name).exists():
            raise Unmeasured(f"{path} has not been built")
        return path

    @functools.cache
    def colyseus(self) -> Path:
        folder = self.build / "colyseus"
        shutil.copytree(BASELINES / "colyseus", folder, dirs_exist_ok=True)
        run(installed("npm"), "install", "--ignore-scripts", "--no-audit", folder=folder)
        return folder

    def synthetic_input(self, players: int, seconds: int, *more: str) -> str:
        program = BASELINES / "synthetic_input.py"
        return run(
            sys.executable, program, f"--players={players}", f"--seconds={seconds}", *more
        ).output

    @functools.cache
    def replay(self, players: int, seconds: int) -> Path:
        """An arena match played from synthetic input."""
        script = self.scratch / f"{players}-players-{seconds}-s.txt"
        script.write_text(self.synthetic_input(players, seconds))
        replay = script.with_suffix(".rpl")
        settings = (*ENDLESS, "--set", f"seats={players}")
        played = run(self.reprise, "run", "--script", script, "--out", replay, *settings, "--json")
        if played.json()["ticks"] != seconds * 60:
            raise Unmeasured(f"{script.name} ended after {played.json()['ticks']} ticks")
        return replay
