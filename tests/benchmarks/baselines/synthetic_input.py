#!/usr/bin/env python3
"""Prints an input script for `arena` that is shaped like people's play.

Each player presses or lifts a key three times a second, and moves the mouse in strokes of 0.3 s
with rests of 0.2 s, all on average.
"""

import argparse
import ctypes
import ctypes.util
import random
import sys
from dataclasses import dataclass

TICK_RATE = 60
DEGREES_PER_STEP = 360 / 65536

# Where a key lies among the ten numbers of a packed input, and what holding it adds there.
KEYS = {
    "KeyW": (0, 1),
    "KeyS": (0, -1),
    "KeyD": (3, 1),
    "KeyA": (3, -1),
    "Space": (4, 1),
    "Mouse0": (5, 1),
}


@dataclass
class Move:
    """What one player did on one tick. The turn is in steps of an angle."""

    key: str | None
    down: bool
    yaw: int
    pitch: int


class Player:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.held: set[str] = set()
        self.in_stroke = False
        self.yaw_speed = self.pitch_speed = 0.0
        self.pitch = 0

    def once_in(self, seconds: float) -> bool:
        return self.random.random() * seconds * TICK_RATE < 1

    def move(self) -> Move | None:
        key = self.random.choice(list(KEYS)) if self.once_in(1 / 3) else None
        if key:
            self.held ^= {key}
        self.in_stroke ^= self.once_in(0.3 if self.in_stroke else 0.2)
        # The hand has inertia, and the gaze is drawn back to the horizon.
        self.yaw_speed += self.random.gauss(-self.yaw_speed / 10, 26)
        self.pitch_speed += self.random.gauss(-self.pitch_speed / 10 - self.pitch / 2000, 8)
        yaw, pitch = round(self.yaw_speed), round(self.pitch_speed)
        if not self.in_stroke:
            yaw = pitch = 0
        self.pitch += pitch
        return Move(key, key in self.held, yaw, pitch) if key or yaw or pitch else None


def packed_number(number: int) -> bytes:
    """Six bits and a sign, then seven bits a byte; the top bit says that more follow."""
    magnitude = max(number, ~number)
    groups = [(magnitude & 0x3F) | (0x40 if number < 0 else 0)]
    groups += [magnitude >> shift & 0x7F for shift in range(6, magnitude.bit_length(), 7)]
    return bytes(group | 0x80 for group in groups[:-1]) + bytes(groups[-1:])


def packed_tick(players: list[Player]) -> bytes:
    """A tag for the tick, then a tag, a seat and ten differences for each player who moved."""
    numbers = [-2, 0]
    for seat, player in enumerate(players):
        if move := player.move():
            differences = [0, move.yaw, move.pitch] + [0] * 7
            if move.key:
                place, value = KEYS[move.key]
                differences[place] = value if move.down else -value
            numbers += [-5, seat, *differences]
    return b"".join(packed_number(number) for number in numbers)


def packed_size(players: list[Player], seconds: int) -> int:
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    size = ctypes.c_size_t
    zstd.ZSTD_compress.argtypes = [ctypes.c_char_p, size, ctypes.c_char_p, size, ctypes.c_int]
    total = 0
    for _ in range(seconds):
        chunk = b"".join(packed_tick(players) for _ in range(TICK_RATE))
        room = ctypes.create_string_buffer(2 * len(chunk) + 64)
        total += zstd.ZSTD_compress(room, len(room), chunk, len(chunk), 3)
    return total


def write_script(players: list[Player], seconds: int) -> None:
    write = sys.stdout.write
    for seat in range(len(players)):
        write(f"0 {seat} join player-{seat}\n")
    for tick in range(seconds * TICK_RATE):
        for seat, move in enumerate(player.move() for player in players):
            if move and move.key:
                write(f"{tick} {seat} {'down' if move.down else 'up'} {move.key}\n")
            if move and (move.yaw or move.pitch):
                yaw, pitch = move.yaw * DEGREES_PER_STEP, move.pitch * DEGREES_PER_STEP
                write(f"{tick} {seat} look {yaw:.4f} {pitch:.4f}\n")
    write(f"{seconds * TICK_RATE - 1} - end\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=8)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--packed-size",
        action="store_true",
        help="print how many bytes the input alone takes as varint differences, in the manner of"
        " DDNet's teehistorian, with each second compressed by zstd",
    )
    options = parser.parse_args()
    players = [Player(f"{options.seed} {seat}") for seat in range(options.players)]
    if options.packed_size:
        print(packed_size(players, options.seconds))
    else:
        write_script(players, options.seconds)


if __name__ == "__main__":
    main()
