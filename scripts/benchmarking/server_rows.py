"""The rows that put a server under load, on loopback."""

import http.client
import json
import math
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from shlex import quote
from typing import Any

from benchmarking.figures import Figure
from benchmarking.workbench import (
    ENDLESS,
    ROOT,
    Background,
    Unmeasured,
    Workbench,
    background,
    installed,
    run,
)

CLIENTS = 200
SETTLING_SECONDS = 5  # past arena's warm-up, and Node's compiling
LATENESS = "reprise_tick_lateness_seconds"

Counts = dict[str, float]


@dataclass
class Load:
    """What a server did in a steady stretch."""

    clients: int
    rates: Counts  # how fast each count rose, a second
    peak_memory: int
    bots: list[dict[str, Any]] = field(default_factory=list)  # the reports of `reprise bot`

    def total(self, count: str) -> float:
        return float(sum(report[count] for report in self.bots))

    def each(self, count: str) -> float:
        return self.rates[count] / self.clients

    def check(self, name: str) -> "Load":
        """A server that is given less to do would look cheap."""
        inputs, states = self.each("inputs"), self.each("states")
        if inputs < 57 or states < 18:
            raise Unmeasured(
                f"{name} handled {inputs:.1f} inputs and {states:.1f} states a client-second,"
                " and not 60 and 20. Is the machine busy?"
            )
        return self


def watch(bench: Workbench, server: Background, clients: int, count: Callable[[], Counts]) -> Load:
    time.sleep(SETTLING_SECONDS)
    before = {**count(), "cpu": server.cpu(), "wall": time.perf_counter()}
    time.sleep(bench.scaled(10))  # one keyframe to each match
    after = {"cpu": server.cpu(), **count(), "wall": time.perf_counter()}
    seconds = after["wall"] - before["wall"]
    rates = {name: (after[name] - before.get(name, 0)) / seconds for name in after}
    return Load(clients, rates, server.peak_memory())


def baseline_load(bench: Workbench, serve: list[object], play: list[object]) -> Load:
    with background(*serve) as server, background(*play, server.line().strip()) as clients:
        clients.line("\n")  # it answers once all have joined
        return watch(bench, server, CLIENTS, lambda: dict(json.loads(clients.line("\n"))))


def floor_load(bench: Workbench, transport: str) -> Load:
    program = bench.program("socket_baseline")
    serve, play = ([program, role, transport, CLIENTS] for role in ("serve", "play"))
    return baseline_load(bench, serve, play).check(f"the {transport} floor")


def colyseus_load(bench: Workbench) -> Load:
    folder, node = bench.colyseus(), installed("node")
    os.environ["NODE_ENV"] = "production"
    serve: list[object] = [node, folder / "serve.mjs"]
    return baseline_load(bench, serve, [node, folder / "play.mjs", CLIENTS]).check("Colyseus")


def fetch(address: str, path: str) -> str:
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", path)
    text = connection.getresponse().read().decode()
    connection.close()
    return text


def server_counts(address: str) -> Counts:
    lines = (line for line in fetch(address, "/metrics").splitlines() if line[0] != "#")
    counts = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}
    counts["inputs"] = counts["reprise_input_frames_total"]
    counts["states"] = counts["reprise_snapshots_total"]
    counts["bytes_down"] = counts["reprise_sent_bytes_total"]
    for match in json.loads(fetch(address, "/api/matches"))["matches"]:
        counts[f"ticks of {match['id']}"] = match["ticks"]
    return counts


@contextmanager
def serving(
    bench: Workbench, *options: object, listen: str = "127.0.0.1:0"
) -> Iterator[tuple[Background, Any]]:
    """Gives the server and its `ready` event. Its other events go to a file, as a service's do."""
    events = bench.scratch / "events"
    events.write_text("")
    ports = ("--listen", listen, "--http", "127.0.0.1:0")
    limits = () if "--game" in options else ENDLESS
    serve = (bench.reprise, "serve", *ports, *limits, "--seed", 0, *options)
    redirect = ("sh", "-c", f'exec "$@" --json --log-level warning > {quote(str(events))}', "sh")
    with background(*redirect, *serve) as server:
        while "\n" not in events.read_text():
            if server.process.poll() is not None:
                raise Unmeasured("the server did not start")
            time.sleep(0.01)
        yield server, json.loads(events.read_text().splitlines()[0])


