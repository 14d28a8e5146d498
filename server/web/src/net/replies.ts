// Decodes the server's messages of wire.fbs.

import type { Farewell } from "@schema/farewell";
import { Goodbye } from "@schema/goodbye";
import { Pause } from "@schema/pause";
import { Pong } from "@schema/pong";
import { Released } from "@schema/released";
import { ServerBody } from "@schema/server-body";
import { ServerMessage } from "@schema/server-message";
import { Welcome as WelcomeTable } from "@schema/welcome";
import { ByteBuffer } from "flatbuffers";
import type { Bindings } from "../input/bindings";
import type { Layout } from "../state/description";
import { listOf, readBindings, readLayouts, required } from "./common";

export interface Welcome {
  match: string;
  game: string;
  epoch: number;
  tickRate: number;
  snapshotInterval: number;
  stepMode: boolean;
  paused: boolean;
  graceMilliseconds: number;
  seats: { seat: number; name: string; secret: number[]; received: number }[];
  bindings: Bindings;
  layouts: Layout[];
}

export type Reply =
  | { type: "welcome"; welcome: Welcome }
  | { type: "snapshot"; bytes: Uint8Array }
  | { type: "pong"; stamp: number }
  | { type: "pause"; paused: boolean }
  | { type: "released"; seat: number }
  | { type: "goodbye"; code: Farewell; reason: string };

function readWelcome(welcome: WelcomeTable): Welcome {
  return {
    match: welcome.matchName() ?? "",
    game: welcome.game() ?? "",
    epoch: welcome.epoch(),
    tickRate: welcome.tickRate(),
    snapshotInterval: welcome.snapshotInterval(),
    stepMode: welcome.stepMode(),
    paused: welcome.paused(),
    graceMilliseconds: welcome.graceMs(),
    seats: listOf(welcome.seatsLength(), (index) => welcome.seats(index)).map((grant) => ({
      seat: grant.seat(),
      name: grant.name() ?? "",
      secret: [...(grant.secretArray() ?? [])],
      received: grant.received(),
    })),
    bindings: readBindings(welcome.bindings()),
    layouts: readLayouts(welcome.description()).tables,
  };
}

/** Undefined for a message that the page has no use for. The last snapshot holds the result. */
export function decodeReply(data: ArrayBuffer): Reply | undefined {
  const message = ServerMessage.getSizePrefixedRootAsServerMessage(
    new ByteBuffer(new Uint8Array(data)),
  );
  const bytes = message.snapshotArray();
  if (bytes) return { type: "snapshot", bytes };

  const body = <Table>(table: Table): Table =>
    required(message.body(table) as Table | null, "message");
  switch (message.bodyType()) {
    case ServerBody.Welcome:
      return { type: "welcome", welcome: readWelcome(body(new WelcomeTable())) };
    case ServerBody.Pong:
      return { type: "pong", stamp: Number(body(new Pong()).stamp()) };
    case ServerBody.Pause:
      return { type: "pause", paused: body(new Pause()).paused() };
    case ServerBody.Released:
      return { type: "released", seat: body(new Released()).seat() };
    case ServerBody.Goodbye: {
      const goodbye = body(new Goodbye());
      return { type: "goodbye", code: goodbye.code(), reason: goodbye.reason() ?? "" };
    }
    default:
      return undefined;
  }
}
