// Usage: node play.mjs CLIENTS PORT. The clients take turns to send, evenly through each tick.
// It prints their totals for each line that it reads, until its input ends.
import { createInterface } from "node:readline";

// Node's own WebSocket hides the socket whose bytes we count. Without it, the SDK uses `ws`.
delete globalThis.WebSocket;
const { Client } = await import("@colyseus/sdk");

const count = Number(process.argv[2]);
const lobby = new Client(`ws://127.0.0.1:${process.argv[3]}`);
const totals = { inputs: 0, states: 0 };
const upTo = (most) => Math.floor(Math.random() * (most + 1));

class Player {
  intent = { x: 1, y: -1, yaw: upTo(65535) };

  constructor(room) {
    this.room = room;
    this.socket = room.connection.transport.ws._socket;
    room.onStateChange(() => (totals.states += 1));
  }

  // Three changes of direction a second, and a mouse that moves on three ticks in five.
  send() {
    if (upTo(19) === 0) {
      this.intent.x = upTo(2) - 1;
      this.intent.y = upTo(2) - 1;
    }
    if (upTo(4) < 3) {
      this.intent.yaw = (this.intent.yaw + 1 + upTo(199)) % 65536;
    }
    this.room.send("i", this.intent);
    totals.inputs += 1;
  }
}

const players = [];
while (players.length < count) {
  players.push(new Player(await lobby.joinOrCreate("match")));
}

const millisecondsApart = 1000 / 60 / count;
let due = performance.now();
setInterval(() => {
  const now = performance.now();
  // Time lost in a stall is not made up, and shows as fewer inputs.
  for (due = Math.max(due, now - 50); due < now; due += millisecondsApart) {
    players[totals.inputs % count].send();
  }
}, 1);

for await (const _ of createInterface({ input: process.stdin })) {
  const bytes = players.reduce((sum, player) => sum + player.socket.bytesRead, 0);
  console.log(JSON.stringify({ ...totals, bytes_down: bytes }));
}
process.exit();
