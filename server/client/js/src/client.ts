import type { Core } from "./core.js";
import { RepriseError } from "./error.js";
import { Link } from "./link.js";
import { State, withSeat } from "./state.js";
import * as structs from "./structs.js";
import type {
  Action,
  Field,
  GameEvent,
  Info,
  Options,
  Result,
  Seat,
  Stats,
  Transport,
  View,
} from "./types.js";

const ownLink = 2;
const mostPlayers = 4;
const keyStates = ["up", "down", "repeat"] as const;
const stages = ["confirmed", "predicted", "cancelled"] as const;

function openHandle(core: Core, options: Options): number {
  const { players = [{ name: "Player" }], added, rollback } = options;
  if (players.length > mostPlayers) {
    throw new RepriseError("argument", `a client has at most ${mostPlayers} players`);
  }
  if (!players.every(({ name }) => name))
    throw new RepriseError("argument", "a player needs a name");
  // In the order of the C API's bits.
  const flags = [
    options.predict === false,
    options.lagCompensation === false,
    !options.onEvent && !options.onChat,
    options.reconnectTimeout === 0,
    Boolean(rollback),
    rollback?.fallBack === false,
    Boolean(rollback?.predictEvents),
  ];
  const packed = core.pack(structs.options, {
    transport: ownLink,
    address: options.address,
    match: options.match,
    token: options.token,
    ...Object.fromEntries(
      players.flatMap(({ name, claim }, index) => [
        [`name${index}`, name],
        [`claim${index}`, claim?.toString()],
      ]),
    ),
    flags: flags.reduce((bits, set, bit) => bits | (Number(set) << bit), 0),
    connectTimeout: options.connectTimeout,
    reconnectTimeout: options.reconnectTimeout,
    addedRoundTrip: added?.roundTrip,
    addedJitter: added?.jitter,
    addedLoss: added?.loss,
    inputDelay: rollback?.inputDelay,
    maxAhead: rollback?.maxAhead,
  });
  core.call("open", packed, core.result);
  return core.view.getUint32(core.result, true);
}

/**
 * A stay in a match, over as many connections as it takes. It polls itself on a timer. `player` is
 * an index into `Options.players`. What is held stays held, and to say it again sends nothing.
 */
export class Client extends State {
  /** Settles with the first snapshot, or with the reason that none will come. */
  readonly ready: Promise<void>;

  private readonly link: Link;
  private readonly options: Options;
  private settle!: { resolve(): void; reject(error: RepriseError): void };
  private known: Pick<Info, "status" | "joins" | "snapshots">;
  private eventFields: Field[] = [];
  private closed = false;
  private telling = false;

  /** @internal */
  constructor(core: Core, options: Options, transport: Transport) {
    super(core, openHandle(core, options));
    this.options = options;
    this.known = this.info;
    this.ready = new Promise((resolve, reject) => (this.settle = { resolve, reject }));
    // One who follows `onStatus` need not wait for it.
    this.ready.catch(() => undefined);
    this.link = new Link(
      core,
      this.handle,
      (listener) => transport(options.address, listener),
      () => this.polled(),
    );
    this.link.poll();
  }

  /** Brings the scene up to this moment. Call it before drawing. */
  poll(): void {
    if (!this.telling) this.link.poll();
  }

  /** Leaves the match. After this, nothing can be read, and no callback comes. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.core.call("leave", this.handle);
    this.link.stop();
    this.core.call("close", this.handle);
    this.settle.reject(new RepriseError("connection", "this client was closed"));
  }

  /** As `close`, but the server keeps the seats for its grace period, for a `Seat.claim` to take. */
  disconnect(): void {
    if (!this.closed) this.link.cut();
    this.close();
  }

  /** Gives all the seats up. The last state stays readable. */
  leave(): void {
    this.sendNow("leave");
  }

  /** Gives one up, but keeps its player in the result as having lost. */
  forfeit(reason = "", player = 0): void {
    this.sendNow("forfeit", player, reason);
  }

  /** In step mode: sends the input so far, which the match is waiting for. */
  answer(): void {
    this.sendNow("answer");
  }

  /** A `KeyboardEvent.code`, "Mouse0" or "Gamepad3". A repeat holds it, but is no new press. */
  key(control: string, state: (typeof keyStates)[number], player = 0): void {
    this.core.call("key", this.handle, player, control, keyStates.indexOf(state));
  }

  /** An axis such as "LeftStickX", from -1 to 1. Up and left are negative. */
  axis(control: string, value: number, player = 0): void {
    this.core.call("axis", this.handle, player, control, value);
  }

  /** One of the game's actions by name, as a touch control sets it. */
  setAction(action: string, value: number, player = 0): void {
    this.core.call("set_action", this.handle, player, action, value);
  }

