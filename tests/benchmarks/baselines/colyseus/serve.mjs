// About the least that a Colyseus game can do: rooms of 8 points that move at 60 Hz, with patches
// at 20 Hz. It prints its port, and serves on loopback until it is killed.
import { Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const METRES_A_MILLISECOND = 0.005;
const Pawn = schema({ x: "float32", y: "float32", yaw: "uint16" });
const Field = schema({ pawns: { map: Pawn } });

class Match extends Room {
  #seats = new Map();

  onCreate() {
    this.maxClients = 8;
    this.patchRate = 1000 / 20;
    this.state = new Field();
    this.onMessage("i", ({ sessionId }, intent) => {
      this.#seats.get(sessionId).intent = intent;
    });
    this.setSimulationInterval((elapsed) => this.#move(elapsed * METRES_A_MILLISECOND), 1000 / 60);
  }

  onJoin({ sessionId }) {
    const pawn = new Pawn({ x: 0, y: 0, yaw: 0 });
    this.state.pawns.set(sessionId, pawn);
    this.#seats.set(sessionId, { pawn, intent: { x: 0, y: 0, yaw: 0 } });
  }

  #move(metres) {
    for (const { pawn, intent } of this.#seats.values()) {
      pawn.x += intent.x * metres;
      pawn.y += intent.y * metres;
      pawn.yaw = intent.yaw;
    }
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("match", Match);
await server.listen(0, "127.0.0.1");
console.log(transport.server.address().port);
