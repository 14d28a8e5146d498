import { Farewell } from "@schema/farewell";
import { LocalSeat } from "../input/seat";
import { World } from "../state/world";
import { heldSeats, token } from "./memory";
import { decodeReply, type Reply, type Welcome } from "./replies";
import { type Claim, encodeActions, encodeHello, encodeLeave, encodePing } from "./requests";
import { decodeSnapshot } from "./snapshot";

const milliseconds = {
  /** Input is sent at once, but no more often than this, far below the server's limit. */
  betweenFrames: 8,
  /** Pings also keep the server from taking a held key for a silent client. */
  betweenPings: 250,
  betweenAttempts: 750,
  /** A link that brings nothing for so long is given up, and made again. */
  silence: 6000,
};

/** After these, the seats are still there to take back. */
const passingFarewells = [Farewell.timed_out, Farewell.too_slow];

export type SessionState =
  /** A session is `waiting` from the welcome until a snapshot comes. */
  | { name: "connecting" | "reconnecting" | "waiting" | "joined" }
  /** With no `code`, the server could not be reached or understood. */
  | { name: "refused" | "ended"; code?: Farewell; reason: string };

export interface SessionListener {
  changed(state: SessionState): void;
  /** Comes again after each reconnection. */
  welcomed(welcome: Welcome): void;
  received(world: World): void;
}

/** One stay in a match, over as many connections as it takes. */
export class Session {
  seats: LocalSeat[] = [];
  paused = false;
  /** In milliseconds. */
  roundTrip = 0;

  private state: SessionState = { name: "connecting" };
  private socket?: WebSocket;
  private welcome?: Welcome;
  private world = new World(0, []);
  private claims: Claim[];
  private readonly last = { beat: 0, heard: 0, pinged: 0, flushed: 0, joined: 0 };
  private flushTimer?: number;
  private readonly heartbeat = window.setInterval(() => this.beat(), milliseconds.betweenPings / 2);

  /** One seat for each of `names`, and none to spectate. Seats that this tab held come first. */
  constructor(
    private match: string,
    private readonly names: string[],
    private readonly listener: SessionListener,
  ) {
    const held = heldSeats.get();
    const reclaims = held?.match === match && held.claims.length === names.length;
    this.claims = reclaims ? held.claims : names.map((name) => ({ name }));
    this.connect();
  }

  get joined(): boolean {
    return this.state.name === "joined" || this.state.name === "waiting";
  }

  /** Gives the seats up. */
  leave(): void {
    if (this.joined) {
      for (const { number } of this.seats) this.send(encodeLeave(number));
      heldSeats.set(null);
    }
    this.close();
  }

  private connect(): void {
    const address = new URL("ws", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(address));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.send(encodeHello(this.match, token.get(), this.claims));
    socket.onclose = () => this.lost();
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.last.heard = performance.now();
      try {
        const reply = decodeReply(data);
        if (reply) this.handle(reply);
      } catch (error) {
        this.end(String(error));
      }
      // A hidden tab's timers run late, but its messages do not.
      this.beat();
    };
    this.last.heard = performance.now();
  }

  private handle(reply: Reply): void {
    switch (reply.type) {
      case "welcome":
        return this.enter(reply.welcome);
      case "snapshot":
        return this.advance(reply.bytes);
      case "goodbye":
        return this.dismissed(reply.code, reply.reason);
      case "released":
        return this.seats.find(({ number }) => number === reply.seat)?.holdAgain();
      case "pause":
        this.paused = reply.paused;
        return;
      case "pong":
        this.roundTrip += (performance.now() - reply.stamp - this.roundTrip) / 4;
    }
  }

  private enter(welcome: Welcome): void {
    this.welcome = welcome;
    this.match = welcome.match;
    this.paused = welcome.paused;
    this.world = new World(-1, welcome.layouts);
    this.claims = welcome.seats;
    if (this.claims.length > 0) heldSeats.set({ match: this.match, claims: this.claims });
    this.seats = welcome.seats.map(({ seat, received }, index) => {
      const local =
        this.seats[index] ?? new LocalSeat(seat, welcome.bindings, () => this.flushSoon());
      local.resume(received);
      return local;
    });
    this.listener.welcomed(welcome);
    this.become({ name: "waiting" });
    this.flushSoon();
  }

  private advance(bytes: Uint8Array): void {
    const { world, applied } = decodeSnapshot(bytes, this.world);
    this.world = world;
    this.seats.forEach((seat, index) => seat.confirm(applied[index] ?? 0, world));
    this.listener.received(world);
    if (this.state.name === "waiting") this.become({ name: "joined" });
    if (this.welcome?.stepMode && this.seats.length > 0) {
      // The match waits for our answer, so the page sets a pace that a person can play at.
      const { snapshotInterval, tickRate } = this.welcome;
      this.flushAfter((1000 * snapshotInterval) / tickRate);
    }
  }

  private flushSoon(): void {
    if (this.joined && !this.welcome?.stepMode) this.flushAfter(milliseconds.betweenFrames);
  }

  private flushAfter(gap: number): void {
    const wait = this.last.flushed + gap - performance.now();
    this.flushTimer ??= window.setTimeout(() => this.flush(), wait);
  }

  private flush(): void {
    this.flushTimer = undefined;
    if (!this.joined || !this.welcome) return;
    const { epoch, stepMode } = this.welcome;
    const frames = this.seats.filter((seat) => stepMode || seat.hasNews).map((seat) => seat.seal());
    if (frames.length > 0) this.send(encodeActions(epoch, this.world.tick + 1, frames));
    this.last.flushed = performance.now();
    if (this.seats.some((seat) => seat.hasNews)) this.flushSoon();
  }

  private beat(): void {
    const now = performance.now();
    const { last } = this;
    // If it is the page that has slept, the server gets its full time to answer.
    if (this.socket && now - last.beat > 4 * milliseconds.betweenPings) last.heard = now;
    last.beat = now;
    if (!this.socket) {
      const due = now - last.heard > milliseconds.betweenAttempts;
      if (due && this.state.name === "reconnecting") this.connect();
    } else if (this.joined && now - last.pinged >= milliseconds.betweenPings) {
      last.pinged = now;
      this.send(encodePing(Math.round(now)));
    } else if (now - last.heard > milliseconds.silence) {
      this.lost();
    }
  }

  private dismissed(code: Farewell, reason: string): void {
    if (this.welcome && passingFarewells.includes(code)) return this.lost();
    const stale = code === Farewell.seat_lost || code === Farewell.no_such_match;
    if (this.names.length > 0) heldSeats.set(null);
    if (stale && !this.welcome && this.claims.some(({ secret }) => secret)) {
      this.claims = this.names.map((name) => ({ name }));
      this.hangUp();
      this.connect();
    } else {
      this.end(reason, code);
    }
  }

  private lost(): void {
    this.hangUp();
    const now = (this.last.heard = performance.now());
    if (!this.welcome) return this.end("The server did not answer.");
    if (this.joined) {
      this.last.joined = now;
      this.become({ name: "reconnecting" });
    } else if (now - this.last.joined > this.welcome.graceMilliseconds) {
      this.end("The connection was lost, and the server has not come back.");
    }
  }

  private end(reason: string, code?: Farewell): void {
    this.close();
    this.become({ name: this.welcome ? "ended" : "refused", code, reason });
  }

  private become(state: SessionState): void {
    this.state = state;
    this.listener.changed(state);
  }

  private send(message: Uint8Array): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  private hangUp(): void {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  private close(): void {
    this.hangUp();
    clearInterval(this.heartbeat);
  }
}
