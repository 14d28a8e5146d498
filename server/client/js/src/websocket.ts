import { RepriseError } from "./error.js";
import type { Transport } from "./types.js";

export function isWebSocket(address: string): boolean {
  return /^wss?:\/\//i.test(address);
}

export const webSocket: Transport = (address, listener) => {
  let socket: WebSocket;
  try {
    socket = new WebSocket(address);
  } catch (error) {
    throw new RepriseError("argument", `cannot open a WebSocket to ${address}: ${String(error)}`);
  }
  const early: Uint8Array[] = [];
  let opened = false;
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    opened = true;
    for (const bytes of early.splice(0)) socket.send(bytes);
  };
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
    listener.received(new Uint8Array(data));
  // A browser does not say why.
  socket.onclose = socket.onerror = () =>
    listener.lost(
      opened ? "the connection closed" : "no answer, or the server does not allow this origin",
    );
  return {
    send: (bytes) => (opened ? socket.send(bytes) : early.push(bytes)),
    close: () => socket.close(),
  };
};
