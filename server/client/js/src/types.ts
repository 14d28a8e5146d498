// What a client takes and gives. Lengths are metres, angles degrees and times seconds. Y is up, and
// the axes are right-handed, as in three.js. At a yaw of 0 an actor faces -Z.

import type { Client } from "./client.js";

export interface Options {
  /** A WebSocket, as in "wss://example.org/ws". In Node.js, also HOST:PORT for TCP. */
  address: string;
  /** By default, any match that has room. */
  match?: string;
  token?: string;
  /** Up to four; none to spectate. By default one, "Player". */
  players?: PlayerOptions[];
  /** If false, the scene is the newest snapshot, just as it came. */
  predict?: boolean;
  /** If false, shots are judged against the server's present, and not what the scene showed. */
  lagCompensation?: boolean;
  /** By default 5. */
  connectTimeout?: number;
  /** How long to try to take the seats back: by default 30, and 0 never tries. */
  reconnectTimeout?: number;
  /** A worse network than the real one, for trying a game out. Loss is from 0 to 1. */
  added?: { roundTrip?: number; jitter?: number; loss?: number };
  /** Plays by rollback. `wasm` must be a core that was built with the game's code. */
  rollback?: RollbackOptions;

  /** Comes when the status changes, and whenever the server lets the client in. */
  onStatus?: (info: Info, client: Client) => void;
  /** Comes when fields and players may have changed. */
  onSnapshot?: (info: Info, client: Client) => void;
  /** With neither of these two, the server sends neither events nor chat. */
  onEvent?: (event: GameEvent, client: Client) => void;
  onChat?: (line: ChatLine, client: Client) => void;

  /** The core, or where to fetch it. By default, `reprise.wasm` beside this code. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** Opens a connection of your own, in place of one to `address`. */
  transport?: Transport;
}

export interface RollbackOptions {
  /** If false, it fails where it cannot roll back, and does not play by snapshots. */
  fallBack?: boolean;
  /** Has `onEvent` come as soon as an event is predicted, and again with how it turned out. */
  predictEvents?: boolean;
  /** Shows the player's own input so much later, and so guesses that much less. At most 1. */
  inputDelay?: number;
  /** How far past the server's last record it may guess: by default 0.5, and at most 2. */
  maxAhead?: number;
}

export interface PlayerOptions {
  name: string;
  /** A seat's number, or a `Seat.claim` to take that seat over. That needs the match's name. */
  claim?: number | string;
}

/** Opens a reliable stream of bytes to the server. It calls `listener` later, and never at once. */
export type Transport = (address: string, listener: TransportListener) => Connection;

export interface TransportListener {
  received(bytes: Uint8Array): void;
  lost(reason: string): void;
}

export interface Connection {
  /** It may come before the connection is open. */
  send(bytes: Uint8Array): void;
  /** What was sent before should still arrive. */
  close(): void;
}

export type Status = "connecting" | "playing" | "reconnecting" | "ended" | "failed";

export interface Info {
  /** It is "playing" from the first snapshot on. */
  status: Status;
  /** Why it ended or failed. */
  problem: string;
  /** The server's word for that, such as "match_full", or empty. */
  farewell: string;
  /** Empty until the server has let the client in. */
  match: string;
  game: string;
  touchLayout: string;
  /** How often the server has let it in. Each time may bring other fields. */
  joins: number;
  /** Changes whenever fields and players may have. */
  snapshots: number;
  /** Of the newest snapshot; -1 before the first tick. */
  tick: number;
  tickRate: number;
  /** In ticks. */
  snapshotInterval: number;
  stepMode: boolean;
  /** In step mode: the match waits for `Client.answer`. */
  awaitingAnswer: boolean;
  paused: boolean;
  /** It plays by rollback. */
  rollback: boolean;
  /** If it predicts less than it was asked to, why. */
  predictionProblem: string;
}

/** One of a client's own players. */
export interface Seat {
  seat: number;
  /** A secret, with which another client can take this seat over, as after a reload. */
  claim: string;
  /** 0 until a snapshot shows the player. */
  controller: number;
  /** 0 while it has none. */
  pawn: number;
  /** Where it looks, with all the input sent so far. */
  yaw: number;
  pitch: number;
  /** Its part of a split screen, from 0 to 1, from the top left. */
  viewport: [x: number, y: number, width: number, height: number];
  /** To close before this is 0 may lose them. */
  commandsWaiting: number;
}

export interface Action {
  name: string;
  analog: boolean;
  /** "LeftStickY-" is half of an axis. */
  controls: string[];
}

