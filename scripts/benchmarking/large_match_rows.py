"""The rows that host one match that is large, or long."""

import math
import select
import socket
import struct
import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarking.figures import Figure
from benchmarking.server_rows import server_counts, serving, watch
from benchmarking.workbench import Unmeasured, Workbench, background


def snapshot_cost(bench: Workbench, seats: int) -> float:
    """All of the server's CPU time, for each snapshot that it sends."""
    field = ("--set", f"seats={seats}", "--set", f"size={round(8 * math.sqrt(seats))}")
    with serving(bench, *field, "--record", bench.scratch / "seats") as (server, ready):
        with background(bench.reprise, "bot", "--connect", ready["listen"], "--count", seats):
            load = watch(bench, server, seats, lambda: server_counts(ready["http"]))
    return load.check("Reprise").rates["cpu"] / load.rates["states"]


def seats(bench: Workbench) -> Iterator[Figure]:
    """a snapshot in a match of 256 seats, beside one of 64"""
    many, few = bench.median_turn(
        lambda: snapshot_cost(bench, 256), lambda: snapshot_cost(bench, 64), runs=3
    )
    yield Figure("`serve`, 256 seats: CPU a snapshot", many, "s", few, "64 seats", 2.5)


def client_message(body: int, first_field: int | None = None) -> bytes:
    """A ClientMessage whose body has no field, or one number."""
    root = struct.pack("<I4HiII", 12, 8, 12, 4, 8, 8, body, 12)
    table = struct.pack("<4HiI", 6, 8, 0 if first_field is None else 4, 0, 8, first_field or 0)
    return struct.pack("<I", len(root + table)) + root + table


def watch_until_quiet(address: str, spectators: int) -> None:
    """Until they are sent next to nothing for half a second."""
    hello, ping = client_message(1, first_field=1), client_message(5)
    host, port = address.rsplit(":", 1)
    with ExitStack() as stack:
        links = [
            stack.enter_context(socket.create_connection((host, int(port))))
            for _ in range(spectators)
        ]
        for message in (hello, *[ping] * 120):
            for link in links:
                link.sendall(message)
            received, end = 0, time.monotonic() + 0.5
            while (left := end - time.monotonic()) > 0:
                for link in select.select(links, [], [], left)[0]:
                    if not (more := link.recv(1 << 16)):
                        raise Unmeasured("the server dropped a spectator")
                    received += len(more)
            if received < 1000 * spectators and message is ping:
                return
    raise Unmeasured("the level was not sent in a minute")


def streaming_cost(bench: Workbench, boxes: int) -> float:
    """The server's CPU time until eight spectators have every box."""
    side = math.isqrt(boxes)
    box = '[[actor]]\nclass = "Box"\nCollider.shape.core = [1, 0.5, 1]\nTransform.position = {}\n'
    places = ([2 * (at % side) - side, 0, 2 * (at // side) - side] for at in range(boxes))
    level = bench.scratch / "boxes.toml"
    spawn = '[[actor]]\nclass = "SpawnPoint"\nTransform.position = [0, 5, 0]\n'
    level.write_text(spawn + "".join(map(box.format, places)))
    options = ("--start", "yard", "--level", level, "--record", bench.scratch / "boxes")
    with serving(bench, *options) as (server, ready):
        time.sleep(1)
        before = server.cpu()
        watch_until_quiet(ready["listen"], 8)
        return server.cpu() - before


def streaming(bench: Workbench) -> Iterator[Figure]:
    """sending 10,000 boxes to those who join, beside 1,000"""
    many, few = bench.median_turn(
        lambda: streaming_cost(bench, 10_000), lambda: streaming_cost(bench, 1_000), runs=5
    )
    yield Figure("`serve`, 10,000 boxes to 8 spectators: CPU", many, "s", few, "1,000 boxes", 12)


KICKOFF = ("--game", "kickoff", "--set", "time_limit=100000")


def kickoff_load(bench: Workbench, matches: int) -> float:
    """The share of a core that one match takes."""
    with serving(bench, *KICKOFF, "--record", bench.scratch / "cups") as (server, ready):
        players = ("--count", 4 * matches, "--rollback", "--no-fall-back")
        with background(bench.reprise, "bot", "--connect", ready["listen"], *players):
            load = watch(bench, server, 4 * matches, lambda: server_counts(ready["http"]))
    return load.check("Reprise").rates["cpu"] / matches


def memory_after(bench: Workbench, *minutes: int) -> Iterator[float]:
    """Step mode has no clock, so an hour of play takes seconds."""
    steps = ("--step", "--decide-every", 3, "--record", bench.scratch / "cups")
    with serving(bench, *KICKOFF, *steps) as (server, ready):
        with background(bench.reprise, "bot", "--connect", ready["listen"], "--count", 4) as bots:
            for minute in minutes:
                while server_counts(ready["http"])["reprise_ticks_total"] < 3600 * minute:
                    if bots.process.poll() is not None:
                        raise Unmeasured("the bots left early")
                    time.sleep(0.05)
                yield server.peak_memory()
            server.stop()


def kickoff(bench: Workbench) -> Iterator[Figure]:
    """hosting kickoff: matches on a core, and memory over an hour"""
    (share,) = bench.medians(lambda: kickoff_load(bench, 25), runs=3)
    yield Figure("`serve`, `kickoff` for 4 by rollback: on a core", 1 / share, "matches")
    early, late = memory_after(bench, bench.scaled(10), bench.scaled(60))
    work = f"`serve`, {bench.scaled(60)} minutes of `kickoff`: peak memory"
    yield Figure(work, late, "B", early, f"{bench.scaled(10)} minutes", 1.05)
