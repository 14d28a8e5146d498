import type { Core } from "./core.js";
import { RepriseError } from "./error.js";
import * as structs from "./structs.js";
import type { Connection, Transport } from "./types.js";

/** A timer that is so late shows that the program has been stalled. */
const stallMilliseconds = 1000;
const recoveryMilliseconds = 50;
/** The core never asks for a longer wait, unless it is for ever. */
const longestSeconds = 3600;

/** Gives the core its connections and its time. */
export class Link {
  /** Why the client failed, once it has. */
  failure?: RepriseError;

  private connection?: Connection;
  private number = 0;
  private dialled = false;
  private polledAt = performance.now();
  private dueAt = Infinity;
  private timer?: ReturnType<typeof setTimeout>;
  private recovering = false;
  private isCut = false;

  constructor(
    private readonly core: Core,
    private readonly handle: number,
    private readonly dial: (listener: Parameters<Transport>[1]) => Connection,
    private readonly polled: () => void,
  ) {}

  poll(): void {
    const now = performance.now();
    // What came during a stall has yet to be delivered, and its lack would pass for silence.
    if (!this.recovering && now > this.dueAt + stallMilliseconds) {
      this.recovering = true;
      this.wakeIn(recoveryMilliseconds);
    }
    if (!this.recovering) this.pollNow();
  }

  /** Sends what the core has to say, and polls soon, so that any change of status is told. */
  flushAndWake(): void {
    this.flush();
    this.wakeIn(0);
  }

  /** For a client that has left: sends its last words, even if a simulated delay holds them. */
  stop(): void {
    this.advance(longestSeconds);
    this.hangUp();
    clearTimeout(this.timer);
  }

  /** Ends the connection at once, and opens no other. */
  cut(): void {
    this.isCut = true;
    this.hangUp();
  }

  /** Does what the core wants of the connection. */
  private flush(): void {
    if (this.isCut) return;
    const link = this.core.need(structs.link, "link_take", this.handle);
    const bytes = this.core.bytes(link.bytes, link.byteCount).slice();
    if (link.number !== this.number && !this.redial(link.number)) return this.wakeIn(0);
    if (bytes.length > 0) this.connection?.send(bytes);
    if (link.done) this.hangUp();
    // With nothing more to do, no timer keeps a process alive.
    if (link.dueIn < longestSeconds || !link.done) this.wakeIn(1000 * link.dueIn);
    else clearTimeout(this.timer);
  }

  private pollNow(): void {
    const now = performance.now();
    const elapsed = (now - this.polledAt) / 1000;
    this.polledAt = now;
    this.recovering = false;
    this.advance(elapsed);
    this.polled();
  }

  private advance(elapsed: number): void {
    try {
      this.core.call("link_poll", this.handle, elapsed);
    } catch (error) {
      if (!(error instanceof RepriseError) || error.code === "handle") throw error;
      this.failure = error;
    }
    this.flush();
  }

  private wakeIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.dueAt = performance.now() + milliseconds;
    const wake = (): void => (this.recovering ? this.pollNow() : this.poll());
    this.timer = setTimeout(wake, Math.ceil(milliseconds));
  }

  /** False if that failed at once. */
  private redial(number: number): boolean {
    this.hangUp();
    this.number = number;
    const tell = (name: string, ...given: (string | Uint8Array | number)[]): void => {
      if (this.number !== number || !this.connection) return;
      this.core.call(name, this.handle, ...given);
      this.pollNow();
    };
    try {
      this.connection = this.dial({
        received: (bytes) => tell("link_receive", bytes, bytes.length),
        lost: (reason: unknown) => tell("link_lost", String(reason)),
      });
    } catch (error) {
      // On the first dial, it is the caller's to hear.
      if (!this.dialled) throw error;
      this.core.call("link_lost", this.handle, String(error));
      return false;
    }
    this.dialled = true;
    return true;
  }

  private hangUp(): void {
    const { connection } = this;
    this.connection = undefined;
    connection?.close();
  }
}