/** The bits of `Scene.flags`. */
export const ActorFlag = {
  predicted: 1,
  hasShape: 2,
  solid: 4,
  hasColour: 8,
  hidden: 16,
  /** The map, a hull or a compound: draw `State.mesh`, and not its shape. */
  hasMesh: 32,
  /** Its shape and offset turn with it, as a rigid body's do. */
  turns: 64,
} as const;

/** Triangles about an actor's position, which turn with it. */
export interface Mesh {
  /** Another whenever the triangles are. */
  revision: number;
  /** x, y, z of three for each triangle, anticlockwise from the front. */
  corners: Float32Array;
  /** One for each triangle, or 0. `nameOf` knows those of the map. */
  surfaces: Uint32Array;
}

/** Every actor. Each array has `count` entries, of as many numbers as its comment lists. */
export interface Scene {
  count: number;
  /** They rise. Fields are read by them. */
  ids: Uint32Array;
  /** See `nameOf`. */
  classes: Uint32Array;
  /** x, y, z. */
  positions: Float32Array;
  /** A quaternion: x, y, z, w. */
  rotations: Float32Array;
  /** The same rotation, less any roll: yaw, pitch. */
  angles: Float32Array;
  /**
   * All within a radius of a box: the box's half extents x, y, z; the radius;
   * and x, y, z from the position to its centre.
   */
  shapes: Float32Array;
  /** The shape's collision channel. */
  channels: Uint32Array;
  /** 0xRRGGBB. */
  colours: Uint32Array;
  flags: Uint32Array;
  /** What to know each actor's picture by. It is the id, unless a rollback has renumbered actors. */
  identities: Uint32Array;
}

export interface View {
  position: [x: number, y: number, z: number];
  rotation: [x: number, y: number, z: number, w: number];
  yaw: number;
  pitch: number;
  /** Vertical. */
  fieldOfView: number;
  /** What turns it: the player's aim, its target's facing, or nothing. */
  steering: "aim" | "facing" | "fixed";
  /** If not, it stands at a place in the world. */
  follows: boolean;
  /** The actor that it follows. */
  target: number;
  /** That it keeps behind it; 0 in first person. */
  distance: number;
}

export interface Standing {
  name: string;
  /** None for an AI. */
  seat?: number;
  /** Unlike a controller, it outlasts a change of level. */
  index: number;
  score: number;
  won: boolean;
  forfeited: boolean;
}

/** Anyone in the match, human or AI. */
export interface Player extends Standing {
  controller: number;
  pawn: number;
  away: boolean;
}

export interface Result {
  /** By the game, and not cut short by the server. */
  finished: boolean;
  /** Winners come first and forfeits last, and the rest by score. */
  standings: Standing[];
}

/** In the order of the C API's numbers. */
export const kinds = [
  "boolean",
  "integer",
  "enum",
  "number",
  "angle",
  "entity",
  "timer",
  "name",
  "text",
] as const;

export interface Field {
  /** "Health", or an event's name. */
  component: string;
  /** "points". */
  path: string;
  kind: (typeof kinds)[number];
  /** What has it: "entity", "match" or "event". */
  scope: string;
  /** Who is sent it: "everyone", or the entity's "owner", when others may read zero. */
  audience: string;
}

export interface GameEvent {
  name: string;
  tick: number;
  /** Among this client's events of that tick. */
  index: number;
  /** With `predictEvents`, a predicted one comes again, once, as confirmed or cancelled. */
  stage: "confirmed" | "predicted" | "cancelled";
  /** A number that those two share. It is 0 for an event that was not predicted. */
  prediction: number;
  /** By path, as in "position.x". An enum or a name is its text. */
  fields: Record<string, number | string | boolean>;
}

export interface ChatLine {
  tick: number;
  name: string;
  text: string;
  seat: number;
  toTeam: boolean;
  /** If not empty, this client said it, and nobody heard, for this reason. */
  refusal: string;
}

/** Totals since the client was opened. */
export interface Stats {
  /** The latest. */
  roundTrip: number;
  /** From sending a frame to the first snapshot that shows it; the latest. */
  inputDelay: number;
  reconnects: number;
  framesSent: number;
  lateFrames: number;
  snapshots: number;
  bytesUp: number;
  bytesDown: number;
  /** Predicted positions that were checked against a snapshot. */
  predictions: number;
  /** Those that had to be moved. */
  corrections: number;
  rollbacks: number;
  rolledBackTicks: number;
  desyncs: number;
}
