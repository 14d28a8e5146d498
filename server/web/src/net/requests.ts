// Encodes the client's messages of wire.fbs.

import { Actions } from "@schema/actions";
import { ClientBody } from "@schema/client-body";
import { ClientMessage } from "@schema/client-message";
import { Frame as FrameStruct } from "@schema/frame";
import { Hello } from "@schema/hello";
import { InputEvent as EventStruct } from "@schema/input-event";
import { Leave } from "@schema/leave";
import { Ping } from "@schema/ping";
import { SeatRequest } from "@schema/seat-request";
import { Builder, type Offset } from "flatbuffers";
import type { Frame } from "../input/seat";
import { noSeat } from "../state/scene";

const protocol = 1;

/** A new seat, or with `seat` and `secret` one to take back. */
export interface Claim {
  name: string;
  seat?: number;
  secret?: number[];
}

function message(type: ClientBody, body: (builder: Builder) => Offset): Uint8Array {
  const builder = new Builder(256);
  builder.finishSizePrefixed(ClientMessage.createClientMessage(builder, type, body(builder)));
  return builder.asUint8Array();
}

export function encodeHello(match: string, token: string, claims: Claim[]): Uint8Array {
  return message(ClientBody.Hello, (builder) => {
    const seats = claims.map(({ name, seat = noSeat, secret = [] }) =>
      SeatRequest.createSeatRequest(
        builder,
        builder.createString(name),
        seat,
        SeatRequest.createSecretVector(builder, secret),
      ),
    );
    const seatsAt = Hello.createSeatsVector(builder, seats);
    const matchAt = builder.createString(match);
    const tokenAt = builder.createString(token);
    Hello.startHello(builder);
    Hello.addProtocol(builder, protocol);
    Hello.addMatchName(builder, matchAt);
    Hello.addToken(builder, tokenAt);
    Hello.addSeats(builder, seatsAt);
    return Hello.endHello(builder);
  });
}

/** Every frame is for the first tick that it can reach. */
export function encodeActions(epoch: number, acknowledged: number, frames: Frame[]): Uint8Array {
  return message(ClientBody.Actions, (builder) => {
    // A builder writes vectors from the back.
    const events = frames.flatMap((frame) => frame.events).reverse();
    Actions.startEventsVector(builder, events.length);
    for (const { verb, target = 0, x = 0, y = 0 } of events) {
      EventStruct.createInputEvent(builder, target, x, y, verb);
    }
    const eventVector = builder.endVector();
    Actions.startFramesVector(builder, frames.length);
    for (const frame of [...frames].reverse()) {
      FrameStruct.createFrame(builder, frame.sequence, 0, frame.seat, frame.events.length);
    }
    return Actions.createActions(builder, epoch, acknowledged, builder.endVector(), eventVector);
  });
}

export function encodeLeave(seat: number): Uint8Array {
  return message(ClientBody.Leave, (builder) => Leave.createLeave(builder, seat, 0));
}

export function encodePing(stamp: number): Uint8Array {
  return message(ClientBody.Ping, (builder) => Ping.createPing(builder, BigInt(stamp)));
}
