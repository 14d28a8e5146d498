#!/usr/bin/env python3
"""Joins a Reprise server over TCP, hunts the nearest player, and prints what it saw last as JSON.

It is written from docs/protocol.md, and needs only `flatc` and the flatbuffers package.
"""

import argparse
import importlib
import json
import math
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from replica import Events, Reader, Replica

SCHEMAS = Path(__file__).resolve().parents[2] / "schema"
NO_SEAT = 65535

Event = tuple[int, int, int, int]  # the members of an InputEvent: target, x, y, verb


def load_generated_code() -> Any:
    """A module for each type in the schemas, and the runtime's Builder."""
    with tempfile.TemporaryDirectory() as folder:
        schemas = [SCHEMAS / "wire.fbs", SCHEMAS / "common.fbs"]
        subprocess.run(["flatc", "--python", "-o", folder, *schemas], check=True)
        sys.path.insert(0, folder)
        names = [path.stem for path in Path(folder, "reprise", "fb").glob("[A-Z]*.py")]
        modules = {name: importlib.import_module(f"reprise.fb.{name}") for name in names}
    return SimpleNamespace(Builder=importlib.import_module("flatbuffers").Builder, **modules)


class Client:
    def __init__(self, fb: Any, options: argparse.Namespace) -> None:
        self.fb = fb
        host, _, port = options.connect.rpartition(":")
        self.socket = socket.create_connection((host.strip("[]"), int(port)), timeout=10)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(None)  # a step-mode match may wait long for its players
        self.stream = self.socket.makefile("rb")
        self.tick = -1
        self.sequence = 0
        self.finished = False
        self.receipted = 0
        self.chat: list[dict[str, Any]] = []

        self.send("Hello", lambda builder: self.hello(builder, options))
        welcome = self.body(self.receive(), "Welcome")
        self.seat: int = welcome.Seats(0).Seat()
        self.epoch: int = welcome.Epoch()
        self.commands: int = welcome.Seats(0).Commands()
        if (options.command or options.send or options.say) and not welcome.Messages():
            raise ValueError("this server is too old for numbered commands and chat")
        bindings = welcome.Bindings()
        self.controls = [bindings.Controls(i).decode() for i in range(bindings.ControlsLength())]
        kinds = {number: name for name, number in vars(fb.Kind.Kind).items() if name[0] != "_"}
        self.replica = Replica(welcome.Description(), kinds)
        self.events = Events(welcome.Description(), kinds, welcome.EventsFrom())

    def hello(self, builder: Any, options: argparse.Namespace) -> Any:
        request, hello = self.fb.SeatRequest, self.fb.Hello
        name, match, token = map(builder.CreateString, (options.name, options.match, options.token))
        request.SeatRequestStart(builder)
        request.SeatRequestAddName(builder, name)
        request.SeatRequestAddSeat(builder, options.seat)
        seat = request.SeatRequestEnd(builder)
        hello.HelloStartSeatsVector(builder, 1)
        builder.PrependUOffsetTRelative(seat)
        seats = builder.EndVector()
        self.fb.Listening.ListeningStart(builder)
        listening = self.fb.Listening.ListeningEnd(builder)
        hello.HelloStart(builder)
        hello.HelloAddListening(builder, listening)
        hello.HelloAddProtocol(builder, 1)
        hello.HelloAddMatchName(builder, match)
        hello.HelloAddToken(builder, token)
        hello.HelloAddSeats(builder, seats)
        return hello.HelloEnd(builder)

    def actions(self, builder: Any, events: list[Event]) -> Any:
        actions = self.fb.Actions
        actions.ActionsStartEventsVector(builder, len(events))
        for event in reversed(events):
            self.fb.InputEvent.CreateInputEvent(builder, *event)
        packed_events = builder.EndVector()
        self.sequence += 1
        actions.ActionsStartFramesVector(builder, 1)
        self.fb.Frame.CreateFrame(builder, self.sequence, 0, self.seat, len(events))  # 0: at once
        frames = builder.EndVector()
        actions.ActionsStart(builder)
        actions.ActionsAddEpoch(builder, self.epoch)
        actions.ActionsAddFrames(builder, frames)
        actions.ActionsAddEvents(builder, packed_events)
        return actions.ActionsEnd(builder)

    def send_text(self, kind: str, text: str, **fields: int) -> None:
        """Sends a Command or a Chat from our seat."""

        def build(builder: Any) -> Any:
            table, packed = getattr(self.fb, kind), builder.CreateString(text)
            getattr(table, f"{kind}Start")(builder)
            for name, value in dict(fields, Seat=self.seat, Text=packed).items():
                getattr(table, f"{kind}Add{name}")(builder, value)
            return getattr(table, f"{kind}End")(builder)

        self.send(kind, build)

    def command(self, text: str, typed: bool) -> None:
        """We never reconnect, so we need not keep it until its Receipt."""
        self.commands += 1
        self.send_text("Command", text, Typed=typed, Sequence=self.commands)

    def send(self, kind: str, build: Callable[[Any], Any]) -> None:
        builder, message = self.fb.Builder(256), self.fb.ClientMessage
        body = build(builder)
        message.ClientMessageStart(builder)
        message.ClientMessageAddBodyType(builder, getattr(self.fb.ClientBody.ClientBody, kind))
        message.ClientMessageAddBody(builder, body)
        builder.FinishSizePrefixed(message.ClientMessageEnd(builder))
        try:
            self.socket.sendall(builder.Output())
        except ConnectionError:
            pass  # what is still to be read says why

    def receive(self) -> Any:
        size = int.from_bytes(self.stream.read(4), "little")
        data = self.stream.read(size)
        if not data or len(data) < size:
            raise ConnectionError("the server closed the connection")
        message = self.fb.ServerMessage.ServerMessage.GetRootAs(data, 0)
        if goodbye := self.body(message, "Goodbye"):
            raise ConnectionError(goodbye.Reason().decode())
        return message

    def body(self, message: Any, kind: str) -> Any:
        """None unless the message is of this kind."""
        if message.BodyType() != getattr(self.fb.ServerBody.ServerBody, kind):
            return None
        table = getattr(getattr(self.fb, kind), kind)()
        table.Init(message.Body().Bytes, message.Body().Pos)
        return table

    def listen(self) -> Any:
        """The next message, once any events, receipt or chat in it have been noted."""
        message = self.receive()
        if size := message.EventsLength():
            self.events.apply(Reader(bytes(map(message.Events, range(size)))))
        elif receipt := self.body(message, "Receipt"):
            self.receipted = receipt.Commands()
        elif said := self.body(message, "Said"):
            line = {"name": said.Name(), "text": said.Text(), "refusal": said.Refusal()}
            self.chat.append({key: text.decode() for key, text in line.items() if text})
        return message

    def next_snapshot(self) -> bool:
        """False once the match has ended."""
        while not (message := self.listen()).SnapshotLength():
            if result := self.body(message, "Result"):
                self.finished = result.Result().Finished()
                return False
        payload = Reader(bytes(map(message.Snapshot, range(message.SnapshotLength()))))
        self.tick, baseline_age = payload.varint(), payload.varint()
        for _ in range(2 * payload.varint()):  # how far each of our seats' frames have come
            payload.varint()
        self.replica.apply(payload, baseline_age != 0)
        return True

    def players(self) -> list[dict[str, Any]]:
        controllers, places = self.replica.rows("Controller"), self.replica.rows("Transform")
        players = []
        for key, state in sorted(self.replica.rows("PlayerState").items()):
            seat, place = controllers[key]["seat"], places.get(controllers[key]["pawn"])
            players.append(
                {
                    "seat": None if seat == NO_SEAT else seat,
                    "name": state["name"],
                    "score": state["score"],
                    "position": place and [place[f"position.{axis}"] for axis in "xyz"],
                }
            )
        return players

    def hunt(self) -> list[Event]:
        verb = self.fb.Verb.Verb
        alive = [player for player in self.players() if player["position"]]
        mine = [player["position"] for player in alive if player["seat"] == self.seat]
        others = [player["position"] for player in alive if player["seat"] != self.seat]
        events = [(self.controls.index(key), 0, 0, verb.Down) for key in ("KeyW", "Mouse0")]
        if mine and others:
            x, _, z = min(others, key=lambda position: math.dist(position, mine[0]))
            turns = math.atan2(mine[0][0] - x, mine[0][2] - z) / math.tau
            events.append((0, min(round(turns * 65536), 32767), 0, verb.Aim))
        return events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connect", required=True, metavar="HOST:PORT")
    parser.add_argument("--name", default="python")
    parser.add_argument("--match", default="")
    parser.add_argument("--token", default="")
    parser.add_argument("--seat", type=int, default=NO_SEAT)
    parser.add_argument("--command", action="append", default=[], help="a line for the game mode")
    parser.add_argument("--send", action="append", default=[], help="a typed command, as text")
    parser.add_argument("--say", action="append", default=[], help="a line of chat")
    options = parser.parse_args()
    try:
        client = Client(load_generated_code(), options)
        for text in options.command:
            client.command(text, typed=False)
        for text in options.send:
            client.command(text, typed=True)
        for text in options.say:
            client.send_text("Chat", text)
        while client.next_snapshot():
            client.send("Actions", lambda builder: client.actions(builder, client.hunt()))
    except ImportError as error:
        sys.exit(f"error: {error}; on Debian, install python3-flatbuffers and use /usr/bin/python3")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    seen = {"tick": client.tick, "seat": client.seat, "finished": client.finished}
    told = {"events": client.events.heard, "receipted": client.receipted, "chat": client.chat}
    print(json.dumps({**seen, "players": client.players(), **told}))


if __name__ == "__main__":
    main()
