// The structs of reprise/client.h as wasm32 lays them out. Each starts with its `size`.

const sizes = {
  u32: 4,
  i32: 4,
  flag: 4,
  f32: 4,
  text: 4,
  f64: 8,
  u64: 8,
  floats3: 12,
  floats4: 16,
} as const;

interface Values {
  u32: number;
  i32: number;
  flag: boolean;
  f32: number;
  text: string;
  f64: number;
  u64: number;
  floats3: [number, number, number];
  floats4: [number, number, number, number];
}

export type Type = keyof Values;
export type Members = Record<string, Type>;
export type Read<Given extends Members> = { [Name in keyof Given]: Values[Given[Name]] };

export class Struct<Given extends Members> {
  readonly size: number;
  readonly members: { name: keyof Given & string; type: Type; offset: number }[];

  constructor(given: Given) {
    const alignUp = (offset: number, to: number): number => Math.ceil(offset / to) * to;
    const alignment = (type: Type): number => (sizes[type] === 8 ? 8 : 4);
    let end = sizes.u32;
    this.members = Object.entries(given).map(([name, type]) => {
      const offset = alignUp(end, alignment(type));
      end = offset + sizes[type];
      return { name, type, offset };
    });
    this.size = alignUp(end, Math.max(...Object.values(given).map(alignment)));
  }
}

export type ReadOf<Described> = Described extends Struct<infer Given> ? Read<Given> : never;

export const options = new Struct({
  transport: "i32",
  address: "text",
  match: "text",
  token: "text",
  name0: "text",
  name1: "text",
  name2: "text",
  name3: "text",
  claim0: "text",
  claim1: "text",
  claim2: "text",
  claim3: "text",
  flags: "u32",
  connectTimeout: "f32",
  reconnectTimeout: "f32",
  addedRoundTrip: "f32",
  addedJitter: "f32",
  addedLoss: "f32",
  inputDelay: "f32",
  maxAhead: "f32",
  serverKey: "text",
});

export const info = new Struct({
  status: "i32",
  problem: "text",
  farewell: "text",
  match: "text",
  game: "text",
  touchLayout: "text",
  joins: "u32",
  snapshots: "u32",
  tick: "i32",
  tickRate: "u32",
  snapshotInterval: "u32",
  stepMode: "flag",
  awaitingAnswer: "flag",
  paused: "flag",
  hasResult: "flag",
  finished: "flag",
  seatCount: "u32",
  playerCount: "u32",
  actionCount: "u32",
  fieldCount: "u32",
  eventCount: "u32",
  chatCount: "u32",
  standingCount: "u32",
  rollback: "flag",
  predictionProblem: "text",
});

export const seat = new Struct({
  seat: "u32",
  claim: "text",
  controller: "u32",
  pawn: "u32",
  yaw: "f32",
  pitch: "f32",
  viewport: "floats4",
  commandsWaiting: "u32",
});

export const action = new Struct({ analog: "flag", name: "text", controls: "text" });

export const scene = new Struct({
  count: "u32",
  ids: "u32",
  classes: "u32",
  positions: "u32",
  rotations: "u32",
  angles: "u32",
  shapes: "u32",
  channels: "u32",
  colours: "u32",
  flags: "u32",
  identities: "u32",
});

export const mesh = new Struct({
  triangleCount: "u32",
  revision: "u32",
  corners: "u32",
  surfaces: "u32",
});

export const view = new Struct({
  position: "floats3",
  rotation: "floats4",
  yaw: "f32",
  pitch: "f32",
  fieldOfView: "f32",
  steering: "i32",
  follows: "flag",
  target: "u32",
  distance: "f32",
});

export const player = new Struct({
  controller: "u32",
  name: "text",
  seat: "i32",
  index: "u32",
  pawn: "u32",
  score: "i32",
  won: "flag",
  forfeited: "flag",
  away: "flag",
});

export const field = new Struct({
  kind: "i32",
  component: "text",
  path: "text",
  scope: "text",
  audience: "text",
});

export const event = new Struct({
  tick: "u32",
  name: "text",
  index: "u32",
  stage: "i32",
  prediction: "u32",
});

export const chat = new Struct({
  tick: "u32",
  name: "text",
  text: "text",
  refusal: "text",
  seat: "u32",
  toTeam: "flag",
});

export const standing = new Struct({
  seat: "i32",
  name: "text",
  index: "u32",
  score: "i32",
  won: "flag",
  forfeited: "flag",
});

export const stats = new Struct({
  reconnects: "u32",
  roundTrip: "f64",
  inputDelay: "f64",
  framesSent: "u64",
  lateFrames: "u64",
  snapshots: "u64",
  bytesUp: "u64",
  bytesDown: "u64",
  droppedDatagrams: "u64",
  predictions: "u64",
  corrections: "u64",
  rollbacks: "u64",
  rolledBackTicks: "u64",
  desyncs: "u64",
});

export const link = new Struct({
  number: "u32",
  bytes: "u32",
  byteCount: "u32",
  done: "flag",
  dueIn: "f64",
});
