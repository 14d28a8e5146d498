// The package in Node.js, which can also read files and speak TCP.

import { readFile } from "node:fs/promises";
import { createConnection } from "node:net";
import type { Client } from "./client.js";
import { RepriseError } from "./error.js";
import { fetchBytes, onceReady, openOn, type Platform } from "./opening.js";
import type { Options, Transport } from "./types.js";
import { isWebSocket, webSocket } from "./websocket.js";

export { RepriseError } from "./error.js";
export { ActorFlag } from "./types.js";

/** How long a connection outlives its use, to get the last messages through. */
const closingMilliseconds = 2000;

function tcpTo(host: string, port: number): Transport {
  return (_, listener) => {
    const socket = createConnection({ host, port, noDelay: true });
    socket.on("data", (bytes) => listener.received(bytes));
    socket.on("error", (error: NodeJS.ErrnoException) =>
      listener.lost(error.message || String(error.code)),
    );
    socket.on("close", () => listener.lost("the server closed the connection"));
    return {
      send: (bytes) => socket.write(bytes),
      close() {
        socket.end();
        setTimeout(() => socket.destroy(), closingMilliseconds).unref();
      },
    };
  };
}

const node: Platform = {
  load: async (place) =>
    /^https?:/.test(String(place)) ? fetchBytes(place) : new Uint8Array(await readFile(place)),
  transportTo(address) {
    if (isWebSocket(address)) {
      if ("WebSocket" in globalThis) return webSocket;
      throw new RepriseError("argument", "a WebSocket needs Node.js 22; give HOST:PORT for TCP");
    }
    const [, six, host, port] = /^(?:(?:\[(.+)\]|([^:/ ]*)):)?(\d+)$/.exec(address) ?? [];
    if (Number(port) > 0 && Number(port) < 2 ** 16) {
      return tcpTo(six ?? (host || "127.0.0.1"), Number(port));
    }
    throw new RepriseError(
      "argument",
      `'${address}' is neither HOST:PORT nor a WebSocket's address`,
    );
  },
};

export function open(options: Options): Promise<Client> {
  return openOn(node, options);
}

export function connect(options: Options): Promise<Client> {
  return onceReady(open(options));
}