  /** Turns left and up by this much. */
  look(yaw: number, pitch: number, player = 0): void {
    this.core.call("look", this.handle, player, yaw, pitch);
  }

  /** Faces this way. */
  aim(yaw: number, pitch: number, player = 0): void {
    this.core.call("aim", this.handle, player, yaw, pitch);
  }

  /** Lets go of everything, as when the page loses the focus. */
  release(player = 0): void {
    this.core.call("release", this.handle, player);
  }

  /** A typed command, such as "Move units=[4,5] to=[1,0,2]". It is applied exactly once. */
  sendCommand(text: string, player = 0): void {
    this.core.call("send_command", this.handle, player, text);
  }

  /** The same for a line of text, which goes to the game mode. */
  command(text: string, player = 0): void {
    this.core.call("command", this.handle, player, text);
  }

  say(text: string, to: "all" | "team" = "all", player = 0): void {
    this.sendNow("say", player, text, Number(to === "team"));
  }

  /** Undefined until the server has let the client in. */
  seat(player = 0): Seat | undefined {
    return this.core.get(structs.seat, "get_seat", this.handle, player);
  }

  /**
   * A player's camera over the scene, as the game directs it. `elapsed` is the time since the last
   * call for this player. Undefined until there has been something to follow.
   */
  view(elapsed: number, player = 0): View | undefined {
    return this.readView("get_view", player, elapsed);
  }

  /** The game's binding table. */
  actions(): Action[] {
    return this.list(structs.action, "get_action", this.counted().actionCount).map((action) => ({
      ...action,
      controls: action.controls.split(" ").filter(Boolean),
    }));
  }

  /** Undefined until the server has sent it. */
  result(): Result | undefined {
    const { hasResult, finished, standingCount } = this.counted();
    const standings = this.list(structs.standing, "get_standing", standingCount).map(withSeat);
    return hasResult ? { finished, standings } : undefined;
  }

  stats(): Stats {
    return this.core.need(structs.stats, "get_stats", this.handle);
  }

  /** Under rollback, has players and fields be those that the server has confirmed, or not. */
  useConfirmed(confirmed: boolean): void {
    this.core.call("use_confirmed", this.handle, Number(confirmed));
  }

  /** A file that lets the game's `diff` explain the latest desync, if there has been one. */
  desyncReport(): Uint8Array | undefined {
    const { core } = this;
    if (!core.call("get_desync_report", this.handle, core.result, core.result + 4))
      return undefined;
    const word = (offset: number): number => core.view.getUint32(core.result + offset, true);
    return core.bytes(word(0), word(4)).slice();
  }

  private sendNow(name: string, ...given: (number | string)[]): void {
    this.core.call(name, this.handle, ...given);
    this.link.flushAndWake();
  }

  /** Reads all that the poll brought before it tells of any, since a callback may close. */
  private polled(): void {
    const { info, known, options } = this;
    const { eventCount, chatCount } = this.counted();
    this.known = info;
    if (info.joins !== known.joins) {
      this.eventFields = this.fields().filter(({ scope }) => scope === "event");
    }
    const events = this.list(structs.event, "get_event", eventCount).map((event, index) => ({
      ...event,
      stage: stages[event.stage] ?? "confirmed",
      fields: this.fieldsOf(event.name, index),
    }));
    const chat = this.list(structs.chat, "get_chat", chatCount);

    const over = info.status === "ended" || info.status === "failed";
    const changed = info.snapshots !== known.snapshots && this.stats().snapshots > 0;
    if (changed) this.settle.resolve();
    if (over) this.settle.reject(this.link.failure ?? new RepriseError("connection", info.problem));

    this.telling = true;
    const news = info.status !== known.status || info.joins !== known.joins;
    if (news && !over) this.tell(options.onStatus, info);
    if (changed) this.tell(options.onSnapshot, info);
    for (const event of events) this.tell(options.onEvent, event);
    for (const line of chat) this.tell(options.onChat, line);
    if (news && over) this.tell(options.onStatus, info);
    this.telling = false;
  }

  /** As with a DOM listener, what one throws is reported, and the others still hear. */
  private tell<Value>(
    listener: ((value: Value, client: Client) => void) | undefined,
    value: Value,
  ): void {
    try {
      if (!this.closed) listener?.(value, this);
    } catch (error) {
      queueMicrotask(() => {
        throw error;
      });
    }
  }

  private fieldsOf(name: string, index: number): GameEvent["fields"] {
    const values = this.eventFields.flatMap(({ component, path, kind }) => {
      if (component !== name) return [];
      const isText = kind === "text" || kind === "name" || kind === "enum";
      const value = isText
        ? this.readText("get_event_text", index, path)
        : this.readNumber("get_event_number", index, path);
      return value === undefined ? [] : [[path, kind === "boolean" ? value !== 0 : value] as const];
    });
    return Object.fromEntries(values);
  }
}