def reprise_load(bench: Workbench, clients: int, transport: str) -> Load:
    replays = bench.scratch / "replays"
    with serving(bench, "--record", replays, "--threads", 1) as (server, ready):
        # One process polls its bots in turn, which would add to the delay that they measure.
        swarms = math.ceil(clients / 500)
        bot = (bench.reprise, "bot", "--connect", ready["listen"], "--count", clients // swarms)
        options = ("--brain", "wander", "--json", *(["--udp"] if transport == "udp" else []))
        with ExitStack() as stack:
            bots = [
                stack.enter_context(background(*bot, *options, "--seed", 1000 * swarm))
                for swarm in range(swarms)
            ]
            load = watch(bench, server, clients, lambda: server_counts(ready["http"]))
            load.bots = [json.loads(swarm.stop()) for swarm in bots]
        message_bytes = server_counts(ready["http"])["bytes_down"]
        server.stop()
    if load.total("joined") != clients or load.total("failed"):
        raise Unmeasured(f"of {clients} bots, not all played to the end: {load.bots}")
    run(bench.reprise, "verify", replays)
    shutil.rmtree(replays)
    # The server counts messages. What the bots got beyond those is the transport's own.
    wrapping = max(load.total("bytes_down") - message_bytes, 0) / load.total("bot_seconds")
    load.rates["bytes_down"] += wrapping * clients
    load.rates["bytes_up"] = load.total("bytes_up") / load.total("bot_seconds") * clients
    return load


def median_loads(bench: Workbench, *measures: Callable[[], Load]) -> list[Load]:
    """Of each server, its median run by CPU."""
    return [
        sorted(loads, key=lambda load: load.rates["cpu"])[len(loads) // 2]
        for loads in bench.samples(*measures, runs=3)
    ]


def hosting(bench: Workbench) -> Iterator[Figure]:
    """200 clients on TCP and UDP, beside bare sockets and Colyseus"""
    tcp_floor, tcp, colyseus, udp, udp_floor = median_loads(
        bench,
        lambda: floor_load(bench, "tcp"),
        lambda: reprise_load(bench, CLIENTS, "tcp").check("Reprise"),
        lambda: colyseus_load(bench),
        lambda: reprise_load(bench, CLIENTS, "udp").check("Reprise"),
        lambda: floor_load(bench, "udp"),
    )
    loads, floors = {"tcp": tcp, "udp": udp}, {"tcp": tcp_floor, "udp": udp_floor}
    work = {name: f"`serve`, {CLIENTS} clients on {name.upper()}" for name in loads}
    for name, most in (("tcp", 1.5), ("udp", 2.25)):
        cpu, floor = loads[name].each("cpu"), floors[name].each("cpu")
        yield Figure(f"{work[name]}: CPU a client-second", cpu, "s", floor, "bare sockets", most)
        down = loads[name].each("bytes_down")
        yield Figure(f"{work[name]}: down to each", down, "B/s", at_most=1500)
        yield Figure(f"{work[name]}: up from each", loads[name].each("bytes_up"), "B/s")

    for name, most in (("tcp", 1 / 4), ("udp", 1 / 5)):
        label = f"Server CPU for a client-second on {name.upper()}"
        cpu, theirs = loads[name].each("cpu"), colyseus.each("cpu")
        title = f"{work[name]}: CPU a client-second"
        yield Figure(title, cpu, "s", theirs, "Colyseus", most, chart_label=label)
    title, label = f"`serve`, {CLIENTS} clients", f"Peak memory with {CLIENTS} clients"
    memory = max(load.peak_memory for load in loads.values())
    theirs = colyseus.peak_memory
    yield Figure(f"{title}: peak memory", memory, "B", theirs, "Colyseus", 1 / 3, chart_label=label)
    down, theirs = loads["tcp"].each("bytes_down"), colyseus.each("bytes_down")
    yield Figure(f"{work['tcp']}: down to each", down, "B/s", theirs, "Colyseus")


def lateness_bound(load: Load, share: float) -> float:
    """The edge of the histogram's first bucket that holds so large a share of the ticks."""
    return min(
        float(name.split('"')[1])
        for name, rate in load.rates.items()
        if name.startswith(f"{LATENESS}_bucket") and rate >= share * load.rates[f"{LATENESS}_count"]
    )


def thousand(bench: Workbench) -> Iterator[Figure]:
    """1,000 clients on one server thread"""
    load, work = reprise_load(bench, 1000, "tcp").check("Reprise"), "`serve`, 1,000 clients on TCP"
    slowest = min(rate for name, rate in load.rates.items() if name.startswith("ticks of"))
    # The window's ends fall between ticks, and the list of matches is a moment old.
    yield Figure(f"{work}: slowest match", slowest, "Hz", at_least=59.5)
    yield Figure(f"{work}: share of one core", 100 * load.rates["cpu"], "%")
    yield Figure(f"{work}: p99 tick lateness, at most", lateness_bound(load, 0.99), "s")
    for percentile, most in (("p50", 0.07), ("p99", 0.11)):
        delay = max(report["input_delay_ms"][percentile] for report in load.bots) / 1000
        yield Figure(f"{work}: {percentile} from input to snapshot", delay, "s", at_most=most)


def matches(bench: Workbench) -> Iterator[Figure]:
    """ten times as many matches"""
    # No more than two slow cores can carry, with the bots on them too.
    many, few = (reprise_load(bench, 8 * count, "tcp").check("Reprise") for count in (120, 12))
    work, usual = f"`serve`, {many.clients // 8} matches", f"{few.clients // 8} matches"
    yield Figure(f"{work}: CPU a second", many.rates["cpu"], "s", few.rates["cpu"], usual, 11)
    yield Figure(f"{work}: peak memory", many.peak_memory, "B", few.peak_memory, usual, 10)


def restart(bench: Workbench) -> Iterator[Figure]:
    """the pause that 200 clients see when a worker dies, and when the server is replaced"""
    options = ("--record", bench.scratch / "restarted", "--resume")
    age = bench.scaled(60)

    def until_all_are_back(since: float) -> float:
        while (bench.scratch / "events").read_text().count('"reconnected"') < CLIENTS:
            if time.perf_counter() > since + 30:
                raise Unmeasured("not every client came back")
            time.sleep(0.005)
        return time.perf_counter() - since

    with serving(bench, *options) as (old, ready):
        bots = (bench.reprise, "bot", "--connect", ready["listen"], "--count", CLIENTS // 2)
        quietly = ("--brain", "wander", "--log-level", "off")
        with background(*bots, *quietly), background(*bots, *quietly, "--udp"):
            time.sleep(age)
            os.kill(old.children()[0], signal.SIGKILL)
            after_death = until_all_are_back(time.perf_counter())
            time.sleep(1)
            suspended_at = time.perf_counter()
            old.process.send_signal(signal.SIGUSR1)
            old.process.wait()
            with serving(bench, *options, listen=ready["listen"]):
                after_patch = until_all_are_back(suspended_at)
    work = f"`serve`, {CLIENTS} clients in matches {age} s old: all are back"
    yield Figure(f"{work} after a crash", after_death, "s", at_most=2)
    yield Figure(f"{work} on a new server", after_patch, "s", at_most=1)


def steps(bench: Workbench) -> Iterator[Figure]:
    """steps a second for two bots: built in, a Python program, and over loopback"""
    ticks = bench.scaled(30_000)
    python = f"exec:{quote(sys.executable)} {quote(str(ROOT / 'scripts/bots/hunter.py'))}"

    def local(brain: str, count: int) -> float:
        brains = ("--brain", brain, "--brain", "wander")
        cost = run(bench.reprise, "run", *brains, *ENDLESS, "--ticks", count, "--json")
        return float(cost.json()["ticks"] / cost.wall)

    def loopback() -> float:
        with serving(bench, "--step", "--players", 2, "--ticks", ticks) as (_, ready):
            bot = (bench.reprise, "bot", "--connect", ready["listen"], "--json", "--brain")
            with background(*bot, "wander"):
                cost = run(*bot, "chase")
        return float(cost.json()["ticks"] / cost.wall)

    built_in, program, networked = bench.medians(
        lambda: local("chase", 10 * ticks), lambda: local(python, ticks // 5), loopback, runs=3
    )
    yield Figure("`run`, `chase` and `wander`", built_in, "steps/s")
    yield Figure("`run`, a Python `exec` bot and `wander`", program, "steps/s")
    yield Figure("`serve --step`, `chase` and `wander`", networked, "steps/s", at_least=10_000)
